"""Steps: what each message of a thread does to the incidents of its tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from flakymine.core.records import Label, is_jira_key
from flakymine.extract.outcomes import Row
from flakymine.labelling import LANDED, PROPOSED, Aim, Finding, Note
from flakymine.linking.closings import (
    follows_patch,
    has_faded,
    is_formality,
    is_reopened_for_revert,
    told_revert,
)
from flakymine.linking.index import ThreadIndex
from flakymine.linking.skips import tests_for
from flakymine.linking.subjects import Names, related
from flakymine.linking.threads import Place, Thread, is_resolution

Act = Literal[
    "report",
    "propose",
    "fix",
    "skip",
    "unskip",
    "revert",
    "delete",
    "close",
    "reopen",
    "retract",
    "echo",  # tells of something that another step already stands for, and changes nothing
]

_ACTS: dict[Label, Act] = {
    "flaky_report": "report",
    "fix_proposed": "propose",
    "fix_merged": "fix",
    "test_disabled": "skip",
    "test_reenabled": "unskip",
}
# A report closed this soon after a fix was offered in it was closed for that fix.
_CLOSED_FOR_OFFER = timedelta(days=3)
# A comment that is only a link may as well point to a duplicate.
_BARE_LINK_CHARS = 10
_ANALYSIS_CHARS = 400


@dataclass(frozen=True, slots=True)
class Step:
    """One message's part in one test's story. `test_id` is None for an unnamed flake."""

    act: Act
    thread: Thread
    position: int
    test_id: str | None
    finding: Finding | None = None
    fix: Place | None = None
    detail: str | None = None
    jobs: tuple[str, ...] = ()
    tied_by: str = "thread"
    row: Row | None = None
    """The test's row in the list that the message holds."""

    @property
    def note(self) -> Note:
        return self.thread.notes[self.position]

    @property
    def time(self) -> datetime:
        return self.thread.times[self.position]

    @property
    def is_rerun(self) -> bool:
        return self.finding is not None and self.finding.label == "ci_retrigger"

    @property
    def is_blame(self) -> bool:
        """Whether its message puts a CI failure down to an issue."""
        return any(map(self.thread.blames, self.note.facts.links))

    @property
    def order(self) -> tuple[datetime, bool, tuple[int, str], int, bool]:
        """A merge and the close that it causes share a second, and the merge comes first."""
        is_late = self.note.message.action == "closed"
        return self.time, is_late, self.thread.order, self.position, self.act == "skip"


def steps_of(thread: Thread, index: ThreadIndex, names: Names) -> Iterator[Step]:
    """The steps of a thread that has an aim, or that undoes or deletes something."""
    yield from _from_title(thread)
    if thread.is_change:
        yield from _of_change(thread)
    elif thread.aims or not thread.is_original:
        yield from _of_report(thread, index, names)
    else:
        for position in range(len(thread.notes)):
            told: list[_Told] = [] if position else [("echo", None, None)]
            if thread.notes[position].message.action in ("closed", "reopened"):
                told += _tracked(thread, position, index)
            for act, finding, fix in told:
                yield from (
                    Step(act, thread, position, key, finding, fix) for key in _all_tests(thread)
                )


def _all_tests(thread: Thread) -> list[str | None]:
    return [*thread.subjects] or [None]


def _from_title(thread: Thread) -> Iterator[Step]:
    """Without the opening post, the title that later messages repeat starts the incident."""
    first = thread.notes[0].message
    if any(note.message.action == "opened" for note in thread.descriptions) or first.action in (
        "merged",
        "committed",
    ):
        return
    for aim, reason in thread.aims.items():
        if aim in PROPOSED and all(finding.label != PROPOSED[aim] for finding in thread.found[0]):
            finding = reason._replace(rule="title_only").gives(PROPOSED[aim])
            for test_id in _all_tests(thread):
                yield Step(_ACTS[finding.label], thread, 0, test_id, finding)


def _of_change(thread: Thread) -> Iterator[Step]:
    landings = {note.id for note in thread.landings}
    # A merge that is seen as a commit too is one step, and the commit knows its diff.
    best = max(thread.landings, key=_directness, default=None)
    for position, (note, findings) in enumerate(zip(thread.notes, thread.found, strict=True)):
        if note is best:
            yield from _landing(thread, position)
        elif note.message.action in ("closed", "reopened") and best is None:
            act: Act = "close" if note.message.action == "closed" else "reopen"
            yield from (Step(act, thread, position, test_id) for test_id in _all_tests(thread))
        for finding in findings:
            is_landing = note.id in landings and finding.label in LANDED.values()
            if note.message.action == "opened" and finding.label in _ACTS:
                yield from (
                    Step(_ACTS[finding.label], thread, position, key, finding)
                    for key in _tests_proposed(thread, finding)
                )
            elif (
                is_landing
                and note is not best
                and note.message.action not in ("merged", "committed")
            ):
                yield from (
                    Step("echo", thread, position, key, finding) for key in _all_tests(thread)
                )
    if "fix" in thread.aims and (told := told_revert(thread)):
        yield from (
            Step("revert", thread, told, key, fix=thread.place) for key in _all_tests(thread)
        )


def _tests_proposed(thread: Thread, finding: Finding) -> Sequence[str | None]:
    aim: Aim = "fix" if finding.label == "fix_proposed" else "skip"
    return (thread.aims_by_test and tests_for(thread, aim)) or _all_tests(thread)


def _directness(note: Note) -> tuple[bool, bool, bool]:
    action = note.message.action
    return action == "committed", action == "merged", note.facts.title.flaky is not None


def _landing(thread: Thread, position: int) -> Iterator[Step]:
    labelled = {finding.label: finding for finding in thread.found[position]}
    for aim, label in LANDED.items():
        if label not in labelled:
            continue
        tests: Sequence[str | None] = (
            tests_for(thread, aim) if thread.subjects else _all_tests(thread)
        )
        for test_id in tests:
            finding, detail = labelled[label], "backport" if thread.is_backport else None
            place = position
            if marked := thread.marked.get(label, {}).get(test_id or ""):
                skip, reason = marked
                finding, place = reason.gives(label), thread.skips[skip]
                detail = detail or (skip.change.marker[:200] if skip.change.conditional else None)
            elif aim == "skip":
                detail = detail or thread.title.scope
            yield Step(_ACTS[label], thread, place, test_id, finding, thread.place, detail)
    if thread.reverts:
        yield from (
            Step("revert", thread, position, key, fix=thread.reverts.place)
            for key in _all_tests(thread)
        )
    yield from (Step("delete", thread, position, key) for key in sorted(thread.deleted))


def _of_report(thread: Thread, index: ThreadIndex, names: Names) -> Iterator[Step]:
    rows = {key: row for row in thread.checklist for key in names.subjects(thread, [row.test])}
    for position, (note, findings) in enumerate(zip(thread.notes, thread.found, strict=True)):
        tests = _tests_meant(thread, note, bool(findings), names)
        steps = [_told(thread, position, one, index) for one in findings if one.label in _ACTS]
        steps += _tracked(thread, position, index)
        for act, finding, fix in steps:
            if act in ("fix", "skip") and thread.is_umbrella and _names_other_tests(note):
                continue
            for key in tests:
                row = rows.get(key or "") if note.message.action == "opened" else None
                yield Step(
                    act,
                    thread,
                    position,
                    key,
                    finding,
                    _fix_of(row, thread, index) if row else fix,
                    row=row,
                )


def _names_other_tests(note: Note) -> bool:
    """In "A is fixed. B is still flaky", the message's test is B."""
    cues = note.facts.cues
    return "flaky" in cues and cues.keys().isdisjoint(("fixed_flake", "skipped_flake"))


def _fix_of(row: Row, thread: Thread, index: ThreadIndex) -> Place | None:
    """The change, not in the input, that a row gives as its test's fix."""
    fixes = (index.find(thread, link) for link in row.links if link.sense == "fixed_by")
    return next((fix for fix in fixes if isinstance(fix, Place)), None)


def _tests_meant(thread: Thread, note: Note, is_labelled: bool, names: Names) -> list[str | None]:
    """A message speaks of the thread's tests that it names, else of all. Not so in an umbrella."""
    if note.message.action == "opened":
        return _all_tests(thread)
    named = names.subjects(thread, thread.tests_of(note)) if is_labelled else {}
    shared = related(thread.subjects, named)
    if thread.is_umbrella and (thread.subjects or named):
        thread.subjects |= {} if shared else named
        return [*(shared or named)]
    # Under a patch, "the failure is unrelated" is about the patch's own run, and other tests.
    cues = note.facts.cues
    is_aside = "unrelated" in cues and cues.keys().isdisjoint(("fixed", "landed", "patch"))
    if is_labelled and not shared and (is_aside or (named and thread.subjects and "flaky" in cues)):
        return []
    return [*shared] or _all_tests(thread)


_Told = tuple[Act, Finding | None, Place | None]


def _told(thread: Thread, position: int, finding: Finding, index: ThreadIndex) -> _Told:
    """The step for a label. Word of a change whose landing is in the input only echoes it."""
    act = _ACTS[finding.label]
    if act in ("report", "propose") or thread.notes[position].message.action == "opened":
        return act, finding, None
    links = thread.notes[position].facts.links
    claimed = [link for link in links if link.sense in ("fixed_by", "closed_by")]
    # A patch that lands on its own ticket may mention any other ticket.
    mentioned = [link for link in links[:1] if not is_jira_key(link.thread or "")]
    targets = [index.find(thread, link) for link in claimed or mentioned]
    changes = [target for target in targets if isinstance(target, Thread) and target.is_change]
    is_folded_in = not claimed and any(link.sense == "duplicates" for link in links)
    if is_folded_in or any(_stands_for(change, act) for change in changes):
        return "echo", finding, None
    if act == "fix" and changes and all(_never_landed(one, thread, position) for one in changes):
        return "echo", finding, None
    places = [change.place for change in changes]
    absent = (one for one in targets if isinstance(one, Place))
    places += sorted(absent, key=lambda place: not place.is_numbered)
    places += (one.place for one in targets if isinstance(one, Thread) and is_jira_key(one.key))
    is_named = claimed or changes or finding.rule == "says_landed"
    return act, finding, places[0] if places and is_named else None


def _never_landed(change: Thread, report: Thread, position: int) -> bool:
    """Whether a change that was called the fix is still open, or was given up after that.

    Only a source that would tell of its merge can show it, and only while the report stays open.
    """
    if change.landings or not any(note.message.branch for note in change.descriptions):
        return False
    if change.closed_at is None:
        return report.closed_at is None
    is_outlived = (
        report.closed_at is None or report.closed_at - change.closed_at > _CLOSED_FOR_OFFER
    )
    return is_outlived and change.closed_at - report.times[position] > _CLOSED_FOR_OFFER


def _stands_for(change: Thread, act: Act) -> bool:
    """Whether a change's own landing is this act. What is called a fix may be only a skip."""
    return bool(change.landings) and (
        act in change.aims or (act == "fix" and "skip" in change.aims)
    )


def _tracked(thread: Thread, position: int, index: ThreadIndex) -> Iterator[_Told]:
    """The steps that a change of the thread's state, or a retraction, stands for."""
    note = thread.notes[position]
    action = note.message.action
    if action == "reopened":
        if is_reopened_for_revert(thread, position):
            yield "revert", None, None
        elif is_formality(thread, position):
            return
        yield "reopen", None, None
        if thread.title.disables:
            yield "skip", Finding("test_disabled", "title.disabled_by_issue", "reopened", 0.9), None
    elif action == "closed":
        yield from _closing(thread, position, index)
        yield "close", None, None
    elif action != "opened" and _retracts(note):
        yield "retract", None, None


def _retracts(note: Note) -> bool:
    """In a long analysis, "it fails every time" mostly tells how to reproduce the flake."""
    cues = note.facts.cues
    is_plain = "no_longer" in cues or note.facts.prose_chars <= _ANALYSIS_CHARS
    return "steady" in cues and "again" not in cues and is_plain


def _closing(thread: Thread, position: int, index: ThreadIndex) -> Iterator[_Told]:
    """What the close of a report says was done, where no change in the input shows it."""
    note = thread.notes[position]
    closers = [index.find(thread, link) for link in note.facts.links if link.sense == "closed_by"]
    if not thread.has_landed_change and all(isinstance(closer, Place) for closer in closers):
        absent = [closer for closer in closers if isinstance(closer, Place)]
        offered = _last_offer(thread, position, index)
        if is_resolution(note) and thread.title.intent in ("skip", "unskip"):
            aim = thread.title.intent
            yield (
                aim,
                Finding(LANDED[aim], "resolved_as_done", thread.title.intent_words, 0.9),
                None,
            )
            if thread.title.also_fixes:
                yield _fixed("resolved_as_fixed", note.message.close_reason or "", 0.95, None)
        elif absent:
            place = min(absent, key=lambda place: not place.is_numbered)
            yield _fixed("closed_by_change", f"closed by {place.name}", 0.95, place)
        elif is_resolution(note) and not has_faded(thread, position):
            yield _fixed("resolved_as_fixed", note.message.close_reason or "", 0.95, offered)
        elif offered and note.message.close_reason in (None, "completed", "duplicate"):
            yield _fixed("closed_after_offer", f"closed after {offered.name}", 0.8, offered)
        elif note.message.close_reason in (None, "completed") and follows_patch(thread, position):
            yield _fixed("closed_after_offer", "closed after a patch", 0.85, None)
    if thread.title.disables:
        yield "unskip", Finding("test_reenabled", "title.disabled_by_issue", "closed", 0.9), None


def _fixed(rule: str, evidence: str, confidence: float, fix: Place | None) -> _Told:
    return "fix", Finding("fix_merged", rule, evidence, confidence), fix


def _last_offer(thread: Thread, position: int, index: ThreadIndex) -> Place | None:
    """The change, not in the input, that the last words before a close offer as the fix."""
    if position < 2 or thread.is_duplicate:
        return None
    last = thread.notes[position - 1].facts
    is_recent = thread.times[position] - thread.times[position - 1] <= _CLOSED_FOR_OFFER
    if not is_recent or last.prose_chars <= _BARE_LINK_CHARS or last.is_bot:
        return None
    # A claim of a fix is a step of its own, and what a duplicate "may be fixed by" is its original.
    senses = set() if "fixed" in last.cues else {"fixed_by"}
    if thread.notes[position].message.close_reason != "duplicate":
        senses.add("may_fix")
    offers = (index.find(thread, link) for link in last.links if link.sense in senses)
    return next((offer for offer in offers if isinstance(offer, Place)), None)
