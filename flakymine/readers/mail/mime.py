"""From a mail's bytes to a `Mail`.

The `email` package goes through every header and part line by line, which takes most of a run. So
only the headers in use and the parts that are shown are decoded.
"""

from __future__ import annotations

import binascii
import email.errors
import email.header
import email.message
import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple, cast

from flakymine.core.dates import parse_date
from flakymine.core.decoding import decode, is_undecodable, to_text, unix_lines
from flakymine.readers.mail.model import Mail, one_line

MAX_HEADER_CHARS = 16_384
"""What is read of one header."""

_HEADER_IN_USE = re.compile(
    r"\n(?=[acdfilmstx]|ref)(from|to|subject|date|message-id|in-reply-to|references|list-id|list-post|content-type"
    r"|content-transfer-encoding|content-disposition|x-github-sender|x-jenkins-job|auto-submitted"
    r"|x-git-(?:new)?rev)"
    r"[ \t]*:[ \t]*(.*(?:\n[ \t].*)*)",
    re.IGNORECASE | re.ASCII,
)
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*-]+\?[bBqQ]\?[^?]*\?=(?: (?==\?))?)+")
_RECEIVED = re.compile(r"\nreceived:(.*(?:\n[ \t].*)*)", re.IGNORECASE)
_END_OF_HEADERS = re.compile(rb"\n(?![!-9;-~]++:|[ \t]++[^\n])")
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_LATER_HEADER = re.compile(rb"\n(?:from|subject|date|message-id|content-type):", re.IGNORECASE)
_ENVELOPE_DATE = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*")
_FLOWED_BREAK = re.compile(r"^(?!>|-- $)(.*) \n(?=[^>\n])", re.MULTILINE)
_TYPE_NAME = re.compile(r"[\w.+-]+/[\w.+-]+")
_PARAMETER = re.compile(r'\b(charset|boundary|format|delsp)\s*=\s*(?:"([^"]*)"|([^\s;]+))', re.I)
# Any other type is text, as "plain/text" and a clear-signed "application/pgp" are.
_NO_TEXT = re.compile(r"(?:image|audio|video|font|model|message)/|application/(?!(?:pgp|text)$)")
_SAVED_BY_BROWSER = re.compile(rb"From: [<\"]?Saved by ")
_MAX_DEPTH = 50
_UNENCODED = frozenset({"", "7bit", "8bit", "binary"})


class _ContentType(NamedTuple):
    name: str
    charset: str
    boundary: str
    flowed_joint: str | None
    """What stands for a soft line break, if the text is `format=flowed`."""


def parse_mail(data: bytes, source: str, envelope: bytes = b"") -> Mail:
    """`envelope` is an mbox's "From " line, which dates a mail that has no date of its own."""
    block, headers, payload = _split(data)
    faults: list[str] = []
    return Mail(
        source=source,
        body=unix_lines(_shown(headers, payload, faults) or ""),
        fault=faults[0] if faults else None,
        subject=decode_header(headers.get("subject", "")),
        headers=headers,
        sent_at=_sent_at(headers.get("date", ""), block) or _arrival(block, envelope),
    )


def _split(data: bytes) -> tuple[str, dict[str, str], bytes]:
    """The header block of a mail or a part, the headers in use, and what stands below them."""
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    if data.startswith(b"\n"):  # A part needs no headers.
        return "", {}, data[1:]
    end = _end_of_headers(data)
    block = "\n" + decode(data[:end])
    headers = {
        name.lower(): value[:MAX_HEADER_CHARS]
        for name, value in reversed(_HEADER_IN_USE.findall(block))
    }
    return block, headers, data[end:].removeprefix(b"\n")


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
    if data.startswith(b"\n", odd_line.end()):
        return odd_line.end()
    blank = _BLANK_LINE.search(data, odd_line.start())
    if blank and _LATER_HEADER.search(data, odd_line.start(), blank.start()):
        return blank.start() + 1
    return odd_line.end()


def _sent_at(date: str, header_block: str) -> datetime | None:
    """A mail that is dated after its delivery comes from a wrong clock.

    The envelope is no witness to that, since many programs write the same date in every one.
    """
    stated, hop = parse_date(date), _RECEIVED.search(header_block)
    # Most mails arrive on the day that they name.
    if stated is None or hop is None or date[:16] in hop[1]:
        return stated
    delivered = parse_date(hop[1].rpartition(";")[2])
    return delivered if delivered and stated - delivered > timedelta(days=1) else stated


def _arrival(header_block: str, envelope: bytes) -> datetime | None:
    """The first hop is nearest to the sending, and the same in every archiver's copy."""
    for hop in reversed(_RECEIVED.findall(header_block)):
        if moment := parse_date(hop.rpartition(";")[2]):
            return moment
    stamp = _ENVELOPE_DATE.search(decode(envelope))
    return parse_date(stamp[0]) if stamp else None


def saved_page(data: bytes) -> bytes | None:
    """The HTML in a page that a browser saved as a single file (MHTML), which looks like a mail."""
    if _SAVED_BY_BROWSER.match(data) is None:
        return None
    _, headers, payload = _split(data)
    parts = map(_split, _parts(payload, _content_type(headers.get("content-type", "")).boundary))
    pages = (_content(*part[1:]) for part in parts if "html" in part[1].get("content-type", ""))
    return next(pages, None)


def end_of_parts(data: bytes, start: int, end: int) -> int:
    """Where the mail whose headers span `start` to `end` ends at the earliest, by its MIME type."""
    kind = _content_type(_split(data[start:end])[1].get("content-type", ""))
    if kind.name == "message/rfc822":
        return end + len(data[end : end + MAX_HEADER_CHARS].lstrip().partition(b"\n\n")[0])
    if not kind.boundary:
        return end
    last = data.find(f"\n--{kind.boundary}--".encode(errors="replace"), end)
    return len(data) if last < 0 else last


def _shown(
    headers: dict[str, str], payload: bytes, faults: list[str], depth: int = 0
) -> str | None:
    """What a mail program would show of a part: no attachments, and one of its alternatives."""
    if depth > _MAX_DEPTH:
        raise RecursionError
    if depth and headers.get("content-disposition", "").lower().startswith("attachment"):
        return None
    kind = _content_type(headers.get("content-type", ""))
    if kind.name == "message/rfc822":
        return _shown(*_split(_content(headers, payload))[1:], faults, depth + 1)
    if not kind.name.startswith("multipart/"):
        return (
            None if _NO_TEXT.match(kind.name) else _text(_content(headers, payload), kind, faults)
        )
    parts = [_split(part)[1:] for part in _parts(payload, kind.boundary)]
    if not parts:  # Its boundary is missing, so all that is left is text.
        return decode(_content(headers, payload))
    if kind.name != "multipart/alternative":
        texts = (_shown(*part, faults, depth + 1) for part in parts)
        return "\n".join(text for text in texts if text is not None)
    parts.sort(key=lambda part: _content_type(part[0].get("content-type", "")).name != "text/plain")
    texts = (_shown(*part, faults, depth + 1) for part in parts)
    return next((text for text in texts if text and text.strip()), "")


def _parts(payload: bytes, boundary: str) -> list[bytes]:
    """The parts of a multipart body, also of one that is cut before its last boundary."""
    mark = b"\n--" + boundary.encode(errors="replace")
    parts: list[list[bytes]] = []
    for piece in (b"\n" + payload).split(mark)[1:] if boundary else ():
        rest_of_line, _, content = piece.partition(b"\n")
        if rest_of_line.rstrip() == b"--":
            break
        if not rest_of_line.strip():
            parts.append([content])
        elif parts:  # An inner boundary may start with the outer one.
            parts[-1].append(piece)
    return [mark.join(pieces) for pieces in parts]


@lru_cache(maxsize=256)
def _content_type(value: str) -> _ContentType:
    """Senders forget semicolons and quotes, and gateways leave `=3D` for `=`."""
    name = _TYPE_NAME.match(value.lower())
    given = {key.lower(): quoted or bare for key, quoted, bare in _PARAMETER.findall(value)[::-1]}
    joint = None
    if given.get("format", "").lower() == "flowed":
        joint = "" if given.get("delsp", "").lower() == "yes" else " "
    charset = given.get("charset", "").removeprefix("3D").strip("'\" ")
    return _ContentType(
        name[0] if name else "text/plain", charset, given.get("boundary", ""), joint
    )


def _content(headers: dict[str, str], payload: bytes) -> bytes:
    encoding = headers.get("content-transfer-encoding", "").strip().lower()
    if encoding in _UNENCODED:
        return payload
    if encoding == "quoted-printable":
        return binascii.a2b_qp(payload)
    # The package mends base64 that is cut or badly padded.
    part = email.message.Message()
    part["Content-Transfer-Encoding"] = encoding
    part.set_payload(payload.decode("ascii", "surrogateescape"))
    return cast("bytes", part.get_payload(decode=True))


def _text(content: bytes, kind: _ContentType, faults: list[str]) -> str:
    if is_undecodable(content, kind.charset):
        faults.append(f"the charset {kind.charset[:40]!r} is unknown, so only ASCII is read right")
    is_html = kind.name == "text/html"
    text = to_text(content) if is_html and not kind.charset else decode(content, kind.charset)
    if is_html:
        from flakymine.readers.mail.html_text import html_to_text

        return html_to_text(text)
    if kind.flowed_joint is not None:
        return _FLOWED_BREAK.sub(rf"\1{kind.flowed_joint}", unix_lines(text))
    return text
