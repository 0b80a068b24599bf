"""Passes for a workflow that keeps its reports only when it fails.

Its reports alone would say that a test fails nearly every time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from flakymine.core.periods import EARLIEST, LATEST
from flakymine.core.results import Listed, Report, Run, listed_in, roster_of
from flakymine.linking.ci.runs import Runs

_Workflow = tuple[str | None, str | None]


def presumed_reports(reports: list[Listed], runs: Runs) -> Iterator[Listed]:
    """Each job is taken to have run, in the green runs too, all that it is seen to run."""
    kept: dict[_Workflow, list[Listed]] = defaultdict(list)
    for report, roster in reports:
        if run := runs.of(report):
            kept[run.repo, run.workflow].append((report, roster))
    attempts: dict[_Workflow, list[Run]] = defaultdict(list)
    for run in (run for own in runs.attempts.values() for run in own.values()):
        attempts[run.repo, run.workflow].append(run)
    for workflow, listed in kept.items():
        if green := _green_without_reports(attempts[workflow], [report for report, _ in listed]):
            yield from _presumed(listed, green)


def _green_without_reports(attempts: list[Run], reports: list[Report]) -> list[Run]:
    """From the first report until a red run has none any more. None if a green run has one."""
    kept = {(report.run, report.attempt) for report in reports}
    green = [run for run in attempts if run.conclusion == "success"]
    times = [report.time for report in reports if report.time]
    if not times or any((run.id, run.attempt) in kept for run in green):
        return []
    first, last = min(times), max(times)
    red = (run.time or EARLIEST for run in attempts if run.conclusion == "failure")
    end = min((time for time in red if time > last), default=LATEST)
    return [run for run in green if run.time and first <= run.time < end]


def _presumed(listed: list[Listed], green: list[Run]) -> Iterator[Listed]:
    by_job = defaultdict(list)
    for report, roster in listed:
        by_job[report.job].append((report, roster))
    for job, own in by_job.items():
        tests = {test for roster in {roster for _, roster in own} for test in listed_in(roster)}
        tests.update(
            failure.test for report, _ in own for failure in report.failures if failure.test
        )
        blank = Report(source="", job=job, is_log=True, is_presumed=True)
        roster = roster_of(replace(blank, passed=tuple(tests)))
        for run in green:
            place = replace(blank, repo=run.repo, run=run.id, attempt=run.attempt, time=run.time)
            yield replace(place, source=run.source, commit=run.commit), roster
        # So that a failure that only a log shows is counted beside these passes. A build that
        # broke may not have run its tests.
        logs = (log for log, _ in own if log.is_log and all(each.test for each in log.failures))
        yield from ((replace(log, failures=(), is_presumed=True), roster) for log in logs)
