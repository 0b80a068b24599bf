"""Judging rows that hold their own text: single messages, and excerpts that give a cause."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from flakymine.core.config import Config, Rule
from flakymine.core.errors import FlakymineError
from flakymine.extract.causes import CAUSES, find_cause
from flakymine.labelling.classify import classify_messages
from flakymine.learning.evaluation.baselines import KEYWORDS, keyword_answer, keyword_cause
from flakymine.learning.evaluation.judgements import Answer, Judgement, case_of, judge_message, only
from flakymine.learning.label_files import LabelledRow

# Ours, and the names that Barbosa et al. give to the same causes.
_CAUSE_NAMES = {cause.lower(): cause for cause in CAUSES} | {
    "platform dependency": "environment",
    "test order dependency": "test order",
    "test case timeout": "timeout",
    "test suite timeout": "timeout",
    "floating point operations": "floating point",
    "too restrictive range": "too narrow a range",
    "io": "I/O",
    "unknown": "unknown",
}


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
        found = find_cause(text)
        for method, answer in (("flakymine", found and found[0]), (KEYWORDS, keyword_cause(text))):
            for cause in causes:
                wanted, given = only(cause, [truth]), only(cause, [answer or "unknown"])
                yield Judgement(case, "causes", cause, method, wanted, given)


def cause_named(row: LabelledRow) -> str:
    """The row's cause under the name that incidents give it."""
    name = (row.cause or "").lower().replace("_", " ")
    if name not in _CAUSE_NAMES:
        choices = ", ".join(CAUSES)
        raise FlakymineError(f"{row.place}: a cause is one of {choices}, not {row.cause!r}")
    return _CAUSE_NAMES[name]
