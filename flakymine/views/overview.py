"""The answers on the report's first page, for all projects or for one."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any, TypeVar

from flakymine.analysis import backlog, changes, patterns, quality, reruns, survival, trends
from flakymine.analysis.ci.rates import UnreportedFlake
from flakymine.analysis.closable import Closable, closable_issues
from flakymine.analysis.comparison import compare
from flakymine.analysis.frames import from_frame
from flakymine.analysis.history import History
from flakymine.analysis.scope import UNKNOWN, Scope, grouped
from flakymine.core.periods import EARLIEST, LATEST, add_months
from flakymine.views.captions import CAPTIONS
from flakymine.views.charts import CHARTS, draw_chart, why_empty
from flakymine.views.comparison import comparison_table

if TYPE_CHECKING:
    import pandas as pd

Row = TypeVar("Row", backlog.Priority, backlog.DisabledTest, changes.Change, Closable)

# Narrow enough for two side by side, and for one to be read on a phone.
_CHART_INCHES = 5.2
_YEARLY_FROM_MONTHS = 48


@dataclass(frozen=True, slots=True)
class Picture:
    """A chart that has nothing to show has no image, and its caption says why."""

    title: str
    caption: str
    svg_base64: str | None = None


class Pictures:
    """Charts are slow to draw, and hiding the doubtful leaves many of them as they were."""

    def __init__(self) -> None:
        self._drawn: dict[tuple[object, ...], Picture] = {}

    def of(self, question: str, answer: pd.DataFrame, scope: Scope, **options: Any) -> Picture:
        key = question, *scope.projects, answer.to_json(date_format="iso")
        if key not in self._drawn:
            self._drawn[key] = _picture(question, answer, scope, options)
        return self._drawn[key]


@dataclass(frozen=True)
class Overview:
    scope: Scope
    histories: Mapping[str, History]
    unreported: list[UnreportedFlake]
    charts: Pictures | None
    is_mixed: bool = False

    recent_days = backlog.RECENT_DAYS
    news_days = changes.WEEK.days

    @property
    def messages(self) -> int:
        return sum(month.messages for month in trends.activity_in_period(self.scope))

    @cached_property
    def months(self) -> list[datetime]:
        return list(trends.message_volume(self.scope, "month"))

    @cached_property
    def last_full_month(self) -> datetime | None:
        tail = trends.tail_start(self.scope)
        return None if tail == LATEST else add_months(tail, -1)

    @cached_property
    def statuses(self) -> list[str]:
        return [i.status for i in self.scope.opened_in_period() if i.status != "not_flaky"]

    @property
    def subjects(self) -> int:
        return sum(self.scope.has(history.project) for history in self.histories.values())

    @cached_property
    def changes(self) -> list[changes.Change]:
        return self._rows(changes.Change, changes.changes(self.scope.of_last(changes.WEEK)))

    @cached_property
    def to_fix(self) -> list[backlog.Priority]:
        rows = self._rows(backlog.Priority, backlog.to_fix(self.scope))
        return sorted(rows, key=lambda row: not row.recent)

    @cached_property
    def disabled(self) -> list[backlog.DisabledTest]:
        answer = backlog.disabled_tests(self.scope)
        forgotten_first = answer.sort_values("forgotten", ascending=False, kind="stable")
        return self._rows(backlog.DisabledTest, forgotten_first)

    @cached_property
    def closable(self) -> list[Closable]:
        return self._rows(Closable, closable_issues(self.scope))

    @property
    def measures(self) -> list[quality.Measure]:
        return from_frame(quality.Measure, quality.data_quality(self.scope))

    @property
    def comparison(self) -> tuple[list[str], list[list[str]]]:
        return comparison_table(self._compared)

    @cached_property
    def charted(self) -> Overview:
        """Pooled trends would mislead, so of several projects the largest has its own."""
        if not self.is_mixed:
            return self
        parts = self.scope.split("repo").values()
        largest = max(parts, key=lambda part: len(part.incidents))
        return replace(self, scope=largest, is_mixed=False)

    @property
    def comparing_pictures(self) -> list[Picture]:
        scope, charts = self.scope, self.charts
        if charts is None:
            return []
        return [
            charts.of("compare", self._compared, scope),
            charts.of("time_to_fix", survival.time_to_fix(scope, "repo"), scope, by="repo"),
        ]

    @property
    def pictures(self) -> list[Picture]:
        scope, charts = self.scope, self.charts
        if charts is None:
            return []
        full = [month for month in self.months if month <= (self.last_full_month or LATEST)]
        is_long = len(full) > _YEARLY_FROM_MONTHS
        coarse: Any = "year" if is_long else "quarter"
        fine: Any = "quarter" if is_long else "month"
        places: Any = "directory"
        if patterns.hotspots(scope, places)["group"].eq(UNKNOWN).all():
            places = "suite"
        return [
            charts.of("trend", trends.trend(scope), scope),
            charts.of("outcomes", trends.outcomes(scope, coarse), scope, per=coarse),
            charts.of("time_to_fix", survival.time_to_fix(scope, None), scope),
            charts.of("fix_durability", survival.fix_durability(scope), scope),
            charts.of("causes", patterns.causes(scope), scope),
            charts.of("hotspots", patterns.hotspots(scope, places), scope, by=places),
            charts.of("rerun_cost", reruns.rerun_cost(scope, fine), scope, per=fine),
            charts.of("rerun_jobs", reruns.rerun_jobs(scope), scope),
        ]

    @cached_property
    def _compared(self) -> pd.DataFrame:
        return compare(self.scope, None)

    def _rows(self, kind: type[Row], answer: pd.DataFrame) -> list[Row]:
        """Projects take turns, the most recently active first, so that none fills the screen."""
        own = grouped(from_frame(kind, answer), lambda row: row.repo)
        order = sorted(own, key=lambda name: self.scope.ends.get(name, EARLIEST), reverse=True)
        turns = zip_longest(*(own[project] for project in order))
        return [row for row in chain.from_iterable(turns) if row is not None]


def _picture(question: str, answer: pd.DataFrame, scope: Scope, options: dict[str, Any]) -> Picture:
    caption = CAPTIONS[question]
    if answer.empty or not (found := caption.of(answer)):
        return Picture(CHARTS[question][0], why_empty(scope, caption.otherwise))
    chart = draw_chart(question, answer, scope, inches=_CHART_INCHES, **options)
    return Picture(chart.get_suptitle(), found, b64encode(chart.to_svg()).decode())
