"""Find the threads and mail that are kept in a clone's work tree, as GitHub backups are.

A source tree's files are many and mostly no talk, and its fixtures only look like talk.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flakymine.core.records import Message
from flakymine.readers import formats, git, limits
from flakymine.readers.containers.storage import MAILDIR_FOLDERS, is_hidden, open_file
from flakymine.readers.containers.stream import Stream, chunks_of
from flakymine.readers.containers.unpacking import Unpacker

_SOURCE_FOLDER = re.compile(
    r"(?:^|[-_.])(?:(?:unit)?test(?:s|ing|data|suite)?|fixtures?|mocks?|specs?|stubs?|cassettes"
    r"|examples?|samples?|docs?|src|resources|build|target|dist|venv|vendor|node_modules"
    r"|site-packages|(?:third|3rd)[-_]?party)(?:$|[-_.])",
    re.IGNORECASE,
)
_DATA_SUFFIXES = frozenset(
    {"json", "jsonl", "ndjson", "xml", "mbox", "eml", "html", "txt", "md"}
    | {"gz", "tgz", "bz2", "xz", "zst", "zip", "tar"}
)
_FILES_TRIED = 8
_ITEMS_TRIED = 20
_BYTES_TRIED = 4 * limits.MIB


def find_archived_files(clone: str) -> Iterator[str]:
    """Links are not followed, since whoever wrote the clone chose where they lead."""
    pending = [clone]
    while pending:
        folder = pending.pop()
        is_maildir = os.path.basename(folder) in MAILDIR_FOLDERS  # noqa: PTH119
        by_suffix: defaultdict[str, list[str]] = defaultdict(list)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if is_hidden(entry.name) or entry.is_symlink():
                    continue
                if entry.is_dir():
                    if not (_SOURCE_FOLDER.search(entry.name) or git.is_clone(entry.path)):
                        pending.append(entry.path)
                elif (suffix := entry.name.rpartition(".")[2].lower()) in _DATA_SUFFIXES:
                    by_suffix[suffix].append(entry.path)
                elif is_maildir:
                    by_suffix[""].append(entry.path)
        for files in by_suffix.values():
            yield from _archived(sorted(files))


def _archived(files: list[str]) -> list[str]:
    """A few files are judged one by one, and many of one kind by a sample."""
    if len(files) <= _FILES_TRIED:
        return list(filter(_holds_talk, files))
    return files if any(map(_holds_talk, files[:: len(files) // _FILES_TRIED])) else []


def _holds_talk(path: str) -> bool:
    with suppress(OSError), open_file(path) as file:
        stream = Stream(chunks_of(file, _BYTES_TRIED))
        if path.endswith(".md") and b"---" not in stream.head(8):
            return False
        items = Unpacker(_BYTES_TRIED, formats.read_content).read(stream, path)
        # Any program's settings may have a number and a title.
        return any(
            isinstance(item, Message) and bool(item.repo or item.project or item.mail_id)
            for item in islice(items, _ITEMS_TRIED)
        )
    return False
