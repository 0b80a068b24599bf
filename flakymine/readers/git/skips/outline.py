"""The tests of one source file, each with its skip markers.

Nesting is read from indentation, which also works on code that does not compile, on any version of
a language, and on the few lines of a diff's hunk.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from flakymine.core.decoding import unix_lines
from flakymine.readers.git.skips.languages import Language, language_of

Name = tuple[str, ...]
"""The enclosing classes and the test. The empty name is the file itself."""

_LONGEST_LINE = 1000
_LONGEST_MARKER = 600
_MOST_MARKER_LINES = 12
_MOST_COMMENT_LINES = 4
_MOST_NOTE_LINES = 15
_LINES_KEPT = 1 << 15
_BLOCKS_KEPT = 1 << 11
_BLOCK_BREAK = re.compile(r"\n\n(?=[A-Za-z@])")
_END = ";"
_COMMENT_STARTS = ("#", "//", "/*")
_AROUND_MARKER = (*_COMMENT_STARTS, "*", "@", "if ")
_TELLS_OF_FLAKINESS = re.compile(r"flak|intermittent|sporadic", re.IGNORECASE)
_UNFINISHED = ("(", ",", " void")
_QUOTES = "\"'`"
_VISIBLE = re.compile(r"[^\n]")
_GUARD = re.compile(r"(?:if|else|elif)\b")
# `@pytest.mark.xfail(sys.platform == "win32")`, against `xfail(reason="...")`.
_LEADING_CONDITION = re.compile(r"xfail\(\s*+(?!(?:reason|strict|run|raises)\b|\))")
_ALWAYS = re.compile(r"skip(?:_?if\(\s*True|Unless\(\s*False)\s*[,)]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Marker:
    text: str
    conditional: bool
    line: int = field(compare=False)


class Source:
    """One version of a file. It is outlined only if someone asks."""

    def __init__(self, path: str, text: str) -> None:
        language = language_of(path)
        assert language
        self.language = language
        self.text = unix_lines(text)

    @cached_property
    def paragraphs(self) -> list[str]:
        return self.text.split("\n\n")

    @cached_property
    def passages(self) -> set[tuple[str, str]]:
        """Each paragraph with the next, so that one which is merely repeated is news too."""
        return set(pairwise(["", *self.paragraphs]))

    @cached_property
    def tests(self) -> dict[Name, list[Marker]]:
        """Every test and class, skipped or not, and the file if it has any text."""
        tests: dict[Name, list[Marker]] = {}
        blocks, lines_above = _BLOCK_BREAK.split(self.text) if self.text else [], 0
        for index, block in enumerate(blocks):
            own, lines, is_whole = _outline_block(self.language, block)
            if not is_whole:
                own = _Outliner(self.language, "\n\n".join(blocks[index:])).read()
            for name, markers in own.items():
                found = tests.setdefault(name, [])
                if markers:
                    found += (replace(one, line=one.line + lines_above) for one in markers)
            if not is_whole:
                break
            lines_above += lines
        return tests


@lru_cache(_BLOCKS_KEPT)
def _outline_block(language: Language, block: str) -> tuple[dict[Name, list[Marker]], int, bool]:
    """Its tests, its lines, and whether it stands alone. Most are the same in the next version."""
    outliner = _Outliner(language, f"{block}\n{_END}")
    return outliner.read(), block.count("\n") + 2, outliner.is_finished


@dataclass(slots=True)
class _Scope:
    name: Name
    indent: int
    is_container: bool
    body_indent: int | None = None


def _blanked(match: re.Match[str]) -> str:
    """Hide a comment, or the inside of a string, and keep every other character in its place."""
    text = match[0]
    if text[0] not in _QUOTES or "\n" in text:
        return _VISIBLE.sub(" ", text) if "\n" in text else " " * len(text)
    return text[0] + "_" * (len(text) - 2) + text[0] if len(text) > 1 else text


class _Line(NamedTuple):
    indent: int
    code: str
    is_plain: bool
    """It holds no marker and no definition."""
    ends_scopes: bool


@lru_cache(_LINES_KEPT)
def _scan(language: Language, line: str) -> _Line | None:
    """Cached, since the versions of a file share nearly all their lines. None for a blank one."""
    line = line[:_LONGEST_LINE].rstrip()
    if not (code := line.lstrip()):
        return None
    is_plain = not (
        any(word in code for word in language.words)
        or language.marker_list.match(code)
        or language.definition_in(code)
        or (code.endswith(_UNFINISHED) and language.may_define.search(code))
    )
    # A bracket on its own line may still belong to the signature above it.
    return _Line(len(line) - len(code), code, is_plain, code[0] not in "){#")


class _Outliner:
    def __init__(self, language: Language, text: str) -> None:
        self._language = language
        self._lines = text.split("\n")
        self._code = language.comments_and_strings.sub(_blanked, text).split("\n")
        self._scopes = [_Scope((), -1, is_container=True)]
        self._annotations: list[Marker] = []
        self._tests: dict[Name, list[Marker]] = {(): []}

    @property
    def is_finished(self) -> bool:
        """Whether the last line is outside any string or comment, and no annotation waits."""
        return self._code[-1] == self._lines[-1] and not self._annotations

    def read(self) -> dict[Name, list[Marker]]:
        scopes = self._scopes
        for number, line in enumerate(map(partial(_scan, self._language), self._code)):
            if line is None:
                continue
            indent, code, is_plain, ends_scopes = line
            while indent <= scopes[-1].indent and ends_scopes:
                scopes.pop()
            if scopes[-1].body_indent is None and not self._continues_statement(number):
                scopes[-1].body_indent = indent
            if not is_plain:
                self._read_line(number, indent, code)
        return self._tests

    def _read_line(self, number: int, indent: int, code: str) -> None:
        language = self._language
        if language.marker_list.match(code):
            code = self._whole_list(number)
        if any(word in code for word in language.words):
            if found := language.annotation.search(code):
                self._annotations.append(self._marker(number, found))
            elif found := language.statement.search(code):
                self._add_statement(number, indent, found)
        if code.endswith(_UNFINISHED):
            code = self._joined(self._code, number, indent)
        if found := language.definition_in(code):
            self._add_definition(number, indent, found)

    def _whole_list(self, first: int) -> str:
        lines = self._code[first : self._last_line(first) + 1]
        return " ".join(line[:_LONGEST_LINE].strip() for line in lines)

    def _last_line(self, first: int) -> int:
        """Where the brackets that a line opens are closed, and the stream of its reason ends."""
        last, depth = first, 0
        for last in range(first, min(first + _MOST_MARKER_LINES, len(self._code))):
            code, following = self._code[last], "".join(self._code[last + 1 : last + 2])
            depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
            if depth <= 0 and not following.lstrip().startswith("<<"):
                break
        return last

    def _continues_statement(self, number: int) -> bool:
        code = self._code[number].lstrip()
        return code.startswith((")", "{", "throws ")) or (
            number > 0 and self._code[number - 1].rstrip().endswith(("(", ","))
        )

    def _joined(self, lines: list[str], number: int, indent: int) -> str:
        """A line with the next, to which a formatter may have moved the test's name."""
        return " ".join(line[:_LONGEST_LINE] for line in lines[number : number + 2])[indent:]

    def _add_definition(self, number: int, indent: int, found: re.Match[str]) -> None:
        # A name that stands on the next line is defined there.
        if found.start() >= len(self._code[number]) - indent:
            return
        line = self._joined(self._lines, number, indent)
        parts = {
            group: line[slice(*found.span(group))]
            for group, text in found.groupdict().items()
            if text is not None
        }
        own = [parts[group] for group in ("suite", "container", "name") if group in parts]
        outer = self._scopes[-1]
        markers, self._annotations = self._annotations, []
        if not outer.is_container:
            return
        scope = _Scope((*outer.name, *own), indent, is_container="container" in parts)
        self._scopes.append(scope)
        if "skip" in parts:
            markers.append(
                Marker(self._with_comments(number, number), "condition" in parts, number + 1)
            )
        if scope.is_container or self._language.test_name.search(own[-1]):
            self._tests.setdefault(scope.name, []).extend(markers)

    def _add_statement(self, number: int, indent: int, found: re.Match[str]) -> None:
        scope = self._scopes[-1]
        is_guarded = indent > (scope.body_indent or 0) or _GUARD.match(found.string) is not None
        marker = self._marker(number, found)
        name = scope.name
        if name and self._language.set_up.fullmatch(name[-1]):
            name = name[:-1]
        # Without a definition, an indented statement is in a helper or above a diff's hunk.
        if name in self._tests and (scope.name or not indent):
            self._tests[name].append(
                Marker(marker.text, marker.conditional or is_guarded, marker.line)
            )

    def _marker(self, first: int, found: re.Match[str]) -> Marker:
        last = self._last_line(first)
        code = " ".join(line[:_LONGEST_LINE] for line in self._code[first : last + 1])
        groups = found.groupdict()
        has_condition = groups.get("condition") or groups.get("case")
        has_condition = has_condition or _LEADING_CONDITION.search(code)
        is_conditional = bool(has_condition) and not _ALWAYS.search(code)
        return Marker(self._with_comments(first, last), is_conditional, first + 1)

    def _with_comments(self, first: int, last: int) -> str:
        own = self._lines[first : last + 1]
        comments = [*self._comments_above(first)][::-1]
        # The code has comments and strings blanked out.
        if not comments and own == self._code[first : last + 1]:
            comments = [*self._notes_around(first, last)]
        lines = [*comments, *own]
        return " ".join(line[:_LONGEST_MARKER].strip() for line in lines)[-_LONGEST_MARKER:]

    def _comments_above(self, number: int) -> Iterator[str]:
        for above in range(number - 1, max(-1, number - 1 - _MOST_COMMENT_LINES), -1):
            line = self._lines[above].strip()
            if self._code[above].strip() or not line.startswith(_COMMENT_STARTS):
                return
            yield line

    def _notes_around(self, first: int, last: int) -> Iterator[str]:
        """Comments beyond other annotations that give a marker the reason that it lacks."""
        above = range(first - 1, max(-1, first - 1 - _MOST_NOTE_LINES), -1)
        below = range(last + 1, min(last + 1 + _MOST_NOTE_LINES, len(self._lines)))
        # What follows a statement or a definition is the test's own code.
        for numbers in (above, below) if self._lines[first].lstrip().startswith("@") else (above,):
            for number in numbers:
                line = self._lines[number].strip()
                if not line.startswith(_AROUND_MARKER):
                    break
                if not self._code[number].strip() and _TELLS_OF_FLAKINESS.search(line):
                    yield line
