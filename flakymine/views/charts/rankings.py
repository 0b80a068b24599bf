"""Charts with a bar for each of the first rows of an answer."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from flakymine.analysis.backlog import RECENT_DAYS
from flakymine.analysis.changes import KINDS
from flakymine.analysis.closable import REASONS
from flakymine.analysis.scope import UNKNOWN
from flakymine.views import palette
from flakymine.views.charts.canvas import (
    ROW_NAME,
    Panel,
    fill,
    legend_above,
    sample_note,
)
from flakymine.views.wording import CHANGE_WORDS, path_end, reference, told_apart

RERUN_CAVEAT = "A click on a re-run button shows only in Actions runs."

_MOST_ROWS = 15
_COLOURS = (palette.VERMILLION, palette.BLUE, palette.GREEN, palette.MUTED)


def to_fix(panel: Panel, answer: pd.DataFrame) -> None:
    top, note = _top(answer, "test", "Mentions are not test runs.")
    axes = panel.rows(note, _test_names(top))
    recent = f"in the last {panel.options.get('recent_days', RECENT_DAYS):g} days"
    _stack(axes, {recent: top["recent"], "earlier or undated": top["occurrences"] - top["recent"]})
    _annotate(axes, top["occurrences"], top["occurrences"].astype(str))
    axes.set_xlabel("failures reported in its open incidents")


def changes(panel: Panel, answer: pd.DataFrame) -> None:
    counts = answer["change"].value_counts().reindex(KINDS, fill_value=0)
    axes = panel.rows(sample_note(len(answer), "change"), [CHANGE_WORDS[kind] for kind in KINDS])
    axes.barh(range(len(counts)), counts, height=0.7, color=palette.BLUE)
    _annotate(axes, counts.astype(float), counts.astype(str))
    axes.set_xlabel("changes")


def disabled_tests(panel: Panel, answer: pd.DataFrame) -> None:
    top, note = _top(answer, "test", "Forgotten: its issue is closed, or has long been quiet.")
    axes = panel.rows(note, _test_names(top))
    days, forgotten = top["days_disabled"], top["forgotten"]
    _stack(axes, {"forgotten": days.where(forgotten), "still tracked": days.mask(forgotten)})
    _annotate(axes, days, _days(days))
    axes.set_xlabel("days skipped")


def failure_rates(panel: Panel, answer: pd.DataFrame) -> None:
    rated = answer[answer["rate"].notna()]
    top, note = _top(rated, "test", "Lines: 95% intervals.")
    note += f" Left out: {len(answer) - len(rated):,} seen only in logs." * (
        len(answer) > len(rated)
    )
    axes = panel.rows(note, _test_names(top))
    rates, lows, highs = (top[name].astype(float) for name in ("rate", "low", "high"))
    axes.hlines(range(len(top)), lows, highs, color=palette.BLUE, linewidth=1)
    axes.plot(rates, range(len(top)), "o", color=palette.BLUE, markersize=4)
    _annotate(axes, highs, top["failures"].astype(str) + " of " + top["runs"].astype(str))
    axes.set_xlim(0, max([0.01, *highs]) * 1.3)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%" if share <= 1 else "")
    axes.set_xlabel("runs in which it failed")


def unreported_flakes(panel: Panel, answer: pd.DataFrame) -> None:
    top, note = _top(answer, "test", "Flaked: it also passed on the same code.")
    axes = panel.rows(note, _test_names(top))
    _stack(axes, {"flaked": top["flaky"], "failed": top["failed"]})
    failures = top["flaky"] + top["failed"]
    _annotate(axes, failures, failures.astype(str) + " of " + top["runs"].astype(str))
    axes.set_xlabel("runs")


def rerun_pulls(panel: Panel, answer: pd.DataFrame) -> None:
    top, note = _top(answer, "pull request", RERUN_CAVEAT)
    axes = panel.rows(note, _thread_names(top))
    _stack(axes, {"by people": top["reruns"] - top["by_bots"], "by bots": top["by_bots"]})
    _annotate(axes, top["reruns"], top["reruns"].astype(str))
    axes.set_xlabel("re-runs")


def hotspots(panel: Panel, answer: pd.DataFrame) -> None:
    placed = answer[answer["group"] != UNKNOWN]
    unknown = answer["incidents"].sum() - placed["incidents"].sum()
    by = panel.options.get("by", "directory")
    panel.title += f", by {by.replace('_', ' ')}"
    top = (answer if placed.empty else placed).head(_MOST_ROWS)
    note = sample_note(
        answer["incidents"].sum(), "incident", answer["left_out"].max(), "undated or not flaky"
    )
    note += f" Not placed: {unknown:,}. In brackets: the running share."
    note += f" The first {len(top)} of {len(placed):,} groups." * (len(placed) > len(top))
    names = top["group"]
    if answer["repo"].nunique() > 1 and by != "repo":
        names = top["repo"].fillna("").str.rpartition("/")[2] + " " + names
    axes = panel.rows(note, [path_end(name, ROW_NAME) for name in names])
    axes.barh(range(len(top)), top["incidents"], height=0.7, color=palette.BLUE)
    shares = top["cumulative_share"].map(" ({:.0%})".format).astype(str)
    _annotate(axes, top["incidents"], top["incidents"].astype(str) + shares)
    axes.set_xlabel("incidents")


def closable_issues(panel: Panel, answer: pd.DataFrame) -> None:
    top, note = _top(answer, "issue", "The surest first.")
    axes = panel.rows(note, _thread_names(top))
    days, reasons = top["days_quiet"], top["reason"]
    _stack(axes, {reason.replace("_", " "): days.where(reasons == reason) for reason in REASONS})
    _annotate(axes, days, _days(days))
    axes.set_xlabel("days since the last message")


def data_quality(panel: Panel, answer: pd.DataFrame) -> None:
    note = "How often the labels are right is measured by flakymine.evaluate."
    axes = panel.rows(note, answer["measure"].tolist())
    shares = answer["share"].fillna(0)
    axes.barh(range(len(answer)), shares, height=0.7, color=palette.BLUE)
    counts = answer["count"].map("{:,} of ".format) + answer["out_of"].map("{:,}".format)
    _annotate(axes, shares, counts)
    axes.set(xticks=(0, 0.5, 1), xlim=(0, max(1, shares.max() + 0.5)))
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _top(answer: pd.DataFrame, noun: str, note: str) -> tuple[pd.DataFrame, str]:
    cut = f" Shown: the first {_MOST_ROWS}." if len(answer) > _MOST_ROWS else ""
    return answer.head(_MOST_ROWS), f"{sample_note(len(answer), noun)}{cut} {note}"


def _test_names(rows: pd.DataFrame) -> list[str]:
    """Long names that start alike keep their ends."""
    plain = rows["test"].fillna(rows.get("title", "unnamed")).fillna("unnamed")
    names = pd.Series(told_apart(list(zip(plain, rows["test_id"].fillna(plain), strict=True))))
    is_long = (names.str.len() > ROW_NAME) & rows["test"].notna().to_numpy()
    alike = names.str[: ROW_NAME - 1].duplicated(keep=False) | names.str.contains("::")
    return names.mask(is_long & alike, names.str[:16] + "…" + names.str[17 - ROW_NAME :]).tolist()


def _thread_names(rows: pd.DataFrame) -> list[str]:
    return (rows["thread"].map(reference) + " " + rows["title"].fillna("")).tolist()


def _days(days: pd.Series[float]) -> pd.Series[str]:
    return days.map("{:,.0f}".format).where(days.notna(), "undated")


def _stack(axes: Axes, parts: Mapping[str, pd.Series[float]]) -> None:
    left = pd.Series(0.0, index=next(iter(parts.values())).index)
    for style, (label, part) in enumerate(parts.items()):
        if (lengths := part.fillna(0)).any():
            pattern = fill(_COLOURS[style], style)
            axes.barh(range(len(part)), lengths, 0.7, left, label=label, **pattern)
            left = left + lengths
    legend_above(axes, columns=2)


def _annotate(axes: Axes, lengths: pd.Series[float], texts: pd.Series[str]) -> None:
    """Write each text at its bar's end, and leave room for it."""
    for row, (length, text) in enumerate(zip(lengths.fillna(0), texts, strict=True)):
        axes.annotate(text, (length, row), (3, 0), textcoords="offset points", va="center", size=8)
    axes.set_xlim(0, max([1, *lengths.dropna()]) * (1.04 + 0.03 * max([1, *map(len, texts)])))
