"""The trees in which Jira Cloud's third API gives text (the Atlassian Document Format)."""

from __future__ import annotations

from flakymine.readers import markdown
from flakymine.readers.acts import as_body
from flakymine.readers.json_fields import Fields


def text_of(record: Fields, name: str) -> str:
    """A body as its author's wiki markup, or as Markdown if it comes as a tree."""
    return as_body(_render(record.child(name)) if record.holds(name, dict) else record.text(name))


def _render(node: Fields) -> str:
    parts = [_render(child) for child in node.children("content")]
    attributes = node.child("attrs")
    match kind := node.text("type"):
        case "text":
            return _marked(node)
        case "hardBreak":
            return "\n"
        case "paragraph" | "taskItem" | "decisionItem":
            return "".join(parts)
        case "heading":
            return "#" * min(attributes.count("level") or 1, 6) + " " + "".join(parts)
        case "codeBlock":
            return markdown.fenced("".join(parts), attributes.text("language") or "")
        case "blockquote":
            return markdown.quoted(markdown.paragraphs(parts))
        case "bulletList" | "orderedList" | "taskList":
            return markdown.listed(parts, numbered=kind == "orderedList")
        case "table" | "listItem":
            return "\n".join(parts)
        case "tableRow":
            return markdown.table_row(parts)
    # Mentions, emoji and link cards hold their text in an attribute.
    return markdown.paragraphs(parts) or attributes.text("text", "url", "shortName") or ""


def _marked(node: Fields) -> str:
    text = node.text("text") or ""
    marks = {mark.text("type"): mark for mark in node.children("marks")}
    if "code" in marks:
        text = f"`{text}`"
    if "link" in marks and (url := marks["link"].child("attrs").text("href")):
        return markdown.linked(text, url)
    return text
