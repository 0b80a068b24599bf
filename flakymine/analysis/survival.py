"""How long incidents last, and whether their fixes hold."""

from __future__ import annotations

import math
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.scope import UNKNOWN, UNRESOLVED, Scope, grouped
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import Incident
from flakymine.core.periods import days_between
from flakymine.core.records import thread_key

if TYPE_CHECKING:
    import pandas as pd

Milestone = Literal["mitigation", "fix"]
Stratum = Literal["repo", "cause", "owner", None]

HORIZONS = (30, 90, 365)


@dataclass(frozen=True, slots=True)
class SurvivalStep:
    group: str
    milestone: Milestone
    days: float
    at_risk: int
    reached: int
    censored: int
    waiting: float
    low: float | None
    high: float | None
    n: int
    threads: int
    left_out: int
    median_days: float | None
    median_low: float | None
    median_high: float | None
    log_rank_p: float | None


@dataclass(frozen=True, slots=True)
class Durability:
    remedy: str
    within_days: int
    fixes: int
    recurred: int
    share: float | None
    low: float | None
    high: float | None
    too_recent: int
    left_out: int


class Wait(NamedTuple):
    days: float
    reached: bool
    source: str = ""
    """The thread that reported it. The waits of its several tests are not independent."""


class Point(NamedTuple):
    days: float
    waiting: float
    low: float
    high: float


class Median(NamedTuple):
    """None where the curve, or that edge of its band, never comes down to a half."""

    days: float | None
    low: float | None
    high: float | None


class Fix(NamedTuple):
    age: float
    held_for: float | None


def time_to_fix(scope: Scope, by: Stratum) -> pd.DataFrame:
    check_choice("by", by, Stratum)
    incidents = [*scope.opened_in_period(), *scope.undated()]
    groups = grouped(incidents, lambda incident: _stratum(scope, incident, by) or UNKNOWN)
    rows = []
    for milestone in get_args(Milestone):
        timed = {group: waits(scope, members, milestone) for group, members in groups.items()}
        for group, own in timed.items():
            left_out = len(groups[group]) - len(own)
            rows += _steps(group, milestone, own, left_out, log_rank(timed, group))
    return to_frame(SurvivalStep, sorted(rows, key=lambda row: row.group))


def fix_durability(scope: Scope) -> pd.DataFrame:
    fixed = [
        incident
        for incident in scope.incidents
        if incident.status == "fixed"
        and (incident.ended_at is None or incident.ended_at in scope.period_of(incident.project))
    ]
    followed = follow_fixes(scope, fixed)
    remedies = grouped(fixed, lambda incident: incident.remedy or UNKNOWN)
    rows: list[Durability] = []
    for remedy, incidents in [("all", fixed), *sorted(remedies.items())]:
        if fixes := [followed[i.id] for i in incidents if i.id in followed]:
            rows += (_durability(remedy, fixes, days, len(incidents)) for days in HORIZONS)
    return to_frame(Durability, rows)


def waits(scope: Scope, incidents: Iterable[Incident], milestone: Milestone) -> list[Wait]:
    """The shortest first, of those incidents that have a waiting time."""
    return sorted(wait for i in incidents if (wait := _wait(scope, i, milestone)))


def kaplan_meier(waits: Sequence[Wait]) -> list[Point]:
    from scipy.stats import ecdf

    if not waits:
        return []
    curve = ecdf(_censored(waits)).sf
    with warnings.catch_warnings():
        # The interval is undefined, and so null, where the curve is at 0 or 1.
        warnings.simplefilter("ignore", RuntimeWarning)
        band = curve.confidence_interval(method="log-log")
    columns = curve.quantiles, curve.probabilities, band.low.probabilities, band.high.probabilities
    return [Point(*map(float, point)) for point in zip(*columns, strict=True)]


def median(curve: Sequence[Point]) -> Median:
    """With Brookmeyer and Crowley's interval: where the edges of the band reach a half."""

    def first_day(shares: Iterable[float]) -> float | None:
        reached = (p.days for p, share in zip(curve, shares, strict=True) if share <= 0.5 + 1e-9)
        return next(reached, None)

    return Median(
        first_day(point.waiting for point in curve),
        first_day(point.waiting if math.isnan(point.low) else point.low for point in curve),
        first_day(point.high for point in curve),
    )


def log_rank(groups: Mapping[Any, Sequence[Wait]], group: object) -> float | None:
    """The p-value of one group against all the others together."""
    from scipy.stats import logrank

    others = [wait for name, waits in groups.items() if name != group for wait in waits]
    if not (groups[group] and others):
        return None
    with warnings.catch_warnings():
        # Without a fix while both are at risk, there is no variance and the answer is null.
        warnings.simplefilter("ignore", RuntimeWarning)
        return float(logrank(_censored(groups[group]), _censored(others)).pvalue)


def follow_fixes(scope: Scope, incidents: Iterable[Incident]) -> dict[str, Fix]:
    """The dated fixes of named tests, by incident. An unnamed flake could come back unseen."""
    fixes = {}
    for incident in incidents:
        age = days_between(incident.ended_at, scope.watched_until.get(incident.project))
        gaps = [days_between(incident.ended_at, r.opened_at) for r in scope.recurrences(incident)]
        dated = [gap for gap in gaps if gap is not None]
        is_followed = incident.status == "fixed" and incident.test_id and len(dated) == len(gaps)
        if is_followed and age is not None:
            fixes[incident.id] = Fix(age, min(dated, default=None))
    return fixes


def recurrence(fixes: Iterable[Fix], days: int) -> tuple[int, int]:
    """How many failed within so many days, of how many that are old enough to tell."""
    # A young fix is left out even if it has already failed: counting only those would be biased.
    old = [fix for fix in fixes if fix.age >= days]
    return sum(fix.held_for is not None and fix.held_for <= days for fix in old), len(old)


def wilson(part: int, whole: int) -> tuple[float | None, float | None]:
    """The 95% interval of a share."""
    from scipy.stats import binomtest

    low, high = binomtest(part, whole).proportion_ci(method="wilson") if whole else (None, None)
    return low, high


def _stratum(scope: Scope, incident: Incident, by: Stratum) -> str | None:
    if by == "owner":
        return scope.owner_of(incident)
    return {"repo": incident.project, "cause": incident.cause, None: "all"}[by]


def _wait(scope: Scope, incident: Incident, milestone: Milestone) -> Wait | None:
    # An incident known only from its fix has no waiting time, and would pull the curve to zero.
    # So would one whose report has no date, as it then opens at the date of a later step.
    reports = (event for event in scope.events_of(incident) if event.label == "flaky_report")
    is_dated = all(report.occurred_at for report in reports)
    if not (incident.reports and is_dated) or incident.status == "not_flaky":
        return None
    if milestone == "mitigation" and (incident.mitigated_at or incident.status == "disabled"):
        end, reached = incident.mitigated_at, True
    elif incident.status in UNRESOLVED:
        end, reached = scope.ends.get(incident.project), False
    else:
        end, reached = incident.ended_at, incident.status == "fixed"
    days = days_between(incident.opened_at, end)
    source = thread_key(incident.repo, incident.threads[0]) if incident.threads else incident.id
    return None if days is None else Wait(days, reached, source)


def _censored(waits: Sequence[Wait]) -> Any:
    from scipy.stats import CensoredData

    return CensoredData.right_censored([w.days for w in waits], [not w.reached for w in waits])


def _steps(
    group: str, milestone: Milestone, waits: list[Wait], left_out: int, p: float | None
) -> list[SurvivalStep]:
    curve, counts = kaplan_meier(waits), Counter(wait[:2] for wait in waits)
    middle, threads = median(curve), len({wait.source for wait in waits})
    return [
        SurvivalStep(
            group,
            milestone,
            days,
            at_risk=len(waits) - bisect_left(waits, Wait(days, False)),
            reached=counts[days, True],
            censored=counts[days, False],
            waiting=waiting,
            low=low,
            high=high,
            n=len(waits),
            threads=threads,
            left_out=left_out,
            median_days=middle.days,
            median_low=middle.low,
            median_high=middle.high,
            log_rank_p=p,
        )
        for days, waiting, low, high in curve
    ]


def _durability(remedy: str, fixes: list[Fix], days: int, total: int) -> Durability:
    recurred, old = recurrence(fixes, days)
    share, interval = ratio(recurred, old), wilson(recurred, old)
    return Durability(
        remedy, days, old, recurred, share, *interval, len(fixes) - old, total - len(fixes)
    )
