"""One expected answer, read from JSON values or from the cells that a spreadsheet saved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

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
from flakymine.learning.label_files import cells

ANSWER_FIELDS = frozenset({"labels", "tests", "status", "fixes", "cause", "event", "flaky"})
SKIP_EVENTS = ("test_disabled", "test_reenabled", "still_disabled")

_OF_OTHER_ROWS = {"labels", "thread", "key", "body"}
_OF_INCIDENT_SHEET = {
    *("flaky", "test", "tests", "status", "cause", "unsure", "which", "title", "url", "repo"),
    *("incident_id", "message_id", "stratum", "stratum_size", "filters"),
}
_DOUBTS = ("?", "unsure", "maybe", "unclear", "unknown")
# A comma inside a test's parameters, or before more of a phrase, divides nothing.
_BETWEEN_TESTS = r"[;|\n]|,(?![^\[(]{0,200}[\])])(?! *[^\s,;|\"']+ +[^\s,;|])"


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
    flaky: bool | None = None
    incident_id: str | None = None
    """With `which` and `filters`, set in a sheet of incidents. `id` is then its first message."""
    which: str | None = None
    filters: str | None = None
    is_of_incident_sheet: bool = False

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
    if fields.keys() >= {"flaky", "incident_id"}:
        # A rater's own column may have a name that other kinds of row use, such as `labels`.
        fields = {name: cell for name, cell in fields.items() if name in _OF_INCIDENT_SHEET}

    def given(*keys: str) -> str | None:
        return next(filter(None, (cells.word(fields.get(key)) for key in keys)), None)

    def answer(key: str) -> str | None:
        return None if (given(key) or "").lower() in _DOUBTS else given(key)

    labels = cells.items(fields.get("labels"), r"[,;|\n]|\s(?=\w+_)")
    fixes = cells.numbers(fields.get("fixes"), "fixes")
    tests = cells.items(fields.get("tests", fields.get("test")), _BETWEEN_TESTS)
    flaky = None if "labels" in fields else answer("flaky")
    is_doubtful = answer("flaky") != given("flaky")
    id, repo = given("id", "message_id"), given("repo")
    stratum, size = given("stratum"), cells.number(fields.get("stratum_size"))
    # Left blank, it would give the row the weight of one message.
    if "stratum_size" in fields and stratum and not (size or "").isdecimal():
        raise ValueError(f"stratum_size is a whole number, not {size or 'blank'}")
    return LabelledRow(
        place=place,
        id=id,
        url=given("url"),
        repo=repo and canonical_repo(repo),
        thread=cells.number(given("thread", "key")),
        action=cells.choice(fields.get("action"), get_args(Action), "action"),
        comment_id=None if id else cells.number(fields.get("comment_id")),
        commit=given("commit") if id else cells.number(fields.get("commit")),
        title=cells.text(fields.get("title")) or None,
        body=cells.text(fields.get("body", fields.get("excerpt"))),
        thread_kind=cells.choice(fields.get("thread_kind"), get_args(ThreadKind), "thread_kind"),
        author=given("author"),
        project=given("project", "ecosystem"),
        labels=None if labels is None else _labels(labels),
        tests=None if tests is None else frozenset(tests),
        status=cells.choice(answer("status"), get_args(Status), "status"),
        fixes=None if fixes is None else frozenset(fixes),
        cause=given("cause"),
        event=cells.choice(fields.get("event"), SKIP_EVENTS, "event"),
        unsure=is_doubtful or bool(cells.flag(fields.get("unsure"), "unsure")),
        stratum=stratum,
        stratum_size=int(size) if size and stratum else None,
        flaky=cells.flag(flaky, "flaky"),
        incident_id=given("incident_id"),
        which=given("which"),
        filters=given("filters"),
        is_of_incident_sheet="flaky" in fields and not fields.keys() & _OF_OTHER_ROWS,
    )


def _labels(names: list[str]) -> frozenset[Label]:
    return frozenset(label for name in names if (label := cells.choice(name, LABELS, "a label")))
