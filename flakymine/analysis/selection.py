"""The rows of the store's tables that lie in a scope, for exports and samples."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import Scope, ThreadRow, grouped
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.periods import ALL_TIME, EARLIEST, LATEST, start_of
from flakymine.core.records import thread_key

if TYPE_CHECKING:
    import pandas as pd

_DATE_COLUMNS = {"messages": "created_at", "results": "time", "runs": "time"}


class Selection:
    """Each row goes by its own date, and is as it stood at the end of the period."""

    def __init__(self, scope: Scope, is_whole: bool) -> None:
        self._scope = scope
        self._is_whole = is_whole

    def narrow(self, table: str, frame: pd.DataFrame) -> pd.DataFrame:
        if self._is_whole or table == "problems":
            return frame
        if table in self._records:
            kind, key, records = self._records[table]
            return to_frame(kind, (records[id] for id in frame[key] if id in records))
        if self._scope.chosen is not None:
            frame = frame[frame["project"].isin(self._scope.chosen)]
        if self._scope.period == ALL_TIME:
            return frame.reset_index(drop=True)
        if table == "threads":
            return self._threads(frame)
        column = _DATE_COLUMNS.get(table, "month")
        inside = frame[column].notna()
        for project, rows in frame.groupby(frame["project"].fillna("")):
            period = self._scope.period_of(str(project) or None)
            first = start_of("month", period.first) if column == "month" else period.first
            inside[rows.index] = rows[column].between(first, period.last)
        return frame[inside].reset_index(drop=True)

    def _threads(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Those that had begun by the end of the period, and had not gone quiet before it."""
        keys = map(thread_key, frame["repo"].fillna(""), frame["thread"])
        then = to_frame(ThreadRow, (self._scope.cited[key] for key in keys))
        frame = frame.reset_index(drop=True).assign(**then[["state", "ended_at", "last_at"]])
        periods = map(self._scope.period_of, then["project"])
        inside = [
            is_dated and last_at >= period.first
            for is_dated, last_at, period in zip(
                then["last_at"].notna(), then["last_at"], periods, strict=True
            )
        ]
        return frame.loc[inside].reset_index(drop=True)

    @cached_property
    def _records(self) -> dict[str, tuple[Any, str, dict[str, Any]]]:
        scope = self._scope
        incidents = scope.opened_in_period()
        events = (e for e in scope.events if e.occurred_at in scope.period_of(e.project))
        by_test = grouped(incidents, lambda incident: incident.test_id)
        tests = (self._totalled(t, by_test[t.test_id]) for t in scope.tests if t.test_id in by_test)
        return {
            "events": (Event, "id", {event.id: event for event in events}),
            "incidents": (Incident, "id", {incident.id: incident for incident in incidents}),
            "tests": (FlakyTest, "test_id", {test.test_id: test for test in tests}),
        }

    def _totalled(self, test: FlakyTest, incidents: list[Incident]) -> FlakyTest:
        """With the totals of these incidents alone."""
        if len(incidents) == test.incidents and self._scope.period.last == LATEST:
            return test
        events = (event for incident in incidents for event in self._scope.events_of(incident))
        times = [event.occurred_at for event in events if event.occurred_at]
        statuses = [i.status for i in sorted(incidents, key=lambda i: i.opened_at or EARLIEST)]
        return replace(
            test,
            status=next(
                status for status in ("disabled", "open", statuses[-1]) if status in statuses
            ),
            incidents=len(incidents),
            reports=sum(incident.reports for incident in incidents),
            retriggers=sum(incident.retriggers for incident in incidents),
            first_seen=min(times, default=None),
            last_seen=max(times, default=None),
        )
