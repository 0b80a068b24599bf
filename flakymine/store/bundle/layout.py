"""What a bundle holds, and how a cell of the store is written there."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import msgspec
import zstandard

from flakymine.store.queries import LISTS

FORMAT = 1
MANIFEST = "flakymine.json"
CONFIG = "config.toml"
INPUTS = "inputs.jsonl"
README = "README.md"

MAX_BYTES = 32 << 30
MAX_ROW_BYTES = 128 << 20

PUBLIC_TABLES = (
    *("messages", "events", "incidents", "tests", "threads", "activity", "problems"),
    *("results", "runs"),
)
TABLES = (*PUBLIC_TABLES, "_job_runs", "_executions", "_ci_records", "_rosters", "_dropped")
# These only let a refresh skip work, and a bundle is never refreshed in place.
_WORKING_COLUMNS = {"unit", "alone_in"}


class Member(msgspec.Struct):
    bytes: int
    sha256: str


class Manifest(msgspec.Struct, kw_only=True):
    """The first member of the zip file."""

    format: int
    written_by: str
    made_with: dict[str, Any] | None
    """The versions and models that labelled the study, if its store knew them."""
    keep: Literal["all", "relevant"]
    pseudonyms: bool
    bodies: bool
    rows: dict[str, int]
    members: dict[str, Member]


class Codec(NamedTuple):
    """From a cell to a JSON value of this type, and back."""

    kind: Any
    to_json: Callable[[Any], Any]
    to_cell: Callable[[Any], Any]


def _json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _same(value: object) -> object:
    return value


_PLAIN = {"TEXT": str, "INTEGER": int, "REAL": float}
_LIST = Codec(list[str], msgspec.json.decode, _json_text)
_CODECS = {
    ("messages", "details"): Codec(dict[str, Any], msgspec.json.decode, _json_text),
    ("results", "within"): _LIST,
    ("runs", "failed_jobs"): _LIST,
    ("_ci_records", "record"): Codec(dict[str, Any], msgspec.json.decode, msgspec.json.encode),
    # Unpacked, so that the limits of a bundle are the limits of what it holds.
    ("_executions", "bits"): Codec(
        str,
        lambda cell: zstandard.decompress(cell).hex(),
        lambda text: zstandard.compress(bytes.fromhex(text)),
    ),
    ("_rosters", "tests"): Codec(
        list[str],
        lambda cell: msgspec.json.decode(zstandard.decompress(cell)),
        lambda tests: zstandard.compress(msgspec.json.encode(tests), 1),
    ),
}


def member_of(table: str) -> str:
    folder = "tables" if table in PUBLIC_TABLES or table == "_dropped" else "ci"
    return f"{folder}/{table.lstrip('_')}.jsonl"


def tables_of(db: sqlite3.Connection) -> list[str]:
    held = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    return [table for table in TABLES if table in held]


def codecs_of(db: sqlite3.Connection, table: str, *, generated: bool) -> dict[str, Codec]:
    """By column. Generated columns, such as a message's project, are written but not read."""
    codecs = {}
    query = 'SELECT name, type, "notnull", hidden FROM pragma_table_xinfo(?)'
    for name, kind, is_required, is_generated in db.execute(query, (table,)):
        if name in _WORKING_COLUMNS or (is_generated and not generated):
            continue
        if name in LISTS.get(table, ()) or (table, name) in _CODECS:
            codecs[name] = _CODECS.get((table, name), _LIST)
        else:
            codecs[name] = Codec(_PLAIN[kind] if is_required else _PLAIN[kind] | None, _same, _same)
    return codecs
