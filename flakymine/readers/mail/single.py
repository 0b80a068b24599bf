"""One mail in a file of its own: an .eml, or a file of a Maildir."""

from __future__ import annotations

import re

from flakymine.core.records import Message, Problem
from flakymine.readers.limits import MAX_MESSAGE_BYTES, MIB
from flakymine.readers.mail.kinds import failure, interpret
from flakymine.readers.mail.mime import parse_mail

TOO_LARGE = f"the mail is larger than the limit of {MAX_MESSAGE_BYTES // MIB} MiB"

_MAX_TITLE_BYTES = 512
_HEADER_BLOCK = re.compile(rb"^[A-Za-z][\w.-]*:.*\n(?:(?:[!-9;-~]+:|[ \t]+\S).*\n)*", re.MULTILINE)
_TELLING_HEADER = re.compile(
    rb"^(from|to|subject|date|message-id|received|return-path|delivered-to|list-id|mime-version):",
    re.MULTILINE | re.IGNORECASE,
)


def is_mail(head: bytes) -> bool:
    return _start_of_headers(head) is not None


def read_mail(data: bytes, source: str) -> list[Message | Problem]:
    if len(data) > MAX_MESSAGE_BYTES:
        return [Problem(source, None, TOO_LARGE)]
    try:
        mail = parse_mail(data[_start_of_headers(data) or 0 :], source)
    except Exception as error:
        return [failure(error, source, None)]
    return interpret(mail, None)


def _start_of_headers(data: bytes) -> int | None:
    """Where the headers start, below any blank lines or title."""
    if data[:_MAX_TITLE_BYTES].lstrip().startswith(b"<"):
        return None
    for block in _HEADER_BLOCK.finditer(data):
        if block.start() > _MAX_TITLE_BYTES:
            break
        if len({name.lower() for name in _TELLING_HEADER.findall(block[0])}) >= 2:
            return block.start()
    return None
