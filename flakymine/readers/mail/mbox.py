"""mbox files, whichever archiver wrote them and however it quoted "From " lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from flakymine.core.records import Message, Problem
from flakymine.readers.limits import MAX_MESSAGE_BYTES
from flakymine.readers.mail.kinds import failure, interpret, lacks_footer
from flakymine.readers.mail.mime import parse_mail
from flakymine.readers.mail.model import Mail
from flakymine.readers.mail.single import TOO_LARGE, is_mail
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
_BOUNDARY = re.compile(rb"\n" + _ENVELOPE)
_BOUNDARY_AFTER_BLANK_LINE = re.compile(rb"\n\r?\n(?=" + _ENVELOPE + rb")")
_UNFINISHED_BOUNDARY = re.compile(
    rb"\n\r?\n(?=From (?:\S{0,400}"
    rb"|(?=\S{0,300}@|.{0,500}\d:\d\d).{1,600}(?:\n[^\r\n].*){0,60}\n?)\Z)"
)
_LONGEST_BOUNDARY = 70_000
_CHUNK_BYTES = 1 << 18
_MAX_TITLE_BYTES = 512
_QUOTED_FROM = re.compile(rb"\n>(>*From\s)")
# How footers and MIME end. A file that stops after one of these has only lost its last newline.
_LAST_LINE = re.compile(
    rb"(?:@infra\.apache\.org|Apache Git Services|-help@\S+\.org|\n---|\n--\S+--|\n\(v[\d.#]+\)"
    rb"|/software/jira|@github\.com>|via GitBox|</html>)\s*\Z"
)
# A person's mail has no such end, but hardly one cut in a hundred falls after a whole sentence.
_LAST_SENTENCE = re.compile(rb" [A-Za-z']{1,30}[.!?]\Z")
_CUT = "the file ends in the middle of this mail, as a cut download does"


class _Piece(NamedTuple):
    """One mail with its envelope, or what precedes the first. `data` is None if too large."""

    offset: int
    data: bytes | None
    is_last: bool = False


def recognise(head: bytes) -> bool:
    first = _BOUNDARY.search(b"\n" + head)
    if first is None:
        return False
    above = head[: first.start()]
    return not (above.lstrip().startswith(b"<") or is_mail(above))


def read_stream(content: Content) -> Iterator[Message | Problem]:
    return read_mbox(content.stream, content.source, content.offset)


def read_mbox(stream: IO[bytes], source: str, offset: int = 0) -> Iterator[Message | Problem]:
    """Read from the stream's present place, which is `offset` bytes into the file."""
    for piece in _pieces(stream, offset):
        position = f"byte {piece.offset}"
        if piece.data is None:
            yield Problem(source, position, TOO_LARGE)
        elif piece.offset > offset or _BOUNDARY.match(b"\n" + piece.data):
            yield from _read_piece(piece.data, source, position, piece.is_last)
        elif len(piece.data.strip()) > _MAX_TITLE_BYTES:
            yield Problem(source, position, "the text above the first mail is not a whole mail")


def next_record_start(stream: IO[bytes], offset: int) -> int | None:
    """The first place from `offset` on at which the file can be read in two parts."""
    start = max(offset - len(b"\n\r\n"), 0)
    while True:
        stream.seek(start)
        window = stream.read(_CHUNK_BYTES)
        for boundary in _BOUNDARY_AFTER_BLANK_LINE.finditer(window):
            if start + boundary.end() >= offset:
                return start + boundary.end()
        if len(window) < _CHUNK_BYTES:
            return None
        start += _CHUNK_BYTES - _LONGEST_BOUNDARY


def _pieces(stream: IO[bytes], offset: int) -> Iterator[_Piece]:
    # `read` would lose the good bytes that precede the damage in a compressed stream.
    read = getattr(stream, "read1", stream.read)
    pending = bytearray()
    discarded = 0
    while chunk := read(_CHUNK_BYTES):
        unsearched = max(len(pending) - _LONGEST_BOUNDARY, 0)
        pending += chunk
        start = 0
        for end in [match.start() + 1 for match in _BOUNDARY.finditer(pending, unsearched)]:
            size = discarded + end - start
            yield _Piece(offset, bytes(pending[start:end]) if size <= MAX_MESSAGE_BYTES else None)
            offset, start, discarded = offset + size, end, 0
        del pending[:start]
        if len(pending) > MAX_MESSAGE_BYTES + _LONGEST_BOUNDARY:
            discarded += len(pending) - _LONGEST_BOUNDARY
            del pending[:-_LONGEST_BOUNDARY]
    cut = _UNFINISHED_BOUNDARY.search(pending, max(len(pending) - _LONGEST_BOUNDARY, 0))
    end = cut.end() if cut else len(pending)
    if pending:
        fits = discarded + end <= MAX_MESSAGE_BYTES
        yield _Piece(offset, bytes(pending[:end]) if fits else None, is_last=not cut)
    if cut:
        yield _Piece(offset + discarded + end, bytes(pending[end:]), is_last=True)


def _read_piece(data: bytes, source: str, position: str, is_last: bool) -> list[Message | Problem]:
    envelope, _, content = data.partition(b"\n")
    if b">From" in content:
        content = _QUOTED_FROM.sub(rb"\n\1", content)
    try:
        mail = parse_mail(content, source, envelope.decode(errors="replace"))
    except Exception as error:
        return [failure(error, source, position)]
    if not (is_last and _is_cut(content, mail)):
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
