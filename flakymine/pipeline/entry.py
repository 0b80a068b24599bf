"""`mine` and `load`: the way from raw input to a study."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from flakymine.core.config import ConfigSource, Rule, checked_repo, load_config
from flakymine.core.errors import FlakymineError
from flakymine.store.database import Database, TemporaryDatabase
from flakymine.study import Study

if TYPE_CHECKING:
    from distributed import Client

    from flakymine.pipeline.reading import Source


def mine(
    *sources: Source,
    store: str | PathLike[str] | None = None,
    repo: str | None = None,
    config: ConfigSource = None,
    rules: Rule | Iterable[Rule] = (),
    keep: Literal["all", "relevant"] | None = None,
    workers: int | None = None,
    executor: Executor | Client | None = None,
    strict: bool = False,
    progress: bool | None = None,
) -> Study:
    """Read archives, label their messages and link them into incidents.

    Args:
        sources: Files, folders, globs, git clones, `Message`s, or iterables of these.
        store: An SQLite file to add to. Unchanged files are not read again.
        repo: The repository, as `owner/name`, of input that names none.
        config: A TOML file, or a mapping of the same shape. A store remembers the last one given.
        rules: Functions that take a `Message` and return a label, several, or None.
        keep: `"relevant"` stores only the threads that bear on flakiness or re-runs, and counts
            the rest. A store remembers this too.
        workers: How many processes to use. By default all cores, once the input is large enough.
        executor: Any `concurrent.futures.Executor`, or a Dask client, to do the work instead.
        strict: Raise at the first thing that cannot be read, instead of listing it in `problems`.
        progress: Whether to show progress. By default only on a terminal or in a notebook.
    """
    from flakymine.pipeline.job import checked_rules
    from flakymine.pipeline.pool import Pool
    from flakymine.pipeline.reading import sort_sources
    from flakymine.pipeline.run import Request, update_store

    if keep not in (None, "all", "relevant"):
        raise FlakymineError(f"keep must be 'all' or 'relevant', not {keep!r}")
    request = Request(
        sources=sort_sources(sources),
        repo=None if repo is None else checked_repo(repo),
        config=None if config is None else load_config(config),
        rules=checked_rules(rules),
        keep=keep,
        strict=strict,
        progress=progress,
        is_kept=store is not None,
    )
    database = TemporaryDatabase() if store is None else Database(Path(store))
    with Pool(workers, executor) as pool, database.writing() as db:
        is_mostly_gaps = update_store(db, request, pool)
    if is_mostly_gaps and isinstance(database, Database):
        database.compact()
    return Study(database)


def load(store: str | PathLike[str]) -> Study:
    """Open a study that `mine` stored. Its tables are read when they are first asked for."""
    database = Database(Path(store))
    with database.reading():
        return Study(database)
