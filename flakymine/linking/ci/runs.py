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
_NUMBERING = "0123456789-_:TZ"
_WORD_ENDS = str.maketrans("-_. ", "////")
_PLATFORMS = frozenset({"linux", "ubuntu", "mac", "macos", "osx", "darwin", "windows", "arm64"})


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
        folders = _with_attempts(report.source)
        run, attempt, job = self._read_folders(folders)
        commits = filter(_is_commit, folders[::-1])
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
        """As in `runs/7/attempt-2/job`, `runs/7/job/attempt-2` or `COMMIT/job`."""
        run = attempt = None
        jobs: list[str] | None = None
        for depth, name in enumerate(folders, 1):
            path = folders[:depth]
            if number := _numbered(path, "attempt"):
                jobs = [job for job in jobs or () if run and job != "attempts"]
                run, attempt = run or "/".join(path[:-1]), int(number)
            elif named := (
                self._by_folder.get(path)
                or self._by_folder.get(path[-2:])
                or (name if name in self.attempts else _numbered(path, "run"))
            ):
                run, attempt, jobs = named, None, []
            elif _is_commit(name) and not run:
                jobs = []
            # Under a commit, a number or a date stands for one of its builds.
            elif jobs is not None and (run or name.removeprefix("build").strip(_NUMBERING)):
                jobs.append(name)
        return run, attempt, jobs[0] if jobs else None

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


def folders_around(report: Report) -> list[tuple[str, ...]]:
    """Its own first."""
    folders = _folders(report.source)
    return [folders[:depth] for depth in range(len(folders), -1, -1)]


def platforms_of(report: Report) -> frozenset[str]:
    """The systems that its path names. To fail on one and pass on another is not to flake."""
    words = report.source.lower().translate(_SEPARATORS).translate(_WORD_ENDS).split("/")
    return _PLATFORMS.intersection(words)


def _folders(source: str) -> tuple[str, ...]:
    """An archive counts as a folder, so that unpacking it changes nothing."""
    folders = source.translate(_SEPARATORS).split("/")[:-1]
    for suffix in _ARCHIVES:
        folders = [name.removesuffix(suffix) for name in folders]
    return tuple(folders)


def _with_attempts(source: str) -> tuple[str, ...]:
    """`junit-attempt-2`, as an artifact or a file, counts as the folders `junit/attempt-2`."""
    folders = []
    file = source.translate(_SEPARATORS).rpartition("/")[2].rpartition(".")[0]
    for name in (*_folders(source), *[file] * ("attempt" in file)):
        job, word, number = name.rpartition("attempt")
        is_joined = job[-1:] in ("-", "_") and number.lstrip("-_").isdecimal()
        folders += [job[:-1], word + number] if is_joined else [name]
    return tuple(folders)


def _is_commit(name: str) -> bool:
    return len(name) == _COMMIT_LENGTH and not name.strip(hexdigits)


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
