"""Files of mail: an mbox, whichever archiver wrote it, an .eml, or mails joined in one file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from flakymine.core.records import Message, Problem
from flakymine.readers.containers.stream import LONGEST_BOUNDARY, Piece, pieces
from flakymine.readers.limits import MAX_MESSAGE_BYTES, MIB
from flakymine.readers.mail.kinds import failure, interpret, lacks_footer
from flakymine.readers.mail.mime import end_of_parts, parse_mail
from flakymine.readers.mail.model import Mail
from flakymine.readers.registry import Content

# Not every archiver quotes "From " in a body, so such a line starts a mail only if it has the
# shape of an envelope and headers follow. The date of 2001 marks a pasted `git format-patch`.
_ENVELOPE = (
    rb"From (?![0-9a-f]{40} Mon Sep 17 00:00:00 2001)"
    rb"(?:(?=.{0,500}?\d:\d\d|\S{1,400} +\d{4}-\d\d-\d\d\r?\n).{1,600}"
    rb"|(?:(?=\S{0,300}@)\S{1,400}|MAILER-DAEMON|nobody|-)?[ \t\r]{0,9})\n"
    rb"(?:(?:[!-9;-~]{1,80}:|[ \t]|>From ).{0,1000}\n){0,60}?"
    rb"(?i:return-path|received|delivered-to|from|date|subject|message-id|list-id):"
)
_BOUNDARY = re.compile(rb"\n(?=" + _ENVELOPE + rb")")
BETWEEN_RECORDS = re.compile(rb"\n\r?\n(?=" + _ENVELOPE + rb")")
_UNFINISHED_BOUNDARY = re.compile(
    rb"\n\r?\n(?=From (?:\S{0,400}"
    rb"|(?=\S{0,300}@|.{0,500}\d:\d\d).{1,600}(?:\n[^\r\n].*){0,60}\n?)\Z)"
)
_MAX_TITLE_BYTES = 512
_QUOTED_FROM = re.compile(rb"\n>(>*From\s)")
# How footers and MIME end. A file that stops after one of these has only lost its last newline.
_LAST_LINE = re.compile(
    rb"(?:@infra\.apache\.org|Apache Git Services|-help@\S+\.org|\n---|\n--\S+--|\n\(v[\d.#]+\)"
    rb"|/software/jira|@github\.com>|via GitBox|</html>)\s*\Z"
)
# A person's mail has no such end, but hardly one cut in a hundred falls after a whole sentence.
_LAST_SENTENCE = re.compile(rb" [A-Za-z']{1,30}[.!?]\Z")
_HEADER_BLOCK = re.compile(
    rb"^[A-Za-z][\w.-]*+:.*+\n(?:(?:[!-9;-~]++:|[ \t]++\S).*+\n)*+", re.MULTILINE
)
_TELLING_HEADER = re.compile(
    rb"^(from|to|subject|date|message-id|received|return-path|delivered-to|list-id|mime-version):",
    re.MULTILINE | re.IGNORECASE,
)
_OWN_HEADERS = {b"from", b"subject", b"message-id"}
_NAME_AND_VALUE = re.compile(rb"^([\w-]+):[ \t]*(.*)", re.MULTILINE)
_LEAD_IN = re.compile(rb"(?i)(?::|(?:(?:forwarded|original) message|a copy of the).{0,80})\s*\Z")
_TOO_LARGE = f"the mail is larger than the limit of {MAX_MESSAGE_BYTES // MIB} MiB"
_CUT = "the file ends in the middle of this mail, as a cut download does"


def recognise(head: bytes) -> bool:
    first = _BOUNDARY.search(b"\n" + head)
    if first is None:
        return False
    above = head[: first.start()]
    return not (above.lstrip().startswith((b"<", b"---\n", b"---\r")) or is_mail(above))


def read_stream(content: Content) -> Iterator[Message | Problem]:
    source, offset = content.source, content.offset
    for piece in _pieces(content):
        if not content.owns(piece.offset):
            continue
        position = f"byte {piece.offset}"
        if piece.data is None:
            yield Problem(source, position, _TOO_LARGE)
        elif piece.offset > offset or _BOUNDARY.match(b"\n" + piece.data):
            yield from _read_piece(piece.data, source, position, piece.is_last)
        elif len(piece.data.strip()) > _MAX_TITLE_BYTES:
            yield Problem(source, position, "the text above the first mail is not a whole mail")


def is_mail(head: bytes) -> bool:
    return _start_of_headers(head) is not None


def read_mail(data: bytes, source: str) -> list[Message | Problem]:
    """Read a file without envelopes: an .eml, a file of a Maildir, or several of them joined."""
    mails = _joined_mails(data[_start_of_headers(data) or 0 :])
    positions = [f"mail {number}" for number in range(1, len(mails) + 1)] if mails[1:] else [None]
    return [
        item
        for mail, position in zip(mails, positions, strict=True)
        for item in _read_one(mail, source, position)
    ]


def _pieces(content: Content) -> Iterator[Piece]:
    """Each mail with its envelope, and what precedes the first."""
    for piece in pieces(content.stream, content.offset, _BOUNDARY, MAX_MESSAGE_BYTES):
        offset, data = piece.offset, piece.data or b""
        if piece.is_last and (
            cut := _UNFINISHED_BOUNDARY.search(data, len(data) - LONGEST_BOUNDARY)
        ):
            yield Piece(offset, data[: cut.end()])
            yield Piece(offset + cut.end(), data[cut.end() :], is_last=True)
        else:
            yield piece


def _read_piece(data: bytes, source: str, position: str, is_last: bool) -> list[Message | Problem]:
    envelope, _, content = data.partition(b"\n")
    if b">From" in content:
        content = _QUOTED_FROM.sub(rb"\n\1", content)
    items, mails = [], _joined_mails(content)
    for mail in mails:
        may_be_cut = is_last and mail is mails[-1]
        items += _read_one(mail, source, position, envelope, may_be_cut=may_be_cut)
    return items


def _read_one(
    data: bytes,
    source: str,
    position: str | None,
    envelope: bytes = b"",
    *,
    may_be_cut: bool = False,
) -> list[Message | Problem]:
    try:
        mail = parse_mail(data, source, envelope)
    except Exception as error:
        return [failure(error, source, position)]
    if not (may_be_cut and _is_cut(data, mail)):
        return interpret(mail, position)
    mail.truncated = True
    read = interpret(mail, position) if mail.body.strip() else []
    return [*filter(_is_worth_keeping, read), Problem(source, position, _CUT)]


def _is_worth_keeping(item: Message | Problem) -> bool:
    """A notification that was cut too early to be known as one would pass for a robot's mail."""
    return isinstance(item, Message) and not (item.is_bot and item.thread_kind == "mail")


def _is_cut(content: bytes, mail: Mail) -> bool:
    """mbox has no end mark, but a whole file ends with a blank line, or at least a whole one."""
    if content.endswith((b"\n\n", b"\n\r\n")) or _LAST_LINE.search(content[-200:]):
        return False
    ends_line = content.endswith(b"\n") or _LAST_SENTENCE.search(content[-200:]) is not None
    return not ends_line or not mail.body or lacks_footer(mail.body)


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


def _joined_mails(data: bytes) -> list[bytes]:
    """Part mails that follow each other with no "From " line between them.

    A mail may also forward or attach another. So the next one must stand outside all MIME parts,
    with no line that introduces it, and have whole headers like those of the first.
    """
    subjects = data.count(b"\nSubject:") + data.startswith(b"Subject:")
    if subjects < 2 or (first := _HEADER_BLOCK.match(data)) is None:
        return [data]
    starts, own, end = [0], _header_values(first[0]), end_of_parts(data, 0, first.end())
    while block := _HEADER_BLOCK.search(data, end):
        end, other = block.end(), _header_values(block[0])
        # The headers above a quotation have no id.
        is_whole = other.keys() >= _OWN_HEADERS or (other.keys() == own.keys() and b"from" in own)
        is_alike = next(iter(own), None) == next(iter(other), None) or any(
            own.get(name, b"") == other.get(name) for name in (b"to", b"list-id")
        )
        is_introduced = _LEAD_IN.search(data, max(block.start() - 200, 0), block.start())
        if is_whole and is_alike and not is_introduced and data[end : end + 1] in b"\r\n":
            starts.append(block.start())
            end = end_of_parts(data, block.start(), end)
    return [data[start:end] for start, end in pairwise([*starts, len(data)])]


def _header_values(block: bytes) -> dict[bytes, bytes]:
    return {name.lower(): value for name, value in _NAME_AND_VALUE.findall(block)}
