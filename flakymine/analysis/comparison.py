"""Projects side by side: the table that a paper prints."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from flakymine.analysis import survival
from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.reruns import rerun_pulls
from flakymine.analysis.scope import Project, Scope, grouped
from flakymine.analysis.trends import threads_opened
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import Incident
from flakymine.core.periods import LATEST, Unit, start_of

if TYPE_CHECKING:
    import pandas as pd

RECURRENCE_DAYS = 90


@dataclass(frozen=True, slots=True)
class Comparison:
    repo: Project
    period: datetime | None
    threads: int
    incidents: int
    incidents_per_1000_threads: float | None
    fixed: int
    share_fixed: float | None
    share_fixed_low: float | None
    share_fixed_high: float | None
    timed: int
    timed_threads: int
    median_days_to_fix: float | None
    median_low: float | None
    median_high: float | None
    log_rank_p: float | None
    fixes_followed: int
    recurred: int
    share_recurred: float | None
    pulls: int
    reruns: int
    reruns_per_pull: float | None
    not_flaky: int
    left_out: int


@dataclass(frozen=True, slots=True)
class _Cohort:
    """What one project opened in one period."""

    scope: Scope
    incidents: list[Incident]
    threads: int
    pulls: int
    reruns: int


def compare(scope: Scope, per: Unit | None) -> pd.DataFrame:
    check_choice("per", per, Literal[Unit, None])
    cohorts = {
        (project, period): cohort
        for project, own in scope.split("repo").items()
        if project in scope.compared
        for period, cohort in _cohorts(own, per).items()
    }
    # A project is tested against the others of the same period.
    waits: dict[datetime | None, dict[Project, list[survival.Wait]]] = {}
    for (project, period), cohort in cohorts.items():
        waits.setdefault(period, {})[project] = survival.waits(scope, cohort.incidents, "fix")
    rows = [_row(*key, cohort, waits[key[1]]) for key, cohort in cohorts.items()]
    return to_frame(Comparison, rows).drop(columns=[] if per else ["period"])


def _cohorts(scope: Scope, per: Unit | None) -> dict[datetime | None, _Cohort]:
    def period_of(moment: datetime | None) -> datetime | None:
        return start_of(per, moment) if per and moment else None

    incidents = grouped(scope.opened_in_period(), lambda i: period_of(i.opened_at))
    rerun = grouped(rerun_pulls(scope), lambda pull: period_of(pull.opened_at))
    threads, pulls = threads_opened(scope, per, "threads"), threads_opened(scope, per, "pulls")
    periods = {*incidents, *threads} if per else {None}
    return {
        period: _Cohort(
            scope,
            incidents.get(period, []),
            threads[period],
            pulls[period],
            sum(pull.reruns for pull in rerun.get(period, [])),
        )
        for period in sorted(periods, key=lambda period: period or LATEST)
    }


def _row(
    project: Project,
    period: datetime | None,
    cohort: _Cohort,
    waits: dict[Project, list[survival.Wait]],
) -> Comparison:
    # What a thread or a rater found not to be flaky is no part of any rate.
    statuses = Counter(incident.status for incident in cohort.incidents)
    incidents, fixed = statuses.total() - statuses["not_flaky"], statuses["fixed"]
    low, high = survival.wilson(fixed, incidents)
    median = survival.median(survival.kaplan_meier(waits[project]))
    fixes = survival.follow_fixes(cohort.scope, cohort.incidents).values()
    recurred, followed = survival.recurrence(fixes, RECURRENCE_DAYS)
    return Comparison(
        repo=project,
        period=period,
        threads=cohort.threads,
        incidents=incidents,
        incidents_per_1000_threads=ratio(1000 * incidents, cohort.threads),
        fixed=fixed,
        share_fixed=ratio(fixed, incidents),
        share_fixed_low=low,
        share_fixed_high=high,
        timed=len(waits[project]),
        timed_threads=len({wait.source for wait in waits[project]}),
        median_days_to_fix=median.days,
        median_low=median.low,
        median_high=median.high,
        log_rank_p=survival.log_rank(waits, project),
        fixes_followed=followed,
        recurred=recurred,
        share_recurred=ratio(recurred, followed),
        pulls=cohort.pulls,
        reruns=cohort.reruns,
        reruns_per_pull=ratio(cohort.reruns, cohort.pulls),
        not_flaky=statuses["not_flaky"],
        left_out=len(cohort.scope.undated()),
    )
