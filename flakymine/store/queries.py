"""The columns and the row order of each table that users see."""

from __future__ import annotations

from dataclasses import fields

from flakymine.core.incidents import Event, FlakyTest, Incident


def _columns(record: type[Event | Incident | FlakyTest]) -> str:
    return ", ".join(f'"{field.name}"' for field in fields(record))


MESSAGES = """
    SELECT id, repo, thread, thread_kind, title, action, position, comment_id, "commit", author,
        is_bot, created_at, date_precision, url, body, truncated, labels, tests, sources, project,
        details
    FROM messages WHERE {} ORDER BY thread_key, position"""
QUERIES = {
    "messages": MESSAGES.format("true"),
    "events": f"""
        SELECT {_columns(Event)} FROM events
        ORDER BY occurred_at NULLS LAST, repo, thread, position, label, id""",
    "incidents": f"SELECT {_columns(Incident)} FROM incidents ORDER BY opened_at NULLS LAST, id",
    "tests": f"""
        SELECT {_columns(FlakyTest)} FROM tests ORDER BY reports DESC, incidents DESC, test_id""",
    "problems": """
        SELECT DISTINCT source, position, reason FROM problems
        ORDER BY source, length(position), position, reason""",
    "threads": """
        SELECT repo, thread, thread_kind, title, url, state, opened_at, ended_at, last_at, messages,
            project, assignees
        FROM threads WHERE thread IS NOT NULL ORDER BY thread_key""",
    "activity": "SELECT * FROM activity ORDER BY repo, project, month NULLS LAST",
    "results": "SELECT * FROM results ORDER BY job_run, test_id",
    "runs": "SELECT * FROM runs ORDER BY time NULLS LAST, repo, run, attempt, source",
}
LISTS = {
    "messages": {"labels", "tests", "sources"},
    "events": {"jobs", "run_urls", "hit_threads"},
    "incidents": {"threads", "fixes", "duplicates", "links"},
    "tests": {"spellings", "variants", "owners"},
    "threads": {"assignees"},
    "results": {"within"},
    "runs": {"failed_jobs"},
}
