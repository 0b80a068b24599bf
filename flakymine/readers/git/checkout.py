"""Read what the tip of a clone holds."""

from __future__ import annotations

from collections.abc import Iterator

from flakymine.core.checkouts import Checkout, StandingSkip, TestFile
from flakymine.readers.git.clone import Clone
from flakymine.readers.git.diffs import read_source
from flakymine.readers.git.objects import Commit, Objects, UnreadableObjectError
from flakymine.readers.git.owners import read_owners
from flakymine.readers.git.skips import is_test_file, language_of
from flakymine.readers.git.skips.outline import Marker, Name
from flakymine.readers.git.skips.standing import StandingSkips


def read_checkout(
    objects: Objects, clone: Clone, tip: Commit, standing: StandingSkips
) -> Checkout | None:
    """None if a part is missing, since its skips would seem to have ended."""
    files: list[TestFile] = []
    skips: list[StandingSkip] = []
    try:
        blobs = {path: blob for path, _, blob in objects.changed_files(None, tip.tree) if blob}
        owners = read_owners(blobs, lambda path: objects.read(blobs[path], "blob"), clone.host)
        for path in filter(is_test_file, blobs):
            tests = read_source(objects, path, blobs[path]).tests if language_of(path) else {}
            names = dict.fromkeys(part for name in tests for part in name)
            files.append(TestFile(path, tuple(names), owners.of(path)))
            skips += _skips(path, tests, standing)
    except UnreadableObjectError:
        return None
    return Checkout(
        repo=clone.repo,
        commit=tip.hash,
        committed_at=tip.committed_at,
        files=tuple(files),
        skips=tuple(skips),
    )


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
