"""Typed access to a tracker's JSON, where any field can be absent, null or of the wrong type."""

from __future__ import annotations

import math
from datetime import datetime
from typing import TypeVar

import msgspec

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


class Fields(msgspec.Struct, eq=False, gc=False):
    """One JSON object. A faulty field counts as absent and is added to `problems`.

    Each accessor takes the names that a field goes by, and reads the first that is not null.
    """

    values: dict[str, object]
    source: str
    problems: list[Problem] = []
    parent: Fields | None = None
    field: str = ""
    index: int | None = None
    """The last three say where the object stands, which only a problem needs spelled out."""

    def __bool__(self) -> bool:
        return bool(self.values)

    def has(self, *names: str) -> bool:
        """Whether any of the names is there, null or not."""
        return not self.values.keys().isdisjoint(names)

    def holds(self, name: str, kind: type) -> bool:
        return type(self.values.get(name)) is kind

    def report(self, reason: str, position: str | None = None) -> None:
        self.problems.append(Problem(self.source, position, reason))

    def text(self, *names: str) -> str | None:
        for name in names:
            if (value := self.values.get(name)) is not None:
                if type(value) is str:
                    return value or None
                self._mistyped(name, value, str)
        return None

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
        for name in names:
            if value := self.values.get(name):
                time = parse_iso(value) if type(value) is str and "-" in value else None
                if time := time or self._other_time(name):
                    # Go's tools write the year 1 for "never".
                    return time if time.year > 1 else None
        return None

    def child(self, *names: str) -> Fields:
        """The object in a field, or an empty one."""
        for name in names:
            if (value := self.values.get(name)) is not None:
                if type(value) is dict:
                    return Fields(value, self.source, self.problems, self, name)
                self._mistyped(name, value, dict)
                break
        return Fields({}, self.source, self.problems)

    def children(self, name: str) -> list[Fields]:
        """The objects in a list."""
        found = []
        for index, item in enumerate(self._get((name,), list) or ()):
            if type(item) is dict:
                found.append(Fields(item, self.source, self.problems, self, name, index))
            elif item is not None:
                self._mistyped(f"{name}[{index}]", item, dict)
        return found

    def names(self, name: str, *keys: str) -> list[str]:
        """A list of names, each given as text or as an object with one of `keys`."""
        keys = keys or ("name",)
        items = self._get((name,), list) or ()
        objects = (item if type(item) is dict else {keys[0]: item} for item in items)
        found = (Fields(item, self.source, self.problems, self, name) for item in objects)
        return [text for item in found if (text := item.text(*keys))]

    def _other_time(self, name: str) -> datetime | None:
        if (number := self.whole_number(name)) and (time := from_epoch(number)):
            return time
        if (text := self.text(name)) is None:
            return None
        if (time := parse_iso(text) or parse_date(text)) is None:
            self.report(f"the field {self._path()}{name} is not a date: {text[:40]!r}")
        return time

    def _get(self, names: tuple[str, ...], kind: type[_T]) -> _T | None:
        for name in names:
            if (value := self.values.get(name)) is not None:
                if type(value) is kind:
                    return value
                self._mistyped(name, value, kind)
        return None

    def _mistyped(self, name: str, value: object, kind: type) -> None:
        # A table that went through pandas has NaN for null.
        if not (type(value) is float and math.isnan(value)):
            found = _TYPE_NAMES.get(type(value), "something else")
            self.report(f"the field {self._path()}{name} holds {found}, not {_TYPE_NAMES[kind]}")

    def _path(self) -> str:
        if self.parent is None:
            return ""
        index = "" if self.index is None else f"[{self.index}]"
        return f"{self.parent._path()}{self.field}{index}."
