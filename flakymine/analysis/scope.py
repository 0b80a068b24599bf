"""What a question looks at: some repositories of a study, as they stood at the end of a period."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, TypedDict, TypeVar

from flakymine.analysis.frames import from_frame
from flakymine.core.arguments import one_or_several
from flakymine.core.config import checked_repo
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.periods import ALL_TIME, EARLIEST, Period, When, starts_between
from flakymine.core.records import Status, is_jira_key, thread_key

if TYPE_CHECKING:
    from flakymine.store.tables import Tables

Repos = str | Iterable[str] | None
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

UNRESOLVED: tuple[Status, ...] = ("open", "disabled")


class Filters(TypedDict, total=False):
    repo: Repos
    since: When
    until: When


@dataclass(frozen=True, slots=True)
class Thread:
    repo: str | None
    thread: str
    thread_kind: str | None
    title: str | None
    url: str | None
    state: str
    opened_at: datetime | None
    ended_at: datetime | None
    last_at: datetime | None


@dataclass(frozen=True, slots=True)
class Activity:
    repo: str | None
    month: datetime | None
    messages: int
    pulls: int
    estimated: int
    truncated: int
    duplicates: int
    dropped: int


@dataclass(frozen=True)
class Scope:
    """Nothing later than the period is in here. What is earlier stays, as it explains the rest."""

    events: list[Event]
    incidents: list[Incident]
    tests: list[FlakyTest]
    threads: list[Thread]
    activity: list[Activity]
    ends: dict[str | None, datetime]
    """Each repository's "now": the last moment of which the archive knows."""
    period: Period = ALL_TIME

    @classmethod
    def of(cls, tables: Tables) -> Scope:
        events = from_frame(Event, tables.events)
        threads = from_frame(Thread, tables.threads)
        activity = from_frame(Activity, tables.activity)
        moments = [
            *((event.repo, event.occurred_at) for event in events),
            *((thread.repo, thread.last_at) for thread in threads),
            *((month.repo, month.month) for month in activity),
        ]
        # One mail from a machine with a wrong clock must not age everything else.
        today = datetime.now(UTC)
        ends: dict[str | None, datetime] = {}
        for repo, moment in moments:
            if moment and ends.get(repo, EARLIEST) < moment <= today:
                ends[repo] = moment
        incidents = from_frame(Incident, tables.incidents)
        return cls(events, incidents, from_frame(FlakyTest, tables.tests), threads, activity, ends)

    @property
    def end(self) -> datetime | None:
        return max(self.ends.values(), default=None)

    @cached_property
    def repos(self) -> list[str]:
        return sorted({month.repo for month in self.activity if month.repo})

    @cached_property
    def projects(self) -> list[str]:
        """The Jira projects that have no repository."""
        return sorted(set(filter(None, (_project(t.repo, t.thread) for t in self.threads))))

    @cached_property
    def gaps(self) -> dict[str | None, list[datetime]]:
        """For each repository, the months of which the archive has nothing, though it goes on."""
        gaps = {}
        for repo, rows in grouped(self.activity, lambda row: row.repo).items():
            if (heard := {row.month for row in rows if row.month}) and repo in self.ends:
                months = starts_between("month", min(heard), self.ends[repo])
                gaps[repo] = [month for month in months if month not in heard]
        return gaps

    @cached_property
    def watched_until(self) -> dict[str | None, datetime]:
        """Until when a new report would be seen. Late comments on old threads do not show one."""
        openings = [
            *((thread.repo, thread.opened_at) for thread in self.threads),
            *((month.repo, month.month) for month in self.activity if month.pulls),
        ]
        newest = {
            repo: max(moment for _, moment in pairs)
            for repo, pairs in grouped(((r, m) for r, m in openings if m), lambda p: p[0]).items()
        }
        return {repo: min(end, newest.get(repo, end)) for repo, end in self.ends.items()}

    def opened_in_period(self) -> list[Incident]:
        return [incident for incident in self.incidents if incident.opened_at in self.period]

    def active_in_period(self) -> list[Incident]:
        """The incidents that began, ended or had an event in the period, or were skipped in it."""
        return [
            incident
            for incident in self.incidents
            if incident.opened_at in self.period
            or incident.ended_at in self.period
            or (incident.status == "disabled" and incident.opened_at is not None)
            or any(event.occurred_at in self.period for event in self.events_of(incident))
        ]

    def events_of(self, incident: Incident) -> list[Event]:
        return self._events_by_incident.get(incident.id, [])

    def thread(self, repo: str | None, name: str | None) -> Thread | None:
        """A thread as an event or an incident of `repo` names it."""
        if name is None:
            return None
        return self._threads_by_key.get(thread_key(repo, name)) or self._threads_by_key.get(name)

    def threads_of(self, incident: Incident) -> list[Thread]:
        return [found for name in incident.threads if (found := self.thread(incident.repo, name))]

    @cached_property
    def _events_by_incident(self) -> dict[str | None, list[Event]]:
        return grouped(self.events, lambda event: event.incident_id)

    @cached_property
    def _threads_by_key(self) -> dict[str, Thread]:
        return {thread_key(thread.repo, thread.thread): thread for thread in self.threads}

    def of_repos(self, names: str | Iterable[str]) -> Scope:
        chosen = set(map(self._held, one_or_several(names, "repo")))
        incidents = [
            incident
            for incident in self.incidents
            if incident.repo in chosen
            or any(_project(incident.repo, thread) in chosen for thread in incident.threads)
        ]
        ids, test_ids = {i.id for i in incidents}, {i.test_id for i in incidents}
        # Messages are counted by repository, so the projects that have none share their counts.
        repos = {name if name in self.repos else None for name in chosen}
        # Other repositories' threads stay within reach, since an incident can be fixed there.
        return Scope(
            [
                event
                for event in self.events
                if event.incident_id in ids
                or event.repo in chosen
                or _project(event.repo, event.thread) in chosen
            ],
            incidents,
            [test for test in self.tests if test.repo in chosen or test.test_id in test_ids],
            [t for t in self.threads if _project(t.repo, t.thread) in (None, *chosen)],
            [month for month in self.activity if month.repo in repos],
            {repo: end for repo, end in self.ends.items() if repo in repos},
        )

    def _held(self, typed: str) -> str:
        name = checked_repo(typed) if "/" in typed else typed.strip().upper()
        if name not in (held := [*self.repos, *self.projects]):
            raise FlakymineError(f"the study has no repository {typed}; it has {listed(held)}")
        return name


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


def _project(repo: str | None, thread: str | None) -> str | None:
    return thread.partition("-")[0] if repo is None and thread and is_jira_key(thread) else None
