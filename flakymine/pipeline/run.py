"""One run of the pipeline over a store, doing only what its changes call for."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from flakymine.core.config import Config, Rule
from flakymine.core.records import Problem
from flakymine.pipeline.dropping import drop_irrelevant, dropped_but_needed, restore
from flakymine.pipeline.intake import take_inputs, take_streams
from flakymine.pipeline.job import Job
from flakymine.pipeline.pool import Pool, rare_collections
from flakymine.pipeline.reach import within_reach
from flakymine.pipeline.reading import Sources, nothing_read
from flakymine.pipeline.relinking import relink
from flakymine.pipeline.settling import note_missing, refile_copies, settle, unsettle_all
from flakymine.pipeline.workspace import Workspace
from flakymine.store.activity import count_activity
from flakymine.store.database import set_setting, setting

COPIES_BETWEEN_DROPS = 200_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """The arguments of `mine`. None means: as the store has it."""

    sources: Sources
    repo: str | None
    config: Config | None
    rules: tuple[Rule, ...]
    keep: str | None
    strict: bool
    progress: bool | None
    is_kept: bool


def update_store(db: sqlite3.Connection, request: Request, pool: Pool) -> bool:
    """Returns whether the run dropped more messages than the store now holds."""
    config = request.config or msgspec.json.decode(setting(db, "config") or "{}", type=Config)
    job = Job(config, request.rules)
    space = Workspace(db, job, pool, request.progress, request.strict)
    keep = request.keep or setting(db, "keep") or "all"
    _changes(space, "config", msgspec.json.encode(config).decode())
    _changes(space, "keep", keep)
    is_dropping = keep == "relevant"
    with rare_collections():
        if _changes(space, "naming", job.naming_version()):
            refile_copies(space)
        if _changes(space, "labelling", job.labelling_version()):
            unsettle_all(space)
            # Under other rules, any dropped thread might matter.
            everything = dropped_but_needed(space, None)
            _drain(space, restore(space, everything, every_thread=True), is_dropping)
        inputs = take_inputs(space, request.sources.inputs, request.repo, is_kept=request.is_kept)
        _drain(space, inputs, is_dropping)
        take_streams(space, request.sources.streams, request.repo)
        _require_messages(space)
        if space.is_changed:
            _conclude(space, is_dropping)
            set_setting(db, "revision", str(int(setting(db, "revision") or 0) + 1))
    return space.dropped > 0 and space.dropped > space.column("SELECT count(*) FROM messages")[0]


def _conclude(space: Workspace, is_dropping: bool) -> None:
    settle(space)
    reached = within_reach(space)
    if needed := dropped_but_needed(space, reached if is_dropping else None):
        _drain(space, restore(space, needed, every_thread=False), is_dropping=False)
        settle(space)
        reached = within_reach(space)
    note_missing(space, reached)
    relink(space, reached)
    if is_dropping:
        drop_irrelevant(space, reached)
        count_activity(space.db)


def _drain(space: Workspace, batch_sizes: Iterable[int], is_dropping: bool) -> None:
    """Let the reading run. When dropping, stop now and then, so that the store stays small."""
    held = 0
    for size in batch_sizes:
        held += size
        if is_dropping and held >= COPIES_BETWEEN_DROPS:
            settle(space)
            drop_irrelevant(space, within_reach(space))
            held = 0


def _changes(space: Workspace, name: str, value: str) -> bool:
    if setting(space.db, name) == value:
        return False
    set_setting(space.db, name, value)
    space.is_changed = True
    return True


def _require_messages(space: Workspace) -> None:
    has_messages = space.column("SELECT 1 FROM _copies UNION ALL SELECT 1 FROM _dropped LIMIT 1")
    if not has_messages:
        rows = space.db.execute("SELECT DISTINCT source, position, reason FROM problems")
        raise nothing_read([Problem(*row) for row in rows])
