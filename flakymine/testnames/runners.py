"""The lines in which test runners say that a test started, passed or failed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from flakymine.testnames import phrases
from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import TestName
from flakymine.testnames.spelling import case_in, read_spelling

Outcome = Literal["failed", "passed", "started"]

# No runner's verdict needs more, and the patterns below stay quick within it.
_LINE_HEAD = 600
_LEVEL = re.compile(r"(?:\[(?:ERROR|error|INFO|info|WARNING)\]|Error:(?=  )|[*-] (?=FAIL))\s*")

# Each outcome has a pattern for the start of a line and one for the rest. Both begin with plain
# letters wherever they can, which lets the search skip ahead.
_OUTCOMES: tuple[tuple[Outcome, re.Pattern[str], re.Pattern[str]], ...] = (
    (
        "failed",
        re.compile(r"ERROR:? \S+::|Test Result|REPRODUCE WITH"),
        re.compile(
            r"FAIL(?<!\wFAIL)(?:ED|URE)?\b|TIMEOUT(?<!\wTIMEOUT)\b|FLAKY(?<!\wFLAKY)\b|<<< ERROR"
            r"|\*\*\*(?:Failed|Timeout|Exception)|ERROR(?<=\sERROR)(?: +\[ *\d+%\])?$"
            r"|, Duration(?<=\sfailed, Duration)|✖ Failed"
        ),
    ),
    (
        "passed",
        re.compile(
            r"ok\s|(?:PASS|SKIP)\b|[✓✔√○]|\[success\]|Remaining jobs|\((?:pass|skip)\)|Pending "
            r"|\d+\.\d+s (?:call|setup|teardown) "
        ),
        re.compile(
            r"PASSED\b|SKIPPED\b|XFAIL\b|XPASS\b|IGNORED\b|--- (?:PASS|SKIP)\b|\[ +OK \]"
            r"|\[(?:PASS|SKIP)\]"
            r"|\.\.\. ?(?:ok|OK|skipped|SKIP|ignored|expected failure|[Pp]assed)\b"
            r"|Failures: 0, Errors: 0|, Duration(?<=ed, Duration)|\.\. +Passed\b|\| (?:[✓○]|PASS) "
            r"|Leaving test (?:case|suite)|Test (?:case|suite) \S+ is skipped"
            r"|\.py [.sx]+ *(?:\[ *\d+%\])?$|\"Action\":\"(?:pass|skip)"
        ),
    ),
    (
        "started",
        re.compile(r"Running [\w.$]+$|Start +\d+: "),
        re.compile(r"\[ RUN +\]|=== (?:RUN|CONT|PAUSE)\b|STARTED$|Entering test (?:case|suite)"),
    ),
)
_GO_PACKAGE = re.compile(r"FAIL\s+([\w./-]+)\s+[\d.]+s$")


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


def _sentence(match: re.Match[str]) -> TestName | None:
    return phrases.read_sentence(match.groupdict().get("holder") or "", match["case"])


def _go(match: re.Match[str]) -> TestName | None:
    test = _named(match)
    package = filter(None, match["package"].strip(".").split("/"))
    return test and replace(test, scope=(*package, *test.scope))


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
_GO_EVENT = r'"Action":"fail","Package":"(?P<package>[^"]+)","Test":"(?P<name>[^"]+)"'
_BUSTED = r"(?P<holder>\S{1,300}\.lua) @ \d+"
_NUMBERED = r"^ {0,8}\d+\) (?P<case>.{1,300})\n {2,12}"
_CATCH = r"^-{79}\n(?P<case>\S.{0,200})\n(?:  .{1,200}\n){0,5}-{79}\n.{1,300}\n\.{79}\n\n.* FAILED:"
_DOCTEST = r'^File ".{1,300}", line \d+, in (?P<name>[\w.]{1,300})\nFailed example:'
_CALL = r"[\w.$]+(?:\([^()]*\)|\{[^{}]*\})?(?:\[.*?\])?"

# Each row: words that the line must hold, the line's pattern, and how to read what it caught.
_DIALECTS: tuple[tuple[str, re.Pattern[str], _Reader], ...] = tuple(
    (gate, re.compile(pattern), reader)
    for gate, pattern, reader in (
        ("--- FAIL", r"--- FAIL: (?P<name>\S+)", _named),
        ("=== FAIL", r"^=== FAIL: (?P<package>\S+) (?P<name>Test\S+)", _go),
        ('"Action":"fail"', _GO_EVENT, _go),
        (".go:", r"^(?:FAIL|PANIC): \S+\.go:\d+: (?P<name>\w+\.\w+)", _named),
        (".lua @ ", rf"^\[? *(?:FAILED|ERROR)[ \]]+{_BUSTED}: (?P<case>.+)", _sentence),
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
        ("not ok", r"^not ok \d+ (?:- )?(?P<case>[^#]+)", _sentence),
        ("FAILED", r"^test (?:\[[\w -]+\] )?(?P<name>\S+) \.\.\. FAILED", _script),
        ("(line ", r"^(?:test|----) \S+\.rs - (?P<name>[\w:]+)\S* \(line .*(?:FAILED|-)$", _named),
        (" stdout --", r"^---- (?:\[[\w -]+\] )?(?P<name>\S+) stdout ----", _script),
        ("' panicked", r"^thread '(?P<name>\w+(?:::\w+)+)' panicked", _named),
        ("rspec ", r"^rspec '?(?P<holder>\S+?\.rb)\S* # (?P<case>.+)", _sentence),
        ("cucumber ", r"^cucumber .*?(?P<holder>\S+\.feature)\S* # [\w ]+: (?P<case>.+)", _case),
        ("#test", r"^(?P<name>[\w:]+#test\w+)(?: \[\S+\])?:$", _named),
        ("✖ fail: ", r"✖ fail: \"?(?P<case>[^\"]+)", _sentence),
        (" [It]", r"^(?!\[|•)(?P<case>\S.* .*) \[It\]$", _sentence),
        ("●", r"^● (?!Console|Test suite failed)(?P<name>.+)", _path),
        (" › ", r"^(?:\d+\) |[✘✗×] +(?:\d+ +|\[fail\]: )?)(?P<name>.+ › .+)", _path),
        ("(fail) ", r"^\(fail\) (?P<name>.+)", _path),
        ("ms", r"^[×✖] (?P<name>.+ \(?[\d.]+ms\)?)$", _path),
        (" => ", r"^(?P<case>.+) => (?P<holder>\S+[._]test\.[jt]sx?):\d+:\d+$", _case),
        (" > ", r"^FAIL +(?:\|.+?\| +)?(?P<name>\S+\.[cm]?[jt]sx? > .+)", _path),
        ("[It]", r"^\[(?:FAIL|Fail|FAILED)\] (?P<name>.+)", _ginkgo),
        ("[FAIL]", r"(?P<name>(?<![\w./\\-])[\w./\\-]+\.(?:cmd|sh)) \[FAIL\]", _script),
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
        (") ", _KARMA, _sentence),
        ("| FAIL |", r"^(?P<case>\w[^|:]*?)(?: :: [^|]*)? +\| FAIL \|$", _case),
        ("✘ Test ", r"^✘ Test \"?(?!run with)(?P<case>.+?)(?:\"|\(\S*\)) (?:failed|rec)", _case),
        (": Test Failed at", r"^(?P<case>.+): Test Failed at (?P<holder>\S+\.jl):\d", _case),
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
        ("Failure/Error", rf"{_NUMBERED}Failure/Error", _sentence),
        ("  Message:", rf"{_NUMBERED}Message:$", _sentence),
        (".lua @ ", rf"^(?:Failure|Error) (?:→|->) {_BUSTED}\n(?P<case>.{{1,300}})", _sentence),
        ("." * 79, _CATCH, _case),
        ("Failed example:", _DOCTEST, _named),
        ("1) ", _MOCHA, _nested),
        ("running tests:", r"running tests:\n\s{1,20}(?P<name>Test\S{1,300}) \(", _named),
        ("failures:\n", r"^failures:\n {4}(?P<name>[\w:]{1,300})$", _named),
        ("test_id:", _DUCKTAPE, _named),
    )
)  # fmt: skip


def read_blocks(text: str) -> Iterator[tuple[int, Verdict]]:
    """The failures that a runner spreads over several lines, each with its place."""
    text = text.replace("\r\n", "\n")
    for gate, pattern, reader in _BLOCKS:
        for match in pattern.finditer(text) if gate in text else ():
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


def read_outcome(line: str) -> Outcome | None:
    """What a line of any other dialect says of the tests on it. "passed" covers skipped ones."""
    for outcome, start, rest in _OUTCOMES:
        if start.match(line) or rest.search(line):
            return outcome
    return None


def read_go_package(line: str) -> tuple[str, ...] | None:
    """The package that `go test` names below the tests that failed in it."""
    match = _GO_PACKAGE.match(line)
    return tuple(filter(None, match[1].split("/"))) if match else None
