"""A study's tables, each read from its store when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from flakymine.core.arguments import checked_path, one_or_several
from flakymine.core.errors import FlakymineError
from flakymine.core.files import check_output
from flakymine.store.database import Database, TemporaryDatabase, setting

if TYPE_CHECKING:
    import pandas as pd

_TOTALS = """
SELECT coalesce((SELECT value + 0 FROM _settings WHERE name = 'inputs'),
        (SELECT count(DISTINCT input) FROM _parts)),
    (SELECT coalesce(sum(messages), 0) FROM threads),
    (SELECT coalesce(sum(dropped), 0) FROM activity),
    (SELECT count(DISTINCT message_id) FROM events WHERE label = 'ci_retrigger')
"""


class _Totals(NamedTuple):
    inputs: int
    messages: int
    dropped: int
    reruns: int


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

    def export(
        self,
        folder: str | PathLike[str],
        format: Literal["parquet", "csv", "jsonl"] = "parquet",
        *,
        tables: str | Iterable[str] | None = None,
        pseudonyms: bool = False,
        secret: str | None = None,
    ) -> list[Path]:
        """Write a file for each table, and return their paths.

        With `pseudonyms`, people's names and addresses get stable stand-ins. Anyone can
        work out the stand-in of a name they know, unless it is derived from a `secret`.
        """
        from flakymine.store.export import checked_writer, write_chunks
        from flakymine.store.frames import LISTS, QUERIES, read_chunks
        from flakymine.store.pseudonyms import Pseudonyms

        checked_writer(format)
        names = list(dict.fromkeys(QUERIES if tables is None else one_or_several(tables, "tables")))
        if unknown := [name for name in names if name not in QUERIES]:
            raise FlakymineError(f"unknown table {unknown[0]!r}: choose from {', '.join(QUERIES)}")
        if not isinstance(pseudonyms, bool):
            raise FlakymineError("pseudonyms is True or False; a secret goes in `secret`")
        # An unset variable in a script must not lead to real names, or to guessable stand-ins.
        if secret is not None and not (isinstance(secret, str) and secret):
            raise FlakymineError("the secret must be a text, and not an empty one")
        paths = [checked_path(folder, "the folder") / f"{name}.{format}" for name in names]
        self._spare_inputs(*paths)
        with self._database.reading() as db:
            people = Pseudonyms(db, secret or "") if pseudonyms or secret else None
            for name, path in zip(names, paths, strict=True):
                chunks = read_chunks(db, name)
                write_chunks(
                    map(people.apply, chunks) if people else chunks, path, LISTS.get(name, ())
                )
        return paths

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

    def _spare_inputs(self, *outputs: Path) -> None:
        for path in outputs:
            check_output(path, self._inputs())

    def _totals(self) -> _Totals:
        with self._database.reading() as db:
            return _Totals(*db.execute(_TOTALS).fetchone())
