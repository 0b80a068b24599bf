"""Mail in JSON: from Pony Mail or Perceval, or any record whose `body` is a GitBox notification."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from flakymine.core.dates import from_epoch, parse_date
from flakymine.core.decoding import unix_lines
from flakymine.core.records import Message, Problem, is_jira_key
from flakymine.readers.json_fields import Fields
from flakymine.readers.mail.gitbox import read_notification
from flakymine.readers.mail.kinds import interpret
from flakymine.readers.mail.mime import MAX_HEADER_CHARS, decode_header
from flakymine.readers.mail.model import Mail, one_line
from flakymine.readers.mail.trackers import tied_to_issue

_PREVIEW_CHARS = 200
_HEADERS = {
    "from": "from",
    "message-id": "message-id",
    "in-reply-to": "in-reply-to",
    "references": "references",
    "list_raw": "list-id",
}


def read_record(record: Fields) -> Iterable[Message | Problem] | None:
    value, source = record.values, record.source
    if (answer := _read_pony_mail(value, source)) is not None:
        return answer
    if (mail := _read_perceval(value, source)) is not None:
        return mail
    body = value.get("body")
    if not isinstance(body, str):
        return None
    messages = read_notification(body, source, sent_at=parse_date(str(value.get("created"))))
    # Scrapers of Jira name the field for the issue's key as they like.
    keys = (field for field in value.values() if isinstance(field, str) and is_jira_key(field))
    return tied_to_issue(messages, next(keys, None)) if messages else None


def _read_pony_mail(value: dict[str, Any], source: str) -> Iterator[Message | Problem] | None:
    """The answers `email`, `thread` and `stats` of its API."""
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
        sent_at=sent_at or parse_date(str(email.get("date"))),
        truncated=is_preview,
    )


def _read_perceval(item: dict[str, Any], source: str) -> list[Message | Problem] | None:
    """What its MBox, Pipermail, HyperKitty, Groups.io and NNTP backends write."""
    data = item.get("data")
    if not (
        "backend_name" in item and isinstance(data, dict) and isinstance(data.get("body"), dict)
    ):
        return None
    headers = {
        name.lower(): value[:MAX_HEADER_CHARS]
        for name, value in data.items()
        if isinstance(value, str)
    }
    epoch = item.get("updated_on")
    mail = Mail(
        source=source,
        body=unix_lines(_text(data["body"])),
        subject=decode_header(headers.get("subject", "")),
        headers=headers,
        sent_at=parse_date(headers.get("date", ""))
        or (from_epoch(epoch) if isinstance(epoch, int | float) else None),
    )
    return interpret(mail, headers.get("message-id"))


def _text(versions: dict[str, Any]) -> str:
    plain, html = (str(versions.get(subtype) or "") for subtype in ("plain", "html"))
    if plain.strip() or not html:
        return plain
    from flakymine.readers.mail.html_text import html_to_text

    return html_to_text(html)
