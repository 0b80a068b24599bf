"""The folder of one source: its files, which appear whole, and its hidden state."""

from __future__ import annotations

import filecmp
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from filelock import FileLock, Timeout

from flakymine.core.errors import FlakymineError
from flakymine.core.records import digest

S = TypeVar("S", bound=msgspec.Struct)

_UNSAFE = re.compile(r"[^A-Za-z0-9@+_.-]+")
_MAX_NAME_LENGTH = 120


def safe_name(name: str) -> str:
    """One visible path component, whatever `name` holds. Different names stay different."""
    tidy = _UNSAFE.sub("_", name).strip(".")[-_MAX_NAME_LENGTH:]
    return name if tidy == name != "" else f"{digest(name)[:8]}-{tidy}".rstrip("-")


class Shelf(Generic[S]):
    """Change `state` only after the files that it speaks for are saved, so that a run can die
    anywhere and the next one merely repeats a little."""

    def __init__(self, folder: Path, state_type: type[S]) -> None:
        self.folder = folder
        self.written: set[Path] = set()
        self.partial = folder / ".partial"
        """Where a file grows until `publish` gives it its name."""
        self._state_file = folder / ".state.json"
        try:
            self.state = msgspec.json.decode(self._state_file.read_bytes(), type=state_type)
        except (FileNotFoundError, msgspec.DecodeError):
            self.state = state_type()  # Forgetting costs requests and loses nothing.

    @classmethod
    @contextmanager
    def open(cls, folder: Path, state_type: type[S]) -> Iterator[Shelf[S]]:
        """Hold the folder against other downloads, and save the state however the block ends."""
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / ".lock").acquire(blocking=False)
        except Timeout:
            raise FlakymineError(f"another download is writing to {folder}") from None
        with lock:
            shelf = cls(folder, state_type)
            try:
                yield shelf
            finally:
                shelf.checkpoint()

    def path(self, name: str) -> Path:
        return self.folder / safe_name(name)

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.iterdir() if not path.name.startswith("."))

    def load_json(self, name: str) -> Any:
        """What `save_json` saved, or None."""
        try:
            return json.loads(self.path(name).read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            raise FlakymineError(
                f"{self.path(name)} is damaged: delete its folder to download it afresh"
            ) from None

    def save_json(self, name: str, value: object) -> None:
        self.save(name, json.dumps(value).encode() + b"\n")

    def save(self, name: str, content: bytes) -> None:
        write_through(self.partial, [content])
        self.publish(name)

    def publish(self, name: str) -> None:
        """Give the partial file its name. A file that already holds those bytes is not touched."""
        path = self.path(name)
        filecmp.clear_cache()
        if path.exists() and filecmp.cmp(self.partial, path, shallow=False):
            self.partial.unlink()
        else:
            self.partial.replace(path)
            self.written.add(path)

    def checkpoint(self) -> None:
        draft = self.folder / ".state.partial"
        write_through(draft, [msgspec.json.encode(self.state)])
        draft.replace(self._state_file)


def write_through(path: Path, chunks: Iterable[bytes], keep_bytes: int = 0) -> None:
    """Write after the first `keep_bytes`, and sync, so that a rename cannot outrun the bytes."""
    with path.open("ab") as file:
        file.truncate(keep_bytes)
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())
