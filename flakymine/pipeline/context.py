"""What the steps of one run share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flakymine.core.errors import FlakymineError
from flakymine.core.progress import progress_bar
from flakymine.core.records import Problem
from flakymine.pipeline.job import Job
from flakymine.pipeline.pool import Pool
from flakymine.pipeline.reading import describe
from flakymine.store.database import Connection
from flakymine.store.inputs import add_problems


@dataclass(frozen=True, slots=True)
class Context:
    db: Connection
    pool: Pool
    is_dropping: bool
    """Whether only the relevant threads are kept."""
    is_strict: bool
    progress: bool | None

    @property
    def job(self) -> Job:
        return self.pool.job

    def bar(self, description: str, total: float | None, unit: str) -> Any:
        return progress_bar(description, total=total, unit=unit, show=self.progress)

    def report(self, problems: Sequence[Problem], part: int | None = None) -> None:
        self.check(problems)
        add_problems(self.db, part, problems)

    def check(self, problems: Sequence[Problem]) -> None:
        if self.is_strict and problems:
            raise FlakymineError(describe(problems[0]))
