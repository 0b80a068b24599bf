"""Expand the paths that a user gives into the files and clones to read."""

from __future__ import annotations

import glob
import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from flakymine.core.errors import FlakymineError
from flakymine.core.records import digest
from flakymine.readers import git
from flakymine.readers.containers.storage import (
    MAILDIR_FOLDERS,
    is_hidden,
    is_hidden_path,
    is_url,
    remote_filesystem,
)
from flakymine.readers.outputs import is_output
from flakymine.readers.work_trees import find_archived_files

# The keys under which fsspec's drivers say which version of a file they hold.
_REMOTE_VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified", "created")


@dataclass(frozen=True, slots=True, order=True)
class Input:
    """A file or a clone. `stamp` changes when the file, or the clone's branch, does."""

    path: str
    size: int
    stamp: str


def find_inputs(paths: Iterable[str | os.PathLike[str]]) -> list[Input]:
    """The inputs under files, folders, globs and fsspec URLs, sorted and without repeats.

    What exists but cannot be read is listed too, so that reading it reports the cause.
    """
    finder = _LocalFinder()
    remote: set[Input] = set()
    for path in sorted(os.fspath(given) for given in paths):
        if is_url(path):
            remote.update(_find_remote(path))
        else:
            finder.add(path)
    return sorted([*finder.found.values(), *remote])


def _missing(path: str) -> FlakymineError:
    if glob.has_magic(path):
        return FlakymineError(f"nothing matches {path}")
    return FlakymineError(f"no such file or folder: {path or repr(path)}")


class _LocalFinder:
    def __init__(self) -> None:
        self.found: dict[str, Input] = {}
        self._folders_seen: set[str] = set()

    def add(self, typed: str) -> None:
        # pathlib would read "" as ".", and cannot match an absolute pattern.
        path = os.path.expanduser(typed)  # noqa: PTH111
        is_literal = os.path.lexists(path)
        matches = [path] if is_literal else sorted(glob.glob(path, recursive=True))  # noqa: PTH207
        if not matches:
            raise _missing(typed)
        for match in matches:
            absolute = _absolute(match)
            known = len(self.found)
            self._walk(absolute, is_match=not is_literal)
            if is_literal and len(self.found) == known and self._is_barren(absolute):
                self.found[os.path.realpath(absolute)] = Input(absolute, 0, "empty")

    def _is_barren(self, path: str) -> bool:
        real = os.path.realpath(path)
        inside = real.rstrip(os.sep) + os.sep
        return not any(known == real or known.startswith(inside) for known in self.found)

    def _walk(self, top: str, *, is_match: bool) -> None:
        pending = [(top, os.path.realpath(top))]
        while pending:
            path, real = pending.pop()
            try:
                status = os.stat(path)  # noqa: PTH116 - a Path for each of a million mails is slow.
                if stat.S_ISDIR(status.st_mode):
                    pending += self._enter(path, real)
                elif not ((is_match or path != top) and is_output(path, status.st_size)):
                    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
                    self._keep(real, Input(path, status.st_size, stamp))
            except OSError as error:
                self._keep(real, Input(path, 0, f"unreadable:{error.errno}"))

    def _enter(self, folder: str, real: str) -> list[tuple[str, str]]:
        """The paths to visit under a folder, each with what it is once links are resolved."""
        if real in self._folders_seen:
            return []
        self._folders_seen.add(real)
        if git.is_clone(folder):
            self._keep(real, Input(folder, git.clone_size(folder), git.clone_stamp(folder)))
            files = find_archived_files(folder) if Path(folder, ".git").exists() else ()
            return [(path, real + path.removeprefix(folder)) for path in files]
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        is_maildir = {entry.name for entry in entries}.issuperset(MAILDIR_FOLDERS)
        return [
            (
                entry.path,
                os.path.realpath(entry) if entry.is_symlink() else real + os.sep + entry.name,
            )
            for entry in reversed(entries)
            # Mail in a Maildir's `tmp` is still being written.
            if not (is_maildir and entry.name == "tmp")
            and (not is_hidden(entry.name) or _holds_mail(entry.path))
        ]

    def _keep(self, real: str, found: Input) -> None:
        if real not in self.found or found.path == real:
            self.found[real] = found


def _absolute(path: str) -> str:
    absolute = Path(path).absolute()
    if ".." in absolute.parts:
        absolute = absolute.resolve()
    return str(absolute.parent if absolute.name == ".git" else absolute)


def _holds_mail(folder: str) -> bool:
    return any(os.path.isdir(Path(folder, name)) for name in MAILDIR_FOLDERS)  # noqa: PTH112


def _find_remote(url: str) -> Iterator[Input]:
    filesystem, path = remote_filesystem(url)
    try:
        tops = [path] if filesystem.exists(path) else filesystem.glob(path)
        listings = {top: filesystem.find(top, detail=True) for top in tops}
    except Exception as error:  # Each driver has errors of its own.
        raise FlakymineError(f"cannot list {url}: {error}") from error
    if not any(listings.values()):
        raise _missing(url)
    for top, listing in listings.items():
        for name, details in listing.items():
            # Object stores show a folder as an empty file with a slash at its end.
            if not (name.endswith("/") or is_hidden_path(name.removeprefix(top).split("/"))):
                stamp = digest(details["size"], *map(details.get, _REMOTE_VERSION_KEYS))
                yield Input(filesystem.unstrip_protocol(name), details["size"], stamp)
