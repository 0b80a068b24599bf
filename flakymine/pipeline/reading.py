"""Sorting out the sources that a user gives, and `read`."""

from __future__ import annotations

import glob
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from flakymine.core.config import checked_repo
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, Problem
from flakymine.pipeline.user_messages import checked_message, messages_in
from flakymine.readers import Input, Item, Part, find_inputs, read_part
from flakymine.store.database import Database, TemporaryDatabase
from flakymine.store.opening import is_study_file, open_store
from flakymine.store.tables import Tables

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "str | os.PathLike[str] | Message | DataFrame | Tables | Iterable[Source]"

_REASONS_SHOWN = 3


@dataclass(slots=True)
class Sources:
    files: list[Input] = field(default_factory=list)
    stores: list[Database | TemporaryDatabase] = field(default_factory=list)
    streams: list[Iterable[Item]] = field(default_factory=list)


class Reading(Iterator[Message]):
    """Messages as they are read. `problems` grows with what could not be."""

    def __init__(self, files: Sequence[Input], repo: str | None, strict: bool) -> None:
        self.problems: list[Problem] = []
        self._items = self._read(files, repo, strict)
        self._messages = self._only_messages()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Message:
        return next(self._messages)

    @staticmethod
    def _read(files: Sequence[Input], repo: str | None, strict: bool) -> Iterator[Item]:
        for file in files:
            for item in read_part(Part(file.path, 0, file.size)):
                if strict and isinstance(item, Problem):
                    raise FlakymineError(describe(item))
                unnamed: Any = repo and not isinstance(item, Problem) and not item.repo and item
                yield replace(unnamed, repo=repo) if unnamed else item

    def _only_messages(self) -> Iterator[Message]:
        any_read = False
        for item in self._items:
            if isinstance(item, Problem):
                self.problems.append(item)
            elif isinstance(item, Message):
                any_read = True
                yield item
        if not any_read:
            raise nothing_read(self.problems)
        if self.problems:
            warnings.warn(f"could not read everything: {_summary(self.problems)}", stacklevel=3)


def read(
    *paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    repo: str | None = None,
    strict: bool = False,
) -> Reading:
    """Stream the messages of files, folders, globs and clones, before any merging or labelling.

    What cannot be read is listed in the result's `problems`, and named in a warning at the end.
    """
    sources = sort_sources(paths)
    if sources.streams or sources.stores:
        raise FlakymineError(
            "read takes paths of archives; messages and stores go straight to mine"
        )
    return Reading(sources.files, repo and checked_repo(repo), strict)


def sort_sources(given: Iterable[object]) -> Sources:
    """Find the files now, so that a wrong path fails before any work. Messages stay unread."""
    sources, paths = Sources(), []
    frame = getattr(sys.modules.get("pandas"), "DataFrame", ())
    pending = list(given)
    while pending:
        source = pending.pop()
        if isinstance(source, str | os.PathLike) and is_study_file(source):
            sources.stores.append(open_store(source))
        elif isinstance(source, str) and (stores := _matching_stores(source)):
            pending += stores
        elif isinstance(source, str | os.PathLike):
            paths.append(source)
        elif isinstance(source, Tables):
            sources.stores.append(source._database)
        elif isinstance(source, Message):
            sources.streams.append([checked_message(source)])
        elif isinstance(source, Reading):
            sources.streams.append(chain(source.problems, source._items))
        elif isinstance(source, frame):
            sources.streams.append(messages_in(source))
        elif isinstance(source, Iterable) and not isinstance(source, bytes | Mapping):
            items = iter(source)
            for first in items:
                if isinstance(first, Message):
                    sources.streams.append(map(checked_message, chain([first], items)))
                    break
                pending.append(first)
        else:
            raise FlakymineError(
                f"expected a path or messages, a DataFrame or a study, not {type(source).__name__}"
            )
    sources.files = find_inputs(paths)
    return sources


def _matching_stores(pattern: str) -> list[str]:
    """A glob joins stores if it matches nothing else. Among archives, a store is passed over."""
    if not glob.has_magic(pattern) or os.path.lexists(pattern):
        return []
    matches = glob.glob(os.path.expanduser(pattern), recursive=True)  # noqa: PTH111, PTH207
    return matches if all(map(is_study_file, matches)) else []


def describe(problem: Problem) -> str:
    position = "" if problem.position is None else f" ({problem.position})"
    return f"{problem.source}{position}: {problem.reason}"


def nothing_read(problems: Sequence[Problem]) -> FlakymineError:
    return FlakymineError(
        f"no message could be read: {_summary(problems) or 'the input holds none'}"
    )


def _summary(problems: Sequence[Problem]) -> str:
    rest = len(problems) - _REASONS_SHOWN
    shown = "; ".join(map(describe, problems[:_REASONS_SHOWN]))
    return f"{shown}; and {rest:,} more" if rest > 0 else shown
