"""What a message does not say but the whole study can tell: its repository and its date."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from flakymine.extract.facts import Note
from flakymine.merging.dates import estimator, shipped_clock
from flakymine.merging.projects import project_repos
from flakymine.pipeline.digesting import loose_project
from flakymine.pipeline.workspace import AMONG, Workspace, listed
from flakymine.store.values import time_text

_UNDATED = """
SELECT id, id_sequence, comment_id, created_at, thread_key,
    (SELECT opened_at FROM threads WHERE threads.thread_key = messages.thread_key)
FROM messages WHERE id_sequence IS NOT NULL AND date_precision IN ('unknown', 'estimated')"""
_DATED = """
SELECT CAST(comment_id AS INTEGER), CAST(strftime('%s', created_at) AS REAL) FROM (
    SELECT comment_id, created_at FROM messages WHERE id_sequence = ?1 AND date_precision = 'second'
    UNION ALL SELECT comment_id, created_at FROM _dropped
    WHERE id_sequence = ?1 AND date_precision = 'second'
)"""
_LAST_HEARD = f"""
UPDATE threads
SET last_at = (SELECT max(created_at) FROM messages WHERE thread_key = threads.thread_key)
WHERE thread_key {AMONG}"""


class Inferences(NamedTuple):
    repos: dict[str, str]
    dates: dict[str, datetime]

    def applied(self, note: Note) -> Note:
        message = note.message
        if repo := self.repos.get(loose_project(message) or ""):
            message = replace(message, repo=repo)
        if time := self.dates.get(note.id):
            message = replace(message, created_at=time, date_precision="estimated")
        return note if message is note.message else note._replace(message=message)


def infer(space: Workspace) -> Inferences:
    """Write the inferences into the store. Threads that they change are to be linked again."""
    return Inferences(_infer_repos(space), _estimate_dates(space))


def _infer_repos(space: Workspace) -> dict[str, str]:
    loose = "SELECT DISTINCT loose_project, repo FROM messages WHERE loose_project IS NOT NULL"
    stored = space.db.execute(loose).fetchall()
    if not stored:
        return {}
    repos = project_repos(
        space.db.execute("SELECT DISTINCT project, repo, in_title FROM _citations")
    )
    for project, repo in stored:
        if repos.get(project) != repo:
            change = "SET repo = ? WHERE loose_project = ? AND repo IS ? RETURNING thread_key"
            for table in ("messages", "threads"):
                keys = space.column(f"UPDATE {table} {change}", repos.get(project), project, repo)
                space.delete(set(keys), "_linked_alone")
    return repos


def _estimate_dates(space: Workspace) -> dict[str, datetime]:
    undated = space.db.execute(_UNDATED).fetchall()
    estimators = {
        sequence: estimator(shipped_clock(sequence), space.db.execute(_DATED, (sequence,)))
        for sequence in {row[1] for row in undated}
    }
    dates, changed = {}, set()
    for id, sequence, comment_id, stored, key, opened_at in undated:
        seconds = estimators[sequence](int(comment_id))
        if seconds is not None:
            # However rough the estimate, no reply is older than its thread.
            floor = datetime.fromisoformat(opened_at).timestamp() if opened_at else 0.0
            dates[id] = datetime.fromtimestamp(int(max(seconds, floor)), UTC)
        if (text := time_text(dates.get(id))) != stored:
            space.db.execute(
                "UPDATE messages SET created_at = ?, date_precision = ? WHERE id = ?",
                (text, "unknown" if text is None else "estimated", id),
            )
            changed.add(key)
    space.db.execute(_LAST_HEARD, (listed(changed),))
    space.delete(changed, "_linked_alone")
    return dates
