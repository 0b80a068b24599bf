"""The JSON inside React pages, which is more exact than what they show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from flakymine.core.records import Message, Problem
from flakymine.readers.github.objects import actor_of, items_of, thread_of
from flakymine.readers.github.page import Page
from flakymine.readers.github.thread_records import read_thread
from flakymine.readers.github.threads import Thread
from flakymine.readers.json_fields import Fields

_TIMELINE_ENDS = ("frontTimelineItems", "backTimelineItems")


def read_payloads(scripts: Iterable[str], source: str) -> Iterator[Fields]:
    """A damaged script is left out, which leaves what the page shows."""
    for script in scripts:
        try:
            data = msgspec.json.decode(script, type=dict[str, object])
        except msgspec.DecodeError:
            continue
        yield Fields(data, source).child("payload")


def find_thread(payloads: list[Fields]) -> Thread | None:
    issues = (issue for payload in payloads for issue in _issues(payload))
    threads = (thread_of(issue, Thread(issue.source)) for issue in issues)
    return next((thread for thread in threads if thread.number), None)


def complete(page: Page, payloads: list[Fields]) -> list[Message | Problem]:
    """Join what a page shows with what its scripts hold."""
    for payload in payloads:
        _read_pull_heading(page, payload.child("pullRequestsLayoutRoute"))
        for issue in _issues(payload):
            # After a move between threads without a reload, the script is the first thread's.
            if issue.identifier("number") in (None, page.thread.number):
                return [*_read_issue(page, issue), *dict.fromkeys(payload.problems)]
    return page.result()


def _issues(payload: Fields) -> Iterator[Fields]:
    for query in payload.children("preloadedQueries"):
        issue = query.child("result").child("data").child("repository").child("issue")
        if issue.has("body"):
            yield issue


def _read_pull_heading(page: Page, layout: Fields) -> None:
    pull = layout.child("pullRequest")
    if pull.identifier("number") == page.thread.number:
        page.state = pull.text("state") or page.state
        page.branch = pull.text("baseBranch")
        page.default_branch = layout.child("repository").text("defaultBranch")
        page.merger = actor_of(pull, ("mergedBy",), ("mergedTime",))


def _read_issue(page: Page, issue: Fields) -> list[Message | Problem]:
    nodes = [node.values for end in _TIMELINE_ENDS for node in items_of(issue, end)]
    whole = Fields({**issue.values, "timelineItems": nodes}, issue.source, issue.problems)
    messages = read_thread(whole, page.thread)
    shown = page.result()
    # The reader may have clicked "Load more", which adds to the page but not to its script.
    known = {message.id for message in messages}
    loaded = [
        replace(item, sequence=None)
        for item in shown
        if isinstance(item, Message) and item.created_at and item.id not in known
    ]
    problems = [item for item in shown if isinstance(item, Problem)]
    missing = (issue.child(_TIMELINE_ENDS[0]).count("totalCount") or 0) - len(nodes)
    if missing > 0 and not loaded:
        problems = [page.thread.partial(f"the page leaves out {missing} items")]
    return [*messages, *loaded, *problems]
