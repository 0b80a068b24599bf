"""Rule out most patterns for a sentence in one pass, before any is tried on its own.

Python's `re` tries a long list of words at every position. RE2's filter works out which literal
words each pattern needs, looks for all of them at once, and runs only the patterns that are left.
It has no look-arounds, so it is given each pattern loosened, to match wherever the original does.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any

import re2

_TOKEN = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\(\?<?[=!]|(?:\{\d*,\d*\}|[*+?])[+?]?|.", re.DOTALL
)
_patterns: list[str] = []


def sieved(pattern: str) -> re.Pattern[str]:
    """Compile a pattern for lower-case text, and make it known to `absent_from`."""
    _patterns.append(pattern)
    return re.compile(pattern)


def absent_from(lowered: str) -> frozenset[str]:
    """The sieved patterns that cannot match this text."""
    # The two engines agree on what letters and spaces are only in plain ASCII.
    if not (lowered.isascii() and lowered.isprintable()):
        return frozenset()
    count = len(_patterns)
    possible = _compiled(count).Match(lowered.encode())
    return _all_but(tuple(possible or ()), count)


def loosened(pattern: str) -> str:
    """The pattern without look-arounds, possessive marks or counts."""
    kept, depth = [], 0
    for token in _TOKEN.findall(pattern):
        if depth or token.startswith(("(?=", "(?!", "(?<")):
            depth += token.startswith("(") - (token == ")")
        elif token[0] == "{" and len(token) > 1:
            kept.append("*" if token.startswith(("{0", "{,")) else "+")
        else:
            kept.append(token[0] if token[0] in "*+?" else token)
    return "".join(kept)


@cache
def _compiled(count: int) -> Any:
    compiled = re2.Filter()
    for pattern in _patterns[:count]:
        compiled.Add(loosened(pattern))
    compiled.Compile()
    return compiled


@lru_cache(maxsize=4096)
def _all_but(found: tuple[int, ...], count: int) -> frozenset[str]:
    return frozenset(_patterns[index] for index in range(count) if index not in found)
