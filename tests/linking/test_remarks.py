import pytest

from tests.linking.stories import events, issue, linked, pull, run_url


def reruns(*stories):
    return events(linked(*stories), "ci_retrigger")


def test_a_command_and_its_acknowledgement_are_one_started_rerun():
    story = pull(20, "Add paging", 0).says(1, "@tide-bot run ci [linux]")
    story.says(1, "Jenkins CI successfully triggered : [linux]", author="tide-bot").says(
        2, "retest this please"
    )
    assert [(one.detail, one.jobs) for one in reruns(story)] == [
        ("started", ("linux",)),
        ("asked", ()),
    ]


def test_a_second_approval_is_a_rerun_and_the_first_is_not():
    story = pull(20, "Add paging", 0).says(1, "bors r+").says(2, "bors r+")
    assert [event.position for event in reruns(story)] == [2]


@pytest.mark.parametrize(
    ("sighting", "words", "tied_by"),
    [
        ("", "retest this please", None),
        ("", "retest this please\n\nSee #10", "cites 10"),
        ("", "test_gzip failed.\nretest this please", "names test_gzip"),
        (run_url(3, pull=20), "retest this please", "seen on this pull request"),
        (run_url(3, pull=21), "retest this please", None),
    ],
)
def test_a_rerun_is_tied_to_a_test_only_on_evidence(sighting, words, tied_by):
    [event] = reruns(
        issue(10, "Flaky test_gzip", 1, sighting), pull(20, "Add paging", 0).says(1.2, words)
    )
    assert (event.tied_by, event.test) == (tied_by, tied_by and "test_gzip")


def test_a_rerun_long_after_a_sighting_is_not_put_down_to_it():
    report = issue(10, "Flaky test_gzip", 1, run_url(3, pull=20))
    [event] = reruns(report, pull(20, "Add paging", 0).says(9, "retest this please"))
    assert event.incident_id is None


def test_rerunning_a_fix_to_validate_it_is_not_the_flakes_cost():
    [event] = reruns(pull(11, "Deflake test_gzip", 0).says(1, "retest this please"))
    assert event.incident_id is None


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("test_wick failed, which is unrelated.", 1),
        ("test_wick is currently failing, unrelated.", 0),
    ],
)
def test_a_remark_on_a_broken_test_starts_no_incident(words, expected):
    result = linked(pull(20, "Add paging", 0).says(1, words))
    assert (len(events(result, "flaky_report")), len(result.incidents)) == (1, expected)
