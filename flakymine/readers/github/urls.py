"""What the address of a GitHub thread or comment says about it."""

from __future__ import annotations

import re
from typing import NamedTuple

from flakymine.core.records import CommentKind, ThreadKind, canonical_repo

_NAME = r"[\w.-]{1,100}"
# Any host, for GitHub Enterprise. GitLab puts "/-/" before "issues", which is no repository.
_REPOSITORY = (
    rf"https?://(?P<host>[^/\s]{{1,255}})/(?P<api>(?:api/v3/)?repos/)?"
    rf"(?P<repo>{_NAME}/(?!-/){_NAME})"
)
_REPOSITORY_URL = re.compile(rf"{_REPOSITORY}(?:[/?#]|$)", re.ASCII)
_THREAD_URL = re.compile(
    rf"{_REPOSITORY}/(?P<kind>issues|pulls?|discussions)/(?P<number>\d{{1,10}})(?!\w)"
    r"(?:[^#\s]*#(?P<anchor>[\w-]{1,50}))?",
    re.ASCII,
)
_THREAD_KINDS: dict[str, ThreadKind] = {
    "issues": "issue",
    "pull": "pull",
    "pulls": "pull",
    "discussions": "discussion",
}
_COMMENT_KINDS: dict[str, CommentKind] = {
    "issuecomment-": "comment",
    "discussion_r": "inline",
    "discussion-diff-": "inline",
    "r": "inline",
    "pullrequestreview-": "review",
    "discussioncomment-": "discussion",
}
_ANCHOR = re.compile(rf"({'|'.join(_COMMENT_KINDS)})([0-9]{{1,20}})")


class ThreadUrl(NamedTuple):
    """A thread, or a comment in it. An address with `/issues/` may also be a pull request's."""

    repo: str
    thread: str
    thread_kind: ThreadKind
    comment_id: str | None = None
    comment_kind: CommentKind = "comment"


def parse_url(url: str) -> ThreadUrl | None:
    """Read a thread's or a comment's address, on the site or in the API, on any host."""
    match = _THREAD_URL.match(url.strip())
    if match is None:
        return None
    return ThreadUrl(
        canonical_repo(match["repo"]),
        str(int(match["number"])),
        _THREAD_KINDS[match["kind"]],
        *(parse_anchor(match["anchor"] or "") or (None, "comment")),
    )


def parse_anchor(anchor: str) -> tuple[str, CommentKind] | None:
    """The id and kind of the comment that an address's fragment, or an element's id, names."""
    match = _ANCHOR.match(anchor)
    return (match[2], _COMMENT_KINDS[match[1]]) if match else None


def repo_of_url(url: str) -> str | None:
    """The repository of any address inside one, such as a commit's."""
    match = _REPOSITORY_URL.match(url.strip())
    if match is None or (match["host"].startswith("api.") and not match["api"]):
        return None
    return canonical_repo(match["repo"])
