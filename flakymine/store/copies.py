"""Messages as their readers gave them, filed by thread, and which threads have changed."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
import zstandard

from flakymine.core.records import Message
from flakymine.merging.filing import Filing, thread_keys
from flakymine.store.inputs import IN_MEMORY
from flakymine.store.values import AMONG, column, insert, list_text

_KEYS_AT_ONCE = 10_000
_NEIGHBOURS = f"""
SELECT thread_key FROM _copies WHERE node {AMONG}
UNION SELECT thread_key FROM _copies WHERE parent {AMONG}
UNION SELECT thread_key FROM _copies WHERE claimed {AMONG} AND node IS NOT NULL"""

_encode_lines = msgspec.json.Encoder().encode_lines
_decode_lines = msgspec.json.Decoder(Message).decode_lines


class Copies(NamedTuple):
    """Messages of one thread from one part, packed. None if they were dropped."""

    filing: Filing
    messages: bytes | None


class Version(NamedTuple):
    """Some of a thread's copies."""

    origin: bytes | None
    """Names one reading of one file. None for messages that came from no file."""
    repo: str | None
    messages: bytes


StoredThread = tuple[str, list[Version]]


def pack(groups: Iterable[tuple[Filing, Sequence[Message]]]) -> list[Copies]:
    compress = zstandard.ZstdCompressor(level=1).compress
    return [Copies(filing, compress(_encode_lines(messages))) for filing, messages in groups]


def unpack(messages: bytes) -> list[Message]:
    return _decode_lines(zstandard.decompress(messages))


def add_copies(db: sqlite3.Connection, part: int, copies: Sequence[Copies]) -> None:
    rows = [(filing.claimed, part, *filing, messages) for filing, messages in copies]
    insert(db, "_copies", rows)
    mark_changed(db, {filing.claimed for filing, _ in copies})


def unknown(db: sqlite3.Connection, copies: Iterable[Copies]) -> list[Copies]:
    """Those that the store does not hold already, byte for byte. What was dropped may be new."""

    def is_known(filing: Filing, messages: bytes | None) -> bool:
        place = "thread_key" if filing.node is None else "node"
        query = f"SELECT 1 FROM _copies WHERE {place} = ? AND claimed = ? AND messages = ? LIMIT 1"
        return bool(column(db, query, filing.node or filing.claimed, filing.claimed, messages))

    return [each for each in copies if not is_known(*each)]


def copies_of(db: sqlite3.Connection, part: int | None) -> Iterator[Copies]:
    query = "SELECT claimed, node, parent, messages FROM _copies WHERE part = ?"
    return (Copies(Filing(*row[:3]), row[3]) for row in db.execute(query, (part,)))


def revise_copies(
    db: sqlite3.Connection, part: int, revised: Callable[[Copies], Sequence[Copies]]
) -> None:
    """Put what `revised` gives in the place of each of a part's rows."""
    query = "SELECT thread_key, claimed, node, parent, messages FROM _copies WHERE rowid = ?"
    for id in column(db, "SELECT rowid FROM _copies WHERE part = ?", part):
        key, *filing, messages = db.execute(query, (id,)).fetchone()
        old = Copies(Filing(*filing), messages)
        if (new := revised(old)) != [old]:
            db.execute("DELETE FROM _copies WHERE rowid = ?", (id,))
            mark_changed(db, [key])
            add_copies(db, part, new)


def parts_with_dropped(db: sqlite3.Connection) -> set[int]:
    return set(column(db, "SELECT DISTINCT part FROM _copies WHERE messages IS NULL"))


def dropped_copies(
    db: sqlite3.Connection, keys: Iterable[str] | None
) -> dict[int, dict[Filing, str]]:
    """For each part, how its dropped messages of these threads were filed, and in which."""
    chosen, parameters = among_or_changed(keys)
    query = f"""
        SELECT part, thread_key, claimed, node, parent FROM _copies
        WHERE messages IS NULL AND thread_key {chosen}"""
    found: defaultdict[int, dict[Filing, str]] = defaultdict(dict)
    for part, key, *filing in db.execute(query, parameters):
        found[part][Filing(*filing)] = key
    return found


def among_or_changed(keys: Iterable[str] | None) -> tuple[str, tuple[str, ...]]:
    """SQL that tests for these threads, or for all that have changed, and its parameters."""
    return ("IN changed", ()) if keys is None else (AMONG, (list_text(keys),))


def restore_copies(db: sqlite3.Connection, part: int, found: Sequence[tuple[str, Copies]]) -> None:
    """Put dropped messages back into their threads."""
    rows = [(key, part, *filing, messages) for key, (filing, messages) in found]
    db.executemany(
        """DELETE FROM _copies WHERE messages IS NULL
        AND thread_key = ? AND part = ? AND claimed = ? AND node IS ? AND parent IS ?""",
        [row[:-1] for row in rows],
    )
    insert(db, "_copies", rows)


def has_copies(db: sqlite3.Connection) -> bool:
    return bool(column(db, "SELECT 1 FROM _copies LIMIT 1"))


def stored_threads(db: sqlite3.Connection, keys: Iterable[str]) -> Iterator[StoredThread]:
    query = """
        SELECT CAST(CASE path WHEN ? THEN NULL WHEN input THEN input ELSE part END AS BLOB),
            repo, messages
        FROM _copies JOIN _parts ON _parts.id = part WHERE thread_key = ? AND messages NOT NULL"""
    for key in keys:
        if versions := [Version(*row) for row in db.execute(query, (IN_MEMORY, key))]:
            yield key, sorted(versions, key=lambda version: version.messages)


def mark_changed(db: sqlite3.Connection, keys: Iterable[str]) -> None:
    db.execute("INSERT OR IGNORE INTO changed SELECT value FROM json_each(?)", (list_text(keys),))


def mark_part_changed(db: sqlite3.Connection, part: int) -> None:
    mark_changed(db, column(db, "SELECT thread_key FROM _copies WHERE part = ?", part))


def mark_all_changed(db: sqlite3.Connection) -> None:
    for table in ("_copies", "_days"):
        db.execute(f"INSERT OR IGNORE INTO changed SELECT DISTINCT thread_key FROM {table}")


def count_changed(db: sqlite3.Connection) -> int:
    return int(column(db, "SELECT count(*) FROM changed")[0])


def changed_keys(db: sqlite3.Connection) -> Iterator[str]:
    """In order, so that their rows go to the ends of the indexes rather than all over them."""
    return chain.from_iterable(_changed_pages(db))


def gather_threads(db: sqlite3.Connection) -> None:
    """Move copies to the thread that all of their relatives together point to."""
    if not column(db, "SELECT 1 FROM _copies WHERE node IS NOT NULL LIMIT 1"):
        return
    done: set[str] = set()
    for page in _changed_pages(db):
        rows = list(_relatives(db, set(page) - done))
        done = {key for key in done.union(row[1] for row in rows) if key > page[-1]}
        filings = [Filing(*row[2:]) for row in rows]
        keys = thread_keys([*filings, *_rivals(db, filings)])[: len(rows)]
        moves = [(new, *row[:2]) for new, row in zip(keys, rows, strict=True) if new != row[1]]
        db.executemany("UPDATE _copies SET thread_key = ? WHERE rowid = ?", [m[:2] for m in moves])
        merged = sorted({(new, old) for new, _, old in moves})
        mark_changed(db, chain.from_iterable(merged))
        # Dropped messages stay counted, also if their file turns out to be gone.
        db.executemany("UPDATE OR IGNORE _dropped SET thread_key = ? WHERE thread_key = ?", merged)


def _rivals(db: sqlite3.Connection, filings: Sequence[Filing]) -> list[Filing]:
    """GitHub's threads that have the numbers of these. They have no node, since they never move."""
    keys = list_text({filing.claimed for filing in filings if filing.may_give_way})
    query = f"SELECT DISTINCT thread_key FROM _copies WHERE thread_key {AMONG} AND +node IS NULL"
    return [Filing(key) for key in column(db, query, keys)]


def _changed_pages(db: sqlite3.Connection) -> Iterator[list[str]]:
    query = "SELECT thread_key FROM changed WHERE thread_key > ? ORDER BY thread_key LIMIT ?"
    page = [""]
    while page := column(db, query, page[-1], _KEYS_AT_ONCE):
        yield page


def _relatives(
    db: sqlite3.Connection, keys: set[str]
) -> Iterator[tuple[int, str, str, str, str | None]]:
    """The rows of these threads that have a node, and of every thread that they lead to."""
    query = f"""
        SELECT rowid, thread_key, claimed, node, parent FROM _copies
        WHERE thread_key {AMONG} AND +node IS NOT NULL"""
    seen = set(keys)
    while keys:
        rows = db.execute(query, (list_text(keys),)).fetchall()
        yield from rows
        names = list_text(keys.union(name for row in rows for name in row[2:] if name))
        keys = set(column(db, _NEIGHBOURS, names, names, names)) - seen
        seen |= keys
