"""Changes that repeat, undo or replace other changes: backports, reverts and successors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from flakymine.labelling import Reason
from flakymine.linking.index import Citation
from flakymine.linking.threads import Thread, later_than

_RESUBMITTED = timedelta(days=30)


def find_repeats(
    citations: Sequence[Citation], threads: Sequence[Thread]
) -> Iterator[tuple[Thread, Thread]]:
    """Each backport or revert with its original: the one it cites, else the one of its title."""
    named: dict[Thread, list[Thread]] = defaultdict(list)
    says_revert: set[Thread] = set()
    for source, note, link, target in citations:
        if isinstance(target, Thread) and target.is_change and source.is_described_by(note):
            same_title = target.title.core == source.title.core
            if same_title or link.sense in ("reverts", "backports", "duplicates"):
                named[source].append(target)
            if link.sense == "reverts" and not (source.aims or source.title.intent):
                says_revert.add(source)
    latest: dict[tuple[str, str], Thread] = {}
    changes = (thread for thread in threads if thread.is_change)
    for thread in sorted(changes, key=lambda thread: (thread.times[0], thread.order)):
        key = (thread.scope, thread.title.core)
        undoes = thread.title.undoes or (thread in says_revert and not thread.title.is_revert)
        if undoes or thread.title.is_revert or thread.is_backport:
            for original in named[thread][-1:] or filter(None, [latest.get(key)]):
                if original.aims or original.reverts:
                    _repeat(thread, original, undoes=undoes)
                    yield thread, original
        if (thread.aims or thread.reverts) and not thread.is_backport:
            latest[key] = thread


def find_successors(citations: Sequence[Citation]) -> dict[Thread, Thread]:
    """For each fix that was closed in favour of another change, that change."""
    successors = {}
    for source, note, link, target in citations:
        is_given_up = "fix" in source.aims and source.closed_at and not source.landings
        gives_way = link.sense in ("duplicates", "fixed_by") and not source.is_described_by(note)
        if is_given_up and gives_way and isinstance(target, Thread) and _may_be_fix(target):
            if not target.aims:
                target.credited_tests += source.heading.tests
            reason = Reason("supersedes_fix", f"replaces {source.place.name}", 0.8)
            target.adopt("fix", source.vouches(reason))
            successors[source] = target
    return successors


def find_resubmissions(threads: Sequence[Thread]) -> Iterator[tuple[Thread, Thread]]:
    """Each change with the one of the same title that was given up shortly before."""
    given_up: dict[tuple[str, str], Thread] = {}
    for change in (thread for thread in threads if thread.is_change and thread.aims):
        earlier = given_up.get(key := (change.scope, change.title.core))
        if earlier and not later_than(change.times[0], earlier.times[-1], _RESUBMITTED):
            yield change, earlier
        if change.closed_at and not change.landings:
            given_up[key] = change


def credit_earlier_fixes(citations: Sequence[Citation]) -> None:
    """Whoever turns a test back on often names the change that mended it."""
    for source, note, link, target in citations:
        is_told = "unskip" in source.aims and source.is_described_by(note)
        if (
            is_told
            and link.sense == "fixed_by"
            and isinstance(target, Thread)
            and _may_be_fix(target)
        ):
            target.credited_tests += source.heading.tests
            reason = Reason("named_by_unskip", f"named by {source.place.name}", 0.8)
            target.adopt("fix", source.vouches(reason))


def _may_be_fix(thread: Thread) -> bool:
    return thread.is_change and not thread.skips and thread.intended_aim == "fix"


def _repeat(thread: Thread, original: Thread, *, undoes: bool) -> None:
    if not (undoes or (thread.title.is_revert and original.title.undoes)):
        rule = "reland" if thread.title.is_revert else "backport"
        for aim, reason in original.aims.items():
            thread.adopt(aim, reason._replace(rule=rule))
        return
    reason = original.vouches(Reason("revert", f"reverts {original.place.name}", 0.9))
    if "fix" in original.aims and undoes:
        thread.reverts = original
    if original.reverts:
        thread.adopt("fix", reason)
    if not thread.skips:
        if "skip" in original.aims:
            thread.adopt("unskip", reason)
        if "unskip" in original.aims:
            thread.adopt("skip", reason)
