import pytest

import flakymine as fm
from flakymine.extract.bots import read_notice


def committed(subject, branch="main"):
    return (
        f"Commit {'4be91c07aa' * 4} in wick's branch refs/heads/{branch} from Ines Harrow\n"
        f"[ https://git.example.org/wick.git;h=4be91c0 ]\n\n{subject}\n\nIt was flaky, see WICK-7."
    )


def under_review(title):
    return f"Change https://review.example.org/cl/41 mentions this issue: `{title}`"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (committed("WICK-7: Wait for the flush"), ["fix_merged"]),
        (committed("WICK-7: Wait for the flush", "branch-2.4"), ["fix_merged"]),
        (committed("WICK-7: Wait for the flush", "feature/WICK-7"), []),
        (committed("WICK-7: Ignore test_gzip"), ["test_disabled"]),
        (committed("WICK-7: Fix and re-enable test_gzip"), ["fix_merged", "test_reenabled"]),
        (committed("WICK-7: Add more logging"), []),
        (committed('Revert "WICK-7: Wait for the flush"'), []),
        (under_review("io: wait for the flush"), ["fix_proposed"]),
        (under_review("io: skip TestGzip on arm"), []),
        (under_review("io: add logging to TestGzip"), []),
    ],
)
def test_a_notice_under_a_report_is_read_by_the_changes_title(body, expected):
    found = fm.classify(body, title="Flaky test_gzip", thread_kind="issue", author="relay-bot")
    assert found.labels == expected


def test_a_commit_for_another_ticket_mends_nothing_here():
    assert read_notice(committed("WICK-7: Wait"), "WICK-7").keys() == {"landed"}
    assert read_notice(committed("WICK-70: Wait"), "WICK-7") == {}


def test_an_issue_of_watchflakes_is_a_report_and_its_notices_are_sightings():
    script = '#!watchflakes\n    default <- pkg == "net/wick" && test == "TestTrim"'
    log = "(<a href='https://ci.chromium.org/b/41'>log</a>)\n\n    --- FAIL: TestTrim (0.20s)\n"
    thread = {"repo": "acme/wick", "thread": "7", "thread_kind": "issue", "author": "gopherbot"}
    thread["title"] = "net/wick: TestTrim failures"
    study = fm.mine(
        fm.Message(action="opened", body=f"```\n{script}\n```\n\nExample:\n\n{log}", **thread),
        fm.Message(body=f"Found new dashboard test flakes for:\n\n    {script}\n\n{log}", **thread),
    )
    assert study.incidents.test.tolist() == ["TestTrim"]
    assert sorted(study.events.rule) == ["bot_sighting", "text.flaky_word"]


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("WICK-7. test_gzip fails again at random. (ines: rev 4be91c0)", ["fix_merged"]),
        ("WICK-7. Disable test_gzip", ["test_disabled"]),
        ("WICK-9. test_gzip fails again at random", []),
        ("", ["fix_merged"]),
    ],
)
def test_a_build_servers_echo_of_a_commit_is_never_a_report(subject, expected):
    body = f"FAILURE: Integrated in wick-trunk #41 (See [https://ci.example.org/job/wick/41/])\n{subject}"
    message = fm.Message(body=body, title="Flaky test_gzip", thread="WICK-7", author="hudson")
    assert fm.classify(message).labels == expected


@pytest.mark.parametrize(
    ("body", "author", "expected"),
    [
        ("https://ci.example.org/job/wick/7/", "WickRobot", ["flaky_report"]),
        ("CL https://golang.org/cl/4100 mentions this issue.", "gopherbot", ["fix_proposed"]),
        ("It began after https://golang.org/cl/4100 .", "ines", []),
    ],
)
def test_bare_links_under_a_report(body, author, expected):
    assert fm.classify(body, title="Flaky test_gzip", author=author).labels == expected
