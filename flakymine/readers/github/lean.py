"""Decode only what is read of the two layouts that come by the gigabyte.

Most of their bytes describe accounts and pushes. A line that does not fit is decoded in full.
"""

from __future__ import annotations

from typing import Any, Required, TypedDict

import msgspec
from msgspec import UNSET, Raw, UnsetType

from flakymine.readers.github.activity import TALK_EVENTS


class _Account(TypedDict, total=False):
    login: Any
    type: Any


class _Item(TypedDict, total=False):
    """The fields of a REST event or comment that `Timeline` reads."""

    id: Any
    url: Any
    actor: _Account | None
    user: _Account | None
    created_at: Any
    updated_at: Any
    submitted_at: Any
    body: Any
    state: Any
    state_reason: Any
    issue_url: Any
    pull_request_url: Any
    diff_hunk: Raw
    pull_request_review_id: Any
    commit_id: Any
    commit_url: Any
    commit: Any
    message: Any
    author: Any
    committer: Any
    source: Any
    comments: Any


class _Event(_Item, total=False):
    event: Required[str]
    html_url: Any


class _Comment(_Item, total=False):
    html_url: Required[str]


class _Backup(msgspec.Struct, forbid_unknown_fields=True):
    """A thread as `fetch` and github-metadata-backup write it."""

    type: str
    events: list[_Event]
    issue: dict[str, Any] | UnsetType = UNSET
    pull: dict[str, Any] | UnsetType = UNSET
    comments: list[_Comment] | UnsetType = UNSET
    fetched: Any = UNSET


class _Activity(msgspec.Struct, forbid_unknown_fields=True):
    """An event of GH Archive since 2015."""

    id: Any
    type: str
    actor: _Account
    repo: dict[str, Any]
    payload: Raw
    public: bool
    created_at: Any
    org: Raw = Raw()


_decode_backup = msgspec.json.Decoder(_Backup).decode
_decode_activity = msgspec.json.Decoder(_Activity).decode
_decode_any = msgspec.json.Decoder().decode


def decode_line(line: memoryview) -> object:
    """Raises ValueError for what is not JSON."""
    try:
        first_key = bytes(line[1:7])
        if first_key == b'"type"':
            return _fields(_decode_backup(line))
        if first_key.startswith(b'"id"'):
            event = _decode_activity(line)
            if event.type not in TALK_EVENTS and event.type.endswith("Event"):
                return {"type": event.type, "payload": None}
            return _fields(event) | {"payload": _decode_any(event.payload)}
    except msgspec.ValidationError:
        pass
    return _decode_any(line)


def _fields(record: msgspec.Struct) -> dict[str, object]:
    values = msgspec.structs.asdict(record)
    return {name: value for name, value in values.items() if value is not UNSET}
