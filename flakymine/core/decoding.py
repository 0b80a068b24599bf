"""Bytes to text."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

import webencodings

_DECLARED = re.compile(
    rb"""<(?:meta\b[^<>]{0,200}charset|\?xml [^<>]{0,50}encoding)\s?=\s?["']?([\w.:-]{1,40})""",
    re.IGNORECASE,
)
_DECLARATION_BYTES = 4096
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_BE)


def to_text(data: bytes) -> str:
    """Decode a file by its byte order mark, else as UTF-8, as it declares, or as Windows-1252."""
    if data.startswith(_BYTE_ORDER_MARKS):
        return data.decode(json.detect_encoding(data), "replace")
    return decode(data, None if data.isascii() else declared_charset(data))


def declared_charset(data: bytes) -> str | None:
    """The charset that HTML or XML names at its top."""
    found = _DECLARED.search(data, 0, _DECLARATION_BYTES)
    return found[1].decode() if found else None


def decode(data: bytes, charset: str | None = None) -> str:
    """Decode a mail, a commit or a name by the charset that it declares. Never raises."""
    # Pony Mail and git re-encode text as UTF-8 and leave the declared charset as it was.
    if not (charset and data.isascii()):
        try:
            return data.decode()
        except UnicodeDecodeError:
            pass
    return str(webencodings.decode(data, _encoding(charset or "") or "windows-1252")[0])


def is_undecodable(data: bytes, charset: str) -> bool:
    """Whether `decode` can only guess at this text, since no charset has this name."""
    if not charset or _encoding(charset):
        return False
    # The charsets of ISO 2022 have seven bits, and shift by an escape.
    return b"\x1b$" in data or data.decode(errors="ignore").encode() != data


@lru_cache(maxsize=256)
def _encoding(charset: str) -> webencodings.Encoding | None:
    """Browsers know the labels that mail programs write, but refuse those of DOS and UTF-7."""
    known = webencodings.lookup(charset)
    if known is None or known.name == "replacement":
        with suppress(LookupError, ValueError):
            b"\xff".decode(charset, "replace")  # Python also has codecs that are not for text.
            return webencodings.Encoding(charset, codecs.lookup(charset))
        return None
    return known


def as_utf8(head: bytes, chunks: Iterable[bytes]) -> Iterator[bytes] | None:
    """A stream without its byte order mark and in UTF-8. None if `head` shows that it is so."""
    encoding = json.detect_encoding(head)
    if encoding == "utf-8":
        return None
    return codecs.iterencode(codecs.iterdecode(chunks, encoding, errors="replace"), "utf-8")


def unix_lines(text: str) -> str:
    """Text typed in a browser keeps its CR, so a file saved on Windows has two."""
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
