"""Read what the tip of a clone holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from flakymine.core.checkouts import Checkout, SkipLine, StandingSkip, TestFile
from flakymine.readers.git.clone import Clone
from flakymine.readers.git.diffs import read_lines, read_source
from flakymine.readers.git.objects import Commit, Objects
from flakymine.readers.git.owners import read_owners
from flakymine.readers.git.skips import is_test_file, language_of
from flakymine.readers.git.skips.outline import Marker, Name
from flakymine.readers.git.skips.standing import StandingSkips

_WORD = re.compile(r"\w[\w-]{2,200}")
_MOST_WORDS = 30


def read_checkout(
    objects: Objects,
    clone: Clone,
    tip: Commit,
    standing: StandingSkips,
    added: Mapping[str, list[tuple[str, str]]],
) -> Checkout:
    """`added` has, by file, the commit and the text of each line that may be a skip."""
    blobs = {path: blob for path, _, blob in objects.changed_files(None, tip.tree) if blob}
    owners = read_owners(blobs, lambda path: objects.read(blobs[path], "blob"), clone.host)
    files: list[TestFile] = []
    skips: list[StandingSkip] = []
    for path in filter(is_test_file, blobs):
        tests = read_source(objects, path, blobs[path]).tests if language_of(path) else {}
        names = dict.fromkeys(part for name in tests for part in name)
        files.append(TestFile(path, tuple(names), owners.of(path)))
        skips += _skips(path, tests, standing)
    return Checkout(
        repo=clone.repo,
        commit=tip.hash,
        committed_at=tip.committed_at,
        files=tuple(files),
        skips=tuple(skips),
        skip_lines=tuple(_skip_lines(objects, blobs, added)),
    )


def _skip_lines(
    objects: Objects, blobs: Mapping[str, str], added: Mapping[str, list[tuple[str, str]]]
) -> Iterator[SkipLine]:
    """A file that is gone is looked for under its name in another folder."""
    namesakes = {path.rpartition("/")[2]: path for path in blobs}
    for path, lines in added.items():
        file = path if path in blobs else namesakes.get(path.rpartition("/")[2], path)
        numbers = read_lines(objects, blobs.get(file))
        for commit, text in lines:
            words = tuple(_WORD.findall(text)[:_MOST_WORDS])
            yield SkipLine(commit=commit, file=file, line=numbers.get(text), words=words)


def _skips(
    path: str, tests: dict[Name, list[Marker]], standing: StandingSkips
) -> Iterator[StandingSkip]:
    for name, markers in tests.items():
        if markers:
            test = "::".join((path, *name))
            origin = standing.origin_of(test)
            added = origin.change.marker if origin else None
            marker = min(markers, key=lambda one: (one.text != added, one.conditional))
            yield StandingSkip(
                test=origin.change.test if origin else test,
                file=path,
                names=name,
                line=marker.line,
                commit=origin.commit if origin else None,
            )
