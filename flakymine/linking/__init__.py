"""Link labelled messages into incidents: one episode of one test's flakiness each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from flakymine.core.checkouts import Checkout
from flakymine.core.config import Config
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.records import LABELS, Label
from flakymine.labelling import Note
from flakymine.linking.code import Code
from flakymine.linking.episodes import Episode, group_episodes
from flakymine.linking.index import ThreadIndex
from flakymine.linking.remarks import Remarks, end_quiet_episodes, label_citations, remark_steps
from flakymine.linking.skips import assign_subjects, follow_markers
from flakymine.linking.steps import steps_of
from flakymine.linking.subjects import Names, share_subjects
from flakymine.linking.tables import chain_recurrences, make_incidents, make_tests
from flakymine.linking.threads import Thread
from flakymine.linking.ties import find_ties

__all__ = ["Linked", "link"]


@dataclass(frozen=True)
class Linked:
    """`labels` and `test_names` are by message id, and hold only the messages that have some."""

    labels: dict[str, tuple[Label, ...]]
    test_names: dict[str, tuple[str, ...]]
    events: list[Event]
    incidents: list[Incident]
    tests: list[FlakyTest]
    used_aliases: frozenset[str]


def link(
    notes_by_thread: Sequence[Sequence[Note]],
    config: Config,
    *,
    now: Mapping[str, datetime] | None = None,
    checkouts: Sequence[Checkout] = (),
) -> Linked:
    """Label the threads in the light of each other, and build their incidents.

    `now` is when each project was last heard of, if that is later than these threads show.
    """
    index = ThreadIndex(notes_by_thread, config)
    threads = index.threads
    ties = find_ties(index)
    for thread in threads:
        thread.label()
        label_citations(thread, index)
    names = Names(threads, config)
    assign_subjects(threads, ties, names)
    share_subjects(threads, ties, names)
    ties += follow_markers(threads, names)
    active = [thread for thread in threads if thread.is_involved]
    for thread in active:
        if thread.is_change:
            thread.label()
            label_citations(thread, index)
    steps = [step for thread in active for step in steps_of(thread, index, names)]
    remarks = Remarks(group_episodes(steps, ties), index, names)
    held = (step for episode in remarks.episodes for step in episode.steps)
    placed = {(step.note.id, step.finding.label) for step in held if step.finding}
    remarks.place([step for thread in threads for step in remark_steps(thread, placed)])
    episodes = remarks.episodes
    for episode in episodes:
        episode.steps.sort(key=lambda step: step.order)
    subjects = remarks.subjects | {
        key: one for thread in threads for key, one in thread.subjects.items()
    }
    code = Code(checkouts, subjects)
    end_quiet_episodes(episodes, {**index.last_times(), **(now or {})})
    code.check_skips(episodes)
    chain_recurrences(episodes)
    events, incidents = make_incidents(episodes, remarks.loose, subjects, ties)
    return Linked(
        _labels(threads, episodes),
        _test_names(threads),
        sorted(events, key=lambda event: event.id),
        sorted(incidents, key=lambda incident: incident.id),
        list(map(code.locate, make_tests(incidents, events, subjects, names.mentions))),
        names.used_aliases(config),
    )


def _labels(threads: Sequence[Thread], episodes: Sequence[Episode]) -> dict[str, tuple[Label, ...]]:
    """Each message's findings, and what its change of the thread's state was found to mean."""
    labels: dict[str, set[Label]] = defaultdict(set)
    for thread in threads:
        for note, findings in zip(thread.notes, thread.found, strict=True):
            for finding in findings:
                labels[note.id].add(finding.label)
    for step in (step for episode in episodes for step in episode.steps):
        if step.finding and step.finding.rule != "title_only":
            labels[step.note.id].add(step.finding.label)
    return {key: tuple(one for one in LABELS if one in labels[key]) for key in sorted(labels)}


def _test_names(threads: Sequence[Thread]) -> dict[str, tuple[str, ...]]:
    named = {}
    for thread in threads:
        marked = [skip for tests in thread.marked.values() for skip, _ in tests.values()]
        for note, findings in zip(thread.notes, thread.found, strict=True):
            if not findings:
                continue
            own = thread.named_tests(note, findings)
            if note.facts.skips:
                fixed = own if "fix" in thread.aims else ()
                own = tuple(dict.fromkeys((*fixed, *(skip.test.test.name for skip in marked))))
            elif note.message.changed_tests:
                own = tuple(subject.name.name for subject in thread.by_diff.values()) or own
            if own:
                named[note.id] = own
    return named
