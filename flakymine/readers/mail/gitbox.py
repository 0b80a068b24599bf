"""GitBox, which mirrors the GitHub threads of Apache projects to their lists.

A mail is known by its body, whose first line names the actor and the act and whose URL names the
thread. Subjects can be anything, and give only the title.
"""

from __future__ import annotations

import re
from datetime import datetime

from msgspec.structs import replace

from flakymine.core.decoding import unix_lines
from flakymine.core.records import Action, Message
from flakymine.readers.mail import github_user
from flakymine.readers.mail.model import Mail, UnreadableMailError, one_line, trim
from flakymine.readers.mail.people import without_trailer
from flakymine.readers.mail.trackers import Notice, kept_apart, thread_at, title_in_subject

FIRST_LINE = (
    r"(?P<author>[\w.\[\]-]{1,60}) (?P<verb>opened a new|closed|merged|reopened"
    r"|commented on(?:\s+a\s+change\s+in|\s+a\s+diff\s+in|\s+code\s+in)?"
    r"|(?:edited|removed|deleted) a comment on)\s+(?:issue|pull\s+request|PR),?\s+#\d{1,10}:"
)
_START = re.compile(rf"\s*{FIRST_LINE}")
_ANY_START = re.compile(
    r"\s*+[\w.\[\]-]{1,60}+ (?:user |opened|closed|merged|re|commented|edited|deleted)"
)
# Archives wrap long lines, and some join short ones.
_LINK = re.compile(
    r"(?P<title>(?s:.){0,600}?)\sURL:\s{0,9}"
    r"<?(?P<url>https?://[^\s>]{1,300}?/(?:pull|issues)/\d[^\s>]*)>? *"
)
_FOOTER = "This is an automated message from the Apache Git Service."
_SENDER = re.compile(r"GitBox|via GitHub|\bgit@apache\.org")
_FOOTER_RULE = re.compile(r"(?:--|-{60,}) ?")
# mail-archive.com's search results shorten a run of one sign.
_REVIEW_BLOCK = re.compile(
    r"\n ?(?:#{10}|##) ?\n+ ?(File path:(?:.*\n){1,3}?|(?:.+\n){1,3}?)\n* ?(?:#{10}|##(?= ?\n))"
)
_REVIEW_TEXT = re.compile(r"\n ?Review [Cc]omment: *")
_INDENT = "   "
# The relay drops the footer by cutting at the first "-- ", which may be in the author's text.
_BEFORE_RELAY_CUT = (" ", "-", "<!", "|")
# In 2019 and 2020 the relay called a new pull request a comment, but gave it no comment's URL.
_RELAYED_OPENING = re.compile(r"\s*\S{1,60} commented on pull request #\d+: \S")
_ACTIONS: dict[str, Action] = {
    "opened": "opened",
    "closed": "closed",
    "merged": "merged",
    "reopened": "reopened",
}


def may_be_notification(body: str) -> bool:
    """A quick test that every notification passes, and few other texts."""
    return _ANY_START.match(body) is not None


def read_notification(
    body: str, source: str, sent_at: datetime | None = None
) -> list[Message] | None:
    """Read a notification that a bot copied to Jira. None if the text is not one."""
    body = unix_lines(body)
    is_cut = _FOOTER not in body and body.endswith(_BEFORE_RELAY_CUT)
    mail = Mail(source=source, body=body, sent_at=sent_at, truncated=is_cut)
    try:
        return read_relayed(mail)
    except UnreadableMailError:
        return None


def read_relayed(mail: Mail) -> list[Message] | None:
    messages = read(mail)
    if messages and _RELAYED_OPENING.match(mail.body):
        first = messages[0]
        if first.action == "commented" and first.comment_id is None and first.body:
            return [replace(first, action="opened")]
    return messages


def lacks_footer(body: str) -> bool:
    """Whether this is the start of a notification without its end."""
    return _START.match(body) is not None and _FOOTER not in body


def has_sent(mail: Mail) -> bool:
    """Whether a mail is GitBox's own, and not a person's that quotes one."""
    return _FOOTER in mail.body and _SENDER.search(mail.headers.get("from", "")) is not None


def read(mail: Mail) -> list[Message] | None:
    start = _START.match(mail.body)
    if start is None:
        return github_user.read(mail)
    link = _LINK.match(mail.body, start.end())
    if link is None and mail.truncated:
        raise UnreadableMailError("the notification is cut off before its URL")
    if link is None or (place := thread_at(link, mail)) is None:
        return None
    title = one_line(link["title"]) or title_in_subject(mail.subject, place)
    text, has_footer = _split_footer(mail.body[link.end() :])
    if not has_footer:
        text = without_trailer(text)
    elif mail.truncated:
        mail = replace(mail, truncated=False)
    notice = Notice(mail, place, link["url"], start["author"], title)
    verb = start["verb"].partition(" ")[0]
    action = _ACTIONS.get(verb, "commented")
    if action not in ("opened", "commented"):
        # What follows a close is boilerplate and a diff, and calls even a rejected change merged.
        return [notice.act(action)]
    if place.comment_kind == "inline" or start["verb"].endswith("in"):
        return _review_comments(notice, text)
    body = trim(text, _INDENT)
    if action == "opened" and body == "(no comment)":
        body = ""
    message = notice.act(action, body, is_edit=verb == "edited")
    is_lost = verb in ("removed", "deleted") and not body
    return [replace(message, truncated=True) if is_lost else message]


def _split_footer(text: str) -> tuple[str, bool]:
    """The text above the footer, and whether there was one, or at least the start of one."""
    above, footer, _ = text.rpartition(_FOOTER)
    if not footer:
        above, _, last_line = text.rstrip().rpartition("\n")
        if not (
            _FOOTER.startswith(last_line) and _FOOTER_RULE.fullmatch(above.rpartition("\n")[2])
        ):
            return text, False
    elif above.rpartition("\n")[2].lstrip().startswith(">"):
        # A comment that was sent as an answer by mail quotes another mail's footer.
        return text, False
    rest, _, last_line = above.rstrip().rpartition("\n")
    return (rest if _FOOTER_RULE.fullmatch(last_line) else above), True


def _review_comments(notice: Notice, text: str) -> list[Message]:
    """Comments made within seconds share a mail, whose URL is that of the first."""
    above, *pieces = _REVIEW_BLOCK.split(text)
    # GitBox repeats a block when its comment is saved twice.
    comments: dict[tuple[str, str, str], None] = {}
    for path, block in zip(pieces[::2], pieces[1::2], strict=True):
        hunk, *rest = _REVIEW_TEXT.split(block, maxsplit=1)
        comments[path.strip(), hunk.strip(), trim("".join(rest), _INDENT).lstrip()] = None
    bodies = [body for _, _, body in comments] or [
        trim(_REVIEW_TEXT.split(above, maxsplit=1)[-1], _INDENT)
    ]
    return kept_apart([notice.inline(body, has_id=n == 0) for n, body in enumerate(bodies)])
