"""A thread's closes, reopens and merge, which each source dates and names in its own way."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import replace

from flakymine.core.records import Message
from flakymine.merging.copies import LATEST, Act, seconds_apart

_MAIL_DELAY_SECONDS = 3600.0
# Within this, a late mail about a close may arrive after the reopen that followed it.
_OVERTAKING_SECONDS = 120.0


def split_reopens(
    openings: list[Message], states: list[Act], merge: Act | None
) -> tuple[list[Message], list[Act]]:
    """GitBox announces a reopen by sending the opening post again. Tell the two apart.

    The copy sent again is a later version of the post. Without the post, the reopen holds its text.
    """
    closes = sorted(
        act.message.created_at
        for act in states
        if act.message.action == "closed" and act.message.date_precision == "second"
        if act.message.created_at is not None
    )
    if not closes:
        return openings, []
    # Nothing can follow a merge, so a post sent again after one was no reopen.
    end = (merge and merge.message.created_at) or LATEST
    first = min(copy.created_at or LATEST for copy in openings)
    originals, resent = [], []
    for copy in openings:
        time = copy.created_at if copy.date_precision == "second" else None
        margin = _OVERTAKING_SECONDS if time == first else 0.0
        if time is None or time > end or (time - closes[0]).total_seconds() <= margin:
            originals.append(copy)
        else:
            resent.append(copy)
    # The mail names the thread's author, who need not be the one who reopened it.
    reopens = [
        replace(copy, action="reopened", author=None, body="" if originals else copy.body)
        for copy in resent
    ]
    acts = [Act.of(reopen.id, [reopen]) for reopen in sorted(reopens, key=repr)]
    return [*originals, *resent] if originals else [], acts


def join_states(states: list[Act], merge: Act | None) -> list[Act]:
    """One act for each close and reopen. The close that goes with a merge is that merge."""
    exact = [act for act in states if act.message.date_precision == "second"]
    joined = _join_exact(sorted(exact, key=_order))
    for act in sorted(states, key=_order):
        if act.message.date_precision != "second":
            _join_vague(act, joined)
    if merge is None:
        return joined
    last = joined[-1].message if joined else None
    if last and last.action == "closed" and _within(last, merge.message, _MAIL_DELAY_SECONDS):
        merge.absorb([joined.pop()])
    return joined


def implied_reopen(opening: Message, states: Sequence[Act]) -> list[Act]:
    """An export that shows a thread open after its last close tells of a reopen, by that time."""
    last, seen = states[-1].message if states else None, opening.open_at
    if last is None or last.action != "closed" or last.created_at is None or seen is None:
        return []
    reopen = Message(
        repo=opening.repo,
        project=opening.project,
        thread=opening.thread,
        thread_kind=opening.thread_kind,
        tracker=opening.tracker,
        title=opening.title,
        url=opening.url,
        sources=opening.sources,
        action="reopened",
        created_at=seen,
        date_precision="second",
    )
    if seen < last.created_at or _within(last, reopen, _OVERTAKING_SECONDS):
        return []
    reopen = replace(reopen, date_precision="estimated")
    return [] if any(act.id == reopen.id for act in states) else [Act.of(reopen.id, [reopen])]


def thread_state(messages: Sequence[Message]) -> tuple[str, Message | None]:
    """How a merged thread stands, and the message that ended it."""
    latest = {message.action: message for message in messages}
    if "merged" in latest:
        return "merged", latest["merged"]
    if "committed" in latest and latest["committed"].thread_kind == "pull":
        return "merged", latest["committed"]
    for message in reversed(messages):
        if message.action == "closed":
            return "closed", message
        if message.action in ("opened", "reopened") and message.thread_kind != "mail":
            return "open", None
    return "unknown", None


def _join_exact(states: list[Act]) -> list[Act]:
    joined: list[Act] = []
    latest: dict[str, Act] = {}
    for act in states:
        earlier = latest.get(act.message.action)
        if earlier is not None and _same_change(earlier, act, is_last=earlier is joined[-1]):
            earlier.absorb([act])
        else:
            joined.append(act)
            latest[act.message.action] = act
    return joined


def _same_change(earlier: Act, later: Act, *, is_last: bool) -> bool:
    if is_last:
        return _within(earlier.message, later.message, _MAIL_DELAY_SECONDS)
    other_source = set(earlier.message.sources).isdisjoint(later.message.sources)
    return other_source and _within(earlier.message, later.message, _OVERTAKING_SECONDS)


def _join_vague(act: Act, joined: list[Act]) -> None:
    for other in reversed(joined):
        if other.message.action == act.message.action and _within(other.message, act.message, 0.0):
            other.absorb([act])
            return
    joined.insert(bisect_left(joined, _order(act), key=_order), act)


def _within(one: Message, other: Message, seconds: float) -> bool:
    return (seconds_apart(one, other) or 0.0) <= seconds


def _order(act: Act) -> tuple[float, int, str]:
    message = act.message
    return (message.created_at or LATEST).timestamp(), message.sequence or 0, act.id
