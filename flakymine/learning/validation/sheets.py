"""A sample of incidents as a sheet that shows what people wrote, and none of our answers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast
from urllib.parse import parse_qs, urlencode

import pandas as pd

from flakymine.analysis.history import in_order
from flakymine.analysis.scope import SURE, Filters, Scope
from flakymine.core.arguments import check_choice, checked_path, one_or_several
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Incident
from flakymine.core.records import digest
from flakymine.learning.validation.transcripts import transcript
from flakymine.mining import load
from flakymine.store.opening import is_study_file
from flakymine.study import Study

Stratum = Literal["repo", "year", "status", "cause", "confidence"]

ANSWERS = ("flaky", "test", "status", "cause")
NAMES_TEST = "the test "

_STRATA: dict[str, Callable[[Incident], object]] = {
    "repo": lambda incident: incident.project,
    "year": lambda incident: incident.opened_at and incident.opened_at.year,
    "status": lambda incident: incident.status,
    "cause": lambda incident: incident.cause,
    "confidence": lambda incident: incident.confidence >= SURE,
}
_MOST_LINKS = 30


def as_study(study: object) -> Study:
    """A store or a bundle is opened."""
    if isinstance(study, str | PathLike) and is_study_file(study):
        return load(study)
    if not isinstance(study, Study):
        raise FlakymineError("this needs a study, a store or a bundle: make one with `mine`")
    return study


def new_sheet_path(path: object) -> Path:
    target = checked_path(path, "the sheet's file")
    if target.suffix.lower() not in (".csv", ".jsonl"):
        raise FlakymineError(f"a sheet is written to a .csv or .jsonl file, not {target.name}")
    if target.exists():
        raise FlakymineError(f"{target} exists and may hold your labels: choose another name")
    return target


def draw(population: pd.DataFrame, size: int, seed: int, unit: str) -> pd.DataFrame:
    """Equally many rows of each `stratum`, as far as it has them, each with its `stratum_size`."""
    if population.empty:
        raise FlakymineError(f"there are no {unit} to draw from")
    # Ordering by a hash makes the draw independent of the table's order and of library versions.
    shuffled = population.assign(lot=[digest(seed, id) for id in population["id"]])
    shuffled = shuffled.sort_values("lot")
    strata = shuffled.groupby("stratum")
    shuffled = shuffled.assign(stratum_size=strata["id"].transform("size"), round=strata.cumcount())
    drawn = shuffled.sort_values(["round", "stratum"]).head(size)
    # Small strata reach later lots, so the order of the draw would give the strata away.
    return drawn.sort_values("lot", key=lambda lots: lots.map(digest), ignore_index=True)


def incident_sheet(
    study: Study, size: int, seed: int, stratify: object, filters: Filters
) -> pd.DataFrame:
    names = one_or_several(stratify or (), "stratify")
    for name in names:
        check_choice("stratify", name, Stratum)
    filters = read_filters(written := _written(filters))
    scope = study._scope(filters)
    incidents = {incident.id: incident for incident in scope.opened_in_period()}
    # A stratum's name must not tell the rater our status or cause.
    lots = [digest(seed, *(_STRATA[name](one) for name in names)) for one in incidents.values()]
    strata = {lot: f"S{number}" for number, lot in enumerate(sorted(set(lots)), 1)}
    if len(strata) > size:
        raise FlakymineError(f"{len(strata)} strata need a size of at least that, not {size}")
    population = pd.DataFrame({"id": list(incidents), "stratum": [strata[lot] for lot in lots]})
    drawn = draw(population, size, seed, "incidents")
    which = distinctions(study._scope({}))
    shown = [_shown(study, scope, incidents[id], which.get(id)) for id in drawn["id"]]
    sheet = pd.DataFrame([dict.fromkeys((*ANSWERS, "unsure", "notes")) | row for row in shown])
    return sheet.assign(**drawn[["stratum", "stratum_size"]], filters=written or None)


def first_message(scope: Scope, incident: Incident) -> str | None:
    """Unlike the incident's id, this one lasts when the study grows or its test is renamed."""
    events = in_order(scope.events_of(incident))
    own = (event for event in events if event.label != "ci_retrigger")
    return next((event.message_id for event in (*own, *events)), None)


def distinctions(scope: Scope) -> dict[str, str]:
    """For the incidents that share a thread or a message, the least that tells them apart."""
    sharing: dict[object, list[Incident]] = defaultdict(list)
    for incident in scope.incidents:
        threads = ((incident.project, thread) for thread in incident.threads)
        for place in (first_message(scope, incident), *threads):
            sharing[place].append(incident)
    by_test, by_date = set(), set()
    for group in sharing.values():
        tests = Counter(one.test for one in group)
        by_test |= {one.id for one in group if len(tests) > 1}
        by_date |= {one.id for one in group if tests[one.test] > 1}
    words = {}
    for one in scope.incidents:
        if one.id in by_test or one.id in by_date:
            what = NAMES_TEST + one.test if one.id in by_test and one.test else "the failures"
            when = f" from {one.opened_at:%Y-%m-%d}" if one.id in by_date and one.opened_at else ""
            words[one.id] = what + when
    return words


def read_filters(written: str | None) -> Filters:
    """The filters of the draw, which each row of a sheet carries."""
    filters: Any = {
        name: values if name == "repo" else values[0]
        for name, values in parse_qs(written or "").items()
    }
    try:
        if "min_confidence" in filters:
            filters["min_confidence"] = float(filters["min_confidence"])
    except ValueError:
        raise FlakymineError(f"min_confidence must be a number in {written!r}") from None
    return cast("Filters", filters)


def _written(filters: Filters) -> str:
    given: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
    if "repo" in given:
        given["repo"] = one_or_several(given["repo"], "repo") or [" "]
    if isinstance(span := given.get("since"), timedelta):
        given["since"] = f"{span // timedelta(hours=1)}h"
    return urlencode(given, doseq=True, safe="/:@")


def _shown(study: Study, scope: Scope, incident: Incident, which: str | None) -> dict[str, object]:
    messages = study.incident(incident.id).messages
    messages = messages[~(messages["created_at"] > scope.period.last)]
    events = scope.events_of(incident)
    urls = [thread.url for thread in scope.threads_of(incident)]
    urls += (event.url for event in events if event.thread not in incident.threads)
    return {
        "which": which,
        "title": incident.title,
        "text": transcript(messages, {event.message_id: event.evidence for event in events}),
        "url": incident.url,
        "links": "\n".join(list(dict.fromkeys(filter(None, urls)))[:_MOST_LINKS]) or None,
        "repo": incident.project,
        "incident_id": incident.id,
        "message_id": first_message(study._scope({}), incident),
    }
