"""What re-running CI costs, whether or not anyone named a test."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import TYPE_CHECKING, Literal

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.history import in_order
from flakymine.analysis.scope import Scope, Thread, grouped
from flakymine.analysis.trends import message_volume
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import Event
from flakymine.core.periods import LATEST, Unit, days_between, start_of, starts_between

if TYPE_CHECKING:
    import pandas as pd

CostUnit = Literal[Unit, "pull"]


@dataclass(frozen=True, slots=True)
class RerunPull:
    repo: str | None
    thread: str
    reruns: int
    by_bots: int
    jobs: tuple[str, ...]
    opened_at: datetime | None
    hours_to_merge: float | None
    reported: bool
    called_flaky: bool
    title: str | None
    url: str | None


@dataclass(frozen=True, slots=True)
class Cost:
    period: datetime | None
    pulls: int
    pulls_rerun: int
    share_rerun: float | None
    reruns: int
    reruns_per_pull: float | None
    median_hours_to_merge: float | None
    pulls_unreported: int
    gap: bool


@dataclass(frozen=True, slots=True)
class JobMonth:
    month: datetime | None
    job: str | None
    asked_by: str
    reruns: int


def rerun_cost(scope: Scope, per: CostUnit) -> pd.DataFrame:
    check_choice("per", per, CostUnit)
    if per == "pull":
        return to_frame(RerunPull, _rerun_pulls(scope), per=per)
    pulls = _pulls_opened(scope, per)
    rerun = grouped(_rerun_pulls(scope), lambda p: p.opened_at and start_of(per, p.opened_at))
    gaps = {start for start, messages in message_volume(scope, per).items() if not messages}
    dated = list(filter(None, pulls))
    between = starts_between(per, min(dated), max(dated)) if dated else ()
    starts = sorted({*pulls, *between}, key=lambda start: start or LATEST)
    rows = [_cost(start, pulls[start], rerun.get(start, []), start in gaps) for start in starts]
    return to_frame(Cost, rows, per=per)


def unreported_reruns(scope: Scope) -> pd.DataFrame:
    pulls = (pull for pull in _rerun_pulls(scope) if not pull.reported)
    return to_frame(RerunPull, pulls).drop(columns="reported")


def rerun_jobs(scope: Scope) -> pd.DataFrame:
    counts = Counter(
        (e.occurred_at and start_of("month", e.occurred_at), job, "bot" if e.is_bot else "person")
        for e in _reruns(scope)
        if e.occurred_at in scope.period
        for job in e.jobs or (None,)
    )
    rows = [JobMonth(*key, reruns) for key, reruns in counts.items()]
    rows.sort(key=lambda row: (row.month or LATEST, -row.reruns, row.job or "", row.asked_by))
    gaps = [
        f"{month:%Y-%m}"
        for month, messages in message_volume(scope, "month").items()
        if not messages
    ]
    return to_frame(JobMonth, rows, gaps=gaps)


def _reruns(scope: Scope) -> list[Event]:
    """Each re-run once, though it is an event of every incident that it is tied to."""
    return list({e.message_id: e for e in scope.events if e.label == "ci_retrigger"}.values())


def _rerun_pulls(scope: Scope) -> list[RerunPull]:
    reported = {thread for incident in scope.incidents for thread in scope.threads_of(incident)}
    remarked = set()
    for event in scope.events:
        threads = [scope.thread(event.repo, name) for name in (event.thread, *event.hit_threads)]
        if event.incident_id:
            reported.update(filter(None, threads))
        if event.label == "flaky_report":
            remarked.add(threads[0])
    rows = [
        _rerun_pull(pull, in_order(events), pull in reported, pull in remarked)
        for pull, events in grouped(
            _reruns(scope), lambda e: scope.thread(e.repo, e.thread)
        ).items()
        if pull and pull.thread_kind == "pull" and pull.opened_at in scope.period
    ]
    return sorted(rows, key=lambda row: (-row.reruns, row.repo or "", row.thread))


def _rerun_pull(pull: Thread, reruns: list[Event], reported: bool, remarked: bool) -> RerunPull:
    first, merged_at = reruns[0].occurred_at, pull.ended_at if pull.state == "merged" else None
    days = days_between(first, merged_at) if first and merged_at and first <= merged_at else None
    return RerunPull(
        repo=pull.repo,
        thread=pull.thread,
        reruns=len(reruns),
        by_bots=sum(event.is_bot for event in reruns),
        jobs=tuple(sorted({job for event in reruns for job in event.jobs})),
        opened_at=pull.opened_at,
        hours_to_merge=None if days is None else days * 24,
        reported=reported,
        called_flaky=remarked,
        title=pull.title,
        url=pull.url,
    )


def _pulls_opened(scope: Scope, per: Unit) -> Counter[datetime | None]:
    stored = Counter[datetime | None]()
    outside = Counter[datetime | None]()
    repos = {month.repo for month in scope.activity}
    for pull in scope.threads:
        if pull.thread_kind == "pull" and pull.repo in repos:
            month = pull.opened_at and start_of("month", pull.opened_at)
            (stored if pull.opened_at in scope.period else outside)[month] += 1
    # Pull requests that were counted but not stored are known only by their month.
    counted = Counter[datetime | None]()
    for activity in scope.activity:
        if activity.dropped and activity.month in scope.period:
            counted[activity.month] += activity.pulls
    pulls = Counter[datetime | None]()
    for month, count in (stored | (counted - outside)).items():
        pulls[month and start_of(per, month)] += count
    return pulls


def _cost(start: datetime | None, pulls: int, rerun: list[RerunPull], gap: bool) -> Cost:
    reruns = sum(pull.reruns for pull in rerun)
    hours = [pull.hours_to_merge for pull in rerun if pull.hours_to_merge is not None]
    return Cost(
        period=start,
        pulls=pulls,
        pulls_rerun=len(rerun),
        share_rerun=ratio(len(rerun), pulls),
        reruns=reruns,
        reruns_per_pull=ratio(reruns, pulls),
        median_hours_to_merge=median(hours) if hours else None,
        pulls_unreported=sum(not pull.reported for pull in rerun),
        gap=gap,
    )
