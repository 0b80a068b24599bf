"""The skips that stand at one point of a history."""

from __future__ import annotations

from dataclasses import replace

from flakymine.core.records import SkipChange


class StandingSkips:
    """Ties an un-skip to its skip, which often is the only one to give the reason."""

    def __init__(self) -> None:
        self._skips: dict[str, tuple[str, SkipChange]] = {}

    def follow(self, commit: str, changes: list[SkipChange]) -> tuple[list[SkipChange], list[str]]:
        """A commit's changes, and the commits whose skips it ends.

        A test that moved while it was skipped keeps its former name, or its skip would never end.
        """
        named = {change.test for change in changes}
        followed, origins = [], []
        for change in changes:
            if change.disabled:
                self._skips[change.test] = commit, change
            elif standing := self._skips.pop(self._former_name(change, named), None):
                origins.append(standing[0])
                change = replace(change, test=standing[1].test)
            followed.append(change)
        return followed, origins

    def _former_name(self, ending: SkipChange, named: set[str]) -> str:
        if ending.test in self._skips:
            return ending.test
        alike = [
            test
            for test, (_, skip) in self._skips.items()
            if skip.marker == ending.marker and test not in named
            if _own_name(test) == _own_name(ending.test)
        ]
        return alike[0] if len(alike) == 1 else ending.test


def _own_name(test: str) -> str:
    return test.rpartition("::")[2].rpartition("/")[2]
