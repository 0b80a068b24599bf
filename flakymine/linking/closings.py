"""Why a thread was closed or reopened, as the comments beside the act tell."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta

from flakymine.extract import Facts
from flakymine.extract.outcomes import Statement
from flakymine.labelling import Note
from flakymine.linking.threads import Thread, is_dated

_DISMISSALS = ("cannot reproduce", "invalid", "not a bug", "not a problem", "won't fix")
_REVIEW = timedelta(days=14)
_BESIDE = timedelta(days=1)
_BY_A_SLIP = timedelta(minutes=10)


def why_closed(thread: Thread, position: int) -> str:
    """In plain words, why a thread was closed with no known fix."""
    reason = thread.notes[position].message.close_reason
    if thread.is_change:
        return "its change was closed without landing"
    if thread.is_duplicate or reason == "duplicate":
        return "it was closed as a duplicate"
    if _said_beside(thread, position, "faded"):
        return "it was closed when it was no longer seen"
    if reason in (None, "completed"):
        return "it was closed with no known fix"
    return f"it was closed as {reason}"


def is_dismissal(close: Note) -> bool:
    """Whether the tracker says that nothing was done."""
    return close.message.close_reason in _DISMISSALS


def is_closed_next(report: Thread, position: int) -> bool:
    """Whether the report was closed straight after this message."""
    closes = [note.message.action for note in report.notes[position + 1 : position + 2]] == [
        "closed"
    ]
    is_timed = closes and is_dated(report.times[position])
    return is_timed and report.times[position + 1] - report.times[position] <= _BY_A_SLIP


def follows_patch(report: Thread, position: int) -> bool:
    """Whether the report was closed for a patch that was reviewed elsewhere, as on Gerrit."""
    closing = report.notes[position].message
    if report.is_duplicate or _said_beside(report, position, "faded"):
        return False
    for earlier in _round(report, position):
        notice = report.notes[earlier]
        if "patch" in notice.facts.cues:
            # The bot that announces a review closes the issue when that change is submitted.
            is_submitted = earlier == position - 1 and notice.facts.is_bot
            is_submitted &= notice.message.author == closing.author
            return is_submitted or report.times[position] - report.times[earlier] <= _REVIEW
    return False


def has_faded(report: Thread, position: int) -> bool:
    """Whether the report was closed because the flake, or the test, is no longer seen."""
    was_worked_on = any(
        {"fixed", "landed", "patch"} & report.notes[earlier].facts.cues.keys()
        for earlier in _round(report, position)
    )
    return not was_worked_on and _said_beside(report, position, "faded")


def is_formality(report: Thread, position: int) -> bool:
    """Whether the report was reopened by a slip or to edit it, and not for a new failure."""
    if any("again" in one.cues or one.shows_ci for one in _beside(report, position)):
        return False
    is_exact = report.notes[position].message.date_precision == "second"
    is_slip = is_exact and is_closed_next(report, position)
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


def _round(report: Thread, position: int) -> Iterator[int]:
    """The positions of the messages since the report was last opened or closed, latest first."""
    for earlier in reversed(range(position)):
        if report.notes[earlier].message.action not in ("commented", "reviewed"):
            return
        yield earlier


def _beside(thread: Thread, position: int) -> Iterator[Facts]:
    for other in (position - 1, position + 1):
        is_comment = (
            0 <= other < len(thread.notes) and thread.notes[other].message.action == "commented"
        )
        if is_comment and abs(thread.times[other] - thread.times[position]) <= _BESIDE:
            yield thread.notes[other].facts


def _said_beside(thread: Thread, position: int, statement: Statement) -> bool:
    return any(statement in facts.outcome.says for facts in _beside(thread, position))
