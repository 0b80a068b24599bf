"""Skips and un-skips, followed through time for each test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timedelta

from flakymine.extract.facts import Skip
from flakymine.extract.intents import Intent
from flakymine.labelling.findings import LANDED, Aim, Reason
from flakymine.labelling.rules.changes import intended_aim
from flakymine.linking.bonds import Bond
from flakymine.linking.cases import Case, is_dated
from flakymine.linking.subjects import Names, own_mentions, related

# A skip that gives no reason is put down to a report of its test that is at most this old.
_RECENT = timedelta(days=30)
_STRAIGHT_AFTER = timedelta(days=1)

SharedTest = tuple[Case, Case, str]


def assign_subjects(cases: Sequence[Case], bonds: Sequence[Bond], names: Names) -> None:
    """Give each case the tests that it names, with its markers' names in place of looser ones."""
    cites_report = {
        bond.source for bond in bonds if isinstance(bond.target, Case) and bond.target.is_report
    }
    for case in cases:
        if case.aims and not (case.skips and "fix" not in case.aims):
            case.subjects = names.subjects(case, own_mentions(case))
            case.only_said = dict(case.subjects)
        for skip in case.skips:
            if skip.change.deleted:
                continue
            if skip.reason:
                _mark(case, skip, skip.reason, names)
            elif case in cites_report and (skip.links or len(case.skips) == 1):
                _mark(
                    case, skip, Reason("diff.cites_report", skip.change.marker[:200], 0.85), names
                )


def _mark(case: Case, skip: Skip, reason: Reason, names: Names) -> None:
    aim = skip.aim
    case.adopt(aim, reason)
    if aim == "unskip" and case.title.intent == "fix" and not case.title.undoes:
        case.adopt("fix", reason)
    if aim in case.aims:
        marked = names.subjects(case, [skip.test])
        for key in related(case.only_said, marked):
            del case.only_said[key]
            case.subjects.pop(key, None)
        case.subjects |= marked
        case.marked.setdefault(LANDED[aim], {}).update(dict.fromkeys(marked, (skip, reason)))


def follow_markers(cases: Sequence[Case], names: Names) -> Iterator[SharedTest]:
    """Tie each change to the skip that it finds in place, with the id of the skipped test.

    Turning on a test that was skipped for flakiness needs no word of flakiness.
    """
    skipped_by: dict[str, Case] = {}
    reported_by: dict[str, Case] = {}
    timeline = [
        (case.landed_at or case.times[0], case.order, case)
        for case in cases
        if case.landings or case.is_report or _tracked_intent(case) == "unskip"
    ]
    for *_, case in sorted(timeline, key=lambda entry: entry[:2]):
        if case.is_report:
            reported_by.update(dict.fromkeys(case.subjects, case))
            if _tells_of_skip(case):
                skipped_by.update(dict.fromkeys(case.subjects, case))
            if _tracked_intent(case) != "unskip":
                continue
        _learn_from_diff(case, skipped_by, names)
        yield from _learn_from_title(case, skipped_by, reported_by, names)
        yield from ((case, skipped_by[key], key) for key in case.subjects if key in skipped_by)
        yield from _unreferenced_reports(case, reported_by)
        if case.is_backport:
            continue
        for key in (*tests_for(case, "unskip"), *case.deleted):
            skipped_by.pop(key, None)
        for key in tests_for(case, "fix"):
            if key in skipped_by and not skipped_by[key].marked:
                del skipped_by[key]
        skipped_by.update(dict.fromkeys(tests_for(case, "skip"), case))


def _tracked_intent(case: Case) -> Intent | None:
    """What a ticket set out to do, if the tracker says that it was done."""
    return case.title.intent if not case.is_change and case.resolved_at else None


def _tells_of_skip(report: Case) -> bool:
    said = any(one.label == "test_disabled" for found in report.found for one in found)
    return not report.is_umbrella and (said or _tracked_intent(report) == "skip")


def _unreferenced_reports(change: Case, reported_by: dict[str, Case]) -> Iterator[SharedTest]:
    """Overlap in time ties no threads. A bare commit is no thread, though, and a report that is
    closed straight after a change to its test was closed for it.
    """
    for key in change.subjects:
        report = reported_by.get(key)
        if report is None or report.has_landed_change or change.landed_at is None:
            continue
        if report.closed_at is None:
            is_tied = not change.has_thread
        else:
            is_tied = timedelta() <= report.closed_at - change.landed_at <= _STRAIGHT_AFTER
        if is_tied:
            yield change, report, key


def tests_for(case: Case, aim: Aim) -> list[str]:
    """The ids of the tests to which a change does this."""
    if aim not in case.aims:
        return []
    if LANDED[aim] in case.marked:
        return list(case.marked[LANDED[aim]])
    skipped = case.marked.get("test_disabled", {})
    return [
        key
        for key, subject in case.subjects.items()
        if key not in skipped and key not in case.deleted
        if all(case.deeds.get(part, aim) == aim for part in subject.name.path)
    ]


def _learn_from_diff(case: Case, skipped_by: dict[str, Case], names: Names) -> None:
    for skip in case.skips:
        [(key, subject)] = names.subjects(case, [skip.test]).items()
        if key not in skipped_by:
            continue
        if skip.change.deleted:
            case.deleted.add(key)
            case.subjects[key] = subject
        elif _ends(skip, skipped_by[key], key) and key not in case.marked.get("test_reenabled", {}):
            _mark(case, skip, Reason("diff.ends_flaky_skip", skip.change.marker[:200], 0.85), names)


def _ends(change: Skip, skipper: Case, key: str) -> bool:
    """Whether the marker that is removed can be the one that the earlier case put in."""
    added = skipper.marked.get("test_disabled", {}).get(key)
    is_same_kind = added is None or added[0].change.conditional == change.change.conditional
    return is_same_kind and not change.change.disabled


def _learn_from_title(
    case: Case, skipped_by: dict[str, Case], reported_by: dict[str, Case], names: Names
) -> Iterator[SharedTest]:
    if case.aims or case.skips or case.title.intent not in ("skip", "unskip", "remove"):
        return
    aim = intended_aim(case.heading)
    for key, subject in names.subjects(case, own_mentions(case)).items():
        report = reported_by.get(key)
        if aim == "unskip" and key in skipped_by:
            case.adopt(aim, Reason("title.ends_flaky_skip", case.title.intent_words, 0.8))
        elif aim == "skip" and report and _is_recent(report, case):
            case.adopt(aim, Reason("title.skips_reported_test", case.title.intent_words, 0.65))
            yield case, report, key
        elif aim is None and (earlier := skipped_by.get(key) or report):
            case.deleted.add(key)
            yield case, earlier, key
        else:
            continue
        case.subjects[key] = subject


def _is_recent(report: Case, change: Case) -> bool:
    return is_dated(report.times[-1]) and change.times[0] - report.times[-1] <= _RECENT
