"""Which run, attempt and job each report comes from. Few reports say so: their folders do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields, replace
from string import hexdigits

from flakymine.core.results import Report, Run

_SEPARATORS = str.maketrans("\\!", "//")
_ARCHIVES = (".zip", ".tar.gz", ".tgz", ".tar")
_COMMIT_LENGTH = 40


class Runs:
    """Every attempt of every run, each put together from all the records of it."""

    def __init__(self, records: Iterable[Run]) -> None:
        self.attempts: dict[str, dict[int, Run]] = defaultdict(dict)
        folders = defaultdict(set)
        # A run's own record says more than its jobs do, and one that has ended says most.
        for run in sorted(records, key=lambda r: (not r.conclusion, r.number is None, repr(r))):
            known = self.attempts[run.id].get(run.attempt)
            self.attempts[run.id][run.attempt] = _joined(known, run) if known else run
            folder = _folders(run.source)
            folders[folder].add(run.id)
            if folder[-1:] == (str(run.number),):
                # Runs and reports are often packed apart, in trees of the same shape.
                folders[folder[-2:]].add(run.id)
        self.attempts = dict(self.attempts)
        self._by_folder = {folder: min(ids) for folder, ids in folders.items() if len(ids) == 1}

    def of(self, report: Report) -> Run | None:
        """Its attempt, or else the last: most of what a run says is true of all of them."""
        attempts = self.attempts.get(report.run or "")
        return attempts.get(report.attempt or 0, attempts[max(attempts)]) if attempts else None

    def placed(self, report: Report) -> Report:
        folders = _folders(report.source)
        run, attempt, job = self._read_folders(folders)
        commits = (f for f in folders[::-1] if len(f) == _COMMIT_LENGTH and not f.strip(hexdigits))
        if report.run not in (None, run):
            attempt = job = None
        report = replace(report, run=report.run or run, job=report.job or job)
        report = replace(report, attempt=report.attempt or attempt or self._attempt_of(report))
        if (record := self.of(report)) is None:
            return replace(report, commit=report.commit or next(commits, None))
        return replace(
            report,
            repo=record.repo or report.repo,
            commit=record.commit or report.commit,
            # A report's own time is by a clock of unknown zone.
            time=(record.attempt == report.attempt and record.time) or report.time or record.time,
        )

    def passed_later(self, report: Report) -> int | None:
        """The attempt at which its run, which had failed, succeeded."""
        attempts = self.attempts.get(report.run or "", {})
        last, own = max(attempts, default=0), attempts.get(report.attempt or 0)
        has_recovered = last > (report.attempt or 1) and attempts[last].conclusion == "success"
        return last if has_recovered and not (own and own.conclusion == "success") else None

    def _read_folders(self, folders: tuple[str, ...]) -> tuple[str | None, int | None, str | None]:
        """As in `runs/7/attempt-2/job`."""
        run, attempt, job_depth = None, None, len(folders)
        for depth, name in enumerate(folders, 1):
            path = folders[:depth]
            if number := _numbered(path, "attempt"):
                run, attempt, job_depth = run or "/".join(path[:-1]), int(number), depth
            elif named := (
                self._by_folder.get(path)
                or self._by_folder.get(path[-2:])
                or (name if name in self.attempts else _numbered(path, "run"))
            ):
                run, attempt, job_depth = named, None, depth
        return run, attempt, next(iter(folders[job_depth:]), None)

    def _attempt_of(self, report: Report) -> int | None:
        """GitHub keeps the artifacts of all attempts together, so only the time can tell."""
        attempts = self.attempts.get(report.run or "", {})
        for number in range(max(attempts, default=0), 1, -1):
            start = attempts[number].time if number in attempts else None
            if not (start and report.time):
                return None
            if report.time >= start:
                return number
        return 1 if attempts else None


def folder_of(report: Report) -> str:
    return "/".join(_folders(report.source))


def _folders(source: str) -> tuple[str, ...]:
    """An archive counts as a folder, so that unpacking it changes nothing."""
    folders = source.translate(_SEPARATORS).split("/")[:-1]
    for suffix in _ARCHIVES:
        folders = [name.removesuffix(suffix) for name in folders]
    return tuple(folders)


def _numbered(path: tuple[str, ...], word: str) -> str | None:
    """The number in `run-7`, `run_7`, `run7` or `runs/7`."""
    name = path[-1].lower()
    if not (name.startswith(word) or path[-2:-1] == (f"{word}s",)):
        return None
    number = name.removeprefix(word).lstrip("-_")
    return number if number.isdecimal() and len(number) < 19 else None


def _joined(first: Run, second: Run) -> Run:
    lacking = {f.name: getattr(second, f.name) for f in fields(Run) if not getattr(first, f.name)}
    failed = tuple(sorted({*first.failed_jobs, *second.failed_jobs}))
    return replace(replace(first, **lacking), failed_jobs=failed)
