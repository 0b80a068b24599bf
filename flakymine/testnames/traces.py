"""Find the test in a stack trace: its outermost frame that is neither framework nor helper."""

from __future__ import annotations

import re

from msgspec.structs import replace

from flakymine.testnames import vocabulary as words
from flakymine.testnames.model import Mention, TestName
from flakymine.testnames.spelling import read_spelling

_JVM = re.compile(
    r"(?:at )?(?:[\w.@-]*+/++){0,2}(?P<holder>[\w.$]+)(?:/\w++)?\.(?P<member>[\w$<>]++) ?"
    r"\((?:\w+\.(?:java|scala|kt|groovy)\b|Native|Unknown)"
)
_DOTNET = re.compile(r"at (?P<holder>[\w.+]+)\.<?(?P<member>\w+)(?:>\w+\.MoveNext)?\(")
_PYTHON = re.compile(
    r"(?P<file>(?<![^\s\"])[^\s\"]+\.py)\"?(?:, line |:)\d+[,:] in (?P<member>[\w<>]+)"
)
_OTHER = re.compile(r"at \S+ \(\S+:\d+|at \S+:\d+|#\d+ +0x|@ +0x|\S+\.go:\d+ \+0x|\.\.\. \d+ more")
_FRAMEWORK = re.compile(
    r"(?:org\.(?:junit|testng|scalatest|gradle|mockito|spockframework|apache\.maven\.surefire)"
    r"|junit|sbt|javax?|jdk|sun|scala|com\.carrotsearch|Xunit|NUnit)\."
)
_FIXTURE = re.compile(r"(?i:set_?up|tear_?down|before|after)|(?:null|new|static)$")
_HELPER = re.compile(
    r"(?:run|call|start|stop|execute)$|(?:assert|check|verify|wait|await|do|run|prepare)[A-Z]"
)
_RUNNER = re.compile(
    r"(?P<fixture>\.Run(?:Befores|Afters)\.|\.intercept(?:Before|After|Lifecycle)"
    r"|\.invokeConfiguration)"
    r"|(?P<test>\.InvokeMethod\.|\.interceptTest|\.invokeTestMethod)|(?P<either>\.reflect\.)"
)
_BASE_CLASS = re.compile(r"Abstract|Base(?:Test|IT|$)|FunSuite|TestCase$|TestRule|TestUtil")

# How well a frame names the test. A better frame beats an outer one.
_POSSIBLE, _LIKELY, _SURE = 1, 2, 3


def _is_fixture(member: str) -> bool:
    return not member.isidentifier() or words.is_hook(member) or bool(_FIXTURE.match(member))


class Trace:
    """The frames of one stack trace, as they are read."""

    def __init__(self) -> None:
        self._best: Mention | None = None
        self._rank = 0
        self._is_helper = False
        """The best frame is only likely, and its name or its callers speak against it."""
        self._is_placed = False

    def read(self, line: str, start: int) -> bool:
        """Take the line if it is a frame."""
        if ".py" in line and (frame := _PYTHON.search(line)):
            self._python(frame["file"], frame["member"], start)
        elif "(" in line and (frame := _JVM.match(line) or _DOTNET.match(line)):
            self._jvm(frame["holder"], frame["member"], start)
        else:
            return _OTHER.match(line) is not None
        return True

    def finish(self) -> list[Mention]:
        """The test of the trace, if it had one; then a new trace begins."""
        best, is_helper = self._best, self._is_helper
        self._best, self._rank, self._is_helper = None, 0, False
        if best and is_helper:
            *package, name = best.test.scope
            holder = TestName(name, tuple(package), is_container=True)
            best = replace(best, test=holder, spelling=best.spelling.rpartition(".")[0])
        return [best] if best else []

    def _python(self, file: str, member: str, start: int) -> None:
        holder = read_spelling(file)
        if holder is None:
            if member == "run_test" and "test_framework" not in file and "common" not in file:
                holder = read_spelling(file, known=True)
                if holder and not words.is_generic(holder.name):
                    self._offer(replace(holder, is_container=False), file, start, _SURE)
            return
        is_case = words.is_function(member) or member.endswith("_test")
        if not holder.is_container:
            rank = _SURE if member == "run_test" else _POSSIBLE
            test = holder
        elif is_case and not words.is_scaffolding(member) and not words.is_hook(member):
            rank, test, file = _LIKELY, TestName(member, holder.path), f"{file}::{member}"
        else:
            return
        # Python prints the outermost frame first.
        if rank > self._rank:
            self._offer(test, file, start, rank)

    def _jvm(self, holder: str, member: str, start: int) -> None:
        outer, _, inner = holder.replace("+", "$").partition("$")
        *package, name = outer.split(".")
        if self._rank == _LIKELY and not self._is_placed:
            self._note_caller(f"{holder}.{member}")
        if _FRAMEWORK.match(holder) or not words.is_class(name) or words.is_generic(name):
            return
        member = member.removeprefix("lambda$").partition("$")[0]
        # A ScalaTest case is no method, so whatever a suite's frames name is a helper.
        is_suite = name.endswith("Suite")
        if words.is_function(member) and not words.is_scaffolding(member) and not is_suite:
            rank = _SURE
        elif _BASE_CLASS.search(name):
            return
        elif is_suite:
            self._offer(TestName(name, tuple(package), is_container=True), outer, start, _SURE)
            return
        elif inner or _is_fixture(member):
            rank = _POSSIBLE
        else:
            rank = _LIKELY
        if rank < self._rank:
            return
        if rank == _POSSIBLE:
            self._offer(TestName(name, tuple(package), is_container=True), outer, start, rank)
        else:
            self._offer(TestName(member, (*package, name)), f"{outer}.{member}", start, rank)
            self._is_helper = rank == _LIKELY and _HELPER.match(member) is not None
            self._is_placed = False

    def _note_caller(self, frame: str) -> None:
        """The framework's frames tell whether it ran the method as a test or as a fixture."""
        if runner := _RUNNER.search(frame):
            self._is_helper = runner.lastgroup == "fixture"
            self._is_placed = runner.lastgroup != "either"

    def _offer(self, test: TestName, spelling: str, start: int, rank: int) -> None:
        self._best, self._rank = Mention(test, spelling, start, "frame"), rank
        self._is_helper, self._is_placed = False, True
