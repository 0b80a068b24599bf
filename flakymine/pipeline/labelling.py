"""Merge each changed thread, extract its facts and score it, a batch of threads at a time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from operator import or_

from flakymine.core.config import Config
from flakymine.core.records import Message
from flakymine.labelling import Bearing, Note, corrections_of, read_threads
from flakymine.merging.copies import Act
from flakymine.merging.filing import in_thread
from flakymine.merging.projects import cited_projects
from flakymine.merging.thread import merge_thread
from flakymine.pipeline.context import Context
from flakymine.pipeline.ingest import restore
from flakymine.pipeline.job import Job
from flakymine.pipeline.pool import batched
from flakymine.pipeline.reach import links_of
from flakymine.store import copies, threads
from flakymine.store.copies import StoredThread, Version
from flakymine.store.threads import ThreadRows
from flakymine.store.values import Row

_Copy = tuple[Message, str | None]
"""A message as it was read, and the `repo=` that it was read with."""

# Packed, which is about a fifth of the text.
TASK_BYTES = 200_000
_WORTH_WORKERS_TASKS = 8


def label_changed(context: Context) -> None:
    db = context.db
    copies.gather_threads(db)
    restore(context)
    threads.forget_threads(db)
    _label(context, copies.changed_keys(db), copies.count_changed(db), context.is_dropping)


def label_reached(context: Context, reach: set[str]) -> None:
    """Linking needs more of the threads that it sees together: their messages, and all facts."""
    db = context.db
    dropped = threads.dropped_threads(db, reach if context.is_dropping else None)
    # What has fallen out of reach must be as a fresh run would have it.
    if again := sorted((threads.deepened(db) - reach).union(dropped)):
        copies.mark_changed(db, again)
        restore(context, again)
        threads.forget_threads(db, again)
        _label(context, again, len(again), is_dropping=False)
    keys = threads.not_read_whole(db, reach)
    with context.bar("Following references", len(keys), " threads") as bar:
        for _, rows in context.pool.map(read_whole, _tasks(context, keys), list[Row]):
            threads.save_notes(db, rows)
            bar.update(len(rows))


def label_threads(job: Job, batch: Sequence[StoredThread]) -> ThreadRows:
    """A worker's task: merge -> extract -> predict."""
    read = {key: _distinct(versions) for key, versions in batch}
    merged = [_merged(job, key, found) for key, found in read.items()]
    labelled = _noted(job, merged, whole=False)
    rows = ThreadRows(keys=list(read))
    for key, acts, (bearing, notes) in zip(read, merged, labelled, strict=True):
        rows.add(key, acts, notes, bearing)
        rows.links += ((key, *link) for link in links_of(notes, bearing) if link[0] != key)
        rows.citations += ((key, *cited) for cited in _citations(job.config, read[key], acts))
    return rows


def read_whole(job: Job, batch: Sequence[StoredThread]) -> list[Row]:
    """A worker's task: the facts also of those messages that did not pass the gate."""
    merged = [_merged(job, key, _distinct(versions)) for key, versions in batch]
    noted = zip(batch, _noted(job, merged, whole=True), strict=True)
    return [threads.notes_row(key, notes, "deepened") for (key, _), (_, notes) in noted]


def _label(context: Context, keys: Iterable[str], total: int, is_dropping: bool) -> None:
    with context.bar("Labelling", total, " threads") as bar:
        for _, rows in context.pool.map(label_threads, _tasks(context, keys), ThreadRows):
            threads.save_threads(context.db, rows, is_dropping)
            bar.update(len(rows.keys))


def _tasks(context: Context, keys: Iterable[str]) -> Iterator[list[StoredThread]]:
    stored = copies.stored_threads(context.db, keys)
    tasks = batched(stored, lambda one: sum(len(each.messages) for each in one[1]), TASK_BYTES)
    first = list(islice(tasks, _WORTH_WORKERS_TASKS))
    if first:
        context.pool.start_if(len(first) == _WORTH_WORKERS_TASKS)
    return chain(first, tasks)


def _distinct(versions: Sequence[Version]) -> list[_Copy]:
    """A copy that a file holds twice is two, but not one that came here by two ways."""
    by_origin: defaultdict[bytes | None, list[_Copy]] = defaultdict(list)
    for origin, repo, packed in versions:
        by_origin[origin] += [(message, repo) for message in copies.unpack(packed)]
    if len(by_origin) == 1 and None not in by_origin:
        return by_origin.popitem()[1]
    counts = (Counter(found if origin else set(found)) for origin, found in by_origin.items())
    return list(reduce(or_, counts).elements())


def _merged(job: Job, key: str, found: Iterable[_Copy]) -> list[Act]:
    return merge_thread(in_thread(key, (job.renamed(*each) for each in found)))


def _noted(
    job: Job, merged: Sequence[Sequence[Act]], *, whole: bool
) -> list[tuple[Bearing, list[Note]]]:
    by_id = [{act.id: act.message for act in acts} for acts in merged]
    return read_threads(by_id, job.config, job.rules, whole=whole)


def _citations(
    config: Config, found: Sequence[_Copy], acts: Sequence[Act]
) -> set[tuple[str, str, str]]:
    """The projects that the thread's changes cite, and the settings that apply to it."""
    cited = {
        ("title" if in_title else "text", project, act.message.repo or "")
        for act in acts
        for project, in_title in cited_projects(act.message)
    }
    used: set[str] = set()
    if config.corrections:
        find = corrections_of(config).find
        used.update(one.message for act in acts if (one := find(act.message, act.id)))
    for message, repo in found if config.repo_aliases or config.projects else ():
        named = [message.repo or repo, *(reference.repo for reference in message.references)]
        text = message.body.lower()
        used.update(old for old in config.repo_aliases if old in named or old in text)
        used.update({(message.project or "").lower()} & config.projects.keys())
    return cited | {("setting", name, "") for name in used}
