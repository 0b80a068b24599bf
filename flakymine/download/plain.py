"""Any URL of an archive file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec
from requests import Response

from flakymine.core.errors import FlakymineError
from flakymine.core.progress import progress_bar
from flakymine.core.records import digest
from flakymine.download.client import DownloadError, Unavailable, chunks, shown
from flakymine.download.folder import Folder, State, write_through
from flakymine.download.job import Job

ARCHIVE_NAME = re.compile(r"\.(mbox|eml|jsonl?|gz|tgz|bz2|xz|zst|zip|tar)$", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)
NO_DATA = b"No data"
"""What Pony Mail answers, under status 200, for what it does not have."""


class _State(State):
    unless: dict[str, str] = msgspec.field(default_factory=dict)
    """The request headers that ask whether the saved file has changed."""
    partial_version: str | None = None
    """The version that the partial file is the beginning of."""


@dataclass(frozen=True)
class PlainFile:
    url: str = field(repr=False)
    is_page: bool = False
    """It is known to be a page that holds all that is wanted."""

    def download(self, job: Job) -> None:
        # The name comes from the URL as given, never from the server.
        parts = urlsplit(self.url)
        name = unquote(parts.path.rstrip("/").rpartition("/")[2]) or "index"
        key = digest(parts.path, parts.query)[:8]
        with job.open_folder(self.url, key, state=_State) as folder:
            job.client.retry(lambda: self._attempt(job, folder, name))

    def _attempt(self, job: Job, folder: Folder[_State], name: str) -> None:
        state = folder.state
        # Byte ranges count the bytes as sent, so those must be the file's own.
        headers = {"Accept-Encoding": "identity"}
        held = folder.partial.stat().st_size if folder.partial.exists() else 0
        if held and state.partial_version:
            headers |= {"Range": f"bytes={held}-", "If-Range": state.partial_version}
        elif folder.path(name).exists():
            headers |= state.unless
        try:
            response = job.client.open(self.url, headers=headers)
        except DownloadError as error:
            if error.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                raise
            folder.partial.unlink(missing_ok=True)
            raise Unavailable(str(error)) from None
        with response:
            if response.status_code != HTTPStatus.NOT_MODIFIED:
                self._receive(job, folder, response, held)
                self._keep(job, folder, response, name)

    def _receive(self, job: Job, folder: Folder[_State], response: Response, held: int) -> None:
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            held = 0
            folder.partial.unlink(missing_ok=True)
            folder.state.partial_version = _resumable_version(response)
            folder.checkpoint()
        elif not response.headers.get("Content-Range", "").startswith(f"bytes {held}-"):
            folder.partial.unlink(missing_ok=True)
            raise Unavailable(f"{shown(self.url)}: the server sent another range than was asked")
        write_through(folder.partial, _tracked(job, response), held)
        whole = response.headers.get("Content-Range", "").rpartition("/")[2]
        if whole.isdecimal() and folder.partial.stat().st_size < int(whole):
            raise Unavailable(f"{shown(self.url)}: the server sent only a part of the rest")

    def _keep(self, job: Job, folder: Folder[_State], response: Response, name: str) -> None:
        head, saved = _head(folder.partial), _head(folder.path(name))
        is_archive = ARCHIVE_NAME.search(name) or (saved and not _WEB_PAGE.match(saved))
        if head.strip() in (b"", NO_DATA) or (is_archive and _WEB_PAGE.match(head)):
            folder.partial.unlink()
            what = "a web page (a login form?) in place of the file" if head else "nothing"
            what = '"No data": it is unknown or private' if head.strip() == NO_DATA else what
            raise FlakymineError(f"{shown(self.url)}: the server sent {what}")
        if _WEB_PAGE.match(head) and not self.is_page:
            job.notes.append(
                "one web page was saved, and no link followed; for a whole tracker, "
                "start its URL with github:, gitlab:, gerrit: or jira:"
            )
        folder.publish(name)
        folder.state = _State()
        headers = response.headers
        if "Content-Length" not in headers and "Transfer-Encoding" not in headers:
            job.incomplete.append(
                f"{shown(self.url)}: no length was stated, so a cut would not show"
            )
            return
        for stated, asked in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if stated in headers:
                folder.state.unless[asked] = headers[stated]


def _head(path: Path) -> bytes:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(1024)
    return b""


def _resumable_version(response: Response) -> str | None:
    if "Content-Encoding" in response.headers:
        return None
    version = response.headers.get("ETag") or response.headers.get("Last-Modified")
    return None if version is None or version.startswith("W/") else version


def _tracked(job: Job, response: Response) -> Iterator[bytes]:
    length = response.headers.get("Content-Length", "")
    total = int(length) if length.isdecimal() else None
    with progress_bar("Downloading", total=total, unit="B", show=job.progress) as bar:
        for chunk in chunks(response):
            yield chunk
            bar.update(len(chunk))
