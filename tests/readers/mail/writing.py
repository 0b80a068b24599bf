"""Invented mail, in the shapes that the real senders use."""

import io
from datetime import UTC, datetime

from flakymine.readers.mail.mbox import read_mail, read_stream
from flakymine.readers.registry import Content

SENT = datetime(2024, 3, 5, 10, 11, 12, tzinfo=UTC)
PULL = "https://github.com/apache/incubator-widget/pull/12"
ISSUE = "https://github.com/apache/widget/issues/12"
ENVELOPE = b"From dev-return-7@widget.apache.org Tue Mar  5 10:11:15 2024\n"
FOOTER = (
    "This is an automated message from the Apache Git Service.\n"
    "To respond to the message, please log on to GitHub and use the\n"
    "URL above to go to the specific comment.\n\n"
    "For queries about this service, please contact Infrastructure at:\n"
    "users@infra.apache.org\n"
)
TRAILER = (
    f"\n{'-' * 69}\nTo unsubscribe, e-mail: dev-unsubscribe@widget.apache.org\n"
    "For additional commands, e-mail: dev-help@widget.apache.org\n"
)


def mail(body="Hello.\n", subject="Gears", **headers):
    """A header that is None is left out. `From_` and `Message_ID` are From and Message-ID."""
    fields = {
        "From_": "Ann Lee <ann@example.org>",
        "Subject": subject,
        "Date": "Tue, 05 Mar 2024 11:11:12 +0100",
        "Message_ID": "<one@example.org>",
        **headers,
    }
    head = "".join(
        f"{name.strip('_').replace('_', '-')}: {value}\n"
        for name, value in fields.items()
        if value is not None
    )
    return head.encode() + b"\n" + (body if isinstance(body, bytes) else body.encode())


def indented(text, spaces=3):
    return "\n".join(" " * spaces + line for line in text.split("\n"))


def gitbox(first_line, url, text="", rule="-- "):
    return f"{first_line}\nURL: {url}\n\n{indented(text)}\n\n\n{rule}\n{FOOTER}"


def comment(number, text="Looks right."):
    body = gitbox("bo commented on PR #12:", f"{PULL}#issuecomment-{number}", text)
    return mail(body, "Re: [PR] Oil the gears [widget]", From_="GitBox <git@apache.org>")


def mbox(*mails):
    return b"".join(ENVELOPE + data + b"\n" for data in mails)


def from_mbox(data):
    return list(read_stream(Content(io.BytesIO(data), "list.mbox")))


def read(*args, **headers):
    return read_mail(mail(*args, **headers), "one.eml")


def read_one(*args, **headers):
    (message,) = read(*args, **headers)
    return message
