"""From labelled messages and threads to the model's examples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from flakymine.core.config import Config
from flakymine.core.findings import LANDED
from flakymine.core.records import LABELS, Message
from flakymine.extract import Reading, extract_thread, read_further
from flakymine.labelling.features import Sample, make_samples
from flakymine.labelling.rules import Question

WRITTEN = "written"
"""The family of the invented examples."""


class KnownThread(NamedTuple):
    """A thread's messages by id, and what is known of them."""

    messages: Mapping[str, Message]
    labels: Mapping[str, frozenset[str]]
    """Those of the messages that were labelled. `skip_proposed` may be among them."""
    flaky: bool | None = None
    """Whether the thread is about a flaky test."""
    is_unsure: bool = False
    has_remark: bool | None = None
    """Whether some message calls a failure flaky or unrelated, in passing."""
    family: str = ""
    asked: frozenset[str] = frozenset(LABELS)
    """The labels that were looked for."""
    tests: Mapping[str, frozenset[str]] = {}
    """The tests that each labelled message is about, where they are known."""
    thread_tests: frozenset[str] | None = None


class Example(NamedTuple):
    """A question that is missing from `answers` has no known answer."""

    sample: Sample
    answers: dict[Question, bool]
    is_weak: bool
    """Its answer was an unsure one, or was inferred from its thread's."""
    family: str
    message: Message


def examples_of(threads: Iterable[KnownThread], *, gated: bool = True) -> list[Example]:
    """The shipped model learns from what passes the gate. A user's labels may teach it more."""
    config, examples = Config(), list[Example]()
    for known in threads:
        readings = extract_thread([*known.messages.values()], config, gated=gated)
        is_wanted = known.flaky is not False and bool(known.labels)
        examples += make_examples(known, read_further(readings, config) if is_wanted else readings)
    return examples


def make_examples(known: KnownThread, readings: Sequence[Reading]) -> Iterator[Example]:
    ids = list(known.messages)
    samples = list(make_samples(readings))
    lead = next(((at, one) for at, one in samples if {"issue", "change"} & {*one.questions}), None)
    flaky = known.flaky
    if lead:
        position, sample = lead
        told = _of_topic(known, sample)
        flaky = told.get(sample.questions[0], flaky)
        if flaky is None:
            flaky = sample.questions[0] in sample.reasons
        yield Example(sample, told, known.is_unsure, known.family, readings[position].message)
    is_report = bool(flaky and lead and "issue" in lead[1].questions)
    remarks = [at for at, one in samples if "remark.flaky_report" in one.reasons]
    for position, sample in samples:
        labels, is_weak = known.labels.get(ids[position]), False
        if labels is not None:
            answers = _of_message(sample, labels, is_report=is_report, flaky=bool(flaky))
        elif (
            known.has_remark is not None
            and not flaky
            and remarks == [position]
            and "remark.flaky_report" in sample.questions
        ):
            answers, is_weak = {"remark.flaky_report": known.has_remark}, True
        else:
            continue
        answers = {one: it for one, it in answers.items() if _label_of(one) in known.asked}
        if answers and "notice" not in sample.marks:
            yield Example(sample, answers, is_weak, known.family, readings[position].message)


def _label_of(question: Question) -> str:
    return "ci_retrigger" if question == "rerun" else question.partition(".")[2]


def _of_topic(known: KnownThread, description: Sample) -> dict[Question, bool]:
    """Whether the thread is about a flake, and what its change does. Its messages may show that."""
    by_action = {known.messages[id].action: labels for id, labels in known.labels.items()}
    opening = by_action.get("opened")
    landing = by_action.get("merged", by_action.get("committed"))
    flaky = known.flaky
    if "issue" in description.questions:
        if flaky is None and opening is not None and "flaky_report" in known.asked:
            flaky = "flaky_report" in opening
        return {} if flaky is None else {"issue": flaky}
    done = {aim: label in (landing or ()) for aim, label in LANDED.items()}
    toggles = "toggles" in description.marks or "skips_it" in description.marks
    if landing is None and opening is not None:
        done["fix"] = "fix_proposed" in opening
        done["skip"] = "flaky_report" in opening and ("skip_proposed" in opening or toggles)
    # A proposal to turn a test back on has no label that would tell it from any other.
    is_silent = landing is None and (opening is None or toggles or "flaky_report" in opening)
    # That a change lacks the one label that was looked for does not make it any other change.
    is_silent |= ("fix_proposed" if landing is None else "fix_merged") not in known.asked
    if flaky is None and (any(done.values()) or not is_silent):
        flaky = any(done.values())
    answers: dict[Question, bool] = {} if flaky is None else {"change": flaky}
    if any(done.values()):
        answers |= {"change.fix": done["fix"], "change.skip": done["skip"]}
        answers |= {} if landing is None and toggles else {"change.unskip": done["unskip"]}
    return {question: it for question, it in answers.items() if question in description.questions}


def _of_message(
    sample: Sample, labels: frozenset[str], *, is_report: bool, flaky: bool
) -> dict[Question, bool]:
    answers: dict[Question, bool] = {}
    for question in sample.questions:
        place, label = question.partition(".")[0], _label_of(question)
        # In a fix, the word that it has landed is no claim of its own.
        is_remark = not flaky or (label == "flaky_report" and "comment" in sample.marks)
        applies = {"reply": is_report, "remark": is_remark and not is_report, "rerun": True}
        if applies.get(place):
            answers[question] = label in labels
    return answers
