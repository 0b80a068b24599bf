"""Tell the shapes of GitHub's JSON apart, and hand each to its reader."""

from __future__ import annotations

from flakymine.core.records import Message
from flakymine.readers.github import activity, graphql
from flakymine.readers.github.objects import (
    items_of,
    read_comment,
    repo_of,
    thread_by_url,
    thread_of,
)
from flakymine.readers.github.thread_records import has_githubs_fields, is_thread, read_thread
from flakymine.readers.github.threads import GitHubThread, with_references
from flakymine.readers.github.timeline import Timeline, is_timeline_event, read_loose_events
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.json_fields import Fields
from flakymine.readers.unreadable import quote

_WRAPPED = ("pull", "pull_request", "issue")
_COLLECTIONS = (
    *("issues", "pulls", "pull_requests", "prs", "threads", "items", "data", "results", "value"),
    *("comments", "issue_comments", "review_comments", "reviews"),
)
_ERROR_FIELDS = {"message", "documentation_url", "status", "errors", "url", "block"}
_PERCEVAL_BACKENDS = ("GitHub", "GitHubQL")


def read_record(record: Fields) -> list[Message] | None:
    if "original_author" in record.values:
        # Gitea copies GitHub's shapes, but has ids, URLs and events of its own.
        return None
    if _is_rest_comment(record) and (thread := thread_by_url(record)):
        return list(filter(None, [read_comment(record, thread)]))
    if activity.is_event(record):
        return activity.read_event(record)
    if activity.is_delivery(record):
        return activity.read_delivery(record)
    if is_timeline_event(record.values):
        return read_loose_events([record])
    if record.values.get("backend_name") in _PERCEVAL_BACKENDS:
        return _read_perceval_item(record.child("data"), repo_of_url(record.text("origin") or ""))
    if is_thread(record):
        return read_thread(record, GitHubThread(record.source))
    if wrapped := next((name for name in _WRAPPED if record.holds(name, dict)), None):
        return _read_backup(record, wrapped)
    if graphql.is_answer(record):
        return graphql.read_answer(record)
    if record.has("items") and record.has("total_count", "incomplete_results"):
        return _read_search(record)
    return _read_collection(record) or _read_fragment(record)


def _is_rest_comment(record: Fields) -> bool:
    """The commonest record of all, so it is asked for first."""
    fields = record.values
    return "issue_url" in fields and "body" in fields and not record.has("number", "event", "title")


def _read_backup(backup: Fields, field: str) -> list[Message] | None:
    record = backup.child(field)
    if not (thread_by_url(record) or (record.has("number") and has_githubs_fields(record))):
        return None
    return read_thread(record, GitHubThread(backup.source, repo_of(backup)), backup)


def _read_perceval_item(item: Fields, repo: str | None) -> list[Message]:
    if not item.has("eventType"):
        return read_thread(item, GitHubThread(item.source, repo)) if is_thread(item) else []
    issue = item.child("issue")
    timeline = Timeline(thread_of(issue, GitHubThread(item.source, repo)))
    timeline.add(item)
    messages = read_thread(issue, timeline.thread)
    if not messages:
        return []
    return [with_references(messages[0], timeline.references), *messages[1:], *timeline.messages]


def _read_search(answer: Fields) -> list[Message]:
    if answer.flag("incomplete_results"):
        answer.report("the answer is partial: GitHub's search timed out")
    hits = filter(is_thread, answer.children("items"))
    return [message for hit in hits for message in read_thread(hit, GitHubThread(answer.source))]


def _read_collection(record: Fields) -> list[Message]:
    """Threads in named lists or under their numbers, as people's own scripts save them."""
    if all(key.isdecimal() and record.holds(key, dict) for key in record.values):
        items = [record.child(number) for number in record.values]
    elif not record.has(*_COLLECTIONS):
        return []
    else:
        names = [name for name in _COLLECTIONS if record.holds(name, list)]
        items = [item for name in names for item in items_of(record, name)]
    if not any(map(is_thread, items)):
        return []
    context = GitHubThread(record.source, repo_of(record))
    messages = []
    for item in items:
        found = read_thread(item, context) if is_thread(item) else _read_fragment(item)
        if found is None:
            record.report("an item among GitHub threads is neither a thread nor a comment")
        messages += found or []
    return messages


def _read_fragment(record: Fields) -> list[Message] | None:
    """A comment by itself, a thread without its title, an error, or a record without talk."""
    thread = thread_by_url(record)
    if record.has("comments", "reviews") and (thread or _is_untitled(record)):
        return read_thread(record, GitHubThread(record.source))
    if thread and record.has("number") and not record.has("title"):
        return read_thread(record, thread)
    if thread and record.has("body", "submitted_at"):
        return list(filter(None, [read_comment(record, thread)]))
    if record.has("commit_id") and record.has("body"):
        return activity.read_commit_comment(record, repo_of_url(record.text("html_url") or ""))
    if record.has("message") and record.values.keys() <= _ERROR_FIELDS:
        sender = "GitHub" if record.has("documentation_url") else "a server"
        record.report(f"{sender} answered with an error: {quote(record.text('message') or '')}")
        return []
    if record.has("body") and record.has("issue_url", "pull_request_url", "authorAssociation"):
        record.report("a GitHub comment does not name its thread")
        return []
    return None


def _is_untitled(record: Fields) -> bool:
    """Whether it is what `gh issue view --json comments` writes, with or without the number."""
    is_bare = record.values.keys() <= {"comments", "reviews", "body"}
    return is_bare or (record.has("number") and has_githubs_fields(record))
