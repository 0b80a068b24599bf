"""The comparison of one expected answer with what a method found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from flakymine.core.records import LABELS, is_jira_key, thread_key
from flakymine.learning.holdout import split_key
from flakymine.learning.label_files import LabelledRow

_EXCERPT = 200


class Case(NamedTuple):
    """A labelled row, as scoring sees it."""

    place: str
    project: str
    group: str
    """Cases of one group are resampled together: a thread, or for causes a project."""
    url: str | None
    text: str
    stratum: tuple[str, int] | None
    """The name and size of the part of the study that it was drawn from."""


class Judgement(NamedTuple):
    case: Case
    task: str
    label: str
    method: str
    expected: frozenset[str]
    found: frozenset[str]
    rule: str | None = None
    evidence: str | None = None


class Answer(NamedTuple):
    """What a method says of a message: each label with its rule and evidence, and the tests."""

    labels: dict[str, tuple[str | None, str | None]]
    tests: frozenset[str] | None


def case_of(
    row: LabelledRow, *, repo: str | None = None, url: str | None = None, text: str = ""
) -> Case:
    repo = repo or row.repo
    of_url = split_key({"url": row.url}) if urlsplit(row.url or "").netloc else None
    of_key = row.thread.partition("-")[0] if row.thread and is_jira_key(row.thread) else None
    group = thread_key(repo, row.thread) if row.thread else row.commit or row.id or row.url
    return Case(
        place=row.place,
        project=row.project or repo or of_key or of_url or "unknown",
        group=group or text,
        url=url or row.url,
        text=" ".join(text[: 5 * _EXCERPT].split())[:_EXCERPT],
        stratum=(row.stratum or "", row.stratum_size) if row.stratum_size else None,
    )


def judge_message(row: LabelledRow, case: Case, method: str, answer: Answer) -> Iterator[Judgement]:
    if row.labels is not None:
        for label in LABELS:
            expected, found = only(label, row.labels), only(label, answer.labels)
            reason = answer.labels.get(label, (None, None))
            yield Judgement(case, "messages", label, method, expected, found, *reason)
    if row.tests is not None and answer.tests is not None:
        yield Judgement(case, "messages", "tests", method, row.tests, answer.tests)


def only(name: str, names: Iterable[str | None]) -> frozenset[str]:
    return frozenset({name} if name in names else ())
