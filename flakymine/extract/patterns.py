"""Many patterns in one pass over a text."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import re2

from flakymine.extract.spans import MAX_TEXT_CHARS

# With less, RE2 keeps throwing away the states that it has worked out.
_AUTOMATON_BYTES = 32 << 20
_TOKEN = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\(\?<?[=!]|(?:\{\d*,\d*\}|[*+?])[+?]?|.", re.DOTALL
)


class PatternSet:
    """Plain patterns that are all searched for in one linear pass, and compiled when first used."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns

    @cached_property
    def _compiled(self) -> Any:
        options = re2.Options()
        options.max_mem = _AUTOMATON_BYTES
        compiled = re2.Set.SearchSet(options)
        for pattern in self._patterns:
            compiled.Add(pattern)
        compiled.Compile()
        return compiled

    def search(self, text: str) -> Sequence[int]:
        """The places, among the patterns, of those that the text holds."""
        return self._compiled.Match(text[:MAX_TEXT_CHARS].encode(errors="replace")) or ()


class PatternTable:
    """Named patterns with look-arounds, most of which one pass rules out for a sentence.

    Python's `re` tries a long list of words at every position. RE2's filter works out which literal
    words each pattern needs, looks for all of them at once, and runs only the patterns that are
    left. It has no look-arounds, so it gets each pattern loosened, to match wherever that does.
    """

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.patterns = list(patterns.items())

    @cached_property
    def _filter(self) -> Any:
        built = re2.Filter()
        for _, pattern in self.patterns:
            built.Add(loosened(pattern))
        built.Compile()
        return built

    def candidates(self, lowered: str) -> list[tuple[str, re.Pattern[str]]]:
        """The patterns that may match, in the table's order."""
        found = self._filter.Match(lowered.encode(errors="replace")) or ()
        return [(self.patterns[at][0], compiled(self.patterns[at][1])) for at in sorted(found)]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """In ASCII mode, Python agrees with RE2 on what a letter is."""
    return re.compile(pattern, re.ASCII)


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
