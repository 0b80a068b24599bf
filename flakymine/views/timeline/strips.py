"""Timelines small enough for a table's cell. They share one axis, so that rows can be compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from flakymine.analysis.history import History
from flakymine.analysis.scope import UNRESOLVED
from flakymine.core.records import Status
from flakymine.views.timeline.axis import Axis

_WIDTH = 180
_MARGIN = 3
_SHORTEST_BAR = 3


class Bar(NamedTuple):
    left: int
    length: int
    status: Status


@dataclass(frozen=True, slots=True)
class Strips:
    axis: Axis

    @classmethod
    def around(cls, histories: Sequence[History]) -> Strips | None:
        """None if nothing has a date."""
        axis = Axis.around(histories, _WIDTH, margin=_MARGIN)
        return None if axis is None else cls(axis)

    def bars(self, history: History) -> list[Bar]:
        bars = []
        for incident in history.incidents:
            end = history.now if incident.status in UNRESOLVED else incident.ended_at
            if start := incident.opened_at or incident.ended_at:
                left, right = self._x(start), self._x(end or start)
                bars.append(Bar(left, max(right - left, _SHORTEST_BAR), incident.status))
        return bars

    def reports(self, history: History) -> list[int]:
        moments = (step.occurred_at for step in history.steps if step.label == "flaky_report")
        return sorted({self._x(moment) for moment in moments if moment})

    def _x(self, moment: datetime) -> int:
        return round(self.axis.x(moment))
