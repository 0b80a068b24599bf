"""What Jira, Gerrit, GitLab and Actions share: a list of items that each need more requests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial

import msgspec

from flakymine.download.changes import LAG_SECONDS, Coverage, Page
from flakymine.download.client import DownloadError, Json
from flakymine.download.folder import Folder, State
from flakymine.download.job import Job


class TrackerState(State):
    lists: dict[str, Coverage] = msgspec.field(default_factory=dict)
    pending: dict[str, Json] = msgspec.field(default_factory=dict)
    """The items that are listed but not yet saved whole. A list's mark may have passed them."""
    view: str = ""
    """What the last run could see."""
    first_run: float | None = None


class Tracker(ABC):
    """Saves each listed item as one JSON file, unless a subclass does otherwise."""

    def __init__(self, job: Job, folder: Folder[TrackerState], api: str, view: str = "") -> None:
        self.job, self.folder, self.state, self.api = job, folder, folder.state, api
        # A login, or another choice of what to take, can show what earlier runs have passed.
        view = f"login {view}" if job.client.has_login else ""
        if view and view != self.state.view:
            self.state.lists.clear()
        self.state.view = view

    @abstractmethod
    def name(self, item: Json) -> str: ...

    @abstractmethod
    def address(self, item: Json) -> str:
        """The item's own URL in the API."""

    @abstractmethod
    def version(self, item: Json) -> object:
        """What differs once the item has changed."""

    @abstractmethod
    def complete(self, item: Json) -> None:
        """Add what the list leaves out."""

    def coverage(self, name: str) -> Coverage:
        coverage = self.state.lists.setdefault(name, Coverage())
        coverage.aim_at(self.job.period)
        return coverage

    def take(self, pages: Iterable[Page], is_wanted: Callable[[Json], bool] = bool) -> int:
        """Save the new items of these pages, and give the number of all."""
        count = 0
        for page in self.job.track(pages, self.folder.root.name, "page"):
            count += len(page.items)
            self.state.first_run = self.state.first_run or page.served_at - LAG_SECONDS
            items = filter(is_wanted, page.items)
            new = {self.name(item): item for item in items if not self.is_saved(item)}
            self.state.pending |= new
            self._save_pending(name for name in new if name not in self.state.failures)
        return count

    def follow_saved(self, walk: Callable[[Coverage, float], Iterator[Page]], name: str) -> None:
        """A thread that has left a search, as by being closed, must not stay open on disk."""
        if self.state.first_run and (saved := {path.stem for path in self.folder.files()}):
            pages = walk(self.coverage(f"saved {name}"), self.state.first_run)
            self.take(pages, lambda item: self.name(item) in saved)

    def finish(self) -> None:
        """Try again what earlier runs could not get."""
        self._save_pending(self.job.in_turn(sorted(self.state.pending.keys() - self.job.failed)))

    def is_saved(self, item: Json) -> bool:
        saved = self.folder.load_json(f"{self.name(item)}.json")
        return bool(saved) and self.version(saved) == self.version(item)

    def save(self, item: Json) -> None:
        name, whole = f"{self.name(item)}.json", deepcopy(item)
        try:
            self.complete(whole)
        except DownloadError:
            # A part is better than nothing, but not than an older whole.
            if not self.folder.path(name).exists():
                self.folder.save_json(whole, name)
            raise
        self.folder.save_json(whole, name)

    def _save_pending(self, names: Iterable[str]) -> None:
        for name in names:
            item, forget = self.state.pending[name], partial(self.state.pending.pop, name)
            with self.job.unless_gone(name, self.address(item), forget):
                self.save(item)
                forget()
        self.folder.checkpoint()
