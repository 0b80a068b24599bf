"""Finding the message that a labelled row is about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from flakymine.core.config import Config
from flakymine.core.records import is_jira_key
from flakymine.learning.label_files.rows import LabelledRow


class Locatable(Protocol):
    """A `Message`, or a row of a study's messages."""

    @property
    def id(self) -> str: ...
    @property
    def url(self) -> str | None: ...
    @property
    def repo(self) -> str | None: ...
    @property
    def thread(self) -> str | None: ...
    @property
    def action(self) -> str: ...
    @property
    def comment_id(self) -> str | None: ...


_Message = TypeVar("_Message", bound=Locatable)


class MessageIndex(Generic[_Message]):
    def __init__(self, messages: Iterable[_Message], config: Config) -> None:
        self._config = config
        self._by_id = {message.id: message for message in messages}
        self._by_url: dict[str | None, list[_Message]] = defaultdict(list)
        self._by_thread: dict[str | None, list[_Message]] = defaultdict(list)
        for message in self._by_id.values():
            self._by_url[message.url].append(message)
            self._by_thread[message.thread].append(message)

    def find(self, row: LabelledRow) -> list[_Message]:
        """Every message that the row can mean: by id, else by comment, URL or thread.

        A thread or its address, with no action or comment id, means the opening post.
        """
        if row.id in self._by_id:
            return [self._by_id[row.id]]
        at_url = self._by_url.get(row.url, []) if row.url else []
        if len(at_url) == 1 and row.action in (None, at_url[0].action):
            return at_url
        candidates = at_url or self.thread_of(row)
        if row.comment_id:
            candidates = [each for each in candidates if each.comment_id == row.comment_id]
            return [each for each in candidates if each.action == row.action] or candidates
        action = row.action or "opened"
        if action in ("commented", "reviewed"):
            # Any comment of the thread would be a guess.
            return [each for each in at_url if each.action == action]
        return [each for each in candidates if each.action == action]

    def thread_of(self, row: LabelledRow) -> list[_Message]:
        """The messages of the row's thread, in any repository if the row names none."""
        if row.thread is None:
            return []
        messages = self._by_thread.get(row.thread, [])
        if row.repo is None or is_jira_key(row.thread):
            return messages
        repo = self._config.present_name(row.repo)
        return [each for each in messages if self._config.present_name(each.repo or "") == repo]
