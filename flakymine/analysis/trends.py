"""Incidents over time: how many begin, how they end, and where the archive is silent."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.scope import UNRESOLVED, Activity, Scope, grouped
from flakymine.core.arguments import check_choice
from flakymine.core.periods import LATEST, Period, Unit, add_months, start_of, starts_between

if TYPE_CHECKING:
    import pandas as pd

OUTCOMES = ("fixed", "disabled", "closed", "duplicate", "not_flaky", "open")

_SHORTEST_TAIL_MONTHS = 3


@dataclass(frozen=True, slots=True)
class Outcome:
    period: datetime | None
    outcome: str
    incidents: int
    share: float | None
    gap: bool
    left_out: int


@dataclass(frozen=True, slots=True)
class Month:
    month: datetime
    opened: int | None
    resolved: int | None
    backlog: int
    messages: int
    gap: bool
    late_comments: bool
    left_out: int


def outcomes(scope: Scope, per: Unit) -> pd.DataFrame:
    check_choice("per", per, Unit)
    cohorts = grouped(
        scope.opened_in_period(), lambda i: i.opened_at and start_of(per, i.opened_at)
    )
    volume = message_volume(scope, per) if cohorts else {}
    last = max([tail_start(scope) - timedelta(days=1), *filter(None, cohorts)])
    starts = {*cohorts, *(start for start in volume if start <= last)}
    left_out = len(scope.undated())
    rows = []
    for start in sorted(starts, key=lambda start: start or LATEST):
        incidents = cohorts.get(start, [])
        counts = Counter[str](incident.status for incident in incidents)
        counts["duplicate"] = sum(len(incident.duplicates) for incident in incidents)
        gap = not incidents and start is not None and not volume[start]
        rows += [
            Outcome(start, o, counts[o], ratio(counts[o], counts.total()), gap, left_out)
            for o in OUTCOMES
        ]
    return to_frame(Outcome, rows)


def trend(scope: Scope) -> pd.DataFrame:
    opened = Counter[datetime]()
    resolved = Counter[datetime]()
    for incident in scope.incidents:
        lasts = incident.status in UNRESOLVED
        # Without both dates it would enter the backlog and never leave, or the reverse.
        if incident.opened_at and (lasts or incident.ended_at):
            opened[start_of("month", incident.opened_at)] += 1
            if incident.ended_at and not lasts:
                resolved[start_of("month", max(incident.ended_at, incident.opened_at))] += 1
    volume = message_volume(scope, "month")
    first = min(volume, default=LATEST)
    backlog = sum(
        opened[month] - resolved[month] for month in {*opened, *resolved} if month < first
    )
    tail, left_out = tail_start(scope), len(scope.incidents) - opened.total()
    rows = []
    for month, messages in volume.items():
        backlog += opened[month] - resolved[month]
        late = month >= tail
        if messages or opened[month] or resolved[month]:
            new = (opened[month] or None) if late else opened[month]
            rows.append(
                Month(month, new, resolved[month], backlog, messages, False, late, left_out)
            )
        else:
            rows.append(Month(month, None, None, backlog, 0, True, late, left_out))
    return to_frame(Month, rows)


def tail_start(scope: Scope) -> datetime:
    """The month from which the archive has only late comments on older threads, else `LATEST`.

    A download of one year's threads has such a tail, which must not be read as a quiet time.
    """
    newest = max(scope.watched_until.values(), default=None)
    if newest is None or scope.end is None:
        return LATEST
    tail = add_months(start_of("month", newest), 1)
    return LATEST if scope.end < add_months(tail, _SHORTEST_TAIL_MONTHS) else tail


def activity_in_period(scope: Scope) -> list[Activity]:
    """Messages are counted by whole months."""
    return [
        row
        for row in scope.activity
        if row.month
        in Period(start_of("month", scope.period_of(row.project).first), scope.period.last)
    ]


def message_volume(scope: Scope, per: Unit) -> dict[datetime, int]:
    """The messages of each month, quarter or year of the archive in the period. Zero is a gap."""
    volume = Counter[datetime]()
    for activity in scope.activity:
        if activity.month:
            volume[start_of(per, activity.month)] += activity.messages
    if not volume or scope.end is None or scope.end < scope.period.first:
        return {}
    first = max(min(volume), scope.period.first)
    return {start: volume[start] for start in starts_between(per, first, scope.end)}


def threads_opened(
    scope: Scope, per: Unit | None, kind: Literal["threads", "pulls"]
) -> Counter[datetime | None]:
    """By the start of each period; under None if undated, or if there are no periods."""
    stored = Counter[datetime | None]()
    outside = Counter[datetime | None]()
    for thread in scope.threads:
        if kind == "threads" or thread.thread_kind == "pull":
            month = thread.opened_at and start_of("month", thread.opened_at)
            (stored if thread.opened_at in scope.period_of(thread.project) else outside)[month] += 1
    # Threads that were counted but not stored are known only by their month.
    counted = Counter[datetime | None]()
    if any(activity.dropped for activity in scope.activity):
        for activity in scope.activity:
            if activity.month in scope.period_of(activity.project):
                counted[activity.month] += getattr(activity, kind)
    opened = Counter[datetime | None]()
    for month, count in (stored | (counted - outside)).items():
        opened[start_of(per, month) if per and month else None] += count
    return opened
