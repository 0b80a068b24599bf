"""Records of one act: the Events API, which GH Archive keeps, and webhook deliveries."""

from __future__ import annotations

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from flakymine.core.records import Action, CommentKind, Message, ThreadKind
from flakymine.readers.github.objects import (
    actor_of,
    read_comment,
    repo_of,
    thread_by_url,
    thread_of,
)
from flakymine.readers.github.thread_records import completed_merge, read_thread
from flakymine.readers.github.threads import Actor, GitHubThread
from flakymine.readers.github.urls import parse_url
from flakymine.readers.json_fields import Fields

_THREAD_EVENTS: dict[str | None, ThreadKind] = {
    "IssuesEvent": "issue",
    "IssueCommentEvent": "issue",
    "PullRequestEvent": "pull",
    "PullRequestReviewEvent": "pull",
    "PullRequestReviewCommentEvent": "pull",
    "DiscussionEvent": "discussion",
    "DiscussionCommentEvent": "discussion",
}
_ACTIONS: dict[str | None, Action] = {
    "opened": "opened",
    "closed": "closed",
    "reopened": "reopened",
    "merged": "merged",
}
_THREAD_FIELDS = ("pull_request", "issue", "discussion")


def is_event(record: Fields) -> bool:
    kind = record.values.get("type")
    return isinstance(kind, str) and kind.endswith("Event") and record.has("payload", "public")


def is_delivery(record: Fields) -> bool:
    return record.has("sender") and record.has("repository")


def read_event(event: Fields) -> list[Message]:
    name = event.text("type")
    if name == "CommitCommentEvent":
        return read_commit_comment(_payload(event).child("comment"), repo_of(event))
    if name not in _THREAD_EVENTS:
        return []
    payload = _payload(event)
    # Until 2015 an event had the address of its thread or comment, and often little else.
    url = event.text("url")
    context = GitHubThread.at(url, event.source) or GitHubThread(
        event.source, repo_of(event), payload.identifier("number"), _THREAD_EVENTS[name]
    )
    actor = actor_of(event, ("actor",))
    place = parse_url(url or "")
    if place and place.comment_id and not payload.has("comment"):
        textless = context.comment(actor, None, place.comment_id, place.comment_kind)
        return [replace(textless, truncated=True)]
    return _read_payload(payload, context, actor)


def _payload(event: Fields) -> Fields:
    """GH Archive's tables in BigQuery keep it as text."""
    if event.holds("payload", str):
        with suppress(msgspec.DecodeError):
            values = msgspec.json.decode(event.text("payload") or "")
            return Fields({"payload": values}, event.source, event.problems).child("payload")
    return event.child("payload")


def read_delivery(delivery: Fields) -> list[Message]:
    if not delivery.has(*_THREAD_FIELDS):
        return read_commit_comment(delivery.child("comment"), repo_of(delivery))
    context = GitHubThread(delivery.source, repo_of(delivery))
    return _read_payload(delivery, context, actor_of(delivery, ("sender",), ()))


def read_commit_comment(comment: Fields, repo: str | None) -> list[Message]:
    """A remark on a commit belongs to no thread."""
    if not comment.has("body"):
        return []
    message = GitHubThread(comment.source, repo).act(
        "commented", actor_of(comment, ("user",)), comment.text("body")
    )
    return [replace(message, commit=comment.text("commit_id"), url=comment.text("html_url"))]


def _read_payload(payload: Fields, context: GitHubThread, actor: Actor) -> list[Message]:
    # The oldest events hold an id in place of the thread.
    field = next((name for name in _THREAD_FIELDS if payload.holds(name, dict)), None)
    record = payload.child(field) if field else None
    comment = payload.child("comment", "review")
    thread = thread_of(record, context) if record else thread_by_url(comment) or context
    if thread.number is None:
        payload.report("a GitHub event does not name its thread")
        return []
    messages = read_thread(record, thread) if record else []
    verb = payload.text("action")
    if comment and verb != "deleted":
        kind: CommentKind = "review" if payload.has("review") else "comment"
        if said := read_comment(comment, thread, kind):
            is_new = verb != "edited"
            messages.append(_completed(said, thread.act(said.action, actor)) if is_new else said)
    elif action := _ACTIONS.get(verb):
        act = thread.act(action, actor)
        # Since October 2025 an event's pull request has its branches, but no state or text.
        if record and action == "merged":
            act = completed_merge(act, record)
        return _with_act(messages, act)
    return messages


def _with_act(messages: list[Message], act: Message) -> list[Message]:
    """Add the event's own act, or name its actor where the thread's snapshot told of it."""
    same = ("closed", "merged") if act.action == "closed" else (act.action,)
    for index, told in enumerate(messages):
        if told.action in same:
            messages[index] = _completed(told, act)
            return messages
    return [*messages, replace(act, truncated=act.action == "opened")]


def _completed(told: Message, act: Message) -> Message:
    """Take from the event the author and the time that its payload leaves out."""
    if not told.author:
        told = replace(told, author=act.author, is_bot=act.is_bot)
    if not told.created_at:
        told = replace(told, created_at=act.created_at, date_precision=act.date_precision)
    return told
