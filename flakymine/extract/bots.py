"""Robots: their accounts, their routine logs, and their notices in a fixed form."""

from __future__ import annotations

import re
from functools import lru_cache

from flakymine.core.config import Config
from flakymine.core.records import Message
from flakymine.extract.cues import Cue, Marks
from flakymine.extract.titles import Intent, read_title
from flakymine.extract.wordings.phrases import MAINLINE

_KNOWN = frozenset(
    """
    apachespark asfgit azure-pipelines bors claassistant cockroach-teamcity codecov
    codecov-commenter codecov-io copilot coveralls gitbox github-actions grpc-kokoro grpc-testing
    highfive homu hudson kokoro-team mergify netlify renovate rust-highfive rust-log-analyzer
    rust-timer sonarcloud sonarqubecloud tensorflow-gardener vercel yetus
    """.split()  # noqa: SIM905
)
_BOT_NAME = re.compile(
    r"(?:\[bot\]|bot|machine|jenkins|qa|automation|[-_. ]ci)\d*$|[-_. ](?:bot|ci)[-_. ]|jenkins\b"
    r"|^asf subversion and git"
)
# The surnames Abbot, Talbot, Chabot and Cabot, and Jenkins after a first name or initials.
_PERSON = re.compile(
    r"(?:(?<![lh])ab|tal|cha|ca)bot\d*$|^(?!apache|asf)(?:[a-z]+[ .]|[a-z]{1,2})jenkins\d*$"
)

# The reports of a patch's checks, of its coverage and of its conflicts.
_ROUTINE = re.compile(
    r"[-+]1 overall|Here are the results of testing|Codecov|Coverage (?:Status|Report)"
    r"| : (?:SUCCESS|FAILURE) in \d"
    r"|supplementary metadata|contributor license|\bCLA\b"
)
_UNDER_REVIEW = re.compile(
    r"(?:Change|CL) \S{1,200} mentions this issue(?:: `?(?P<title>[^`\n]{1,600}))?"
)
# Apache's Jira relays each commit that names a ticket, and Jenkins each build that holds one.
_COMMITTED = re.compile(
    r"Commit [0-9a-f]{40} in \S{1,100} branch refs/heads/(?P<branch>\S{1,200}) from [^\n]{0,200}\n"
    r"\[ ?https?://[^\n]{1,400}\]\s{1,9}(?P<title>[^\n]{1,600})"
)
_INTEGRATED = re.compile(
    r"(?:[A-Z]{5,9}: +)?Integrated in [^\n]{1,200}#\d+ \(See [^\n]{1,400}\)\s{0,12}"
    r"(?P<title>[^\n]{0,600})"
)
# Go's watchflakes collects the failures that the script in an issue's description matches.
_FLAKE_SCRIPT = re.compile(r"^\s{0,9}#!watchflakes\b", re.MULTILINE)
_FLAKES_FOUND = "Found new dashboard test flakes"
_SHARED_BRANCH = re.compile(rf"{MAINLINE}|(?:(?:branch|release|support|rel)[-_/])?v?\d[\w.-]*")
_TOGGLED: dict[Intent | None, str] = {"skip": "skipped", "unskip": "unskipped"}
_TICKET = re.compile(r"\b[A-Z]{2,20}-\d")
_HEAD_CHARS = 400


def is_routine(body: str) -> bool:
    """Whether a robot's comment is one that it leaves on every change."""
    return _ROUTINE.search(body, 0, _HEAD_CHARS) is not None


def without_file_list(body: str) -> str:
    """A build server's echo of a commit, up to its subject. Any other text is left as it is."""
    echo = _INTEGRATED.match(body)
    return echo[0] if echo else body


def read_notice(body: str, thread: str | None) -> Marks | None:
    """All the cues of a notice, which may be none. None for any other text.

    That of a change says what the change's own title says.
    """
    if body.startswith(_FLAKES_FOUND):
        return {"again": Cue("again", _FLAKES_FOUND)}
    notice = _UNDER_REVIEW.match(body) or _COMMITTED.match(body) or _INTEGRATED.match(body)
    if notice is None:
        return None
    words, title = notice["title"] or notice[0], read_title(notice["title"])
    if title.intent in ("debug", "remove") or title.is_revert:
        return {}
    if notice.re is _UNDER_REVIEW:
        return {} if title.intent in _TOGGLED else {"patch": Cue("patch", words)}
    is_shared = notice.re is _INTEGRATED or _SHARED_BRANCH.fullmatch(notice["branch"])
    if not (
        is_shared and _is_for_ticket(notice["title"], thread, is_build=notice.re is _INTEGRATED)
    ):
        return {}
    names = [_TOGGLED.get(title.intent, "landed"), *["fixed"] * title.also_fixes]
    return {name: Cue(name, words) for name in names}


def has_flake_script(description: str) -> bool:
    return "#!watchflakes" in description and _FLAKE_SCRIPT.search(description) is not None


def _is_for_ticket(subject: str, thread: str | None, *, is_build: bool) -> bool:
    """A commit that names the ticket only further down is another ticket's work."""
    ticket = re.escape(thread or "").replace(r"\-", "[-. ]")
    is_named = re.search(rf"\b{ticket}\b", subject, re.IGNORECASE)
    # Early notices have the ticket's key cut out of the subject, or no subject.
    return bool(is_named or (is_build and not _TICKET.search(subject)))


def is_from_bot(message: Message, config: Config) -> bool:
    """Whether its source, or else its author's name, says that a robot wrote it."""
    return message.is_bot or is_bot(message.author, config)


def is_bot(author: str | None, config: Config) -> bool:
    """Whether the account is a robot's, by the user's list or by its name."""
    if not author:
        return False
    name = author.lower().removeprefix("@")
    listed = any(name.removesuffix("[bot]") == _bare(bot) for bot in config.bots)
    return listed or _sounds_like_a_bot(name)


def _bare(name: str) -> str:
    return name.lower().removeprefix("@").removesuffix("[bot]")


@lru_cache(maxsize=4096)
def _sounds_like_a_bot(name: str) -> bool:
    return name in _KNOWN or bool(_BOT_NAME.search(name) and not _PERSON.search(name))
