"""Checks of what users pass, with an error that names the argument."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import get_args

from flakymine.core.errors import FlakymineError


def checked_path(path: object, option: str) -> Path:
    if not isinstance(path, str | PathLike):
        raise FlakymineError(f"{option} must be a path, not {type(path).__name__}")
    return Path(path).expanduser()


def one_or_several(texts: object, option: str) -> list[str]:
    items = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    for item in items:
        if not isinstance(item, str):
            raise FlakymineError(f"{option} must be a name or a list of names, not {item!r:.60}")
    return list(map(str, items))


def check_choice(option: str, value: object, choices: object) -> None:
    """Refuse a value that the `Literal` type `choices` does not hold."""
    if value not in get_args(choices):
        allowed = ", ".join(map(repr, get_args(choices)))
        raise FlakymineError(f"{option} must be one of {allowed}, not {value!r}")


def check_days(option: str, days: object) -> None:
    if not (isinstance(days, Real) and float(days) > 0):
        raise FlakymineError(f"{option} must be a positive number of days, not {days!r}")


def check_probability(option: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise FlakymineError(f"{option} must be a number from 0 to 1, not {value!r}")


def check_count(option: str, count: object, least: int = 0) -> None:
    if not (isinstance(count, Integral) and int(count) >= least):
        raise FlakymineError(f"{option} must be a whole number from {least} up, not {count!r}")
