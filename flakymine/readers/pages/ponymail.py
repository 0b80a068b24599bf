"""Pony Mail's plain view of a thread. Its replies have no date and are in no order."""

from __future__ import annotations

import re
from datetime import datetime

from flakymine.core.dates import parse_date
from flakymine.core.records import Problem, digest
from flakymine.readers.mail.kinds import lacks_footer
from flakymine.readers.mail.model import Mail, one_line
from flakymine.readers.pages import bare_bodies
from flakymine.readers.pages.layout import heading, split_last_line, without_rules

_MOST_REPLIES_SHOWN = 250
_POSTED_TO = re.compile(
    r"Posted to\s+(?P<list>[\w.+-]{1,64}@[\w.-]{1,253})\s+by\s(?P<sender>(?s:.){0,300}?)"
    r"\son\s+(?P<day>\d{4}/\d\d/\d\d)\s+(?P<time>\d\d:\d\d:\d\d)\s+UTC"
)
_FIRST_POST = re.compile(rf"^[ \t]{{0,20}}{_POSTED_TO.pattern}", re.MULTILINE)
_POSTED_BY = re.compile(
    r"^[ \t]{0,20}\**Posted by (?P<sender>(?:(?=.{0,300}(?:@|<>)).{1,300})?)\.\**[ \t]*$",
    re.MULTILINE,
)
_NOTICE = "You are viewing a plain text version of this content"
_GLUED_BYLINE = re.compile(r"^(Posted by .{0,300}?@[\w.-]{1,253}(?:>\.|\.org\.))", re.MULTILINE)
# Subjects are not escaped, so that one with "<title>" or "<!--" would swallow the page.
_RAW_SUBJECT = re.compile(r"(?<=<h[12]>)(?s:.){0,1000}?(?=</h1>\s*<pre|</h2>\s*<b>Posted by )")


def from_text(text: str, source: str) -> list[Mail | Problem]:
    """Also reads several threads that were saved into one file."""
    starts = list(_FIRST_POST.finditer(text))
    found: list[Mail | Problem] = []
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        thread = text[start.end() : following.start() if following else None]
        if following:
            thread = thread.partition(_NOTICE)[0]
        if thread[:1].strip():
            thread = _unglued(thread, text[max(start.start() - 2000, 0) : start.start()])
        subject, _, rest = thread.lstrip().partition("\n")
        if bare_bodies.is_first_line(subject):
            found += _without_headings(start, thread.lstrip(), source)
            continue
        pieces = _POSTED_BY.split(rest)
        posts: list[tuple[str, str, str]] = []
        for sender, piece in zip([start["sender"], *pieces[1::2]], pieces[::2], strict=True):
            is_last = len(posts) == len(pieces) // 2
            body, next_subject = (without_rules(piece), "") if is_last else split_last_line(piece)
            posts.append((heading(subject), sender, body))
            subject = next_subject
        found += _thread(start, posts, source, _stops_early([body for _, _, body in posts]))
    return found


def _unglued(thread: str, above: str) -> str:
    """Text taken from the tags alone has no line breaks between them, but has the page's title."""
    title = split_last_line(above.rpartition(_NOTICE)[0])[1]
    if title and thread.startswith(title):
        thread = f"{title}\n{thread[len(title) :]}"
    return _GLUED_BYLINE.sub(r"\1\n", thread)


def _without_headings(start: re.Match[str], thread: str, source: str) -> list[Mail]:
    """Some extractors drop every subject and byline but the first."""
    mails = bare_bodies.from_text(thread, source)
    for number, mail in enumerate(mails):
        mail.sent_at, mail.is_reply = None if number else _posted_at(start), number > 0
    return mails


def _posted_at(start: re.Match[str]) -> datetime | None:
    return parse_date(f"{start['day']} {start['time']}")


def _stops_early(bodies: list[str]) -> bool:
    """Whether the last notification alone has no footer. Some tools keep just the first one."""
    return len(bodies) > 2 and lacks_footer(bodies[-1]) and not any(map(lacks_footer, bodies[:-1]))


def from_html(markup: str, source: str) -> list[Mail | Problem]:
    if "Posted to <a" not in markup and "viewing a plain text version" not in markup:
        return []
    from flakymine.readers.mail.html_text import parse_html

    page = parse_html(_RAW_SUBJECT.sub(lambda subject: subject[0].replace("<", "&lt;"), markup))
    start = _POSTED_TO.search(page.get_text())
    if start is None or page.h1 is None:
        return []
    posts = []
    subject, sender = page.h1.get_text(), start["sender"]
    for tag in page.h1.find_all_next(["h2", "b", "pre"]):
        text = tag.get_text()
        if tag.name == "pre":
            posts.append((one_line(subject), sender, text))
        elif tag.name == "b":
            sender = one_line(text).removeprefix("Posted by ").removesuffix(".")
        else:
            subject = text
    return _thread(start, posts, source, is_cut=markup.rfind("<pre") > markup.rfind("</pre>"))


def _thread(
    start: re.Match[str], posts: list[tuple[str, str, str]], source: str, is_cut: bool
) -> list[Mail | Problem]:
    """`posts` are subjects, senders and bodies, the first of them the one that `start` dates."""
    sent_at = _posted_at(start)
    thread = digest(start["list"], one_line(start["sender"]), sent_at)
    mails = [
        Mail(
            source=source,
            body=body,
            subject=subject,
            headers={"from": sender, "to": start["list"]},
            sent_at=None if number else sent_at,
            thread=thread,
            is_reply=number > 0,
        )
        for number, (subject, sender, body) in enumerate(posts)
    ]
    if is_cut and mails:
        mails[-1].truncated = True
        return [*mails, Problem(source, None, "the page is cut off before its end")]
    if len(mails) - 1 >= _MOST_REPLIES_SHOWN:
        reason = f"the page is partial: Pony Mail shows only {_MOST_REPLIES_SHOWN} replies"
        return [*mails, Problem(source, None, reason)]
    return [*mails]
