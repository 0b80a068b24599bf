"""GitHub threads, as JSON and as saved pages. A reader returns None for what is not GitHub's."""

from __future__ import annotations

from flakymine.core.records import Message, Problem
from flakymine.readers.github.json_shapes import read_json
from flakymine.readers.github.loose_events import is_timeline_event

__all__ = ["is_timeline_event", "read_html", "read_json", "read_text"]


def read_html(markup: str, source: str) -> list[Message | Problem] | None:
    """Read the saved page of an issue, a pull request or a discussion."""
    from flakymine.readers.github import html_pages  # BeautifulSoup is slow to import

    return html_pages.read_html(markup, source)


def read_text(text: str, source: str) -> list[Message | Problem] | None:
    """Read the text of an issue's or a pull request's page."""
    from flakymine.readers.github import text_pages  # its patterns are slow to compile

    return text_pages.read_text(text, source)
