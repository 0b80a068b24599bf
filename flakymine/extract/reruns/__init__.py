"""Finding where an author commands, asks for or reports a re-run of CI."""

from __future__ import annotations

import re

from flakymine.core.config import Config
from flakymine.core.records import ThreadKind
from flakymine.extract.reruns.commands import (
    find_acknowledgement,
    find_command,
    matches_own_dialect,
)
from flakymine.extract.reruns.gate import has_cue
from flakymine.extract.reruns.phrases import find_phrase
from flakymine.extract.reruns.rerun import Rerun
from flakymine.extract.reruns.setting import SYSTEM, UNIT

__all__ = ["Rerun", "find_acknowledgement", "find_rerun", "find_rerun_in_subject", "may_rerun"]

# A subject that goes on, as in "Retry the build on a timeout", tells of a change to CI.
_ONLY_RERUNS = re.compile(
    r"(?:\w{1,10}(?:\(\w{1,20}\))?: |\[\w{1,10}\] ?)?"
    r"(?:(?:empty|no-?op|dummy|blank)(?:[- ]commit)?(?:,| to| for| -)? )?"
    r"(?:(?:re-?(?:trigger|run|start|test|try|kick)|trigger|kick|poke|nudge|wake up)(?:ing)? "
    rf"(?:the |a |another )?(?:{SYSTEM}(?: {UNIT})?|builds?|checks|tests|pipelines?)(?: again)?"
    r"|(?:empty|no-?op|dummy)[- ]commit|re-?trigger|retest"
    r"|(?<=ci: )(?:kick|poke|retry|re-?run))[.!]?",
    re.IGNORECASE,
)


def find_rerun_in_subject(subject: str) -> Rerun | None:
    """The re-run that a commit was made for, if its subject says nothing else."""
    match = _ONLY_RERUNS.fullmatch(subject.strip())
    return Rerun("rerun.commit-subject", match[0], 0.98, started=True) if match else None


def may_rerun(lowered_text: str, config: Config) -> bool:
    """False only for text that holds neither a re-run nor an acknowledgement of one."""
    return has_cue(lowered_text) or matches_own_dialect(lowered_text, config)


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
