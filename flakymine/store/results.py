"""What CI wrote, and the tables that come of it. A pass takes no row."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from datetime import datetime

import msgspec
import zstandard

from flakymine.core.records import digest
from flakymine.core.results import (
    CiRecord,
    Executions,
    LinkedResults,
    Listed,
    Report,
    Result,
    Run,
    as_bits,
    listed_in,
    roster_of,
)
from flakymine.store.values import list_text, time_text

SCHEMA = """
CREATE TABLE results (
    repo TEXT, test_id TEXT NOT NULL, test TEXT NOT NULL, outcome TEXT NOT NULL, run TEXT,
    attempt INTEGER, "commit" TEXT, job TEXT, time TEXT, signature TEXT NOT NULL,
    error TEXT NOT NULL, spelling TEXT NOT NULL, url TEXT, source TEXT NOT NULL, project TEXT,
    within TEXT NOT NULL, job_run INTEGER NOT NULL
);
CREATE TABLE runs (
    repo TEXT, run TEXT, attempt INTEGER, "commit" TEXT, workflow TEXT, branch TEXT, time TEXT,
    conclusion TEXT, failed_jobs TEXT NOT NULL, reports INTEGER NOT NULL, passed INTEGER NOT NULL,
    failed INTEGER NOT NULL, flaky INTEGER NOT NULL, skipped INTEGER NOT NULL,
    build_errors INTEGER NOT NULL, url TEXT, source TEXT NOT NULL, project TEXT
);
CREATE TABLE _job_runs (number INTEGER PRIMARY KEY, time TEXT, is_presumed INTEGER NOT NULL);
CREATE TABLE _executions (test_id TEXT NOT NULL, test TEXT NOT NULL, project TEXT, bits BLOB);
CREATE TABLE _ci_records (
    part INTEGER NOT NULL,
    act TEXT NOT NULL, -- the same when a file is read again and still tells of the same run
    record BLOB NOT NULL, -- a Report without its passes, or a Run, in JSON
    roster TEXT -- null for a Run
);
CREATE INDEX _ci_records_by_part ON _ci_records (part);
CREATE TABLE _rosters (digest TEXT PRIMARY KEY, tests BLOB NOT NULL);
"""
_CURRENT = """
SELECT record, roster FROM _ci_records JOIN (
    SELECT act, max(part) AS part FROM _ci_records GROUP BY act
) USING (act, part)"""
_IDLE_ROSTERS = """
DELETE FROM _rosters WHERE digest NOT IN (SELECT roster FROM _ci_records WHERE roster NOT NULL)"""
_RESULTS = """
SELECT * FROM results WHERE :ids IS NULL
    OR test_id IN (SELECT value FROM json_each(:ids))
    OR EXISTS (SELECT 1 FROM json_each(within) WHERE value IN (SELECT value FROM json_each(:ids)))
ORDER BY job_run, test_id"""


class Packed(msgspec.Struct, array_like=True):
    """A record as it is stored, small enough for a worker to send."""

    act: str
    record: bytes
    roster: bytes | None = None


def pack(record: CiRecord) -> Packed:
    if isinstance(record, Run):
        return Packed(digest(record.source, record.id, record.attempt), msgspec.json.encode(record))
    act = digest(record.source, record.run, record.attempt, record.commit, record.time)
    return Packed(act, msgspec.json.encode(replace(record, passed=())), roster_of(record))


def add_records(db: sqlite3.Connection, part: int, packed: Sequence[Packed]) -> None:
    names = {each.roster: digest(each.roster.hex()) for each in packed if each.roster}
    rows = [(part, each.act, each.record, names.get(each.roster or b"")) for each in packed]
    db.executemany("INSERT INTO _ci_records VALUES (?, ?, ?, ?)", rows)
    db.executemany("INSERT OR IGNORE INTO _rosters (tests, digest) VALUES (?, ?)", names.items())


def forget_records(db: sqlite3.Connection, parts: Iterable[int]) -> None:
    db.executemany("DELETE FROM _ci_records WHERE part = ?", [(part,) for part in parts])


def has_records(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM _ci_records LIMIT 1").fetchone() is not None


def records_digest(db: sqlite3.Connection) -> str:
    rows = db.execute("SELECT part, record, roster FROM _ci_records ORDER BY rowid")
    return digest(*(f"{part} {record.decode()} {roster}" for part, record, roster in rows))


def current_records(db: sqlite3.Connection) -> tuple[list[Listed], list[Run]]:
    """A file that is overwritten with the report of another run adds to what it said before."""
    rosters = dict(db.execute("SELECT digest, tests FROM _rosters"))
    reports, runs = [], []
    for record, roster in db.execute(_CURRENT):
        if roster is None:
            runs.append(msgspec.json.decode(record, type=Run))
        else:
            reports.append((msgspec.json.decode(record, type=Report), rosters[roster]))
    return reports, runs


def stored_records(db: sqlite3.Connection) -> Iterator[CiRecord]:
    """As their readers gave them."""
    reports, runs = current_records(db)
    yield from runs
    for report, roster in reports:
        failed = {failure.test for failure in report.failures}
        yield replace(report, passed=tuple(t for t in listed_in(roster) if t not in failed))


def talk_projects(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT DISTINCT project FROM activity") if name]


def write_results(db: sqlite3.Connection, linked: LinkedResults) -> None:
    db.execute(_IDLE_ROSTERS)
    for table in ("results", "runs", "_job_runs", "_executions"):
        db.execute(f"DELETE FROM {table}")
    for table, rows in (("results", linked.results), ("runs", linked.runs)):
        if rows:
            names = [field.name for field in fields(rows[0])]
            marks = ", ".join("?" * len(names))
            cells = ([_cell(getattr(row, name)) for name in names] for row in rows)
            db.executemany(f"INSERT INTO {table} VALUES ({marks})", cells)
    db.executemany(
        "INSERT INTO _job_runs VALUES (?, ?, ?)",
        (
            (n, time_text(time), is_presumed)
            for n, (time, is_presumed) in enumerate(linked.job_runs)
        ),
    )
    size = len(linked.job_runs) // 8 + 1
    db.executemany(
        "INSERT INTO _executions VALUES (?, ?, ?, ?)",
        (
            (
                each.test_id,
                each.test,
                each.project,
                zstandard.compress(each.job_runs.to_bytes(size)),
            )
            for each in linked.executions
        ),
    )


def results_of(db: sqlite3.Connection, test_ids: Iterable[str] | None = None) -> list[Result]:
    """Oldest first, of all tests or of these. A class or file has the results of its tests."""
    cursor = db.execute(_RESULTS, {"ids": None if test_ids is None else list_text(list(test_ids))})
    names = [description[0] for description in cursor.description]
    rows = [dict(zip(names, cells, strict=True)) for cells in cursor]
    for row in rows:
        row["within"] = msgspec.json.decode(row["within"])
    return msgspec.convert(rows, list[Result])


def read_executions(db: sqlite3.Connection) -> Iterator[Executions]:
    for test_id, test, project, bits in db.execute("SELECT * FROM _executions ORDER BY test_id"):
        yield Executions(test_id, test, project, int.from_bytes(zstandard.decompress(bits)))


def job_run_times(db: sqlite3.Connection) -> list[datetime]:
    """In order. The job runs that have no date are numbered after these."""
    rows = db.execute("SELECT time FROM _job_runs WHERE time IS NOT NULL ORDER BY number")
    return [datetime.fromisoformat(time) for (time,) in rows]


def presumed_job_runs(db: sqlite3.Connection) -> int:
    """As the bits of a number."""
    return as_bits(
        [number for (number,) in db.execute("SELECT number FROM _job_runs WHERE is_presumed")]
    )


def last_runs(db: sqlite3.Connection) -> dict[str | None, datetime | None]:
    """The projects that have runs, each with the time of its last."""
    rows = db.execute("SELECT project, max(time) FROM runs GROUP BY project")
    return {project: time and datetime.fromisoformat(time) for project, time in rows}


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return list_text(value)
    return time_text(value) if isinstance(value, datetime) else value
