"""Heat maps. Darker is more, so they need no colour vision."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap

from flakymine.analysis.scope import UNKNOWN
from flakymine.analysis.trends import message_volume
from flakymine.core.periods import starts_between
from flakymine.views import palette
from flakymine.views.charts.canvas import (
    Panel,
    label_periods,
    sample_note,
    shade_gaps,
    whole_numbers,
)
from flakymine.views.wording import one_line

_MOST_JOBS = 10
_MOST_NUMBERED_COLUMNS = 24
_MOST_LEVEL_LABELS = 5
_SHADES = LinearSegmentedColormap.from_list("blues", ["#d7e8f5", palette.SKY, "#084a7a"])
_ASKERS = {"person": "asked by people", "bot": "asked by bots"}


def rerun_jobs(panel: Panel, answer: pd.DataFrame) -> None:
    gaps = {month for month, count in message_volume(panel.scope, "month").items() if not count}
    answer = answer.fillna({"job": "(no job named)"})
    months = answer["month"].dropna()
    starts = list(starts_between("month", months.min(), months.max())) if len(months) else []
    columns = {start: x for x, start in enumerate(starts)}
    answer = answer.assign(x=[columns.get(month, len(starts)) for month in answer["month"]])
    periods = starts if len(months) == len(answer) else [*starts, None]
    grids = {}
    for asker, rows in answer.groupby("asked_by"):
        grid = rows.pivot_table("reruns", "job", "x", "sum").reindex(columns=range(len(periods)))
        grids[_ASKERS[str(asker)]] = grid.loc[grid.sum(axis=1).nlargest(_MOST_JOBS).index]
    grids = dict(sorted(grids.items(), reverse=True))
    heights = [len(grid) for grid in grids.values()]
    note = sample_note(answer["reruns"].sum(), "job re-run")
    note += f" Shown: the first {_MOST_JOBS} jobs." * (answer["job"].nunique() > _MOST_JOBS)
    note += " Grey: a gap in the archive." * bool(gaps)
    chart = panel.begin(note, height=1.4 + 0.3 * len(grids) + 0.26 * sum(heights))
    panels = chart.subplots(len(grids), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (name, grid) in zip(panels, grids.items(), strict=True):
        mesh = _heat_map(axes, grid, answer["reruns"].max())
        shade_gaps(axes, [start in gaps for start in periods])
        axes.set_title(name, loc="left", size=9, pad=3)
    label_periods(panels[-1], periods, "month")
    if len(periods) > _MOST_NUMBERED_COLUMNS:
        chart.colorbar(mesh, ax=panels, label="re-runs", ticks=whole_numbers(), aspect=12)


def causes(panel: Panel, answer: pd.DataFrame) -> None:
    grid = answer.pivot_table("incidents", "cause", "remedy", "sum", sort=False)
    remedies = grid.sum().sort_values(ascending=False, kind="stable").index
    grid = grid.loc[answer["cause"].unique(), sorted(remedies, key=lambda name: name == "none")]
    note = sample_note(
        answer["incidents"].sum(), "incident", answer["left_out"].max(), "undated or not flaky"
    )
    note += " A cause is what the threads say. Remedy none: nothing was done; unknown: not said."
    chart = panel.begin(note, height=1.6 + 0.24 * max(len(grid), 3))
    axes = chart.add_subplot()
    # "unknown" is often the largest, and would leave the rest pale.
    stated = answer["incidents"][answer["cause"] != UNKNOWN].to_numpy()
    _heat_map(axes, grid.rename(lambda cause: cause.replace("_", " ")), stated.max(initial=1))
    axes.set_xticks(range(grid.shape[1]), [name.replace("_", " ") for name in grid], size=8)
    if grid.shape[1] > _MOST_LEVEL_LABELS:
        for label in axes.get_xticklabels():
            label.set(rotation=30, ha="right", rotation_mode="anchor")
    axes.set_xlabel("remedy")


def _heat_map(axes: Axes, grid: pd.DataFrame, darkest: float) -> QuadMesh:
    values = grid.to_numpy(dtype=float)
    edges = np.arange(grid.shape[1] + 1) - 0.5, np.arange(len(grid) + 1) - 0.5
    mesh = axes.pcolormesh(*edges, values, cmap=_SHADES, vmin=0, vmax=darkest)
    if grid.shape[1] <= _MOST_NUMBERED_COLUMNS:
        axes.vlines(edges[0], -0.5, len(grid) - 0.5, color=palette.GRID, linewidth=0.8)
    axes.hlines(edges[1], -0.5, grid.shape[1] - 0.5, color=palette.GRID, linewidth=0.8)
    axes.set_yticks(range(len(grid)), [one_line(name, 28) for name in grid.index])
    axes.set_ylim(len(grid) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    if grid.shape[1] <= _MOST_NUMBERED_COLUMNS:
        for y, x in np.argwhere(values > 0):
            colour = palette.PAPER if values[y, x] > darkest * 0.65 else palette.INK
            axes.text(x, y, f"{values[y, x]:.0f}", ha="center", va="center", size=8, color=colour)
    return mesh
