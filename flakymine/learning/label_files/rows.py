"""One expected answer, read from JSON values or from the cells that a spreadsheet saved."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar, get_args

from flakymine.core.errors import FlakymineError
from flakymine.core.records import (
    LABELS,
    Action,
    Label,
    Message,
    Status,
    ThreadKind,
    canonical_repo,
)
from flakymine.learning.holdout import Part, in_part

ANSWER_FIELDS = frozenset({"labels", "tests", "status", "fixes", "cause", "event"})
SKIP_EVENTS = ("test_disabled", "test_reenabled", "still_disabled")

_Choice = TypeVar("_Choice", bound=str)
_YES, _NO = ("true", "yes", "y", "x", "1"), ("false", "no", "n", "0", "")
# The apostrophe by which an export keeps a spreadsheet from running text as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r])")
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[,. '\xa0\u202f]\d{3})+|\d+)(?:[.,]0{1,2})?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledRow:
    """What a row is about, and its answers. An answer that was not given is None."""

    place: str
    """The file and line, for messages about the row."""
    id: str | None = None
    url: str | None = None
    repo: str | None = None
    thread: str | None = None
    action: Action | None = None
    comment_id: str | None = None
    commit: str | None = None
    title: str | None = None
    body: str | None = None
    thread_kind: ThreadKind | None = None
    author: str | None = None
    project: str | None = None
    labels: frozenset[Label] | None = None
    tests: frozenset[str] | None = None
    status: Status | None = None
    fixes: frozenset[str] | None = None
    cause: str | None = None
    event: str | None = None
    unsure: bool = False
    stratum: str | None = None
    stratum_size: int | None = None

    def in_part(self, part: Part) -> bool:
        return in_part({"thread": self.thread, "id": self.id or self.commit, "url": self.url}, part)

    @property
    def points_at_archive(self) -> bool:
        """Whether it says where its message is, as against only holding a text."""
        return bool(self.url or self.thread or self.commit)

    def own_message(self) -> Message | None:
        """The message whose text the row holds, with no thread around it."""
        if self.body is None and self.title is None:
            return None
        return Message(
            body=(self.body or "").replace("\r\n", "\n"),
            title=self.title,
            action=self.action or ("opened" if self.body is None else "commented"),
            thread_kind=self.thread_kind,
            author=self.author,
        )


def parse_row(fields: Mapping[str, object], place: str) -> LabelledRow:
    try:
        return _parse(fields, place)
    except ValueError as error:
        raise FlakymineError(f"{place}: {error}") from None


def _parse(fields: Mapping[str, object], place: str) -> LabelledRow:
    def name(*keys: str) -> str | None:
        return next(filter(None, ((_text(fields.get(key)) or "").strip() for key in keys)), None)

    labels = _items(fields.get("labels"), "labels")
    fixes = _items(fields.get("fixes"), "fixes")
    tests = _items(fields.get("tests", fields.get("test")), "tests")
    repo, size = name("repo"), _digits(name("stratum_size"))
    # Left blank, it would give the row the weight of one message.
    if "stratum_size" in fields and name("stratum") and not (size or "").isdecimal():
        raise ValueError(f"stratum_size is a whole number, not {size or 'blank'}")
    return LabelledRow(
        place=place,
        id=name("id", "message_id"),
        url=name("url"),
        repo=repo and canonical_repo(repo),
        thread=_digits(name("thread", "key")),
        action=_choice(name("action"), get_args(Action), "action"),
        comment_id=None if name("id", "message_id") else _digits(name("comment_id")),
        commit=name("commit"),
        title=_text(fields.get("title")) or None,
        body=_text(fields.get("body", fields.get("excerpt"))),
        thread_kind=_choice(name("thread_kind"), get_args(ThreadKind), "thread_kind"),
        author=name("author"),
        project=name("project", "ecosystem"),
        labels=None if labels is None else _labels(labels),
        tests=None if tests is None else frozenset(tests),
        status=_choice(name("status"), get_args(Status), "status"),
        fixes=None if fixes is None else frozenset(fix.removeprefix("#") for fix in fixes),
        cause=name("cause"),
        event=_choice(name("event"), SKIP_EVENTS, "event"),
        unsure=_choice(name("unsure"), (*_YES, *_NO), "unsure") in _YES,
        stratum=name("stratum"),
        stratum_size=int(size) if size and name("stratum") else None,
    )


def _text(value: object) -> str | None:
    # A DataFrame's missing value is a float that is not equal to itself.
    if value is None or (isinstance(value, float) and value != value):
        return None
    return _GUARD.sub("", str(value))


def _digits(text: str | None) -> str | None:
    """Undo what a spreadsheet does to a whole number: `1,204` and `1204.0` are `1204`."""
    if text and _ROUNDED_NUMBER.fullmatch(text):
        raise ValueError(f"a spreadsheet has rounded a number to {text}: format its column as text")
    number = _WHOLE_NUMBER.fullmatch(text or "")
    return re.sub(r"\D", "", number[1]) if number else text


def _items(value: object, field: str) -> list[str] | None:
    """A list, or a cell with items between commas or semicolons. A blank cell is no answer."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    text = (_text(value) or "").strip()
    if not text:
        return None
    if text.lower() in ("none", "-", "[]"):
        return []
    listed = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    parts = re.split(r"[,;|\n]" if field == "tests" else r"[,;|\n]|\s(?=\w+_|#?\d)", listed)
    return [item for part in parts if (item := part.strip().strip("\"'“”"))]


def _labels(names: Iterable[str]) -> frozenset[Label]:
    return frozenset(label for name in names if (label := _choice(name, LABELS, "a label")))


def _choice(text: str | None, allowed: tuple[_Choice, ...], field: str) -> _Choice | None:
    if text is None:
        return None
    wanted = re.sub(r"[\s-]+", "_", text.strip().lower())
    for choice in allowed:
        if choice == wanted:
            return choice
    raise ValueError(f"{field} is one of {', '.join(filter(None, allowed))}, not {text!r}")
