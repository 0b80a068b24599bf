"""Link each project on the executor, and only those in which something has changed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import msgspec

from flakymine.core.records import Problem, digest
from flakymine.labelling import Bearing, Note
from flakymine.linking import link
from flakymine.merging.copies import EARLIEST
from flakymine.merging.projects import loose_project
from flakymine.pipeline.context import Context
from flakymine.pipeline.job import Job
from flakymine.pipeline.pool import batched
from flakymine.pipeline.reach import FIRM
from flakymine.store import incidents, inputs, threads
from flakymine.store.activity import project_ends
from flakymine.store.database import Connection
from flakymine.store.incidents import LinkedRows, ThreadSize
from flakymine.store.inferences import Dates, Inferences

# Projects that cite each other are linked together, up to the larger of these sizes.
MOST_MESSAGES_TOGETHER = 50_000
_TIMES_THE_LARGEST_PROJECT = 4
_TASK_MESSAGES = 2000


class Unit(NamedTuple):
    """Threads that are linked together, with what linking knows of their projects."""

    keys: list[str]
    messages: int
    now: dict[str, datetime]
    checkouts: dict[str, bytes]


class _Task(NamedTuple):
    name: str
    unit: Unit
    notes: list[bytes]
    repos: dict[str, str]
    dates: Dates


def link_projects(context: Context, reach: set[str], inferred: Inferences) -> None:
    db = context.db
    units = {f"unit {digest(*unit)}": unit for unit in _units(context, reach)}
    kept = incidents.keep_units(db, {name: len(unit.keys) for name, unit in units.items()})
    waiting = (
        _Task(
            name,
            unit,
            threads.packed_notes(db, unit.keys),
            inferred.repos,
            {id: time for key in unit.keys for id, time in inferred.dates.get(key, {}).items()},
        )
        for name, unit in units.items()
        if name not in kept
    )
    tasks = batched(waiting, lambda task: task.unit.messages, _TASK_MESSAGES)
    with context.bar("Linking", len(units) - len(kept), " parts") as bar:
        for batch, answers in context.pool.map(link_units, tasks, list[LinkedRows]):
            for task, rows in zip(batch, answers, strict=True):
                incidents.save_unit(db, task.name, task.unit.keys, rows)
            bar.update(len(batch))
    incidents.unlabel_unlinked(db)


def link_units(job: Job, tasks: Sequence[_Task]) -> list[LinkedRows]:
    """A worker's task: label -> link."""
    answers = []
    for task in tasks:
        unpacked = map(threads.unpack_notes, task.notes)
        notes = [[_with_inferences(note, task) for note in thread] for thread in unpacked]
        tips = [
            replace(inputs.unpack_checkout(packed), repo=repo or None)
            for repo, packed in task.unit.checkouts.items()
        ]
        linked = link(notes, job.config, now=task.unit.now, checkouts=tips)
        answers.append(LinkedRows.of(linked))
    return answers


def _with_inferences(note: Note, task: _Task) -> Note:
    message = note.message
    if repo := task.repos.get(loose_project(message) or ""):
        message = msgspec.structs.replace(message, repo=repo)
    if note.id in task.dates:
        time = task.dates[note.id]
        precision = "estimated" if time else "unknown"
        message = msgspec.structs.replace(message, created_at=time, date_precision=precision)
    return note if message is note.message else note._replace(message=message)


def _units(context: Context, reach: set[str]) -> Iterator[Unit]:
    db = context.db
    now, checkouts = project_ends(db), _checkouts(context)
    reached = list(incidents.thread_sizes(db, reach))
    group_of = _group_projects(context, reached)
    groups = defaultdict(list)
    for thread in reached:
        groups[group_of[thread.project]].append(thread)
    for group in groups.values():
        projects = sorted({thread.project for thread in group})
        yield _unit(
            group,
            {project: now[project] for project in projects if project in now},
            {project: checkouts[project] for project in projects if project in checkouts},
        )
    # Threads of mere re-runs need no others. By month, a refresh leaves most of them linked.
    months = defaultdict(list)
    for thread in incidents.thread_sizes(db, threads.with_bearing(db, Bearing.RERUNS) - reach):
        months[thread.project, thread.month].append(thread)
    yield from (_unit(month, {}, {}) for month in months.values())


def _unit(
    group: Sequence[ThreadSize], now: dict[str, datetime], checkouts: dict[str, bytes]
) -> Unit:
    return Unit([one.key for one in group], sum(one.messages for one in group), now, checkouts)


def _checkouts(context: Context) -> dict[str, bytes]:
    """Of several clones of a repository, the one that has got furthest."""
    found = []
    for default, packed in inputs.checkouts(context.db):
        tip = inputs.unpack_checkout(packed)
        repo = context.job.config.present_name(tip.repo or default or "")
        found.append((tip.committed_at or EARLIEST, tip.commit, repo, packed))
    return {repo: packed for *_, repo, packed in sorted(found)}


def _group_projects(context: Context, reached: Sequence[ThreadSize]) -> dict[str, str]:
    """Each project's group. The limit keeps a whole foundation from becoming one."""
    sizes: Counter[str] = Counter()
    for thread in reached:
        sizes[thread.project] += thread.messages
    limit = max(MOST_MESSAGES_TOGETHER, _TIMES_THE_LARGEST_PROJECT * max(sizes.values(), default=0))
    group_of = {project: project for project in sizes}
    pairs = _citing_projects(context.db, {thread.key: thread.project for thread in reached})
    for one, other in sorted(pairs, key=lambda pair: (-pairs[pair][1], -pairs[pair][0], pair)):
        first, second = group_of[one], group_of[other]
        if first != second and sizes[first] + sizes[second] <= limit:
            sizes[first] += sizes[second]
            group_of |= {project: first for project, old in group_of.items() if old == second}
        elif first != second and pairs[one, other][1]:
            reason = f"links with {other} are not followed: they join too many projects at once"
            inputs.add_problems(context.db, None, [Problem(one or "the input", None, reason)])
    return group_of


def _citing_projects(
    db: Connection, project_of: Mapping[str, str]
) -> dict[tuple[str, str], list[int]]:
    """For two projects: how many targets they firmly share, and how often one cites the other."""
    pairs: defaultdict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0])
    sharing = defaultdict(set)
    for key, target, strength in threads.links_from(db, project_of):
        project = project_of[key]
        if project_of.get(target, project) != project:
            one, other = sorted((project, project_of[target]))
            pairs[one, other][1] += 1 + strength
        elif strength == FIRM and target not in project_of:
            sharing[target].add(project)
    for first, *others in map(sorted, sharing.values()):
        for other in others:
            pairs[first, other][0] += 1
    return pairs
