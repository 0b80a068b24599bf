"""What the steps of one run share."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.core.progress import progress_bar
from flakymine.core.records import Problem
from flakymine.pipeline.job import Job
from flakymine.pipeline.pool import Pool
from flakymine.pipeline.reading import describe

Item = TypeVar("Item")

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that tests a column against one parameter made by `listed`, of any length."""


@dataclass(slots=True)
class Workspace:
    db: sqlite3.Connection
    job: Job
    pool: Pool
    progress: bool | None
    is_strict: bool
    unsettled: set[str] = field(default_factory=set)
    """The threads whose copies have changed since their messages were made."""
    is_changed: bool = False
    dropped: int = 0

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, parameters)]

    def bar(self, description: str, total: float | None, unit: str) -> Any:
        return progress_bar(description, total=total, unit=unit, show=self.progress)

    def insert(self, table: str, rows: Sequence[Sequence[object]], verb: str = "INSERT") -> None:
        if rows:
            self.db.executemany(
                f"{verb} INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows
            )

    def insert_named(self, table: str, rows: Sequence[dict[str, object]]) -> None:
        if rows:
            names = ",".join(f'"{name}"' for name in rows[0])
            self.insert(f"{table} ({names})", [tuple(row.values()) for row in rows])

    def report(self, problems: Sequence[Problem], part: int | None) -> None:
        if self.is_strict and problems:
            raise FlakymineError(describe(problems[0]))
        self.insert("problems", [(p.source, p.position, p.reason, part) for p in problems])

    def delete(self, keys: Iterable[str], *tables: str) -> None:
        """Remove these threads from the tables."""
        among = listed(keys)
        for table in tables:
            self.db.execute(f"DELETE FROM {table} WHERE thread_key {AMONG}", (among,))


def listed(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()


def grouped(
    items: Iterable[Item], size_of: Callable[[Item], int], size: int
) -> Iterator[list[Item]]:
    """Runs of items that are each about `size` large."""
    group: list[Item] = []
    total = 0
    for item in items:
        group.append(item)
        total += size_of(item)
        if total >= size:
            yield group
            group, total = [], 0
    if group:
        yield group
