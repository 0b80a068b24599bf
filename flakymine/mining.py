"""`mine` and `load`: the way from raw input to a study."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from os import PathLike
from typing import TYPE_CHECKING, Literal

from flakymine.core.arguments import check_count, checked_path
from flakymine.core.config import ConfigSource, Rule, checked_repo, load_config
from flakymine.core.errors import FlakymineError
from flakymine.store.database import Database, TemporaryDatabase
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
    # Not loaded by those who only open a store.
    from flakymine.labelling.overrides import checked_rules
    from flakymine.pipeline.checkpoints import Checkpoints
    from flakymine.pipeline.context import Context
    from flakymine.pipeline.pool import Pool
    from flakymine.pipeline.reading import sort_sources
    from flakymine.pipeline.run import run_stages
    from flakymine.pipeline.settings import recall_job, recall_keep

    _check(keep, workers, executor)
    given = sort_sources(sources)
    repo = None if repo is None else checked_repo(repo)
    own_config = None if config is None else load_config(config)
    own_rules = None if rules is None else checked_rules(rules)
    file = None if store is None else Database(checked_path(store, "store"))
    checkpoints = Checkpoints(file.path) if file else None
    given.stores = [other for other in given.stores if not (file and file.is_same(other))]
    database = file or TemporaryDatabase()
    with database.writing() as db:
        job = recall_job(db, own_config, own_rules, given.stores)
        is_dropping = recall_keep(db, keep) == "relevant"
        with Pool(job, workers, executor, checkpoints) as pool:
            run_stages(Context(db, pool, is_dropping, strict, progress), given, repo)
    if file and checkpoints:
        checkpoints.clear()
        file.compact()
    return Study(database)


def load(store: str | PathLike[str]) -> Study:
    """Open a store or a bundle, without changing it. Each table is read when first asked for."""
    database = open_store(checked_path(store, "the store"))
    with database.reading():
        return Study(database)


def _check(keep: object, workers: object, executor: object) -> None:
    if keep not in (None, "all", "relevant"):
        raise FlakymineError(f"keep must be 'all' or 'relevant', not {keep!r}")
    if workers is not None:
        check_count("workers", workers, least=1)
    if executor is not None and not hasattr(executor, "submit"):
        raise FlakymineError("executor must be a concurrent.futures.Executor or a Dask client")
