import pytest

from tests.linking.stories import events, incidents, issue, linked, pull


def report():
    return issue(10, "test_gzip is flaky", 0)


def fix():
    return pull(12, "Fix flaky test_gzip", 4, "Fixes #10", branch="main")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("Has not failed in a year, resolving.", "closed"),
        ("The test has been removed.", "closed"),
        ("Has not failed since the patch went out.", "fixed"),
        ("Thanks for the review!", "fixed"),
    ],
)
def test_a_ticket_that_is_resolved_because_the_flake_faded_was_not_fixed(words, status):
    ticket = report().says(400, words).closed(400, close_reason="fixed")
    assert [one[1] for one in incidents(ticket)] == [status]


def test_reopening_to_backport_or_by_a_slip_is_no_recurrence():
    for story in (
        report().closed(5).says(30, "Reopening to backport to branch-2").reopened(30).closed(33),
        report().closed(5).reopened(5.001).closed(5.002),
    ):
        assert incidents(story, fix().merged(5)) == [("test_gzip", "fixed", "10 12", "12")]


def test_a_comment_can_tell_of_a_revert():
    reopened = report().closed(5).reopened(6).says(6, "Reopening, the fix was reverted.")
    told = fix().merged(5).says(6, "Your PR has been reverted.")
    for stories in ((reopened, fix().merged(5)), (report(), told)):
        assert incidents(*stories) == [("test_gzip", "open", "10 12", "")]
        assert [one.detail for one in events(linked(*stories), "fix_merged")] == ["reverted"]


def test_a_ticket_that_is_fixed_anew_after_a_revert_is_one_incident():
    ticket = report().closed(5, close_reason="fixed").says(6, "Reverted, it broke the build.")
    result = linked(ticket.reopened(6).closed(9, close_reason="fixed"))
    assert [one.status for one in result.incidents] == ["fixed"]
    assert [one.detail for one in events(result, "fix_merged")] == ["reverted", None]


def test_a_change_that_was_called_the_fix_and_then_given_up_fixed_nothing():
    story = report().says(4, "Fixed by #12").closed(400, close_reason="not planned")
    assert incidents(story, fix().closed(30)) == [("test_gzip", "closed", "10 12", "")]


@pytest.mark.parametrize(
    ("title", "remedy"),
    [("Raise the timeout of flaky test_gzip", "timeout"), ("test_gzip is flaky", None)],
)
def test_without_the_change_only_the_tickets_title_tells_the_remedy(title, remedy):
    [incident] = linked(issue(10, title, 0).says(3, "Fixed by #12").closed(3)).incidents
    assert incident.remedy == remedy


def test_the_commits_that_a_comment_lists_are_one_fix():
    ticket = report().says(5, "Merged to master via 4be91c07d2").says(6, "Fixed in 1.2: 77ac01be33")
    assert incidents(ticket) == [("test_gzip", "fixed", "10", "4be91c07d2")]
    assert incidents(ticket, fix().merged(5)) == [("test_gzip", "fixed", "10 12", "12")]
