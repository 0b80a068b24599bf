"""Know flakymine's own exports, sheets, reports, bundles and stores, which are not input."""

from __future__ import annotations

import re
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

import msgspec

from flakymine.core.files import is_sqlite_file

TABLE = "a table that flakymine wrote, which is not input: mine the raw files or the store"
REPORT = "a report that flakymine wrote, which is not input"
BUNDLE = "a bundle that flakymine wrote: open it with `load`"

# Columns that stand together in one of our tables or sheets, and in no archive.
_TELLING_COLUMNS = [
    frozenset(columns.split())
    for columns in (
        "thread_kind date_precision action",
        "thread_kind opened_at ended_at",
        "message_id incident_id",
        "test_id test",
        "retriggers reports",
        "estimated duplicates dropped",
        "source position reason",
        "failed_jobs build_errors",
        "stratum labels",
        "stratum flaky",
        "answer kappa",
    )
]
_ONE_OF_EACH = tuple(map(max, _TELLING_COLUMNS))
_EMPTY_TABLE = re.compile(
    r"(?:messages|events|incidents|tests|threads|activity|problems|results|runs)\.jsonl"
)
_REPORT = re.compile(
    rb'<meta name="generator" content="flakymine|href="data:,">\s*<title>Flaky tests in '
)
_BUNDLE = re.compile(rb"PK\x03\x04.{26}flakymine[\w.-]{0,40}\.json", re.DOTALL)
_WORD = re.compile(rb"[a-z_]{3,20}")
_SUFFIXES = (".jsonl", ".csv", ".tsv", ".parquet", ".html", ".htm", ".zip")
_SQLITE_SMALLEST_PAGE = 512
_SQLITE_COMPANIONS = ("-wal", "-shm", "-journal")
_LONGEST_ROW = 1 << 24
_LONGEST_HEADER = 1000


def is_table(columns: Set[str]) -> bool:
    """Asked of every JSON record, so most are ruled out at one look."""
    return not columns.isdisjoint(_ONE_OF_EACH) and any(map(columns.__ge__, _TELLING_COLUMNS))


def is_bundle(head: bytes) -> bool:
    return _BUNDLE.match(head) is not None


def refusal(head: bytes) -> str | None:
    """Why a text that starts like this is not read, if it is a report or a table of ours."""
    if head.startswith(b"<"):
        return REPORT if _REPORT.search(head, 0, _LONGEST_HEADER) else None
    if head.startswith((b"{", b"[")):
        return None
    header = head[:_LONGEST_HEADER].partition(b"\n")[0]
    return TABLE if b" " not in header.strip() and is_table(_words(header)) else None


def is_output(path: str, size: int) -> bool:
    """Whether a file that was found in a folder is ours. Most are told by name and size alone."""
    if path.endswith(_SQLITE_COMPANIONS):
        return is_sqlite_file(Path(path.rpartition("-")[0]))
    if size == 0:
        return _EMPTY_TABLE.fullmatch(Path(path).name) is not None
    if size % _SQLITE_SMALLEST_PAGE == 0 and is_sqlite_file(Path(path)):
        return True
    if not path.lower().endswith(_SUFFIXES):
        return False
    with suppress(OSError), Path(path).open("rb") as file:
        head = file.read(_LONGEST_HEADER)
        if head.startswith(b"PAR1"):
            return _is_parquet_table(path)
        if head.startswith(b"{"):
            file.seek(0)
            return _is_row(file.readline(_LONGEST_ROW))
        # A spreadsheet may have saved it again, in UTF-16.
        return is_bundle(head) or refusal(head.replace(b"\0", b"").lstrip()) is not None
    return False


def _is_row(line: bytes) -> bool:
    try:
        return is_table(msgspec.json.decode(line, type=dict[str, msgspec.Raw]).keys())
    except (ValueError, RecursionError):
        return False


def _is_parquet_table(path: str) -> bool:
    import pyarrow.parquet

    try:
        return is_table(set(pyarrow.parquet.read_schema(path).names))
    except ValueError:
        return False


def _words(header: bytes) -> set[str]:
    return {word.decode() for word in _WORD.findall(header)}
