"""Whether a test was skipped, or turned back on, because it is flaky."""

from __future__ import annotations

import re
from collections.abc import Iterator

from flakymine.core.records import SkipChange

_FAILS = r"(?:fail|error|crash|hang|break|time[sd]? ?out|timing out|segfault|deadlock)\w{0,4}"
_AT_TIMES = (
    r"(?:random|occasional|sometimes|periodical|frequent|often|rare|spurious|transient"
    r"|inconsistent)"
    r"(?:ly)?"
)
_FLAKY = re.compile(
    r"(?<![a-z])(?:(?:de-?)?flak(?:e?y|e?[iy]ness|es?|ing|ed)(?![a-z\d])|flappy|flapping|racy\b"
    r"|intermitt?[ea]nt\w*|sporadic\w*|non-?determin\w+|unreliable|(?<!numerically )unstable"
    r"|not stable|instability|race condition|heisenbug"
    rf"|{_AT_TIMES} (?:\w+ ){{0,2}}{_FAILS}"
    rf"|{_FAILS} (?:\w+ ){{0,3}}"
    rf"(?:{_AT_TIMES}\b(?<!random)|at random|from time to time|now and then))"
)
_DENIAL = re.compile(r"(?:\bnot|n't|\bnon|\bnever)[ -](?:(?:a|really|actually|just) )?$")
_OTHER_REASON = re.compile(
    r"\b(?:requir|need|unsupported|support|implement|deprecat|obsolete|slow|too (?:long|large|much)"
    r"|takes|expensive|manual|nightly|benchmark|only|missing|(?:un)?available|install|remov|legacy"
    r"|incompatib|applicab|always|consistently|deterministic|every (?:time|run)|no longer|wip\b)"
)
_SKIPPING = re.compile(
    r"skip|disabl|ignor|mut(?:e|ing)|enabl|quarantin|xfail|turn\w* (?:off|on)", re.IGNORECASE
)
_STRING_OR_COMMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|(?:#(?!\[)|//|/\*).*)""")
_URL = re.compile(r"https?://\S+")
_LIST_ITEM = re.compile(r"\n(?=\* )")
_CLAUSE_END = re.compile(r"; |\. |\n| and (?=skip|disabl|ignor|mut|enabl|re-?enabl|unskip)")
_TEST_NAME = re.compile(r"\b(?:test_\w|[tT]est[A-Z])")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_COMMIT_TEXT = 50_000
_MOST_RELATED_COMMITS = 5


def skip_is_for_flakiness(change: SkipChange, commit_text: str) -> str | None:
    """The words that say so, in the marker or else in the commit's subject and body.

    A reason in the marker is final. The commit speaks only for a marker that gives none, since one
    commit may fix a flaky test and skip another because it is slow.
    """
    name = change.test.rpartition("::")[2].rpartition("/")[2]
    marker = change.marker.replace(name, "")
    if words := _flaky_words(_CAMEL_CASE.sub(" ", marker)):
        return words
    reason = _URL.sub("", " ".join(_STRING_OR_COMMENT.findall(marker))).lower()
    if _OTHER_REASON.search(reason):
        return None
    passages = _passages_about(change, name, commit_text[:_LONGEST_COMMIT_TEXT])
    return next(filter(None, (_flaky_words(text.replace(name, "")) for text in passages)), None)


def _flaky_words(text: str) -> str | None:
    lowered = text.lower()
    for found in _FLAKY.finditer(lowered):
        if not _DENIAL.search(lowered, max(0, found.start() - 20), found.start()):
            return text[found.start() : found.end()] if len(text) == len(lowered) else found[0]
    return None


def _passages_about(change: SkipChange, name: str, commit_text: str) -> Iterator[str]:
    """The parts of a commit's text that can be taken to speak of this change."""
    summary, *squashed = _LIST_ITEM.split(commit_text)
    subject = summary.partition("\n")[0]
    own_name = re.compile(rf"\b(?:test_)?{re.escape(name.removeprefix('test_'))}\b")
    scopes = {part.rpartition("/")[2].partition(".")[0] for part in change.test.split("::")}
    # A condition is a reason of its own, and a deletion is no statement on the marker.
    is_plain = not (change.conditional or change.deleted)

    if own_name.search(summary) or not scopes.isdisjoint(re.findall(r"\w+", summary)):
        yield summary
    elif is_plain or _SKIPPING.search(subject):
        clauses = _CLAUSE_END.split(summary if _SKIPPING.search(summary) else subject)
        yield from (clause for clause in clauses if not _TEST_NAME.search(clause))
    # A squashed pull request lists all its commits, and in a long list most are about other things.
    is_short_list = is_plain and len(squashed) <= _MOST_RELATED_COMMITS
    for item in squashed:
        if own_name.search(item) or (is_short_list and _SKIPPING.search(item)):
            yield item
