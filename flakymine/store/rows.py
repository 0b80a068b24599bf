"""The store's tables as records, for answers that must not wait for pandas to load."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from typing import TypeVar

import msgspec

from flakymine.store.queries import LISTS, QUERIES
from flakymine.store.values import time_text

Record = TypeVar("Record")

_LAST_WORDS = """
SELECT threads.repo, threads.thread, max(created_at)
FROM threads CROSS JOIN messages USING (thread_key)
WHERE coalesce(opened_at, '') <= :last AND last_at > :last AND created_at <= :last
GROUP BY thread_key"""


def read_rows(db: sqlite3.Connection, table: str, kind: type[Record]) -> list[Record]:
    """In the order of the table's DataFrame. Columns that `kind` lacks are left out."""
    cursor = db.execute(QUERIES[table])
    names = [description[0] for description in cursor.description]
    rows = [dict(zip(names, cells, strict=True)) for cells in cursor]
    for name in LISTS.get(table, ()):
        for row in rows:
            row[name] = msgspec.json.decode(row[name])
    return msgspec.convert(rows, list[kind], strict=False)  # type: ignore[valid-type]


def last_words(db: sqlite3.Connection, last: datetime) -> dict[tuple[str | None, str], datetime]:
    """For each thread that went on after a moment, the time of its last message until then."""
    rows = db.execute(_LAST_WORDS, {"last": time_text(last)})
    return {(repo, thread): datetime.fromisoformat(time) for repo, thread, time in rows}


def message_text(db: sqlite3.Connection, id: str) -> tuple[str, str | None, str] | None:
    """A message's action, title and body."""
    row = db.execute("SELECT action, title, body FROM messages WHERE id = ?", (id,)).fetchone()
    return row and (row[0], row[1], row[2])


def message_rows(db: sqlite3.Connection) -> Iterator[dict[str, object]]:
    cursor = db.execute(QUERIES["messages"])
    names = [description[0] for description in cursor.description]
    return (dict(zip(names, cells, strict=True)) for cells in cursor)
