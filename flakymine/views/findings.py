"""What an answer comes to, in one sentence. It is empty where the answer says nothing."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd

from flakymine.analysis.patterns import UNKNOWN
from flakymine.core.plurals import counted
from flakymine.views.wording import duration, one_line


def _trend(answer: pd.DataFrame) -> str:
    months = answer if answer["late_comments"].all() else answer[~answer["late_comments"]]
    if not (answer["backlog"].any() or answer["resolved"].any()):
        return ""
    now, earlier = months.iloc[-1], months["backlog"].shift(12).iloc[-1]
    then = "" if pd.isna(earlier) else f", against {earlier:,.0f} a year before"
    return f"The backlog was {counted(now['backlog'], 'incident')} in {now['month']:%B %Y}{then}."


def _outcomes(answer: pd.DataFrame) -> str:
    counts = answer.groupby("outcome")["incidents"].sum().drop("duplicate")
    return (
        f"Of {counted(counts.sum(), 'incident')}, {counts['fixed']:,} ended in a fix "
        f"and {counts['closed']:,} in a close without one."
    )


def _time_to_fix(answer: pd.DataFrame) -> str:
    curve = answer[answer["milestone"] == "fix"]
    if curve.empty:
        return ""
    reported = counted(curve["at_risk"].max(), "reported incident")
    if (half := curve["days"][curve["waiting"] <= 0.5]).empty:
        return f"Of {reported}, too few were fixed to give a median time."
    return f"The median time to a fix is {duration(half.min())}, from {reported}."


def _fix_durability(answer: pd.DataFrame) -> str:
    told = answer[(answer["remedy"] == "all") & (answer["fixes"] > 0)]
    if told.empty:
        return ""
    days, fixes, recurred = told.iloc[-1][["within_days", "fixes", "recurred"]]
    return (
        f"Fixes that failed within {days} days: {recurred:,} of the {fixes:,} old enough to tell."
    )


def _causes(answer: pd.DataFrame) -> str:
    counts = answer.groupby("cause")["incidents"].sum()
    if (stated := counts.drop(UNKNOWN, errors="ignore")).empty:
        return ""
    return (
        f"A cause is stated for {stated.sum():,} of {counted(counts.sum(), 'incident')}, "
        f"most often {_leaders(stated)}."
    )


def _hotspots(answer: pd.DataFrame) -> str:
    placed = answer[answer["group"] != UNKNOWN].set_index("group")["incidents"]
    if len(placed) < 2 or placed.max() == 1:
        return ""
    return f"Most incidents: {_leaders(placed)}."


def _rerun_cost(answer: pd.DataFrame) -> str:
    pulls, rerun, unreported = answer[["pulls", "pulls_rerun", "pulls_unreported"]].sum()
    if not rerun:
        return ""
    return (
        f"CI was re-run on {rerun:,} of {counted(pulls, 'pull request')}. "
        f"No incident accounts for {unreported:,} of those."
    )


def _rerun_jobs(answer: pd.DataFrame) -> str:
    named = answer.groupby("job")["reruns"].sum()
    return "" if named.empty else f"Re-run most often: {_leaders(named)}."


def _leaders(counts: pd.Series[int]) -> str:
    """The largest, or those that tie for it, with their count."""
    names = [one_line(str(name), 60) for name in counts.index[counts == counts.max()]]
    shown = " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1:,} others"
    return f"{shown} ({counts.max():,}{' each' if len(names) > 1 else ''})"


FINDINGS: dict[str, Callable[[pd.DataFrame], str]] = {
    "trend": _trend,
    "outcomes": _outcomes,
    "time_to_fix": _time_to_fix,
    "fix_durability": _fix_durability,
    "causes": _causes,
    "hotspots": _hotspots,
    "rerun_cost": _rerun_cost,
    "rerun_jobs": _rerun_jobs,
}
