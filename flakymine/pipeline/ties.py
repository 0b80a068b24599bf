"""The ties between threads, by which linking finds those that it must see together."""

from __future__ import annotations

from collections.abc import Iterator

from flakymine.core.config import Config
from flakymine.core.records import Message, thread_key
from flakymine.extract.bots import is_from_bot
from flakymine.extract.facts import describes_change
from flakymine.extract.references import Link
from flakymine.labelling.screening import RERUNS, Screening

HIT, MENTION, FIRM = 0, 1, 2
"""Only by a firm tie can one thread make a fix, a duplicate or a revert of another."""

COMMIT_TIE = "@"
_SHORTEST_HASH = 7


def ties_of(message: Message, screening: Screening, config: Config) -> Iterator[tuple[str, int]]:
    """Each target, with the strength of the tie."""
    for commit in (message.commit, *(link.commit for link in screening.links)):
        if commit:
            yield COMMIT_TIE + commit[:_SHORTEST_HASH].lower(), FIRM
    # Such as a list of the pull requests that conflict with this one. Linking follows none of it.
    is_bots_notice = (
        screening.bearing != RERUNS
        and message.thread_kind == "pull"
        and is_from_bot(message, config)
    )
    for link in screening.links:
        strength = _strength(link, message)
        if link.thread and not (is_bots_notice and strength == MENTION):
            yield thread_key(link.repo or message.repo, link.thread), strength


def _strength(link: Link, message: Message) -> int:
    if link.sense == "hit":
        return HIT
    # A backport or a revert needs no keyword before the number of its original.
    return MENTION if link.sense == "mentions" and not describes_change(message) else FIRM
