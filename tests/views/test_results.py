"""Test results beside the talk, in the sample archive."""

import pytest
from playwright.sync_api import expect

import flakymine as fm
from flakymine.views.timeline.layout import lay_out


@pytest.fixture(scope="module")
def sample():
    return fm.mine(fm.sample_archive())


def test_a_timeline_has_its_tests_results_of_the_period(sample):
    timeline = sample.timeline("test_gzip")
    assert list(timeline.results.time) == sorted(sample.results.query("test == 'test_gzip'").time)
    marks = [mark for mark in lay_out(timeline._histories, 860).marks if "in CI" in mark.tip]
    assert len(marks) == len(timeline.results) == 4
    assert sample.timeline("test_gzip", until="2022").results.empty


def test_a_flake_that_nobody_reported_has_a_timeline(sample):
    text = str(sample.timeline("test_restore_snapshot"))
    assert text.startswith("test_restore_snapshot: unreported")
    assert text.count("flaked in CI") == 2


def test_the_report_leads_from_an_unreported_flake_to_its_failures(page, report):
    page.goto(report)
    page.locator("#unreported").get_by_role("link", name="test_restore_snapshot").click()
    expect(page.locator("#detail")).to_contain_text("Address already in use")


def test_an_incident_shows_why_it_exists(sample):
    first = sample.timeline("test_gzip").incidents.id[0]
    incident = sample.incident(first)
    assert set(incident.events.incident_id) == {first}
    assert set(incident.events.message_id) < set(incident.messages.id)
    assert {"128", "144", "181", "201"} <= set(incident.messages.thread)
    for shown in (repr(incident), incident._repr_html_()):
        assert all(words in shown for words in (incident.basis, "181 resolves 128", "Seen again"))
    with pytest.raises(fm.FlakymineError, match="no incident"):
        sample.incident("absent")
