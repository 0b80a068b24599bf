"""Input with no more in it than a description of its format asks for."""

import json

import pytest

from flakymine.core.records import Message
from tests.readers.files import issue, json_lines, mail, read_bytes
from tests.readers.mail import writing

SITE = "https://github.com/acme/widget"
TIME = "2021-03-04T05:06:07Z"
BARE = {"number": 1, "title": "Gears", "body": "It hangs."}
POST = '<div id="issue-9"><div class="js-comment-body">It hangs.</div></div>'
HEADING = '<h1><span class="js-issue-title">Gears</span> <span>#1</span></h1>'
PERMALINK = '<a href="/acme/widget/issues/1#issue-9">now</a>'


def react_page(thread):
    queries = [{"result": {"data": {"repository": {"issue": thread}}}}]
    script = json.dumps({"payload": {"preloadedQueries": queries}})
    return f'<html><script data-target="react-app.embeddedData">{script}</script></html>'


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"repo": "acme/widget", "issues": [BARE]}),
        json.dumps({"backend_name": "GitHub", "origin": SITE, "data": BARE}),
        react_page({**BARE, "url": f"{SITE}/issues/1"}),
        f"<html><body>{HEADING}{PERMALINK}{POST}</body></html>",
    ],
    ids=["collection", "perceval", "script alone", "page without head"],
)
def test_a_thread(tmp_path, text):
    [message], problems = read_bytes(tmp_path, text.encode())
    assert (message.id, message.title, message.body) == (
        "acme/widget#1/opened",
        "Gears",
        "It hangs.",
    )
    assert problems == []


@pytest.mark.parametrize(
    ("end", "cause"),
    [("<button>Load more...</button></body></html>", "partial"), ("<p>Me t", "cut off")],
)
def test_a_page_that_is_not_whole(tmp_path, end, cause):
    [message], [problem] = read_bytes(tmp_path, f"<html><body>{HEADING}{POST}{end}".encode())
    assert message.body == "It hangs."
    assert cause in problem.reason


def test_an_event_dates_and_signs_its_comment(tmp_path):
    payload = {"action": "created", "issue": issue(1), "comment": {"id": 4, "body": "Again."}}
    event = {"type": "IssueCommentEvent", "actor": "bo", "created_at": TIME, "payload": payload}
    [opened, comment], _ = read_bytes(tmp_path, json_lines(event))
    assert (comment.author, comment.created_at) == ("bo", opened.created_at)


def test_timeline_events_without_an_actor(tmp_path):
    comment = {"event": "commented", "body": "Yes.", "html_url": f"{SITE}/pull/1#issuecomment-4"}
    messages, problems = read_bytes(tmp_path, json_lines(comment, {"event": "merged"}))
    assert [m.id for m in messages] == ["acme/widget#1/comment-4", "acme/widget#1/merged"]
    assert problems == []


@pytest.mark.parametrize(
    "data",
    [
        b"Subject: Gears\nMIME-Version: 1.0\n\nIt hangs.\n",
        json_lines({"subject": "Gears", "body": "It hangs.", "epoch": 1614834367}),
    ],
)
def test_a_mail(tmp_path, data):
    [message], _ = read_bytes(tmp_path, data)
    assert (message.title, message.body) == ("Gears", "It hangs.")


def test_an_envelope_with_a_day_and_no_time(tmp_path):
    data = b"".join(b"From ann@example.org 2021-03-04\n" + mail(n) + b"\n" for n in (1, 2))
    messages, _ = read_bytes(tmp_path, data)
    assert [message.title for message in messages] == ["Question 1", "Question 2"]


def test_an_mbox_that_ends_in_a_trailer_is_whole():
    body = (
        f"bo commented on PR #12:\nURL: {writing.PULL}#issuecomment-1\n\n   Yes.\n{writing.TRAILER}"
    )
    [message] = writing.from_mbox(writing.ENVELOPE + writing.mail(body))
    assert isinstance(message, Message) and not message.truncated


def test_a_plain_view_whose_text_is_cut(tmp_path):
    def comment(number):
        url = f"{writing.PULL}#issuecomment-{number}"
        return writing.gitbox("bo commented on PR #12:", url, "It hangs.")

    reply = "Re: Gears\nPosted by GitBox <gi...@apache.org>.\n"
    top = "Posted to dev@widget.apache.org by GitBox on 2021/03/04 05:06:07 UTC\nGears\n"
    text = top + reply.join(map(comment, (1, 2, 3)))
    messages, [problem] = read_bytes(tmp_path, text[: text.rindex("hangs")].encode())
    assert [message.truncated for message in messages] == [False, False, True]
    assert "cut off" in problem.reason


def test_a_relay_without_an_id_or_a_date(tmp_path):
    text = f"bo commented on PR #12:\nURL: {writing.PULL}#issuecomment-4\n\n   Yes."
    comments = [{"author": {"name": "githubbot"}, "body": text}]
    record = {"key": "WID-1", "fields": {"comment": {"comments": comments}}}
    [message], _ = read_bytes(tmp_path, json_lines(record))
    assert (message.id, message.body) == ("apache/widget#12/comment-4", "Yes.")


@pytest.mark.parametrize("link", ["", f"View it on GitHub:\n{SITE}/issues/1#issuecomment-4\n"])
def test_githubs_footer_without_the_offer_to_reply(link):
    body = f"Yes.\n\n-- \n{link}You are receiving this because you were mentioned.\n"
    message = writing.read_one(body, Message_ID="<acme/widget/issues/1/4@github.com>")
    assert (message.id, message.body) == ("acme/widget#1/comment-4", "Yes.")
