"""A forward-only stream that gives every byte before a fault, and only then raises."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

CHUNK_BYTES = 1 << 18
HEAD_BYTES = 1 << 16
LONGEST_BOUNDARY = 70_000
"""The most that a pattern for the place between two records may look at."""


class StreamError(Exception):
    """The rest of a stream cannot be read. The message is the reason that a user sees."""

    reported = False
    """One cut ends every layer of a nested file, and only the innermost one reports it."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def chunks_of(file: Readable, size: int = sys.maxsize) -> Iterator[bytes]:
    """The next `size` bytes, or as many as there are."""
    while size > 0 and (chunk := file.read(min(size, CHUNK_BYTES))):
        size -= len(chunk)
        yield chunk


class Piece(NamedTuple):
    offset: int
    data: bytes | None
    """None if it is past the limit."""
    is_last: bool = False


def pieces(file: Readable, offset: int, boundary: re.Pattern[bytes], limit: int) -> Iterator[Piece]:
    """Cut after each match of `boundary`. `offset` is where the file is read from."""
    pending = bytearray()
    discarded = 0
    for chunk in chunks_of(file):
        unsearched = max(len(pending) - LONGEST_BOUNDARY, 0)
        pending += chunk
        start = 0
        for end in [match.end() for match in boundary.finditer(pending, unsearched)]:
            size = discarded + end - start
            yield Piece(offset, bytes(pending[start:end]) if size <= limit else None)
            offset, start, discarded = offset + size, end, 0
        del pending[:start]
        if len(pending) > limit + LONGEST_BOUNDARY:
            discarded += len(pending) - LONGEST_BOUNDARY
            del pending[:-LONGEST_BOUNDARY]
    yield Piece(offset, bytes(pending) if discarded + len(pending) <= limit else None, is_last=True)


class Stream(io.BufferedIOBase):
    """Reads from chunks. `io.BufferedReader` would drop what it had gathered when they raise."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._buffer = b""
        self._start = 0
        self._position = 0
        self._has_ended = False
        self.error: StreamError | None = None

    def head(self, size: int = HEAD_BYTES) -> bytes:
        """The next bytes, left unread. Never raises: `error` says why they are fewer."""
        if not (self._has_ended or self.error) and size > len(self._buffer) - self._start:
            self._fill(size)
        return self._buffer[self._start : self._start + size]

    def read(self, size: int | None = -1, /) -> bytes:
        data = self.head(sys.maxsize if size is None or size < 0 else size)
        if not data and size != 0 and self.error:
            raise self.error
        self._start += len(data)
        self._position += len(data)
        return data

    read1 = read

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if whence != io.SEEK_SET or offset < self._position:
            raise io.UnsupportedOperation("can only seek forwards")
        while offset > self._position and self.read(min(offset - self._position, CHUNK_BYTES)):
            pass
        return self._position

    def _fill(self, size: int) -> None:
        missing = size - (len(self._buffer) - self._start)
        pieces = []
        try:
            while missing > 0 and (chunk := next(self._chunks, None)) is not None:
                pieces.append(chunk)
                missing -= len(chunk)
        except StreamError as error:
            self.error = error
        except OSError as error:
            self.error = StreamError(f"cannot be read to its end: {error.strerror or error}")
        self._has_ended = missing > 0
        if pieces:
            rest = self._buffer[self._start :]
            self._buffer, self._start = b"".join([rest, *pieces] if rest else pieces), 0
