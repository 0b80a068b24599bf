"""What the readers of trackers share. A thread is a `Message` that holds what all its acts have."""

from __future__ import annotations

import re
from datetime import datetime

from msgspec.structs import replace

from flakymine.core.decoding import unix_lines
from flakymine.core.records import Action, Message

_USUAL = ("master", "main", "trunk")
_SIDE_BRANCH = re.compile(r"/|\d|stable|release|proposed")


def act_in(
    thread: Message, action: Action, author: str | None, time: datetime | None, is_bot: bool
) -> Message:
    precision = "second" if time else "unknown"
    return replace(
        thread,
        action=action,
        author=author,
        is_bot=is_bot,
        created_at=time,
        date_precision=precision,
    )


def as_body(text: str | None) -> str:
    """The first line keeps its indent, which may mark it as code."""
    return unix_lines(text or "").strip("\n").rstrip()


def looks_default(branch: str | None) -> bool | None:
    """Whether it is the default branch, by its name. None for one such as `production`."""
    if branch in _USUAL:
        return True
    return False if _SIDE_BRANCH.search(branch or "") else None
