"""A thread as linking sees it: with its tests, its times and what other threads reveal of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from string import hexdigits
from typing import NamedTuple

from flakymine.core.config import Config, Correction
from flakymine.core.records import Label, Message, is_jira_key
from flakymine.extract import Link, Skip
from flakymine.extract.outcomes import Row
from flakymine.labelling import LANDED, Aim, Finding, LabelledThread, Note, Reason
from flakymine.testnames import Mention, TestName, parse_name
from flakymine.testnames.identity import Identity

SHORT_HASH = 7
# How far behind a failure the re-run that answers it may come.
_ANSWERED = timedelta(days=3)
_MOST_REPLIES = 5
_MOST_FILES_OF_FIX = 10
_DOUBTFUL = 0.7
_RESOLVED = ("fixed", "done", "resolved", "implemented", "delivered")
_EARLIEST = datetime.min.replace(tzinfo=UTC)
_LATEST = datetime.max.replace(tzinfo=UTC)


class Place(NamedTuple):
    """A thread, or a commit that has none. It need not be in the input."""

    repo: str | None
    name: str

    def seen_from(self, repo: str | None) -> str:
        """`12` at home, `owner/name#12` or `owner/name@hash` from another repository."""
        if self.repo in (None, repo):
            return self.name
        if self.is_numbered:
            return f"{self.repo}{'#' if self.name[0].isdigit() else ''}{self.name}"
        is_hash = len(self.name) >= SHORT_HASH and not self.name.strip(hexdigits)
        return f"{self.repo}@{self.name}" if is_hash else self.name

    @property
    def is_numbered(self) -> bool:
        """It is an issue, a pull request, GitLab's merge request `!12`, or `12~gerrit`."""
        return self.name.removeprefix("!").partition("~")[0].isdigit()


class Subject(NamedTuple):
    """A test that a thread is about."""

    identity: Identity
    name: TestName
    repo: str | None
    project: str | None


class Thread(LabelledThread):
    """A thread with what the other threads reveal of it."""

    def __init__(self, notes: Sequence[Note], config: Config) -> None:
        super().__init__(notes, config)
        message = notes[0].message
        self.key = message.thread_key
        self.repo = message.repo
        self.project = _project_of(message)
        self.scope = self.project or ""
        self.has_thread = message.thread is not None
        self.place = Place(message.repo, message.thread or message.commit or notes[0].id)
        self.subjects: dict[str, Subject] = {}
        self.only_said: dict[str, Subject] = {}
        """Those of its own subjects for which no marker has given a fuller name."""
        self.marked: dict[Label, dict[str, tuple[Skip, Reason]]] = {}
        """By test id, the skip markers that it changed because of flakiness."""
        self.by_diff: dict[str, Subject] = {}
        """Those of its subjects that only its diff names."""
        self.credited_tests: list[Mention] = []
        """The tests that other threads say it deals with."""
        self.deleted: set[str] = set()
        self.original: Thread | Place | None = None
        """The report of which it was called a duplicate."""
        self.is_original = False
        """It reports no flake, but the bug of which a flake's report was called a duplicate."""
        self.was_fixed_before = False
        """It reports a flake that a fix had already dealt with."""
        self.has_landed_change = False
        """A change that resolves it is in the input, so the tracker's word adds nothing."""
        self.reverts: Thread | None = None
        self.found: list[list[Finding]] = []
        self.cited_for: dict[Thread | Place, set[str]] = {}
        """For each thread that its skip markers cite, the names of the tests that they mark."""
        self.evidence = dict(self.aims)
        """The aims that it shows by itself, as against those that it takes from other threads."""
        said, self.aims = self.aims, {}
        for aim, reason in said.items():
            self.adopt(aim, reason)

    def adopt(self, aim: Aim, reason: Reason) -> None:
        aims: Iterable[Aim] = [aim]
        is_users = reason.confidence == 1
        if self.is_change and aim in LANDED and not (is_users or self.title.is_revert):
            aims = self.aims_by_test.values() or self._real_aims(aim)
        for own in aims:
            super().adopt(own, reason)

    def vouches(self, reason: Reason) -> Reason:
        """The reason of a link to it, which is right only if this thread is about a flake."""
        own = max((aim.confidence for aim in self.aims.values()), default=1.0)
        return reason._replace(confidence=round(own * reason.confidence, 3))

    @property
    def is_duplicate(self) -> bool:
        return self.original is not None

    @property
    def is_involved(self) -> bool:
        """It is a thread of some incident, as against one that a flake merely hit."""
        return bool(self.aims or self.reverts or self.deleted or self.is_original)

    @property
    def is_doubtful(self) -> bool:
        """It reports a failure that may as well be a steady one."""
        return "report" in self.aims and self.aims["report"].confidence < _DOUBTFUL

    def _real_aims(self, aim: Aim) -> tuple[Aim, ...]:
        """A "fix" may be described as no more than a skip, and an un-skip may mend the test too."""
        title = self.title
        has_diff = any(note.message.action == "committed" for note in self.landings)
        if aim == "fix" and self.heading.remedy == "skip" and not (has_diff or title.also_fixes):
            return ("skip",)
        if aim == "skip" and self._turns_off_no_test():
            return ()
        if aim == "unskip" and title.intent == "unskip" and (title.also_fixes or title.steadying):
            return ("unskip", "fix")
        return (aim,)

    def _turns_off_no_test(self) -> bool:
        """Neither its words nor its diff show a test, so it turns off a part of the product."""
        is_read = any(note.message.changed_files for note in self.landings)
        speaks = self.title.about_tests or self.heading.speaks_of_tests or self.heading.tests
        return is_read and not (speaks or self.skips or self.edited_tests)

    @cached_property
    def edited_tests(self) -> list[Mention]:
        """The tests that its commits edit, else their classes or files. Not in a large change."""
        commits = [note.message for note in self.landings]
        small = (one for one in commits if len(one.changed_files) <= _MOST_FILES_OF_FIX)
        spellings = dict.fromkeys(test for one in small for test in one.changed_tests)
        found = [Mention(test, text) for text in spellings if (test := parse_name(text))]
        return [mention for mention in found if not mention.test.is_container] or found

    @property
    def checklist(self) -> list[Row]:
        """The rows of a report that lists several tests, unless the user has named others."""
        described = self.descriptions if self.is_report else ()
        kept = (note for note in described if self.tests_of(note) is note.facts.tests)
        return [row for note in kept for row in note.facts.outcome.checklist]

    @cached_property
    def aims_by_test(self) -> Mapping[str, Aim]:
        """By name, what its title does to each test, if that differs and no diff knows better."""
        if not self.is_change or self.skips or self.title.is_revert or len(self.title.tests) < 2:
            return {}
        return (self.descriptions or self.notes)[0].facts.outcome.actions

    def subjects_for(self, other: Thread | Place) -> dict[str, Subject]:
        """Its tests that a thread bears on. One that a marker cites is about the marked test."""
        names = self.cited_for.get(other)
        if names is None:
            return self.subjects
        return {key: one for key, one in self.subjects.items() if one.name.name in names}

    @cached_property
    def skips(self) -> dict[Skip, int]:
        """The markers that its landed commits changed, each with its commit's position."""
        landed = {note.id for note in self.landings}
        return {
            skip: position
            for position, note in enumerate(self.notes)
            if note.id in landed
            for skip in note.facts.skips
        }

    @cached_property
    def is_umbrella(self) -> bool:
        if self.is_change:
            return False
        if self.title.is_umbrella:
            return sum(len(self.tests_of(note)) for note in self.descriptions) != 1
        return any(note.facts.lists_tests and not self.title.tests for note in self.descriptions)

    @cached_property
    def is_backport(self) -> bool:
        branches = {note.message.on_default_branch for note in self.landings}
        if self.title.is_backport or True in branches:
            return self.title.is_backport
        links = (link for note in self.descriptions for link in note.facts.links)
        is_picked = self.is_change and any(one.sense == "backports" and one.thread for one in links)
        return is_picked or False in branches

    @cached_property
    def times(self) -> list[datetime]:
        """When each message was written, for ordering only: the undated take a neighbour's time.

        A wholly undated report comes before everything, and a wholly undated change after.
        """
        dated = (note.message.created_at for note in self.notes if note.message.created_at)
        latest = next(dated, _LATEST if self.is_change else _EARLIEST)
        times = []
        for note in self.notes:
            latest = max(latest, note.message.created_at or latest)
            times.append(latest)
        return times

    @property
    def landed_at(self) -> datetime | None:
        return self._time_of[self.landings[0].id] if self.landings else None

    @cached_property
    def _time_of(self) -> dict[str, datetime]:
        return {note.id: time for note, time in zip(self.notes, self.times, strict=True)}

    @cached_property
    def closed_at(self) -> datetime | None:
        timed = zip(self.notes, self.times, strict=True)
        return max((time for note, time in timed if note.message.action == "closed"), default=None)

    @cached_property
    def is_open_after(self) -> list[bool]:
        """For each message, whether the tracker then held the thread open. Mail has no tracker."""
        is_open = self.has_thread and self.notes[0].message.thread_kind != "mail"
        states = []
        for note in self.notes:
            if note.message.action in ("closed", "reopened", "merged", "committed"):
                is_open = note.message.action == "reopened"
            states.append(is_open)
        return states

    @cached_property
    def close_reason(self) -> str | None:
        closes = [note.message for note in self.notes if note.message.action == "closed"]
        return closes[-1].close_reason if closes else None

    @cached_property
    def resolved_at(self) -> datetime | None:
        """When the tracker last called it done, as against merely closed."""
        timed = zip(self.notes, self.times, strict=True)
        return max((time for note, time in timed if is_resolution(note)), default=None)

    @cached_property
    def claims_of_fix(self) -> set[str]:
        """The messages that tell of a fix, and that neither their author nor the user took back."""
        labelled = zip(self.notes, self.findings(), strict=True)
        return {note.id for note, found in labelled for one in found if one.label == "fix_merged"}

    @cached_property
    def order(self) -> tuple[int, str]:
        """Thread numbers rise with time, so they order what has no date."""
        return len(self.key), self.key

    def blames(self, link: Link) -> bool:
        """Whether the link puts a failure down to a bug. To re-run, some cite their own bug."""
        return link.sense == "blames" and self.is_change and link.thread not in self._closes

    @cached_property
    def _closes(self) -> set[str | None]:
        links = (link for note in self.descriptions for link in note.facts.links)
        return {link.thread for link in links if link.sense == "closes"}

    @cached_property
    def url(self) -> str | None:
        """A commit of a clone without a remote has none, but a comment on its pull request has."""
        urls = (note.message.url for note in (*self.descriptions, *self.notes))
        return next((url.partition("#")[0] for url in urls if url), None)

    @cached_property
    def other_corrections(self) -> list[Correction]:
        """The user's corrections of its messages that have no label."""
        unlabelled = (note for note, found in zip(self.notes, self.found, strict=True) if not found)
        return list(filter(None, map(self.correction, unlabelled)))

    def label(self) -> None:
        """Label the messages by the aims that are known by now."""
        self.found = self.findings()

    def land_by_close(self) -> None:
        """Take its last close for its merge."""
        self.landings = [note for note in self.notes if note.message.action == "closed"][-1:]

    def failure_notices(self, position: int) -> Iterator[Note]:
        """The re-run at a position, and the last message since the one before to show a failure."""
        yield self.notes[position]
        for earlier in reversed(range(max(0, position - _MOST_REPLIES), position)):
            note = self.notes[earlier]
            if note.facts.rerun or later_than(self.times[position], self.times[earlier], _ANSWERED):
                return
            if note.facts.shows_ci and not self.is_described_by(note):
                yield note
                return

    def is_on_old_branch(self, position: int) -> bool:
        """Whether a sighting, or the answer to it, says that its code lacked the fix."""
        sighting, *answers = (note.facts for note in self.notes[position : position + 2])
        return "old_branch" in sighting.cues or any(
            "old_branch" in answer.cues and not answer.shows_ci for answer in answers
        )


def _project_of(message: Message) -> str | None:
    """The repository, else the Jira project in upper case, else the list's address."""
    if message.repo:
        return message.repo
    if message.thread_kind == "mail":
        return message.project and message.project.lower()
    if message.thread and is_jira_key(message.thread):
        return message.thread.partition("-")[0]
    return message.project and message.project.upper()


def place_of(target: Thread | Place) -> Place:
    return target if isinstance(target, Place) else target.place


def is_resolution(note: Note) -> bool:
    return note.message.action == "closed" and note.message.close_reason in _RESOLVED


def is_dated(time: datetime) -> bool:
    return _EARLIEST < time < _LATEST


def later_than(time: datetime, other: datetime, margin: timedelta) -> bool:
    """Whether both times are known, and the first is more than `margin` after the other."""
    return is_dated(time) and is_dated(other) and time - other > margin
