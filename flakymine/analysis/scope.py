"""What a question looks at: some projects of a study, as they stood at the end of a period."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal, TypedDict, TypeVar

from flakymine.core.arguments import one_or_several
from flakymine.core.config import checked_repo
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.periods import ALL_TIME, EARLIEST, LATEST, Period, When, starts_between
from flakymine.core.records import Status, thread_key
from flakymine.store.database import Connection
from flakymine.store.results import last_runs
from flakymine.store.rows import read_rows

Project = str | None
"""A repository, or the Jira project or mailing list that stands in for one."""
Grouping = Literal["repo", "owner"]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

UNRESOLVED: tuple[Status, ...] = ("open", "disabled")
UNKNOWN = "unknown"
SURE = 0.8
"""The confidence under which an incident is shown as doubtful."""


class Filters(TypedDict, total=False):
    """What narrows every question, chart, export and report."""

    repo: str | Iterable[str] | None
    since: When
    until: When
    min_confidence: float | None


@dataclass(frozen=True, slots=True)
class ThreadRow:
    repo: str | None
    thread: str
    thread_kind: str | None
    title: str | None
    url: str | None
    state: str
    opened_at: datetime | None
    ended_at: datetime | None
    last_at: datetime | None
    project: Project
    assignees: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Activity:
    project: Project
    month: datetime | None
    last_at: datetime | None
    last_opened_at: datetime | None
    messages: int
    threads: int = 0
    pulls: int = 0
    estimated: int = 0
    truncated: int = 0
    duplicates: int = 0
    dropped: int = 0


@dataclass(frozen=True)
class Scope:
    """Nothing later than the period is in here. What is earlier stays, as it explains the rest."""

    events: list[Event]
    incidents: list[Incident]
    tests: list[FlakyTest]
    threads: list[ThreadRow]
    activity: list[Activity]
    ends: dict[Project, datetime]
    """Each project's "now": the last moment of which the archive knows."""
    cited: Mapping[str, ThreadRow]
    """All threads of the study by key, since an incident can be fixed in another repository."""
    period: Period = ALL_TIME
    own_periods: dict[Project, Period] = field(default_factory=dict)
    """Each project's part of `period`, where that counts back from "now"."""
    chosen: frozenset[Project] | None = None
    """The projects that it was narrowed to, if any."""
    tested: frozenset[Project] = frozenset()
    """The projects that have CI runs, whether or not they have any talk."""
    sure_from: float = 0.5
    """The confidence from which an incident excuses a failure: the user's own, if one was given."""

    @classmethod
    def read(cls, db: Connection) -> Scope:
        talk = cls.of(
            read_rows(db, "events", Event),
            read_rows(db, "incidents", Incident),
            read_rows(db, "tests", FlakyTest),
            read_rows(db, "threads", ThreadRow),
            read_rows(db, "activity", Activity),
        )
        runs = last_runs(db)
        ends = {project: time for project, time in runs.items() if time} | talk.ends
        return replace(talk, ends=ends, tested=frozenset(runs))

    @classmethod
    def of(
        cls,
        events: list[Event],
        incidents: list[Incident],
        tests: list[FlakyTest],
        threads: list[ThreadRow],
        activity: list[Activity],
    ) -> Scope:
        ends = _latest((month.project, month.last_at) for month in activity)
        cited = {thread_key(thread.repo, thread.thread): thread for thread in threads}
        return cls(events, incidents, tests, threads, activity, ends, cited)

    @property
    def end(self) -> datetime | None:
        return max(self.ends.values(), default=None)

    @cached_property
    def projects(self) -> list[Project]:
        """By name. What belongs to no project comes last."""
        rows: list[Activity | Incident] = [*self.activity, *self.incidents]
        names = self.tested | {row.project for row in rows}
        return sorted(names, key=lambda name: (name is None, name))

    def has(self, project: Project) -> bool:
        return self.chosen is None or project in self.chosen

    @cached_property
    def compared(self) -> list[Project]:
        """Without an incident, a mailing list or a few relayed comments are no project."""
        flaky = {incident.project for incident in self.incidents}
        heard_of = {thread.project for thread in self.threads}
        heard_of -= {thread.project for thread in self.threads if thread.state != "unknown"}
        heard_of -= {month.project for month in self.activity if month.dropped} | self.tested
        own = [
            name
            for name in self.projects
            if name in flaky or (name and "@" not in name and name not in heard_of)
        ]
        return own or self.projects

    @cached_property
    def gaps(self) -> dict[Project, list[datetime]]:
        """For each project, the months of which the archive has nothing, though it goes on."""
        gaps = {}
        for project, rows in grouped(self.activity, lambda row: row.project).items():
            if (heard := {row.month for row in rows if row.month}) and project in self.ends:
                months = starts_between("month", min(heard), self.ends[project])
                gaps[project] = [month for month in months if month not in heard]
        return gaps

    @cached_property
    def watched_until(self) -> dict[Project, datetime]:
        """Until when a new report would be seen. Late comments on old threads do not show one."""
        newest = _latest((month.project, month.last_opened_at) for month in self.activity)
        return {project: min(end, newest.get(project, end)) for project, end in self.ends.items()}

    def period_of(self, project: Project) -> Period:
        return self.own_periods.get(project, self.period)

    def opened_in_period(self) -> list[Incident]:
        return [i for i in self.incidents if i.opened_at in self.period_of(i.project)]

    def active_in_period(self) -> list[Incident]:
        """The incidents that began, ended or had an event in the period, or were skipped in it."""
        return [
            incident
            for incident in self.incidents
            if incident.opened_at in (period := self.period_of(incident.project))
            or incident.ended_at in period
            or (incident.status == "disabled" and incident.opened_at is not None)
            or any(event.occurred_at in period for event in self.events_of(incident))
        ]

    def undated(self) -> list[Incident]:
        """The incidents that a period leaves out only because they have no date."""
        return [] if self.period == ALL_TIME else [i for i in self.incidents if not i.opened_at]

    def events_of(self, incident: Incident) -> list[Event]:
        return self._events_by_incident.get(incident.id, [])

    def recurrences(self, incident: Incident) -> list[Incident]:
        return self._recurrences.get(incident.id, [])

    def thread(self, repo: str | None, name: str | None) -> ThreadRow | None:
        """A thread as an event or an incident of `repo` names it."""
        if name is None:
            return None
        return self.cited.get(thread_key(repo, name)) or self.cited.get(name)

    def threads_of(self, incident: Incident) -> list[ThreadRow]:
        return [found for name in incident.threads if (found := self.thread(incident.repo, name))]

    def owner_of(self, incident: Incident) -> str | None:
        """Its test's code owners, else the assignees of the test's latest assigned issue."""
        return self._owners.get(subject_of(incident))

    @cached_property
    def _owners(self) -> dict[str, str]:
        owners = {}
        for incident in sorted(self.incidents, key=lambda i: i.opened_at or EARLIEST):
            issues = [t for t in self.threads_of(incident) if t.thread_kind == "issue"]
            if assignees := next((issue.assignees for issue in issues if issue.assignees), ()):
                owners[subject_of(incident)] = " ".join(assignees)
        return owners | {test.test_id: " ".join(test.owners) for test in self.tests if test.owners}

    @cached_property
    def _events_by_incident(self) -> dict[str | None, list[Event]]:
        return grouped(self.events, lambda event: event.incident_id)

    @cached_property
    def _recurrences(self) -> dict[str | None, list[Incident]]:
        real = (incident for incident in self.incidents if incident.status != "not_flaky")
        return grouped(real, lambda incident: incident.recurrence_of)

    def of_repos(self, names: str | Iterable[str]) -> Scope:
        return self._of_projects(set(map(self._held, one_or_several(names, "repo"))))

    def of_last(self, span: timedelta) -> Scope:
        """Within so long before each project's own "now"."""
        own = {
            project: Period(
                max(end - min(span, end - EARLIEST), self.period_of(project).first),
                self.period.last,
            )
            for project, end in self.ends.items()
        }
        first = min((period.first for period in own.values()), default=LATEST)
        return replace(self, period=Period(first, self.period.last), own_periods=own)

    def of_confidence(self, least: float) -> Scope:
        """Without the less sure incidents. A re-run took place even if its incident is doubtful."""
        sure = self._of_incidents([i for i in self.incidents if i.confidence >= least])
        kept = {event.id for event in sure.events}
        loose = [
            replace(event, incident_id=None, test_id=None, test=None, tied_by=None)
            for event in self.events
            if event.id not in kept
            and event.confidence >= least
            and (event.incident_id is None or event.label == "ci_retrigger")
        ]
        return replace(sure, events=sure.events + loose, sure_from=least)

    def split(self, by: Grouping) -> dict[str | None, Scope]:
        if by == "repo":
            return {project: self._of_projects({project}) for project in self.projects}
        owned = grouped(self.incidents, self.owner_of)
        owners = sorted(owned, key=lambda name: (name is None, name))
        return {owner: self._of_incidents(owned[owner]) for owner in owners}

    def _of_incidents(self, incidents: list[Incident]) -> Scope:
        events = [event for incident in incidents for event in self.events_of(incident)]
        test_ids = {incident.test_id for incident in incidents}
        tests = [test for test in self.tests if test.test_id in test_ids]
        return replace(self, events=events, incidents=incidents, tests=tests)

    def _of_projects(self, chosen: Collection[Project]) -> Scope:
        own = self._of_incidents([i for i in self.incidents if i.project in chosen])
        ids = {incident.id for incident in own.incidents}
        periods = {project: self.period_of(project) for project in chosen}
        return replace(
            own,
            events=[
                event
                for event in self.events
                if (event.incident_id in ids if event.incident_id else event.project in chosen)
            ],
            chosen=frozenset(chosen),
            tested=self.tested.intersection(chosen),
            threads=[thread for thread in self.threads if thread.project in chosen],
            activity=[month for month in self.activity if month.project in chosen],
            ends={project: end for project, end in self.ends.items() if project in chosen},
            period=min(periods.values(), key=lambda period: period.first, default=self.period),
        )

    def _held(self, typed: str) -> str:
        held = {project.lower(): project for project in self.projects if project}
        name = checked_repo(typed) if "/" in typed else typed.strip().lower()
        if name not in held:
            has = listed(held.values())
            raise FlakymineError(f"the study has no repository {typed}; it has {has}")
        return held[name]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def listed(names: Iterable[str], most: int = 10) -> str:
    """For an error's message."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest if names else "none"


def subject_of(incident: Incident) -> str:
    """What an incident is about: its test, or itself if it names none."""
    return incident.test_id or incident.id


def _latest(moments: Iterable[tuple[Project, datetime | None]]) -> dict[Project, datetime]:
    dated = ((project, moment) for project, moment in moments if moment)
    return dict(sorted(dated, key=lambda pair: pair[1]))
