"""The thread that a record or a page is about, and how its acts become messages."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from flakymine.core.records import (
    Action,
    CommentKind,
    DatePrecision,
    Message,
    Problem,
    Reference,
    Relation,
    ThreadKind,
    thread_key,
)
from flakymine.readers.acts import as_body
from flakymine.readers.github.urls import parse_url

_ANCHORS: dict[CommentKind, str] = {
    "comment": "issuecomment-",
    "inline": "discussion_r",
    "review": "pullrequestreview-",
    "discussion": "discussioncomment-",
}
_PATHS = {"issue": "issues", "pull": "pull", "discussion": "discussions"}
# `123.json`, `123/events.json` or `pr-123-old.json`, but not `events-2024.json`.
_NUMBERED_FILE = re.compile(
    r"(?:(?:^|[/\\!])(\d{1,9})(?:[-_./\\](?:timeline|events))?"
    r"|(?<![a-z])(?:issue|pull|pr)[-_]?(\d{1,9})(?:[-_][a-z_-]{1,40})?)(?:\.[a-z0-9]{1,6}){0,2}$"
)


class Actor(msgspec.Struct, frozen=True, gc=False):
    """Who did something, and when."""

    login: str | None = None
    time: datetime | None = None
    is_bot: bool = False
    precision: DatePrecision = "second"


def app_login(name: str) -> str:
    """An app's login as REST spells it. GraphQL and pages drop the suffix, and gh adds a prefix."""
    return name.removeprefix("app/").removesuffix("[bot]") + "[bot]"


def number_in_name(source: str) -> str | None:
    """The thread's number in a file's name, for a record that has no other clue."""
    match = _NUMBERED_FILE.search(source[-200:].lower())
    return str(int(match[1] or match[2])) if match else None


def close_reason(spelling: str | None) -> str | None:
    reason = (spelling or "").lower().replace("_", " ")
    return None if reason in ("", "reopened") else reason


class GitHubThread(msgspec.Struct, frozen=True, gc=False):
    """What all messages of a thread share."""

    source: str
    repo: str | None = None
    number: str | None = None
    kind: ThreadKind | None = None
    title: str | None = None
    url: str | None = None

    @staticmethod
    def at(url: str | None, source: str) -> GitHubThread | None:
        """The thread that an address points into."""
        return _thread_at(url.partition("#")[0], source) if url else None

    def on_site(self, url: str) -> GitHubThread:
        """The same thread, with its address on the host of `url`."""
        site = "/".join(url.split("/")[:3])
        return replace(self, url=f"{site}/{self.repo}/{_PATHS[self.kind or 'issue']}/{self.number}")

    def is_same(self, other: GitHubThread) -> bool:
        return (self.repo, self.number) == (other.repo, other.number)

    def act(
        self,
        action: Action,
        actor: Actor,
        body: str | None = None,
        *,
        comment_id: str | None = None,
        comment_kind: CommentKind = "comment",
        edited_at: datetime | None = None,
    ) -> Message:
        anchor = f"#{_ANCHORS[comment_kind]}{comment_id}" if comment_id else ""
        return Message(
            body=as_body(body),
            repo=self.repo,
            thread=self.number,
            thread_kind=self.kind,
            title=self.title,
            action=action,
            comment_id=comment_id,
            comment_kind=comment_kind,
            author=actor.login,
            is_bot=actor.is_bot,
            created_at=actor.time,
            date_precision=actor.precision if actor.time else "unknown",
            edited_at=None if edited_at == actor.time else edited_at,
            url=self.url and self.url + anchor,
            sources=(self.source,),
        )

    def comment(
        self,
        actor: Actor,
        body: str | None,
        comment_id: str | None,
        kind: CommentKind,
        edited_at: datetime | None = None,
    ) -> Message:
        action: Action = "reviewed" if kind in ("inline", "review") else "commented"
        return self.act(
            action, actor, body, comment_id=comment_id, comment_kind=kind, edited_at=edited_at
        )

    def reference(self, relation: Relation, other: GitHubThread) -> Reference:
        repo = None if other.repo == self.repo else other.repo
        return Reference(relation, thread=other.number, repo=repo)

    def partial(self, missing: str) -> Problem:
        position = thread_key(self.repo, self.number) if self.number else None
        return Problem(self.source, position, f"the thread is partial: {missing}")


def with_references(message: Message, references: Collection[Reference]) -> Message:
    if not references:
        return message
    return replace(message, references=tuple(dict.fromkeys([*message.references, *references])))


@lru_cache(maxsize=64)
def _thread_at(url: str, source: str) -> GitHubThread | None:
    if (place := parse_url(url)) is None:
        return None
    scheme, _, host, path = url.strip().split("/", 3)
    owner, name = path.removeprefix("api/v3/").removeprefix("repos/").split("/")[:2]
    site = f"{scheme}//{host.removeprefix('api.')}"
    page = f"{site}/{owner}/{name}/{_PATHS[place.thread_kind]}/{place.thread}"
    return GitHubThread(source, place.repo, place.thread, place.thread_kind, url=page)
