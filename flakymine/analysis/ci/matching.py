"""Which incidents are those of a test that failed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from flakymine.analysis.scope import UNRESOLVED, Scope, grouped
from flakymine.core.incidents import FlakyTest, Incident
from flakymine.core.periods import EARLIEST
from flakymine.testnames import TestName, covers, name_of, parse_name

_WORD = re.compile(r"[^\W_]+")


class Incidents:
    """Those that turned out to be real failures never match."""

    def __init__(self, scope: Scope, incidents: Iterable[Incident]) -> None:
        flaky = (incident for incident in incidents if incident.status != "not_flaky")
        self._by_test = grouped(flaky, lambda incident: incident.test_id)
        self._by_word: dict[str, list[tuple[TestName, FlakyTest]]] = defaultdict(list)
        for test in scope.tests:
            for name in _names(test) if test.test_id in self._by_test else ():
                self._by_word[max(_words(name.name), key=len)].append((name, test))

    def of(self, spelling: str, repo: str | None, test_id: str | None = None) -> list[Incident]:
        """The incidents of that very test, or of its class or file. The most telling is first."""
        failed = parse_name(spelling) or TestName(spelling)
        words = {word for part in failed.path for word in _words(part)}
        ids = {
            test.test_id
            for word in words
            for name, test in self._by_word.get(word, ())
            if (repo is None or test.repo in (repo, None)) and covers(name, failed)
        }
        own = [i for id in ids | {test_id or ""} for i in self._by_test.get(id, ())]
        return sorted(own, key=relevance, reverse=True)


def accounting_for(incidents: list[Incident]) -> Incident | None:
    """The unresolved incident among those of a failure, if it is sure to be the failure's.

    A failure that is not spelled in full can fit namesakes. Then each of them must be unresolved.
    """
    unresolved = [incident for incident in incidents if incident.status in UNRESOLVED]
    ids = {incident.test_id for incident in unresolved}
    ended = [incident for incident in incidents if incident.test_id not in ids]
    sure = (i for i in unresolved if not any(_is_namesake(other, i) for other in ended))
    return next(sure, None)


def _is_namesake(other: Incident, incident: Incident) -> bool:
    if other.test != incident.test:
        return False
    is_shorter = covers(name_of(other.test_id or ""), name_of(incident.test_id or ""))
    return not is_shorter or len({other.repo, incident.repo} - {None}) > 1


def relevance(incident: Incident) -> tuple[bool, datetime, str]:
    return incident.status in UNRESOLVED, incident.opened_at or EARLIEST, incident.id


def _names(test: FlakyTest) -> Iterator[TestName]:
    """Its fullest name and any former ones. A shorter spelling would fit its namesakes too."""
    yield (own := name_of(test.test_id))
    for spelling in test.spellings:
        name = None if own.name in spelling else parse_name(spelling)
        if name and name.scope and not covers(name, own):
            yield name


def _words(name: str) -> list[str]:
    return _WORD.findall(name) or [name]
