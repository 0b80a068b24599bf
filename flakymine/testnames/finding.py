"""Read a text line by line, and collect the tests that it names."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from flakymine.testnames import phrases, runners, traces
from flakymine.testnames import vocabulary as words
from flakymine.testnames.cleaning import clean
from flakymine.testnames.lines import MAX_LINE, LineFilter
from flakymine.testnames.records import Mention, Origin, TestName
from flakymine.testnames.spelling import MAX_SPELLING, case_in, read_spelling
from flakymine.testnames.tokens import find_tokens

# Every line that can name a test or give a verdict matches. Plain words of English do not.
# A new dialect in `runners` needs a word here, unless its names have a telling shape.
_NAMING = (
    r"[Tt]ests?(?:[A-Z0-9_(\\?]|[-./:#]+[\w*{?])|[\w.#:/-]Test|[_./:-](?:unit|[di])?test|Suite"
    r"|SUITE|\wSpec|[_./]spec|\wIT|\bIT[A-Z]|should[A-Z_]|> should |\[It\]|\[sig-|\[k8s|e2e|::\w"
    r"|\.(?:q|slt|phpt|py|rs|goml|cy|feature|sh|cmd)\b|run-make/|/fuzz|\d\) test "
    r"|FAIL|ERROR[: ]|\[Fail\]|\(fail\)|\"fail\"|Failed |Failure \("
    r"|\(Failed|\*\*\*|' failed|\(Timeout"
    r"|not ok|[ .]OK \]| \[E\]|\[err\]|___|stdout -|SEGFAULT|aborted\)|Test: | in \"|RUN +\]"
)
# What begins a stack trace, shows how its frames were called, or ends a test that had started.
_TRACING = (
    r"Traceback|\w(?:Exception|Error|Failure)\b|reflect\.Method|\.statements\.|Extension\.intercept"
    r"|oroutine | prio=| Id=|Thread 0x|Current thread|^\W*testing\.|\.invoke(?:Conf|Test)"
    r"|Tests run: |PASS|Passed|\bok\s"
)
_SIGNS = "●›✕×✖✘✗✓✔·"
_NAMES = LineFilter(_NAMING, _SIGNS)
_NAMES_AND_TRACES = LineFilter(f"{_NAMING}|{_TRACING}", _SIGNS)
# ScalaTest and Jest name the suite or file once, above its cases.
_HEADING = re.compile(r"[\w.]+(?:Suite|Spec|Test):|FAIL +(?P<file>\S+\.[jt]sx?)(?: \(.*\))?")
_ROW = re.compile(r"[ \t]*(?:[*#+|-]|\d+[.)]).*")
# Rust numbers the examples of a crate, whose path is empty.
_NAMELESS = re.compile(r"(?:_\d*)?")
_ONE_WORD = re.compile(r"[^\s\[({]+(?:(?<!:)(?:[\[({]| [\[({](?=.*[\])}]$)).*)?")
_HOLDER = re.compile(r"\S*|(?![A-Z]{4,} |\W).*\.\w{1,6}")
_OPTIONS = re.compile(r"(?: --?[a-z][\w=.-]*+)++$")
_STRENGTH = {"guess": 0, "name": 1, "item": 2, "frame": 3, "failure": 4}


class _Line(NamedTuple):
    """What a line says by itself. The starts of its mentions count from its own start."""

    kind: Literal["verdict", "case", "heading", "passed", "started", "other"] = "other"
    mentions: tuple[Mention, ...] = ()
    frame: traces.Frame | None = None
    begins: Literal["error", "thread"] | None = None
    package: tuple[str, ...] | None = None


def find_tests(text: str, origin: Origin) -> list[Mention]:
    """The tests that a text names, in order. A log's tests are given once each.

    Tests that a log shows passing or skipped, helpers and placeholders are left out. Logs are
    recognised in prose too, since people paste them without markup.
    """
    found: list[Mention] = []
    if origin == "title":
        title = " ".join(text[:MAX_LINE].split())
        is_naming = any(_NAMES.lines(title)) or phrases.in_bot_title(title)
        found += _read_line(title, origin).mentions if is_naming else ()
    elif any(_NAMES.lines(text)):
        scan = _Scan()
        for start, line in _NAMES_AND_TRACES.lines(text):
            scan.add(_read_line(line, origin), start)
        found = scan.finish()
    if origin != "title" and "\n" in text:
        found += (Mention(*each, start, "failure") for start, each in runners.read_blocks(text))
    if not found:
        return found
    found = sorted((m for m in found if not _NAMELESS.fullmatch(m.test.name)), key=_start)
    if origin == "log":
        found = _distinct(found)
    return [_placed(mention, text) for mention in found]


def parse_name(spelling: str) -> TestName | None:
    """Read what is known to be one test's name. None if it is blank.

    It can be spelled as a person or a runner does, be a whole line of a log, or be `holder::case`
    with any holder (a class, a file, a package) and any case.
    """
    spelling = clean(spelling).strip("`")
    if not spelling or len(spelling) > MAX_SPELLING:
        return None
    if _ONE_WORD.fullmatch(spelling):
        return read_spelling(spelling, known=True)
    holder, *steps = spelling.split("::")
    if steps and steps[-1] and _HOLDER.fullmatch(holder):
        if _ONE_WORD.fullmatch("::".join(steps)):
            return read_spelling(spelling, known=True)
        inner = phrases.read_describe_path(" › ".join(steps))
        outer = read_spelling(holder, known=True)
        return inner and replace(inner, scope=(*(outer.path if outer else ()), *inner.scope))
    if failed := [mention for mention in find_tests(spelling, "log") if mention.failed]:
        return failed[0].test
    if " › " in spelling:
        return phrases.read_describe_path(spelling)
    for mention in find_tests(spelling, "title"):
        if len(mention.spelling) * 2 > len(_OPTIONS.sub("", spelling)):
            return mention.test
    return case_in("", spelling)


def spelled(test: TestName, written: str = "") -> str:
    """A spelling that `parse_name` reads as this test: the `written` one, if that says it all."""
    holder, variant = "/".join(test.scope), f"[{test.variant}]" if test.variant else ""
    spellings = (
        written,
        ".".join(test.path) + variant,
        f"{holder}::{test.name}/{test.variant}".rstrip("/"),
        "::".join(test.path) + variant,
        " › ".join(filter(None, (variant, *test.path))),
    )
    read = [(parse_name(spelling), spelling) for spelling in spellings]
    exact = (spelling for name, spelling in read if name == test)
    close = (spelling for name, spelling in read if name and name.path == test.path)
    return next(exact, None) or next(close, " › ".join(test.path))


# Bots and stack traces repeat most of their lines from one message to the next.
@lru_cache(maxsize=4096)
def _read_line(written: str, origin: Origin) -> _Line:
    line = clean(written)
    head = runners.without_level(line)
    if frame := traces.read_frame(head):
        return _Line(frame=frame)
    if verdict := runners.read_failure(head):
        kind: Literal["case", "verdict"] = "case" if head.startswith(("- ", "●")) else "verdict"
        return _Line(kind, (Mention(*verdict, basis="failure"),), begins="error")
    if origin == "title":
        return _Line(mentions=_names(line, origin))
    if package := runners.read_go_package(head):
        return _Line(package=package)
    outcome = runners.read_outcome(head)
    if outcome == "passed":
        return _Line("passed")
    if outcome == "started":
        return _Line("started", tuple(replace(m, basis="item") for m in _names(head, origin)))
    if (heading := _HEADING.fullmatch(head)) and (names := _names(head, origin)):
        return _Line("heading", (replace(names[0], basis="failure"),) if heading["file"] else names)
    names = _names(line, origin)
    if outcome == "failed":
        names = tuple(replace(m, basis="failure") for m in names if m.basis != "guess")
    return _Line(mentions=names, begins=traces.read_start(head))


def _names(line: str, origin: Origin) -> tuple[Mention, ...]:
    return tuple(phrases.find_phrases(line, origin == "title") or find_tokens(line, origin))


class _Scan:
    """What has to be remembered from one line to the next."""

    def __init__(self) -> None:
        self._found: list[Mention] = []
        self._dumped: list[Mention] = []
        self._running: list[Mention] = []
        self._trace = traces.Trace()
        self._heading: tuple[str, ...] = ()
        self._package_start = 0

    def add(self, line: _Line, start: int) -> None:
        if line.frame:
            self._trace.add(line.frame, start)
            return
        if line.begins or line.package:
            self._end_trace(is_dumped=line.begins == "thread")
        if line.package:
            self._place_in(line.package)
        mentions = [replace(mention, start=start + mention.start) for mention in line.mentions]
        if line.kind == "heading":
            self._heading = mentions[0].test.path
        elif line.kind == "case":
            mentions = [_inside(self._heading, mentions[0])]
        if line.kind == "started" or (line.kind == "heading" and not mentions[0].failed):
            self._running = mentions
            return
        if line.kind in ("verdict", "case", "passed"):
            self._running = []
        self._found += mentions

    def finish(self) -> list[Mention]:
        """All that was found. A test that started last and never ended has hung or crashed.

        A dump shows every thread, also those that earlier tests left behind. So it names a test
        only if it holds no other and nothing else failed.
        """
        self._end_trace()
        is_clear = len({mention.test for mention in self._dumped}) == 1
        hung = self._dumped[:1] if is_clear and not any(m.failed for m in self._found) else []
        return [*self._found, *hung, *self._running]

    def _end_trace(self, *, is_dumped: bool = False) -> None:
        if mention := self._trace.test():
            (self._dumped if self._trace.is_dumped else self._found).append(mention)
        self._trace = traces.Trace(is_dumped=is_dumped)

    def _place_in(self, package: tuple[str, ...]) -> None:
        """Go names the package once, below its tests."""
        for index in range(self._package_start, len(self._found)):
            test = (mention := self._found[index]).test
            is_bare = all(part.endswith("Suite") or words.is_class(part) for part in test.scope)
            if mention.basis == "failure" and words.begins_like_class(test.name) and is_bare:
                self._found[index] = _inside(package, mention)
        self._package_start = len(self._found)


def _inside(scope: tuple[str, ...], mention: Mention) -> Mention:
    return replace(mention, test=replace(mention.test, scope=(*scope, *mention.test.scope)))


def _start(mention: Mention) -> int:
    return mention.start


def _distinct(mentions: list[Mention]) -> list[Mention]:
    """The first mention of each test, with the strongest basis of any."""
    first: dict[TestName, Mention] = {}
    for mention in mentions:
        earlier = first.setdefault(mention.test, mention)
        if _STRENGTH[mention.basis] > _STRENGTH[earlier.basis]:
            first[mention.test] = replace(earlier, basis=mention.basis)
    return list(first.values())


def _placed(mention: Mention, text: str) -> Mention:
    """Move a mention's start past the markup that was cleaned off its line, and note its row."""
    reach = 2 * MAX_SPELLING
    if mention.basis == "item":
        line_start = text.rfind("\n", max(0, mention.start - reach), mention.start) + 1
        if row := _ROW.match(text, line_start, line_start + reach):
            mention = replace(mention, row=row[0].strip())
    start = text.find(mention.spelling, mention.start, mention.start + reach)
    return replace(mention, start=start) if start > mention.start else mention
