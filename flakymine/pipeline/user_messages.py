"""Messages that a user built, or holds in a DataFrame, in the form that readers give them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from flakymine.core.dates import parse_date
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, canonical_repo

if TYPE_CHECKING:
    from pandas import DataFrame

Record = TypeVar("Record")

_ROWS_AT_ONCE = 10_000
_FIELDS = {field.name: field for field in msgspec.structs.fields(Message)}
_GUARD = re.compile(r"\A'(?=\s*[=+@-]|[\t\r])")
_TIMES = ("created_at", "edited_at", "open_at")


def checked_message(item: object) -> Message:
    if not isinstance(item, Message):
        raise FlakymineError(f"expected a Message among the messages, not {type(item).__name__}")
    try:
        message = valid_text(item)
    except msgspec.ValidationError as error:
        raise FlakymineError(f"a Message has a wrong value: {error}") from None
    times = {name: time for name in _TIMES if (time := getattr(message, name))}
    if naive := [time for time in times.values() if time.tzinfo is None]:
        raise FlakymineError(f"a Message's times need a time zone: {naive[0]}")
    precision = message.date_precision
    if message.created_at is None or precision == "unknown":
        precision = "unknown" if message.created_at is None else "second"
    return msgspec.structs.replace(
        message,
        repo=canonical_repo(message.repo) if message.repo else None,
        date_precision=precision,
        **{name: time.astimezone(UTC) for name, time in times.items()},
    )


def messages_in(frame: DataFrame) -> Iterator[Message]:
    """A message for each row, from the columns that are named as its fields."""
    if not {"body", "title"} & set(frame.columns) or not frame.columns.is_unique:
        raise FlakymineError(
            "a DataFrame of messages needs a column `body` or `title`, and no column twice; "
            f"this one has {', '.join(map(str, frame.columns)):.200}"
        )
    if "body" not in frame.columns and {"opened_at", "ended_at"} <= set(frame.columns):
        raise FlakymineError("these are incidents or threads: mine the study, or its messages")
    columns = frame[[name for name in frame.columns if name in _FIELDS or name == "details"]]

    def messages() -> Iterator[Message]:
        for start in range(0, len(columns), _ROWS_AT_ONCE):
            rows = columns.iloc[start : start + _ROWS_AT_ONCE].astype(object)
            for index, row in zip(
                rows.index, rows.where(rows.notna(), None).to_dict("records"), strict=True
            ):
                try:
                    yield message_of(
                        _unguarded(row) if isinstance(row.get("sources"), str) else row
                    )
                except (ValueError, TypeError) as error:
                    raise FlakymineError(f"row {index} of the DataFrame: {error}") from None

    return messages()


def message_of(row: Mapping[Any, Any]) -> Message:
    """From a row of `messages`, also one that has been through a CSV file."""
    values = {name: _value(name, row[name]) for name in _FIELDS if row.get(name) is not None}
    if values.get("project") == values.get("repo"):
        # The column repeats the repository, where there is one.
        values.pop("project", None)
    values = json.loads(row.get("details") or "{}") | values
    return checked_message(msgspec.convert(values, Message, strict=False))


def valid_text(record: Record) -> Record:
    """JSON escapes can spell half a character, which UTF-8 cannot store."""
    values = msgspec.to_builtins(record, enc_hook=str)
    text = json.dumps(values, ensure_ascii=False).encode(errors="replace")
    return msgspec.json.decode(text, type=type(record))


def _unguarded(row: Mapping[Any, Any]) -> dict[str, Any]:
    """Our CSV puts a quote before what a spreadsheet would run, such as `@bot retest`."""
    return {
        name: _GUARD.sub("", cell) if isinstance(cell, str) else cell for name, cell in row.items()
    }


def _value(name: str, cell: Any) -> object:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if name in _TIMES:
        time = parse_date(cell.isoformat() if isinstance(cell, datetime) else str(cell))
        if time is None:
            raise ValueError(f"{name} is not a time: {cell!r:.60}")
        return time
    if _FIELDS[name].default == () and isinstance(cell, str):
        return json.loads(cell) if cell.startswith("[") else [cell]
    if name in ("thread", "comment_id", "title", "body", "author") and isinstance(
        cell, int | float
    ):
        # pandas reads a column of numbers with a gap in it as floats.
        return str(cell).removesuffix(".0")
    return cell
