"""What a history rests on: the sentences around its evidence, and its failures in CI."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace

from flakymine.analysis.history import History
from flakymine.analysis.scope import Scope, grouped
from flakymine.core.incidents import FlakyTest
from flakymine.core.results import Result
from flakymine.store.database import Connection
from flakymine.store.results import results_of
from flakymine.store.rows import message_text

_REACH = 100
_TITLED_ACTIONS = ("opened", "merged", "committed")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n\s*\n|\n(?=\W)")


def with_evidence(histories: list[History], scope: Scope, db: Connection) -> list[History]:
    results = defaultdict(list)
    for result in results_of(db, (history.subject for history in histories)):
        if result.time in scope.period_of(result.project):
            for test_id in (result.test_id, *result.within):
                results[test_id].append(result)
    return [
        replace(history, excerpts=_excerpts(history, db), results=results[history.subject])
        for history in histories
    ]


def with_tests_of_results(scope: Scope, db: Connection) -> Scope:
    """A test that failed in CI has a timeline even if nobody has written about it."""
    reported = {test.test_id for test in scope.tests}
    own = (r for r in results_of(db) if scope.has(r.project) and r.test_id not in reported)
    tests = map(_test_of, grouped(own, lambda result: result.test_id).values())
    return replace(scope, tests=[*scope.tests, *tests])


def _test_of(results: list[Result]) -> FlakyTest:
    first = results[0]
    return FlakyTest(
        test_id=first.test_id,
        repo=first.repo,
        project=first.project,
        test=first.test,
        spellings=tuple(sorted({result.spelling for result in results})),
        status="open",
        incidents=0,
        reports=0,
        retriggers=0,
        first_seen=first.time,
        last_seen=results[-1].time,
        container="/".join(first.test_id.split("::")[1:-1]) or None,
    )


def _excerpts(history: History, db: Connection) -> dict[str, str]:
    """Each message is fetched on its own, since the table of all messages can be huge."""
    excerpts = {}
    for step in history.steps:
        if text := message_text(db, step.message_id):
            action, title, body = text
            heading = title if action in _TITLED_ACTIONS or step.rule == "title_only" else None
            excerpts[step.id] = heading or sentence_around(step.evidence, body)
    return excerpts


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
