"""The store's format. A change here needs a new version and a migration."""

from __future__ import annotations

import sqlite3

from flakymine.store import results

APPLICATION_ID = int.from_bytes(b"flky")
FORMAT_VERSION = 2

PROJECT = """project TEXT AS (coalesce(repo, CASE
        WHEN thread_kind = 'mail' THEN loose_project
        WHEN thread_key GLOB '[A-Z]*-[0-9]*' THEN substr(thread_key, 1, instr(thread_key, '-') - 1)
        ELSE upper(loose_project) END))"""
"""The repository, else the Jira project or the list."""

SCHEMA = f"""
-- What users see. Times are ISO 8601 text in UTC, lists are JSON arrays, and flags are 0 or 1.
CREATE TABLE messages (
    id TEXT PRIMARY KEY, repo TEXT, thread TEXT, thread_kind TEXT, title TEXT, action TEXT NOT NULL,
    position INTEGER NOT NULL, comment_id TEXT, "commit" TEXT, author TEXT, is_bot INTEGER NOT NULL,
    created_at TEXT, date_precision TEXT NOT NULL, url TEXT, truncated INTEGER NOT NULL,
    labels TEXT NOT NULL DEFAULT '[]', tests TEXT NOT NULL DEFAULT '[]', sources TEXT NOT NULL,
    thread_key TEXT NOT NULL,
    loose_project TEXT, -- set where `repo` is inferred from who cites this project
    id_sequence TEXT,   -- set where `comment_id` is from one of github.com's rising sequences
    copies INTEGER NOT NULL,
    details TEXT NOT NULL DEFAULT '{{}}', -- the fields of its Message that have no column
    body TEXT NOT NULL, {PROJECT}
);
CREATE INDEX messages_by_thread ON messages (thread_key);
CREATE INDEX messages_labelled ON messages (thread_key, id, labels, tests)
    WHERE labels != '[]' OR tests != '[]';
CREATE INDEX messages_loose ON messages (loose_project, repo) WHERE loose_project IS NOT NULL;
CREATE INDEX messages_undated ON messages (id_sequence)
    WHERE id_sequence IS NOT NULL AND date_precision IN ('unknown', 'estimated');
CREATE TABLE events (
    id TEXT NOT NULL, message_id TEXT NOT NULL, incident_id TEXT, repo TEXT, thread TEXT,
    "commit" TEXT, test_id TEXT, test TEXT, label TEXT NOT NULL, occurred_at TEXT,
    date_precision TEXT NOT NULL, url TEXT, confidence REAL NOT NULL, rule TEXT NOT NULL,
    evidence TEXT NOT NULL, jobs TEXT NOT NULL, run_urls TEXT NOT NULL, hit_threads TEXT NOT NULL,
    tied_by TEXT, detail TEXT, position INTEGER NOT NULL, author TEXT, is_bot INTEGER NOT NULL,
    project TEXT,
    unit TEXT -- names the set of threads that were linked together to give this row
);
CREATE INDEX events_by_unit ON events (unit);
CREATE TABLE incidents (
    id TEXT NOT NULL, repo TEXT, test_id TEXT, test TEXT, status TEXT NOT NULL, opened_at TEXT,
    ended_at TEXT, threads TEXT NOT NULL, fixes TEXT NOT NULL, reports INTEGER NOT NULL,
    retriggers INTEGER NOT NULL, cause TEXT NOT NULL, remedy TEXT, recurrence_of TEXT,
    mitigated_at TEXT, duplicates TEXT NOT NULL, title TEXT, url TEXT, project TEXT,
    confidence REAL NOT NULL DEFAULT 0, basis TEXT NOT NULL DEFAULT '', end_reason TEXT,
    links TEXT NOT NULL DEFAULT '[]', unit TEXT
);
CREATE TABLE tests (
    test_id TEXT NOT NULL, repo TEXT, test TEXT NOT NULL, spellings TEXT NOT NULL,
    status TEXT NOT NULL, incidents INTEGER NOT NULL, reports INTEGER NOT NULL,
    retriggers INTEGER NOT NULL, first_seen TEXT, last_seen TEXT, container TEXT,
    variants TEXT NOT NULL, project TEXT, file TEXT, owners TEXT NOT NULL DEFAULT '[]',
    skip_line INTEGER, skip_commit TEXT, unit TEXT
);
CREATE TABLE threads (
    thread_key TEXT PRIMARY KEY, repo TEXT, thread TEXT, thread_kind TEXT, title TEXT, url TEXT,
    state TEXT NOT NULL, opened_at TEXT, ended_at TEXT, last_at TEXT, messages INTEGER NOT NULL,
    assignees TEXT NOT NULL DEFAULT '[]', loose_project TEXT, {PROJECT},
    unit TEXT,
    bearing INTEGER NOT NULL -- 0: nothing of interest, 1: re-runs only, 2: flakiness
);
CREATE INDEX threads_bearing ON threads (bearing, thread_key) WHERE bearing > 0;
CREATE INDEX threads_by_unit ON threads (unit) WHERE unit IS NOT NULL;
CREATE INDEX threads_loose ON threads (loose_project, repo) WHERE loose_project IS NOT NULL;
CREATE TABLE activity (
    repo TEXT, month TEXT, messages INTEGER NOT NULL, pulls INTEGER NOT NULL,
    estimated INTEGER NOT NULL, truncated INTEGER NOT NULL, duplicates INTEGER NOT NULL,
    dropped INTEGER NOT NULL, project TEXT, threads INTEGER NOT NULL, last_at TEXT,
    last_opened_at TEXT
);
CREATE TABLE problems (source TEXT NOT NULL, position TEXT, reason TEXT NOT NULL, part INTEGER);
CREATE INDEX problems_by_part ON problems (part);

-- What was read. Everything else can be worked out again from `_copies`.
CREATE TABLE _settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE _parts ( -- one version of a stretch of a file, or of a clone
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    input TEXT NOT NULL, -- what `mine` was given: the file itself, or a store that had read it
    path TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL, digest TEXT, stamp TEXT,
    repo TEXT,           -- for its messages that name none
    read_by TEXT,        -- the version of the code
    filed_by TEXT,       -- the version of the code and configuration that chose its copies' threads
    is_current INTEGER NOT NULL,
    is_damaged INTEGER NOT NULL, -- it had a problem as a whole, such as a wrong checksum
    checkout BLOB
);
CREATE INDEX _parts_by_input ON _parts (input, path);
CREATE TABLE _copies ( -- the messages that one part holds of one thread, as their reader gave them
    thread_key TEXT NOT NULL, part INTEGER NOT NULL,
    claimed TEXT NOT NULL, node TEXT, parent TEXT, -- see merging.filing
    messages BLOB -- JSON Lines in Zstandard; null once the thread is dropped
);
CREATE INDEX _copies_by_thread ON _copies (thread_key);
CREATE INDEX _copies_by_part ON _copies (part);
CREATE INDEX _copies_by_claim ON _copies (claimed) WHERE node IS NOT NULL;
CREATE INDEX _copies_by_node ON _copies (node) WHERE node IS NOT NULL;
CREATE INDEX _copies_by_parent ON _copies (parent) WHERE parent IS NOT NULL;
CREATE INDEX _copies_dropped ON _copies (thread_key, part, node) WHERE messages IS NULL;

-- What was worked out for each thread, so that a refresh need only look at those that changed.
CREATE TABLE _notes (
    thread_key TEXT PRIMARY KEY,
    depth TEXT NOT NULL, -- `skimmed` in part, `whole`, or `deepened` because linking needed that
    notes BLOB NOT NULL
);
CREATE TABLE _links (
    thread_key TEXT, target TEXT, strength INTEGER, PRIMARY KEY (thread_key, target, strength)
) WITHOUT ROWID;
CREATE INDEX _links_by_target ON _links (target);
CREATE TABLE _citations ( -- a project in a change's `title` or `text`, or a `setting` that applied
    thread_key TEXT, -- for an alias of a test, the unit
    kind TEXT, name TEXT, repo TEXT, PRIMARY KEY (thread_key, kind, name, repo)
) WITHOUT ROWID;
CREATE TABLE _days (
    thread_key TEXT, project TEXT, day TEXT, repo TEXT, is_thread INTEGER, is_pull INTEGER,
    messages INTEGER, first_at TEXT, last_at TEXT, estimated INTEGER, truncated INTEGER,
    duplicates INTEGER, dropped INTEGER, by_server_clock INTEGER
);
CREATE INDEX _days_by_thread ON _days (thread_key);
CREATE TABLE _dropped ( -- messages that are counted but not kept
    thread_key TEXT, id TEXT, repo TEXT, loose_project TEXT, thread_kind TEXT,
    action TEXT, created_at TEXT, date_precision TEXT, id_sequence TEXT, comment_id TEXT,
    truncated INTEGER NOT NULL DEFAULT 0, copies INTEGER NOT NULL DEFAULT 1, {PROJECT},
    PRIMARY KEY (thread_key, id)
) WITHOUT ROWID;
{results.SCHEMA}"""


def create(db: sqlite3.Connection) -> None:
    """Make whichever tables and indexes are missing."""
    # Not `executescript`, which would commit first.
    for statement in SCHEMA.split(";\n"):
        for kind in ("CREATE TABLE", "CREATE INDEX"):
            statement = statement.replace(kind, f"{kind} IF NOT EXISTS")
        db.execute(statement)
