"""The order of a thread's messages, also where dates are missing or rough."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import inf

from flakymine.core.records import Message
from flakymine.merging.copies import Act
from flakymine.merging.dates import id_sequence, shipped_clock

# At one moment: a comment comes before the close made with it, a commit with its merge.
_STEP = {"commented": 0, "reviewed": 0, "committed": 1, "merged": 2, "closed": 3, "reopened": 4}
_DAY_SECONDS = 86400.0


def in_order(acts: list[Act]) -> list[Act]:
    ordered = sorted(acts, key=_rough_place)
    if all(act.message.date_precision == "second" for act in acts):
        return ordered
    later = [slot for slot, act in enumerate(ordered) if act.message.action != "opened"]
    paged = [slot for slot in later if ordered[slot].message.sequence is not None]
    _sort_slots(ordered, paged, lambda message: message.sequence or 0)
    numbered: defaultdict[str, list[int]] = defaultdict(list)
    for slot in later:
        if _number(ordered[slot].message):
            numbered[ordered[slot].message.comment_kind].append(slot)
    for slots in numbered.values():
        _sort_slots(ordered, slots, _number)
    return ordered


def _sort_slots(acts: list[Act], slots: Iterable[int], key: Callable[[Message], int]) -> None:
    """Put the acts in these places in their true order, leaving the others where they are."""
    slots = list(slots)
    for slot, act in zip(
        slots, sorted((acts[slot] for slot in slots), key=lambda a: key(a.message)), strict=True
    ):
        acts[slot] = act


def _rough_place(act: Act) -> tuple[bool, float, int, int, int, str]:
    message = act.message
    step = _STEP.get(message.action, 0)
    is_reply = message.action != "opened"
    return is_reply, _moment(message), step, _number(message), message.sequence or 0, act.id


def _moment(message: Message) -> float:
    if message.created_at is not None:
        ends_its_day = message.date_precision == "day" and message.action in ("closed", "merged")
        return message.created_at.timestamp() + (_DAY_SECONDS - 1 if ends_its_day else 0)
    sequence = id_sequence(message)
    estimate = sequence and shipped_clock(sequence).time_of(_number(message))
    return estimate or inf


def _number(message: Message) -> int:
    comment_id = message.comment_id or ""
    return int(comment_id) if comment_id.isdecimal() and len(comment_id) < 19 else 0
