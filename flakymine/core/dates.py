"""Text and numbers to times: always in UTC and to the second, or None for what is no time."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_tz
from functools import lru_cache

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
"""A pattern for a month's English name, whole or shortened."""

_WRITTEN_DAY = re.compile(rf"(?:({MONTH}) (\d\d?)|(\d\d?) ({MONTH})),? (\d{{4}})")
# Nearly every mail's, for which the `email` package takes three times as long.
_MAIL_DATE = re.compile(
    rf" ?\w{{3}}, +(\d\d?) ({'|'.join(_MONTHS)}) (\d{{4}}) (\d\d:\d\d:[0-5]\d)"
    r" ([+-](?:0\d|1[0-3])[0-5]\d)\b"
)
# Archivers write 1970 for "unknown", an unset clock says 1980, and Go writes the year 1.
_PLAUSIBLE_YEARS = range(1981, 2100)
_LARGEST_OFFSET_SECONDS = 14 * 3600
# No plausible time has this many seconds, and every one has more milliseconds.
_MILLISECONDS_FROM = 10**11
_MICROSECOND = timedelta(microseconds=1)


@lru_cache(maxsize=16)  # A record tells most of its times twice.
def parse_iso(text: str) -> datetime | None:
    """Read an ISO 8601 time of any year. One without a zone is in UTC."""
    try:
        # GitHub wrote 2011/02/12 at first, and BigQuery spells out the zone.
        time = datetime.fromisoformat(text.strip().replace("/", "-").removesuffix(" UTC"))
        if time.tzinfo is not UTC:
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        return time - time.microsecond * _MICROSECOND if time.microsecond else time
    except (ValueError, OverflowError):
        return None


def parse_date(text: str) -> datetime | None:
    """Read a time as mail, HTTP or ISO 8601 write it, unless its year stands for "unknown".

    A zone that is missing or broken counts as UTC.
    """
    try:
        if usual := _MAIL_DATE.match(text):
            day, month, year, clock, zone = usual.groups()
            iso = f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{clock}{zone}"
            return _plausible(datetime.fromisoformat(iso).astimezone(UTC))
        if (fields := parsedate_tz(text)) is None:
            return _plausible(parse_iso(text))
        time = datetime(*fields[:5], min(fields[5], 59), tzinfo=UTC)
        if (offset := fields[9]) and abs(offset) <= _LARGEST_OFFSET_SECONDS:
            time -= timedelta(seconds=offset)
    except (ValueError, OverflowError, IndexError):
        return None
    return _plausible(time)


def from_epoch(number: float) -> datetime | None:
    """Read seconds or milliseconds since 1970, unless the year stands for "unknown"."""
    try:
        seconds = int(number) // 1000 if number >= _MILLISECONDS_FROM else int(number)
        return _plausible(datetime.fromtimestamp(seconds, UTC))
    except (ValueError, OverflowError, OSError):
        return None


def last_written_day(text: str) -> datetime | None:
    """The start of the last day that a text names as "Mar 4, 2021" or "4 March 2021"."""
    if not (days := _WRITTEN_DAY.findall(text)):
        return None
    month, day, day_first, month_second, year = days[-1]
    number = _MONTHS.index((month or month_second)[:3]) + 1
    return parse_iso(f"{year}-{number:02}-{int(day or day_first):02}")


def _plausible(time: datetime | None) -> datetime | None:
    return time if time and time.year in _PLAUSIBLE_YEARS else None
