"""Which thread a copy belongs to, where the copy alone cannot tell.

A reply may name only its parent. A commit's pull request may show in a clone but not in its mail.
Two files that name no repository may each have an issue 1 of their own, and so may two trackers of
one repository.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from flakymine.core.records import Message, digest

_MAIL = "mail:"
_NO_REPO = "#"


class Filing(NamedTuple):
    """The thread that a copy claims. With a `node`, other copies may put it in another."""

    claimed: str
    node: str | None = None
    """The mail or the commit itself, or the thread as one file or one tracker has it."""
    parent: str | None = None
    """The mail that it answers, or what tells an opening post from another of the same number."""

    @property
    def may_give_way(self) -> bool:
        """It is Gerrit's or GitLab's, and becomes `12~gerrit` if another tracker has a 12 too."""
        return self.node is not None and self.node.startswith(f"{self.claimed}~")


def filing_of(message: Message) -> Filing:
    key = message.thread_key
    if message.thread_kind == "mail" and message.thread is not None:
        node = message.id if message.mail_id is None else _MAIL + message.mail_id
        return Filing(key, node, message.in_reply_to and _MAIL + message.in_reply_to)
    if message.action == "committed":
        return Filing(key, message.id)
    if key.startswith(_NO_REPO):
        mark = _mark(message) if message.action == "opened" else None
        return Filing(key, f"{key} {digest(message.sources)}", mark and f"{key} {mark}")
    if message.tracker and message.thread and message.thread.isdecimal():
        return Filing(key, f"{key}~{message.tracker}")
    return Filing(key)


def thread_keys(filings: Sequence[Filing]) -> list[str]:
    """The thread of each filing, given all that share a name with it."""
    mails, numbered = [], defaultdict(list)
    homes: dict[str | None, str] = {}
    trackers = defaultdict(set)
    for filing in filings:
        trackers[filing.claimed].add(filing.node if filing.may_give_way else None)
    for filing in filings:
        claimed, node, _ = filing
        if claimed.startswith(_MAIL):
            mails.append(filing)
        elif node and node.startswith(_NO_REPO):
            numbered[claimed].append(filing)
        elif node and filing.may_give_way:
            homes[node] = node if len(trackers[claimed]) > 1 else claimed
        elif node:
            homes[node] = min(homes.get(node, claimed), claimed, key=lambda key: (key == node, key))
    homes |= _mail_roots(mails)
    apart = {one: key for group in numbered.values() for one, key in _namesakes(group).items()}
    return [apart.get(filing) or homes.get(filing.node, filing.claimed) for filing in filings]


def in_thread(key: str, copies: Iterable[Message]) -> list[Message]:
    """The copies, each naming the thread that it was filed under."""
    return [copy if copy.thread_key == key else _moved(copy, key) for copy in copies]


def _moved(copy: Message, key: str) -> Message:
    if key.startswith(_MAIL):
        return replace(copy, thread=key.removeprefix(_MAIL))
    if copy.action == "committed":
        # Another copy of it knows better.
        return replace(copy, thread=None, thread_kind=None)
    return replace(copy, thread=key.rpartition("#")[2])


def _mark(opening: Message) -> str:
    """Titles get edited, so they tell threads apart only where no exact time does."""
    author = (opening.author or "").lower()
    if opening.created_at and opening.date_precision == "second":
        return f"at {opening.created_at.timestamp():012.0f} {author}"
    return f"titled {digest(author, opening.title)}"


def _namesakes(filings: Sequence[Filing]) -> dict[Filing, str]:
    """Threads of one number that were opened by different posts become `1~1`, `1~2`...

    None keeps the plain number, so that no reference to it can lead to the wrong one.
    """
    key = filings[0].claimed
    marks = {filing.parent for filing in filings if filing.parent}
    marks = {mark for mark in marks if mark.startswith(f"{key} at ")} or marks
    if len(marks) < 2:
        return {}
    names: dict[str | None, str] = {mark: f"{key}~{n}" for n, mark in enumerate(sorted(marks), 1)}
    in_file = defaultdict(set)
    for filing in filings:
        if filing.parent in names:
            in_file[filing.node].add(names[filing.parent])
    only = {node: min(found) for node, found in in_file.items() if len(found) == 1}
    return {each: names.get(each.parent) or only.get(each.node, key) for each in filings}


def _mail_roots(filings: Sequence[Filing]) -> dict[str | None, str]:
    mails = [(node or claimed, parent, claimed) for claimed, node, parent in filings]
    leader: dict[str, str] = {}

    def find(node: str) -> str:
        while (above := leader.setdefault(node, node)) != node:
            leader[node] = leader[above]
            node = above
        return node

    replies, cited_first, claimed_roots = set(), set(), set()
    for node, parent, claimed in mails:
        for ancestor in filter(None, (parent, claimed)):
            leader[find(node)] = find(ancestor)
        claimed_roots.add(claimed)
        if claimed != node:
            replies.add(node)
        if parent and claimed != parent:
            cited_first.add(claimed)
    candidates: defaultdict[str, list[str]] = defaultdict(list)
    for root in claimed_roots:
        candidates[find(root)].append(root)
    roots = {
        group: min(members, key=lambda root: (root in replies, root not in cited_first, root))
        for group, members in candidates.items()
    }
    return {node: roots[find(node)] for node, _, _ in mails}
