"""From what a user typed or pasted to the tests and incidents of a study."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple

from flakymine.analysis.backlog import last_seen
from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import Scope, listed, subject_of
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import FlakyTest, Incident
from flakymine.core.records import Status, thread_key

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_NAME = 1000
_URL = re.compile(r"https?://[^\s\x1b<>\"')\]]+")


@dataclass(frozen=True, slots=True)
class Match:
    failure: str
    repo: str | None
    test: str | None
    status: Status
    opened_at: datetime | None
    ended_at: datetime | None
    last_seen: datetime | None
    reports: int
    threads: tuple[str, ...]
    fixes: tuple[str, ...]
    title: str | None
    url: str | None
    test_id: str | None
    incident_id: str


def find_subjects(scope: Scope, tests: Sequence[str | Iterable[str]]) -> list[str]:
    """The one test or unnamed incident that each name means; for a thread, all that it is about."""
    if not tests:
        raise FlakymineError("name at least one test")
    if any(hasattr(item, "columns") for item in tests):
        raise FlakymineError("give a table's test_id or incident_id column, not the whole table")
    names: list[object] = []
    for item in tests:
        names.extend(item if isinstance(item, Iterable) and not isinstance(item, str) else [item])
    if wrong := [name for name in names if not isinstance(name, str)]:
        raise FlakymineError(
            f"{wrong[0]!r} is no test's name; an incident that has none goes by its own id"
        )
    found = (subject for name in names for subject in _subjects(scope, str(name).strip()))
    return list(dict.fromkeys(found))


def _subjects(scope: Scope, name: str) -> list[str]:
    if by_id := [subject_of(incident) for incident in scope.incidents if incident.id == name]:
        return by_id
    candidates = _tests_called(scope.tests, name)
    if len(candidates) == 1:
        return candidates
    if candidates:
        raise FlakymineError(f"{name!r} can mean {len(candidates)} tests: {listed(candidates)}")
    if by_thread := [subject_of(i) for i in scope.incidents if _has_thread(scope, i, name)]:
        return by_thread
    problem = f"no flaky test is called {name[:200]!r}"
    if near := _near_misses(scope, name[:200]):
        raise FlakymineError(f"{problem}; did you mean {listed(near)}?")
    names = list(dict.fromkeys(test.test for test in scope.tests))
    raise FlakymineError(f"{problem}; the study has {listed(names)}")


def _has_thread(scope: Scope, incident: Incident, name: str) -> bool:
    """`name` may be `12`, `#12`, `owner/name#12`, a Jira key or the thread's URL."""
    return any(
        name.removeprefix("#") in (t.thread, thread_key(t.repo, t.thread), t.url)
        for t in scope.threads_of(incident)
    )


class Lookup(NamedTuple):
    matches: list[Match]
    """Each failure's incidents, the most telling first."""
    unknown: list[str]
    """The failures that have none, and what else broke the build."""
    unaccounted: list[str]
    """Those, and the failures that no unresolved incident of that very test accounts for."""


def known(scope: Scope, failure: str | PathLike[str]) -> pd.DataFrame:
    if not isinstance(failure, str | PathLike):
        given = type(failure).__name__
        raise FlakymineError(f"give a name, a log's text or its Path, not {given}")
    answer = look_up(scope, failure)
    return to_frame(Match, answer.matches, unknown=answer.unknown)


def look_up(scope: Scope, failure: str | PathLike[str] | bytes) -> Lookup:
    """Bytes are a file's, as from a pipe."""
    from flakymine.analysis.ci.matching import Incidents, accounting_for, relevance
    from flakymine.analysis.failures import describe, read_build, suspects_in

    flaky = [incident for incident in scope.active_in_period() if incident.status != "not_flaky"]
    if isinstance(failure, str) and not failure.strip("\ufeff \t\r\n"):
        raise FlakymineError("give a test's name or a log to look up; this one is empty")
    build = read_build([failure])
    if not (build.reports or build.unknown):
        raise FlakymineError(describe(build.problems))
    incidents = Incidents(scope, flaky, build.tests())
    failures = [(each, report.repo) for report, each in build.failures()]
    text = "\n".join(text for _, text in build.unknown).strip()
    is_line = len(text) <= _LONGEST_NAME and "\n" not in text
    if is_line and text and not failures and not _URL.search(text):
        # What is typed can also be an id, or a file that stands for the tests in it.
        own = incidents.of(text, None, text)
        ids = set(_tests_called(scope.tests, text))
        meant = [incident for incident in flaky if incident.test_id in ids]
        if own or meant or not suspects_in(text):
            rows = sorted(own or meant, key=relevance, reverse=True)
            matches = [_match(scope, text, incident) for incident in rows]
            is_known = accounting_for(own, scope.sure_from)
            return Lookup(matches, [] if rows else [text], [] if is_known else [text])
    found = {
        f.test or f.error: incidents.of(f.test, repo) if f.test else [] for f, repo in failures
    }
    found = found or {name: incidents.of(name, None) for name in suspects_in(text)}
    found = found or _by_run(scope, sorted(flaky, key=relevance, reverse=True), text)
    return Lookup(
        [_match(scope, name, incident) for name, own in found.items() for incident in own],
        [name for name, own in found.items() if not own],
        [name for name, own in found.items() if not accounting_for(own, scope.sure_from)],
    )


def _by_run(scope: Scope, incidents: list[Incident], text: str) -> dict[str, list[Incident]]:
    """A failure that names no test is still known if its CI run was reported."""
    urls = {url.rstrip("/.,;") for url in _URL.findall(text)}
    found: dict[str, list[Incident]] = {}
    for incident in incidents:
        runs = {url.rstrip("/") for event in scope.events_of(incident) for url in event.run_urls}
        for url in sorted(runs & urls):
            found.setdefault(url, []).append(incident)
    return found


def _tests_called(tests: list[FlakyTest], name: str) -> list[str]:
    from flakymine.testnames.identity import match_spelling

    return match_spelling(name, ((test.test_id, test.spellings) for test in tests))


def _near_misses(scope: Scope, name: str) -> list[str]:
    wanted = name.lower()
    spelt = {
        spelling.lower(): test
        for test in scope.tests
        for spelling in (test.test, test.test_id, *test.spellings)
    }
    innermost = re.split(r"[:./#]+", wanted.removesuffix(".py"))[-1]
    close = [
        *difflib.get_close_matches(wanted, spelt, n=5, cutoff=0.8),
        *difflib.get_close_matches(innermost, spelt, n=5, cutoff=0.75),
        *(spelling for spelling in spelt if len(wanted) > 2 and wanted in spelling),
    ]
    return list(dict.fromkeys(spelt[spelling].test_id for spelling in close))


def _match(scope: Scope, failure: str, incident: Incident) -> Match:
    return Match(
        failure=failure,
        repo=incident.repo,
        test=incident.test,
        status=incident.status,
        opened_at=incident.opened_at,
        ended_at=incident.ended_at,
        last_seen=last_seen(scope.events_of(incident)),
        reports=incident.reports,
        threads=incident.threads,
        fixes=incident.fixes,
        title=incident.title,
        url=incident.url,
        test_id=incident.test_id,
        incident_id=incident.id,
    )
