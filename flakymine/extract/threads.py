"""Which messages of a thread are read, and which only skimmed for their links."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from flakymine.core.config import Config
from flakymine.core.records import Message
from flakymine.extract.bots import is_from_bot, is_routine, read_notice, without_file_list
from flakymine.extract.facts import Facts, Reading, read_message, read_rerun, title_of
from flakymine.extract.gate import may_be_suggestive, may_tell, tells
from flakymine.extract.patterns import PatternSet
from flakymine.extract.references import Link, find_links, may_cite
from flakymine.extract.reruns import may_rerun
from flakymine.extract.runs import find_run_urls
from flakymine.extract.text import Text
from flakymine.extract.titles import TITLED_ACTIONS, own_title

_FLAKY_LABEL = re.compile(
    r"flak(?:e?y|es?\b|i)|intermittent|spurious|test[- ]?(?:in)?stability|known build error"
)
_TELLS_OF_PROGRESS = PatternSet(
    r"(?i)merg|land|commit|push|applied|revert|succe|backport|cherry|in (?:main|master|trunk)"
)
_SHOWS_FAILURE = PatternSet(r"[Ff]ail|FAIL|://")
_ROUTINE = Facts(is_bot=True)
_MOST_REPLIES = 5
_FEW_LINES_CHARS = 300
_NOTICE_CHARS = 2000


def flaky_label(message: Message) -> str | None:
    """The label by which the project's maintainers mark the thread as being about a flake."""
    return next((one for one in message.tracker_labels if _FLAKY_LABEL.search(one.lower())), None)


def extract_thread(
    messages: Sequence[Message],
    config: Config,
    own_words: PatternSet | None = None,
    *,
    gated: bool = True,
) -> list[Reading]:
    """Read the messages that pass the gate, and the failure before each re-run. Skim the others.

    `own_words` are those that a user's model adds to the gate.
    """
    described = [one for one in messages if one.action in TITLED_ACTIONS] or messages[:1]
    is_candidate = not gated or any(_may_be_about_flake(one, own_words) for one in described)
    readings: list[Reading] = []
    rerun_at = None
    for position, message in reversed(list(enumerate(messages))):
        by_bot = is_from_bot(message, config)
        if by_bot and message.action not in TITLED_ACTIONS and is_routine(message.body):
            readings.append(Reading(message, _ROUTINE, is_candidate=is_candidate))
            continue
        passes = (
            not gated
            or (is_candidate and (position == 0 or message.action in TITLED_ACTIONS))
            or _passes_alone(message, config, own_words, by_bot=by_bot, on_test=is_candidate)
        )
        is_answered = rerun_at is not None and rerun_at - position <= _MOST_REPLIES
        if passes or (is_answered and _SHOWS_FAILURE.search(message.body)):
            facts, title, prose = read_message(message, _text(message), config, by_bot=by_bot)
            readings.append(Reading(message, facts, title, prose, passes, is_candidate))
            rerun_at = position if facts.rerun else None if facts.shows_ci else rerun_at
        else:
            facts = Facts(
                links=_skim(message, config, by_bot=by_bot), is_bot=by_bot, is_skimmed=True
            )
            readings.append(Reading(message, facts, is_candidate=is_candidate))
    return readings[::-1]


def read_further(
    thread: Sequence[Reading], config: Config, *, everything: bool = False
) -> list[Reading]:
    """Read what linking needs besides, in a thread that is tied to a flake. None stays skimmed.

    That is all of a candidate. Of any other thread it is what its change does, whether that landed,
    and which failures it puts down to other threads.
    """
    readings = []
    for position, reading in enumerate(thread):
        message, facts = reading.message, reading.facts
        is_needed = reading.is_candidate or position == 0 or _bears_on_ties(message, facts)
        if reading.prose is None and (everything or (facts.is_skimmed and is_needed)):
            facts, title, prose = read_message(message, _text(message), config, by_bot=facts.is_bot)
            reading = reading._replace(facts=facts, title=title, prose=prose)
        elif facts.is_skimmed:
            reading = reading._replace(facts=replace(facts, is_skimmed=False))
        readings.append(reading)
    return readings


def passes_gate(title: str, body: str) -> bool:
    """Whether a post may be labelled, or may make its thread one about a flaky test."""
    opening = Message(title=title, body=body, action="opened", thread_kind="pull")
    comment = Message(body=body, thread_kind="pull")
    return _may_be_about_flake(opening, None) or _passes_alone(
        comment, Config(), None, by_bot=False, on_test=False
    )


def _skim(message: Message, config: Config, *, by_bot: bool) -> tuple[Link, ...]:
    is_log = by_bot and message.action not in TITLED_ACTIONS and len(message.body) > _NOTICE_CHARS
    cites = not is_log and may_cite(without_file_list(message.body))
    return find_links(message, _text(message).citing if cites else "", config)


def _text(message: Message) -> Text:
    return _split(message.body, message.action == "opened")


# The gate and the reading both ask for a text, and commands and empty bodies recur.
@lru_cache(maxsize=64)
def _split(body: str, opens_thread: bool) -> Text:
    return Text(without_file_list(body), opens_thread=opens_thread)


def _may_be_about_flake(message: Message, own_words: PatternSet | None) -> bool:
    if message.skip_changes or flaky_label(message):
        return True
    heading, of_tests = own_title(message), False
    if may_be_suggestive(heading):
        title = title_of(message).title
        if title.is_suggestive or title.tests or (title.failure and find_run_urls(message.body)):
            return True
        of_tests = title.about_tests
    if message.action not in TITLED_ACTIONS:
        return False
    if own_words and own_words.search(f"{heading}\n{message.body}"):
        return True
    return _tells(message, of_ci=of_tests, heading=heading)


def _tells(message: Message, *, of_ci: bool, heading: str = "") -> bool:
    if not may_tell(f"{heading}\n{message.body}", of_ci=of_ci):
        return False
    text = _text(message)
    sentences = (sentence.lowered for sentence in text.sentences)
    return tells(f"{heading}\n{text.wording}", sentences, of_ci=of_ci)


def _passes_alone(
    message: Message, config: Config, own_words: PatternSet | None, *, by_bot: bool, on_test: bool
) -> bool:
    """Whether a message may tell of a flake or a re-run. Its thread may be `on_test`."""
    body = message.body
    if message.action in ("reran", "committed"):
        return read_rerun(message, Text(""), config, by_bot=by_bot)[0] is not None
    if not body or (by_bot and len(body) > _NOTICE_CHARS):
        return False
    is_comment = not by_bot and message.action not in TITLED_ACTIONS
    # Beside a line of code, a failure is seldom CI's.
    of_ci = (on_test or message.thread_kind == "pull") and message.comment_kind != "inline"
    if by_bot and on_test and _SHOWS_FAILURE.search(body) and read_notice(body, None) is None:
        return True
    if is_comment and (_tells(message, of_ci=of_ci) or (own_words and own_words.search(body))):
        return True
    if not may_rerun(body.lower(), config):
        return False
    if is_comment and message.comment_kind != "inline" and len(body) <= _FEW_LINES_CHARS:
        return True
    return read_rerun(message, _text(message), config, by_bot=by_bot) != (None, None)


def _bears_on_ties(message: Message, facts: Facts) -> bool:
    body = message.body
    if message.action in TITLED_ACTIONS:
        return True
    if len(body) > _NOTICE_CHARS or message.comment_kind == "inline":
        return False
    if message.thread_kind == "issue":
        return bool(facts.links and _SHOWS_FAILURE.search(body))
    return bool(facts.links or "://" in body or _TELLS_OF_PROGRESS.search(body))
