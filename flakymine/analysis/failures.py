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

    def add(self, items: Iterable[object]) -> None:
        for item in items:
            if isinstance(item, Report):
                self.reports.append(item)
            elif isinstance(item, Problem):
                self.problems.append(item)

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
            build.add(_read_data(build, data, "the text", is_named=True))
        elif isinstance(log, bytes):
            _read_file(build, io.BytesIO(log), len(log), "standard input", is_named=True)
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
                _read_file(build, file, found.size, found.path, is_named=not is_folder)
        except OSError as error:
            raise FlakymineError(f"cannot read {found.path}: {error.strerror or error}") from None
    if before == (len(build.reports), len(build.problems), len(build.unknown)):
        raise FlakymineError(f"{path} holds no test report and no build log")


def _read_file(build: Build, file: IO[bytes], size: int, name: str, *, is_named: bool) -> None:
    """`is_named` if the user named this very file, as against its folder."""

    def read(stream: Stream, source: str) -> Iterator[Report | Problem]:
        is_meant = is_named and source == name
        if is_meant or not _COMPANION.search(source):
            recoded = as_utf8(stream.head(4), chunks_of(stream))
            data = whole(Stream(recoded) if recoded else stream)
            yield from _read_data(build, data, source, is_named=is_meant)
            if stream.error:
                raise stream.error

    seekable = file if file.seekable() else None
    build.add(Unpacker(size, read).read(Stream(chunks_of(file)), name, seekable))


def _read_data(
    build: Build, data: bytes, source: str, *, is_named: bool
) -> Iterable[Report | Problem]:
    if junit.recognise(data):
        return junit.read_junit(data, source)
    text = log_text(data)
    # A build may begin by logging a line of JSON.
    if _MARKUP.match(text) or (_JSON.match(text) and not logs.is_log(text, source)):
        reason = "it is neither JUnit XML nor a log"
    elif not text.strip():
        reason = "it is empty"
    else:
        items = logs.read_log(text, source)
        is_red = any(isinstance(item, Problem) or item.failures for item in items)
        if is_red or logs.is_log(text, source):
            return items
        if is_named:
            build.unknown.append((source, text))
            return []
        reason = "it is the log of no known runner"
    return [Problem(source, None, reason)] if is_named or _REPORT_NAME.search(source) else []
