"""A scope as it stood at some moment of the past."""

from __future__ import annotations

import sqlite3
from dataclasses import replace
from datetime import datetime

from flakymine.analysis.scope import UNRESOLVED, Scope, Thread
from flakymine.core.incidents import Incident
from flakymine.core.periods import Period
from flakymine.core.records import Status
from flakymine.store.values import time_text

_SKIP_LABELS = ("test_disabled", "test_reenabled")
# For each thread that went on after a moment, the time of its last message until then.
_LAST_WORDS = """
SELECT threads.repo, threads.thread, max(created_at)
FROM threads CROSS JOIN messages USING (thread_key)
WHERE coalesce(opened_at, '') <= :last AND last_at > :last AND created_at <= :last
GROUP BY thread_key
"""


def as_of(scope: Scope, last: datetime, db: sqlite3.Connection) -> Scope:
    past = Period(last=last)
    rows = db.execute(_LAST_WORDS, {"last": time_text(last)})
    last_words = {(repo, thread): datetime.fromisoformat(time) for repo, thread, time in rows}
    return Scope(
        [event for event in scope.events if event.occurred_at in past],
        [_incident_as_of(scope, i, past) for i in scope.incidents if i.opened_at in past],
        scope.tests,
        [_thread_as_of(t, last, last_words.get((t.repo, t.thread))) for t in scope.threads],
        [month for month in scope.activity if month.month in past],
        {repo: min(end, last) for repo, end in scope.ends.items()},
    )


def _incident_as_of(scope: Scope, incident: Incident, past: Period) -> Incident:
    def later(moment: datetime | None) -> bool:
        return moment is not None and moment > past.last

    def had_begun(name: str) -> bool:
        thread = scope.thread(incident.repo, name)
        return not (thread and later(thread.opened_at))

    events = scope.events_of(incident)
    seen = [event for event in events if event.occurred_at in past]
    incident = replace(
        incident,
        threads=tuple(filter(had_begun, incident.threads)),
        duplicates=tuple(filter(had_begun, incident.duplicates)),
        reports=sum(event.label == "flaky_report" for event in seen),
        retriggers=sum(event.label == "ci_retrigger" for event in seen),
        mitigated_at=None if later(incident.mitigated_at) else incident.mitigated_at,
    )
    changed_later = incident.status in UNRESOLVED and any(
        later(event.occurred_at) for event in events if event.label in _SKIP_LABELS
    )
    if not (later(incident.ended_at) or changed_later):
        return incident
    switches = [(event.occurred_at, event.label) for event in seen if event.label in _SKIP_LABELS]
    skipped = bool(switches) and max(switches)[1] == "test_disabled"
    status: Status = "disabled" if skipped else "open"
    return replace(
        incident, status=status, ended_at=None, fixes=(), remedy="skip" if skipped else None
    )


def _thread_as_of(thread: Thread, last: datetime, last_word: datetime | None) -> Thread:
    if thread.opened_at and thread.opened_at > last:
        return replace(thread, state="unknown", ended_at=None, last_at=None)
    if thread.ended_at and thread.ended_at > last:
        thread = replace(thread, state="open", ended_at=None)
    went_on = thread.last_at and thread.last_at > last
    return replace(thread, last_at=last_word or thread.opened_at) if went_on else thread
