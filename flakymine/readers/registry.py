"""The table of readers. A new format is one module and one entry in it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias

from flakymine.core.checkouts import Checkout
from flakymine.core.records import Message, Problem
from flakymine.core.results import CiRecord
from flakymine.readers.containers.stream import Stream
from flakymine.readers.unreadable import quote

Item: TypeAlias = Message | Problem | CiRecord | Checkout

# The modules under `flakymine.readers` that have each function, in the order of asking.
READERS = {
    # (content: Content) for a file of any size whose first bytes the module's `recognise` accepts.
    # With a pattern `BETWEEN_RECORDS` there too, the file can be read in parts.
    "read_stream": ("results", "json_records", "mail.mbox", "jira.xml_export"),
    # The others return None for what is not their format.
    # (record: Fields) for one object of a JSON file or of its outer array.
    "read_record": (
        "results.actions",
        "gerrit",
        "gitlab",
        "github.json_shapes",
        "jira.json_shapes",
        "mail.json_shapes",
    ),
    # (text: str, source: str) for a file of up to 64 MiB that is HTML or XML, or any other text.
    "read_html": ("github.html_pages", "pages"),
    "read_text": ("github.front_matter", "pages", "github.text_pages", "results"),
}

Share: TypeAlias = tuple[int, int]
"""Which of how many workers reads. Each unpacks the whole file and reads some of its records."""
ALONE: Share = (0, 1)
SHARED_BLOCK_BYTES = 1 << 19


@dataclass(frozen=True, slots=True)
class Content:
    """An unpacked stream in UTF-8 that starts `offset` bytes into `source`."""

    stream: Stream
    source: str
    offset: int = 0
    is_divisible: bool = False
    """The file may be read in parts, so nothing may depend on records that are far apart."""
    share: Share = ALONE

    def owns(self, offset: int) -> bool:
        """Whether the record that starts there is this worker's to read."""
        return offset // SHARED_BLOCK_BYTES % self.share[1] == self.share[0]


@cache
def reader(name: str) -> Any:
    """Imported on first use, so that nobody waits for the libraries of other formats."""
    return import_module(f"flakymine.readers.{name}")


def ask_readers(function: str, text: str, source: str) -> Iterable[Item] | None:
    for name in READERS[function]:
        items: Iterable[Item] | None = getattr(reader(name), function)(text, source)
        if items is not None:
            return items
    return None


def crash_problem(error: Exception, source: str, position: str | None = None) -> Problem:
    """A fault in a reader costs its own input, and no more."""
    if isinstance(error, RecursionError):
        return Problem(source, position, "nested too deeply to be read")
    reason = f"the reader failed with {type(error).__name__}: {quote(str(error))}"
    return Problem(source, position, reason)
