"""Turn episodes into the records of the events, incidents and tests tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from flakymine.core.config import Correction, Verdict
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.records import Status, digest
from flakymine.extract.causes import judge_cause
from flakymine.extract.remedies import REAL_FIX
from flakymine.extract.runs import run_of
from flakymine.labelling import Finding
from flakymine.linking.confidence import weigh
from flakymine.linking.episodes import Episode
from flakymine.linking.steps import Step
from flakymine.linking.threads import Place, Subject, Thread, place_of
from flakymine.linking.ties import Tie
from flakymine.testnames import Mention

# Whoever mends a test knows its cause better than whoever reports it.
# The chance that a failure is a flake after all, once somebody has said that it is none.
_IF_RETRACTED = 0.3
_UNRESOLVED: tuple[Status, ...] = ("disabled", "open")
_TIE_WORDS = {"follows": "has the test of", "duplicated_by": "is duplicated by"}

_Ties = dict[Thread, dict[Thread | Place, list[Tie]]]


def chain_recurrences(episodes: Sequence[Episode]) -> None:
    """Point each episode of a named test, or of a bug, to the last that had ended when it began."""
    keys = {one: key for one in episodes if (key := one.test_id or next(iter(one.absent), None))}
    moments = [(one.steps[0].order, False, one) for one in keys]
    moments += [(one.ended_by.order, True, one) for one in keys if one.ended_by]
    last_ended: dict[str | Place, Episode] = {}
    for _, is_end, episode in sorted(moments, key=lambda moment: moment[:2]):
        if not is_end:
            episode.previous = episode.previous or last_ended.get(keys[episode])
        elif episode.status != "not_flaky" and not _goes_on_elsewhere(episode):
            last_ended[keys[episode]] = episode


def _goes_on_elsewhere(episode: Episode) -> bool:
    end = episode.ended_by
    return episode.status == "closed" and end is not None and end.thread.is_duplicate


def incident_id(episode: Episode) -> str:
    return digest(episode.steps[0].note.id, episode.test_id)


def make_incidents(
    episodes: Iterable[Episode],
    loose: Iterable[Step],
    subjects: Mapping[str, Subject],
    ties: Iterable[Tie],
) -> tuple[list[Event], list[Incident]]:
    """All events, and the incidents in the order in which they were last heard of."""
    ties_from: _Ties = defaultdict(lambda: defaultdict(list))
    for tie in ties:
        ties_from[tie.source][tie.target].append(tie)
    events = [_event(step, step.finding, None, None) for step in loose if step.finding]
    incidents = []
    for episode in sorted(episodes, key=lambda episode: episode.last_news.order):
        subject = subjects.get(episode.test_id or "")
        found = (_event(one, one.finding, episode, subject) for one in episode.steps if one.finding)
        own = {event.id: event for event in found}.values()
        incidents.append(_incident(episode, subject, own, ties_from))
        events += (_no_surer_than(event, incidents[-1]) for event in own)
    return events, incidents


def _no_surer_than(event: Event, incident: Incident) -> Event:
    """A fix of a flake is no surer than the flake. A re-run or a remark stands by itself."""
    is_own = event.label != "ci_retrigger" and (
        event.tied_by == "thread" or event.rule == "cites_report"
    )
    if not is_own or not incident.confidence < event.confidence < 1:
        return event
    return replace(event, confidence=incident.confidence)


def _event(step: Step, finding: Finding, episode: Episode | None, subject: Subject | None) -> Event:
    note, facts = step.note, step.note.facts
    message = note.message
    owner = incident_id(episode) if episode else None
    is_reverted = episode is not None and step.act == "fix" and step in episode.reverted
    is_report = finding.label == "flaky_report"
    hits = facts.hit_threads if is_report else ()
    if is_report and step.thread.is_change and not step.thread.aims and message.thread:
        hits = (message.thread, *hits)
    return Event(
        id=digest(note.id, finding.label, owner),
        message_id=note.id,
        incident_id=owner,
        repo=message.repo,
        thread=message.thread or (step.thread.place.name if step.thread.has_thread else None),
        commit=message.commit,
        test_id=subject.identity.test_id if subject else None,
        test=subject.identity.test if subject else None,
        label=finding.label,
        occurred_at=message.created_at,
        date_precision=message.date_precision,
        url=message.url,
        confidence=finding.confidence,
        rule=finding.rule,
        evidence=finding.evidence,
        jobs=step.jobs,
        run_urls=facts.run_urls if is_report or finding.label == "ci_retrigger" else (),
        hit_threads=hits,
        tied_by=step.tied_by if episode else None,
        detail="reverted" if is_reverted else step.detail,
        position=step.position,
        author=message.author,
        is_bot=facts.is_bot,
        project=step.thread.project,
    )


def _incident(
    episode: Episode,
    subject: Subject | None,
    events: Collection[Event],
    ties_from: _Ties,
) -> Incident:
    threads = list(dict.fromkeys(step.thread for step in episode.steps if step.tied_by == "thread"))
    first = episode.steps[0]
    repo = subject.repo if subject else first.thread.repo
    places = [thread.place for thread in threads if thread.has_thread]
    places += [*episode.absent, *(place for place in episode.fixes if place.is_numbered)]
    verdict = _verdict(episode, subject)
    corrections: list[Verdict | Correction] = [verdict, *_corrections(episode, threads)]
    status = next((one.status for one in corrections if one.status), episode.status)
    if verdict.flaky is False:
        status = "not_flaky"
    own = sorted(threads, key=lambda thread: thread.is_original)
    title = (own[0].descriptions or own[0].notes)[0].message.title if own else None
    confidence, basis = (1.0, "a correction confirms it") if verdict.flaky else weigh(episode)
    end_reason = episode.end_reason
    if status != episode.status:
        end_reason = None if status == "open" else "set by a correction"
    if status == "not_flaky":
        confidence = (
            min(confidence, _IF_RETRACTED)
            if status == episode.status and verdict.flaky is not False
            else 0.0
        )
    return Incident(
        id=incident_id(episode),
        repo=repo,
        test_id=subject.identity.test_id if subject else None,
        test=subject.identity.test if subject else None,
        status=status,
        opened_at=min((event.occurred_at for event in events if event.occurred_at), default=None),
        ended_at=None if status in ("open", "disabled") else _date(episode.ended_by),
        threads=_named(places, repo),
        fixes=_named(episode.fixes, repo),
        reports=_distinct_reports(events),
        retriggers=sum(event.label == "ci_retrigger" for event in events),
        cause=next((one.cause for one in corrections if one.cause), None) or _cause(threads),
        remedy=_remedy(episode),
        recurrence_of=incident_id(episode.previous) if episode.previous else None,
        mitigated_at=_date(episode.mitigated_by),
        duplicates=_named((thread.place for thread in threads if thread.is_duplicate), repo),
        title=title or next((place.name for place in episode.absent), None),
        url=next((one.url for one in own if one.url), _bug_url(episode) or first.note.message.url),
        project=subject.project if subject else first.thread.project,
        confidence=confidence,
        basis=basis,
        end_reason=end_reason,
        links=_links(episode, threads, ties_from, repo),
    )


def _links(
    episode: Episode, threads: Sequence[Thread], ties_from: _Ties, repo: str | None
) -> tuple[str, ...]:
    """The first tie between each two of the incident's threads, in words."""
    members: dict[Thread | Place, None] = dict.fromkeys([*threads, *episode.absent])
    found = [
        (source.place, _TIE_WORDS.get(tie.kind, tie.kind), place_of(target))
        for source in threads
        for target in (members if len(members) < len(ties_from[source]) else ties_from[source])
        if target in members
        for tie in ties_from[source].get(target, ())
        if tie.test_id in (None, episode.test_id)
    ]
    fixes = (step for step in episode.steps if step.act == "fix")
    found += ((one.fix, "is named as the fix of", one.thread.place) for one in fixes if one.fix)
    links: dict[frozenset[Place], str] = {}
    for source, words, target in sorted(found, key=lambda link: link[1] in ("cites", "mentions")):
        if source != target:
            text = f"{source.seen_from(repo)} {words} {target.seen_from(repo)}"
            links.setdefault(frozenset((source, target)), text)
    return tuple(links.values())


def _bug_url(episode: Episode) -> str | None:
    bugs = {place.name for place in episode.absent}
    links = (link for step in episode.steps for link in step.note.facts.links)
    return next((link.url for link in links if link.url and link.thread in bugs), None)


def _date(step: Step | None) -> datetime | None:
    return step.note.message.created_at if step else None


def _named(places: Iterable[Place], repo: str | None) -> tuple[str, ...]:
    names = {place.seen_from(repo) for place in places}
    return tuple(sorted(names, key=lambda name: (len(name), name)))


def _verdict(episode: Episode, subject: Subject | None) -> Verdict:
    """The user's word on this very incident, of the several that a message may have."""
    test = subject.identity.test if subject else None
    found = (step.thread.correction(step.note) for step in episode.steps)
    verdicts = (one for correction in found if correction for one in correction.incidents)
    return next((one for one in verdicts if one.test == test), Verdict())


def _corrections(episode: Episode, threads: Sequence[Thread]) -> Iterator[Correction]:
    """The user's corrections of the incident's messages, the latest first."""
    if episode.steps[0].thread.config.corrections:
        yield from filter(
            None, (step.thread.correction(step.note) for step in reversed(episode.steps))
        )
        yield from (one for thread in threads for one in thread.other_corrections)


def _distinct_reports(events: Iterable[Event]) -> int:
    """A report of nothing but runs that were reported before is not one more."""
    seen: set[str] = set()
    count = 0
    for event in events:
        if event.label == "flaky_report":
            runs = set(map(run_of, event.run_urls))
            count += not (runs and runs <= seen)
            seen |= runs
    return count


def _cause(threads: Iterable[Thread]) -> str:
    # What an umbrella says of one test's cause is not true of the others.
    notes = (note for thread in threads if not thread.is_umbrella for note in thread.notes)
    return judge_cause(sign for note in notes for sign in note.facts.cause_signs)


def _remedy(episode: Episode) -> str | None:
    """How the flake was last dealt with, as far as a description says."""
    if episode.status == "disabled":
        return "skip"
    fixes = [step for step in episode.steps if step.act == "fix" and step not in episode.reverted]
    for step in reversed([one for one in fixes if one.thread.is_change] or fixes):
        if remedy := next(filter(None, _remedies_told(step)), None):
            return remedy
    return "skip" if not fixes and any(step.act == "skip" for step in episode.steps) else None


def _remedies_told(fix: Step) -> Iterator[str | None]:
    thread = fix.thread
    if thread.is_change:
        # A skip that the diff does not show, or that is another test's, is not this fix.
        told = (note.facts.remedy for note in thread.descriptions or thread.notes[:1])
        yield from (REAL_FIX if remedy == "skip" else remedy for remedy in told)
    else:
        # "Fixed by #12" does not say how, but a ticket's title can: "Raise the timeout of A".
        said = fix.note.facts.remedy, fix.note.facts.outcome.title_remedy
        yield from (remedy for remedy in said if remedy not in (REAL_FIX, "skip"))


def make_tests(
    incidents: Iterable[Incident],
    events: Iterable[Event],
    subjects: Mapping[str, Subject],
    mentions: Mapping[str, Sequence[Mention]],
) -> Iterator[FlakyTest]:
    """One row for each test. `incidents` come in the order in which they were last heard of."""
    of_test: dict[str, list[Incident]] = defaultdict(list)
    for incident in incidents:
        if incident.test_id:
            of_test[incident.test_id].append(incident)
    dates: dict[str | None, list[datetime]] = defaultdict(list)
    for event in events:
        if event.occurred_at:
            dates[event.test_id].append(event.occurred_at)
    for test_id, own in sorted(of_test.items()):
        subject = subjects[test_id]
        # A skip or an open incident outweighs one that ended, whichever is newer.
        statuses = {incident.status for incident in own}
        yield FlakyTest(
            test_id=test_id,
            repo=subject.repo,
            test=subject.identity.test,
            spellings=tuple(sorted({mention.spelling for mention in mentions[test_id]})),
            status=next((one for one in _UNRESOLVED if one in statuses), own[-1].status),
            incidents=len(own),
            reports=sum(incident.reports for incident in own),
            retriggers=sum(incident.retriggers for incident in own),
            first_seen=min(dates[test_id], default=None),
            last_seen=max(dates[test_id], default=None),
            project=subject.project,
            container=subject.identity.container,
            variants=tuple(sorted({mention.test.variant for mention in mentions[test_id]} - {""})),
        )
