"""Compare the markers of the files that one commit changes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from flakymine.core.records import SkipChange
from flakymine.readers.git.skips.outline import Marker, Name, Source

_REASON = re.compile(r"""["']([^"']{8,})["']""")
_MOST_SOUGHT = 200


class Revision(NamedTuple):
    """A file before and after. Where it does not exist, its text is empty."""

    path: str
    old: Source
    new: Source


@dataclass(slots=True)
class _Pair:
    """One test's markers before and after, which are None where it does not exist."""

    path: str
    name: Name
    old: list[Marker] | None
    new: list[Marker] | None
    moved_from: str | None = None

    @property
    def test(self) -> str:
        return "::".join((self.path, *self.name))

    @property
    def own_name(self) -> str:
        return self.name[-1] if self.name else self.path.rpartition("/")[2]


class Comparison(NamedTuple):
    changes: list[SkipChange]
    moves: dict[str, str]
    """The new name of each skipped test that was renamed or moved, by its former name."""


def compare_markers(revisions: Iterable[Revision]) -> Comparison:
    pairs: list[_Pair] = []
    unmarked = []
    for revision in revisions:
        if _may_change_markers(revision):
            pairs += _pair_tests(revision)
        else:
            unmarked.append(revision)
    # A skipped test that is gone may have moved to another file and lost its marker on the way.
    gone = [pair.own_name for pair in pairs if pair.old and pair.new is None][:_MOST_SOUGHT]
    for revision in unmarked:
        if any(name in revision.new.text for name in gone):
            pairs += _pair_tests(revision)
    _follow_moves(pairs)
    return Comparison(
        [change for pair in pairs for change in _compare(pair)],
        {pair.moved_from: pair.test for pair in pairs if pair.moved_from and pair.old},
    )


def _may_change_markers(revision: Revision) -> bool:
    edited = "\n".join(chain.from_iterable(revision.old.passages ^ revision.new.passages))
    return any(word in edited for word in revision.new.language.words)


def _pair_tests(revision: Revision) -> Iterator[_Pair]:
    old, new = revision.old.tests, revision.new.tests
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            yield _Pair(revision.path, name, old.get(name), new.get(name))


def _follow_moves(pairs: list[_Pair]) -> None:
    """Join a test that is gone to a new one: of the same name, or else with the same markers."""
    for key in (_same_scope, _same_name, _same_markers):
        arrivals = defaultdict(list)
        for pair in reversed(pairs):
            if pair.old is None and pair.new is not None:
                arrivals[key(pair)].append(pair)
        for pair in pairs:
            if pair.new is None and pair.old is not None and key(pair) and arrivals.get(key(pair)):
                arrival = arrivals[key(pair)].pop()
                arrival.old, arrival.moved_from, pair.old = pair.old, pair.test, None


def _same_scope(pair: _Pair) -> object:
    return pair.path.rpartition("/")[2], pair.name


def _same_name(pair: _Pair) -> object:
    return pair.own_name


def _same_markers(pair: _Pair) -> object:
    return tuple(pair.old or pair.new or ())


def _compare(pair: _Pair) -> Iterator[SkipChange]:
    """A marker that is only reworded, or narrowed to some runs for the same reason, stays."""
    old, new = pair.old or [], pair.new or []
    added = [marker for marker in new if marker not in old]
    removed = [marker for marker in old if marker not in new]
    was_off, is_off = (any(not marker.conditional for marker in side) for side in (old, new))
    if was_off != is_off:
        marker = next(marker for marker in (added if is_off else removed) if not marker.conditional)
        reason = _REASON.search(marker.text)
        is_narrowed = was_off and reason and any(reason[1] in other.text for other in added)
        changed = [] if is_narrowed else [marker]
    elif is_off and pair.new is not None:
        changed = []
    else:
        changed = added[len(removed) :] or removed[len(added) :]
    for marker in changed:
        yield SkipChange(
            test=pair.test,
            disabled=marker in added,
            marker=marker.text,
            conditional=marker.conditional,
            deleted=pair.new is None,
        )
