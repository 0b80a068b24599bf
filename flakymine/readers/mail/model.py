"""A mail as any archive keeps it, before it is known what kind of mail it is."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime

import msgspec

from flakymine.core.records import DatePrecision

_LEADING_BLANK_LINES = re.compile(r"\s*\n")


class UnreadableMailError(Exception):
    """Why a mail gives no message. It becomes the reason of a `Problem`."""


class Mail(msgspec.Struct, kw_only=True, gc=False):
    """`headers` has lower-case names and values that may still be RFC 2047 encoded."""

    source: str
    body: str
    subject: str = ""
    headers: Mapping[str, str] = {}
    sent_at: datetime | None = None
    day_only: bool = False
    truncated: bool = False
    url: str | None = None
    """Where the archive shows it."""
    thread: str | None = None
    """Its thread, if the archive groups mails but hides their reply headers."""
    is_reply: bool = False
    fault: str | None = None
    """What is wrong with a mail that can still be read."""

    @property
    def precision(self) -> DatePrecision:
        if self.sent_at is None:
            return "unknown"
        return "day" if self.day_only else "second"


def one_line(text: str) -> str:
    return " ".join(text.split())


def trim(text: str, indent: str = "") -> str:
    """Drop the blank lines around a text, and a template's indent unless the archive lost it."""
    if blank := _LEADING_BLANK_LINES.match(text):
        text = text[blank.end() :]
    if indent and text.startswith(indent):
        text = text[len(indent) :].replace("\n" + indent, "\n")
    return text.rstrip()


def before(text: str, marker: re.Pattern[str]) -> str:
    """The text up to the first match of `marker`, or all of it."""
    match = marker.search(text)
    return text[: match.start()] if match else text
