"""Peel compression and archives off a file, layer by layer, within the stated limits."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import IO

from flakymine.core.records import Problem
from flakymine.readers import limits, outputs
from flakymine.readers.containers.archives import Member, find_members
from flakymine.readers.containers.compression import decompress
from flakymine.readers.containers.storage import is_hidden_path
from flakymine.readers.containers.stream import Stream, StreamError
from flakymine.readers.registry import ALONE, Item, Share

ReadContent = Callable[..., Iterator[Item]]
"""Takes a stream and its source, and a share if the `Unpacker` has one."""


class Unpacker:
    """Hands each innermost stream of one file to `read_content`."""

    def __init__(self, file_size: int, read_content: ReadContent, share: Share = ALONE) -> None:
        self._share = share
        self._read_content = read_content
        self._allowance = limits.FREE_EXPANSION_BYTES + limits.MAX_EXPANSION * file_size
        self._overflow: StreamError | None = None

    def read(
        self, stream: Stream, source: str, file: IO[bytes] | None = None, depth: int = 0
    ) -> Iterator[Item]:
        """`file` is the same bytes as `stream`, where they can be had with random access."""
        try:
            if depth > limits.MAX_CONTAINER_DEPTH:
                limit = limits.MAX_CONTAINER_DEPTH
                raise StreamError(f"packed more than {limit} layers deep, which is the limit")
            if (chunks := decompress(stream)) is not None:
                yield from self.read(Stream(self._metered(chunks)), source, depth=depth + 1)
            elif outputs.is_bundle(stream.head(512)):
                raise StreamError(outputs.BUNDLE)
            elif (members := find_members(stream, file)) is not None:
                yield from self._read_members(members, source, depth + 1)
            elif self._share == ALONE:
                yield from self._read_content(stream, source)
            else:
                yield from self._read_content(stream, source, self._share)
        except StreamError as error:
            if not error.reported:
                error.reported = True
                yield Problem(source, None, str(error))

    def _read_members(self, members: Iterator[Member], source: str, depth: int) -> Iterator[Item]:
        # The outermost archive is shared out by its members.
        (worker, workers), self._share = self._share, ALONE
        count = 0
        for name, chunks in members:
            if not is_hidden_path(name.replace("\\", "/").split("/")):
                if count % workers == worker:
                    stream = Stream(self._metered(chunks))
                    yield from self.read(stream, f"{source}!{name}", depth=depth)
                else:
                    self._pass_over(chunks)
                count += 1
            if self._overflow:
                raise self._overflow
        if not count:
            raise StreamError("the archive holds no files, or only hidden ones")

    def _pass_over(self, chunks: Iterator[bytes]) -> None:
        try:
            deque(self._metered(chunks), maxlen=0)
        except StreamError as error:
            error.reported = True  # by the worker that reads this member

    def _metered(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._allowance -= len(chunk)
            if self._allowance < 0:
                self._overflow = self._overflow or StreamError(
                    f"unpacks to more than {limits.MAX_EXPANSION} times its size, which is the"
                    " limit: unpack it first if you trust it"
                )
                raise self._overflow
            yield chunk
