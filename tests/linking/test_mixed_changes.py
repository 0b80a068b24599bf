import pytest

from tests.linking.stories import commit, incidents, issue, linked, pull, skip


def report(number=10, test="test_gzip"):
    return issue(number, f"{test} is flaky", 0)


@pytest.mark.parametrize(
    "body",
    [
        "This skips the test until we understand the race.\n\nFixes #10",
        "Disable test_gzip on Windows for now. Fixes #10",
        "Marking it as skipped while we look into it. Closes #10",
        "The test is temporarily disabled to unblock CI. Fixes #10",
        "Fixes #10 by skipping it.",
        "Added @Ignore to the test. Fixes #10",
    ],
)
def test_a_fix_that_is_described_as_a_skip_is_a_skip(body):
    change = pull(11, "Fix flaky test_gzip", 1, body).merged(2)
    assert incidents(report().closed(2), change) == [("test_gzip", "disabled", "10 11", "")]


@pytest.mark.parametrize(
    "body",
    [
        "Wait for the writer instead of skipping the test.",
        "We could skip the test, but this waits for the flush.",
        "Disable the REST port, which the test does not need.",
        "Wait for the flush. Skip the test on AIX, which has no gzip.",
        "The reader sees partial rows. Ignore them until the flush.\nAlso tidy up.",
    ],
)
def test_a_fix_that_speaks_of_skipping_is_still_a_fix(body):
    change = pull(11, "Fix flaky test_gzip", 1, body).merged(2)
    assert incidents(change) == [("test_gzip", "fixed", "11", "11")]


def test_a_commit_that_adds_no_marker_skips_nothing_whatever_it_says():
    change = commit("a1", "Fix flaky test_gzip", 1, body="* skip the test for now", number=11)
    [incident] = linked(change).incidents
    assert (incident.status, incident.remedy) == ("fixed", "real fix")


@pytest.mark.parametrize(
    "title",
    [
        "Fix flaky test_gzip and disable test_lzma",
        "Disable test_lzma, fix flaky test_gzip",
        "Deflake test_gzip; skip test_lzma on Windows",
    ],
)
def test_a_title_can_fix_one_test_and_skip_another(title):
    change = pull(11, title, 1).merged(2)
    assert incidents(change) == [
        ("test_gzip", "fixed", "11", "11"),
        ("test_lzma", "disabled", "11", ""),
    ]
    assert {(one.test, one.label) for one in linked(change).events} == {
        ("test_gzip", "fix_proposed"),
        ("test_gzip", "fix_merged"),
        ("test_lzma", "flaky_report"),
        ("test_lzma", "test_disabled"),
    }


@pytest.mark.parametrize(
    "title", ["Fix and re-enable test_gzip", "Wait for the flush and re-enable test_gzip"]
)
def test_mending_a_test_and_turning_it_on_is_a_fix(title):
    skipping = pull(11, "Skip test_gzip", 1, "See #10").merged(1)
    mending = pull(12, title, 8, "Fixes #10").merged(9)
    assert incidents(report().closed(9), skipping, mending) == [
        ("test_gzip", "fixed", "10 11 12", "12")
    ]


def test_each_marker_of_a_commit_cites_its_own_report():
    markers = (
        skip("test_io.py::test_gzip", '@skip("flaky, see #10")'),
        skip("test_io.py::test_lzma", '@skip("flaky, see #11")'),
    )
    change = commit("a1", "Disable flaky tests", 1, *markers, number=12)
    expected = [("test_gzip", "disabled", "10 12", ""), ("test_lzma", "disabled", "11 12", "")]
    assert incidents(change) == expected
    assert incidents(change, issue(10, "Flaky test on Windows", 0)) == expected


def test_a_change_that_steadies_the_test_of_a_report_that_it_cites_is_a_fix():
    change = pull(12, "Wait for the flush in test_gzip", 4, "Updates #10").merged(5)
    assert incidents(report(), change) == [("test_gzip", "fixed", "10 12", "12")]


@pytest.mark.parametrize(("closed", "status"), [(5.01, "fixed"), (7, "closed")])
def test_a_report_that_is_closed_by_hand_at_the_merge_of_a_change_that_cites_it(closed, status):
    change = pull(12, "Flush before reading", 4, "Refs: #10").merged(5)
    assert [one[1] for one in incidents(report().closed(closed), change)] == [status]


def test_a_report_of_a_class_is_about_the_test_that_its_fix_names():
    change = pull(11, "Fix flaky PoolTest.testDrain", 1, "Fixes #10").merged(2)
    assert incidents(report(test="PoolTest"), change) == [("testDrain", "fixed", "10 11", "11")]


def test_a_description_can_tell_of_a_backport():
    change = pull(12, "Fix flaky test_gzip", 4).merged(5)
    copy = pull(13, "Fix flaky test_gzip", 45, "An automatic cherry-pick of #12").merged(46)
    assert incidents(change, copy) == [("test_gzip", "fixed", "12 13", "12")]


def test_a_title_does_not_work_on_what_it_blames():
    change = pull(12, "Fix flaky test_gzip introduced by #7", 4).merged(5)
    assert incidents(change) == [("test_gzip", "fixed", "12", "12")]
