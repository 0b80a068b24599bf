"""What linking gives, kept by unit: a set of threads that were linked together."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import NamedTuple, Self

import msgspec

from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.linking import Linked
from flakymine.store.values import AMONG, Row, cell, column, insert, list_text

_FIELDS = {
    table: [field.name for field in fields(record)]
    for table, record in (("events", Event), ("incidents", Incident), ("tests", FlakyTest))
}
_LABELLED = "messages INDEXED BY messages_labelled WHERE (labels != '[]' OR tests != '[]')"


class ThreadSize(NamedTuple):
    key: str
    project: str
    month: str
    messages: int


class LinkedRows(msgspec.Struct):
    labels: dict[str, tuple[str, str]]
    """Each message's `labels` and `tests`, by its id."""
    tables: dict[str, list[Row]]
    used_aliases: list[str]

    @classmethod
    def of(cls, linked: Linked) -> Self:
        labels = {
            id: (list_text(linked.labels.get(id, ())), list_text(linked.test_names.get(id, ())))
            for id in sorted(linked.labels.keys() | linked.test_names.keys())
        }
        tables: dict[str, list[Row]] = {
            table: [
                [cell(getattr(each, name)) for name in names] for each in getattr(linked, table)
            ]
            for table, names in _FIELDS.items()
        }
        return cls(labels, tables, sorted(linked.used_aliases))


def thread_sizes(db: sqlite3.Connection, keys: Iterable[str]) -> Iterator[ThreadSize]:
    query = f"""
        SELECT thread_key, coalesce(project, ''), coalesce(substr(last_at, 1, 7), ''), messages
        FROM threads WHERE thread_key {AMONG} ORDER BY thread_key"""
    return (ThreadSize(*row) for row in db.execute(query, (list_text(keys),)))


def keep_units(db: sqlite3.Connection, sizes: Mapping[str, int]) -> set[str]:
    """Remove the rows of every unit but those of `sizes` in which no thread has changed."""
    counts = db.execute("SELECT unit, count(*) FROM threads WHERE unit IS NOT NULL GROUP BY unit")
    kept = {unit for unit, threads in counts if sizes.get(unit) == threads}
    among = (list_text(kept),)
    db.execute(f"UPDATE threads SET unit = NULL WHERE unit IS NOT NULL AND unit NOT {AMONG}", among)
    for table in _FIELDS:
        db.execute(f"DELETE FROM {table} WHERE unit IS NULL OR unit NOT {AMONG}", among)
    stale = f"thread_key GLOB 'unit *' AND thread_key NOT {AMONG}"
    db.execute(f"DELETE FROM _citations WHERE {stale}", among)
    return kept


def save_unit(db: sqlite3.Connection, unit: str, keys: Sequence[str], rows: LinkedRows) -> None:
    among = list_text(keys)
    db.execute(f"UPDATE threads SET unit = ? WHERE thread_key {AMONG}", (unit, among))
    for table, names in _FIELDS.items():
        columns = ", ".join(f'"{name}"' for name in (*names, "unit"))
        insert(db, f"{table} ({columns})", [(*row, unit) for row in rows.tables[table]])
    insert(db, "_citations", [(unit, "setting", alias, "") for alias in rows.used_aliases])
    # A change rewrites a message's whole row, and most labels are as they were.
    query = f"SELECT id, labels, tests FROM {_LABELLED} AND thread_key {AMONG}"
    stored = {id: (labels, tests) for id, labels, tests in db.execute(query, (among,))}
    wanted = dict.fromkeys(stored, ("[]", "[]")) | rows.labels
    changes = [(*cells, id) for id, cells in wanted.items() if stored.get(id) != cells]
    db.executemany("UPDATE messages SET labels = ?, tests = ? WHERE id = ?", changes)


def unlabel_unlinked(db: sqlite3.Connection) -> None:
    """A thread that linking no longer sees loses the labels that it had from others."""
    is_unlinked = "(SELECT unit FROM threads WHERE thread_key = messages.thread_key) IS NULL"
    ids = column(db, f"SELECT id FROM {_LABELLED} AND {is_unlinked}")
    db.execute(
        f"UPDATE messages SET labels = '[]', tests = '[]' WHERE id {AMONG}", (list_text(ids),)
    )


def is_in_results(db: sqlite3.Connection, name: str) -> bool:
    return bool(column(db, "SELECT 1 FROM results WHERE instr(spelling, ?) LIMIT 1", name))


def tests_by_message(db: sqlite3.Connection, names: Iterable[str]) -> dict[str, set[str | None]]:
    """The tests of the incidents that these messages, named by id or URL, are part of."""
    query = f"""
        SELECT message_id, events.url, incidents.test
        FROM events JOIN incidents ON incidents.id = incident_id
        WHERE message_id {AMONG} OR events.url {AMONG}"""
    tests = defaultdict(set)
    for id, url, test in db.execute(query, (list_text(names),) * 2):
        tests[id].add(test)
        tests[url].add(test)
    return tests
