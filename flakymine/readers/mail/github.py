"""The notifications that GitHub itself sends to those who watch a thread."""

from __future__ import annotations

import re

from msgspec.structs import replace

from flakymine.core.records import Action, Message, Reference, canonical_repo
from flakymine.readers.github.urls import parse_url
from flakymine.readers.mail.model import Mail, before, trim
from flakymine.readers.mail.people import message_ids, sender, without_trailer
from flakymine.readers.mail.trackers import Notice, kept_apart

_OWN_ID = re.compile(
    r"(?P<repo>[\w.-]+/[\w.-]+)/(?P<kind>pull|issue|(?:repo-)?discussion)s?/(?P<number>\d+)"
    r"(?:/(?P<rest>[^@]*))?@(?P<host>[\w.-]+)"
)
_PATHS = {"pull": "pull", "issue": "issues"}
_ANCHORS = {
    "c": "issuecomment-",
    "": "issuecomment-",
    "r": "discussion_r",
    "review/": "pullrequestreview-",
    "comments/": "discussioncomment-",
}
_COMMENT_IN_ID = re.compile(r"(c|r|review/|comments/|)(\d+)")
_FOOTER = re.compile(
    r"\n(?:-- ?|---|—)\n+(?=You are receiving this|Reply to this email directly|View it on GitHub)"
    r"(?:(?:You are receiving this because.*\n+)?"
    r"(?:Reply to this email directly(?: or|,) v|V)iew it on GitHub:?\s*(?P<url>https?://\S+)?)?"
)
_SUBJECT = re.compile(r"\[[\w.-]+(?:/[\w.-]+)?\] (.{1,400}) \((?:PR |Issue |Discussion )?#\d+\)")
_LEAD_IN = re.compile(r"\s*(\S{1,60}) (?:left a comment|created an issue) \(\S{1,220}#\d+\)\n")
_MERGE_ADVICE = re.compile(
    r"\n?You can (?:view, comment on, or merge this pull request online at"
    r"|merge this Pull Request by running):"
)
_STATE = re.compile(
    r"(?P<verb>Closed|Reopened|Merged) #\d+(?: as (?P<reason>[a-z ]+?)(?: of #(?P<original>\d+))?)?"
    r"(?: via (?P<repo>[\w.-]+/[\w.-]+(?=[#@]))?(?:#(?P<pull>\d+)|@?(?P<commit>[0-9a-f]{7,40}))"
    r"| into (?P<branch>\S+))?\."
)
_STATES: dict[str, Action] = {"Closed": "closed", "Reopened": "reopened", "Merged": "merged"}
_REVIEW_LEAD_IN = re.compile(
    r"\s*@?\S{1,60} (?:commented on|approved|requested changes on) this pull request\."
)
# Only a hunk's first line is marked as a quotation, and its blank lines hold a space.
_HUNK = re.compile(r"\n\n> (?:@@.*|\+.*|[ -].*(?=\n[ +-]))(?:\n.+)*")


def read(mail: Mail) -> list[Message] | None:
    own_id = _OWN_ID.fullmatch("".join(message_ids(mail.headers.get("message-id", ""))))
    subject = _SUBJECT.search(mail.subject)
    if not (own_id or subject or "x-github-sender" in mail.headers):
        return None
    body = "\n" + without_trailer(mail.body)
    footer = next(reversed(list(_FOOTER.finditer(body))), None)
    url = (footer and footer["url"]) or (_url_of(own_id) if own_id else "")
    if (place := parse_url(url)) is None:
        return None
    text = body[: footer.start()] if footer else body
    author = mail.headers.get("x-github-sender", "").strip() or sender(mail)[0]
    if lead_in := _LEAD_IN.match(text):
        author, text = lead_in[1], text[lead_in.end() :]
    notice = Notice(mail, place, url, author, subject[1] if subject else None)
    if place.comment_kind in ("review", "inline"):
        return _review(notice, text)
    if place.comment_id is not None:
        return [notice.act("commented", trim(text))]
    if state := _STATE.fullmatch(text.strip()):
        act = replace(notice.act(_STATES[state["verb"]]), url=url.partition("#")[0])
        return [_with_details(act, state)]
    if (own_id and own_id["rest"]) or not url.endswith(f"/{place.thread}"):
        # A push, an assignment or a request for a review.
        return []
    return [notice.act("opened", trim(before(text, _MERGE_ADVICE)))]


def _url_of(own_id: re.Match[str]) -> str:
    path = _PATHS.get(own_id["kind"], "discussions")
    url = f"https://{own_id['host']}/{own_id['repo']}/{path}/{own_id['number']}"
    comment = _COMMENT_IN_ID.fullmatch(own_id["rest"] or "")
    return f"{url}#{_ANCHORS[comment[1]]}{comment[2]}" if comment else url


def _review(notice: Notice, text: str) -> list[Message]:
    """A review's own text comes first, then its inline comments, which have no ids here."""
    lead_in = _REVIEW_LEAD_IN.match(text)
    summary, *comments = map(trim, _HUNK.split("\n" + text[lead_in.end() if lead_in else 0 :]))
    if notice.place.comment_kind == "inline":
        return [notice.inline("".join(comments) or summary, has_id=True)]
    own = [notice.act("reviewed", summary)] if summary or not comments else []
    return kept_apart([*own, *(notice.inline(body, has_id=False) for body in comments)])


def _with_details(message: Message, state: re.Match[str]) -> Message:
    references = []
    if state["pull"] or state["commit"]:
        repo = canonical_repo(state["repo"]) if state["repo"] else None
        references.append(Reference("closed_by", state["pull"], state["commit"], repo))
    if state["original"]:
        references.append(Reference("duplicates", thread=state["original"]))
    return replace(
        message,
        thread_kind="pull" if message.action == "merged" else message.thread_kind,
        close_reason=state["reason"],
        commit=state["commit"] if len(state["commit"] or "") == 40 else None,
        references=tuple(references),
        branch=state["branch"],
    )
