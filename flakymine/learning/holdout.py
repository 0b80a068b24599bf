"""The split of labelled rows into a part to develop on and a part kept for scoring."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import Literal, get_args
from urllib.parse import urlsplit

from flakymine.core.errors import FlakymineError

Part = Literal["all", "development", "held-out"]
PARTS: tuple[Part, ...] = get_args(Part)


def split_key(row: Mapping[str, object]) -> str:
    """What rows that must stay together share: a thread, else an id, else their URL's project."""
    for field in ("thread", "key", "id"):
        if row.get(field):
            return str(row[field])
    return "/".join(urlsplit(str(row.get("url") or "")).path.split("/")[1:3]).lower()


def in_part(row: Mapping[str, object], part: Part) -> bool:
    """Whether a labelled row belongs to the part. Two keys in five are held out."""
    if part not in PARTS:
        raise FlakymineError(f"the part is one of {', '.join(PARTS)}, not {part!r}")
    held_out = int(hashlib.sha256(split_key(row).encode()).hexdigest(), 16) % 5 < 2
    return part == "all" or held_out == (part == "held-out")
