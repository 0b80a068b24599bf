import pytest

from flakymine import FlakymineError
from tests.analysis.invented import day, event, incident, rows, study, thread


def test_open_tests_are_ranked_by_recent_distinct_failures():
    old, busy, fixed = incident("old", 0), incident("busy", 80), incident("gone", 90, "fixed", 99)
    unnamed = incident(None, None, title="The docs job is flaky")
    answer = study(
        *(old, busy, fixed, unnamed),
        *(event(old, at) for at in (0, 1, 2, 3, 95)),
        event(busy, 80, run_urls=("ci/1", "ci/2")),
        event(busy, 85, run_urls=("ci/2", "ci/3")),
        event(busy, 90, run_urls=("ci/1",)),
        event(busy, 91, "fix_proposed"),
        event(fixed, 90),
        event(unnamed, None),
        now=100,
    ).to_fix()
    assert rows(answer, "test", "recent", "occurrences", "last_seen", "fix_proposed") == [
        ("busy", 2, 2, day(85), True),
        ("old", 1, 5, day(95), False),
        (None, 0, 1, None, False),
    ]


def test_a_skip_is_forgotten_when_its_issue_is_closed_or_quiet():
    records = []
    for name, skipped, state, last in [
        ("tracked", 100, "open", 390),
        ("closed", 380, "closed", 380),
        ("quiet", 10, "open", 20),
    ]:
        skip = incident(name, 0, "disabled", threads=(name,))
        records += [skip, event(skip, skipped, "test_disabled"), thread(name, 0, state, last=last)]
    answer = study(*records, now=400).disabled_tests()
    assert rows(answer, "test", "days_disabled", "days_quiet", "issue_state", "forgotten") == [
        ("quiet", 390, 380, "open", True),
        ("tracked", 300, 10, "open", False),
        ("closed", 20, 20, "closed", True),
    ]


def test_a_second_skip_is_aged_from_its_own_date():
    skip = incident("test_a", 0, "disabled")
    answer = study(
        skip,
        event(skip, 10, "test_disabled"),
        event(skip, 20, "test_reenabled"),
        event(skip, 300, "test_disabled", detail="on windows"),
    ).disabled_tests()
    assert rows(answer, "days_disabled", "scope") == [(100, "on windows")]


def test_a_window_must_be_positive():
    with pytest.raises(FlakymineError, match="recent_days"):
        study().to_fix(recent_days=0)
