"""What a message says became of a flake: why its thread was closed or reopened, how the rows of a
checklist stand, and what a title does to each of its tests.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

import msgspec

from flakymine.core.config import Config
from flakymine.core.records import Message, Status
from flakymine.extract.references import Link, localised, text_links
from flakymine.extract.remedies import REAL_FIX, find_remedy
from flakymine.extract.sentences import MAX_SENTENCE_CHARS
from flakymine.extract.text import Text
from flakymine.extract.titles import read_title
from flakymine.testnames import Mention

Statement = Literal[
    "faded",  # the flake, or its test, is no longer seen, and no change is thanked for that
    "bookkeeping",  # the thread needs a backport, a label or the like
    "persists",  # it "still" fails, or is "back"
    "reverted",  # something was reverted
    "this_reverted",  # the change of this very thread was
]
Action = Literal["fix", "skip", "unskip"]

# A longer comment may go on to say the opposite.
_BRIEF_CHARS = 200
_OPENING_CHARS = 100

_FADED = re.compile(
    r"(?:not|n't|cannot|unable to|no longer) (?:\w+ ){0,2}"
    r"(?:repro\w*|seen|fail\w*|flak\w+|happen\w*|exists?|occur\w*)|\bno (?:more |recent )?failures"
    r"|\btests? (?:\S+ ){0,3}(?:removed|deleted)|\b(?:stale|obsolete|outdated)\b"
)
_CREDITS_A_CHANGE = re.compile(r"\b(?:fix\w*|patch|commit\w*|merg\w+|after|with|since (?:th|my))")
_BOOKKEEPING = re.compile(
    r"back-?port|cherry.?pick|fix ?versions?|resolution|\b(?:labels?|assignee|release notes?)\b"
)
_PERSISTS = re.compile(
    r"\bstill (?:\w+ ){0,2}"
    r"(?:fail|flak|happen|occur|see|exist|hit|get|there|present|broken|an issue)"
    r"|(?:\b(?:is|are|came|comes?|be)|'s) back\b",
    re.IGNORECASE,
)
_REVERTED = re.compile(r"(?<!be )\b(?:revert(?:ed|ing)|rolled back|backed out)\b")
_THIS_REVERTED = re.compile(
    r"^\W*reverted\b(?! (?:the|my|that|to)\b)"
    r"|\b(?:this|pr|pull request) (?:was|got|has been) (?:\w+ )?(?:reverted|rolled back|backed out)"
)

_TICKED = re.compile(r"^\W*\[[xX]\]|~~\S.*~~|^[*#]+ -\S+-(?: |$)|\(/\)|✅|✔|:white_check_mark:")
_UNTICKED = re.compile(r"\W*\[ ?\]")
_ENDING = re.compile(
    r"\b(?:(?P<fixed>fixed|resolved)|disabled|skipped|muted|ignored|quarantined)\b"
)
_NOT_YET = re.compile(
    r"\b(?:not|be|being|maybe|possibly|probably|partly|partially|if|when|with|but|again|still)\b"
    r"(?! #)|n't\b|\?"
)
_CLAUSE_END = re.compile(r"[,;] (?:and )?| (?:and|but|&|\+) ")


class Row(msgspec.Struct, frozen=True):
    """One test of a checklist. A tick alone says only that it is dealt with, so it is `closed`."""

    test: Mention
    status: Status
    links: tuple[Link, ...]


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    says: tuple[Statement, ...] = ()
    checklist: tuple[Row, ...] = ()
    actions: dict[str, Action] = msgspec.field(default_factory=dict)
    """By test name, what a title such as "Fix A and disable B" does. Empty if it does one thing."""
    title_remedy: str | None = None
    """The workaround that the thread's title names, as in "Raise the timeout of A"."""


def read_outcome(message: Message, text: Text, tests: Sequence[Mention], config: Config) -> Outcome:
    """`tests` are those that the message is about."""
    actions, remedy = _read_title((message.title or "")[:MAX_SENTENCE_CHARS])
    return Outcome(
        says=tuple(_says(text)) if message.action in ("commented", "reviewed") else (),
        checklist=_checklist(message, tests, config) if message.action == "opened" else (),
        actions=actions,
        title_remedy=remedy,
    )


def _says(text: Text) -> Iterator[Statement]:
    words = " ".join(text.prose[: 2 * _OPENING_CHARS].split())[:_OPENING_CHARS].lower()
    if _PERSISTS.search(text.wording[: 3 * _BRIEF_CHARS]):
        yield "persists"
    if _THIS_REVERTED.search(words):
        yield "this_reverted"
    if len(text.wording) > _BRIEF_CHARS:
        return
    if _FADED.search(words) and not _CREDITS_A_CHANGE.search(words):
        yield "faded"
    if _BOOKKEEPING.search(words):
        yield "bookkeeping"
    if _REVERTED.search(words):
        yield "reverted"


def _checklist(message: Message, tests: Sequence[Mention], config: Config) -> tuple[Row, ...]:
    listed = [mention for mention in tests if mention.row]
    if len({mention.test.path for mention in listed}) < 2:
        return ()
    rows = []
    for mention in listed:
        links = (link for link in text_links(mention.row) if link.sense != "hit")
        rows.append(Row(mention, _status(mention), localised(links, message, config)))
    return tuple(rows)


def _status(mention: Mention) -> Status:
    remark = re.sub(r"https?://\S+", "#", mention.row.replace(mention.spelling, "")).lower()
    ending = None if _NOT_YET.search(remark) else _ENDING.search(remark)
    if ending and not ending["fixed"]:
        return "disabled"
    if ending and not _UNTICKED.match(mention.row):
        return "fixed"
    return "closed" if _TICKED.search(mention.row) else "open"


@lru_cache(maxsize=256)
def _read_title(title: str) -> tuple[dict[str, Action], str | None]:
    remedy = find_remedy(title, "")
    actions = _actions(title) if len(read_title(title).tests) > 1 else {}
    return actions, None if remedy in (REAL_FIX, "skip") else remedy


def _actions(title: str) -> dict[str, Action]:
    actions: dict[str, Action] = {}
    action: Action | None = None
    for clause in map(read_title, _CLAUSE_END.split(title)):
        if clause.intent == "fix" or clause.intent == "skip" or clause.intent == "unskip":
            action = clause.intent
        elif clause.steadying:
            action = "fix"
        if action:
            for mention in clause.tests:
                actions.setdefault(mention.test.name, action)
    return actions if len(set(actions.values())) > 1 else {}
