"""Bring a store of an older format up to the present one, without its input files."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Mapping

from flakymine.store import schema
from flakymine.store.activity import count_activity

_DROPPED_OF_FORMAT_1 = {
    "thread_kind": "CASE WHEN is_pull THEN 'pull' WHEN thread_key GLOB 'mail:*' THEN 'mail' END",
    "action": "CASE WHEN node NOT NULL AND thread_key NOT GLOB 'mail:*' THEN 'committed' END",
    "date_precision": "CASE WHEN created_at IS NULL THEN 'unknown' ELSE 'second' END",
}
_NEW_IN_FORMAT_2 = (
    """UPDATE events
    SET project = coalesce(repo, (SELECT project FROM messages WHERE id = message_id))""",
    """UPDATE incidents SET project = coalesce(repo, of_events.project),
        confidence = of_events.confidence, basis = 'the rule ' || of_events.rule
    FROM (SELECT incident_id, project, rule, max(confidence) AS confidence
        FROM events GROUP BY incident_id) AS of_events
    WHERE incident_id = id""",
    """UPDATE tests SET project = of_incidents.project
    FROM (SELECT test_id, min(project) AS project FROM incidents GROUP BY test_id) AS of_incidents
    WHERE of_incidents.test_id = tests.test_id""",
)


def upgrade(db: sqlite3.Connection, version: int | None) -> None:
    """Create or migrate a store, inside the caller's transaction."""
    if version is None:
        schema.create(db)
        db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    else:
        for step in range(version, schema.FORMAT_VERSION):
            MIGRATIONS[step](db)
    db.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")


def _from_format_1(db: sqlite3.Connection) -> None:
    # The one large table only gains columns, which rewrites none of its rows.
    for column in ("details TEXT NOT NULL DEFAULT '{}'", schema.PROJECT):
        db.execute(f"ALTER TABLE messages ADD COLUMN {column}")
    for table in ("events", "incidents", "tests", "threads"):
        _rebuild(db, table, {})
    _rebuild(db, "_dropped", _DROPPED_OF_FORMAT_1)
    schema.create(db)
    for statement in _NEW_IN_FORMAT_2:
        db.execute(statement)
    count_activity(db)


def _rebuild(db: sqlite3.Connection, table: str, computed: Mapping[str, str]) -> None:
    """Give a table its present columns. Those that are not `computed` are copied by name."""
    db.execute(f"CREATE TEMP TABLE old AS SELECT * FROM {table}")
    db.execute(f"DROP TABLE {table}")
    schema.create(db)
    shared = (
        "SELECT name FROM pragma_table_info('old') INTERSECT SELECT name FROM pragma_table_info(?)"
    )
    values = {f'"{name}"': f'"{name}"' for (name,) in db.execute(shared, (table,))} | dict(computed)
    db.execute(
        f"INSERT INTO {table} ({','.join(values)}) SELECT {','.join(values.values())} FROM old"
    )
    db.execute("DROP TABLE old")


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _from_format_1}
"""For each older version, the step that takes a store to the next."""
