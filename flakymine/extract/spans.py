"""Tell an author's own prose from the quotes, code, logs, diffs and forms around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

SpanKind = Literal[
    "prose", "quote", "code", "log", "diff", "table", "folded", "template", "unticked"
]

# The middle of a longer text is not read: it is the inside of a log.
MAX_TEXT_CHARS = 400_000
_LINE_HEAD_CHARS = 200


class Span(NamedTuple):
    kind: SpanKind
    text: str


# Blocks that run to a closing mark, or to the end when the archive cut the text short.
_BLOCK = re.compile(
    r"(?P<fence>```+|~~~+)"
    r"|\{(?P<wiki>code|noformat|quote|panel)(?::[^}\n]{0,200})?\}"
    r"|<(?P<tag>details|pre|blockquote)\b[^>\n]{0,200}>"
    r"|<!--"
)
_BLOCK_KINDS: dict[str, SpanKind] = {"quote": "quote", "blockquote": "quote", "details": "folded"}

# All that follows one of these is an older mail or a signature.
_REST_IS_QUOTED = re.compile(
    r"-{2,} ?(?:Original|Forwarded) [Mm]essage"
    r"|\*?From:\*? [^\n]{1,200}\n\*?(?:Sent|Date|To|Reply-To):"
    r"|-- \n"
)

# A heading of plain words belongs to the form. One that names something is the author's.
_PLAIN_WORDS = r"(?:[A-Z]*+[a-z]*+(?:[()/,?: ]++|(?=[*#]|$))){1,12}+"
_LINE = re.compile(
    r"(?P<quote> {0,3}(?:>|&gt;|bq\. )|On .{5,180} wrote:$)"
    r"|(?P<diff>diff --git |@@ -\d|Index: \S+$|(?:\+\+\+|---) [ab]/)"
    r"|(?P<unticked>\s{0,8}[-*+] \[ ?\])"
    r"|(?P<template>\s{0,8}(?:_No response_|\(?(?:Please (?:fill|explain|describe|list|replace))\b"
    r"|[-*+] \[[xX]\] I (?:have |had )?(?:searched|read|agree|checked|am willing)"
    rf"|(?:##+|h[1-6]\.) {_PLAIN_WORDS}#*$|\*\*{_PLAIN_WORDS}\*\*:?$"
    r"|(?:Signed-off|Co-authored|Reviewed|Tested|Acked|Approved)[- ][Bb]y:|Change-Id:))"
    r"|(?P<table>\s{0,8}\|.*\|)"
    r"|(?P<log>\s{0,40}(?:\{\{)?(?:"
    r"at [\w$.<>/]+ ?\(|File \"|Traceback \(|Caused by: |\.\.\. \d+ more|#\d+ +0x"
    r"|\[ *(?:ERROR|INFO|WARN|WARNING|DEBUG|RUN|OK|FAILED|PASSED|error|info|junit\S*|-+|=+) *\]"
    r"|(?:\w+ +)?\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\[?\d\d:\d\d:\d\d\b|[IWEF]\d{4} \d\d:"
    r"|\d\d/\d\d/\d\d \d\d:|(?:FAIL|ERROR|FAILED|PASS|PASSED)\b[: ]|--- (?:FAIL|PASS|SKIP)"
    r"|(?:not )?ok \d+ |Tests run: |={5,} \w|_{5,} \w|-{4} \S.* stdout|E {3}|\$ \S"
    r"|(?:\w+\.){2,}\w*(?:Exception|Error|Failure)\b|\w+(?:Error|Exception): "
    r"|thread '.*' panicked|panic: |error(?:\[E\d+\])?: |test \S+ .*\.\.\. "
    r"|\S+:\d+(?::\d+)?: "
    r")|.*(?:<<< (?:FAILURE|ERROR)|\S (?:FAILED|PASSED|SKIPPED)(?: *\[| *$| \*\*\*)))"
)
_DIFF_LINE_STARTS = ("+", "-", " ", "@@", "diff ", "index ", "new file", "deleted file", "===")


def both_ends(text: str, most: int = MAX_TEXT_CHARS) -> str:
    """A text without as much of its middle as makes it longer than `most`."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\n{text[-most // 2 :]}"


def split_spans(text: str) -> Iterator[Span]:
    """Cut a text in Markdown, Jira's wiki markup or plain mail into spans, in linear time."""
    text = both_ends(text)
    position = search_from = 0
    while opening := _BLOCK.search(text, search_from):
        search_from = opening.end()
        if _is_quoted(text, opening.start()):
            continue
        yield from _split_lines(text[position : opening.start()])
        kind, closing_mark = _block_kind(opening)
        end = text.find(closing_mark, opening.end())
        end = len(text) if end < 0 else end
        yield Span(kind, text[opening.end() : end])
        position = search_from = end + len(closing_mark)
    yield from _split_lines(text[position:])


def _is_quoted(text: str, start: int) -> bool:
    """Whether a mark is inside a quoted line or inline code, where it opens nothing."""
    before = text[max(0, start - _LINE_HEAD_CHARS) : start].rpartition("\n")[2]
    return before.lstrip().startswith(">") or before.endswith("`")


def _block_kind(opening: re.Match[str]) -> tuple[SpanKind, str]:
    if opening["fence"]:
        return "code", opening["fence"][:3]
    if name := opening["wiki"]:
        return _BLOCK_KINDS.get(name, "code"), f"{{{name}}}"
    if name := opening["tag"]:
        return _BLOCK_KINDS.get(name, "code"), f"</{name}>"
    return "template", "-->"


def _split_lines(text: str) -> Iterator[Span]:
    kind: SpanKind = "prose"
    start = position = 0
    for line in text.split("\n"):
        if line.startswith(("--", "From:", "*From:")) and _REST_IS_QUOTED.match(text, position):
            yield Span(kind, text[start:position])
            yield Span("quote", text[position:])
            return
        line_kind = _line_kind(line, kind)
        if line_kind != kind:
            if position > start:
                yield Span(kind, text[start:position])
            kind, start = line_kind, position
        position += len(line) + 1
    if start < len(text):
        yield Span(kind, text[start:])


def _line_kind(line: str, previous: SpanKind) -> SpanKind:
    if not line:
        return previous if previous == "diff" else "prose"
    if previous == "diff" and line.startswith(_DIFF_LINE_STARTS):
        return "diff"
    if previous == "log" and line[0] in " \t":
        return "log"
    match = _LINE.match(line, 0, _LINE_HEAD_CHARS)
    return match.lastgroup if match else "prose"  # type: ignore[return-value]
