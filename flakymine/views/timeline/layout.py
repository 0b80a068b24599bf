"""Where everything on a timeline goes. The page and the figure both paint this one drawing."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import wrap

from flakymine.analysis.history import History
from flakymine.views import palette
from flakymine.views.timeline import shapes
from flakymine.views.timeline.axis import Axis
from flakymine.views.timeline.lane import Lane, mark_of
from flakymine.views.timeline.shapes import Area, Drawing, Line, Mark, Text, text_width
from flakymine.views.wording import LABEL_WORDS, RESULT_WORDS, act_of, facts_of, one_line, status_of

_ROW = 20
_UNDATED_SHOWN = 15


def lay_out(histories: Sequence[History], width: float, *, headings: bool = True) -> Drawing:
    drawing = Drawing(width)
    axis = Axis.around(histories, width)
    dated = [history for history in histories if Axis.around([history], width)]
    for history in histories:
        if headings:
            _heading(drawing, history)
        if axis and history in dated:
            Lane(drawing, axis, history, tallest=10 if len(histories) == 1 else 4).draw()
            if history is dated[-1]:
                _tick_labels(drawing, axis.ticks())
        _undated(drawing, history)
        drawing.height += 10
    if not histories:
        drawing.texts.append(Text(0, 16, "Nothing to show", size=12))
    _legend(drawing, histories)
    return drawing


def _heading(drawing: Drawing, history: History) -> None:
    y = drawing.height + 20
    status = status_of(history)
    name = one_line(history.name, int((drawing.width - 90) / text_width("x", 17)))
    drawing.texts.append(Text(0, y, name, palette.INK, 15, bold=True))
    drawing.texts.append(Text(drawing.width, y, status, palette.INK, 12, "end", bold=True))
    for line in wrap(" · ".join(facts_of(history)), int(drawing.width / text_width("x"))):
        y += 17
        drawing.texts.append(Text(0, y, line))
    drawing.height = y + 10


def _tick_labels(drawing: Drawing, ticks: list[tuple[float, str, str]]) -> None:
    y = drawing.height
    drawing.lines.append(Line((0, y), (drawing.width, y), palette.FAINT))
    for x, label, context in ticks:
        drawing.lines.append(Line((x, y), (x, y + 4), palette.FAINT))
        drawing.texts.append(Text(x, y + 16, label, anchor="middle"))
        if context:
            half = text_width(context, 12) / 2
            inside = min(max(x, half), drawing.width - half)
            drawing.texts.append(Text(inside, y + 30, context, anchor="middle", bold=True))
    drawing.height += 32


def _undated(drawing: Drawing, history: History) -> None:
    steps = [step for step in history.steps if step.occurred_at is None]
    if not steps:
        return
    y = drawing.height + 16
    drawing.texts.append(Text(0, y, "Undated, in thread order:", bold=True))
    for step in steps[:_UNDATED_SHOWN]:
        y += _ROW
        words = f"{act_of(step)}: {history.quote(step)}".removesuffix(": ")
        room = int((drawing.width - 20) / text_width("x"))
        drawing.marks.append(mark_of(history, step, 8, y - 4))
        drawing.texts.append(Text(20, y, one_line(words, room), palette.INK))
    if len(steps) > _UNDATED_SHOWN:
        y += _ROW
        drawing.texts.append(Text(20, y, f"and {len(steps) - _UNDATED_SHOWN:,} more"))
    drawing.height = y + 6


def _legend(drawing: Drawing, histories: Sequence[History]) -> None:
    """Of only what is on the drawing."""
    steps = [step for history in histories for step in history.steps]
    labels = {step.label for step in steps}
    bands = {band.hatched: band.colour for band in drawing.bands}
    legend = _Legend(drawing)
    for label, symbol in shapes.SYMBOLS.items():
        if label in labels:
            drawing.marks.append(Mark(*legend.add(LABEL_WORDS[label]), symbol))
    outcomes = {result.outcome for h in histories for result in h.results if result.time}
    for outcome in sorted(outcomes):
        symbol = shapes.RESULT_SYMBOLS[outcome]
        drawing.marks.append(Mark(*legend.add(RESULT_WORDS[outcome]), symbol))
    if estimated := [step for step in steps if step.date_precision == "estimated"]:
        symbol = shapes.SYMBOLS[estimated[0].label]
        drawing.marks.append(Mark(*legend.add("hollow: date estimated"), symbol, hollow=True))
    for hatched, colour in sorted(bands.items(), reverse=True):
        x, y = legend.add("not running" if hatched else "gap in the archive")
        drawing.bands.append(Area(shapes.rectangle(x - 8, y - 7, x + 7, y + 7), colour, hatched))
    drawing.height += 4


class _Legend:
    """Entries set side by side below what is drawn so far, wrapping like words."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._x = 0.0
        drawing.height += _ROW

    def add(self, words: str) -> tuple[float, float]:
        """Set the words, and return the centre of the room for a symbol before them."""
        width = round(20 + text_width(words))
        if self._x + width > self._drawing.width:
            self._x = 0
            self._drawing.height += _ROW
        x, y = self._x, self._drawing.height - 8
        self._x += width + 10
        self._drawing.texts.append(Text(x + 20, y + 4, words))
        return x + 8, y
