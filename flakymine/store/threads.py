"""Merged and read threads: their rows, their notes, what they point at, and dropping them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

import msgspec
import zstandard

from flakymine.core.records import Message
from flakymine.labelling import Bearing, Note
from flakymine.merging.copies import Act
from flakymine.merging.dates import id_sequence
from flakymine.merging.projects import loose_project
from flakymine.merging.states import thread_state
from flakymine.store.copies import among_or_changed, mark_changed
from flakymine.store.values import AMONG, Row, column, insert, list_text, time_text

MESSAGE_COLUMNS = (
    *("repo", "thread", "thread_kind", "title", "action", "comment_id", "commit", "author", "url"),
    *("date_precision", "body", "truncated", "is_bot", "created_at", "sources"),
)
"""The fields of a `Message` that have a column. The others are its `details`."""

_MESSAGES = """messages (repo, thread, thread_kind, title, action, comment_id, "commit", author,
    url, date_precision, body, truncated, is_bot, created_at, sources,
    id, position, thread_key, loose_project, id_sequence, copies, details)"""
_THREADS = """threads (thread_key, repo, thread, thread_kind, title, url, state, opened_at,
    ended_at, last_at, messages, assignees, loose_project, bearing)"""
_DROPPED = """thread_key, id, repo, loose_project, thread_kind, action, created_at, date_precision,
    id_sequence, comment_id, truncated, copies"""

_DETAILS = [each for each in msgspec.structs.fields(Message) if each.name not in MESSAGE_COLUMNS]
_Details = msgspec.defstruct(
    "_Details", [(each.name, each.type, each.default) for each in _DETAILS], omit_defaults=True
)
_details = attrgetter(*(each.name for each in _DETAILS))
_plain_cells = attrgetter(*MESSAGE_COLUMNS[:11])
_encode = msgspec.json.Encoder().encode
_decode_notes = msgspec.json.Decoder(list[Note]).decode


class ThreadRows(msgspec.Struct):
    """What a batch of threads gives, for the tables of the same names."""

    keys: list[str] = []
    messages: list[Row] = []
    threads: list[Row] = []
    links: list[Row] = []
    citations: list[Row] = []
    notes: list[Row] = []

    def add(self, key: str, acts: Sequence[Act], notes: Sequence[Note], bearing: Bearing) -> None:
        for position, (act, note) in enumerate(zip(acts, notes, strict=True)):
            message = act.message
            self.messages.append(
                (
                    *_plain_cells(message),
                    int(message.truncated),
                    int(note.facts.is_bot),
                    time_text(message.created_at),
                    _encode(message.sources).decode(),
                    act.id,
                    position,
                    key,
                    loose_project(message),
                    id_sequence(message),
                    len(act.copies),
                    details_text(message),
                )
            )
        self.threads.append(_thread_row(key, [act.message for act in acts], bearing))
        if bearing:
            self.notes.append(notes_row(key, notes))


def details_text(message: Message) -> str:
    return _encode(_Details(*_details(message))).decode()


def notes_row(key: str, notes: Sequence[Note], depth: str | None = None) -> Row:
    bare = [
        note._replace(message=msgspec.structs.replace(note.message, body="", sources=()))
        for note in notes
    ]
    depth = depth or ("skimmed" if any(note.facts.is_skimmed for note in notes) else "whole")
    return key, depth, zstandard.compress(_encode(bare), 1)


def unpack_notes(notes: bytes) -> list[Note]:
    return _decode_notes(zstandard.decompress(notes))


def _thread_row(key: str, messages: Sequence[Message], bearing: Bearing) -> Row:
    first = next((message for message in messages if message.action != "committed"), messages[0])
    state, ending = thread_state(messages)
    times = [message.created_at for message in messages if message.created_at]
    return (
        key,
        first.repo,
        first.thread,
        first.thread_kind,
        first.title,
        first.url and first.url.partition("#")[0],
        state,
        time_text(first.created_at) if first.action == "opened" else None,
        time_text(ending.created_at if ending else None),
        time_text(max(times, default=None)),
        len(messages),
        list_text(first.assignees),
        loose_project(first),
        int(bearing),
    )


def forget_threads(db: sqlite3.Connection, keys: Iterable[str] | None = None) -> None:
    """Remove what was worked out for these threads, or for all that changed.

    What is known of dropped messages stays where they could not be read again.
    """
    chosen, parameters = among_or_changed(keys)
    lost = "SELECT thread_key FROM _copies WHERE messages IS NULL"
    for table in ("messages", "threads", "_notes"):
        db.execute(f"DELETE FROM {table} WHERE thread_key {chosen}", parameters)
    for table in ("_dropped", "_links", "_citations"):
        condition = f"thread_key {chosen} AND thread_key NOT IN ({lost})"
        db.execute(f"DELETE FROM {table} WHERE {condition}", parameters)


def save_threads(db: sqlite3.Connection, rows: ThreadRows, is_dropping: bool) -> None:
    insert(db, _MESSAGES, rows.messages)
    insert(db, _THREADS, rows.threads)
    insert(db, "_links", rows.links, "INSERT OR IGNORE")
    insert(db, "_citations", rows.citations, "INSERT OR IGNORE")
    save_notes(db, rows.notes)
    db.execute(
        f"""DELETE FROM _dropped WHERE thread_key {AMONG}
        AND EXISTS (SELECT 1 FROM messages WHERE messages.id = _dropped.id)""",
        (list_text(rows.keys),),
    )
    if is_dropping:
        _drop_threads(db, (row[0] for row in rows.threads if not row[-1]))


def save_notes(db: sqlite3.Connection, rows: Sequence[Row]) -> None:
    insert(db, "_notes", rows, "REPLACE")


def packed_notes(db: sqlite3.Connection, keys: Iterable[str]) -> list[bytes]:
    query = f"SELECT notes FROM _notes WHERE thread_key {AMONG} ORDER BY thread_key"
    return column(db, query, list_text(keys))


def not_read_whole(db: sqlite3.Connection, keys: Iterable[str]) -> list[str]:
    query = f"""
        SELECT thread_key FROM threads LEFT JOIN _notes USING (thread_key)
        WHERE thread_key {AMONG} AND coalesce(depth, 'skimmed') = 'skimmed' ORDER BY thread_key"""
    return column(db, query, list_text(keys))


def deepened(db: sqlite3.Connection) -> set[str]:
    return set(column(db, "SELECT thread_key FROM _notes WHERE depth = 'deepened'"))


def with_bearing(db: sqlite3.Connection, bearing: Bearing) -> set[str]:
    query = "SELECT thread_key FROM threads WHERE bearing > 0 AND bearing = ?"
    return set(column(db, query, int(bearing)))


def link_targets(db: sqlite3.Connection, keys: Iterable[str], weakest: int) -> set[str]:
    query = f"SELECT target FROM _links WHERE thread_key {AMONG} AND strength >= ?"
    return set(column(db, query, list_text(keys), weakest))


def link_sources(db: sqlite3.Connection, targets: Iterable[str], weakest: int) -> set[str]:
    query = f"SELECT thread_key FROM _links WHERE target {AMONG} AND strength >= ?"
    return set(column(db, query, list_text(targets), weakest))


def links_from(db: sqlite3.Connection, keys: Iterable[str]) -> Iterator[tuple[str, str, int]]:
    """Each link's thread, target and strength."""
    return db.execute(f"SELECT * FROM _links WHERE thread_key {AMONG}", (list_text(keys),))


def citations(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """Each kind and name of what is cited, with the repository that cites it."""
    return db.execute("SELECT DISTINCT kind, name, repo FROM _citations").fetchall()


def namesakes(db: sqlite3.Connection) -> list[tuple[str | bytes, str]]:
    """Each file with the number of a thread that had to be told apart from another."""
    query = """
        SELECT DISTINCT path, claimed FROM _copies JOIN _parts ON _parts.id = part
        WHERE thread_key GLOB '#*~*' AND thread_key != claimed"""
    return db.execute(query).fetchall()


def _drop_threads(db: sqlite3.Connection, keys: Iterable[str]) -> None:
    """Keep only what counts the threads' messages and dates others. Their copies stay for now."""
    among = (list_text(keys),)
    db.execute(
        f"REPLACE INTO _dropped SELECT {_DROPPED} FROM messages WHERE thread_key {AMONG}", among
    )
    for table in ("messages", "threads", "_notes"):
        db.execute(f"DELETE FROM {table} WHERE thread_key {AMONG}", among)


def drop_irrelevant(db: sqlite3.Connection, reach: set[str]) -> None:
    """Drop each thread that bears on nothing and is out of reach, with its copies."""
    keys = set(column(db, "SELECT thread_key FROM threads WHERE bearing = 0")) - reach
    mark_changed(db, keys)
    _drop_threads(db, keys)
    db.execute("""
        UPDATE _copies SET messages = NULL WHERE thread_key IN changed AND messages IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM threads WHERE threads.thread_key = _copies.thread_key)""")


def dropped_threads(db: sqlite3.Connection, reach: Iterable[str] | None) -> list[str]:
    """Those that matter, by their reach or by what is kept of them. Without a `reach`, all."""
    query = "SELECT DISTINCT thread_key FROM _dropped"
    if reach is None:
        return column(db, query)
    matters = (
        "SELECT value FROM json_each(?) UNION SELECT thread_key FROM threads WHERE bearing > 0"
    )
    return column(db, f"{query} WHERE thread_key IN ({matters})", list_text(reach))


def dropped_openings(db: sqlite3.Connection, key: str) -> list[str | None]:
    """When a dropped thread was opened, if its opening post was read."""
    query = "SELECT created_at FROM _dropped WHERE thread_key = ?1 AND id = ?1 || '/opened'"
    return column(db, query, key)


def files_of_dropped(db: sqlite3.Connection, keys: Iterable[str]) -> list[tuple[str | bytes, str]]:
    """Each path that messages of these threads were dropped from, with the thread."""
    query = f"""
        SELECT DISTINCT path, thread_key FROM _copies JOIN _parts ON _parts.id = part
        WHERE messages IS NULL AND thread_key {AMONG} ORDER BY path, thread_key"""
    return db.execute(query, (list_text(keys),)).fetchall()


def take_dropped(db: sqlite3.Connection, other: sqlite3.Connection) -> None:
    """Take over what another store knows of the threads that it dropped."""
    for table, columns in (("_dropped", _DROPPED), ("_links", "*"), ("_citations", "*")):
        dropped = "SELECT thread_key FROM _dropped"
        rows = other.execute(f"SELECT {columns} FROM {table} WHERE thread_key IN ({dropped})")
        while page := rows.fetchmany(10_000):
            insert(db, table, page, "INSERT OR IGNORE")
