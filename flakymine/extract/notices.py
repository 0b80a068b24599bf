"""Robots' notices in a fixed form. That of a change says what the change's own title says."""

from __future__ import annotations

import re

from flakymine.extract.cues import Cue, CueName
from flakymine.extract.grammar import MAINLINE
from flakymine.extract.intents import Intent
from flakymine.extract.titles import read_title

_UNDER_REVIEW = re.compile(r"Change \S{1,200} mentions this issue: `?(?P<title>[^`\n]{1,600})")
# Apache's Jira relays each commit that names a ticket.
_COMMITTED = re.compile(
    r"Commit [0-9a-f]{40} in \S{1,100} branch refs/heads/(?P<branch>\S{1,200}) from [^\n]{0,200}\n"
    r"\[ ?https?://[^\n]{1,400}\]\s{1,9}(?P<title>[^\n]{1,600})"
)
# Go's watchflakes collects the failures that the script in an issue's description matches.
_FLAKE_SCRIPT = re.compile(r"^\s{0,9}#!watchflakes\b", re.MULTILINE)
_FLAKES_FOUND = "Found new dashboard test flakes"
_SHARED_BRANCH = re.compile(rf"{MAINLINE}|(?:(?:branch|release|support|rel)[-_/])?v?\d[\w.-]*")
_TOGGLED: dict[Intent | None, CueName] = {"skip": "skipped", "unskip": "unskipped"}
_ALSO_FIXED: tuple[CueName] = ("fixed",)


def find_notice(prose: str, thread: str | None) -> dict[CueName, Cue] | None:
    """All the cues of a notice, which may be none. None for any other text."""
    if prose.startswith(_FLAKES_FOUND):
        return {"again": Cue("again", _FLAKES_FOUND)}
    notice = _UNDER_REVIEW.match(prose) or _COMMITTED.match(prose)
    if notice is None:
        return None
    words, title = notice["title"], read_title(notice["title"])
    if title.intent in ("debug", "remove") or title.is_revert:
        return {}
    if notice.re is _UNDER_REVIEW:
        return {} if title.intent in _TOGGLED else {"patch": Cue("patch", words)}
    if not (_SHARED_BRANCH.fullmatch(notice["branch"]) and _names_ticket(words, thread)):
        return {}
    names = [_TOGGLED.get(title.intent, "landed"), *(_ALSO_FIXED if title.also_fixes else ())]
    return {name: Cue(name, words) for name in names}


def find_flake_script(description: str) -> dict[CueName, Cue]:
    is_watched = "#!watchflakes" in description and _FLAKE_SCRIPT.search(description)
    return {"flaky": Cue("flaky_word", "#!watchflakes")} if is_watched else {}


def _names_ticket(subject: str, thread: str | None) -> bool:
    """A commit that names the ticket only further down is another ticket's work."""
    return thread is None or re.search(rf"\b{re.escape(thread)}\b", subject) is not None
