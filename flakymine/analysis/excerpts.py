"""The words around an event's evidence, which say more than the matched words alone."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable
from dataclasses import replace

from flakymine.analysis.history import History
from flakymine.store.rows import message_text

_REACH = 100
_TITLED_ACTIONS = ("opened", "merged", "committed")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n\s*\n|\n(?=\W)")


def with_excerpts(histories: Iterable[History], db: sqlite3.Connection) -> list[History]:
    """Each message is fetched on its own, since the table of all messages can be huge."""
    quoted = []
    for history in histories:
        excerpts = {}
        for step in history.steps:
            if text := message_text(db, step.message_id):
                action, title, body = text
                heading = title if action in _TITLED_ACTIONS or step.rule == "title_only" else None
                excerpts[step.id] = heading or sentence_around(step.evidence, body)
        quoted.append(replace(history, excerpts=excerpts))
    return quoted


def sentence_around(evidence: str, body: str) -> str:
    start = body.find(evidence)
    if start < 0 or not evidence:
        return ""
    end = start + len(evidence)
    before, after = body[max(start - _REACH, 0) : start], body[end : end + _REACH]
    *earlier, opening = _SENTENCE_END.split(before)
    closing, *later = _SENTENCE_END.split(after)
    if not earlier and start > _REACH:
        opening = f"…{opening.partition(' ')[2]}"
    if not later and end + _REACH < len(body):
        closing = f"{closing.rpartition(' ')[0]}…"
    return " ".join(f"{opening}{evidence}{closing}".split())
