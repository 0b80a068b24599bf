"""One run of the pipeline over a store, doing only what has changed since the last."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from typing import Any, Literal
from uuid import uuid4

from flakymine.core.arguments import check_count, checked_path
from flakymine.core.config import ConfigSource, Rule, checked_repo, load_config
from flakymine.core.errors import FlakymineError
from flakymine.labelling.overrides import checked_rules
from flakymine.pipeline.checkpoints import Checkpoints
from flakymine.pipeline.context import Context
from flakymine.pipeline.ingest import read_files, read_messages, refile
from flakymine.pipeline.joining import join_store
from flakymine.pipeline.labelling import label_changed, label_reached
from flakymine.pipeline.linking import link_projects
from flakymine.pipeline.pool import Pool, rare_collections
from flakymine.pipeline.problems import report_problems
from flakymine.pipeline.reach import within_reach
from flakymine.pipeline.reading import Source, Sources, nothing_read, sort_sources
from flakymine.pipeline.results import update_results
from flakymine.pipeline.settings import is_new_job, recall_job
from flakymine.store import copies, inputs
from flakymine.store.activity import count_activity
from flakymine.store.database import Database, TemporaryDatabase, set_setting, setting
from flakymine.store.inferences import infer
from flakymine.store.results import has_records
from flakymine.store.threads import drop_irrelevant


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The arguments of `mine`, as a user gave them."""

    store: str | PathLike[str] | None = None
    repo: str | None = None
    config: ConfigSource = None
    rules: Rule | Iterable[Rule] | None = None
    keep: Literal["all", "relevant"] | None = None
    workers: int | None = None
    executor: Any = None
    strict: bool = False
    progress: bool | None = None


def run_stages(context: Context, sources: Sources, repo: str | None) -> None:
    """read -> merge -> extract -> predict -> label -> link -> store"""
    db = context.db
    if not read(context, sources, repo):  # Raw files -> copies of messages, filed by thread.
        return
    label_changed(context)  # Merge each thread's copies, extract facts, predict in batches.
    reach = within_reach(db)  # The threads that may be part of an incident.
    label_reached(context, reach)
    if context.is_dropping:
        drop_irrelevant(db, reach)
    inferred = infer(db)  # Repositories of Jira projects and lists, dates of undated comments.
    count_activity(db)  # Each project's counts, and its "now".
    link_projects(context, reach, inferred)  # Label in the light of other threads, and link.
    update_results(db, context.job.config)  # Test results, under the ids that the talk gave.
    report_problems(context, reach)
    set_setting(db, "revision", uuid4().hex)  # Tells an open study to read its tables anew.


def read(context: Context, sources: Sources, repo: str | None) -> bool:
    """Bring the sources into the store. Returns whether there is anything to work out again."""
    db = context.db
    is_new = [read_files(context, sources.files, repo), bool(sources.streams)]
    is_new += [join_store(context, store, repo) for store in sources.stores]
    if sources.streams:
        read_messages(context, chain.from_iterable(sources.streams), repo)
    if not (copies.has_copies(db) or has_records(db)):
        raise nothing_read(inputs.all_problems(db))
    refile(context)
    if is_new_job(db, context.job, context.is_dropping):
        copies.mark_all_changed(db)
    elif not (any(is_new) or copies.count_changed(db)):
        context.check(inputs.problems_of(db, None))
        return False
    inputs.forget_problems(db, None)
    return True


def run(given: Iterable[Source], options: Options) -> Database | TemporaryDatabase:
    """Check the arguments, and run the stages in one transaction."""
    _check(options)
    sources = sort_sources(given)
    repo = None if options.repo is None else checked_repo(options.repo)
    config = None if options.config is None else load_config(options.config)
    rules = None if options.rules is None else checked_rules(options.rules)
    database: Database | TemporaryDatabase
    if options.store is None:
        database, checkpoints = TemporaryDatabase(), None
    else:
        database = Database(checked_path(options.store, "store"))
        checkpoints = Checkpoints(database.path)
        sources.stores = [other for other in sources.stores if not database.is_same(other)]
    with database.writing() as db, rare_collections():
        job = recall_job(db, config, rules, sources.stores)
        keep = options.keep or setting(db, "keep") or "all"
        set_setting(db, "keep", keep)
        with Pool(job, options.workers, options.executor, checkpoints) as pool:
            context = Context(db, pool, keep == "relevant", options.strict, options.progress)
            run_stages(context, sources, repo)
    if checkpoints and isinstance(database, Database):
        checkpoints.clear()
        database.compact()
    return database


def _check(options: Options) -> None:
    if options.keep not in (None, "all", "relevant"):
        raise FlakymineError(f"keep must be 'all' or 'relevant', not {options.keep!r}")
    if options.workers is not None:
        check_count("workers", options.workers, least=1)
    if options.executor is not None and not hasattr(options.executor, "submit"):
        raise FlakymineError("executor must be a concurrent.futures.Executor or a Dask client")
