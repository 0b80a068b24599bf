import pytest

from flakymine.core.records import Reference
from tests.linking.stories import (
    Story,
    commit,
    day,
    events,
    incidents,
    issue,
    linked,
    pull,
    run_url,
    skip,
    unskip,
)


def report():
    return issue(10, "Flaky test_gzip", 0)


def test_a_fix_that_never_says_flaky_is_known_by_the_report_it_closes():
    fix = pull(11, "Flush before reading", 1, "Fixes #10").merged(2)
    result = linked(report().closed(2), fix)
    [incident] = result.incidents
    assert (incident.test, incident.status, incident.fixes) == ("test_gzip", "fixed", ("11",))
    assert (incident.opened_at, incident.ended_at) == (day(0), day(2))
    assert result.labels[fix.messages[1].id] == ("fix_merged",)
    assert fix.messages[1].id not in result.test_names


def test_a_fix_under_review_ends_nothing():
    assert incidents(report(), pull(11, "Flush first", 1, "Closes #10")) == [
        ("test_gzip", "open", "10 11", "")
    ]


def test_an_abandoned_fix_leaves_its_report_open():
    fix = pull(11, "Flush first", 1, "Closes #10").closed(2)
    assert incidents(report(), fix) == [("test_gzip", "open", "10 11", "")]


def test_a_fix_with_no_report_is_an_incident():
    assert incidents(pull(11, "Deflake test_gzip", 1).merged(2)) == [
        ("test_gzip", "fixed", "11", "11")
    ]


def test_a_report_that_is_not_in_the_input_is_still_a_thread():
    fix = pull(11, "Deflake test_gzip", 1, "This fixes the failure described in #10.").merged(2)
    assert incidents(fix) == [("test_gzip", "fixed", "10 11", "11")]


def test_overlap_in_time_joins_no_threads():
    assert incidents(report(), pull(11, "Deflake test_gzip", 1).merged(2)) == [
        ("test_gzip", "open", "10", ""),
        ("test_gzip", "fixed", "11", "11"),
    ]


def test_a_report_closed_straight_after_a_fix_of_its_test_is_fixed():
    fix = pull(11, "Deflake test_gzip", 1).merged(2)
    assert incidents(report().closed(2.1), fix) == [("test_gzip", "fixed", "10 11", "11")]


def test_a_bare_commit_fixes_the_open_report_of_its_test():
    [(_, status, threads, fixes)] = incidents(report(), commit("abc1234", "Fix flaky test_gzip", 3))
    assert (status, threads, fixes[:7]) == ("fixed", "10", "abc1234")


def test_the_closing_commit_leads_to_its_pull_request():
    fix = pull(11, "Flush first", 1).merged(2, commit="a1" * 20)
    assert incidents(report().closed(2, commit="a1" * 20), fix) == [
        ("test_gzip", "fixed", "10 11", "11")
    ]


def test_a_closing_commit_that_is_not_in_the_input_is_the_fix():
    assert incidents(report().closed(2, commit="a1" * 20)) == [
        ("test_gzip", "fixed", "10", "a1" * 20)
    ]


def test_a_closing_commit_adds_no_second_fix():
    fix = pull(11, "Flush first", 1, "Fixes #10").merged(2.001, commit="b2" * 20)
    assert incidents(report().closed(2, commit="a1" * 20), fix) == [
        ("test_gzip", "fixed", "10 11", "11")
    ]


@pytest.mark.parametrize(
    ("words", "status", "fixes"),
    [
        ("Fixed by #11.", "fixed", "11"),
        ("Fixed in wick/oil#7", "fixed", "wick/oil#7"),
        ("This may be fixed by #11", "open", ""),
        ("Is this fixed by #11?", "open", ""),
        ("This is not fixed by #11.", "open", ""),
    ],
)
def test_a_comment_can_name_the_fix(words, status, fixes):
    [(_, *found)] = incidents(report().says(3, words))
    assert found[::2] == [status, fixes]


def test_a_claim_that_is_taken_back_fixes_nothing():
    story = report().says(3, "Fixed by #11.").says(3.1, "Sorry, wrong test.")
    assert incidents(story) == [("test_gzip", "open", "10", "")]


def test_a_bare_link_to_a_pull_request_is_the_fix_once_the_report_is_closed():
    story = report().says(1, "https://github.com/lantern/lantern/pull/11").closed(9)
    assert incidents(story, pull(11, "Flush first", 1).merged(2)) == [
        ("test_gzip", "fixed", "10 11", "11")
    ]


@pytest.mark.parametrize(
    "landing",
    [
        lambda story: story.says(2, "Landed in 4be91c07d2").closed(2),
        lambda story: story.says(2, "Thanks, merging to master.").closed(2),
        lambda story: story.closed(2, commit="c3" * 20),
        lambda story: story.closed(2, author="asfgit"),
        lambda story: story.closed(2, tracker_labels=("Merged",)),
    ],
)
def test_a_pull_request_can_land_and_show_as_closed(landing):
    assert incidents(landing(pull(11, "Deflake test_gzip", 1))) == [
        ("test_gzip", "fixed", "11", "11")
    ]


@pytest.mark.parametrize(
    "words", ["@tide-bot merge", "Merged build finished.", "#9 was merged to master."]
)
def test_talk_of_merging_is_no_landing(words):
    assert incidents(pull(11, "Deflake test_gzip", 1).says(2, words)) == [
        ("test_gzip", "open", "11", "")
    ]


def test_a_commit_on_a_feature_branch_has_not_landed():
    result = linked(commit("abc1234", "Fix flaky test_gzip", 3, on_default_branch=False))
    assert not events(result, "fix_merged")


@pytest.mark.parametrize("known_by", [{"commit": "abc1234".ljust(40, "0")}, {}])
def test_a_merge_and_its_commit_are_one_step(known_by):
    fix = pull(11, "Deflake test_gzip", 1).merged(2, **known_by)
    result = linked(fix, commit("abc1234", "Deflake test_gzip", 2))
    [event] = events(result, "fix_merged")
    assert (event.thread, event.commit[:7], result.incidents[0].fixes) == ("11", "abc1234", ("11",))
    assert list(result.labels.values()).count(("fix_merged",)) == 2


def test_a_merge_commit_is_read_by_the_title_in_its_body():
    merge = commit(
        "abc1234", "Merge pull request #11 from ines/x", 2, body="Deflake test_gzip", number=11
    )
    assert incidents(merge) == [("test_gzip", "fixed", "11", "11")]


def test_a_backport_neither_counts_twice_nor_moves_the_date():
    fix = pull(11, "Deflake test_gzip", 1).merged(2)
    backport = pull(12, "[2.x] Deflake test_gzip", 40).merged(41)
    result = linked(fix, backport)
    [incident] = result.incidents
    assert (incident.threads, incident.fixes, incident.ended_at) == (("11", "12"), ("11",), day(2))
    assert [event.detail for event in events(result, "fix_merged")] == [None, "backport"]


def test_a_revert_undoes_a_fix_and_a_second_revert_restores_it():
    fix = pull(11, "Deflake test_gzip", 1).merged(2)
    revert = pull(12, 'Revert "Deflake test_gzip"', 3).merged(4)
    assert incidents(fix, revert) == [("test_gzip", "open", "11 12", "")]
    again = pull(13, 'Revert "Revert "Deflake test_gzip""', 5).merged(6)
    assert incidents(fix, revert, again) == [("test_gzip", "fixed", "11 12 13", "13")]


def test_a_jira_key_in_a_title_ties_the_pull_request_to_its_issue():
    jira = issue("WICK-7", "PoolTest.testDrain is flaky", 0, project="WICK").closed(
        3, close_reason="fixed"
    )
    fix = pull(11, "WICK-7: Await the drain", 1).merged(2)
    assert incidents(jira, fix) == [("testDrain", "fixed", "11 WICK-7", "11")]


@pytest.mark.parametrize(
    ("resolution", "status"), [("fixed", "fixed"), ("cannot reproduce", "closed")]
)
def test_jiras_resolution_ends_an_incident(resolution, status):
    jira = issue("WICK-7", "PoolTest.testDrain is flaky", 0, repo=None, project="WICK")
    [incident] = linked(jira.closed(3, close_reason=resolution).closed(50)).incidents
    assert (incident.status, incident.ended_at, incident.repo) == (status, day(3), None)


def test_the_trackers_own_link_closes_a_report():
    fix = pull(11, "Flush first", 1, references=(Reference("closes", "10"),)).merged(2)
    assert incidents(report(), fix) == [("test_gzip", "fixed", "10 11", "11")]


def test_a_plain_failure_is_judged_by_the_change_that_ends_it():
    failure = issue(10, "test_gzip failed on CI", 0, run_url(1))
    flaky = pull(11, "Flush first", 1, "Fixes #10, an intermittent test failure.").merged(2)
    assert incidents(failure, flaky) == [("test_gzip", "fixed", "10 11", "11")]
    steady = pull(
        11, "Update the golden file", 1, "Fixes #10 after a silent merge conflict."
    ).merged(2)
    assert incidents(failure, steady) == []


def test_a_title_starts_an_incident_when_the_opening_post_is_missing():
    story = (
        Story("pull", 11, "Fix flaky test_gzip")
        .says(1, "LGTM, thanks for the fix")
        .says(2, "Agreed")
    )
    result = linked(story)
    [event] = result.events
    assert (event.rule, event.message_id, result.labels) == ("title_only", story.messages[0].id, {})
    assert (result.incidents[0].status, result.incidents[0].opened_at) == ("open", day(1))


def test_an_incident_takes_its_cause_and_remedy_from_the_fix():
    body = "Fixes #10. The test timed out because the timeout is too short on slow agents."
    [incident] = linked(report(), pull(11, "Increase the timeout", 1, body).merged(2)).incidents
    assert (incident.cause, incident.remedy) == ("timeout", "timeout")


@pytest.mark.parametrize(("repo", "fix"), [(None, "wick/wick#90"), ("wick/wick", "90")])
def test_a_jira_comment_names_the_pull_request_that_resolved_it(repo, fix):
    jira = issue("WICK-7", "PoolTest.testDrain is flaky", 0, repo=repo, project="WICK")
    jira.says(1, "Issue resolved by pull request 90\n[https://github.com/wick/wick/pull/90]")
    assert linked(jira).incidents[0].fixes == (fix,)


def test_late_word_on_an_old_report_stays_with_its_own_incident():
    old = report().says(60, "This was fixed in #11.").closed(60)
    new = issue(20, "Flaky test_gzip", 50, "Like #10")
    assert incidents(old, pull(11, "Deflake test_gzip", 1).merged(2), new) == [
        ("test_gzip", "fixed", "10 11", "11"),
        ("test_gzip", "open", "20", ""),
    ]


@pytest.mark.parametrize(("closed", "status", "fixes"), [(2, "fixed", "11"), (2.1, "closed", "")])
def test_in_old_mail_a_close_is_a_merge_if_the_report_closes_with_it(closed, status, fixes):
    change = pull(11, "Flush first", 1, "Fixes #10").closed(2)
    assert incidents(report().closed(closed), change) == [("test_gzip", status, "10 11", fixes)]


def test_a_close_is_no_merge_where_the_source_tells_them_apart():
    change = pull(11, "Flush first", 1, "Fixes #10", branch="main").closed(2)
    assert incidents(report().closed(2), change) == [("test_gzip", "closed", "10 11", "")]


@pytest.mark.parametrize(
    ("words", "closed", "status"),
    [
        ("Should be fixed by #11.", 2, "fixed"),
        ("Should be fixed by #11.", 60, "closed"),
        ("#11", 2, "closed"),
    ],
)
def test_a_report_closed_for_an_offered_fix_that_is_not_in_the_input(words, closed, status):
    assert incidents(report().says(1, words).closed(closed))[0][1] == status


def test_a_fix_that_is_still_open_has_fixed_nothing_whatever_is_said():
    change = pull(11, "Flush first", 1, branch="main")
    assert incidents(report().says(1, "Fixed in #11"), change)[0][1] == "open"


def test_a_withdrawn_claim_makes_no_fix_of_the_change_that_it_named():
    withdrawn = report().says(3, "Fixed by #11").says(3.1, "Sorry, wrong issue.").closed(4)
    change = pull(11, "Rework the reader", 1).merged(2)
    assert incidents(withdrawn, change) == [("test_gzip", "closed", "10", "")]


def test_a_reviewer_can_say_what_a_change_fixes():
    change = pull(11, "Flush first", 1).says(1.5, "This also fixes #10", author="bo").merged(2)
    assert incidents(report().closed(9), change) == [("test_gzip", "fixed", "10 11", "11")]


def test_a_report_can_say_that_a_change_was_only_a_skip():
    change = pull(11, "Unblock the release", 1, "Closes #10").merged(2)
    told = report().closed(2).says(2.1, "Disabled in #11")
    assert incidents(told, change) == [("test_gzip", "disabled", "10 11", "")]


def test_an_unnamed_change_deals_with_each_open_report_that_it_cites():
    other = issue(12, "Flaky test_bzip", 0.5)
    change = pull(13, "Disable two flaky tests", 1, "See #10 and #12").merged(2)
    assert incidents(report(), other, change) == [
        ("test_gzip", "disabled", "10 13", ""),
        ("test_bzip", "disabled", "12 13", ""),
    ]


def test_a_resolved_ticket_did_what_its_title_says():
    off = issue("KILN-1", "Disable flaky test_gzip", 0).closed(1, close_reason="fixed")
    on = issue("KILN-2", "Re-enable test_gzip", 5).closed(9, close_reason="fixed")
    assert incidents(off) == [("test_gzip", "disabled", "KILN-1", "")]
    assert incidents(off, on) == [("test_gzip", "closed", "KILN-1 KILN-2", "")]


def test_a_ticket_that_fixed_the_flake_is_one_of_its_threads():
    ticket = issue("KILN-1", "Flaky test_gzip", 0).says(2, "This was fixed by KILN-2.")
    other = issue("KILN-2", "The writer leaks threads", 1)
    assert incidents(ticket, other) == [("test_gzip", "fixed", "KILN-1 KILN-2", "")]


def test_a_fix_that_removes_a_skip_marker_is_a_fix():
    off = commit("a1", "Unblock CI", 1, skip("test_io.py::test_gzip"))
    on = commit("b2", "Fix the writer", 5, unskip("test_io.py::test_gzip"))
    assert incidents(off, on)[0][1] == "fixed"
