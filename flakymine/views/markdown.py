"""Markdown for a job summary or a post, in which archive text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from flakymine.views.wording import one_line, web_address


def code(text: str | None, limit: int = 200) -> str:
    """A code span, in which markup, links and @-mentions are all inert."""
    if not (line := one_line(text, limit)):
        return ""
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def link(label: str, url: str | None) -> str:
    """`label` is Markdown already. It stands alone if the URL may not become a link."""
    address = web_address(url)
    return f"[{label}]({quote(address, safe=':/?#&=%@+,;~!$*')})" if address and label else label


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already. A bar would end a cell even within a code span."""
    lines = [headers, ["---"] * len(headers), *rows]
    cells = ((re.sub(r"(\\*)\|", r"\1\1\\|", cell) for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
