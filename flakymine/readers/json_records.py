"""Hand the records of a JSON file to the readers, and sum up those that none of them knows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from flakymine.core.records import Message, Problem
from flakymine.readers import limits, outputs
from flakymine.readers.containers.json_values import Damage, JsonScanner, Record
from flakymine.readers.containers.stream import StreamError
from flakymine.readers.github.lean import decode_line
from flakymine.readers.github.timeline import is_timeline_event, read_loose_events
from flakymine.readers.json_fields import Fields
from flakymine.readers.registry import READERS, Content, Item, crash_problem, reader
from flakymine.readers.unreadable import explain_record, other_record

# Never found inside a value, which would need a comma there.
BETWEEN_RECORDS = re.compile(rb"\}\r?\n(?=\{)")

_START = re.compile(
    rb'\s*(?:\)\]\}.\s*)?(?:\[\s*)*+(?:\{\s*(?:["}]|\Z)|(?<=[\[\s])\](?=\s*(?:[][,]|\Z)))'
)
_MOST_HELD_RECORDS = 10_000
# Every worker reads this much of a file, to learn whether its records stand each on its own.
_TRIED_BYTES = limits.MIB // 4
_UNKNOWN = "JSON of no known shape"
_SOME = " in some or all records"
_pass_over = msgspec.json.Decoder(msgspec.Raw).decode


def recognise(head: bytes) -> bool:
    return _START.match(head) is not None


def read_value(value: object, source: str) -> list[Item] | None:
    """Read one record, or the events of a GitHub timeline. None if no reader knows it."""
    # The rows of our own tables have a thread's address, a title and a body.
    if isinstance(value, dict) and not outputs.is_table(value.keys()):
        for name in READERS["read_record"]:
            record = Fields(value, source)
            if (items := reader(name).read_record(record)) is not None:
                return [*items, *dict.fromkeys(record.problems)]
    elif isinstance(value, list) and value and all(map(is_timeline_event, value)):
        record = Fields({"events": value}, source)
        return [*read_loose_events(record.children("events")), *dict.fromkeys(record.problems)]
    return None


def read_stream(content: Content) -> Iterator[Item]:
    records = _Records(content)
    try:
        for found in JsonScanner(content.stream, content.offset, records.decode):
            yield from records.read(found) if isinstance(found, Record) else records.rescue(found)
    except StreamError:
        yield from records.finish()
        raise
    yield from records.finish()


def _is_empty_answer(value: object) -> bool:
    """Like `[]`, as for a run without jobs."""
    return isinstance(value, dict) and value.get("total_count") == 0


class _Records:
    def __init__(self, content: Content) -> None:
        self._content, self._source = content, content.source
        self._is_divisible = content.is_divisible
        self._is_tried = content.is_divisible
        # Most events of a GitHub timeline do not name their thread, so they are read together.
        self._events: list[Record] = []
        self._unread: dict[str, tuple[Record, int]] = {}
        """For each reason why records are not read, the first of them and their number."""
        self._has_talk = self._has_records = False

    def decode(self, line: memoryview, offset: int) -> object:
        is_own = not self._is_tried or self._owns(offset)
        return decode_line(line) if is_own else _pass_over(line)

    def read(self, record: Record) -> list[Item]:
        if not self._is_tried and record.offset >= _TRIED_BYTES:
            self._is_tried = True
            self._is_divisible = self._has_talk and not (self._events or self._unread)
        is_own = self._owns(record.offset)
        if self._is_tried and not is_own:
            return []
        if not self._is_divisible and is_timeline_event(record.value):
            self._events.append(record)
            items = self._read_events() if len(self._events) >= _MOST_HELD_RECORDS else []
        else:
            self._has_records |= not _is_empty_answer(record.value)
            items = self._read_or_count(record)
        return items if is_own else []

    def rescue(self, damage: Damage) -> Iterator[Item]:
        self._has_talk = True
        if damage.rescued is not None and self._owns(damage.offset):
            items = self._ask(Record(damage.offset, damage.rescued)) or ()
            yield from (item for item in items if not isinstance(item, Problem))
        if damage.reason:
            yield Problem(self._source, f"byte {damage.offset}", damage.reason)

    def finish(self) -> Iterator[Item]:
        if not self._is_divisible and self._content.share[0] != 0:
            return
        yield from self._read_events()
        for reason, (first, count) in self._unread.items():
            if self._is_divisible:
                # Without a count, so that every part of the file reports the same problem.
                yield Problem(self._source, None, f"{reason}{_SOME if reason == _UNKNOWN else ''}")
                continue
            records = "1 record" if count == 1 else f"{count} records"
            if reason == _UNKNOWN:
                which = " " if count == 1 else ", the first "
                told = f"{reason}: {records}{which}{explain_record(first.value)}"
            else:
                told = f"{reason} ({records})"
            yield Problem(self._source, f"byte {first.offset}", told)
        if self._has_records and not (self._has_talk or self._unread or self._is_divisible):
            yield Problem(
                self._source, None, "its records hold no conversation and no test results"
            )

    def _owns(self, offset: int) -> bool:
        return self._content.owns(offset if self._is_divisible else 0)

    def _read_events(self) -> list[Item]:
        events, self._events = self._events, []
        if not events:
            return []
        return self._read_or_count(Record(events[0].offset, [event.value for event in events]))

    def _read_or_count(self, record: Record) -> list[Item]:
        items = self._ask(record)
        if items is None:
            reason = other_record(record.value) or _UNKNOWN
            first, count = self._unread.get(reason, (record, 0))
            self._unread[reason] = first, count + 1
        elif items:
            self._has_talk = True
        return items or []

    def _ask(self, record: Record) -> list[Item] | None:
        try:
            items = read_value(record.value, self._source)
            return None if items is None else [self._checked(item, record) for item in items]
        except Exception as error:
            return [crash_problem(error, self._source, f"byte {record.offset}")]

    def _checked(self, item: Item, record: Record) -> Item:
        if isinstance(item, Message) and len(item.body) > limits.MAX_MESSAGE_BYTES:
            limit = limits.MAX_MESSAGE_BYTES // limits.MIB
            item = Problem(self._source, None, f"a message is over the limit of {limit} MiB")
        if isinstance(item, Problem) and not item.position:
            return replace(item, position=f"byte {record.offset}")
        return item
