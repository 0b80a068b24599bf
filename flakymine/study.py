"""What `mine` and `load` return: the tables of an archive, and the questions that they answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from flakymine.analysis import (
    backlog,
    changes,
    ci,
    closable,
    comparison,
    lookup,
    patterns,
    quality,
    reruns,
    survival,
    trends,
)
from flakymine.analysis.evidence import with_evidence, with_tests_of_results
from flakymine.analysis.filters import narrowed
from flakymine.analysis.frames import to_frame
from flakymine.analysis.grouping import answer_by
from flakymine.analysis.history import histories, history_of_incident
from flakymine.analysis.scope import Filters, Grouping, Scope
from flakymine.analysis.selection import Selection
from flakymine.core.arguments import check_choice, checked_path
from flakymine.core.errors import FlakymineError
from flakymine.core.files import check_output, write_file
from flakymine.core.periods import Unit
from flakymine.core.records import thread_key
from flakymine.store.database import setting
from flakymine.store.tables import Tables
from flakymine.views import summary
from flakymine.views.incident import IncidentView
from flakymine.views.timeline import Timeline

if TYPE_CHECKING:
    from pandas import DataFrame

    from flakymine.analysis.ci.quarantine import Runner
    from flakymine.analysis.ci.triage import Triaged
    from flakymine.views.charts.canvas import Chart

By = Grouping | None
ByRepo = Literal["repo", None]
Logs = str | PathLike[str]


class Study(Tables):
    """The tables of an archive, and the questions that they answer.

    Every question takes the filters `repo`, `since`, `until` and `min_confidence`, and `by="repo"`.
    "Now" is each project's last message, or `until`: what happened later is not known to an answer.
    """

    _whole: tuple[str | None, Scope] | None = None

    def to_fix(
        self, *, recent_days: float = backlog.RECENT_DAYS, by: By = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """What should we fix this week? Open tests and their owners, by recent failures."""
        return self._answer(lambda scope: backlog.to_fix(scope, recent_days), by, filters)

    def changes(self, *, by: By = None, **filters: Unpack[Filters]) -> DataFrame:
        """What is new, recurred, fixed, skipped or re-enabled? By default `since="7d"`."""
        if filters.get("since") is None:
            filters["since"] = changes.WEEK
        return self._answer(changes.changes, by, filters)

    def known(
        self, failure: str | PathLike[str], *, by: ByRepo = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """Is this failure already known? The incidents that match a test's name or a log.

        A log is pasted as text, or given as a `Path`.
        Failing tests that match nothing are listed in the answer's `attrs["unknown"]`.
        """
        check_choice("by", by, ByRepo)
        answer = lookup.known(self._scope(filters), failure)
        return answer.sort_values(by, kind="stable", ignore_index=True) if by else answer

    def triage(
        self, *logs: Logs | Iterable[Logs], by: ByRepo = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """Why is this build red? A verdict on each failure in its logs, reports and folders.

        A string is a path, unless it has several lines: then it is the log itself.
        """
        from flakymine.analysis.ci.triage import Triaged, as_logs

        check_choice("by", by, ByRepo)
        answer = to_frame(Triaged, self._triage(as_logs(logs), filters))
        return answer.sort_values(by, kind="stable", ignore_index=True) if by else answer

    def failure_rates(
        self, *, each_fix: bool = False, by: ByRepo = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """How often does each test fail in CI? With intervals, and around its last or each fix."""
        with self._database.reading() as db:
            return self._answer(
                lambda scope: ci.failure_rates(scope, db, each_fix=each_fix), by, filters, ByRepo
            )

    def unreported_flakes(self, *, by: ByRepo = None, **filters: Unpack[Filters]) -> DataFrame:
        """What flakes in CI and has no open incident? The most frequent first."""
        with self._database.reading() as db:
            return self._answer(lambda scope: ci.unreported_flakes(scope, db), by, filters, ByRepo)

    def quarantine_list(self, runner: Runner, **filters: Unpack[Filters]) -> str:
        """The tests with open incidents, as arguments that make a runner leave them out.

        `runner` is `"pytest"`, `"maven"`, `"go"`, `"jest"`, or `"gradle"` for an init script.
        """
        from flakymine.analysis.ci.quarantine import quarantine

        return quarantine(self._scope(filters), runner).text

    def timeline(
        self, *tests: str | Iterable[str], by: ByRepo = None, **filters: Unpack[Filters]
    ) -> Timeline:
        """What happened to these tests? Any spelling will do, or a thread, or an incident's id."""
        check_choice("by", by, ByRepo)
        with self._database.reading() as db:
            scope = with_tests_of_results(self._scope(filters), db)
            lanes = with_evidence(histories(scope, lookup.find_subjects(scope, tests)), scope, db)
        return Timeline(sorted(lanes, key=lambda lane: lane.project or "") if by else lanes)

    def incident(self, id: str) -> IncidentView:
        """Why does this incident exist? Its messages, its events and what joined its threads."""
        from flakymine.store.frames import read_messages

        scope = self._scope({})
        history = history_of_incident(scope, id)
        threads = [thread_key(t.repo, t.thread) for t in scope.threads_of(history.incidents[0])]
        threads += (f"mail:{name}" for name in history.incidents[0].threads)
        with self._database.reading() as db:
            messages = read_messages(db, (step.message_id for step in history.steps), threads)
            return IncidentView(with_evidence([history], scope, db)[0], messages)

    def disabled_tests(
        self, *, quiet_days: float = backlog.QUIET_DAYS, by: By = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """What is skipped and forgotten? Tests that are still skipped, the longest first."""
        return self._answer(lambda scope: backlog.disabled_tests(scope, quiet_days), by, filters)

    def time_to_fix(self, *, by: survival.Stratum = None, **filters: Unpack[Filters]) -> DataFrame:
        """How long until mitigation, and until a fix? Kaplan-Meier curves, medians and log-rank."""
        return survival.time_to_fix(self._scope(filters), by)

    def fix_durability(self, *, by: By = None, **filters: Unpack[Filters]) -> DataFrame:
        """Did the fix hold? Recurrence within 30, 90 and 365 days, of fixes old enough to tell."""
        return self._answer(survival.fix_durability, by, filters)

    def compare(
        self, *, per: Unit | None = None, by: ByRepo = "repo", **filters: Unpack[Filters]
    ) -> DataFrame:
        """How do projects differ? A row of counts and rates for each, or for each and a period."""
        check_choice("by", by, ByRepo)
        return comparison.compare(self._scope(filters), per)

    def outcomes(
        self, *, per: Unit = "quarter", by: By = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """How do incidents end? By when they were opened."""
        return self._answer(lambda scope: trends.outcomes(scope, per), by, filters)

    def trend(self, *, by: By = None, **filters: Unpack[Filters]) -> DataFrame:
        """Are we getting better? Opened, resolved and backlog by month, with the archive's gaps."""
        return self._answer(trends.trend, by, filters)

    def rerun_cost(
        self, *, per: reruns.CostUnit = "month", by: ByRepo = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """What do re-runs cost? For the pull requests of each period, or for each `"pull"`."""
        return self._answer(lambda scope: reruns.rerun_cost(scope, per), by, filters, ByRepo)

    def rerun_jobs(self, *, by: ByRepo = None, **filters: Unpack[Filters]) -> DataFrame:
        """Which jobs are re-run most? By month, with people and bots apart."""
        return self._answer(reruns.rerun_jobs, by, filters, ByRepo)

    def unreported_reruns(self, *, by: ByRepo = None, **filters: Unpack[Filters]) -> DataFrame:
        """How much re-running is never reported? Re-run pull requests that no incident touches."""
        return self._answer(reruns.unreported_reruns, by, filters, ByRepo)

    def hotspots(
        self, *, by: patterns.Dimension = "directory", **filters: Unpack[Filters]
    ) -> DataFrame:
        """Where does flakiness cluster? By directory, suite, platform, first day, owner or repo."""
        return patterns.hotspots(self._scope(filters), by)

    def causes(self, *, by: By = None, **filters: Unpack[Filters]) -> DataFrame:
        """What causes it, and what is done about it? Incidents by stated cause and remedy."""
        return self._answer(patterns.causes, by, filters)

    def closable_issues(
        self, *, quiet_days: float = backlog.QUIET_DAYS, by: By = None, **filters: Unpack[Filters]
    ) -> DataFrame:
        """Which open issues are fixed, duplicates or long quiet?"""
        return self._answer(lambda scope: closable.closable_issues(scope, quiet_days), by, filters)

    def data_quality(self, *, by: ByRepo = None, **filters: Unpack[Filters]) -> DataFrame:
        """Can I trust these numbers? What is undated, estimated, cut short, repeated or missing.

        `flakymine.evaluate` measures the labels themselves.
        """
        return self._answer(quality.data_quality, by, filters, ByRepo)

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
        answer = getattr(self, question)(*args, **options)
        if question == "known":
            options.pop("failure", None)
            answer = self.timeline(answer["incident_id"], **options)
        if isinstance(answer, Timeline):
            return answer._chart()
        filters: Any = {key: options[key] for key in options.keys() & Filters.__annotations__}
        return draw_chart(question, answer, self._scope(filters), **options)

    def report(self, path: str | PathLike[str], **filters: Unpack[Filters]) -> Path:
        """Write the answers and every timeline as one HTML file that works offline."""
        from flakymine.views.report import report_html

        scope = self._scope(filters)
        target = checked_path(path, "the report's file")
        if target.suffix.lower() not in ("", ".html", ".htm"):
            raise FlakymineError(f"a report is saved as .html, not as {str(path)!r}")
        if target.is_file() and not target.suffix:
            raise FlakymineError(f"{target} exists and is not an .html file: choose another name")
        check_output(target, self._inputs())
        with self._database.reading() as db:
            page = report_html(scope, db)
        return write_file(target, page.encode())

    def export(
        self,
        folder: str | PathLike[str],
        format: Literal["parquet", "csv", "jsonl"] = "parquet",
        *,
        tables: str | Iterable[str] | None = None,
        pseudonyms: bool = False,
        secret: str | None = None,
        **filters: Unpack[Filters],
    ) -> list[Path]:
        """Write a file for each table, and return their paths.

        Filters take each row by its own date, an incident by its opening. With `pseudonyms`, people
        get stand-ins that differ in each export. With a `secret`, they are the same in all.
        """
        from flakymine.store.export import export_tables
        from flakymine.store.pseudonyms import checked_secret

        secret, narrow = checked_secret(pseudonyms, secret), self._selection(filters).narrow
        inputs = list(self._inputs())
        with self._database.reading() as db:
            return export_tables(
                db, folder, format, tables, secret=secret, narrow=narrow, inputs=inputs
            )

    def bundle(
        self,
        path: str | PathLike[str],
        *,
        bodies: bool = True,
        pseudonyms: bool = False,
        secret: str | None = None,
    ) -> Path:
        """Write the study as one zip file to publish, which `load` opens on any machine.

        It holds the tables, the configuration, versions, checksums of models and inputs, and a
        description of the method. `pseudonyms` and `secret` are as for `export`.
        """
        from flakymine.store.bundle import write_bundle
        from flakymine.store.pseudonyms import checked_secret

        secret, inputs = checked_secret(pseudonyms, secret), list(self._inputs())
        with self._database.reading() as db:
            return write_bundle(db, path, secret=secret, bodies=bodies, inputs=inputs)

    def __repr__(self) -> str:
        return summary.summary_text(self)

    def _repr_html_(self) -> str:
        return summary.summary_html(self)

    def _answer(
        self,
        question: Callable[[Scope], DataFrame],
        by: By,
        filters: Filters,
        choices: object = None,
    ) -> DataFrame:
        check_choice("by", by, choices or Literal[Grouping, None])
        return answer_by(question, self._scope(filters), by)

    def _triage(self, logs: Iterable[Logs | bytes], filters: Filters) -> list[Triaged]:
        from flakymine.analysis.ci.triage import triage

        scope = self._scope(filters)
        with self._database.reading() as db:
            return triage(scope, db, logs)

    def _selection(self, filters: Filters) -> Selection:
        return Selection(self._scope(filters), all(value is None for value in filters.values()))

    def _scope(self, filters: Filters) -> Scope:
        with self._database.reading() as db:
            # Another run may have changed the store since it was last read.
            revision = setting(db, "revision")
            if self._whole is None or self._whole[0] != revision:
                self._whole = revision, Scope.read(db)
            return narrowed(self._whole[1], filters, db)
