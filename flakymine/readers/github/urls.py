"""What the address of a GitHub thread or comment says about it."""

from __future__ import annotations

import re
from functools import lru_cache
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
    rf"{_REPOSITORY}/(?P<kind>issues|pulls?|discussions)/(?P<number>\d{{1,10}})(?!\w)",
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
    address, _, anchor = url.strip().partition("#")
    thread = _parse_address(address)
    if thread and (comment := parse_anchor(anchor)):
        return ThreadUrl(*thread[:3], *comment)
    return thread


@lru_cache(maxsize=256)
def _parse_address(address: str) -> ThreadUrl | None:
    if (match := _THREAD_URL.match(address)) is None:
        return None
    number = str(int(match["number"]))
    return ThreadUrl(canonical_repo(match["repo"]), number, _THREAD_KINDS[match["kind"]])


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
