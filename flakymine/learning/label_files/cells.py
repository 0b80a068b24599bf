"""The values in a row, as they were before pandas or a spreadsheet saved them."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import TypeVar

from flakymine.extract.causes import CAUSES

_Choice = TypeVar("_Choice", bound=str)

# A spreadsheet writes TRUE and FALSE in its own language.
_YES = re.compile(r"true|yes|[ytx✓✔]|1|wahr|vrai|verdadero|verdadeiro|vero|waar|ja|oui|s[ií]")
_NO = re.compile(r"false|no|[nf]|0|falsch|faux|falso|onwaar|nein|non")
_MISSING = {"", "nan", "<na>", "nat", "na", "n/a", "#n/a", "null"}
_NOTHING = {"none", "-", "–", "[]", "()", "{}", "set()", "frozenset()"}
# The apostrophe by which an export keeps a spreadsheet from running text as a formula.
_GUARD = re.compile(r"^'(?=[\s\0\ufeff]*[=+\-@＝＋－＠]|[\t\r])")
_WHOLE_NUMBER = re.compile(r"['#]?([1-9]\d{0,2}(?:[,. '’]\d{3})+|\d+)(?:[.,]0+)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d{1,3}", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"[\d.'’\xa0\u202f]+|\d+(?:[,. '’\xa0\u202f]\d{3})*[.,]0{1,2}")
_ONE_NUMBER_OR_TWO = re.compile(r"\d\d?[, ]\d{3}")
_FIX = re.compile(r"(?=\S*\d)\S*[\w/]|[a-f]{7,}")
_PRINTED_LIST = re.compile(r"(?:frozenset\(|array\()?[\[({](.*)[\])}]\)?", re.DOTALL)
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")

# Ours, and the names that Barbosa et al. give to the same causes.
_CAUSE_NAMES = {cause.lower(): cause for cause in (*CAUSES, "unknown")} | {
    "platform dependency": "environment",
    "test order dependency": "test order",
    "test case timeout": "timeout",
    "test suite timeout": "timeout",
    "floating point operations": "floating point",
    "too restrictive range": "too narrow a range",
    "io": "I/O",
}


def text(value: object) -> str | None:
    """A title or a body, with its blanks."""
    if value is None or (not isinstance(value, str) and str(value).lower() in _MISSING):
        return None
    return _GUARD.sub("", str(value))


def word(value: object) -> str | None:
    """A name or an answer. None for a blank cell, and for what tools write in its place."""
    stripped = (text(value) or "").strip()
    return None if stripped.lower() in _MISSING else stripped


def number(value: object) -> str | None:
    """Undo what is done to a whole number: `1,204`, `1204.0` and `1.204E+03` are `1204`."""
    given = word(value)
    if given and _SCIENTIFIC.fullmatch(given):
        exact = Decimal(given.replace(",", "."))
        if int(exact.as_tuple().exponent) > 0 or exact != int(exact):
            raise ValueError(
                f"a spreadsheet has rounded a number to {given}: format its column as text"
            )
        return str(int(exact))
    whole = _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", given or ""))
    return re.sub(r"\D", "", whole[1]) if whole else given


def flag(value: object, field: str) -> bool | None:
    if (given := number(value)) is None:
        return None
    lowered = _as_typed(given)
    if not (_YES.fullmatch(lowered) or _NO.fullmatch(lowered)):
        raise ValueError(f"{field} is yes or no, not {given!r}")
    return _YES.fullmatch(lowered) is not None


def choice(value: object, allowed: tuple[_Choice, ...], field: str) -> _Choice | None:
    if (given := word(value)) is None:
        return None
    wanted = re.sub(r"[\s-]+", "_", _as_typed(given))
    for each in allowed:
        if each == wanted:
            return each
    raise ValueError(f"{field} is one of {', '.join(allowed)}, not {given!r}")


def cause(value: object) -> str | None:
    """Under the name that incidents give it."""
    if (given := word(value)) is None:
        return None
    if (name := re.sub(r"[\s_-]+", " ", _as_typed(given))) not in _CAUSE_NAMES:
        raise ValueError(f"a cause is one of {', '.join(CAUSES)} or unknown, not {given!r}")
    return _CAUSE_NAMES[name]


def items(value: object, separators: str = r"[,;|\n]") -> list[str] | None:
    """A list, a list as Python prints it, or a cell of items. A blank cell is no answer."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(filter(None, map(word, value)))
    if (given := word(value)) is None:
        return None
    if given.lower() in _NOTHING:
        return []
    if printed := _PRINTED_LIST.fullmatch(given):
        if not _QUOTED.sub("", printed[1]).strip(", \n"):
            with suppress(SyntaxError, ValueError):
                return [ast.literal_eval(item) for item in _QUOTED.findall(printed[1])]
        given = printed[1] if given.startswith("[") or printed[1][:1].isdigit() else given
    return [item for part in re.split(separators, given) if (item := part.strip().strip("\"'“”"))]


def numbers(value: object, field: str) -> list[str] | None:
    """Threads or commits, of which a cell that holds only one is taken for a number."""
    if isinstance(value, str):
        if _ONE_NUMBER_OR_TWO.fullmatch(value := value.strip()):
            apart, joined = f"{value[:-4]}, {value[-3:]}", value[:-4] + value[-3:]
            raise ValueError(f"{field} holds {value}: write {joined} for one, or {apart} for two")
        if _ONE_NUMBER.fullmatch(value) or _SCIENTIFIC.fullmatch(value):
            value = [value]
    listed = items(value, r"[,;|\s]")
    listed = listed and [number(item.rstrip(".")) or item for item in listed]
    if not all(map(_FIX.fullmatch, listed or ())):
        raise ValueError(f"{field} holds numbers or commits, not {value!r}")
    return listed


def _as_typed(answer: str) -> str:
    """Without its capitals, its full stop, or the wide letters of an East Asian keyboard."""
    return unicodedata.normalize("NFKC", answer).lower().rstrip(".!")
