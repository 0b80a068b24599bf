"""Reasons that hold alike for an issue, a change and a comment."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from flakymine.core.records import Message
from flakymine.extract.cues import Cue
from flakymine.extract.facts import Facts, Note
from flakymine.extract.titles import Title
from flakymine.labelling.findings import Reason
from flakymine.labelling.model import Target

# The longer a text, the likelier that a word in it is about something else.
TERSE_CHARS = 200
BRIEF_CHARS = 500

_FLAKY_LABEL = re.compile(r"flak(?:e?y|es?\b|i)|intermittent|spurious|test[- ]?(?:in)?stability")


def from_cue(cue: Cue, confidence: float) -> Reason:
    return Reason(f"text.{cue.rule}", cue.words, confidence)


def by_title(title: Title) -> Iterator[Reason]:
    if title.flaky:
        confidence = 0.75 if title.flaky_rule == "stabilises_test" else 0.95
        yield Reason(f"title.{title.flaky_rule}", title.flaky, confidence)


def by_tracker_label(notes: Iterable[Note]) -> Iterator[Reason]:
    labels = filter(None, (flaky_label(note.message) for note in notes))
    return (Reason("tracker_label", label, 0.85) for label in labels)


def flaky_label(message: Message) -> str | None:
    """The label by which the project's maintainers mark the thread as being about a flake."""
    return next((one for one in message.tracker_labels if _FLAKY_LABEL.search(one.lower())), None)


def by_words_of_chance(facts: Facts, *, trust_title: bool) -> Iterator[Reason]:
    """Words such as "sometimes", which count only in a few lines about a test."""
    if facts.title.varies and trust_title:
        yield Reason("title.outcome_varies", facts.title.varies, 0.7)
    if "varies" in facts.cues and facts.prose_chars < BRIEF_CHARS:
        yield Reason("text.outcome_varies", facts.cues["varies"].words, 0.65)


def by_model(facts: Facts, target: Target) -> Reason | None:
    score = facts.scores.get(target)
    return Reason("model", facts.excerpt, score) if score else None


def is_about_product(facts: Facts) -> bool:
    """Whether a title's "flaky" is said of something that the text shows to be no test."""
    title = facts.title
    if title.intent in ("skip", "unskip"):
        return False
    if not title.flaky or title.about_tests or title.may_be_about_ci or not facts.prose_chars:
        return False
    shows_tests = facts.tests or facts.run_urls or facts.failure_log
    return not (shows_tests or facts.speaks_of_tests or facts.links)
