"""What CI says of tests: the records that the readers yield, and the rows that come of them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import msgspec
import zstandard

Outcome = Literal["failed", "flaky"]

_CHANGING = re.compile(
    r"(?<![\w.])(?:[A-Za-z]:)?(?:[/\\][\w.@~-]+){2,}"
    r"|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-fA-F]+\b"
    r"|\b(?=[a-f]{0,63}\d)[\da-f]{7,64}\b|\d+(?:[.:,]\d+)*"
)


def signature_of(error: str) -> str:
    """The error with `#` for what changes from run to run: paths, ids, addresses and numbers."""
    return _CHANGING.sub("#", error)


@dataclass(frozen=True, slots=True)
class Failure:
    """A test that failed, in a spelling that `parse_name` reads.

    `test` is None for what no test accounts for, such as code that does not compile.
    """

    test: str | None
    error: str = ""
    passed_too: bool = False
    """The same report also shows it passing."""
    is_forgiven: bool = False
    """The runner retried it until it passed, so it did not fail the build."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """One test report or build log, with what it says itself of where it comes from."""

    source: str
    repo: str | None = None
    run: str | None = None
    attempt: int | None = None
    commit: str | None = None
    job: str | None = None
    time: datetime | None = None
    failures: tuple[Failure, ...] = ()
    passed: tuple[str, ...] = ()
    skipped: int = 0
    is_log: bool = False
    """A log names few of the tests that passed, or none, so it gives no rate."""
    is_presumed: bool = False
    """It stands for a green run that kept no report."""
    fingerprint: str = ""
    """The same for two copies of one file."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """One attempt of a CI run, as far as one record tells: the run itself, or some of its jobs."""

    source: str
    repo: str | None
    id: str
    attempt: int = 1
    number: int | None = None
    """Its number within its workflow, by which people name it."""
    commit: str | None = None
    workflow: str | None = None
    branch: str | None = None
    event: str | None = None
    time: datetime | None = None
    conclusion: str | None = None
    url: str | None = None
    failed_jobs: tuple[str, ...] = ()


CiRecord = Report | Run
Listed = tuple[Report, bytes]
"""A report without its passes, and its roster: the tests that it shows running, packed.

Most reports of a project have the same roster, which is then kept and gone through once.
"""


def roster_of(report: Report) -> bytes:
    failed = () if report.is_log else (failure.test for failure in report.failures if failure.test)
    return zstandard.compress(msgspec.json.encode(sorted({*report.passed, *failed})), 1)


def listed_in(roster: bytes) -> list[str]:
    return msgspec.json.decode(zstandard.decompress(roster), type=list[str])


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """A row of `results`: one test that failed in one job of one run."""

    repo: str | None
    test_id: str
    test: str
    outcome: Outcome
    run: str | None
    attempt: int | None
    commit: str | None
    job: str | None
    time: datetime | None
    signature: str
    """The error without what changes from run to run, such as numbers and addresses."""
    error: str
    spelling: str
    url: str | None
    source: str
    project: str | None
    within: tuple[str, ...]
    """The ids of the classes and files around it that have incidents or results themselves."""
    job_run: int
    """Numbers the job's run, in order of time. Results that failed together share it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RunTotals:
    """A row of `runs`: one attempt of a run, or one report whose run is not known."""

    repo: str | None
    run: str | None
    attempt: int | None
    commit: str | None
    workflow: str | None
    branch: str | None
    time: datetime | None
    conclusion: str | None
    failed_jobs: tuple[str, ...]
    reports: int
    passed: int
    failed: int
    flaky: int
    skipped: int
    build_errors: int
    url: str | None
    source: str
    project: str | None


@dataclass(frozen=True, slots=True)
class Executions:
    """Where a test ran, whatever came of it: bit n of `job_runs` stands for job run n."""

    test_id: str
    test: str
    project: str | None
    job_runs: int


def as_bits(numbers: list[int]) -> int:
    bits = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        bits[number // 8] |= 1 << number % 8
    return int.from_bytes(bits, "little")


@dataclass(frozen=True, slots=True)
class LinkedResults:
    results: list[Result]
    runs: list[RunTotals]
    executions: list[Executions]
    job_runs: list[tuple[datetime | None, bool]]
    """The time of each, and whether what ran is only presumed. Those without a date come last."""
