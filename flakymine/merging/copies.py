"""The best of several copies of one act."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from flakymine.core.records import Message

EARLIEST = datetime.min.replace(tzinfo=UTC)
LATEST = datetime.max.replace(tzinfo=UTC)

_EXACTNESS = {"second": 0, "day": 1, "estimated": 2, "unknown": 3}
# A day is stated in the archive's own zone.
_DAY_SLACK_SECONDS = 36 * 3600
_FIRST_KNOWN = (
    *("repo", "thread", "thread_kind", "commit", "author", "url", "project", "in_reply_to"),
    *("sequence", "close_reason", "branch", "on_default_branch"),
)


@dataclass(slots=True)
class Act:
    """The copies known to be of one act. Its id, action and comment id are those of `message`."""

    id: str
    message: Message
    copies: list[Message]

    @classmethod
    def of(cls, id: str, copies: list[Message]) -> Act:
        return cls(id, copies[0] if len(copies) == 1 else _combine(copies, None), copies)

    def absorb(self, others: Sequence[Act]) -> None:
        """Take in copies that came under another id."""
        if others:
            self.copies += [copy for other in others for copy in other.copies]
            self.message = _combine(self.copies, self.message)


def seconds_apart(one: Message, other: Message) -> float | None:
    """The least time that can lie between two messages, or None if one has no stated date."""
    if one.created_at is None or other.created_at is None:
        return None
    gap = abs((one.created_at - other.created_at).total_seconds())
    if one.date_precision == other.date_precision == "second":
        return gap
    return max(0.0, gap - _DAY_SLACK_SECONDS)


def _combine(copies: Sequence[Message], identity: Message | None) -> Message:
    """Keep the most exact date, every source, and the latest untruncated text."""
    by_date = sorted(copies, key=_date_rank)
    dated, worded = by_date[0], max(by_date, key=_text_rank)
    titled = max(by_date, key=title_rank)
    preferred = by_date if identity is None else [identity, *by_date]
    known: dict[str, Any] = {
        name: next(
            (value for copy in preferred if (value := getattr(copy, name)) is not None), None
        )
        for name in _FIRST_KNOWN
    }
    if any(copy.thread_kind == "pull" for copy in copies):
        known["thread_kind"] = "pull"
    if any(copy.on_default_branch for copy in copies):
        landed = next(copy for copy in by_date if copy.on_default_branch)
        known |= {"on_default_branch": True, "branch": landed.branch}
    # Labels and assignees come and go, so of exports that tell their age the newest is right.
    newest = max(by_date, key=_known_until)
    is_superseded = all(copy.open_at for copy in copies)
    labelled = [newest] if is_superseded else by_date
    return replace(
        preferred[0],
        **known,
        created_at=dated.created_at,
        date_precision=dated.date_precision,
        body=worded.body,
        truncated=worded.truncated,
        edited_at=worded.edited_at,
        title=titled.title,
        is_bot=any(copy.is_bot for copy in copies),
        sources=tuple(sorted({source for copy in copies for source in copy.sources})),
        tracker_labels=tuple(sorted({label for copy in labelled for label in copy.tracker_labels})),
        assignees=newest.assignees if is_superseded else _longest(by_date, "assignees"),
        open_at=newest.open_at,
        changed_files=_longest(by_date, "changed_files"),
        changed_tests=_longest(by_date, "changed_tests"),
        references=tuple(dict.fromkeys(item for copy in by_date for item in copy.references)),
        # Not a union: a mail's diff shows less of the file, and so spells the same test otherwise.
        skip_changes=_longest(by_date, "skip_changes"),
    )


def _longest(copies: Sequence[Message], field: str) -> Any:
    return max((getattr(copy, field) for copy in copies), key=lambda value: len(repr(value)))


def _known_until(message: Message) -> datetime:
    return message.open_at or EARLIEST


def title_rank(message: Message) -> tuple[bool, bool, datetime, int, str]:
    """The greatest is the latest title that no archive has cut short."""
    title = message.title or ""
    return bool(title), not title.endswith(("..", "…")), _written_at(message), len(title), title


def _date_rank(message: Message) -> tuple[int, datetime, str]:
    # The last part settles ties by content, so that neither order nor file names matter.
    content = repr(replace(message, sources=()))
    return _EXACTNESS[message.date_precision], message.created_at or LATEST, content


def _text_rank(message: Message) -> tuple[bool, bool, datetime, int, str]:
    body = message.body
    return bool(body), not message.truncated, _written_at(message), len(body), body


def _written_at(message: Message) -> datetime:
    return message.edited_at or message.created_at or EARLIEST
