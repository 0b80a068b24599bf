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

_UNSAFE = re.compile(r"[^A-Za-z0-9@+_.-]+")
_MAX_NAME_LENGTH = 120


class State(msgspec.Struct):
    """What a download keeps for the next one. Each service adds its own fields."""

    failures: dict[str, int] = {}
    """How many runs in a row have failed to get each month, thread or list."""


S = TypeVar("S", bound=State)


def safe_name(name: str) -> str:
    """One visible path component, whatever `name` holds. Different names stay different."""
    tidy = _UNSAFE.sub("_", name).strip(".")[-_MAX_NAME_LENGTH:]
    return name if tidy == name != "" else f"{digest(name)[:8]}-{tidy}".rstrip("-")


class Folder(Generic[S]):
    """Change `state` only after the files that it speaks for are saved, so that a run can die
    anywhere and the next one merely repeats a little."""

    def __init__(self, root: Path, state_type: type[S]) -> None:
        self.root = root
        self.written: set[Path] = set()
        self.partial = root / ".partial"
        """Where a file grows until `publish` gives it its name."""
        self._state_file = root / ".state.json"
        try:
            self.state = msgspec.json.decode(self._state_file.read_bytes(), type=state_type)
        except (FileNotFoundError, msgspec.DecodeError):
            self.state = state_type()  # Forgetting costs requests and loses nothing.

    @classmethod
    @contextmanager
    def open(cls, root: Path, state_type: type[S]) -> Iterator[Folder[S]]:
        """Hold the folder against other downloads, and save the state however the block ends."""
        root.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(root / ".lock").acquire(blocking=False)
        except Timeout:
            raise FlakymineError(f"another download is writing to {root}") from None
        with lock:
            folder = cls(root, state_type)
            try:
                yield folder
            finally:
                folder.checkpoint()

    def path(self, *names: str) -> Path:
        return self.root.joinpath(*map(safe_name, names))

    def files(self) -> list[Path]:
        """The visible files, without those of other sources that lie further down."""
        found = []
        for place, folders, names in os.walk(self.root):
            folders[:] = (name for name in folders if not Path(place, name, ".state.json").exists())
            found += [Path(place, name) for name in names if not name.startswith(".")]
        return sorted(found)

    def load_json(self, *names: str) -> Any:
        """What `save_json` saved, or None."""
        try:
            return json.loads(self.path(*names).read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            raise FlakymineError(
                f"{self.path(*names)} is damaged: delete its folder to download it afresh"
            ) from None

    def save_json(self, value: object, *names: str) -> None:
        self.save(json.dumps(value).encode() + b"\n", *names)

    def save(self, content: bytes, *names: str) -> None:
        write_through(self.partial, [content])
        self.publish(*names)

    def publish(self, *names: str) -> None:
        """Give the partial file its name. A file that already holds those bytes is not touched."""
        path = self.path(*names)
        path.parent.mkdir(parents=True, exist_ok=True)
        filecmp.clear_cache()
        if path.exists() and filecmp.cmp(self.partial, path, shallow=False):
            self.partial.unlink()
        else:
            self.partial.replace(path)
            self.written.add(path)

    def checkpoint(self) -> None:
        draft = self.root / ".state.partial"
        write_through(draft, [msgspec.json.encode(self.state)])
        draft.replace(self._state_file)


def write_through(path: Path, chunks: Iterable[bytes], keep_bytes: int = 0) -> None:
    """Write after the first `keep_bytes`, and sync, so that a rename cannot outrun the bytes."""
    with path.open("ab") as file:
        file.truncate(keep_bytes)
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())
