from datetime import UTC, datetime

import pytest

from flakymine.core.dates import from_epoch, parse_date

MOMENT = datetime(2024, 3, 5, 10, 11, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "Tue, 05 Mar 2024 11:41:12 +0130",
        "Tue,  5 Mar 2024 02:11:12 -0800 (PST)",
        "5 Mar 24 05:11:12 EST",
        "Tue, 5 Mar 2024 10:11:12 +9900",
        "Tue Mar  5 10:11:12 2024",
        "2024-03-05T11:11:12.345+0100",
        "2024/03/05 10:11:12 UTC",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert parse_date(text) == MOMENT
    assert parse_date(text).tzinfo is UTC


@pytest.mark.parametrize(
    "text", ["", "last spring", "Thu, 1 Jan 1970 00:00:00 +0000", "Tue, 31 Feb 2024 10:11:12 +0000"]
)
def test_what_is_no_time(text):
    assert parse_date(text) is None


def test_seconds_and_milliseconds_since_1970():
    assert from_epoch(MOMENT.timestamp()) == from_epoch(MOMENT.timestamp() * 1000) == MOMENT
