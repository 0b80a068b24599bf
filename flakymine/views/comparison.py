"""The comparison of projects, rounded as a paper would print it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flakymine.analysis.comparison import RECURRENCE_DAYS, Comparison
from flakymine.analysis.frames import from_frame
from flakymine.analysis.scope import UNKNOWN
from flakymine.views.wording import one_line

if TYPE_CHECKING:
    import pandas as pd

_HEADERS = [
    "Project",
    "Threads",
    "Incidents",
    "Per 1,000 threads",
    "Fixed (95%)",
    "Median days to fix (95%)",
    "Of n timed",
    f"Back in {RECURRENCE_DAYS} days",
    "Re-runs per pull request",
]


def comparison_table(answer: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """The headings and the cells."""
    has_periods = "period" in answer
    rows = from_frame(Comparison, answer if has_periods else answer.assign(period=None))
    return _HEADERS, [_cells(row, has_periods) for row in rows]


def _cells(row: Comparison, has_periods: bool) -> list[str]:
    period = f" {row.period:%Y-%m}" if row.period else " undated" * has_periods
    shares = (
        _shown(s, ".0%") for s in (row.share_fixed, row.share_fixed_low, row.share_fixed_high)
    )
    fixed = "{} ({} to {})".format(*shares)
    median = "not reached" if row.timed else "-"
    if row.median_days_to_fix is not None:
        interval = f"{_shown(row.median_low, '.1f')} to {_shown(row.median_high, '.1f', '∞')}"
        median = f"{row.median_days_to_fix:.1f} ({interval})"
    return [
        one_line(row.repo or UNKNOWN, 60) + period,
        f"{row.threads:,}",
        f"{row.incidents:,}",
        _shown(row.incidents_per_1000_threads, ",.1f"),
        fixed if row.incidents else "-",
        median,
        f"{row.timed:,}",
        f"{row.recurred:,} of {row.fixes_followed:,}",
        f"{row.reruns_per_pull:.2g} ({row.reruns:,} in {row.pulls:,})" if row.pulls else "-",
    ]


def _shown(number: float | None, style: str, missing: str = "-") -> str:
    return missing if number is None else format(number, style)
