"""The mail that Apache's repositories send for each push."""

from __future__ import annotations

import re
from typing import NamedTuple

from msgspec.structs import replace

from flakymine.core.records import Message, Reference, canonical_repo
from flakymine.readers.git.clone import USUAL_BRANCHES
from flakymine.readers.git.ties import split_message, tie_commit
from flakymine.readers.mail import people
from flakymine.readers.mail.model import Mail, UnreadableMailError, before, trim
from flakymine.readers.mail.people import without_trailer

# The mail does not say which branch is the default one.
_DEFAULT_BRANCHES = frozenset({*USUAL_BRANCHES, "dev"})

FIRST_LINE = r"This is an automated email from the ASF dual-hosted git repository\."
_PUSH = re.compile(
    rf"\s*{FIRST_LINE}\s+"
    r"\S+ pushed a (?:commit|change) to (?P<kind>[a-z ]{1,20}?)\s(?P<ref>\S+)\s+"
    r"in\srepository\s+https?://\S{1,200}/(?P<repo>[\w.-]{1,100})"
)
_LOG_ENTRY = re.compile(
    r"\ncommit (?P<hash>[0-9a-f]{40,64})\n(?:Merge: .*\n)?Author: ++(?P<author>[^<\n]*+).*+\n"
    r"(?:\w+Date: .*\n|Date: .*\n|Commit: .*\n)*"
)
_SUMMARY_ROW = re.compile(
    r"\n {0,9}(?P<verb>add|new) {1,9}(?P<hash>[0-9a-f]{7,40}) +(?P<subject>.*)"
)
_END_OF_LOG = re.compile(r"\n(?:---\n|diff --(?:git|cc) |\n \S.* \| +\d|-- \nTo stop receiving)")
_OLD_SUBJECT = re.compile(
    r"(?:\[\d+/\d+\] )?(?:\[partial\] )?(?:\S+ )?git commit: |.* Git Push Summary"
)
_OLD_HEAD = re.compile(r"\A\s*(?:Repository: .*\n)?Updated (?:Branches|Tags):.*(?:\n *refs/.*)*")
_OLD_ENTRY = re.compile(
    r"\nProject: (?:https?://\S{1,200}?/)?(?P<repo>[\w.-]{1,100})(?:/repo)?(?=\n)"
    r"(?=(?s:.){0,1000}?\nBranch: (?:refs/heads/)?(?P<ref>\S+))"
    r"(?s:.){0,1000}?\nCommit: (?P<hash>[0-9a-f]{40})\b"
    r"(?:\n(?:Parents:.*\n)?Author: (?P<author>[^<\n]*))?"
)
_OLD_DIFF_PIECE = re.compile(r"\s*https?://\S+/blob/")
_SUBVERSION_SUBJECT = re.compile(r"svn commit: r\d+ ")
_SUBVERSION_LOG = re.compile(r"\nLog: ?\n")
_SUBVERSION_PATHS = re.compile(r"\n(?:Added|Modified|Removed):\n")


class _Commit(NamedTuple):
    repo: str
    branch: str
    hash: str
    author: str
    text: str
    diff: str


def read(mail: Mail) -> list[Message] | None:
    """The later pieces of a long diff hold no commit, and give nothing."""
    body = mail.body
    if push := _PUSH.match(body):
        entry = _LOG_ENTRY.search(body)
        if entry is None and mail.truncated:
            raise UnreadableMailError("the commit mail is cut off before its commit")
        if push["kind"] != "branch":
            return []
        if entry is None:
            return _tip_in_summary(mail, push["repo"], push["ref"])
        rest = without_trailer(body[entry.end() :])
        text = before(rest, _END_OF_LOG)
        found = (push["repo"], push["ref"], entry["hash"], entry["author"])
        return [_message(mail, _Commit(*found, trim(text, " " * 4), rest[len(text) :]))]
    if _OLD_SUBJECT.match(mail.subject) and not mail.subject.lower().startswith("re:"):
        if entry := _OLD_ENTRY.search(body):
            text = _OLD_HEAD.sub("", body[: entry.start()])
            found = (entry["repo"], entry["ref"], entry["hash"], entry["author"] or "")
            return [_message(mail, _Commit(*found, text, without_trailer(body[entry.end() :])))]
        if not mail.truncated and (_OLD_HEAD.match(body) or _OLD_DIFF_PIECE.match(body)):
            return []
    if _SUBVERSION_SUBJECT.match(mail.subject) and (log := _SUBVERSION_LOG.search(body)):
        return [people.read(replace(mail, body=before(body[log.end() :], _SUBVERSION_PATHS)))]
    return None


def _tip_in_summary(mail: Mail, repo: str, branch: str) -> list[Message]:
    """A commit that the repository has seen before lands with no mail of its own.

    The summary has its subject, and the headers have the full hash of the last one alone.
    """
    own, tip = (mail.headers.get(name, "").strip() for name in ("x-git-rev", "x-git-newrev"))
    for row in _SUMMARY_ROW.finditer(mail.body) if branch in _DEFAULT_BRANCHES else ():
        full = own or (tip if row["verb"] == "add" else "")
        if full.startswith(row["hash"]):
            commit = _Commit(repo, branch, full, "", row["subject"], "")
            return [replace(_message(mail, commit), truncated=True)]
    return []


def _message(mail: Mail, commit: _Commit) -> Message:
    from flakymine.readers.git.skips import read_diff  # Its many patterns are slow to compile.

    repo = canonical_repo(f"apache/{commit.repo}")
    subject, body = split_message(commit.text)
    tie = tie_commit(subject, body)
    pull = tie.pulls[0] if len(tie.pulls) == 1 else None
    references = tie.references
    if pull and not pull.is_of(repo):
        references += (Reference("mentions", thread=pull.number, repo=pull.repo),)
        pull = None
    has_landed = commit.branch in _DEFAULT_BRANCHES
    author = commit.author.strip()
    return Message(
        action="committed",
        repo=repo,
        thread=pull.number if pull else None,
        thread_kind="pull" if pull else None,
        title=subject,
        body=body,
        commit=commit.hash,
        author=author or None,
        is_bot=author.endswith("[bot]"),
        created_at=mail.sent_at,
        date_precision=mail.precision,
        url=f"https://github.com/{repo}/commit/{commit.hash}",
        truncated=mail.truncated and not commit.diff,
        sources=(mail.source,),
        references=references,
        branch=commit.branch,
        on_default_branch=has_landed,
        skip_changes=tuple(read_diff(commit.diff)) if has_landed else (),
    )
