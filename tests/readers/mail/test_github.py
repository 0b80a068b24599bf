import pytest

from flakymine.core.records import Reference
from tests.readers.mail.writing import read

THREAD = "https://github.com/acme/widget/pull/12"
REASON = "You are receiving this because you were mentioned.\n"


def notification(text, anchor="", path="", reason_first=False):
    link = f"Reply to this email directly or view it on GitHub:\n{THREAD}{anchor}\n"
    return read(
        f"{text}\n\n-- \n{REASON + link if reason_first else link + REASON}",
        "Re: [acme/widget] Oil it (#7) (PR #12)",
        From_="Ann Lee <notifications@github.com>",
        Message_ID=f"<acme/widget/pull/12{path}@github.com>",
        X_GitHub_Sender="ann",
    )


@pytest.mark.parametrize("lead_in", ["", "ann left a comment (acme/widget#12)\n\n"])
@pytest.mark.parametrize("reason_first", [True, False])
def test_a_comment(lead_in, reason_first):
    (message,) = notification(f"{lead_in}Closed #3.", "#issuecomment-5", "/c5", reason_first)
    assert (message.id, message.author) == ("acme/widget#12/comment-5", "ann")
    assert (message.title, message.body) == ("Oil it (#7)", "Closed #3.")


def test_without_a_footer_the_message_id_names_the_act():
    (message,) = read("Yes.", Message_ID="<acme/widget/issues/12/5@github.com>")
    assert (message.id, message.thread_kind) == ("acme/widget#12/comment-5", "issue")


def test_an_opening_loses_its_list_of_commits():
    advice = "You can view, comment on, or merge this pull request online at:\n\n  * Fix flaky test"
    (message,) = notification(f"It squeaks.\n{advice}")
    assert (message.action, message.body) == ("opened", "It squeaks.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Merged #12 into v1.x.", {"action": "merged", "branch": "v1.x"}),
        ("Reopened #12.", {"action": "reopened"}),
        ("Closed #12 as not planned.", {"action": "closed", "close_reason": "not planned"}),
        (f"Closed #12 via {'ab' * 20}.", {"action": "closed", "commit": "ab" * 20}),
        ("Closed #12 as completed via #13.", {"references": (Reference("closed_by", "13"),)}),
        ("Closed #12 as duplicate of #3.", {"references": (Reference("duplicates", "3"),)}),
    ],
)
def test_changes_of_state(text, expected):
    (message,) = notification(text, "#event-9", "/issue_event/9")
    assert {name: getattr(message, name) for name in expected} == expected
    assert message.body == ""


def test_a_review_is_parted_from_its_inline_comments_and_hunks():
    text = (
        "@ann requested changes on this pull request.\n\nNearly.\n\n"
        "> @@ -1 +1 @@\n-@flaky\n \n+pass\n\nWhy?\n\n> +import gear\n\nUnused."
    )
    messages = notification(text, "#pullrequestreview-8", "/review/8")
    assert [(m.comment_kind, m.comment_id, m.body) for m in messages] == [
        ("review", "8", "Nearly."),
        ("inline", None, "Why?"),
        ("inline", None, "Unused."),
    ]


def test_a_push_is_no_message():
    assert (
        notification("@ann pushed 1 commit.\n\nabc1234  Fix flaky", "/files/a..b", "/push/3") == []
    )


def test_a_close_by_a_pull_request_of_another_repository():
    own_id = "<acme/widget/issue/12/issue_event/5@github.com>"
    [close] = read("Closed #12 as completed via acme/Gears#9.\n", Message_ID=own_id)
    assert close.action == "closed"
    assert close.references == (Reference("closed_by", thread="9", repo="acme/gears"),)
