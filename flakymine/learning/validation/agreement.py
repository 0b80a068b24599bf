"""How far two raters agree, and what they have to settle."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import NamedTuple

import pandas as pd

from flakymine.core.errors import FlakymineError
from flakymine.core.records import LABELS
from flakymine.learning.label_files import LabelledRow, LabelledSource, cells, read_fields
from flakymine.learning.label_files.rows import parse_row
from flakymine.learning.validation.ratings import answers_of
from flakymine.learning.validation.sheets import ANSWERS, new_sheet_path
from flakymine.store.export import write_table

_AGREEMENT = ("answer", "rated", "agreed", "share", "kappa", "disagreements", "left_out")
_DISAGREEMENTS = ("id", "answer", "a", "b", "title", "url", "row_a", "row_b")


class _Row(NamedTuple):
    fields: dict[str, object]
    row: LabelledRow
    answers: dict[str, str]

    @property
    def id(self) -> str:
        row = self.row
        return row.incident_id or row.id or row.url or row.thread or row.commit or row.place


_Pair = tuple[_Row | None, _Row | None]


def agreement(
    a: LabelledSource, b: LabelledSource, *, merged: str | PathLike[str] | None = None
) -> pd.DataFrame:
    """Cohen's `kappa` for each `answer` that two raters gave on copies of one sheet.

    `rated` counts the rows that both answered, `left_out` the others, and `disagreements` lists
    the ids to settle. Kappa is NaN if both always gave one and the same answer.

    Args:
        merged: Also write a new sheet with the answers that are not in dispute. The others are
            blank, and its column `to_settle` shows both.
    """
    target = None if merged is None else new_sheet_path(merged)
    pairs = _paired(a, b)
    table = []
    for answer in (*ANSWERS, *LABELS):
        if both := list(_answered(pairs, answer)):
            given = [(one.answers[answer], other.answers[answer]) for one, other in both]
            ids = [one.id for (one, _), (x, y) in zip(both, given, strict=True) if x != y]
            agreed, left_out = len(both) - len(ids), len(pairs) - len(both)
            table.append(
                (answer, len(both), agreed, agreed / len(both), _kappa(given), ids, left_out)
            )
    if not table:
        raise FlakymineError("no row is answered in both sheets")
    if target:
        rows = sorted(map(_merged, pairs), key=lambda row: not row["to_settle"])
        write_table(pd.DataFrame(rows), target)
    return pd.DataFrame(table, columns=_AGREEMENT)


def disagreements(a: LabelledSource, b: LabelledSource) -> pd.DataFrame:
    """One row for each answer on which two raters differ, with what `a` and `b` said."""
    pairs = _paired(a, b)
    rows = [
        (
            x.id,
            answer,
            x.answers[answer],
            y.answers[answer],
            x.row.title,
            x.row.url,
            x.row.place,
            y.row.place,
        )
        for answer in (*ANSWERS, *LABELS)
        for x, y in _answered(pairs, answer)
        if x.answers[answer] != y.answers[answer]
    ]
    return pd.DataFrame(rows, columns=_DISAGREEMENTS)


def _kappa(given: Sequence[tuple[str, str]]) -> float:
    first, second = (Counter(answers) for answers in zip(*given, strict=True))
    by_chance = sum(first[answer] * second[answer] for answer in first) / len(given) ** 2
    observed = sum(one == other for one, other in given) / len(given)
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 else math.nan


def _answered(pairs: Sequence[_Pair], answer: str) -> Iterator[tuple[_Row, _Row]]:
    for one, other in pairs:
        if one and other and answer in one.answers and answer in other.answers:
            yield one, other


def _paired(a: LabelledSource, b: LabelledSource) -> list[_Pair]:
    """In any order. A row that one sheet lacks is paired with None."""
    first, second = _read(a), _read(b)
    by_key = {key: each for each in second for key in _keys(each.row)}
    pairs: list[_Pair] = [
        (each, next((by_key[key] for key in _keys(each.row) if key in by_key), None))
        for each in first
    ]
    taken = {other.row.place for _, other in pairs if other}
    if not taken:
        raise FlakymineError("the sheets have no row in common: rate two copies of one sample")
    return pairs + [(None, each) for each in second if each.row.place not in taken]


def _read(source: LabelledSource) -> list[_Row]:
    rows = []
    places: dict[object, str] = {}
    for place, fields in read_fields(source):
        row = parse_row(fields, place)
        if not (keys := _keys(row)):
            raise FlakymineError(f"{place} does not say what it rates: keep the sheet's ids")
        if places.setdefault(keys[0], place) != place:
            raise FlakymineError(f"{place} rates the same as {places[keys[0]]}")
        answers = answers_of(row)
        if row.labels is not None and not row.unsure:
            answers |= {label: "yes" if label in row.labels else "no" for label in LABELS}
        rows.append(_Row(fields, row, answers))
    return rows


def _keys(row: LabelledRow) -> list[object]:
    """The best first. A spreadsheet turns an incident's id into a number if it looks like one."""
    id = row.incident_id or (row.id if row.is_of_incident_sheet else None)
    is_intact = id and id.isalnum() and len(id) == 16
    place = (row.url, row.repo, row.thread, row.action, row.comment_id, row.commit, row.body)
    keys = [is_intact and id, row.id and (row.id, row.which)]
    return list(filter(None, keys)) or list(
        filter(None, [row.incident_id or (any(place) and place)])
    )


def _merged(pair: _Pair) -> dict[str, object]:
    """An answer that only one of the two gave is not in dispute."""
    rows = list(filter(None, pair))
    merged = {name: cells.text(cell) for name, cell in rows[0].fields.items() if name}
    disputes = []
    for column in merged.keys() & {*ANSWERS, "tests", "labels"}:
        answers = dict(filter(None, (_answer(each, column) for each in rows)))
        merged[column] = next(iter(answers.values())) if len(answers) == 1 else None
        disputes += [f"{column}: {' / '.join(answers)}"] * (len(answers) > 1)
    merged["unsure"] = "yes" if all(each.row.unsure for each in rows) else None
    if notes := list(filter(None, (cells.word(each.fields.get("notes")) for each in rows))):
        merged["notes"] = " / ".join(notes)
    return {"to_settle": None} | merged | {"to_settle": "\n".join(sorted(disputes)) or None}


def _answer(each: _Row, column: str) -> tuple[str, str] | None:
    """As it is compared, and as it is written."""
    if column == "labels":
        labels = [label for label in LABELS if each.answers.get(label) == "yes"]
        answer = (", ".join(labels) or "none") if LABELS[0] in each.answers else None
    else:
        answer = each.answers.get("test" if column == "tests" else column)
    if answer and column.startswith("test") and each.row.tests:
        return answer, "; ".join(sorted(each.row.tests))
    return (answer, answer) if answer else None
