"""The frozen records that pass between the stages. Imported by all, importing none."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, make_dataclass
from datetime import datetime
from typing import Literal, get_args

import msgspec

Action = Literal[
    "opened", "commented", "reviewed", "closed", "reopened", "merged", "committed", "reran"
]
ThreadKind = Literal["issue", "pull", "discussion", "mail"]
# GitHub numbers each kind of comment in a sequence of its own.
CommentKind = Literal["comment", "inline", "review", "discussion"]
DatePrecision = Literal["second", "day", "estimated", "unknown"]
Label = Literal[
    "flaky_report", "ci_retrigger", "fix_proposed", "fix_merged", "test_disabled", "test_reenabled"
]
Status = Literal["open", "fixed", "disabled", "closed", "not_flaky"]
Relation = Literal["closes", "closed_by", "duplicates", "duplicated_by", "reverts", "mentions"]

LABELS: tuple[Label, ...] = get_args(Label)

_JIRA_KEY = re.compile(r"[A-Z][A-Z0-9_]+-\d+")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


def digest(*parts: object) -> str:
    """A short, stable name for the given values."""
    text = "\0".join(map(str, parts))
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def text_fingerprint(text: str) -> str:
    """What is left of a text whichever archive wrapped, indented or re-encoded it."""
    kept = text.encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC)
    return digest(kept.decode() or "".join(text.split()))


def canonical_repo(name: str) -> str:
    """`owner/name` in lower case, under the name that an Apache podling has after graduation."""
    name = name.strip().strip("/").lower().removesuffix(".git")
    return name.replace("apache/incubator-", "apache/", 1) if name.startswith("apache/") else name


def is_jira_key(thread: str) -> bool:
    return _JIRA_KEY.fullmatch(thread) is not None


def thread_key(repo: str | None, thread: str) -> str:
    """Name a tracker thread uniquely. A Jira key needs no repository for that."""
    return thread if is_jira_key(thread) else f"{repo or ''}#{thread}"


@dataclass(frozen=True, slots=True)
class Reference:
    """A pointer from a message to a thread or a commit.

    `repo` is None for the message's own repository and for a Jira key. `commit` may be abbreviated.
    """

    relation: Relation
    thread: str | None = None
    commit: str | None = None
    repo: str | None = None


@dataclass(frozen=True, slots=True)
class SkipChange:
    """A skip marker that a commit added to a test or removed from it.

    `test` is the file, the enclosing classes and the test, joined by `::`. `marker` is the marker's
    text with any comment beside it. `deleted` means that the skipped test itself was removed.
    """

    test: str
    disabled: bool
    marker: str = ""
    conditional: bool = False
    deleted: bool = False


class Message(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One act in a project's conversation, whatever the format it was read from."""

    body: str = ""
    repo: str | None = None
    thread: str | None = None
    thread_kind: ThreadKind | None = None
    tracker: Literal["gerrit", "gitlab"] | None = None
    """Who numbered the thread, if not GitHub. A repository may have a thread 12 in each."""
    title: str | None = None
    action: Action = "commented"
    comment_id: str | None = None
    comment_kind: CommentKind = "comment"
    commit: str | None = None
    """The commit itself, the commit that a merge made, or the commit that closed the thread."""
    author: str | None = None
    is_bot: bool = False
    created_at: datetime | None = None
    date_precision: DatePrecision = "unknown"
    edited_at: datetime | None = None
    """When this version of the text was written, if the source says it is not the first."""
    url: str | None = None
    truncated: bool = False
    sources: tuple[str, ...] = ()
    project: str | None = None
    """The Jira project key or the list address, for talk that does not belong to a repository."""
    mail_id: str | None = None
    """The Message-ID of a mail that mirrors no tracker, without its angle brackets."""
    in_reply_to: str | None = None
    sequence: int | None = None
    """Its place on a page that is known to be in time order; orders what has no date or id."""
    tracker_labels: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    """Who the thread is assigned to. Like its labels, they come with the opening post."""
    open_at: datetime | None = None
    """On an opening post, the latest time at which its source shows the thread as open."""
    close_reason: str | None = None
    """GitHub's state reason or Jira's resolution, in lower case with spaces (`not planned`)."""
    references: tuple[Reference, ...] = ()
    """Links that the tracker holds as data. References in the text are found later."""
    branch: str | None = None
    """The branch that a pull request targets, or that a commit landed on."""
    on_default_branch: bool | None = None
    skip_changes: tuple[SkipChange, ...] = ()
    changed_files: tuple[str, ...] = ()
    """The paths that a commit or a pull request changes, where the source lists them."""
    changed_tests: tuple[str, ...] = ()
    """The tests whose code a commit changes, named as in `SkipChange.test`."""

    @property
    def thread_key(self) -> str:
        """The same for all messages of one thread. A commit without a thread stands alone."""
        if self.thread is None:
            return self.id
        if self.thread_kind == "mail":
            return f"mail:{self.thread}"
        return thread_key(self.repo, self.thread)

    @property
    def id(self) -> str:
        """A name that depends on the act alone, so that every copy of the act has the same."""
        if self.action == "reran":
            return f"{thread_key(self.repo, self.thread or '')}/run-{self.comment_id}"
        if self.action == "committed" and self.commit:
            return f"{self.repo or ''}@{self.commit}"
        if self.mail_id is not None:
            # Unrelated mails do share Message-IDs.
            return f"mail:{digest(self.mail_id, text_fingerprint(self.body))}"
        if self.thread is None or self.thread_kind == "mail":
            return f"text:{digest(self.repo, self.title, self._content())}"
        thread = thread_key(self.repo, self.thread)
        if self.action in ("opened", "merged"):
            return f"{thread}/{self.action}"
        if self.action in ("closed", "reopened"):
            return f"{thread}/{self.action}{self._stated_time()}"
        if self.comment_id is not None:
            return f"{thread}/{self.comment_kind}-{self.comment_id}"
        return f"{thread}/text-{self._content()}"

    def cited_keys(self, relation: str, repo: str | None, thread: str) -> list[str]:
        """The keys that a thread which this message cites may have, the likeliest first.

        A change on Gerrit reverts another change, but its `#12` is an issue elsewhere.
        """
        key = thread_key(repo or self.repo, thread)
        is_own = self.tracker == "gitlab" or (self.tracker == "gerrit" and relation == "reverts")
        return [f"{key}~{self.tracker}", key] if is_own else [key]

    def _content(self) -> str:
        when = self._stated_time(), self.sequence
        return digest(self.action, self.author, when, text_fingerprint(self.body))

    def _stated_time(self) -> str:
        if self.created_at is None or self.date_precision == "estimated":
            return ""
        return f"-{int(self.created_at.timestamp())}"


# A struct is built twenty times as fast as a dataclass. With this attribute `pandas.DataFrame` and
# the functions of `dataclasses` still take it for one.
Message.__dataclass_fields__ = vars(
    make_dataclass("Message", Message.__annotations__.items(), kw_only=True)
)["__dataclass_fields__"]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read. `position` is a line, a byte offset or an item's name."""

    source: str
    position: str | None
    reason: str
