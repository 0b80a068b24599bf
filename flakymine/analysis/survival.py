"""How long incidents last, and whether their fixes hold."""

from __future__ import annotations

import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from flakymine.analysis.frames import ratio, to_frame
from flakymine.analysis.scope import UNRESOLVED, Scope, grouped
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import Incident
from flakymine.core.periods import days_between

if TYPE_CHECKING:
    import pandas as pd

Milestone = Literal["mitigation", "fix"]
Stratum = Literal["repo", "cause", None]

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


class _Wait(NamedTuple):
    days: float
    reached: bool


class _Fix(NamedTuple):
    remedy: str
    age: float
    held_for: float | None


def time_to_fix(scope: Scope, by: Stratum) -> pd.DataFrame:
    check_choice("by", by, Stratum)
    # An incident known only from its fix has no waiting time, and would pull the curve to zero.
    # So would one whose report has no date, as it then opens at the date of a later step.
    undated = {
        e.incident_id for e in scope.events if e.label == "flaky_report" and not e.occurred_at
    }
    reported = [
        i
        for i in scope.opened_in_period()
        if i.reports and i.status != "not_flaky" and i.id not in undated
    ]
    groups = grouped(reported, lambda i: (getattr(i, by) or "unknown") if by else "all")
    rows = []
    for group in sorted(groups):
        for milestone in get_args(Milestone):
            waits = [wait for i in groups[group] if (wait := _wait(scope, i, milestone))]
            rows += _kaplan_meier(group, milestone, sorted(waits)) if waits else []
    return to_frame(SurvivalStep, rows, by=by)


def fix_durability(scope: Scope) -> pd.DataFrame:
    fixes = list(_fixes(scope))
    groups = [("all", fixes), *sorted(grouped(fixes, lambda fix: fix.remedy).items())]
    rows = [_durability(name, group, days) for name, group in groups if group for days in HORIZONS]
    return to_frame(Durability, rows)


def _wait(scope: Scope, incident: Incident, milestone: Milestone) -> _Wait | None:
    """None where a date that it would take is unknown."""
    fixed = incident.status == "fixed"
    if milestone == "mitigation" and (incident.mitigated_at or incident.status == "disabled"):
        end, reached = incident.mitigated_at, True
    elif incident.status in UNRESOLVED:
        end, reached = scope.ends.get(incident.repo), False
    else:
        end, reached = incident.ended_at, fixed
    days = days_between(incident.opened_at, end)
    return None if days is None else _Wait(days, reached)


def _kaplan_meier(group: str, milestone: Milestone, waits: list[_Wait]) -> list[SurvivalStep]:
    from scipy.stats import CensoredData, ecdf

    durations = [wait.days for wait in waits]
    curve = ecdf(CensoredData.right_censored(durations, [not wait.reached for wait in waits])).sf
    with warnings.catch_warnings():
        # The interval is undefined, and so null, where the curve is at 0 or 1.
        warnings.simplefilter("ignore", RuntimeWarning)
        interval = curve.confidence_interval(method="log-log")
    counts = Counter(waits)
    points = zip(
        curve.quantiles,
        curve.probabilities,
        interval.low.probabilities,
        interval.high.probabilities,
        strict=True,
    )
    return [
        SurvivalStep(
            group,
            milestone,
            days,
            at_risk=len(waits) - bisect_left(durations, days),
            reached=counts[_Wait(days, True)],
            censored=counts[_Wait(days, False)],
            waiting=waiting,
            low=low,
            high=high,
        )
        for days, waiting, low, high in points
    ]


def _fixes(scope: Scope) -> Iterator[_Fix]:
    """The dated fixes of named tests. An unnamed flake could come back unrecognised."""
    real = (incident for incident in scope.incidents if incident.status != "not_flaky")
    recurrences = grouped(real, lambda incident: incident.recurrence_of)
    for incident in scope.incidents:
        if not (incident.status == "fixed" and incident.test_id):
            continue
        age = days_between(incident.ended_at, scope.watched_until.get(incident.repo))
        gaps = [
            days_between(incident.ended_at, r.opened_at) for r in recurrences.get(incident.id, [])
        ]
        dated = [gap for gap in gaps if gap is not None]
        if age is not None and incident.ended_at in scope.period and len(dated) == len(gaps):
            yield _Fix(incident.remedy or "unknown", age, min(dated, default=None))


def _durability(remedy: str, fixes: list[_Fix], days: int) -> Durability:
    from scipy.stats import binomtest

    # A young fix is left out even if it has already failed: counting only those would be biased.
    old = [fix for fix in fixes if fix.age >= days]
    recurred = sum(fix.held_for is not None and fix.held_for <= days for fix in old)
    low, high = (
        binomtest(recurred, len(old)).proportion_ci(method="wilson") if old else (None, None)
    )
    share = ratio(recurred, len(old))
    return Durability(remedy, days, len(old), recurred, share, low, high, len(fixes) - len(old))
