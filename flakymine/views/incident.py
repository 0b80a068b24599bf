"""One incident, with all that it rests on."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from flakymine.analysis.history import History
from flakymine.views.timeline import Timeline
from flakymine.views.wording import one_line

if TYPE_CHECKING:
    import pandas as pd


class IncidentView:
    """One incident. In a notebook it shows why it exists, and it prints as text.

    Every column of `study.incidents` is an attribute, such as `status` and `confidence`.
    """

    def __init__(self, history: History, messages: pd.DataFrame) -> None:
        self._history = history
        self._messages = messages

    @property
    def messages(self) -> pd.DataFrame:
        """All messages of its threads, and those elsewhere that bear on it."""
        return self._messages

    @cached_property
    def events(self) -> pd.DataFrame:
        """Its events, oldest first, each with the `excerpt` that holds its evidence."""
        return Timeline([self._history]).events

    def __getattr__(self, column: str) -> object:
        if column.startswith("_"):
            raise AttributeError(column)
        return getattr(self._history.incidents[0], column)

    def __repr__(self) -> str:
        incident = self._history.incidents[0]
        joined = [f"Joined by: {one_line('; '.join(incident.links))}"] * bool(incident.links)
        return "\n".join([repr(Timeline([self._history])), *joined])

    def _repr_html_(self) -> str:
        from flakymine.views.pages import render

        return render("notebook_incident.html", history=self._history)
