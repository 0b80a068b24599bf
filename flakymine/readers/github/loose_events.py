"""Timeline events saved without their thread, which most of them do not name."""

from __future__ import annotations

from flakymine.core.records import Message
from flakymine.readers.github.objects import thread_by_url, thread_of
from flakymine.readers.github.threads import Thread, number_in_name, with_references
from flakymine.readers.github.timeline import Timeline
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.json_fields import Fields

# A CI run, a webhook or a log line may have an `event` too.
_EVENTS = frozenset(
    """
    commented reviewed closed reopened merged committed referenced cross-referenced line-commented
    commit-commented labeled unlabeled assigned unassigned mentioned subscribed unsubscribed renamed
    locked unlocked milestoned demilestoned pinned unpinned connected disconnected transferred
    """.split()  # noqa: SIM905
)
_MERE_REFERENCES = ("referenced", "cross-referenced")


def is_timeline_event(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(name := value.get("event"), str):
        return False
    return name in _EVENTS or "commit_url" in value or "/issues/events/" in str(value.get("url"))


def read_loose_events(events: list[Fields], source: str) -> list[Message]:
    """Give each event to the thread that it names, else to the one that the file is about."""
    if all(event.values["event"] in _MERE_REFERENCES for event in events):
        return []  # There is no message to carry them.
    named = [_named_thread(event) for event in events]
    fallback = _only_thread(named) or _thread_in_name(events, source)
    timelines: dict[tuple[str | None, str | None], Timeline] = {}
    for event, own in zip(events, named, strict=True):
        thread = own or fallback
        timelines.setdefault((thread.repo, thread.number), Timeline(thread)).add(event)
    messages = []
    for timeline in timelines.values():
        if not timeline.messages:
            continue
        if timeline.thread.number is None:
            events[0].report(
                f"{len(timeline.messages)} GitHub timeline event(s) do not name their thread; "
                "name the file after it, as in 123-timeline.json"
            )
            continue
        first, *rest = timeline.messages
        messages += [with_references(first, timeline.references), *rest]
    return messages


def _named_thread(event: Fields) -> Thread | None:
    if issue := event.child("issue"):
        return thread_of(issue, Thread(event.source))
    return thread_by_url(event) or next(map(thread_by_url, event.children("comments")), None)


def _only_thread(named: list[Thread | None]) -> Thread | None:
    threads = {(thread.repo, thread.number): thread for thread in named if thread}
    return threads.popitem()[1] if len(threads) == 1 else None


def _thread_in_name(events: list[Fields], source: str) -> Thread:
    repos = (repo_of_url(event.text("url") or "") for event in events)
    return Thread(source, next(filter(None, repos), None), number_in_name(source))
