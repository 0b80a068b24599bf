"""`predict`: from the readings of a batch of threads to `Scores`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from flakymine.core.config import Method
from flakymine.core.findings import Aim, Finding, Reason
from flakymine.core.records import LABELS, Label
from flakymine.extract import Reading
from flakymine.labelling.features import Sample, features, make_samples
from flakymine.labelling.model import Model, probabilities
from flakymine.labelling.rules import QUESTIONS, Question

LIKELY = 0.5
"""A label is given from this probability."""
SUREST = 0.99
"""Only the user's word is certain."""

_BY_MODEL = Reason("model", "", 0)
_NOTICE = 0.98
_COMMAND = 0.95
_AIMS: dict[Question, Aim] = {"change.fix": "fix", "change.skip": "skip", "change.unskip": "unskip"}
_LABEL_OF = {f"{place}.{label}": label for place in ("reply", "remark") for label in LABELS}


class Scores(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a message means, for each thing that its thread may turn out to be."""

    topic: Reason | None = None
    """On a description: how likely its thread is to be about a flaky test."""
    aims: dict[Aim, float] = msgspec.field(default_factory=dict)
    """What its change does to that test, if there is one. The likeliest comes first."""
    as_reply: dict[Label, Reason] = msgspec.field(default_factory=dict)
    """Its likely labels if it stands under a report."""
    as_remark: dict[Label, Reason] = msgspec.field(default_factory=dict)
    """Its likely labels anywhere else."""
    rerun: Reason | None = None
    by_user: tuple[Finding, ...] = ()


_Answers = dict[Question, Reason]
_SILENT = Scores()


def predict(
    threads: Sequence[Sequence[Reading]],
    model: Model,
    method: Method = "both",
    least: float = LIKELY,
) -> list[list[Scores]]:
    """The scores of every message. Those of a thread do not depend on the rest of the batch.

    A label is kept from the probability `least`.
    """
    placed = [(at, *one) for at, thread in enumerate(threads) for one in make_samples(thread)]
    samples = [sample for _, _, sample in placed]
    judged = map(_by_rules, samples) if method == "rules" else _by_model(samples, model, method)
    answers: dict[tuple[int, int], _Answers] = defaultdict(dict)
    for (at, position, _), own in zip(placed, judged, strict=True):
        answers[at, position] |= own
    return [
        [
            _scores(one, answers.get((at, position), {}), least)
            for position, one in enumerate(thread)
        ]
        for at, thread in enumerate(threads)
    ]


def _by_rules(sample: Sample) -> _Answers:
    return {question: next(iter(reasons.values())) for question, reasons in sample.reasons.items()}


def _by_model(samples: Sequence[Sample], model: Model, method: Method) -> Iterator[_Answers]:
    """The strongest rule that holds lends its name and its words to the model's probability."""
    batch = [features(sample, model.stems, with_rules=method == "both") for sample in samples]
    rows = probabilities(model.margins(batch)).clip(max=SUREST).round(3).tolist()
    for sample, row in zip(samples, rows, strict=True):
        ruled = _by_rules(sample)
        if "notice" in sample.marks:
            yield {question: why._replace(confidence=_NOTICE) for question, why in ruled.items()}
            continue
        answers = dict(ruled)
        for question in model.weights.keys() & sample.questions:
            why = ruled.get(question, _BY_MODEL) if method == "both" else _BY_MODEL
            answers[question] = Reason(why.rule, why.evidence, row[QUESTIONS.index(question)])
        yield {question: answers[question] for question in sample.questions if question in answers}


def _scores(reading: Reading, answers: _Answers, least: float) -> Scores:
    facts = reading.facts
    if not (answers or facts.rerun):
        return _SILENT
    answers = {
        question: reason._replace(evidence=reason.evidence or facts.excerpt)
        for question, reason in answers.items()
    }
    likely = {question: why for question, why in answers.items() if why.confidence >= least}
    aims = [
        (aim, answers[question].confidence)
        for question, aim in _AIMS.items()
        if question in answers
    ]
    rerun = likely.get("rerun")
    # A command is syntax, where a sentence about a re-run is left to the model.
    said = facts.rerun if reading.passed_gate else None
    if said and (said.confidence >= _COMMAND or said.needs_earlier):
        rerun = Reason(said.rule, said.evidence, said.confidence)
    return Scores(
        topic=answers.get("issue") or answers.get("change"),
        aims=dict(sorted(aims, key=lambda pair: -pair[1])),
        as_reply={_LABEL_OF[one]: why for one, why in likely.items() if one.startswith("reply.")},
        as_remark={_LABEL_OF[one]: why for one, why in likely.items() if one.startswith("remark.")},
        rerun=rerun,
    )
