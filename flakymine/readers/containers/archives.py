"""The members of tar and zip archives, as streams. A member's name never reaches the disk."""

from __future__ import annotations

import io
import re
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, NamedTuple, cast

from flakymine.core.decoding import decode
from flakymine.readers.containers.compression import unpacked_chunks
from flakymine.readers.containers.stream import CHUNK_BYTES, Stream, StreamError, chunks_of

_ZIP_MEMBER = b"PK\x03\x04"
_ZIP_END = b"PK\x05\x06"
_ZIP_HEADER = struct.Struct("<4s2xHH8xI4xHH")
_ZIP_ENCRYPTED = 1
_ZIP_SIZE_FOLLOWS = 8
# A file whose name needs no prefix, and whose size fits in octal digits.
_USUAL_TAR_HEADER = re.compile(
    rb"(?P<name>.{100}).{24}(?P<size>[0-7]{11})[\0 ].{12}(?P<sum>[0-7]{6}\0 )0.{188}\0.{166}",
    re.DOTALL,
)
_TAR_END = bytes(tarfile.BLOCKSIZE)


class Member(NamedTuple):
    name: str
    chunks: Iterator[bytes]


def find_members(stream: Stream, file: IO[bytes] | None) -> Iterator[Member] | None:
    """The files in an archive, or None if it is none. `file` is the same bytes, if seekable."""
    head = stream.head(tarfile.BLOCKSIZE)
    if head.startswith((_ZIP_MEMBER, _ZIP_END)):
        return _zip_members(file) if file else _spooled_zip_members(stream)
    if b"\0" in head:
        with suppress(tarfile.HeaderError):
            tarfile.TarInfo.frombuf(head, "utf-8", "replace")
            return _tar_members(stream)
    return None


def _refused(reason: str) -> Iterator[bytes]:
    yield b""
    raise StreamError(reason)


def _exactly(stream: Stream, size: int, kind: str) -> Iterator[bytes]:
    for chunk in chunks_of(stream, size):
        size -= len(chunk)
        yield chunk
    if size:
        raise _cut(stream, kind)


def _cut(stream: Stream, kind: str) -> StreamError:
    """End an archive, so that its member and its list of members fail with one error."""
    stream.error = stream.error or StreamError(f"the {kind} archive is cut short")
    return stream.error


def _tar_members(stream: Stream) -> Iterator[Member]:
    while True:
        start = stream.tell()
        if (usual := _usual_tar_header(stream.head(tarfile.BLOCKSIZE))) is not None:
            name, size = usual
            stream.read(tarfile.BLOCKSIZE)
            yield Member(name, _exactly(stream, size, "tar"))
            end = start + tarfile.BLOCKSIZE + size + -size % tarfile.BLOCKSIZE
        else:
            info, end = _any_tar_header(stream)
            if info.issparse():
                yield Member(info.name, _refused("a sparse file, which is not read"))
            elif info.isfile():
                yield Member(info.name, _exactly(stream, info.size, "tar"))
        if not _seek_tar_header(stream, end):
            return


def _usual_tar_header(block: bytes) -> tuple[str, int] | None:
    """The name and size of a plain file. `tarfile` takes as long for that as reading it does."""
    header = _USUAL_TAR_HEADER.fullmatch(block)
    # The sum counts its own field as eight spaces.
    if header is None or int(header["sum"][:6], 8) != sum(block) - sum(header["sum"]) + 8 * ord(
        " "
    ):
        return None
    return header["name"].partition(b"\0")[0].decode(errors="replace"), int(header["size"], 8)


def _any_tar_header(stream: Stream) -> tuple[tarfile.TarInfo, int]:
    """The next member, and where it ends."""
    start = stream.tell()
    with (
        suppress(tarfile.TarError),
        tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="replace") as tar,
    ):
        if tar.offset > start and (info := tar.next()):
            return info, tar.offset
    # `tarfile` takes a cut or damaged header for the end of the archive.
    if not stream.head(1):
        raise _cut(stream, "tar")
    raise StreamError(f"the tar archive is damaged before byte {stream.tell()}")


def _seek_tar_header(stream: Stream, offset: int) -> bool:
    """Go to the next header, past the blank blocks between joined archives. False at the end."""
    end = stream.seek(offset)
    while (block := stream.head(tarfile.BLOCKSIZE)) == _TAR_END:
        stream.read(tarfile.BLOCKSIZE)
    if block.strip(b"\0"):
        return True
    if stream.tell() == end or stream.error:
        raise _cut(stream, "tar")
    return False


def _spooled_zip_members(stream: Stream) -> Iterator[Member]:
    # A zip's directory is at its end, so one inside another container needs a nameless copy.
    with tempfile.SpooledTemporaryFile(max_size=128 * CHUNK_BYTES) as copy:
        with suppress(StreamError):
            for chunk in chunks_of(stream):
                copy.write(chunk)
        yield from _zip_members(copy, stream.error)


def _zip_members(file: IO[bytes], cut_by: StreamError | None = None) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        file.seek(0)
        yield from _cut_zip_members(Stream(_then_raise(chunks_of(file), cut_by)))
        return
    with archive:
        for info in archive.infolist():
            if not info.is_dir():
                yield Member(info.filename, _zip_chunks(archive, info))
    if cut_by:
        raise cut_by


def _then_raise(chunks: Iterator[bytes], error: StreamError | None) -> Iterator[bytes]:
    yield from chunks
    if error:
        raise error


def _zip_chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise StreamError("the zip member is encrypted: unpack it with its password first")
    try:
        with archive.open(info) as member:
            yield from unpacked_chunks(cast("io.BufferedIOBase", member), "zip")
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise StreamError(f"the zip member cannot be unpacked: {error}") from None


def _cut_zip_members(stream: Stream) -> Iterator[Member]:
    """`zipfile` needs the directory, which a cut loses first. Each member has its own header."""
    while len(header := stream.head(_ZIP_HEADER.size)) == _ZIP_HEADER.size:
        magic, flags, method, size, name_size, extra_size = _ZIP_HEADER.unpack(header)
        is_stored = method == zipfile.ZIP_STORED and not flags & _ZIP_SIZE_FOLLOWS
        is_readable = (is_stored or method == zipfile.ZIP_DEFLATED) and not flags & _ZIP_ENCRYPTED
        if magic != _ZIP_MEMBER or not is_readable:
            break
        name = stream.read(len(header) + name_size + extra_size)[len(header) :][:name_size]
        chunks = _exactly(stream, size, "zip") if is_stored else _inflated(stream)
        if not name.endswith(b"/"):
            yield Member(decode(name), chunks)
        for _ in chunks:
            pass
        if flags & _ZIP_SIZE_FOLLOWS:
            stream.read(max(0, stream.head(32).find(_ZIP_MEMBER)))
    raise _cut(stream, "zip")


def _inflated(stream: Stream) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof:
        data = stream.head(4096)
        if not data:
            raise _cut(stream, "zip")
        try:
            chunk = inflater.decompress(data)
        except zlib.error:
            raise _cut(stream, "zip") from None
        stream.read(len(data) - len(inflater.unused_data))
        yield chunk
