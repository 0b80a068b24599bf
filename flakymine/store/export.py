"""Tables as files for other tools."""

from __future__ import annotations

import csv
import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from flakymine.core.arguments import checked_path, one_or_several
from flakymine.core.errors import FlakymineError
from flakymine.core.files import Inputs, check_output, whole_file
from flakymine.store.frames import read_chunks
from flakymine.store.pseudonyms import Pseudonyms
from flakymine.store.queries import LISTS, QUERIES

# What a spreadsheet would run as a formula, also after the blanks that it trims.
_FORMULA = re.compile(r"[\s\0\ufeff]*[=+\-@＝＋－＠]|[\t\r]")
_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"

_Writer = Callable[[Iterable[pd.DataFrame], Path, Collection[str]], None]


def export_tables(
    db: sqlite3.Connection,
    folder: object,
    format: str,
    tables: str | Iterable[str] | None,
    *,
    secret: str | None,
    narrow: Callable[[str, pd.DataFrame], pd.DataFrame],
    inputs: Collection[str],
) -> list[Path]:
    """Write each table as `narrow` leaves it, with pseudonyms if there is a secret."""
    writer = _checked_writer(format)
    names = list(dict.fromkeys(QUERIES if tables is None else one_or_several(tables, "tables")))
    if unknown := [name for name in names if name not in QUERIES]:
        raise FlakymineError(f"unknown table {unknown[0]!r}: choose from {', '.join(QUERIES)}")
    paths = [checked_path(folder, "the folder") / f"{name}.{format}" for name in names]
    for path in paths:
        check_output(path, inputs)
    people = Pseudonyms(db, secret) if secret else None
    for name, path in zip(names, paths, strict=True):
        chunks = map(partial(narrow, name), read_chunks(db, name))
        if people:
            chunks = map(partial(_with_pseudonyms, people), chunks)
        with whole_file(path) as draft:
            writer(chunks, draft, LISTS.get(name, ()))
    return paths


def write_table(frame: pd.DataFrame, path: Path, inputs: Inputs = ()) -> None:
    """Write a frame in the format that the path's extension names."""
    writer = _checked_writer(path.suffix.removeprefix(".").lower())
    with whole_file(path, inputs) as draft:
        writer([frame], draft, ())


def _with_pseudonyms(people: Pseudonyms, frame: pd.DataFrame) -> pd.DataFrame:
    text = frame.select_dtypes(include=["object", "string"])
    return frame.assign(
        **{
            name: text[name].map(partial(people.cell, name)).astype(text[name].dtype)
            for name in text.columns
        }
    )


def _checked_writer(format: str) -> _Writer:
    writers = {"parquet": _write_parquet, "csv": _write_csv, "jsonl": _write_json_lines}
    if format not in writers:
        raise FlakymineError(f"unknown format {format!r}: choose from {', '.join(writers)}")
    return writers[format]


def _write_parquet(chunks: Iterable[pd.DataFrame], path: Path, lists: Collection[str]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pieces = iter(chunks)
    first = next(pieces)
    layout = pa.Schema.from_pandas(first, preserve_index=False)
    for name in lists:
        # Stated, because a column of empty lists does not show what they would hold.
        layout = layout.set(layout.get_field_index(name), pa.field(name, pa.list_(pa.string())))
    with pq.ParquetWriter(path, layout) as writer:
        writer.write_table(pa.Table.from_pandas(first, layout, preserve_index=False))
        for chunk in pieces:
            writer.write_table(pa.Table.from_pandas(chunk, layout, preserve_index=False))


def _write_csv(chunks: Iterable[pd.DataFrame], path: Path, lists: Collection[str]) -> None:
    # Excel needs the byte order mark to see UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for index, chunk in enumerate(chunks):
            text = chunk.select_dtypes(include=["object", "string"])
            cells = chunk.assign(**{name: text[name].map(_csv_cell) for name in text.columns})
            cells.to_csv(
                file,
                index=False,
                header=index == 0,
                date_format=_TIME_FORMAT,
                lineterminator="\r\n",
                # Some spreadsheets also split at a bare semicolon or tab, and run what follows.
                quoting=csv.QUOTE_NONNUMERIC,
            )


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _write_json_lines(chunks: Iterable[pd.DataFrame], path: Path, lists: Collection[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for chunk in chunks:
            if not chunk.empty:
                chunk.to_json(file, orient="records", lines=True, date_format="iso", date_unit="s")
