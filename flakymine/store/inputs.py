"""Which parts of which files a store has read, and what could not be read of them."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import zstandard

from flakymine.core.checkouts import Checkout
from flakymine.core.records import Problem
from flakymine.readers import Part
from flakymine.store.queries import QUERIES
from flakymine.store.results import forget_records
from flakymine.store.values import AMONG, column, insert, list_text

IN_MEMORY = "<messages>"
"""The input and path of messages that came from no file."""


class StoredPart(msgspec.Struct, kw_only=True):
    """A row of `_parts`."""

    id: int = 0
    input: str
    path: str
    start: int = 0
    stop: int = 0
    digest: str | None = None
    stamp: str | None = None
    repo: str | None = None
    read_by: str | None = None
    filed_by: str | None = None
    is_current: bool = True
    is_damaged: bool = False
    checkout: bytes | None = None

    @property
    def part(self) -> Part:
        return Part(self.path, self.start, self.stop)


def save_part(db: sqlite3.Connection, part: StoredPart) -> None:
    """Add the part, which then gets its id, or write it anew."""
    id, input, path, *rest = msgspec.structs.astuple(part)
    row = (id or None, _name(input), _name(path), *rest)
    cursor = db.execute(f"REPLACE INTO _parts VALUES ({','.join('?' * len(row))})", row)
    part.id = cursor.lastrowid or 0


def parts_of(db: sqlite3.Connection, input: str, path: str) -> list[StoredPart]:
    return _parts(db, "input = ? AND path = ?", _name(input), _name(path))


def all_parts(db: sqlite3.Connection) -> list[StoredPart]:
    return _parts(db, "true")


def parts_not_filed_by(db: sqlite3.Connection, version: str) -> list[StoredPart]:
    return _parts(db, "filed_by IS NOT ?", version)


def parts_by_id(db: sqlite3.Connection, ids: Iterable[int]) -> list[StoredPart]:
    return _parts(db, f"id {AMONG}", list_text(ids))


def unread_files(db: sqlite3.Connection) -> list[StoredPart]:
    """Those that gave problems and nothing else."""
    condition = """id IN (SELECT part FROM problems) AND input = path
        AND NOT EXISTS (SELECT 1 FROM _copies WHERE part = _parts.id)
        AND NOT EXISTS (SELECT 1 FROM _ci_records WHERE part = _parts.id)"""
    return _parts(db, condition)


def input_stamp(db: sqlite3.Connection, input: str) -> str | None:
    """The stamp that an input had when it was last read."""
    query = "SELECT stamp FROM _parts WHERE input = ? ORDER BY id DESC LIMIT 1"
    return next(iter(column(db, query, _name(input))), None)


def input_files(db: sqlite3.Connection) -> list[tuple[str, int, list[str]]]:
    """Each file or clone as it was last read: its path, its size and the digests of its parts."""
    files: dict[str, dict[int, StoredPart]] = {}
    for part in _parts(db, "is_current AND path != ?", IN_MEMORY):
        files.setdefault(part.path, {})[part.start] = part
    return [
        (path, parts[max(parts)].stop, [parts[start].digest or "" for start in sorted(parts)])
        for path, parts in sorted(files.items())
    ]


def input_paths(db: sqlite3.Connection) -> list[str]:
    """Every file that the store was made from, which no output may replace."""
    return list(map(os.fsdecode, column(db, "SELECT DISTINCT path FROM _parts")))


def forget_parts(db: sqlite3.Connection, parts: Iterable[StoredPart]) -> None:
    """Remove the parts with all that they gave."""
    ids = [part.id for part in parts]
    among = (list_text(ids),)
    db.execute(
        f"INSERT OR IGNORE INTO changed SELECT thread_key FROM _copies WHERE part {AMONG}", among
    )
    db.execute(f"DELETE FROM _copies WHERE part {AMONG}", among)
    db.execute(f"DELETE FROM problems WHERE part {AMONG}", among)
    db.execute(f"DELETE FROM _parts WHERE id {AMONG}", among)
    forget_records(db, ids)


def checkouts(db: sqlite3.Connection) -> Iterator[tuple[str | None, bytes]]:
    """The tip of each clone, packed, with the `repo=` that it was read with."""
    return db.execute("SELECT repo, checkout FROM _parts WHERE checkout NOT NULL ORDER BY id")


def pack_checkout(checkout: Checkout) -> bytes:
    return zstandard.compress(msgspec.json.encode(checkout))


def unpack_checkout(packed: bytes) -> Checkout:
    return msgspec.json.decode(zstandard.decompress(packed), type=Checkout)


def add_problems(db: sqlite3.Connection, part: int | None, problems: Sequence[Problem]) -> None:
    """Problems of no part are those of the study as a whole."""
    insert(db, "problems", [(each.source, each.position, each.reason, part) for each in problems])


def problems_of(db: sqlite3.Connection, part: int | None) -> list[Problem]:
    query = "SELECT source, position, reason FROM problems WHERE part IS ?"
    return [Problem(*row) for row in db.execute(query, (part,))]


def all_problems(db: sqlite3.Connection) -> list[Problem]:
    return [Problem(*row) for row in db.execute(QUERIES["problems"])]


def forget_problems(db: sqlite3.Connection, part: int | None) -> None:
    db.execute("DELETE FROM problems WHERE part IS ?", (part,))


def _parts(db: sqlite3.Connection, condition: str, *parameters: object) -> list[StoredPart]:
    parts = []
    for row in db.execute(f"SELECT * FROM _parts WHERE {condition} ORDER BY id", parameters):
        part = StoredPart(**dict(zip(StoredPart.__struct_fields__, row, strict=True)))
        part.input, part.path = os.fsdecode(part.input), os.fsdecode(part.path)
        parts.append(part)
    return parts


def _name(path: str) -> str | bytes:
    """A file's name need not be valid text."""
    return path if path.isprintable() else os.fsencode(path)
