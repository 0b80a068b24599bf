"""`mine` and `load`: the way from raw input to a study."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from os import PathLike
from typing import TYPE_CHECKING, Literal

from flakymine.core.arguments import checked_path
from flakymine.core.config import ConfigSource, Rule
from flakymine.store.opening import open_store
from flakymine.study import Study

if TYPE_CHECKING:
    from distributed import Client

    from flakymine.pipeline.reading import Source


def mine(
    *sources: Source,
    store: str | PathLike[str] | None = None,
    repo: str | None = None,
    config: ConfigSource = None,
    rules: Rule | Iterable[Rule] | None = None,
    keep: Literal["all", "relevant"] | None = None,
    workers: int | None = None,
    executor: Executor | Client | None = None,
    strict: bool = False,
    progress: bool | None = None,
) -> Study:
    """Read archives, label their messages and link them into incidents.

    Args:
        sources: Files, folders, globs, git clones, `Message`s, DataFrames of messages, other
            studies and stores, or iterables of these.
        store: An SQLite file to add to. Unchanged files are not read again.
        repo: The repository, as `owner/name`, of input that names none.
        config: A TOML file, or a mapping of the same shape. A store remembers the last one given.
        rules: Functions that take a `Message` and return a label, several, or None. A store that
            was mined with rules needs them again; `[]` drops them.
        keep: `"relevant"` stores only the threads that bear on flakiness or re-runs, and counts
            the rest. A store remembers this too.
        workers: How many processes to use. By default all cores, once the input is large enough.
        executor: Any `concurrent.futures.Executor`, or a Dask client, to do the work instead.
        strict: Raise at the first thing that cannot be read, instead of listing it in `problems`.
        progress: Whether to show progress. By default only on a terminal or in a notebook.
    """
    from flakymine.pipeline.run import Options, run

    options = Options(
        store=store,
        repo=repo,
        config=config,
        rules=rules,
        keep=keep,
        workers=workers,
        executor=executor,
        strict=strict,
        progress=progress,
    )
    return Study(run(sources, options))


def load(store: str | PathLike[str]) -> Study:
    """Open a store or a bundle, without changing it. Each table is read when first asked for."""
    database = open_store(checked_path(store, "the store"))
    with database.reading():
        return Study(database)
