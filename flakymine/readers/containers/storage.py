"""Open local files and fsspec URLs alike, and know the names that hold no input."""

from __future__ import annotations

import errno
import re
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, cast

from flakymine.core.errors import FlakymineError

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+]+://")
MAILDIR_FOLDERS = ("cur", "new")

_HOUSEKEEPING = re.compile(
    r"__MACOSX|Thumbs\.db|desktop\.ini"
    r"|maildirfolder|maildirsize|dovecot(?:-(?:uid|keywords)[\w.]*|(?:\.\w+)*\.(?:index|log|cache))"
)


def is_url(path: str) -> bool:
    return _URL.match(path) is not None


def remote_filesystem(url: str) -> tuple[Any, str]:
    """The fsspec file system of a URL, and the path inside it."""
    if url.lower().startswith(("http://", "https://")):
        raise FlakymineError(f"{url} is a web address: download it first, with `fetch`")
    try:
        from fsspec.core import url_to_fs

        filesystem, path = url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise FlakymineError(f"{url} needs fsspec and its driver: {error}") from error
    return filesystem, path


def open_file(path: str) -> BinaryIO:
    """Raises OSError, also for a pipe or a device, where reading could wait for ever."""
    if is_url(path):
        filesystem, inner_path = remote_filesystem(path)
        return cast("BinaryIO", filesystem.open(inner_path, "rb"))
    file = Path(path)
    mode = file.stat().st_mode
    if stat.S_ISDIR(mode):
        next(file.iterdir(), None)  # Raises the cause, if the folder cannot be listed.
        raise OSError(errno.EISDIR, "the folder holds no files to read")
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is a pipe, socket or device; save its content to a file")
    return file.open("rb")


def is_hidden(name: str) -> bool:
    """Hidden, or left behind by a file manager or a mail server."""
    if name.startswith("."):
        return name not in (".", "..")
    return _HOUSEKEEPING.fullmatch(name) is not None


def is_hidden_path(names: Sequence[str]) -> bool:
    """Whether a path leads through a hidden name. Maildir++ keeps real mail in `.Name/cur`."""
    return any(map(is_hidden, names)) and any(
        is_hidden(name) and not (name.startswith(".") and child in MAILDIR_FOLDERS)
        for name, child in zip(names, [*names[1:], ""], strict=True)
    )
