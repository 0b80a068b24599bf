"""All threads together: which thread a link leads to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from flakymine.core.config import Config
from flakymine.core.records import is_jira_key
from flakymine.extract import Link
from flakymine.labelling import Note
from flakymine.linking.threads import SHORT_HASH, Place, Thread, is_dated


class Citation(NamedTuple):
    """A link with the message that holds it and the thread that it leads to."""

    source: Thread
    note: Note
    link: Link
    target: Thread | Place


class ThreadIndex:
    """All threads in a fixed order, by thread and by landed commit."""

    def __init__(self, notes_by_thread: Sequence[Sequence[Note]], config: Config) -> None:
        self.threads = sorted(
            (Thread(notes, config) for notes in _rejoined(notes_by_thread)),
            key=lambda thread: thread.order,
        )
        self._by_key = {thread.key: thread for thread in self.threads}
        self._by_hash: dict[str, list[tuple[str, Thread]]] = defaultdict(list)
        for thread in self.threads:
            for note in thread.notes:
                if note.message.commit and note.message.action in ("merged", "committed"):
                    self._by_hash[note.message.commit[:SHORT_HASH]].append(
                        (note.message.commit, thread)
                    )

    def last_times(self) -> dict[str, datetime]:
        """When each project was last heard of."""
        ends = ((is_dated(one.times[-1]), one.times[-1], one.scope) for one in self.threads)
        return {scope: time for _, time, scope in sorted(ends)}

    def citations(self) -> list[Citation]:
        return [
            Citation(thread, note, link, target)
            for thread in self.threads
            for note in thread.notes
            for link in note.facts.links
            if (target := self.find(thread, link)) is not thread
        ]

    def find(self, source: Thread, link: Link) -> Thread | Place:
        """The thread that a link leads to, or its place if it is not in the input."""
        repo = link.repo or source.repo
        if link.thread is not None:
            place = Place(None if is_jira_key(link.thread) else repo, link.thread)
            keys = source.notes[0].message.cited_keys(link.sense, repo, link.thread)
            return next((self._by_key[key] for key in keys if key in self._by_key), place)
        commit = link.commit or ""
        landed = self._by_hash.get(commit[:SHORT_HASH], ())
        return next(
            (thread for full, thread in landed if full.startswith(commit)), Place(repo, commit)
        )


def _rejoined(threads: Sequence[Sequence[Note]]) -> list[list[Note]]:
    """The threads, with each lone commit put into the pull request whose merge made it."""
    ordered = sorted((list(notes) for notes in threads if notes), key=lambda notes: notes[0].id)
    joined = [notes for notes in ordered if notes[0].message.thread is not None]
    merges = {
        mark: notes
        for notes in joined
        for note in notes
        if note.message.action == "merged"
        for mark in _marks(note)[:1]
    }
    for notes in ordered:
        if notes[0].message.thread is None:
            homes = (merges[mark] for mark in _marks(notes[0]) if mark in merges)
            if notes[0].message.action != "reran" and (home := next(homes, None)):
                home.extend(notes)
            else:
                joined.append(notes)
    return joined


def _marks(note: Note) -> list[object]:
    """What tells a landing: its hash, and for a merge mail that gives none, its title and day."""
    message = note.message
    marks: list[object] = [message.commit] if message.commit else []
    if message.created_at and message.title:
        marks.append((message.repo, note.facts.title.core, message.created_at.date()))
    return marks
