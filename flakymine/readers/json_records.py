"""Hand the records of a JSON file to the readers, and sum up those that none of them knows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flakymine.core.records import Message, Problem
from flakymine.readers import limits
from flakymine.readers.containers.json_values import Damage, JsonScanner, Record, next_record_start
from flakymine.readers.containers.json_values import is_json as recognise
from flakymine.readers.containers.stream import StreamError
from flakymine.readers.github.lean import decode_line
from flakymine.readers.registry import Content, Item, ask_readers, crash_problem, reader
from flakymine.readers.unreadable import explain_record

__all__ = ["next_record_start", "read_stream", "recognise"]

_MOST_HELD_RECORDS = 10_000


def read_stream(content: Content) -> Iterator[Item]:
    records = _Records(content)
    try:
        for found in JsonScanner(content.stream, content.offset, decode_line):
            yield from records.read(found) if isinstance(found, Record) else records.rescue(found)
    except StreamError:
        yield from records.finish()
        raise
    yield from records.finish()


class _Records:
    def __init__(self, content: Content) -> None:
        self._source = content.source
        self._is_divisible = content.is_divisible
        # Most events of a GitHub timeline do not name their thread, so they are read together.
        self._events: list[Record] = []
        self._first_unknown: Record | None = None
        self._unknown = 0

    def read(self, record: Record) -> list[Item]:
        if not self._is_divisible and reader("github").is_timeline_event(record.value):
            self._events.append(record)
            return self._read_events() if len(self._events) >= _MOST_HELD_RECORDS else []
        return self._read_or_count(record)

    def rescue(self, damage: Damage) -> Iterator[Item]:
        if damage.rescued is not None:
            items = self._ask(Record(damage.offset, damage.rescued)) or ()
            yield from (item for item in items if not isinstance(item, Problem))
        if damage.reason:
            yield Problem(self._source, f"byte {damage.offset}", damage.reason)

    def finish(self) -> Iterator[Item]:
        yield from self._read_events()
        if self._first_unknown and self._is_divisible:
            # Without a count, so that every part of the file reports the same problem.
            yield Problem(self._source, None, "JSON of no known shape in some or all records")
        elif first := self._first_unknown:
            records = "1 record" if self._unknown == 1 else f"{self._unknown} records, the first"
            reason = f"JSON of no known shape: {records} {explain_record(first.value)}"
            yield Problem(self._source, f"byte {first.offset}", reason)

    def _read_events(self) -> list[Item]:
        events, self._events = self._events, []
        if not events:
            return []
        return self._read_or_count(Record(events[0].offset, [event.value for event in events]))

    def _read_or_count(self, record: Record) -> list[Item]:
        items = self._ask(record)
        if items is None:
            self._first_unknown = self._first_unknown or record
            self._unknown += 1
        return items or []

    def _ask(self, record: Record) -> list[Item] | None:
        position = f"byte {record.offset}"
        try:
            items = ask_readers("read_json", record.value, self._source)
            return None if items is None else [self._checked(item, position) for item in items]
        except Exception as error:
            return [crash_problem(error, self._source, position)]

    def _checked(self, item: Item, position: str) -> Item:
        if isinstance(item, Problem):
            return item if item.position else replace(item, position=position)
        if isinstance(item, Message) and len(item.body) > limits.MAX_MESSAGE_BYTES:
            limit = limits.MAX_MESSAGE_BYTES // limits.MIB
            return Problem(self._source, position, f"a message is over the limit of {limit} MiB")
        return item
