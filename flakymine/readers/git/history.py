"""Turn the landings of a clone into messages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache

from flakymine.core.records import Message, Problem, Reference, SkipChange
from flakymine.readers.git.clone import Clone, describe
from flakymine.readers.git.landings import History, Landed, Landing
from flakymine.readers.git.objects import ChangedFile, Commit, Objects, UnreadableObjectError
from flakymine.readers.git.sandbox import GitError, open_sandbox
from flakymine.readers.git.skips import Revision, Source, find_skip_changes, language_of
from flakymine.readers.git.skips.standing import StandingSkips
from flakymine.readers.git.ties import split_message, tie_commit

# A clone without blobs lacks something for most commits.
_MOST_PROBLEMS_LISTED = 20
_SOURCES_KEPT = 256
_PLAIN_MERGE = re.compile(r"Merge (?:remote(?:-tracking)? )?(?:branch|commit|tag)")
_CITES_ISSUE = re.compile(r"#\d|/issues/\d|[A-Z]-\d")


def read_history(path: str, source: str) -> Iterator[Message | Problem]:
    try:
        with open_sandbox(path) as sandbox, closing(Objects(sandbox)) as objects:
            yield from _Reader(objects, describe(sandbox), source).read()
    except GitError as error:
        yield Problem(source, None, str(error))


class _Reader:
    def __init__(self, objects: Objects, clone: Clone, source: str) -> None:
        self._objects = objects
        self._clone = clone
        self._source = source
        self._history = History(objects, clone)
        self._load = lru_cache(_SOURCES_KEPT)(self._load_source)
        self._unread: dict[str, str] = {}
        self._standing = StandingSkips()

    def read(self) -> Iterator[Message | Problem]:
        landings = list(self._history.landings())
        home = self._clone.repo or _most_named_repo(landings)
        for landing in landings:
            changes = self._landed_changes(landing)
            for landed in landing.commits:
                own_changes = changes.get(landed.commit.hash, [])
                if own_changes or not _says_nothing(landed):
                    yield self._message(landed, landing.head, own_changes, home)
        yield from self._problems()

    def _landed_changes(self, landing: Landing) -> dict[str, list[SkipChange]]:
        """What the branch gained and lost, each change under the last commit that made it."""
        if landing.joins_branch_to_itself:
            return {}
        left = self._skip_changes(landing.head)
        by_commit = {}
        for commit, _ in reversed(landing.commits[:-1]):
            if left and len(commit.parents) == 1:
                made = {(change.test, change.disabled) for change in self._skip_changes(commit)}
                by_commit[commit.hash] = [c for c in left if (c.test, c.disabled) in made]
                left = [c for c in left if (c.test, c.disabled) not in made]
        return {**by_commit, landing.head.hash: left}

    def _skip_changes(self, commit: Commit) -> list[SkipChange]:
        """Against the first parent. Where that is absent, nothing is known to have changed."""
        old_tree = self._history.trees.get(commit.parents[0]) if commit.parents else None
        if commit.parents and old_tree is None:
            return []
        try:
            files = self._objects.changed_files(old_tree, commit.tree)
        except UnreadableObjectError as error:
            self._unread[commit.hash] = str(error)
            return []
        return find_skip_changes(self._revisions(commit, files))

    def _revisions(self, commit: Commit, files: list[ChangedFile]) -> Iterator[Revision]:
        for path, old, new in files:
            if language_of(path):
                try:
                    yield Revision(path, self._load(path, old), self._load(path, new))
                except UnreadableObjectError as error:
                    self._unread[commit.hash] = f"{error} ({path})"

    def _load_source(self, path: str, blob: str | None) -> Source:
        data = self._objects.read(blob, "blob") if blob else b""
        return Source(path, data.decode("utf-8-sig", errors="replace"))

    def _message(
        self, landed: Landed, head: Commit, changes: list[SkipChange], home: str | None
    ) -> Message:
        commit, pull = landed
        subject, body = split_message(commit.text)
        changes, origins = self._standing.follow(commit.hash, changes)
        references = [*tie_commit(subject, body).references]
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
            url=self._clone.web_url and f"{self._clone.web_url}/commit/{commit.hash}",
            sources=(self._source,),
            references=tuple(dict.fromkeys(references)),
            branch=self._clone.branch,
            on_default_branch=True,
            skip_changes=tuple(changes),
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
