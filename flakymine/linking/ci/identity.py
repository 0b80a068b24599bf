"""Give the tests that CI ran the ids that they have in the talk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from flakymine.core.config import Config
from flakymine.core.incidents import FlakyTest
from flakymine.core.results import listed_in
from flakymine.testnames import TestName, contains, name_of, parse_name, resolve_tests


class KnownTest(NamedTuple):
    test_id: str
    test: str
    project: str | None


class Identities:
    """The tests of one repository's reports, or of the reports that name none."""

    def __init__(
        self,
        project: str | None,
        rosters: Collection[bytes],
        presumed: Collection[bytes],
        failed: Collection[str],
        discussed: Sequence[FlakyTest],
        config: Config,
    ) -> None:
        self._project, self._config = project, config
        self.spellings = set(failed)
        for roster in (*rosters, *presumed):
            self.spellings.update(listed_in(roster))
        names, apart = set(map(_name, self.spellings)), set[TestName]()
        contested = {name.name for name in _short_forms(names)}
        alike = {spelling for spelling in self.spellings if _name(spelling).name in contested}
        # `io::test_read` is no short form of `io::Gzip::test_read` if one report has both.
        for together in {frozenset(alike.intersection(listed_in(r))) for r in rosters if alike}:
            apart |= _short_forms(set(map(_name, together)))
        # Of two that are spelled alike, the project's own wins.
        ordered = sorted(discussed, key=lambda test: (test.project == project, test.test_id))
        talk = {name_of(test.test_id): test for test in ordered}
        self._tests = self._resolved(apart, talk)
        taken = {known.test_id for known in self._tests.values()}
        rest = {name: test for name, test in talk.items() if test.test_id not in taken}
        self._tests |= self._resolved(names - apart, rest)
        holders = {_name(spelling): self.of(spelling) for spelling in failed}
        holders |= {name: _known(test) for name, test in talk.items()}
        self._holders = defaultdict(list)
        for name, known in holders.items():
            self._holders[name.name].append((name, known))
        self._within: dict[TestName, list[KnownTest]] = {}

    def of(self, spelling: str) -> KnownTest:
        return self._tests[_name(spelling)]

    def around(self, spelling: str) -> list[KnownTest]:
        """The classes and files that hold it, and have themselves failed or been talked of."""
        if (name := _name(spelling)) not in self._within:
            holders = (holder for part in name.scope for holder in self._holders.get(part, ()))
            around = {known for outer, known in holders if contains(outer, name)}
            self._within[name] = sorted(around - {self.of(spelling)}, key=lambda k: k.test_id)
        return self._within[name]

    def _resolved(
        self, names: set[TestName], talk: dict[TestName, FlakyTest]
    ) -> dict[TestName, KnownTest]:
        found = resolve_tests(self._project or "", [*names, *talk], self._config) if names else {}
        by_fullness = sorted(talk.keys() & found.keys(), key=lambda name: (len(name.scope), name))
        discussed = {found[name].test_id: _known(talk[name]) for name in by_fullness}
        return {
            name: discussed.get(found[name].test_id)
            or KnownTest(found[name].test_id, found[name].test, self._project)
            for name in names
        }


def _known(test: FlakyTest) -> KnownTest:
    return KnownTest(test.test_id, test.test, test.project)


@lru_cache(maxsize=1 << 17)
def _name(spelling: str) -> TestName:
    name = parse_name(spelling) or TestName(spelling)
    return TestName(name.name, name.scope, name.is_container)


def _short_forms(names: set[TestName]) -> set[TestName]:
    """The names that would be taken for a longer one among them."""
    found = resolve_tests("", names, Config())
    depths = {
        found[name].test_id: len(name.scope) for name in sorted(names, key=lambda n: len(n.scope))
    }
    return {name for name in names if len(name.scope) < depths[found[name].test_id]}
