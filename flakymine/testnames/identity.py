"""Decide which spellings, within one repository, name the same test."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.testnames import TestName, parse_name

# Folders that tests move between while they stay the same tests.
_UNTELLING = frozenset({"src", "test", "tests", "parallel", "sequential"})
_MAX_RENAMES = 50
# PyTorch makes `TestOpsCUDA.test_sort_cuda_int8` and its siblings out of `TestOps.test_sort`.
_DEVICE_CLASS = re.compile(r"(\w+?)(CPU|CUDA|XPU|MPS|META|XLA)")


@dataclass(frozen=True, slots=True)
class Identity:
    """One test. `container` is what holds it, as far as any spelling says.

    `test` keeps a generated device suffix, so it can differ between names of one test.
    """

    test_id: str
    test: str = field(compare=False)
    container: str | None


class _Key(NamedTuple):
    """What counts in a name. `test_io.py` is not the function `test_io`, hence `is_file`."""

    name: str
    is_file: bool
    scope: tuple[str, ...]


def resolve_tests(
    scope: str, names: Iterable[TestName], config: Config
) -> dict[TestName, Identity]:
    """Give each name the identity of its test. `scope` is the repository or the project key.

    A shorter spelling joins a longer one when that is the only test it can mean. If it can mean
    several, it stays a test of its own, so that it never bridges them.
    """
    aliases = _aliases(config)
    names = sorted(set(names))
    # Joining comes before renaming too, so that an alias reaches all spellings of the old name.
    fullest = _fullest([*names, *(old for renames in aliases.values() for old, _ in renames)])
    renamed = {name: _aliased(fullest[name], aliases) for name in names}
    sources = {name: _without_device(name) for name in renamed.values()}
    tests = _fullest(sources.values())
    return {
        name: _identity(scope, tests[sources[present]], present.name)
        for name, present in renamed.items()
    }


def contains(outer: TestName, inner: TestName) -> bool:
    """Whether `outer` names a file, class or target that `inner` lies in."""
    if outer.name not in inner.scope:
        return False
    around = inner.scope[: inner.scope.index(outer.name)]
    return _compatible(_telling(outer.scope), _telling(around))


def match_spelling(query: str, tests: Iterable[tuple[str, Iterable[str]]]) -> list[str]:
    """The ids of all the tests that a query can mean, given each test's id and spellings.

    The closest kind of match wins: the id itself, a spelling that the query is a part of, a shorter
    spelling, the tests inside a file or class, and last the name in another letter case.
    """
    asked = parse_name(query)
    ranked: dict[int, list[str]] = defaultdict(list)
    for test_id, spellings in tests:
        if test_id == query.strip():
            return [test_id]
        if asked is not None:
            rank = _match_rank(asked, query.strip(), test_id, list(spellings))
            if rank is not None:
                ranked[rank].append(test_id)
    return sorted(ranked[min(ranked)]) if ranked else []


def _match_rank(asked: TestName, query: str, test_id: str, spellings: list[str]) -> int | None:
    needle = asked.name.casefold()
    if not any(needle in text.casefold() or query == text for text in (test_id, *spellings)):
        return None
    *outer, name = test_id.removesuffix("::*").split("::")[1:] or [test_id]
    own = TestName(name, tuple(outer))
    known = [own, *filter(None, map(parse_name, spellings))]
    scopes = [_telling(test.scope) for test in known if test.name == asked.name]
    scope = _telling(asked.scope)
    if query in spellings or any(_fits(scope, other) for other in scopes):
        return 0
    if scopes and all(_fits(other, scope) for other in scopes):
        return 1
    if any(contains(asked, test) for test in known):
        return 2
    return 3 if name.casefold() == needle and _fits(scope, _telling(own.scope)) else None


def _telling(scope: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part for part in scope if part not in _UNTELLING)


def _key(name: TestName) -> _Key:
    # Jenkins shows a phrase with an underscore for each space and sign.
    word = re.sub(r"\W", "_", name.name.rstrip(".")) if " " in name.name else name.name
    return _Key(word, name.is_container and word.startswith("test"), _telling(name.scope))


def _without_device(name: TestName) -> TestName:
    generated = _DEVICE_CLASS.fullmatch(name.scope[-1]) if name.scope else None
    if generated is None:
        return name
    stem = f"{name.name}_".rpartition(f"_{generated[2].lower()}_")[0]
    return TestName(stem, (*name.scope[:-1], generated[1])) if stem else name


def _fits(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whether `short` is `long` with parts left out, or cut to their initials as in `o.a.s`."""
    remaining = iter(long)
    return all(any(part in (other, other[:1]) for other in remaining) for part in short)


def _compatible(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return _fits(one, other) or _fits(other, one)


class _Candidates:
    """The distinct tests found so far, indexed so that a common method name stays cheap."""

    def __init__(self) -> None:
        self._index: dict[tuple[str, bool, str | None], list[_Key]] = defaultdict(list)

    def add(self, key: _Key) -> None:
        for part in {None, *key.scope, *(part[:1] for part in key.scope)}:
            self._index[key.name, key.is_file, part].append(key)

    def fitting(self, key: _Key) -> Iterator[_Key]:
        lists = (self._index.get((key.name, key.is_file, part), []) for part in (None, *key.scope))
        return (other for other in min(lists, key=len) if _fits(key.scope, other.scope))


def _fullest(names: Iterable[TestName]) -> dict[TestName, TestName]:
    """Map each name to the fullest name of its test."""
    keys = {name: _key(name) for name in names}
    written: dict[_Key, TestName] = {}
    for name in sorted(keys, key=lambda name: (-len(name.scope), name)):
        written.setdefault(keys[name], name)
    candidates = _Candidates()
    fullest = {}
    for key in sorted(written, key=_longest_first):
        fitting = list(islice(candidates.fitting(key), 2))
        if not fitting and not key.scope:
            # A bare `test_io` that is no known function is the file of that name.
            fitting = list(islice(candidates.fitting(key._replace(is_file=True)), 2))
        if not fitting:
            candidates.add(key)
        fullest[key] = fitting[0] if len(fitting) == 1 else key
    return {name: written[fullest[key]] for name, key in keys.items()}


def _longest_first(key: _Key) -> tuple[int, int, bool, _Key]:
    return -len(key.scope), -sum(map(len, key.scope)), not key.is_file, key


def _identity(scope: str, fullest: TestName, test: str) -> Identity:
    key = _key(fullest)
    test_id = "::".join((scope, *key.scope, fullest.name, *(["*"] if key.is_file else [])))
    return Identity(test_id, test, "/".join(fullest.scope) or None)


_Aliases = dict[str, list[tuple[TestName, TestName]]]


def _aliases(config: Config) -> _Aliases:
    """The user's renames by old name, the most specific first."""
    aliases: _Aliases = defaultdict(list)
    for spellings in sorted(config.test_aliases.items(), key=lambda pair: (-len(pair[0]), pair)):
        old, new = map(parse_name, spellings)
        if old is None or new is None:
            raise FlakymineError(
                f"the test alias {spellings[0]!r} = {spellings[1]!r} names no test"
            )
        aliases[old.name].append((old, new))
    return aliases


def _aliased(name: TestName, aliases: _Aliases) -> TestName:
    """Follow renames to their end. Names that are aliases of each other all end at the least."""
    seen: list[TestName] = []
    while name not in seen and len(seen) < _MAX_RENAMES:
        seen.append(name)
        name = _renamed(name, aliases)
    return min(seen[seen.index(name) :]) if name in seen else name


def _renamed(name: TestName, aliases: _Aliases) -> TestName:
    """Apply one alias: of the test itself, or of a class or file around it."""
    path = name.path
    for depth in reversed(range(len(path))):
        for old, new in aliases.get(path[depth], ()):
            asked, given = _telling(old.scope), _telling(path[:depth])
            is_holder = depth < len(name.scope)
            if _fits(asked, given) or (is_holder and _fits(given, asked)):
                stays = new.scope in ((), old.scope) or _fits(new.scope, path[:depth])
                around = path[:depth] if stays else new.scope
                present = (*around, new.name, *path[depth + 1 :])
                return TestName(present[-1], present[:-1], name.is_container, name.variant)
    return name
