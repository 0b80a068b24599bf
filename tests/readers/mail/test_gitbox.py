import pytest

from flakymine.merging.thread import merge_thread
from flakymine.readers.mail.gitbox import read_notification
from tests.readers.mail.writing import (
    FOOTER,
    ISSUE,
    PULL,
    SENT,
    TRAILER,
    gitbox,
    indented,
    read,
    read_one,
)

TEXT = "It hangs:\n\n    gear.turn()\n-- \n---\n##########"
COMMENT = f"{PULL}#issuecomment-345"
INLINE = f"{PULL}#discussion_r678"
HUNK = "@@ -1,2 +1,2 @@\n-@flaky\n+def test_gear():"


@pytest.mark.parametrize(
    ("first_line", "url", "act"),
    [
        ("ann opened a new issue #12: Oil", ISSUE, "opened"),
        ("ann opened a new pull request, #12:", PULL, "opened"),
        ("ann commented on issue #12: Oil", COMMENT, "comment-345"),
        ("ann commented on pull request #12:", COMMENT, "comment-345"),
        ("ann commented on PR #12:", COMMENT, "comment-345"),
        ("ann edited a comment on issue #12: Oil", COMMENT, "comment-345"),
        ("ann removed a comment on pull request #12:", COMMENT, "comment-345"),
    ],
)
@pytest.mark.parametrize("rule", ["-- ", "-" * 64])
def test_the_body_names_the_act_and_holds_only_the_authors_text(first_line, url, act, rule):
    body = gitbox(first_line, url, TEXT.replace("\n", "\r\n"), rule) + TRAILER
    message = read_one(body, "Re: [PR] Oil [widget]")
    assert message.id == f"apache/widget#12/{act}"
    assert (message.author, message.title, message.body, message.url) == ("ann", "Oil", TEXT, url)
    assert message.thread_kind == ("issue" if url == ISSUE else "pull")
    assert message.edited_at == (SENT if "edited" in first_line else None)
    assert (message.created_at, message.truncated) == (SENT, False)


@pytest.mark.parametrize(
    "subject",
    [
        "[GitHub] ann commented on issue #12: {}",
        "[GitHub] [incubator-widget] ann commented on pull request #12: {}",
        "Re: [PR] {} [incubator-widget]",
        "Re: [PR] {} (widget)",
        "[GH] {} (widget)",
        "[GH] (widget): {}",
        "[widget] {}",
        "{}",
    ],
)
@pytest.mark.parametrize("title", ["[WID-1] Fix test_gear[fast] [skip ci]", "Oil it (again)"])
def test_titles_in_standard_and_custom_subjects(subject, title):
    assert (
        read_one(gitbox("ann commented on PR #12:", COMMENT), subject.format(title)).title == title
    )


def test_an_address_in_the_title_is_not_the_threads():
    title = "Wrong URL: https://example.org/gears"
    message = read_one(gitbox(f"ann closed issue #12: {title}", ISSUE))
    assert (message.thread, message.title) == ("12", title)


def test_a_close_is_no_merge_whatever_its_boilerplate_says():
    boilerplate = f"\nThis is a PR merged from a forked repository.\n\ndiff --git a/x b/x\n{HUNK}"
    closed = read_one(f"ann closed pull request #12: Oil\nURL: {PULL}\n \n {boilerplate}\n{FOOTER}")
    merged = read_one(gitbox("gears[bot] merged PR #12:", PULL))
    assert (closed.action, closed.body) == ("closed", "")
    assert (merged.action, merged.author, merged.is_bot) == ("merged", "gears[bot]", True)


def test_placeholders_are_no_text():
    assert read_one(gitbox("ann opened a new issue, #12:", ISSUE, "(no comment)")).body == ""
    removal = read_one(gitbox("ann removed a comment on issue #12:", COMMENT))
    assert (removal.body, removal.truncated) == ("", True)


@pytest.mark.parametrize(
    ("verb", "block"),
    [
        (
            "a change in pull request",
            " ##########\n File path: {}\n ##########\n {}\n \n Review comment:\n{}",
        ),
        (
            "a change in pull request",
            "##########\nFile path: {}\n##########\n{}\n\nReview comment:\n    {}",
        ),
        ("code in PR", "##########\n{}:\n##########\n{}\n\nReview Comment:\n{}"),
    ],
)
def test_review_comments_in_one_mail_stay_apart(verb, block):
    remarks = [("a.py", "Why?"), ("b.py", TEXT), ("b.py", TEXT), ("c.py", "Why?")]
    blocks = "\n\n".join(
        block.format(path, f"{HUNK}\n+{path}", indented(text)) for path, text in remarks
    )
    messages = read(f"ann commented on {verb} #12:\nURL: {INLINE}\n\n\n{blocks}\n\n-- \n{FOOTER}")
    assert [(m.comment_id, m.body) for m in messages] == [
        ("678", "Why?"),
        (None, TEXT),
        (None, "Why?"),
    ]
    assert {(m.action, m.comment_kind) for m in messages} == {("reviewed", "inline")}


def early(first_line, url, text, subject="[GitHub] widget issue #12: Fix flaky test_ge..."):
    advice = "If your project is set up for it, you can reply to this email and so on.\n---\n"
    body = f"{first_line}\n\n    {url}\n  \n{text}\n\n\n---\n"
    message = read_one(body + advice + TRAILER, subject)
    assert read_one(body, subject) == message
    return message


def test_an_early_opening_loses_its_merge_advice_and_log():
    advice = (
        "You can merge this pull request into a Git repository by running:\n\n    This closes #12"
    )
    text = f"{indented('Fix flaky test_gear', 4)}\n\n{indented(TEXT, 4)}\n\n{advice}"
    message = early("GitHub user ann opened a pull request:", PULL, text)
    assert (message.action, message.title, message.body) == ("opened", "Fix flaky test_gear", TEXT)


def test_early_comments_and_closes():
    plain = early("Github user ann commented on the issue:", PULL, indented(TEXT, 4))
    assert (plain.thread_kind, plain.comment_id, plain.body) == ("pull", None, TEXT)
    assert plain.title == "Fix flaky ..."
    hunk = indented(f"--- Diff: a.py ---\n{HUNK}\n--- End diff --\n\nWhy?", 4)
    review = early("Github user ann commented on a diff in the pull request:", INLINE, hunk)
    assert (review.id, review.action, review.body) == (
        "apache/widget#12/inline-678",
        "reviewed",
        "Why?",
    )
    close = early("Github user asfgit closed the pull request at:", PULL, "")
    assert (close.action, close.author) == ("closed", "asfgit")


@pytest.mark.parametrize(
    ("phrase", "anchor", "acts"),
    [
        ("created a discussion", "", [("opened", TEXT)]),
        ("edited a discussion", "", [("opened", TEXT)]),
        ("closed a discussion", "", [("closed", "")]),
        ("added a comment to the discussion", "#discussioncomment-9", [("commented", TEXT)]),
        ("deleted a comment on the discussion", "#discussioncomment-9", [("commented", TEXT)]),
        ("closed the discussion with a comment", "", [("commented", TEXT)]),
    ],
)
def test_discussions(phrase, anchor, acts):
    link = f"https://github.com/apache/widget/discussions/12{anchor}"
    footer = "----\nThis is an automatically sent email for dev@widget.apache.org.\n"
    messages = read(
        f"GitHub user ann {phrase}: Oil: how?\n\n{TEXT}\n\nGitHub link: {link}\n\n{footer}"
    )
    assert [(m.action, m.body) for m in messages] == acts
    assert {(m.thread_kind, m.thread, m.title) for m in messages} == {
        ("discussion", "12", "Oil: how?")
    }
    assert messages[0].comment_id == ("9" if anchor else None)


def test_a_relayed_copy_is_the_same_act():
    relayed = f"ann commented on PR #12:\nURL: {COMMENT}\n\n   Run make "
    (cut,) = read_notification(relayed, "jira.json")
    (whole,) = read_notification(relayed + "test\n\n\n", "jira.json")
    assert cut.id == whole.id == "apache/widget#12/comment-345"
    assert (cut.truncated, whole.truncated) == (True, False)
    assert read_notification("Ann commented on issue #12: it hangs.", "jira.json") is None


def test_the_relays_comment_without_an_anchor_is_the_description():
    body = gitbox("ann commented on pull request #12: Oil", PULL, "It squeaks.")
    assert [m.id for m in read_notification(body, "jira.json")] == ["apache/widget#12/opened"]


def test_equal_remarks_on_two_files_stay_two_messages_however_often_they_arrive():
    blocks = "".join(
        f"\n##########\n{path}:\n##########\n{HUNK}\n\nReview Comment:\n   Same here.\n"
        for path in ("a.py", "b.py", "c.py")
    )
    messages = read(f"ann commented on code in PR #12:\nURL: {INLINE}\n{blocks}\n-- \n{FOOTER}")
    merged = [act.message.comment_id for act in merge_thread(messages * 2)]
    assert sorted(merged, key=str) == ["678", None, None]


@pytest.mark.parametrize("head", [" ##\n File path: a.py\n ##\n", "##\na.py:\n##\n", ""])
def test_a_review_whose_rules_an_archive_shortened(head):
    text = f"{head}{HUNK}\n\n Review comment:\n   Why?"
    body = f"ann commented on a change in pull request #12:\nURL: {INLINE}\n \n{text}\n\n{FOOTER}"
    assert read_one(body).body == "Why?"


def test_the_trailer_goes_also_where_there_is_no_footer():
    assert (
        read_one(f"ann commented on PR #12:\nURL: {COMMENT}\n\n   Yes.\n{TRAILER}").body == "Yes."
    )


def test_a_layout_that_is_not_known_is_kept_and_reported():
    body = gitbox("bo polished PR #12:", PULL, "Shiny.")
    message, problem = read(body, From_="GitBox <git@apache.org>")
    assert message.thread_kind == "mail"
    assert "name no act and thread" in problem.reason
    assert len(read(f"Why is this sent?\n\n{body}")) == 1
