"""What linking yields: the rows of the events, incidents and tests tables."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from flakymine.core.records import DatePrecision, Label, Status


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One label on one message for one incident."""

    id: str
    message_id: str
    incident_id: str | None
    repo: str | None
    thread: str | None
    commit: str | None
    test_id: str | None
    test: str | None
    label: Label
    occurred_at: datetime | None
    date_precision: DatePrecision
    url: str | None
    confidence: float
    rule: str
    evidence: str
    jobs: tuple[str, ...] = ()
    run_urls: tuple[str, ...] = ()
    hit_threads: tuple[str, ...] = ()
    tied_by: str | None = None
    """Why the event belongs to its incident."""
    detail: str | None = None
    """`asked` or `started` for a re-run, a skip's scope, `backport` or `reverted` for a fix."""
    position: int = 0
    """Its message's place in its thread, which orders undated events."""
    author: str | None = None
    is_bot: bool = False
    project: str | None = None
    """The repository, else the Jira project or the list."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Incident:
    """One episode of one test's flakiness."""

    id: str
    repo: str | None
    test_id: str | None
    test: str | None
    status: Status
    opened_at: datetime | None
    ended_at: datetime | None
    threads: tuple[str, ...]
    fixes: tuple[str, ...]
    reports: int
    retriggers: int
    cause: str
    remedy: str | None
    recurrence_of: str | None
    mitigated_at: datetime | None = None
    """The first landed skip or fix."""
    duplicates: tuple[str, ...] = ()
    """Those of `threads` that were marked as duplicates."""
    title: str | None = None
    url: str | None = None
    project: str | None = None
    """The repository, else the Jira project or the list."""
    confidence: float = 1.0
    """The chance that it is a real flake."""
    basis: str = ""
    """The strongest evidence for it, in plain words."""
    end_reason: str | None = None
    """Why it has its status, in plain words. None while it is open."""
    links: tuple[str, ...] = ()
    """What joined its threads, as in `14 resolves 12`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FlakyTest:
    """One test, with the totals of its incidents."""

    test_id: str
    repo: str | None
    test: str
    spellings: tuple[str, ...]
    status: Status
    incidents: int
    reports: int
    retriggers: int
    first_seen: datetime | None
    last_seen: datetime | None
    container: str | None = None
    """The directory and file, or the package and class, that holds the test, as far as known."""
    variants: tuple[str, ...] = ()
    """The parameters and platforms that it was named with."""
    project: str | None = None
    """The repository, else the Jira project or the list."""
    file: str | None = None
    """Its path in the clone's last commit, or that of the list which excludes it."""
    owners: tuple[str, ...] = ()
    """Whom CODEOWNERS names for the file that defines it."""
    skip_line: int | None = None
    """The line of `file` that skips it."""
    skip_commit: str | None = None
    """The commit that added that line."""
