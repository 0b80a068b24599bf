"""A build's log: the tests that failed, held against the runner's count, and what else broke."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from flakymine.core.dates import parse_date
from flakymine.core.records import Problem
from flakymine.core.results import Failure, Report
from flakymine.readers.results import go_json
from flakymine.readers.results.errors import shortened
from flakymine.readers.results.logs import builds
from flakymine.readers.results.logs.runners import PROGRAMS, RUNNERS, Runner, mentioned, sections
from flakymine.readers.results.text import bare_lines, fingerprint
from flakymine.testnames import TestName, parse_name, spelled

_LOG_NAME = re.compile(r"(?:\.(?:log|out)(?:\.\w{2,3})?|consoleText)$")
_TIME = re.compile(r"^\W?(\d{4}-\d\d-\d\dT[\d:.]{8,18}Z)|\] Finished at: (\S+) *$", re.MULTILINE)
_MOST_BUILD_ERRORS = 20
_GO_FAILED = "\0"
"""Left in place of an event that fails a test or a package. Bare lines have none."""

_Tally = tuple[Runner, re.Match[str]]


def is_log(text: str, source: str) -> bool:
    """A page of talk can quote a log, and then fences it."""
    if "\n```" in text:
        return False
    text = bare_lines(text)
    return bool(
        _tallies(text)
        or go_json.EVENT.search(text)
        or text.startswith("Test set: ", text.find("\n") + 1)  # Surefire's, of one class.
        or any(tool.banner and tool.banner.search(text) for tool in (*RUNNERS, *builds.TOOLS))
        or (_LOG_NAME.search(source) and _failures(text))
    )


def read_log(text: str, source: str) -> list[Report | Problem]:
    """Go's events are a report of their own, since they name the tests that passed."""
    bare = bare_lines(text)
    events = go_json.EVENT.findall(bare)
    items = list(go_json.read_events(events, source)) if events else []
    if events:
        bare = go_json.EVENT.sub(lambda event: _GO_FAILED * ('"fail"' in event[0]), bare)
    failures = tuple(_failures(bare))
    if failures or not events:
        log = Report(source=source, time=_time(text), failures=failures, is_log=True)
        items.append(replace(log, fingerprint=fingerprint(text)))
    if runner := _unfinished(bare):
        items.append(Problem(source, None, f"the log is cut off before {runner} has finished"))
    return items


def _time(text: str) -> datetime | None:
    found = _TIME.search(text)
    return found and parse_date(found[1] or found[2])


def _unfinished(text: str) -> str | None:
    """The tool that began and did not end. If CTest or Bazel ran it, they say that it failed."""
    ended = max(
        (tally.end() for runner, tally in _tallies(text) if runner.name in PROGRAMS), default=0
    )
    for tool in (*RUNNERS, *builds.TOOLS):
        starts = [match.end() for match in tool.banner.finditer(text, ended)] if tool.banner else []
        if starts and not tool.tally.search(text, starts[-1]):
            return tool.name
    return None


def _tallies(text: str) -> list[_Tally]:
    """In order, without those of the programs that CTest or Bazel ran."""
    found = ((r, match) for r in RUNNERS if r.hint in text for match in r.tally.finditer(text))
    tallies, start = list[_Tally](), 0
    for runner, tally in sorted(found, key=lambda each: each[1].end()):
        if runner.name in PROGRAMS:
            banner = runner.banner and runner.banner.search(text, start, tally.start())
            while banner and tallies and tallies[-1][1].start() > banner.start():
                tallies.pop()
            start = tally.end()
        tallies.append((runner, tally))
    return tallies


def _failures(text: str, *, is_inner: bool = False) -> list[Failure]:
    tallies = _tallies(text)
    gaps = list(_gaps(text, tallies))
    broken = _build_errors(text, gaps)
    places = [match.start() for match in broken]
    failed_at = [*places, *(match.start() for match in re.finditer(_GO_FAILED, text))]
    failures, start = list[Failure](), 0
    for runner, tally in tallies:
        counted = _count(tally)
        named = _named(runner, text[start : tally.end()], counted, is_inner=is_inner)
        # What is counted and has no name may be a build error already.
        if bisect_left(places, start) == bisect_left(places, tally.end()):
            failures += _shortfall(runner.name, counted, named)
        failures += named
        failed_at += [tally.start()] * bool(counted)
        start = tally.end()
    for crashed in builds.CRASHED.finditer(text):
        failures += (Failure(name, "the test's process died") for name in crashed[1].split()[1::2])
    # What names tests between the runs is a repetition, or a runner that has no tally here.
    known = {test.name for failure in failures if (test := parse_name(failure.test or ""))}
    for first, last in gaps:
        named = list(mentioned(text[first:last], with_traces=not tallies))
        counted = sum(map(_count, builds.CLASS_TALLY.finditer(text, first, last)))
        failures += _shortfall("Maven", counted, named)
        named = [f for f in named if (parse_name(f.test or "") or TestName("")).name not in known]
        failures += named
        failed_at += [first] * bool(named)
    errors = dict.fromkeys(shortened(match[match.lastindex or 0]) for match in broken)
    errors = errors or dict.fromkeys(_unexplained_steps(text, sorted(failed_at)))
    failures += (Failure(None, error) for error in list(errors)[:_MOST_BUILD_ERRORS])
    return _distinct(failures)


def _gaps(text: str, tallies: list[_Tally]) -> Iterator[tuple[int, int]]:
    """The stretches in which no known runner is running."""
    start = 0
    for runner, tally in tallies:
        if runner.banner and (banner := runner.banner.search(text, start, tally.start())):
            yield start, banner.start()
        start = tally.end()
    if (after_events := text.rfind(_GO_FAILED) + 1) > start:
        yield start, after_events
    yield max(start, after_events), len(text)


def _build_errors(text: str, gaps: list[tuple[int, int]]) -> list[re.Match[str]]:
    text = builds.HARMLESS.sub(lambda harmless: "\n".rjust(len(harmless[0])), text)
    found = list(builds.ERRORS.finditer(text))
    for first, last in gaps:
        # Without a tally, all may be one test's output. A Go package sets up before its banner.
        if (first, last) != (0, len(text)) and not text.startswith("=== RUN", last):
            found += builds.OUTSIDE_TESTS.finditer(text, first, last)
            found += builds.AFTER_TESTS.finditer(text, first, last) if first else ()
    return sorted(found, key=re.Match.start)


def _count(tally: re.Match[str]) -> int:
    return sum(int(number[:9]) if number.isdecimal() else 1 for number in tally.groups() if number)


def _shortfall(runner: str, counted: int, named: list[Failure]) -> Iterator[Failure]:
    if (shown := sum(not failure.is_forgiven for failure in named)) < counted:
        yield Failure(None, f"{runner} counts {counted} failed, and the log names {shown}")


def _named(runner: Runner, text: str, counted: int, *, is_inner: bool) -> list[Failure]:
    if runner.name in PROGRAMS and not is_inner:
        return list(_of_programs(PROGRAMS[runner.name], text))
    named = list(runner.read(text)) if runner.read else []
    if not counted:
        return [failure for failure in named if failure.is_forgiven]
    return named if not all(f.is_forgiven for f in named) else [*named, *mentioned(text)]


def _of_programs(heading: re.Pattern[str], text: str) -> Iterator[Failure]:
    """The tests that failed inside each program, or else the program itself."""
    outputs = {}
    for line, output in sections(heading, text):
        if line["shown"]:
            outputs[line["shown"]] = output
        elif name := line["failed"]:
            program = parse_name(name) or TestName(name)
            inside = _failures(outputs.get(name, ""), is_inner=True)
            named = [failure for failure in inside if failure.test]
            own = (
                [_within(program, each) for each in inside]
                if named
                else [Failure(name, line["error"])]
            )
            is_flaky = line["error"] == "FLAKY"
            yield from (replace(each, passed_too=is_flaky, is_forgiven=is_flaky) for each in own)


def _within(program: TestName, failure: Failure) -> Failure:
    test = parse_name(failure.test or "")
    if test is None or program.name in test.path:
        return failure
    inside = TestName(test.name, (*program.path, *test.scope), test.is_container, test.variant)
    return replace(failure, test=spelled(inside))


def _unexplained_steps(text: str, failed_at: list[int]) -> Iterator[str]:
    for step_end in builds.STEP_ENDS:
        start = 0
        for match in step_end.finditer(text):
            if bisect_left(failed_at, start) == bisect_right(failed_at, match.start()):
                yield shortened(match[0])
            start = match.end()


def _distinct(failures: Iterable[Failure]) -> list[Failure]:
    """A test is forgiven only if each of its failures is."""
    first: dict[str, Failure] = {}
    for failure in failures:
        if first.setdefault(key := failure.test or failure.error, failure).is_forgiven:
            first[key] = first[key] if failure.is_forgiven else replace(failure, passed_too=True)
    return list(first.values())
