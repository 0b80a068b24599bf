"""Typed access to a tracker's JSON, where any field can be absent, null or of the wrong type."""

from __future__ import annotations

import math
from collections.abc import Iterator
from datetime import datetime
from typing import TypeVar

from flakymine.core.dates import from_epoch, parse_date, parse_iso
from flakymine.core.records import Problem

_T = TypeVar("_T")
_MOST_DIGITS = 20
_TYPE_NAMES: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Fields:
    """One JSON object. A faulty field counts as absent and is added to `problems`.

    Each accessor takes the names that a field goes by, and reads the first that is not null.
    """

    __slots__ = ("_path", "problems", "source", "values")

    def __init__(
        self,
        values: dict[str, object],
        source: str,
        problems: list[Problem] | None = None,
        path: str = "",
    ) -> None:
        self.values = values
        self.source = source
        self.problems: list[Problem] = [] if problems is None else problems
        self._path = path

    def __bool__(self) -> bool:
        return bool(self.values)

    def has(self, *names: str) -> bool:
        """Whether any of the names is there, null or not."""
        return not self.values.keys().isdisjoint(names)

    def holds(self, name: str, kind: type) -> bool:
        return isinstance(self.values.get(name), kind)

    def report(self, reason: str, position: str | None = None) -> None:
        self.problems.append(Problem(self.source, position, reason))

    def text(self, *names: str) -> str | None:
        return self._get(names, str) or None

    def flag(self, *names: str) -> bool | None:
        return self._get(names, bool)

    def count(self, *names: str) -> int | None:
        number = self.whole_number(*names)
        return self._get(names, int) if number is None else number

    def whole_number(self, *names: str) -> int | None:
        """A number however a tool rewrote it (7, 7.0 or "7"). Other values are not reported."""
        for name in names:
            value = self.values.get(name)
            if type(value) is int or (type(value) is float and value.is_integer()):
                return int(value)
            if type(value) is str and value.isdecimal() and len(value) <= _MOST_DIGITS:
                return int(value)
        return None

    def identifier(self, *names: str) -> str | None:
        """A number or a name, which exports write with or without quotes."""
        number = self.whole_number(*names)
        return self.text(*names) if number is None else str(number)

    def line(self, *names: str) -> str | None:
        """A text with single spaces, as a title is shown."""
        return " ".join((self.text(*names) or "").split()) or None

    def time(self, *names: str) -> datetime | None:
        if self.values.keys().isdisjoint(names):
            return None
        if (number := self.whole_number(*names)) and (time := from_epoch(number)):
            return time
        text = self.text(*names)
        if text is None:
            return None
        time = parse_iso(text) or parse_date(text)
        if time is None:
            name = next(name for name in names if self.values.get(name) is text)
            self.report(f"the field {self._path}{name} is not a date: {text[:40]!r}")
        # Go's tools write the year 1 for "never".
        return time if time and time.year > 1 else None

    def child(self, *names: str) -> Fields:
        """The object in a field, or an empty one."""
        for name in names:
            if self.values.get(name) is not None:
                return self._nested(self._get((name,), dict) or {}, name)
        return self._nested({}, names[0])

    def children(self, name: str) -> Iterator[Fields]:
        for index, item in enumerate(self._get((name,), list) or ()):
            if isinstance(item, dict):
                yield self._nested(item, f"{name}[{index}]")
            elif item is not None:
                self._mistyped(f"{name}[{index}]", item, dict)

    def names(self, name: str, *keys: str) -> list[str]:
        """A list of names, each given as text or as an object with one of `keys`."""
        keys = keys or ("name",)
        items = self._get((name,), list) or ()
        found = (
            self._nested(item if isinstance(item, dict) else {keys[0]: item}, name).text(*keys)
            for item in items
        )
        return [text for text in found if text]

    def _nested(self, values: dict[str, object], name: str) -> Fields:
        return Fields(values, self.source, self.problems, f"{self._path}{name}.")

    def _get(self, names: tuple[str, ...], kind: type[_T]) -> _T | None:
        for name in names:
            value = self.values.get(name)
            if type(value) is kind:
                return value
            # A table that went through pandas has NaN for null.
            if value is not None and not (type(value) is float and math.isnan(value)):
                self._mistyped(name, value, kind)
        return None

    def _mistyped(self, name: str, value: object, kind: type) -> None:
        found = _TYPE_NAMES.get(type(value), "something else")
        self.report(f"the field {self._path}{name} holds {found}, not {_TYPE_NAMES[kind]}")
