"""Read what landed on the default branch of a git clone, without running anything from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from flakymine.core.checkouts import Checkout
from flakymine.core.records import Message, Problem
from flakymine.readers.git.layout import clone_size, is_clone

__all__ = ["clone_size", "clone_stamp", "is_clone", "read_clone"]

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def clone_stamp(path: str) -> str:
    """Changes when the default branch moves, or the clone gains history or a remote."""
    from flakymine.readers.git.clone import stamp

    return stamp(path)


def read_clone(path: str, source: str, map: Mapper = map) -> Iterator[Message | Problem | Checkout]:
    """One `committed` message for each commit, in the order of landing, then what the tip holds.

    Most of the work is done in calls of `map`, which may be an executor's.
    """
    from flakymine.readers.git.history import read_history

    return read_history(path, source, map)
