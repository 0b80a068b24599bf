"""What a clone's last commit holds: its test files, their owners and the skips that stand."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class TestFile:
    """A file of tests, with the names that it defines and those whom CODEOWNERS names for it."""

    __test__ = False

    path: str
    names: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class StandingSkip:
    """A skip marker that is still in place."""

    test: str
    """As the `SkipChange` that added the marker spells it, though the test may have moved."""
    file: str
    names: tuple[str, ...]
    """The classes around the test and the test, as they are named now."""
    line: int
    commit: str | None
    """The commit that added the marker, unless the clone is too shallow to hold it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SkipLine:
    """A line, as in a list of exclusions, of a commit that tells of a skip and adds no marker."""

    commit: str
    file: str
    line: int | None
    """None if it is gone."""
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkout:
    """The tip of a clone's default branch."""

    repo: str | None
    commit: str
    committed_at: datetime | None
    files: tuple[TestFile, ...] = ()
    skips: tuple[StandingSkip, ...] = ()
    skip_lines: tuple[SkipLine, ...] = ()
