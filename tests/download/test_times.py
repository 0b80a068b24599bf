import math

import pytest

from flakymine.download.times import Span, seconds
from tests.download.services.server import at


def test_a_span_holds_the_last_second_of_until_and_no_more():
    assert Span.between("2020-02", "2020-12") == Span(at("2020-02-01"), at("2021-01-01"))


@pytest.mark.parametrize("since", [None, 1900])
def test_an_open_span_runs_from_the_epoch_for_ever(since):
    assert Span.between(since, None) == Span(0, math.inf)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tue, 05 Mar 2024 10:11:12 -0800", at("2024-03-05T18:11:12")),
        ("Tue, 05 Mar 2024 10:11:12 -0000", at("2024-03-05T10:11:12")),
        ("yesterday", None),
    ],
)
def test_a_header_time_keeps_its_zone(text, expected):
    assert seconds(text) == expected


def test_a_span_of_days_counts_back_from_now(monkeypatch):
    monkeypatch.setattr("flakymine.download.times.time", lambda: at("2024-03-08"))
    assert Span.between("7d", None) == Span(at("2024-03-01"), math.inf)
