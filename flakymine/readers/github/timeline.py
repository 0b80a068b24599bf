"""The events of a thread's timeline, from REST or GraphQL, with the thread or saved apart."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from flakymine.core.records import CommentKind, Message, Reference, Relation
from flakymine.readers.github.objects import (
    COMMENT_TYPES,
    actor_of,
    is_unfinished,
    items_of,
    merge_commit_of,
    read_comment,
    thread_by_url,
    thread_of,
    type_of,
)
from flakymine.readers.github.threads import (
    Actor,
    GitHubThread,
    close_reason,
    number_in_name,
    with_references,
)
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.json_fields import Fields

# A CI run, a webhook or a log line may have an `event` too.
_EVENTS = frozenset(
    """
    commented reviewed closed reopened merged committed referenced cross-referenced line-commented
    commit-commented labeled unlabeled assigned unassigned mentioned subscribed unsubscribed renamed
    locked unlocked milestoned demilestoned pinned unpinned connected disconnected transferred
    """.split()  # noqa: SIM905
)
_MERE_REFERENCES = ("referenced", "cross-referenced")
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

    thread: GitHubThread
    messages: list[Message] = field(default_factory=list)
    references: dict[Reference, None] = field(default_factory=dict)

    def add_list(self, record: Fields, name: str, kind: CommentKind = "comment") -> None:
        """Read the events or comments in a field. `kind` is for comments that tell none."""
        for item in items_of(record, name):
            self.add(item, kind)
        if is_unfinished(record, name):
            record.problems.append(self.thread.partial(f"its {name} go on in another page"))

    def add(self, item: Fields, kind: CommentKind = "comment") -> None:  # noqa: C901
        """Read one event or comment. Most kinds of event, and unknown ones, tell nothing."""
        match item.text("event") or type_of(item):
            case "commented":
                self._add_comment(item, "comment")
            case "reviewed":
                self._add_comment(item, "review")
            case "line-commented" | "PullRequestReviewThread":
                self.add_list(item, "comments", "inline")
            case "closed" | "ClosedEvent":
                self._add_closing(item)
            case "reopened" | "ReopenedEvent":
                self.messages.append(self.thread.act("reopened", actor_of(item, ("actor",))))
            case "merged" | "MergedEvent":
                self._add_merge(item)
            case "committed" | "PullRequestCommit":
                self.add_pushed_commit(item)
            case "referenced" | "ReferencedEvent":
                self._add_commit_reference(item)
            case "cross-referenced" | "CrossReferencedEvent":
                self._add_cross_reference(item)
            case "ConnectedEvent" if self.thread.kind == "pull":
                self.add_link("closes", item.child("subject"))
            case "ConnectedEvent":
                self.add_linked_pull(item.child("subject"))
            case "marked_as_duplicate" | "MarkedAsDuplicateEvent":
                self.references |= self._duplicate_marks(item)
            case "unmarked_as_duplicate" | "UnmarkedAsDuplicateEvent":
                for tie in self._duplicate_marks(item):
                    self.references.pop(tie, None)
            case name if name is None or name in COMMENT_TYPES:
                self._add_unnamed(item, kind)

    def add_link(self, relation: Relation, record: Fields) -> None:
        """Tie the thread to the thread that a record describes."""
        if not record:
            return
        other = thread_of(record, GitHubThread(self.thread.source, self.thread.repo))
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

    def _add_comment(self, item: Fields, kind: CommentKind) -> None:
        if item.has("body", "bodyText") and (message := read_comment(item, self.thread, kind)):
            self.messages.append(message)
        if item.has("comments", "replies"):
            self.add_list(item, "comments", "inline")
            self.add_list(item, "replies")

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

    def _duplicate_marks(self, item: Fields) -> dict[Reference, None]:
        # The event shows on both threads, and `add_link` passes over the side that is this one.
        marks = Timeline(self.thread)
        marks.add_link("duplicates", item.child("canonical"))
        marks.add_link("duplicated_by", item.child("duplicate"))
        return marks.references


def is_timeline_event(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(name := value.get("event"), str):
        return False
    return name in _EVENTS or "commit_url" in value or "/issues/events/" in str(value.get("url"))


def read_loose_events(events: list[Fields]) -> list[Message]:
    """Events saved apart go to the thread that each names, else to the one of their file."""
    if all(event.values["event"] in _MERE_REFERENCES for event in events):
        return []  # There is no message to carry them.
    named = [_named_thread(event) for event in events]
    fallback = _only_thread(named) or _thread_in_name(events)
    timelines: dict[tuple[str | None, str | None], Timeline] = {}
    for event, own in zip(events, named, strict=True):
        thread = own or fallback
        timelines.setdefault((thread.repo, thread.number), Timeline(thread)).add(event)
    messages = []
    for timeline in timelines.values():
        if not timeline.messages:
            continue
        if timeline.thread.number is None:
            events[0].report(
                f"{len(timeline.messages)} GitHub timeline event(s) do not name their thread; "
                "name the file after it, as in 123-timeline.json"
            )
            continue
        first, *rest = timeline.messages
        messages += [with_references(first, timeline.references), *rest]
    return messages


def _named_thread(event: Fields) -> GitHubThread | None:
    if issue := event.child("issue"):
        return thread_of(issue, GitHubThread(event.source))
    return thread_by_url(event) or next(map(thread_by_url, event.children("comments")), None)


def _only_thread(named: list[GitHubThread | None]) -> GitHubThread | None:
    threads = {(thread.repo, thread.number): thread for thread in named if thread}
    return threads.popitem()[1] if len(threads) == 1 else None


def _thread_in_name(events: list[Fields]) -> GitHubThread:
    source = events[0].source
    repos = (repo_of_url(event.text("url") or "") for event in events)
    return GitHubThread(source, next(filter(None, repos), None), number_in_name(source))
