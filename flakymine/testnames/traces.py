"""Find the test in a stack trace: its outermost frame that is neither framework nor helper."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import Mention, TestName
from flakymine.testnames.spelling import read_spelling

_JVM = re.compile(
    r"(?:(?:-> )?at )?(?:[\w.@-]*+/++){0,2}(?P<holder>[\w.$]+)(?:/\w++)?\.(?P<member>[\w$<>]++) ?"
    r"\((?:\w+\.(?:java|scala|kt|groovy)\b|Native|Unknown)"
)
_DOTNET = re.compile(r"at (?P<holder>[\w.+]+)\.<?(?P<member>\w+)(?:>\w+\.MoveNext)?\(")
_PYTHON = re.compile(
    r"(?P<file>(?<![^\s\"])[^\s\"]+\.py)\"?(?:, line |:)\d+[,:]? in (?P<member>[\w<>]+)"
)
_GO = re.compile(
    r"(?:created by )?(?P<package>(?:[\w.-]++/)*+[a-z][\w-]*+)\.(?:\(\*?(?P<suite>\w+)\)\.)?"
    r"(?P<member>\w++)[\w.]*+(?:\((?:0x|\{|\.\.\.|\)$)|$| in goroutine)"
)
_RUBY = re.compile(
    r"(?:from |# )?(?P<file>\S+\.rb):\d+:in [`'](?:block .*?in )?(?P<member>[\w:#]*)"
)
_OTHER = re.compile(
    r"at \S+ \(\S+:\d+|at \S+:\d+|#\d+ +0x|@ +0x|\S+\.go:\d+(?: \+0x|$)|\.\.\. \d+ more"
)
_FRAMEWORK = re.compile(
    r"(?:org\.(?:junit|testng|scalatest|gradle|mockito|spockframework|apache\.maven\.surefire)"
    r"|junit|sbt|javax?|jdk|sun|scala|com\.(?:sun|carrotsearch)|Xunit|NUnit)\."
)
_FIXTURE = re.compile(r"(?i:set_?up|tear_?down|before|after)|(?:new|static|initialize)$")
_HELPER = re.compile(
    r"(?:run|call|start|stop|execute|shutdown)$"
    r"|(?:assert|check|verify|validate|get|create|wait|await|do|run|prepare)[A-Z]"
)
_RUNNER = re.compile(
    r"(?P<fixture>\.Run(?:Befores|Afters)\.|\.intercept(?:Before|After|Lifecycle)"
    r"|\.invokeConfiguration)"
    r"|(?P<test>\.InvokeMethod\.|\.interceptTest|\.invokeTestMethod)|(?P<either>\.reflect\.)"
    r"|(?P<parked>^testing\.T\.Parallel)"
)

_ERROR = re.compile(
    r"Traceback \(|[\w.$]+(?:Exception|Error|Failure)\b|goroutine \d+ \[running|Current thread "
    r"|(?:Previous )?(?:[Rr]ead|[Ww]rite) at 0x|Goroutine \d+ "
)
_THREAD = re.compile(r"\"[^\"]+\".* (?:prio|[Ii]d)=|goroutine \d+ .*\[|Thread (?:0x|\d+ \()")

# How well a frame names the test. A better frame beats an outer one.
_POSSIBLE, _LIKELY, _SURE = 1, 2, 3


class Frame(NamedTuple):
    """One line of a trace. Most name no test, but may tell how the frames before were called."""

    test: TestName | None = None
    spelling: str = ""
    rank: int = 0
    is_outermost_first: bool = False
    caller: str | None = None
    """How the framework's frame runs what it calls: a group of `_RUNNER`."""


def read_start(line: str) -> Literal["error", "thread"] | None:
    """Whether a line begins the trace of an error, or that of one of the threads in a dump."""
    return "error" if _ERROR.match(line) else "thread" if _THREAD.match(line) else None


def read_frame(line: str) -> Frame | None:
    """The frame that a line is, if it is one."""
    if ".py" in line and (frame := _PYTHON.search(line)):
        return _python(frame["file"], frame["member"])
    if "(" in line and (frame := _JVM.match(line) or _DOTNET.match(line)):
        return _jvm(frame["holder"], frame["member"])
    if line.endswith(")") or line.startswith("created by "):
        if frame := _GO.match(line):
            return _go(frame["package"], frame["suite"], frame["member"])
    elif ".rb:" in line and (frame := _RUBY.match(line)):
        return _ruby(frame["file"], frame["member"].rpartition("#")[2])
    return Frame() if _OTHER.match(line) else None


class Trace:
    """The frames of one stack trace, as they are read."""

    def __init__(self, *, is_dumped: bool = False) -> None:
        self.is_dumped = is_dumped
        """It shows where a thread stood, and not where anything failed."""
        self._best, self._start = Frame(), 0
        self._caller: str | None = None

    def add(self, frame: Frame, start: int) -> None:
        if frame.test and frame.rank >= self._best.rank + frame.is_outermost_first:
            self._best, self._start = frame, start
            self._caller = self._caller if self._caller == "parked" else None
        elif frame.caller and self._caller in (None, "either"):
            self._caller = frame.caller

    def test(self) -> Mention | None:
        """The test that the trace runs through. A helper or a fixture stands for its class."""
        test, spelling, rank, is_outermost_first, _ = self._best
        if test is None or self._caller == "parked":
            return None
        is_helper = self._caller == "fixture" or (not self._caller and _HELPER.match(test.name))
        if is_helper and rank == _LIKELY and not (is_outermost_first or test.is_container):
            test = TestName(test.scope[-1], test.scope[:-1], is_container=True)
            spelling = spelling.rpartition(".")[0]
        return Mention(test, spelling, self._start, "frame")


def _python(file: str, member: str) -> Frame:
    holder = read_spelling(file)
    if holder is None and member == "run_test" and not ("framework" in file or "common" in file):
        script = read_spelling(file, known=True)
        if script and not words.is_generic(script.name):
            holder = TestName(script.name, script.scope)
    if holder is None:
        return Frame()
    if not holder.is_container:
        return Frame(holder, file, _SURE if member == "run_test" else _POSSIBLE, True)
    is_case = words.is_function(member) or member.endswith("_test")
    if is_case and not words.is_scaffolding(member) and not words.is_hook(member):
        return Frame(TestName(member, holder.path), f"{file}::{member}", _LIKELY, True)
    return Frame()


def _jvm(holder: str, member: str) -> Frame:
    outer, _, inner = holder.replace("+", "$").partition("$")
    *package, name = outer.split(".")
    if _FRAMEWORK.match(holder) or not words.is_class(name) or words.is_generic(name):
        return _of_runner(f"{holder}.{member}")
    member = member.removeprefix("lambda$").partition("$")[0]
    whole_class = TestName(name, tuple(package), is_container=True)
    method = TestName(member, (*package, name))
    # A ScalaTest case is no method, so whatever a suite's frames name is a helper.
    is_suite = name.endswith(("Suite", "Spec"))
    if words.is_function(member) and not words.is_scaffolding(member) and not is_suite:
        return Frame(method, f"{outer}.{member}", _SURE)
    if words.is_base_class(name):
        return Frame()
    if is_suite:
        return Frame(whole_class, outer, _SURE)
    if inner or not member.isidentifier() or member in ("access", "null"):
        return Frame(whole_class, outer, _POSSIBLE)
    if words.is_hook(member) or _FIXTURE.match(member):
        return Frame(whole_class, outer, _LIKELY)
    return Frame(method, f"{outer}.{member}", _LIKELY)


def _go(package: str, suite: str | None, member: str) -> Frame:
    if package == "testing":
        return _of_runner(f"testing.{suite}.{member}")
    if not words.begins_like_class(member) or words.is_generic(member):
        return Frame()
    scope = (*package.removesuffix("_test").split("/"), *([suite] if suite else []))
    # A suite's method is the test, and not the function that starts the suite.
    return Frame(TestName(member, scope), member, _SURE + bool(suite))


def _ruby(file: str, member: str) -> Frame:
    holder = read_spelling(file)
    if holder and holder.is_container and words.is_function(member):
        return Frame(TestName(member, holder.path), f"{file}::{member}", _SURE)
    return Frame(holder, file, _POSSIBLE) if holder and holder.is_container else Frame()


def _of_runner(frame: str) -> Frame:
    runner = _RUNNER.search(frame)
    return Frame(caller=runner.lastgroup if runner else None)
