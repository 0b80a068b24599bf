"""Link labelled messages into incidents: one episode of one test's flakiness each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from flakymine.core.config import Config
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.records import LABELS, Label
from flakymine.labelling import Note
from flakymine.linking.episodes import Episode, group_episodes
from flakymine.linking.remarks import Remarks, label_citations, remark_steps
from flakymine.linking.skips import assign_subjects, follow_markers
from flakymine.linking.steps import steps_of
from flakymine.linking.subjects import Names, share_subjects
from flakymine.linking.tables import chain_recurrences, make_event, make_incident, make_tests
from flakymine.linking.threads import Thread, ThreadIndex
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


def link(notes_by_thread: Sequence[Sequence[Note]], config: Config) -> Linked:
    """Label the threads in the light of each other, and build their incidents."""
    index = ThreadIndex(notes_by_thread, config)
    threads = index.threads
    ties = find_ties(index)
    for thread in threads:
        thread.label()
        label_citations(thread, index)
    names = Names(threads, config)
    assign_subjects(threads, ties, names)
    share_subjects(ties)
    shared = list(follow_markers(threads, names))
    active = [thread for thread in threads if thread.aims or thread.reverts or thread.deleted]
    for thread in active:
        if thread.is_change:
            thread.label()
    steps = [step for thread in active for step in steps_of(thread, index, names)]
    remarks = Remarks(group_episodes(steps, ties, shared), index, names)
    held = (step for episode in remarks.episodes for step in episode.steps)
    placed = {(step.note.id, step.finding.label) for step in held if step.finding}
    remarks.place([step for thread in threads for step in remark_steps(thread, placed)])
    chain_recurrences(remarks.episodes)
    return _records(threads, remarks, names)


def _records(threads: Sequence[Thread], remarks: Remarks, names: Names) -> Linked:
    subjects = remarks.subjects | {
        key: one for thread in threads for key, one in thread.subjects.items()
    }
    events = [make_event(step, step.finding, None, None) for step in remarks.loose if step.finding]
    incidents = []
    for episode in sorted(remarks.episodes, key=lambda episode: episode.last_news.order):
        subject = subjects.get(episode.test_id or "")
        own = [
            make_event(step, step.finding, episode, subject)
            for step in episode.steps
            if step.finding
        ]
        own = list({event.id: event for event in own}.values())
        incidents.append(make_incident(episode, subject, own))
        events += own
    tests = list(make_tests(incidents, events, subjects, names.mentions))
    return Linked(
        _labels(threads, remarks.episodes),
        _test_names(threads),
        sorted(events, key=lambda event: event.id),
        sorted(incidents, key=lambda incident: incident.id),
        tests,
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
            own = thread.named_tests(note, findings)
            if note.facts.skips and findings:
                fixed = own if "fix" in thread.aims else ()
                own = tuple(dict.fromkeys((*fixed, *(skip.test.test.name for skip in marked))))
            if own:
                named[note.id] = own
    return named
