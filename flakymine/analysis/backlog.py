"""What needs doing: tests to fix and skips to revisit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from flakymine.analysis.frames import to_frame
from flakymine.analysis.history import History, histories
from flakymine.analysis.scope import UNRESOLVED, Project, Scope, subject_of
from flakymine.core.arguments import check_days
from flakymine.core.incidents import Event, Incident
from flakymine.core.periods import ALL_TIME, EARLIEST, LATEST, days_between

if TYPE_CHECKING:
    import pandas as pd

RECENT_DAYS = 30
QUIET_DAYS = 180


@dataclass(frozen=True, slots=True)
class Priority:
    repo: Project
    test: str | None
    recent: int
    occurrences: int
    retriggers: int
    last_seen: datetime | None
    days_open: float | None
    fix_proposed: bool
    owner: str | None
    confidence: float
    threads: tuple[str, ...]
    title: str | None
    url: str | None
    test_id: str | None
    incident_id: str


@dataclass(frozen=True, slots=True)
class DisabledTest:
    repo: Project
    test: str | None
    disabled_at: datetime | None
    days_disabled: float | None
    scope: str | None
    forgotten: bool
    issue_state: str
    days_quiet: float | None
    owner: str | None
    file: str | None
    line: int | None
    commit: str | None
    confidence: float
    threads: tuple[str, ...]
    title: str | None
    url: str | None
    test_id: str | None
    incident_id: str


def to_fix(scope: Scope, recent_days: float = RECENT_DAYS) -> pd.DataFrame:
    check_days("recent_days", recent_days)
    rows = [
        _priority(scope, history, incidents, recent_days)
        for history in histories(scope)
        if (incidents := [incident for incident in history.incidents if incident.status == "open"])
    ]
    rows.sort(key=lambda r: (r.recent, r.occurrences, r.last_seen or EARLIEST), reverse=True)
    return to_frame(Priority, rows)


def disabled_tests(scope: Scope, quiet_days: float = QUIET_DAYS) -> pd.DataFrame:
    check_days("quiet_days", quiet_days)
    subjects = sorted(set(map(subject_of, scope.active_in_period())))
    rows = [
        _disabled_test(scope, history, quiet_days)
        # The last word on a forgotten skip lies before the period.
        for history in histories(replace(scope, period=ALL_TIME, own_periods={}), subjects)
        if history.status == "disabled"
    ]
    return to_frame(DisabledTest, sorted(rows, key=lambda row: row.disabled_at or LATEST))


def occurrences(steps: list[Event]) -> Iterator[Event]:
    """The reports that tell of a new failure: all but those whose CI runs were reported before.

    A report counts once however many links it has, since bots link a single run many times over.
    """
    seen: set[str] = set()
    for step in steps:
        if step.label == "flaky_report" and not (step.run_urls and seen.issuperset(step.run_urls)):
            seen.update(step.run_urls)
            yield step


def last_seen(steps: list[Event]) -> datetime | None:
    return max((step.occurred_at for step in occurrences(steps) if step.occurred_at), default=None)


def _priority(
    scope: Scope, history: History, incidents: list[Incident], recent_days: float
) -> Priority:
    ids = {incident.id for incident in incidents}
    steps = [step for step in history.steps if step.incident_id in ids]
    ages = [days_between(step.occurred_at, history.now) for step in occurrences(steps)]
    fixes = [step.label for step in steps if step.label in ("fix_proposed", "fix_merged")]
    newest = incidents[-1]
    return Priority(
        repo=history.project,
        test=newest.test,
        recent=sum(age is not None and age <= recent_days for age in ages),
        occurrences=len(ages),
        retriggers=sum(step.label == "ci_retrigger" for step in steps),
        last_seen=last_seen(steps),
        days_open=days_between(incidents[0].opened_at, history.now),
        fix_proposed=fixes[-1:] == ["fix_proposed"],
        owner=scope.owner_of(newest),
        confidence=max(incident.confidence for incident in incidents),
        threads=_threads(incidents),
        title=newest.title,
        url=newest.url,
        test_id=newest.test_id,
        incident_id=newest.id,
    )


def _disabled_test(scope: Scope, history: History, quiet_days: float) -> DisabledTest:
    incidents = [incident for incident in history.incidents if incident.status == "disabled"]
    lasting = [skip.began for skip in history.skips if skip.lasts]
    skip = lasting[0] if lasting else None
    disabled_at = skip.occurred_at if skip else None
    threads = [thread for incident in history.incidents for thread in scope.threads_of(incident)]
    states = {
        thread.state
        for incident in history.incidents
        for thread in scope.threads_of(incident)
        if thread.thread_kind == "issue" and incident.status in UNRESOLVED
    }
    issue_state = next((s for s in ("open", "unknown", "closed") if s in states), "unknown")
    moments = [step.occurred_at for step in history.steps] + [t.last_at for t in threads]
    quiet = days_between(max(filter(None, moments), default=None), history.now)
    urls = [
        skip.url if skip else None,
        *(i.url for i in incidents),
        *(thread.url for thread in threads),
    ]
    test = history.test
    return DisabledTest(
        repo=history.project,
        test=incidents[0].test,
        disabled_at=disabled_at,
        days_disabled=days_between(disabled_at, history.now),
        scope=skip.detail if skip else None,
        forgotten=issue_state == "closed" or (quiet or 0) >= quiet_days,
        issue_state=issue_state,
        days_quiet=quiet,
        owner=scope.owner_of(incidents[0]),
        file=test.file if test else None,
        line=test.skip_line if test else None,
        commit=(test.skip_commit if test else None) or (skip.commit if skip else None),
        confidence=max(incident.confidence for incident in incidents),
        threads=_threads(incidents),
        title=incidents[0].title,
        url=next(filter(None, urls), None),
        test_id=incidents[0].test_id,
        incident_id=incidents[0].id,
    )


def _threads(incidents: list[Incident]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for incident in incidents for name in incident.threads))
