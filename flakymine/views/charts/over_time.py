"""Charts with time along the bottom."""

from __future__ import annotations

from datetime import datetime

import pandas as pd

from flakymine.analysis.trends import OUTCOMES
from flakymine.core.periods import Unit
from flakymine.core.plurals import counted
from flakymine.views import palette
from flakymine.views.charts import rankings
from flakymine.views.charts.canvas import (
    Panel,
    fill,
    label_periods,
    legend_above,
    sample_note,
    shade_gaps,
    whole_numbers,
)

_LATE_MONTHS_SHOWN = 3


def outcomes(panel: Panel, answer: pd.DataFrame) -> None:
    count = answer["incidents"][answer["outcome"] != "duplicate"].sum()
    note = sample_note(count, "incident", answer["left_out"].max())
    axes = panel.begin(f"{note} Each duplicate thread counts once more.").add_subplot()
    per = panel.options.get("per", "quarter")
    starts = _starts(answer["period"].drop_duplicates())
    bottom = pd.Series(0, index=range(len(starts)))
    for style, outcome in enumerate(OUTCOMES):
        counts = answer["incidents"][answer["outcome"] == outcome].reset_index(drop=True)
        if counts.any():
            pattern = fill(palette.STATUS_COLOURS[outcome], style)
            axes.bar(bottom.index, counts, 0.8, bottom, label=outcome.replace("_", " "), **pattern)
            bottom = bottom + counts
    shade_gaps(axes, answer["gap"][answer["outcome"] == OUTCOMES[0]])
    label_periods(axes, starts, per)
    axes.set(xlabel=f"{per} opened", ylabel="incidents", ylim=(0, max(bottom.max(), 1) * 1.05))
    axes.yaxis.set_major_locator(whole_numbers())
    axes.grid(axis="y")
    legend_above(axes, columns=4)


def trend(panel: Panel, answer: pd.DataFrame) -> None:
    note = sample_note(answer["opened"].sum(), "incident", answer["left_out"].max())
    note += " Backlog: open or skipped. Months with few messages say little."
    late = answer["late_comments"]
    # Years of stray comments would squeeze the months that matter into a corner.
    if 0 < (full := (~late).sum()) < len(answer) - _LATE_MONTHS_SHOWN:
        left_out = counted(len(answer) - full - _LATE_MONTHS_SHOWN, "more month")
        note += f"\nNot shown: {left_out} with only late comments on older threads."
        answer = answer.head(full + _LATE_MONTHS_SHOWN)
    shaded = answer["gap"] | answer["late_comments"]
    chart = panel.begin(note, height=4.1)
    axes, volume = chart.subplots(2, sharex=True, height_ratios=(4, 1))
    xs = pd.RangeIndex(len(answer))
    opened, resolved = (answer[name].fillna(0).astype(int) for name in ("opened", "resolved"))
    axes.bar(xs, opened, 0.8, label="opened", **fill(palette.VERMILLION, 0))
    axes.bar(xs, -resolved, 0.8, label="resolved", **fill(palette.GREEN, 1))
    backlog = answer["backlog"].mask(answer["gap"])
    axes.plot(xs, backlog, color=palette.INK, marker="o", markersize=2.5, label="backlog")
    axes.axhline(0, color=palette.FAINT, linewidth=0.8)
    axes.yaxis.set_major_formatter(lambda value, _: f"{abs(value):,.0f}")
    volume.bar(xs, answer["messages"], 0.8, color=palette.FAINT)
    volume.yaxis.set_major_formatter("{x:,.0f}")
    for part, name, ticks in ((axes, "incidents", 8), (volume, "messages\na month", 2)):
        shade_gaps(part, shaded, "no new threads" if late.any() else "gap in the archive")
        part.set_ylabel(name)
        part.yaxis.set_major_locator(whole_numbers(ticks))
        part.grid(axis="y")
    label_periods(volume, _starts(answer["month"]), "month")
    legend_above(axes, columns=4)


def rerun_cost(panel: Panel, answer: pd.DataFrame) -> None:
    per = panel.options.get("per", "month")
    if per == "pull":
        rankings.rerun_pulls(panel, answer)
    elif answer["reruns"].any():
        _cost_over_time(panel, answer, per)
    else:
        panel.say("No pull request was re-run, as far as its messages tell")


def _cost_over_time(panel: Panel, answer: pd.DataFrame, per: Unit) -> None:
    note = sample_note(answer["pulls"].sum(), "pull request")
    note += f" By the {per} of opening. {rankings.RERUN_CAVEAT}"
    chart = panel.begin(note, height=4.4)
    panels = {
        "share_rerun": "pull requests with a re-run",
        "reruns_per_pull": "re-runs per pull request",
        "median_hours_to_merge": "hours from first re-run to merge (median)",
    }
    first, _, last = parts = chart.subplots(3, sharex=True)
    for axes, (column, name) in zip(parts, panels.items(), strict=True):
        axes.bar(range(len(answer)), answer[column].fillna(0), 0.8, color=palette.BLUE)
        axes.set_title(name, loc="left", size=9, pad=3)
        axes.set_ylim(0, answer[column].fillna(0).max() * 1.1 or 1)
        axes.locator_params(axis="y", nbins=3)
        axes.grid(axis="y")
        shade_gaps(axes, answer["gap"])
    first.yaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
    if answer["gap"].any():
        first.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, borderpad=0.1)
    label_periods(last, _starts(answer["period"]), per)


def _starts(column: pd.Series[pd.Timestamp]) -> list[datetime | None]:
    return [None if pd.isna(start) else start for start in column]
