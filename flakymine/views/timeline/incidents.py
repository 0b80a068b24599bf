"""The incidents of a lane: a bar and a caption each, with a dotted line to each recurrence."""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from flakymine.analysis.history import History
from flakymine.analysis.scope import UNRESOLVED, grouped
from flakymine.core.incidents import Event, Incident
from flakymine.core.periods import days_between
from flakymine.views import palette
from flakymine.views.timeline.axis import Axis
from flakymine.views.timeline.shapes import Area, Drawing, Line, Text, rectangle, text_width
from flakymine.views.wording import (
    duration,
    notes_on,
    one_line,
    outcome_of,
    references,
    web_address,
)

_BAR = 8
_CAPTION_LINE = 14
_CAPTION_COLOURS = (palette.INK, palette.MUTED)


class _Bar(NamedTuple):
    incident: Incident
    left: float
    right: float
    top: float


def draw_incidents(drawing: Drawing, axis: Axis, history: History) -> None:
    """Put each on the highest row that has room for its bar and its caption."""
    steps = grouped(history.steps, lambda step: step.incident_id)
    top = drawing.height + 10
    row_height = _BAR + 10 + _CAPTION_LINE * (1 + any(map(notes_on, history.incidents)))
    free_from: dict[int, float] = {}
    newest: dict[int, _Bar] = {}
    for incident in history.incidents:
        own = steps.get(incident.id, [])
        if (span := _span(axis, history, incident, own)) is None:
            continue
        left, right = span
        caption = _caption(drawing, history, incident, own, again=bool(incident.recurrence_of))
        width = max(map(text_width, caption))
        # Near the right edge, a caption ends where its bar does.
        x = left if left + width <= drawing.width else min(max(right, width), drawing.width)
        start, end = (x, x + width) if x == left else (min(x - width, left), x)
        row = next(n for n in count() if free_from.get(n, 0) <= max(start, 0))
        free_from[row] = max(right, end) + 10
        bar = _Bar(incident, left, right, top + row * row_height)
        if row in newest and _join(drawing, newest[row], bar):
            caption = _caption(drawing, history, incident, own, again=False)
        newest[row] = bar
        drawing.bars.append(_area(bar))
        for line, (words, colour) in enumerate(zip(caption, _CAPTION_COLOURS, strict=True), 1):
            y = bar.top + _BAR + line * _CAPTION_LINE
            drawing.texts.append(Text(x, y, words, colour, anchor="start" if x == left else "end"))
    drawing.height = top + len(free_from) * row_height


def _span(
    axis: Axis, history: History, incident: Incident, steps: list[Event]
) -> tuple[float, float] | None:
    dates = [step.occurred_at for step in steps if step.occurred_at]
    start = incident.opened_at or min(dates, default=incident.ended_at)
    if start is None:
        return None
    end = history.now if incident.status in UNRESOLVED else incident.ended_at
    left = axis.x(start)
    return left, max(axis.x(end or max(dates, default=start)), left + 4)


def _caption(
    drawing: Drawing, history: History, incident: Incident, steps: list[Event], again: bool
) -> tuple[str, str]:
    threads = [step.thread for step in steps if step.thread and step.thread in incident.threads]
    outcome = f"{'came back, ' if again else ''}{outcome_of(incident, history.now)}"
    first = f"{references((threads or incident.threads)[:1])} {outcome}"
    room = int(drawing.width / text_width("x"))
    return one_line(first, room), one_line(" · ".join(notes_on(incident)), room)


def _area(bar: _Bar) -> Area:
    incident = bar.incident
    corners = rectangle(bar.left, bar.top, bar.right, bar.top + _BAR)
    if incident.status in UNRESOLVED:
        # An arrow head: it goes on.
        middle = bar.top + _BAR / 2
        head = ((bar.right, middle - 7), (bar.right + 9, middle), (bar.right, middle + 7))
        corners = (*corners[:2], *head, *corners[2:])
    tip = f"{one_line(incident.title, 200)}\n{references(incident.threads)}".strip()
    colour = palette.STATUS_COLOURS[incident.status]
    return Area(corners, colour, tip=tip, url=web_address(incident.url))


def _join(drawing: Drawing, earlier: _Bar, later: _Bar) -> bool:
    """Say between two neighbours that the flake came back, if it did and there is room."""
    days = days_between(earlier.incident.ended_at, later.incident.opened_at)
    wordings = (f"came back after {duration(days)}" if days else "came back", "came back")
    room = later.left - earlier.right
    words = next((words for words in wordings if text_width(words) + 24 < room), None)
    if words is None or later.incident.recurrence_of != earlier.incident.id:
        return False
    middle, y = earlier.right + room / 2, earlier.top + _BAR / 2
    half = text_width(words) / 2 + 3
    for start, end in ((earlier.right, middle - half), (middle + half, later.left)):
        drawing.lines.append(Line((start, y), (end, y), palette.MUTED, dotted=True))
    drawing.texts.append(Text(middle, y + 4, words, anchor="middle"))
    return True
