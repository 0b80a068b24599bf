"""The text that a browser would show for a piece of HTML."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PageElement

_HIDDEN = frozenset({"head", "script", "style", "template"})
_BLOCKS = frozenset(
    {"blockquote", "div", "hr", "li", "p", "pre", "table", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_WORD = re.compile(r"\S")
_ADDRESS = re.compile(r"https?://|[\w-]+(?:\.[\w-]+)+/")
_WHITESPACE = re.compile(r"\s+")
_MAX_QUOTE_DEPTH = 10


def parse_html(markup: str) -> BeautifulSoup:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        return BeautifulSoup(markup, "lxml")


def html_to_text(markup: str) -> str:
    """A link's target follows its words, as mail programs write it in a plain version."""
    page = parse_html(markup)
    for link in page.select("a[href^=http]"):
        words = link.find(string=_WORD) if link.find("a") is None else None
        if words and not _ADDRESS.match(words.strip()):
            link.append(f" <{link['href']}>")
    return shown_text(page)


def shown_text(root: Tag) -> str:
    """Blocks start lines, `<pre>` keeps its spacing, and quotations get a leading ">"."""
    pieces = ["\n"]
    quotes = 0
    verbatim = int(root.name == "pre")
    for node, step in _walk(root):
        at_line_start = pieces[-1].endswith("\n")
        if isinstance(node, Tag):
            quotes += step * (node.name == "blockquote")
            verbatim += step * (node.name == "pre")
            if (node.name == "br" and step > 0) or (node.name in _BLOCKS and not at_line_start):
                pieces.append("\n")
            elif node.name in ("td", "th") and not at_line_start and step > 0:
                pieces.append(" ")
            continue
        text = str(node) if verbatim else _WHITESPACE.sub(" ", str(node))
        if at_line_start and not verbatim:
            text = text.lstrip()
        if text:
            mark = "> " * min(quotes, _MAX_QUOTE_DEPTH)
            pieces.append(mark * at_line_start + text[:-1].replace("\n", "\n" + mark) + text[-1])
    return "".join(pieces[1:]).replace("\xa0", " ")


def _walk(root: Tag) -> Iterator[tuple[PageElement, int]]:
    """Each visible tag on entering (1) and leaving (-1), and each string, at any depth."""
    stack: list[tuple[PageElement, int]] = [(child, 1) for child in reversed(root.contents)]
    while stack:
        node, step = stack.pop()
        if type(node) is NavigableString:
            yield node, step
        elif isinstance(node, Tag) and node.name not in _HIDDEN:
            yield node, step
            if step > 0:
                stack.append((node, -1))
                stack.extend((child, 1) for child in reversed(node.contents))
