"""An incident's messages as one text that fits a spreadsheet's cell."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

_MOST_CHARACTERS = 12_000
_OF_OPENING, _OF_COMMENT, _AROUND_EVIDENCE = 1500, 500, 200
_UNSEEN = re.compile(r"<!--[^>]{0,300}-->|\x1b\[[\d;]*\w|[\x00-\x08\x0b-\x1f\x7f]")
_BLANK_LINES = re.compile(r"\n\s*\n")


def transcript(messages: pd.DataFrame, evidence: Mapping[str, str]) -> str:
    """Thread by thread, with nothing to show which messages we labelled.

    If there is too much, those, the opening posts and the closes stay, and then the latest.
    """
    rows: list[Any] = list(messages.astype(object).where(messages.notna(), None).itertuples())
    began = {row.thread or row.id: str(row.created_at or "~") for row in reversed(rows)}
    rows.sort(key=lambda row: (began[row.thread or row.id], row.thread or row.id, row.position))

    def rank(place: int) -> tuple[bool, bool, int]:
        row = rows[place]
        is_extra = row.id not in evidence and row.action in ("commented", "reviewed")
        from_end = len(rows) - 1 - place
        return is_extra, is_extra and row.is_bot, from_end if is_extra else min(place, from_end)

    kept, room = {}, _MOST_CHARACTERS
    for place in sorted(range(len(rows)), key=rank):
        entry = _entry(rows[place], evidence.get(rows[place].id, ""))
        if len(entry) + 2 <= room:
            kept[place], room = entry, room - len(entry) - 2
    left_out = len(rows) - len(kept)
    end = [f"[{left_out} of {len(rows)} messages are left out: see the links]"] * bool(left_out)
    return "\n\n".join([*(kept[place] for place in sorted(kept)), *end])


def _entry(row: Any, evidence: str) -> str:
    day = f"{row.created_at:%Y-%m-%d}" if row.created_at else "undated"
    where = row.thread_kind if row.thread_kind == "mail" else f"{row.thread_kind} {row.thread}"
    head = f"[{day}, {where if row.thread else 'commit'}] {row.author or 'someone'} {row.action}"
    details = json.loads(row.details)
    if said := [*details.get("tracker_labels", ()), *filter(None, [details.get("close_reason")])]:
        head += f" ({', '.join(said)[:200]})"
    is_opening = row.action in ("opened", "committed")
    if row.title and (is_opening or row.position == 0):
        head += f": {row.title[:300]}"
    body = _clipped(row.body, _OF_OPENING if is_opening else _OF_COMMENT, evidence)
    return _BLANK_LINES.sub("\n", _UNSEEN.sub("", f"{head}\n{body}")).strip()


def _clipped(body: str, most: int, evidence: str) -> str:
    if len(body) <= most:
        return body
    found = body.find(evidence) if evidence else -1
    if found + len(evidence) <= most:
        return f"{body[:most]} …"
    start = max(found - _AROUND_EVIDENCE, most // 2)
    around = body[start : found + len(evidence[:most]) + _AROUND_EVIDENCE]
    return f"{body[: most // 2]} … {around} …"
