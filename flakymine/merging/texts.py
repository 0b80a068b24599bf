"""Copies of a comment or a mail that have different ids, recognised by their text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict

from flakymine.core.records import Message
from flakymine.merging.copies import LATEST, Act, seconds_apart

# How late a relay may be. A review's comments are mailed when it is submitted, not when written.
_RELAY_SECONDS = {"commented": 3600.0, "reviewed": 7 * 86400.0}
# Without an id, the same words again are the same comment only if they come at once.
_RESEND_SECONDS = 60.0
_OPENING_LETTERS = 24
_SHARED_WORDS = 0.8
_NEAREST_FEW = 4
_WORD = re.compile(r"[0-9A-Za-z]+")


def join_comments(acts: list[Act]) -> list[Act]:
    """Give each comment that came without an id to the comment that it repeats."""
    if all(act.message.comment_id is not None for act in acts):
        return acts
    groups: defaultdict[tuple[str, str], list[Act]] = defaultdict(list)
    by_author = all(_names_author(act.message) for act in acts)
    for act in acts:
        # Under each wording that it has had: a mail holds the text from before an edit.
        for key in {_opening(copy, by_author) for copy in act.copies}:
            groups[key].append(act)
    absorbed: set[str] = set()
    for _, group in sorted(groups.items()):
        if len(group) > 1:
            absorbed |= _join_group([act for act in group if act.id not in absorbed])
    return [act for act in acts if act.id not in absorbed]


def join_mails(acts: list[Act]) -> list[Act]:
    """Join the copies of a mail whose text an archive has cut, masked or added to."""
    groups: defaultdict[str, list[Act]] = defaultdict(list)
    for act in sorted(acts, key=lambda act: (act.message.truncated, _time(act), act.id)):
        group = groups[act.message.mail_id or act.id]
        same = (other for other in group[-_NEAREST_FEW:] if _same_mail(other.message, act.message))
        if original := next(same, None):
            original.absorb([act])
        else:
            group.append(act)
    return [act for group in groups.values() for act in group]


def _join_group(group: list[Act]) -> set[str]:
    # The better a copy is known, the earlier it is placed, and so the more it is joined to.
    group.sort(key=lambda act: (_uncertainty(act.message), _time(act), act.id))
    placed: list[Act] = []
    repeats: defaultdict[str, list[Act]] = defaultdict(list)
    for act in group:
        index = bisect_left(placed, _time(act), key=_time)
        near = placed[max(0, index - _NEAREST_FEW) : index + _NEAREST_FEW]
        originals = [other for other in near if _repeats(act, other)]
        if originals:
            original = min(
                originals,
                key=lambda other: (
                    seconds_apart(act.message, other.message) or 0.0,
                    len(repeats[other.id]),
                ),
            )
            repeats[original.id].append(act)
        else:
            placed.insert(index, act)
    for act in placed:
        act.absorb(repeats[act.id])
    return {act.id for acts in repeats.values() for act in acts}


def _repeats(act: Act, original: Act) -> bool:
    message = act.message
    if message.comment_id is not None or _stand_apart_on_a_page(message, original.message):
        return False
    if not any(_may_share_author(message, copy) for copy in original.copies):
        return False
    gap = seconds_apart(message, original.message)
    has_id = original.message.comment_id is not None
    if gap is not None and gap > (_RELAY_SECONDS[message.action] if has_id else _RESEND_SECONDS):
        return False
    letters = _letters(message.body)
    return any(
        _letters(copy.body).startswith(letters)
        if message.truncated
        else _letters(copy.body) == letters
        for copy in original.copies
    )


def _stand_apart_on_a_page(one: Message, other: Message) -> bool:
    if one.sequence is None or other.sequence is None or one.sequence == other.sequence:
        return False
    return not set(one.sources).isdisjoint(other.sources)


def _same_mail(whole: Message, other: Message) -> bool:
    if (seconds_apart(whole, other) or 0.0) > _RESEND_SECONDS:
        return False
    words, other_words = set(_WORD.findall(whole.body)), set(_WORD.findall(other.body))
    compared = other_words if other.truncated else words | other_words
    return len(words & other_words) >= _SHARED_WORDS * len(compared)


def _names_author(message: Message) -> bool:
    """Extracted pages lose the author, and Jira has a full name in mail but a login in its API."""
    return message.author is not None and message.project is None


def _may_share_author(one: Message, other: Message) -> bool:
    if (one.author or "").lower() == (other.author or "").lower():
        return True
    if not one.body or (_names_author(one) and _names_author(other)):
        return False
    return set(one.sources).isdisjoint(other.sources)


def _opening(message: Message, by_author: bool) -> tuple[str, str]:
    author = (message.author or "").lower() if by_author else ""
    return author, _letters(message.body[:400])[:_OPENING_LETTERS]


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text)) or "".join(text.split())


def _uncertainty(message: Message) -> tuple[bool, bool, bool]:
    return message.comment_id is None, message.truncated, message.date_precision != "second"


def _time(act: Act) -> float:
    return (act.message.created_at or LATEST).timestamp()
