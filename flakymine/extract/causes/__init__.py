"""Why a test is flaky: the signs of each cause in a message, and their verdict on an incident."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flakymine.extract.causes.lexicon import LEXICON
from flakymine.extract.patterns import PatternSet
from flakymine.extract.spans import both_ends

CAUSES = tuple(LEXICON)
UNKNOWN = "unknown"
NAMED_FROM = 0.4
"""The probability from which an incident is given its likeliest cause, if that has a clear lead."""
_LEAD = 0.1
WEIGHTS = Path(__file__).with_name("weights.json")

MAX_TEXT = 6000
_MAX_LOG = 20_000
_EXCERPT = "excerpt"


class Sign(NamedTuple):
    cause: str
    kind: str
    """A field of `lexicon.Wording`."""
    place: str
    """`title`, `report`, `fix` or `reply`, or `explanation` for a sentence that gives a reason."""


class _Wordings:
    """Some kinds of wording of every cause, all searched for in one pass."""

    def __init__(self, *kinds: str) -> None:
        self._found = [
            (one, kind) for one in CAUSES for kind in kinds if getattr(LEXICON[one], kind)
        ]
        self._patterns = PatternSet(
            *(rf"\b(?:{getattr(LEXICON[cause], kind)})\b" for cause, kind in self._found)
        )

    def signs(self, lowered: str, place: str) -> list[Sign]:
        places = self._patterns.search(lowered) if lowered else ()
        return [Sign(*self._found[at], place) for at in places]


_IN_PROSE = _Wordings("states", "mends", "suggests", "touches")
_IN_LOG = _Wordings("logs")

# Paths, Go's name for a build with its race detector, and whatever is denied.
_NOT_SAID = re.compile(
    r" (?:[\w.-]*+[/#][\w-]++[/.#]\S+|under (?:the )?race\b|-race\b"
    r"|(?:(?:not|isn't|wasn't) (?:(?:really|just|caused by|due to|related to|because of) )+"
    r"|(?:not|isn't|wasn't) (?=an? |the )|(?:don't|not) think (?:it's|it is|this is) "
    r"|(?:unrelated to|nothing to do with|ruled? out|no sign of|no(?! space)) )"
    r"(?:an? |the |any )?[\w-]+(?: [\w-]+)?)"
)
_EXPLANATION = re.compile(
    "because|due to|cause|causing|reason|culprit|problem is|issue is|turns out|depend|relies on"
    "|relying on|assum|otherwise|leads to"
)


def find_signs(title: str, prose: str, pasted: str, place: str) -> tuple[Sign, ...]:
    """What a message's title, its author's words and its pasted output tell of each cause."""
    said = _said(prose)
    explaining = ". ".join(filter(_EXPLANATION.search, said.split(". ")))
    signs = [
        *_IN_PROSE.signs(_said(title), "title"),
        *_IN_PROSE.signs(said, place),
        *_IN_PROSE.signs(explaining, "explanation"),
        *_IN_LOG.signs(both_ends(pasted, _MAX_LOG).lower(), place),
    ]
    return tuple(sorted(signs))


def signs_of_excerpt(text: str) -> tuple[Sign, ...]:
    """Those of a few words that were picked from a thread for telling its cause."""
    return find_signs("", text, "", _EXCERPT)


def _said(text: str) -> str:
    words = " ".join(text[:MAX_TEXT].lower().replace("’", "'").replace("\n\n", ". ").split())
    return _NOT_SAID.sub(" _", f" {words}")[1:]


def judge_cause(signs: Iterable[Sign], weights: Mapping[str, float] | None = None) -> str:
    """The cause, from the signs in all the messages of an incident, or else `unknown`."""
    (chance, cause), (rival, _), *_ = _ranked(signs, weights or shipped_weights())
    return cause if chance >= NAMED_FROM and chance - rival >= _LEAD else UNKNOWN


def guess_cause(excerpt: str) -> str:
    """The likeliest cause, in a few words that were picked from a thread for telling one."""
    return _ranked(signs_of_excerpt(excerpt), shipped_weights())[0][1]


def _ranked(signs: Iterable[Sign], weights: Mapping[str, float]) -> list[tuple[float, str]]:
    """Each cause of which there is a sign, behind its probability, and then `unknown`."""
    chances = []
    for cause, features in features_by_cause(signs).items():
        margin = sum(weights.get(name, 0.0) * value for name, value in features.items())
        chances.append(((1 + math.tanh(margin / 2)) / 2, cause))
    return [*sorted(chances, reverse=True), (0.0, UNKNOWN), (0.0, UNKNOWN)]


def features_by_cause(signs: Iterable[Sign]) -> dict[str, dict[str, float]]:
    """Most features are common to all causes, so that the rare ones learn from the frequent.

    The smaller a feature's value, the more its weight is held back in training.
    """
    counts = Counter(signs)
    found: dict[str, dict[str, float]] = {cause: {"bias": 3.0} for cause, _, _ in sorted(counts)}
    for (cause, kind, place), count in sorted(counts.items()):
        found[cause] |= {kind: 1.0, f"{kind} in {place}": 1.0, f"{cause}: {kind}": 0.6}
        if place == "reply" and count > 1:
            found[cause][f"{kind} in several replies"] = 1.0
        for rival in found.keys() - {cause} if kind != "touches" else ():
            found[rival][f"rival {kind} in {place}"] = 0.6
            if kind != "suggests":
                found[rival][f"{rival}: beside {cause}"] = 0.6
    return found


@cache
def shipped_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights
