"""One thread's copies, merged and put in order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from flakymine.core.records import Message, ThreadKind
from flakymine.merging.copies import Act, title_rank
from flakymine.merging.order import in_order
from flakymine.merging.states import implied_reopen, join_states, split_reopens
from flakymine.merging.texts import join_comments, join_mails

# Old GitBox mail and GitHub's own API call a pull request an issue, but never the reverse.
_KIND_PRECEDENCE: tuple[ThreadKind, ...] = ("pull", "discussion", "issue", "mail")


def merge_thread(copies: Iterable[Message]) -> list[Act]:
    """The result does not depend on the copies' order."""
    by_id: defaultdict[str, list[Message]] = defaultdict(list)
    for copy in copies:
        by_id[copy.id].append(copy)
    openings: dict[str, list[Message]] = {}
    mails, comments, states, others = [], [], [], []
    merge = None
    for id, group in by_id.items():
        action = group[0].action
        if action == "opened" and group[0].mail_id is None:
            openings[id] = group
            continue
        act = Act.of(id, group)
        if act.message.mail_id is not None:
            mails.append(act)
        elif action in ("commented", "reviewed"):
            comments.append(act)
        elif action in ("closed", "reopened"):
            states.append(act)
        else:
            others.append(act)
            merge = act if action == "merged" else merge
    opened = []
    for id, group in openings.items():
        group, reopens = split_reopens(group, states, merge)
        opened += [Act.of(id, group)] if group else []
        states += reopens
    states = join_states(states, merge)
    if opened and merge is None:
        states += implied_reopen(opened[0].message, states)
    acts = [*opened, *others, *join_mails(mails), *join_comments(comments), *states]
    _share_title_and_kind(acts)
    return in_order(acts)


def _share_title_and_kind(acts: list[Act]) -> None:
    if len(acts) == 1 or acts[0].message.thread_kind == "mail":
        return
    kinds = {act.message.thread_kind for act in acts}
    kind = next((kind for kind in _KIND_PRECEDENCE if kind in kinds), None)
    # A commit's title is its own subject.
    talk = [act.message for act in acts if act.message.action != "committed"]
    titles = {message.title for message in talk}
    title = max(talk, key=title_rank).title if len(titles) > 1 else next(iter(titles), None)
    for act in acts:
        message = act.message
        its_title = message.title if message.action == "committed" else title
        if message.title != its_title or message.thread_kind != kind:
            act.message = replace(message, title=its_title, thread_kind=kind)
