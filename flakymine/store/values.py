"""How times and lists are written in the store."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that tests a column against one parameter made by `list_text`, of any length."""


def time_text(time: datetime | None) -> str | None:
    return None if time is None else f"{time.astimezone(UTC).isoformat()[:19]}Z"


def list_text(items: Sequence[str]) -> str:
    return msgspec.json.encode(items).decode() if items else "[]"
