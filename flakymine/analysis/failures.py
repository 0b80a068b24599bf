"""What failed in one build, from whatever a user hands over: files, folders or pasted text."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from typing import IO

from flakymine.core.decoding import as_utf8
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Problem
from flakymine.core.results import Failure, Report
from flakymine.readers.containers.storage import open_file
from flakymine.readers.containers.stream import Stream, chunks_of
from flakymine.readers.containers.unpacking import Unpacker
from flakymine.readers.inputs import find_inputs
from flakymine.readers.results import junit, logs, whole
from flakymine.readers.results.text import bare_lines, log_text
from flakymine.testnames import Mention, find_tests, innermost

Log = str | PathLike[str] | bytes
"""Pasted text, a path, or a file's bytes."""

_REACH = 300
_TROUBLE = re.compile(r"fail|error|time[ds]? ?out|crash|abort|kill|flak|intermit", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(?:[?!]|\w[\w:.-]*(?:/?>|\s+[\w:]+=))")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# Among other files, one that is named like this must be a report or a log.
_REPORT_NAME = re.compile(r"\.(?:xml|trx|tap|log|jsonl?|zip|t?gz|xz|bz2|zst|tar)$", re.IGNORECASE)
# What Surefire and `fetch` write beside the reports, and which adds no failure.
_COMPANION = re.compile(
    r"(?:-output\.txt|failsafe-summary\.xml|testng-\w+\.xml|coverage\.xml|\b(?:run|jobs?)\.json)$"
)


@dataclass
class Build:
    reports: list[Report] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unknown: list[tuple[str, str]] = field(default_factory=list)
    """The source and the text of what was given as a log and is no runner's output."""

    def failures(self) -> Iterator[tuple[Report, Failure]]:
        """What failed the build. Input that is not whole may hide a failure, so it is one."""
        for report in sorted(self.reports, key=lambda report: report.is_log):
            yield from ((report, each) for each in report.failures if not each.is_forgiven)
        for problem in self.problems:
            yield Report(source=problem.source), Failure(None, describe([problem]))

    def tests(self) -> set[str]:
        """All that it is seen to have run."""
        failed = {each.test for report in self.reports for each in report.failures if each.test}
        return failed.union(*(report.passed for report in self.reports))


def read_build(given: Iterable[Log]) -> Build:
    build = Build()
    for log in given:
        if isinstance(log, str):
            data = log.lstrip("\ufeff").encode(errors="replace")
            _Reader(build, "the text").read_data(data, "the text")
        elif isinstance(log, bytes):
            _Reader(build, "standard input").read_file(io.BytesIO(log), len(log), "standard input")
        else:
            _read_path(build, os.fspath(log))
    return build


def describe(problems: Iterable[Problem]) -> str:
    return "; ".join(f"cannot read {problem.source}: {problem.reason}" for problem in problems)


def suspects_in(text: str) -> list[str]:
    """The tests that a person's words, or an unknown runner's, name with some sign of trouble."""
    text = bare_lines(text)
    mentions = innermost(find_tests(text, "log") or find_tests(text, "prose"))
    return [m.spelling for m in mentions if "\n" not in text or _is_suspect(text, m)]


def _is_suspect(text: str, mention: Mention) -> bool:
    end = mention.start + len(mention.spelling)
    before = text[max(mention.start - _REACH, 0) : mention.start].rpartition("\n")[2]
    rest = f"{before} " + text[end : end + _REACH].partition("\n")[0]
    return not any(map(str.isalpha, rest)) or bool(_TROUBLE.search(rest))


def _read_path(build: Build, path: str) -> None:
    before = len(build.reports), len(build.problems), len(build.unknown)
    is_folder = os.path.isdir(os.path.expanduser(path))  # noqa: PTH111, PTH112 - it may name no user.
    for found in find_inputs([path]):
        if found.stamp == "empty":
            continue
        try:
            with open_file(found.path) as file:
                reader = _Reader(build, None if is_folder else found.path)
                reader.read_file(file, found.size, found.path)
        except OSError as error:
            raise FlakymineError(f"cannot read {found.path}: {error.strerror or error}") from None
    if before == (len(build.reports), len(build.problems), len(build.unknown)):
        raise FlakymineError(f"{path} holds no test report and no build log")


class _Reader:
    def __init__(self, build: Build, named: str | None) -> None:
        """`named` is the file that the user named, as against one that lies among others."""
        self._build, self._named = build, named

    def read_file(self, file: IO[bytes], size: int, source: str) -> None:
        unpacker = Unpacker(size, self._read_stream)
        items = unpacker.read(Stream(chunks_of(file)), source, file if file.seekable() else None)
        self._build.problems += (item for item in items if isinstance(item, Problem))

    def read_data(self, data: bytes, source: str) -> None:
        read = junit.read_junit if junit.recognise(data) else self._read_log
        for item in read(data, source):
            if isinstance(item, Report):
                self._build.reports.append(item)
            else:
                self._build.problems.append(item)

    def _read_stream(self, stream: Stream, source: str) -> Iterator[Problem]:
        if source == self._named or not _COMPANION.search(source):
            recoded = as_utf8(stream.head(4), chunks_of(stream))
            self.read_data(whole(Stream(recoded) if recoded else stream), source)
            if stream.error:
                raise stream.error
        yield from ()

    def _read_log(self, data: bytes, source: str) -> list[Report | Problem]:
        text = log_text(data)
        # A build may begin by logging a line of JSON.
        is_data = _MARKUP.match(text) or (_JSON.match(text) and not logs.is_log(text, source))
        if is_data or not text.strip():
            reason = "it is neither JUnit XML nor a log" if text.strip() else "it is empty"
            return [Problem(source, None, reason)] if self._must_be_read(source) else []
        items = logs.read_log(text, source)
        is_red = any(isinstance(item, Problem) or item.failures for item in items)
        if is_red or logs.is_log(text, source):
            return items
        if source == self._named:
            self._build.unknown.append((source, text))
        elif self._must_be_read(source):
            return [Problem(source, None, "it is the log of no known runner")]
        return []

    def _must_be_read(self, source: str) -> bool:
        return source == self._named or _REPORT_NAME.search(source) is not None
