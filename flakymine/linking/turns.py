"""Why a thread was closed or reopened, as the first words of the comment beside the act tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import timedelta

from flakymine.extract.facts import Facts, Note
from flakymine.labelling.rules.shared import TERSE_CHARS
from flakymine.linking.cases import Case, is_dated

_BESIDE = timedelta(days=1)
_BY_A_SLIP = timedelta(minutes=10)

_FADED = re.compile(
    r"(?:not|n't|cannot|unable to|no longer) (?:\w+ ){0,2}"
    r"(?:repro\w*|seen|fail\w*|flak\w+|happen\w*|exists?|occur\w*)|\bno (?:more |recent )?failures"
    r"|\btests? (?:\S+ ){0,3}(?:removed|deleted)|\b(?:stale|obsolete|outdated)\b"
)
_CREDITS_A_CHANGE = re.compile(r"\b(?:fix\w*|patch|commit\w*|merg\w+|after|with|since (?:th|my))")
_BOOKKEEPING = re.compile(
    r"back-?port|cherry.?pick|fix ?versions?|resolution|\b(?:labels?|assignee|release notes?)\b"
)
_REVERTED = re.compile(r"(?<!be )\b(?:revert(?:ed|ing)|rolled back|backed out)\b")
_CHANGE_REVERTED = re.compile(
    r"^\W*reverted\b(?! (?:the|my|that|to)\b)"
    r"|\b(?:this|pr|pull request) (?:was|got|has been) (?:\w+ )?(?:reverted|rolled back|backed out)"
)


def has_faded(report: Case, position: int) -> bool:
    """Whether the report was closed because the flake, or the test, is no longer seen."""
    was_worked_on = any(
        {"fixed", "landed", "patch"} & note.facts.cues.keys() for note in _round(report, position)
    )
    return not was_worked_on and any(
        _FADED.search(words) and not _CREDITS_A_CHANGE.search(words)
        for words in _words_beside(report, position)
    )


def is_formality(report: Case, position: int) -> bool:
    """Whether the report was reopened by a slip or to edit it, and not for a new failure."""
    if any("again" in one.cues or one.shows_ci for one in _beside(report, position)):
        return False
    following = report.notes[position + 1 : position + 2]
    is_slip = any(note.message.action == "closed" for note in following) and (
        is_dated(report.times[position])
        and report.notes[position].message.date_precision == "second"
        and report.times[position + 1] - report.times[position] <= _BY_A_SLIP
    )
    return is_slip or any(map(_BOOKKEEPING.search, _words_beside(report, position)))


def is_reopened_for_revert(report: Case, position: int) -> bool:
    return any(map(_REVERTED.search, _words_beside(report, position)))


def told_revert(change: Case) -> int | None:
    """The position of the comment that says a landed change was reverted, if it stayed so."""
    landings = {note.id for note in change.landings}
    for position in reversed(range(len(change.notes))) if landings else ():
        note = change.notes[position]
        if note.id in landings:
            break
        if _CHANGE_REVERTED.search(note.facts.excerpt.lower()):
            return position
    return None


def _round(report: Case, position: int) -> Iterator[Note]:
    """The messages since the report was last opened or closed."""
    for earlier in reversed(range(position)):
        if report.notes[earlier].message.action not in ("commented", "reviewed"):
            return
        yield report.notes[earlier]


def _beside(case: Case, position: int) -> Iterator[Facts]:
    for other in (position - 1, position + 1):
        is_comment = (
            0 <= other < len(case.notes) and case.notes[other].message.action == "commented"
        )
        if is_comment and abs(case.times[other] - case.times[position]) <= _BESIDE:
            yield case.notes[other].facts


def _words_beside(case: Case, position: int) -> Iterator[str]:
    """A longer comment may go on to say the opposite."""
    brief = (one for one in _beside(case, position) if one.prose_chars <= TERSE_CHARS)
    return (facts.excerpt.lower() for facts in brief)
