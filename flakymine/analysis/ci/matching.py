"""Which incidents are those of a test that failed."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import cache

from flakymine.analysis.scope import UNRESOLVED, Scope, grouped
from flakymine.core.incidents import FlakyTest, Incident
from flakymine.core.periods import EARLIEST
from flakymine.core.results import signature_of
from flakymine.testnames import TestName, covers, name_of, parse_name

_WORD = re.compile(r"[^\W_]+")
_NODE = re.compile(r"\b(\w+)\.py::")


class Incidents:
    """Those that turned out to be real failures never match."""

    def __init__(
        self, scope: Scope, incidents: Iterable[Incident], ran: Collection[str] = ()
    ) -> None:
        """`ran` is the tests of the build, which show whether a short name can mean several."""
        flaky = (incident for incident in incidents if incident.status != "not_flaky")
        self._by_test = grouped(flaky, lambda incident: incident.test_id)
        self._by_word: dict[str, list[tuple[TestName, FlakyTest]]] = defaultdict(list)
        for test in scope.tests:
            for name in _names(test) if test.test_id in self._by_test else ():
                self._by_word[max(_words(name.name), key=len)].append((name, test))
        self._called = cache(lambda name: _tests_called(name, ran))
        building = os.environ.get("GITHUB_REPOSITORY", "").lower()
        self._repo = building if building in scope.projects else None

    def of(self, spelling: str, repo: str | None, test_id: str | None = None) -> list[Incident]:
        """The incidents of that very test, or of its class or file. The most telling is first."""
        failed, repo = parse_name(spelling) or TestName(spelling), repo or self._repo
        words = {word for part in failed.path for word in _words(part)}
        ids = {
            test.test_id
            for word in words
            for name, test in self._by_word.get(word, ())
            if (repo is None or test.repo in (repo, None))
            and covers(name, failed)
            and not self._is_ambiguous(name, failed)
            and not _is_other_node(test, spelling, failed)
            and not _is_other_subtest(test, failed)
        }
        own = [i for id in ids | {test_id or ""} for i in self._by_test.get(id, ())]
        return sorted(own, key=relevance, reverse=True)

    def _is_ambiguous(self, known: TestName, failed: TestName) -> bool:
        others = (other for other in self._called(known.name) if not covers(other, failed))
        return known.name == failed.name and any(covers(known, other) for other in others)


def accounting_for(incidents: list[Incident], least: float) -> Incident | None:
    """The unresolved incident among those of a failure, if it is sure to be the failure's.

    A failure that is not spelled in full can fit namesakes. Then each of them must be unresolved.
    An incident with less confidence than `least` excuses nothing.
    """
    unresolved = [i for i in incidents if i.status in UNRESOLVED and i.confidence >= least]
    ids = {incident.test_id for incident in unresolved}
    ended = [incident for incident in incidents if incident.test_id not in ids]
    sure = (i for i in unresolved if not any(_is_namesake(other, i) for other in ended))
    return next(sure, None)


def _tests_called(name: str, spellings: Iterable[str]) -> set[TestName]:
    tests = (parse_name(spelling) for spelling in spellings if name in spelling)
    return {TestName(name, test.scope) for test in tests if test and test.name == name}


def _is_other_node(test: FlakyTest, spelling: str, failed: TestName) -> bool:
    """A node id of pytest leaves out no class, and no folder between its first and its file."""
    known = name_of(test.test_id)
    nodes = [
        name.path
        for each in test.spellings
        if _file_of(each) in failed.scope and (name := parse_name(each)) and name.name == known.name
    ]
    if nodes and known.name in failed.path:
        path = failed.path
        path = path if known.name == failed.name else path[: path.index(known.name) + 1]
        return not any(node[-len(path) :] == path[-len(node) :] for node in nodes)
    is_method = known.name == failed.name and "".join(known.scope[-1:])[:1].isupper()
    return is_method and _file_of(spelling) in failed.scope[-1:]


def _file_of(spelling: str) -> str | None:
    node = _NODE.search(spelling)
    return node and node[1]


def _is_other_subtest(test: FlakyTest, failed: TestName) -> bool:
    """Go's subtests are often whole tests. They count apart if the talk names only some."""
    if not (failed.variant and all(f"{failed.name}/" in each for each in test.spellings)):
        return False
    own = f"{signature_of(failed.variant)}/"
    named = (f"{signature_of(variant)}/" for variant in test.variants)
    return not any(own.startswith(each) or each.startswith(own) for each in named)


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
