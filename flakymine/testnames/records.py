"""A test's name, and one place where a text spells it."""

from __future__ import annotations

from typing import Literal

import msgspec

Origin = Literal["title", "prose", "log"]
Basis = Literal["failure", "frame", "item", "name", "guess"]
"""Why the words were taken for a test.

A runner's line says that it failed; a stack trace runs through it; it leads an item of a list; it
is shaped like a test's name; or only the words around it suggest that it is one.
"""


class TestName(msgspec.Struct, frozen=True, order=True):
    """What one spelling says about a test."""

    __test__ = False

    name: str
    """The innermost name: a function without its parameters, else a class or a file's base name."""
    scope: tuple[str, ...] = ()
    """The folders, packages, file and classes around it, outermost first."""
    is_container: bool = False
    """Only a file, class or target is named."""
    variant: str = ""
    """The parameters, seed or platform."""

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.scope, self.name)


class Mention(msgspec.Struct, frozen=True, omit_defaults=True):
    """A test's name in a text. `start` is where, give or take the markup on its line."""

    test: TestName
    spelling: str
    start: int = 0
    basis: Basis = "name"
    row: str = ""
    """The line of a list or a table that it leads, as written."""

    @property
    def failed(self) -> bool:
        """A runner's line or a stack trace shows it failing."""
        return self.basis in ("failure", "frame")
