"""Remarks made in passing and re-runs: each joins an incident only on evidence."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from flakymine.core.records import Label
from flakymine.extract import Link
from flakymine.labelling import Finding
from flakymine.linking.episodes import Episode
from flakymine.linking.steps import Step
from flakymine.linking.subjects import Names, related
from flakymine.linking.threads import Subject, Thread, ThreadIndex, is_dated

# How long after a sighting a re-run of the same pull request is put down to it.
_SAME_FAILURE = timedelta(days=1)
# How long before its report a test's flakiness may have been remarked on.
_FORESHADOWING = timedelta(days=90)
# A remark that pastes more failures than this is about a broken run.
_MOST_TESTS_OF_A_REMARK = 4


def label_citations(thread: Thread, index: ThreadIndex) -> None:
    """Label the comments that put a failure in another thread down to a known flake."""
    if thread.aims or thread.config.method == "model":
        return
    for note, findings in zip(thread.notes, thread.found, strict=True):
        cues = note.facts.cues
        blames = (
            "failure" in cues or ("again" in cues and thread.is_change)
        ) and "steady" not in cues
        if not blames or note.facts.is_bot or note.message.action not in ("commented", "reviewed"):
            continue
        if any(finding.label != "ci_retrigger" for finding in findings) or "analysis" in cues:
            continue
        report = next(_cited_reports(thread, note.facts.links, index), None)
        if report and thread.allows(note, "flaky_report"):
            findings.insert(
                0, Finding("flaky_report", "cites_report", f"cites {report.place.name}", 0.7)
            )


def _cited_reports(thread: Thread, links: Sequence[Link], index: ThreadIndex) -> Iterator[Thread]:
    targets = (index.find(thread, link) for link in links)
    return (
        one for one in targets if isinstance(one, Thread) and one.is_report and one is not thread
    )


class _Timeline:
    """Episodes in the order in which they began."""

    def __init__(self) -> None:
        self.episodes: list[Episode] = []
        self._starts: list[datetime] = []

    def add(self, episode: Episode) -> None:
        self.episodes.append(episode)
        self._starts.append(episode.steps[0].time)

    def around(self, time: datetime) -> tuple[list[Episode], Episode | None]:
        """The last few that had begun by then, latest first, and the next to begin."""
        split = bisect_right(self._starts, time)
        return self.episodes[max(0, split - 20) : split][::-1], next(
            iter(self.episodes[split : split + 1]), None
        )

    def at(self, time: datetime) -> Episode | None:
        """The episode that was going on."""
        begun, coming = self.around(time)
        going_on = next((episode for episode in begun if not episode.is_over_by(time)), None)
        if going_on or coming is None:
            return going_on
        start = coming.steps[0].time
        return (
            coming
            if not (is_dated(time) and is_dated(start)) or start - time <= _FORESHADOWING
            else None
        )


class Remarks:
    """Places the findings that are no step of their own thread."""

    def __init__(self, episodes: list[Episode], index: ThreadIndex, names: Names) -> None:
        self.episodes = episodes
        self.loose: list[Step] = []
        """Those that belong to no incident."""
        self.subjects: dict[str, Subject] = {}
        self._index, self._names = index, names
        self._of_test: dict[str, _Timeline] = defaultdict(_Timeline)
        self._of_thread: dict[Thread, dict[str | None, _Timeline]] = defaultdict(
            lambda: defaultdict(_Timeline)
        )
        self._remarked: dict[str, Episode] = {}
        self._sightings: dict[Thread, list[tuple[datetime, Episode]]] = defaultdict(list)
        episodes.sort(key=lambda episode: episode.steps[0].order)
        for episode in episodes:
            if episode.test_id:
                self._of_test[episode.test_id].add(episode)
            for thread in dict.fromkeys(step.thread for step in episode.steps):
                self._of_thread[thread][episode.test_id].add(episode)
            for step in episode.steps:
                self._note_hits(step, episode)

    def place(self, steps: list[Step]) -> None:
        """Remarks first, since a re-run may follow from one."""
        steps.sort(key=lambda step: step.order)
        for step in steps:
            if step.finding and step.finding.label != "ci_retrigger":
                self._join(step, list(self._by_citation(step)) or list(self._by_name(step)))
        for sightings in self._sightings.values():
            sightings.sort(key=lambda sighting: sighting[0])
        for step in steps:
            if step.finding and step.finding.label == "ci_retrigger":
                ties = list(self._by_citation(step)) or list(self._by_name(step))
                self._join(step, ties or list(self._by_sighting(step)))

    def _join(self, step: Step, ties: list[tuple[Episode, str]]) -> None:
        if not ties:
            self.loose.append(step)
        for episode, why in dict(ties).items():
            episode.steps.append(replace(step, test_id=episode.test_id, tied_by=why))
            if step.finding and step.finding.label == "flaky_report" and not step.thread.aims:
                self._sightings[step.thread].append((step.time, episode))

    def _note_hits(self, step: Step, episode: Episode) -> None:
        if step.act == "report":
            for number in step.note.facts.hit_threads:
                hit = self._index.find(step.thread, Link("hit", number))
                if isinstance(hit, Thread) and not hit.aims:
                    self._sightings[hit].append((step.time, episode))

    def _by_citation(self, step: Step) -> Iterator[tuple[Episode, str]]:
        named = self._names.subjects(step.thread, step.thread.tests_of(step.note))
        reports = list(_cited_reports(step.thread, step.note.facts.links, self._index))
        for report in reports:
            tests: list[str | None] = [*related(report.subjects, named)]
            if not tests and not report.is_umbrella and not (named and report.subjects):
                tests = [*self._of_thread[report]]
            for test_id in tests:
                begun, coming = self._of_thread[report][test_id].around(step.time)
                if episode := next(iter(begun), coming):
                    yield episode, f"cites {report.place.name}"
        if (
            not reports
            and not named
            and step.thread.is_change
            and step.finding
            and step.finding.rule == "seen_again"
        ):
            for timeline in self._of_thread[step.thread].values():
                yield from ((episode, "thread") for episode in timeline.around(step.time)[0][:1])

    def _by_name(self, step: Step) -> Iterator[tuple[Episode, str]]:
        for key, subject in self._names.subjects(
            step.thread, step.thread.tests_of(step.note)
        ).items():
            episode = self._of_test[key].at(step.time)
            if episode is None:
                episode = self._remark_episode(key, step, may_start=_may_start(step))
            if episode:
                self.subjects.setdefault(key, subject)
                yield episode, f"names {subject.identity.test}"

    def _remark_episode(self, key: str, step: Step, *, may_start: bool) -> Episode | None:
        """The incident of a test that is known from remarks alone."""
        episode = self._remarked.get(key)
        begun, _ = self._of_test[key].around(step.time)
        if episode and not (begun and begun[0].steps[0].time > episode.steps[0].time):
            return episode
        if not may_start:
            return None
        episode = self._remarked[key] = Episode(key)
        self.episodes.append(episode)
        return episode

    def _by_sighting(self, step: Step) -> Iterator[tuple[Episode, str]]:
        """The one flake that was seen on this pull request at about the time of the re-run."""
        sightings = self._sightings.get(step.thread, [])
        split = bisect_right(sightings, step.time, key=lambda sighting: sighting[0])
        near = {
            episode
            for time, episode in sightings[max(0, split - 10) : split + 10]
            if is_dated(time) and is_dated(step.time) and abs(step.time - time) <= _SAME_FAILURE
        }
        if len(near) == 1:
            yield near.pop(), "seen on this pull request"


def _may_start(step: Step) -> bool:
    """Whether a remark is plain enough about its tests to be all that is known of an incident."""
    finding, facts = step.finding, step.note.facts
    if finding is None or finding.label != "flaky_report" or "old_branch" in facts.cues:
        return False
    is_users = finding.confidence == 1
    is_plain = facts.blames_tests and finding.rule != "seen_again"
    return is_users or (is_plain and len(facts.tests) <= _MOST_TESTS_OF_A_REMARK)


def remark_steps(thread: Thread, placed: set[tuple[str, Label]]) -> Iterator[Step]:
    """A step for each finding that no episode holds. `placed` has message ids with labels."""
    copies = {note.id for note in thread.landings if note.message.action in ("merged", "committed")}
    is_one_step = copies if thread.has_thread and thread.aims else set()
    started = _acknowledged(thread)
    for position, (note, findings) in enumerate(zip(thread.notes, thread.found, strict=True)):
        for finding in findings:
            if finding.label == "ci_retrigger":
                rerun = note.facts.rerun
                is_started = position in started or bool(rerun and rerun.started)
                jobs = (rerun.jobs if rerun else ()) or started.get(position, ())
                yield Step(
                    "echo",
                    thread,
                    position,
                    None,
                    finding,
                    detail="started" if is_started else "asked" if rerun else None,
                    jobs=jobs,
                )
            elif (note.id, finding.label) not in placed and note.id not in is_one_step:
                yield Step("echo", thread, position, None, finding)


def _acknowledged(thread: Thread) -> dict[int, tuple[str, ...]]:
    """By the position of each re-run that a bot acknowledged, the jobs that it named."""
    paired = {}
    waiting: list[int] = []
    for position, note in enumerate(thread.notes):
        if note.facts.rerun:
            waiting.append(position)
        elif note.facts.acknowledged_jobs is not None and waiting:
            paired[waiting.pop()] = note.facts.acknowledged_jobs
    return paired
