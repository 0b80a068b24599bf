"""A study in a few lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flakymine.analysis.frames import from_frame
from flakymine.core.incidents import FlakyTest
from flakymine.core.plurals import counted
from flakymine.views.wording import one_line

if TYPE_CHECKING:
    from flakymine.store.tables import Tables

_SHOWN = 5


def summary_text(study: Tables) -> str:
    return "\n  ".join(_lines(study))


def summary_html(study: Tables) -> str:
    from flakymine.views.pages import render

    heading, *lines = _lines(study)
    tests = from_frame(FlakyTest, study.tests.head(_SHOWN))
    return render("notebook_study.html", heading=heading, lines=lines, tests=tests)


def _lines(study: Tables) -> list[str]:
    activity, incidents = study.activity, study.incidents
    repos, months = activity["project"].dropna().unique(), activity["month"].dropna()
    source = ", ".join(repos) if len(repos) <= _SHOWN else f"{len(repos):,} projects"
    statuses = ", ".join(f"{n:,} {name}" for name, n in incidents["status"].value_counts().items())
    reruns = study.events["message_id"][study.events["label"] == "ci_retrigger"].nunique()
    return [
        f"Study of {counted(int(activity['messages'].sum()), 'message')}"
        + (f" from {one_line(source)}" if source else "")
        + (f", {months.min():%Y-%m} to {months.max():%Y-%m}" if len(months) else ""),
        f"{counted(len(study.tests), 'flaky test')}, {counted(len(incidents), 'incident')}"
        + (f" ({statuses})" if statuses else ""),
        f"{counted(reruns, 'CI re-run')}, {counted(len(study.problems), 'problem')} in reading",
    ]
