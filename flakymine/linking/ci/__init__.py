"""From reports and runs to results: which test failed where, and whether it also passed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain

from flakymine.core.config import Config
from flakymine.core.incidents import FlakyTest
from flakymine.core.periods import LATEST
from flakymine.core.results import (
    Executions,
    Failure,
    LinkedResults,
    Listed,
    Report,
    Result,
    Run,
    RunTotals,
    as_bits,
    listed_in,
    signature_of,
)
from flakymine.linking.ci.identity import Identities, KnownTest
from flakymine.linking.ci.presumed import presumed_reports
from flakymine.linking.ci.runs import Runs, folders_around, platforms_of


@dataclass(eq=False)
class _JobRun:
    """The reports of one job in one attempt of a run. A report of no known run stands alone."""

    reports: list[Listed]
    number: int = 0
    failures: dict[KnownTest, list[tuple[Failure, Report]]] = field(default_factory=dict)

    @property
    def first(self) -> Report:
        return self.reports[0][0]

    @property
    def time(self) -> datetime | None:
        return min((report.time for report, _ in self.reports if report.time), default=None)

    def never_passed(self, test: KnownTest) -> bool:
        return not all(failure.passed_too for failure, _ in self.failures.get(test, ()))


def link_results(
    reports: Iterable[Listed],
    attempts: Sequence[Run],
    tests: Sequence[FlakyTest],
    projects: Sequence[str],
    config: Config,
) -> LinkedResults:
    """`tests` and `projects` are those of the talk."""
    runs = Runs(attempts)
    placed = [(runs.placed(report), roster) for report, roster in reports]
    placed = list(_without_copies(list(_with_repos(placed))))
    jobs = _job_runs([*placed, *presumed_reports(placed, runs)])
    named = {*projects, *(job.first.repo for job in jobs), *(run.repo for run in attempts)} - {None}
    only_project = named.pop() if len(named) == 1 else None
    linker = _Linker(runs, only_project)
    by_repo = defaultdict(list)
    for job in jobs:
        by_repo[job.first.repo].append(job)
    for repo, own in by_repo.items():
        # A Jira project or a list may be the talk of any repository.
        linker.identify(own, [t for t in tests if not repo or t.repo in (repo, None)], config)
    results = list(linker.results(jobs))
    executions = [Executions(*test, bits) for test, bits in linker.executions.items()]
    times = [(job.time, any(report.is_presumed for report, _ in job.reports)) for job in jobs]
    return LinkedResults(results, list(linker.totals(jobs, results)), executions, times)


def _with_repos(reports: list[Listed]) -> Iterator[Listed]:
    """Two repositories can both have a run 1. Where only one has it, all its reports are of it."""
    repos = defaultdict(set)
    for report, _ in reports:
        if report.run and report.repo:
            repos[report.run].add(report.repo)
    for report, roster in reports:
        own = repos.get(report.run or "", ())
        yield (replace(report, repo=min(own)) if len(own) == 1 else report), roster


def _without_copies(reports: list[Listed]) -> Iterator[Listed]:
    """Without a time in them, the reports of two runs can be the same to the byte."""
    seen: set[Hashable] = set()
    for report, roster in sorted(reports, key=lambda each: (not each[0].run, each[0].source)):
        name = report.source.replace("!", "/").rpartition("/")[2]
        place = report.run and (report.repo, report.run, report.attempt, report.job, name)
        origin = place or (report.commit if report.time else report.source)
        if (origin, content := report.fingerprint) not in seen:
            seen.add((origin, content))
            # It may also lie in a folder such as `latest`.
            seen.update([(None, content)] * bool(report.time))
            yield report, roster


def _job_runs(reports: Iterable[Listed]) -> list[_JobRun]:
    jobs = defaultdict(list)
    for report, roster in sorted(reports, key=lambda each: (each[0].is_log, each[0].source)):
        place = (report.repo, report.run, report.attempt, report.job) if report.run else id(report)
        jobs[place].append((report, roster))
    ordered = sorted(map(_JobRun, jobs.values()), key=lambda job: job.time or LATEST)
    for number, job in enumerate(ordered):
        job.number = number
    return ordered


class _Linker:
    def __init__(self, runs: Runs, only_project: str | None) -> None:
        self._runs, self._only_project = runs, only_project
        self.executions: dict[KnownTest, int] = defaultdict(int)
        self._sizes: dict[bytes, int] = {}
        self._identities: dict[str | None, Identities] = {}

    def identify(self, jobs: list[_JobRun], discussed: list[FlakyTest], config: Config) -> None:
        """Say which tests failed in the jobs of one repository, and where else those ran."""
        repo, numbers = jobs[0].first.repo, defaultdict(list)
        for job in jobs:
            for _, roster in job.reports:
                numbers[roster].append(job.number)
        failed = {test for job in jobs for test, _, _ in _failures(job)}
        seen = {roster for job in jobs for report, roster in job.reports if not report.is_presumed}
        identities = self._identities[repo] = Identities(
            repo or self._only_project, seen, numbers.keys() - seen, failed, discussed, config
        )
        _gather_failures(jobs, identities)
        wanted = {identities.of(test).test_id for test in failed} | {t.test_id for t in discussed}
        counted_for = {
            each: [
                t for t in (identities.of(each), *identities.around(each)) if t.test_id in wanted
            ]
            for each in identities.spellings
        }
        for roster, used_by in numbers.items():
            spellings, bits = listed_in(roster), as_bits(used_by)
            self._sizes[roster] = len(spellings)
            for test in set(chain.from_iterable(map(counted_for.__getitem__, spellings))):
                self.executions[test] |= bits

    def results(self, jobs: list[_JobRun]) -> Iterator[Result]:
        same_code = defaultdict(list)
        for job in jobs:
            same_code[self._code(job)].append(job)
        for alike in same_code.values():
            numbers = as_bits([job.number for job in alike])
            failed_in = defaultdict(list)
            for job in alike:
                for test in job.failures:
                    failed_in[test].append(job)
            for test, failed in failed_in.items():
                red = [job for job in failed if job.never_passed(test)]
                ran = self.executions.get(test, 0) & numbers
                passed = len(red) < len(failed) or bool(ran & ~as_bits([job.number for job in red]))
                attempts = {(job.first.run, job.first.attempt) for job in red}
                for job in failed:
                    # A log names no passes, and a green attempt may have no known jobs.
                    green = self._runs.passed_later(job.first)
                    recovered = green is not None and (job.first.run, green) not in attempts
                    yield self._result(job, test, is_flaky=passed or recovered)

    def totals(self, jobs: list[_JobRun], results: list[Result]) -> Iterator[RunTotals]:
        outcomes = Counter((result.job_run, result.outcome) for result in results)
        attempts: dict[Hashable, list[_JobRun]] = defaultdict(list)
        records: dict[Hashable, Run] = {
            (None, run.id, run.attempt): run
            for own in self._runs.attempts.values()
            for run in own.values()
        }
        for job in jobs:
            # A run that has a record has an id that no other repository has.
            repo = None if self._runs.of(job.first) else job.first.repo
            attempts[(repo, job.first.run, job.first.attempt) if job.first.run else job].append(job)
        for key in records | attempts:
            own, record = attempts.get(key, []), records.get(key)
            reports = [each for job in own for each in job.reports if not each[0].is_presumed]
            first = record or reports[0][0]
            run = record or self._runs.of(reports[0][0])
            yield RunTotals(
                repo=first.repo,
                run=first.id if isinstance(first, Run) else first.run,
                attempt=first.attempt,
                commit=first.commit,
                workflow=run.workflow if run else None,
                branch=run.branch if run else None,
                time=first.time,
                conclusion=record.conclusion if record else None,
                failed_jobs=record.failed_jobs if record else (),
                reports=len(reports),
                passed=sum(self._passes(*each) for each in reports),
                failed=sum(outcomes[job.number, "failed"] for job in own),
                flaky=sum(outcomes[job.number, "flaky"] for job in own),
                skipped=sum(report.skipped for report, _ in reports),
                build_errors=sum(not f.test for report, _ in reports for f in report.failures),
                url=run.url if run else None,
                source=first.source,
                project=first.repo or self._only_project,
            )

    def _passes(self, report: Report, roster: bytes) -> int:
        failed = {failure.test for failure in report.failures if failure.test}
        return 0 if report.is_log else self._sizes[roster] - len(failed)

    def _code(self, job: _JobRun) -> Hashable:
        """The same where the same job ran the same code. Another job may be another platform."""
        report, run = job.first, self._runs.of(job.first)
        kind = report.job or (platforms_of(report) if not run else None)
        # Each run for a pull request merges it into a branch that has moved on.
        if report.commit and not (run and (run.event or "").startswith("pull_request")):
            return report.repo, report.commit, run and run.workflow, kind
        return (report.repo, report.run, kind) if report.run else job

    def _result(self, job: _JobRun, test: KnownTest, *, is_flaky: bool) -> Result:
        failure, report = min(job.failures[test], key=lambda each: each[0].passed_too)
        run, spelling = self._runs.of(report), failure.test or ""
        url = run.url if run else None
        if run and url and report.attempt and len(self._runs.attempts[run.id]) > 1:
            url += f"/attempts/{report.attempt}"
        return Result(
            repo=report.repo,
            test_id=test.test_id,
            test=test.test,
            outcome="flaky" if is_flaky else "failed",
            run=report.run,
            attempt=report.attempt,
            commit=report.commit,
            job=report.job,
            time=job.time,
            signature=signature_of(failure.error),
            error=failure.error,
            spelling=spelling,
            url=url,
            source=report.source,
            project=report.repo or test.project,
            within=tuple(t.test_id for t in self._identities[report.repo].around(spelling)),
            job_run=job.number,
        )


def _failures(job: _JobRun) -> Iterator[tuple[str, Failure, Report]]:
    for report, _ in job.reports:
        yield from ((failure.test, failure, report) for failure in report.failures if failure.test)


def _gather_failures(jobs: list[_JobRun], identities: Identities) -> None:
    """A log repeats the failures of its run's reports, or of one report in or under its folder."""

    def places(report: Report) -> Sequence[Hashable]:
        return [(report.run, report.attempt)] if report.run else folders_around(report)

    failures = [(job, identities.of(t), f, r) for job in jobs for t, f, r in _failures(job)]
    reported = Counter(
        (place, test)
        for _, test, _, report in failures
        if not report.is_log
        for place in places(report)
    )
    for job, test, failure, report in failures:
        if report.is_log and reported[repeated := (places(report)[0], test)]:
            reported[repeated] -= not report.run
        else:
            job.failures.setdefault(test, []).append((failure, report))
