"""Bring a store of an older format up to the present one, without its input files."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import groupby

import msgspec

from flakymine.core.records import Message
from flakymine.merging.filing import Filing
from flakymine.store import schema
from flakymine.store.activity import count_activity
from flakymine.store.copies import mark_all_changed, pack
from flakymine.store.threads import details_text
from flakymine.store.values import insert

_DROPPED_OF_FORMAT_1 = {
    "thread_kind": "CASE WHEN is_pull THEN 'pull' WHEN thread_key GLOB 'mail:*' THEN 'mail' END",
    "action": "CASE WHEN node NOT NULL AND thread_key NOT GLOB 'mail:*' THEN 'committed' END",
    "date_precision": "CASE WHEN created_at IS NULL THEN 'unknown' ELSE 'second' END",
}
_PARTS_OF_FORMAT_1 = {
    **{
        name: f"(SELECT {old} FROM _inputs WHERE _inputs.id = old.input)"
        for name, old in (("input", "path"), ("path", "path"), ("repo", "repo"))
    },
    "stop": "coalesce(stop, 0)",
    "is_current": "current",
    "is_damaged": "id IN (SELECT part FROM problems WHERE part NOT NULL AND position IS NULL)",
}
_CITATIONS_OF_FORMAT_1 = {"kind": "iif(in_title, 'title', 'text')", "name": "project"}
_NEW_IN_FORMAT_2 = (
    """INSERT INTO _copies (thread_key, part, claimed)
    SELECT thread_key, part, thread_key FROM _dropped_from""",
    "INSERT INTO _links SELECT * FROM _ties",
    "UPDATE problems SET part = NULL WHERE part = 0",
    # Format 1 did not say that a run had rules, but their events are certain and carry their names.
    """INSERT INTO _settings
    SELECT 'made_with in format 1', json_object('rules', json_group_array(DISTINCT rule))
    FROM events WHERE confidence = 1 AND rule NOT IN ('correction', 'model')""",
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
    *(
        f"DROP TABLE {table}"
        for table in ("_inputs", "_kin", "_ties", "_linked_alone", "_dropped_from", "old_copies")
    ),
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
    # The one large table that users see only gains columns, which rewrites none of its rows.
    for column in ("details TEXT NOT NULL DEFAULT '{}'", schema.PROJECT):
        db.execute(f"ALTER TABLE messages ADD COLUMN {column}")
    for index in ("thread", "part", "node"):
        db.execute(f"DROP INDEX _copies_by_{index}")
    db.execute("ALTER TABLE _copies RENAME TO old_copies")
    db.execute("DROP TABLE _notes")
    _rebuild(
        db,
        {table: {} for table in ("events", "incidents", "tests", "threads")}
        | {
            "_dropped": _DROPPED_OF_FORMAT_1,
            "_parts": _PARTS_OF_FORMAT_1,
            "_citations": _CITATIONS_OF_FORMAT_1,
        },
    )
    _pack_copies(db)
    for statement in _NEW_IN_FORMAT_2:
        db.execute(statement)
    mark_all_changed(db)
    count_activity(db)


def _rebuild(db: sqlite3.Connection, tables: Mapping[str, Mapping[str, str]]) -> None:
    """Give tables their present columns. Those that are not computed are copied by name."""
    for table in tables:
        db.execute(f"CREATE TEMP TABLE old_{table} AS SELECT * FROM {table}")
        db.execute(f"DROP TABLE {table}")
    schema.create(db)
    names = "SELECT name FROM pragma_table_info(?)"
    for table, computed in tables.items():
        shared = db.execute(f"{names} INTERSECT {names}", (table, f"old_{table}"))
        values = {name: f'"{name}"' for (name,) in shared} | dict(computed)
        columns, cells = ", ".join(f'"{name}"' for name in values), ", ".join(values.values())
        db.execute(f"INSERT INTO {table} ({columns}) SELECT {cells} FROM old_{table} AS old")
        db.execute(f"DROP TABLE old_{table}")


def _pack_copies(db: sqlite3.Connection) -> None:
    """Format 1 had a row for each copy. The next run files them all anew."""
    decode = msgspec.json.Decoder(Message).decode
    db.execute("CREATE INDEX old_copies_by_thread ON old_copies (thread_key)")
    rows = db.execute("SELECT thread_key, part, record FROM old_copies ORDER BY thread_key")
    for key, copies in groupby(rows, lambda row: row[0]):
        by_part, details = defaultdict(list), {}
        for _, part, record in copies:
            by_part[part].append(message := decode(record))
            # A plain comment has nothing to add, and an update would rewrite its row.
            if not _is_plain(message):
                details[message.id] = details_text(message)
        packed = pack((Filing(key), messages) for messages in by_part.values())
        pairs = zip(by_part, packed, strict=True)
        insert(db, "_copies", [(key, part, *each.filing, each.messages) for part, each in pairs])
        db.executemany("UPDATE messages SET details = ?2 WHERE id = ?1", details.items())


def _is_plain(message: Message) -> bool:
    is_comment = message.action == "commented" and message.comment_kind == "comment"
    return is_comment and message.comment_id is not None and not message.references


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _from_format_1}
"""For each older version, the step that takes a store to the next."""
