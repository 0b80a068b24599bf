"""Judging rows that hold their own text: single messages, and excerpts that give a cause."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from flakymine.core.config import Config, Rule
from flakymine.core.errors import FlakymineError
from flakymine.extract.causes import CAUSES, guess_cause
from flakymine.labelling.classify import classify_messages
from flakymine.learning.evaluation.baselines import KEYWORDS, keyword_answer, keyword_cause
from flakymine.learning.evaluation.judgements import Answer, Judgement, case_of, judge_message, only
from flakymine.learning.label_files import LabelledRow, cells


def judge_texts(
    rows: Sequence[LabelledRow], configs: Mapping[str, Config], rules: Sequence[Rule]
) -> Iterator[Judgement]:
    """Classify each row's message alone, by each method."""
    held = [(row, message) for row in rows if (message := row.own_message())]
    messages = [message for _, message in held]
    answers = {
        method: [
            Answer(
                {each.label: (each.rule, each.evidence) for each in result.evidence},
                frozenset(result.tests),
            )
            for result in classify_messages(messages, config, rules)
        ]
        for method, config in configs.items()
    }
    answers[KEYWORDS] = [keyword_answer(m.title, m.body, m.action, m.thread_kind) for m in messages]
    for method, said in answers.items():
        for (row, message), answer in zip(held, said, strict=True):
            case = case_of(row, text=message.body or message.title or "")
            yield from judge_message(row, case, method, answer)


def judge_causes(rows: Sequence[LabelledRow]) -> Iterator[Judgement]:
    """Judge each excerpt on every cause that the rows use."""
    expected = [cause_named(row) for row in rows]
    causes = [cause for cause in (*CAUSES, "unknown") if cause in expected]
    for row, truth in zip(rows, expected, strict=True):
        text = "\n".join(filter(None, (row.title, row.body)))
        case = case_of(row, text=text)
        if case.project != "unknown":
            case = case._replace(group=case.project)
        found = guess_cause(text)
        for method, answer in (("flakymine", found), (KEYWORDS, keyword_cause(text))):
            for cause in causes:
                wanted, given = only(cause, [truth]), only(cause, [answer or "unknown"])
                yield Judgement(case, "causes", cause, method, wanted, given)


def cause_named(row: LabelledRow) -> str:
    """The row's cause under the name that incidents give it."""
    try:
        return cells.cause(row.cause) or "unknown"
    except ValueError as error:
        raise FlakymineError(f"{row.place}: {error}") from None
