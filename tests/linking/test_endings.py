import pytest

from flakymine.core.records import Reference
from tests.linking.stories import day, incidents, issue, linked, pull, run_url

FLAKY = "test_wick is flaky"
SEEN = f"It failed again: {run_url(7)}"


def only(*stories):
    [incident] = linked(*stories).incidents
    return incident


def ticket(number, title, when, body="", **fields):
    return issue(f"LAMP-{number}", title, when, body, repo=None, **fields)


@pytest.mark.parametrize(("later", "status"), [(80, "open"), (100, "closed")])
def test_a_remark_ends_when_it_has_gone_quiet(later, status):
    remark = pull(20, "Add paging", 0).says(
        1, "The failure of test_wick is unrelated, it is flaky."
    )
    incident = only(remark, issue(21, "Add themes", later))
    assert incident.status == status
    assert ("90 days" in (incident.end_reason or "")) == (status == "closed")


def test_silence_does_not_end_what_a_tracker_holds_open():
    assert only(issue(10, FLAKY, 0), issue(21, "Add themes", 900)).status == "open"


def test_a_sighting_under_a_closed_issue_ends_in_silence_too():
    report = issue(10, FLAKY, 0).closed(1).says(40, SEEN)
    assert [one[1] for one in incidents(report, issue(21, "Add themes", 900))] == ["closed"] * 2


def test_a_remark_after_a_long_silence_is_a_recurrence():
    words = "The failure of test_wick is unrelated, it is flaky."
    remarks = [pull(20 + n, "Add paging", n * 200).says(n * 200, words) for n in (0, 1)]
    first, second = sorted(linked(*remarks).incidents, key=lambda one: one.opened_at)
    assert (first.ended_at, second.recurrence_of) == (day(0), first.id)


def test_a_close_after_a_review_elsewhere_is_a_fix():
    notice = "Change https://go.dev/cl/4711 mentions this issue: `lamp: wait for the wick`"
    report = issue(10, "TestWick is flaky", 0).says(1, notice, author="gopherbot")
    assert only(report.closed(30, author="gopherbot")).status == "fixed"


def test_a_fix_is_dated_by_its_landing_and_not_by_word_that_the_patch_works():
    report = ticket(1, FLAKY, 0).says(1, "This is fixed now.")
    incident = only(report.says(9, "I committed this to trunk.").closed(9, close_reason="fixed"))
    assert (incident.ended_at, incident.mitigated_at) == (day(9), day(9))


def test_a_hopeful_comment_is_no_fix_while_the_sightings_go_on():
    report = issue(10, FLAKY, 0).says(1, "This is fixed now.").says(9, SEEN, author="omar")
    incident = only(report)
    assert (incident.status, incident.mitigated_at) == ("open", None)


def test_a_summary_at_a_late_close_is_no_recurrence():
    fix = pull(11, "Fix flaky test_wick", 1, "Fixes #10").merged(2)
    report = issue(10, FLAKY, 0).says(30, "test_wick was failing intermittently.").closed(30.001)
    assert only(report, fix).status == "fixed"


def test_a_dismissal_outweighs_a_hopeful_comment():
    report = ticket(1, FLAKY, 0).says(1, "This is fixed now.")
    incident = only(report.closed(5, close_reason="cannot reproduce"))
    assert (incident.status, incident.end_reason) == ("closed", "it was closed as cannot reproduce")


def test_a_patch_is_not_credited_to_a_ticket_that_its_landing_mentions():
    report = ticket(1, FLAKY, 0).says(2, "I committed this to trunk. It conflicts with LAMP-7.")
    assert incidents(report) == [("test_wick", "fixed", "LAMP-1", "")]


@pytest.mark.parametrize("title", ["Close the socket before the restart", "test_oil is flaky"])
def test_a_duplicate_is_fixed_with_its_original(title):
    original = ticket(1, title, 0).closed(9, close_reason="fixed")
    copy = ticket(2, FLAKY, 1).says(2, "Duplicate of LAMP-1").closed(2, close_reason="duplicate")
    [incident] = (one for one in linked(original, copy).incidents if one.test == "test_wick")
    assert (incident.status, incident.ended_at, incident.title) == ("fixed", day(9), FLAKY)
    assert incident.opened_at == day(1)


def test_a_duplicate_stays_open_with_its_original():
    copy = ticket(2, FLAKY, 1).says(2, "Duplicate of LAMP-1").closed(2, close_reason="duplicate")
    assert only(ticket(1, "Close the socket before the restart", 0), copy).status == "open"


def test_the_resolution_tells_which_of_two_is_the_duplicate():
    original = ticket(1, FLAKY, 0, references=(Reference("duplicates", "LAMP-2"),))
    incident = only(original, ticket(2, FLAKY, 1).closed(2, close_reason="duplicate"))
    assert (incident.duplicates, incident.links) == (("LAMP-2",), ("LAMP-2 duplicates LAMP-1",))


@pytest.mark.parametrize(("closed", "duplicates"), [(1.01, ("11",)), (30, ())])
def test_a_question_makes_a_duplicate_if_the_close_answers_it(closed, duplicates):
    copy = issue(11, FLAKY, 1).says(1, "Duplicate of #10 ?", author="omar").closed(closed)
    found = linked(issue(10, FLAKY, 0), copy).incidents
    assert [one.duplicates for one in found] == [duplicates]


def test_a_fix_that_is_submitted_again_is_one_incident():
    first = pull(20, "Fix flaky test_wick", 0).closed(0.5)
    incident = only(first, pull(21, "Fix flaky test_wick", 1).merged(2))
    assert (incident.status, incident.links) == ("fixed", ("21 replaces 20",))


def test_a_fix_that_gives_way_is_ended_by_its_successor():
    first = pull(20, "Fix flaky test_wick", 0).says(1, "Closing in favour of #21").closed(1)
    second = pull(21, "Fix a flaky test by waiting for the oil", 0.5).merged(5)
    assert incidents(first, second) == [("test_wick", "fixed", "20 21", "21")]


def test_a_test_is_open_while_any_of_its_incidents_is():
    fixed = issue(11, FLAKY, 60), pull(12, "Fix flaky test_wick", 61, "Fixes #11").merged(62)
    assert [test.status for test in linked(issue(10, FLAKY, 0), *fixed).tests] == ["open"]


def test_projects_without_a_repository_are_kept_apart():
    result = linked(ticket(1, FLAKY, 0), issue("OIL-1", FLAKY, 0, repo=None))
    for table in (result.events, result.incidents, result.tests):
        assert sorted(row.project for row in table) == ["LAMP", "OIL"]
