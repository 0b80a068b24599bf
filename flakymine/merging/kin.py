"""Threads of mails and commits, which one copy alone may not be able to tell.

A reply may name only its parent, and a commit's pull request may show in a clone but not in its
mail. Each such message is a node, and all copies of a node must end in the same thread.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from flakymine.core.records import Message

MAIL = "mail:"


def kinship(message: Message) -> tuple[str, str] | None:
    """The message's node and its parent's, where its thread may depend on other input."""
    if message.thread_kind == "mail" and message.thread is not None:
        node = message.id if message.mail_id is None else MAIL + message.mail_id
        return node, "" if message.in_reply_to is None else MAIL + message.in_reply_to
    return (message.id, "") if message.action == "committed" else None


def thread_keys(kin: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """Each node's thread, from rows of node, parent and the thread that one copy claimed."""
    keys: dict[str, str] = {}
    mails = []
    for node, parent, claimed in kin:
        if claimed.startswith(MAIL):
            mails.append((node, parent, claimed))
        else:
            keys[node] = min(keys.get(node, claimed), claimed, key=lambda key: (key == node, key))
    return keys | _mail_roots(mails)


def _mail_roots(mails: list[tuple[str, str, str]]) -> dict[str, str]:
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
