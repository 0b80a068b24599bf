"""Tells what kind of mail a mail is, by its text, and turns it into messages."""

from __future__ import annotations

from collections.abc import Callable

from flakymine.core.records import Message, Problem
from flakymine.readers.mail import builds, commits, gitbox, github, jira, people
from flakymine.readers.mail.model import Mail, UnreadableMailError
from flakymine.readers.registry import crash_problem

# Each gives None for a mail of another kind, and nothing for one that records no act.
_NOTIFICATIONS: tuple[Callable[[Mail], list[Message] | None], ...] = (
    gitbox.read,
    jira.read,
    commits.read,
    builds.read,
    github.read,
)
_UNKNOWN_LAYOUT = "GitBox mail whose first lines name no act and thread; it is kept as a plain mail"


def interpret(mail: Mail, position: str | None) -> list[Message | Problem]:
    faults = [Problem(mail.source, position, mail.fault)] if mail.fault else []
    try:
        for read in _NOTIFICATIONS:
            if (messages := read(mail)) is not None:
                return [*messages, *faults]
        if gitbox.has_sent(mail) and not mail.truncated:
            faults.append(Problem(mail.source, position, _UNKNOWN_LAYOUT))
        return [people.read(mail), *faults]
    except Exception as error:
        return [failure(error, mail.source, position)]


def failure(error: Exception, source: str, position: str | None) -> Problem:
    """Whatever goes wrong with one mail, also inside a library, must not cost the others."""
    if isinstance(error, UnreadableMailError):
        return Problem(source, position, str(error))
    return crash_problem(error, source, position)


def lacks_footer(body: str) -> bool:
    """Whether this is the start of a notification without its end."""
    return gitbox.lacks_footer(body) or jira.lacks_footer(body)
