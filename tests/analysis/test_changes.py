import pytest

from flakymine.views.digest import changes_markdown
from tests.analysis.invented import event, incident, rows, study


@pytest.fixture(scope="module")
def week():
    earlier = incident("test_back", 10, "fixed", 20)
    skipped = incident("test_skipped", 50, "disabled")
    mended = incident("test_mended", 60, "fixed", 98)
    return study(
        earlier,
        incident("test_back", 96, recurrence_of=earlier.id),
        incident("@ann `x`", 99),
        incident("test_real", 99, "not_flaky", 100),
        incident("test_unreported", 97, "fixed", 97, reports=0),
        skipped,
        event(skipped, 95, "test_disabled", thread="8"),
        event(skipped, 96, "test_disabled", thread="9", detail="backport"),
        mended,
        event(mended, 60),
        event(mended, 61, "test_disabled"),
        event(mended, 98, "fix_merged", thread="7", url="https://example.org/7"),
        event(mended, 99, "test_reenabled", thread="6"),
        now=100,
    )


def test_each_kind_of_change_is_told_once(week):
    assert rows(week.changes(), "change", "test", "thread") == [
        ("new", "@ann `x`", "1"),
        ("recurred", "test_back", "1"),
        ("fixed", "test_mended", "7"),
        ("fixed", "test_unreported", "1"),
        ("skipped", "test_skipped", "8"),
        ("reenabled", "test_mended", "6"),
    ]


def test_a_past_week_is_told_as_it_stood(week):
    assert rows(week.changes(until="2021-03-05"), "change", "test", "status") == [
        ("new", "test_mended", "disabled"),
        ("skipped", "test_mended", "disabled"),
    ]


def test_the_post_links_to_the_fix_and_pings_nobody(week):
    lines = changes_markdown(week.changes()).splitlines()
    assert lines[:3] == ["**New (1)**", "", "- `` @ann `x` ``: 2021-04-10, `#1`"]
    assert "- `test_mended`: 2021-04-09, [`#7`](https://example.org/7)" in lines
