from tests.linking.stories import commit, day, events, incidents, issue, linked, pull, skip, unskip

GZIP = "tests/test_io.py::test_gzip"


def report():
    return issue(10, "Flaky test_gzip", 0)


def test_a_skip_that_closes_its_issue_leaves_the_test_disabled():
    result = linked(
        report().closed(2, commit="a1" * 20), pull(11, "Skip test_gzip", 1, "Fixes #10").merged(2)
    )
    [incident] = result.incidents
    assert (incident.status, incident.fixes, incident.remedy) == ("disabled", (), "skip")
    assert (incident.mitigated_at, incident.ended_at, events(result, "fix_merged")) == (
        day(2),
        None,
        [],
    )


def test_a_skip_takes_effect_when_it_lands():
    assert incidents(pull(11, "Skip flaky test_gzip", 1)) == [("test_gzip", "open", "11", "")]


def test_a_skip_keeps_its_scope():
    [event] = events(
        linked(pull(11, "Skip flaky test_gzip on Windows", 1).merged(2)), "test_disabled"
    )
    assert event.detail == "on Windows"


def test_turning_a_test_back_on_unchanged_closes_its_incident():
    off = pull(11, "Skip flaky test_gzip", 1).merged(2)
    on = pull(12, "Re-enable test_gzip", 30).merged(31)
    assert incidents(off, on) == [("test_gzip", "closed", "11 12", "")]


def test_reverting_a_skip_turns_the_test_on():
    off = pull(11, "Skip flaky test_gzip", 1).merged(2)
    result = linked(off, pull(12, 'Revert "Skip flaky test_gzip"', 30).merged(31))
    assert (len(events(result, "test_reenabled")), result.incidents[0].status) == (1, "closed")


def test_each_round_of_skip_and_unskip_is_an_incident():
    rounds = [
        commit("aaaaaa1", "Quiet CI", 1, skip(GZIP)),
        commit("aaaaaa2", "Try again", 2, unskip(GZIP)),
        commit("aaaaaa3", "Quiet CI again", 3, skip(GZIP)),
        commit("aaaaaa4", "Fix flaky test_gzip", 4, unskip(GZIP)),
        commit("aaaaaa5", "Quiet CI for good", 5, skip(GZIP)),
    ]
    assert [status for _, status, _, _ in incidents(*rounds)] == ["closed", "fixed", "disabled"]


def test_a_skip_for_another_reason_is_no_event():
    slow = '@skip("takes too long")'
    history = (
        commit("aaaaaa1", "Tidy", 1, skip(GZIP, slow)),
        commit("aaaaaa2", "Tidy", 2, unskip(GZIP, slow)),
    )
    assert linked(*history).events == []


def test_a_marker_is_for_flakiness_if_it_cites_a_flaky_report():
    marker = '@skip("https://github.com/lantern/lantern/issues/10")'
    history = [report(), commit("aaaaaa1", "Tidy", 1, skip(GZIP, marker))]
    assert incidents(*history) == [("test_gzip", "disabled", "10", "")]
    history.append(commit("aaaaaa2", "Tidy", 2, unskip(GZIP, marker)))
    assert incidents(*history) == [("test_gzip", "closed", "10", "")]


def test_a_fix_that_only_skips_is_no_fix():
    result = linked(commit("aaaaaa1", "Fix flaky test_gzip", 1, skip(GZIP)))
    assert list(result.labels.values()) == [("test_disabled",)]


def test_the_diff_names_the_test_better_than_the_subject():
    result = linked(commit("aaaaaa1", "Disable flaky test_gzpi", 1, skip(GZIP)))
    assert [test.test for test in result.tests] == ["test_gzip"]
    assert list(result.test_names.values()) == [("test_gzip",)]


def test_a_fix_that_leaves_the_marker_in_place_leaves_the_test_disabled():
    history = (
        commit("aaaaaa1", "Quiet CI", 1, skip(GZIP)),
        commit("aaaaaa2", "Fix flaky test_gzip", 2),
    )
    assert [status for _, status, _, _ in incidents(*history)] == ["disabled"]


def test_deleting_a_skipped_test_closes_its_incident():
    history = (
        commit("aaaaaa1", "Quiet CI", 1, skip(GZIP)),
        commit("aaaaaa2", "Drop gzip", 2, unskip(GZIP, deleted=True)),
    )
    result = linked(*history)
    assert (result.incidents[0].status, events(result, "test_reenabled")) == ("closed", [])


def test_a_comment_can_say_that_the_test_was_muted():
    story = report().says(1, "Muted on main.").closed(2, close_reason="fixed")
    assert incidents(story) == [("test_gzip", "disabled", "10", "")]


def test_a_disabling_issue_skips_its_test_while_it_is_open():
    story = issue(10, "DISABLED test_scan (__main__.TestScan)", 0)
    assert incidents(story) == [("test_scan", "disabled", "10", "")]
    assert incidents(story.closed(5)) == [("test_scan", "closed", "10", "")]
