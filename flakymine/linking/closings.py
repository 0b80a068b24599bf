"""Why a thread was closed or reopened, as the comments beside the act tell."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta

from flakymine.extract import Facts
from flakymine.extract.outcomes import Statement
from flakymine.labelling import Note
from flakymine.linking.threads import Thread, is_dated

_BESIDE = timedelta(days=1)
_BY_A_SLIP = timedelta(minutes=10)


def has_faded(report: Thread, position: int) -> bool:
    """Whether the report was closed because the flake, or the test, is no longer seen."""
    was_worked_on = any(
        {"fixed", "landed", "patch"} & note.facts.cues.keys() for note in _round(report, position)
    )
    return not was_worked_on and _said_beside(report, position, "faded")


def is_formality(report: Thread, position: int) -> bool:
    """Whether the report was reopened by a slip or to edit it, and not for a new failure."""
    if any("again" in one.cues or one.shows_ci for one in _beside(report, position)):
        return False
    following = report.notes[position + 1 : position + 2]
    is_slip = any(note.message.action == "closed" for note in following) and (
        is_dated(report.times[position])
        and report.notes[position].message.date_precision == "second"
        and report.times[position + 1] - report.times[position] <= _BY_A_SLIP
    )
    return is_slip or _said_beside(report, position, "bookkeeping")


def is_reopened_for_revert(report: Thread, position: int) -> bool:
    return _said_beside(report, position, "reverted")


def told_revert(change: Thread) -> int | None:
    """The position of the comment that says a landed change was reverted, if it stayed so."""
    landings = {note.id for note in change.landings}
    for position in reversed(range(len(change.notes))) if landings else ():
        note = change.notes[position]
        if note.id in landings:
            break
        if "this_reverted" in note.facts.outcome.says:
            return position
    return None


def _round(report: Thread, position: int) -> Iterator[Note]:
    """The messages since the report was last opened or closed."""
    for earlier in reversed(range(position)):
        if report.notes[earlier].message.action not in ("commented", "reviewed"):
            return
        yield report.notes[earlier]


def _beside(thread: Thread, position: int) -> Iterator[Facts]:
    for other in (position - 1, position + 1):
        is_comment = (
            0 <= other < len(thread.notes) and thread.notes[other].message.action == "commented"
        )
        if is_comment and abs(thread.times[other] - thread.times[position]) <= _BESIDE:
            yield thread.notes[other].facts


def _said_beside(thread: Thread, position: int, statement: Statement) -> bool:
    return any(statement in facts.outcome.says for facts in _beside(thread, position))
