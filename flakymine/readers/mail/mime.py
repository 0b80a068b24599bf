"""From a mail's bytes to a `Mail`.

The `email` package decodes everything. It is slow at going through headers and bodies line by
line, so it is handed only the headers in use, and whole bodies only when they have parts.
"""

from __future__ import annotations

import email
import email.errors
import email.header
import email.message
import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, cast

from flakymine.core.dates import parse_date
from flakymine.core.decoding import decode, unix_lines
from flakymine.readers.mail.model import Mail, one_line

MAX_HEADER_CHARS = 16_384
"""What is read of one header."""

_HEADER_IN_USE = re.compile(
    r"\n(from|to|subject|date|message-id|in-reply-to|references|list-id|list-post|content-type"
    r"|content-transfer-encoding|x-github-sender|x-jenkins-job|auto-submitted|x-git-(?:new)?rev)"
    r"[ \t]*:[ \t]*(.*(?:\n[ \t].*)*)",
    re.IGNORECASE | re.ASCII,
)
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*-]+\?[bBqQ]\?[^?]*\?=(?: (?==\?))?)+")
_RECEIVED = re.compile(r"\nreceived:(.*(?:\n[ \t].*)*)", re.IGNORECASE)
_END_OF_HEADERS = re.compile(rb"\n(?![!-9;-~]+:|[ \t]+[^ \t\n])")
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_LATER_HEADER = re.compile(rb"\n(?:from|subject|date|message-id|content-type):", re.IGNORECASE)
_ENVELOPE_DATE = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*")
_FLOWED_BREAK = re.compile(r"^(?!>|-- $)(.*) \n(?=[^>\n])", re.MULTILINE)
_UNENCODED = frozenset({"", "7bit", "8bit", "binary"})


class _TextType(NamedTuple):
    subtype: str
    charset: str | None
    flowed_joint: str | None
    """What stands for a soft line break, if the text is `format=flowed`."""


def parse_mail(data: bytes, source: str, envelope: str = "") -> Mail:
    """`envelope` is an mbox's "From " line, which dates a mail that has no date of its own."""
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    end = _end_of_headers(data)
    block = "\n" + decode(data[:end])
    headers = {
        name.lower(): value[:MAX_HEADER_CHARS]
        for name, value in reversed(_HEADER_IN_USE.findall(block))
    }
    return Mail(
        source=source,
        body=unix_lines(_body(headers, data[end:].removeprefix(b"\n"))),
        subject=decode_header(headers.get("subject", "")),
        headers=headers,
        sent_at=parse_date(headers.get("date", "")) or _arrival(block, envelope),
    )


def decode_header(value: str) -> str:
    """A header's text, on one line."""
    if "=?" in value:
        # Given the plain text around the encoded words too, the package garbles backslashes in it.
        value = _ENCODED_WORDS.sub(lambda words: _decode_words(words[0]), one_line(value))
    return one_line(value)


@lru_cache(maxsize=1024)
def _decode_words(value: str) -> str:
    try:
        words = email.header.decode_header(value)
    except email.errors.HeaderParseError:
        return value
    return "".join(w if isinstance(w, str) else decode(w, charset) for w, charset in words)


def _end_of_headers(data: bytes) -> int:
    """Headers end at a blank line, or at a line that is no header unless more of them follow."""
    odd_line = _END_OF_HEADERS.search(data)
    if odd_line is None:
        return len(data)
    blank = _BLANK_LINE.search(data, odd_line.start())
    if blank and _LATER_HEADER.search(data, odd_line.start(), blank.start()):
        return blank.start() + 1
    return odd_line.end()


def _arrival(header_block: str, envelope: str) -> datetime | None:
    """The first hop is nearest to the sending, and the same in every archiver's copy."""
    for hop in reversed(_RECEIVED.findall(header_block)):
        if moment := parse_date(hop.rpartition(";")[2]):
            return moment
    stamp = _ENVELOPE_DATE.search(envelope)
    return parse_date(stamp[0]) if stamp else None


def _body(headers: dict[str, str], payload: bytes) -> str:
    content_type = headers.get("content-type", "text/plain")
    encoding = headers.get("content-transfer-encoding", "").strip().lower()
    text_type = _text_type(content_type)
    if text_type is not None and encoding in _UNENCODED:
        return _text(payload, text_type)
    if text_type is not None:
        part = email.message.Message()
        part["Content-Transfer-Encoding"] = encoding
        part.set_payload(payload.decode("ascii", "surrogateescape"))
        return _text(_content(part), text_type)
    head = f"Content-Type: {content_type}\nContent-Transfer-Encoding: {encoding}\n\n"
    return "\n".join(_texts(email.message_from_bytes(head.encode() + payload)))


def _texts(part: email.message.Message) -> Iterator[str]:
    """What a mail program would show of a part: no attachments, and one of its alternatives."""
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        children = cast("list[email.message.Message]", part.get_payload())
        if part.get_content_subtype() != "alternative":
            for child in children:
                yield from _texts(child)
            return
        plain_first = sorted(children, key=lambda child: child.get_content_type() != "text/plain")
        versions = ("\n".join(_texts(child)) for child in plain_first)
        yield next((text for text in versions if text.strip()), "")
    elif part.get_content_maintype() == "multipart":
        # Its boundary is missing, so all that is left is text.
        yield decode(_content(part))
    elif text_type := _text_type(str(part.get("Content-Type", "text/plain"))[:MAX_HEADER_CHARS]):
        yield _text(_content(part), text_type)


@lru_cache(maxsize=256)
def _text_type(content_type: str) -> _TextType | None:
    part = email.message.Message()
    part["Content-Type"] = content_type
    if part.get_content_maintype() != "text":
        return None
    joint = None
    if str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return _TextType(part.get_content_subtype(), part.get_content_charset(), joint)


def _content(part: email.message.Message) -> bytes:
    return cast("bytes", part.get_payload(decode=True))


def _text(content: bytes, text_type: _TextType) -> str:
    text = decode(content, text_type.charset)
    if text_type.subtype == "html":
        from flakymine.readers.mail.html_text import html_to_text

        return html_to_text(text)
    if text_type.flowed_joint is not None:
        return _FLOWED_BREAK.sub(rf"\1{text_type.flowed_joint}", unix_lines(text))
    return text
