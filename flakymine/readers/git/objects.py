"""Commits, changed files and their contents, from two long-lived git processes."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from flakymine.core.dates import from_epoch
from flakymine.core.decoding import decode
from flakymine.readers import limits
from flakymine.readers.git.sandbox import Dialogue, Sandbox

_HASH = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_TREE = re.compile(rf"tree ({_HASH})\n")
_PARENT = re.compile(rf"^parent ({_HASH})$", re.MULTILINE)
_AUTHOR = re.compile(r"^author ([^<\n]*)<([^>\n]*)>", re.MULTILINE)
_COMMIT_TIME = re.compile(r"^committer [^>\n]*> (\d{1,11}) ", re.MULTILINE)
_ENCODING = re.compile(rb"\nencoding ([\w-]+)")
_GITHUB_ADDRESS = re.compile(r"(?:\d+\+)?([^@]+)@users\.noreply\.github\.com")
_CHANGE = re.compile(rb":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0")
_REGULAR_FILE = b"100"
_END = "end"


class UnreadableObjectError(Exception):
    """The message is the reason that a user sees."""


@dataclass(frozen=True, slots=True)
class Commit:
    hash: str
    tree: str
    parents: tuple[str, ...]
    author: str | None
    committed_at: datetime | None
    text: str


class ChangedFile(NamedTuple):
    """A path with the hashes of its contents, which are None where the file does not exist."""

    path: str
    old: str | None
    new: str | None


class Objects:
    def __init__(self, sandbox: Sandbox) -> None:
        self._contents = Dialogue(sandbox, "cat-file", "--batch")
        # Comparing trees needs no file's contents, so it works in a clone without blobs.
        self._trees = Dialogue(sandbox, "diff-tree", "--stdin", "-r", "-z", "--no-renames")

    def close(self) -> None:
        self._contents.close()
        self._trees.close()

    def read(self, name: str, kind: str) -> bytes:
        self._contents.ask(name)
        header = self._contents.read_line().split()
        if header[1:] == [b"missing"]:
            raise UnreadableObjectError(f"the {kind} {name} is missing from the clone")
        size = int(header[2]) if header[1:2] == [kind.encode()] else None
        if size is not None and size <= limits.MAX_MESSAGE_BYTES:
            data = self._contents.read(size + 1)
            if len(data) > size:
                return data[:size]
        self._contents.close()
        if size is not None and size > limits.MAX_MESSAGE_BYTES:
            limit = limits.MAX_MESSAGE_BYTES // limits.MIB
            raise UnreadableObjectError(f"the {kind} {name} is over the limit of {limit} MiB")
        raise UnreadableObjectError(f"the {kind} {name} is damaged")

    def commit(self, name: str) -> Commit:
        raw_header, _, raw_text = self.read(name, "commit").partition(b"\n\n")
        encoding = declared[1].decode() if (declared := _ENCODING.search(raw_header)) else None
        header = decode(raw_header, encoding)
        if not (tree := _TREE.match(header)):
            raise UnreadableObjectError(f"the commit {name} is damaged")
        seconds = int(time[1]) if (time := _COMMIT_TIME.search(header)) else 0
        return Commit(
            hash=name,
            tree=tree[1],
            parents=tuple(_PARENT.findall(header)),
            author=_author(header),
            committed_at=from_epoch(seconds),
            text=decode(raw_text, encoding).replace("\r\n", "\n"),
        )

    def changed_files(self, old_tree: str | None, new_tree: str) -> list[ChangedFile]:
        """`old_tree` is None for a first commit."""
        question = f"{old_tree or _empty_tree(new_tree)} {new_tree}"
        # Git repeats a line that names no object, which marks the end of its answer.
        self._trees.ask(f"{question}\n{_END}")
        lines = []
        while line := self._trees.read_line():
            lines.append(line)
            if line.rpartition(b"\0")[2] == f"{_END}\n".encode():
                break
        if not line or not lines[0].startswith(question.encode()):
            self._trees.close()
            raise UnreadableObjectError("a tree is missing from the clone")
        return [
            ChangedFile(decode(path), _blob(old_mode, old), _blob(new_mode, new))
            for old_mode, new_mode, old, new, path in _CHANGE.findall(b"".join(lines))
        ]


def _empty_tree(like: str) -> str:
    """Git knows this object in every repository."""
    return hashlib.new("sha1" if len(like) == 40 else "sha256", b"tree 0\0").hexdigest()


def _blob(mode: bytes, name: bytes) -> str | None:
    return name.decode() if mode.startswith(_REGULAR_FILE) else None


def _author(header: str) -> str | None:
    """The GitHub login where the address shows it, else the name."""
    if not (author := _AUTHOR.search(header)):
        return None
    login = _GITHUB_ADDRESS.fullmatch(author[2])
    return login[1] if login else author[1].strip() or None
