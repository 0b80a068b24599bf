"""One Jira issue, in the shape of the REST API."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from flakymine.core.records import Action, Message, Reference, Relation, is_jira_key
from flakymine.readers.acts import act_in
from flakymine.readers.jira.documents import text_of
from flakymine.readers.json_fields import Fields
from flakymine.readers.mail.gitbox import may_be_notification, read_notification
from flakymine.readers.mail.trackers import tied_to_issue

_RELAY_ACCOUNTS = ("githubbot", "ASF GitHub Bot")
_RELATIONS: dict[str, Relation] = {
    "duplicates": "duplicates",
    "is duplicated by": "duplicated_by",
    "fixes": "closes",
    "resolves": "closes",
    "is fixed by": "closed_by",
    "is resolved by": "closed_by",
}
_DONE_STATUSES = ("resolved", "closed", "done")


def read_issue(record: Fields) -> list[Message]:
    """Any field can be absent, since an export holds only those that were asked for."""
    key = record.text("key") or ""
    if not is_jira_key(key):
        record.report(f"a Jira issue has no key like ABC-123, but {key[:40]!r}")
        return []
    fields = record.child("fields")
    site, in_api, _ = (record.text("self") or "").partition("/rest/")
    issue = Message(
        thread=key,
        thread_kind="issue",
        project=key.rpartition("-")[0],
        title=fields.line("summary"),
        url=f"{site}/browse/{key}" if in_api else None,
        sources=(record.source,),
    )
    messages = [_opening(issue, fields)] if fields.has("summary", "description") else []
    # Perceval keeps all comments beside the issue's own, possibly cut, list.
    comments = record.children("comments_data") or _page(issue, fields, "comment", "comments")
    for comment in comments:
        messages += _read_comment(issue, comment)
    for entry in _page(issue, fields, "worklog", "worklogs"):
        messages += _read_work(issue, entry)
    changes = _resolution_changes(issue, _page(issue, record, "changelog", "histories"))
    return messages + _with_present_state(issue, fields, changes)


def _act(issue: Message, action: Action, user: Fields, time: datetime | None) -> Message:
    author = user.text("name", "displayName")
    is_bot = author in _RELAY_ACCOUNTS or user.text("accountType") == "app"
    return act_in(issue, action, author, time, is_bot)


def _page(issue: Message, record: Fields, field: str, name: str) -> list[Fields]:
    page = record.child(field)
    items = page.children(name)
    if (total := page.count("total") or 0) > len(items):
        reason = f"the issue is partial: it holds {len(items)} of its {total} {field} entries"
        record.report(reason, issue.thread)
    return items


def _opening(issue: Message, fields: Fields) -> Message:
    reporter, created = fields.child("reporter", "creator"), fields.time("created")
    updated = fields.time("updated")
    return replace(
        _act(issue, "opened", reporter, created),
        body=text_of(fields, "description"),
        edited_at=None if updated == created else updated,
        truncated=not fields.has("description"),
        tracker_labels=tuple(fields.names("labels")),
        assignees=tuple(filter(None, [fields.child("assignee").text("name", "displayName")])),
        open_at=(updated or created)
        if fields.has("status", "resolution") and not _is_done(fields)
        else None,
        references=tuple(dict.fromkeys(_links(fields))),
    )


def _links(fields: Fields) -> Iterator[Reference]:
    for link in fields.children("issuelinks"):
        for direction in ("inward", "outward"):
            key = link.child(f"{direction}Issue").text("key")
            if key and is_jira_key(key):
                wording = (link.child("type").text(direction) or "").lower()
                yield Reference(_RELATIONS.get(wording, "mentions"), thread=key)


def _read_comment(issue: Message, comment: Fields) -> list[Message]:
    created, updated = comment.time("created"), comment.time("updated")
    comment_id = comment.identifier("id")
    url = f"{issue.url}?focusedCommentId={comment_id}" if issue.url and comment_id else issue.url
    message = replace(
        _act(issue, "commented", comment.child("author"), created),
        body=text_of(comment, "body"),
        comment_id=comment_id,
        url=url,
        edited_at=None if updated == created else updated,
    )
    return _relayed(comment, "body", message) or [message]


def _read_work(issue: Message, entry: Fields) -> list[Message]:
    """Some projects send the relay to the work log. People's notes there are talk too."""
    act = _act(issue, "commented", entry.child("author"), entry.time("created"))
    note = replace(act, body=text_of(entry, "comment"))
    return (_relayed(entry, "comment", note) or [note]) if note.body else []


def _relayed(record: Fields, field: str, own: Message) -> list[Message]:
    """The GitHub messages that the text in a field copies, if it does."""
    if not (
        may_be_notification(own.body) and (record.has("id", "created") or record.child("author"))
    ):
        return []
    body = record.text(field) if record.holds(field, str) else own.body
    messages = read_notification(body or "", record.source, sent_at=own.created_at)
    return tied_to_issue(messages or [], own.thread)


def _resolution_changes(issue: Message, histories: list[Fields]) -> list[Message]:
    dated = [(time, history) for history in histories if (time := history.time("created"))]
    changes: list[Message] = []
    for time, history in sorted(dated, key=lambda pair: pair[0]):
        for item in history.children("items"):
            if item.text("field") != "resolution":
                continue
            reason = _close_reason(item.text("toString"))
            if reason and changes and changes[-1].action == "closed":
                changes[-1] = replace(changes[-1], close_reason=reason)
            else:
                act = _act(issue, "closed" if reason else "reopened", history.child("author"), time)
                changes.append(replace(act, close_reason=reason))
    return changes


def _with_present_state(issue: Message, fields: Fields, changes: list[Message]) -> list[Message]:
    if not _is_done(fields) or (changes and changes[-1].action == "closed"):
        return changes
    close = act_in(issue, "closed", None, fields.time("resolutiondate"), is_bot=False)
    reason = _close_reason(fields.child("resolution").text("name"))
    return [*changes, replace(close, close_reason=reason)]


def _is_done(fields: Fields) -> bool:
    status = fields.child("status")
    if category := status.child("statusCategory").text("key"):
        return category == "done"
    is_resolved = _close_reason(fields.child("resolution").text("name")) is not None
    return is_resolved or (status.text("name") or "").lower() in _DONE_STATUSES


def _close_reason(resolution: str | None) -> str | None:
    reason = (resolution or "").strip().lower()
    return None if reason in ("", "unresolved") else reason
