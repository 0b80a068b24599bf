"""The report: one HTML file that needs nothing else."""

from __future__ import annotations

import os
import zlib
from base64 import b64encode
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine import __version__
from flakymine.analysis import backlog, patterns, quality, reruns, survival, trends
from flakymine.analysis.closable import Closable, closable_issues
from flakymine.analysis.frames import from_frame
from flakymine.analysis.history import History
from flakymine.analysis.scope import Scope
from flakymine.core.periods import LATEST, add_months
from flakymine.core.records import Problem
from flakymine.views.charts import draw_chart
from flakymine.views.findings import FINDINGS
from flakymine.views.pages import render
from flakymine.views.timeline.strips import Strips

if TYPE_CHECKING:
    import pandas as pd

# Narrow enough for two side by side, and for one to be read on a phone.
_CHART_INCHES = 5.2
_YEARLY_FROM_MONTHS = 48
# A timeline takes some 13 KB. This many stay plain text, which other tools can search.
_PACKED_FROM = 300


@dataclass(frozen=True, slots=True)
class _Picture:
    title: str
    finding: str
    svg_base64: str


@dataclass(frozen=True, slots=True)
class _Entry:
    history: History
    reports: int
    reruns: int
    last_seen: datetime | None


def report_html(scope: Scope, histories: list[History], problems: pd.DataFrame) -> str:
    entries = sorted(
        map(_entry, histories),
        key=lambda e: (-e.reports, -len(e.history.incidents), e.history.test is None),
    )
    months = trends.message_volume(scope, "month")
    tail = trends.tail_start(scope)
    script = render("report.js")
    return render(
        "report.html",
        version=__version__,
        repos=[*scope.repos, *scope.projects],
        since=min(months, default=None),
        until=scope.end,
        last_full_month=None if tail == LATEST else add_months(tail, -1),
        strips=Strips.around(histories),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        recent_days=backlog.RECENT_DAYS,
        to_fix=from_frame(backlog.Priority, backlog.to_fix(scope)),
        disabled=from_frame(backlog.DisabledTest, backlog.disabled_tests(scope)),
        closable=from_frame(Closable, closable_issues(scope)),
        pictures=_pictures(scope, long=sum(month < tail for month in months) > _YEARLY_FROM_MONTHS),
        entries=entries,
        histories={history.subject: history for history in histories},
        measures=from_frame(quality.Measure, quality.data_quality(scope)),
        problems=_without_local_folders(from_frame(Problem, problems)),
        pack=_pack if len(histories) > _PACKED_FROM else None,
    )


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


def _entry(history: History) -> _Entry:
    labels = [step.label for step in history.steps]
    seen = backlog.last_seen(history.steps)
    return _Entry(history, labels.count("flaky_report"), labels.count("ci_retrigger"), seen)


def _pictures(scope: Scope, long: bool) -> list[_Picture]:
    answers = {
        "trend": trends.trend(scope),
        "outcomes": trends.outcomes(scope, "year" if long else "quarter"),
        "time_to_fix": survival.time_to_fix(scope, None),
        "fix_durability": survival.fix_durability(scope),
        "causes": patterns.causes(scope),
        "hotspots": _hotspots(scope),
        "rerun_cost": reruns.rerun_cost(scope, "quarter" if long else "month"),
        "rerun_jobs": reruns.rerun_jobs(scope),
    }
    pictures = []
    for question, answer in answers.items():
        # A chart of which nothing can be said shows nothing either.
        if not answer.empty and (finding := FINDINGS[question](answer)):
            chart = draw_chart(question, answer)
            chart.set_figwidth(_CHART_INCHES)
            svg = b64encode(chart.to_svg()).decode()
            pictures.append(_Picture(chart.get_suptitle(), finding, svg))
    return pictures


def _hotspots(scope: Scope) -> pd.DataFrame:
    """By directory, unless the tests all lie in one or two."""
    directories = patterns.hotspots(scope, "directory")
    is_telling = directories["group"].ne(patterns.UNKNOWN).sum() > 2
    return directories if is_telling else patterns.hotspots(scope, "suite")
