"""Follow references between threads: who fixes, skips, repeats or reverts whom."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple

from flakymine.core.records import is_jira_key
from flakymine.extract import CueName, Link
from flakymine.labelling import Aim, Note, Reason
from flakymine.linking.index import Citation, ThreadIndex
from flakymine.linking.repeats import (
    credit_earlier_fixes,
    find_repeats,
    find_resubmissions,
    find_successors,
)
from flakymine.linking.threads import Place, Thread, is_dated

TieKind = Literal[
    "resolves",
    "duplicates",
    "duplicated_by",
    "repeats",
    "replaces",
    "reverts",
    "cites",
    "mentions",
    "follows",
]

# A report closed this soon after a pull request that it points to was merged was closed by it.
_CLOSED_BY_MERGE = timedelta(days=3)
_BY_HAND = timedelta(hours=1)
_AT_ONCE = timedelta(minutes=1)
_SURE = 0.8
_IN_DOUBT = 0.3
_UNLIKELY = 0.15
# A failure that was met on the way says nothing of what a change is for.
_INCIDENTAL = ("hit", "blames", "may_close")
# In a longer comment, a link may be to anything.
_TERSE_CHARS = 200


class Tie(NamedTuple):
    """A change `resolves` a report; a backport `repeats` a change, and a revert `reverts` it.

    Any other reference `cites` its target if it is in a description, and else `mentions` it. With
    no reference, a change `follows` the thread that reported or skipped its test `test_id`.
    """

    kind: TieKind
    source: Thread
    target: Thread | Place
    test_id: str | None = None


class _Resolution(NamedTuple):
    change: Thread
    report: Thread | Place
    reason: Reason


def find_ties(index: ThreadIndex) -> list[Tie]:
    """The ties between threads. A thread learns its aim from a tie where its own words hid it."""
    citations = index.citations()
    resolutions = [*_resolutions(citations), *_cited_by_markers(index), *_named_by_rows(index)]
    blamed = _blamed(citations)
    for change, report, reason in resolutions:
        if isinstance(report, Thread):
            _judge_by_change(report, change)
            _land_with_report(change, report)
        elif report in blamed and change.intended_aim and not change.skips:
            change.adopt(change.intended_aim, reason)
    ties = list(_duplicates(citations))
    ties += _toggled_by_word(citations)
    ties += filter(None, (_resolve(*resolution) for resolution in resolutions))
    successors = find_successors(citations)
    ties += _superseded(ties, successors)
    ties += (Tie("replaces", successor, fix) for fix, successor in successors.items())
    credit_earlier_fixes(citations)
    ties += (Tie("replaces", *pair) for pair in find_resubmissions(index.threads))
    resolved = {tie.target for tie in ties if tie.kind == "resolves" and tie.source.landings}
    ties += _closed_after_merge(citations, resolved)
    ties += _attempts(citations)
    repeats = dict(find_repeats(citations, index.threads))
    for copy, original in repeats.items():
        ties.append(
            Tie("reverts" if copy.title.undoes or copy.reverts else "repeats", copy, original)
        )
    for resolution in resolutions:
        if resolution.change not in repeats:
            _credit_revert(*resolution)
    ties += _fixed_with_originals(ties)
    ties += (
        Tie("cites" if source.is_described_by(note) else "mentions", source, target)
        for source, note, link, target in citations
        if isinstance(target, Thread) and source.aims and target.aims
        if link.sense not in _INCIDENTAL and not note.facts.is_bot
    )
    return list(dict.fromkeys(ties))


def _blamed(citations: list[Citation]) -> set[Thread | Place]:
    """The issues to which CI failures are put down. That makes a report of a plain failure."""
    blamed = set()
    for source, note, link, target in citations:
        if source.blames(link):
            blamed.add(target)
            if isinstance(target, Thread) and not target.is_change and not target.title.is_steady:
                evidence = f"blamed in {source.place.name}"
                if note.facts.rerun or target.title.failure:
                    target.adopt("report", Reason("blamed_for_failure", evidence, 0.7))
    return blamed


def _resolutions(citations: list[Citation]) -> Iterator[_Resolution]:
    """Each change with a thread that it is said to resolve."""
    for source, note, link, target in citations:
        is_issue = isinstance(target, Place) or not target.is_change
        if source.is_change and link.sense == "closes" and is_issue and link.thread:
            by_author = note.message.author == source.notes[0].message.author
            if source.is_described_by(note) or by_author:
                reason = Reason("closes_report", f"closes {link.thread}", 0.9)
                yield _Resolution(source, target, reason)
        elif link.sense == "may_close" and source.is_change and _is_open_report(target, source):
            yield _Resolution(source, target, Reason("closes_report", f"names {link.thread}", 0.75))
        elif isinstance(target, Thread) and target.is_change and _names_fix(source, note, link):
            if source.is_umbrella and not source.is_described_by(note):
                target.credited_tests += source.tests_of(note)
            reason = Reason("named_by_report", f"resolves {source.place.name}", 0.85)
            yield _Resolution(target, source, reason)


def _is_open_report(report: Thread | Place, change: Thread) -> bool:
    if not (isinstance(report, Thread) and report.is_report):
        return False
    return report.closed_at is None or report.closed_at >= change.times[0]


def _names_fix(report: Thread, note: Note, link: Link) -> bool:
    cues = note.facts.cues
    if report.is_change:
        return False
    if link.sense == "fixed_by":
        return "fixed" in cues and (not report.is_report or note.id in report.claims_of_fix)
    return link.sense == "closed_by" or (link.sense == "may_fix" and "patch" in cues)


def _cited_by_markers(index: ThreadIndex) -> Iterator[_Resolution]:
    for thread in index.threads:
        cited = ((skip, link) for skip in thread.skips for link in skip.links if link.thread)
        for skip, link in cited:
            target = index.find(thread, link)
            if isinstance(target, Place) or not target.is_change:
                thread.cited_for.setdefault(target, set()).add(skip.test.test.name)
                reason = Reason("marker_cites_report", f"cites {link.thread}", 0.85)
                yield _Resolution(thread, target, reason)


def _named_by_rows(index: ThreadIndex) -> Iterator[_Resolution]:
    """The changes beside the tests of a list. One that is older than the list may be the cause."""
    for report in index.threads:
        for row in report.checklist:
            for link in row.links:
                change = index.find(report, link)
                if not (isinstance(change, Thread) and change.is_change):
                    continue
                is_offered = link.sense in ("fixed_by", "may_fix", "closes")
                if is_offered or (row.status != "open" and change.times[-1] >= report.times[0]):
                    reason = Reason("named_by_report", f"listed in {report.place.name}", 0.8)
                    change.credited_tests.append(row.test)
                    if row.status == "disabled" and not (change.aims or change.skips):
                        change.adopt("skip", reason)
                    yield _Resolution(change, report, reason)


def _attempts(citations: list[Citation]) -> Iterator[Tie]:
    """A change that steadies the very test whose open report it cites is meant to fix it."""
    for change, note, link, report in citations:
        is_cited = change.is_change and change.is_described_by(note) and link.sense == "mentions"
        if not (is_cited and isinstance(report, Thread)) or change.aims:
            continue
        names = {mention.test.name for mention in change.title.tests}
        is_same = any(not names.isdisjoint(one.test.path) for one in report.heading.tests)
        is_mending = change.title.steadying or change.title.intent == "fix"
        if is_same and is_mending and _is_open_report(report, change):
            reason = Reason("mends_cited_test", f"cites {report.place.name}", 0.7)
            if tie := _resolve(change, report, reason):
                yield tie


def _land_with_report(change: Thread, report: Thread) -> None:
    """Old mail calls a merge a close. GitHub closes the report with it only if it was a merge."""
    is_told_apart = any(note.message.branch for note in change.descriptions)
    if change.landings or is_told_apart or not (change.closed_at and report.closed_at):
        return
    if is_dated(change.closed_at) and abs(report.closed_at - change.closed_at) <= _AT_ONCE:
        change.land_by_close()


def _toggled_by_word(citations: list[Citation]) -> Iterator[Tie]:
    """A report's "Disabled in #12" tells what a change with a silent title did."""
    toggles: dict[CueName, Aim] = {"skipped": "skip", "unskipped": "unskip"}
    for report, note, _, change in citations:
        facts = note.facts
        is_plain = len(facts.links) == 1 and facts.prose_chars < _TERSE_CHARS
        if not (is_plain and report.is_report and isinstance(change, Thread) and change.landings):
            continue
        if change.aims or change.skips or change.times[0] < report.times[0]:
            continue
        for name, aim in toggles.items():
            if name in facts.cues and "fixed" not in facts.cues:
                reason = Reason("named_by_report", facts.cues[name].words, 0.9)
                change.adopt(aim, report.vouches(reason))
                change.credited_tests += report.tests_of(note)
                yield Tie("resolves", change, report)


def _superseded(ties: list[Tie], successors: dict[Thread, Thread]) -> list[Tie]:
    """A change that replaces a fix takes over its reports."""
    taken_over = (
        _resolve(successors[source], target, source.aims["fix"])
        for kind, source, target, _ in ties
        if kind == "resolves" and source in successors
    )
    return list(filter(None, taken_over))


def _credit_revert(change: Thread, report: Thread | Place, reason: Reason) -> None:
    """Reverting the change that brought a flake in is a fix.

    A Jira key in a revert's title is only quoted from the title that it undoes.
    """
    if not (isinstance(report, Thread) and report.is_report and change.title.undoes):
        return
    is_quoted = reason.rule == "closes_report" and is_jira_key(report.place.name)
    if not (is_quoted or change.aims or change.skips or change.title.flaky):
        change.adopt("fix", report.vouches(reason))
        report.has_landed_change |= bool(change.landings)


def _fixed_with_originals(ties: list[Tie]) -> list[Tie]:
    """What fixes a report fixes its duplicates, even those that name another test."""
    fix_of: dict[Thread | Place, Thread] = {
        target: source
        for kind, source, target, _ in ties
        if kind == "resolves" and source.landings and "fix" in source.aims
        if isinstance(target, Thread) and not (target.is_umbrella or source.is_backport)
    }
    inherited = []
    # Ties come in the order of the threads' numbers, so a chain of duplicates is followed.
    for kind, copy, original, _ in ties:
        is_copy = kind == "duplicates" and copy.is_duplicate and copy.closed_at
        if is_copy and (fix := fix_of.get(original)) and fix.times[-1] >= copy.times[0]:
            fix_of.setdefault(copy, fix)
            inherited.append(Tie("resolves", fix, copy))
    return inherited


def _judge_by_change(report: Thread, change: Thread) -> None:
    """The change that ends a failure often knows best whether it was a flake."""
    said = change.aims.get("fix") or change.aims.get("skip")
    doubted = report.is_doubtful
    is_of_test = report.title.tests or (
        report.title.failure and any(n.facts.tests for n in report.descriptions)
    )
    in_ci = any(note.facts.run_urls for note in report.descriptions)
    if said and (
        doubted
        or (is_of_test and not report.title.is_steady and (in_ci or said.confidence >= _SURE))
    ):
        if doubted:
            del report.aims["report"]
        report.adopt("report", change.vouches(Reason("fixed_as_flaky", said.evidence, 0.85)))
    elif doubted and any(
        {"steady", "breakage"} & note.facts.cues.keys() for note in change.descriptions
    ):
        del report.aims["report"]
        report.evidence.clear()


def _resolve(change: Thread, report: Thread | Place, reason: Reason) -> Tie | None:
    if isinstance(report, Thread):
        if not report.is_report:
            return None
        aim = change.intended_aim
        only_marks = change.skips and (
            aim != "fix" or all(skip.change.disabled for skip in change.skips)
        )
        is_known_skip = aim == "fix" and "skip" in change.aims and not change.skips
        if aim and not (only_marks or is_known_skip) and reason.rule != "marker_cites_report":
            change.adopt(aim, report.vouches(reason))
        report.has_landed_change |= bool(change.landings and (change.aims or change.skips))
        report.was_fixed_before |= (
            change.landed_at is not None
            and change.landed_at <= report.times[0]
            and "fix" in change.aims
        )
    elif change.title.undoes and not change.skips:
        return None
    return (
        Tie("resolves", change, report)
        if change.aims or change.skips or isinstance(report, Thread)
        else None
    )


def _duplicates(citations: list[Citation]) -> Iterator[Tie]:
    for source, note, link, target in citations:
        is_said = link.sense in ("duplicates", "duplicated_by")
        is_confirmed = link.sense == "may_duplicate" and _is_closed_after(source, note)
        if not (is_said or is_confirmed) or source.is_change or not link.thread:
            continue
        if isinstance(target, Thread) and target.is_change:
            continue
        copy, original = (target, source) if link.sense == "duplicated_by" else (source, target)
        # People often point Jira's link the wrong way, but the resolution is not in doubt.
        if _is_closed_as_duplicate(original) and not _is_closed_as_duplicate(copy):
            copy, original = original, copy
        if isinstance(copy, Thread) and isinstance(original, Thread):
            _judge_by_duplicate(copy, original, note.facts.excerpt or link.thread)
        if not isinstance(copy, Thread):
            yield from [Tie("duplicated_by", source, target)] if source.is_report else ()
        elif copy.is_report:
            copy.original = original
            if isinstance(original, Thread) and not original.is_report:
                if original.closed_at and original.closed_at < copy.times[0]:
                    original = original.place
                else:
                    original.is_original = True
            yield Tie("duplicates", copy, original)


def _judge_by_duplicate(copy: Thread, original: Thread, words: str) -> None:
    """A failure is a flake if its original is, unless it reads as a steady one.

    The reverse holds only where the original was in doubt.
    """
    reason = Reason("duplicate_of_report", words, 0.9)
    names, others = (
        {part for mention in one.heading.tests for part in mention.test.path[-2:]}
        for one in (copy, original)
    )
    is_same = not (names and others and names.isdisjoint(others))
    is_ruled_out = copy.probability is not None and copy.probability < _UNLIKELY
    is_failure = (copy.title.is_suggestive or copy.title.failure) and not is_ruled_out
    if original.is_report and is_same and is_failure:
        copy.adopt("report", original.vouches(reason))
    elif copy.is_report and is_same and (original.probability or 0) >= _IN_DOUBT:
        original.adopt("report", copy.vouches(reason))


def _is_closed_after(report: Thread, question: Note) -> bool:
    asked, closed = question.message.created_at, report.closed_at
    return bool(asked and closed and asked <= closed <= asked + _BY_HAND and not report.resolved_at)


def _is_closed_as_duplicate(thread: Thread | Place) -> bool:
    return isinstance(thread, Thread) and thread.close_reason == "duplicate"


def _closed_after_merge(citations: list[Citation], resolved: set[Thread | Place]) -> Iterator[Tie]:
    """Reports that point to a change, or the reverse, and were closed once it had landed."""
    for source, note, link, target in citations:
        if not isinstance(target, Thread) or link.sense in _INCIDENTAL or note.facts.is_bot:
            continue
        report, change = (target, source) if source.is_change else (source, target)
        if (
            not report.is_report
            or report in resolved
            or report.is_duplicate
            or change.landed_at is None
        ):
            continue
        closed = report.closed_at
        if closed is None or not report.times[0] < change.landed_at <= closed:
            continue
        is_offered = link.sense in ("may_fix", "closes") or (
            link.sense == "fixed_by" and not ("fixed" in note.facts.cues and source is report)
        )
        is_fitting = source is report or change.is_described_by(note)
        patience = _CLOSED_BY_MERGE if change.title.about_tests else _BY_HAND
        if is_offered or (is_fitting and closed - change.landed_at <= patience):
            reason = Reason("closed_after_merge", f"{report.place.name} was closed after it", 0.65)
            if tie := _resolve(change, report, reason):
                yield tie
