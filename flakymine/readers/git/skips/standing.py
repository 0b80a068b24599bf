"""The skips that stand at one point of a history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from flakymine.core.records import SkipChange


class Origin(NamedTuple):
    """The commit that skipped a test, and its change, which has the name that the test had then."""

    commit: str
    change: SkipChange


class StandingSkips:
    """Follows a skip through renames to its end, since often only the skip gives the reason."""

    def __init__(self) -> None:
        self._alike: dict[tuple[str, str], dict[str, Origin]] = defaultdict(dict)
        """By file and innermost name, then by the whole of the present name."""

    def move(self, moves: Mapping[str, str]) -> None:
        moved = {new: self._at(old).pop(self._known_as(old), None) for old, new in moves.items()}
        for test, origin in moved.items():
            if origin:
                self._at(test)[test] = origin

    def follow(self, commit: str, changes: list[SkipChange]) -> tuple[list[SkipChange], list[str]]:
        """A commit's changes, and the commits whose skips it ends.

        A test that moved while it was skipped keeps its former name, or its skip would never end.
        """
        followed, origins = [], []
        for change in changes:
            test = change.test if change.disabled else self._known_as(change.test)
            origin = self._at(test).get(test)
            # A marker for some runs neither replaces one for all runs, nor ends it.
            is_minor = origin and change.conditional and not origin.change.conditional
            if change.disabled and not is_minor:
                self._at(test)[test] = Origin(commit, change)
            elif origin and not change.disabled:
                origins.append(origin.commit)
                change = replace(change, test=origin.change.test)
                if not is_minor:
                    del self._at(test)[test]
            followed.append(change)
        return followed, origins

    def origin_of(self, test: str) -> Origin | None:
        return self._at(test).get(self._known_as(test))

    def _at(self, test: str) -> dict[str, Origin]:
        return self._alike[test.partition("::")[0], test.rpartition("::")[2]]

    def _known_as(self, test: str) -> str:
        """A class that is renamed far from any marker is not noticed at the time."""
        alike = self._at(test)
        return next(iter(alike)) if len(alike) == 1 else test
