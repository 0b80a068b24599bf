"""What a thread's page shows, whether it was saved as HTML or as text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from flakymine.core.records import (
    Action,
    CommentKind,
    Message,
    Problem,
    Reference,
    Relation,
    ThreadKind,
    canonical_repo,
)
from flakymine.readers.github.threads import Actor, GitHubThread, with_references
from flakymine.readers.github.urls import repo_of_url

STATE = r"Open|Draft|Merged|Closed(?: as (?:not planned|duplicate|completed))?"
HIDDEN = re.compile(
    r"\d[\d,]{0,8} (?:hidden|remaining) (?:items?|conversations?)|Load more(?:…|\.\.\.)"
)

_TAB_TITLE = re.compile(
    r"(?P<title>.{1,400}) · (?P<kind>Issue|Pull Request) #(?P<number>\d{1,10})"
    r" · (?P<repo>[\w.-]+/[\w.-]+)(?: · GitHub.*)?"
)
_EMPTY_BODY = "No description provided."
_EVENT = re.compile(
    r"(?:\S+ ){0,3}?(?:"
    r"(?P<merged>merged (?:commit (?P<sha>[0-9a-f]{7,40}) )?into (?P<branch>\S+)"
    r"|merged this pull request)"
    r"|(?P<closed>closed this(?: issue| pull request)?"
    r"(?: as (?:a )?(?P<reason>completed|not planned|duplicate))?)"
    r"|(?P<reopened>reopened this)"
    r"|(?P<duplicates>marked this (?:issue )?as a duplicate of)"
    r"|(?P<duplicated_by>marked .{1,300} as a duplicate of this)"
    r"|(?P<closes>linked an issue)"
    r"|(?P<mentions>(?:mentioned|referenced) this|This was referenced|linked a pull request"
    r"|(?:added|pushed) (?:a|\d+) commits? that referenced?s? this))"
)
_RELATIONS: tuple[Relation, ...] = ("duplicates", "duplicated_by", "closes", "mentions")
_SHOWN_THREAD = re.compile(r"(?<![\w./-])(?P<repo>[\w.-]{1,100}/[\w.-]{1,100})?#(?P<number>\d+)")
_SHOWN_COMMIT = re.compile(r"\bin (?:\S+@)?([0-9a-f]{7,40})\b")
_COMMIT_URL = re.compile(r"/commit/([0-9a-f]{40})")


def thread_in_tab_title(text: str, source: str) -> GitHubThread | None:
    """Read "Title by ann · Pull Request #12 · owner/name", as a browser's tab shows it."""
    match = _TAB_TITLE.fullmatch(text)
    if match is None:
        return None
    kind: ThreadKind = "issue" if match["kind"] == "Issue" else "pull"
    title = re.sub(r" by \S+$", "", match["title"]) if kind == "pull" else match["title"]
    return GitHubThread(source, canonical_repo(match["repo"]), match["number"], kind, title)


def branch_name(shown: str) -> str:
    """Pages put the owner before a branch, as in `apache:main`."""
    return shown.rpartition(":")[2]


@dataclass(slots=True)
class Page:
    """Gathers a page's posts and events in the order shown, which is their order in time."""

    thread: GitHubThread
    state: str = ""
    labels: list[str] = field(default_factory=list)
    assignees: list[str] = field(default_factory=list)
    branch: str | None = None
    default_branch: str | None = None
    opener: Actor = field(default_factory=Actor)
    merger: Actor = field(default_factory=Actor)
    """`opener` and `merger` are what the page's heading tells, for when the timeline does not."""
    hidden: str | None = None
    references: list[Reference] = field(default_factory=list)
    _opening: Message | None = None
    _timeline: list[Message] = field(default_factory=list)

    def add_opening(self, actor: Actor, body: str) -> None:
        is_empty = body.strip("* ") == _EMPTY_BODY
        self._opening = self.thread.act("opened", actor, "" if is_empty else body)

    def add_comment(
        self, actor: Actor, body: str, comment_id: str | None, kind: CommentKind
    ) -> None:
        self._timeline.append(self.thread.comment(actor, body, comment_id, kind))

    def add_event(self, actor: Actor, sentence: str, links: Sequence[str] = ()) -> None:
        """Read a line of the timeline, such as "ann closed this in #12", and the links in it."""
        match = _EVENT.match(sentence)
        if match is None:
            return
        if match["merged"]:
            self.branch = self.branch or (match["branch"] and branch_name(match["branch"]))
            commits = (tie.commit for tie in self._linked("mentions", links))
            self._add_act("merged", actor, commit=next(filter(None, commits), None))
        elif match["closed"]:
            self._add_closing(actor, match["reason"], sentence[match.end() :], links)
        elif match["reopened"]:
            self._add_act("reopened", actor)
        else:
            relation = next(relation for relation in _RELATIONS if match[relation])
            ties = self._linked(relation, links) or self.shown_threads(relation, sentence)
            # Every fork that copies a commit refers to the thread anew.
            self.references += [tie for tie in ties if not (tie.commit and tie.repo)]

    def shown_threads(self, relation: Relation, text: str) -> list[Reference]:
        ties = []
        for shown in _SHOWN_THREAD.finditer(text):
            repo = canonical_repo(shown["repo"]) if shown["repo"] else self.thread.repo
            other = GitHubThread(self.thread.source, repo, shown["number"])
            if not self.thread.is_same(other):
                ties.append(self.thread.reference(relation, other))
        return ties

    def result(self) -> list[Message | Problem]:
        opening = self._opening or replace(self.thread.act("opened", self.opener), truncated=True)
        opening = replace(
            with_references(opening, self.references),
            tracker_labels=tuple(dict.fromkeys(self.labels)),
            assignees=tuple(dict.fromkeys(self.assignees)),
            branch=self.branch,
        )
        self._add_stated_ending()
        messages = enumerate([opening, *map(self._with_branch, self._timeline)])
        numbered = [replace(message, sequence=index) for index, message in messages]
        if self.hidden is None:
            return [*numbered]
        return [*numbered, self.thread.partial(f"the page leaves out {self.hidden}")]

    def _add_act(self, action: Action, actor: Actor, commit: str | None = None) -> None:
        self._timeline.append(replace(self.thread.act(action, actor), commit=commit))

    def _add_closing(
        self, actor: Actor, reason: str | None, rest: str, links: Sequence[str]
    ) -> None:
        relation: Relation = "duplicates" if reason == "duplicate" else "closed_by"
        ties = self._linked(relation, links) or self.shown_threads(relation, rest)
        commit = next((tie.commit for tie in ties if tie.commit), None)
        if not ties and (abbreviated := _SHOWN_COMMIT.search(rest)):
            ties = [Reference("closed_by", commit=abbreviated[1])]
        elif commit:
            ties = [tie for tie in ties if tie.thread or tie.repo]
        closing = replace(self.thread.act("closed", actor), commit=commit, close_reason=reason)
        self._timeline.append(with_references(closing, ties))

    def _linked(self, relation: Relation, links: Sequence[str]) -> list[Reference]:
        ties = []
        for url in links:
            other = GitHubThread.at(url, self.thread.source)
            if other and not self.thread.is_same(other):
                ties.append(self.thread.reference(relation, other))
            elif commit := _COMMIT_URL.search(url):
                repo = repo_of_url(url)
                elsewhere = None if repo == self.thread.repo else repo
                ties.append(Reference(relation, commit=commit[1], repo=elsewhere))
        return ties

    def _add_stated_ending(self) -> None:
        """The heading shows the state even where the event behind it is hidden."""
        acts = [m.action for m in self._timeline if m.action in ("closed", "reopened", "merged")]
        state, _, reason = self.state.lower().partition(" as ")
        if state == "merged" and "merged" not in acts:
            self._add_act("merged", self.merger)
        elif state == "closed" and acts[-1:] != ["closed"]:
            self._add_closing(Actor(), reason or None, "", ())

    def _with_branch(self, message: Message) -> Message:
        if message.action != "merged":
            return message
        is_known = self.branch and self.default_branch
        is_default = self.branch == self.default_branch if is_known else None
        return replace(message, branch=self.branch, on_default_branch=is_default)
