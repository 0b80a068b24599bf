"""One test's lane: steps stacked above a line, results and incidents below it, skips behind."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import count

from flakymine.analysis.history import History
from flakymine.analysis.scope import grouped
from flakymine.core.incidents import Event
from flakymine.core.periods import EARLIEST, add_months, days_between
from flakymine.views import palette
from flakymine.views.timeline import shapes
from flakymine.views.timeline.axis import Axis
from flakymine.views.timeline.incidents import draw_incidents
from flakymine.views.timeline.shapes import Area, Drawing, Line, Mark, Text, text_width
from flakymine.views.wording import (
    act_of,
    dated,
    dated_result,
    duration,
    one_line,
    place_of,
    remarks_on,
    web_address,
)

_MARK_ROOM = 13
_RESULT_ROOM = 5
_LEVEL = 16
_PILE_WIDTH = 56
_LANDINGS = ("fix_merged", "test_disabled", "test_reenabled")
_ROUTINE = ("flaky_report", "ci_retrigger")


def mark_of(history: History, step: Event, x: float, y: float) -> Mark:
    when = dated(step.occurred_at, step.date_precision)
    tip = f"{when} {act_of(step)}{remarks_on(step)}\n{one_line(history.quote(step), 240)}"
    hollow = step.date_precision == "estimated"
    return Mark(x, y, shapes.SYMBOLS[step.label], hollow, tip, web_address(step.url))


@dataclass(frozen=True, slots=True)
class Lane:
    drawing: Drawing
    axis: Axis
    history: History
    tallest: int
    """How high reports and re-runs may pile up before the rest become a count."""

    def draw(self) -> None:
        drawing = self.drawing
        top = drawing.height
        drawing.height += 22 if self.history.skips else 4
        self._steps()
        line = drawing.height
        drawing.lines.append(Line((0, line), (drawing.width, line), palette.FAINT))
        drawing.lines[:0] = [Line((x, top), (x, line), palette.GRID) for x, *_ in self.axis.ticks()]
        self._results()
        draw_incidents(drawing, self.axis, self.history)
        self._gaps(top, drawing.height)
        self._skips(top, line)

    def _steps(self) -> None:
        placed, hidden = self._stacked()
        levels = max([2, *(level + 1 for _, _, level, _ in placed)]) + bool(hidden)
        line = self.drawing.height = self.drawing.height + levels * _LEVEL + 8
        for step, x, level, label in placed:
            y = line - 14 - level * _LEVEL
            estimated = step.date_precision == "estimated"
            self.drawing.lines.append(Line((x, y), (x, line), palette.FAINT, dotted=estimated))
            self.drawing.marks.append(mark_of(self.history, step, x, y))
            if label and self._fits_after(x, label):
                self.drawing.texts.append(Text(x + 10, y + 4, label, palette.INK))
            elif label:
                self.drawing.texts.append(Text(x - 10, y + 4, label, palette.INK, anchor="end"))
        y = line - 10 - (levels - 1) * _LEVEL
        for x, number in hidden.items():
            self.drawing.texts.append(Text(x, y, f"+{number:,}", anchor="middle"))

    def _results(self) -> None:
        """A row under the line. Results that would cover each other share a marker."""
        placed = [(self.axis.x(r.time), r) for r in self.history.results if r.time]
        piles = grouped(placed, lambda pair: (pair[0] // _RESULT_ROOM, pair[1].outcome))
        for (_, outcome), pile in sorted(piles.items()):
            x, last = pile[-1]
            more = f"\nand {len(pile) - 1:,} more near this time" * (len(pile) > 1)
            tip = f"{dated_result(last)}\n{one_line(last.error, 240)}{more}"
            y = self.drawing.height + 9
            symbol = shapes.RESULT_SYMBOLS[outcome]
            self.drawing.marks.append(Mark(x, y, symbol, tip=tip, url=web_address(last.url)))
        self.drawing.height += 12 * bool(piles)

    def _stacked(self) -> tuple[list[tuple[Event, float, int, str]], Counter[float]]:
        """Each step at its true time, on the lowest level that is free there."""
        placed = []
        hidden = Counter[float]()
        free_from: dict[int, float] = {}
        pile = -float(_PILE_WIDTH)
        steps = [(self.axis.x(s.occurred_at), s) for s in self.history.steps if s.occurred_at]
        for x, step in sorted(steps, key=lambda pair: pair[0]):
            label = place_of(step) if step.label in _LANDINGS else ""
            if label and step.detail == "reverted":
                label += " reverted"
            room = text_width(label) + 6 if label else 0
            left, right = (x, x + room) if self._fits_after(x, label) else (max(x - room, 0), x)
            level = next(n for n in count() if free_from.get(n, 0) <= left)
            if level >= self.tallest * (1 if step.label in _ROUTINE else 2):
                pile = pile if x - pile < _PILE_WIDTH else x
                hidden[pile] += 1
                continue
            free_from[level] = right + _MARK_ROOM
            placed.append((step, x, level, label))
        return placed, hidden

    def _fits_after(self, x: float, label: str) -> bool:
        return x + 10 + text_width(label) <= self.drawing.width

    def _gaps(self, top: float, bottom: float) -> None:
        stretches: list[list[float]] = []
        for month in self.history.gaps:
            left, right = self.axis.x(month), self.axis.x(add_months(month, 1))
            if stretches and stretches[-1][1] == left:
                stretches[-1][1] = right
            elif left < right:
                stretches.append([left, right])
        tip = "The archive has no messages from this time"
        self.drawing.bands += [
            Area(shapes.rectangle(left, top, right, bottom), palette.GAP, tip=tip)
            for left, right in stretches
        ]

    def _skips(self, top: float, bottom: float) -> None:
        free_from, covered = 0.0, EARLIEST
        for skip in sorted(self.history.skips, key=lambda skip: skip.began.occurred_at or EARLIEST):
            start, end = skip.began.occurred_at, self.history.now if skip.lasts else skip.ended_at
            # Several incidents can each skip the test, which stops running only once.
            if start is None or end is None or end <= covered:
                continue
            covered = end
            left = self.axis.x(start)
            right = max(self.axis.x(end), left + 2)
            words = f"skipped {duration(days_between(start, end) or 0)}"
            words += " so far" if skip.lasts else ""
            band = shapes.rectangle(left, top + 18, right, bottom)
            self.drawing.bands.append(Area(band, palette.SAND, hatched=True, tip=words))
            x = min(left, self.drawing.width - text_width(words))
            if x >= free_from:
                self.drawing.texts.append(Text(x, top + 13, words, palette.INK))
                free_from = x + text_width(words) + 8
