"""Tables as files for other tools."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from flakymine.core.errors import FlakymineError
from flakymine.core.files import whole_file

# What a spreadsheet would run as a formula, also after the blanks that it trims.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"

_Writer = Callable[[Iterable[pd.DataFrame], Path, Collection[str]], None]


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write a frame in the format that the path's extension names."""
    write_chunks([frame], path, list_columns=())


def write_chunks(chunks: Iterable[pd.DataFrame], path: Path, list_columns: Collection[str]) -> None:
    """Write a table piece by piece. The file appears whole or not at all."""
    writer = checked_writer(path.suffix.removeprefix(".").lower())
    with whole_file(path) as draft:
        writer(chunks, draft, list_columns)


def checked_writer(format: str) -> _Writer:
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
