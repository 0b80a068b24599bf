"""Make the messages of every thread whose copies have changed."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from flakymine.merging.kin import thread_keys
from flakymine.pipeline.batches import copy_of, decode_message
from flakymine.pipeline.digesting import StoredThread, digest_threads, note_threads
from flakymine.pipeline.intake import store_kin
from flakymine.pipeline.workspace import AMONG, Workspace, grouped, listed

_TASK_BYTES = 2**20
# Facts cost five times as much a byte, and a long last task would leave workers idle.
_SIGNALS_TASK_BYTES = _TASK_BYTES // 5
_WORTH_WORKERS_COPIES = 4000
_REFILE_ROWS = 10_000
_MESSAGES = """messages (id, repo, thread, thread_kind, title, action, position, comment_id,
    "commit", author, is_bot, created_at, date_precision, url, truncated, labels, tests, sources,
    thread_key, loose_project, id_sequence, copies, body)"""
_THREADS = """threads (thread_key, repo, thread, thread_kind, title, url, state, opened_at,
    ended_at, last_at, messages, assignees, loose_project, bearing)"""


def refile_copies(space: Workspace) -> None:
    """File every copy anew, after the user has renamed a repository."""
    space.db.execute("DELETE FROM _kin")
    query = "SELECT rowid, record FROM _copies WHERE rowid > ? ORDER BY rowid LIMIT ?"
    last = 0
    while rows := space.db.execute(query, (last, _REFILE_ROWS)).fetchall():
        copies = {id: copy_of(space.job, decode_message(record), record) for id, record in rows}
        space.db.executemany(
            "UPDATE _copies SET thread_key = ?1, node = ?2 "
            "WHERE rowid = ?3 AND (thread_key != ?1 OR node IS NOT ?2)",
            [(copy.thread_key, copy.node, id) for id, copy in copies.items()],
        )
        store_kin(space, copies.values())
        last = rows[-1][0]


def unsettle_all(space: Workspace) -> None:
    space.unsettled.update(space.column("SELECT thread_key FROM threads"))
    space.unsettled.update(space.column("SELECT DISTINCT thread_key FROM _copies"))


def kin_keys(space: Workspace) -> dict[str, str]:
    return thread_keys(space.db.execute("SELECT node, parent, thread_key FROM _kin"))


def settle(space: Workspace) -> None:
    if not space.unsettled:
        return
    _gather_kin(space)
    # In the keys' order, rows go to the ends of the indexes rather than all over them.
    keys, space.unsettled = sorted(space.unsettled), set()
    space.delete(keys, "messages", "threads", "_notes", "_linked_alone")
    # What is known of a dropped thread's ties cannot be worked out again from its new copies.
    dropped = set(space.column("SELECT DISTINCT thread_key FROM _dropped"))
    space.delete((key for key in keys if key not in dropped), "_ties", "_citations")
    with space.bar("Labelling", len(keys), " threads") as bar:
        for digest in space.pool.map(digest_threads, space.job, _tasks(space, keys, _TASK_BYTES)):
            space.insert(_MESSAGES, digest.messages)
            space.insert(_THREADS, digest.threads)
            space.insert("_ties", digest.ties, "INSERT OR IGNORE")
            space.insert("_citations", digest.citations, "INSERT OR IGNORE")
            space.insert("_notes", digest.notes)
            bar.update(len(digest.keys))


def note_missing(space: Workspace, keys: Collection[str]) -> None:
    """Get the facts of those of the threads that have none yet, or only brief ones."""
    missing = space.column(
        f"SELECT thread_key FROM threads WHERE thread_key {AMONG} "
        "AND (SELECT is_brief FROM _notes WHERE thread_key = threads.thread_key) IS NOT 0",
        listed(keys),
    )
    with space.bar("Following references", len(missing), " threads") as bar:
        tasks = _tasks(space, missing, _SIGNALS_TASK_BYTES)
        for rows in space.pool.map(note_threads, space.job, tasks):
            space.insert("_notes", rows, "REPLACE")
            bar.update(len(rows))


def _gather_kin(space: Workspace) -> None:
    """Move mails and commits to the threads that all their relatives together point to."""
    keys = kin_keys(space)
    _move(space, "_copies", keys)
    for new, old in _move(space, "_dropped", keys):
        for table, columns in (("_dropped_from", "part"), ("_ties", "target, strength")):
            rows = f"SELECT ?, {columns} FROM {table} WHERE thread_key = ?"
            space.db.execute(f"INSERT OR IGNORE INTO {table} {rows}", (new, old))


def _move(space: Workspace, table: str, keys: dict[str, str]) -> set[tuple[str, str]]:
    """Returns each new thread with the one that it took messages from."""
    filed = space.db.execute(f"SELECT DISTINCT node, thread_key FROM {table} WHERE node NOT NULL")
    moves = [(keys[node], node, key) for node, key in filed if keys.get(node, key) != key]
    space.db.executemany(
        f"UPDATE OR REPLACE {table} SET thread_key = ? WHERE node = ? AND thread_key = ?", moves
    )
    space.unsettled.update(key for new, _, old in moves for key in (new, old))
    return {(new, old) for new, _, old in moves}


def _tasks(space: Workspace, keys: list[str], size: int) -> Iterator[list[StoredThread]]:
    count = f"SELECT count(*) FROM (SELECT 1 FROM _copies WHERE thread_key {AMONG} LIMIT ?)"
    (copies,) = space.column(count, listed(keys), _WORTH_WORKERS_COPIES)
    if copies:
        space.pool.start_if(copies == _WORTH_WORKERS_COPIES, space.job)
    query = "SELECT record FROM _copies WHERE thread_key = ?"
    threads = ((key, space.column(query, key)) for key in keys)
    return grouped(threads, lambda thread: sum(map(len, thread[1])), size)
