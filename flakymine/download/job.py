"""One call of `fetch`: what was asked for, and what came of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flakymine.core.plurals import counted
from flakymine.core.progress import progress_bar
from flakymine.download.client import Client, origin
from flakymine.download.shelf import S, Shelf, safe_name
from flakymine.download.times import Span

T = TypeVar("T")


@dataclass(frozen=True, slots=True, repr=False)
class Download:
    """What one call of `fetch` did."""

    folder: Path
    """The source's own folder, inside the one given to `fetch`."""
    written: tuple[Path, ...]
    """The files that are new or have changed."""
    unchanged: int
    """How many other files of this source the folder holds."""
    requests: int
    incomplete: tuple[str, ...]
    """What may be missing, and why. Fetching again tries for it."""
    notes: tuple[str, ...]
    """What else is worth knowing, such as a rename or a deleted thread."""

    def __repr__(self) -> str:
        summary = (
            f"{self.folder}: {counted(len(self.written), 'file')} written, "
            f"{self.unchanged:,} unchanged, {counted(self.requests, 'request')}"
        )
        notes = (f"note: {note}" for note in self.notes)
        gaps = (f"incomplete: {gap}" for gap in self.incomplete)
        return "\n".join([summary, *notes, *gaps])


@dataclass
class Job:
    """What every service needs for its work, and where it reports."""

    client: Client
    root: Path
    period: Span
    progress: bool | None
    incomplete: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    shelf: Shelf[Any] | None = None

    @contextmanager
    def open_shelf(self, server: str, *names: str, state: type[S]) -> Iterator[Shelf[S]]:
        host = urlsplit(origin(server)).netloc.replace(":", "_")
        with Shelf.open(self.root.joinpath(*map(safe_name, (host, *names))), state) as shelf:
            self.shelf = shelf
            yield shelf

    def track(self, items: Iterable[T], description: str, unit: str) -> Iterator[T]:
        """Yield the items under a progress bar."""
        total = len(items) if isinstance(items, Sized) else None
        with progress_bar(description, total=total, unit=unit, show=self.progress) as bar:
            for item in items:
                yield item
                bar.update()

    def result(self) -> Download:
        written = self.shelf.written if self.shelf else set()
        return Download(
            folder=self.shelf.folder if self.shelf else self.root,
            written=tuple(sorted(written)),
            unchanged=len(set(self.shelf.files()) - written) if self.shelf else 0,
            requests=self.client.requests,
            incomplete=tuple(dict.fromkeys(self.incomplete)),
            notes=tuple(dict.fromkeys(self.notes)),
        )
