"""What mailing lists add to a mail: their address and their trailers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from email.utils import parseaddr
from functools import lru_cache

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
