"""Reading labelled rows from JSON, JSON Lines, CSV and Parquet, recognised by content."""

from __future__ import annotations

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from flakymine.core.decoding import to_text
from flakymine.core.errors import FlakymineError
from flakymine.learning.label_files.rows import ANSWER_FIELDS, LabelledRow, parse_row

if TYPE_CHECKING:
    import pandas as pd

LabelledSource: TypeAlias = "str | PathLike[str] | Iterable[Mapping[str, object]] | pd.DataFrame"

_Records: TypeAlias = Iterator[tuple[str, object]]
_MAX_BYTES = 1 << 30
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")
_REWORDED = re.compile(
    r"^(?:is_)?(flaky|test|status|cause)[?:]?(?:_?\((?:y|yes)[/_].{1,20}\))?[?:]?$"
)
_ANSWERS = ", ".join(sorted(ANSWER_FIELDS))


def read_labelled(source: LabelledSource) -> list[LabelledRow]:
    """The rows of a file, of a DataFrame or of a list of mappings."""
    return [parse_row(fields, place) for place, fields in read_fields(source)]


def read_fields(source: LabelledSource) -> Iterator[tuple[str, dict[str, object]]]:
    """Each row's place, and its cells as they were saved."""
    records: Iterable[tuple[str, object]]
    if isinstance(source, str | PathLike):
        records = _read_file(Path(source).expanduser())
    elif hasattr(source, "columns"):
        records = _frame_records(source, "")
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        records = ((f"row {number}", record) for number, record in enumerate(source, 1))
    else:
        raise FlakymineError(f"labelled rows are a file or a list, not {type(source).__name__}")
    for place, record in records:
        named = record if isinstance(record, Mapping) else {}
        fields = dict(zip(_column_names(map(str, named)), named.values(), strict=True))
        if ANSWER_FIELDS.isdisjoint(fields):
            raise FlakymineError(f"{place}: a labelled row needs one of the fields {_ANSWERS}")
        yield place, fields


def _read_file(path: Path) -> _Records:
    data = _content(path)
    if data.startswith(_WORKBOOK_MARKS):
        raise FlakymineError(f"{path} is a workbook or a zip file: save it as CSV")
    if data.startswith(b"SQLite format"):
        raise FlakymineError(f"{path} is a store, not a file of labelled rows")
    if data.startswith(b"PAR1"):
        return _parquet_records(data, path)
    text = to_text(data)
    is_json = text.lstrip().startswith(("{", "["))
    return _json_records(text, path) if is_json else _table_records(text, path)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            data = (gzip.GzipFile(fileobj=file) if is_packed else file).read(_MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise FlakymineError(f"cannot read {path}: {reason}") from None
    if len(data) > _MAX_BYTES:
        raise FlakymineError(f"{path} is over {_MAX_BYTES >> 20:,} MiB, too much to be labels")
    return data


def _parquet_records(data: bytes, path: Path) -> _Records:
    import pandas as pd

    try:
        return _frame_records(pd.read_parquet(io.BytesIO(data)), f"{path}, ")
    except (OSError, ValueError) as error:
        raise FlakymineError(f"cannot read {path}: {error}") from None


def _frame_records(frame: Any, prefix: str) -> _Records:
    # `set_index("id")` must not lose the ids.
    whole = frame.reset_index() if set(frame.index.names) - {None, *frame.columns} else frame
    for number, record in enumerate(whole.to_dict("records"), 1):
        yield f"{prefix}row {number}", record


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
        if isinstance(value := _as_rows(value), list):
            yield from ((f"{path}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"{path}, line {line}", value


def _as_rows(value: Any) -> Any:
    """Undo the layouts of `DataFrame.to_json`: split, table, index, and its default, columns."""
    if not (isinstance(value, dict) and value):
        return value
    if isinstance(rows := value.get("data"), list) and value.keys() & {"columns", "schema"}:
        names = value.get("columns", ())
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows
        ]
    if not all(isinstance(inner, dict) for inner in value.values()):
        return value
    if ANSWER_FIELDS.isdisjoint(value):
        return list(value.values())
    index = next(iter(value.values()))
    return [{name: column.get(key) for name, column in value.items()} for key in index]


def _table_records(text: str, path: Path) -> _Records:
    skipped, delimiter, header = _find_header(text, path)
    lines = io.StringIO(text, newline=None).readlines()
    table = csv.reader(lines[skipped:], delimiter=delimiter, strict=True)
    # A pasted log can be longer than the 128 KiB that `csv` allows a cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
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
    if ANSWER_FIELDS.intersection(_column_names(text[:100].replace('"', "").splitlines()[:1])):
        raise FlakymineError(f"{path} has answers, but not what they rate: keep the sheet's ids")
    raise FlakymineError(f"{path} is neither JSON nor a table with a column among {_ANSWERS}")


def _column_names(cells: Iterable[str]) -> list[str]:
    """`Flaky? (yes/no)` is `flaky`."""
    typed = (re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells)
    names = [_REWORDED.sub(r"\1", name) for name in typed]
    if "incident" in names and "incident_id" not in names:
        names[names.index("incident")] = "incident_id"
    return names
