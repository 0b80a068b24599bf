"""One run of the pipeline over a store, doing only what has changed since the last."""

from __future__ import annotations

from itertools import chain
from uuid import uuid4

from flakymine.pipeline.context import Context
from flakymine.pipeline.ingest import read_files, read_messages, refile
from flakymine.pipeline.joining import join_store
from flakymine.pipeline.labelling import label_changed, label_reached
from flakymine.pipeline.linking import link_projects
from flakymine.pipeline.problems import report_problems
from flakymine.pipeline.reach import within_reach
from flakymine.pipeline.reading import Sources, nothing_read
from flakymine.pipeline.results import update_results
from flakymine.pipeline.settings import is_new_job
from flakymine.store import copies, inputs
from flakymine.store.activity import count_activity
from flakymine.store.database import set_setting
from flakymine.store.inferences import infer
from flakymine.store.results import has_records
from flakymine.store.threads import drop_irrelevant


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
