"""GraphQL answers, whose shape is whatever the query asked for."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from flakymine.core.records import Message, ThreadKind, canonical_repo
from flakymine.readers.github.objects import is_unfinished, read_comment, thread_by_url
from flakymine.readers.github.thread_records import is_thread, read_thread
from flakymine.readers.github.threads import GitHubThread
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.json_fields import Fields
from flakymine.readers.unreadable import quote

_THREAD_FIELDS: dict[str, ThreadKind] = {
    "issue": "issue",
    "issues": "issue",
    "pullRequest": "pull",
    "pullRequests": "pull",
    "discussion": "discussion",
    "discussions": "discussion",
}
_ROOTS = ("repository", "search", "node", "nodes", "organization", "user", "viewer", "resource")
_TALK = ("comments", "timelineItems", "reviews", "reviewThreads")
_MAX_DEPTH = 16


def is_answer(record: Fields) -> bool:
    """Whether a record is an answer, or a part of one that `--jq` cut out."""
    if record.holds("data", dict):
        return record.values.keys() <= {"data", "errors", "extensions"}
    if record.holds("errors", list):
        return record.values.keys() <= {"data", "errors"}
    parts = {*_ROOTS, *_THREAD_FIELDS, "edges", "pageInfo", "totalCount", "issueCount", "cursor"}
    return bool(record) and record.values.keys() <= parts


def read_answer(answer: Fields) -> list[Message] | None:
    """The threads anywhere in an answer, or None if it is some other service's."""
    messages = list(_search(answer, GitHubThread(answer.source), _MAX_DEPTH))
    for error in answer.children("errors"):
        answer.report(
            f"GitHub's GraphQL API answered with an error: {quote(error.text('message') or '')}"
        )
    if messages or answer.problems or (answer.child("data") or answer).has(*_ROOTS):
        return messages
    return None


def _search(record: Fields, context: GitHubThread, depth: int) -> Iterator[Message]:
    if is_thread(record) or record.has(*_TALK):
        yield from read_thread(record, context)
    elif record.has("body") and (thread := thread_by_url(record)):
        yield from filter(None, [read_comment(record, thread)])
    elif depth:
        context = replace(context, repo=_repository(record) or context.repo)
        for name, value in record.values.items():
            inner = replace(context, kind=_THREAD_FIELDS.get(name, context.kind))
            if isinstance(value, dict):
                yield from _search(record.child(name), inner, depth - 1)
            elif name in ("nodes", "edges"):
                for item in record.children(name):
                    yield from _search(item, inner, depth - 1)
            elif name in _THREAD_FIELDS and isinstance(value, list):
                for item in filter(is_thread, record.children(name)):
                    yield from read_thread(item, inner)
            if name in (*_THREAD_FIELDS, "search") and is_unfinished(record, name):
                record.report(f"the answer is partial: its {name} go on in another page")


def _repository(record: Fields) -> str | None:
    name = record.text("nameWithOwner")
    return canonical_repo(name) if name else repo_of_url(record.text("url") or "")
