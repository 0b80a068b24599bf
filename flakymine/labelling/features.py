"""What the rules and the model see of a message: its marks and its words, in its thread."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from flakymine.core.findings import Reason
from flakymine.core.records import Message, is_jira_key
from flakymine.extract import Reading
from flakymine.extract.bots import is_routine
from flakymine.extract.cues import Cue, Marks, add_marks
from flakymine.extract.threads import flaky_label
from flakymine.extract.titles import TITLED_ACTIONS, TitleReading
from flakymine.labelling.rules import CONTEXT_RULES, QUESTIONS, RULES, Question

_TOKEN = re.compile(r"(?<![\w@~/.-])[a-z]{2,20}(?:n't)?(?![\w@/])|\?|\+1")
_TEST_NAME = re.compile(r"\bx+test\b")
_NUMBER = re.compile(r"#\d+|\b[a-z]{2,20}-\d{2,6}\b")
_TEST_FILE = re.compile(r"test|spec|e2e", re.IGNORECASE)
_PROSE_CHARS = 1200
# The larger a feature's value, the less its weight is held back in training.
_ANY_RULE, _RULE, _MARK, _WORD = 2.0, 1.0, 0.6, 2.0
_LENGTHS = {"bare": 30, "few_words": 80, "terse": 200, "brief": 500, "short": 600}
# What a comment learns of its thread's title, and a description of its thread's replies.
_OF_TITLE = ("flaky", "about_tests", "skip", "unskip", "is_tooling", "failure_word")
_OF_REPLIES = (
    *("flaky", "erratic", "cures", "may_flake", "no_longer", "steady", "breakage", "again"),
    *("quiet", "chance", "varies.stated", "timing", "shared_state", "passes_locally", "can_fail"),
    *("passes_on_retry", "failure_frequency", "order_dependent", "under_load", "platform"),
)
_OF_AIM: tuple[Question, ...] = ("change.fix", "change.skip", "change.unskip")
_OF_REPLY = tuple(one for one in QUESTIONS if one.startswith("reply"))
_OF_REMARK = tuple(one for one in QUESTIONS if one.startswith(("remark", "rerun")))


class Sample(NamedTuple):
    """A message as it is judged. `reasons` are those of the rules that hold, by question."""

    questions: tuple[Question, ...]
    marks: Marks
    reasons: dict[Question, dict[str, Reason]]
    title: str
    prose: str


def is_change(messages: Sequence[Message]) -> bool:
    """Whether a thread is a pull request or a commit, as against an issue or a conversation."""
    first = messages[0]
    if first.thread_kind == "mail":
        return "[PATCH" in (first.title or "")
    only_lands = all(message.action in ("merged", "committed") for message in messages)
    return first.thread_kind == "pull" or only_lands


def make_samples(thread: Sequence[Reading]) -> Iterator[tuple[int, Sample]]:
    """The samples of the messages that were read, each with its message's position.

    What is asked of a message that passed the gate never depends on one that did not, so a thread
    that is no report has the same labels however deeply it is read.
    """
    if any(reading.prose for reading in thread):
        of_change = is_change([reading.message for reading in thread])
        yield from _descriptions(thread, of_change=of_change)
        yield from _comments(thread, of_change=of_change)


def _descriptions(thread: Sequence[Reading], *, of_change: bool) -> Iterator[tuple[int, Sample]]:
    """Without a description, the title that all messages repeat stands for one."""
    describing = TITLED_ACTIONS if of_change else ("opened",)
    described = [at for at, reading in enumerate(thread) if reading.message.action in describing]
    asked = _OF_AIM if of_change else ()
    shared = _shape(description=True)
    if thread[0].is_candidate:
        asked = ("change" if of_change else "issue", *asked)
        shared |= _of_thread(thread)
    for position in described or [0]:
        reading, questions = thread[position], asked
        if not (reading.title and reading.prose):
            continue
        marks, words = _title_marks(reading.title) | shared, ""
        if described:
            marks |= reading.prose.marks | _of_message(reading, of_change=of_change)
            words = reading.prose.words
        else:
            marks |= _shape(**dict.fromkeys(_LENGTHS, True), pull=of_change)
        if reading.message.action == "opened" and reading.passed_gate:
            questions += ("remark.flaky_report", "rerun")
            questions += () if of_change else ("reply.test_disabled",)
        if questions:
            yield position, _sample(questions, marks, reading.title.words, words)


def _comments(thread: Sequence[Reading], *, of_change: bool) -> Iterator[tuple[int, Sample]]:
    follows_patch = after_landing = False
    patch_authors = {one.message.author for one, check in pairwise(thread) if _is_check(check)}
    for position, reading in enumerate(thread):
        message, facts = reading.message, reading.facts
        if (
            reading.title
            and reading.prose
            and message.body
            and message.action not in TITLED_ACTIONS
        ):
            title, words = reading.title.marks, reading.prose.words
            marks = reading.prose.marks | _of_message(reading, of_change=of_change)
            marks |= {f"title.{name}": title[name] for name in _OF_TITLE if name in title}
            marks |= _shape(
                comment=True,
                in_fix="is_tooling" in title or (of_change and "flaky" in title),
                by_reporter=position and message.author == thread[0].message.author,
                by_patch_author=message.author in patch_authors,
                before_check=any(map(_is_check, thread[position + 1 : position + 2])),
            )
            if not of_change:
                yield (
                    position,
                    _sample(
                        _OF_REPLY,
                        marks | _shape(follows_patch=follows_patch, after_landing=after_landing),
                        "",
                        words,
                    ),
                )
            if reading.passed_gate:
                yield position, _sample(_OF_REMARK, marks, "", words)
        after_landing |= "landed" in facts.cues
        is_offer = any(link.sense == "may_fix" for link in facts.links)
        follows_patch |= is_offer or "patch" in facts.cues or _is_check(reading)


def _sample(questions: tuple[Question, ...], marks: Marks, title: str, prose: str) -> Sample:
    add_marks(marks, CONTEXT_RULES)
    reasons: dict[Question, dict[str, Reason]] = {}
    for question in questions:
        for rule in RULES[question]:
            if cue := rule.match(marks):
                reasons.setdefault(question, {})[rule.condition] = Reason(*cue, rule.confidence)
    return Sample(questions, marks, reasons, title, prose[:_PROSE_CHARS])


def _is_check(reading: Reading) -> bool:
    """Whether it is a robot's report on a patch that was attached just before."""
    return reading.facts.is_bot and is_routine(reading.message.body)


def _shape(**holds: object) -> Marks:
    """A mark for each that is true. One that is text supplies the mark's words."""
    return {name: Cue(name, it if isinstance(it, str) else "") for name, it in holds.items() if it}


def _title_marks(reading: TitleReading) -> Marks:
    title = reading.title
    undone = title.undoes and title.intent not in ("skip", "unskip")
    marks = {f"title.{name}": cue for name, cue in reading.marks.items()}
    return marks | _shape(**{"title.intent": title.intent_words, "undone": undone})


def _of_message(reading: Reading, *, of_change: bool) -> Marks:
    message, facts = reading.message, reading.facts
    in_title = {mention.test.name for mention in facts.title.tests}
    is_titles_test = any(not in_title.isdisjoint(mention.test.path) for mention in facts.tests)
    is_comment = message.action not in TITLED_ACTIONS
    marks = _shape(
        **{name: facts.prose_chars < most for name, most in _LENGTHS.items()},
        long=facts.prose_chars >= _LENGTHS["short"],
        prose=facts.prose_chars,
        pull=of_change,
        # A Jira ticket is where its patches are reviewed.
        in_review=of_change or (is_comment and is_jira_key(message.thread or "")),
        ticket=not is_comment and is_jira_key(message.thread or ""),
        inline=message.comment_kind == "inline",
        bot=facts.is_bot,
        build_mail=facts.is_bot and message.thread_kind == "mail",
        tests=len(facts.tests),
        many_tests=len(facts.tests) > 3,
        blames_tests=bool(facts.tests and facts.blames_tests),
        run=next(iter(facts.run_urls), None),
        runs=len(facts.run_urls) > 1,
        log=facts.failure_log,
        links=len(facts.links),
        names_titles_test=is_comment and is_titles_test,
        names_other_test=is_comment and in_title and facts.tests and not is_titles_test,
    )
    marks |= _shape(**{f"link.{link.sense}": True for link in facts.links})
    if rerun := facts.rerun:
        marks["rerun"] = Cue(rerun.rule, rerun.evidence)
        marks |= _shape(**{rerun.rule: True, f"rerun.at.{rerun.confidence}": True})
    return marks


def _is_about_subject(reply: Reading) -> bool:
    """A reply that excuses CI, or names another test, tells nothing of the thread's subject."""
    if reply.message.action in TITLED_ACTIONS or not (reply.passed_gate and reply.prose):
        return False
    in_title = {mention.test.name for mention in reply.facts.title.tests}
    paths = [mention.test.path for mention in reply.facts.tests]
    is_of_other = in_title and paths and all(map(in_title.isdisjoint, paths))
    return not (is_of_other or reply.facts.is_bot or "unrelated" in reply.prose.marks)


def _of_thread(thread: Sequence[Reading]) -> Marks:
    """What people replied, how the thread ended, and what its change touched."""
    marks: Marks = {}
    for reply in filter(_is_about_subject, thread):
        said = reply.prose.marks if reply.prose else {}
        marks = {f"thread.{name}": said[name] for name in _OF_REPLIES if name in said} | marks
        if "again" in said and reply.facts.run_urls:
            marks.setdefault("thread.seen_again", said["again"])
    messages = [reading.message for reading in thread]
    files = [path for message in messages for path in message.changed_files]
    endings = [one.close_reason for one in messages if one.action == "closed" and one.close_reason]
    return marks | _shape(
        **{f"ended.{reason}": True for reason in endings[-1:]},
        tracker_label=next(filter(None, map(flaky_label, messages)), None),
        test_label=any("test" in label.lower() for one in messages for label in one.tracker_labels),
        reopened=any(message.action == "reopened" for message in messages),
        bot_sighting=any(
            one.passed_gate and one.facts.is_bot and "again" in one.facts.cues for one in thread[1:]
        ),
        changes_no_test=files and not any(map(_TEST_FILE.search, files)),
    )


def tokens(text: str) -> list[str]:
    """With one word for every test's name and one for every number, so that none is learnt."""
    return _TOKEN.findall(_NUMBER.sub(" threadnumber ", _TEST_NAME.sub("testname", text)))


def features(sample: Sample, stems: Mapping[str, str], *, with_rules: bool) -> dict[str, float]:
    """Each feature's value. Words count less in a long text, though one sentence can decide."""
    found = dict.fromkeys(sample.marks, _MARK)
    if with_rules:
        for question, reasons in sample.reasons.items():
            found |= {question: _ANY_RULE} | {f"{question}: {one}": _RULE for one in reasons}
    else:
        found["no_rules"] = 1.0
    for place, text in (("title", sample.title), ("text", sample.prose)):
        known = [stems[token] for token in tokens(text) if token in stems]
        if grams := dict.fromkeys((*known, *map(" ".join, pairwise(known)))):
            value = _WORD * len(grams) ** -0.35
            found |= {f"{place} {gram}": value for gram in grams}
    return found
