"""Skips and un-skips, followed through time for each test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timedelta

from flakymine.extract import Intent, Skip
from flakymine.labelling import LANDED, Aim, Reason
from flakymine.linking.subjects import Names, own_mentions, related
from flakymine.linking.threads import Thread, is_dated
from flakymine.linking.ties import Tie

# A skip that gives no reason is put down to a report of its test that is at most this old.
_RECENT = timedelta(days=30)
_STRAIGHT_AFTER = timedelta(days=1)


def assign_subjects(threads: Sequence[Thread], ties: Sequence[Tie], names: Names) -> None:
    """Give each thread the tests that it names, with its markers' names in place of looser ones."""
    cites_report = {
        tie.source for tie in ties if isinstance(tie.target, Thread) and tie.target.is_report
    }
    for thread in threads:
        if thread.aims and not (thread.skips and "fix" not in thread.aims):
            thread.subjects = names.subjects(thread, own_mentions(thread))
            thread.only_said = dict(thread.subjects)
        for skip in thread.skips:
            if skip.change.deleted:
                continue
            if skip.reason:
                _mark(thread, skip, skip.reason, names)
            elif thread in cites_report and (skip.links or len(thread.skips) == 1):
                _mark(
                    thread, skip, Reason("diff.cites_report", skip.change.marker[:200], 0.85), names
                )


def _mark(thread: Thread, skip: Skip, reason: Reason, names: Names) -> None:
    aim = skip.aim
    thread.adopt(aim, reason)
    if reason is skip.reason:
        thread.evidence[aim] = reason
    if aim == "unskip" and thread.title.intent == "fix" and not thread.title.undoes:
        thread.adopt("fix", reason)
    if aim in thread.aims:
        marked = names.subjects(thread, [skip.test])
        for key in related(thread.only_said, marked):
            del thread.only_said[key]
            thread.subjects.pop(key, None)
        thread.subjects |= marked
        thread.marked.setdefault(LANDED[aim], {}).update(dict.fromkeys(marked, (skip, reason)))


def follow_markers(threads: Sequence[Thread], names: Names) -> Iterator[Tie]:
    """Tie each change to the skip that it finds in place.

    Turning on a test that was skipped for flakiness needs no word of flakiness.
    """
    skipped_by: dict[str, Thread] = {}
    reported_by: dict[str, Thread] = {}
    timeline = [
        (thread.landed_at or thread.times[0], thread.order, thread)
        for thread in threads
        if thread.landings or thread.is_report or _tracked_intent(thread) == "unskip"
    ]
    for *_, thread in sorted(timeline, key=lambda entry: entry[:2]):
        if thread.is_report:
            reported_by.update(dict.fromkeys(thread.subjects, thread))
            if _tells_of_skip(thread):
                skipped_by.update(dict.fromkeys(thread.subjects, thread))
            if _tracked_intent(thread) != "unskip":
                continue
        _learn_from_diff(thread, skipped_by, names)
        yield from _learn_from_title(thread, skipped_by, reported_by, names)
        yield from (
            Tie("follows", thread, skipped_by[key], key)
            for key in thread.subjects
            if key in skipped_by
        )
        yield from _unreferenced_reports(thread, reported_by)
        if thread.is_backport:
            continue
        for key in (*tests_for(thread, "unskip"), *thread.deleted):
            skipped_by.pop(key, None)
        for key in tests_for(thread, "fix"):
            if key in skipped_by and not skipped_by[key].marked:
                del skipped_by[key]
        skipped_by.update(dict.fromkeys(tests_for(thread, "skip"), thread))


def _tracked_intent(thread: Thread) -> Intent | None:
    """What a ticket set out to do, if the tracker says that it was done."""
    return thread.title.intent if not thread.is_change and thread.resolved_at else None


def _tells_of_skip(report: Thread) -> bool:
    said = any(one.label == "test_disabled" for found in report.found for one in found)
    return not report.is_umbrella and (said or _tracked_intent(report) == "skip")


def _unreferenced_reports(change: Thread, reported_by: dict[str, Thread]) -> Iterator[Tie]:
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
            yield Tie("follows", change, report, key)


def tests_for(thread: Thread, aim: Aim) -> list[str]:
    """The ids of the tests to which a change does this."""
    if aim not in thread.aims:
        return []
    if LANDED[aim] in thread.marked:
        return list(thread.marked[LANDED[aim]])
    skipped = thread.marked.get("test_disabled", {})
    return [
        key
        for key, subject in thread.subjects.items()
        if key not in skipped and key not in thread.deleted
        if all(thread.aims_by_test.get(part, aim) == aim for part in subject.name.path)
    ]


def _learn_from_diff(thread: Thread, skipped_by: dict[str, Thread], names: Names) -> None:
    for skip in thread.skips:
        [(key, subject)] = names.subjects(thread, [skip.test]).items()
        if key not in skipped_by:
            continue
        if skip.change.deleted:
            thread.deleted.add(key)
            thread.subjects[key] = subject
        elif _ends(skip, skipped_by[key], key) and key not in thread.marked.get(
            "test_reenabled", {}
        ):
            _mark(
                thread, skip, Reason("diff.ends_flaky_skip", skip.change.marker[:200], 0.85), names
            )


def _ends(change: Skip, skipper: Thread, key: str) -> bool:
    """Whether the marker that is removed can be the one that the earlier thread put in."""
    added = skipper.marked.get("test_disabled", {}).get(key)
    is_same_kind = added is None or added[0].change.conditional == change.change.conditional
    return is_same_kind and not change.change.disabled


def _learn_from_title(
    thread: Thread,
    skipped_by: dict[str, Thread],
    reported_by: dict[str, Thread],
    names: Names,
) -> Iterator[Tie]:
    if thread.aims or thread.skips or thread.title.intent not in ("skip", "unskip", "remove"):
        return
    aim = thread.intended_aim
    for key, subject in names.subjects(thread, own_mentions(thread)).items():
        report = reported_by.get(key)
        if aim == "unskip" and key in skipped_by:
            thread.adopt(aim, Reason("title.ends_flaky_skip", thread.title.intent_words, 0.8))
        elif aim == "skip" and report and _is_recent(report, thread):
            thread.adopt(aim, Reason("title.skips_reported_test", thread.title.intent_words, 0.65))
            yield Tie("follows", thread, report, key)
        elif aim is None and (earlier := skipped_by.get(key) or report):
            thread.deleted.add(key)
            yield Tie("follows", thread, earlier, key)
        else:
            continue
        thread.subjects[key] = subject


def _is_recent(report: Thread, change: Thread) -> bool:
    return is_dated(report.times[-1]) and change.times[0] - report.times[-1] <= _RECENT
