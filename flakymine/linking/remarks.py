"""Remarks made in passing and re-runs: each joins an incident only on evidence."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from flakymine.core.records import Label
from flakymine.extract import Link
from flakymine.extract.runs import run_of
from flakymine.labelling import Finding, Note
from flakymine.labelling.scores import LIKELY
from flakymine.linking.confidence import REMARK_MEANS_TEST
from flakymine.linking.episodes import Episode
from flakymine.linking.index import ThreadIndex
from flakymine.linking.steps import Step
from flakymine.linking.subjects import Names, related
from flakymine.linking.threads import Place, Subject, Thread, is_dated, later_than, place_of
from flakymine.testnames.identity import contains

# How long after a sighting a re-run of the same pull request is put down to it.
_SAME_FAILURE = timedelta(days=1)
# After so long a silence a flake is taken to be gone, and what is said of it next is another.
_QUIET = timedelta(days=90)
# A run with more failures than this is broken.
_MOST_TESTS_OF_A_REMARK = 4
_MOST_IN_A_CLASS = 50


def label_citations(thread: Thread, index: ThreadIndex) -> None:
    """Label the comments that put a failure in another thread down to a known flake."""
    if thread.is_report or thread.config.method == "model":
        return
    for note, findings in zip(thread.notes, thread.found, strict=True):
        may_cite = note.facts.links and note.message.action in ("commented", "reviewed")
        if not may_cite or any(finding.label != "ci_retrigger" for finding in findings):
            continue
        cited = next(_cited_flakes(thread, note, index), None)
        if cited and thread.allows(note, "flaky_report"):
            findings.insert(0, Finding("flaky_report", "cites_report", f"cites {cited.name}", 0.8))


def _cited_flakes(thread: Thread, note: Note, index: ThreadIndex) -> Iterator[Place]:
    """A command such as `recheck bug 12` is a re-run and no more."""
    facts, cues = note.facts, note.facts.cues
    if "steady" in cues:
        return
    if not facts.rerun:
        for blamed in _blamed(thread, note, index):
            if isinstance(blamed, Place) or blamed.is_report:
                yield place_of(blamed)
    tells_of_failure = "failure" in cues or ("again" in cues and thread.is_change)
    if tells_of_failure and not (thread.aims or facts.is_bot or "analysis" in cues):
        yield from (report.place for report in _cited_reports(thread, facts.links, index))


def _blamed(thread: Thread, note: Note, index: ThreadIndex) -> Iterator[Thread | Place]:
    return (index.find(thread, link) for link in note.facts.links if thread.blames(link))


def _cited_reports(thread: Thread, links: Sequence[Link], index: ThreadIndex) -> Iterator[Thread]:
    targets = (index.find(thread, link) for link in links)
    return (
        one for one in targets if isinstance(one, Thread) and one.is_report and one is not thread
    )


class _Timeline:
    """Episodes in the order in which they began."""

    def __init__(self) -> None:
        self._episodes: list[Episode] = []
        self._starts: list[datetime] = []

    def add(self, episode: Episode) -> None:
        self._episodes.append(episode)
        self._starts.append(episode.steps[0].time)

    def around(self, time: datetime) -> tuple[list[Episode], list[Episode]]:
        """The last few that had begun by then, latest first, and the next to begin, if any."""
        split = bisect_right(self._starts, time)
        return self._episodes[max(0, split - 20) : split][::-1], self._episodes[split : split + 1]

    def nearest(self, time: datetime) -> Episode | None:
        begun, coming = self.around(time)
        return next(iter(begun + coming), None)

    def at(self, time: datetime) -> Episode | None:
        """The episode that was going on, or was soon to be reported."""
        begun, coming = self.around(time)
        going_on = [episode for episode in begun if _goes_on(episode, time)]
        soon = [one for one in coming if not later_than(one.steps[0].time, time, _QUIET)]
        return next(iter(going_on + soon), None)


def _goes_on(episode: Episode, time: datetime) -> bool:
    is_quiet = episode.status == "open" and later_than(time, episode.steps[-1].time, _QUIET)
    return not (episode.is_over_by(time) or (is_quiet and not episode.is_tracked))


_Home = tuple[Episode, str]
"""An episode to which a remark belongs, and why."""


class Remarks:
    """Places the findings that are no step of their own thread."""

    def __init__(self, episodes: list[Episode], index: ThreadIndex, names: Names) -> None:
        self.episodes = episodes
        self.loose: list[Step] = []
        """Those that belong to no incident."""
        self.subjects: dict[str, Subject] = {}
        self._index, self._names = index, names
        self._timelines: dict[str | Place, _Timeline] = defaultdict(_Timeline)
        """By test id, and by each issue that is not in the input."""
        self._of_thread: dict[Thread, dict[str | None, _Timeline]] = defaultdict(
            lambda: defaultdict(_Timeline)
        )
        self._of_holder: dict[tuple[str, str], dict[str, Subject]] = defaultdict(dict)
        """By project and name of a class or file, the tests of the incidents in it, or itself."""
        self._remarked: dict[str | Place, tuple[datetime, Episode]] = {}
        """The last incident that a remark started, and when."""
        self._started: list[Episode] = []
        self._sightings: dict[Thread, list[tuple[datetime, Episode]]] = defaultdict(list)
        self._of_run: dict[str, dict[Episode, None]] = defaultdict(dict)
        episodes.sort(key=lambda episode: episode.steps[0].order)
        for episode in episodes:
            for key in filter(None, (episode.test_id, *episode.absent)):
                self._timelines[key].add(episode)
            for thread in dict.fromkeys(step.thread for step in episode.steps):
                self._of_thread[thread][episode.test_id].add(episode)
                if subject := thread.subjects.get(episode.test_id or ""):
                    for holder in subject.name.path[-2:]:
                        self._of_holder[thread.scope, holder][subject.identity.test_id] = subject
            for step in episode.steps:
                if step.act == "report":
                    self._note_sighting(step, episode)

    def place(self, steps: list[Step]) -> None:
        """Remarks first, since a re-run may follow from one."""
        steps.sort(key=lambda step: step.order)
        for step in steps:
            if not step.is_rerun:
                self._join(step, self._by_citation(step), self._by_name(step))
        for sightings in self._sightings.values():
            sightings.sort(key=lambda sighting: sighting[0])
        for step in steps:
            if step.is_rerun:
                cited, named = self._by_citation(step), self._by_name(step)
                self._join(step, cited, named, self._by_failure(step), self._by_sighting(step))
        for episode in self._started:
            self._cut_at_silences(episode)

    def _cut_at_silences(self, remarked: Episode) -> None:
        """A remark after a long silence is a new incident. A bare re-run then is in none."""
        part = None
        for step in sorted(remarked.steps, key=lambda step: step.order):
            if part is None or later_than(step.time, part.steps[-1].time, _QUIET):
                if not (step.is_blame or _may_start(step)):
                    self.loose.append(step)
                    continue
                part = Episode(remarked.test_id, absent=remarked.absent, previous=part)
                self.episodes.append(part)
            part.steps.append(step)

    def _join(self, step: Step, *ways: Iterator[_Home]) -> None:
        """Take the first way that leads anywhere."""
        homes = next(filter(None, map(dict, ways)), {})
        if not homes:
            self.loose.append(step)
        for episode, why in homes.items():
            episode.steps.append(replace(step, test_id=episode.test_id, tied_by=why))
            if step.finding and step.finding.label == "flaky_report":
                self._note_sighting(step, episode)
                if not step.thread.aims:
                    self._sightings[step.thread].append((step.time, episode))

    def _note_sighting(self, step: Step, episode: Episode) -> None:
        for url in step.note.facts.run_urls:
            self._of_run[run_of(url)][episode] = None
        for number in step.note.facts.hit_threads:
            hit = self._index.find(step.thread, Link("hit", number))
            if isinstance(hit, Thread) and not hit.aims:
                self._sightings[hit].append((step.time, episode))

    def _by_citation(self, step: Step) -> Iterator[_Home]:
        thread = step.thread
        named = self._names.subjects(thread, thread.tests_of(step.note))
        reports = list(_cited_reports(thread, step.note.facts.links, self._index))
        for report in reports:
            tests: list[str | None] = [*related(report.subjects, named)]
            if not tests and not report.is_umbrella and not (named and report.subjects):
                tests = [*self._of_thread[report]]
            for test_id in tests:
                if episode := self._of_thread[report][test_id].nearest(step.time):
                    yield episode, f"cites {report.place.name}"
        for issue in _blamed(thread, step.note, self._index):
            if isinstance(issue, Place) and (
                episode := self._episode_of(issue, step, may_start=True)
            ):
                yield episode, f"cites {issue.name}"
        is_again = step.finding is not None and step.finding.rule == "seen_again"
        if is_again and thread.is_change and not (reports or named):
            for timeline in self._of_thread[thread].values():
                yield from ((episode, "thread") for episode in timeline.around(step.time)[0][:1])

    def _by_name(self, step: Step) -> Iterator[_Home]:
        named = self._names.subjects(step.thread, step.thread.tests_of(step.note))
        for key, subject in named.items():
            if episode := self._episode_of_test(subject, step, may_start=_may_start(step)):
                self.subjects.setdefault(key, subject)
                yield episode, f"names {subject.identity.test}"

    def _episode_of_test(self, test: Subject, step: Step, *, may_start: bool) -> Episode | None:
        """The test's own incident, else the only one going on in its class, or of its class."""
        key = test.identity.test_id
        if not self._timelines[key].at(step.time):
            holder = test.name.path[-1 if test.name.is_container else -2 :][0]
            others = islice(self._of_holder[step.thread.scope, holder].items(), _MOST_IN_A_CLASS)
            near = [
                episode
                for other_key, other in others
                if contains(test.name, other.name) or contains(other.name, test.name)
                if (episode := self._timelines[other_key].at(step.time))
            ]
            if len(near) == 1:
                return near[0]
        return self._episode_of(key, step, may_start=may_start)

    def _episode_of(self, key: str | Place, step: Step, *, may_start: bool) -> Episode | None:
        """The incident that a test or an issue was in, which may be known from remarks alone."""
        timeline = self._timelines[key]
        if going_on := timeline.at(step.time):
            return going_on
        since, episode = self._remarked.get(key, (step.time, None))
        if episode and timeline.around(since) == timeline.around(step.time):
            return episode
        if not may_start:
            return None
        episode = Episode(key) if isinstance(key, str) else Episode(None, absent={key: None})
        self._remarked[key] = step.time, episode
        self._started.append(episode)
        return episode

    def _by_failure(self, step: Step) -> Iterator[_Home]:
        """The known flakes in the failure that the re-run answers, mostly a CI bot's notice."""
        thread = step.thread
        for note in thread.failure_notices(step.position):
            for url in note.facts.run_urls:
                if len(reported := self._of_run.get(run_of(url), {})) <= _MOST_TESTS_OF_A_REMARK:
                    yield from ((episode, "re-runs a reported run") for episode in reported)
            failed = (mention for mention in note.facts.tests if mention.failed)
            for subject in self._names.subjects(thread, failed).values():
                if episode := self._episode_of_test(subject, step, may_start=False):
                    yield episode, f"follows a failure of {subject.identity.test}"

    def _by_sighting(self, step: Step) -> Iterator[_Home]:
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
    is_likely = finding.confidence * REMARK_MEANS_TEST >= LIKELY
    is_plain = is_likely and facts.blames_tests and finding.rule != "seen_again"
    # "It fails on trunk too" excuses the change, and tells of a test that is simply broken.
    is_plain &= "breakage" not in facts.cues or "flaky" in facts.cues
    return is_users or (is_plain and len(facts.tests) <= _MOST_TESTS_OF_A_REMARK)


def end_quiet_episodes(episodes: Iterable[Episode], now: Mapping[str, datetime]) -> None:
    """Nobody closes a remark or a mail, so silence ends what no tracker holds open."""
    for episode in episodes:
        last = episode.steps[-1]
        is_quiet = later_than(now[last.thread.scope], last.time, _QUIET)
        if episode.status == "open" and is_quiet and not episode.is_tracked:
            episode.end("closed", last, f"it was not mentioned again for {_QUIET.days} days")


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
                is_started |= note.message.action == "reran"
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
