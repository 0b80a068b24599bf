"""A cheap look at every message, to choose the threads that are worth labelling."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flakymine.core.config import Config, Rule
from flakymine.core.records import Message
from flakymine.extract.bots import is_from_bot
from flakymine.extract.facts import (
    Note,
    extract_facts,
    read_body,
    read_rerun,
    rerun_of_commit,
)
from flakymine.extract.gate import glance
from flakymine.extract.prospects import (
    has_suggestive_title,
    is_promising,
    may_tell_of_rerun,
    passes_screening,
)
from flakymine.extract.references import Link, find_links, localised, text_links
from flakymine.extract.reruns import may_rerun
from flakymine.extract.runs import pull_request_of
from flakymine.extract.text import Text
from flakymine.labelling.overrides import apply_rules, corrections_of
from flakymine.labelling.rules.shared import flaky_label
from flakymine.labelling.threads import Thread

NOTHING, RERUNS, FLAKINESS = 0, 1, 2


class Screening(NamedTuple):
    """`bearing` is NOTHING, RERUNS or FLAKINESS. Linking may follow the `links`."""

    bearing: int
    links: tuple[Link, ...]


def screen(message: Message, config: Config, rules: Sequence[Rule]) -> Screening:
    """How a message bears on flaky tests. Only a message that passes the gate is really read."""
    if _bears_by_its_heading(message, config, rules):
        return Screening(FLAKINESS, _all_links(message, read_body(message), config))
    seen = glance(message.body)
    mentions_rerun = may_rerun(message.body.lower(), config) or rerun_of_commit(message)
    may_tell = is_promising(message, seen)
    if not (may_tell or seen.links or mentions_rerun):
        return Screening(NOTHING, find_links(message, "", config))
    text = read_body(message)
    by_bot = is_from_bot(message, config)
    has_rerun = bool(mentions_rerun and read_rerun(message, text, by_bot, config)[0])
    is_heard = not by_bot or message.action == "opened"
    may_tell = may_tell and passes_screening(message, text)
    is_left_to_model = mentions_rerun and not has_rerun and may_tell_of_rerun(message, text)
    if is_heard and (may_tell or is_left_to_model):
        tells, reruns = _read_alone(message, config)
        if tells:
            return Screening(FLAKINESS, _all_links(message, text, config))
        has_rerun |= reruns
    bearing = NOTHING
    if has_rerun:
        # A re-run that names a test may belong to that test's incident.
        bearing = FLAKINESS if text.prose_mentions or text.log_mentions else RERUNS
    return Screening(bearing, find_links(message, text.citing, config))


def _bears_by_its_heading(message: Message, config: Config, rules: Sequence[Rule]) -> bool:
    if message.skip_changes or (message.tracker_labels and flaky_label(message)):
        return True
    if rules and any(apply_rules(message, rules)):
        return True
    if config.corrections and corrections_of(config).find(message):
        return True
    return has_suggestive_title(message)


def _read_alone(message: Message, config: Config) -> tuple[bool, bool]:
    """Whether the message earns a label for flakiness with no thread, and one for a re-run."""
    [facts] = extract_facts([message], config, ())
    thread = Thread([Note("", message, facts)], config)
    labels = {finding.label for finding in thread.findings()[0]}
    return bool(thread.aims or labels - {"ci_retrigger"}), "ci_retrigger" in labels


def _all_links(message: Message, text: Text, config: Config) -> tuple[Link, ...]:
    """With those in skip markers, and the pull requests that its CI runs were made for."""
    more = [link for change in message.skip_changes for link in text_links(change.marker)]
    more += (Link("hit", pull) for pull in map(pull_request_of, text.run_urls) if pull)
    return (*find_links(message, text.citing, config), *localised(more, message, config))
