"""The rows of a filled sheet, each beside the incident that it rates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flakymine.analysis.scope import Scope, grouped
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Incident
from flakymine.learning.label_files import LabelledRow, cells
from flakymine.learning.validation.sheets import distinctions, first_message
from flakymine.testnames import parse_name

NO_TEST = "none"


@dataclass(frozen=True, slots=True)
class Rating:
    row: LabelledRow
    incident: Incident
    message_id: str
    weight: float
    """How many incidents of the study it stands for."""
    answers: dict[str, str]


def answers_of(row: LabelledRow) -> dict[str, str]:
    """Those that were given, each in one spelling. Of what is no flake, nothing more is asked."""
    try:
        cause = cells.cause(row.cause)
    except ValueError as error:
        raise FlakymineError(f"{row.place}: {error}") from None
    if row.flaky and row.status == "not_flaky":
        raise FlakymineError(f"{row.place}: flaky is yes, but status is not_flaky")
    if row.unsure:
        return {}
    if row.flaky is False or (row.is_of_incident_sheet and row.status == "not_flaky"):
        return {"flaky": "no"}
    answers = {
        "flaky": row.flaky and "yes",
        "test": None if row.tests is None else "; ".join(test_names(row.tests)) or NO_TEST,
        "status": row.status,
        "cause": cause,
    }
    return {name: answer for name, answer in answers.items() if answer}


def test_names(spellings: Iterable[str]) -> list[str]:
    """The innermost names, so that `test_io.py::test_gzip` is `test_gzip`."""
    return sorted({name.name if (name := parse_name(each)) else each for each in spellings})


def match_ratings(
    rows: Sequence[LabelledRow], scope: Scope, whole: Scope
) -> tuple[list[Rating], dict[str, str]]:
    """The ratings, and by its place why each other row is left out.

    A row is found by its incident's id, which a spreadsheet or a refresh can change, and else
    by the incident's first message.
    """
    by_id = {incident.id: incident for incident in scope.incidents}
    first = {incident.id: first_message(whole, incident) or "" for incident in scope.incidents}
    by_message, which = grouped(scope.incidents, lambda one: first[one.id]), distinctions(whole)
    found: dict[str, tuple[LabelledRow, dict[str, str]]] = {}
    left_out = {}
    for row in rows:
        named = by_id.get(row.incident_id or row.id or "")
        fitting = [named] if named else by_message.get(row.id or "", [])
        if len(fitting) > 1 or (row.which and not named):
            fitting = [one for one in fitting if which.get(one.id) == row.which]
        if "flaky" not in (answers := answers_of(row)):
            left_out[row.place] = "unsure" if row.unsure else "not rated"
        elif len(fitting) != 1:
            left_out[row.place] = (
                f"fits {len(fitting)} incidents" if fitting else "no such incident"
            )
        elif (id := fitting[0].id) in found:
            raise FlakymineError(f"{row.place} rates the same incident as {found[id][0].place}")
        else:
            found[id] = row, answers
    weights = _weights(rows, [row for row, _ in found.values()], len(scope.opened_in_period()))
    ratings = [
        Rating(row, by_id[id], first[id], weights[row.stratum], answers)
        for id, (row, answers) in found.items()
    ]
    return ratings, left_out


def _weights(
    rows: Sequence[LabelledRow], rated: Sequence[LabelledRow], population: int
) -> dict[str | None, float]:
    """A sheet without strata is taken for a plain random sample."""
    counts = Counter(row.stratum for row in rated)
    sizes: dict[str | None, int] = {}
    for row in rows if rated else ():
        size = row.stratum_size or population
        if (row.stratum is None) != (rows[0].stratum is None) or (
            row.stratum and not row.stratum_size
        ):
            raise FlakymineError(
                f"{row.place}: stratum and stratum_size must stay as they were drawn"
            )
        if sizes.setdefault(row.stratum, size) != size:
            raise FlakymineError(
                f"{row.place}: stratum {row.stratum} has two sizes: is it of another draw?"
            )
        if not counts[row.stratum]:
            raise FlakymineError(f"no row of stratum {row.stratum} is rated: rate {row.place}")
    return {stratum: max(size / counts[stratum], 1) for stratum, size in sizes.items()}
