"""Invented GitHub records, and helpers to read them."""

from datetime import UTC, datetime

from flakymine.core.records import Message, Problem
from flakymine.readers.json_records import read_value

SITE = "https://github.com/Acme/kiln"
API = "https://api.github.com/repos/Acme/kiln"
SHA = "5e1f" * 10


def stamp(day, second=0):
    return f"2024-03-{day:02}T09:30:{second:02}Z"


def at(day, second=0):
    return datetime(2024, 3, day, 9, 30, second, tzinfo=UTC)


def split(items):
    items = list(items)
    messages = [item for item in items if isinstance(item, Message)]
    return messages, [item.reason for item in items if isinstance(item, Problem)]


def only_messages(items):
    messages, reasons = split(items)
    assert reasons == []
    return messages


def read(value, source="export.json"):
    return only_messages(read_value(value, source))


def acts(messages):
    return [message.id.partition("/kiln")[2] or message.id for message in messages]


def issue(**fields):
    return {
        "number": 7,
        "title": "test_glaze is flaky",
        "html_url": f"{SITE}/issues/7",
        "user": {"login": "odile", "type": "User"},
        "body": "It fails\r\nnow and then.",
        "labels": [{"name": "flaky"}],
        "state": "open",
        "comments": 1,
        "created_at": stamp(1),
        **fields,
    }


def pull(**fields):
    base = {"ref": "main", "repo": {"default_branch": "main"}}
    shared = issue(number=8, title="Seed the kiln", html_url=f"{SITE}/pull/8")
    return {**shared, "base": base, "merge_commit_sha": SHA, "merged_at": None, **fields}


def comment(**fields):
    return {
        "id": 901,
        "html_url": f"{SITE}/issues/7#issuecomment-901",
        "issue_url": f"{API}/issues/7",
        "user": {"login": "bram"},
        "body": "Seen again.",
        "created_at": stamp(2),
        "updated_at": stamp(2),
        **fields,
    }


def event(name, day=3, **fields):
    url = f"{API}/issues/events/55"
    actor = {"login": "cyra"}
    return {"event": name, "url": url, "actor": actor, "created_at": stamp(day), **fields}


def graphql_issue(**fields):
    return {
        "number": 7,
        "title": "test_glaze is flaky",
        "url": f"{SITE}/issues/7",
        "author": {"login": "odile"},
        "body": "It fails\nnow and then.",
        "createdAt": stamp(1),
        **fields,
    }


def graphql_comment(**fields):
    author = {"login": "bram"}
    shared = {"databaseId": 901, "author": author, "body": "Seen again.", "createdAt": stamp(2)}
    return {**shared, **fields}


def archived(kind, **payload):
    return {
        "type": kind,
        "actor": {"login": "cyra"},
        "repo": {"name": "Acme/kiln"},
        "created_at": stamp(3),
        "payload": payload,
    }
