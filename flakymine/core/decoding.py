"""Bytes to text."""

# Latin-1 takes any bytes, so nothing is guessed and ASCII always survives.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]


def to_text(data: bytes) -> str:
    """Decode UTF-8, Unicode with a byte order mark, or what an older Western editor saved."""
    # Imported late, since mail and JSON seldom get here.
    from bs4 import UnicodeDammit

    return (data and UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup) or ""
