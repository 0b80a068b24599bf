"""Other stores as input. What they have read is taken over, so their files are not needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, digest
from flakymine.merging.filing import Filing
from flakymine.pipeline.batches import batches_of
from flakymine.pipeline.context import Context
from flakymine.pipeline.ingest import new_part, store_batch
from flakymine.pipeline.pool import batched
from flakymine.pipeline.replacing import replace_older, retire
from flakymine.pipeline.user_messages import message_of
from flakymine.readers import Item, Part
from flakymine.store import copies, inputs
from flakymine.store.bundle import bundle_path, carry_inputs
from flakymine.store.copies import Copies
from flakymine.store.database import Connection, Database, TemporaryDatabase, setting
from flakymine.store.inputs import IN_MEMORY
from flakymine.store.results import stored_records
from flakymine.store.rows import message_rows
from flakymine.store.threads import dropped_threads, take_dropped

_ROWS_AT_ONCE = 2000


def store_name(store: Database | TemporaryDatabase) -> str:
    """What its parts are listed under. A later state of a store's file replaces the earlier."""
    if isinstance(store, Database):
        return str(store.path)
    with store.reading() as db:
        return bundle_path(db) or IN_MEMORY


def join_store(context: Context, store: Database | TemporaryDatabase, repo: str | None) -> bool:
    """Returns whether anything has changed."""
    db, name = context.db, store_name(store)
    with store.reading() as other:
        if setting(other, "bodies") == "left out":
            raise FlakymineError("a study without its bodies can be loaded, but not mined again")
        parts = inputs.all_parts(other)
        stamp = digest(setting(other, "revision"), repo, *(part.digest for part in parts))
        if name != IN_MEMORY and inputs.input_stamp(db, name) == stamp:
            return False
        by_path = defaultdict(list)
        for part in parts:
            by_path[part.path].append(part)
        for path, theirs in by_path.items():
            older = _retired(db, name, path)
            ours = [_take_part(context, other, part, name, stamp, repo) for part in theirs]
            replace_older(db, [*older, *ours], {part.id for part in ours})
        take_dropped(db, other)
        carry_inputs(db, other)
        items: Iterable[Item] = stored_records(other)
        # A bundle has only the tables.
        if is_bundle := not copies.has_copies(other):
            items = chain(items, map(message_of, message_rows(other)), inputs.all_problems(other))
        older = _retired(db, name, name)
        rest = new_part(context, name, Part(name, 0, 0), repo, stamp)
        for batch in batches_of(context.job, items, repo):
            store_batch(context, rest, batch)
        if is_bundle:
            gaps = [Copies(Filing(key), None) for key in dropped_threads(other, None)]
            copies.add_copies(db, rest.id, gaps)
        replace_older(db, [*older, rest], {rest.id})
    return True


def stored_messages(store: Database | TemporaryDatabase) -> Iterator[Message]:
    with store.reading() as db:
        if setting(db, "bodies"):
            raise FlakymineError("this study was bundled without the bodies of its messages")
        yield from map(message_of, message_rows(db))


def _retired(db: Connection, name: str, path: str) -> list[inputs.StoredPart]:
    """What an earlier state of the store gave. Studies in memory cannot be told apart."""
    parts = [] if name == IN_MEMORY else inputs.parts_of(db, name, path)
    retire(db, parts)
    return parts


def _take_part(
    context: Context,
    other: Connection,
    theirs: inputs.StoredPart,
    name: str,
    stamp: str,
    repo: str | None,
) -> inputs.StoredPart:
    ours = msgspec.structs.replace(
        theirs, id=0, input=name, stamp=stamp, repo=theirs.repo or repo, filed_by=None
    )
    ours.is_current = True
    inputs.save_part(context.db, ours)
    context.report(inputs.problems_of(other, theirs.id), ours.id)
    for rows in batched(copies.copies_of(other, theirs.id), lambda _: 1, _ROWS_AT_ONCE):
        new = copies.unknown(context.db, rows) if name == IN_MEMORY else rows
        copies.add_copies(context.db, ours.id, new)
    return ours
