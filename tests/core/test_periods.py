from datetime import UTC, date, datetime, timedelta, timezone

import pandas as pd
import pytest

from flakymine import FlakymineError
from flakymine.core.periods import Period, span_of


@pytest.mark.parametrize(
    ("when", "first", "last"),
    [
        (2020, "2020-01-01T00:00:00", "2020-12-31T23:59:59"),
        (" 2020-02 ", "2020-02-01T00:00:00", "2020-02-29T23:59:59"),
        ("2020-12", "2020-12-01T00:00:00", "2020-12-31T23:59:59"),
        ("2020-2-3", "2020-02-03T00:00:00", "2020-02-03T23:59:59"),
        (date(2020, 2, 3), "2020-02-03T00:00:00", "2020-02-03T23:59:59"),
        ("2020-02-03T10:00Z", "2020-02-03T10:00:00", "2020-02-03T10:00:00"),
        (pd.Timestamp("2020-02-03 10:00"), "2020-02-03T10:00:00", "2020-02-03T10:00:00"),
        (
            datetime(2020, 2, 3, 10, tzinfo=timezone(timedelta(hours=2))),
            "2020-02-03T08:00:00",
            "2020-02-03T08:00:00",
        ),
    ],
)
def test_a_year_month_or_day_is_meant_whole(when, first, last):
    period = Period.between(when, when)
    assert (period.first.isoformat()[:19], period.last.isoformat()[:19]) == (first, last)


@pytest.mark.parametrize("when", ["03/02/2020", "2020-13", "last week", "", "0000", 3.5])
def test_an_unclear_date_is_refused(when):
    with pytest.raises(FlakymineError, match="a date is written"):
        Period.between(when, None)


def test_a_backward_period_is_refused():
    with pytest.raises(FlakymineError, match="later than"):
        Period.between("2021", "2020")


def test_what_is_undated_lies_only_in_the_unbounded_period():
    assert None in Period.between(None, None)
    assert None not in Period.between("2020", None)
    assert datetime(2020, 1, 1, tzinfo=UTC) in Period.between("2020", None)


@pytest.mark.parametrize(
    ("since", "hours"),
    [("7d", 168), ("2 Weeks", 336), ("12h", 12), (timedelta(days=1), 24), ("2021", None)],
)
def test_a_span_is_told_from_a_date(since, hours):
    assert span_of(since) == (hours and timedelta(hours=hours))
