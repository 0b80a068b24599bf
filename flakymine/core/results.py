"""What CI says of tests: the records that the readers yield, and the rows that come of them."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Outcome = Literal["failed", "flaky"]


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
    time: datetime | None = None
    failures: tuple[Failure, ...] = ()
    passed: tuple[str, ...] = ()
    skipped: int = 0
    is_log: bool = False
    """A log names few of the tests that passed, or none, so it gives no rate."""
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
    commit: str | None = None
    workflow: str | None = None
    branch: str | None = None
    event: str | None = None
    time: datetime | None = None
    conclusion: str | None = None
    url: str | None = None
    passed_jobs: tuple[str, ...] = ()
    failed_jobs: tuple[str, ...] = ()


CiRecord = Report | Run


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
