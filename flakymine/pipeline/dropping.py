"""For input too large to keep: drop the threads that do not matter, until they do."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from flakymine.core.records import Problem
from flakymine.pipeline.batches import Assignment, decode_message
from flakymine.pipeline.intake import read_all, store_copies
from flakymine.pipeline.settling import kin_keys
from flakymine.pipeline.workspace import AMONG, Workspace, listed
from flakymine.readers import Part, part_digest

_COUNT_MESSAGES = f"""
INSERT OR IGNORE INTO _dropped
SELECT thread_key, id,
    (SELECT node FROM _copies WHERE _copies.thread_key = messages.thread_key AND act = messages.id
        AND (messages.thread_kind = 'mail' OR messages.action = 'committed')),
    repo, loose_project, thread_kind, action, created_at, date_precision, id_sequence, comment_id,
    truncated, copies
FROM messages WHERE thread_key {AMONG}"""
_ORIGINS = f"""
SELECT _parts.id, path, start, stop, repo, digest, current
FROM _parts JOIN _inputs ON _inputs.id = input
WHERE _parts.id IN (SELECT part FROM _dropped_from WHERE thread_key {AMONG}) ORDER BY _parts.id"""
_THREADS_NAMED = 5


def drop_irrelevant(space: Workspace, reached: set[str]) -> None:
    unreached = [
        key
        for key in space.column("SELECT thread_key FROM threads WHERE bearing = 0")
        if key not in reached
    ]
    among = (listed(unreached),)
    space.dropped += space.db.execute(_COUNT_MESSAGES, among).rowcount
    space.db.execute(
        "INSERT OR IGNORE INTO _dropped_from "
        f"SELECT thread_key, part FROM _copies WHERE thread_key {AMONG}",
        among,
    )
    space.delete(unreached, "_copies", "messages", "threads", "_notes")


def dropped_but_needed(space: Workspace, reached: set[str] | None) -> list[str]:
    """The dropped threads that now matter; all of them if there is no `reached`."""
    dropped = space.column("SELECT DISTINCT thread_key FROM _dropped")
    if reached is None or not dropped:
        return dropped
    bearing = set(space.column("SELECT thread_key FROM threads WHERE bearing > 0"))
    return [key for key in dropped if key in reached or key in bearing]


def restore(space: Workspace, keys: Collection[str], *, every_thread: bool) -> Iterator[int]:
    """Read dropped threads again, pausing after each batch with the number of copies restored.

    With `every_thread`, whatever the files hold is taken, as the threads' keys may have changed.
    """
    space.db.execute("DELETE FROM problems WHERE part IS NULL")
    readable, altered = _origins(space, keys)
    doubtful = _doubtful(space, keys, altered)
    safe = set(keys) - {key for key, _ in doubtful.values()}
    space.delete(safe, "_dropped", "_dropped_from", "_ties", "_citations")
    wanted, homes = set(keys), kin_keys(space)
    batches = read_all(space, list(readable.values()))
    for part in readable:
        kept = set(map(hash, space.column("SELECT record FROM _copies WHERE part = ?", part)))
        while (batch := next(batches)).digest is None:
            copies = [
                copy
                for copy in batch.copies
                if every_thread or homes.get(copy.node or "", copy.thread_key) in wanted
            ]
            for copy in copies if doubtful else ():
                id = space.job.renamed(decode_message(copy.record)).id
                for found in filter(None, (doubtful.pop(id, None), doubtful.pop(copy.act, None))):
                    forget = "DELETE FROM _dropped WHERE thread_key = ? AND id IN (?, ?)"
                    space.db.execute(forget, (found[0], id, copy.act))
            store_copies(space, [copy for copy in copies if hash(copy.record) not in kept], part)
            yield len(copies)
    batches.close()
    _report_lost(space, doubtful.values())


def _origins(
    space: Workspace, keys: Collection[str]
) -> tuple[dict[int, Assignment], dict[int, str]]:
    """The parts to read again, and the paths of those that are no longer what they were."""
    readable, altered = {}, {}
    for id, path, start, stop, repo, digest, is_current in space.db.execute(
        _ORIGINS, (listed(keys),)
    ):
        part = Part(os.fsdecode(path), start, stop)
        if is_current:
            readable[id] = Assignment(part, repo, False, None)
        if not is_current or (digest and digest != part_digest(part)):
            altered[id] = os.fsencode(path).decode(errors="backslashreplace")
    return readable, altered


def _doubtful(
    space: Workspace, keys: Collection[str], altered: dict[int, str]
) -> dict[str, tuple[str, str]]:
    """The thread and path of each dropped message that may not be found again, by its id."""
    query = f"""
        SELECT id, thread_key, part FROM _dropped JOIN _dropped_from USING (thread_key)
        WHERE part {AMONG} AND thread_key {AMONG} AND id NOT IN (SELECT id FROM messages)"""
    rows = space.db.execute(query, (listed(altered), listed(keys)))
    return {id: (key, altered[part]) for id, key, part in rows}


def _report_lost(space: Workspace, lost: Iterable[tuple[str, str]]) -> None:
    threads: defaultdict[str, set[str]] = defaultdict(set)
    for key, path in lost:
        threads[path].add(key)
    for path, keys in threads.items():
        named = ", ".join(sorted(keys)[:_THREADS_NAMED])
        rest = f" and {len(keys) - _THREADS_NAMED:,} more" if len(keys) > _THREADS_NAMED else ""
        reason = (
            f"is gone or changed, so dropped messages that now matter are missing: {named}{rest}"
        )
        space.report([Problem(path, None, reason)], None)
