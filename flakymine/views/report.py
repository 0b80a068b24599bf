"""The report: one HTML file that needs nothing else."""

from __future__ import annotations

import os
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Literal

from flakymine import __version__
from flakymine.analysis.backlog import last_seen, occurrences
from flakymine.analysis.ci.rates import UnreportedFlake, unreported_flakes
from flakymine.analysis.evidence import with_evidence, with_tests_of_results
from flakymine.analysis.frames import from_frame
from flakymine.analysis.history import History, histories
from flakymine.analysis.scope import SURE, Scope, subject_of
from flakymine.core.periods import EARLIEST
from flakymine.core.records import Problem
from flakymine.store.database import Connection
from flakymine.store.rows import read_rows
from flakymine.views.overview import Overview, Pictures
from flakymine.views.pages import render
from flakymine.views.timeline.strips import Strips

# A timeline takes some 13 KB. This many stay plain text, which other tools can search.
_PACKED_FROM = 300
_MOST_CHARTED_PROJECTS = 8


@dataclass(frozen=True, slots=True)
class _Entry:
    """A row of the list of all tests. It has a twin if hiding the doubtful changes it."""

    history: History
    shown_with: Literal["both", "all", "sure"]
    failures: int
    reruns: int
    last_seen: datetime | None


def report_html(scope: Scope, db: Connection) -> str:
    sure = scope.of_confidence(SURE)
    doubtful = len(scope.active_in_period()) - len(sure.active_in_period())
    scopes = {"all": scope, "sure": sure} if doubtful else {"all": scope}
    # A test whose incident is only doubtful has been reported all the same.
    flakes = from_frame(UnreportedFlake, unreported_flakes(scope, db))
    unreported = [flake for flake in flakes if flake.flaky_since]
    lanes = {name: _histories(one, unreported, db) for name, one in scopes.items()}
    is_mixed = len(scope.compared) > 1
    entries = sorted(
        _entries(lanes["all"], lanes.get("sure", lanes["all"])),
        # Among projects, the most reported tests would be those of the oldest.
        key=lambda e: (
            (is_mixed and e.last_seen) or EARLIEST,
            e.failures,
            len(e.history.incidents),
        ),
        reverse=True,
    )
    script = render("report.js")
    return render(
        "report.html",
        version=__version__,
        projects=scope.compared,
        overviews=list(_overviews(scopes, lanes, unreported)),
        doubtful=doubtful,
        sure=SURE,
        strips=Strips.around(list(lanes["all"].values())),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        entries=entries,
        problems=_without_local_folders(read_rows(db, "problems", Problem)),
        pack=_pack,
        packs_timelines=len(entries) > _PACKED_FROM,
    )


def _histories(
    scope: Scope, unreported: list[UnreportedFlake], db: Connection
) -> dict[str, History]:
    subjects = {*map(subject_of, scope.active_in_period()), *(row.test_id for row in unreported)}
    scope = with_tests_of_results(scope, db)
    lanes = with_evidence(histories(scope, sorted(subjects)), scope, db)
    return {lane.subject: lane for lane in lanes}


def _overviews(
    scopes: dict[str, Scope],
    lanes: dict[str, dict[str, History]],
    unreported: list[UnreportedFlake],
) -> Iterator[tuple[str, str, Overview]]:
    """One for each choice that the page offers, so that the browser never counts anything."""
    pictures = Pictures()
    projects = scopes["all"].compared
    sizes = Counter(incident.project for incident in scopes["all"].incidents)
    largest = sorted(projects, key=lambda name: -sizes[name])[:_MOST_CHARTED_PROJECTS]
    for shown, scope in scopes.items():
        is_mixed = len(projects) > 1
        yield shown, "", Overview(scope, lanes[shown], unreported, pictures, is_mixed)
        parts = scope.split("repo") if is_mixed else {}
        for project in filter(parts.__contains__, projects):
            charts = pictures if project in largest else None
            own = [row for row in unreported if row.repo == project]
            yield shown, project or "-", Overview(parts[project], lanes[shown], own, charts)


def _entries(every: dict[str, History], sure: dict[str, History]) -> Iterator[_Entry]:
    for subject, history in every.items():
        twin = sure.get(subject)
        is_same = twin is not None and twin.incidents == history.incidents
        yield _entry(history, "both" if is_same else "all")
        if twin and not is_same:
            yield _entry(twin, "sure")


def _entry(history: History, shown_with: Literal["both", "all", "sure"]) -> _Entry:
    reruns = sum(step.label == "ci_retrigger" for step in history.steps)
    failures = len(list(occurrences(history.steps)))
    return _Entry(history, shown_with, failures, reruns, last_seen(history.steps))


def _pack(markup: str) -> str:
    return b64encode(zlib.compress(markup.encode())).decode()


def _without_local_folders(problems: list[Problem]) -> list[Problem]:
    """Reports get passed on, and the folders above an archive tell of its owner's machine."""
    files = [Path(problem.source.partition("!")[0]) for problem in problems]
    folders = [file.parent for file in files if file.is_absolute()]
    folders = [folder for folder in folders if folder.drive == folders[0].drive]
    if not folders:
        return problems
    top = os.path.commonpath(folders) + os.sep
    return [replace(problem, source=problem.source.removeprefix(top)) for problem in problems]
