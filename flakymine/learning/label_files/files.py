"""Reading labelled rows from JSON, JSON Lines and CSV, recognised by content."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from flakymine.core.decoding import to_text
from flakymine.core.errors import FlakymineError
from flakymine.learning.label_files.rows import ANSWER_FIELDS, LabelledRow, parse_row

LabelledSource: TypeAlias = str | PathLike[str] | Iterable[Mapping[str, object]]

_Records: TypeAlias = Iterator[tuple[str, object]]
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")
_ANSWERS = ", ".join(sorted(ANSWER_FIELDS))


def read_labelled(source: LabelledSource) -> list[LabelledRow]:
    """The rows of a file, or of mappings such as a DataFrame's records."""
    if isinstance(source, str | PathLike):
        records = _read_file(Path(source).expanduser())
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        records = ((f"row {number}", record) for number, record in enumerate(source, 1))
    else:
        raise FlakymineError(f"labelled rows are a file or a list, not {type(source).__name__}")
    rows = []
    for place, record in records:
        if not isinstance(record, Mapping) or ANSWER_FIELDS.isdisjoint(record):
            raise FlakymineError(f"{place}: a labelled row needs one of the fields {_ANSWERS}")
        rows.append(parse_row(record, place))
    return rows


def _read_file(path: Path) -> _Records:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FlakymineError(f"cannot read {path}: {error.strerror}") from None
    if data.startswith(_WORKBOOK_MARKS):
        raise FlakymineError(f"{path} is a workbook or a zip file: save it as CSV")
    if data.startswith(b"SQLite format"):
        raise FlakymineError(f"{path} is a store, not a file of labelled rows")
    text = to_text(data)
    is_json = text.lstrip().startswith(("{", "["))
    return _json_records(text, path) if is_json else _table_records(text, path)


def _json_records(text: str, path: Path) -> _Records:
    decoder, end, line, counted = json.JSONDecoder(), 0, 1, 0
    while start := _NEXT_VALUE.search(text, end):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise FlakymineError(f"{path}, line {error.lineno}: bad JSON: {error.msg}") from None
        except RecursionError:
            raise FlakymineError(f"{path}, line {line}: JSON nested too deeply") from None
        if isinstance(value, list):
            yield from ((f"{path}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"{path}, line {line}", value


def _table_records(text: str, path: Path) -> _Records:
    skipped, delimiter, header = _find_header(text, path)
    lines = io.StringIO(text, newline=None).readlines()
    table = csv.reader(lines[skipped:], delimiter=delimiter, strict=True)
    try:
        # Rows are numbered as a spreadsheet shows them, whatever line breaks their cells hold.
        for number, cells in enumerate(table, skipped + 1):
            place = f"{path}, row {number}"
            if "".join(cells[len(header) :]).strip():
                raise FlakymineError(f"{place} has more cells than the header: quote its text")
            if "".join(cells).strip() and _column_names(cells) != header:
                yield place, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise FlakymineError(f"{path}, line {skipped + table.line_num}: {error}") from None


def _find_header(text: str, path: Path) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. Title lines may stand above it."""
    for number, line in enumerate(text[:20_000].splitlines(), 1):
        for delimiter in ",;\t|":
            names = _column_names(next(csv.reader([line], delimiter=delimiter), []))
            if len(names) > 1 and ANSWER_FIELDS.intersection(names):
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise FlakymineError(f"{path} has two columns called {repeated[0]}")
                return number, delimiter, names
    raise FlakymineError(f"{path} is neither JSON nor a table with a column among {_ANSWERS}")


def _column_names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
