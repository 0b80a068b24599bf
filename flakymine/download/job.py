"""One call of `fetch`: what was asked for, and what came of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flakymine.core.plurals import counted
from flakymine.core.progress import progress_bar
from flakymine.download.client import Client, DownloadError, Stopped, origin
from flakymine.download.folder import Folder, S, safe_name
from flakymine.download.times import Span

T = TypeVar("T")

MOST_FAILURES_IN_A_ROW = 10
"""After this many, the fault is the server's and not that of a thread or a day."""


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
    folder: Folder[Any] | None = None
    failed: set[str] = field(default_factory=set)
    """The names of the attempts that have failed in this run."""
    _failures_in_a_row: int = 0

    @contextmanager
    def open_folder(self, server: str, *names: str, state: type[S]) -> Iterator[Folder[S]]:
        host = urlsplit(origin(server)).netloc.replace(":", "_")
        with Folder.open(self.root.joinpath(*map(safe_name, (host, *names))), state) as folder:
            self.folder = folder
            yield folder

    @property
    def _failures(self) -> dict[str, int]:
        return self.folder.state.failures if self.folder else {}

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Around the work on one month, thread or list, whose failure must not stop the rest."""
        requests, earlier = self.client.requests, self._failures.get(name, 0)
        try:
            yield
        except DownloadError as error:
            self._failures[name] = earlier + 1
            self.failed.add(name)
            self._failures_in_a_row += 1
            if isinstance(error, Stopped):
                raise
            if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                raise Stopped(f"too much has failed in a row, lastly {error}") from None
            self.incomplete.append(f"{name} could not be downloaded: {error}")
        else:
            self._failures.pop(name, None)
            if self.client.requests > requests:
                self._failures_in_a_row = 0

    def in_turn(self, items: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
        """What has failed most often comes last, so that it cannot use up every run."""
        return sorted(items, key=lambda item: self._failures.get(name(item), 0))

    @contextmanager
    def unless_gone(self, name: str, url: str, forget: Callable[[], object]) -> Iterator[None]:
        """An attempt at the thread at `url`, which may have been deleted since it was listed.

        404 also stands for "not allowed". So it is a note only if the thread itself is gone too,
        and only 410 calls `forget`.
        """
        with self.attempt(name):
            try:
                yield
            except DownloadError as error:
                if error.status == HTTPStatus.GONE:
                    forget()
                elif not error.is_missing or self._exists(url):
                    raise
                self.notes.append(f"{name} has been deleted or hidden (HTTP {error.status})")

    def _exists(self, url: str) -> bool:
        try:
            self.client.get(url)
        except DownloadError as error:
            if error.is_missing:
                return False
            raise
        return True

    def track(self, items: Iterable[T], description: str, unit: str) -> Iterator[T]:
        """Yield the items under a progress bar."""
        total = len(items) if isinstance(items, Sized) else None
        with progress_bar(description, total=total, unit=unit, show=self.progress) as bar:
            for item in items:
                yield item
                bar.update()

    def result(self) -> Download:
        written = self.folder.written if self.folder else set()
        return Download(
            folder=self.folder.root if self.folder else self.root,
            written=tuple(sorted(written)),
            unchanged=len(set(self.folder.files()) - written) if self.folder else 0,
            requests=self.client.requests,
            incomplete=tuple(dict.fromkeys(self.incomplete)),
            notes=tuple(dict.fromkeys(self.notes)),
        )
