"""Writing a bundle. The same study gives the same bytes."""

from __future__ import annotations

import hashlib
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

import flakymine
from flakymine.core.arguments import checked_path
from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.core.files import Inputs, whole_file
from flakymine.store.bundle import layout
from flakymine.store.bundle.layout import Manifest, Member
from flakymine.store.bundle.provenance import describe
from flakymine.store.bundle.reading import bundle_path, carried_inputs
from flakymine.store.database import setting
from flakymine.store.pseudonyms import Pseudonyms, Redaction


def write_bundle(
    db: sqlite3.Connection, path: object, *, secret: str | None, bodies: bool, inputs: Inputs
) -> Path:
    """With pseudonyms if there is a secret."""
    target = checked_path(path, "the bundle's file")
    if target.suffix.lower() != ".zip":
        raise FlakymineError(f"a bundle is saved as .zip, not as {target.name!r}")
    if not isinstance(bodies, bool):
        raise FlakymineError("bodies is True or False")
    made_with = setting(db, "made_with") or setting(db, "made_with in format 1") or "null"
    manifest = msgspec.convert(
        {
            "format": layout.FORMAT,
            "written_by": flakymine.__version__,
            "made_with": msgspec.json.decode(made_with),
            "keep": setting(db, "keep") or "all",
            "pseudonyms": bool(secret or setting(db, "pseudonyms")),
            "bodies": bodies and not setting(db, "bodies"),
            "rows": {},
            "members": {},
        },
        Manifest,
    )
    if origin := bundle_path(db):
        inputs = [*inputs, origin]
    # The manifest comes first and holds the checksums of the rest, which waits in a spool.
    with whole_file(target, inputs) as draft, TemporaryFile(dir=draft.parent) as spool:
        redaction = Pseudonyms(db, secret) if secret else Redaction(db)
        for name, lines in _members(db, manifest, redaction):
            manifest.members[name] = _spooled(lines, spool)
        if spool.tell() > layout.MAX_BYTES:
            raise FlakymineError(
                f"a bundle holds up to {layout.MAX_BYTES >> 30} GiB: leave out the bodies"
            )
        spool.seek(0)
        with zipfile.ZipFile(draft, "w") as archive:
            text = msgspec.json.format(msgspec.json.encode(manifest))
            archive.writestr(_entry(layout.MANIFEST, len(text)), text)
            for name, member in manifest.members.items():
                with archive.open(_entry(name, member.bytes), "w") as file:
                    for start in range(0, member.bytes, 1 << 20):
                        file.write(spool.read(min(1 << 20, member.bytes - start)))
    return target


def _members(
    db: sqlite3.Connection, manifest: Manifest, redaction: Redaction
) -> Iterator[tuple[str, Iterable[bytes]]]:
    import tomli_w

    config = msgspec.json.decode(setting(db, "config") or "{}", type=Config)
    yield layout.README, [describe(db, manifest, config).encode()]
    yield layout.CONFIG, [tomli_w.dumps(_public(config, redaction)).encode()]
    yield layout.INPUTS, (_line(redaction.cell("", file)) for file in _input_files(db))
    for table in layout.tables_of(db):
        manifest.rows[table] = db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        yield layout.member_of(table), _rows(db, table, redaction, manifest.bodies)


def _public(config: Config, redaction: Redaction) -> dict[str, Any]:
    settings = config_as_mapping(config)
    if config.model:
        settings["model"] = Path(config.model).name
    for key, column in (("test_aliases", "test"), ("repo_aliases", "repo")):
        if aliases := settings.get(key):
            settings[key] = dict(redaction.cell(column, list(map(list, aliases.items()))))
    if corrections := settings.get("corrections"):
        settings["corrections"] = redaction.cell("corrections", corrections)
    return settings


def config_as_mapping(config: Config) -> dict[str, Any]:
    """As its TOML file would have it, without what is not set."""

    def plain(value: Any) -> Any:
        if isinstance(value, msgspec.Struct):
            given = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
            return {f.name: plain(item) for f, item in given if item != f.default and item != {}}
        return list(map(plain, value)) if isinstance(value, tuple) else value

    return dict(plain(config))


def _input_files(db: sqlite3.Connection) -> list[dict[str, Any]]:
    from flakymine.store.inputs import input_files

    return carried_inputs(db) + [
        {"source": path.encode(errors="replace").decode(), "bytes": size, "digest": digests}
        for path, size, digests in input_files(db)
        # A store that was joined has none: the files that it had read stand for it.
        if any(digests)
    ]


def _rows(
    db: sqlite3.Connection, table: str, redaction: Redaction, bodies: bool
) -> Iterator[bytes]:
    codecs = layout.codecs_of(db, table, generated=True)
    columns = ", ".join("''" if name == "body" and not bodies else f'"{name}"' for name in codecs)
    order = "thread_key, id" if table == "_dropped" else "rowid"
    for cells in db.execute(f"SELECT {columns} FROM {table} ORDER BY {order}"):
        row = zip(codecs.items(), cells, strict=True)
        yield _line(
            {name: redaction.cell(name, codec.to_json(cell)) for (name, codec), cell in row}
        )


def _line(row: object) -> bytes:
    line = msgspec.json.encode(row) + b"\n"
    if len(line) > layout.MAX_ROW_BYTES:
        raise FlakymineError(f"a row of a bundle holds up to {layout.MAX_ROW_BYTES >> 20} MiB")
    return line


def _spooled(lines: Iterable[bytes], spool: IO[bytes]) -> Member:
    start, content = spool.tell(), hashlib.sha256()
    for line in lines:
        spool.write(line)
        content.update(line)
    return Member(spool.tell() - start, content.hexdigest())


def _entry(name: str, size: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.file_size, entry.external_attr = (
        zipfile.ZIP_DEFLATED,
        size,
        0o644 << 16,
    )
    return entry
