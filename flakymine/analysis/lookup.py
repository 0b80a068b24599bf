"""From what a user typed or pasted to the tests and incidents of a study."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING

from flakymine.analysis.backlog import last_seen
from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import UNRESOLVED, Scope, grouped, listed, subject_of
from flakymine.core.errors import FlakymineError
from flakymine.core.incidents import FlakyTest, Incident
from flakymine.core.periods import EARLIEST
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


def known(scope: Scope, failure: str | PathLike[str]) -> pd.DataFrame:
    from flakymine.analysis.failures import read_log

    text = read_log(failure) if isinstance(failure, PathLike) else failure
    if not isinstance(text, str):
        raise FlakymineError(f"give a name, a log's text or its Path, not {type(text).__name__}")
    text = text.strip().lstrip("\ufeff")
    if not text:
        raise FlakymineError("give a test's name or a log to look up; this one is empty")
    flaky = [incident for incident in scope.active_in_period() if incident.status != "not_flaky"]
    by_test = grouped(flaky, lambda incident: incident.test_id)
    found = {
        name: [incident for test_id in test_ids for incident in by_test.get(test_id, [])]
        for name, test_ids in _failures(scope, text).items()
    }
    found = found or _by_run(scope, flaky, text)
    rows = [
        _match(scope, name, incident)
        for name, incidents in found.items()
        for incident in sorted(incidents, key=_relevance, reverse=True)
    ]
    return to_frame(Match, rows, unknown=[name for name in found if not found[name]])


def _failures(scope: Scope, text: str) -> dict[str, list[str]]:
    """Each test that the text names as failing, with the tests of the study that it can mean."""
    from flakymine.analysis.failures import failing_tests

    is_line = len(text) <= _LONGEST_NAME and "\n" not in text
    if is_line and (test_ids := _tests_called(scope.tests, text)):
        return {text: test_ids}
    failed = failing_tests(text)
    if not failed and is_line and not _URL.search(text):
        return {text: []}
    # A file that fails as a whole is not explained by one flaky test inside it.
    by_name = grouped(scope.tests, lambda test: test.test)
    return {spelt: _tests_called(by_name.get(name, []), spelt) for spelt, name in failed.items()}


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


def _relevance(incident: Incident) -> tuple[bool, datetime]:
    return incident.status in UNRESOLVED, incident.opened_at or EARLIEST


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
