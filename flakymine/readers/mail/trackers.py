"""What all notifications of GitHub threads share: their messages, and titles in subjects."""

from __future__ import annotations

import re
from collections import Counter

import msgspec
from msgspec.structs import replace

from flakymine.core.records import Action, Message, Reference
from flakymine.readers.github.urls import ThreadUrl, parse_url
from flakymine.readers.mail.model import Mail, UnreadableMailError

_REPLY_MARKS = re.compile(r"(?:(?:re|aw|sv|fwd?)(?:\[\d+\])? ?: ?)*", re.IGNORECASE)
_KIND_TAG = re.compile(r"\[(?:PR|I|D|GH|GitHub|Issues?|Discussions?)\]:? ?", re.IGNORECASE)
_BRACKETED = re.compile(r"[\[(]([\w./-]+)[\])]:? ?")


def without_reply_marks(subject: str) -> str:
    marks = _REPLY_MARKS.match(subject)
    return subject[marks.end() :] if marks else subject


def title_in_subject(subject: str, place: ThreadUrl) -> str | None:
    """The title in GitBox's own subjects, and in those that projects make up from its fields."""
    title = without_reply_marks(subject)
    tag = _KIND_TAG.match(title)
    if tag is None or tag[0].startswith("[G"):
        _, numbered, rest = title.partition(f"#{place.thread}: ")
        title = rest if numbered else title[tag.end() if tag else 0 :]
        if numbered and subject.startswith("[GitHub]"):
            return title or None
    else:
        title = title[tag.end() :]
    rest, _, last_word = title.rpartition(" ")
    if (mark := _BRACKETED.fullmatch(last_word)) and _names_repository(mark[1], place):
        title = rest
    elif (mark := _BRACKETED.match(title)) and _names_repository(mark[1], place):
        title = title[mark.end() :]
    return title or None


def _names_repository(word: str, place: ThreadUrl) -> bool:
    name = word.lower().rpartition("/")[2].removeprefix("incubator-")
    return place.repo.endswith("/" + name)


def thread_at(link: re.Match[str], mail: Mail) -> ThreadUrl | None:
    """Read the group `url` of a match in the mail's body, unless its number may be cut short."""
    if mail.truncated and link.end("url") == len(link.string):
        raise UnreadableMailError("the notification is cut off in its URL")
    return parse_url(link["url"])


class Notice(msgspec.Struct, frozen=True, gc=False):
    """What the top of a notification says: where something happened, and who did it."""

    mail: Mail
    place: ThreadUrl
    url: str
    author: str | None
    title: str | None

    def act(self, action: Action, body: str = "", *, is_edit: bool = False) -> Message:
        """An edit is dated too: the earliest copy wins."""
        mail, place, author = self.mail, self.place, self.author
        is_comment = action in ("commented", "reviewed")
        return Message(
            body=body,
            repo=place.repo,
            thread=place.thread,
            thread_kind=place.thread_kind,
            title=self.title,
            action=action,
            comment_id=place.comment_id if is_comment else None,
            comment_kind=place.comment_kind if is_comment else "comment",
            author=author,
            is_bot=author is not None and author.endswith("[bot]"),
            created_at=mail.sent_at,
            date_precision=mail.precision,
            edited_at=mail.sent_at if is_edit else None,
            url=self.url,
            truncated=mail.truncated and (is_comment or action == "opened"),
            sources=(mail.source,),
        )

    def inline(self, body: str, *, has_id: bool) -> Message:
        """A comment on a line of code. Of several in one mail, the URL names at most the first."""
        comment_id = self.place.comment_id if has_id else None
        return replace(self.act("reviewed", body), comment_kind="inline", comment_id=comment_id)


def kept_apart(comments: list[Message]) -> list[Message]:
    """Number the comments of one mail that say the same, or "same here" would merge into one."""
    if len(comments) == 1:
        return comments
    copies = Counter(comment.body for comment in comments)
    return [
        replace(comment, sequence=place) if copies[comment.body] > 1 else comment
        for place, comment in enumerate(comments)
    ]


def tied_to_issue(relayed: list[Message], key: str | None) -> list[Message]:
    """Jira's bot follows a key in a pull request's title, and often leaves that title out."""
    ties = (Reference("closes", thread=key),) if key else ()
    return [
        replace(message, references=message.references + ties)
        if message.thread_kind == "pull" and message.action in ("opened", "merged")
        else message
        for message in relayed
    ]
