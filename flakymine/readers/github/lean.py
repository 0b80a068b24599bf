"""Decode only what is read of a GitHub backup, most of whose bytes describe accounts.

That saves a sixth of the reading. A line that does not fit is decoded in full.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Required, TypedDict

import msgspec
from msgspec import UNSET, Raw, UnsetType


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


_decode_backup = msgspec.json.Decoder(_Backup).decode
_decode_any = msgspec.json.Decoder().decode


def decode_line(line: memoryview) -> object:
    """Raises ValueError for what is not JSON."""
    if bytes(line[1:7]) == b'"type"':
        with suppress(msgspec.ValidationError):
            fields = msgspec.structs.asdict(_decode_backup(line))
            return {name: value for name, value in fields.items() if value is not UNSET}
    return _decode_any(line)
