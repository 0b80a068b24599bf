"""Opening a store to read it, or to change it all at once."""

from __future__ import annotations

import os
import shutil
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from flakymine.core.errors import FlakymineError
from flakymine.store import schema

Connection = sqlite3.Connection

WRITER_WAIT_SECONDS = 10.0
OLDEST_SQLITE = (3, 35)
_CACHE_KIB = 32 * 1024
_PAGE_BYTES = 16 * 1024
_MOST_FREE_SHARE = 0.15


def setting(db: sqlite3.Connection, name: str) -> str | None:
    row = db.execute("SELECT value FROM _settings WHERE name = ?", (name,)).fetchone()
    return None if row is None else str(row[0])


def set_setting(db: sqlite3.Connection, name: str, value: str) -> None:
    if setting(db, name) != value:
        db.execute("REPLACE INTO _settings VALUES (?, ?)", (name, value))


def settings(db: sqlite3.Connection, prefix: str) -> dict[str, str]:
    query = "SELECT name, value FROM _settings WHERE instr(name, ?) = 1 ORDER BY name"
    return dict(db.execute(query, (prefix,)))


class Database:
    """A store's file. It is open only while in use, so that it can be copied or moved whole."""

    def __init__(self, path: Path) -> None:
        _check_sqlite()
        self.path = path.expanduser().absolute()
        self._migrated: TemporaryDatabase | None = None

    def __reduce__(self) -> tuple[Callable[[bytes], TemporaryDatabase], tuple[bytes]]:
        return _unpacked, (_packed(self),)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One unchanging view of the store, whatever a writer does meanwhile.

        Looking never changes the file: of an older format, a private copy is migrated and read.
        """
        if not self.path.exists():
            raise FlakymineError(f"there is no store at {self.path}")
        with self._explaining_errors():
            if self._version() is None:
                raise FlakymineError(f"{self.path} is empty, not a flakymine store")
            with closing(self._connect(self._read_mode())) as db:
                db.execute("BEGIN")
                if setting(db, "revision") is None:
                    raise FlakymineError(f"{self.path} holds nothing: no run into it has finished")
                if self._checked_version(db) == schema.FORMAT_VERSION:
                    yield db
                    return
                self._migrated = self._migrated or TemporaryDatabase(db)
            with self._migrated.reading() as copy:
                yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: a failure at any point leaves the store as it was."""
        with self._explaining_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._prepare()
            with closing(self._connect("mode=rw")) as db:
                db.execute("PRAGMA journal_mode = WAL")
                with _transaction(db):
                    yield db

    def is_same(self, other: object) -> bool:
        return isinstance(other, Database) and self.path.exists() and self.path.samefile(other.path)

    def compact(self) -> None:
        """Give back the space of deleted rows. The store is as good without, so this may fail."""
        with suppress(sqlite3.OperationalError), closing(self._connect("mode=rw")) as db:
            query = (
                "SELECT freelist_count, page_count FROM pragma_freelist_count, pragma_page_count"
            )
            free, pages = db.execute(query).fetchone()
            if free > pages * _MOST_FREE_SHARE:
                db.execute("VACUUM")

    def _prepare(self) -> None:
        """Create or migrate the store, once its file is known to be ours to change."""
        if self._version() == schema.FORMAT_VERSION:
            return
        with closing(self._connect("mode=rwc")) as db:
            db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            with _transaction(db):
                # Asked again under the lock: another process may have got here first.
                _upgrade(db, self._checked_version(db))

    def _version(self) -> int | None:
        if not self.path.exists():
            return None
        if self.path.is_dir():
            raise FlakymineError(f"{self.path} is a folder, not a flakymine store")
        with closing(self._connect(self._read_mode())) as db:
            db.execute("BEGIN")
            return self._checked_version(db)

    def _checked_version(self, db: sqlite3.Connection) -> int | None:
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != schema.APPLICATION_ID:
            is_blank = db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
            # SQLite takes a file of one byte for an empty database.
            if is_blank and not application and not version and self.path.stat().st_size != 1:
                return None
            raise FlakymineError(f"{self.path} is not a flakymine store")
        if version > schema.FORMAT_VERSION:
            raise FlakymineError(
                f"{self.path} has format version {version}, from a newer flakymine; "
                f"this one reads up to version {schema.FORMAT_VERSION}"
            )
        return int(version)

    def _read_mode(self) -> str:
        if Path(f"{self.path}-wal").exists():
            return "mode=ro"
        # Only a connection that may write removes its side files, and a read-only folder has none.
        is_writable = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
        return "mode=rw" if is_writable else "immutable=1"

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?{mode}"
        return sqlite3.connect(address, uri=True, timeout=WRITER_WAIT_SECONDS, isolation_level=None)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (
            sqlite3.DatabaseError,
            FileExistsError,
            NotADirectoryError,
            PermissionError,
        ) as error:
            raise _explained(error, str(self.path)) from error


class TemporaryDatabase:
    """The store of a study that is not kept. It spills to disk, and goes with its last user."""

    def __init__(self, original: sqlite3.Connection | None = None) -> None:
        _check_sqlite()
        self._db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        if original is not None:
            original.backup(self._db)
        with self.writing() as db:
            _upgrade(db, db.execute("PRAGMA user_version").fetchone()[0] or None)

    def __reduce__(self) -> tuple[Callable[[bytes], TemporaryDatabase], tuple[bytes]]:
        return _unpacked, (_packed(self),)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        yield self._db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with _transaction(self._db):
                yield self._db
        except sqlite3.OperationalError as error:
            raise _explained(error, "the temporary store") from error


def _upgrade(db: sqlite3.Connection, version: int | None) -> None:
    # Not loaded by those who only look at a store of the present format.
    from flakymine.store.migrations import upgrade

    upgrade(db, version)


def _packed(database: Database | TemporaryDatabase) -> bytes:
    import zstandard

    # By way of a file: `serialize` would hold it all in memory, and stops at 2 GB.
    with TemporaryDirectory() as folder, database.reading() as db:
        with closing(sqlite3.connect(Path(folder, "copy"))) as copy:
            db.backup(copy)
        with Path(folder, "copy").open("rb") as file:
            return zstandard.ZstdCompressor().stream_reader(file).readall()


def _unpacked(packed: bytes) -> TemporaryDatabase:
    import zstandard

    with TemporaryDirectory() as folder:
        with Path(folder, "copy").open("wb") as file:
            shutil.copyfileobj(zstandard.ZstdDecompressor().stream_reader(packed), file)
        with closing(sqlite3.connect(Path(folder, "copy"))) as copy:
            return TemporaryDatabase(copy)


def _explained(error: Exception, store: str) -> FlakymineError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return FlakymineError(f"another process is writing to {store}; try again when it is done")
    if code == "SQLITE_NOTADB":
        return FlakymineError(f"{store} is not a flakymine store")
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return FlakymineError(
            f"cannot write {store}, which is as it was: {error} (is the disk full?)"
        )
    return FlakymineError(f"cannot use {store}: {error}")


@contextmanager
def _transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    db.execute("BEGIN IMMEDIATE")
    with db:
        # The threads that this transaction must work out again. There can be millions.
        db.execute("CREATE TEMP TABLE changed (thread_key TEXT PRIMARY KEY) WITHOUT ROWID")
        yield
        db.execute("DROP TABLE changed")


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise FlakymineError(
            f"flakymine needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}: use a Python from python.org, conda or uv"
        )
