"""How times, lists and records are written in the store."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec

Row = Sequence[Any]

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that tests a column against one parameter made by `list_text`, of any length."""

_encode = msgspec.json.Encoder().encode


def time_text(time: datetime | None) -> str | None:
    return None if time is None else f"{_encode(time.astimezone(UTC))[1:20].decode()}Z"


def list_text(items: Iterable[str | int]) -> str:
    return _encode(list(items)).decode()


def cell(value: object) -> object:
    if isinstance(value, tuple):
        return list_text(value)
    return time_text(value) if isinstance(value, datetime) else value


def column(db: sqlite3.Connection, query: str, *parameters: object) -> list[Any]:
    return [row[0] for row in db.execute(query, parameters)]


def insert(db: sqlite3.Connection, table: str, rows: Sequence[Row], verb: str = "INSERT") -> None:
    if rows:
        db.executemany(f"{verb} INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
