"""What would otherwise go wrong in silence, and shows only in the study as a whole."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator

from flakymine.core.config import Config
from flakymine.core.records import Problem
from flakymine.pipeline.context import Context
from flakymine.store import threads
from flakymine.store.database import Connection
from flakymine.store.incidents import is_in_results, tests_by_message
from flakymine.testnames import parse_name

_THREADS_NAMED = 5


def report_problems(context: Context, reach: set[str]) -> None:
    db = context.db
    missing = threads.files_of_dropped(db, threads.dropped_threads(db, reach))
    context.report(
        [
            *_idle_settings(db, context.job.config),
            *_by_file(
                missing, "is gone or changed, so dropped messages that now matter are missing"
            ),
            *_by_file(
                threads.namesakes(db),
                "names no repository (mine it with repo=), and another thread has the same number",
            ),
        ]
    )


def _by_file(found: Iterable[tuple[str | bytes, str]], reason: str) -> Iterator[Problem]:
    by_path = defaultdict(list)
    for path, key in found:
        by_path[os.fsencode(path).decode(errors="backslashreplace")].append(key)
    for path, keys in by_path.items():
        rest = f" and {len(keys) - _THREADS_NAMED:,} more" if len(keys) > _THREADS_NAMED else ""
        yield Problem(path, None, f"{reason}: {', '.join(sorted(keys)[:_THREADS_NAMED])}{rest}")


def _idle_settings(db: Connection, config: Config) -> Iterator[Problem]:
    """A mistyped id or name would do nothing."""
    used = {name for kind, name, _ in threads.citations(db) if kind == "setting"}
    # Each step of a chain of renames leads to the same name.
    renamed = {config.repo_aliases[old] for old in used & config.repo_aliases.keys()}
    used |= {old for old, new in config.repo_aliases.items() if new in renamed}
    for what, names in (
        ("correction", [correction.message for correction in config.corrections]),
        ("alias", config.repo_aliases),
        ("project", config.projects),
    ):
        reason = f"the {what} applies to no message"
        yield from (Problem("configuration", name, reason) for name in names if name not in used)
    verdicts = {one.message: one.incidents for one in config.corrections if one.incidents}
    tests = tests_by_message(db, verdicts) if verdicts else {}
    for message in sorted(verdicts.keys() & tests.keys()):
        for test in (one.test for one in verdicts[message] if one.test not in tests[message]):
            reason = f"the correction is for {test or 'no test'}, and no incident of the message is"
            yield Problem("configuration", message, reason)
    for old in config.test_aliases:
        if old not in used and not ((name := parse_name(old)) and is_in_results(db, name.name)):
            yield Problem("configuration", old, "the alias applies to no test that was found")
