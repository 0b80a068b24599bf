"""The history of one test or several: as tables, as text, in a notebook and as a picture."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine.analysis.frames import to_frame
from flakymine.analysis.history import History, in_order
from flakymine.core.incidents import Event, Incident
from flakymine.core.results import Result
from flakymine.views.timeline.text import timeline_text

if TYPE_CHECKING:
    import pandas as pd

    from flakymine.views.charts.canvas import Chart


class Timeline:
    """It draws itself in a notebook, and prints as text."""

    def __init__(self, histories: Sequence[History]) -> None:
        self._histories = histories

    @cached_property
    def events(self) -> pd.DataFrame:
        """One row a step, oldest first. An undated step keeps its place in its thread."""
        quotes = {step: h.quote(step) for h in self._histories for step in h.steps}
        steps = in_order(quotes)
        events = to_frame(Event, steps)
        return events.assign(excerpt=[quotes[step] for step in steps]).astype(
            {"excerpt": events["id"].dtype}
        )

    @cached_property
    def incidents(self) -> pd.DataFrame:
        """Each test's incidents, oldest first."""
        return to_frame(Incident, (incident for h in self._histories for incident in h.incidents))

    @cached_property
    def results(self) -> pd.DataFrame:
        """Each test's failures in CI, oldest first, as in `study.results`."""
        return to_frame(Result, (result for h in self._histories for result in h.results))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the picture as SVG, PNG or PDF, as the file's name says."""
        return self._chart().save(path)

    def __repr__(self) -> str:
        return "\n\n\n".join(map(timeline_text, self._histories))

    def _repr_html_(self) -> str:
        from flakymine.views.pages import render

        return render("notebook_timeline.html", histories=self._histories)

    def _chart(self) -> Chart:
        from flakymine.views.timeline.figure import draw_timeline

        return draw_timeline(self._histories)
