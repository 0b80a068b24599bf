"""A worker's first job: turn parts of the input into rows of `_copies`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any, NamedTuple

import msgspec
import zstandard

from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, Problem, canonical_repo, digest
from flakymine.merging.kin import kinship
from flakymine.pipeline.job import Job
from flakymine.pipeline.reading import read_with_repo
from flakymine.readers import Part, part_digest

_BATCH_BYTES = 4 * 2**20
_encode = msgspec.json.Encoder().encode
decode_message = msgspec.json.Decoder(Message).decode


class Copy(NamedTuple):
    thread_key: str
    node: str | None
    parent: str | None
    act: str
    record: bytes


class Batch(msgspec.Struct, array_like=True):
    """Some of a part's content. The last batch of a part says what its bytes were."""

    copies: list[Copy] = []
    problems: list[Problem] = []
    digest: str | None = None
    is_unchanged: bool = False


class Assignment(NamedTuple):
    part: Part
    repo: str | None
    wants_digest: bool
    known_digest: str | None


_decode_batch = msgspec.msgpack.Decoder(Batch).decode


def read_assignment(job: Job, assignment: Assignment) -> Iterator[Batch]:
    # Taken first: if the file changes while it is read, the next run sees another digest.
    content = part_digest(assignment.part) if assignment.wants_digest else ""
    if content == assignment.known_digest:
        yield Batch(digest=content, is_unchanged=True)
        return
    yield from _batches(job, read_with_repo(assignment.part, assignment.repo))
    yield Batch(digest=content)


def read_packed(job: Job, assignments: Sequence[Assignment]) -> list[list[bytes]]:
    """Compressed, so that a worker's answer is about as large as the file that it read."""
    compress = zstandard.ZstdCompressor(level=-1).compress
    return [
        [compress(msgspec.msgpack.encode(batch)) for batch in read_assignment(job, assignment)]
        for assignment in assignments
    ]


def unpack(packed: bytes) -> Batch:
    return _decode_batch(zstandard.decompress(packed))


def read_stream(job: Job, items: Iterable[object], repo: str | None) -> Iterator[Batch]:
    """A user's own messages. Only an identical one replaces an earlier one."""
    checked = (item if isinstance(item, Problem) else _checked(item, repo) for item in items)
    for batch in _batches(job, checked):
        batch.copies = [copy._replace(act=digest(copy.record)) for copy in batch.copies]
        yield batch


def copy_of(job: Job, message: Message, record: bytes) -> Copy:
    renamed = job.renamed(message)
    node, parent = kinship(renamed) or (None, None)
    return Copy(renamed.thread_key, node, parent, message.id, record)


def _batches(job: Job, items: Iterable[Message | Problem]) -> Iterator[Batch]:
    batch, size = Batch(), 0
    for item in items:
        if isinstance(item, Problem):
            batch.problems.append(Problem(*_valid_text([item.source, item.position, item.reason])))
            continue
        try:
            copy = copy_of(job, item, _encode(item))
        except UnicodeEncodeError:
            record = _encode(_valid_text(msgspec.to_builtins(item)))
            copy = copy_of(job, decode_message(record), record)
        batch.copies.append(copy)
        size += len(copy.record)
        if size > _BATCH_BYTES:
            yield batch
            batch, size = Batch(), 0
    yield batch


def _valid_text(value: Any) -> Any:
    """JSON escapes can spell half a character, which UTF-8 cannot store."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {key: _valid_text(item) for key, item in value.items()}
    return [_valid_text(item) for item in value] if isinstance(value, list | tuple) else value


def _checked(item: object, repo: str | None) -> Message:
    if not isinstance(item, Message):
        raise FlakymineError(f"expected a Message among the messages, not {type(item).__name__}")
    try:
        message = msgspec.convert(_valid_text(msgspec.to_builtins(item, enc_hook=str)), Message)
    except msgspec.ValidationError as error:
        raise FlakymineError(f"a Message has a wrong value: {error}") from None
    time, precision = message.created_at, message.date_precision
    if any(given and given.tzinfo is None for given in (time, message.edited_at)):
        raise FlakymineError(f"a Message's times need a time zone: {time or message.edited_at}")
    if time is None or precision == "unknown":
        precision = "unknown" if time is None else "second"
    return replace(
        message,
        repo=canonical_repo(message.repo) if message.repo else repo,
        created_at=time and time.astimezone(UTC),
        date_precision=precision,
    )
