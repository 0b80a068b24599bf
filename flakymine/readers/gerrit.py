"""Gerrit's changes, as its REST API, `gerrit query` and Perceval give them.

A change is a pull request. Gerrit writes its own notices and people's votes into the first line
of a change's messages, so that line tells the act and only the rest is the author's text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flakymine.core.decoding import unix_lines
from flakymine.core.records import Action, Message, Reference, canonical_repo
from flakymine.readers.acts import act_in, as_body, looks_default
from flakymine.readers.json_fields import Fields

_HEADING = re.compile(
    r"(?:(?P<merged>Change has been successfully (?:merged|pushed|cherry-picked|rebased)"
    r"(?:[^\n]*? as (?P<commit>[0-9a-f]{40}))?)"
    r"|(?:Patch Set \d+: )?(?:(?P<closed>Abandoned)|(?P<reopened>Restored))$"
    r"|(?P<notice>Uploaded patch set \d|Patch Set \d+: (?:Cherry Picked|Reverted)$)"
    r"|Patch Set (?P<patch_set>\d+):(?P<votes>[^\n]*))[^\n]*"
    r"(?:\s*\(\d+ (?:inline )?comments?\)$)?",
    re.MULTILINE,
)
# Before 2.6 a vote was written as its description.
_VERIFIES = re.compile(r"Verified|Works for me|Fails|Doesn't seem to work")
_BUILD_RESULT = re.compile(r"(?i:\ABuild (?:succe|fail|start|unstable))|: (?:SUCCESS|FAILURE)\b")
_ROBOT = re.compile(r"zuul|elastic.?recheck|.*\bci|.* luci|luci .*|gerrit code review")
# At Go, Chromium and Android, CI is started by a vote.
_STARTS_CI = re.compile(r"\b(?:Run-TryBot|Commit-Queue|Presubmit-Ready)\+\d")
_BUG_TOPIC = re.compile(r"bug/([1-9]\d{2,8})(?:_\d+)?")
_ENDINGS: dict[str | None, Action] = {"MERGED": "merged", "ABANDONED": "closed"}


def read_record(record: Fields) -> list[Message] | None:
    if record.values.get("backend_name") == "Gerrit":
        record = record.child("data")
    names = record.values
    if "rowCount" in names and "runTimeMilliseconds" in names:
        return []
    is_numbered = "_number" in names or ("number" in names and "createdOn" in names)
    is_change = is_numbered and "subject" in names and "project" in names
    return _read_change(record) if is_change else None


def _read_change(change: Fields) -> list[Message]:
    number = change.whole_number("_number", "number")
    if number is None:
        change.report("a Gerrit change has no number")
        return []
    thread = Message(
        repo=canonical_repo(change.text("project") or "") or None,
        thread=str(number),
        thread_kind="pull",
        tracker="gerrit",
        title=change.line("subject"),
        url=change.text("url"),
        sources=(change.source,),
    )
    messages = [_opening(change, thread), *_talk(change, thread), *_comments(change, thread)]
    robots = {message.author for message in messages if message.is_bot and message.author}
    return [
        replace(message, is_bot=True) if message.author in robots else message
        for message in _with_ending(change, thread, messages)
    ]


def _act(thread: Message, action: Action, record: Fields, role: str, *times: str) -> Message:
    account = record.child(role)
    # The owner often comes without a user name, so only the full name is the same everywhere.
    name = account.text("name", "username") or account.identifier("_account_id")
    is_bot = "SERVICE_USER" in account.names("tags") or _ROBOT.fullmatch((name or "").lower())
    return act_in(thread, action, name, record.time(*times), bool(is_bot))


def _revision(change: Fields) -> tuple[str | None, Fields]:
    """The commit and the record of the latest patch set."""
    if commit := change.text("current_revision"):
        return commit, change.child("revisions").child(commit)
    latest = [change.child("currentPatchSet"), *reversed(change.children("patchSets"))]
    revision = next(filter(None, latest), latest[0])
    return revision.text("revision"), revision


def _opening(change: Fields, thread: Message) -> Message:
    opening = _act(thread, "opened", change, "owner", "created", "createdOn")
    revision = _revision(change)[1]
    text = change.text("commitMessage") or revision.child("commit").text("message")
    references = []
    if reverted := change.identifier("revert_of"):
        references.append(Reference("reverts", reverted))
    # git-review names the topic after the bug in the commit message, which says more if it is here.
    if text is None and (bug := _BUG_TOPIC.fullmatch(change.text("topic") or "")):
        references.append(Reference("closes", f"bug {bug[1]}"))
    is_listed = revision.holds("files", list)
    files = revision.names("files", "file") if is_listed else revision.child("files").values
    updated = change.time("updated", "lastUpdated")
    return replace(
        opening,
        body=unix_lines(text or "").partition("\n\n")[2].strip(),
        truncated=text is None,
        edited_at=None if updated == opening.created_at else updated,
        open_at=None if change.text("status") in _ENDINGS else updated,
        tracker_labels=tuple(change.names("hashtags")),
        references=tuple(references),
        branch=change.text("branch"),
        changed_files=tuple(path for path in files if not path.startswith("/")),
    )


def _talk(change: Fields, thread: Message) -> Iterator[Message]:
    is_rest = change.has("_number")
    field, role = ("messages", "author") if is_rest else ("comments", "reviewer")
    if not change.has(field):
        option = "o=MESSAGES" if is_rest else "--comments"
        change.report(f"Gerrit changes lack their messages: ask for them with {option}", "messages")
    ci_votes = set()
    for record in change.children(field):
        text = unix_lines(record.text("message") or "")
        heading = _HEADING.match(text)
        parts = heading.groupdict() if heading else {}
        votes, tag = parts.get("votes") or "", record.text("tag") or ""
        message = _act(thread, "commented", record, role, "date", "timestamp")
        message = replace(message, body=as_body(text[heading.end() if heading else 0 :]))
        if parts.get("merged"):
            yield replace(message, action="merged", body="", commit=parts["commit"])
        elif parts.get("closed") or parts.get("reopened"):
            yield replace(message, action="closed" if parts["closed"] else "reopened")
        elif not (parts.get("notice") or tag.startswith("autogenerated:gerrit:")):
            name = record.identifier("id")
            is_bot = (
                message.is_bot
                or tag.startswith("autogenerated:")
                or not record.child(role)
                or bool(_VERIFIES.search(votes) and _BUILD_RESULT.search(message.body))
            )
            if vote := _STARTS_CI.search(votes):
                if (parts["patch_set"], vote[0]) in ci_votes and message.created_at:
                    run = str(int(message.created_at.timestamp()))
                    yield replace(message, action="reran", body="", comment_id=run)
                ci_votes.add((parts["patch_set"], vote[0]))
            if message.body:
                yield replace(message, comment_id=name, is_bot=is_bot)


def _comments(change: Fields, thread: Message) -> Iterator[Message]:
    """Comments on files. Since Gerrit 3.3 what is typed in the reply box is one of them too."""
    if change.holds("comments", dict):
        by_file = change.child("comments")
        found = [(path, record) for path in by_file.values for record in by_file.children(path)]
    else:
        records = (
            item for part in change.children("patchSets") for item in part.children("comments")
        )
        found = [(record.text("file") or "", record) for record in records]
    if change.count("total_comment_count") and not change.has("comments"):
        change.report(
            "Gerrit changes lack their comments, which can hold `recheck`: get them with `fetch`",
            "comments",
        )
    for path, record in found:
        is_inline = path != "/PATCHSET_LEVEL"
        role = "author" if record.has("author") else "reviewer"
        yield replace(
            _act(thread, "reviewed" if is_inline else "commented", record, role, "updated"),
            body=as_body(record.text("message")),
            comment_id=record.identifier("id"),
            comment_kind="inline" if is_inline else "comment",
        )


def _with_ending(change: Fields, thread: Message, messages: list[Message]) -> list[Message]:
    """Add the ending that only the status tells of, and say where a merge landed."""
    action = _ENDINGS.get(change.text("status"))
    if action and not any(message.action == action for message in messages):
        ending = _act(thread, action, change, "submitter", "submitted", "updated", "lastUpdated")
        is_guess = ending.created_at is not None and not change.has("submitted")
        messages = [*messages, replace(ending, date_precision="estimated") if is_guess else ending]
    return [_landed(m, change) if m.action == "merged" else m for m in messages]


def _landed(merge: Message, change: Fields) -> Message:
    branch = change.text("branch")
    return replace(
        merge,
        commit=merge.commit or _revision(change)[0],
        branch=branch,
        on_default_branch=looks_default(branch),
    )
