"""The names of input files, without the folders of the machine that read them."""

from __future__ import annotations

import re

_MEMBER = re.compile(r"(?<=\.\w)\w{0,7}!")
_FOLDERS = re.compile(r"(?<![\w:/.])(?:[A-Za-z]:\\|/)(?:[^/\\\n]{1,255}[/\\])+")


class Folders:
    """Each folder becomes a number, so that two files of one name stay apart."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def hidden(self, source: str) -> str:
        """`/srv/mail/2021.zip!dev/01.mbox` is `folder-1/2021.zip!dev/01.mbox`."""
        cut = found.end() - 1 if (found := _MEMBER.search(source)) else len(source)
        folder, _, name = source[:cut].replace("\\", "/").rstrip("/").rpartition("/")
        if folder:
            name = f"folder-{self._numbers.setdefault(folder, len(self._numbers) + 1)}/{name}"
        return name + source[cut:]


def without_folders(reason: str) -> str:
    """A problem's reason may quote a path, as git's complaints do."""
    return _FOLDERS.sub("", reason)
