"""Tell the shapes of Jira's JSON apart."""

from __future__ import annotations

import re

from flakymine.core.records import Message, is_jira_key
from flakymine.readers.jira.issues import read_issue
from flakymine.readers.json_fields import Fields
from flakymine.readers.unreadable import quote

# The API names an issue by its internal id here, so the file's name is usually the only clue.
_KEY_IN_NAME = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Z0-9_]{1,30}-\d{1,9}")


def read_record(record: Fields) -> list[Message] | None:
    if record.values.get("backend_name") == "Jira":
        return read_issue(record.child("data"))
    if _is_issue(record):
        return read_issue(record)
    if _has_key(record) and record.has("summary", "title"):
        return read_issue(_unflattened(record))
    if record.has("issues") and _is_search_answer(record):
        return [message for hit in record.children("issues") for message in read_issue(hit)]
    if record.has("comments", "worklogs") and record.has("startAt"):
        return _read_page(record)
    if record and all(is_jira_key(key) and record.holds(key, dict) for key in record.values):
        issues = [record.child(key) for key in record.values]
        if all(map(_is_issue, issues)):
            return [message for issue in issues for message in read_issue(issue)]
    if record.has("errorMessages"):
        causes = "; ".join(record.names("errorMessages")) or str(record.values.get("errors"))
        record.report(f"Jira answered with an error: {quote(causes)}")
        return []
    return None


def _is_issue(record: Fields) -> bool:
    is_from_api = "/rest/api/" in str(record.values.get("self"))
    return record.has("fields") and (_has_key(record) or is_from_api)


def _has_key(record: Fields) -> bool:
    key = record.values.get("key")
    return isinstance(key, str) and is_jira_key(key)


def _unflattened(record: Fields) -> Fields:
    """An issue as scrapers and data sets keep it: names for objects, and maybe one text of talk."""
    fields = {**record.values, "summary": record.text("summary", "title")}
    for name in ("status", "resolution", "reporter", "assignee"):
        fields[name] = _wrapped(fields.get(name), "name")
    talk = record.values.get("comments") or []
    comments = [_wrapped(item, "body") for item in (talk if isinstance(talk, list) else [talk])]
    fields["comment"] = {"comments": [_with_named_author(comment) for comment in comments]}
    return Fields({"key": record.values["key"], "fields": fields}, record.source, record.problems)


def _with_named_author(comment: object) -> object:
    if not isinstance(comment, dict):
        return comment
    return {**comment, "author": _wrapped(comment.get("author"), "name")}


def _wrapped(value: object, name: str) -> object:
    return {name: value} if isinstance(value, str) else value


def _is_search_answer(record: Fields) -> bool:
    if record.has("startAt", "maxResults", "isLast", "nextPageToken"):
        return True
    return any(map(_is_issue, record.children("issues")))


def _read_page(page: Fields) -> list[Message]:
    """Comments or work that were fetched apart from their issue."""
    field, name = ("comment", "comments") if page.has("comments") else ("worklog", "worklogs")
    first = next(iter(page.children(name)), None)
    if first is None:
        return []
    address = first.text("self") or ""
    file_name = re.split(r"[/\\!]", page.source)[-1]
    key = _KEY_IN_NAME.search(address.partition("/rest/")[2]) or _KEY_IN_NAME.search(file_name)
    if key is None:
        page.report(
            f"a page of Jira {name} does not name its issue; "
            f"name the file after it, as in ABC-123-{name}.json"
        )
        return []
    fields = {field: {name: page.values[name]}}
    issue: dict[str, object] = {"key": key[0], "self": address, "fields": fields}
    return read_issue(Fields(issue, page.source, page.problems))
