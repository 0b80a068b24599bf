"""What each commit changes: files, tests and skip markers. Each batch is read on its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flakymine.core.decoding import decode
from flakymine.core.records import SkipChange
from flakymine.readers.git.landings import Landing
from flakymine.readers.git.objects import ChangedFile, Objects, UnreadableObjectError
from flakymine.readers.git.sandbox import open_sandbox
from flakymine.readers.git.skips import Revision, Source, compare_markers, language_of
from flakymine.readers.git.skips.edits import edited_tests

_SOURCES_KEPT = 128
_MOST_FILES_LISTED = 100
_MOST_FILES_OF_SKIP = 5
_MOST_LINES_OF_SKIP = 30
_SKIP_SUBJECT = re.compile(
    r".{0,200}?\b(?:disabl|skip|ignor|mut(?:e|ing)|exclud|quarantin|xfail|sickbay|mark"
    r"|(?:black|block|deny)list|comment\w* out|turn\w* off)",
    re.IGNORECASE,
)


class Trees(NamedTuple):
    """A commit's tree and its first parent's, which is None for a first commit."""

    commit: str
    old: str | None
    new: str
    stands_alone: bool
    """It is in no pull request, whose merge would stand for it."""
    tells_of_skip: bool


@dataclass(slots=True)
class Diff:
    files: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    skips: list[SkipChange] = field(default_factory=list)
    moves: dict[str, str] = field(default_factory=dict)
    added: list[tuple[str, str]] = field(default_factory=list)
    """The files and lines that are new, if it tells of a skip and changes no marker."""
    unread: str | None = None
    """Why some of it could not be read."""


def trees_to_compare(landing: Landing, trees: Mapping[str, str]) -> list[Trees]:
    """The head, then the commits that it merged, newest first. Not those whose parent is absent."""
    head = landing.head
    if landing.joins_branch_to_itself or (head.parents and head.parents[0] not in trees):
        return []
    return [
        Trees(
            commit.hash,
            trees[commit.parents[0]] if commit.parents else None,
            commit.tree,
            stands_alone=pull is None,
            tells_of_skip=_SKIP_SUBJECT.match(commit.text) is not None,
        )
        for commit, pull in reversed(landing.commits)
        if commit is head or (len(commit.parents) == 1 and commit.parents[0] in trees)
    ]


def read_diffs(path: str, landings: Sequence[Sequence[Trees]]) -> list[dict[str, Diff]]:
    """For each landing, the diffs of its commits by hash."""
    with open_sandbox(path) as sandbox, closing(Objects(sandbox)) as objects:
        return list(map(_Differ(objects).of_landing, landings))


def read_source(objects: Objects, path: str, blob: str | None) -> Source:
    return Source(path, decode(objects.read(blob, "blob")).removeprefix("\ufeff") if blob else "")


def read_lines(objects: Objects, blob: str | None) -> dict[str, int]:
    """The lines of a text file without their indentation, each with its number."""
    data = objects.read(blob, "blob") if blob else b""
    lines = [] if b"\0" in data else decode(data).split("\n")
    return {line.strip(): number for number, line in enumerate(lines, 1) if line.strip()}


class _Differ:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._source = lru_cache(_SOURCES_KEPT)(lambda *file: read_source(objects, *file))

    def of_landing(self, commits: Sequence[Trees]) -> dict[str, Diff]:
        """The markers that the branch gained and lost go to the last commit that changed them."""
        if not commits:
            return {}
        whole = self._diff(commits[0])
        diffs = {commits[0].commit: whole}
        for trees in commits[1:]:
            if whole.skips or trees.stands_alone or trees.tells_of_skip:
                own = diffs[trees.commit] = self._diff(trees)
                made = {(change.test, change.disabled) for change in own.skips}
                own.skips = [one for one in whole.skips if (one.test, one.disabled) in made]
                whole.skips = [one for one in whole.skips if (one.test, one.disabled) not in made]
        return diffs

    def _diff(self, trees: Trees) -> Diff:
        try:
            files = self._objects.changed_files(trees.old, trees.new)
        except UnreadableObjectError as error:
            return Diff(unread=str(error))
        revisions, unread = [], None
        for path, old, new in files:
            try:
                if language_of(path):
                    revisions.append(
                        Revision(path, self._source(path, old), self._source(path, new))
                    )
            except UnreadableObjectError as error:
                unread = f"{error} ({path})"
        paths = tuple(file.path for file in files[:_MOST_FILES_LISTED])
        diff = Diff(paths, edited_tests(revisions), *compare_markers(revisions), unread=unread)
        if trees.tells_of_skip and not diff.skips and len(files) <= _MOST_FILES_OF_SKIP:
            with suppress(UnreadableObjectError):
                diff.added += islice(self._added_lines(files), _MOST_LINES_OF_SKIP)
        return diff

    def _added_lines(self, files: list[ChangedFile]) -> Iterator[tuple[str, str]]:
        for path, old, new in files:
            before, after = (read_lines(self._objects, blob) for blob in (old, new))
            yield from ((path, line) for line in after if line not in before)
