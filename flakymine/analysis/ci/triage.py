"""A verdict on each failure of a build."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Literal

from flakymine.analysis.backlog import last_seen
from flakymine.analysis.ci.matching import Incidents, accounting_for
from flakymine.analysis.failures import Build, Log, read_build
from flakymine.analysis.scope import UNRESOLVED, Project, Scope
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import Incident
from flakymine.core.records import Status
from flakymine.core.results import Failure, Report, signature_of
from flakymine.readers.results.errors import errors_in
from flakymine.store.database import Connection
from flakymine.store.rows import message_text
from flakymine.testnames import TestName, covers, parse_name

Verdict = Literal["build_error", "new", "fixed_before", "known_flake"]

_ORDER: tuple[Verdict, ...] = ("build_error", "new", "fixed_before", "known_flake")
_KIND = re.compile(r"\b(?:[A-Z]\w*)?(?:Error|Exception|Failure)\b")
_QUALIFIER = re.compile(r"\b(?:[a-z]\w*\.)+(?=[A-Z])")
_WORD = re.compile(r"[^\W\d]{2,}")
_ASSERTIONS = frozenset({"AssertionError", "AssertionFailedError", "ComparisonFailure"})
_SHARED_WORDS = 0.6


@dataclass(frozen=True, slots=True, kw_only=True)
class Triaged:
    verdict: Verdict
    test: str | None
    same_error: bool | None = None
    """Null if either error is unknown."""
    error: str
    url: str | None = None
    status: Status | None = None
    confidence: float | None = None
    last_seen: datetime | None = None
    owner: str | None = None
    reported_error: str | None = None
    failure: str | None
    source: str
    repo: Project = None
    test_id: str | None = None
    incident_id: str | None = None


def as_logs(given: Iterable[object]) -> Iterator[Log]:
    """A string is a path, unless it has several lines."""
    for log in given:
        if isinstance(log, str):
            yield log if "\n" in log else Path(log) if log else _refuse("an empty text")
        elif isinstance(log, PathLike):
            yield log
        elif isinstance(log, Iterable) and not isinstance(log, bytes):
            yield from as_logs(log)
        else:
            _refuse(type(log).__name__)


def triage(scope: Scope, db: Connection, logs: Iterable[Log]) -> list[Triaged]:
    """What needs a look comes first."""
    if not (logs := list(logs)):
        raise FlakymineError("name at least one log, test report or folder")
    build = read_build(logs)
    incidents = Incidents(scope, scope.active_in_period(), build.tests())
    reported = cache(lambda incident: _reported_errors(scope, db, incident))
    rows = []
    for report, failure in _once_each(build):
        name = parse_name(failure.test or "")
        row = Triaged(
            verdict="new" if failure.test else "build_error",
            test=name.name if name else failure.test,
            error=failure.error,
            failure=failure.test,
            source=report.source,
            repo=report.repo,
        )
        own = incidents.of(failure.test, report.repo) if failure.test else []
        if incident := accounting_for(own, scope.sure_from):
            row = replace(row, verdict="known_flake")
        elif incident := next((i for i in own if i.status not in UNRESOLVED), None):
            row = replace(row, verdict="fixed_before")
        else:
            incident = next(iter(own), None)  # A doubtful one is still worth a look.
        rows.append(_beside(scope, row, incident, reported(incident)) if incident else row)
    return sorted(rows, key=lambda row: (_ORDER.index(row.verdict), row.same_error is not False))


def _beside(scope: Scope, row: Triaged, incident: Incident, errors: list[str]) -> Triaged:
    alike = next((error for error in errors if looks_alike(row.error, error)), None)
    return replace(
        row,
        same_error=alike is not None if errors and row.error else None,
        url=incident.url,
        status=incident.status,
        confidence=incident.confidence,
        last_seen=last_seen(scope.events_of(incident)),
        owner=scope.owner_of(incident),
        reported_error=alike or next(iter(errors), None),
        repo=incident.project,
        test_id=incident.test_id,
        incident_id=incident.id,
    )


def looks_alike(one: str, other: str) -> bool:
    """The same kind of exception, where both name one, and mostly the same words."""
    (kind, words), (other_kind, other_words) = _gist(one), _gist(other)
    if kind and other_kind and kind != other_kind:
        return False
    if not (words and other_words):
        return kind == other_kind
    return len(words & other_words) >= _SHARED_WORDS * min(len(words), len(other_words))


def _gist(error: str) -> tuple[str | None, set[str]]:
    text = _QUALIFIER.sub("", signature_of(error))
    kinds = [kind for kind in _KIND.findall(text) if kind != "Error"]
    kind = kinds[0] if kinds else "AssertionError" if text.startswith("assert") else None
    words = set(_WORD.findall(_KIND.sub("", text).lower())) - {"assert"}
    return "AssertionError" if kind in _ASSERTIONS else kind, words


def _reported_errors(scope: Scope, db: Connection, incident: Incident) -> list[str]:
    ids = (event.message_id for event in scope.events_of(incident) if event.label == "flaky_report")
    texts = filter(None, (message_text(db, id) for id in dict.fromkeys(ids)))
    errors = (error for _, title, body in texts for error in errors_in(f"{body}\n{title or ''}"))
    return list(dict.fromkeys(errors))


def _once_each(build: Build) -> Iterator[tuple[Report, Failure]]:
    """A log repeats the failures of the reports beside it, in its own spelling."""
    seen = set()
    reported: dict[str, list[TestName]] = defaultdict(list)
    for report, failure in build.failures():
        name = parse_name(failure.test or "") or TestName(failure.error)
        if report.is_log and any(_repeats(name, known) for known in reported[name.name]):
            continue
        if (key := (name, signature_of(failure.error))) not in seen:
            seen.add(key)
            reported[name.name] += [name] * (not report.is_log)
            yield report, failure
    for source, _ in build.unknown:
        error = f"cannot read {source}: it shows no failure, and is the log of no known runner"
        yield Report(source=source), Failure(None, error)


def _repeats(logged: TestName, reported: TestName) -> bool:
    return logged.path == reported.path[-len(logged.path) :] and covers(logged, reported)


def _refuse(given: str) -> Log:
    raise FlakymineError(f"give the path of a log, a test report or a folder, not {given}")
