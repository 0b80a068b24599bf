"""`read`, and sorting out the sources that a user gives."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Self, TypeAlias

from flakymine.core.config import checked_repo
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, Problem
from flakymine.readers import Input, Part, find_inputs, read_part

Source: TypeAlias = "str | os.PathLike[str] | Message | Iterable[Source]"

_REASONS_SHOWN = 3


class Sources(NamedTuple):
    inputs: list[Input]
    streams: list[Iterable[object]]


class Reading(Iterator[Message]):
    """Messages as they are read. `problems` grows with what could not be."""

    def __init__(self, inputs: Sequence[Input], repo: str | None, strict: bool) -> None:
        self.problems: list[Problem] = []
        self._items = self._read(inputs, repo, strict)
        self._messages = self._only_messages()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Message:
        return next(self._messages)

    @staticmethod
    def _read(
        inputs: Sequence[Input], repo: str | None, strict: bool
    ) -> Iterator[Message | Problem]:
        for input in inputs:
            for item in read_with_repo(Part(input.path, 0, input.size), repo):
                if strict and isinstance(item, Problem):
                    raise FlakymineError(describe(item))
                yield item

    def _only_messages(self) -> Iterator[Message]:
        any_read = False
        for item in self._items:
            if isinstance(item, Problem):
                self.problems.append(item)
            else:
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
    if sources.streams:
        raise FlakymineError("read takes paths; messages go straight to mine")
    return Reading(sources.inputs, repo and checked_repo(repo), strict)


def read_with_repo(part: Part, repo: str | None) -> Iterator[Message | Problem]:
    for item in read_part(part):
        if repo is not None and isinstance(item, Message) and item.repo is None:
            item = replace(item, repo=repo)
        yield item


def sort_sources(sources: Iterable[object]) -> Sources:
    """Find the files now, so that a wrong path fails before any work. Messages stay unread."""
    paths: list[str | os.PathLike[str]] = []
    streams: list[Iterable[object]] = []
    pending = list(sources)
    while pending:
        source = pending.pop()
        if isinstance(source, str | os.PathLike):
            paths.append(source)
        elif isinstance(source, Message):
            streams.append([source])
        elif isinstance(source, Reading):
            streams.append(chain(source.problems, source._items))
        elif isinstance(source, Iterable) and not isinstance(source, bytes | Mapping):
            items = iter(source)
            for first in items:
                if isinstance(first, Message):
                    streams.append(chain([first], items))
                    break
                pending.append(first)
        else:
            raise FlakymineError(f"expected a path or messages, not {type(source).__name__}")
    return Sources(find_inputs(paths), streams)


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
