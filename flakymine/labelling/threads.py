"""The labels of each message, read in its thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from flakymine.core.config import Config, Correction
from flakymine.core.findings import LANDED, PROPOSED, Aim, Finding, Reason
from flakymine.core.records import LABELS, Label, Message
from flakymine.extract import Facts
from flakymine.extract.titles import TITLED_ACTIONS
from flakymine.labelling.features import is_change
from flakymine.labelling.overrides import allows, corrections_of, demanded
from flakymine.labelling.scores import LIKELY, Scores
from flakymine.testnames import Mention, parse_name

_AIM_OF: dict[Label, Aim] = {label: aim for aim, label in LANDED.items()} | {"fix_proposed": "fix"}
# A false thread makes its fixes and backports false too. On projects left out of training, this bar
# gains precision and costs no F1.
_LEAST_TOPIC = 0.6
# These close a pull request when its commits reach the main branch by another way.
_LANDING_BOTS = ("asfgit", "pytorchmergebot", "facebook-github-bot", "gopherbot")


class Note(NamedTuple):
    """A message with its final id, its facts and its scores."""

    id: str
    message: Message
    facts: Facts
    scores: Scores = Scores()


class LabelledThread:
    """A thread's messages in order, and its aims as far as they are known."""

    def __init__(self, notes: Sequence[Note], config: Config) -> None:
        self.notes = notes
        self.config = config
        self.is_change = is_change([note.message for note in notes])
        """It is a pull request or a commit, as against an issue or a conversation."""
        self.descriptions = [note for note in notes if self.is_described_by(note)]
        self._lead = min(self.descriptions or notes, key=_rank)
        self.heading = self._lead.facts if self.descriptions else Facts(self._lead.facts.title)
        """The description that tells most, or else only the title that all messages repeat."""
        self.title = self.heading.title
        self.landings = _landings(notes) if self.is_change else []
        topics = [note.scores.topic.confidence for note in notes if note.scores.topic]
        self.probability = max(topics, default=None)
        """That it is about a flaky test, by its own words. None if nothing in them suggests so."""
        self._corrections = corrections_of(config)
        self._ruled_out: set[Aim] = set()
        self.aims = self._own_aims()
        for note in self.descriptions:
            self._obey_user(note)

    @property
    def is_report(self) -> bool:
        return "report" in self.aims and not self.is_change

    @property
    def intended_aim(self) -> Aim | None:
        """What it does to a flaky test, given that it is a change and about one."""
        return next(iter(_aims_of_change(self._lead)), None)

    def allows(self, note: Note, label: Label) -> bool:
        """Whether the user's corrections leave this label open to the message."""
        return allows(self.correction(note), label)

    def is_described_by(self, note: Note) -> bool:
        """Whether the thread's title is this message's own."""
        return note.message.action in (TITLED_ACTIONS if self.is_change else ("opened",))

    def adopt(self, aim: Aim, reason: Reason) -> None:
        """Take on an aim that another thread reveals, unless the user has ruled it out."""
        is_known = aim in self.aims and self.aims[aim].rule != "model"
        if not is_known and aim not in self._ruled_out:
            surest = max(reason.confidence, self.aims.get(aim, reason).confidence)
            self.aims[aim] = reason._replace(confidence=surest)

    def correction(self, note: Note) -> Correction | None:
        return self._corrections.find(note.message, note.id)

    def tests_of(self, note: Note) -> tuple[Mention, ...]:
        """The tests that a message is about, after any correction."""
        correction = self.correction(note)
        if correction is None or correction.tests is None:
            return note.facts.tests
        parsed = ((parse_name(spelling), spelling) for spelling in correction.tests)
        return tuple(Mention(test, text) for test, text in parsed if test)

    def named_tests(self, note: Note, findings: Sequence[Finding]) -> tuple[str, ...]:
        """The innermost names of the tests that a message itself calls flaky, fixed or skipped."""
        is_aside = note.message.action == "opened" and not self.aims
        if is_aside and not note.facts.blames_tests:
            return ()
        if all(finding.label == "ci_retrigger" for finding in findings):
            return ()
        return tuple(dict.fromkeys(mention.test.name for mention in self.tests_of(note)))

    def findings(self) -> list[list[Finding]]:
        """For each message, at most one finding for each label. The user's word comes first."""
        landed = {note.id for note in self.landings}
        withdrawn = _withdrawn_claims(self.notes)
        result = []
        for note, rerun in zip(self.notes, self._reruns(), strict=True):
            found = [*(self._landing(note) if note.id in landed else ()), *self._text(note), *rerun]
            if note.id in withdrawn:
                found = [finding for finding in found if finding.label != "fix_merged"]
            correction = self.correction(note)
            found = [*demanded(correction), *note.scores.by_user, *found]
            first = {one.label: one for one in reversed(found) if allows(correction, one.label)}
            result.append([first[label] for label in LABELS if label in first] if first else [])
        return result

    def chances(self, note: Note) -> dict[str, float]:
        """The probability of each label that a message may have, the unlikely ones too."""
        scores, chances = note.scores, dict[str, float]()
        if self.is_described_by(note) and scores.topic:
            labels = PROPOSED if note.message.action == "opened" else LANDED
            aims = _aims_of_change(note) if self.is_change else ["report"]
            chances = {labels[aim]: scores.topic.confidence for aim in aims if aim in labels}
        for label, _, _, confidence in self.findings()[self.notes.index(note)]:
            chances[label] = max(confidence, chances.get(label, 0))
        return chances

    def _own_aims(self) -> dict[Aim, Reason]:
        aims: dict[Aim, Reason] = {}
        for note in sorted(self.descriptions or self.notes, key=_rank):
            topic = note.scores.topic
            # A merge repeats its pull request's title, and knows less than the description.
            is_repeat = note.message.action == "merged" and note is not self._lead
            if topic and self._is_believed(topic) and not is_repeat:
                own: list[Aim] = _aims_of_change(note) if self.is_change else ["report"]
                if not own and note.facts.title.intent == "debug":
                    own = ["report"]
                aims = dict.fromkeys(own, topic) | aims
        return _in_the_light_of_diffs(aims, [note.facts for note in self.descriptions])

    def _is_believed(self, topic: Reason) -> bool:
        """Where the maintainers have labelled the thread, even odds are enough."""
        is_vouched = topic.rule == "tracker_label" or self.config.method == "rules"
        return topic.confidence >= (LIKELY if is_vouched else _LEAST_TOPIC)

    def _obey_user(self, note: Note) -> None:
        """The user's word on an opening post or a merge holds for the whole thread."""
        correction = self.correction(note)
        labels = PROPOSED if note.message.action == "opened" else LANDED
        self._ruled_out |= {aim for aim, label in labels.items() if not allows(correction, label)}
        self.aims = {aim: why for aim, why in self.aims.items() if aim not in self._ruled_out}
        for label, rule, evidence, confidence in (*note.scores.by_user, *demanded(correction)):
            is_report = label == "flaky_report" and "skip" not in self.aims
            aim = "report" if is_report else _AIM_OF.get(label)
            if aim and allows(correction, label):
                self.aims[aim] = Reason(rule, evidence, confidence)

    def _landing(self, note: Note) -> Iterator[Finding]:
        cue = None if self.is_described_by(note) else note.facts.cues.get("landed")
        for aim, reason in self.aims.items():
            if aim in LANDED:
                said = cue and Reason("says_landed", cue.words, min(reason.confidence, 0.95))
                yield (said or reason).gives(LANDED[aim])

    def _text(self, note: Note) -> Iterator[Finding]:
        is_opening = note.message.action == "opened"
        if is_opening:
            yield from (
                why.gives(PROPOSED[aim]) for aim, why in self.aims.items() if aim in PROPOSED
            )
        if self.is_report:
            report = self.aims["report"].confidence
            if is_opening and self.title.disables:
                yield Finding(
                    "test_disabled", "title.disabled_by_issue", "DISABLED", min(report, 0.99)
                )
            # A reply is right only if its report is.
            for label, (rule, words, confidence) in note.scores.as_reply.items():
                yield Finding(label, rule, words, round(confidence * report, 3))
        elif not (is_opening and self.aims):
            for label, reason in note.scores.as_remark.items():
                if label == "flaky_report" or not self.aims:
                    yield reason.gives(label)

    def _reruns(self) -> Iterator[list[Finding]]:
        """For each message, its re-run if any. Some commands are a first run until repeated."""
        used: set[str] = set()
        for note in self.notes:
            reason, rerun = note.scores.rerun, note.facts.rerun
            is_first_run = rerun and rerun.needs_earlier and rerun.rule not in used
            used.update([rerun.rule] if rerun else ())
            yield [reason.gives("ci_retrigger")] if reason and not is_first_run else []


def _rank(note: Note) -> tuple[bool, float]:
    """The opening post comes first. Of the commits of one merge, the likeliest to be on a flake."""
    topic = note.scores.topic
    return note.message.action != "opened", -topic.confidence if topic else 0


def _aims_of_change(note: Note) -> list[Aim]:
    """The likeliest aim, unless the title has another purpose. An un-skip may mend its test too."""
    title, scores = note.facts.title, note.scores.aims
    is_undone = title.undoes and title.intent not in ("skip", "unskip")
    if title.intent in ("debug", "remove") or title.is_tooling or is_undone:
        return []
    toggles: dict[object, Aim] = {"skip": "skip", "unskip": "unskip"}
    first = next(iter(scores), toggles.get(title.intent, "fix"))
    if first != "skip" and min(scores.get("unskip", 0), scores.get("fix", 0)) >= LIKELY:
        return ["unskip", "fix"]
    return [first]


def _in_the_light_of_diffs(
    aims: dict[Aim, Reason], described: Sequence[Facts]
) -> dict[Aim, Reason]:
    """Where the markers that a change adds and removes are known, they outrank its words."""
    skips = [skip for facts in described for skip in facts.skips]
    if not skips:
        return aims
    skipped = {skip.test.test.name for skip in skips if skip.change.disabled}
    named = {mention.test.name for facts in described for mention in facts.tests}
    only_disables = all(skip.change.disabled for skip in skips) and named <= skipped
    kept: dict[Aim, Reason] = {"fix": aims["fix"]} if "fix" in aims and not only_disables else {}
    for skip in skips:
        if skip.reason and not skip.change.deleted:
            kept.setdefault(skip.aim, skip.reason)
    return kept


def _landings(notes: Sequence[Note]) -> list[Note]:
    """The messages that show a change to have landed, the most direct first."""
    direct = [note for note in notes if _is_landing(note.message)]
    comments = (note for note in notes if note.message.action not in TITLED_ACTIONS)
    said = [note for note in comments if "landed" in note.facts.cues]
    if direct:
        return direct + [note for note in said if not _is_long_before(note, direct[0])]
    is_marked = any("merged" in map(str.lower, note.message.tracker_labels) for note in notes)
    is_marked |= any(map(_is_merged_by_queue, notes, notes[1:]))
    closings = (note for note in notes if note.message.action == "closed")
    return said + [note for note in closings if is_marked or _closes_as_landed(note.message)][-1:]


def _is_landing(message: Message) -> bool:
    """A commit on a feature branch has not landed. A merge into a release branch has."""
    if message.action == "committed":
        return message.on_default_branch is not False
    return message.action == "merged"


def _is_merged_by_queue(notice: Note, following: Note) -> bool:
    is_notice = notice.facts.is_bot and "queue_passed" in notice.facts.cues
    return is_notice and following.message.action == "closed"


def _closes_as_landed(closing: Message) -> bool:
    return closing.commit is not None or closing.author in _LANDING_BOTS


def _is_long_before(one: Note, other: Note) -> bool:
    earlier, later = one.message.created_at, other.message.created_at
    return earlier is not None and later is not None and later - earlier > timedelta(days=1)


def _withdrawn_claims(notes: Sequence[Note]) -> set[str]:
    """Claims of a fix that their author took back in their next message."""
    last_by_author: dict[str | None, Note] = {}
    withdrawn = set()
    for note in notes:
        earlier = last_by_author.get(note.message.author)
        if earlier and "withdrawn" in note.facts.cues and "fixed" in earlier.facts.cues:
            withdrawn.add(earlier.id)
        last_by_author[note.message.author] = note
    return withdrawn
