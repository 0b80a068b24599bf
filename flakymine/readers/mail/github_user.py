"""Apache's notifications that start "GitHub user": those from before GitBox, and discussions."""

from __future__ import annotations

import re

from msgspec.structs import replace

from flakymine.core.records import Action, Message
from flakymine.readers.mail.model import Mail, UnreadableMailError, before, one_line, trim
from flakymine.readers.mail.people import without_trailer
from flakymine.readers.mail.trackers import Notice, thread_at, title_in_subject

FIRST_LINE = (
    r"Git[Hh]ub user (?P<author>[\w.\[\]-]{1,60}) "
    r"(?P<verb>opened|reopened|closed|commented|created|edited|added|deleted) "
    r"(?P<what>[a-z\s]{1,50}):"
)
_START = re.compile(rf"\s*{FIRST_LINE}")
_LINK = re.compile(r"\s*(?P<url>https?://\S+) *")
_INDENT = "    "
_MERGE_ADVICE = re.compile(r"\nYou can merge this pull request into a Git repository by running:")
_REPLY_ADVICE = re.compile(r"\nIf your project is set up for it, you can reply to this email")
# Jira's XML export has them as typographic dashes.
_END_OF_HUNK = re.compile(r"(?:---|\u2014) End diff (?:--|\u2013)")
_EARLY_SUBJECT = re.compile(r"\[GitHub\] \S+ (?:pull request|issue)(?: #\d+)?: (.*)")
_DISCUSSION_LINK = re.compile(r"\nGitHub link:\s+(?P<url>https?://\S+)")
_ACTIONS: dict[str, Action] = {
    "opened": "opened",
    "created": "opened",
    "closed": "closed",
    "reopened": "reopened",
}


def read(mail: Mail) -> list[Message] | None:
    start = _START.match(mail.body)
    if start is None:
        return None
    if "discussion" in start["what"]:
        return _read_discussion(mail, start)
    link = _LINK.match(mail.body, start.end())
    if link is None or (place := thread_at(link, mail)) is None:
        return None
    action = _ACTIONS.get(start["verb"], "commented")
    title = _title_in_early_subject(mail.subject)
    text = _without_footer(mail.body[link.end() :])
    if action in ("opened", "reopened"):
        heading, _, text = trim(before(text, _MERGE_ADVICE), _INDENT).partition("\n")
        title, text = one_line(heading) or title, trim(text)
    elif "diff" in start["what"]:
        action, place = "reviewed", place._replace(comment_kind="inline")
        text = trim("".join(_END_OF_HUNK.split(text, maxsplit=1)[1:]), _INDENT)
    else:
        text = trim(text, _INDENT)
    body = "" if action in ("closed", "reopened") else text
    return [Notice(mail, place, link["url"], start["author"], title).act(action, body)]


def _without_footer(text: str) -> str:
    text = without_trailer(before(text, _REPLY_ADVICE)).rstrip()
    return text.removesuffix("\n---")


def _title_in_early_subject(subject: str) -> str | None:
    match = _EARLY_SUBJECT.search(subject)
    if match is None:
        return None
    if not match[1].endswith("..."):
        return match[1]
    # The last word is cut, and half of a test's name would pass for another test.
    return f"{match[1].rpartition(' ')[0]} ...".lstrip()


def _read_discussion(mail: Mail, start: re.Match[str]) -> list[Message] | None:
    links = list(_DISCUSSION_LINK.finditer(mail.body))
    if not links and mail.truncated:
        raise UnreadableMailError("the notification is cut off before its URL")
    if not links or (place := thread_at(links[-1], mail)) is None:
        return None
    heading, _, text = mail.body[start.end() : links[-1].start()].partition("\n")
    title = one_line(heading) or title_in_subject(mail.subject, place)
    notice, verb = Notice(mail, place, links[-1]["url"], start["author"], title), start["verb"]
    # Every new comment on a closed discussion is said to close it, and the close itself, which has
    # a mail of its own, names the discussion's author in place of whoever closed it.
    is_comment = "comment" in start["what"]
    if verb in ("closed", "reopened") and not is_comment:
        return [replace(notice, author=None).act(_ACTIONS[verb])]
    action: Action = "commented" if is_comment else "opened"
    return [notice.act(action, trim(text), is_edit=verb == "edited")]
