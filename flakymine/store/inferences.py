"""What a message does not say but the whole study can tell: its repository and its date."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

from flakymine.merging.dates import estimator, nearest_anchors, shipped_clock
from flakymine.merging.projects import project_repos
from flakymine.store.copies import mark_changed
from flakymine.store.threads import citations
from flakymine.store.values import AMONG, column, list_text, time_text

Dates = dict[str, datetime | None]
"""Estimates by message id."""

_TABLES = ("messages", "_dropped")
_UNDATED = """
SELECT thread_key, id, id_sequence, CAST(comment_id AS INTEGER), created_at, (
    SELECT created_at FROM {0} AS opening
    WHERE opening.thread_key = {0}.thread_key AND opening.id = {0}.thread_key || '/opened'
) FROM {0} WHERE id_sequence IS NOT NULL AND date_precision IN ('unknown', 'estimated')"""
_DATED = " UNION ALL ".join(
    f"""SELECT CAST(comment_id AS INTEGER), CAST(strftime('%s', created_at) AS REAL) FROM {table}
    WHERE id_sequence = ?1 AND date_precision = 'second'"""
    for table in _TABLES
)
_LAST_HEARD = f"""
UPDATE threads SET unit = NULL,
    last_at = (SELECT max(created_at) FROM messages WHERE thread_key = threads.thread_key)
WHERE thread_key {AMONG}"""


class Inferences(NamedTuple):
    repos: dict[str, str]
    dates: dict[str, Dates]
    """By thread."""


def infer(db: sqlite3.Connection) -> Inferences:
    """Write the inferences into the store. Threads that they change are to be linked again."""
    return Inferences(_infer_repos(db), _estimate_dates(db))


def _infer_repos(db: sqlite3.Connection) -> dict[str, str]:
    """Give each Jira project or list the one repository that cites it, and return those."""
    repos = project_repos(
        (name, repo, kind == "title") for kind, name, repo in citations(db) if kind != "setting"
    )
    for table in (*_TABLES, "threads"):
        loose = f"SELECT DISTINCT loose_project, repo FROM {table} WHERE loose_project IS NOT NULL"
        change = f"UPDATE {table} SET repo = ? WHERE loose_project = ? AND repo IS ?"
        for project, repo in db.execute(loose).fetchall():
            if (new := repos.get(project)) != repo:
                _touch(db, set(column(db, f"{change} RETURNING thread_key", new, project, repo)))
    return repos


def _estimate_dates(db: sqlite3.Connection) -> dict[str, Dates]:
    """Date the undated comments by their ids. Returns the estimates of each thread."""
    undated: defaultdict[Any, list[tuple[Any, ...]]] = defaultdict(list)
    for table in _TABLES:
        for key, id, sequence, *rest in db.execute(_UNDATED.format(table)):
            undated[sequence].append((table, key, id, *rest))
    dates: defaultdict[str, Dates] = defaultdict(dict)
    changed = set()
    for sequence, comments in undated.items():
        anchors = nearest_anchors(db.execute(_DATED, (sequence,)), [row[3] for row in comments])
        estimate = estimator(shipped_clock(sequence), anchors)
        for table, key, id, number, stored, opened_at in comments:
            time = dates[key][id] = _after(opened_at, estimate(number))
            if time_text(time) != stored:
                db.execute(
                    f"UPDATE {table} SET created_at = ?, date_precision = ? "
                    "WHERE thread_key = ? AND id = ?",
                    (time_text(time), "estimated" if time else "unknown", key, id),
                )
                changed.add(key)
    _touch(db, changed)
    return dates


def _after(opened_at: str | None, seconds: float | None) -> datetime | None:
    """However rough the estimate, no reply is older than its thread."""
    if seconds is None:
        return None
    floor = datetime.fromisoformat(opened_at).timestamp() if opened_at else 0.0
    return datetime.fromtimestamp(int(max(seconds, floor)), UTC)


def _touch(db: sqlite3.Connection, keys: set[str]) -> None:
    """The threads are to be counted and linked again."""
    mark_changed(db, keys)
    db.execute(_LAST_HEARD, (list_text(keys),))
