"""Which messages are worth reading. Screening and labelling must agree on it."""

from __future__ import annotations

from flakymine.core.records import Message
from flakymine.extract.excuses import may_excuse
from flakymine.extract.gate import MAX_REMARK_CHARS, Glance, glance, may_be_suggestive
from flakymine.extract.reruns.gate import has_cue
from flakymine.extract.runs import find_run_urls
from flakymine.extract.sentences import split_sentences
from flakymine.extract.text import Text
from flakymine.extract.titles import read_title
from flakymine.labelling.model.kinds import FAINT_HINTS, KINDS

TITLED_ACTIONS = ("opened", "merged", "committed")
_HINTS = (*FAINT_HINTS, "chance", "varies")


def spoken_title(message: Message) -> str:
    """The title. A commit with none, or with GitHub's own for a merge, has it as its first line."""
    title = message.title or ""
    is_stand_in = not title or title.startswith(("Merge pull request #", "Auto merge of #"))
    if message.action == "committed" and is_stand_in:
        return message.body.strip().partition("\n")[0]
    return title


def has_suggestive_title(message: Message) -> bool:
    """Whether the title alone makes the message's thread worth labelling."""
    title = spoken_title(message)
    if not may_be_suggestive(title):
        return False
    reading = read_title(title)
    return reading.is_suggestive or bool(reading.tests and message.action in TITLED_ACTIONS)


def passes_screening(message: Message, text: Text) -> bool:
    """What screening would pass over earns no label, whichever threads are labelled with it."""
    if has_suggestive_title(message):
        return True
    return is_promising(message, glance(text.prose))


def is_promising(message: Message, seen: Glance) -> bool:
    """Whether a glance at the text finds enough to read on.

    A few lines need less, and so does a failure in the title with a link to its run.
    """
    if seen.flakiness:
        return True
    if is_brief_remark(message):
        return seen.outcome or (seen.failure and _has_hint(message.body))
    if message.action not in TITLED_ACTIONS or not may_be_suggestive(spoken_title(message)):
        return False
    title = read_title(spoken_title(message))
    if title.failure and find_run_urls(message.body):
        return True
    return seen.chance and title.about_tests and len(message.body) <= MAX_REMARK_CHARS


def _has_hint(remark: str) -> bool:
    """Most failures on a pull request are its own, and come with no excuse or word of chance."""
    return any(
        may_excuse(sentence) or any(sentence.search(KINDS[kind]) for kind in _HINTS)
        for sentence in split_sentences(remark)
    )


def is_brief_remark(message: Message) -> bool:
    """Whether it is a few lines on a pull request, which the model reads on a slighter hint."""
    is_comment = message.action in ("commented", "reviewed") and message.comment_kind != "inline"
    return is_comment and message.thread_kind == "pull" and len(message.body) <= MAX_REMARK_CHARS


def may_tell_of_rerun(message: Message, text: Text) -> bool:
    """Whether the model should look for a re-run, where the rules have found none."""
    if not is_brief_remark(message):
        return False
    lowered = text.prose.lower()
    return has_cue(lowered) and KINDS["repeat"].search(lowered) is not None
