"""The events of `go test -json`. Each is a line of a log."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from flakymine.core.dates import parse_date
from flakymine.core.records import Problem, digest
from flakymine.core.results import Failure, Report
from flakymine.readers.results.errors import GO_CRASH, first_error, last_error

_FIRST_EVENT = re.compile(
    rb"(?:(?:go: |# |FAIL\t|\S+\.go:\d)[^\n]*\n|\s)*+"
    rb'\{(?=[^\n]*?"Action": ?"[a-z-]+")[^\n]*?"(?:Package|ImportPath|Test)": ?"'
)
# A line of a log that is an event, or what is left of one.
EVENT = re.compile(
    r'^ *\{(?:(?=.*"Action": ?"[a-z-]+")(?=.*"(?:Package|ImportPath|Test)": ?")'
    r'|"(?:Time|Action|ImportPath)"(?!.*\}$)).*',
    re.MULTILINE,
)


class _Event(msgspec.Struct, rename="pascal"):
    action: str
    package: str = ""
    import_path: str = ""
    test: str = ""
    output: str = ""
    time: str = ""
    failed_build: str = ""


def recognise(head: bytes) -> bool:
    return _FIRST_EVENT.match(head) is not None


def read_events(events: list[str], source: str) -> Iterator[Report | Problem]:
    tests, decoder, time = _Tests(), msgspec.json.Decoder(_Event), None
    damaged = []
    for number, line in enumerate(events, 1):
        try:
            event = decoder.decode(line)
        except msgspec.DecodeError:
            damaged.append(number)
        else:
            time = time or parse_date(event.time)
            tests.read(event)
    if damaged:
        yield Problem(source, f"event {damaged[0]}", "the test report is cut or damaged")
    elif unfinished := tests.unfinished():
        yield Problem(source, None, f"the test report is cut off before the end of {unfinished}")
    elif not (tests.failures or tests.passed or tests.skipped or tests.broken):
        yield Problem(source, None, "the test report is empty: it holds no test")
        return
    yield tests.report(Report(source=source, time=time, fingerprint=digest("".join(events))))


class _Tests:
    def __init__(self) -> None:
        self.failures: dict[tuple[str, str], str] = {}
        self.passed: set[tuple[str, str]] = set()
        self.skipped = 0
        self.broken: dict[str, str] = {}
        self._running: dict[str, dict[str, None]] = {}
        self._failed_now: dict[str, set[str]] = defaultdict(set)
        self._failed_last: dict[str, set[str]] = defaultdict(set)
        self._output: dict[tuple[str, str], list[str]] = defaultdict(list)

    def read(self, event: _Event) -> None:
        package = event.package or event.import_path
        if event.output:
            self._output[package, event.test].append(event.output)
        elif event.action == "build-fail":
            self.broken[package.partition(" ")[0]] = self._error(package, "", skip=1)
        elif event.action in ("start", "run", "cont"):
            self._running.setdefault(package, {})[event.test] = None
        elif event.action == "pause":  # It waits for its turn, so a crash is not its doing.
            self._running.setdefault(package, {}).pop(event.test, None)
        elif event.action in ("pass", "fail", "skip"):
            self._end_test(package, event) if event.test else self._end_package(package, event)

    def unfinished(self) -> str | None:
        return next(iter(self._running), None)

    def report(self, report: Report) -> Report:
        # A test fails with any of its subtests, which say more.
        parents = {(package, test.rpartition("/")[0]) for package, test in self.failures}
        failures = [
            Failure(
                _spelling(*key),
                error,
                passed_too=key in self.passed,
                is_forgiven=key in self.passed and key[1] not in self._failed_last[key[0]],
            )
            for key, error in self.failures.items()
            if key not in parents
        ]
        failures += (Failure(None, f"{name}: {error}") for name, error in self.broken.items())
        passed = tuple(_spelling(*key) for key in sorted(self.passed - self.failures.keys()))
        return replace(report, failures=tuple(failures), passed=passed, skipped=self.skipped)

    def _end_test(self, package: str, event: _Event) -> None:
        self._running.setdefault(package, {}).pop(event.test, None)
        if event.action == "fail":
            self._fail(package, event.test)
        elif event.action == "pass":
            self.passed.add((package, event.test))
            # A wrapper such as gotestsum runs a package again for the tests that failed.
            if event.test not in self._failed_now[package]:
                self._failed_last[package].discard(event.test)
        else:
            self.skipped += 1
        self._output.pop((package, event.test), None)

    def _end_package(self, package: str, event: _Event) -> None:
        hung = [test for test in self._running.pop(package, ()) if test]
        if event.action == "fail":
            for test in hung:
                self._fail(package, test)
            has_crashed = GO_CRASH.search("".join(self._output.get((package, ""), ())))
            is_explained = self._failed_now[package] or event.failed_build in self.broken
            if not is_explained or (has_crashed and not hung):
                self.broken.setdefault(package, self._error(package, ""))
        self._failed_now.pop(package, None)
        self._output.pop((package, ""), None)

    def _fail(self, package: str, test: str) -> None:
        self.failures.setdefault((package, test), self._error(package, test))
        self._failed_now[package].add(test)
        self._failed_last[package].add(test)

    def _error(self, package: str, test: str, skip: int = 0) -> str:
        printed = "".join(self._output.get((package, test), [])[skip:])
        return last_error(printed) or first_error(printed)


def _spelling(package: str, test: str) -> str:
    return f"{package}::{test}" if package else test
