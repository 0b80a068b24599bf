"""An issue, pull request or discussion as JSON, with the talk that is stored in or beside it."""

from __future__ import annotations

from datetime import timedelta

from msgspec.structs import replace

from flakymine.core.records import CommentKind, Message
from flakymine.readers.github.objects import (
    actor_of,
    items_of,
    merge_commit_of,
    thread_by_url,
    thread_of,
)
from flakymine.readers.github.threads import (
    GitHubThread,
    close_reason,
    number_in_name,
    with_references,
)
from flakymine.readers.github.timeline import Timeline
from flakymine.readers.github.urls import parse_anchor
from flakymine.readers.json_fields import Fields
from flakymine.readers.unreadable import other_record

# The fields in which the APIs, gh, Perceval and the backup tools list a thread's talk.
_LISTS: dict[str, CommentKind] = {
    **dict.fromkeys(("comments", "comments_data", "comment_data"), "comment"),
    **dict.fromkeys(("comment_regular_data", "issue_comments"), "comment"),
    **dict.fromkeys(("events", "event_data", "timeline", "timeline_data"), "comment"),
    **dict.fromkeys(("timelineItems",), "comment"),
    **dict.fromkeys(("reviews", "reviews_data", "review_data", "latestReviews"), "review"),
    **dict.fromkeys(("review_comments", "review_comments_data", "reviewThreads"), "inline"),
}
_ORDER = list(_LISTS).index
_TEXT = ("body", "bodyText")
# What other trackers and people's own scripts call a thread's text and its talk.
_OTHER_TEXT = ("description", "content", "text", "desc", "details")
_OTHER_LISTS = ("notes", "replies", "posts", "messages", "discussion", "discussions", "journals")
# The field names of REST, GraphQL and gh, without their case and underscores.
_FIELD_WORDS = frozenset(
    """
    body bodytext state statereason closed closedat closedby createdat updatedat lasteditedat id
    nodeid databaseid fulldatabaseid typename url htmlurl repo repository repositoryurl author user
    authorassociation assignee assignees labels milestone locked activelockreason reactions
    reactiongroups pullrequest draft isdraft merged mergedat mergedby mergeable mergecommit
    mergecommitsha mergestatestatus base head baserefname baserefoid headrefname headrefoid
    headrepository headrepositoryowner iscrossrepository commits files changedfiles additions
    deletions reviewdecision reviewrequests statuscheckrollup projectcards projectitems ispinned
    closingissuesreferences closedbypullrequestsreferences category answer
    """.split()  # noqa: SIM905
)
# A thread and its timeline can disagree by a moment about when it was closed.
_SAME_MOMENT = timedelta(seconds=10)


def is_thread(record: Fields) -> bool:
    """Whether a record is a thread. gh leaves out whichever fields were not asked for."""
    if record.has("open_issues", "due_on"):  # a milestone
        return False
    if not record.has("title"):
        return False
    if thread_by_url(record) is not None:
        # People's own tables repeat the thread's title beside each comment.
        return parse_anchor((record.text("html_url", "url") or "").partition("#")[2]) is None
    is_named = record.has("number")
    is_unnamed = record.has("state") and record.has("author", "createdAt", "reviews")
    return (is_named or is_unnamed) and has_githubs_fields(record)


def has_githubs_fields(record: Fields) -> bool:
    """Without an address, only its field names tell a thread from any other numbered thing."""
    names = {name.partition(".")[0] for name in record.values} - {"number", "title"}
    own = sum(name.replace("_", "").lower() in _FIELD_WORDS or name in _LISTS for name in names)
    if other_record(record.values) or (record.has(*_OTHER_TEXT) and not record.has(*_TEXT)):
        return False
    return not names or (own > 0 and 2 * own + 2 >= len(names))


def read_thread(
    record: Fields, context: GitHubThread, wrapper: Fields | None = None
) -> list[Message]:
    """Read a thread. `wrapper` is the record around it, which may hold lists of its talk too."""
    holders = [record, wrapper] if wrapper else [record]
    thread = _identify(record, context, holders)
    if thread.number is None:
        record.report("a GitHub thread has neither a number nor a URL; export it with both")
        return []
    _report_other_fields(record)
    timeline = Timeline(thread)
    for holder in holders:
        for name in sorted(_LISTS.keys() & holder.values.keys(), key=_ORDER):
            timeline.add_list(holder, name, _LISTS[name])
        for commit in items_of(holder, "commits"):
            timeline.add_pushed_commit(commit)
    _add_links(record, timeline)
    messages = _with_ending(record, thread, timeline.messages)
    if record.has("title", *_TEXT):
        messages.insert(0, _opening(record, thread))
    if messages:
        messages[0] = with_references(messages[0], timeline.references)
    return messages


def _report_other_fields(record: Fields) -> None:
    for name in _OTHER_LISTS if record.has(*_TEXT) else _OTHER_LISTS + _OTHER_TEXT:
        if (value := record.values.get(name)) and isinstance(value, str | list):
            own = "body" if name in _OTHER_TEXT else "comments"
            record.report(f"the field `{name}` of a GitHub thread is not read; rename it `{own}`")


def _identify(record: Fields, context: GitHubThread, holders: list[Fields]) -> GitHubThread:
    thread = thread_of(record, context)
    if thread.repo and thread.number:
        return thread
    items = (item for holder in holders for name in _LISTS for item in items_of(holder, name))
    for sibling in filter(None, map(thread_by_url, items)):
        if thread.number in (None, sibling.number):
            return replace(sibling, title=thread.title)
    return replace(thread, number=thread.number or number_in_name(thread.source))


def _add_links(record: Fields, timeline: Timeline) -> None:
    for issue in items_of(record, "closingIssuesReferences"):
        timeline.add_link("closes", issue)
    for name in ("closedByPullRequestsReferences", "linkedPullRequests"):
        for pull in items_of(record, name):
            timeline.add_linked_pull(pull)
    timeline.add_link("duplicates", record.child("duplicateOf"))


def _opening(record: Fields, thread: GitHubThread) -> Message:
    actor = actor_of(record, ("user", "author"))
    # REST does not date edits. Its last update still tells which of two snapshots is the later.
    edited_at = record.time("lastEditedAt", "updated_at", "updatedAt")
    return replace(
        thread.act("opened", actor, record.text(*_TEXT), edited_at=edited_at),
        tracker_labels=tuple(_names(record, "labels", "name")),
        assignees=_assignees(record),
        open_at=(edited_at or actor.time) if _state(record) == "open" else None,
        changed_files=_changed_files(record),
        branch=_base_branch(record),
        # gh omits a body that was not asked for. Backups of REST omit only an empty one.
        truncated=not record.has(*_TEXT, "user"),
    )


def _names(record: Fields, field: str, *keys: str) -> list[str]:
    if not record.values.get(field):
        return []
    if record.holds(field, dict):
        return [name for item in items_of(record, field) if (name := item.text(*keys))]
    return record.names(field, *keys) if record.whole_number(field) is None else []


def _assignees(record: Fields) -> tuple[str, ...]:
    people = _names(record, "assignees", "login")
    return tuple(people or filter(None, [actor_of(record, ("assignee",), ()).login]))


def _changed_files(record: Fields) -> tuple[str, ...]:
    return tuple(_names(record, "files", "path", "filename"))


def _state(record: Fields) -> str:
    return (record.text("state") or "").lower()


def _base_branch(pull: Fields) -> str | None:
    return pull.text("baseRefName") or pull.child("base").text("ref")


def _with_ending(record: Fields, thread: GitHubThread, messages: list[Message]) -> list[Message]:
    """Add the merge or the close that the thread's state tells of, or complete its event."""
    state = _state(record)
    merged_at = record.time("merged_at", "mergedAt") or record.child("pull_request").time(
        "merged_at"
    )
    event = next((message for message in messages if message.action == "merged"), None)
    if event or merged_at or state == "merged" or record.flag("merged"):
        actor = actor_of(record, ("merged_by", "mergedBy", "closed_by"), ("closed_at", "closedAt"))
        merge = event or thread.act("merged", replace(actor, time=merged_at or actor.time))
        rest = [m for m in messages if m is not event and not _closes_at(m, merge)]
        return [*rest, completed_merge(merge, record)]
    actor = actor_of(record, ("closed_by",), ("closed_at", "closedAt"))
    if state == "closed" or record.flag("closed") or (actor.time and not state):
        return _with_close(record, thread.act("closed", actor), messages)
    return messages


def completed_merge(merge: Message, pull: Fields) -> Message:
    """Add what the pull request tells of its merge: the commit, and where it landed."""
    branch = _base_branch(pull) or merge.branch
    repository = pull.child("base").child("repo") or pull.child("baseRepository")
    if not repository and pull.holds("repository", dict):
        repository = pull.child("repository")
    default = repository.text("default_branch", "master_branch", "defaultBranch")
    default = default or repository.child("defaultBranchRef").text("name")
    return replace(
        merge,
        thread_kind="pull",
        commit=merge.commit or merge_commit_of(pull),
        branch=branch,
        on_default_branch=branch == default if branch and default else None,
    )


def _with_close(record: Fields, stated: Message, messages: list[Message]) -> list[Message]:
    event = next((message for message in messages[::-1] if _closes_at(message, stated)), stated)
    reason = event.close_reason or close_reason(record.text("state_reason", "stateReason"))
    # The thread's own time is in every export, so with it the close has one id in all of them.
    close = replace(event, close_reason=reason, created_at=stated.created_at or event.created_at)
    if close.created_at:
        close = replace(close, date_precision="second")
    return [*(message for message in messages if message is not event), close]


def _closes_at(message: Message, ending: Message) -> bool:
    if message.action != "closed":
        return False
    if message.created_at is None or ending.created_at is None:
        return True
    return abs(message.created_at - ending.created_at) <= _SAME_MOMENT
