"""From a user's filters to a scope: some projects, sure enough, as they stood at some moment."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from flakymine.analysis.scope import UNRESOLVED, Filters, Scope, ThreadRow
from flakymine.core.arguments import check_probability
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Incident
from flakymine.core.periods import ALL_TIME, LATEST, Period, span_of
from flakymine.core.records import Status
from flakymine.store.database import Connection
from flakymine.store.rows import last_words

_SKIP_LABELS = ("test_disabled", "test_reenabled")


def narrowed(scope: Scope, filters: Filters, db: Connection) -> Scope:
    if unknown := filters.keys() - Filters.__annotations__:
        names = ", ".join(Filters.__annotations__)
        raise FlakymineError(f"this question has no option {min(unknown)!r}; filters are {names}")
    period = Period.between(filters.get("since"), filters.get("until"))
    if (repos := filters.get("repo")) is not None:
        scope = scope.of_repos(repos)
    if (least := filters.get("min_confidence")) is not None:
        check_probability("min_confidence", least)
        scope = scope.of_confidence(least)
    if period.last < LATEST:
        scope = _as_of(scope, period.last, db)
    if period != ALL_TIME:
        scope = replace(scope, period=period)
    return scope.of_last(span) if (span := span_of(filters.get("since"))) else scope


def _as_of(scope: Scope, last: datetime, db: Connection) -> Scope:
    """Undated incidents stay, so that answers can count them as left out."""
    past, words = Period(last=last), last_words(db, last)
    cited = {
        key: _thread_as_of(thread, last, words.get((thread.repo, thread.thread)))
        for key, thread in scope.cited.items()
    }
    begun = (i for i in scope.incidents if i.opened_at is None or i.opened_at in past)
    return replace(
        scope,
        events=[event for event in scope.events if event.occurred_at in past],
        incidents=[_incident_as_of(scope, incident, past) for incident in begun],
        threads=[_thread_as_of(t, last, words.get((t.repo, t.thread))) for t in scope.threads],
        activity=[month for month in scope.activity if month.month in past],
        ends={project: min(end, last) for project, end in scope.ends.items()},
        cited=cited,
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
    remedy = "skip" if skipped else None
    return replace(incident, status=status, ended_at=None, end_reason=None, fixes=(), remedy=remedy)


def _thread_as_of(thread: ThreadRow, last: datetime, last_word: datetime | None) -> ThreadRow:
    if thread.opened_at and thread.opened_at > last:
        return replace(thread, state="unknown", ended_at=None, last_at=None)
    if thread.ended_at and thread.ended_at > last:
        thread = replace(thread, state="open", ended_at=None)
    went_on = thread.last_at and thread.last_at > last
    return replace(thread, last_at=last_word or thread.opened_at) if went_on else thread
