"""Stream the records out of JSON text: one value, an array, JSON Lines, or any of them in a row."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from flakymine.core.decoding import to_text
from flakymine.readers import limits
from flakymine.readers.containers.json_damage import BrokenRecord, record_end
from flakymine.readers.containers.stream import CHUNK_BYTES, Stream, StreamError

# Joined files leave byte order marks and record separators between their values, a crash leaves
# zeros, and a copy from a Markdown page leaves its fences. Gerrit starts each answer with )]}'.
_GAP = re.compile(rb"(?:[\s,\x1e\0]+|\xef\xbb\xbf|```(?:json)?|\)\]\}')*+")
_TOP_LEVEL_LINE = re.compile(rb"[\n\0](?=[{\[])")
_FIRST_KEY = re.compile(rb'\{ ?"\w{1,40}": ?')
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
# `gh api --paginate --slurp` writes an array of arrays.
_ARRAYS_AROUND_RECORDS = 2
_MOST_GLUED_TRIES = 100
_LONGEST_TOKEN = 16
_LONGEST_INDENT = 64
_LONGEST_QUICK_LINE = 16 * limits.MIB
_CUT = "the JSON is cut short"

_decode_fast = msgspec.json.Decoder().decode
_decode_object = msgspec.json.Decoder(dict).decode
_decode_array = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decode_prefix = json.JSONDecoder().raw_decode


class Record(msgspec.Struct, gc=False):
    offset: int
    value: object


class Damage(msgspec.Struct):
    offset: int
    reason: str | None
    """None when the stream's own error, which is raised next, is the cause."""
    rescued: object = None
    """What was whole of a record that is cut."""


def _decode(data: bytes) -> object:
    """Decode one value, also in a legacy code page or with half an emoji in it."""
    try:
        return _decode_fast(data)
    except ValueError:
        value = json.loads(to_text(data), strict=False)
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


class JsonScanner:
    """Holds one record in memory at a time, and goes on after a broken one."""

    def __init__(
        self,
        stream: Stream,
        offset: int,
        decode_line: Callable[[memoryview, int], object] = lambda line, _: _decode_fast(line),
    ) -> None:
        """`decode_line` gets a line that may be a whole record, and its offset."""
        self._decode_line = decode_line
        self._stream = stream
        self._data = b""
        self._text: str | None = None
        self._data_offset = offset
        self._at = 0
        self._line_end = 0  # Found once for a long line, however many of its records are broken.
        self._open_arrays = 0

    def __iter__(self) -> Iterator[Record | Damage]:
        records = self._read_small_file()
        yield from self._scan() if records is None else records
        if self._stream.error:
            raise self._stream.error

    def _read_small_file(self) -> list[Record] | None:
        """The quick way, for one answer of a service or one thread of a backup."""
        if len(data := self._stream.head(CHUNK_BYTES)) == CHUNK_BYTES:
            return None
        try:
            if not data.startswith(b"["):
                return [Record(self._offset, _decode_object(data))]
            records, at = [], 0
            for item in _decode_array(data):
                at = data.index(b"{", at)
                records.append(Record(self._offset + at, _decode_object(item)))
                at += len(item)
        except (ValueError, RecursionError):
            return None
        return records

    def _scan(self) -> Iterator[Record | Damage]:
        is_after_item = False
        while True:
            gap_offset = self._offset
            lacks_comma = not self._skip_gap() and is_after_item
            first = self._data[self._at : self._at + 1]
            starts_anew = lacks_comma and first in (b"{", b"[") and self._indent() == b""
            if self._open_arrays and (starts_anew or not first):
                self._open_arrays = 0
                yield Damage(gap_offset, self._unless_stream_failed(_CUT))
            if not first:
                break
            is_after_item = True
            if first == b"[" and self._open_arrays < _ARRAYS_AROUND_RECORDS:
                self._open_arrays += 1
                self._at += 1
                is_after_item = False
            elif first == b"]" and self._open_arrays:
                self._open_arrays -= 1
                self._at += 1
            else:
                start = self._offset
                if not self._open_arrays and self._indent() == b"":
                    yield from self._read_lines()
                if self._offset == start:
                    yield (found := self._read_value())
                    is_after_item = isinstance(found, Record)

    @property
    def _offset(self) -> int:
        return self._data_offset + self._at

    @property
    def _is_full(self) -> bool:
        return len(self._data) - self._at > limits.MAX_RECORD_BYTES

    def _read_more(self) -> bool:
        """Drop what has been read, and double the rest. False at the end of the stream."""
        unread = len(self._data) - self._at
        try:
            more = self._stream.read(max(CHUNK_BYTES, min(unread, limits.MAX_RECORD_BYTES // 4)))
        except StreamError:
            return False
        if more:
            dropped = max(0, self._at - _LONGEST_INDENT)
            self._data, self._text = self._data[dropped:] + more, None
            self._data_offset += dropped
            self._at, self._line_end = self._at - dropped, 0
        return bool(more)

    def _skip_gap(self) -> bool:
        """Go to the next value or bracket, and say whether a comma came first."""
        has_comma = False
        while gap := _GAP.match(self._data, self._at):
            has_comma = has_comma or b"," in gap[0]
            self._at = gap.end()
            if len(self._data) - self._at >= _LONGEST_TOKEN or not self._read_more():
                break
        return has_comma

    def _indent(self) -> bytes | None:
        """The blanks before the current place, or None if its line has more before it."""
        before = self._data[max(0, self._at - _LONGEST_INDENT) : self._at].rpartition(b"\n")[2]
        return None if before.strip() else before

    def _read_lines(self) -> Iterator[Record]:
        """The quick way, for as long as each value has its line to itself."""
        start = self._at
        while self._data.startswith(b"{", start):
            self._at = start
            while (end := self._data.find(b"\n", self._at)) < 0:
                if len(self._data) - self._at > _LONGEST_QUICK_LINE or not self._read_more():
                    return
            offset = self._offset
            try:
                value = self._decode_line(memoryview(self._data)[self._at : end], offset)
            except (ValueError, RecursionError):
                return
            self._at, start = end, end + 1
            yield Record(offset, value)

    def _read_value(self) -> Record | Damage:
        while not self._is_full:
            # Latin-1 keeps every byte at its offset.
            self._text = self._text or self._data.decode("latin-1")
            try:
                value, end = _decode_prefix(self._text, self._at)
                data = self._data[self._at : end]
                if not data.isascii() or _SURROGATE_ESCAPE.search(data):
                    value = _decode(data)
            except RecursionError:
                return self._skip_damage("the JSON is nested too deeply")
            except ValueError as error:
                if not (self._ran_out(error) and self._read_more()):
                    return self._skip_damage()
            else:
                if not (self._open_arrays or isinstance(value, dict)):
                    return self._skip_damage()
                record = Record(self._offset, value)
                self._at = end
                return record
        return self._skip_oversized()

    def _ran_out(self, error: ValueError) -> bool:
        return isinstance(error, json.JSONDecodeError) and (
            error.pos > len(self._data) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
        )

    def _skip_damage(self, reason: str | None = None) -> Record | Damage:
        while (end := self._next_record()) is None and self._read_more():
            if self._is_full:
                return self._skip_oversized()
        offset, is_item = self._offset, self._open_arrays > 0
        broken = BrokenRecord(self._data[self._at : end])
        if end is None or self._ends_array(end):
            self._open_arrays = 0
        self._at = len(self._data) if end is None else end
        if not (reason or broken.is_cut):
            with suppress(ValueError, RecursionError):
                if isinstance(mended := _decode(broken.without_trailing_commas()), dict):
                    return Record(offset, mended)
        if reason or not broken.is_cut:
            return Damage(offset, self._unless_stream_failed(reason or "not valid JSON"))
        rescued = None
        if not is_item and (whole_part := broken.whole_part()):
            with suppress(ValueError, RecursionError):
                rescued = _decode(whole_part)
        return Damage(offset, self._unless_stream_failed(_CUT), rescued)

    def _next_record(self) -> int | None:
        """Where reading can go on: by the layout if the text has one, else by the brackets."""
        indent = self._indent()
        if self._open_arrays and indent is not None:
            sibling = re.compile(rb"\n[ \t]{0,%d}(?=[{\[])|\n\]" % len(indent))
            line = sibling.search(self._data, self._at)
            return line.start() if line else None
        if self._line_end <= self._at:
            line = _TOP_LEVEL_LINE.search(self._data, self._at)
            self._line_end = line.start() if line else len(self._data)
        end = self._line_end
        found = record_end(self._data, self._at, end, in_array=self._open_arrays > 0)
        if not (found or self._open_arrays):
            found = self._glued_record(end)
        return found or (end if end < len(self._data) else None)

    def _glued_record(self, end: int) -> int | None:
        """A writer that died in mid-line starts its next record there, with the same first key."""
        if not (key := _FIRST_KEY.match(self._data, self._at, end)):
            return None
        start = self._at
        for _ in range(_MOST_GLUED_TRIES):
            if (start := self._data.find(key[0], start + 1, end)) < 0:
                break
            with suppress(ValueError, RecursionError):
                _decode_fast(memoryview(self._data)[start:end])
                return start
        return None

    def _ends_array(self, end: int) -> bool:
        """Whether a line of its own follows a broken item that had none, or an indented one."""
        return self._indent() != b"" and _TOP_LEVEL_LINE.match(self._data, end) is not None

    def _skip_oversized(self) -> Damage:
        limit = limits.MAX_RECORD_BYTES // limits.MIB
        damage = Damage(self._offset, f"a JSON record is larger than the limit of {limit} MiB")
        indent = self._indent() if self._open_arrays else None
        sibling = re.compile(rb"\n%b(?=[{\[])" % (indent or b""))
        while not (line := sibling.search(self._data, self._at)):
            self._at = max(self._at, len(self._data) - _LONGEST_INDENT - 1)
            if not self._read_more():
                break
        if not line or indent is None:
            self._open_arrays = 0
        self._at = line.start() if line else len(self._data)
        return damage

    def _unless_stream_failed(self, reason: str) -> str | None:
        is_at_end = self._at == len(self._data) and not self._stream.head(1)
        return None if is_at_end and self._stream.error else reason
