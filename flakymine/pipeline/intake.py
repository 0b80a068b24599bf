"""Bring new and changed input into the store, and leave what is unchanged unread."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from flakymine.core.errors import FlakymineError
from flakymine.core.records import Problem
from flakymine.pipeline.batches import (
    Assignment,
    Batch,
    Copy,
    read_assignment,
    read_packed,
    read_stream,
    unpack,
)
from flakymine.pipeline.job import code_version
from flakymine.pipeline.reading import describe
from flakymine.pipeline.workspace import AMONG, Workspace, grouped, listed
from flakymine.readers import Input, split

PART_BYTES = 4 * 2**20
_WORTH_WORKERS_BYTES = 12 * 2**20
# What a file costs beyond its bytes, so that a Maildir counts as the work that it is.
_FILE_OVERHEAD_BYTES = 8 * 2**10
# A worker answers all at once. Larger indivisible input is streamed here instead.
_LARGEST_WORKER_PART_BYTES = 192 * 2**20
_STREAMS = "<messages>"


@dataclass(slots=True)
class _Visit:
    """One changed input, while its parts are being read."""

    id: int
    old_parts: dict[tuple[int, int], tuple[int, str]]
    assignments: list[Assignment] = field(default_factory=list)


def take_inputs(
    space: Workspace, inputs: Sequence[Input], repo: str | None, *, is_kept: bool
) -> Iterator[int]:
    """Read what has changed, pausing after each batch with the number of copies in it."""
    visits = [visit for input in inputs if (visit := _plan(space, input, repo, is_kept))]
    batches = read_all(space, [each for visit in visits for each in visit.assignments])
    for visit in visits:
        new_parts = []
        for assignment in visit.assignments:
            span = assignment.part.start, assignment.part.end
            part = _add_part(space, visit.id, *span)
            while (batch := next(batches)).digest is None:
                _store(space, batch, part)
                yield len(batch.copies)
            if batch.is_unchanged:
                space.db.execute("DELETE FROM _parts WHERE id = ?", (part,))
                del visit.old_parts[span]
                continue
            space.db.execute("UPDATE _parts SET digest = ? WHERE id = ?", (batch.digest, part))
            new_parts.append(part)
            if span in visit.old_parts and visit.old_parts[span][1] == batch.digest:
                _forget_parts(space, [visit.old_parts.pop(span)[0]])
        _retire(space, visit.id, [part for part, _ in visit.old_parts.values()], new_parts)
    batches.close()


def take_streams(space: Workspace, streams: Iterable[Iterable[object]], repo: str | None) -> None:
    for stream in streams:
        input = _input_id(space, _STREAMS)
        part = _add_part(space, input, 0, 0)
        with space.bar("Reading", None, " messages") as bar:
            for batch in read_stream(space.job, stream, repo):
                _store(space, batch, part)
                bar.update(len(batch.copies))
    if parts := space.column("SELECT id FROM _parts WHERE current AND digest IS NULL"):
        space.db.execute(f"UPDATE _parts SET current = 0 WHERE id {AMONG}", (listed(parts),))
        _replace_copies(space, _input_id(space, _STREAMS), parts)


def read_all(space: Workspace, assignments: Sequence[Assignment]) -> Generator[Batch, None, None]:
    """The assignments' batches in order. Each assignment's last is the one with a digest."""
    total = sum(map(_cost, assignments))
    is_worth_workers = total > _WORTH_WORKERS_BYTES and len(assignments) > 1
    is_shared_out = bool(assignments) and space.pool.start_if(is_worth_workers, space.job)
    small = [each for each in assignments if is_shared_out and _fits_a_worker(each)]
    answers = chain.from_iterable(
        space.pool.map(read_packed, space.job, grouped(small, _cost, PART_BYTES))
    )
    with space.bar("Reading", sum(map(_size, assignments)), "B") as bar:
        for assignment in assignments:
            if is_shared_out and _fits_a_worker(assignment):
                yield from map(unpack, next(answers))
            else:
                for batch in read_assignment(space.job, assignment):
                    # The position in a compressed file is unknown, but time is seen to pass.
                    bar.update(0)
                    yield batch
            bar.update(_size(assignment))


def store_copies(space: Workspace, copies: Sequence[Copy], part: int) -> None:
    space.insert(
        "_copies", [(key, node, act, part, record) for key, node, _, act, record in copies]
    )
    store_kin(space, copies)
    space.unsettled.update(copy.thread_key for copy in copies)


def store_kin(space: Workspace, copies: Iterable[Copy]) -> None:
    kin = [(copy.node, copy.parent, copy.thread_key) for copy in copies if copy.node]
    space.insert("_kin", kin, "INSERT OR IGNORE")


def _plan(space: Workspace, input: Input, repo: str | None, is_kept: bool) -> _Visit | None:
    id = _input_id(space, input.path)
    query = "SELECT stamp, repo, readers FROM _inputs WHERE id = ?"
    stamp, old_repo, readers = space.db.execute(query, (id,)).fetchone()
    repo = repo or old_repo
    is_reinterpreted = (old_repo, readers) != (repo, code_version())
    if stamp == input.stamp and not is_reinterpreted:
        if space.is_strict:
            _raise_old_problem(space, id)
        return None
    space.is_changed = True
    space.db.execute(
        "UPDATE _inputs SET stamp = ?, repo = ?, readers = ? WHERE id = ?",
        (input.stamp, repo, code_version(), id),
    )
    query = "SELECT start, stop, id, digest FROM _parts WHERE input = ? AND current"
    old_parts = {row[:2]: row[2:] for row in space.db.execute(query, (id,))}
    visit = _Visit(id, old_parts)
    for part in split(input, PART_BYTES):
        _, known = old_parts.get((part.start, part.end), (None, None))
        visit.assignments.append(
            Assignment(part, repo, is_kept, None if is_reinterpreted else known)
        )
    return visit


def _raise_old_problem(space: Workspace, input: int) -> None:
    query = """
        SELECT source, position, reason FROM problems
        WHERE part IN (SELECT id FROM _parts WHERE input = ?) LIMIT 1"""
    for row in space.db.execute(query, (input,)):
        raise FlakymineError(describe(Problem(*row)))


def _input_id(space: Workspace, path: str) -> int:
    # A file's name need not be valid text.
    name = path if path.isprintable() else os.fsencode(path)
    space.db.execute("INSERT OR IGNORE INTO _inputs (path) VALUES (?)", (name,))
    return int(space.column("SELECT id FROM _inputs WHERE path = ?", name)[0])


def _add_part(space: Workspace, input: int, start: int, stop: int) -> int:
    query = "INSERT INTO _parts (input, start, stop) VALUES (?, ?, ?)"
    return space.db.execute(query, (input, start, stop)).lastrowid or 0


def _store(space: Workspace, batch: Batch, part: int) -> None:
    space.report(batch.problems, part)
    space.is_changed = True
    store_copies(space, batch.copies, part)


def _forget_parts(space: Workspace, parts: Sequence[int]) -> None:
    """The same bytes were read again, so all that they gave before is out of date."""
    among = (listed(parts),)
    gone = space.column(f"DELETE FROM _copies WHERE part {AMONG} RETURNING thread_key", *among)
    space.unsettled.update(gone)
    space.db.execute(f"DELETE FROM problems WHERE part {AMONG}", among)
    space.db.execute(f"DELETE FROM _dropped_from WHERE part {AMONG}", among)
    space.db.execute(f"DELETE FROM _parts WHERE id {AMONG}", among)


def _retire(
    space: Workspace, input: int, old_parts: Sequence[int], new_parts: Sequence[int]
) -> None:
    """The file no longer holds these bytes. Their messages stay, unless it holds newer copies."""
    if old_parts:
        space.db.execute(f"DELETE FROM problems WHERE part {AMONG}", (listed(old_parts),))
        space.db.execute(f"UPDATE _parts SET current = 0 WHERE id {AMONG}", (listed(old_parts),))
    if space.column("SELECT 1 FROM _parts WHERE input = ? AND NOT current LIMIT 1", input):
        _replace_copies(space, input, new_parts)


def _replace_copies(space: Workspace, input: int, new_parts: Sequence[int]) -> None:
    replaced = f"""
        DELETE FROM _copies
        WHERE part IN (SELECT id FROM _parts WHERE input = ? AND NOT current AND id < ?)
            AND act IN (SELECT act FROM _copies WHERE part {AMONG})
        RETURNING thread_key"""
    if new_parts:
        space.unsettled.update(space.column(replaced, input, min(new_parts), listed(new_parts)))


def _size(assignment: Assignment) -> int:
    return assignment.part.end - assignment.part.start


def _cost(assignment: Assignment) -> int:
    return _size(assignment) + _FILE_OVERHEAD_BYTES


def _fits_a_worker(assignment: Assignment) -> bool:
    return _size(assignment) <= _LARGEST_WORKER_PART_BYTES
