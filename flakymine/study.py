"""What `mine` and `load` return: the tables of an archive, and the questions that they answer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from flakymine.analysis import (
    backlog,
    closable,
    lookup,
    patterns,
    quality,
    reruns,
    survival,
    trends,
)
from flakymine.analysis.excerpts import with_excerpts
from flakymine.analysis.history import History, histories
from flakymine.analysis.past import as_of
from flakymine.analysis.scope import Filters, Scope
from flakymine.core.arguments import checked_path
from flakymine.core.errors import FlakymineError
from flakymine.core.files import write_file
from flakymine.core.periods import ALL_TIME, LATEST, Period, Unit
from flakymine.store.tables import Tables
from flakymine.views import summary
from flakymine.views.timeline import Timeline

if TYPE_CHECKING:
    from pandas import DataFrame

    from flakymine.views.charts.canvas import Chart


class Study(Tables):
    """Every question takes `repo` (one or several), `since` and `until` (`"2021-06"`, a date...).

    "Now" is the end of the archive, or `until`: what happened after it is not known to the answer.
    """

    _whole: tuple[DataFrame, Scope] | None = None

    def to_fix(
        self, *, recent_days: float = backlog.RECENT_DAYS, **filters: Unpack[Filters]
    ) -> DataFrame:
        """What should we fix this week? Open tests, by their recent distinct failures."""
        return backlog.to_fix(self._scope(filters), recent_days)

    def known(self, failure: str | PathLike[str], **filters: Unpack[Filters]) -> DataFrame:
        """Is this failure already known? The incidents that match a test's name or a log.

        A log is pasted as text, or given as a `Path`.
        Failing tests that match nothing are listed in the answer's `attrs["unknown"]`.
        """
        return lookup.known(self._scope(filters), failure)

    def timeline(self, *tests: str | Iterable[str], **filters: Unpack[Filters]) -> Timeline:
        """What happened to these tests? Any spelling will do, or a thread, or an incident's id."""
        scope = self._scope(filters)
        return Timeline(self._histories(scope, lookup.find_subjects(scope, tests)))

    def disabled_tests(
        self, *, quiet_days: float = backlog.QUIET_DAYS, **filters: Unpack[Filters]
    ) -> DataFrame:
        """What is skipped and forgotten? Tests that are still skipped, the longest first."""
        return backlog.disabled_tests(self._scope(filters), quiet_days)

    def time_to_fix(self, *, by: survival.Stratum = None, **filters: Unpack[Filters]) -> DataFrame:
        """How long until mitigation, and until a fix? Kaplan-Meier curves."""
        return survival.time_to_fix(self._scope(filters), by)

    def fix_durability(self, **filters: Unpack[Filters]) -> DataFrame:
        """Did the fix hold? Recurrence within 30, 90 and 365 days, of fixes old enough to tell."""
        return survival.fix_durability(self._scope(filters))

    def outcomes(self, *, per: Unit = "quarter", **filters: Unpack[Filters]) -> DataFrame:
        """How do incidents end? By when they were opened."""
        return trends.outcomes(self._scope(filters), per)

    def trend(self, **filters: Unpack[Filters]) -> DataFrame:
        """Are we getting better? Opened, resolved and backlog by month, with the archive's gaps."""
        return trends.trend(self._scope(filters))

    def rerun_cost(
        self, *, per: reruns.CostUnit = "month", **filters: Unpack[Filters]
    ) -> DataFrame:
        """What do re-runs cost? For the pull requests of each period, or for each `"pull"`."""
        return reruns.rerun_cost(self._scope(filters), per)

    def rerun_jobs(self, **filters: Unpack[Filters]) -> DataFrame:
        """Which jobs are re-run most? By month, with people and bots apart."""
        return reruns.rerun_jobs(self._scope(filters))

    def unreported_reruns(self, **filters: Unpack[Filters]) -> DataFrame:
        """How much re-running is never reported? Re-run pull requests that no incident touches."""
        return reruns.unreported_reruns(self._scope(filters))

    def hotspots(
        self, *, by: patterns.Dimension = "directory", **filters: Unpack[Filters]
    ) -> DataFrame:
        """Where does flakiness cluster? By directory, suite, platform or the day first seen."""
        return patterns.hotspots(self._scope(filters), by)

    def causes(self, **filters: Unpack[Filters]) -> DataFrame:
        """What causes it, and what is done about it? Incidents by stated cause and remedy."""
        return patterns.causes(self._scope(filters))

    def closable_issues(
        self, *, quiet_days: float = backlog.QUIET_DAYS, **filters: Unpack[Filters]
    ) -> DataFrame:
        """Which open issues are fixed, duplicates or long quiet?"""
        return closable.closable_issues(self._scope(filters), quiet_days)

    def data_quality(self, **filters: Unpack[Filters]) -> DataFrame:
        """Can I trust these numbers? What is undated, estimated, cut short, repeated or missing.

        `flakymine.evaluate` measures the labels themselves.
        """
        return quality.data_quality(self._scope(filters))

    def chart(self, question: str, /, *args: Any, **options: Any) -> Chart:
        """The chart of a question, named as its method and given that method's arguments."""
        from flakymine.views.charts import CHARTS, draw_chart

        names = ["timeline", "known", *CHARTS]
        if not isinstance(question, str) or question not in names:
            given = (
                repr(question) if isinstance(question, str) else f"by a {type(question).__name__}"
            )
            raise FlakymineError(
                f"there is no chart called {given}: choose from {', '.join(names)}"
            )
        if question == "timeline":
            return self.timeline(*args, **options)._chart()
        if question == "known":
            matches = self.known(*args, **options)["incident_id"]
            options.pop("failure", None)
            return self.timeline(matches, **options)._chart()
        return draw_chart(question, getattr(self, question)(*args, **options))

    def report(self, path: str | PathLike[str], **filters: Unpack[Filters]) -> Path:
        """Write the answers and every timeline as one HTML file that works offline."""
        from flakymine.views.report import report_html

        scope = self._scope(filters)
        target = checked_path(path, "the report's file")
        if target.suffix.lower() not in ("", ".html", ".htm"):
            raise FlakymineError(f"a report is saved as .html, not as {str(path)!r}")
        if target.is_file() and not target.suffix:
            raise FlakymineError(f"{target} exists and is not an .html file: choose another name")
        self._spare_inputs(target)
        page = report_html(scope, self._histories(scope), self.problems)
        return write_file(target, page.encode())

    def __repr__(self) -> str:
        return summary.summary_text(self)

    def _repr_html_(self) -> str:
        return summary.summary_html(self)

    def _histories(self, scope: Scope, subjects: list[str] | None = None) -> list[History]:
        with self._database.reading() as db:
            return with_excerpts(histories(scope, subjects), db)

    def _scope(self, filters: Filters) -> Scope:
        if unknown := filters.keys() - Filters.__annotations__.keys():
            raise FlakymineError(
                f"this question has no option {min(unknown)!r}; filters are repo, since and until"
            )
        # The tables are read anew if another run changes the store, even while they are loading.
        while self._whole is None or self._whole[0] is not self.events:
            self._whole = self.events, Scope.of(self)
        scope, period = self._whole[1], Period.between(filters.get("since"), filters.get("until"))
        if (repos := filters.get("repo")) is not None:
            scope = scope.of_repos(repos)
        if period.last < LATEST:
            with self._database.reading() as db:
                scope = as_of(scope, period.last, db)
        return scope if period == ALL_TIME else replace(scope, period=period)
