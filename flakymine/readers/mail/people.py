"""Mail that mirrors no tracker, threaded by its headers."""

from __future__ import annotations

import re

from flakymine.core.records import Message, digest, text_fingerprint
from flakymine.readers.mail.lists import list_address, split_address, without_trailer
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
