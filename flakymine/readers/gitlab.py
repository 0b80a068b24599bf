"""GitLab's issues, merge requests and notes, as its REST API and Perceval give them.

Issues and merge requests are numbered apart, so a merge request's thread is `!12`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flakymine.core.records import Action, Message, Reference, Relation, canonical_repo
from flakymine.readers.acts import act_in, as_body, looks_default
from flakymine.readers.json_fields import Fields

_THREAD_URL = re.compile(
    r"https?://[^/]+/(?:api/v4/)?(?:groups/)?(?P<repo>.{1,500}?)(?:/-)?"
    r"/(?P<kind>issues|work_items|merge_requests)/(?P<number>\d{1,10})"
)
_TARGET = (
    r"(?:(?P<repo>[\w./-]{0,300})(?P<thread>[#!]\d+)|(?:[\w./-]+@)?(?P<commit>[0-9a-f]{7,40}))"
)
# Before 13.3 a change of state was a system note, and before 8.15 it began "Status changed to".
_STATE_NOTE = re.compile(
    r"(?:status changed to )?(?P<state>closed|reopened|merged)(?: manually)?"
    rf"(?: (?:via|by|with) (?:merge request |commit )?{_TARGET})?",
    re.IGNORECASE,
)
_LINK_NOTES: dict[Relation, re.Pattern[str]] = {
    "duplicates": re.compile(rf"(?:marked this \w+ as a duplicate of|[Mm]oved to) {_TARGET}"),
    "duplicated_by": re.compile(rf"marked {_TARGET} as a duplicate of this \w+"),
}
_ACTIONS: dict[str | None, Action] = {
    "closed": "closed",
    "opened": "reopened",
    "reopened": "reopened",
    "merged": "merged",
}
# The users that GitLab makes for access tokens and service accounts.
_ROBOT = re.compile(r"(?:project|group)_\d+_bot|service_account_")
_SAME_MOMENT_SECONDS = 10


def read_record(record: Fields) -> list[Message] | None:
    if record.values.get("backend_name") == "GitLab":
        record = record.child("data")
    names = record.values
    if "iid" in names and (address := _THREAD_URL.match(record.text("web_url") or "")):
        return _read_thread(record, address)
    if "noteable_type" in names and "body" in names:
        return _read_loose_note(record)
    if "individual_note" in names:
        return [found for note in record.children("notes") for found in _read_loose_note(note)]
    return None


def _thread(record: Fields, number: str, *, is_merge_request: bool) -> Message:
    return Message(
        thread=f"!{number}" if is_merge_request else number,
        thread_kind="pull" if is_merge_request else "issue",
        tracker="gitlab",
        sources=(record.source,),
    )


def _read_thread(record: Fields, address: re.Match[str]) -> list[Message]:
    number = record.identifier("iid") or address["number"]
    # The address also holds the folder that a server is installed under.
    path = re.split("[#!]", record.child("references").text("full") or address["repo"])[0]
    thread = replace(
        _thread(record, number, is_merge_request=address["kind"] == "merge_requests"),
        repo=canonical_repo(path),
        title=record.line("title"),
        url=address[0],
    )
    notes = [*record.children("notes"), *record.children("notes_data")]
    notes += (note for group in record.children("discussions") for note in group.children("notes"))
    messages = [found for note in notes for found in _read_note(note, thread)]
    for event in record.children("resource_state_events"):
        if action := _ACTIONS.get(event.text("state")):
            act = _act(thread, action, event, ("user",), "created_at")
            messages.append(replace(act, commit=event.text("source_commit")))
    return [_opening(record, thread), *_with_ending(record, thread, messages)]


def _act(
    thread: Message, action: Action, record: Fields, roles: tuple[str, ...], *times: str
) -> Message:
    account = record.child(*roles)
    name = account.text("username")
    is_bot = bool(account.flag("bot") or _ROBOT.match(name or ""))
    return act_in(thread, action, name, record.time(*times), is_bot)


def _with_text(message: Message, record: Fields, field: str) -> Message:
    updated = record.time("updated_at")
    edited_at = None if updated == message.created_at else updated
    return replace(message, body=as_body(record.text(field)), edited_at=edited_at)


def _opening(record: Fields, thread: Message) -> Message:
    opening = _act(thread, "opened", record, ("author",), "created_at")
    people = [*record.names("assignees", "username"), record.child("assignee").text("username")]
    is_open = record.text("state") in ("opened", "reopened")
    return replace(
        _with_text(opening, record, "description"),
        tracker_labels=tuple(record.names("labels")),
        assignees=tuple(dict.fromkeys(filter(None, people))),
        open_at=record.time("updated_at", "created_at") if is_open else None,
        branch=record.text("target_branch"),
        changed_files=tuple(record.names("changes", "new_path")),
    )


def _read_loose_note(note: Fields) -> list[Message]:
    """A note names its thread but not its project, which comes from the files beside it."""
    kind, number = note.text("noteable_type"), note.identifier("noteable_iid")
    if number is None or kind not in ("Issue", "MergeRequest"):
        note.report("a GitLab note names no issue or merge request")
        return []
    return list(_read_note(note, _thread(note, number, is_merge_request=kind == "MergeRequest")))


def _read_note(note: Fields, thread: Message) -> Iterator[Message]:
    name = note.identifier("id")
    act = _act(thread, "commented", note, ("author",), "created_at")
    comment = replace(act, comment_id=name, url=thread.url and f"{thread.url}#note_{name}")
    text = (note.text("body") or "").strip()
    if not note.flag("system"):
        if note.text("type") in ("DiffNote", "LegacyDiffNote"):
            comment = replace(comment, action="reviewed", comment_kind="inline")
        yield _with_text(comment, note, "body")
    elif change := _STATE_NOTE.fullmatch(text):
        closer = (_reference("closed_by", change, thread),) if change["thread"] else ()
        action = _ACTIONS[change["state"].lower()]
        yield replace(act, action=action, commit=change["commit"], references=closer)
    else:
        for relation, pattern in _LINK_NOTES.items():
            if link := pattern.fullmatch(text):
                yield replace(comment, references=(_reference(relation, link, thread),))


def _reference(relation: Relation, target: re.Match[str], thread: Message) -> Reference:
    repo = target["repo"] or None
    if repo and "/" not in repo and thread.repo:
        repo = f"{thread.repo.rpartition('/')[0]}/{repo}"
    name = target["thread"] and target["thread"].removeprefix("#")
    return Reference(relation, name, target["commit"], repo and canonical_repo(repo))


def _with_ending(record: Fields, thread: Message, messages: list[Message]) -> list[Message]:
    """Join the ending that the thread's state tells of with the note or event that shows it."""
    state = record.text("state")
    if state not in ("closed", "merged"):
        return messages
    roles = ("merge_user", "merged_by") if state == "merged" else ("closed_by",)
    stated = _act(thread, _ACTIONS[state], record, roles, f"{state}_at")
    shown = [message for message in messages if _is_same_act(message, stated)]
    ending = max(shown, key=lambda message: str(message.created_at), default=stated)
    rest = [message for message in messages if message is not ending]
    if ending.created_at is None and (updated := record.time("updated_at")):
        # Old threads have no time for their ending.
        ending = replace(ending, created_at=updated, date_precision="estimated")
    elif stated.created_at:
        ending = replace(ending, created_at=stated.created_at)
    if state == "closed":
        original = record.child("_links").text("closed_as_duplicate_of")
        is_copy = original or record.count("moved_to_id")
        return [*rest, replace(ending, close_reason="duplicate" if is_copy else None)]
    branch, default = record.text("target_branch"), record.text("default_branch")
    merge = replace(
        ending,
        commit=record.text("merge_commit_sha", "squash_commit_sha", "sha"),
        branch=branch,
        on_default_branch=branch == default if default else looks_default(branch),
    )
    return [*rest, merge]


def _is_same_act(message: Message, stated: Message) -> bool:
    if message.action != stated.action:
        return False
    if stated.action == "merged" or message.created_at is None or stated.created_at is None:
        return True
    return abs((message.created_at - stated.created_at).total_seconds()) <= _SAME_MOMENT_SECONDS
