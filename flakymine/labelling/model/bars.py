"""The score that the model must reach before it is heard."""

from __future__ import annotations

import re
from collections.abc import Collection

from flakymine.extract import vocabulary as v
from flakymine.extract.cues import CueName
from flakymine.extract.gate import MAX_REMARK_CHARS
from flakymine.extract.reruns.gate import has_cue
from flakymine.extract.text import Text
from flakymine.extract.titles import Title
from flakymine.labelling.model import TARGETS, Target
from flakymine.labelling.model.features import Role
from flakymine.labelling.model.kinds import FAINT_HINTS, KINDS

Bars = dict[Target, float]

ALONE: Bars = dict.fromkeys(TARGETS, 0.5)
"""For the model without the rules."""

_HINTED, _FAINTLY_HINTED = 0.5, 0.8
_FEW_WORDS_CHARS = 120
_HINTS: frozenset[CueName] = frozenset(("flaky", "erratic", "varies", "chance"))
_TURNED_DOWN: frozenset[CueName] = frozenset(
    ("idle", "no_longer", "steady", "quiet", "plus_one", "mended_failure")
)
# The kinds of word of which a reply needs one, to be taken as saying that something was done.
_DEEDS: dict[Target, tuple[str, ...]] = {
    "fix": ("landed", "mended", "well"),
    "skip": ("off",),
    "unskip": ("on",),
}


def bars_beside_rules(
    role: Role, title: Title, cues: Collection[CueName], text: Text, *, on_tests: bool
) -> Bars:
    """The shipped model's bar for each target on which it has a say.

    Left to speak on any message, it takes every failed or mended test for a flaky one. So it is
    heard only on a few lines, and the fainter their hint of chance, the higher the bar.
    """
    if len(text.wording) > MAX_REMARK_CHARS:
        return {}
    bars: Bars = {}
    turned_down = _TURNED_DOWN | {"tried"} if role == "reply" else _TURNED_DOWN
    if turned_down.isdisjoint(cues) and (bar := _bar(role, title, cues, text, on_tests=on_tests)):
        bars = dict.fromkeys(_aims_of(role), bar)
    if len(text.wording) > _FEW_WORDS_CHARS:
        return bars
    if role == "reply" and not _has(text, "unreal", "question", "pending", "refusal"):
        bars |= {aim: _FAINTLY_HINTED for aim, kinds in _DEEDS.items() if _has(text, *kinds)}
    is_about_rerun = role == "remark" and has_cue(text.wording.lower()) and _has(text, "repeat")
    if is_about_rerun and not _has(text, "future", "private", "refusal"):
        bars["rerun"] = _FAINTLY_HINTED
    return bars


def bars_of_users_model(role: Role) -> Bars:
    """A user's model may know words that the rules do not, and so needs no hint."""
    return dict.fromkeys(_aims_of(role), _FAINTLY_HINTED)


def _aims_of(role: Role) -> tuple[Target, ...]:
    return ("report", "fix", "skip", "unskip") if role == "change" else ("report",)


def _bar(
    role: Role, title: Title, cues: Collection[CueName], text: Text, *, on_tests: bool
) -> float | None:
    is_hinted = not _HINTS.isdisjoint(cues)
    if role == "reply":
        return _HINTED if is_hinted else _FAINTLY_HINTED
    if role == "aside":
        return _FAINTLY_HINTED if is_hinted and on_tests else None
    if role == "remark":
        # On a pull request a failure is CI's, even if no test is named.
        has_failed = _says(text, v.FAILURE) or _says(text, v.ERRATIC) or "flaky" in cues
        if is_hinted and has_failed:
            return _HINTED
        is_on_topic = has_failed or _has(text, "passes") or (on_tests and _has(text, "shaky"))
    elif on_tests and (is_hinted or title.flaky or title.erratic or title.varies):
        return _HINTED
    else:
        is_on_topic = on_tests and (role == "issue" or bool(title.tests or title.steadying))
    return _FAINTLY_HINTED if is_on_topic and _has(text, *FAINT_HINTS) else None


def _says(text: Text, pattern: re.Pattern[str]) -> bool:
    return any(sentence.search(pattern) for sentence in text.sentences)


def _has(text: Text, *kinds: str) -> bool:
    return any(_says(text, KINDS[kind]) for kind in kinds)
