"""Walking a service's list by time, without missing anything.

Numbered pages shift when an item on an earlier page changes, and servers refuse deep ones. So each
page is asked for as "what lies beyond the last item seen", and the server's own paging is followed
only through a run of items that have the same second.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec

from flakymine.download.client import Json
from flakymine.download.times import Span

LAG_SECONDS = 3600
"""Changes this recent are asked for again next time: replicas and search indexes lag."""


class Coverage(msgspec.Struct):
    """The spans of time whose changes are all saved, for threads opened before `opened_before`."""

    spans: list[tuple[float, float]] = []
    opened_before: float | None = None

    def reach(self, instant: float) -> float:
        """How far from `instant` on nothing is left to ask for."""
        return next((end for start, end in self.spans if start <= instant <= end), instant)

    def reach_back(self, instant: float) -> float:
        return next((start for start, end in self.spans if start <= instant <= end), instant)

    def add(self, start: float, end: float) -> None:
        if start >= end:
            return
        touching = [span for span in self.spans if span[0] <= end and start <= span[1]]
        edges = [start, end, *(edge for span in touching for edge in span)]
        apart = [span for span in self.spans if span not in touching]
        self.spans = sorted([*apart, (min(edges), max(edges))])

    def aim_at(self, period: Span) -> bool:
        """Take on the period's end. True if that brings in threads that were passed over."""
        previous = self.opened_before
        self.opened_before = None if period.end == math.inf else period.end
        if previous is None or period.end <= previous:
            return False
        # Threads opened after the old end can have changed only after it.
        self.spans = [(start, min(end, previous)) for start, end in self.spans if start < previous]
        return True


@dataclass(slots=True)
class Page:
    items: list[Json]
    changed_at: list[float]
    """Of each item."""
    served_at: float
    following: Callable[[], Page] | None = None
    whole: bool = True
    """False when the server says that it may have left items out."""


def walk_changes(
    changed_since: Callable[[float], Page], coverage: Coverage, start: float
) -> Iterator[Page]:
    """Yield the pages that `coverage` lacks. A page counts as saved once the next is asked for."""
    cursor = coverage.reach(start)
    page = changed_since(_just_before(cursor))
    whole = True
    while True:
        yield page
        whole = whole and page.whole
        # Not the last item alone: one that has just changed can still stand in its old place.
        reached = min(page.changed_at[-2:], default=0)
        if whole:
            coverage.add(start, min(reached, page.served_at - LAG_SECONDS))
        following = page.following
        if following is None:
            return
        ahead = coverage.reach(reached)
        if _just_before(ahead) > _just_before(cursor):
            cursor = ahead
            page = changed_since(_just_before(cursor))
        else:
            page = following()


def walk_back(
    listed: Callable[[Span], Page], coverage: Coverage, period: Span, lag: float = LAG_SECONDS
) -> Iterator[Page]:
    """As `walk_changes`, for a list that has the newest first. The last `lag` is never covered."""
    start, cursor = coverage.reach(period.start), coverage.reach_back(period.end)
    if start >= cursor:
        return
    page = listed(Span(_just_before(start), cursor))
    end = min(period.end, page.served_at - lag)
    while True:
        yield page
        following = page.following
        reached = int(max(page.changed_at[-2:], default=end)) + 1 if following else start
        coverage.add(reached, end)
        if following is None:
            return
        ahead = coverage.reach_back(reached)
        page = listed(Span(_just_before(start), ahead)) if ahead < cursor else following()
        cursor = min(ahead, cursor)


def _just_before(instant: float) -> int:
    """Overlap by a second, so that it does not matter whether a server's "since" is inclusive."""
    return max(0, int(instant) - 1)
