"""Finding where an author commands, asks for or reports a re-run of CI."""

from __future__ import annotations

import re

from flakymine.core.config import Config
from flakymine.core.records import ThreadKind
from flakymine.extract.patterns import PatternSet
from flakymine.extract.reruns.commands import (
    Rerun,
    find_acknowledgement,
    find_command,
    matches_own_dialect,
)
from flakymine.extract.reruns.dialects import ACKNOWLEDGEMENT_GATE, COMMAND_GATE
from flakymine.extract.reruns.phrases import find_phrase
from flakymine.extract.reruns.wordings import COMMIT_SUBJECT, GATE
from flakymine.extract.spans import both_ends

__all__ = ["Rerun", "find_acknowledgement", "find_rerun", "find_rerun_in_subject", "may_rerun"]

_ONLY_RERUNS = re.compile(COMMIT_SUBJECT, re.IGNORECASE)
_GATE = PatternSet(COMMAND_GATE, ACKNOWLEDGEMENT_GATE, *GATE)


def find_rerun_in_subject(subject: str) -> Rerun | None:
    """The re-run that a commit was made for, if its subject says nothing else."""
    match = _ONLY_RERUNS.fullmatch(subject.strip())
    return Rerun("rerun.commit-subject", match[0], 0.98, started=True) if match else None


def may_rerun(lowered_text: str, config: Config) -> bool:
    """False only for text that holds neither a re-run nor an acknowledgement of one."""
    return bool(_GATE.search(both_ends(lowered_text))) or matches_own_dialect(lowered_text, config)


def find_rerun(
    prose: str,
    *,
    author: str | None,
    is_bot: bool,
    config: Config,
    thread_kind: ThreadKind | None = None,
) -> Rerun | None:
    """The re-run in an author's own lines, whose inline code still has its backticks.

    On a pull request "restarted it" needs less around it to be about CI than on an issue.
    """
    command = find_command(prose, author=author, is_bot=is_bot, config=config)
    # A robot's sentences are notices and help. Only its commands count.
    if is_bot or (command and not command.needs_earlier):
        return command
    return find_phrase(prose, on_pull=thread_kind in ("pull", None)) or command
