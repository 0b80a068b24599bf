"""The figure that every chart is drawn on, and the parts that charts share."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import wraps
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import Any, ParamSpec, TypeVar

import matplotlib
from lxml import etree
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.gridspec import GridSpec
from matplotlib.ticker import MaxNLocator

from flakymine.analysis.scope import Scope
from flakymine.core.arguments import checked_path
from flakymine.core.errors import FlakymineError
from flakymine.core.files import write_file
from flakymine.core.periods import MONTHS_IN, Unit
from flakymine.core.plurals import counted
from flakymine.views import palette
from flakymine.views.wording import one_line

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx", "----")
ROW_NAME = 34
"""The most characters in the name of a row."""

_WIDTH_INCHES = 7.0
_NOTE_CHARACTERS_PER_INCH = 15.5
_MOST_PERIOD_LABELS = 8
_LABEL_STEPS = {"month": (1, 2, 3, 4, 6), "quarter": (1, 2, 4, 8), "year": (1, 2, 5, 10)}
_SVG = "{http://www.w3.org/2000/svg}"
# Without a date in it, the same study gives the same file.
_METADATA = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": palette.INK,
    "font.family": "sans-serif",
    "font.size": 9,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.facecolor": palette.PAPER,
    "axes.facecolor": palette.PAPER,
    "axes.edgecolor": palette.FAINT,
    "axes.labelcolor": palette.MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": palette.GRID,
    "xtick.color": palette.FAINT,
    "ytick.color": palette.FAINT,
    "xtick.labelcolor": palette.INK,
    "ytick.labelcolor": palette.INK,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.columnspacing": 1.2,
    "hatch.linewidth": 0.7,
    "svg.fonttype": "none",
    "svg.hashsalt": "flakymine",
    "pdf.fonttype": 42,
}


def styled(draw: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Apply our style for the length of one call, leaving the user's own plots alone."""

    @wraps(draw)
    def in_style(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        with matplotlib.rc_context(_STYLE):
            return draw(*args, **kwargs)

    return in_style


class Chart(Figure):
    """A matplotlib figure that shows itself in a notebook without pyplot."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._tips: dict[str, str] = {}

    def save(self, path: str | PathLike[str]) -> Path:
        """Write SVG, PNG or PDF, as the file's name says."""
        file = checked_path(path, "the chart's file")
        format = file.suffix.lower().removeprefix(".")
        if format not in _METADATA:
            raise FlakymineError(f"a chart is saved as .svg, .png or .pdf, not as {file.name}")
        return write_file(file, self.to_svg() if format == "svg" else self._render(format, dpi=200))

    def to_svg(self) -> bytes:
        with warnings.catch_warnings():
            # Text stays text, so the reader's fonts supply what matplotlib's font lacks.
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
            root = etree.fromstring(self._render("svg", dpi=96))
        for group in root.iter(f"{_SVG}g"):
            if tip := self._tips.get(group.get("id", "")):
                group.insert(0, title := etree.Element(f"{_SVG}title"))
                title.text = tip
        return etree.tostring(root, encoding="utf-8", xml_declaration=True)

    def explain(self, artist: Artist, tip: str, url: str | None) -> None:
        """Give an artist a tooltip and a link, which SVG keeps."""
        artist.set_url(url)
        if tip:
            artist.set_gid(name := f"explained-{len(self._tips)}")
            self._tips[name] = tip

    @styled
    def _render(self, format: str, dpi: int) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format=format, dpi=dpi, metadata=_METADATA[format])
        return buffer.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self._render("png", dpi=192), {"width": round(self.get_figwidth() * 96)}


@dataclass
class Panel:
    """The room for one answer's chart, and what the answer alone does not tell."""

    title: str
    scope: Scope
    options: Mapping[str, Any]
    figure: FigureBase = field(init=False)
    height: float = field(init=False)

    def begin(self, note: str, height: float = 3.6) -> FigureBase:
        lines = [line for part in note.splitlines() for line in wrap(part, self._note_width)]
        self.height = height + 0.14 * max(len(lines) - 1, 0)
        left: dict[str, Any] = {"x": 0.012, "horizontalalignment": "left"}
        self.figure.suptitle(self.title, size=11.5, weight="bold", **left)
        self.figure.supxlabel("\n".join(lines), size=8, color=palette.MUTED, **left)
        return self.figure

    def say(self, words: str) -> None:
        self.begin("", 1.2).text(0.5, 0.4, words, horizontalalignment="center", color=palette.MUTED)

    def rows(self, note: str, names: Sequence[str], row_height: float = 0.24) -> Axes:
        """Axes with a row for each name, the first at the top."""
        axes = self.begin(note, 1.7 + row_height * max(len(names), 2)).add_subplot()
        name_rows(axes, names)
        axes.xaxis.set_major_locator(whole_numbers())
        return axes

    @property
    def width(self) -> float:
        return float(self.options.get("inches", _WIDTH_INCHES))

    @property
    def _note_width(self) -> int:
        return round(self.width * _NOTE_CHARACTERS_PER_INCH)


@contextmanager
def stack_panels(panels: Sequence[Panel]) -> Iterator[Chart]:
    """A chart with the panels one above the other, each as high as it turns out to need."""
    chart = Chart(layout="constrained")
    grid = GridSpec(len(panels), 1, chart)
    for row, panel in enumerate(panels):
        panel.figure = chart.add_subfigure(grid[row]) if len(panels) > 1 else chart
    yield chart
    grid.set_height_ratios([panel.height for panel in panels])
    chart.set_size_inches(panels[0].width, sum(panel.height for panel in panels))


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [one_line(name, ROW_NAME) for name in names])
    axes.set_ylim(max(len(names), 2) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def sample_note(count: int, noun: str, left_out: int = 0, why: str = "with no date") -> str:
    """How many a chart rests on, and how many it cannot show."""
    return f"n = {counted(count, noun)}{f'; left out: {left_out:,} {why}' * bool(left_out)}."


def legend_above(axes: Axes, columns: int = 3) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.2)


def whole_numbers(most: int = 5) -> MaxNLocator:
    return MaxNLocator(most, steps=(1, 2, 5, 10), integer=True, min_n_ticks=1)


def fill(colour: str, style: int) -> dict[str, Any]:
    """A colour with a pattern of its own, for readers who cannot tell colours apart."""
    hatch = HATCHES[style % len(HATCHES)]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": palette.PAPER, "linewidth": 0}


def label_periods(axes: Axes, starts: Sequence[datetime | None], unit: Unit) -> None:
    """Name the periods that stand at 0, 1, 2... on the x axis; only some, if they are many."""
    dated = [start for start in starts if start]
    steps = (*_LABEL_STEPS[unit], *range(12, len(starts) + 12, 12))
    step = next(step for step in steps if len(dated) <= step * _MOST_PERIOD_LABELS)
    # Labels a year or more apart need no month.
    named: Unit = "year" if step * MONTHS_IN[unit] >= 12 else unit
    names = {
        x: _period_name(start, named)
        for x, start in enumerate(dated)
        if (start.year * 12 + start.month - 1) // MONTHS_IN[unit] % step == 0
    }
    if len(dated) < len(starts):
        names = {x: name for x, name in names.items() if x + step <= len(dated)}
        names[len(dated)] = "undated"
    axes.set_xticks(list(names), list(names.values()))
    margin = max(0.6, (5 - len(starts)) / 2)
    axes.set_xlim(-margin, len(starts) - 1 + margin)


def shade_gaps(axes: Axes, gaps: Iterable[bool], label: str = "gap in the archive") -> None:
    for x, gap in enumerate(gaps):
        if gap:
            axes.axvspan(x - 0.5, x + 0.5, color=palette.GRID, linewidth=0, zorder=0, label=label)
            label = ""


def _period_name(start: datetime, unit: Unit) -> str:
    within = {"month": f"{start:%b}\n", "quarter": f"Q{(start.month + 2) // 3}\n", "year": ""}
    return f"{within[unit]}{start.year}"
