"""A study's tables, each read from its store when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Self

from flakymine.store.database import Connection, Database, TemporaryDatabase, setting

if TYPE_CHECKING:
    import pandas as pd

_TOTALS = """
SELECT coalesce((SELECT value + 0 FROM _settings WHERE name = 'inputs'),
        (SELECT count(DISTINCT input) FROM _parts)),
    (SELECT coalesce(sum(messages), 0) FROM threads),
    (SELECT coalesce(sum(dropped), 0) FROM activity),
    (SELECT count(DISTINCT message_id) FROM events WHERE label = 'ci_retrigger')
"""


class Totals(NamedTuple):
    inputs: int
    messages: int
    dropped: int
    reruns: int


def totals(db: Connection) -> Totals:
    return Totals(*db.execute(_TOTALS).fetchone())


class Tables:
    def __init__(self, database: Database | TemporaryDatabase) -> None:
        self._database = database
        self._frames: dict[str, pd.DataFrame] = {}
        self._revision: str | None = None

    def __reduce__(self) -> tuple[type[Self], tuple[TemporaryDatabase | Database]]:
        """A pickle holds the whole store, and nothing that was worked out from it."""
        return type(self), (self._database,)

    @property
    def messages(self) -> pd.DataFrame:
        """One row for each real act: an opening post, a comment, a close, a merge, a commit."""
        return self._frame("messages")

    @property
    def events(self) -> pd.DataFrame:
        """One row for each label on a message for an incident, with its evidence."""
        return self._frame("events")

    @property
    def incidents(self) -> pd.DataFrame:
        """One row for each episode of a test's flakiness."""
        return self._frame("incidents")

    @property
    def tests(self) -> pd.DataFrame:
        """One row for each flaky test, the most reported first."""
        return self._frame("tests")

    @property
    def problems(self) -> pd.DataFrame:
        """One row for each thing that could not be read."""
        return self._frame("problems")

    @property
    def threads(self) -> pd.DataFrame:
        """One row for each stored thread, with how it ended."""
        return self._frame("threads")

    @property
    def activity(self) -> pd.DataFrame:
        """Counts of messages and pull requests by project and month, dropped ones included."""
        return self._frame("activity")

    @property
    def results(self) -> pd.DataFrame:
        """One row for each test that failed in a run: `flaky` if the same code also passed."""
        return self._frame("results")

    @property
    def runs(self) -> pd.DataFrame:
        """One row for each attempt of a CI run, with its counts of passes, failures and skips."""
        return self._frame("runs")

    def _frame(self, name: str) -> pd.DataFrame:
        if name not in self._frames:
            from flakymine.store.frames import read_frame

            with self._database.reading() as db:
                if (revision := setting(db, "revision")) != self._revision:
                    # Another run has changed the store. Tables of two states must not be mixed.
                    self._frames.clear()
                    self._revision = revision
                self._frames[name] = read_frame(db, name)
        return self._frames[name]

    def _inputs(self) -> Iterator[str]:
        """The files that the study was made from, which no output may replace."""
        from flakymine.store.inputs import input_paths

        with self._database.reading() as db:
            paths = input_paths(db)
        yield from paths

    def _totals(self) -> Totals:
        with self._database.reading() as db:
            return totals(db)
