"""How often tests fail, and which flake without an open incident. From test results alone."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.scope import UNRESOLVED, Project, Scope, grouped
from flakymine.analysis.survival import wilson
from flakymine.core.incidents import Incident
from flakymine.core.periods import ALL_TIME, EARLIEST, LATEST
from flakymine.core.records import Status
from flakymine.core.results import Executions, Result, as_bits
from flakymine.store.database import Connection
from flakymine.store.results import job_run_times, presumed_job_runs, read_executions, results_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, slots=True)
class FailureRate:
    repo: Project
    test: str
    runs: int
    failures: int
    flaky: int
    rate: float | None
    low: float | None
    high: float | None
    presumed: int
    only_in_logs: int
    undated: int
    fixed_at: datetime | None
    runs_before: int | None
    rate_before: float | None
    low_before: float | None
    high_before: float | None
    runs_after: int | None
    rate_after: float | None
    low_after: float | None
    high_after: float | None
    test_id: str
    incident_id: str | None


@dataclass(frozen=True, slots=True)
class UnreportedFlake:
    repo: Project
    test: str
    flaky: int
    failed: int
    runs: int
    first_seen: datetime | None
    last_seen: datetime | None
    signature: str
    spelling: str
    url: str | None
    last_incident: Status | None
    flaky_since: int
    """Those of `flaky` that came after its last incident ended. 0 if a fix has held."""
    test_id: str


class _Share(NamedTuple):
    runs: int | None = None
    rate: float | None = None
    low: float | None = None
    high: float | None = None


class _Runs:
    """Counts job runs. A set of them is the bits of a number, which are in order of time."""

    def __init__(self, scope: Scope, db: Connection) -> None:
        self._scope, self._times = scope, job_run_times(db)
        self.presumed = presumed_job_runs(db)
        self.executions = {e.test_id: e for e in read_executions(db) if scope.has(e.project)}
        self.results = [
            result
            for result in results_of(db)
            if (scope.has(result.project) or result.test_id in self.executions)
            and result.time in scope.period_of(result.project)
        ]

    def in_period(self, test: Executions) -> int:
        period = self._scope.period_of(test.project)
        return test.job_runs & (
            -1 if period == ALL_TIME else self.between(period.first, period.last)
        )

    def undated(self, test: Executions) -> int:
        return (test.job_runs >> len(self._times)).bit_count()

    def between(self, first: datetime, last: datetime) -> int:
        return (1 << bisect_right(self._times, last)) - (1 << bisect_left(self._times, first))

    def before(self, moment: datetime) -> int:
        return (1 << bisect_left(self._times, moment)) - 1


def failure_rates(scope: Scope, db: Connection, *, each_fix: bool) -> pd.DataFrame:
    runs = _Runs(scope, db)
    failures = defaultdict(list)
    for result in runs.results:
        for test_id in (result.test_id, *result.within):
            failures[test_id].append(result)
    logged = {r.test_id: Executions(r.test_id, r.test, r.project, 0) for r in runs.results}
    incidents = grouped(scope.incidents, lambda incident: incident.test_id)
    rows = []
    for test_id, test in (logged | runs.executions).items():
        if test_id in failures or (test_id in incidents and runs.in_period(test)):
            rates = list(_rates(runs, test, failures[test_id], incidents.get(test_id, [])))
            seen = [row for row in rates if row.runs_before or row.runs_after]
            rows += seen if each_fix else rates[-1:]
    # By the least that the rate can be: one failure in one run says little.
    rows.sort(key=lambda row: (-(row.low or 0), -row.only_in_logs, row.test_id))
    return to_frame(FailureRate, rows)


def unreported_flakes(scope: Scope, db: Connection) -> pd.DataFrame:
    from flakymine.analysis.ci.matching import Incidents

    runs, incidents = _Runs(scope, db), Incidents(scope, scope.incidents)
    rows = []
    for test_id, results in grouped(runs.results, lambda result: result.test_id).items():
        if not (flaky := [result for result in results if result.outcome == "flaky"]):
            continue
        last = max(reversed(flaky), key=lambda result: result.time or EARLIEST)
        own = incidents.of(last.spelling, last.repo, test_id)
        if own and own[0].status in UNRESOLVED:
            continue
        test = runs.executions.get(test_id)
        ran = (runs.in_period(test) if test else 0) | _job_runs(results)
        ended = max((i.ended_at for i in own if i.ended_at), default=EARLIEST)
        signatures = Counter(result.signature for result in flaky if result.signature)
        rows.append(
            UnreportedFlake(
                repo=last.project,
                test=last.test,
                flaky=len(flaky),
                failed=len(results) - len(flaky),
                runs=ran.bit_count(),
                first_seen=flaky[0].time,
                last_seen=last.time,
                signature=max(signatures, key=signatures.__getitem__, default=""),
                spelling=last.spelling,
                url=last.url,
                last_incident=own[0].status if own else None,
                flaky_since=sum((result.time or LATEST) > ended for result in flaky),
                test_id=test_id,
            )
        )
    rows.sort(key=lambda row: (-row.flaky_since, -row.flaky, -row.failed, row.test_id))
    return to_frame(UnreportedFlake, rows)


def _rates(
    runs: _Runs, test: Executions, failures: list[Result], incidents: list[Incident]
) -> Iterator[FailureRate]:
    """A row without a fix, then one for each. A fix's "before" begins at the fix before it."""
    ran, failed = runs.in_period(test), _job_runs(failures)
    flaky = failed & ~_job_runs(result for result in failures if result.outcome == "failed")
    fixes = {i.ended_at: i.id for i in incidents if i.status == "fixed" and i.ended_at}
    marks = [EARLIEST, *sorted(fixes), LATEST]
    whole = _share(ran, failed)
    for index, mark in enumerate(marks[:-1]):
        before = after = _Share()
        if index:
            before = _share(ran & runs.before(mark) & ~runs.before(marks[index - 1]), failed)
            after = _share(ran & runs.before(marks[index + 1]) & ~runs.before(mark), failed)
        yield FailureRate(
            repo=test.project,
            test=test.test,
            runs=ran.bit_count(),
            failures=(ran & failed).bit_count(),
            flaky=(ran & flaky).bit_count(),
            rate=whole.rate,
            low=whole.low,
            high=whole.high,
            presumed=(ran & runs.presumed & ~failed).bit_count(),
            only_in_logs=(failed & ~ran).bit_count(),
            undated=runs.undated(test),
            fixed_at=mark if index else None,
            runs_before=before.runs,
            rate_before=before.rate,
            low_before=before.low,
            high_before=before.high,
            runs_after=after.runs,
            rate_after=after.rate,
            low_after=after.low,
            high_after=after.high,
            test_id=test.test_id,
            incident_id=fixes.get(mark),
        )


def _share(ran: int, failed: int) -> _Share:
    runs, failures = ran.bit_count(), (ran & failed).bit_count()
    return _Share(runs, ratio(failures, runs), *wilson(failures, runs))


def _job_runs(results: Iterable[Result]) -> int:
    return as_bits([result.job_run for result in results])
