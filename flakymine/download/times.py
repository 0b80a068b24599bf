"""Times as seconds since the epoch, the form in which a download compares and keeps them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from flakymine.core.periods import LATEST, Period, When


@dataclass(frozen=True, slots=True)
class Span:
    """From `start` up to but not including `end`, in seconds since the epoch."""

    start: float = 0
    end: float = math.inf

    @classmethod
    def between(cls, since: When, until: When) -> Span:
        period = Period.between(since, until)
        end = math.inf if period.last == LATEST else period.last.replace(microsecond=0).timestamp()
        return cls(max(0, period.first.timestamp()), end + 1)

    @classmethod
    def of_month(cls, month: str) -> Span:
        return cls.between(month, month)

    def __contains__(self, instant: float) -> bool:
        return self.start <= instant < self.end

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


def seconds(iso_time: str) -> float:
    """An ISO 8601 time as seconds since the epoch. One without a zone is in UTC."""
    moment = datetime.fromisoformat(iso_time)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def mail_seconds(rfc_2822_time: str) -> float | None:
    """The time of a mail or HTTP header as seconds since the epoch, if it is one."""
    try:
        moment = parsedate_to_datetime(rfc_2822_time)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def iso(instant: float) -> str:
    return f"{datetime.fromtimestamp(instant, UTC):%Y-%m-%dT%H:%M:%SZ}"
