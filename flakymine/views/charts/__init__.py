"""A chart for each question, drawn from the DataFrame that answers it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from flakymine.analysis.scope import UNKNOWN, Grouping, Scope
from flakymine.core.plurals import counted
from flakymine.views.charts import estimates, heat_maps, over_time, rankings
from flakymine.views.charts.canvas import Chart, Panel, stack_panels, styled
from flakymine.views.wording import one_line

CHARTS: dict[str, tuple[str, Callable[[Panel, pd.DataFrame], None]]] = {
    "to_fix": ("What to fix first", rankings.to_fix),
    "changes": ("What changed", rankings.changes),
    "disabled_tests": ("Tests that are still skipped", rankings.disabled_tests),
    "failure_rates": ("How often tests fail in CI", rankings.failure_rates),
    "unreported_flakes": ("Flakes that nobody has reported", rankings.unreported_flakes),
    "time_to_fix": ("Time to mitigation and to a fix", estimates.time_to_fix),
    "fix_durability": ("Fixes that did not hold", estimates.fix_durability),
    "compare": ("Projects compared", estimates.compare),
    "outcomes": ("How incidents end", over_time.outcomes),
    "trend": ("Incidents opened, resolved and left", over_time.trend),
    "rerun_cost": ("What re-runs cost", over_time.rerun_cost),
    "rerun_jobs": ("Jobs that are re-run most", heat_maps.rerun_jobs),
    "unreported_reruns": ("Re-runs that nobody reported", rankings.rerun_pulls),
    "hotspots": ("Where flakiness clusters", rankings.hotspots),
    "causes": ("Stated causes and their remedies", heat_maps.causes),
    "closable_issues": ("Open issues that look safe to close", rankings.closable_issues),
    "data_quality": ("What the numbers rest on", rankings.data_quality),
}

# These draw their groups in one panel.
_OVERLAID = ("time_to_fix", "hotspots", "compare")
_MOST_PANELS = 12


@styled
def draw_chart(question: str, answer: pd.DataFrame, scope: Scope, **options: Any) -> Chart:
    """With `by`, a panel for each of the groups that have the most incidents."""
    title, draw = CHARTS[question]
    by = None if question in _OVERLAID else options.get("by")
    parts = _parts(title, answer, scope, by) if by else {}
    shown = dict(list(parts.items())[:_MOST_PANELS]) or {title: (answer, scope)}
    panels = [Panel(name, own, options) for name, (_, own) in shown.items()]
    with stack_panels(panels) as chart:
        for panel, (rows, own) in zip(panels, shown.values(), strict=True):
            if rows.empty:
                panel.say(why_empty(own))
            else:
                draw(panel, rows)
    if len(parts) > len(shown):
        chart.suptitle(f"The largest {len(shown)} of {len(parts):,} groups", size=9)
    return chart


def why_empty(scope: Scope, words: str = "Nothing to show") -> str:
    undated = sum(incident.opened_at is None for incident in scope.incidents)
    return words + (f". Without a date: {counted(undated, 'incident')}" * bool(undated))


def _parts(
    title: str, answer: pd.DataFrame, scope: Scope, by: Grouping
) -> Mapping[str, tuple[pd.DataFrame, Scope]]:
    groups = sorted(scope.split(by).items(), key=lambda group: -len(group[1].incidents))
    names = answer[by].fillna(UNKNOWN)
    return {
        f"{title}: {one_line(name or UNKNOWN, 40)}": (
            answer[names == (name or UNKNOWN)].reset_index(drop=True),
            own,
        )
        for name, own in groups
        if by != "repo" or name in scope.compared
    }
