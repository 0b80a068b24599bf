"""The store's tables as DataFrames, with fixed columns, types and row order."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from flakymine.store.queries import LISTS, MESSAGES, QUERIES
from flakymine.store.values import AMONG, list_text

_TIMES = {
    *("created_at", "occurred_at", "opened_at", "ended_at", "mitigated_at", "last_at"),
    *("first_seen", "last_seen", "month", "last_opened_at", "time"),
}
_FLAGS = {"messages": {"is_bot", "truncated"}, "events": {"is_bot"}}
_COUNTS = {
    "messages": {"position"},
    "events": {"position"},
    "incidents": {"reports", "retriggers"},
    "tests": {"incidents", "reports", "retriggers"},
    "threads": {"messages"},
    "activity": {"messages", "pulls", "estimated", "truncated", "duplicates", "dropped", "threads"},
    "results": {"job_run"},
    "runs": {"reports", "passed", "failed", "flaky", "skipped", "build_errors"},
}
_NUMBERS: dict[str, Any] = {"confidence": "float64", "skip_line": "Int64", "attempt": "Int64"}
_TEXT = pd.StringDtype(na_value=np.nan)
_CHUNK_ROWS = 50_000


def read_frame(db: sqlite3.Connection, table: str) -> pd.DataFrame:
    return pd.concat(read_chunks(db, table), ignore_index=True)


def read_messages(
    db: sqlite3.Connection, ids: Iterable[str] = (), thread_keys: Iterable[str] = ()
) -> pd.DataFrame:
    """The rows of `messages` that have these ids or are in these threads."""
    query = MESSAGES.format(f"id {AMONG} OR thread_key {AMONG}")
    cursor = db.execute(query, (list_text(list(ids)), list_text(list(thread_keys))))
    return pd.concat(_chunks(cursor, "messages"), ignore_index=True)


def read_chunks(db: sqlite3.Connection, table: str) -> Iterator[pd.DataFrame]:
    """The table in pieces. An empty table is one empty piece, which still has its columns."""
    return _chunks(db.execute(QUERIES[table]), table)


def _chunks(cursor: sqlite3.Cursor, table: str) -> Iterator[pd.DataFrame]:
    names = [description[0] for description in cursor.description]
    rows = cursor.fetchmany(_CHUNK_ROWS)
    while True:
        columns = zip(*rows, strict=True) if rows else [()] * len(names)
        yield pd.DataFrame(
            {name: _series(table, name, cells) for name, cells in zip(names, columns, strict=True)}
        )
        if not (rows := cursor.fetchmany(_CHUNK_ROWS)):
            return


def _series(table: str, column: str, cells: Sequence[Any]) -> pd.Series[Any]:
    if column in _TIMES:
        times = pd.to_datetime(pd.Series(cells, dtype=object), utc=True, format="ISO8601")
        return times.astype("datetime64[us, UTC]")
    if column in LISTS.get(table, ()):
        return pd.Series(list(map(msgspec.json.decode, cells)), dtype=object)
    if column in _FLAGS.get(table, ()):
        return pd.Series(cells, dtype=bool)
    if column in _COUNTS.get(table, ()):
        return pd.Series(cells, dtype="int64")
    return pd.Series(cells, dtype=_NUMBERS.get(column, _TEXT))
