import gzip

import pytest

from flakymine.core.records import Reference
from tests.readers.mail.writing import PULL, SENT, from_mbox, gitbox, read

URL = "https://issues.apache.org/jira/browse/WID-12"
FOOTER = "\n\n--\nThis message was sent by Atlassian Jira\n(v8.20.10#820010)\n"
QUOTE = (
    "> GearTest is flaky\n> -----------------\n>\n>                 Key: WID-12\n"
    f">                 URL: {URL}\n>              Labels: ci, flaky-test\n>\n>\n> It hangs."
)
FIELDS = (
    f"                 Key: WID-12\n                 URL: {URL}\n"
    "         Environment: Linux\n\nJava 17\n            Reporter: Ann Lee\n"
    "         Attachments: a.log,\n                      b.log\n"
)


def notification(event, body):
    subject = f"[jira] {event} (WID-12) GearTest is flaky"
    return read(body + FOOTER, subject, From_='"Ann Lee (Created) (JIRA)" <jira@apache.org>')


def change(event, headline, text, query="?page=all"):
    return notification(
        event, f"\n    [ {URL}{query} ] \n\n{headline}\n{'-' * 30}\n\n{text}\n\n{QUOTE}"
    )


@pytest.mark.parametrize(
    ("event", "top"),
    [
        (
            "[Created]",
            f"Ann Lee created WID-12:\n{'-' * 23}\n\n             Summary: GearTest is flaky\n",
        ),
        ("[Created]", f"GearTest is flaky\n{'-' * 17}\n\n"),
        ("Created:", f"GearTest is flaky\n{'-' * 17}\n\n"),
    ],
)
def test_a_new_issue(event, top):
    (message,) = notification(event, f"{top}{FIELDS}\n\nStatus: hangs\n-- \n{{code}}x{{code}}")
    assert (message.id, message.project, message.repo) == ("WID-12/opened", "WID", None)
    assert (message.author, message.title, message.url) == ("Ann Lee", "GearTest is flaky", URL)
    assert message.body == "Status: hangs\n-- \n{code}x{code}"


def test_a_comment_keeps_its_own_quote_and_loses_the_issues():
    query = "?page=comment&focusedCommentId=77#comment-77"
    (first,) = change("[Commented]", "Bo commented on WID-12:", "Yes.\n> hangs", query)
    assert (first.id, first.author, first.body) == ("WID-12/comment-77", "Bo", "Yes.\n> hangs")
    assert first.tracker_labels == ("ci", "flaky-test")
    headline = "Bo edited comment on WID-12 at 3/5/24 10:11 AM:"
    (edit,) = change("[Comment Edited]", headline, "No.\n\n\nwas (Author: bo):\nYes.", query)
    assert (edit.id, edit.body, edit.edited_at) == (first.id, "No.", SENT)


@pytest.mark.parametrize(
    ("event", "verb", "text", "acts"),
    [
        (
            "[Resolved]",
            "resolved WID-12.",
            "    Fix Version/s: 2.0\n       Resolution: Not A Problem\n\nBad disk.",
            [("commented", "Bad disk.", None), ("closed", "", "not a problem")],
        ),
        (
            "[Updated]",
            "updated WID-12:",
            "    Resolution: Fixed\n        Status: Resolved  (was: Patch Available)",
            [("closed", "", "fixed")],
        ),
        ("[Closed]", "closed WID-12.", "", [("closed", "", None)]),
        (
            "[Reopened]",
            "reopened WID-12:",
            "Again.",
            [("commented", "Again.", None), ("reopened", "", None)],
        ),
        (
            "[Updated]",
            "updated WID-12:",
            "    Resolution:     (was: Fixed)",
            [("commented", "", None)],
        ),
        ("[Assigned]", "reassigned WID-12:", "    Assignee: Bo", [("commented", "", None)]),
        (
            "[Updated]",
            "updated WID-12:",
            "    Description: \nNew.\n\n  was:\nOld.",
            [("opened", "New.", None)],
        ),
        (
            "[Issue Comment Deleted]",
            "updated WID-12:",
            "    Comment: was deleted\n\n(was: Old.)",
            [("commented", "", None)],
        ),
    ],
)
def test_changes(event, verb, text, acts):
    assert [(m.action, m.body, m.close_reason) for m in change(event, f"Bo {verb}", text)] == acts


def test_a_relayed_comment_belongs_to_its_github_thread():
    relayed = gitbox("cy commented on PR #12:", f"{PULL}#issuecomment-5", "retest this")
    work = (
        f"                Author: ASF GitHub Bot\n      Work Description: {relayed}\n\n"
        "Issue Time Tracking\n-------------------\n\n    Worklog Id:     (was: 9)"
    )
    copies = change("[Commented]", "ASF GitHub Bot commented on WID-12:", relayed)
    copies += change("[Work logged]", "ASF GitHub Bot logged work on WID-12:", work)
    assert [(m.id, m.author, m.body, m.title) for m in copies] == 2 * [
        ("apache/widget#12/comment-5", "cy", "retest this", None)
    ]


def test_a_relayed_merge_is_tied_to_the_issue():
    relayed = gitbox("cy merged PR #12:", PULL)
    (merge,) = change("[Commented]", "ASF GitHub Bot commented on WID-12:", relayed)
    assert (merge.action, merge.references) == ("merged", (Reference("closes", "WID-12"),))


def test_real_notifications_keep_no_boilerplate(shared):
    for path in shared.glob("samples/mail/sling-samples/*.mbox.gz"):
        messages = from_mbox(gzip.decompress(path.read_bytes()))
        issues = [message for message in messages if message.thread_kind == "issue"]
        assert len(issues) > 100
        for message in issues:
            assert f"Key: {message.thread}" not in message.body
            assert "generated by JIRA" not in message.body
            assert "JIRA" not in (message.author or "")


@pytest.mark.parametrize("rule", ["", "-\n", "---\n"])
def test_a_rule_that_an_archive_shortened_is_no_part_of_the_text(rule):
    fields = f" Summary: Gears\n Key: WID-12\n URL: {URL}\n"
    [opened] = read(f"Ann Lee created WID-12:\n{rule}\n{fields}\nIt hangs.{FOOTER}")
    assert (opened.action, opened.title, opened.body) == ("opened", "Gears", "It hangs.")
    [closed] = read(f"[ {URL} ]\n\nBo resolved WID-12.\n{rule}Resolution: Fixed\n\n{QUOTE}{FOOTER}")
    assert (closed.action, closed.close_reason) == ("closed", "fixed")


def test_the_subject_and_the_headline_are_enough():
    [comment] = read("Bo commented on WID-12:\n\nAgain.", "[jira] [Commented] (WID-12) Gears")
    assert (comment.thread, comment.author, comment.body) == ("WID-12", "Bo", "Again.")


def test_a_resolution_below_a_field_of_free_text():
    fields = (
        "    Release Note: Gears turn\nboth ways now.\n"
        "      Resolution: Fixed\n          Status: Resolved  (was: Open)\n\nPushed."
    )
    remark, close = change("[Updated]", "Ann Lee updated WID-12:", fields)
    assert (remark.body, close.action, close.close_reason) == ("Pushed.", "closed", "fixed")


def test_a_page_that_wrapped_the_title_and_lost_the_indents():
    body = (
        f"[\n{URL}?page=all\n]\nAnn Lee updated WID-12:\n-----------\nFix Version/s: 1.2\n1.3.1\n"
        "Backported.\n> GearTest is\nflaky\n>\n------------------\n>\n> Key: WID-12\n"
    )
    [message] = read(body + FOOTER, "")
    assert (message.title, message.body) == ("GearTest is flaky", "Backported.")
