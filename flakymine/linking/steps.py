"""Steps: what each message of a case does to the incidents of its tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from flakymine.core.records import Label, is_jira_key
from flakymine.extract.facts import Note
from flakymine.labelling.findings import LANDED, PROPOSED, Aim, Finding
from flakymine.linking.cases import Case, Index, Place, is_resolution
from flakymine.linking.markers import tests_for
from flakymine.linking.rows import Row, rows_of
from flakymine.linking.subjects import Names, related
from flakymine.linking.turns import has_faded, is_formality, is_reopened_for_revert, told_revert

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


@dataclass(frozen=True, slots=True)
class Step:
    """One message's part in one test's story. `test_id` is None for an unnamed flake."""

    act: Act
    case: Case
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
        return self.case.notes[self.position]

    @property
    def time(self) -> datetime:
        return self.case.times[self.position]

    @property
    def order(self) -> tuple[datetime, bool, tuple[int, str], int, bool]:
        """A merge and the close that it causes share a second, and the merge comes first."""
        is_late = self.note.message.action == "closed"
        return self.time, is_late, self.case.order, self.position, self.act == "skip"


def steps_of(case: Case, index: Index, names: Names) -> Iterator[Step]:
    """The steps of a case that has an aim, or that undoes or deletes something."""
    yield from _from_title(case)
    yield from _of_change(case) if case.is_change else _of_report(case, index, names)


def _all_tests(case: Case) -> list[str | None]:
    return [*case.subjects] or [None]


def _from_title(case: Case) -> Iterator[Step]:
    """Without the opening post, the title that later messages repeat starts the incident."""
    first = case.notes[0].message
    if any(note.message.action == "opened" for note in case.descriptions) or first.action in (
        "merged",
        "committed",
    ):
        return
    for aim, reason in case.aims.items():
        if aim in PROPOSED and all(finding.label != PROPOSED[aim] for finding in case.found[0]):
            finding = reason._replace(rule="title_only").gives(PROPOSED[aim])
            for test_id in _all_tests(case):
                yield Step(_ACTS[finding.label], case, 0, test_id, finding)


def _of_change(case: Case) -> Iterator[Step]:
    landings = {note.id for note in case.landings}
    # A merge that is seen as a commit too is one step, and the commit knows its diff.
    best = max(case.landings, key=_directness, default=None)
    for position, (note, findings) in enumerate(zip(case.notes, case.found, strict=True)):
        if note is best:
            yield from _landing(case, position)
        elif note.message.action in ("closed", "reopened") and best is None:
            act: Act = "close" if note.message.action == "closed" else "reopen"
            yield from (Step(act, case, position, test_id) for test_id in _all_tests(case))
        for finding in findings:
            is_landing = note.id in landings and finding.label in LANDED.values()
            if note.message.action == "opened" and finding.label in _ACTS:
                yield from (
                    Step(_ACTS[finding.label], case, position, key, finding)
                    for key in _tests_proposed(case, finding)
                )
            elif (
                is_landing
                and note is not best
                and note.message.action not in ("merged", "committed")
            ):
                yield from (Step("echo", case, position, key, finding) for key in _all_tests(case))
    if "fix" in case.aims and (told := told_revert(case)):
        yield from (Step("revert", case, told, key, fix=case.place) for key in _all_tests(case))


def _tests_proposed(case: Case, finding: Finding) -> Sequence[str | None]:
    aim: Aim = "fix" if finding.label == "fix_proposed" else "skip"
    return (case.deeds and tests_for(case, aim)) or _all_tests(case)


def _directness(note: Note) -> tuple[bool, bool, bool]:
    action = note.message.action
    return action == "committed", action == "merged", note.facts.title.flaky is not None


def _landing(case: Case, position: int) -> Iterator[Step]:
    labelled = {finding.label: finding for finding in case.found[position]}
    for aim, label in LANDED.items():
        if label not in labelled:
            continue
        tests: Sequence[str | None] = tests_for(case, aim) if case.subjects else _all_tests(case)
        for test_id in tests:
            finding, detail = labelled[label], "backport" if case.is_backport else None
            place = position
            if marked := case.marked.get(label, {}).get(test_id or ""):
                skip, reason = marked
                finding, place = reason.gives(label), case.skips[skip]
                detail = detail or (skip.change.marker[:200] if skip.change.conditional else None)
            elif aim == "skip":
                detail = detail or case.title.scope
            yield Step(_ACTS[label], case, place, test_id, finding, case.place, detail)
    if case.reverts:
        yield from (
            Step("revert", case, position, key, fix=case.reverts.place) for key in _all_tests(case)
        )
    yield from (Step("delete", case, position, key) for key in sorted(case.deleted))


def _of_report(case: Case, index: Index, names: Names) -> Iterator[Step]:
    rows = {key: row for row in rows_of(case) for key in names.subjects(case, [row.test])}
    for position, (note, findings) in enumerate(zip(case.notes, case.found, strict=True)):
        tests = _tests_meant(case, note, bool(findings), names)
        steps = [_told(case, position, one, index) for one in findings if one.label in _ACTS]
        steps += _tracked(case, position, index)
        for act, finding, fix in steps:
            if act in ("fix", "skip") and case.is_umbrella and _names_other_tests(note):
                continue
            for key in tests:
                row = rows.get(key or "") if note.message.action == "opened" else None
                yield Step(
                    act,
                    case,
                    position,
                    key,
                    finding,
                    _fix_of(row, case, index) if row else fix,
                    row=row,
                )


def _names_other_tests(note: Note) -> bool:
    """In "A is fixed. B is still flaky", the message's test is B."""
    cues = note.facts.cues
    return "flaky" in cues and cues.keys().isdisjoint(("fixed_flake", "skipped_flake"))


def _fix_of(row: Row, case: Case, index: Index) -> Place | None:
    """The change, not in the input, that a row gives as its test's fix."""
    fixes = (index.find(case, link) for link in row.links if link.sense == "fixed_by")
    return next((fix for fix in fixes if isinstance(fix, Place)), None)


def _tests_meant(case: Case, note: Note, is_labelled: bool, names: Names) -> list[str | None]:
    """A message speaks of the thread's tests that it names, else of all. Not so in an umbrella."""
    if note.message.action == "opened":
        return _all_tests(case)
    named = names.subjects(case, case.tests_of(note)) if is_labelled else {}
    shared = related(case.subjects, named)
    if case.is_umbrella and (case.subjects or named):
        case.subjects |= {} if shared else named
        return [*(shared or named)]
    if not shared and named and case.subjects and "flaky" in note.facts.cues:
        return []
    return [*shared] or _all_tests(case)


_Told = tuple[Act, Finding | None, Place | None]


def _told(case: Case, position: int, finding: Finding, index: Index) -> _Told:
    """The step for a label. Word of a change whose landing is in the input only echoes it."""
    act = _ACTS[finding.label]
    if act in ("report", "propose") or case.notes[position].message.action == "opened":
        return act, finding, None
    links = case.notes[position].facts.links
    claimed = [link for link in links if link.sense in ("fixed_by", "closed_by")]
    targets = [index.find(case, link) for link in claimed or links[:1]]
    changes = [target for target in targets if isinstance(target, Case) and target.is_change]
    if any(_stands_for(change, act) for change in changes):
        return "echo", finding, None
    if act == "fix" and changes and all(_never_landed(one, case, position) for one in changes):
        return "echo", finding, None
    places = [change.place for change in changes]
    absent = (one for one in targets if isinstance(one, Place))
    places += sorted(absent, key=lambda place: not place.name.isdigit())
    places += (one.place for one in targets if isinstance(one, Case) and is_jira_key(one.key))
    is_named = claimed or changes or finding.rule == "says_landed"
    return act, finding, places[0] if places and is_named else None


def _never_landed(change: Case, report: Case, position: int) -> bool:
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


def _stands_for(change: Case, act: Act) -> bool:
    """Whether a change's own landing is this act. What is called a fix may be only a skip."""
    return bool(change.landings) and (
        act in change.aims or (act == "fix" and "skip" in change.aims)
    )


def _tracked(case: Case, position: int, index: Index) -> Iterator[_Told]:
    """The steps that a change of the thread's state, or a retraction, stands for."""
    note = case.notes[position]
    action = note.message.action
    if action == "reopened":
        if is_reopened_for_revert(case, position):
            yield "revert", None, None
        elif is_formality(case, position):
            return
        yield "reopen", None, None
        if case.title.disables:
            yield "skip", Finding("test_disabled", "title.disabled_by_issue", "reopened", 0.9), None
    elif action == "closed":
        yield from _closing(case, position, index)
        yield "close", None, None
    elif action != "opened" and "steady" in note.facts.cues and "again" not in note.facts.cues:
        yield "retract", None, None


def _closing(case: Case, position: int, index: Index) -> Iterator[_Told]:
    """What the close of a report says was done, where no change in the input shows it."""
    note = case.notes[position]
    closers = [index.find(case, link) for link in note.facts.links if link.sense == "closed_by"]
    if not case.has_landed_change and all(isinstance(closer, Place) for closer in closers):
        absent = [closer for closer in closers if isinstance(closer, Place)]
        offered = _last_offer(case, position, index)
        if is_resolution(note) and case.title.intent in ("skip", "unskip"):
            aim = case.title.intent
            yield aim, Finding(LANDED[aim], "resolved_as_done", case.title.intent_words, 0.7), None
            if case.title.also_fixes:
                yield _fixed("resolved_as_fixed", note.message.close_reason or "", 0.7, None)
        elif absent:
            place = min(absent, key=lambda place: not place.name.isdigit())
            yield _fixed("closed_by_change", f"closed by {place.name}", 0.8, place)
        elif is_resolution(note) and not has_faded(case, position):
            yield _fixed("resolved_as_fixed", note.message.close_reason or "", 0.7, offered)
        elif offered and note.message.close_reason in (None, "completed"):
            yield _fixed("closed_after_offer", f"closed after {offered.name}", 0.6, offered)
    if case.title.disables:
        yield "unskip", Finding("test_reenabled", "title.disabled_by_issue", "closed", 0.9), None


def _fixed(rule: str, evidence: str, confidence: float, fix: Place | None) -> _Told:
    return "fix", Finding("fix_merged", rule, evidence, confidence), fix


def _last_offer(case: Case, position: int, index: Index) -> Place | None:
    """The change, not in the input, that the last words before a close offer as the fix."""
    if position < 2 or case.is_duplicate:
        return None
    last = case.notes[position - 1].facts
    is_recent = case.times[position] - case.times[position - 1] <= _CLOSED_FOR_OFFER
    if not is_recent or last.prose_chars <= _BARE_LINK_CHARS or last.is_bot:
        return None
    offers = (index.find(case, link) for link in last.links if link.sense == "may_fix")
    return next((offer for offer in offers if isinstance(offer, Place)), None)
