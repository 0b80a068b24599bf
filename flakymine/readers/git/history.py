"""Turn the landings of a clone into messages."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import partial
from itertools import chain

from flakymine.core.checkouts import Checkout
from flakymine.core.records import Message, Problem, Reference
from flakymine.readers.git import Mapper
from flakymine.readers.git.checkout import read_checkout
from flakymine.readers.git.clone import Clone, describe
from flakymine.readers.git.diffs import Diff, read_diffs, trees_to_compare
from flakymine.readers.git.landings import History, Landed, Landing
from flakymine.readers.git.objects import Commit, Objects, UnreadableObjectError
from flakymine.readers.git.sandbox import GitError, open_sandbox
from flakymine.readers.git.skips.standing import StandingSkips
from flakymine.readers.git.ties import references_of, split_message

# A clone without blobs lacks something for most commits.
_MOST_PROBLEMS_LISTED = 20
_LANDINGS_A_BATCH = 1000
_PLAIN_MERGE = re.compile(r"Merge (?:remote(?:-tracking)? )?(?:branch|commit|tag)")
_CITES_ISSUE = re.compile(r"[#!]\d|/issues/\d|[A-Z]-\d")


def read_history(path: str, source: str, mapper: Mapper) -> Iterator[Message | Problem | Checkout]:
    try:
        with open_sandbox(path) as sandbox, closing(Objects(sandbox)) as objects:
            yield from _Reader(objects, describe(sandbox), source).read(path, mapper)
    except GitError as error:
        yield Problem(source, None, str(error))


class _Reader:
    def __init__(self, objects: Objects, clone: Clone, source: str) -> None:
        self._objects = objects
        self._clone = clone
        self._source = source
        self._history = History(objects, clone)
        self._unread: dict[str, str] = {}
        self._standing = StandingSkips()
        self._added: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def read(self, path: str, mapper: Mapper) -> Iterator[Message | Problem | Checkout]:
        landings = list(self._history.landings())
        home = self._clone.repo or _most_named_repo(landings)
        trees = [trees_to_compare(landing, self._history.trees) for landing in landings]
        starts = range(0, len(trees), _LANDINGS_A_BATCH)
        batches = (trees[start : start + _LANDINGS_A_BATCH] for start in starts)
        read = chain.from_iterable(mapper(partial(read_diffs, path), batches))
        for landing, diffs in zip(landings, read, strict=True):
            yield from self._messages(landing, diffs, home)
        for landing in landings[-1:]:
            with suppress(UnreadableObjectError):
                # A tip that is known only in part would seem to have lost skips, so it is left out.
                yield read_checkout(
                    self._objects, self._clone, landing.head, self._standing, self._added
                )
        yield from self._problems()

    def _messages(
        self, landing: Landing, diffs: Mapping[str, Diff], home: str | None
    ) -> Iterator[Message]:
        if whole := diffs.get(landing.head.hash):
            self._standing.move(whole.moves)
        for landed in landing.commits:
            diff = diffs.get(landed.commit.hash) or Diff()
            for path, line in diff.added:
                self._added[path].append((landed.commit.hash, line))
            if diff.unread:
                self._unread[landed.commit.hash] = diff.unread
            if diff.skips or not _says_nothing(landed):
                yield self._message(landed, landing.head, diff, home)

    def _message(self, landed: Landed, head: Commit, diff: Diff, home: str | None) -> Message:
        commit, pull = landed
        subject, body = split_message(commit.text)
        changes, origins = self._standing.follow(commit.hash, diff.skips)
        references = [*references_of(subject, body)]
        references += (Reference("mentions", commit=origin) for origin in origins)
        if pull and not pull.is_of(home):
            references.append(Reference("mentions", thread=pull.number, repo=pull.repo))
            pull = None
        return Message(
            action="committed",
            repo=self._clone.repo,
            thread=pull.number if pull else None,
            thread_kind="pull" if pull else None,
            title=subject,
            body=body,
            commit=commit.hash,
            author=commit.author,
            is_bot=(commit.author or "").endswith("[bot]"),
            created_at=head.committed_at,
            date_precision="second" if head.committed_at else "unknown",
            url=self._clone.url_of(commit.hash),
            sources=(self._source,),
            references=tuple(dict.fromkeys(references)),
            branch=self._clone.branch,
            on_default_branch=True,
            skip_changes=tuple(changes),
            changed_files=diff.files,
            changed_tests=diff.tests,
        )

    def _problems(self) -> Iterator[Problem]:
        if self._clone.shallow & self._history.trees.keys():
            reason = "a shallow clone: older commits are missing (run `git fetch --unshallow`)"
            yield Problem(self._source, None, reason)
        for name, reason in self._history.missing.items():
            yield Problem(self._source, name, f"{reason}, so the history before it is not read")
        unread = list(self._unread.items())
        for name, reason in unread[:_MOST_PROBLEMS_LISTED]:
            yield Problem(self._source, name, f"{reason}, so skip markers may be overlooked")
        if more := len(unread[_MOST_PROBLEMS_LISTED:]):
            reason = f"objects are missing for {more} more commits: clone without --filter"
            yield Problem(self._source, None, reason)


def _says_nothing(landed: Landed) -> bool:
    """Git's own words on a merge only repeat a branch's name, and would count its fix again."""
    text = landed.commit.text
    is_plain_merge = len(landed.commit.parents) > 1 and _PLAIN_MERGE.match(text) is not None
    return is_plain_merge and not _CITES_ISSUE.search(text)


def _most_named_repo(landings: list[Landing]) -> str | None:
    """Whose numbers the pull requests have, where no remote says and merges name several."""
    names = Counter(pull.repo for step in landings for _, pull in step.commits[-1:] if pull)
    return next((name for name, _ in names.most_common() if name), None)
