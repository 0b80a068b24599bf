"""Recognise compressed data by its first bytes, and unpack it as a stream."""

from __future__ import annotations

import bz2
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, cast

from zlib_ng import zlib_ng

from flakymine.readers.containers.stream import CHUNK_BYTES, Stream, StreamError

_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY|\x17rE))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
# A small input bounds the output (to 64 MiB for zstd), and what is lost beside any damage.
_GZIP_INPUT_BYTES = 16_384
_ZSTD_INPUT_BYTES = 2048
_ZSTD_LONGEST_WINDOW = 1 << 31


def unpacked_chunks(file: io.BufferedIOBase, kind: str) -> Iterator[bytes]:
    """All that a decompressing file gives before it ends or fails."""
    try:
        while chunk := file.read1(CHUNK_BYTES):
            yield chunk
    except EOFError:
        raise StreamError(f"the {kind} data is cut short") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise StreamError(f"the {kind} data is damaged: {error}") from None


def _frames(
    stream: Stream, kind: str, start: Callable[[], Any], step: int, fault: type[Exception]
) -> Iterator[bytes]:
    """Unpack frames in a row. The libraries' own files hide a cut, or lose what precedes it."""
    frame, unused = None, b""
    try:
        while data := unused or stream.read(step):
            # Tapes and block devices pad a file with zeros.
            if frame or (data := data.lstrip(b"\0")):
                frame = frame or start()
                yield frame.decompress(data)
            frame, unused = (None, frame.unused_data) if frame and frame.eof else (frame, b"")
    except fault as error:
        raise StreamError(f"the {kind} data is damaged: {error}") from None
    if frame is not None:
        raise StreamError(f"the {kind} data is cut short")


def decompress(stream: Stream) -> Iterator[bytes] | None:
    """The unpacked chunks, or None if the stream is not compressed."""
    magic = _MAGIC.match(stream.head(8))
    match magic and magic.lastgroup:
        case "gzip":
            inflater = partial(zlib_ng.decompressobj, wbits=16 + zlib.MAX_WBITS)
            fault = cast("type[Exception]", zlib_ng.error)
            return _frames(stream, "gzip", inflater, _GZIP_INPUT_BYTES, fault)
        case "zstd":
            import zstandard

            start = zstandard.ZstdDecompressor(max_window_size=_ZSTD_LONGEST_WINDOW).decompressobj
            return _frames(stream, "zstd", start, _ZSTD_INPUT_BYTES, zstandard.ZstdError)
        case "bzip2":
            return unpacked_chunks(bz2.BZ2File(stream), "bzip2")
        case "xz":
            return unpacked_chunks(lzma.LZMAFile(cast("IO[bytes]", stream)), "xz")
    return None
