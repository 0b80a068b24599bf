"""The report: one HTML file that needs nothing else."""

from __future__ import annotations

import os
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Literal

from flakymine import __version__
from flakymine.analysis.backlog import last_seen, occurrences
from flakymine.analysis.history import History
from flakymine.analysis.scope import SURE, Scope
from flakymine.core.periods import EARLIEST
from flakymine.core.records import Problem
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


def report_html(
    scope: Scope, histories_of: Callable[[Scope], list[History]], problems: list[Problem]
) -> str:
    sure = scope.of_confidence(SURE)
    doubtful = len(scope.active_in_period()) - len(sure.active_in_period())
    scopes = {"all": scope, "sure": sure} if doubtful else {"all": scope}
    histories = {name: {h.subject: h for h in histories_of(one)} for name, one in scopes.items()}
    is_mixed = len(scope.compared) > 1
    entries = sorted(
        _entries(histories["all"], histories.get("sure", histories["all"])),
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
        overviews=list(_overviews(scopes, histories)),
        doubtful=doubtful,
        sure=SURE,
        strips=Strips.around(list(histories["all"].values())),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        entries=entries,
        problems=_without_local_folders(problems),
        pack=_pack,
        packs_timelines=len(entries) > _PACKED_FROM,
    )


def _overviews(
    scopes: dict[str, Scope], histories: dict[str, dict[str, History]]
) -> Iterator[tuple[str, str, Overview]]:
    """One for each choice that the page offers, so that the browser never counts anything."""
    pictures = Pictures()
    projects = scopes["all"].compared
    sizes = Counter(incident.project for incident in scopes["all"].incidents)
    largest = sorted(projects, key=lambda name: -sizes[name])[:_MOST_CHARTED_PROJECTS]
    for shown, scope in scopes.items():
        is_mixed = len(projects) > 1
        yield shown, "", Overview(scope, histories[shown], pictures, is_mixed)
        parts = scope.split("repo") if is_mixed else {}
        for project in filter(parts.__contains__, projects):
            charts = pictures if project in largest else None
            yield shown, project or "-", Overview(parts[project], histories[shown], charts)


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
