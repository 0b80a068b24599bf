"""Between DataFrames and typed rows, so that the questions can be written in plain Python."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import pandas as pd
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")

# By annotation, so that an empty answer has the same column types as a full one.
_DTYPES: dict[object, Any] = {
    "bool": "bool",
    "bool | None": "boolean",
    "int": "int64",
    "int | None": "Int64",
    "float": "float64",
    "float | None": "float64",
    "datetime": "datetime64[us, UTC]",
    "datetime | None": "datetime64[us, UTC]",
}


def to_frame(kind: type[Row], rows: Iterable[Row], **attrs: object) -> pd.DataFrame:
    """A column for each field of `kind`."""
    import pandas as pd

    text = pd.StringDtype(na_value=float("nan"))
    rows = list(rows)
    columns = {}
    for field in fields(kind):
        values = [getattr(row, field.name) for row in rows]
        if str(field.type).startswith("tuple"):
            columns[field.name] = pd.Series(list(map(list, values)), dtype=object)
        else:
            columns[field.name] = pd.Series(values, dtype=_DTYPES.get(field.type, text))
    frame = pd.DataFrame(columns)
    frame.attrs.update(attrs)
    return frame


def from_frame(kind: type[Row], frame: pd.DataFrame) -> list[Row]:
    """The rows of a table, with None for every kind of missing value."""
    names = [field.name for field in fields(kind)]
    columns = [_plain_values(frame[name]) for name in names]
    return [kind(**dict(zip(names, row, strict=True))) for row in zip(*columns, strict=True)]


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _plain_values(column: pd.Series[Any]) -> Iterator[Any]:
    array: Any = column.array
    values = array.to_pydatetime() if column.dtype.kind == "M" else column
    for value, missing in zip(values.tolist(), column.isna().tolist(), strict=True):
        yield None if missing else tuple(value) if isinstance(value, list) else value
