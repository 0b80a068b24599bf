"""Link the stored reports and runs, once the talk has given its tests their ids."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from flakymine.core.config import Config
from flakymine.core.incidents import FlakyTest
from flakymine.core.results import Report, Run
from flakymine.linking.ci import link_results
from flakymine.store.results import current_records, talk_projects, write_results
from flakymine.store.rows import read_rows

if TYPE_CHECKING:
    from flakymine.store.database import Connection

_Record = TypeVar("_Record", Report, Run)


def update_results(db: Connection, config: Config) -> None:
    def renamed(record: _Record) -> _Record:
        is_old = record.repo in config.repo_aliases
        return replace(record, repo=config.present_name(record.repo or "")) if is_old else record

    reports, runs = current_records(db)
    reports = [(renamed(report), roster) for report, roster in reports]
    tests = read_rows(db, "tests", FlakyTest) if reports else []
    linked = link_results(reports, list(map(renamed, runs)), tests, talk_projects(db), config)
    write_results(db, linked)
