"""One test's story: its steps in order, its incidents, and the times that it was skipped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from flakymine.analysis.scope import UNRESOLVED, Project, Scope, grouped, subject_of
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.periods import ALL_TIME, LATEST
from flakymine.core.records import LABELS, Status
from flakymine.core.results import Result


@dataclass(frozen=True, slots=True)
class Skip:
    """A stretch in which a test did not run. It has no `ended_at` while it lasts."""

    began: Event
    ended_at: datetime | None
    lasts: bool


@dataclass(frozen=True, slots=True, eq=False)
class History:
    subject: str
    test: FlakyTest | None
    incidents: list[Incident]
    steps: list[Event]
    skips: list[Skip]
    since: datetime
    now: datetime | None
    gaps: list[datetime]
    excerpts: Mapping[str, str] = field(default_factory=dict)
    """By event id."""
    results: Sequence[Result] = ()
    """Its failures in CI, oldest first."""

    @property
    def name(self) -> str:
        return self.test.test if self.test else self.incidents[0].title or "unnamed"

    @property
    def project(self) -> Project:
        return self.test.project if self.test else self.incidents[0].project

    @property
    def status(self) -> Status | None:
        """A skip or an open incident outweighs one that ended, whichever is newer."""
        statuses = [incident.status for incident in self.incidents]
        return next((s for s in ("disabled", "open", *statuses[-1:]) if s in statuses), None)

    @property
    def confidence(self) -> float:
        """That of its surest incident."""
        return max((incident.confidence for incident in self.incidents), default=0)

    def quote(self, step: Event) -> str:
        return self.excerpts.get(step.id) or step.evidence


def histories(scope: Scope, subjects: Iterable[str] | None = None) -> list[History]:
    """Of the given tests or unnamed incidents; by default, of all that were active."""
    if subjects is None:
        subjects = sorted(set(map(subject_of, scope.active_in_period())))
    tests = {test.test_id: test for test in scope.tests}
    incidents = grouped(scope.incidents, subject_of)
    events = grouped(scope.events, lambda event: event.test_id or event.incident_id)
    return [
        _history(scope, name, tests.get(name), incidents.get(name, []), events.get(name, []))
        for name in subjects
    ]


def history_of_incident(scope: Scope, id: str) -> History:
    if not isinstance(id, str):
        raise FlakymineError(f"give one of study.incidents.id, not this {type(id).__name__}")
    for incident in scope.incidents:
        if incident.id == id:
            test = next((test for test in scope.tests if test.test_id == incident.test_id), None)
            return _history(
                scope, subject_of(incident), test, [incident], scope.events_of(incident)
            )
    raise FlakymineError(f"the study has no incident {id!r:.200}: see study.incidents.id")


def in_order(events: Iterable[Event]) -> list[Event]:
    """Oldest first. An event without an exact date keeps its place in its thread."""
    placed: list[tuple[datetime, str, int, int, str, Event]] = []
    for thread in grouped(events, lambda e: (e.repo, e.thread or e.message_id)).values():
        thread.sort(key=lambda event: event.position)
        moment = next((event.occurred_at for event in thread if event.occurred_at), LATEST)
        for event in thread:
            if event.occurred_at:
                exact = event.date_precision == "second"
                moment = event.occurred_at if exact else max(moment, event.occurred_at)
            # Padded, so that thread 99 comes before thread 100.
            name = (event.thread or "").zfill(12)
            placed.append(
                (moment, name, event.position, LABELS.index(event.label), event.id, event)
            )
    return [entry[-1] for entry in sorted(placed, key=lambda entry: entry[:-1])]


def _history(
    scope: Scope, name: str, test: FlakyTest | None, incidents: list[Incident], events: list[Event]
) -> History:
    # A message can be an event of two of the test's incidents, and is still one step.
    steps = in_order({(event.message_id, event.label): event for event in events}.values())
    project = test.project if test else incidents[0].project
    period = scope.period_of(project)
    first = period.first
    incidents = sorted(incidents, key=lambda incident: (incident.opened_at or LATEST, incident.id))
    skips = [skip for skip in _skips(steps, incidents) if (skip.ended_at or LATEST) >= first]
    steps = [step for step in steps if step.occurred_at in period]
    if test:
        stepped = {step.incident_id for step in steps}
        incidents = [
            incident
            for incident in incidents
            if (incident.status in UNRESOLVED and (incident.opened_at or period == ALL_TIME))
            or (incident.ended_at and incident.ended_at >= first)
            or incident.opened_at in period
            or incident.id in stepped
        ]
    now, gaps = scope.ends.get(project), scope.gaps.get(project, [])
    return History(name, test, incidents, steps, skips, first, now, gaps)


def _skips(steps: list[Event], incidents: list[Incident]) -> Iterator[Skip]:
    """A skip ends when the test is turned back on, else with the incident that it belongs to."""
    by_id: dict[str | None, Incident] = {incident.id: incident for incident in incidents}
    running: dict[str | None, Event] = {}
    for step in steps:
        if step.label == "test_disabled":
            running.setdefault(step.incident_id, step)
        elif step.label == "test_reenabled" and (began := running.pop(step.incident_id, None)):
            yield Skip(began, step.occurred_at, lasts=False)
    for incident_id, began in running.items():
        if incident := by_id.get(incident_id):
            lasts = incident.status == "disabled"
            yield Skip(began, None if lasts else incident.ended_at, lasts)
