"""Telling robots' accounts from people's, by name."""

from __future__ import annotations

import re
from functools import lru_cache

from flakymine.core.config import Config
from flakymine.core.records import Message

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
