"""Recognise a format by its content, and hand it to its reader."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from flakymine.core.decoding import as_utf8, to_text, unix_lines
from flakymine.core.records import Message, Problem
from flakymine.readers import limits, outputs, unreadable
from flakymine.readers.containers.stream import HEAD_BYTES, Stream, StreamError, chunks_of
from flakymine.readers.registry import (
    ALONE,
    READERS,
    Content,
    Item,
    Share,
    ask_readers,
    crash_problem,
    reader,
)

_LINE = re.compile(rb"[^\n]*\n(?:[ \t\r]*\n)*")
_TITLE = re.compile(rb"[^{}\0]{1,400}")
_MOST_TITLE_LINES = 3
# Blanks, zeros, and what `curl -i` and `gh api -i` print before the body.
_PREAMBLE = re.compile(rb"\s++|\0++(?=\{)|HTTP/[\d.]+ [123]\d\d[^\n]*\n(?:[\w-]+:[^\n]*\n)*")
_MARKUP = re.compile(
    r"\s*+(?:[^\n<]{0,200}+\n\s*+){0,3}+<(?:!doctype|!--|\?xml|[a-z]\w{0,20}[\s>])", re.IGNORECASE
)


def recognise(head: bytes) -> str | None:
    """The reader of streams whose format starts like this."""
    return next((name for name in READERS["read_stream"] if reader(name).recognise(head)), None)


def read_content(stream: Stream, source: str, share: Share = ALONE) -> Iterator[Item]:
    """Read an unpacked file. Only an error of the stream itself is raised."""
    try:
        yield from _read_content(_plain(stream), source, share)
    except StreamError:
        raise
    except Exception as error:
        yield crash_problem(error, source)


def _plain(stream: Stream) -> Stream:
    """The stream in UTF-8 and with line feeds, which old Mac programs did not write."""
    while stream.head(8) == bytes(8):  # What a crash leaves in place of the first records.
        head = stream.head()
        stream.read(len(head) - len(head.lstrip(b"\0")))
    if chunks := as_utf8(stream.head(4), chunks_of(stream)):
        stream = Stream(chunks)
    head = stream.head()
    if b"\n" in head or b"\r" not in head.rstrip():
        return stream
    return Stream(chunk.replace(b"\r", b"\n") for chunk in chunks_of(stream))


def _read_content(stream: Stream, source: str, share: Share) -> Iterator[Item]:
    while (skipped := _PREAMBLE.match(head := stream.head())) and skipped.end():
        stream.read(skipped.end())
    if not head:
        raise stream.error or StreamError("the file is empty, or holds only blanks")
    if reason := outputs.refusal(head):
        raise StreamError(reason)
    if found := _find_stream_format(head, source):
        known, start = found
        if start and not _TITLE.fullmatch(head, 0, start):
            yield Problem(source, f"byte {stream.tell()}", "starts in the middle of a record")
        stream.read(start)
        if share[0] == 0 or hasattr(reader(known), "BETWEEN_RECORDS"):
            content = Content(stream, source, stream.tell(), share=share)
            yield from reader(known).read_stream(content)
        return
    if kind := unreadable.binary_kind(head):
        raise stream.error or StreamError(kind)
    if share[0] == 0:
        yield from _read_document(stream, source)


def _find_stream_format(head: bytes, source: str) -> tuple[str, int] | None:
    """The format and where it starts: at the top, or under a title or a broken first line."""
    for start in _line_starts(head):
        if not head[start : start + 1].isspace() and (known := recognise(head[start:])):
            if (
                start
                and known == "json_records"
                and reader("results").read_text(to_text(head), source)
            ):
                return None  # A build may log a line of JSON.
            # A mail or a page may quote another format.
            above = _parse_document(head[:start], source) if start else ()
            return None if any(isinstance(item, Message) for item in above) else (known, start)
    return None


def _line_starts(head: bytes) -> Iterator[int]:
    """The top, and each place under what may be a title."""
    start = 0
    yield start
    for _ in range(_MOST_TITLE_LINES):
        if not (line := _LINE.match(head, start)):
            return
        start = line.end()
        yield start


def _read_document(stream: Stream, source: str) -> Iterator[Item]:
    """Read a format that is held in memory whole: one mail, or a saved page."""
    data = stream.read(limits.MAX_MESSAGE_BYTES + 1)
    if len(data) > limits.MAX_MESSAGE_BYTES:
        limit = limits.MAX_MESSAGE_BYTES // limits.MIB
        raise StreamError(f"not mbox or JSON, and larger than the {limit} MiB of one mail or page")
    items = list(_parse_document(data, source))
    if _is_cut_page(data) and all(isinstance(item, Message) for item in items):
        stream.error = stream.error or StreamError("the page is cut off before its end")
    if stream.error is None:
        yield from items
        return
    # The cut is the one problem, and it may have fallen inside the last message.
    if messages := [item for item in items if isinstance(item, Message)]:
        yield from messages[:-1]
        yield replace(messages[-1], truncated=True)
    raise stream.error


def _is_cut_page(data: bytes) -> bool:
    """A whole page may lack its optional end tags, but it ends with some tag."""
    is_page = data.startswith(b"<") and b"<body" in data
    return is_page and b"</html>" not in data and not data.rstrip().endswith(b">")


def _parse_document(data: bytes, source: str) -> Iterable[Item]:
    from flakymine.readers.mail import mbox, mime

    data = mime.saved_page(data) or data
    if mbox.is_mail(data[:HEAD_BYTES]):
        return mbox.read_mail(data, source)
    text = unix_lines(to_text(data))
    is_markup = _MARKUP.match(text[:4096]) is not None
    if is_markup and (items := ask_readers("read_html", text, source)) is not None:
        return items
    if (items := ask_readers("read_text", text, source)) is not None:
        return items
    explain = unreadable.explain_markup if is_markup else unreadable.explain_text
    return [Problem(source, None, explain(text))]
