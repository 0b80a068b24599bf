"""Which threads linking must see together: those on flakiness, and those linked with them."""

from __future__ import annotations

from collections.abc import Iterable

from flakymine.core.records import Message
from flakymine.extract import Link, describes_change
from flakymine.labelling import Bearing, Note
from flakymine.store.database import Connection
from flakymine.store.threads import link_sources, link_targets, with_bearing

HIT, MENTION, FIRM = 0, 1, 2
"""Only by a firm link can one thread make a fix, a duplicate or a revert of another."""

_COMMIT = "@"
_ANY_FLAKE = "*"
_SHORTEST_HASH = 7


def links_of(notes: Iterable[Note], bearing: Bearing) -> set[tuple[str, int]]:
    """What a thread points at, each with the strength of the link."""
    found = set()
    for note in notes:
        message, facts = note.message, note.facts
        if message.commit:
            found.add((_COMMIT + message.commit[:_SHORTEST_HASH].lower(), FIRM))
        # Such as a list of the pull requests that conflict with this one. Linking follows none.
        is_notice = facts.is_bot and message.thread_kind == "pull" and not facts.rerun
        links = facts.all_links
        for link in links:
            strength = _strength(link, message)
            if link.commit:
                found.add((_COMMIT + link.commit[:_SHORTEST_HASH].lower(), FIRM))
            if link.thread and not (is_notice and strength == MENTION):
                keys = message.cited_keys(link.sense, link.repo, link.thread)
                found.update((key, strength) for key in keys)
        # A re-run may belong to the incident of the test, the run or the bug that it answers.
        if bearing == Bearing.RERUNS and (
            facts.tests or facts.run_urls or any(link.sense == "blames" for link in links)
        ):
            found.add((_ANY_FLAKE, HIT))
    return found


def within_reach(db: Connection) -> set[str]:
    """Reports, any thread that could be their fix, and what closes, repeats or reverts that."""
    flaky = with_bearing(db, Bearing.FLAKINESS)
    near = _joined(db, link_targets(db, flaky, MENTION) | link_sources(db, flaky, HIT)) - flaky
    beyond = _joined(db, link_targets(db, near, FIRM) | link_sources(db, near, FIRM))
    # A pull request that a flake merely hit matters only if it was re-run.
    hit = link_targets(db, flaky | near, HIT) | link_sources(db, [_ANY_FLAKE], HIT)
    return flaky | near | beyond | (hit & with_bearing(db, Bearing.RERUNS))


def _joined(db: Connection, keys: set[str]) -> set[str]:
    """A commit only joins the threads that hold or cite it; it is not a step of its own."""
    return keys | link_sources(db, (key for key in keys if key.startswith(_COMMIT)), FIRM)


def _strength(link: Link, message: Message) -> int:
    if link.sense == "hit":
        return HIT
    # A backport or a revert needs no keyword before the number of its original.
    return MENTION if link.sense == "mentions" and not describes_change(message) else FIRM
