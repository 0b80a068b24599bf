"""The events of a thread's timeline, from REST or GraphQL."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from flakymine.core.records import CommentKind, Message, Reference, Relation
from flakymine.readers.github.objects import (
    COMMENT_TYPES,
    actor_of,
    is_unfinished,
    items_of,
    merge_commit_of,
    read_comment,
    thread_of,
    type_of,
)
from flakymine.readers.github.threads import Actor, Thread, close_reason
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.json_fields import Fields

_RERUN_SUBJECT = re.compile(
    r"(?:\[?(?:ci|chore|empty)\]?:? )?(?:(?:empty|dummy) commit (?:to|for) )?"
    r"(?:(?:re-?)?(?:trigger|kick|poke)|re-?(?:run|start|try|test))(?:ing)?"
    r"(?: the)? (?:ci|builds?|tests?|checks|jenkins|travis|pipeline)(?: again)?[.!]?"
    r"|re-?trigger[.!]?",
    re.IGNORECASE,
)


def only_reruns_ci(subject: str) -> bool:
    """Whether a commit was pushed just to start CI again, which makes it a remark in its thread."""
    return _RERUN_SUBJECT.fullmatch(subject.strip()) is not None


@dataclass(slots=True)
class Timeline:
    """Gathers one thread's messages, and its ties to other threads and to commits."""

    thread: Thread
    messages: list[Message] = field(default_factory=list)
    references: dict[Reference, None] = field(default_factory=dict)

    def add_list(self, record: Fields, name: str, kind: CommentKind = "comment") -> None:
        """Read the events or comments in a field. `kind` is for comments that tell none."""
        for item in items_of(record, name):
            self.add(item, kind)
        if is_unfinished(record, name):
            record.problems.append(self.thread.partial(f"its {name} go on in another page"))

    def add(self, item: Fields, kind: CommentKind = "comment") -> None:
        """Read one event or comment. Most kinds of event, and unknown ones, tell nothing."""
        name = item.text("event") or type_of(item)
        if name is None or name in COMMENT_TYPES:
            self._add_unnamed(item, kind)
        elif handler := _HANDLERS.get(name):
            handler(self, item)

    def add_link(self, relation: Relation, record: Fields) -> None:
        """Tie the thread to the thread that a record describes."""
        if not record:
            return
        other = thread_of(record, Thread(self.thread.source, self.thread.repo))
        if other.number and not self.thread.is_same(other):
            self.references[self.thread.reference(relation, other)] = None

    def add_linked_pull(self, pull: Fields) -> None:
        """A pull request that is set to close this issue has done so only once it is merged."""
        self.add_link("closed_by" if pull.text("state") == "MERGED" else "mentions", pull)

    def add_pushed_commit(self, item: Fields) -> None:
        commit = item.child("commit") or item
        subject = (commit.text("message", "messageHeadline") or "").partition("\n")[0]
        if only_reruns_ci(subject):
            author = commit.child("author") or next(iter(items_of(commit, "authors")), commit)
            time = commit.time("committedDate") or commit.child("committer").time("date")
            actor = Actor(author.text("name"), time)
            self.messages.append(self.thread.act("commented", actor, subject))

    def _add_unnamed(self, item: Fields, kind: CommentKind) -> None:
        # A GraphQL query need not ask for the type, so the fields must tell it.
        if item.has("closer"):
            self._add_closing(item)
        elif item.has("source"):
            self._add_cross_reference(item)
        elif item.has("body", "bodyText", "comments"):
            self._add_comment(item, kind)
        elif item.has("text", "content", "comment"):
            item.report("a GitHub comment has no field `body`; rename the one with its text")

    def _add_comment(self, item: Fields, kind: CommentKind = "comment") -> None:
        if item.has("body", "bodyText") and (message := read_comment(item, self.thread, kind)):
            self.messages.append(message)
        if item.has("comments", "replies"):
            self._add_inline_comments(item)
            self.add_list(item, "replies")

    def _add_inline_comments(self, item: Fields) -> None:
        self.add_list(item, "comments", "inline")

    def _add_closing(self, item: Fields) -> None:
        closer = item.child("closer")
        commit = item.text("commit_id") or closer.text("oid") or merge_commit_of(closer)
        ties = Timeline(self.thread)
        ties.add_link("closed_by", closer)
        ties.add_link("duplicates", item.child("duplicateOf"))
        repo = repo_of_url(item.text("commit_url") or "")
        if commit and repo not in (None, self.thread.repo):
            ties.references[Reference("closed_by", commit=commit, repo=repo)] = None
        self.messages.append(
            replace(
                self.thread.act("closed", actor_of(item, ("actor",))),
                commit=commit,
                close_reason=close_reason(item.text("state_reason", "stateReason")),
                references=tuple(ties.references),
            )
        )

    def _add_reopening(self, item: Fields) -> None:
        self.messages.append(self.thread.act("reopened", actor_of(item, ("actor",))))

    def _add_merge(self, item: Fields) -> None:
        self.messages.append(
            replace(
                self.thread.act("merged", actor_of(item, ("actor",))),
                thread_kind="pull",
                commit=item.text("commit_id") or item.child("commit").text("oid"),
                branch=item.text("mergeRefName"),
            )
        )

    def _add_commit_reference(self, item: Fields) -> None:
        if item.holds("commit", dict):
            sha, url = item.child("commit").text("oid"), item.child("commit").text("url")
        else:
            sha, url = item.text("commit_id", "commit"), item.text("commit_url")
        repo = repo_of_url(url or "")
        # Every fork that copies a commit refers to the thread anew.
        if sha and repo in (None, self.thread.repo) and not item.flag("isCrossRepository"):
            self.references[Reference("mentions", commit=sha)] = None

    def _add_cross_reference(self, item: Fields) -> None:
        source = item.child("innerSource", "source")
        if item.flag("willCloseTarget"):
            self.add_linked_pull(source)
        else:
            self.add_link("mentions", source.child("issue") or source)

    def _add_connection(self, item: Fields) -> None:
        if self.thread.kind == "pull":
            self.add_link("closes", item.child("subject"))
        else:
            self.add_linked_pull(item.child("subject"))

    def _add_duplicate_mark(self, item: Fields) -> None:
        # The event shows on both threads, and `add_link` passes over the side that is this one.
        self.add_link("duplicates", item.child("canonical"))
        self.add_link("duplicated_by", item.child("duplicate"))

    def _remove_duplicate_mark(self, item: Fields) -> None:
        undone = Timeline(self.thread)
        undone._add_duplicate_mark(item)
        for tie in undone.references:
            self.references.pop(tie, None)


_HANDLERS: dict[str, Callable[[Timeline, Fields], None]] = {
    name: handler
    for names, handler in (
        (("commented",), Timeline._add_comment),
        (("reviewed",), partial(Timeline._add_comment, kind="review")),
        (("line-commented", "PullRequestReviewThread"), Timeline._add_inline_comments),
        (("closed", "ClosedEvent"), Timeline._add_closing),
        (("reopened", "ReopenedEvent"), Timeline._add_reopening),
        (("merged", "MergedEvent"), Timeline._add_merge),
        (("committed", "PullRequestCommit"), Timeline.add_pushed_commit),
        (("referenced", "ReferencedEvent"), Timeline._add_commit_reference),
        (("cross-referenced", "CrossReferencedEvent"), Timeline._add_cross_reference),
        (("ConnectedEvent",), Timeline._add_connection),
        (("marked_as_duplicate", "MarkedAsDuplicateEvent"), Timeline._add_duplicate_mark),
        (("unmarked_as_duplicate", "UnmarkedAsDuplicateEvent"), Timeline._remove_duplicate_mark),
    )
    for name in names
}
