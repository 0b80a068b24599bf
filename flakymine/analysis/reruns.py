"""What re-running CI costs, whether or not anyone named a test."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import TYPE_CHECKING, Literal

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.history import in_order
from flakymine.analysis.scope import Project, Scope, ThreadRow, grouped
from flakymine.analysis.trends import message_volume, threads_opened
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import Event
from flakymine.core.periods import LATEST, Unit, days_between, start_of, starts_between

if TYPE_CHECKING:
    import pandas as pd

CostUnit = Literal[Unit, "pull"]


@dataclass(frozen=True, slots=True)
class RerunPull:
    repo: Project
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
        return to_frame(RerunPull, rerun_pulls(scope))
    pulls = threads_opened(scope, per, "pulls")
    rerun = grouped(rerun_pulls(scope), lambda p: p.opened_at and start_of(per, p.opened_at))
    gaps = {start for start, messages in message_volume(scope, per).items() if not messages}
    dated = list(filter(None, pulls))
    between = starts_between(per, min(dated), max(dated)) if dated else ()
    starts = sorted({*pulls, *between}, key=lambda start: start or LATEST)
    rows = [_cost(start, pulls[start], rerun.get(start, []), start in gaps) for start in starts]
    return to_frame(Cost, rows)


def unreported_reruns(scope: Scope) -> pd.DataFrame:
    pulls = (pull for pull in rerun_pulls(scope) if not pull.reported)
    return to_frame(RerunPull, pulls).drop(columns="reported")


def rerun_jobs(scope: Scope) -> pd.DataFrame:
    counts = Counter(
        (e.occurred_at and start_of("month", e.occurred_at), job, "bot" if e.is_bot else "person")
        for e in _reruns(scope)
        if e.occurred_at in scope.period_of(e.project)
        for job in e.jobs or (None,)
    )
    rows = [JobMonth(*key, reruns) for key, reruns in counts.items()]
    rows.sort(key=lambda row: (row.month or LATEST, -row.reruns, row.job or "", row.asked_by))
    return to_frame(JobMonth, rows)


def _reruns(scope: Scope) -> list[Event]:
    """Each re-run once, though it is an event of every incident that it is tied to."""
    return list({e.message_id: e for e in scope.events if e.label == "ci_retrigger"}.values())


def rerun_pulls(scope: Scope) -> list[RerunPull]:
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
        if pull and pull.thread_kind == "pull" and pull.opened_at in scope.period_of(pull.project)
    ]
    return sorted(rows, key=lambda row: (-row.reruns, row.repo or "", row.thread))


def _rerun_pull(pull: ThreadRow, reruns: list[Event], reported: bool, remarked: bool) -> RerunPull:
    first, merged_at = reruns[0].occurred_at, pull.ended_at if pull.state == "merged" else None
    days = days_between(first, merged_at) if first and merged_at and first <= merged_at else None
    return RerunPull(
        repo=pull.project,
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
