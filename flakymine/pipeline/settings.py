"""What a store remembers of the arguments of `mine`."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec

from flakymine.core.config import Config, Rule, joined_configs
from flakymine.core.errors import FlakymineError
from flakymine.core.records import digest
from flakymine.pipeline.job import Job
from flakymine.pipeline.joining import store_name
from flakymine.store.bundle import check_model, made_with
from flakymine.store.database import (
    Connection,
    Database,
    TemporaryDatabase,
    set_setting,
    setting,
    settings,
)
from flakymine.store.inputs import IN_MEMORY

_JOINED = "config of "


def recall_job(
    db: Connection,
    config: Config | None,
    rules: tuple[Rule, ...] | None,
    stores: Sequence[Database | TemporaryDatabase],
) -> Job:
    """The job of this run, from its arguments, the store's last, and those of joined stores."""
    # Format 1 joined no stores, so its one configuration is its own.
    own = msgspec.json.encode(config).decode() if config else setting(db, "own config")
    own = own or ("" if settings(db, _JOINED) else setting(db, "config") or "")
    earlier_rules = _rules_of(db)
    for store in stores:
        with store.reading() as other:
            theirs, name = setting(other, "config") or "{}", store_name(store)
            set_setting(db, _JOINED + (digest(theirs) if name == IN_MEMORY else name), theirs)
            earlier_rules += _rules_of(other)
    if rules is None and earlier_rules:
        raise FlakymineError(
            f"the study was mined with rules ({', '.join(earlier_rules)}), and their "
            "labels would be lost: pass them again, or drop them with rules=[] (--drop-rules)"
        )
    joined = [_decoded(text) for text in settings(db, _JOINED).values()]
    job = Job(joined_configs(joined, _decoded(own) if own else None), rules or ())
    for store in stores if not (own and _decoded(own).model) else ():
        with store.reading() as other:
            check_model(other, job.config.model)
    set_setting(db, "own config", own)
    set_setting(db, "config", msgspec.json.encode(job.config).decode())
    return job


def recall_keep(db: Connection, keep: str | None) -> str:
    keep = keep or setting(db, "keep") or "all"
    set_setting(db, "keep", keep)
    return keep


def is_new_job(db: Connection, job: Job, is_dropping: bool) -> bool:
    """Whether the store was last labelled otherwise. It now remembers this job instead."""
    version = f"{job.version} {is_dropping}"
    if setting(db, "version") == version:
        return False
    names = (getattr(rule, "__name__", type(rule).__name__) for rule in job.rules)
    set_setting(db, "version", version)
    set_setting(db, "made_with", made_with(job.config, names))
    return True


def _rules_of(db: Connection) -> list[str]:
    # All that is known of format 1 is the names of the rules that gave an event.
    made = setting(db, "made_with") or setting(db, "made_with in format 1") or "{}"
    return list(msgspec.json.decode(made).get("rules", ()))


def _decoded(text: str) -> Config:
    return msgspec.json.decode(text, type=Config)
