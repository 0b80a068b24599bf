"""Judging a study: its messages' labels, its incidents, and the skips that its commits made."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from flakymine.core.config import Config
from flakymine.core.records import is_jira_key, thread_key
from flakymine.learning.evaluation.baselines import ALWAYS_FIXED, KEYWORDS, keyword_answer
from flakymine.learning.evaluation.judgements import Answer, Judgement, case_of, judge_message
from flakymine.learning.evaluation.texts import cause_named
from flakymine.learning.label_files import LabelledRow, MessageIndex
from flakymine.store.tables import Tables


class StudyJudge:
    """Judges rows against one study. `unmatched` gains each row that the study does not hold."""

    def __init__(self, study: Tables, method: str, config: Config) -> None:
        self.unmatched: dict[LabelledRow, str] = {}
        self._study = study
        self._method = method
        self._index = MessageIndex(_rows(study.messages), config)

    def holds(self, row: LabelledRow) -> bool:
        return bool(self._index.find(row))

    def judge_messages(self, rows: Iterable[LabelledRow]) -> Iterator[Judgement]:
        reasons = {(e.message_id, e.label): (e.rule, e.evidence) for e in reversed(self._events)}
        for row in rows:
            found = self._index.find(row)
            if len(found) != 1:
                self.unmatched[row] = f"fits {len(found)} messages" if found else "no such message"
                continue
            [message] = found
            text = message.body or message.title or ""
            case = case_of(row, repo=message.repo, url=message.url, text=text)
            if message.thread:
                case = case._replace(group=thread_key(message.repo, message.thread))
            labels = {
                each: reasons.get((message.id, each), (None, None)) for each in message.labels
            }
            yield from judge_message(
                row, case, self._method, Answer(labels, frozenset(message.tests))
            )
            baseline = keyword_answer(message.title, text, message.action, message.thread_kind)
            yield from judge_message(row, case, KEYWORDS, baseline)

    def judge_incidents(self, rows: Iterable[LabelledRow]) -> Iterator[Judgement]:
        """Judge each thread against the union of the incidents that hold it."""
        for row in rows:
            messages = self._index.thread_of(row) or self._index.find(row)
            keys = {thread_key(message.repo, message.thread or "") for message in messages}
            if len(keys) != 1:
                self.unmatched[row] = f"fits {len(keys)} threads" if keys else "no such thread"
                continue
            first, held = messages[0], self._incidents_by_thread.get(keys.pop(), [])
            case = case_of(row, repo=first.repo, url=first.url, text=first.title or "")
            status = frozenset([row.status]) if row.status else None
            cause = frozenset([cause_named(row)]) if row.cause else None
            flaky = None if row.flaky is None else frozenset(["flaky"] if row.flaky else ())
            for label, method, expected, found in (
                ("flaky", self._method, flaky, {"flaky" for _ in held}),
                ("tests", self._method, row.tests, {each.test for each in held} - {None}),
                ("fixes", self._method, row.fixes, {fix for each in held for fix in each.fixes}),
                ("status", self._method, status, {each.status for each in held}),
                ("status", ALWAYS_FIXED, status, {"fixed"}),
                ("cause", self._method, cause, {each.cause for each in held}),
            ):
                if expected is not None:
                    yield Judgement(case, "incidents", label, method, expected, frozenset(found))

    def judge_skips(self, rows: Sequence[LabelledRow]) -> Iterator[Judgement]:
        """Judge the tests that each listed commit skips or re-enables, or leaves skipped."""
        commits = set(self._study.messages["commit"].dropna())
        found: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        for event in self._events:
            if event.test:
                found[event.commit, event.label].add(event.test)
        tests = self._study.tests
        still_disabled = set(tests["test"][tests["status"] == "disabled"])
        listed: dict[tuple[str | None, str], list[LabelledRow]] = defaultdict(list)
        for row in rows:
            if row.commit in commits:
                listed[row.commit, str(row.event)].append(row)
            else:
                self.unmatched[row] = "no such commit"
        for (commit, label), same in listed.items():
            expected = frozenset(test for row in same for test in row.tests or ())
            given = still_disabled if label == "still_disabled" else found[commit, label]
            case = case_of(same[0], text=f"commit {commit}")
            yield Judgement(case, "skips", label, self._method, expected, frozenset(given))

    @cached_property
    def _events(self) -> list[Any]:
        return _rows(self._study.events)

    @cached_property
    def _incidents_by_thread(self) -> dict[str, list[Any]]:
        held = defaultdict(list)
        for incident in _rows(self._study.incidents):
            for thread in incident.threads:
                is_qualified = "#" in thread or is_jira_key(thread)
                held[thread if is_qualified else thread_key(incident.repo, thread)].append(incident)
        return held


def _rows(frame: pd.DataFrame) -> list[Any]:
    """Named tuples, with None for what is missing."""
    return list(frame.astype(object).where(frame.notna(), None).itertuples(index=False))
