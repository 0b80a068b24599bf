"""Turn labelled rows, and the structure of unlabelled threads, into examples for the model."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Label, Message, digest
from flakymine.extract.facts import (
    Note,
    extract_facts,
    read_body,
    title_of_message,
)
from flakymine.extract.gate import glance
from flakymine.extract.prospects import TITLED_ACTIONS, is_brief_remark
from flakymine.extract.reruns.gate import has_cue
from flakymine.extract.titles import read_title
from flakymine.labelling.findings import Finding, Reason
from flakymine.labelling.model import Target
from flakymine.labelling.model.features import Sample, make_sample
from flakymine.labelling.rules.changes import intended_aim
from flakymine.labelling.rules.reports import LONE_CI_FAILURE
from flakymine.labelling.rules.shared import flaky_label
from flakymine.labelling.threads import Thread
from flakymine.learning.label_files import LabelledRow, MessageIndex

_RULES_ONLY = Config(method="rules")
_TARGETS: dict[Target, tuple[Label, ...]] = {
    "report": ("flaky_report",),
    "fix": ("fix_proposed", "fix_merged"),
    "skip": ("test_disabled",),
    "unskip": ("test_reenabled",),
    "rerun": ("ci_retrigger",),
}
# Of the threads and messages that have nothing to do with tests, one in so many is kept.
_THINNING = 12
_FEW_LINES_CHARS = 400


class Example(NamedTuple):
    """A target that is missing from `answers` is not known."""

    sample: Sample
    answers: dict[Target, bool]
    thread: str
    author: str | None


def make_example(message: Message, labels: Collection[Label]) -> Example:
    sample = make_sample(message, title_of_message(message), read_body(message))
    answers = {target: any(one in labels for one in own) for target, own in _TARGETS.items()}
    if message.action == "opened" and sample.role == "change":
        # A proposal to skip has no label that would tell it from any other pull request.
        del answers["skip"], answers["unskip"]
    return Example(sample, answers, message.thread_key, message.author)


def labelled_examples(
    rows: Iterable[LabelledRow], messages: Sequence[Message]
) -> Iterator[Example]:
    """An example for each row that is labelled and sure, with its own text or the archive's."""
    index = MessageIndex(messages, _RULES_ONLY)
    for row in rows:
        if row.labels is None or row.unsure:
            continue
        found = index.find(row)
        message = found[0] if len(found) == 1 else row.own_message()
        if message is None:
            raise FlakymineError(
                f"{row.place}: the row has no text, and the archives hold no such message"
            )
        # A merge has no text but its title: the opening post is the example.
        if message.action != "merged" or not found:
            yield make_example(message, row.labels)


def weak_examples(threads: Iterable[Sequence[Message]]) -> Iterator[Example]:
    """Examples labelled by maintainers' labels, by closing keywords and by the surer rules."""
    read = [_read(messages) for messages in threads if _is_kept(messages)]
    reports = {
        thread.notes[0].message.thread
        for thread in read
        if "report" in thread.aims and thread.aims["report"].rule != LONE_CI_FAILURE
    }
    for thread in read:
        links = (link for note in thread.descriptions for link in note.facts.links)
        closes_report = any(link.sense == "closes" and link.thread in reports for link in links)
        if thread.is_change and closes_report and (aim := intended_aim(thread.heading)):
            thread.adopt(aim, Reason("closes_report", "", 0.9))
        for note, findings in zip(thread.notes, thread.findings(), strict=True):
            is_doubtful = any(map(_is_doubtful, findings)) or (
                not findings and _may_be_missed(note)
            )
            if not is_doubtful and _is_informative(note, bool(findings or thread.aims)):
                yield make_example(note.message, [one.label for one in findings])


def _is_doubtful(finding: Finding) -> bool:
    """What only a later comment shows cannot be learnt from the message itself."""
    return finding.confidence < 0.7 or finding.rule.startswith("thread.")


def _may_be_missed(note: Note) -> bool:
    """Where the rules are silent on a few lines with a word of chance, they may be wrong."""
    facts = note.facts
    is_chancy = bool({"erratic", "varies", "chance"} & facts.cues.keys())
    is_on_ci = facts.tests or (note.message.thread_kind == "pull" and "chance" in facts.cues)
    return is_chancy and facts.prose_chars < _FEW_LINES_CHARS and bool(is_on_ci)


def _read(messages: Sequence[Message]) -> Thread:
    facts = extract_facts(messages, _RULES_ONLY, ())
    notes = [Note(one.id, one, own) for one, own in zip(messages, facts, strict=True)]
    return Thread(notes, _RULES_ONLY)


def _is_kept(messages: Sequence[Message]) -> bool:
    first = messages[0]
    if read_title(first.title).is_suggestive or flaky_label(first) or _is_drawn(first.thread_key):
        return True
    return any(glance(message.body).flakiness for message in messages if not message.is_bot)


def _is_informative(note: Note, is_on_topic: bool) -> bool:
    message = note.message
    if note.facts.is_bot or message.action in ("merged", "closed", "reopened"):
        return False
    is_near = is_on_topic or message.action in TITLED_ACTIONS or "failure" in note.facts.cues
    # The model is asked about these, so it must see the many that mean nothing.
    if is_brief_remark(message):
        seen = glance(message.body)
        is_near |= seen.failure or seen.outcome or has_cue(message.body.lower())
    return is_near or _is_drawn(note.id)


def _is_drawn(name: str) -> bool:
    return int(digest("training", name), 16) % _THINNING == 0
