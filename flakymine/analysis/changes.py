"""What changed lately: the news for a weekly post."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal, get_args

from flakymine.analysis.frames import to_frame
from flakymine.analysis.history import in_order
from flakymine.analysis.scope import Project, Scope, subject_of
from flakymine.core.incidents import Incident
from flakymine.core.records import Label, Status

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["new", "recurred", "fixed", "skipped", "reenabled"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WEEK = timedelta(days=7)

_SWITCHES: dict[Label, Kind] = {"test_disabled": "skipped", "test_reenabled": "reenabled"}


@dataclass(frozen=True, slots=True)
class Change:
    repo: Project
    change: Kind
    test: str | None
    occurred_at: datetime
    status: Status
    owner: str | None
    confidence: float
    thread: str | None
    title: str | None
    url: str | None
    test_id: str | None
    incident_id: str


def changes(scope: Scope) -> pd.DataFrame:
    # One skip can belong to several incidents of its test, and is still one change.
    rows = {
        (subject_of(incident), change.change, change.occurred_at): change
        for incident in scope.incidents
        if incident.status != "not_flaky"
        for change in _changes(scope, incident)
        if change.occurred_at in scope.period_of(incident.project)
    }
    newest = sorted(rows.values(), key=lambda row: row.occurred_at, reverse=True)
    return to_frame(Change, sorted(newest, key=lambda row: KINDS.index(row.change)))


def _changes(scope: Scope, incident: Incident) -> Iterator[Change]:
    def change(kind: Kind, moment: datetime, thread: str | None, url: str | None) -> Change:
        return Change(
            repo=incident.project,
            change=kind,
            test=incident.test,
            occurred_at=moment,
            status=incident.status,
            owner=scope.owner_of(incident),
            confidence=incident.confidence,
            thread=thread or next(iter(incident.threads), None),
            title=incident.title,
            url=url or incident.url,
            test_id=incident.test_id,
            incident_id=incident.id,
        )

    steps = in_order(scope.events_of(incident))
    # An incident that is known only from its fix or its skip was no news before that.
    if incident.opened_at and (incident.reports or incident.status == "open"):
        thread = next(iter(incident.threads), steps[0].thread if steps else None)
        yield change(
            "recurred" if incident.recurrence_of else "new", incident.opened_at, thread, None
        )
    if incident.status == "fixed" and incident.ended_at:
        fixes = (s for s in reversed(steps) if s.label == "fix_merged" and not s.detail)
        fix = next(fixes, None)
        place = (fix.thread or fix.commit, fix.url) if fix else (None, None)
        yield change("fixed", incident.ended_at, *place)
    latest = None
    for step in steps:
        kind = _SWITCHES.get(step.label)
        if kind and kind != latest and step.occurred_at:
            yield change(kind, step.occurred_at, step.thread or step.commit, step.url)
        latest = kind or latest
