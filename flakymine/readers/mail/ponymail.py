"""The answers of Pony Mail's API: `email`, `thread` and `stats`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from flakymine.core.dates import from_epoch, parse_date
from flakymine.core.decoding import unix_lines
from flakymine.core.records import Message, Problem
from flakymine.readers.mail.kinds import interpret
from flakymine.readers.mail.mime import MAX_HEADER_CHARS
from flakymine.readers.mail.model import Mail, one_line

_PREVIEW_CHARS = 200
_HEADERS = {
    "from": "from",
    "message-id": "message-id",
    "in-reply-to": "in-reply-to",
    "references": "references",
    "list_raw": "list-id",
}


def read_answer(value: dict[str, Any], source: str) -> Iterator[Message | Problem] | None:
    if _is_email(value):
        return _read_emails([value], source)
    emails = value.get("emails")
    listed = emails if isinstance(emails, list) else []
    if _is_email(value.get("thread")):
        return _read_emails([value["thread"], *listed], source)
    if any(map(_is_email, listed)):
        return _read_emails(listed, source)
    if "hits" in value and ("emails" in value or "active_months" in value):
        return iter([Problem(source, None, "this answer of Pony Mail lists no mail")])
    return None


def _is_email(value: object) -> bool:
    return (
        isinstance(value, dict)
        and "subject" in value
        and not value.keys().isdisjoint(("message-id", "list_raw", "mid", "epoch"))
    )


def _read_emails(emails: list[Any], source: str) -> Iterator[Message | Problem]:
    """Read the mails, and the replies nested in them."""
    pending = emails[::-1]
    with_text: set[str] = set()
    without_text: set[str] = set()
    while pending:
        email = pending.pop()
        if not isinstance(email, dict):
            yield Problem(source, None, "an item in Pony Mail's list of mails is not a mail")
            continue
        if isinstance(children := email.get("children"), list):
            pending.extend(reversed(children))
        name = str(email.get("mid") or email.get("id") or email.get("tid") or email.get("epoch"))
        if isinstance(email.get("body"), str):
            with_text.add(name)
            yield from interpret(_mail(email, source), name)
        else:
            without_text.add(name)
    if missing := len(without_text - with_text):
        reason = f"Pony Mail left out the text of {missing} of these mails; use its mbox export"
        yield Problem(source, None, reason)


def _mail(email: dict[str, Any], source: str) -> Mail:
    body, epoch = email["body"], email.get("epoch")
    is_preview = len(body) == _PREVIEW_CHARS + len("...") and body.endswith("...")
    sent_at = from_epoch(epoch) if isinstance(epoch, int | float) else None
    return Mail(
        source=source,
        body=unix_lines(body[:_PREVIEW_CHARS] if is_preview else body),
        subject=one_line(str(email.get("subject") or "")),
        headers={
            header: email[key][:MAX_HEADER_CHARS]
            for key, header in _HEADERS.items()
            if isinstance(email.get(key), str)
        },
        sent_at=sent_at or parse_date(str(email.get("date")).replace("/", "-")),
        truncated=is_preview,
    )
