"""Link the stored reports and runs, once the talk has given its tests their ids."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from flakymine.core.config import Config
from flakymine.core.incidents import FlakyTest
from flakymine.core.records import digest
from flakymine.core.results import Report, Run
from flakymine.linking.ci import link_results
from flakymine.store.database import Connection, set_setting, setting
from flakymine.store.results import (
    current_records,
    has_records,
    records_digest,
    talk_projects,
    write_results,
)
from flakymine.store.rows import read_rows

_Record = TypeVar("_Record", Report, Run)
_LINKED = "results linked from"


def update_results(db: Connection, config: Config) -> None:
    def renamed(record: _Record) -> _Record:
        is_old = record.repo in config.repo_aliases
        return replace(record, repo=config.present_name(record.repo or "")) if is_old else record

    tests = read_rows(db, "tests", FlakyTest) if has_records(db) else []
    projects = sorted(talk_projects(db))
    # All that linking takes from the talk, so more of it on the same tests costs nothing.
    named = sorted(f"{test.test_id} {test.test} {test.repo} {test.project}" for test in tests)
    basis = digest(setting(db, "version"), records_digest(db), *projects, *named)
    if setting(db, _LINKED) != basis:
        reports, runs = current_records(db)
        reports = [(renamed(report), roster) for report, roster in reports]
        write_results(db, link_results(reports, list(map(renamed, runs)), tests, projects, config))
        set_setting(db, _LINKED, basis)
