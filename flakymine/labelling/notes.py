"""From threads of messages to notes, and how far each thread bears on flaky tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import IntEnum

from flakymine.core.config import Config, Rule
from flakymine.core.records import Message
from flakymine.extract.bots import is_from_bot
from flakymine.extract.facts import Facts, Note, extract_facts
from flakymine.extract.titles import Title
from flakymine.labelling.screening import screen


class Bearing(IntEnum):
    """How far a thread bears on flaky tests."""

    NOTHING = 0
    RERUNS = 1
    FLAKINESS = 2


def read_threads(
    threads: Sequence[Mapping[str, Message]],
    config: Config,
    rules: Sequence[Rule] = (),
    *,
    whole: bool = False,
) -> list[tuple[Bearing, list[Note]]]:
    """Extract and score a batch of threads, each given as its messages by id, in order.

    What does not pass the gate is only skimmed for links. A thread that linking will see together
    with others must be read `whole` if any of its notes is skimmed.
    """
    read = []
    for thread in threads:
        messages = list(thread.values())
        screened = [screen(message, config, rules) for message in messages]
        bearing = Bearing(max(one.bearing for one in screened))
        facts = [
            Facts(Title(), links=one.links, is_bot=is_from_bot(message, config), is_skimmed=True)
            for message, one in zip(messages, screened, strict=True)
        ]
        if whole or bearing:
            facts = extract_facts(messages, config, rules)
        bare = (replace(message, body="", sources=()) for message in messages)
        read.append((bearing, list(map(Note, thread, bare, facts))))
    return read
