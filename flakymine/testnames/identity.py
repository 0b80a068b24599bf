"""Decide which spellings, within one repository, name the same test."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.testnames import vocabulary as words
from flakymine.testnames.finding import parse_name
from flakymine.testnames.records import Mention, TestName

# Folders that tests move between while they stay the same tests.
_UNTELLING = frozenset({"src", "test", "tests", "parallel", "sequential"})
_MODULE_VERSION = re.compile(r"v\d+")
_PLACE = re.compile(r"[a-z_][\w.-]*")
_MAX_RENAMES = 50
# No group's name ends in one of these: "never saves a draft" is not the case "saves a draft".
_MID_SENTENCE = words.word_set(
    "not never no doesn't don't can't cannot won't shouldn't should can does to and or but then"
    " still also only when if with without for on in"
)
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

    def abbreviates(self, other: _Key) -> bool:
        """Whether this is the other's scope with parts left out, for tests of one name."""
        if not _fits(self.scope, other.scope):
            return False
        # `net` and `net/http` are two of Go's packages, and neither holds the other's tests.
        own, others = _package(self), _package(other)
        return not (own and others) or own in (others, others[:1])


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
    fullest = fullest_names([*names, *(old for renames in aliases.values() for old, _ in renames)])
    renamed = {name: _aliased(fullest[name], aliases) for name in names}
    sources = {name: _without_device(name) for name in renamed.values()}
    tests = fullest_names(sources.values())
    return {
        name: _identity(scope, tests[sources[present]], present.name)
        for name, present in renamed.items()
    }


def name_of(test_id: str) -> TestName:
    """The name that an id was made of, without the folders that do not count."""
    *outer, name = test_id.removesuffix("::*").split("::")[1:] or [test_id]
    return TestName(name, tuple(outer), is_container=test_id.endswith("::*"))


def covers(known: TestName, failed: TestName) -> bool:
    """Whether `known` can be the test that failed, or the class or file that holds it."""
    fullest = _regrouped([_without_device(known), _without_device(failed)])
    one, other = (_key(fullest[_without_device(name)]) for name in (known, failed))
    is_same = one.name == other.name and (one.abbreviates(other) or other.abbreviates(one))
    return is_same or contains(known, failed)


def contains(outer: TestName, inner: TestName) -> bool:
    """Whether `outer` names a file, class or target that `inner` lies in."""
    if outer.name not in inner.scope:
        return False
    around = inner.scope[: inner.scope.index(outer.name)]
    one, other = _key(outer), _key(TestName(outer.name, around))
    return one.abbreviates(other) or other.abbreviates(one)


def innermost(mentions: Iterable[Mention]) -> list[Mention]:
    """Drop each file or class when a test inside it is named too."""
    mentions = list(mentions)
    holders = {part for mention in mentions for part in mention.test.scope}
    return [m for m in mentions if m.test.name not in holders or is_case(m.test)]


def may_be_class(test: TestName) -> bool:
    """Whether a name is a file's or a class's, or like `TestPool` may be a class's."""
    return test.is_container or words.begins_like_class(test.name)


def is_case(test: TestName) -> bool:
    """Whether a test is surely a function, even if a file or class has the same name."""
    is_placed = test.name in test.scope or any(map(words.is_class, test.scope[-1:]))
    return is_placed and not test.is_container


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
    own = name_of(test_id)
    known = [own, *filter(None, map(parse_name, spellings))]
    key = _key(asked)
    namesakes = [_key(test) for test in known if test.name == asked.name]
    if query in spellings or any(map(key.abbreviates, namesakes)):
        return 0
    if namesakes and all(other.abbreviates(key) for other in namesakes):
        return 1
    if any(contains(asked, test) for test in known):
        return 2
    return 3 if own.name.casefold() == needle and key.abbreviates(_key(own)) else None


def _telling(scope: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part for part in scope if part not in _UNTELLING)


def _key(name: TestName) -> _Key:
    # Jenkins shows a phrase with an underscore for each space and sign.
    word = re.sub(r"\W", "_", name.name.rstrip(".")) if " " in name.name else name.name
    # Runners print the groups round a phrase one by one, or run together.
    scope = tuple(word for part in _telling(name.scope) for word in part.split())
    return _Key(word, name.is_container and word.startswith("test"), scope)


def _package(key: _Key) -> str | None:
    """The innermost package of a name like `TestPool`, which is Go's function or Java's class."""
    for part in reversed(key.scope) if words.begins_like_class(key.name) else ():
        is_holder = words.is_module(part) or words.is_class(part) or part.endswith("Suite")
        if not is_holder and not _MODULE_VERSION.fullmatch(part):
            return part
    return None


def _regrouped(names: Iterable[TestName]) -> dict[TestName, TestName]:
    """Part "Kiln cools when idle" into group and case, if another spelling shows the join."""
    parted = {name: name for name in names}
    sentences = [name for name in parted if " " in name.name]
    joins: dict[str, tuple[str, ...]] = {}
    scopes: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for name in sorted(parted) if sentences else ():
        joins |= {" ".join(name.path[at:]): name.path[at:] for at in range(len(name.scope))}
        scopes[name.name].add(name.scope)
    for name in sentences:
        *groups, case = joins.get(name.name) or _parted(name.name, scopes)
        # One spelling may know only the file, and the other only the groups.
        files = scopes[case] if groups and len(scopes[case]) == 1 else ()
        file = next((one for one in files if all(map(_PLACE.fullmatch, one))), ())
        outer = name.scope or tuple(part for part in file if part not in groups)
        parted[name] = replace(name, name=case, scope=(*outer, *groups))
    return parted


def _parted(sentence: str, cases: Container[str]) -> tuple[str, ...]:
    """A sentence as its groups and the longest of the cases that it ends in, else whole."""
    parts = sentence.split(" ")
    for at in range(1, len(parts) - 2) if not sentence[0].islower() else ():
        if parts[at - 1].lower() not in _MID_SENTENCE and " ".join(parts[at:]) in cases:
            return " ".join(parts[:at]), " ".join(parts[at:])
    return (sentence,)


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


class _Candidates:
    """The distinct tests found so far, indexed so that a common method name stays cheap."""

    def __init__(self) -> None:
        self._index: dict[tuple[str, bool, str | None], list[_Key]] = defaultdict(list)

    def add(self, key: _Key) -> None:
        for part in {None, *key.scope, *(part[:1] for part in key.scope)}:
            self._index[key.name, key.is_file, part].append(key)

    def fitting(self, key: _Key) -> Iterator[_Key]:
        lists = (self._index.get((key.name, key.is_file, part), []) for part in (None, *key.scope))
        return (other for other in min(lists, key=len) if key.abbreviates(other))


def fullest_names(names: Iterable[TestName]) -> dict[TestName, TestName]:
    """Map each name to the fullest name of its test."""
    names = set(names)
    if len({name.name for name in names if " " not in name.name}) == len(names):
        return {name: name for name in names}
    regrouped = _regrouped(names)
    keys = {name: _key(parted) for name, parted in regrouped.items()}
    phrases = {keys[name].name: regrouped[name].name for name in sorted(keys) if " " in name.name}
    written: dict[_Key, TestName] = {}
    for name in sorted(keys, key=lambda name: (-len(regrouped[name].scope), name)):
        key, parted = keys[name], regrouped[name]
        written.setdefault(key, replace(parted, name=phrases.get(key.name, parted.name)))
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
    path = scope, *_telling(fullest.scope), fullest.name, *(["*"] if key.is_file else [])
    test_id = "::".join(path)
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
