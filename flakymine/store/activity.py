"""How much each project said in each month, and so when its "now" is."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise

from flakymine.store.values import time_text

_COLUMNS = "thread_key, id, repo, project, thread_kind, action, created_at, date_precision"
_COUNT_DAYS = f"""
INSERT INTO _days
SELECT thread_key, project, substr(created_at, 1, 10) AS day, repo, id != thread_key,
    thread_kind IS 'pull', count(*), min(created_at), max(created_at),
    sum(date_precision = 'estimated'), sum(truncated), sum(copies - 1), sum(dropped),
    max(thread_kind IS NOT 'mail' AND action IS NOT 'committed')
FROM (
    SELECT {_COLUMNS}, truncated, copies, 0 AS dropped FROM messages WHERE thread_key IN changed
    UNION ALL SELECT {_COLUMNS}, truncated, copies, 1 FROM _dropped WHERE thread_key IN changed
) GROUP BY thread_key, project, day"""
_DAYS = """
SELECT project, day, max(by_server_clock) FROM _days WHERE day <= ?
GROUP BY project, day ORDER BY project, day"""
_ACTIVITY = """
WITH counts AS (
    SELECT project, repo, day, messages, estimated, truncated, duplicates, dropped, last_at,
        0 AS pulls, 0 AS threads, NULL AS opened_at
    FROM _days
    UNION ALL SELECT min(project), min(repo), min(day), 0, 0, 0, 0, 0, NULL,
        max(is_pull), 1, min(first_at)
    FROM _days WHERE is_thread GROUP BY thread_key
)
INSERT INTO activity (project, repo, month, messages, pulls, threads, estimated, truncated,
    duplicates, dropped, last_at, last_opened_at)
SELECT counts.project, min(repo), substr(day, 1, 7) || '-01T00:00:00Z' AS month, sum(messages),
    sum(pulls), sum(threads), sum(estimated), sum(truncated), sum(duplicates), sum(dropped),
    max(last_at) FILTER (WHERE day <= last_day), max(opened_at) FILTER (WHERE day <= last_day)
FROM counts LEFT JOIN trusted ON trusted.project IS counts.project GROUP BY counts.project, month"""

_MOST_STRAY_DAYS = 2
_FEWEST_DAYS_TO_JUDGE = 5
_SHORTEST_STRANGE_SILENCE = timedelta(days=90)
_TIMES_THE_LONGEST_SILENCE = 5


def count_activity(db: sqlite3.Connection) -> None:
    """Bring `activity` up to date with the changed threads, the dropped ones too."""
    db.execute("DELETE FROM _days WHERE thread_key IN changed")
    db.execute(_COUNT_DAYS)
    db.execute("CREATE TEMP TABLE trusted (project TEXT UNIQUE, last_day TEXT)")
    db.executemany("INSERT INTO trusted VALUES (?, ?)", list(_last_trusted_days(db)))
    db.execute("DELETE FROM activity")
    db.execute(_ACTIVITY)
    db.execute("DROP TABLE trusted")


def project_ends(db: sqlite3.Connection) -> dict[str, datetime]:
    """Each project's "now". Messages of no project count under the empty name."""
    query = "SELECT project, max(last_at) FROM activity WHERE last_at NOT NULL GROUP BY project"
    return {project or "": datetime.fromisoformat(time) for project, time in db.execute(query)}


def _last_trusted_days(db: sqlite3.Connection) -> Iterator[tuple[str | None, str]]:
    tomorrow = time_text(datetime.now(UTC) + timedelta(days=1))
    for project, rows in groupby(db.execute(_DAYS, (tomorrow,)), lambda row: row[0]):
        yield project, _last_trusted([(day, by_server) for _, day, by_server in rows])


def _last_trusted(days: Sequence[tuple[str, bool]]) -> str:
    """Mails and commits are dated by their senders. A few after an unheard-of silence are wrong."""
    times = [datetime.fromisoformat(day) for day, _ in days]
    silences = [later - earlier for earlier, later in pairwise(times)]
    for kept in range(max(len(days) - _MOST_STRAY_DAYS, _FEWEST_DAYS_TO_JUDGE), len(days)):
        usual = max(silences[: kept - 1]) * _TIMES_THE_LONGEST_SILENCE
        is_confirmed = any(by_server for _, by_server in days[kept:])
        if not is_confirmed and silences[kept - 1] > max(usual, _SHORTEST_STRANGE_SILENCE):
            return days[kept - 1][0]
    return days[-1][0]
