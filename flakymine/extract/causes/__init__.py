"""Find the cause that a text gives for a test's flakiness."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import re2

from flakymine.extract.causes.lexicon import LEXICON

__all__ = ["CAUSES", "STATED", "find_cause"]

CAUSES = tuple(LEXICON)
STATED = 0.5
"""The strength from which a text gives its cause. Below it, the cause is only the best guess."""

_MAX_TEXT = 6000
_WEIGHTS = {"states": 3.0, "mends": 2.3, "suggests": 1.5, "touches": 0.6}
_EXPLANATION_FACTOR = 1.5
# So a cause is stated by words that say so, or by suggestive ones in an explanation.
_SCORE_AT_HALF_STRENGTH = _WEIGHTS["suggests"] * _EXPLANATION_FACTOR

# Links, paths, stray lines of a log, and Go's name for a build with its race detector.
_NOT_PROSE = re.compile(
    r"https?://\S+|(?<!\S)[\w.-]*[/#][\w.-]+[/.#]\S+"
    r"|^[ \t]*(?:at \S+\(|Caused by: |[\w.]+(?:Exception|Error): |\d{4}-\d\d-\d\d[T ]\d).*"
    r"|\bunder (?:the )?race\b|(?<!\S)-race\b",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n\s*\n")
_EXPLAINS = re.compile(
    r"\b(?:because|due to|caus(?:e|es|ed|ing)|reason|culprit|(?:problem|issue) (?:is|was)"
    r"|turns out|depend(?:s|ing) on|rel(?:y|ies|ying) on|assum\w+|otherwise|leads? to|related to"
    r"|fix\w* (?:\w+ )?by)\b"
)
_DENIED = re.compile(
    r"(?:(?:\bnot|isn't|wasn't) (?:(?:really|just|caused by|due to|related to|because of) )+"
    r"|(?:\bnot|isn't|wasn't) (?=an? |the )|(?:n't|\bnot) think (?:it's|it is|this is) "
    r"|\b(?:unrelated to|nothing to do with|ruled? out|no sign of|no) )(?:an? |the |any )?$"
)


class _Cue(NamedTuple):
    cause: str
    weight: float
    pattern: re.Pattern[str]


def find_cause(text: str) -> tuple[str, float] | None:
    """The cause, one of `CAUSES`, and the strength of the evidence from 0 to 1; else None.

    Give it what people wrote, without logs. A rival cause weakens the strength,
    unless the text only touches on it.
    """
    ranked = sorted(_scores(text).items(), key=lambda scored: -scored[1])[:2]
    if not ranked:
        return None
    cause, score = ranked[0]
    lead = score - sum(rival for _, rival in ranked[1:] if rival >= _WEIGHTS["suggests"]) / 2
    return cause, round(lead / (lead + _SCORE_AT_HALF_STRENGTH), 3)


def _scores(text: str) -> dict[str, float]:
    cues, gate = _cues()
    prose = _NOT_PROSE.sub(" ", text[:_MAX_TEXT]).lower().replace("’", "'")
    weights: dict[tuple[str, str], float] = {}
    for sentence in _SENTENCE_END.split(prose):
        sentence = " ".join(sentence.split())
        hits = sorted(gate.Match(sentence.encode(errors="replace")) or ())
        factor = _EXPLANATION_FACTOR if hits and _EXPLAINS.search(sentence) else 1.0
        for cue, words in _said(sentence, [cues[hit] for hit in hits]):
            # Repeating a word does not make it likelier to be the cause.
            key = (cue.cause, words[:5])
            weights[key] = max(weights.get(key, 0.0), cue.weight * factor)
    telling: dict[str, float] = defaultdict(float)
    touching: dict[str, float] = defaultdict(float)
    for (cause, _), weight in weights.items():
        (telling if weight >= _WEIGHTS["suggests"] else touching)[cause] += weight
    # However much a text says about sockets, that does not blame the network.
    for cause, total in touching.items():
        telling[cause] += total / (1 + total)
    return telling


def _said(sentence: str, cues: list[_Cue]) -> list[tuple[_Cue, str]]:
    """The cues that a sentence affirms. Words that a stronger cue has taken count once."""
    taken = bytearray(len(sentence))
    said = []
    for cue in cues:
        for match in cue.pattern.finditer(sentence):
            start, end = match.span()
            if any(taken[start:end]):
                continue
            taken[start:end] = b"\1" * (end - start)
            article = len(match[0]) - len(match[0].removeprefix("a ").removeprefix("the "))
            if not _DENIED.search(sentence, max(0, start - 40), start + article):
                said.append((cue, match[0]))
    return said


@cache
def _cues() -> tuple[list[_Cue], Any]:
    """The cues, strongest first, and one automaton that tells which of them a sentence holds."""
    cues = [
        _Cue(cause, weight, re.compile(rf"\b(?:{phrases})\b"))
        for level, weight in _WEIGHTS.items()
        for cause, wording in LEXICON.items()
        if (phrases := getattr(wording, level))
    ]
    gate = re2.Set.SearchSet()
    for cue in cues:
        gate.Add(cue.pattern.pattern)
    gate.Compile()
    return cues, gate
