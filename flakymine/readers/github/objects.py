"""The small objects of GitHub's JSON, under the names that REST, GraphQL and gh give them."""

from __future__ import annotations

import base64
import re

import msgspec
from msgspec.structs import replace

from flakymine.core.records import CommentKind, Message, ThreadKind, canonical_repo
from flakymine.readers.github.threads import Actor, GitHubThread, app_login
from flakymine.readers.github.urls import parse_anchor, repo_of_url
from flakymine.readers.json_fields import Fields

CREATED = ("created_at", "createdAt")
_URLS = ("html_url", "url", "permalink", "issue_url", "pull_request_url")
_PULL_FIELDS = (
    "merged_at", "mergedAt", "merged", "base", "head", "baseRefName", "headRefName", "isDraft",
    "mergeCommit", "reviews",
)  # fmt: skip
_THREAD_TYPES: dict[str | None, ThreadKind] = {
    "Issue": "issue",
    "PullRequest": "pull",
    "Discussion": "discussion",
}
COMMENT_TYPES: dict[str | None, CommentKind] = {
    "IssueComment": "comment",
    "PullRequestReview": "review",
    "PullRequestReviewComment": "inline",
    "DiscussionComment": "discussion",
}
_OLD_NODE_ID = re.compile(rb"\d+:[A-Za-z]+(\d+)")


def actor_of(record: Fields, roles: tuple[str, ...], times: tuple[str, ...] = CREATED) -> Actor:
    """The account in the first of the fields `roles`, and the time in the first of `times`."""
    login, is_app = None, False
    for role in roles:
        value = record.values.get(role)
        if type(value) is str:
            login = value or None
        elif value:
            account = record.child(role)
            login, get = account.text("login"), account.values.get
            is_app = get("type") == "Bot" or get("__typename") == "Bot" or get("is_bot") is True
        if value:
            break
    # `pandas.json_normalize` joins the names of nested fields.
    login = login or record.text(f"{roles[0]}.login")
    time = record.time(*times)
    if login and (is_app or login.endswith("[bot]") or login.startswith("app/")):
        return Actor(app_login(login), time, is_bot=True)
    return Actor(login, time)


def type_of(record: Fields) -> str | None:
    return record.text("__typename", "eventType")


def repo_of(record: Fields) -> str | None:
    """The repository that a record names in a field of its own."""
    field = "repository" if record.has("repository") else "repo"
    if record.holds(field, str):
        name = record.text(field)
    else:
        repository = record.child(field)
        name = repository.text("full_name", "nameWithOwner", "name")
        if name and "/" not in name and (owner := actor_of(repository, ("owner",), ()).login):
            name = f"{owner}/{name}"
    if name and name.count("/") == 1 and all(name.split("/")):
        return canonical_repo(name)
    return repo_of_url(record.text("repository_url") or "")


def thread_by_url(record: Fields) -> GitHubThread | None:
    for name in _URLS:
        if name in record.values and (thread := GitHubThread.at(record.text(name), record.source)):
            return thread
    return None


def thread_of(record: Fields, context: GitHubThread) -> GitHubThread:
    """Identify an issue, pull request or discussion, taking what it leaves out from `context`."""
    thread = thread_by_url(record)
    if thread is None:
        number = record.identifier("number")
        if number and not number.isdecimal():
            record.report(f"the thread's number is not a number: {number[:40]!r}")
            number = None
        thread = replace(
            context, repo=repo_of(record) or context.repo, number=number or context.number
        )
    kind = _THREAD_TYPES.get(type_of(record), thread.kind)
    # Before 2015 every issue had a `pull_request` of nulls.
    if record.has(*_PULL_FIELDS) or any(record.child("pull_request").values.values()):
        kind = "pull"
    return replace(thread, kind=kind, title=record.line("title") or context.title)


def merge_commit_of(pull: Fields) -> str | None:
    return pull.text("merge_commit_sha") or pull.child("mergeCommit").text("oid")


def items_of(record: Fields, name: str) -> list[Fields]:
    """The items of a list or of a GraphQL connection. REST puts a mere count in such fields."""
    value = record.values.get(name)
    if type(value) is dict:
        connection = record.child(name)
        nodes = (edge.child("node") for edge in connection.children("edges"))
        return [*connection.children("nodes"), *filter(None, nodes)]
    return record.children(name) if value and record.whole_number(name) is None else []


def is_unfinished(record: Fields, name: str) -> bool:
    """Whether a GraphQL connection says that it has more items than it holds."""
    if not record.holds(name, dict):
        return False
    connection = record.child(name)
    if not connection.has("nodes", "edges"):
        return False
    if page := connection.child("pageInfo"):
        return bool(page.flag("hasNextPage", "hasPreviousPage"))
    return (connection.count("totalCount") or 0) > len(items_of(record, name))


def read_comment(
    record: Fields, thread: GitHubThread, kind: CommentKind = "comment"
) -> Message | None:
    """A comment of any kind. A review without words, or one not yet sent, is no message."""
    comment_id: str | None
    if anchor := parse_anchor((record.text("html_url", "url") or "").partition("#")[2]):
        comment_id, kind = anchor
    else:
        comment_id, kind = _database_id(record), _comment_kind(record, thread, kind)
    body = record.text("body", "bodyText")
    if kind == "review" and (not body or (record.text("state") or "").upper() == "PENDING"):
        return None
    actor = actor_of(record, ("user", "author", "actor"), ("submitted_at", "submittedAt", *CREATED))
    edited_at = record.time("lastEditedAt", "updated_at", "updatedAt")
    message = thread.comment(actor, body, comment_id, kind, edited_at)
    return message if body or record.has("body", "bodyText") else replace(message, truncated=True)


def _comment_kind(record: Fields, thread: GitHubThread, default: CommentKind) -> CommentKind:
    if thread.kind == "discussion":
        return "discussion"
    if record.has("diff_hunk", "diffHunk", "pull_request_review_id"):
        return "inline"
    if record.has("submitted_at", "submittedAt"):
        return "review"
    return COMMENT_TYPES.get(type_of(record), default)


def _database_id(record: Fields) -> str | None:
    name = record.identifier("fullDatabaseId", "databaseId") or record.identifier("id")
    return name if name is None or name.isdecimal() else _number_in_node_id(name)


def _number_in_node_id(node_id: str) -> str | None:
    """The REST id inside a GraphQL id, which is all that gh tells of a review's identity."""
    prefix, _, packed = node_id.partition("_")
    try:
        if packed:
            return str(msgspec.msgpack.decode(_from_base64(packed), type=list[int])[-1])
        match = _OLD_NODE_ID.fullmatch(_from_base64(prefix))
    except (ValueError, IndexError):
        return None
    return match[1].decode() if match else None


def _from_base64(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
