"""Matching the dialects' commands and acknowledgements against an author's lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from flakymine.core.config import Command, Config
from flakymine.extract.patterns import PatternSet
from flakymine.extract.reruns.dialects import ACKNOWLEDGEMENT_GATE, COMMAND_GATE, DIALECTS, Dialect
from flakymine.extract.spans import both_ends

MAX_LINE = 1000
"""A command is looked for in this many characters of a line, which bounds users' patterns too."""

_MAY_COMMAND = PatternSet(COMMAND_GATE)
_MAY_ACKNOWLEDGE = PatternSet(ACKNOWLEDGEMENT_GATE)
_INLINE_CODE = re.compile(r"`[^`]*`")
_PLACEHOLDER = re.compile(r"<(?!http)[\w -]+>|\bjob_?(?:1|name)\b", re.IGNORECASE)
# The words before a command that is being explained, quoted or refused.
_TALK_ABOUT = re.compile(
    r"""
    (?: \b(?:comment(?:s|ed|ing)?|say(?:s|ing)?|said|typ(?:e|ing)|us(?:e|ing)|writ(?:e|ing)
        |post(?:ing)?|reply(?:ing)?|commands?|phrases?|with|via|like|by|does|did|an?|the
        |not|never|don['’]t|will|['’]ll|e\.g\.|(?:jobs?|tests?|builds?|ci):)[:,]?\ ?
      | ["“'‘*|]\ ?
    )$ | \bhow\ (?:do|to|can)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INTRODUCES_HELP = re.compile(
    r"\b(?:commands?|comment(?:ing)?|typ(?:e|ing)|say(?:ing)?|reply(?:ing)?|phrases?|usage|"
    r"for example|you can (?:use|write|post))\b[^.!?]{0,80}:$",
    re.IGNORECASE,
)


class Rerun(msgspec.Struct, frozen=True):
    """What is known of one re-run."""

    rule: str
    evidence: str
    confidence: float
    jobs: tuple[str, ...] = ()
    started: bool = False
    """The text says that the run was started, as against asking for it."""
    needs_earlier: bool = False
    """The same words start a first run, so they count only from their second use in a thread."""


def find_command(prose: str, *, author: str | None, is_bot: bool, config: Config) -> Rerun | None:
    """The first command among the lines, with the jobs of all of them."""
    if not (config.commands or _MAY_COMMAND.search(both_ends(prose).lower())):
        return None
    found = [
        (dialect, match)
        for line in _lines_outside_help(prose)
        for dialect, match in _first_match(line, config, whole_line=is_bot)
        # A robot that names itself is showing how it is called.
        if not (is_bot and author and f"@{author.lower()}" in line.lower())
    ]
    certain = [(dialect, match) for dialect, match in found if not dialect.needs_earlier] or found
    if not certain:
        return None
    dialect, match = certain[0]
    return Rerun(
        rule=f"rerun.{dialect.name}",
        evidence=match[0].strip(),
        confidence=0.8 if dialect.needs_earlier else 0.98,
        jobs=tuple(dict.fromkeys(job for each in certain for job in _jobs(*each))),
        started=dialect.started,
        needs_earlier=dialect.needs_earlier,
    )


def find_acknowledgement(prose: str, config: Config) -> tuple[str, ...] | None:
    """The jobs that a robot says it has started, perhaps none by name. None for other text."""
    if not (config.commands or _MAY_ACKNOWLEDGE.search(prose.lower())):
        return None
    for line in _lines(prose):
        for dialect, pattern in _acknowledgements(config.commands):
            if match := pattern.match(line):
                return tuple(_jobs(dialect, match))
    return None


def matches_own_dialect(text: str, config: Config) -> bool:
    """Whether a line is a command or an acknowledgement of the user's own."""
    return bool(config.commands) and any(
        re.fullmatch(command.pattern, line, re.IGNORECASE)
        or (command.acknowledgement and re.match(command.acknowledgement, line, re.IGNORECASE))
        for command in config.commands
        for line in _lines(text)
    )


def _lines(text: str) -> Iterator[str]:
    """Each distinct line that is not blank, with single spaces."""
    for line in dict.fromkeys(text.splitlines()):
        if words := line[:MAX_LINE].split():
            yield " ".join(words)


def _lines_outside_help(prose: str) -> Iterator[str]:
    for line in _lines(prose):
        if not _PLACEHOLDER.search(line):
            yield _INLINE_CODE.sub("``", line)
        if _INTRODUCES_HELP.search(line):
            return


def _first_match(
    line: str, config: Config, *, whole_line: bool
) -> Iterator[tuple[Dialect, re.Match[str]]]:
    for dialect, pattern in _commands(config.commands):
        if dialect.inside_line and not whole_line:
            match = pattern.search(line)
            if match and _TALK_ABOUT.search(line[: match.start()]):
                return
        else:
            match = pattern.fullmatch(line)
        if match:
            yield dialect, match
            return


def _jobs(dialect: Dialect, match: re.Match[str]) -> list[str]:
    listed = match.groupdict().get("jobs") or ""
    jobs = re.split(r"[, ]" if dialect.spaced_jobs else ",", listed)
    return [name for job in jobs if (name := job.strip(" []\"'")) and not name.startswith("-")]


def _dialects(own: tuple[Command, ...]) -> list[Dialect]:
    return [*(Dialect(each.name, each.pattern, each.acknowledgement) for each in own), *DIALECTS]


@lru_cache(maxsize=8)
def _commands(own: tuple[Command, ...]) -> list[tuple[Dialect, re.Pattern[str]]]:
    return [(dialect, re.compile(dialect.pattern, re.IGNORECASE)) for dialect in _dialects(own)]


@lru_cache(maxsize=8)
def _acknowledgements(own: tuple[Command, ...]) -> list[tuple[Dialect, re.Pattern[str]]]:
    return [
        (dialect, re.compile(dialect.acknowledgement, re.IGNORECASE))
        for dialect in _dialects(own)
        if dialect.acknowledgement
    ]
