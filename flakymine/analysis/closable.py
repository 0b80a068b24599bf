"""Open issues that look safe to close."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from flakymine.analysis.backlog import QUIET_DAYS
from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import Project, Scope, ThreadRow
from flakymine.core.arguments import check_days
from flakymine.core.incidents import Incident
from flakymine.core.periods import LATEST, days_between

if TYPE_CHECKING:
    import pandas as pd

REASONS = ("fixed", "duplicate", "same_test", "quiet")
"""The surest first."""
_MOST_ORIGINALS = 10


@dataclass(frozen=True, slots=True)
class Closable:
    repo: Project
    thread: str
    reason: str
    see: tuple[str, ...]
    tests: tuple[str, ...]
    days_quiet: float | None
    title: str | None
    url: str | None


class _Verdict(NamedTuple):
    reason: str
    see: tuple[str, ...] = ()


class _Originals(NamedTuple):
    """An incident's first threads that are no duplicates, and those that are."""

    threads: tuple[str, ...]
    duplicates: frozenset[str]


def closable_issues(scope: Scope, quiet_days: float = QUIET_DAYS) -> pd.DataFrame:
    check_days("quiet_days", quiet_days)
    tracked = _open_issues(scope)
    originals = {incident.id: _originals(incident) for incident in scope.incidents}
    oldest = _oldest_by_test(tracked, originals)
    active = {incident.id for incident in scope.active_in_period()}
    rows = []
    for issue, incidents in tracked.items():
        quiet = days_between(issue.last_at, scope.ends.get(issue.project))
        is_quiet = (quiet or 0) >= quiet_days
        judged = (
            _judge(issue, i, originals[i.id], oldest.get(i.test_id, issue), is_quiet)
            for i in incidents
        )
        verdicts = list(filter(None, judged))
        # An issue that tracks several tests stays open while any of them needs it.
        if len(verdicts) == len(incidents) and any(i.id in active for i in incidents):
            reason = max((verdict.reason for verdict in verdicts), key=REASONS.index)
            see = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.see))
            tests = tuple(sorted({incident.test for incident in incidents if incident.test}))
            rows.append(
                Closable(
                    issue.project, issue.thread, reason, see, tests, quiet, issue.title, issue.url
                )
            )
    rows.sort(key=lambda row: (REASONS.index(row.reason), -(row.days_quiet or 0)))
    return to_frame(Closable, rows)


def _originals(incident: Incident) -> _Originals:
    duplicates = frozenset(incident.duplicates)
    threads = (name for name in incident.threads if name not in duplicates)
    return _Originals(tuple(islice(threads, _MOST_ORIGINALS)), duplicates)


def _open_issues(scope: Scope) -> dict[ThreadRow, list[Incident]]:
    tracked = defaultdict(list)
    for incident in scope.incidents:
        for thread in scope.threads_of(incident):
            if thread.thread_kind == "issue" and thread.state == "open":
                tracked[thread].append(incident)
    for incidents in tracked.values():
        # Where the flake came back in the same issue, only its latest round counts.
        superseded = {incident.recurrence_of for incident in incidents}
        incidents[:] = [incident for incident in incidents if incident.id not in superseded]
    return tracked


def _oldest_by_test(
    tracked: dict[ThreadRow, list[Incident]], originals: dict[str, _Originals]
) -> dict[str | None, ThreadRow]:
    """For each test that is still flaky, the oldest open issue that is about it alone."""
    oldest: dict[str | None, ThreadRow] = {}
    for issue in sorted(tracked, key=lambda issue: (issue.opened_at or LATEST, issue.thread)):
        incident, *others = tracked[issue]
        original = issue.thread not in originals[incident.id].duplicates
        if incident.test_id and incident.status == "open" and original and not others:
            oldest.setdefault(incident.test_id, issue)
    return oldest


def _judge(
    issue: ThreadRow, incident: Incident, originals: _Originals, oldest: ThreadRow, quiet: bool
) -> _Verdict | None:
    if incident.status == "fixed":
        return _Verdict("fixed", incident.fixes)
    if issue.thread in originals.duplicates:
        return _Verdict("duplicate", originals.threads)
    if incident.status == "open" and oldest != issue:
        return _Verdict("same_test", (oldest.thread,))
    # A skipped test is quiet because it does not run, and a real failure is another matter.
    return _Verdict("quiet") if quiet and incident.status in ("open", "closed") else None
