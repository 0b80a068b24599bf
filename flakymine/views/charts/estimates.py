"""Charts of estimates with their intervals: time to a fix, durability, projects compared."""

from __future__ import annotations

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from flakymine.analysis.scope import UNKNOWN
from flakymine.analysis.survival import HORIZONS
from flakymine.core.plurals import counted
from flakymine.views import palette
from flakymine.views.charts.canvas import Panel, legend_above, name_rows, sample_note
from flakymine.views.wording import duration, one_line

_COLOURS = (palette.BLUE, palette.GREEN, palette.VERMILLION, palette.PURPLE, palette.MUTED)
_DASHES = ("--", "-", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MOST_COMPARED = 30
_DAYS = (0, 1, 7, 30, 90, 365, 1095, 3650)


def time_to_fix(panel: Panel, answer: pd.DataFrame) -> None:
    timed = answer[answer["milestone"] == "fix"].groupby("group")["n"].max().sum()
    left_out = len(panel.scope.opened_in_period()) + len(panel.scope.undated()) - timed
    note = sample_note(timed, "incident", left_out, "undated, unreported or not flaky")
    threads = answer[answer["milestone"] == "fix"].groupby("group")["threads"].max().sum()
    note += f" They come from {counted(threads, 'thread')}." * int(threads < timed)
    note += " Kaplan-Meier; ticks: unfinished, or closed without a fix."
    if by := panel.options.get("by"):
        groups = answer[answer["milestone"] == "fix"].groupby("group")
        largest = groups["at_risk"].max().nlargest(len(_COLOURS)).index
        curves = {one_line(name, 22): groups.get_group(name) for name in largest}
        panel.title = f"Time to a fix, by {by}"
        note += " Log-rank: each against all the others."
        note += f" The largest {len(curves)} of {len(groups)}." if len(groups) > len(curves) else ""
    else:
        curves = {str(name): rows for name, rows in answer.groupby("milestone", sort=False)}
        note += " Bands: 95% intervals."
        shapes = [curve[["days", "waiting"]].to_numpy().tolist() for curve in curves.values()]
        if len(shapes) > 1 and shapes[0] == shapes[1]:
            curves = {"fix": curves["fix"]}
            note += "\nNothing was mitigated before its fix."
    chart = panel.begin(note, height=3.7 + 0.34 * len(curves))
    axes, table = chart.subplots(2, height_ratios=(12, len(curves) + 0.5))
    longest = max(answer["days"].max(), 1) * 1.15
    ticks = [days for days in _DAYS if days <= longest]
    for part in (axes, table):
        # Most fixes take days and some take years.
        part.set_xscale("symlog", linthresh=1, linscale=0.35)
        part.set_xlim(-0.15, longest)
        part.minorticks_off()
    for style, (name, curve) in enumerate(curves.items()):
        _curve(axes, f"{name}: {_summary(curve)}", curve, style, band=not by)
        for days in ticks:
            at_risk = curve["at_risk"][curve["days"] >= days].to_numpy().max(initial=0)
            table.text(days, style, f"{at_risk:,}", ha="center", va="center", size=8)
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.set(
        ylim=(0, 1.03),
        xlabel="days since the first report (log scale)",
        ylabel="incidents still waiting",
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    legend_above(axes, columns=1)
    _frame_table(table, list(curves))


def fix_durability(panel: Panel, answer: pd.DataFrame) -> None:
    total = answer.iloc[0]
    fixes = total["fixes"] + total["too_recent"]
    note = sample_note(fixes, "fixed incident", total["left_out"], "unnamed or undated")
    note += " Each horizon counts those old enough to tell. Lines: 95% intervals."
    if answer["remedy"].nunique() == 2:  # The total of one remedy would repeat it.
        answer = answer[answer["remedy"] != "all"]
    remedies = answer["remedy"].unique().tolist()
    axes = panel.rows(note, [remedy.replace("_", " ") for remedy in remedies], 0.5)
    for style, days in enumerate(HORIZONS):
        rows = answer[answer["within_days"] == days]
        ys = [remedies.index(remedy) + (style - 1) * 0.27 for remedy in rows["remedy"]]
        colour = _COLOURS[style]
        axes.hlines(ys, rows["low"], rows["high"], color=colour, linewidth=1.2, alpha=0.6)
        axes.plot(rows["share"], ys, "os^"[style], color=colour, markersize=5, label=f"{days} days")
        for y, recurred, fixes in zip(ys, rows["recurred"], rows["fixes"], strict=True):
            text = f"{recurred} of {fixes}" if fixes else "too recent"
            axes.text(1.05, y, text, va="center", size=7.5, color=palette.MUTED)
    axes.set(
        xlim=(-0.03, 1.03), xticks=(0, 0.25, 0.5, 0.75, 1), xlabel="flaky again within that time"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    for row in range(1, len(remedies)):
        axes.axhline(row - 0.5, color=palette.FAINT, linewidth=0.6)
    legend_above(axes)


def compare(panel: Panel, answer: pd.DataFrame) -> None:
    shown = answer.nlargest(_MOST_COMPARED, "incidents").sort_index()
    names = shown["repo"].fillna(UNKNOWN)
    if per := panel.options.get("per"):
        names += " " + shown["period"].dt.strftime("%Y" if per == "year" else "%Y-%m").fillna(
            "undated"
        )
    note = sample_note(
        answer["incidents"].sum(), "incident", answer.groupby("repo")["left_out"].max().sum()
    )
    note += f" The largest {len(shown)} of {len(answer):,} rows." * (len(answer) > len(shown))
    note += " Lines: 95% intervals; an arrow has no upper end."
    chart = panel.begin(note, 1.8 + 0.26 * max(len(shown), 2))
    rate, share, days = chart.subplots(1, 3, sharey=True)
    ys = pd.Series(range(len(shown)), index=shown.index)
    rate.barh(ys, shown["incidents_per_1000_threads"].fillna(0), 0.6, color=palette.BLUE)
    share.hlines(ys, shown["share_fixed_low"], shown["share_fixed_high"], color=palette.GREEN)
    share.plot(shown["share_fixed"], ys, "o", color=palette.GREEN, markersize=5)
    longest = max([1, *shown[["median_days_to_fix", "median_high"]].stack().dropna()]) * 1.3
    medians = shown[shown["median_days_to_fix"].notna()]
    rows, upper = ys[medians.index], medians["median_high"]
    days.hlines(rows, medians["median_low"], upper.fillna(longest), color=palette.INK)
    days.plot([longest] * upper.isna().sum(), rows[upper.isna()], ">", color=palette.INK, ms=4)
    days.plot(medians["median_days_to_fix"], rows, "s", color=palette.INK, markersize=4)
    for y in ys.drop(medians.index):
        words = " not reached" if shown["timed"].iloc[y] else " none timed"
        days.text(0, y, words, va="center", size=7.5, color=palette.MUTED)
    labels = [
        f"{one_line(n, 24)} (n={c:,})" for n, c in zip(names, shown["incidents"], strict=True)
    ]
    for axes in (days, share, rate):
        name_rows(axes, labels)
        axes.locator_params(axis="x", nbins=3)
    rate.set_xlabel("incidents per\n1,000 threads")
    share.set(xlabel="share fixed", xlim=(0, 1.05), xticks=(0, 0.5, 1))
    share.xaxis.set_major_formatter(PercentFormatter(1))
    days.set_xscale("symlog", linthresh=1, linscale=0.35)
    ticks = [tick for tick in (1, 10, 100, 1000) if tick <= longest]
    days.set_xticks(ticks, list(map(str, ticks)))
    days.minorticks_off()
    days.set(xlabel="median days to\na fix (log scale)", xlim=(0, longest * 1.2))


def _summary(curve: pd.DataFrame) -> str:
    n, median, p = curve.iloc[0][["n", "median_days", "log_rank_p"]]
    middle = "no median" if pd.isna(median) else f"median {duration(median)}"
    test = "" if pd.isna(p) else f", log-rank p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}"
    return f"n = {n:,}, {middle}{test}"


def _curve(axes: Axes, name: str, curve: pd.DataFrame, style: int, band: bool) -> None:
    colour = _COLOURS[style]
    days, waiting = [0, *curve["days"]], [1, *curve["waiting"]]
    axes.step(
        days,
        waiting,
        where="post",
        color=colour,
        linestyle=_DASHES[style],
        label=name,
        zorder=9 - style,
    )
    censored = curve[curve["censored"] > 0]
    axes.plot(censored["days"], censored["waiting"], "|", color=colour, markersize=6)
    if band:
        limits = curve["days"], curve["low"], curve["high"]
        axes.fill_between(*limits, step="post", color=colour, alpha=0.12, linewidth=0)


def _frame_table(table: Axes, names: list[str]) -> None:
    table.set_title("number at risk", loc="left", size=8, color=palette.MUTED, pad=2)
    table.set(xticks=[], ylim=(len(names) - 0.5, -0.5), frame_on=False)
    table.set_yticks(range(len(names)), names, size=8)
    table.tick_params(length=0, pad=12)
