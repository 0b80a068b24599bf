import pytest

from flakymine.readers.json_records import read_value
from tests.readers.mail.writing import PULL, SENT, gitbox, read_one

BODY = gitbox("bo commented on PR #12:", f"{PULL}#issuecomment-345", "It hangs. " * 30)


def email(**fields):
    return {
        "mid": "k1",
        "message-id": "<one@example.org>",
        "from": "Ann Lee <an...@example.org>",
        "subject": "Gears",
        "epoch": SENT.timestamp(),
        "list_raw": "<dev.widget.apache.org>",
        "body": "Hello.\n",
        **fields,
    }


def read(value):
    return list(read_value(value, "pony.json"))


def test_an_email_is_the_same_message_as_its_source():
    (message,) = read(email())
    assert (message.id, message.created_at) == (read_one().id, SENT)
    assert (message.author, message.project) == ("Ann Lee", "dev@widget.apache.org")


def test_the_previews_in_stats_are_truncated():
    (message,) = read({"hits": 1, "emails": [email(body=BODY[:200] + "...")]})
    assert (message.id, message.truncated) == ("apache/widget#12/comment-345", True)


def test_a_preview_that_ends_in_the_footer_is_whole():
    text = "x" * 80
    body = gitbox("bo commented on PR #12:", f"{PULL}#issuecomment-345", text)
    (message,) = read(email(body=body[:200] + "..."))
    assert (message.body, message.truncated) == (text, False)


def test_a_preview_that_ends_in_the_url_gives_no_wrong_id():
    start = f"URL: {PULL}#issuecomment-34"
    body = "bo commented on issue #12: ".ljust(199 - len(start), "x") + f"\n{start}..."
    (problem,) = read({"emails": [email(body=body)]})
    assert (problem.position, problem.reason) == ("k1", "the notification is cut off in its URL")


def test_a_thread_reports_the_replies_that_have_no_text():
    replies = [{"tid": "k2", "children": [{"tid": "k3"}]}, email(mid="k4", body=BODY)]
    root, reply, problem = read({"thread": email(children=replies), "emails": []})
    assert (root.body, reply.comment_id) == ("Hello.", "345")
    assert "text of 2 of these mails" in problem.reason


def test_a_bad_item_costs_only_itself():
    problem, message = read({"emails": [7, email(epoch=1e30, date="2024/03/05 10:11:12")]})
    assert "not a mail" in problem.reason
    assert message.created_at == SENT


def test_an_answer_without_mail_says_so():
    assert "lists no mail" in read({"hits": 0, "emails": []})[0].reason


@pytest.mark.parametrize(
    "value", [7, {}, {"emails": ["a@example.org"]}, {"title": "x", "body": ""}]
)
def test_other_json_is_left_alone(value):
    assert read_value(value, "x.json") is None
