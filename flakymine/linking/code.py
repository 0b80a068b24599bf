"""Check the tests against the last commit of their clone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from flakymine.core.checkouts import Checkout, SkipLine, StandingSkip, TestFile
from flakymine.core.incidents import FlakyTest
from flakymine.core.periods import EARLIEST
from flakymine.linking.episodes import Episode
from flakymine.linking.steps import Step
from flakymine.linking.threads import Subject, is_dated
from flakymine.testnames import TestName


class _Tree:
    """One checkout, indexed by the names of its tests."""

    def __init__(self, checkout: Checkout) -> None:
        self.committed_at = checkout.committed_at or EARLIEST
        self.by_path = {file.path: file for file in checkout.files}
        self.is_legible = 2 * sum(bool(file.names) for file in checkout.files) > len(checkout.files)
        """Most of its tests are in a language that is read, so one that is not found is gone."""
        self.markers = {skip.test: skip for skip in checkout.skips}
        self._marked = {(skip.file, "".join(skip.names[-1:])): skip for skip in checkout.skips}
        self._files: dict[str, list[TestFile]] = defaultdict(list)
        for file in checkout.files:
            for name in {*file.names, _stem(file.path)}:
                self._files[name].append(file)
        self.lines: dict[str, list[SkipLine]] = defaultdict(list)
        self._listed: dict[str, SkipLine] = {}
        for line in checkout.skip_lines:
            self.lines[line.commit].append(line)
            self._listed |= dict.fromkeys(line.words if line.line else (), line)

    def files_of(self, test: TestName) -> list[TestFile]:
        """The files that define the test, and have most of the names around it.

        In a language whose tests are not read, that is the file named like the test's class.
        """
        holders = self._files.get("".join(test.scope[-1:]), ())
        files = self._files.get(test.name) or [file for file in holders if not file.names]
        fits = [
            sum(part in file.names or part in _parts(file.path) for part in test.scope)
            for file in files
        ]
        best = max(fits, default=0)
        return [file for file, fit in zip(files, fits, strict=True) if fit == best]

    def skip_of(self, test: TestName) -> StandingSkip | SkipLine | None:
        """The marker on a test that is known by name, or on its class or file, or its exclusion."""
        places = (
            (file.path, name) for file in self.files_of(test) for name in (*test.path[::-1], "")
        )
        return next(filter(None, map(self._marked.get, places)), self._listed.get(test.name))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _parts(path: str) -> list[str]:
    return [*path.split("/"), _stem(path)]


class Code:
    """The newest checkout of each repository."""

    def __init__(self, checkouts: Sequence[Checkout], subjects: dict[str, Subject]) -> None:
        ordered = sorted(checkouts, key=lambda one: (one.committed_at or EARLIEST, one.commit))
        newest = {checkout.repo: checkout for checkout in ordered}
        self._trees = {repo: _Tree(checkout) for repo, checkout in newest.items()}
        self._subjects = subjects
        self._standing: dict[str | None, StandingSkip | SkipLine] = {}

    def check_skips(self, episodes: Iterable[Episode]) -> None:
        """End the incidents whose tests are no longer skipped. Nothing says since when."""
        for episode in episodes:
            step = episode.skip or episode.steps[0]
            tree = self._trees.get(step.thread.repo)
            if episode.status != "disabled" or tree is None or step.thread.title.disables:
                continue
            if is_dated(step.time) and step.time > tree.committed_at:
                continue
            if reason := self._why_ended(episode.test_id, step, tree):
                episode.end("fixed" if episode.fixes else "closed", None, reason)

    def _why_ended(self, key: str | None, step: Step, tree: _Tree) -> str | None:
        """None if the skip stands, or if the code cannot tell."""
        subject = self._subjects.get(key or "")
        test = subject.name if subject else None
        files = tree.files_of(test) if test else []
        # Not every language's phrases are read.
        is_gone = test is not None and tree.is_legible and not files and " " not in test.name
        standing: StandingSkip | SkipLine | None
        if marked := step.thread.marked.get("test_disabled", {}).get(key or ""):
            standing = tree.markers.get(marked[0].change.test)
            if standing and subject and standing.names:
                identity = subject.identity
                if standing.names[-1] != marked[0].change.test.rpartition("::")[2]:
                    identity = replace(identity, test=standing.names[-1])
                self._subjects[identity.test_id] = subject._replace(identity=identity)
        elif lines := list(_lines_for(test, step, tree)):
            left = [line for line in lines if line.line]
            standing = left[0] if 2 * len(left) > len(lines) and not is_gone else None
        elif test and (is_gone or any(file.names for file in files)):
            standing = None if is_gone else tree.skip_of(test)
        elif test is None and tree.is_legible and step.note.message.action == "committed":
            return "the code shows no skip for it"
        else:
            return None
        if standing is None:
            return "the test is gone from the code" if is_gone else "its skip is gone from the code"
        self._standing[key] = standing
        return None

    def locate(self, test: FlakyTest) -> FlakyTest:
        """The test with its file and owners, if only one file can be meant, and its skip."""
        if (tree := self._trees.get(test.repo)) is None:
            return test
        files = tree.files_of(self._subjects[test.test_id].name)
        skip = self._standing.get(test.test_id)
        if isinstance(skip, StandingSkip):
            files = [tree.by_path[skip.file]]
        if len(files) == 1:
            test = replace(test, file=files[0].path, owners=files[0].owners)
        if skip:
            test = replace(test, file=skip.file, skip_line=skip.line, skip_commit=skip.commit)
        return test


def _lines_for(test: TestName | None, step: Step, tree: _Tree) -> Iterator[SkipLine]:
    """The lines that a skip without a marker added: those that name the test, else all."""
    for note in step.thread.landings:
        lines = tree.lines.get(note.message.commit or "", [])
        yield from [line for line in lines if test and test.name in line.words] or lines
