"""Open issues that look safe to close."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from flakymine.analysis.backlog import QUIET_DAYS
from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import Scope, Thread
from flakymine.core.arguments import check_days
from flakymine.core.incidents import Incident
from flakymine.core.periods import LATEST, days_between

if TYPE_CHECKING:
    import pandas as pd

REASONS = ("fixed", "duplicate", "same_test", "quiet")
"""The surest first."""


@dataclass(frozen=True, slots=True)
class Closable:
    repo: str | None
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


def closable_issues(scope: Scope, quiet_days: float = QUIET_DAYS) -> pd.DataFrame:
    check_days("quiet_days", quiet_days)
    tracked = _open_issues(scope)
    oldest = _oldest_by_test(tracked)
    active = {incident.id for incident in scope.active_in_period()}
    rows = []
    for issue, incidents in tracked.items():
        quiet = days_between(issue.last_at, scope.ends.get(issue.repo))
        verdicts = [
            verdict
            for i in incidents
            if (
                verdict := _judge(
                    issue, i, oldest.get(i.test_id, issue), (quiet or 0) >= quiet_days
                )
            )
        ]
        # An issue that tracks several tests stays open while any of them needs it.
        if len(verdicts) == len(incidents) and any(i.id in active for i in incidents):
            reason = max((verdict.reason for verdict in verdicts), key=REASONS.index)
            see = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.see))
            tests = tuple(sorted({incident.test for incident in incidents if incident.test}))
            rows.append(
                Closable(
                    issue.repo, issue.thread, reason, see, tests, quiet, issue.title, issue.url
                )
            )
    rows.sort(key=lambda row: (REASONS.index(row.reason), -(row.days_quiet or 0)))
    return to_frame(Closable, rows)


def _open_issues(scope: Scope) -> dict[Thread, list[Incident]]:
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


def _oldest_by_test(tracked: dict[Thread, list[Incident]]) -> dict[str | None, Thread]:
    """For each test that is still flaky, the oldest open issue that is about it alone."""
    oldest: dict[str | None, Thread] = {}
    for issue in sorted(tracked, key=lambda issue: (issue.opened_at or LATEST, issue.thread)):
        incident, *others = tracked[issue]
        original = issue.thread not in incident.duplicates
        if incident.test_id and incident.status == "open" and original and not others:
            oldest.setdefault(incident.test_id, issue)
    return oldest


def _judge(issue: Thread, incident: Incident, oldest: Thread, quiet: bool) -> _Verdict | None:
    if incident.status == "fixed":
        return _Verdict("fixed", incident.fixes)
    if issue.thread in incident.duplicates:
        originals = (name for name in incident.threads if name not in incident.duplicates)
        return _Verdict("duplicate", tuple(originals))
    if incident.status == "open" and oldest != issue:
        return _Verdict("same_test", (oldest.thread,))
    # A skipped test is quiet because it does not run, and a real failure is another matter.
    return _Verdict("quiet") if quiet and incident.status in ("open", "closed") else None
