"""Bytes to text."""

from __future__ import annotations

import codecs
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

import webencodings

# Latin-1 takes any bytes, so nothing is guessed and ASCII always survives.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]


def to_text(data: bytes) -> str:
    """Decode a file: UTF-8, Unicode with a byte order mark, or what a Western editor saved."""
    # Imported late, since mail and JSON seldom get here.
    from bs4 import UnicodeDammit

    return (data and UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup) or ""


def decode(data: bytes, charset: str | None = None) -> str:
    """Decode a mail, a commit or a name by the charset that it declares. Never raises."""
    # Pony Mail and git re-encode text as UTF-8 and leave the declared charset as it was.
    if not (charset and data.isascii()):
        with suppress(UnicodeDecodeError):
            return data.decode()
    return str(webencodings.decode(data, _encoding(charset or "us-ascii"))[0])


@lru_cache(maxsize=256)
def _encoding(charset: str) -> webencodings.Encoding:
    """Browsers know the labels that mail programs write, but refuse those of DOS and UTF-7."""
    known = webencodings.lookup(charset)
    if known is None or known.name == "replacement":
        with suppress(LookupError, ValueError):
            b"\xff".decode(charset, "replace")  # Python also has codecs that are not for text.
            return webencodings.Encoding(charset, codecs.lookup(charset))
    return known or webencodings.lookup("us-ascii")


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
