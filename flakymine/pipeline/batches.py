"""A worker's share of reading: from parts of the input to batches that the store can take."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from flakymine.core.checkouts import Checkout
from flakymine.core.records import Message, Problem
from flakymine.merging.filing import filing_of
from flakymine.pipeline.job import Job
from flakymine.pipeline.user_messages import valid_text
from flakymine.readers import Item, Part, part_digest, read_part
from flakymine.store import copies
from flakymine.store.copies import Copies
from flakymine.store.inputs import pack_checkout
from flakymine.store.results import Packed, pack

_BATCH_BYTES = 4 * 2**20
# What a record takes besides a message's body.
_RECORD_BYTES = 400


class Assignment(NamedTuple):
    """A part to read, unless its digest is `unless` or is not `only`."""

    part: Part
    repo: str | None
    stamp: str | None = None
    """Tells this version of the file from another among the checkpoints."""
    unless: str | None = None
    only: str | None = None
    share: tuple[int, int] = (0, 1)


class Batch(msgspec.Struct):
    digest: str | None
    copies: list[Copies] = []
    problems: list[Problem] = []
    results: list[Packed] = []
    checkout: bytes | None = None


def read_assignments(job: Job, assignments: Sequence[Assignment]) -> list[list[Batch]]:
    return [list(read_assignment(job, each)) for each in assignments]


def read_assignment(
    job: Job, assignment: Assignment, map: Callable[..., Any] = map
) -> Iterator[Batch]:
    """At least one batch if the part is read, and none if it is not."""
    # Taken first: if the file changes while it is read, the next run sees another digest.
    digest = part_digest(assignment.part)
    if digest != assignment.unless and assignment.only in (None, digest):
        items = read_part(assignment.part, share=assignment.share, map=map)
        yield from batches_of(job, items, assignment.repo, digest)


def batches_of(
    job: Job, items: Iterable[Item], repo: str | None, digest: str | None = None
) -> Iterator[Batch]:
    batch, messages, size = Batch(digest), [], 0
    for item in items:
        size += _RECORD_BYTES
        if isinstance(item, Message):
            messages.append(item)
            size += len(item.body)
        elif isinstance(item, Problem):
            batch.problems.append(valid_text(item))
        elif isinstance(item, Checkout):
            batch.checkout = pack_checkout(valid_text(item))
        else:
            batch.results.append(pack(replace(item, repo=item.repo or repo)))
        if size > _BATCH_BYTES:
            batch.copies = filed(job, messages, repo)
            yield batch
            batch, messages, size = Batch(digest), [], 0
    batch.copies = filed(job, messages, repo)
    yield batch


def filed(job: Job, messages: Iterable[Message], repo: str | None) -> list[Copies]:
    """The messages by thread. They stay as they were read, so that names can be changed later."""
    threads = defaultdict(list)
    for message in messages:
        threads[filing_of(job.renamed(message, repo))].append(message)
    try:
        return copies.pack(threads.items())
    except UnicodeEncodeError:
        return filed(job, [valid_text(one) for group in threads.values() for one in group], repo)
