"""Pick out the few lines of a text that are worth reading, in one pass of RE2."""

from __future__ import annotations

from collections.abc import Iterator

import re2

MAX_LINE = 4000


class LineFilter:
    """The lines that a pattern matches, or that hold one of some signs beyond ASCII."""

    def __init__(self, pattern: str, signs: str = "") -> None:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.never_capture = True
        self._search = re2.compile(f"(?m){pattern}|\x01".encode(), options).search
        self._signs = signs

    def lines(self, text: str) -> Iterator[tuple[int, str]]:
        """Each such line with its start. A very long one is cut short."""
        marked = text
        for sign in () if text.isascii() else self._signs:
            marked = marked.replace(sign, "\x01")
        # With a byte for each character, the places in both are the same.
        data = marked.encode("ascii", "replace")
        end = 0
        while end < len(data) and (hit := self._search(data, end)):
            start = data.rfind(b"\n", 0, hit.start()) + 1
            end = data.find(b"\n", hit.start()) + 1 or len(data) + 1
            yield start, text[start : min(end - 1, start + MAX_LINE)]
