"""Bring new and changed input into the store, and leave what is unchanged unread."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from flakymine.pipeline.batches import (
    Assignment,
    Batch,
    batches_of,
    filed,
    read_assignment,
    read_assignments,
)
from flakymine.pipeline.context import Context
from flakymine.pipeline.job import code_version
from flakymine.pipeline.pool import batched
from flakymine.pipeline.replacing import replace_older, retire, vanished_files
from flakymine.readers import Input, Item, Part, split
from flakymine.readers.containers.storage import is_url
from flakymine.readers.git import is_clone
from flakymine.store import copies, inputs
from flakymine.store.copies import Copies
from flakymine.store.inputs import IN_MEMORY, StoredPart
from flakymine.store.results import add_records

PART_BYTES = 4 * 2**20
_WORTH_WORKERS_BYTES = 24 * 2**20
# What a file costs beyond its bytes, so that a Maildir counts as the work that it is.
_FILE_OVERHEAD_BYTES = 8 * 2**10
# A worker answers all at once. Larger input that cannot be cut is streamed here instead.
_LARGEST_WORKER_PART_BYTES = 192 * 2**20
# Each worker that shares a compressed file unpacks all of it.
_MOST_SHARES = 4


def read_files(context: Context, files: Sequence[Input], repo: str | None) -> bool:
    """Returns whether anything has changed."""
    db = context.db
    assignments: list[Assignment] = []
    older: dict[Part, StoredPart] = {}
    for file in files:
        current = [part for part in inputs.parts_of(db, file.path, file.path) if part.is_current]
        now = file.stamp, repo or next((part.repo for part in current), None), code_version()
        if current and all((part.stamp, part.repo, part.read_by) == now for part in current):
            for part in current if context.is_strict else ():
                context.check(inputs.problems_of(db, part.id))
            continue
        older |= {part.part: part for part in current}
        retire(db, current)
        known = {part.part: part.digest for part in current if (part.repo, part.read_by) == now[1:]}
        for piece in split(file, PART_BYTES):
            assignments.append(Assignment(piece, now[1], file.stamp, unless=known.get(piece)))

    new: dict[Part, StoredPart] = {}
    for (piece, its_repo, stamp, *_), batch in _read(context, assignments):
        if piece not in new:
            new[piece] = new_part(context, piece.path, piece, its_repo, stamp)
        store_batch(context, new[piece], batch)
    for piece, _, stamp, *_ in assignments:
        if piece not in new:
            older[piece].stamp, older[piece].is_current = stamp, True
            inputs.save_part(db, older[piece])
            context.check(inputs.problems_of(db, older[piece].id))
    added = {part.id for part in new.values()}
    for path in dict.fromkeys(piece.path for piece in older):
        replace_older(db, inputs.parts_of(db, path, path), added)
    inputs.forget_parts(db, vanished := vanished_files(db, files))
    return bool(assignments or vanished)


def read_messages(context: Context, items: Iterable[Item], repo: str | None) -> None:
    """A user's own messages. Only identical ones replace earlier ones."""
    part = new_part(context, IN_MEMORY, Part(IN_MEMORY, 0, 0), repo, None)
    with context.bar("Reading", None, " threads") as bar:
        for batch in batches_of(context.job, items, repo):
            batch.copies = copies.unknown(context.db, batch.copies)
            store_batch(context, part, batch)
            bar.update(len(batch.copies))


def refile(context: Context) -> None:
    """File anew the copies that another configuration, another version or another store filed."""
    db, job = context.db, context.job

    def filed_anew(old: Copies, repo: str | None) -> list[Copies]:
        return [old] if old.messages is None else filed(job, copies.unpack(old.messages), repo)

    stale = inputs.parts_not_filed_by(db, job.filing_version)
    # What was dropped can be filed only by reading it again.
    gaps = copies.parts_with_dropped(db) if stale else set()
    is_read = set()
    for part, batch in _read_again(context, [part for part in stale if part.id in gaps]):
        if part.id not in is_read:
            is_read.add(part.id)
            copies.revise_copies(db, part.id, lambda _: [])
        copies.add_copies(db, part.id, batch.copies)
    for part in stale:
        if part.id not in is_read:
            copies.revise_copies(db, part.id, partial(filed_anew, repo=part.repo))
        if part.id in is_read or part.id not in gaps:
            part.filed_by = job.filing_version
            inputs.save_part(db, part)


def restore(context: Context, keys: Iterable[str] | None = None) -> None:
    """Read again what was dropped of these threads, or of all that changed, where that can be."""
    db = context.db
    wanted = copies.dropped_copies(db, keys)
    for part, batch in _read_again(context, inputs.parts_by_id(db, wanted)):
        homes = wanted[part.id]
        found = [(homes[each.filing], each) for each in batch.copies if each.filing in homes]
        copies.restore_copies(db, part.id, found)


def new_part(
    context: Context, input: str, piece: Part, repo: str | None, stamp: str | None
) -> StoredPart:
    part = StoredPart(
        input=input,
        path=piece.path,
        start=piece.start,
        stop=piece.end,
        stamp=stamp,
        repo=repo,
        read_by=code_version(),
        filed_by=context.job.filing_version,
    )
    inputs.save_part(context.db, part)
    return part


def store_batch(context: Context, part: StoredPart, batch: Batch) -> None:
    context.report(batch.problems, part.id)
    copies.add_copies(context.db, part.id, batch.copies)
    add_records(context.db, part.id, batch.results)
    part.digest, part.checkout = batch.digest, batch.checkout or part.checkout
    part.is_damaged |= any(problem.position is None for problem in batch.problems)
    if _may_pass(batch):
        part.read_by = None
    inputs.save_part(context.db, part)


def _read_again(
    context: Context, parts: Sequence[StoredPart]
) -> Iterator[tuple[StoredPart, Batch]]:
    # Two stores that were joined may each have read the same bytes.
    readers: dict[tuple[Part, str | None, str | None], list[StoredPart]] = {}
    for part in parts:
        # Another's store must not send us to its addresses.
        if part.digest and (part.input == part.path or not is_url(part.path)):
            readers.setdefault((part.part, part.repo, part.digest), []).append(part)
    assignments = [Assignment(piece, repo, only=digest) for piece, repo, digest in readers]
    for assignment, batch in _read(context, assignments):
        for part in readers[(*assignment[:2], assignment.only)]:
            if _may_pass(batch):
                part.read_by = None
                inputs.save_part(context.db, part)
            if batch.copies or not _may_pass(batch):
                yield part, batch


def _may_pass(batch: Batch) -> bool:
    """A disk, a network or a worker may do better next time, though the file is the same."""
    reasons = ("cannot be read", "the reader failed")
    return any(problem.reason.startswith(reasons) for problem in batch.problems)


def _read(
    context: Context, assignments: Sequence[Assignment]
) -> Iterator[tuple[Assignment, Batch]]:
    """Read on the workers. A part that would keep all but one of them idle is shared among them."""
    pool, total = context.pool, sum(map(_cost, assignments))
    pieces = Counter(each.part.path for each in assignments)
    uncut = [
        each for each in assignments if pieces[each.part.path] == 1 and _size(each) > PART_BYTES
    ]
    pool.start_if(bool(assignments) and (total > _WORTH_WORKERS_BYTES or bool(uncut)))
    long = {each for each in uncut if pool.executor and _cost(each) * pool.size > total}
    here: list[Assignment] = []
    shared: list[Assignment] = []
    for each in assignments:
        if _size(each) > _LARGEST_WORKER_PART_BYTES or (each in long and is_clone(each.part.path)):
            here.append(each)
        else:
            shares = min(pool.size, _MOST_SHARES) if each in long else 1
            shared += (each._replace(share=(share, shares)) for share in range(shares))
    with context.bar("Reading", sum(map(_size, assignments)), "B") as bar:
        tasks = batched(shared, _cost, PART_BYTES)
        for task, answers in pool.map(read_assignments, tasks, list[list[Batch]]):
            for assignment, batches in zip(task, answers, strict=True):
                yield from ((assignment, batch) for batch in batches)
                bar.update(_size(assignment) / assignment.share[1])
        for assignment in here:
            for batch in pool.stream(read_assignment, assignment, Batch):
                # The position in a compressed file is unknown, but time is seen to pass.
                bar.update(0)
                yield assignment, batch
            bar.update(_size(assignment))


def _size(assignment: Assignment) -> int:
    return assignment.part.end - assignment.part.start


def _cost(assignment: Assignment) -> int:
    return _size(assignment) + _FILE_OVERHEAD_BYTES
