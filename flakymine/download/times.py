"""Times as seconds since the epoch, the form in which a download compares and keeps them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from time import time
from typing import Annotated

import msgspec

from flakymine.core.dates import parse_date
from flakymine.core.periods import LATEST, Period, When, span_of

Time = Annotated[datetime, msgspec.Meta(tz=True)]
"""A time in a service's answer."""


@dataclass(frozen=True, slots=True)
class Span:
    """From `start` up to but not including `end`, in seconds since the epoch."""

    start: float = 0
    end: float = math.inf

    @classmethod
    def between(cls, since: When, until: When) -> Span:
        period = Period.between(since, until)
        end = math.inf if period.last == LATEST else period.last.replace(microsecond=0).timestamp()
        back = span_of(since)
        return cls(
            max(0, time() - back.total_seconds() if back else period.first.timestamp()), end + 1
        )

    @classmethod
    def of_month(cls, month: str) -> Span:
        return cls.between(month, month)

    def __contains__(self, instant: float) -> bool:
        return self.start <= instant < self.end

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


def seconds(text: str) -> float | None:
    """A time as mail, HTTP or ISO 8601 write it, if it is one."""
    return moment.timestamp() if (moment := parse_date(text)) else None


def iso(instant: float) -> str:
    return f"{datetime.fromtimestamp(instant, UTC):%Y-%m-%dT%H:%M:%SZ}"
