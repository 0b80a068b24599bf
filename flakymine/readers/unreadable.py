"""Name the cause when no format claims a file."""

from __future__ import annotations

import html
import re

from flakymine.readers import outputs

NOT_READ = "not a format that is read: "

_BINARY_KINDS = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"SQLite format 3\0": "an SQLite database (open a store with `load`)",
    b"PAR1": "a Parquet table",
    b"7z\xbc\xaf": "a 7z archive (unpack it first)",
    b"Rar!\x1a": "a RAR archive (unpack it first)",
    b"\x04\x22\x4d\x18": "LZ4 data (unpack it first)",
    b"!BDN": "an Outlook mailbox (export it as mbox)",
    b"\xd0\xcf\x11\xe0": "an Office or Outlook file (save mail as .eml)",
    b"# v2 git bundle": "a git bundle (clone it first)",
    b"# v3 git bundle": "a git bundle (clone it first)",
    b"version https://git-lfs": "a Git LFS pointer, not the file itself (run `git lfs pull`)",
}
# Each shape is the keys that a record of that format has, and no other.
_OTHER_RECORDS = {
    "Bugzilla's JSON": (
        "bugs",
        "documentation error code",
        "product component summary",
        "bug_id creation_time",
    ),
    "Buildkite's JSON": ("web_url jobs", "web_url pipeline number"),
    "Gitea's or Forgejo's JSON": ("original_author", "is_locked number"),
    "GitLab's JSON on commits, projects, versions or reactions": (
        *("web_url", "awardable_id", "head_commit_sha", "short_id"),
    ),
    "Redmine's JSON": ("tracker subject", "issues total_count offset"),
    "Bitbucket's JSON": ("pagelen values", "links content", "links destination"),
    "Azure DevOps' JSON": ("rev fields", "pullRequestId"),
    "Launchpad's JSON": ("resource_type_link",),
    "Linear's JSON": ("identifier title",),
    "YouTrack's JSON": ("idReadable", "$type"),
    "Phabricator's JSON": ("phid", "result error_code"),
    "Discourse's JSON": ("post_stream", "topic_list", "cooked"),
    "Slack's JSON": ("ts text",),
    "Trello's JSON": ("idBoard", "cards lists"),
    "a recording of HTTP requests": ("scope method path", "http_interactions"),
    "GitHub's JSON on commits (give a clone)": ("sha commit", "sha tree"),
    "GitHub's JSON on accounts, repositories, labels or files, which holds no conversation": (
        *("gravatar_id", "stargazers_count", "open_issues", "blob_url", "node_id color"),
    ),
}
_OTHER_TEXTS = {
    "Bugzilla's XML, CSV or pages": r'<bugzilla\b|id="bugzilla-body|\A"?bug_id\b',
    "Jira's CSV export (export XML or JSON)": r"\A.{0,500}\bIssue key\b",
    "a feed (save the threads that it links to)": r"<(?:rss|feed)[\s>]",
    "a log of git, or a patch (give a clone)": r"\A(?:commit|From) [0-9a-f]{40}|\Adiff -",
    "Markdown without a thread's title, state and number in valid front matter": r"\A---\n",
    "a table (CSV)": r'\A(?:"?[\w ]{1,40}"?[,;\t]){3,}"?[\w ]{1,40}"?\n',
}
_MAIL_INDEX = "an index of a mail archive, which holds no mail; save the"
_PAGES_WITHOUT_MAIL = {
    f"{_MAIL_INDEX} monthly files it links to": (
        r"(?i:href=.?[\w./-]{0,200}\d{4}[\w-]{0,20}\.(?:txt|mbox)\b)"
        r"|View by:\s{1,20}Downloadable version"
    ),
    f"{_MAIL_INDEX} threads or mails it links to": (
        r"href=.?[\w./@:-]{0,200}msg\d{5,}\.html|id=.msglist\b"
        r"|Messages sorted by:(?s:.){0,1000}?Starting:"
        r"|(?m:^ *Messages (?:by Thread|by Date|sorted by:))"
        r"|You are viewing a plain text version of this content"
    ),
    "Pony Mail's application page, which holds no mail; save its plain view or its mbox export": (
        r"src=.?[\w./-]{0,200}ponymail\.js"
    ),
    "Pony Mail's answer for a thread or a mail that it does not have": (
        r"\A(?:No data|Email not found|Content not found)!?\s*\Z"
    ),
}
_TELLING_CHARACTERS = 8192
_SEARCHED_CHARACTERS = 1 << 18
_TITLE = re.compile(r"<(?:title|h1|message)\b[^<>]{0,200}>([^<]{1,500})", re.IGNORECASE)
_ERROR = re.compile(
    r"^(?:http\S* |error )?[45]\d\d\b|\b(?:not found|forbidden|unauthori[sz]ed|access denied"
    r"|bad gateway|gateway time-?out|(?:service|temporarily) unavailable|server error"
    r"|too many requests|rate limit|just a moment|unicorn!|sign in|log in)|^error\b",
    re.IGNORECASE,
)
_INDEX = re.compile(r"^index of /|\barchives?\b", re.IGNORECASE)
_SHOWN_CHARACTERS = 80


def quote(text: str) -> str:
    """A short, printable, single-line excerpt of a file's own words."""
    words = " ".join(text[: 10 * _SHOWN_CHARACTERS].split())
    return repr(words[:_SHOWN_CHARACTERS] + ("..." if len(words) > _SHOWN_CHARACTERS else ""))


def binary_kind(head: bytes) -> str | None:
    """What kind of binary file this starts, or None for text."""
    for magic, kind in _BINARY_KINDS.items():
        if head.startswith(magic):
            return f"{NOT_READ}{kind}"
    # Text may hold a stray NUL or two.
    if head.count(b"\0") > 2 + len(head) // 500:
        return f"{NOT_READ}a binary file"
    return None


def explain_markup(markup: str) -> str:
    found = _TITLE.search(markup)
    title = html.unescape(found[1]).strip() if found else ""
    if known := _page_without_mail(markup) or _other_text(markup):
        return known
    if _ERROR.search(title):
        return f"an error page: {quote(title)}"
    if _INDEX.search(title):
        return f"an index page, which holds no messages: {quote(title)}"
    return "HTML or XML of no known kind" + (f": {quote(title)}" if title else "")


def explain_text(text: str) -> str:
    if known := _page_without_mail(text):
        return known
    first_line = text.lstrip()[:1000].partition("\n")[0]
    if _ERROR.search(first_line):
        return f"an error page: {quote(first_line)}"
    return _other_text(text) or f"text in an unknown format, starting {quote(first_line)}"


def _page_without_mail(page: str) -> str | None:
    top = page.lstrip()[:_SEARCHED_CHARACTERS]
    kinds = (kind for kind, mark in _PAGES_WITHOUT_MAIL.items() if re.search(mark, top))
    return next((f"this is {kind}" for kind in kinds), None)


def _other_text(text: str) -> str | None:
    top = text.lstrip()[:_TELLING_CHARACTERS]
    kind = next((kind for kind, mark in _OTHER_TEXTS.items() if re.search(mark, top)), None)
    return kind and f"{NOT_READ}{kind}"


def other_record(value: object) -> str | None:
    """Why a JSON record is not read, if it is of a format that has a name."""
    if not isinstance(value, dict):
        return None
    if isinstance(backend := value.get("backend_name"), str):
        return f"{NOT_READ}Perceval's output for {quote(backend)}"
    if outputs.is_table(value.keys()):
        return outputs.TABLE
    for kind, shapes in _OTHER_RECORDS.items():
        if any(all(key in value for key in shape.split()) for shape in shapes):
            return f"{NOT_READ}{kind}"
    return None


def explain_record(value: object) -> str:
    if isinstance(value, dict) and value:
        return f"with the keys {quote(', '.join(list(value)[:20]))}"
    return "that is empty" if value == {} else "that is not an object"
