"""What a timeline is drawn with. Lengths are CSS pixels, from the top left corner."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import cos, pi, sin
from typing import Literal, NamedTuple

from flakymine.core.records import Label
from flakymine.core.results import Outcome
from flakymine.views import palette

Outline = tuple[tuple[float, float], ...]


class Symbol(NamedTuple):
    colour: str
    outline: Outline
    """Its corners, around its centre. A circle has none."""


CIRCLE_RADIUS = 5.0


def _star(outer: float, inner: float) -> Outline:
    radii = enumerate((outer, inner) * 5)
    return tuple((round(r * sin(i * pi / 5), 1), round(-r * cos(i * pi / 5), 1)) for i, r in radii)


def _plus(arm: float, half: float) -> Outline:
    right = ((half, -arm), (half, -half), (arm, -half), (arm, half), (half, half), (half, arm))
    return (*right, *((-x, -y) for x, y in right))


# A skip and its undoing are a player's "stop" and "play".
SYMBOLS: dict[Label, Symbol] = {
    "flaky_report": Symbol(palette.VERMILLION, ()),
    "ci_retrigger": Symbol(palette.MUTED, ((0, -5), (4.5, 0), (0, 5), (-4.5, 0))),
    "fix_proposed": Symbol(palette.BLUE, _plus(5.5, 1.8)),
    "fix_merged": Symbol(palette.GREEN, _star(8, 3.7)),
    "test_disabled": Symbol(palette.INK, ((-5, -5), (5, -5), (5, 5), (-5, 5))),
    "test_reenabled": Symbol(palette.BLUE, ((-4.5, -6), (6, 0), (-4.5, 6))),
}

RESULT_SYMBOLS: dict[Outcome, Symbol] = {
    "flaky": Symbol(palette.ORANGE, ((-4, 4), (0, -5), (4, 4))),
    "failed": Symbol(palette.PURPLE, ((-4, -4), (0, 5), (4, -4))),
}


@dataclass(frozen=True, slots=True)
class Area:
    corners: Outline
    colour: str
    hatched: bool = False
    tip: str = ""
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Line:
    start: tuple[float, float]
    end: tuple[float, float]
    colour: str
    dotted: bool = False


@dataclass(frozen=True, slots=True)
class Mark:
    x: float
    y: float
    symbol: Symbol
    hollow: bool = False
    tip: str = ""
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Text:
    """`y` is the baseline."""

    x: float
    y: float
    text: str
    colour: str = palette.MUTED
    size: float = 11
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False


@dataclass(slots=True)
class Drawing:
    """Painted in this order: bands, lines, bars, marks, texts."""

    width: float
    height: float = 0
    bands: list[Area] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    bars: list[Area] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)


def rectangle(left: float, top: float, right: float, bottom: float) -> Outline:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def text_width(text: str, size: float = 11) -> float:
    """An estimate on the generous side, since the reader's font is not known."""
    return size * (0.56 * len(text) + 0.45 * sum(character >= "\u2e80" for character in text))
