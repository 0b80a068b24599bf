"""Read a text line by line, and collect the tests that it names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flakymine.testnames import phrases, runners
from flakymine.testnames.cleaning import clean
from flakymine.testnames.model import Mention, Origin, TestName
from flakymine.testnames.spelling import MAX_SPELLING, case_in, read_spelling
from flakymine.testnames.tokens import find_tokens
from flakymine.testnames.traces import Trace

# Every line that can name a test, or end a stack trace, holds one of these.
_HINTS = (
    *("test", "Test", "Suite", "spec", "Spec", "IT", "should", "fuzz", "[It]", "::", "●", "›"),
    *("reflect.Method", ".statements.", "Extension.intercept"),
    *("✕", "[err]", " [E]", "_SUITE", ".q", ".slt", ".phpt", "run-make/"),
    *(".py", ".rs", ".goml", ".cy", "·cy", "FAIL", "ERROR", "fail", "Fail", "lak", "ntermitt"),
    *("` trip", "` hang", "` hung", "imed out", "imes out"),
    *(
        "not ok",
        " OK ]",
        "___",
        "stdout -",
        "imeout",
        "SEGFAULT",
        "Traceback",
        "Exception",
        "Error",
    ),
)
_NEW_TRACE = re.compile(r"Traceback \(|^[\w.$]+(?:Exception|Error|Failure)\b|^\"[^\"]+\".* prio=")
# ScalaTest and Jest name the suite or file once, above its cases.
_HEADING = re.compile(r"[\w.]+(?:Suite|Spec|Test):|FAIL +(?P<file>\S+\.[jt]sx?)(?: \(.*\))?")
_ROW = re.compile(r"[ \t]*(?:[*#+|-]|\d+[.)]).*")
# Rust numbers the examples of a crate, whose path is empty.
_NAMELESS = re.compile(r"(?:_\d*)?")
_STRENGTH = {"guess": 0, "name": 1, "item": 2, "frame": 3, "failure": 4}


def find_tests(text: str, origin: Origin) -> list[Mention]:
    """The tests that a text names, in order. A log's tests are given once each.

    Tests that a log shows passing or skipped, helpers and placeholders are left out. Logs are
    recognised in prose too, since people paste them without markup.
    """
    scan = _Scan(origin)
    for start, line in _lines(text, origin):
        scan.read(clean(line), start)
    found = scan.finish()
    found += (Mention(*verdict, start, "failure") for start, verdict in runners.read_blocks(text))
    named = (m for m in found if not _NAMELESS.fullmatch(m.test.name))
    found = sorted(named, key=lambda mention: mention.start)
    if origin == "title" and not all(".go" in mention.spelling for mention in found):
        # In Go a test belongs to its package, so the file beside it says nothing more.
        found = [m for m in found if not (m.test.is_container and ".go" in m.spelling)]
    found = _distinct(found) if origin == "log" else found
    return [_placed(_with_row(mention, text), text) for mention in found]


def parse_name(spelling: str) -> TestName | None:
    """Read what is known to be one test's name, however it is spelled. None if it is blank."""
    spelling = clean(spelling).strip("`")
    if not spelling or len(spelling) > MAX_SPELLING:
        return None
    if " " not in re.split(r" ?[\[({]", spelling, maxsplit=1)[0] and spelling[0] != "[":
        return read_spelling(spelling, known=True)
    file, *steps = spelling.split("::")
    if steps and steps[-1] and " " not in file:
        inner = case_in(file, steps[-1])
        return replace(inner, scope=(*inner.scope, *steps[:-1]))
    for mention in find_tests(spelling, "title"):
        if len(mention.spelling) * 2 > len(spelling):
            return mention.test
    return case_in("", spelling)


def _lines(text: str, origin: Origin) -> Iterator[tuple[int, str]]:
    if origin == "title":
        yield 0, " ".join(text.split())
        return
    ends = {}
    for hint in _HINTS:
        end = 0
        while (hit := text.find(hint, end)) >= 0:
            end = text.find("\n", hit)
            if end < 0:
                end = len(text)
            ends[text.rfind("\n", 0, hit) + 1] = end
    for start in sorted(ends):
        yield start, text[start : ends[start]]


def _distinct(mentions: list[Mention]) -> list[Mention]:
    """The first mention of each test, with the strongest basis of any."""
    first: dict[TestName, Mention] = {}
    for mention in mentions:
        earlier = first.setdefault(mention.test, mention)
        if _STRENGTH[mention.basis] > _STRENGTH[earlier.basis]:
            first[mention.test] = replace(earlier, basis=mention.basis)
    return list(first.values())


def _with_row(mention: Mention, text: str) -> Mention:
    if mention.basis != "item":
        return mention
    start = text.rfind("\n", max(0, mention.start - 2 * MAX_SPELLING), mention.start) + 1
    row = _ROW.match(text, start, start + 2 * MAX_SPELLING)
    return replace(mention, row=row[0].strip()) if row else mention


def _placed(mention: Mention, text: str) -> Mention:
    """Move a mention's start past the markup that was cleaned off its line."""
    start = text.find(mention.spelling, mention.start, mention.start + 2 * MAX_SPELLING)
    return replace(mention, start=start) if start > mention.start else mention


class _Scan:
    """What has to be remembered from one line to the next."""

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._found: list[Mention] = []
        self._trace = Trace()
        self._running: list[Mention] = []
        self._heading: tuple[str, ...] = ()

    def read(self, line: str, start: int) -> None:
        head = runners.without_level(line)
        if self._trace.read(head, start):
            return
        if _NEW_TRACE.search(head):
            self._found += self._trace.finish()
        if verdict := runners.read_failure(head):
            self._found += self._trace.finish()
            self._running = []
            test = verdict.test
            if head.startswith(("- ", "●")):
                test = replace(test, scope=(*self._heading, *test.scope))
            self._found.append(Mention(test, verdict.spelling, start, "failure"))
        elif self._origin == "title":
            self._found += self._names(line, start)
        elif runners.says_not_failed(head) and not runners.says_failed(head):
            self._running = []
        elif runners.says_started(head):
            self._running = [replace(m, basis="item") for m in self._names(head, start)]
        elif (heading := _HEADING.fullmatch(head)) and (names := self._names(head, start)):
            self._heading = names[0].test.path
            if heading["file"]:
                self._found.append(replace(names[0], basis="failure"))
            else:
                self._running = names
        elif runners.says_failed(head):
            names = self._names(line, start)
            self._found += (replace(m, basis="failure") for m in names if m.basis != "guess")
        else:
            self._found += self._names(line, start)

    def finish(self) -> list[Mention]:
        """All that was found. A test that started last and never ended has hung or crashed."""
        return [*self._found, *self._trace.finish(), *self._running]

    def _names(self, line: str, start: int) -> list[Mention]:
        phrase = phrases.find_phrase(line, self._origin == "title")
        if phrase and phrase.basis != "guess":
            return [replace(phrase, start=start)]
        tokens = [replace(m, start=start + m.start) for m in find_tokens(line, self._origin)]
        return tokens or ([replace(phrase, start=start)] if phrase else [])
