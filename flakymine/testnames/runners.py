"""The lines in which test runners say that a test started, passed or failed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from flakymine.testnames import phrases
from flakymine.testnames import vocabulary as words
from flakymine.testnames.model import TestName
from flakymine.testnames.spelling import case_in, read_spelling

# No runner's verdict needs more, and the patterns below stay quick within it.
_LINE_HEAD = 600
_LEVEL = re.compile(r"(?:\[(?:ERROR|error|INFO|info|WARNING)\]|Error:(?=  )|[*-] (?=FAIL))\s*")

_NOT_FAILED = re.compile(
    r"\b(?:PASSED|SKIPPED|XFAIL|XPASS|IGNORED)\b|--- (?:PASS|SKIP)\b|\[ +OK \]|\[(?:PASS|SKIP)\]"
    r"|\.\.\. ?(?:ok|OK|skipped|SKIP|ignored|expected failure|[Pp]assed)\b|^ok\s|^(?:PASS|SKIP)\b"
    r"|^[✓✔√○]|Failures: 0, Errors: 0|\s(?:passed|skipped), Duration|\.\. +Passed\b|\| [✓○] "
    r"|Leaving test (?:case|suite)|Test (?:case|suite) \S+ is skipped|^\[success\]|^Remaining jobs"
    r"|\.py [.sx]+ *(?:\[ *\d+%\])?$|^\d+\.\d+s (?:call|setup|teardown) "
)
_STARTED = re.compile(
    r"\[ RUN +\]|=== (?:RUN|CONT|PAUSE)\b|^Running [\w.$]+$|\bSTARTED$|^Start +\d+: "
    r"|Entering test (?:case|suite)"
)
_FAILED = re.compile(
    r"\bFAIL(?:ED|URE)?\b|<<< ERROR|\b(?:TIMEOUT|FLAKY)\b|\*\*\*(?:Failed|Timeout|Exception)"
    r"|^ERROR:? \S+::|\sERROR(?: +\[ *\d+%\])?$|\sfailed, Duration|✖ Failed"
    r"|^Test Result|^REPRODUCE WITH"
)


class Verdict(NamedTuple):
    test: TestName
    spelling: str


def _named(match: re.Match[str]) -> TestName | None:
    return read_spelling(match["name"].strip(), known=True)


def _script(match: re.Match[str]) -> TestName | None:
    test = _named(match)
    return test and replace(test, is_container=False)


def _case(match: re.Match[str]) -> TestName | None:
    return case_in(match.groupdict().get("holder") or "", match["case"])


def _member(match: re.Match[str]) -> TestName | None:
    """Gradle's `Class > Nested > method(String) > [1] argument`."""
    holder, *steps = match["name"].split(" > ")
    for index, step in enumerate(steps):
        step = re.sub(r"^\[\d+\] (?=\w+\()", "", step)
        if index + 1 < len(steps) and re.fullmatch(r"[A-Z]\w+", step):
            holder += f".{step}"
        elif re.match(r"\w+(?:$|[(\[]| [{\[])", step):
            test = read_spelling(f"{holder}.{step}", known=True)
            return test and replace(test, variant=test.variant or " ".join(steps[index + 1 :]))
    return case_in(holder, steps[-1])


def _path(match: re.Match[str]) -> TestName | None:
    return phrases.read_describe_path(match["name"])


def _nested(match: re.Match[str]) -> TestName | None:
    """Mocha and Cypress give each `describe` block a line."""
    return phrases.read_describe_path(" › ".join(map(str.strip, match["name"].splitlines())))


def _ginkgo(match: re.Match[str]) -> TestName | None:
    return phrases.read_ginkgo(match["name"])


def _unittest(match: re.Match[str]) -> TestName | None:
    test = _named(match)
    is_test = test and ("(" in match["name"] or "test" in match["name"].lower())
    return test if is_test else None


def _surefire(match: re.Match[str]) -> TestName | None:
    """The summary's `Class.test:88->helper:12`, where a subclass is written `Sub>Base.test`."""
    if not words.is_class(match["holder"].rpartition(".")[2]):
        return None
    return read_spelling(f"{match['holder']}.{match['method']}", known=True)


_Reader = Callable[[re.Match[str]], TestName | None]
_UNITTEST = r"(?: \[[\d.]+s\])?: (?P<name>[\w.]+(?: \([\w.]+\))?)"
_SUREFIRE = r"^(?:Run \d+: )?(?P<holder>[\w.]+)(?:>[\w.>]+)?\.(?P<method>\w+):\d+(?:->| )(?!is )"
_KARMA = r"^(?:Chrom|Firefox|Headless|Safari|Phantom)[^()]*\(.*?\) (?P<case>.+) FAILED$"
_MOCHA = r"^ {0,2}\d+\) (?P<name>.{1,200}(?:\n {7,20}\S.{0,200}){1,6}?):\n\n? {4,6}\w*Error"
_DUCKTAPE = r"^test_id: +(?P<name>[\w.]{1,300}?\.test_\w++).{0,300}\nstatus: +FAIL"
_CALL = r"[\w.$]+(?:\([^()]*\)|\{[^{}]*\})?(?:\[.*?\])?"

# Each row: words that the line must hold, the line's pattern, and how to read what it caught.
_DIALECTS: tuple[tuple[str, re.Pattern[str], _Reader], ...] = tuple(
    (gate, re.compile(pattern), reader)
    for gate, pattern, reader in (
        ("--- FAIL", r"--- FAIL: (?P<name>\S+)", _named),
        ("FAILED  ]", r"\[  FAILED  \] (?P<name>[\w/]+\.[\w/]+)", _named),
        ("FAIL", rf"^FAIL{_UNITTEST}", _unittest),
        ("ERROR", rf"^ERROR{_UNITTEST}(?:$| [\[(])", _unittest),
        (" ... ", r"^(?P<name>\w+ \([\w.]+\)) \.\.\. (?:FAIL|ERROR)", _named),
        ("___", r"^_{3,} (?:ERROR at \w+ of )?(?P<name>[\w.]+(?:\[.*\])?) _{3,}$", _named),
        ("Time elapsed", rf"^(?P<name>{_CALL}(?:\([\w.$]+\))?) +(?:-- )?Time elapsed.*<<<", _named),
        ("Testcase: ", r"^Testcase: (?P<name>\S+\)):\s+(?:FAILED|Caused an ERROR)", _named),
        (" > ", r"(?:^|> )(?P<name>(?:\w+\.)*[A-Z][\w$]+ > .+?) FAILED\b", _member),
        (":", _SUREFIRE, _surefire),
        ("*** FAILED", r"^- (?P<case>.+?) \*\*\* FAILED \*\*\*", _case),
        ("not ok", r"^not ok \d+ (?:- )?(?P<name>[\w./-]+)(?:$| #)", _script),
        ("not ok", r"^not ok \d+ (?:- )?(?P<case>[^#]+)", _case),
        ("FAILED", r"^test (?:\[[\w -]+\] )?(?P<name>\S+) \.\.\. FAILED", _script),
        ("(line ", r"^(?:test|----) \S+\.rs - (?P<name>[\w:]+)\S* \(line .*(?:FAILED|-)$", _named),
        (" stdout --", r"^---- (?:\[[\w -]+\] )?(?P<name>\S+) stdout ----", _script),
        ("' panicked", r"^thread '(?P<name>\w+(?:::\w+)+)' panicked", _named),
        ("rspec ", r"^rspec '?(?P<holder>\S+?\.rb)\S* # (?P<case>.+)", _case),
        ("#test", r"^(?P<name>[\w:]+#test\w+)(?: \[\S+\])?:$", _named),
        ("●", r"^● (?!Console|Test suite failed)(?P<name>.+)", _path),
        (" › ", r"^(?:\d+\) |[✘✗×] +(?:\d+ )?)(?P<name>.+ › .+)", _path),
        (" > ", r"^FAIL +(?P<name>\S+\.[jt]sx? > .+)", _path),
        ("[It]", r"^\[(?:FAIL|Fail|FAILED)\] (?P<name>.+)", _ginkgo),
        ("[FAIL]", r"(?:^|\s)(?P<name>\w+(?:\.\w+)+(?:\(.*\))?) \[FAIL\]", _named),
        ("Failed ", r"^Failed (?P<name>[A-Z][\w.]+(?:\(.*\))?) \[[<\d][\d .]* m?s", _named),
        (' in "', r'error:? in "(?P<name>[\w/]+)"', _named),
        (" - ", r"^\d+ - (?P<name>[\w.-]+) \((?:Failed|Timeout|SEGFAULT|\w+ aborted)\)", _named),
        ("***", r"Test +#\d+: (?P<name>[\w.-]+) \.*\*\*\*(?!Skipped|Not Run)", _named),
        (" failed, Dur", r"(?P<name>(?<![\w-])[\w-]+\.py)(?: -\S+)* failed, Duration", _script),
        (" in (", r"^(?:FAIL|ERROR) in \((?P<case>[^\s()]+)\)", _case),
        ("Failure (", r"Failure \((?P<holder>[\w.-]+\.R)[:\d]*\): (?P<case>[^─]+\w)", _case),
        ("/fuzz", r"^Target \S*?/fuzz\S* .{0,200}?corp\w*/(?P<name>\w+)\W* failed", _named),
        (") test ", r"^\d+\) test (?P<case>.+) \((?P<holder>[\w.]+Test)\)$", _case),
        (") ", r"^\d+\) (?P<name>[\w\\]+::test\w+)", _named),
        ("FAIL [", r"^(?:TRY \d+ )?FAIL \[ *[\d.]+s\] (?:\(.+?\) )?\S+ (?P<name>[\w:]+)$", _named),
        ("Test:", r"^Test:\s+(?P<name>Test\S+)$", _named),
        ("✕", r"^✕ (?P<name>.+)", _path),
        (") ", _KARMA, _case),
        ("Test Case '", r"'-\[(?P<holder>[\w.]+) (?P<case>\w+)\]' failed", _case),
        (" :: ", r"^FAIL: .{1,80}? :: (?P<name>\S+)", _script),
        ("[err]: ", r"\[err\]: (?P<case>.+) in (?P<holder>\S+\.tcl)$", _case),
        (" [E]", r" -\d+: (?:(?P<holder>\S+\.dart): )?(?P<case>.+) \[E\]$", _case),
        ("-Dtests.method", r"-Dtestcase=(?P<holder>\w+) +-Dtests\.method=(?P<case>\w+)", _case),
    )
)  # fmt: skip


# Verdicts that take several lines, in rows of the same kind.
_BLOCKS: tuple[tuple[str, re.Pattern[str], _Reader], ...] = tuple(
    (gate, re.compile(pattern, re.MULTILINE), reader)
    for gate, pattern, reader in (
        ("Failure/Error", r"^ {0,8}\d+\) (?P<case>.{1,300})\n {2,12}Failure/Error", _case),
        ("1) ", _MOCHA, _nested),
        ("running tests:", r"running tests:\n\s{1,20}(?P<name>Test\S{1,300}) \(", _named),
        ("failures:\n", r"^failures:\n {4}(?P<name>[\w:]{1,300})$", _named),
        ("test_id:", _DUCKTAPE, _named),
    )
)  # fmt: skip


def read_blocks(text: str) -> Iterator[tuple[int, Verdict]]:
    """The failures that a runner spreads over several lines, each with its place."""
    for gate, pattern, reader in _BLOCKS:
        for match in pattern.finditer(text.replace("\r", "")) if gate in text else ():
            if test := reader(match):
                yield match.start(), Verdict(test, "::".join(test.path))


def without_level(line: str) -> str:
    """The start of a line, without the build tool's `[ERROR]` or `[info]`."""
    level = _LEVEL.match(line)
    return line[level.end() if level else 0 :][:_LINE_HEAD]


def read_failure(line: str) -> Verdict | None:
    """The test that failed, if the line is in the dialect of a known runner."""
    for gate, pattern, reader in _DIALECTS:
        if gate in line and (match := pattern.search(line)) and (test := reader(match)):
            return Verdict(test, match.groupdict().get("name") or "::".join(test.path))
    return None


def says_failed(line: str) -> bool:
    return _FAILED.search(line) is not None


def says_not_failed(line: str) -> bool:
    """Whether the line reports a pass or a skip."""
    return _NOT_FAILED.search(line) is not None


def says_started(line: str) -> bool:
    return _STARTED.search(line) is not None
