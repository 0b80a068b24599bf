"""What an answer comes to, in one sentence. It is empty where the answer says nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from flakymine.analysis.scope import UNKNOWN
from flakymine.core.plurals import counted
from flakymine.views.wording import duration, one_line


def _compare(answer: pd.DataFrame) -> str:
    rates = answer.set_index(answer["repo"].fillna(UNKNOWN))["incidents_per_1000_threads"]
    if not answer["incidents"].any():
        return ""
    if rates.isna().all():
        return "No project has threads to count its incidents against."
    return f"Most incidents per 1,000 threads: {_leaders(rates.round(1))}."


def _trend(answer: pd.DataFrame) -> str:
    months = answer if answer["late_comments"].all() else answer[~answer["late_comments"]]
    if not (answer["backlog"].any() or answer["resolved"].any()):
        return ""
    now, earlier = months.iloc[-1], months["backlog"].shift(12).iloc[-1]
    then = "" if pd.isna(earlier) else f", against {earlier:,.0f} a year before"
    return f"The backlog was {counted(now['backlog'], 'incident')} in {now['month']:%B %Y}{then}."


def _outcomes(answer: pd.DataFrame) -> str:
    counts = answer.groupby("outcome")["incidents"].sum().drop("duplicate")
    steady = counts["not_flaky"]
    return (
        f"Of {counted(counts.sum() - steady, 'incident')}, {counts['fixed']:,} ended in a fix "
        f"and {counts['closed']:,} in a close without one."
    ) + f" Not flaky after all: {steady:,} more." * bool(steady)


def _time_to_fix(answer: pd.DataFrame) -> str:
    curve = answer[answer["milestone"] == "fix"]
    if curve.empty:
        return ""
    if curve["group"].nunique() > 1:
        differing = curve["group"][curve["log_rank_p"] < 0.05].unique()
        names = one_line(", ".join(differing), 200) or "none"
        return f"Projects whose curve differs from the rest (log-rank p < 0.05): {names}."
    reported = counted(curve["n"].iloc[0], "reported incident")
    if pd.isna(median := curve["median_days"].iloc[0]):
        return f"Of {reported}, too few were fixed to give a median time."
    return f"The median time to a fix is {duration(median)}, from {reported}."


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
    if placed.empty or placed.max() == 1:
        return ""
    return f"Of {counted(answer['incidents'].sum(), 'incident')}, most are in {_leaders(placed)}."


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


def _leaders(counts: pd.Series[float]) -> str:
    """The largest, or those that tie for it, with their count."""
    names = [one_line(str(name), 60) for name in counts.index[counts == counts.max()]]
    shown = " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1:,} others"
    return f"{shown} ({counts.max():,}{' each' if len(names) > 1 else ''})"


class Caption(NamedTuple):
    of: Callable[[pd.DataFrame], str]
    otherwise: str
    """Why there is nothing to say, where there is not."""


CAPTIONS = {
    "compare": Caption(_compare, "There are no incidents"),
    "trend": Caption(_trend, "No incident has the dates that it takes"),
    "outcomes": Caption(_outcomes, "There are no incidents"),
    "time_to_fix": Caption(_time_to_fix, "No incident has a dated report"),
    "fix_durability": Caption(
        _fix_durability, "No dated fix of a named test is old enough to tell"
    ),
    "causes": Caption(_causes, "No incident has a stated cause"),
    "hotspots": Caption(_hotspots, "No folder or suite has more than one incident"),
    "rerun_cost": Caption(_rerun_cost, "No pull request is known to have been re-run"),
    "rerun_jobs": Caption(_rerun_jobs, "No re-run names a job"),
}
