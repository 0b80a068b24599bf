"""The mails that Perceval's MBox, Pipermail, HyperKitty, Groups.io and NNTP backends write."""

from __future__ import annotations

from typing import Any

from flakymine.core.dates import from_epoch, parse_date
from flakymine.core.decoding import unix_lines
from flakymine.core.records import Message, Problem
from flakymine.readers.mail.kinds import interpret
from flakymine.readers.mail.mime import MAX_HEADER_CHARS, decode_header
from flakymine.readers.mail.model import Mail


def read_item(item: dict[str, Any], source: str) -> list[Message | Problem] | None:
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
