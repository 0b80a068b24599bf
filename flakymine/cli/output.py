"""Text for a terminal."""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """One line that cannot move the cursor, recolour the terminal or turn its text around."""
    return _CONTROLS.sub(" ", text)


def format_table(rows: Iterable[Sequence[object]], headers: Sequence[str]) -> str:
    """Aligned columns, with numbers to the right."""
    table = [list(row) for row in rows]
    numeric = [
        bool(table) and all(isinstance(row[column], int | float) for row in table)
        for column in range(len(headers))
    ]
    cells = [
        [plain("" if cell is None else str(cell)) for cell in row] for row in (headers, *table)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in cells
    )


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    formats = ("table", "json", "markdown")
    parser.add_argument("--format", choices=formats, default="table", help="default: table")
    for name in formats[1:]:
        parser.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=f"--format {name}"
        )


def json_rows(answer: pd.DataFrame) -> list[dict[str, Any]]:
    """With null for what is missing, and times in ISO 8601."""
    return list(json.loads(answer.to_json(orient="records", date_format="iso", date_unit="s")))
