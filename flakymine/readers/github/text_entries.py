"""Find the sentences that head the entries of a thread's page, once it is mere text.

Browsers keep such a sentence on one line, and text extractors break it at every link.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from flakymine.core.dates import MONTH, last_written_day
from flakymine.readers.github.page import STATE
from flakymine.readers.github.threads import Actor, app_login

DATE = (
    rf"(?:(?:on )?(?:{MONTH} \d\d?|\d\d? {MONTH})(?:,? \d{{4}})?(?:,? \d\d?:\d\d(?: [AP]M)?)?"
    r"|(?:about |over |almost )?(?:\d{1,3}|an?) (?:second|minute|hour|day|week|month|year)s? ago"
    r"|yesterday|last (?:week|month|year)|(?:just )?now)"
)
LOGIN = r"[A-Za-z0-9][\w-]{0,38}(?:\[bot\])?"

_THREAD = r"(?:[\w.-]{1,100}/[\w.-]{1,100})?#\d{1,10}"
_IT = r"this(?: issue| pull request)?"
# A sentence goes on over further lines only if it is broken right after its verb, and never into
# another such sentence, which also keeps the search linear.
_OTHER_SENTENCE = (
    r"commented|, \d{4}|added|(?<!and )removed|marked|requested|force-pushed|changed the|enabled"
    r"|moved this|modified the|dismissed|locked|(?:converted|transferred|pinned) this"
)
_REST = rf"(?:\n(?:(?![^\n]*(?:{_OTHER_SENTENCE}))[^\n]{{1,200}}\n){{0,30}}?)?[^\n]{{0,200}}?"
_SENTENCES = {
    "comment": rf"commented ?{DATE}(?: via email)?|(?<=\n)commented",
    "opening": rf"opened ?{DATE}",
    "review": rf"(?:approved these changes|requested changes|reviewed) ?{DATE}|left a comment",
    "summary": (
        rf"opened this [Ii]ssue ?{DATE}(?: · [^\n]{{1,200}}(?:\n{_THREAD})?){{0,2}}"
        rf"|(?:merged|wants to merge) \d+ commits? into ?(?P<branch>\S+?) ?from \S+(?: {DATE})?"
    ),
    # These are followed by a commit's message or another thread's title, which is not talk.
    "pointer": (
        rf"(?:(?:added|pushed) (?:a|\d+) commits?(?: to \S+)? that referenced?s? {_IT}"
        rf"|(?:mentioned|referenced) {_IT}(?: (?:in|from) [^\n]{{1,100}}?)?|This was referenced"
        rf"|(?:and others )?added (?:\d+|some) commits?|merged (?:commit \w+ )?into \S+"
        rf"|linked an? (?:issue|pull request)(?: that will close {_IT})?"
        rf"|force-pushed{_REST}) ?{DATE}(?: [0-9a-f]{{7}} to [0-9a-f]{{7}})?"
        rf"(?: that (?:may be closed by|will close) {_IT})?"
    ),
    "event": (
        rf"requested (?:a )?review from{_REST} as (?:a )?code owners?"
        rf"|(?:closed {_IT}(?: as ?(?:a )?(?:completed|not planned|duplicate))?"
        rf"(?: ?(?:in|of) (?:{_THREAD}|(?:\S+@)?[0-9a-f]{{7,40}}))?|reopened {_IT}"
        rf"|marked {_IT} as (?:a duplicate of{_REST}|ready for review|draft)"
        rf"|marked{_REST} as a duplicate of {_IT}"
        rf"|(?:added|removed){_REST} labels?|deleted the \S+ branch"
        rf"|(?:self-assigned|self-requested|assigned|unassigned) (?:{LOGIN}|a review)"
        rf"|(?:changed the (?:title|base branch)|requested (?:a )?review from|enabled auto-merge"
        rf"|(?:added|removed|moved) this (?:to|from)|modified the milestones?:"
        r"|(?:converted|transferred|pinned|unpinned|unlocked) this|review requested due to"
        rf"|dismissed \S+ stale review|locked (?:as|and limited)){_REST}) ?{DATE}"
        rf"|(?:added|removed)(?=\n){_REST} {DATE}"
    ),
    # These two are only a name and a date: on two lines in React, on one above a review comment.
    "reply": rf"(?<=\n)(?=on |\d+ \w+ ago|yesterday|last ){DATE}",
    "inline": rf"(?<=\x20){DATE}",
}
_ENTRY = re.compile(
    (
        rf"^(?:(?:{STATE}) )?(?P<avatar>@{LOGIN} )?"
        + rf"(?:(?!Description\n)(?P<login>{LOGIN})(?P<bot> ?[Bb]ot| AI)?? )?"
        + "(?:"
        + "|".join(f"(?P<{kind}>{sentence})" for kind, sentence in _SENTENCES.items())
        + r")(?: •)?(?: ·)?(?: edited(?: by \S+)?)?$"
    ).replace(" ", r"\s"),
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A sentence that spans the lines from `start` up to `end`. `kind` is a key of `_SENTENCES`."""

    kind: str
    start: int
    end: int
    actor: Actor
    sentence: str
    branch: str | None


def find_entries(lines: list[str], first: int) -> list[Entry]:
    """Search lines that are not blank and have single spaces, from the index `first` on."""
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    entries: list[Entry] = []
    logins: set[str] = set()
    for match in _ENTRY.finditer("\n".join(lines), offsets[first]):
        kind = next(kind for kind in _SENTENCES if match[kind])
        if kind in ("reply", "inline") and not match["login"]:
            continue
        # Any word might stand before a date, so this one must be known for a name.
        if kind == "inline" and not (match["avatar"] or match["login"] in logins):
            continue
        logins.add(match["login"])
        sentence = match[kind].replace("\n", " ")
        start = bisect_right(offsets, match.start()) - 1
        end = bisect_right(offsets, match.end())
        actor = _actor(match, sentence)
        if sentence == "left a comment" and entries and entries[-1].kind == "review":
            actor = entries[-1].actor  # its date is in the line above
        kind = "comment" if kind == "reply" else kind
        entries.append(Entry(kind, start, end, actor, sentence, match["branch"]))
    return entries


def _actor(match: re.Match[str], sentence: str) -> Actor:
    login = match["login"]
    is_app = bool(login and (match["bot"] or login.endswith("[bot]")))
    # A page shows the reader's local time, so only the day is kept.
    return Actor(app_login(login) if is_app else login, last_written_day(sentence), is_app, "day")
