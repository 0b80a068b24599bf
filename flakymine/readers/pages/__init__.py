"""Pages of mail archives, saved as HTML or as text.

Each archive's module finds the mails on a page, or gives None for a page that is not its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from flakymine.core.records import Message, Problem
from flakymine.readers.mail.kinds import interpret
from flakymine.readers.mail.model import Mail
from flakymine.readers.pages import bare_bodies, mail_archive, mod_mbox, ponymail


def read_html(markup: str, source: str) -> list[Message | Problem] | None:
    for archive in (ponymail, mail_archive, mod_mbox):
        if found := archive.from_html(markup, source):
            return _messages(found)
    return None


def read_text(text: str, source: str) -> list[Message | Problem] | None:
    text = text.replace("\xa0", " ")
    for archive in (ponymail, mod_mbox, mail_archive, bare_bodies):
        if found := archive.from_text(text, source):
            return _messages(found)
    return None


def _messages(found: Sequence[Mail | Problem]) -> list[Message | Problem]:
    read: list[Message | Problem] = []
    said: Counter[str] = Counter()
    for number, item in enumerate(found, 1):
        if isinstance(item, Problem):
            read.append(item)
            continue
        if not item.is_reply:
            said.clear()
        read += (_counted(act, said) for act in interpret(item, f"mail {number}"))
    return read


def _counted(act: Message | Problem, said: Counter[str]) -> Message | Problem:
    """Without a date or an id, only its turn tells one "retest this please" from the next."""
    if isinstance(act, Problem) or act.action != "commented" or act.thread_kind == "mail":
        return act
    if act.comment_id or act.created_at:
        return act
    said[act.id] += 1
    return replace(act, sequence=said[act.id])
