"""Walk a history, and say when and through which pull request each commit reached its branch."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from flakymine.readers.git.clone import Clone
from flakymine.readers.git.objects import Commit, Objects, UnreadableObjectError
from flakymine.readers.git.ties import Pull, pulls_of, split_message


class Landed(NamedTuple):
    commit: Commit
    pull: Pull | None


@dataclass(frozen=True, slots=True)
class Landing:
    """One step of the branch: a commit, after those that it merged, oldest first."""

    commits: list[Landed]
    joins_branch_to_itself: bool = False

    @property
    def head(self) -> Commit:
        return self.commits[-1].commit


class History:
    def __init__(self, objects: Objects, clone: Clone) -> None:
        self._objects = objects
        self._clone = clone
        branch = re.escape(clone.branch or "master")
        self._own_branch_merge = re.compile(
            rf"Merge (?:remote(?:-tracking)? )?branch '(?:[\w.-]+/)*{branch}'"
        )
        self.trees: dict[str, str] = {}
        """The tree of each commit met so far."""
        self.missing: dict[str, str] = {}
        """Why each commit that could not be read could not."""

    def landings(self) -> Iterator[Landing]:
        # Recursion is avoided here and below: merges nest thousands deep in old histories.
        pending: list[Commit | Landing] = [*self._new_first_parents(self._clone.tip)]
        lines = [pending]
        while lines:
            if not lines[-1]:
                lines.pop()
            elif isinstance(step := lines[-1].pop(), Landing):
                yield step
            elif len(step.parents) > 1 and self._own_branch_merge.match(step.text):
                # `git pull` puts what had landed already on the second parent's side.
                lines[-1].append(Landing([Landed(step, None)], joins_branch_to_itself=True))
                lines.append([*self._new_first_parents(step.parents[1])])
            else:
                yield Landing(self._merged_by(step))

    def _new_first_parents(self, name: str) -> list[Commit]:
        """The commits from this one back to the first that is known, newest first."""
        line = []
        while name not in self.trees and name not in self.missing:
            try:
                commit = self._objects.commit(name)
            except UnreadableObjectError as error:
                self.missing[name] = str(error)
                break
            line.append(commit)
            self.trees[name] = commit.tree
            if not commit.parents or name in self._clone.shallow:
                break
            name = commit.parents[0]
        return line

    def _merged_by(self, head: Commit) -> list[Landed]:
        """A merged commit takes the pull request of the innermost merge that names one."""
        landed = []
        pending: list[tuple[Commit, Pull | None, bool]] = [(head, None, False)]
        while pending:
            commit, outer, is_expanded = pending.pop()
            if is_expanded:
                landed.append(Landed(commit, outer))
                continue
            pulls = pulls_of(*split_message(commit.text))
            sides = () if commit.hash in self._clone.shallow else commit.parents[1:]
            own = pulls[0] if len(pulls) == 1 else None
            pending.append((commit, (own or outer) if sides else (outer or own), True))
            for side, parent in enumerate(sides):
                pull = pulls[side] if len(pulls) == len(sides) else own or outer
                pending += [(merged, pull, False) for merged in self._new_first_parents(parent)]
        return landed
