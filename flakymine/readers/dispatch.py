"""Offer a record or a page to the readers in turn."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from flakymine.core.records import Message, Problem
from flakymine.readers.containers.stream import Stream
from flakymine.readers.unreadable import quote

Items = Iterable[Message | Problem]

# Each module has a function of that name, which returns None for what is not its format.
READERS = {
    "read_json": ("github", "jira", "mail"),
    "read_html": ("github", "pages"),
    "read_text": ("pages", "github"),
}


@dataclass(frozen=True, slots=True)
class Content:
    """A plain stream that starts `offset` bytes into `source`."""

    stream: Stream
    source: str
    offset: int = 0
    is_divisible: bool = False
    """The file may be read in parts, so nothing may depend on records that are far apart."""


@cache
def reader(name: str) -> Any:
    """Imported on first use, so that nobody waits for the libraries of other formats."""
    return import_module(f"flakymine.readers.{name}")


def ask_readers(function: str, value: object, source: str) -> Items | None:
    for name in READERS[function]:
        items: Items | None = getattr(reader(name), function)(value, source)
        if items is not None:
            return items
    return None


def crash_problem(error: Exception, source: str, position: str | None = None) -> Problem:
    """A fault in a reader costs its own input, and no more."""
    if isinstance(error, RecursionError):
        return Problem(source, position, "nested too deeply to be read")
    reason = f"the reader failed with {type(error).__name__}: {quote(str(error))}"
    return Problem(source, position, reason)
