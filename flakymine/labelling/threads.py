"""The labels of each message, read in its thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flakymine.core.config import Config, Correction
from flakymine.core.records import LABELS, Label
from flakymine.extract.facts import Facts, Note
from flakymine.extract.prospects import TITLED_ACTIONS
from flakymine.labelling.findings import LANDED, PROPOSED, Aim, Aims, Finding, Reason
from flakymine.labelling.overrides import allows, corrections_of, demanded
from flakymine.labelling.rules import comments
from flakymine.labelling.rules.changes import find_change_aims, find_landings, intended_aim
from flakymine.labelling.rules.reports import find_report
from flakymine.labelling.rules.shared import by_model
from flakymine.testnames import Mention, parse_name

_AIM_OF: dict[Label, Aim] = {label: aim for aim, label in LANDED.items()}
_AIM_OF["fix_proposed"] = "fix"


class LabelledThread:
    """A thread's messages in order, and its aims as far as they are known."""

    def __init__(self, notes: Sequence[Note], config: Config) -> None:
        self.notes = notes
        self.config = config
        self.is_change = _is_change(notes)
        """It is a pull request or a commit, as against an issue or a conversation."""
        self.descriptions = [note for note in notes if self.is_described_by(note)]
        self.heading = _heading(self.descriptions) or Facts(notes[0].facts.title)
        """The description that tells most, or else only the title that all messages repeat."""
        self.title = self.heading.title
        self.landings = find_landings(notes) if self.is_change else []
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
        return intended_aim(self.heading)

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
            self.aims[aim] = reason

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
        follows_patch = False
        for note, rerun in zip(self.notes, self._reruns(), strict=True):
            found = [*(self._landing(note) if note.id in landed else ())]
            found += (*self._text(note, follows_patch=follows_patch), *rerun)
            follows_patch |= _offers_patch(note.facts)
            if note.id in withdrawn:
                found = [finding for finding in found if finding.label != "fix_merged"]
            correction = self.correction(note)
            found = [*demanded(correction), *note.facts.by_user_rules, *found]
            first = {one.label: one for one in reversed(found) if allows(correction, one.label)}
            result.append([first[label] for label in LABELS if label in first])
        return result

    def _own_aims(self) -> Aims:
        if self.is_change:
            described = [note.facts for note in self.descriptions] or [self.heading]
            return find_change_aims(described, self.notes, self.config)
        reason = find_report(self.heading, self.notes, self.config)
        return {"report": reason} if reason else {}

    def _obey_user(self, note: Note) -> None:
        """The user's word on an opening post or a merge holds for the whole thread."""
        correction = self.correction(note)
        labels = PROPOSED if note.message.action == "opened" else LANDED
        self._ruled_out |= {aim for aim, label in labels.items() if not allows(correction, label)}
        self.aims = {aim: why for aim, why in self.aims.items() if aim not in self._ruled_out}
        for label, rule, evidence, confidence in (
            *note.facts.by_user_rules,
            *demanded(correction),
        ):
            is_report = label == "flaky_report" and "skip" not in self.aims
            aim = "report" if is_report else _AIM_OF.get(label)
            if aim and allows(correction, label):
                self.aims.setdefault(aim, Reason(rule, evidence, confidence))

    def _landing(self, note: Note) -> Iterator[Finding]:
        cue = None if self.is_described_by(note) else note.facts.cues.get("landed")
        for aim, reason in self.aims.items():
            if aim in LANDED:
                said = cue and Reason("says_landed", cue.words, min(reason.confidence, 0.85))
                yield (said or reason).gives(LANDED[aim])

    def _text(self, note: Note, *, follows_patch: bool) -> Iterator[Finding]:
        if note.message.action == "opened":
            yield from self._opening(note.facts)
        elif note.message.action in TITLED_ACTIONS:
            return
        elif self.config.method == "model":
            labels: dict[Aim, Label] = {"report": "flaky_report", **LANDED}
            scored = ((by_model(note.facts, aim), aim) for aim in labels)
            yield from (reason.gives(labels[aim]) for reason, aim in scored if reason)
        else:
            yield from self._comment(note.facts, follows_patch=follows_patch)

    def _opening(self, opening: Facts) -> Iterator[Finding]:
        yield from (why.gives(PROPOSED[aim]) for aim, why in self.aims.items() if aim in PROPOSED)
        if self.is_report and self.title.disables:
            yield Finding("test_disabled", "title.disabled_by_issue", "DISABLED", 0.9)
        elif (
            self.is_report
            and self.config.method != "model"
            and (skip := comments.skip_in_report(opening))
        ):
            yield skip
        is_other_change = self.is_change and not self.aims and self.config.method != "model"
        if is_other_change and (reason := comments.aside(opening)):
            yield reason.gives("flaky_report")

    def _comment(self, comment: Facts, *, follows_patch: bool) -> Iterator[Finding]:
        claims: list[Finding] = []
        if self.is_report:
            claims += comments.claims_under_report(comment)
            reason = comments.sighting(comment, has_claim=bool(claims), follows_patch=follows_patch)
        elif self.aims or self.title.is_tooling:
            reason = comments.news_in_fix(comment)
        else:
            claims += comments.claims_elsewhere(comment)
            reason = None if claims else comments.remark(comment, on_change=self.is_change)
        if self.is_report and not (reason or claims):
            claims += comments.claim_by_model(comment)
        yield from claims
        if not (reason or claims or (self.is_change and self.aims)):
            reason = by_model(comment, "report")
        if reason and "steady" not in comment.cues:
            yield reason.gives("flaky_report")

    def _reruns(self) -> Iterator[list[Finding]]:
        """For each message, its re-run if any. Some commands are a first run until repeated."""
        used: set[str] = set()
        for note in self.notes:
            reason = None
            if self.config.method != "model" and (rerun := note.facts.rerun):
                if not rerun.needs_earlier or rerun.rule in used:
                    reason = Reason(rerun.rule, rerun.evidence, rerun.confidence)
                used.add(rerun.rule)
            else:
                reason = by_model(note.facts, "rerun")
            yield [reason.gives("ci_retrigger")] if reason else []


Thread = LabelledThread


def _is_change(notes: Sequence[Note]) -> bool:
    first = notes[0].message
    if first.thread_kind == "mail":
        return "[PATCH" in (first.title or "")
    only_lands = all(note.message.action in ("merged", "committed") for note in notes)
    return first.thread_kind == "pull" or only_lands


def _offers_patch(facts: Facts) -> bool:
    return "patch" in facts.cues or any(link.sense == "may_fix" for link in facts.links)


def _heading(descriptions: Sequence[Note]) -> Facts | None:
    """The opening post. Of the commits that one merge brought in, one that speaks of a flake."""

    def rank(note: Note) -> tuple[bool, bool]:
        return note.message.action != "opened", not note.facts.title.flaky

    return min(descriptions, key=rank).facts if descriptions else None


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
