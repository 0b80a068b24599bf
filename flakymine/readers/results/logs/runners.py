"""How each test runner ends its output, and how to list the failures that it counts there.

`testnames` finds failed tests in any text. A verdict on a build needs more: each failure exactly
once, with its own error, and nothing that a test merely printed.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from flakymine.core.results import Failure
from flakymine.readers.results.errors import GO_CRASH, errors_in, first_error, last_error, shortened
from flakymine.testnames import Mention, find_tests, parse_name, spelled

MAVEN = r"(?:\[(?:INFO|WARNING|ERROR)\]|Error:|Warning:) +"
_ERROR_REACH = 20_000


class Runner(NamedTuple):
    name: str
    hint: str
    """Words that every tally holds, which are quicker to look for."""
    tally: re.Pattern[str]
    """Matches to the end of a run's output. Its groups add up to the number of failures."""
    banner: re.Pattern[str] | None
    read: Callable[[str], Iterator[Failure]] | None
    """A failure for each that is counted. Without it, or if it finds none, `mentioned` is asked."""


def lines(*patterns: str) -> re.Pattern[str]:
    return re.compile(f"^(?:{'|'.join(patterns)})", re.MULTILINE)


def sections(heading: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each heading, and the text up to the next."""
    found = list(heading.finditer(text))
    for match, following in zip(found, [*found[1:], None], strict=False):
        yield match, text[match.end() : following.start() if following else None]


def mentioned(text: str, *, with_traces: bool = False) -> Iterator[Failure]:
    """The failures in the output of any runner."""
    failed = [mention for mention in find_tests(text, "log") if mention.failed]
    stated = [mention for mention in failed if mention.basis == "failure"]
    # A failed test's own frame names it again: by its file, and without any generated suffix.
    stems = {m.test.name.rsplit("_", n)[0] for m in stated for n in range(9)}
    traced = [m for m in failed if with_traces and m.basis == "frame" and m.test.name not in stems]
    starts = sorted({mention.start for mention in stated})
    for spellings in _by_test(stated + traced):
        errors = (_error_at(text, mention.start, starts) for mention in spellings)
        name = spelled(spellings[0].test, spellings[0].spelling)
        yield Failure(name, next(filter(None, errors), ""))


def _by_test(mentions: list[Mention]) -> list[list[Mention]]:
    """A runner names a test several times, and not always from the top. The fullest comes first."""
    holders = {part for mention in mentions for part in mention.test.scope}
    tests, by_ending = [], dict[tuple[str, ...], list[Mention]]()
    for mention in sorted(mentions, key=lambda m: (-len(m.test.scope), -len(m.test.variant))):
        test = mention.test
        if known := by_ending.get((*test.path, test.variant)):
            known.append(mention)
        elif not (test.is_container and test.name in holders):
            tests.append(spellings := [mention])
            for depth in range(len(test.path)):
                for variant in (test.variant, ""):
                    by_ending.setdefault((*test.path[depth:], variant), spellings)
    return sorted(tests, key=lambda spellings: min(mention.start for mention in spellings))


def _error_at(text: str, start: int, starts: list[int]) -> str:
    following = bisect_right(starts, start)
    end = min([*starts[following : following + 1], start + _ERROR_REACH])
    return next(errors_in(text[max(text.rfind("\n", 0, start), 0) : end]), "")


def _forgiven(name: str, error: str = "") -> Failure:
    return Failure(name, error, passed_too=True, is_forgiven=True)


_NODE = r"(?P<file>[^\s:]+)::(?P<test>[^\s\[]+(?:\[.*?\](?= |$))?)"
_PYTEST_SUMMARY = lines(rf"(?:FAILED|ERROR|SUBFAIL\w* ?.*?[)\]]) {_NODE}(?: - (?P<error>.*))?")
_PYTEST_PROGRESS = lines(rf"{_NODE} (?P<outcome>FAILED|ERROR|RERUN)\b")
_PYTEST_PART = lines(r"=+ (.+?) =+$")
_PYTEST_TRACE = lines(r"_+ (?:ERROR at \w+ of )?(?!ERROR collecting |_ )(.+?) _+$")
_PYTEST_FILE = lines(r"(\S*test[^\s/]*\.py):\d+: ")


def _pytest(text: str) -> Iterator[Failure]:
    parts = [(title[1], part) for title, part in sections(_PYTEST_PART, text)]
    traces: dict[str, deque[str]] = defaultdict(deque)
    # In the order of the summary.
    for part in (part for kind in ("FAILURES", "ERRORS") for title, part in parts if title == kind):
        for heading, trace in sections(_PYTEST_TRACE, part):
            # A subtest's heading ends with its parameters.
            traces[re.sub(r"^([\w.]+) [(\[].*", r"\1", heading[1])].append(trace)
    summary = "".join(part for title, part in parts if title == "short test summary info")
    progress = list(_PYTEST_PROGRESS.finditer(text))
    listed = list(_PYTEST_SUMMARY.finditer(summary or text))
    failed = set()
    for line in listed or (line for line in progress if line["outcome"] != "RERUN"):
        own = traces[line["test"].replace("::", ".")]
        error = next(errors_in(own.popleft()), None) if own else None
        failed.add(name := f"{line['file']}::{line['test']}")
        yield Failure(name, error or shortened(line.groupdict().get("error") or ""))
    for test, unlisted in traces.items():
        for trace in unlisted:
            file = _PYTEST_FILE.search(trace)
            failed.add(name := f"{file[1]}::{test}" if file else test)
            yield Failure(name, first_error(trace))
    retried = (f"{line['file']}::{line['test']}" for line in progress if line["outcome"] == "RERUN")
    yield from (_forgiven(name) for name in retried if name not in failed)


_UNITTEST = lines(r"={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+ \((?!unittest\.loader)[\w.]+\))")


def _unittest(text: str) -> Iterator[Failure]:
    for heading, trace in sections(_UNITTEST, text):
        yield Failure(heading[1], next(errors_in(trace), ""))


_SUREFIRE = lines(
    rf"(?:{MAVEN})?(?:Tests run: .*<<< FAILURE! -+ in (?P<holder>\S+)"
    r"|(?P<test>(?!Tests run: )\S.{0,500}?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!)"
)
_FLAKES = lines(rf"(?:{MAVEN})?(?:Flakes|Flaked tests): *$")
_FLAKE = lines(rf"(?:{MAVEN})?(\S+)\n(?:{MAVEN})? *Run 1: ")


def _maven(text: str) -> Iterator[Failure]:
    flakes = (name for _, part in sections(_FLAKES, text) for name in _FLAKE.findall(part))
    recovered = {(test.path[-2:], test.variant) for test in map(parse_name, flakes) if test}
    package = holder = ""
    for heading, trace in sections(_SUREFIRE, text):
        if heading["holder"]:
            package, _, holder = heading["holder"].rpartition(".")
            continue
        name = heading["test"]
        if package and name.partition(".")[0] == holder:
            name = f"{package}.{name}"
        elif holder and "." not in name:
            name = f"{package}.{holder}.{name}".lstrip(".")
        test = parse_name(name)
        is_flake = test is not None and (test.path[-2:], test.variant) in recovered
        yield (_forgiven if is_flake else Failure)(name, first_error(trace[:_ERROR_REACH]))


_GO = lines(r" *(?:--- (FAIL|PASS|SKIP):|=== (?:RUN|CONT|NAME|PAUSE)) +(\S+).*")
_GO_PACKAGE = re.compile(r"FAIL[ \t]+(\S+)[ \t]+[\d.]+s\Z")
# A package that ends with neither, and with no test's verdict, met `os.Exit` or `log.Fatal`.
_GO_END = lines(r"FAIL$|panic: ")
_GO_EXIT = lines(r"(?!--- |FAIL|ok\s)\S.*(?=\nFAIL[ \t]+\S+[ \t]+[\d.]+s\Z)")
_GO_HUNG = lines(r"(panic: test timed out.*)\n\s*running tests:((?:\n\s+\S+ \(\w+\))+)")


def _go(text: str) -> Iterator[Failure]:
    output, verdicts = defaultdict(list), defaultdict(set)
    for heading, printed in sections(_GO, text):
        output[heading[2]].append(printed)
        verdicts[heading[2]].add(heading[1])
    errors = {t: last_error("".join(output[t])) for t in verdicts if "FAIL" in verdicts[t]}
    for hung in _GO_HUNG.finditer(text):
        errors |= dict.fromkeys(hung[2].split()[::2], hung[1])
    # A test fails with any of its subtests, which say more.
    parents = {test.rpartition("/")[0] for test in errors}
    if crash := GO_CRASH.search(text) or (not _GO_END.search(text) and _GO_EXIT.search(text)):
        yield Failure(None, shortened(crash[0]))
    package = _GO_PACKAGE.search(text[-1000:])
    for test, error in errors.items():
        if test not in parents:
            name = f"{package[1]}::{test}" if package else test
            yield Failure(name, error, passed_too="PASS" in verdicts[test])


_CARGO = lines(r"test (?P<listed>.+) \.\.\. FAILED$|---- (?P<shown>.+) stdout ----$")


def _cargo(text: str) -> Iterator[Failure]:
    errors = {}
    for heading, printed in sections(_CARGO, text.rpartition("\nsuccesses:\n")[2]):
        name = (heading["listed"] or heading["shown"]).removesuffix(" - should panic")
        errors[name] = first_error(printed) if heading["shown"] else ""
    for name, error in errors.items():
        yield Failure(name if " " not in name else f"---- {name} stdout ----", error)


_JEST = lines(r" ?(?:FAIL|PASS) +(?:\S+ +)??(?P<file>\S+\.[cm]?[jt]sx?)\b.*| {2}● (?P<test>.+)")
_JEST_FILES = lines(r"Test Suites: (\d{1,9}) failed")


def _jest(text: str) -> Iterator[Failure]:
    file, place, explained = None, 0, set()
    for heading, printed in sections(_JEST, text.rpartition("Summary of all failing tests")[2]):
        if heading["file"]:
            file, place = heading["file"], heading.start()
        elif (test := heading["test"]) != "Console":
            explained.add(place)
            if test != "Test suite failed to run":
                yield Failure(f"{file}::{test}" if file else test, first_error(printed))
    if (files := _JEST_FILES.search(text)) and 0 < len(explained) < int(files[1]):
        yield Failure(None, f"Jest counts {files[1]} failed files, and names {len(explained)}")


_NEXTEST = lines(
    r" +(FAIL|SIG[A-Z]+|TIMEOUT|FLAKY \d+/\d+|TRY \d+ \w+) \[.*?\] (?:\(.+?\) )?\S+ (\S+)$"
)


def _nextest(text: str) -> Iterator[Failure]:
    errors, last = dict[str, str](), dict[str, str]()
    for heading, printed in sections(_NEXTEST, text):
        errors[heading[2]] = errors.get(heading[2]) or next(errors_in(printed), "")
        last[heading[2]] = heading[1]
    for name, error in errors.items():
        has_passed = last[name].startswith("FLAKY") or last[name].endswith("PASS")
        yield (_forgiven if has_passed else Failure)(name, error)


_GOOGLETEST = lines(r"\[ (RUN {5}| FAILED | {6}OK) \] ([\w/]+\.[\w/]+).*")


def _googletest(text: str) -> Iterator[Failure]:
    printed, errors = {}, dict[str, str]()
    for heading, output in sections(_GOOGLETEST, text):
        if "RUN" in heading[1]:
            printed[heading[2]] = output
        elif "FAILED" in heading[1]:
            errors.setdefault(heading[2], next(errors_in(printed.get(heading[2], "")), ""))
    yield from (Failure(name, error) for name, error in errors.items())


_RSPEC = lines(r" {1,2}\d+\) (?P<shown>.+)|rspec '?(?P<file>\S+?\.rb)\S* # (?P<listed>.+)")


def _rspec(text: str) -> Iterator[Failure]:
    errors = {}
    for heading, printed in sections(_RSPEC, text):
        if heading["shown"]:
            errors[heading["shown"]] = first_error(printed)
        else:
            yield Failure(
                f"{heading['file']}::{heading['listed']}", errors.get(heading["listed"], "")
            )


def _runner(
    name: str,
    hint: str,
    tally: str,
    banner: str = "",
    read: Callable[[str], Iterator[Failure]] | None = None,
) -> Runner:
    return Runner(name, hint, lines(tally), lines(banner) if banner else None, read)


RUNNERS = (
    _runner(
        "pytest",
        "",
        r"(?:=+ )?(?:no tests ran |(?:(?:(\d+) failed|(\d+) errors?|\d+ (?:subtests )?"
        r"(?:x?passed|xfailed|skipped|deselected|warnings?|rerun)),? ){1,12})"
        r"(?:in [\d.]+ ?s.*|=+$)",
        r"=+ test session starts =+$",
        _pytest,
    ),
    _runner(
        "unittest",
        "Ran ",
        r"Ran \d+ tests? in [\d.]+s\n+(?:OK|FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?"
        r"(?:.*unexpected successes=(\d+))?).*",
        read=_unittest,
    ),
    _runner(
        "Maven",
        "Tests run: ",
        rf"(?:{MAVEN})?Tests run: \d+, +Failures: (\d+)(?:, Errors: (\d+))?"
        r"(?:, (?:Skipped|Flakes): \d+)*$",
        read=_maven,
    ),
    _runner("Gradle", " completed, ", r"\d+ tests? completed, (\d+) failed.*"),
    _runner(
        "Go",
        "",
        r"ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))(?:\s\S.*)??$|(FAIL)[ \t]+\S+[ \t]+[\d.]+s$",
        r"=== RUN +Test",
        _go,
    ),
    _runner(
        "cargo",
        "test result: ",
        r"test result: \w+\. \d+ passed; (\d+) failed.*",
        r"running \d+ tests?$",
        _cargo,
    ),
    _runner(
        "nextest",
        " Summary [",
        r" +Summary \[ *[\d.]+s\] (?:.*? (\d+) failed)?(?:.*? (\d+) timed out)?.*"
        r"(?:\n +[A-Z]+ .*)*",
        r" *Starting \d+ tests? across ",
        _nextest,
    ),
    _runner("Jest", "Tests", r" *Tests:? +(?:(\d+) failed)?.*(?:\d total|\(\d+\))$", read=_jest),
    _runner(
        "Mocha",
        " passing (",
        r" *\d+ passing \(.*(?:\n {2}\d+ pending)?(?:\n {2}(\d+) failing(?:\n(?: .*)?$)*)?",
    ),
    _runner(
        "RSpec",
        " example",
        r"\d+ examples?, (\d+) failures?.*(?:\n+(?:Failed examples:|rspec .*))*",
        read=_rspec,
    ),
    _runner(
        "Minitest", " assertions, ", r"\d+ runs, \d+ assertions, (\d+) failures, (\d+) errors.*"
    ),
    _runner(
        "GoogleTest",
        "[  PASSED  ]",
        r"\[  PASSED  \] \d+ tests?\.(?:\n\[  SKIPPED .*)*"
        r"(?:\n\[  FAILED  \] (\d+) test(?:.*\n\[)*.*)?",
        r"\[==========\] Running \d+ test",
        _googletest,
    ),
    _runner(
        "dotnet",
        "",
        r"(?:Passed|Failed)! +- Failed: +(\d+),.*"
        r"|Total tests: \d+(?:\n +Passed: \d+)?(?:\n +Failed: (\d+))?",
        r"Starting test execution, please wait",
    ),
    _runner(
        "PHPUnit",
        ", Assertions: ",
        r"Tests: \d+, Assertions: \d+(?:, Errors: (\d+))?(?:, Failures: (\d+))?.*",
    ),
    _runner(
        "ScalaTest", "Tests: succeeded", r"(?:\[info\] )?Tests: succeeded \d+, failed (\d+),.*"
    ),
    _runner("TAP", " fail ", r"[#ℹ] fail +(\d+)$"),
    _runner(
        "CTest",
        " tests passed",
        r"\d+% tests passed(?:, (\d+) tests? failed)? out of \d+"
        r"(?:\n+(?:Total Test|The following|Label Time|\t|\S+ += ).*)*",
        r"Test project \S",
    ),
    _runner(
        "Bazel",
        "Executed ",
        r"Executed \d+ out of \d+ tests?:(?:.*? (\d+) fails? to build)?"
        r"(?:.*? (\d+) fails? locally)?(?:.*? (\d+) fails? remotely)?.*",
        r"INFO: Analy[sz]ed (?=.*\n(?:.*\n){0,3}?INFO: Found .*test target)|FAIL: //\S+ \(",
    ),
)

# These run whole programs, whose own output may name and count the tests inside.
PROGRAMS = {
    "CTest": lines(
        r" *\d+/\d+ Test +#\d+: (?P<shown>.+?) \.{3,}.*| +Start +\d+: .*|\d+% tests passed.*",
        r"[ \t]+\d+ - (?P<failed>.+?) \((?!Skipped|Disabled)(?P<error>[^()]+)\)(?: .*)?$",
    ),
    "Bazel": lines(
        r"=+ Test output for (?P<shown>//\S+?)(?: \(.*\))?:$|={80}$",
        r"(?P<failed>//\S+) +(?P<error>FAILED|TIMEOUT|FLAKY)(?:,| in ).*",
    ),
}
