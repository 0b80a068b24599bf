"""Tell an author's own prose from the quotes, code, logs, diffs and forms around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

import re2

from flakymine.extract.replies import OLDER_MAIL_SIGNS, find_older_mails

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
    r"````*|~~~~*"
    r"|\{(?P<wiki>code|noformat|quote|panel)(?::[^}\n]{0,200})?\}"
    r"|<(?P<tag>details|pre|blockquote)\b[^>\n]{0,200}>"
    r"|<!--"
)
_BLOCK_KINDS: dict[str, SpanKind] = {"quote": "quote", "blockquote": "quote", "details": "folded"}

# A heading of plain words belongs to the form. One that names something is the author's.
_PLAIN_WORDS = r"(?:[A-Z]*+[a-z]*+(?:[()/,?: ]++|(?=[*#]|$))){1,12}+"
_LOG_LINE = (
    r"[^\S\n]{0,40}+(?:\{\{)?(?:"
    r"at [\w$.<>/]++ ?\(|File \"|Traceback \(|Caused by: |\.\.\. \d+ more|#\d+ +0x"
    r"|\[ *+(?:ERROR|INFO|WARN|WARNING|DEBUG|RUN|OK|FAILED|PASSED|error|info|junit\S*|-+|=+) *\]"
    r"|(?:\w++ ++)?\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\[?\d\d:\d\d:\d\d\b|[IWEF]\d{4} \d\d:"
    r"|\d\d/\d\d/\d\d \d\d:|(?:FAIL|ERROR|FAILED|PASS|PASSED)\b[: ]|--- (?:FAIL|PASS|SKIP)"
    r"|(?:not )?ok \d+ |Tests run: |={5,}+ \w|_{5,}+ \w|-{4} \S.* stdout|E {3}|\$ \S"
    r"|(?:\w++\.){2,}\w*(?:Exception|Error|Failure)\b|\w++(?:(?<=\wError)|(?<=\wException)): "
    r"|thread '.*' panicked|panic: |error(?:\[E\d+\])?: |test \S++ .*\.\.\. "
    r"|\S{1,200}:\d+(?::\d+)?: )"
)
_VERDICT_LINE = (
    r".{0,200} (?:<<< (?:FAILURE|ERROR)|(?<=\S )(?:FAILED|PASSED|SKIPPED)(?: *+\[| *+$| \*\*\*))"
)
# Most lines begin with a few plain words, as no line of another kind does.
_SENTENCE_START = r"[A-OQ-Zb-mo-su-z][a-z']*+,?+ [a-z']++ "


def _lines_pattern(log_line: str, *, unless: str = "") -> re.Pattern[str]:
    """A line that is not prose, from the break before it, with the lines that go on from it."""
    return re.compile(
        rf"\n(?!\n{unless})(?:(?P<quote>[^\S\n]*+(?:>|&gt;|bq\.).*)"
        r"|(?P<diff>(?:diff --git |@@ -\d|Index: \S+$|(?:\+\+\+|---) [ab]/).*"
        r"(?:\n++(?:[-+ ]|@@|diff |index |new file|deleted file|===).*)*+(?:\n(?=\n))*+)"
        r"|(?P<unticked>[^\S\n]{0,8}+[-*+] \[ ?\].*)"
        r"|(?P<template>[^\S\n]{0,8}+(?:_No response_"
        r"|\(?Please (?:fill|explain|describe|list|replace)\b"
        r"|[-*+] \[[xX]\] I (?:have |had )?(?:searched|read|agree|checked|am willing)"
        rf"|(?:##+|h[1-6]\.) {_PLAIN_WORDS}#*$|\*\*{_PLAIN_WORDS}\*\*:?$"
        r"|(?:Signed-off|Co-authored|Reviewed|Tested|Acked|Approved)[- ][Bb]y:|Change-Id:).*)"
        r"|(?P<table>[^\S\n]{0,8}+\|.{0,198}\|.*)"
        rf"|(?P<log>(?:{log_line}).*(?:\n[ \t].*)*+))",
        re.MULTILINE,
    )


_LINES = _lines_pattern(_LOG_LINE, unless=f"|{_SENTENCE_START}")
# A verdict may stand anywhere in a line, which is slow to look for in text that has none.
_LINES_WITH_VERDICTS = _lines_pattern(f"{_LOG_LINE}|{_VERDICT_LINE}")

# One pass tells which of the slower searches a text needs.
_SIGNS = re2.Set.SearchSet()
_HAS_BLOCK = _SIGNS.Add(r"```|~~~|\{(?:code|noformat|quote|panel)|<(?:details|pre|blockquote|!--)")
_HAS_OLDER_MAIL = _SIGNS.Add(OLDER_MAIL_SIGNS)
_HAS_VERDICT = _SIGNS.Add("<<< | (?:FAILED|PASSED|SKIPPED)")
_SIGNS.Compile()


def both_ends(text: str, most: int = MAX_TEXT_CHARS) -> str:
    """A text without as much of its middle as makes it longer than `most`."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\n{text[-most // 2 :]}"


def split_spans(text: str) -> Iterator[Span]:
    """Cut a text in Markdown, Jira's wiki markup or plain mail into spans, in linear time."""
    text = both_ends(text)
    signs = _SIGNS.Match(text.encode(errors="replace")) or ()
    lines = _LINES_WITH_VERDICTS if _HAS_VERDICT in signs else _LINES
    position = 0
    while position < len(text):
        opening = _next_block(text, position) if _HAS_BLOCK in signs else None
        plain = text[position : opening.start() if opening else len(text)]
        done = 0
        for start, end in find_older_mails(plain) if _HAS_OLDER_MAIL in signs else ():
            yield from _split_lines(plain[done:start], lines)
            if end is None:
                yield Span("quote", text[position + start :])
                return
            yield Span("quote", plain[start:end])
            done = end
        yield from _split_lines(plain[done:], lines)
        if opening is None:
            return
        kind, closing_mark = _block_kind(opening)
        end = text.find(closing_mark, opening.end())
        end = len(text) if end < 0 else end
        yield Span(kind, text[opening.end() : end])
        position = end + len(closing_mark)


def _next_block(text: str, position: int) -> re.Match[str] | None:
    openings = _BLOCK.finditer(text, position)
    return next((one for one in openings if not _is_quoted(text, one.start())), None)


def _is_quoted(text: str, start: int) -> bool:
    """Whether a mark is inside a quoted line or inline code, where it opens nothing."""
    before = text[max(0, start - _LINE_HEAD_CHARS) : start].rpartition("\n")[2]
    return before.lstrip().startswith(">") or before.endswith("`")


def _block_kind(opening: re.Match[str]) -> tuple[SpanKind, str]:
    if opening[0][0] in "`~":
        return "code", opening[0][:3]
    if name := opening["wiki"]:
        return _BLOCK_KINDS.get(name, "code"), f"{{{name}}}"
    if name := opening["tag"]:
        return _BLOCK_KINDS.get(name, "code"), f"</{name}>"
    return "template", "-->"


def _split_lines(text: str, lines: re.Pattern[str]) -> Iterator[Span]:
    kind: SpanKind = "prose"
    start = end = 0
    # Behind the added line break, a match starts where its line does in `text`.
    for match in lines.finditer(f"\n{text}"):
        if match.start() > end or match.lastgroup != kind:
            if end > start:
                yield Span(kind, text[start:end])
            if match.start() > end:
                yield Span("prose", text[end : match.start()])
            kind, start = cast("SpanKind", match.lastgroup), match.start()
        end = match.end()
    if end > start:
        yield Span(kind, text[start:end])
    if end < len(text):
        yield Span("prose", text[end:])
