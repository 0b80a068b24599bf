"""Opening a bundle. Nothing in it is run or unpacked to a file, and all of it is checked."""

from __future__ import annotations

import hashlib
import io
import os
import sqlite3
import tomllib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.store.bundle import layout
from flakymine.store.bundle.layout import Manifest
from flakymine.store.database import TemporaryDatabase, set_setting, setting
from flakymine.store.rows import read_rows

_MAX_TEXT_BYTES = 256 << 20
_MAX_MANIFEST_BYTES = 1 << 20
# Tables shrink to about a tenth. A small file that swells far more is made to fill a disk.
_MAX_SWELLING = 200
_NAME_OFFSET = 30
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError, ValueError),
    *(msgspec.DecodeError, sqlite3.IntegrityError),
)


def is_bundle(path: Path) -> bool:
    """Also one that is cut short, or that was unpacked and zipped again."""
    with suppress(OSError, zipfile.BadZipFile, ValueError, NotImplementedError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(100)
            if head.startswith(b"PK\3\4"):
                if head.startswith(layout.MANIFEST.encode(), _NAME_OFFSET):
                    return True
                with zipfile.ZipFile(path) as archive:
                    return _root(archive) is not None
    return False


def open_bundle(path: Path) -> TemporaryDatabase:
    database = TemporaryDatabase()
    try:
        with zipfile.ZipFile(path) as archive, database.writing() as db:
            _fill(db, _Members(archive, path), path.absolute().parent)
            # So that no output replaces it. In hex, since a path need not be valid text.
            set_setting(db, "opened_from", bytes(path.absolute()).hex())
    except _DAMAGE as error:
        reason = "it is cut short" if "not a zip file" in str(error) else str(error)[:200]
        raise FlakymineError(f"{path} is a damaged bundle ({reason}): get it again") from None
    return database


def bundle_path(db: sqlite3.Connection) -> str | None:
    """The file that this store was opened from, if it is a bundle's."""
    path = setting(db, "opened_from")
    return path and os.fsdecode(bytes.fromhex(path))


def carried_inputs(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """What bundles said of their inputs."""
    return msgspec.json.decode(setting(db, "input_files") or "[]", type=list[dict[str, Any]])


def carry_inputs(db: sqlite3.Connection, joined: sqlite3.Connection) -> None:
    """A study that is made of bundles still tells what they were made of."""
    ours = carried_inputs(db)
    known = set(map(repr, ours))
    if new := [file for file in carried_inputs(joined) if repr(file) not in known]:
        set_setting(db, "input_files", msgspec.json.encode(ours + new).decode())


def check_model(bundle: sqlite3.Connection, model: str | None) -> None:
    """A bundle names its model but does not hold it. Another file of that name must not label."""
    theirs = msgspec.json.decode(setting(bundle, "config") or "{}", type=Config).model
    if not (model and model == theirs and bundle_path(bundle)):
        return
    path, made_with = Path(model), setting(bundle, "made_with") or ""
    if not (path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() in made_with):
        raise FlakymineError(
            f"the bundle was mined with a model of its own, {path.name}: "
            "put that very file beside it, or give a `model` in the configuration"
        )


def _root(archive: zipfile.ZipFile) -> str | None:
    """The folder in the zip file that holds the bundle."""
    names = set(archive.namelist())
    roots = (name.removesuffix(layout.MANIFEST) for name in names if name.endswith(layout.MANIFEST))
    return min((root for root in roots if root + layout.member_of("events") in names), default=None)


class _Members:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive, self._root = archive, _root(archive) or ""
        text = archive.read(self._entry(layout.MANIFEST, _MAX_MANIFEST_BYTES))
        stated = msgspec.json.decode(text, type=dict).get("format")
        if isinstance(stated, int) and stated > layout.FORMAT:
            raise FlakymineError(
                f"{path} is a bundle of format {stated}, from a newer flakymine; "
                f"this one reads up to format {layout.FORMAT}"
            )
        self.manifest = msgspec.json.decode(text, type=Manifest)
        size = sum(entry.file_size for entry in archive.infolist())
        limit = min(layout.MAX_BYTES, max(1 << 30, _MAX_SWELLING * path.stat().st_size))
        if size > limit:
            raise FlakymineError(
                f"{path} would unpack to {size >> 20:,} MiB, over its limit of {limit >> 20:,} MiB"
            )

    def text(self, name: str) -> bytes:
        return b"".join(self.lines(name, _MAX_TEXT_BYTES))

    def lines(self, name: str, most: int = layout.MAX_BYTES) -> Iterator[bytes]:
        content = hashlib.sha256()
        with io.BufferedReader(self._archive.open(self._entry(name, most)), 1 << 20) as file:  # type: ignore[type-var]
            while line := file.readline(layout.MAX_ROW_BYTES + 1):
                if len(line) > layout.MAX_ROW_BYTES:
                    raise ValueError(f"a row of {name} is over {layout.MAX_ROW_BYTES >> 20} MiB")
                content.update(line)
                yield line
        stated = self.manifest.members.get(name)
        if stated is None or stated.sha256 != content.hexdigest():
            raise ValueError(f"{name} does not match its checksum")

    def _entry(self, name: str, most: int) -> zipfile.ZipInfo:
        try:
            entry = self._archive.getinfo(self._root + name)
        except KeyError:
            raise ValueError(f"{name} is missing") from None
        # With other methods, zipfile unpacks a whole block before it looks at the stated size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed by another method than deflate")
        if entry.file_size > most:
            raise ValueError(f"{name} is over {most >> 20} MiB")
        return entry


def _fill(db: sqlite3.Connection, members: _Members, folder: Path) -> None:
    manifest = members.manifest
    members.text(layout.README)
    config = msgspec.convert(tomllib.loads(members.text(layout.CONFIG).decode()), Config)
    if config.model:
        config = msgspec.structs.replace(config, model=str(folder / Path(config.model).name))
    files = msgspec.json.Decoder(dict).decode_lines(members.text(layout.INPUTS))
    settings = {
        "revision": str(zlib.crc32(msgspec.json.encode(manifest))),
        "config": msgspec.json.encode(config).decode(),
        "keep": manifest.keep,
        "made_with": msgspec.json.encode(manifest.made_with).decode() if manifest.made_with else "",
        "inputs": str(len(files)),
        "input_files": msgspec.json.encode(files).decode(),
        "pseudonyms": "yes" if manifest.pseudonyms else "",
        "bodies": "" if manifest.bodies else "left out",
    }
    for name, value in settings.items():
        if value:
            set_setting(db, name, value)
    for table in layout.tables_of(db):
        _insert(db, table, members)
    for table, kind in (("events", Event), ("incidents", Incident), ("tests", FlakyTest)):
        read_rows(db, table, kind)


def _insert(db: sqlite3.Connection, table: str, members: _Members) -> None:
    """The statement is made from the store's own columns, never from the bundle's."""
    codecs = layout.codecs_of(db, table, generated=False)
    row = msgspec.defstruct(table, [(name, codec.kind) for name, codec in codecs.items()])
    decode, name = msgspec.json.Decoder(row).decode, layout.member_of(table)
    rows = (
        [codec.to_cell(value) for codec, value in zip(codecs.values(), values, strict=True)]
        for values in map(msgspec.structs.astuple, map(decode, members.lines(name)))
    )
    columns = ", ".join(f'"{column}"' for column in codecs)
    marks = ", ".join("?" * len(codecs))
    try:
        db.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)
    except msgspec.DecodeError as error:
        raise ValueError(f"{name}: {error}") from None
