"""The time axis that a timeline's lanes share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count, takewhile

from flakymine.analysis.history import History
from flakymine.analysis.scope import UNRESOLVED
from flakymine.core.periods import starts_between
from flakymine.views.timeline.shapes import text_width

_TICK_SPACING = 62
_SHORTEST = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Axis:
    first: datetime
    last: datetime
    width: float
    margin: float

    @classmethod
    def around(cls, histories: Sequence[History], width: float, margin: float = 22) -> Axis | None:
        """None if nothing has a date."""
        moments = [moment for history in histories for moment in _moments(history) if moment]
        if not moments:
            return None
        first, last = min(moments), max(moments)
        slack = max(_SHORTEST - (last - first), timedelta()) / 2
        return cls(first - slack, last + slack, width, margin)

    def x(self, moment: datetime) -> float:
        """A moment outside the axis lies at the drawing's edge."""
        share = (moment - self.first) / (self.last - self.first)
        x = self.margin + share * (self.width - 2 * self.margin)
        return round(min(max(x, 0), self.width), 1)

    def ticks(self) -> list[tuple[float, str, str]]:
        """Where each tick is, its label, and the year or day under it where that changes."""
        least = (self.last - self.first) * (_TICK_SPACING / (self.width - 2 * self.margin))
        moments, small, large = self._calendar(least)
        ticks, context = [], ""
        for moment in moments:
            if self.first <= moment <= self.last:
                before, context = context, moment.strftime(large)
                label = moment.strftime(small)
                ticks.append((self.x(moment), label, "" if context == before else context))
        if len(ticks) > 1 and text_width(ticks[1][2], 12) > _TICK_SPACING:
            # The second says it all, and the two would crowd each other.
            ticks[0] = (*ticks[0][:2], "")
        return ticks

    def _calendar(self, least: timedelta) -> tuple[Iterator[datetime], str, str]:
        hours, days = least / timedelta(hours=1), least / timedelta(days=1)
        if hours <= 6:
            step = next(step for step in (2, 3, 6) if step >= hours)
            return self._every(timedelta(hours=step)), "%H:%M", "%Y-%m-%d"
        if days <= 14:
            step = next(step for step in (1, 2, 4, 7, 14) if step >= days)
            return self._every(timedelta(days=step)), "%b %d", "%Y"
        if days <= 182:
            step = next(step for step in (1, 2, 3, 6) if step * 30.4 >= days)
            months = starts_between("month", self.first, self.last)
            return (month for month in months if (month.month - 1) % step == 0), "%b", "%Y"
        years = starts_between("year", self.first, self.last)
        return (year for year in years if year.year % (int(days // 366) + 1) == 0), "%Y", ""

    def _every(self, step: timedelta) -> Iterator[datetime]:
        midnight = self.first.replace(hour=0, minute=0, second=0, microsecond=0)
        return takewhile(lambda moment: moment <= self.last, (midnight + n * step for n in count()))


def _moments(history: History) -> Iterator[datetime | None]:
    dates = [step.occurred_at for step in history.steps if step.occurred_at]
    dates += [incident.ended_at for incident in history.incidents if incident.ended_at]
    dates += [max(i.opened_at, history.since) for i in history.incidents if i.opened_at]
    dates += [result.time for result in history.results if result.time]
    yield from dates
    if dates and history.status in UNRESOLVED:
        yield history.now
