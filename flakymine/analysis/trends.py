"""Incidents over time: how many begin, how they end, and where the archive is silent."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.scope import UNRESOLVED, Scope, grouped
from flakymine.core.arguments import check_choice
from flakymine.core.periods import LATEST, Unit, add_months, start_of, starts_between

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


@dataclass(frozen=True, slots=True)
class Month:
    month: datetime
    opened: int | None
    resolved: int | None
    backlog: int
    messages: int
    gap: bool
    late_comments: bool


def outcomes(scope: Scope, per: Unit) -> pd.DataFrame:
    check_choice("per", per, Unit)
    cohorts = grouped(
        scope.opened_in_period(), lambda i: i.opened_at and start_of(per, i.opened_at)
    )
    volume = message_volume(scope, per) if cohorts else {}
    last = max([tail_start(scope) - timedelta(days=1), *filter(None, cohorts)])
    starts = {*cohorts, *(start for start in volume if start <= last)}
    rows = []
    for start in sorted(starts, key=lambda start: start or LATEST):
        incidents = cohorts.get(start, [])
        counts = Counter[str](incident.status for incident in incidents)
        counts["duplicate"] = sum(len(incident.duplicates) for incident in incidents)
        gap = not incidents and start is not None and not volume[start]
        rows += [
            Outcome(start, o, counts[o], ratio(counts[o], counts.total()), gap) for o in OUTCOMES
        ]
    return to_frame(Outcome, rows, per=per)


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
    tail = tail_start(scope)
    rows = []
    for month, messages in volume.items():
        backlog += opened[month] - resolved[month]
        late = month >= tail
        if messages or opened[month] or resolved[month]:
            new = (opened[month] or None) if late else opened[month]
            rows.append(Month(month, new, resolved[month], backlog, messages, False, late))
        else:
            rows.append(Month(month, None, None, backlog, 0, True, late))
    return to_frame(Month, rows)


def tail_start(scope: Scope) -> datetime:
    """The month from which the archive has only late comments on older threads, else `LATEST`.

    A download of one year's threads has such a tail, which must not be read as a quiet time.
    """
    newest = max(scope.watched_until.values(), default=None)
    if newest is None or scope.end is None:
        return LATEST
    tail = add_months(start_of("month", newest), 1)
    # Threads that were counted but not stored may have been opened at any time.
    hidden = any(row.dropped and row.month and row.month >= tail for row in scope.activity)
    return LATEST if hidden or scope.end < add_months(tail, _SHORTEST_TAIL_MONTHS) else tail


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
