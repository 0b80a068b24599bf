"""Pages of mail archives that hold no mail, and what to save in their place."""

from __future__ import annotations

import re

from flakymine.core.records import Message, Problem

_MONTH_FILES = "an index of a mail archive, which holds no mail; save the monthly files it links to"
_THREADS = "an index of a mail archive, which holds no mail; save the threads or mails it links to"
_PONY_MAIL_APP = (
    "Pony Mail's application page, which holds no mail; save its plain view or its mbox export"
)
_HTML_MARKS = (
    (
        re.compile(r"href=.?[\w./-]{0,200}\d{4}[\w-]{0,20}\.(?:txt|mbox)\b", re.IGNORECASE),
        _MONTH_FILES,
    ),
    (re.compile(r"href=.?[\w./@:-]{0,200}msg\d{5,}\.html|id=.msglist\b"), _THREADS),
    (re.compile(r"Messages sorted by:(?:(?s:.){0,1000}?)Starting:"), _THREADS),
    (re.compile(r"You are viewing a plain text version of this content"), _THREADS),
    (re.compile(r"src=.?[\w./-]{0,200}ponymail\.js"), _PONY_MAIL_APP),
)
_TEXT_MARKS = (
    (re.compile(r"View by:\s{1,20}Downloadable version"), _MONTH_FILES),
    (re.compile(r"You are viewing a plain text version of this content"), _THREADS),
    (re.compile(r"^ *(?:Messages by (?:Thread|Date)|Messages sorted by:)", re.MULTILINE), _THREADS),
    (
        re.compile(r"\A\s*(?:No data|Email not found|Content not found)!?\s*\Z"),
        "Pony Mail's answer for a thread or a mail that it does not have",
    ),
)


def explain_html(markup: str, source: str) -> list[Message | Problem] | None:
    return _explain(markup, source, _HTML_MARKS)


def explain_text(text: str, source: str) -> list[Message | Problem] | None:
    return _explain(text, source, _TEXT_MARKS)


def _explain(
    page: str, source: str, marks: tuple[tuple[re.Pattern[str], str], ...]
) -> list[Message | Problem] | None:
    reason = next((reason for mark, reason in marks if mark.search(page)), None)
    return [Problem(source, None, f"this is {reason}")] if reason else None
