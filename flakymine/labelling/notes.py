"""From threads of messages to notes, and how far each thread bears on flaky tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum

import msgspec

from flakymine.core.config import Config, Rule
from flakymine.core.records import Message
from flakymine.extract import extract_thread
from flakymine.extract.threads import Depth
from flakymine.labelling.model import load_model
from flakymine.labelling.overrides import apply_rules, corrections_of
from flakymine.labelling.scores import Scores, predict
from flakymine.labelling.threads import LabelledThread, Note


class Bearing(IntEnum):
    """How far a thread bears on flaky tests."""

    NOTHING = 0
    RERUNS = 1
    """It holds re-runs or remarks, but they name no test and cite nothing."""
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
    model, corrections = load_model(config.model), corrections_of(config)
    by_user = [[apply_rules(one, rules) for one in thread.values()] for thread in threads]
    has_users_word = [
        any(found) or any(corrections.find(message, id) for id, message in thread.items())
        for thread, found in zip(threads, by_user, strict=True)
    ]
    usual: Depth = "tied" if whole else "gate"
    readings = [
        extract_thread(
            list(thread.values()), config, "all" if is_users else usual, model.gate_words
        )
        for thread, is_users in zip(threads, has_users_word, strict=True)
    ]
    scores = predict(readings, model, config.method)
    read = []
    for at, thread in enumerate(threads):
        notes = [
            Note(
                id,
                one.message,
                one.facts,
                msgspec.structs.replace(own, by_user=told) if told else own,
            )
            for id, one, own, told in zip(
                thread, readings[at], scores[at], by_user[at], strict=True
            )
        ]
        read.append((Bearing.FLAKINESS if has_users_word[at] else _bearing(notes, config), notes))
    return read


def _bearing(notes: Sequence[Note], config: Config) -> Bearing:
    if all(note.scores == Scores() for note in notes):
        return Bearing.NOTHING
    thread = LabelledThread(notes, config)
    title = thread.title
    # Linking ties these to a flake by their tests or their titles, with no reference to follow.
    repeats = title.is_suggestive and (title.is_revert or title.is_backport)
    toggles = title.intent in ("skip", "unskip") or any(note.facts.skips for note in notes)
    if thread.aims or repeats or toggles:
        return Bearing.FLAKINESS
    labelled = [note.facts for note, found in zip(notes, thread.findings(), strict=True) if found]
    if any(facts.tests for facts in labelled):
        return Bearing.FLAKINESS
    return Bearing.RERUNS if labelled else Bearing.NOTHING
