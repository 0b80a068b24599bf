from datetime import UTC, datetime

import pytest

from flakymine.core.records import Reference
from flakymine.readers.github.text_pages import read_text
from tests.readers.github.records import only_messages, split

COPIED_ISSUE = """\
Skip to content
Acme
/
kiln
Public
test_glaze is flaky #7
Closed
odile opened this issue on Mar 1, 2024 · 2 comments · Fixed by #8
Comments
@odile
Contributor
odile commented on Mar 1, 2024 •
edited
It fails now and then:

    AssertionError: too hot
The text was updated successfully, but these errors were encountered:
👍 2
@odile odile added the flaky label on Mar 1, 2024
@bram
Member
bram commented 3 days ago
I added a retry
and asked
@cyra
@kiln-ci kiln-ci bot commented on 4 Mar 2024
Build passed.
@cyra cyra mentioned this issue on Mar 4, 2024
Seed the kiln #8
Merged
@cyra cyra closed this as completed in #8 on Mar 5, 2024
Sign up for free to join this conversation on GitHub. Already have an account? Sign in to comment
Assignees
No one assigned
Labels
flaky
Fails without a change to the code
Projects
None yet
"""

COPIED_PULL = """\
https://github.com/Acme/kiln/pull/8
Seed the kiln #8
Merged
cyra merged 2 commits into Acme:main from odile:seed Mar 5, 2024
Conversation 3
Commits 2
Conversation
odile commented Mar 2, 2024
Fixes #7
@odile
Seed the kiln
Verified
5e1f5e1
bram approved these changes Mar 3, 2024
View reviewed changes
bram left a comment
Fine by me.
@bram bram Mar 3, 2024
Why this seed?
12 hidden items
Load more…
cyra approved these changes Mar 4, 2024
@cyra cyra merged commit 77aa77a into Acme:main Mar 5, 2024
9 checks passed
Add a comment
"""

REACT_ISSUE = """\
test_glaze is flaky #7
New issue
Closed as not planned
Description
odile
opened on Mar 1, 2024
Issue body actions
It fails.
Activity
bram commented on Mar 2, 2024
bram
on Mar 2, 2024 · edited by bram
MemberAuthor
More actions
Seen again.
cyra
added
flaky
on Mar 3, 2024
Metadata
"""

EXTRACTED_PULL = """\
Deflake test_glaze
#8
{state}
Conversation
Seeds the kiln, as asked in Acme#7 for the `test_glaze` flake.
odile
requested review from
bram and
cyra
as code owners
bram
approved these changes
Mar 3, 2024
There was a problem hiding this comment.
Choose a reason for hiding this comment
The reason will be displayed to describe this comment to others. Learn more.
Fine by me.
Contributor
Author
|
retest this please
|
dov
pushed a commit
to dov/kiln
that referenced
this pull request
Apr 9, 2024
* Deflake test_glaze * Retrigger CI
Member
|
Thanks.
|
Sign up for free
to join this conversation on GitHub.
Already have an account?
Sign in to comment
Add this suggestion to a batch that can be applied as a single commit.
Outdated suggestions cannot be applied.
Seeds the kiln, as asked in #7 for the
test_glazeflake.
"""

EXTRACTED_ISSUE = """\
Have a question about this project? Sign up for a free GitHub account to open an issue.
test_glaze is flaky #7
Closed
odile opened this issue
Mar 1, 2024
· 1 comment
· Fixed by #8
Comments
|
Seen again.
|
cyra
closed this
as completed
Mar 5, 2024
Sign up for free
to join this conversation on GitHub.
Already have an account?
Sign in to comment
It fails now and then.
The text was updated successfully, but these errors were encountered:
"""


def march(day):
    return datetime(2024, 3, day, tzinfo=UTC)


def read(text):
    return only_messages(read_text(text, "page.txt"))


def told(messages):
    return [(m.action, m.author, m.created_at, m.body) for m in messages]


def test_an_issue_copied_from_a_browser():
    opened, *_, close = messages = read(COPIED_ISSUE)
    assert told(messages) == [
        ("opened", "odile", march(1), "It fails now and then:\n\n    AssertionError: too hot"),
        ("commented", "bram", None, "I added a retry\nand asked\n@cyra"),
        ("commented", "kiln-ci[bot]", march(4), "Build passed."),
        ("closed", "cyra", march(5), ""),
    ]
    assert (opened.id, opened.title) == ("acme/kiln#7/opened", "test_glaze is flaky")
    assert (opened.tracker_labels, opened.date_precision) == (("flaky",), "day")
    assert (close.close_reason, close.references) == ("completed", (Reference("closed_by", "8"),))


def test_a_pull_request_copied_from_a_browser():
    messages, reasons = split(read_text(COPIED_PULL, "page.txt"))
    assert told(messages) == [
        ("opened", "odile", march(2), "Fixes #7"),
        ("reviewed", "bram", march(3), "Fine by me."),
        ("reviewed", "bram", march(3), "Why this seed?"),
        ("merged", "cyra", march(5), ""),
    ]
    assert (messages[-1].id, messages[-1].branch) == ("acme/kiln#8/merged", "main")
    assert reasons == ["the thread is partial: the page leaves out 12 hidden items"]


def test_a_react_issue_copied_from_a_browser():
    messages = read(REACT_ISSUE)
    assert told(messages) == [
        ("opened", "odile", march(1), "It fails."),
        ("commented", "bram", march(2), "Seen again."),
        ("closed", None, None, ""),
    ]
    assert (messages[-1].close_reason, messages[-1].thread_kind) == ("not planned", "issue")


@pytest.mark.parametrize(
    ("state", "ending"), [("Merged", ["merged"]), ("Closed", ["closed"]), ("Open", [])]
)
def test_an_extracted_pull_request_has_no_invented_date_or_repository(state, ending):
    messages = read(EXTRACTED_PULL.format(state=state))
    assert told(messages) == [
        ("opened", None, None, "Seeds the kiln, as asked in #7 for the\ntest_glazeflake."),
        ("reviewed", "bram", march(3), "Fine by me."),
        ("commented", None, None, "retest this please"),
        ("commented", None, None, "Thanks."),
        *[(action, None, None, "") for action in ending],
    ]
    assert {(m.repo, m.thread, m.thread_kind) for m in messages} == {(None, "8", "pull")}
    assert [m.sequence for m in messages] == list(range(len(messages)))


def test_an_extracted_issue_has_its_description_last():
    messages = read(EXTRACTED_ISSUE)
    assert told(messages) == [
        ("opened", "odile", march(1), "It fails now and then."),
        ("commented", None, None, "Seen again."),
        ("closed", "cyra", march(5), ""),
    ]
    assert messages[0].references == (Reference("closed_by", "8"),)


def test_a_short_comment_in_the_words_of_the_description_is_no_copy_of_it():
    messages = read(EXTRACTED_ISSUE.replace("Seen again.", "It fails"))
    assert [message.body for message in messages[:2]] == ["It fails now and then.", "It fails"]


def test_a_page_saved_as_markdown_keeps_the_ids_in_its_links():
    link = "[on Mar 2, 2024](https://github.com/Acme/kiln/issues/7#issuecomment-901)"
    text = REACT_ISSUE.replace("on Mar 2, 2024 ·", f"{link} ·")
    assert read(text)[1].comment_id == "901"


def test_a_page_that_lost_its_title_says_so():
    text = EXTRACTED_ISSUE.replace("test_glaze is flaky #7\n", "").replace("· Fixed by #8\n", "")
    messages, (reason,) = split(read_text(text, "page.txt"))
    assert messages == []
    assert "without its title and number" in reason


@pytest.mark.parametrize("text", ["", "Shopping list #2\nOpen\nthe oven", "See #7\nComments\nnone"])
def test_other_text_is_passed_on(text):
    assert read_text(text, "notes.txt") is None


@pytest.mark.parametrize(
    "row",
    ["", "Merged\n", "Oil the kiln\n#9\nOpen\n4 tasks\n", "Oil the kiln acme/oven#9\nClosed\n"],
)
def test_a_comment_without_a_heading_under_a_mention(row):
    mention = f"dov\nmentioned this issue\nMar 2, 2024\n{row}"
    messages = read(EXTRACTED_ISSUE.replace("|\nSeen again.\n|", f"{mention}Again.\nAs in #3"))
    assert [m.body for m in messages if m.action == "commented"] == ["Again.\nAs in #3"]


def test_text_that_may_be_a_comment_or_a_commits_message_is_reported():
    text = EXTRACTED_PULL.format(state="Open").replace("Member\n|\nThanks.\n|", "Thanks.")
    messages, (reason,) = split(read_text(text, "page.txt"))
    assert not any("Retrigger" in message.body for message in messages)
    assert "tell comments from commits' messages" in reason


EXTRACTED_REVIEW = """\
Skip test_drain
#12
Open
Conversation
|retest this please|
|Build 7 has finished.|
ann
force-pushed
the
drain
branch
from
March 3, 2024 10:11
abc1234
to
def5678
Compare
bo
reviewed
Mar 4, 2024
tests/test_drain.py
|@@ -1,2 +1,3 @@|
There was a problem hiding this comment.
Link the issue?
Sign up for free
to join this conversation on GitHub.
It hangs.
"""


def test_extracted_table_cells_are_comments_and_hashes_and_diffs_are_not():
    assert told(read(EXTRACTED_REVIEW)) == [
        ("opened", None, None, "It hangs."),
        ("commented", None, None, "retest this please"),
        ("commented", None, None, "Build 7 has finished."),
        ("reviewed", "bo", march(4), "Link the issue?"),
    ]


def test_an_extract_with_nothing_but_its_heading_and_text():
    page = (
        "Sign up for a free GitHub account to open an issue.\ntest_drain #12\nComments\nIt hangs."
    )
    assert told(read(page)) == [("opened", None, None, "It hangs.")]
