from flakymine.readers.json_records import read_value
from tests.readers.mail.writing import PULL, SENT, gitbox, read_one


def read_item(body, **headers):
    data = {
        "Message-ID": "<one@example.org>",
        "From": "Ann Lee <ann@example.org>",
        "Subject": "Gears",
        "body": body,
        **headers,
    }
    item = {"backend_name": "Pipermail", "updated_on": SENT.timestamp(), "data": data}
    [message] = read_value(item, "items.json")
    return message


def test_an_item_is_the_same_message_as_its_mail():
    message = read_item({"plain": "Hello.\n"})
    assert (message.id, message.created_at, message.author) == (read_one().id, SENT, "Ann Lee")


def test_a_reply_is_threaded_and_dated_by_its_headers():
    headers = {"In-Reply-To": "<root@example.org>", "Date": "Fri, 5 Mar 2021 10:00:00 +0100"}
    message = read_item({"html": "<p>Seen <b>again</b>.</p>"}, **headers)
    assert (message.thread, message.body) == ("root@example.org", "Seen again.")
    assert message.created_at.isoformat() == "2021-03-05T09:00:00+00:00"


def test_a_notification_is_its_comment():
    text = gitbox("bo commented on PR #12:", f"{PULL}#issuecomment-345", "It hangs.")
    message = read_item({"plain": text})
    assert (message.thread, message.comment_id, message.body) == ("12", "345", "It hangs.")
