"""Open the file of a study: a store, or a bundle."""

from __future__ import annotations

from os import PathLike
from os.path import expanduser
from pathlib import Path

from flakymine.core.files import is_sqlite_file
from flakymine.store.bundle import is_bundle, open_bundle
from flakymine.store.database import Database, TemporaryDatabase


def is_study_file(path: str | PathLike[str]) -> bool:
    file = Path(expanduser(path))  # noqa: PTH111 - it may name no user.
    return is_sqlite_file(file) or is_bundle(file)


def open_store(path: str | PathLike[str]) -> Database | TemporaryDatabase:
    database = Database(Path(path))
    return open_bundle(database.path) if is_bundle(database.path) else database
