"""From threads of messages to notes, and how far each thread bears on flaky tests."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

from msgspec.structs import replace

from flakymine.core.config import Config, Rule
from flakymine.core.findings import Finding
from flakymine.core.records import Message
from flakymine.extract import Reading, extract_thread, read_further
from flakymine.labelling.model import load_model
from flakymine.labelling.overrides import apply_rules, corrections_of
from flakymine.labelling.scores import Scores, predict
from flakymine.labelling.threads import LabelledThread, Note


class Bearing(IntEnum):
    """How far a thread bears on flaky tests."""

    NOTHING = 0
    RERUNS = 1
    """It holds re-runs or remarks that name no test."""
    FLAKINESS = 2


def read_threads(
    threads: Sequence[Mapping[str, Message]],
    config: Config,
    rules: Sequence[Rule] = (),
    *,
    whole: bool = False,
) -> list[tuple[Bearing, list[Note]]]:
    """Extract and score a batch of threads, each given as its messages by id, in order.

    What does not pass the gate is only skimmed for links, unless its thread bears on flakiness. Any
    other thread that linking will see together with those must be read `whole`.
    """
    model = load_model(config.model)
    readings = [extract_thread([*one.values()], config, model.gate_words) for one in threads]
    scores = predict(readings, model, config.method)
    notes = list(map(_notes, threads, readings, scores))
    bearings = [_bearing(own, config) for own in notes]

    by_user = {at: told for at, one in enumerate(threads) if (told := _by_user(one, config, rules))}
    tied = [
        at for at, one in enumerate(bearings) if whole or at in by_user or one == Bearing.FLAKINESS
    ]
    readings = [read_further(readings[at], config, everything=at in by_user) for at in tied]
    for at, read, scored in zip(
        tied, readings, predict(readings, model, config.method), strict=True
    ):
        if at in by_user:
            bearings[at] = Bearing.FLAKINESS
            scored = [
                replace(one, by_user=told) for one, told in zip(scored, by_user[at], strict=True)
            ]
        notes[at] = _notes(threads[at], read, scored)
    return list(zip(bearings, notes, strict=True))


def _notes(ids: Iterable[str], readings: Sequence[Reading], scores: Sequence[Scores]) -> list[Note]:
    parts = zip(ids, readings, scores, strict=True)
    return [Note(id, reading.message, reading.facts, own) for id, reading, own in parts]


def _by_user(
    thread: Mapping[str, Message], config: Config, rules: Sequence[Rule]
) -> list[tuple[Finding, ...]] | None:
    """What the user's rules find in each message. None if no rule or correction bears on any."""
    if not (rules or config.corrections):
        return None
    found = [apply_rules(message, rules) for message in thread.values()]
    corrections = corrections_of(config)
    is_corrected = any(corrections.find(message, id) for id, message in thread.items())
    return found if is_corrected or any(found) else None


def _bearing(notes: Sequence[Note], config: Config) -> Bearing:
    silent = Scores()
    if all(note.scores == silent for note in notes):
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
