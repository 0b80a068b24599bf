"""What becomes of the messages that an earlier version of a file gave.

People overwrite a file with the next month's mail or the latest hundred issues, and the store is
then all that holds the rest. So a message goes only if the new version speaks for it.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from flakymine.core.records import Message
from flakymine.readers import Input, part_digest
from flakymine.store import copies, inputs
from flakymine.store.copies import Copies
from flakymine.store.database import Connection
from flakymine.store.inputs import StoredPart
from flakymine.store.threads import dropped_openings
from flakymine.store.values import time_text

_MOST_OF_IT = 0.5


def retire(db: Connection, parts: Iterable[StoredPart]) -> None:
    """Their file has changed. A part that turns out to be as it was is made current again."""
    for part in parts:
        part.is_current = False
        inputs.save_part(db, part)


def replace_older(db: Connection, parts: Sequence[StoredPart], added: Collection[int]) -> None:
    """Of all the parts of one file, let those just `added` replace those that are retired."""
    new = [part for part in parts if part.id in added]
    at_start = defaultdict(list)
    for part in new:
        at_start[part.start].append(part)
    old, repos = [], {}
    for part in (part for part in parts if not part.is_current):
        successor = next((one for one in at_start[part.start] if _continues(one, part)), None)
        if successor is None:
            old.append(part)
            continue
        inputs.forget_parts(db, [part])
        if successor.digest == part.digest:
            # The same bytes with another `repo=` correct it, also for what the file held before.
            repos[part.repo] = successor.repo
    is_sound = bool(new) and not any(inputs.problems_of(db, part.id) for part in new)
    newer = _Newer(db, new if old else ())
    shares = [newer.share_of(copies.copies_of(db, part.id), is_sound) for part in old]
    for part, share in zip(old, shares, strict=True):
        is_same_size = any(one.stop == part.stop for one in at_start[part.start])
        if is_sound and part.is_damaged and (is_same_size or share >= _MOST_OF_IT):
            # A mended download. What is left of the damaged one is garbled.
            inputs.forget_parts(db, [part])
            continue
        copies.revise_copies(db, part.id, newer.outlasting)
        inputs.forget_problems(db, part.id)
        if repos.get(part.repo, part.repo) != part.repo:
            part.repo, part.filed_by = repos[part.repo], None
            inputs.save_part(db, part)
            copies.mark_part_changed(db, part.id)


def vanished_files(db: Connection, files: Sequence[Input]) -> list[StoredPart]:
    """What gave only problems and has since been deleted, or is a folder that is empty no more."""
    given = {file.path for file in files}

    def has_vanished(path: Path) -> bool:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises in a closed folder.
            return any(other.startswith(f"{path}{os.sep}") for other in given)
        return path.is_absolute() and os.access(path.parent, os.X_OK) and not os.path.lexists(path)

    unread = inputs.unread_files(db)
    return [part for part in unread if part.path not in given and has_vanished(Path(part.path))]


class _Newer:
    """What the new version of a file holds."""

    def __init__(self, db: Connection, parts: Iterable[StoredPart]) -> None:
        self._db = db
        self._acts: set[int] = set()
        self._openings: set[int] = set()
        self._numbers: set[tuple[str | None, str | None]] = set()
        self._nodes: set[str] = set()
        self._restated: set[str] = set()
        for row in (row for part in parts for row in copies.copies_of(db, part.id)):
            for message in copies.unpack(row.messages) if row.messages else ():
                self._acts.add(_act(message))
                if message.action == "opened":
                    self._openings.add(_opening(message))
                    self._numbers.add((message.thread, time_text(message.created_at)))
            if row.filing.node:
                self._nodes.add(row.filing.node)

    def share_of(self, old: Iterable[Copies], is_sound: bool) -> float:
        """How many of the old rows it has something of.

        If it is sound, it notes the threads that it has from their first post. Those it restates.
        """
        rows = matched = 0
        for row in old:
            rows += 1
            matched += self.outlasting(row) != [row]
            for message in copies.unpack(row.messages) if row.messages and is_sound else ():
                is_opening = message.action == "opened" and message.thread_kind != "mail"
                if is_opening and _opening(message) in self._openings:
                    self._restated.add(message.thread_key)
        return matched / rows if rows else 0.0

    def outlasting(self, old: Copies) -> list[Copies]:
        if old.messages is None:
            # Of what was dropped, only a mail's id or a thread's number and start are known.
            key, node, _ = old.filing
            starts = {(key.rpartition("#")[2], time) for time in dropped_openings(self._db, key)}
            return [] if node in self._nodes or starts & self._numbers else [old]
        messages = copies.unpack(old.messages)
        left = [
            message
            for message in messages
            if _act(message) not in self._acts and message.thread_key not in self._restated
        ]
        if len(left) == len(messages):
            return [old]
        return copies.pack([(old.filing, left)]) if left else []


def _act(message: Message) -> int:
    """Without a repository an id may be another project's, and Message-IDs do repeat."""
    is_sure = message.repo is not None and message.mail_id is None
    when = None if is_sure else message.created_at
    return hash((message.mail_id or message.id, message.tracker, when))


def _opening(message: Message) -> int:
    return hash((message.thread_key, message.created_at))


def _continues(new: StoredPart, old: StoredPart) -> bool:
    """Whether the new part has the old one's bytes and maybe more, or is the same clone."""
    if old.digest is None or (new.is_damaged and new.read_by is None):
        return False
    if old.digest == new.digest:
        return True
    if old.checkout and new.checkout:
        repos = {inputs.unpack_checkout(each).repo for each in (old.checkout, new.checkout)}
        return len(repos) == 1 and None not in repos and not new.is_damaged
    return old.stop < new.stop and old.digest == part_digest(old.part)
