"""Read what CI writes: JUnit XML, `go test -json`, build logs, and the runs of GitHub Actions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flakymine.core.records import Problem
from flakymine.core.results import Report
from flakymine.readers import limits
from flakymine.readers.containers.stream import StreamError
from flakymine.readers.registry import Content, Item
from flakymine.readers.results import go_json, junit

_HEAD = 1 << 16


def recognise(head: bytes) -> bool:
    return junit.recognise(head) or go_json.recognise(head)


def read_stream(content: Content) -> Iterator[Item]:
    data = content.stream.read(limits.MAX_RECORD_BYTES + 1)
    if len(data) > limits.MAX_RECORD_BYTES:
        limit = limits.MAX_RECORD_BYTES // limits.MIB
        raise StreamError(f"larger than the {limit} MiB of one test report")
    yield from read_report(data, content.source) or ()
    if content.stream.error:
        raise content.stream.error


def read_report(data: bytes, source: str) -> Iterable[Report | Problem] | None:
    """None if it is neither JUnit XML nor Go's events."""
    if junit.recognise(data[:_HEAD].lstrip()):
        return junit.read_junit(data, source)
    return go_json.read_events(data, source) if go_json.recognise(data[:_HEAD]) else None


def read_text(text: str, source: str) -> Iterable[Item] | None:
    from flakymine.readers.results import logs

    return logs.read_log(text, source) if logs.is_log(text, source) else None
