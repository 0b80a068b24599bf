"""Output files, which appear whole or not at all, and never in the place of an input."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flakymine.core.errors import FlakymineError

Inputs = Iterable[str | os.PathLike[str]]


def is_sqlite_file(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(16) == b"SQLite format 3\0"
    return False


def check_output(path: Path, inputs: Inputs = ()) -> None:
    """Refuse a path that is a store, a device, or one of the inputs under any of its names."""
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises in a closed folder.
        return
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "not an ordinary file"
        raise FlakymineError(f"cannot write {path}: it is {kind}")
    if is_sqlite_file(path):
        raise FlakymineError(f"{path} is a store or another database: write elsewhere")
    for source in inputs:
        with suppress(OSError):
            if path.samefile(os.path.expanduser(source)):  # noqa: PTH111 - it may name no user.
                raise FlakymineError(f"{path} is an input of this work: write elsewhere")


@contextmanager
def whole_file(path: Path, inputs: Inputs = ()) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block ends well.

    `inputs` are the files that the content was made from. A replaced file keeps its permissions.
    """
    check_output(path, inputs)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:50]}.{secrets.token_hex(4)}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        is_replacing = target.exists()
        # What replaces a private file must not be readable by others while it is written.
        draft.touch(0o600 if is_replacing else 0o666, exist_ok=False)
        try:
            yield draft
            if is_replacing:
                _copy_permissions(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise FlakymineError(f"cannot write {path}: {path.parent} is not a folder") from None
    except OSError as error:
        raise FlakymineError(f"cannot write {path}: {error.strerror or error}") from error


def write_file(path: Path, content: bytes, inputs: Inputs = ()) -> Path:
    with whole_file(path, inputs) as draft:
        draft.write_bytes(content)
    return path


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    shutil.copymode(old, new)
