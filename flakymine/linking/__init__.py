"""Link labelled messages into incidents: one episode of one test's flakiness each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from flakymine.core.config import Config
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.records import LABELS, Label
from flakymine.extract.facts import Note
from flakymine.linking.bonds import find_bonds
from flakymine.linking.cases import Case, Index
from flakymine.linking.episodes import Episode
from flakymine.linking.grouping import group_episodes
from flakymine.linking.markers import assign_subjects, follow_markers
from flakymine.linking.passing import Passing, label_citations, passing_steps
from flakymine.linking.results import chain_recurrences, make_event, make_incident, make_tests
from flakymine.linking.steps import steps_of
from flakymine.linking.subjects import Names, share_subjects

__all__ = ["Linked", "link"]


@dataclass(frozen=True)
class Linked:
    """`labels` and `test_names` are by message id, and hold only the messages that have some."""

    labels: dict[str, tuple[Label, ...]]
    test_names: dict[str, tuple[str, ...]]
    events: list[Event]
    incidents: list[Incident]
    tests: list[FlakyTest]


def link(threads: Sequence[Sequence[Note]], config: Config) -> Linked:
    """Label the threads in the light of each other, and build their incidents."""
    index = Index(threads, config)
    cases = index.cases
    bonds = find_bonds(index)
    for case in cases:
        case.label()
        label_citations(case, index)
    names = Names(cases, config)
    assign_subjects(cases, bonds, names)
    share_subjects(bonds)
    shared = list(follow_markers(cases, names))
    active = [case for case in cases if case.aims or case.reverts or case.deleted]
    for case in active:
        if case.is_change:
            case.label()
    steps = [step for case in active for step in steps_of(case, index, names)]
    passing = Passing(group_episodes(steps, bonds, shared), index, names)
    held = (step for episode in passing.episodes for step in episode.steps)
    placed = {(step.note.id, step.finding.label) for step in held if step.finding}
    passing.place([step for case in cases for step in passing_steps(case, placed)])
    chain_recurrences(passing.episodes)
    return _records(cases, passing, names)


def _records(cases: Sequence[Case], passing: Passing, names: Names) -> Linked:
    subjects = passing.subjects | {key: one for case in cases for key, one in case.subjects.items()}
    events = [make_event(step, step.finding, None, None) for step in passing.loose if step.finding]
    incidents = []
    for episode in sorted(passing.episodes, key=lambda episode: episode.last_news.order):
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
        _labels(cases, passing.episodes),
        _test_names(cases),
        sorted(events, key=lambda event: event.id),
        sorted(incidents, key=lambda incident: incident.id),
        tests,
    )


def _labels(cases: Sequence[Case], episodes: Sequence[Episode]) -> dict[str, tuple[Label, ...]]:
    """Each message's findings, and what its change of the thread's state was found to mean."""
    labels: dict[str, set[Label]] = defaultdict(set)
    for case in cases:
        for note, findings in zip(case.notes, case.found, strict=True):
            for finding in findings:
                labels[note.id].add(finding.label)
    for step in (step for episode in episodes for step in episode.steps):
        if step.finding and step.finding.rule != "title_only":
            labels[step.note.id].add(step.finding.label)
    return {key: tuple(one for one in LABELS if one in labels[key]) for key in sorted(labels)}


def _test_names(cases: Sequence[Case]) -> dict[str, tuple[str, ...]]:
    named = {}
    for case in cases:
        marked = [skip for tests in case.marked.values() for skip, _ in tests.values()]
        for note, findings in zip(case.notes, case.found, strict=True):
            own = case.named_tests(note, findings)
            if note.facts.skips and findings:
                fixed = own if "fix" in case.aims else ()
                own = tuple(dict.fromkeys((*fixed, *(skip.test.test.name for skip in marked))))
            if own:
                named[note.id] = own
    return named
