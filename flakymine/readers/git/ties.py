"""What a commit's message says about the pull request, issue and commits that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from flakymine.core.records import Reference, canonical_repo

_REPO = r"(?P<repo>[\w.-]{1,100}/[\w.-]{1,100})"
_NUMBER = r"(?P<number>\d{1,9})\b"
_PULL = rf"(?:https?://[\w.-]{{1,100}}/)?{_REPO}?(?:#|/pull/){_NUMBER}"
_LONGEST_SUBJECT = 1000

# GitHub, Bitcoin's script, bors and homu.
_MERGE_SUBJECT = re.compile(
    rf"(?:Merged? (?:pull request |PR )?|(?:Auto|Rollup) merge of |This closes )(?:{_PULL})", re.I
)
_BATCH_SUBJECT = re.compile(r"Merge(?: #\d{1,9}){2,}")
_SQUASH_SUBJECT = re.compile(
    rf"\((?:PR ?)?(?:(?:{_REPO}|[\w-]{{1,40}})?#|GH-){_NUMBER}\)"
    # Hadoop, Hive and their like credit the author after the number.
    r"(?:\.? ?(?:Contributed by [^#]{1,200}|\((?=[^#]{0,200}\breviewed\b)[^#]{1,200}\)\.?)"
    r"|\.| ?\[[\w -]{1,20}\])?$",
    re.IGNORECASE,
)
_IMPORT_SUBJECT = re.compile(rf"PR {_REPO}?#{_NUMBER}:")
# Merge scripts of Node.js, Meta, Go, Angular and Apache projects.
_TRAILER = re.compile(
    r"^[ \t]{0,8}(?:(?:PR-URL|Pull Request resolved|(?:GitHub-)?Pull-Request|Merged-via): {1,4}"
    r"|PR Close |(?:This|Merging this change) closes |Closes (?=#\d{1,9} from ))" + _PULL,
    re.IGNORECASE | re.MULTILINE,
)
_MERGE_REQUEST = re.compile(r"^See merge request (?P<repo>[\w./-]{1,300})?!(\d{1,9})\b", re.M)
_REVERTED_COMMIT = re.compile(r"\bThis reverts commit\s([0-9a-f]{7,64})\b")
_REVERTED_PULL = re.compile(rf"^Revert(?:s|ed) {_PULL}", re.MULTILINE)
_REVERT_SUBJECT = re.compile(r'Revert "(.+)"')
_CHERRY_PICK = re.compile(r"\bcherry[- ]picked from commit ([0-9a-f]{7,64})\b")
# Keys in front of the summary, as in `KAFKA-1, KAFKA-2: ...` and `[SPARK-1][SQL] ...`.
_KEY = re.compile(r"\b([A-Z][A-Z0-9_]{1,19})-([1-9]\d{0,8})\b(?![.-]\d)")
_SUBJECT_PREFIX = re.compile(r"(?:\[[^][]{1,40}\]|[A-Z][A-Z0-9_]{1,19}-\d[\d.-]*|[\s,/&:]|and\b)+")
# Cassandra's credit line.
_PATCH_FOR = re.compile(
    r"^ {0,8}patch by .{1,300}? for ((?:[A-Z0-9_-]+(?:, | and )?)+)", re.I | re.M
)
_NOT_A_PROJECT = re.compile(r"UTF|SHA|ISO|CVE|CWE|RFC|PEP|JEP|JDK|AES|TLS|HTTP|BP|PR|[A-Z]{1,2}IP")


@dataclass(frozen=True, slots=True)
class Pull:
    number: str
    repo: str | None = None
    """Only where the message spells it out."""

    def is_of(self, repo: str | None) -> bool:
        """A fork has another owner, but the same name and the same history."""
        return not (self.repo and repo) or self.repo.rpartition("/")[2] == repo.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Tie:
    """`pulls` has several entries only for a batch that was merged at once.

    Among `references`, a key in front of the subject or in the credit line `closes` its issue, a
    revert `reverts`, and a cherry-pick `duplicates` its original.
    """

    pulls: tuple[Pull, ...]
    references: tuple[Reference, ...]


def split_message(text: str) -> tuple[str, str]:
    """The subject and the body."""
    subject, _, body = text.strip().partition("\n")
    return subject.strip(), body.strip("\n")


def tie_commit(subject: str, body: str) -> Tie:
    return Tie(pulls_of(subject, body), references_of(subject, body))


def references_of(subject: str, body: str) -> tuple[Reference, ...]:
    subject = subject[-_LONGEST_SUBJECT:]
    return tuple(dict.fromkeys((*_tracker_keys(subject, body), *_undone_or_copied(subject, body))))


def pulls_of(subject: str, body: str) -> tuple[Pull, ...]:
    subject = subject[-_LONGEST_SUBJECT:]
    if batch := _BATCH_SUBJECT.match(subject):
        return tuple(map(Pull, re.findall(r"\d+", batch[0])))
    if request := _MERGE_REQUEST.search(body):
        return (Pull(f"!{request[2]}", request["repo"] and canonical_repo(request["repo"])),)
    match = (
        _MERGE_SUBJECT.match(subject)
        # A trailer is a script's word, while a number in the subject may be an issue's.
        or _last_trailer(subject, body)
        or _SQUASH_SUBJECT.search(subject)
        or _IMPORT_SUBJECT.match(subject)
    )
    return (_pull(match),) if match else ()


def _last_trailer(subject: str, body: str) -> re.Match[str] | None:
    trailers = list(_TRAILER.finditer(body))
    # In a squashed pull request, these are the author's words about an issue.
    if _SQUASH_SUBJECT.search(subject):
        trailers = [match for match in trailers if "this closes" not in match[0].lower()]
    return trailers[-1] if trailers else None


def _pull(match: re.Match[str]) -> Pull:
    return Pull(str(int(match["number"])), canonical_repo(match["repo"]) if match["repo"] else None)


def _tracker_keys(subject: str, body: str) -> Iterator[Reference]:
    prefix = _SUBJECT_PREFIX.match(subject)
    for key in _KEY.finditer(" ".join([prefix[0] if prefix else "", *_PATCH_FOR.findall(body)])):
        if key[1] == "GH":
            yield Reference("closes", thread=key[2])
        elif not _NOT_A_PROJECT.fullmatch(key[1]):
            yield Reference("closes", thread=key[0])


def _undone_or_copied(subject: str, body: str) -> Iterator[Reference]:
    pulls = []
    if "evert" in body:
        yield from (Reference("reverts", commit=one) for one in _REVERTED_COMMIT.findall(body))
        pulls = [_pull(match) for match in _REVERTED_PULL.finditer(body)]
    if quoted := _REVERT_SUBJECT.match(subject):
        pulls += pulls_of(quoted[1], "")
    for pull in pulls:
        yield Reference("reverts", thread=pull.number, repo=pull.repo)
    for commit in _CHERRY_PICK.findall(body) if "picked from" in body else ():
        yield Reference("duplicates", commit=commit)
