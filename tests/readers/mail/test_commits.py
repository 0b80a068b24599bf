import pytest

from flakymine.core.records import Reference
from tests.readers.mail.writing import SENT, TRAILER, indented, read, read_one

HASH = "1a" * 20
TEXT = "WID-3: Skip test_gear (#12)\n\nIt is flaky."
DIFF = (
    "diff --git a/tests/test_x.py b/tests/test_x.py\n--- a/tests/test_x.py\n+++ b/tests/test_x.py\n"
    '@@ -1,2 +1,3 @@\n+@pytest.mark.skip(reason="flaky")\n def test_gear():\n     pass\n'
)
SITE = "http://git-wip-us.apache.org/repos/asf/incubator-widget"


def push(what, rest):
    return (
        "This is an automated email from the ASF dual-hosted git repository.\n\n"
        f"ann pushed a {what}\nin repository https://gitbox.apache.org/repos/asf/incubator-widget.git"
        f"\n\n{rest}"
    )


def new_style(branch):
    entry = f"commit {HASH}\nAuthor: Bo Li <bo@example.org>\nAuthorDate: Mon Jan 1 2024"
    rest = f"{entry}\n\n{indented(TEXT, 4)}\n---\n tests/test_x.py | 1 +\n\n{DIFF}{TRAILER}"
    return read_one(push(f"commit to branch {branch}", rest), "(widget) 01/02: WID-3: Skip")


def old_style(branch):
    return read_one(
        f"Repository: incubator-widget\nUpdated Branches:\n  refs/heads/{branch} 0a0a -> 1a1a\n\n\n"
        f"{TEXT}\n\n\nProject: {SITE}/repo\nCommit: {SITE}/commit/1a1a\n\n"
        f"Branch: refs/heads/{branch}\n"
        f"Commit: {HASH}\nParents: 0a0a\nAuthor: Bo Li <bo@example.org>\n\n{DIFF}",
        "[1/2] incubator-widget git commit: WID-3: Skip",
    )


@pytest.mark.parametrize("style", [new_style, old_style])
def test_a_commit_on_the_default_branch_is_a_landing(style):
    message = style("main")
    assert (message.id, message.thread) == (f"apache/widget@{HASH}", "12")
    assert f"{message.title}\n\n{message.body}" == TEXT
    assert (message.author, message.created_at, message.on_default_branch) == ("Bo Li", SENT, True)
    assert message.references == (Reference("closes", thread="WID-3"),)
    assert [(c.test, c.disabled) for c in message.skip_changes] == [
        ("tests/test_x.py::test_gear", True)
    ]


@pytest.mark.parametrize("style", [new_style, old_style])
def test_a_commit_on_another_branch_is_not(style):
    message = style("oil/main")
    assert (message.on_default_branch, message.branch) == (False, "oil/main")
    assert message.skip_changes == ()


def test_summaries_and_pieces_of_diffs_are_no_messages():
    assert read(push("change to branch main", "     new 1a1a1a1 Fix flaky test_gear")) == []
    assert read(f"{SITE}/blob/1a1a/x.py\n{DIFF}", "[2/9] widget git commit: Fix flaky") == []


def test_subversion_mail_keeps_only_its_log():
    body = f"Author: bo\nNew Revision: 7\n\nLog:\nOil it\n\nModified:\n    trunk/x.py\n\n{DIFF}"
    assert read_one(body, "svn commit: r7 - /widget/trunk/x.py").body == "Oil it"


@pytest.mark.parametrize(
    ("verb", "branch", "landed"), [("add", "main", 1), ("add", "wip", 0), ("new", "main", 0)]
)
def test_a_summary_gives_the_tip_that_gets_no_mail_of_its_own(verb, branch, landed):
    rows = f"    from 9999999  Old\n     {verb} {HASH[:7]}  Skip test_gear (#12)\n"
    messages = read(push(f"change to branch {branch}", rows), X_Git_Newrev=HASH)
    told = [(m.commit, m.thread, m.title, m.truncated) for m in messages]
    assert told == [(HASH, "12", "Skip test_gear (#12)", True)] * landed


def test_an_old_mail_needs_only_its_project_branch_and_commit():
    body = f"Oil the gears\n\nProject: {SITE}/repo\nCommit: {HASH}\nBranch: refs/heads/master\n"
    message = read_one(body, "widget git commit: Oil the gears")
    assert (message.repo, message.commit, message.branch) == ("apache/widget", HASH, "master")
