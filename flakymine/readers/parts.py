"""Cut inputs into parts that can be read, and remembered, each on its own."""

from __future__ import annotations

import hashlib
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from flakymine.core.records import Problem, digest
from flakymine.readers import formats, git, limits
from flakymine.readers.containers.storage import open_file
from flakymine.readers.containers.stream import (
    CHUNK_BYTES,
    HEAD_BYTES,
    LONGEST_BOUNDARY,
    Stream,
    chunks_of,
)
from flakymine.readers.containers.unpacking import Unpacker
from flakymine.readers.inputs import Input
from flakymine.readers.registry import ALONE, Content, Item, Share, crash_problem, reader

# Smaller JSON is read whole, so that its unknown records can be counted.
_SMALLEST_SPLIT_JSON = limits.MIB


@dataclass(frozen=True, slots=True)
class Part:
    """The bytes from `start` up to `end` of a file, or a whole clone."""

    path: str
    start: int
    end: int


def split(input: Input, part_bytes: int) -> list[Part]:
    """Cut a plain mbox or JSON Lines file at the first record after each `part_bytes`.

    The cuts stay put when the file is appended to. Any other input is one part. The parts give the
    messages and problems that the whole gives, though several may repeat one problem.
    """
    cuts = [0]
    if input.size > part_bytes:
        try:
            with open_file(input.path) as file:
                cuts += _find_cuts(file, input.size, part_bytes)
        except OSError:
            pass  # Reading the one part reports it.
    return [Part(input.path, *span) for span in zip(cuts, [*cuts[1:], input.size], strict=True)]


def _find_cuts(file: IO[bytes], size: int, part_bytes: int) -> Iterator[int]:
    known = _divisible_format(file)
    if known is None:
        return
    cut: int | None = 0
    while cut is not None and (offset := (cut // part_bytes + 1) * part_bytes) < size:
        cut = _next_record(file, offset, reader(known).BETWEEN_RECORDS)
        if cut is not None and cut < size:
            yield cut


def _next_record(file: IO[bytes], offset: int, boundary: re.Pattern[bytes]) -> int | None:
    """The first place from `offset` on at which a match of `boundary` ends."""
    start = max(offset - len(b"\n\r\n"), 0)
    while True:
        file.seek(start)
        window = file.read(CHUNK_BYTES)
        for match in boundary.finditer(window):
            if start + match.end() >= offset:
                return start + match.end()
        if len(window) < CHUNK_BYTES:
            return None
        start += CHUNK_BYTES - LONGEST_BOUNDARY


def _divisible_format(file: IO[bytes]) -> str | None:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    head = file.read(HEAD_BYTES)
    # Only bare records: no title or byte order mark, and no tar member that is named like one.
    if not head.startswith((b"From ", b"{")) or b"\0" in head[:512]:
        return None
    known = formats.recognise(head)
    if known == "json_records" and size < _SMALLEST_SPLIT_JSON:
        return None
    return known if known and hasattr(reader(known), "BETWEEN_RECORDS") else None


def part_digest(part: Part) -> str:
    """Changes when the part's content does."""
    if git.is_clone(part.path):
        return digest(git.clone_stamp(part.path))
    content = hashlib.sha256()
    try:
        with open_file(part.path) as file:
            file.seek(part.start)
            for chunk in chunks_of(file, part.end - part.start):
                content.update(chunk)
    except OSError as error:
        return digest("unreadable", error.errno)
    return content.hexdigest()[:32]


def read_part(part: Part, share: Share = ALONE, map: git.Mapper = map) -> Iterator[Item]:
    """Stream the messages of a part. Bad input never raises: it gives a `Problem`.

    The shares (0, n) to (n - 1, n) together give each message once, and each problem at least once.
    `map` is for a clone, which the first share reads.
    """
    # A file's name need not be valid text, but a source must be.
    source = os.fsencode(part.path).decode(errors="backslashreplace")
    try:
        if git.is_clone(part.path):
            yield from git.read_clone(part.path, source, map) if share[0] == 0 else ()
            return
        with open_file(part.path) as file:
            yield from _read_file(file, part, source, share)
    except OSError as error:
        yield Problem(source, None, f"cannot be read: {error.strerror or error}")
    except Exception as error:
        yield crash_problem(error, source)


def _read_file(file: IO[bytes], part: Part, source: str, share: Share) -> Iterator[Item]:
    known = _divisible_format(file)
    file.seek(part.start)
    stream = Stream(chunks_of(file, part.end - part.start))
    if known:
        content = Content(stream, source, part.start, is_divisible=True, share=share)
        yield from reader(known).read_stream(content)
    else:
        yield from Unpacker(part.end, formats.read_content, share).read(stream, source, file)
