"""Periods as users write them, and the calendar that answers are grouped by."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from flakymine.core.errors import FlakymineError

When = str | int | date | timedelta | None
"""A year, `2021-06`, `2021-06-30`, a moment (UTC unless it has a zone), or a span such as `7d`."""

Unit = Literal["month", "quarter", "year"]

MONTHS_IN: dict[Unit, int] = {"month": 1, "quarter": 3, "year": 12}
EARLIEST = datetime.min.replace(tzinfo=UTC)
LATEST = datetime.max.replace(tzinfo=UTC)

_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_SPAN = re.compile(r"(\d{1,5}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)")
_HOURS_IN = {"h": 1, "d": 24, "w": 7 * 24}
_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True, slots=True)
class Period:
    """From `first` to `last`, both included. What has no date lies only in the unbounded period."""

    first: datetime = EARLIEST
    last: datetime = LATEST

    @classmethod
    def between(cls, since: When, until: When) -> Period:
        """A `since` that is a span leaves the start open, as it depends on the archive."""
        period = cls(
            EARLIEST if since is None or span_of(since) else _meant_by(since).first,
            LATEST if until is None else _meant_by(until).last,
        )
        if period.first > period.last:
            raise FlakymineError(f"since ({since}) is later than until ({until})")
        return period

    def __contains__(self, moment: datetime | None) -> bool:
        return self == ALL_TIME if moment is None else self.first <= moment <= self.last


ALL_TIME = Period()


def span_of(since: When) -> timedelta | None:
    """How far back `12h`, `7d` or `2w` reaches. None for anything else."""
    if isinstance(since, timedelta):
        return since if since > timedelta() else None
    found = _SPAN.fullmatch(str(since).strip().lower())
    return timedelta(hours=int(found[1]) * _HOURS_IN[found[2][0]]) if found else None


def start_of(unit: Unit, moment: datetime) -> datetime:
    month = moment.month - (moment.month - 1) % MONTHS_IN[unit]
    return datetime(moment.year, month, 1, tzinfo=UTC)


def add_months(start: datetime, months: int) -> datetime:
    years, month = divmod(start.month - 1 + months, 12)
    return start.replace(year=start.year + years, month=month + 1)


def starts_between(unit: Unit, first: datetime, last: datetime) -> Iterator[datetime]:
    """The start of every month, quarter or year that has a moment from `first` to `last`."""
    start = start_of(unit, first)
    months = (last.year - start.year) * 12 + last.month - start.month
    return (add_months(start, offset) for offset in range(0, months + 1, MONTHS_IN[unit]))


def days_between(start: datetime | None, end: datetime | None) -> float | None:
    """Never negative: a date known only by its day can seem to lie before what it followed."""
    return None if start is None or end is None else max((end - start) / timedelta(days=1), 0.0)


def _meant_by(when: When) -> Period:
    text = str(when).strip()
    try:
        if (parts := _DATE.fullmatch(text)) is None:
            moment = datetime.fromisoformat(text)
            moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
            return Period(moment, moment)
        year, month, day = parts.groups()
        first = datetime(int(year), int(month or 1), int(day or 1), tzinfo=UTC)
        following = first + timedelta(days=1) if day else add_months(first, 1 if month else 12)
    except (ValueError, OverflowError):
        raise FlakymineError(
            f"a date is written 2021, 2021-06 or 2021-06-30 (since also takes 7d), not {when!r}"
        ) from None
    return Period(first, following - _INSTANT)
