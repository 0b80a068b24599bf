"""One or two cases for each kind of wording, with the look-alike that must stay unlabelled."""

import pytest

import flakymine as fm
from flakymine.extract.titles import read_title

REPORT, FIXED = ["flaky_report"], ["fix_merged"]
DISABLED, REENABLED = ["test_disabled"], ["test_reenabled"]


def labels(body, title, action, kind):
    config = {"method": "rules"}
    return fm.classify(body, title=title, action=action, thread_kind=kind, config=config).labels


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("It hung on the arm builder last night.", REPORT),
        ("Fourth time this week.", REPORT),
        ("And on Windows as well.", REPORT),
        ("Failed again, so I muted it.", [*REPORT, *DISABLED]),
        ("It has not failed since Monday.", []),
        ("Same root cause as the others.", []),
        ("+1. Committed to trunk.", FIXED),
        ("Deflaked in 4be91c0.", FIXED),
        ("Should be fine now that #12 is merged.", FIXED),
        ("The fix hasn't been merged.", []),
        ("Fixed in my branch.", []),
        ("Attached WICK-7.002.patch.", ["fix_proposed"]),
        ("Pushed an @Ignore to main.", DISABLED),
        ("Ines muted this one on Friday.", DISABLED),
        ("It's on the skip list.", DISABLED),
        ("Merged #12 to skip it.", DISABLED),
        ("Opened #12 to skip it.", []),
        ("The test only fails when caching is disabled.", []),
        ("The whole suite is disabled on arm.", DISABLED),
        ("Swap is disabled on those machines.", []),
        ("The skip marker was removed in #12.", REENABLED),
        ("The test is no longer ignored.", REENABLED),
        ("Looks good. +1", []),
        ("+1. Thanks for the patch.", []),
        ("I saw that you replied.", []),
        ("I have seen this pattern before.", []),
        ("A restart happened in the middle.", []),
        ("The fix wasn't enough.", REPORT),
        ("Now on Windows.", REPORT),
        ("This flaky test belongs to the storage team.", []),
        ("Closing since #12 landed.", FIXED),
        ("No failures since WICK-12.", FIXED),
        ("The timeout was doubled, which is merged. Closing.", FIXED),
        ("It has been failing since #12 was merged.", []),
        ("Pushed the debug patch to main.", []),
        ("Committed to {{trunk}}.", FIXED),
        ("Fixed in [4be91c0|https://example.org/c/4be91c0].", FIXED),
        ("Fixed and re-enabled in #12.", [*FIXED, *REENABLED]),
        ("We don't run it on CI any more.", DISABLED),
        ("Worked around by disabling `test_io.py::test_gzip`.", DISABLED),
        ("#12 skips it on arm, merged today.", DISABLED),
        ("I disabled it locally and the rest pass.", []),
        ("Disabled the cache in the test.", []),
        ("The test is off by one.", []),
        ("Someone should own these disabled tests.", []),
        ("I re-enabled compression.", []),
        ("Put it back in the nightly.", REENABLED),
        ("Here: https://ci.example.org/job/wick/7/", REPORT),
        ("500 runs, all green: https://ci.example.org/job/wick/7/", []),
        ("Stress run: https://ci.example.org/job/wick/7/", []),
        ("Failed, then passed: https://ci.example.org/job/wick/7/", REPORT),
    ],
)
def test_sightings_and_claims_under_a_report(body, expected):
    assert labels(body, "Flaky test_gzip", "commented", "issue") == expected


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("Put #[ignore] on drains_pool", "It fails at random on arm.", DISABLED),
        ("Add test_gzip to the exclude list", "Too flaky.", DISABLED),
        ("Move test_gzip to the flaky suite", "", DISABLED),
        ("Tag the pod drain e2e as [Flaky]", "", DISABLED),
        ("Stop running pool_soak in CI", "It fails on and off.", DISABLED),
        ("Get CI green", "It is flaky. This disables test_gzip until #1 is done.", DISABLED),
        ("Drop the DISABLED_ prefix from PoolTest.Drain", "It was flaky.", REENABLED),
        ("Re-enable test_gzip after the flaky fix", "", REENABLED),
        ("Unblock main", "test_gzip is flaky, so it is turned off until #3 is done.", DISABLED),
        ("Keep test_gzip out of CI", "It is flaky.", DISABLED),
        ("Turn the cache off in test_gzip", "It made the test flaky.", FIXED),
        ("Restore the locale after test_gzip", "Other tests were flaky without it.", FIXED),
        ("Un-ignore the lexer tests", "", []),
        ("Flush in the pool tests", "They would fail once in a while without it.", FIXED),
        ("Seed the rng in test_gzip", "No more random failures.", FIXED),
        ("Drop the old backend from the tests", "I don't expect this to break often.", []),
        ("docs: say how to report a flaky test", "", []),
        ("Mark `pool::drain` as unstable", "", []),
        ("Make the flaky GPU job non-blocking", "", DISABLED),
        ("Lift the quarantine on test_gzip", "", REENABLED),
        ("Remove AwaitsFix from PoolIT", "", REENABLED),
        ("Add a test for the random crash", "", []),
        ("Refresh in test_gzip", "Without it the test now and then saw no rows.", FIXED),
        ("Make the upload optional in flaky test_gzip", "", FIXED),
        ("Flaky tests, group 4", "Unskipping after 100 runs.", REENABLED),
        ("Stop running the soak test", "It's too unstable.", DISABLED),
        ("Use fixed ids in the specs", "They collided once in 900 runs.", FIXED),
    ],
)
def test_merges(title, body, expected):
    assert labels(body, title, "merged", "pull") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("test_gzip failed on attempt 1 and passed on attempt 2.", REPORT),
        ("test_gzip fails on main and passes with this patch.", []),
        ("That one fails for everyone once in a while.", REPORT),
        ("The failure is unrelated: main has been broken since Monday.", []),
        ("If the tests fail on main, it can't be due to this change.", []),
        ("Tests: 412 passed, 0 flaky.", []),
        ("I don't believe that the red job is caused by this patch.", REPORT),
        ("The arm failure isn't yours.", REPORT),
        ("Only the usual timeout in test_gzip.", REPORT),
        ("Unrelated failure, can someone restart it?", [*REPORT, "ci_retrigger"]),
        ("Is the failure unrelated, or should I look?", []),
        ("The failure is **not** spurious.", []),
        ("The failure is unrelated and was fixed in #12.", []),
        ("The test fails, and I dropped an unrelated helper.", []),
        ("The test crate is unstable.", []),
        ("The job failed, but nothing in this diff could cause that.", REPORT),
        ("This fixes the known timeout in test_gzip.", []),
        ("That test was quarantined on main yesterday, so rebase.", DISABLED),
        ("The antivirus quarantined it.", []),
        ("Thanks for mending those flaky tests.", []),
        ("The fix for that flake has been merged to the main branch.", FIXED),
    ],
)
def test_remarks_on_another_pull_request(body, expected):
    assert labels(body, "Add paging", "commented", "pull") == expected


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("test_gzip fails 3/500 under load", "", REPORT),
        ("Lint job flakes", "It dies at random.", REPORT),
        ("Quarantine test_gzip", "", REPORT),
        ("Flaky test_gzip", "I have disabled it in #12.", [*REPORT, *DISABLED]),
        ("Flaky test_gzip", "We could disable it.", REPORT),
        ("List of flaky tests", "- [ ] test_gzip\n- [ ] test_bzip", REPORT),
        ("Flaky test tracker", "- [ ] test_gzip\n- [ ] test_bzip", REPORT),
        ("Compiler crash with the 1/8/15 nightly", "", []),
    ],
)
def test_opening_posts(title, body, expected):
    assert labels(body, title, "opened", "issue") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Skip flaky test_gzip\n\nSee #12.", DISABLED), ("Retrigger CI", ["ci_retrigger"])],
)
def test_a_commit_without_a_title_has_its_first_line_for_one(text, expected):
    assert labels(text, None, "committed", None) == expected


@pytest.mark.parametrize(("before", "expected"), [("Any news?", REPORT), ("Patch attached.", [])])
def test_plus_one_after_a_patch_is_a_vote(before, expected):
    thread = {
        "repo": "wick/wick",
        "thread": "7",
        "thread_kind": "issue",
        "title": "Flaky test_gzip",
    }
    messages = [
        fm.Message(**thread, action="opened", body=""),
        fm.Message(**thread, action="commented", comment_id="1", body=before),
        fm.Message(**thread, action="commented", comment_id="2", body="+1"),
    ]
    table = fm.mine(messages, workers=1).messages
    assert table[table.body == "+1"].labels.tolist() == [expected]


def test_a_squash_merges_number_is_no_part_of_its_title():
    assert read_title("Fix the pool (#2)").core == read_title("Fix the pool").core


def test_deleting_a_named_test_is_no_fix():
    assert read_title("Remove test_gzip").intent == "remove"
    assert read_title("Remove the sleep in test_gzip").intent != "remove"
