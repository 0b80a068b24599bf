"""Mail that mirrors no tracker: its sender, its list and its thread, by its headers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from email.utils import parseaddr
from functools import lru_cache

from flakymine.core.records import Message, digest, text_fingerprint
from flakymine.readers.mail.mime import decode_header
from flakymine.readers.mail.model import Mail, trim
from flakymine.readers.mail.trackers import without_reply_marks

_MESSAGE_ID = re.compile(r"<([^<>]{1,998})>")
_ONE_ID = re.compile(r"<[^<>\s]{1,998}>")
_WRITER = re.compile(r"\bfrom (?:[^<>]{0,200}<[^<>]{1,254}>|\S{1,254})(?= (?:of|on|at|dated)\b)")
_REPLY = re.compile(r"(?:\[[^\]]{1,40}\] )?(?:re|aw|sv)(?:\[\d+\])? ?:", re.IGNORECASE)
_MACHINE_ADDRESS = re.compile(
    r"(?:git|jira|jenkins|hudson|builds?|buildbot|bugzilla|no-?reply|mailer-daemon)@", re.IGNORECASE
)
# Pages mask addresses, or leave them out.
_MACHINE_NAME = re.compile(r"GitBox$|.*\b(?:Jenkins|Hudson) Server$")
# A trailer is a few lines at the very end, so the rest of a long mail is not searched.
_LONGEST_TRAILER = 1000
_TRAILER = re.compile(
    r"\n(?:"
    r"(?:-{60,80}\s+)?To unsubscribe, e-mail: .*\n+For additional commands, e-mail: .*"  # ezmlm
    r"|_{40,80} *\n+(?=.* mailing list).+(?:\n+(?=.*(?:@| at |://)).+){1,4}"  # Mailman
    r"|-- ?\n+You received this message because you are subscribed to the Google(?s:.*)"
    r"|-{14} next part -{14} *\n(?s:.*)"  # Pipermail's note of a removed attachment
    r")\Z"
)
_MAILTO = re.compile(r"<mailto:([^>?\s]{1,254})")
_LIST_ID = re.compile(r"<([\w+-]{1,64})[.@]([\w.-]{1,253})>")


def read(mail: Mail) -> Message:
    headers = mail.headers
    own_id = next(iter(message_ids(headers.get("message-id", ""))), None)
    references = message_ids(headers.get("references", ""))
    parents = _parents(headers.get("in-reply-to", ""), references)
    name, address = sender(mail)
    body = trim(without_trailer(mail.body))
    root = next(iter(references + parents), None) or mail.thread or own_id
    is_reply = mail.is_reply or bool(parents) or _REPLY.match(mail.subject) is not None
    return Message(
        body=body,
        thread=root or digest(mail.subject, name, mail.sent_at, text_fingerprint(body)),
        thread_kind="mail",
        title=without_reply_marks(mail.subject) or None,
        action="commented" if is_reply else "opened",
        author=name or None,
        is_bot=headers.get("auto-submitted", "no").strip().lower() != "no"
        or bool(_MACHINE_ADDRESS.match(address) or _MACHINE_NAME.match(name)),
        created_at=mail.sent_at,
        date_precision=mail.precision,
        url=mail.url,
        truncated=mail.truncated,
        sources=(mail.source,),
        project=list_address(headers),
        mail_id=own_id,
        in_reply_to=parents[0] if parents else None,
    )


def _parents(value: str, references: list[str]) -> list[str]:
    """Old mail programs put words and the parent's address around its id."""
    ids = message_ids(value)
    if references and (not ids or references[-1] in ids):
        return references[-1:]
    return ids[:1] if value.lstrip().startswith("<") else ids[-1:]


def sender(mail: Mail) -> tuple[str, str]:
    """What to call the sender, and their address."""
    value = mail.headers.get("from", "")
    name, address = split_address(value)
    if not address:
        return decode_header(value).removesuffix(" <>").strip('"'), ""
    return decode_header(name) or address, address


def message_ids(value: str) -> list[str]:
    """The ids in a header, which some senders encode, fold in mid-id or leave without brackets."""
    if _ONE_ID.fullmatch(value):
        return [value[1:-1]]
    value = decode_header(value)
    if "from " in value:
        value = _WRITER.sub("", value)
    if "<" not in value:
        return [word for word in value.split() if "@" in word][:1]
    return [found.replace(" ", "") for found in _MESSAGE_ID.findall(value)]


def without_trailer(body: str) -> str:
    """A mail that went through two lists has two."""
    body = body.rstrip()
    for _ in range(3):
        trailer = _TRAILER.search(body, max(len(body) - _LONGEST_TRAILER, 0))
        if trailer is None:
            break
        body = body[: trailer.start()].rstrip()
    return body


def list_address(headers: Mapping[str, str]) -> str | None:
    if post := _MAILTO.search(headers.get("list-post", "")):
        return post[1].lower()
    if name := _LIST_ID.search(headers.get("list-id", "")):
        return f"{name[1]}@{name[2]}".lower()
    # HyperKitty keeps no list headers, and addresses each mail to the list.
    return split_address(headers.get("to", ""))[1].lower() or None


@lru_cache(maxsize=1024)
def split_address(value: str) -> tuple[str, str]:
    """The name and the address. Pipermail writes " at " for "@"."""
    if "@" not in value:
        value = value.replace(" at ", "@", 1)
    # The parser recurses into nested comments, so it gets no more than a real address needs.
    name, address = parseaddr(value[:300])
    return name, address if "@" in address else ""
