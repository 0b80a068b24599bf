"""Check the tests against the last commit of their clone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from flakymine.core.checkouts import Checkout, StandingSkip, TestFile
from flakymine.core.incidents import FlakyTest
from flakymine.core.periods import EARLIEST
from flakymine.linking.episodes import Episode
from flakymine.linking.threads import Subject, is_dated


class _Tree:
    """One checkout, indexed by the names of its tests."""

    def __init__(self, checkout: Checkout) -> None:
        self.committed_at = checkout.committed_at
        self.by_path = {file.path: file for file in checkout.files}
        self.skips = {skip.test: skip for skip in checkout.skips}
        self._files: dict[str, list[TestFile]] = defaultdict(list)
        self._skips: dict[str, list[StandingSkip]] = defaultdict(list)
        for file in checkout.files:
            for name in {*file.names, _stem(file.path)}:
                self._files[name].append(file)
        for skip in checkout.skips:
            path, *names = skip.test.split("::")
            self._skips[names[-1] if names else _stem(path)].append(skip)

    def files_of(self, subject: Subject) -> list[TestFile]:
        """The files that define the test's name, and have most of the names around it."""
        scope = set(subject.name.scope)
        files = self._files.get(subject.name.name, [])
        fits = [
            len(scope & {*file.names, *file.path.split("/"), _stem(file.path)}) for file in files
        ]
        return [file for file, fit in zip(files, fits, strict=True) if fit == max(fits)]

    def skip_of(self, subject: Subject) -> StandingSkip | None:
        """The marker on a test that is known by name only, or on the class or file around it."""
        paths = {file.path for file in self.files_of(subject)}
        around = (skip for name in subject.name.path[::-1] for skip in self._skips.get(name, ()))
        return next((skip for skip in around if skip.file in paths), None)


def _stem(path: str) -> str:
    return PurePosixPath(path).name.partition(".")[0]


class Code:
    """The newest checkout of each repository."""

    def __init__(self, checkouts: Sequence[Checkout]) -> None:
        ordered = sorted(checkouts, key=lambda one: (one.committed_at or EARLIEST, one.commit))
        newest = {checkout.repo: checkout for checkout in ordered}
        self._trees = {repo: _Tree(checkout) for repo, checkout in newest.items()}
        self._standing: dict[str, StandingSkip] = {}

    def end_vanished_skips(
        self, episodes: Iterable[Episode], subjects: Mapping[str, Subject]
    ) -> None:
        """End the incidents whose tests are no longer skipped. Nothing says since when."""
        for episode in episodes:
            step, subject = episode.skip, subjects.get(episode.test_id or "")
            if not (episode.status == "disabled" and step and subject):
                continue
            tree = self._trees.get(subject.repo)
            if tree is None or (
                is_dated(step.time) and step.time > (tree.committed_at or EARLIEST)
            ):
                continue
            key = subject.identity.test_id
            marked = step.thread.marked.get("test_disabled", {}).get(key)
            standing = tree.skips.get(marked[0].change.test) if marked else tree.skip_of(subject)
            if standing:
                self._standing[key] = standing
            elif marked:
                is_there = bool(tree.files_of(subject))
                reason = "its skip marker is gone" if is_there else "the test is gone from the code"
                episode.end("fixed" if episode.fixes else "closed", None, reason)

    def locate(self, test: FlakyTest, subjects: Mapping[str, Subject]) -> FlakyTest:
        """The test with its file and owners, if only one file can be meant, and its skip marker."""
        if (tree := self._trees.get(test.repo)) is None:
            return test
        if skip := self._standing.get(test.test_id):
            test = replace(test, skip_line=skip.line, skip_commit=skip.commit)
        files = [tree.by_path[skip.file]] if skip else tree.files_of(subjects[test.test_id])
        return (
            replace(test, file=files[0].path, owners=files[0].owners) if len(files) == 1 else test
        )
