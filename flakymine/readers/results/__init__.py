"""Read what CI writes: JUnit XML, `go test -json`, build logs, and the runs of GitHub Actions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flakymine.readers import limits
from flakymine.readers.containers.stream import Stream, StreamError
from flakymine.readers.registry import Content, Item
from flakymine.readers.results import go_json, junit
from flakymine.readers.results.text import log_text


def recognise(head: bytes) -> bool:
    return junit.recognise(head) or go_json.recognise(head)


def read_stream(content: Content) -> Iterator[Item]:
    if junit.recognise(data := whole(content.stream)):
        yield from junit.read_junit(data, content.source)
    else:
        from flakymine.readers.results import logs

        yield from logs.read_log(log_text(data), content.source)
    if content.stream.error:
        raise content.stream.error


def read_text(text: str, source: str) -> Iterable[Item] | None:
    from flakymine.readers.results import logs

    return logs.read_log(text, source) if logs.is_log(text, source) else None


def whole(stream: Stream) -> bytes:
    data = stream.read(limits.MAX_RECORD_BYTES + 1)
    if len(data) > limits.MAX_RECORD_BYTES:
        limit = limits.MAX_RECORD_BYTES // limits.MIB
        raise StreamError(f"larger than the {limit} MiB of one test report or log")
    return data
