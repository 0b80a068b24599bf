"""Dates for undated comments. GitHub's comment ids rise with time, so an id tells the time."""

from __future__ import annotations

import csv
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from importlib.resources import files

from flakymine.core.records import Message, is_jira_key

Anchor = tuple[int, float]
"""A comment's id and its time in seconds since 1970."""

# GitHub grows, so a straight line across years would be months off.
_WIDEST_GAP_SECONDS = 183 * 86400


class Clock:
    """Reads times off the straight line between the nearest known comments."""

    def __init__(self, anchors: Iterable[Anchor]) -> None:
        self.anchors = sorted(anchors)

    def time_of(self, comment_id: int) -> float | None:
        """None outside the anchors' range, and between two that are far apart or out of order."""
        index = bisect_left(self.anchors, (comment_id,))
        if index == len(self.anchors):
            return None
        next_id, next_time = self.anchors[index]
        if next_id == comment_id:
            return next_time
        if index == 0:
            return None
        last_id, last_time = self.anchors[index - 1]
        if not 0 <= next_time - last_time <= _WIDEST_GAP_SECONDS:
            return None
        return last_time + (next_time - last_time) * (comment_id - last_id) / (next_id - last_id)


def id_sequence(message: Message) -> str | None:
    """Which of github.com's sequences the message's id is from. Jira and Enterprise have others."""
    comment_id = message.comment_id
    if comment_id is None or not comment_id.isdecimal() or len(comment_id) > 18:
        return None
    if message.url is not None:
        on_github = message.url.startswith(("https://github.com/", "https://api.github.com/"))
    else:
        on_github = not (
            message.tracker or message.thread_kind == "mail" or is_jira_key(message.thread or "")
        )
    return message.comment_kind if on_github else None


@cache
def shipped_clock(sequence: str) -> Clock:
    rows = csv.DictReader(files(__package__).joinpath("comment_ids.csv").read_text().splitlines())
    return Clock(
        (int(row["id"]), datetime.fromisoformat(row["time"]).timestamp())
        for row in rows
        if row["sequence"] == sequence
    )


def nearest_anchors(anchors: Iterable[Anchor], comment_ids: Iterable[int]) -> list[Anchor]:
    """Of any number of anchors, the two around each of these comments."""
    ids = sorted(comment_ids)
    ends: dict[int, tuple[Anchor, Anchor]] = {}
    for anchor in anchors:
        gap = bisect_right(ids, anchor[0])
        first, last = ends.get(gap, (anchor, anchor))
        ends[gap] = min(first, anchor), max(last, anchor)
    return list({anchor for pair in ends.values() for anchor in pair})


def estimator(table: Clock, dated: Iterable[Anchor]) -> Callable[[int], float | None]:
    """Use the dated comments too, except where their dates are out of order."""
    informed = Clock([*table.anchors, *dated])
    return lambda comment_id: informed.time_of(comment_id) or table.time_of(comment_id)
