"""Which tests each thread is about: its own, or those of the threads that it is tied to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from flakymine.core.config import Config
from flakymine.linking.threads import Place, Subject, Thread
from flakymine.linking.ties import Tie
from flakymine.testnames import Mention, TestName, innermost, may_be_class, parse_name
from flakymine.testnames.identity import Identity, contains, resolve_tests

# A change that edits more tests than this, and names none, mends what they share.
_MOST_EDITED_TESTS = 2
_MOST_COMPARED = 200


class Names:
    """The identity of every test named in the threads, and all the spellings of each."""

    def __init__(self, threads: Sequence[Thread], config: Config) -> None:
        mentions: dict[str, set[Mention]] = defaultdict(set)
        for thread in threads:
            mentions[thread.scope].update(_mentions(thread))
        self._identities: dict[str, dict[TestName, Identity]] = {}
        self.mentions: dict[str, list[Mention]] = defaultdict(list)
        for scope, named in mentions.items():
            identities = resolve_tests(scope, {mention.test for mention in named}, config)
            self._identities[scope] = identities
            for mention in named:
                self.mentions[identities[mention.test].test_id].append(mention)

    def used_aliases(self, config: Config) -> frozenset[str]:
        """The user's renames whose old name is seen, or is what another rename gives."""
        names = [name for identities in self._identities.values() for name in identities]
        names += filter(None, map(parse_name, config.test_aliases.values()))
        seen = {part for name in names for part in name.path}
        parsed = ((old, parse_name(old)) for old in config.test_aliases)
        return frozenset(old for old, name in parsed if name and name.name in seen)

    def subjects(self, thread: Thread, mentions: Iterable[Mention]) -> dict[str, Subject]:
        identities = self._identities[thread.scope]
        found = (
            Subject(identities[mention.test], mention.test, thread.repo, thread.project)
            for mention in mentions
        )
        return {subject.identity.test_id: subject for subject in found}


def _mentions(thread: Thread) -> Iterator[Mention]:
    if thread.aims or thread.title.intent in ("skip", "unskip", "remove"):
        yield from own_mentions(thread)
        yield from thread.edited_tests
    yield from (skip.test for skip in thread.skips)
    for position, findings in enumerate(thread.found):
        if findings:
            yield from thread.tests_of(thread.notes[position])
        if any(finding.label == "ci_retrigger" for finding in findings):
            shown = (one for note in thread.failure_notices(position) for one in note.facts.tests)
            yield from (mention for mention in shown if mention.failed)


def own_mentions(thread: Thread) -> list[Mention]:
    """The tests of the description, else of the title, else of the first named sighting."""
    corrected = [
        note
        for note in thread.descriptions
        if (fix := thread.correction(note)) and fix.tests is not None
    ]
    if corrected:
        return list(thread.tests_of(corrected[0]))
    described = [mention for note in thread.descriptions for mention in thread.tests_of(note)]
    if named := innermost(described if thread.descriptions else thread.title.tests):
        return named
    if not thread.is_report or thread.is_umbrella:
        return thread.credited_tests
    sightings = (
        thread.tests_of(note)
        for note, findings in zip(thread.notes, thread.found, strict=True)
        if any(finding.label == "flaky_report" for finding in findings)
        if "unrelated" not in note.facts.cues
    )
    return list(next(filter(None, sightings), ()))


def are_related(one: Subject, other: Subject) -> bool:
    """Whether two names may mean one test. Only a tie between their threads makes it so."""
    return (
        one.identity == other.identity
        or one.name.name == other.name.name
        or contains(one.name, other.name)
        or contains(other.name, one.name)
    )


def related(candidates: dict[str, Subject], others: dict[str, Subject]) -> dict[str, Subject]:
    """Those of the candidates that the others name: exactly if they can, else loosely."""
    found = {key: candidates[key] for key in others if key in candidates}
    loose = [other for key, other in others.items() if key not in candidates]
    for other in loose:
        compared = islice(candidates.items(), _MOST_COMPARED)
        found |= {key: one for key, one in compared if are_related(one, other)}
    return found


def share_subjects(threads: Sequence[Thread], ties: Sequence[Tie], names: Names) -> None:
    """Let tied threads agree on their tests, so that equal test ids are all that joins them."""
    for kind, source, target, _ in ties:
        if kind in ("duplicates", "replaces") and isinstance(target, Thread):
            _agree(source, target)
    reports_of = _reports_of_changes(ties)
    for change in threads:
        if change.aims and change.edited_tests and not change.skips:
            _name_by_diff(change, reports_of.get(change, []), names)
    _narrow_to_fixed_tests(reports_of, ties)
    for change, reports in reports_of.items():
        _follow_reports(change, reports)
    _name_by_absent_reports(ties)
    for kind, source, target, _ in ties:
        if kind in ("repeats", "reverts") and isinstance(target, Thread) and not source.skips:
            source.subjects = dict(target.subjects)


def _reports_of_changes(ties: Sequence[Tie]) -> dict[Thread, list[Thread]]:
    reports_of: dict[Thread, list[Thread]] = defaultdict(list)
    mentioned: dict[Thread, dict[Thread, None]] = defaultdict(dict)
    cited: dict[Thread, list[Thread]] = defaultdict(list)
    for kind, source, target, _ in ties:
        if isinstance(target, Place):
            continue
        if kind == "resolves":
            reports_of[source].append(target)
        elif kind in ("cites", "mentions") and source.is_change and target.is_report:
            mentioned[source][target] = None
            if kind == "cites" and not (target.closed_at and target.closed_at < source.times[0]):
                cited[source].append(target)
    for change, candidates in mentioned.items():
        if change not in reports_of:
            reports_of[change] = _reports_meant(change, list(candidates), cited[change])
    return reports_of


def _reports_meant(
    change: Thread, mentioned: list[Thread], cited_open: list[Thread]
) -> list[Thread]:
    """Which reports a change deals with, when it claims to close none."""
    if change.subjects:
        return [one for one in mentioned if related(one.subjects, change.subjects)]
    meant = mentioned if len(mentioned) == 1 else cited_open
    # "Part of #12" does not say which of the report's tests is dealt with.
    return [one for one in meant if len(one.subjects) <= 1 or one.closed_at]


def _name_by_diff(change: Thread, reports: list[Thread], names: Names) -> None:
    """A change that names no test, or only a class or part of a name, takes those it edits."""
    edited = names.subjects(change, change.edited_tests)
    if any(map(change.correction, change.descriptions)):
        return
    said = change.subjects or {
        key: one
        for report in reports
        if not report.is_umbrella
        for key, one in report.subjects.items()
    }
    if not said:
        change.by_diff = _edits_meant(change, edited)
    for key, outer in list(said.items()) if "fix" in change.aims else ():
        inner = {own: one for own, one in edited.items() if _spells_out(one.name, outer.name)}
        if key not in edited and (meant := _edits_meant(change, inner)):
            change.subjects.pop(key, None)
            change.by_diff |= meant
    change.subjects |= change.by_diff


def _spells_out(full: TestName, said: TestName) -> bool:
    return contains(said, full) or full.name == f"test_{said.name}"


def _edits_meant(change: Thread, edited: dict[str, Subject]) -> dict[str, Subject]:
    """Those of whose names its title holds most, if they are few."""
    title = "".join((change.landings[0].message.title or "").lower().split())
    hints = {
        key: sum(len(word) for word in _words(one.name) if word in title)
        for key, one in edited.items()
    }
    best = max(hints.values(), default=0)
    meant = {key: one for key, one in edited.items() if hints[key] == best}
    return meant if len(meant) <= _MOST_EDITED_TESTS else {}


def _words(test: TestName) -> list[str]:
    return [word for word in test.name.lower().replace("test", "_").split("_") if len(word) > 2]


def _narrow_to_fixed_tests(reports_of: dict[Thread, list[Thread]], ties: Sequence[Tie]) -> None:
    """A report of a class is about the tests in it that its changes name, if each names some."""
    changes_of: dict[Thread, list[Thread]] = defaultdict(list)
    for change, reports in reports_of.items():
        for report in reports:
            changes_of[report].append(change)
    duplicates = [tie for tie in ties if tie.kind == "duplicates"]
    repeated = {thread for tie in duplicates for thread in (tie.source, tie.target)}
    for report, changes in changes_of.items():
        if len(report.subjects) != 1 or report in repeated or report.is_umbrella:
            continue
        [outer] = report.subjects.values()
        if not may_be_class(outer.name):
            continue
        inner = [
            {key: one for key, one in change.subjects.items() if contains(outer.name, one.name)}
            for change in changes
            if change.landings and not change.skips
        ]
        if inner and all(inner):
            report.subjects = {key: one for tests in inner for key, one in tests.items()}


def _agree(copy: Thread, original: Thread) -> None:
    if original.is_original:
        original.subjects |= copy.subjects
    elif not copy.subjects and not original.is_umbrella:
        copy.subjects = dict(original.subjects)
    elif not original.subjects and not original.is_umbrella:
        original.subjects = dict(copy.subjects)
    elif shared := related(original.subjects, copy.subjects):
        same = related(copy.subjects, shared)
        copy.subjects = {key: one for key, one in copy.subjects.items() if key not in same} | shared


def _follow_reports(change: Thread, reports: list[Thread]) -> None:
    """A report knows best which test fails, and a diff which test was marked."""
    if not change.skips:
        taken: dict[str, Subject] = {}
        named_some = False
        for report in reports:
            shared = related(report.subjects, change.subjects)
            named_some |= bool(shared)
            taken |= shared or ({} if report.is_umbrella else report.subjects)
        if taken:
            spent = related(change.subjects, taken) if named_some else change.subjects
            change.subjects = taken | {
                key: one for key, one in change.subjects.items() if key not in spent
            }
    elif not change.subjects:
        change.subjects = {
            k: one for r in reports if not r.is_umbrella for k, one in r.subjects.items()
        }
    for report in reports:
        if change.skips and report.subjects:
            _agree(report, change)
        elif not report.subjects and not report.is_umbrella:
            report.subjects = dict(change.subjects_for(report))


def _name_by_absent_reports(ties: Sequence[Tie]) -> None:
    """An unnamed change takes the one test for which other changes cite the same absent report."""
    absent = [(source, target) for _, source, target, _ in ties if isinstance(target, Place)]
    cited: dict[Place, dict[str, Subject]] = defaultdict(dict)
    for source, place in absent:
        cited[place] |= source.subjects_for(place)
    for source, place in absent:
        if not source.subjects and len(cited[place]) == 1:
            source.subjects = dict(cited[place])
