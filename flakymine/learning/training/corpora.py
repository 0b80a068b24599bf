"""Read the messages that training learns from."""

from __future__ import annotations

import json
import lzma
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from flakymine.core.records import Message
from flakymine.extract.gate import MAX_REMARK_CHARS
from flakymine.extract.spans import split_spans
from flakymine.learning.holdout import in_part
from flakymine.readers import Part, find_inputs, read_part

_PARAGRAPH_END = re.compile(r"\n\s*\n")


def read_messages(paths: Iterable[str | PathLike[str]]) -> Iterator[Message]:
    for found in find_inputs(paths):
        items = read_part(Part(found.path, 0, found.size))
        yield from (item for item in items if isinstance(item, Message))


def read_corpus(path: Path) -> list[list[Message]]:
    """The threads of a corpus that are not held out for scoring, each in order of time."""
    messages = _read_issue_table(path) if path.name.endswith(".jsonl.xz") else read_messages([path])
    threads: dict[str, dict[str, Message]] = defaultdict(dict)
    for message in messages:
        if in_part({"thread": message.thread}, "development"):
            threads[message.thread_key][message.id] = message
    return [sorted(threads[key].values(), key=_order) for key in sorted(threads)]


def _order(message: Message) -> tuple[bool, float, str]:
    time = message.created_at.timestamp() if message.created_at else 0.0
    return message.action != "opened", time, message.id


def _read_issue_table(path: Path) -> Iterator[Message]:
    """The training-only sets hold one flat row for each issue, which is no tracker's format."""
    with lzma.open(path) as lines:
        for row in map(json.loads, lines):
            opening = Message(
                thread=str(row.get("key") or row["number"]),
                thread_kind="issue",
                action="opened",
                title=row["title"],
                body=(row.get("description") or row.get("body") or "").replace("\r\n", "\n"),
                author=row.get("author"),
                tracker_labels=tuple(row["labels"]),
            )
            yield opening
            yield from _short_comments(opening, row.get("comments") or "")


def _short_comments(opening: Message, comments: str) -> Iterator[Message]:
    """A row has its comments run together, so each short paragraph of prose stands for one."""
    prose = "\n\n".join(span.text for span in split_spans(comments) if span.kind == "prose")
    for number, paragraph in enumerate(_PARAGRAPH_END.split(prose)):
        body = paragraph.strip()
        if 0 < len(body) <= MAX_REMARK_CHARS:
            yield replace(
                opening, action="commented", comment_id=str(number), body=body, author=None
            )
