"""Any URL of an archive file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

import msgspec
from requests import Response

from flakymine.core.errors import FlakymineError
from flakymine.core.progress import progress_bar
from flakymine.core.records import digest
from flakymine.download.client import Refused, Unavailable, chunks, shown
from flakymine.download.job import Job
from flakymine.download.shelf import Shelf, write_through

_ARCHIVE_NAME = re.compile(r"\.(mbox|eml|jsonl?|gz|tgz|bz2|xz|zst|zip|tar)$", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


class _State(msgspec.Struct):
    unless: dict[str, str] = {}
    """The request headers that ask whether the saved file has changed."""
    partial_version: str | None = None
    """The version that the partial file is the beginning of."""


@dataclass(frozen=True)
class PlainFile:
    url: str = field(repr=False)

    def download(self, job: Job) -> None:
        # The name comes from the URL as given, never from the server.
        parts = urlsplit(self.url)
        name = unquote(parts.path.rstrip("/").rpartition("/")[2]) or "index"
        key = digest(parts.path, parts.query)[:8]
        with job.open_shelf(self.url, key, state=_State) as shelf:
            job.client.retry(lambda: self._attempt(job, shelf, name))

    def _attempt(self, job: Job, shelf: Shelf[_State], name: str) -> None:
        state = shelf.state
        # Byte ranges count the bytes as sent, so those must be the file's own.
        headers = {"Accept-Encoding": "identity"}
        held = shelf.partial.stat().st_size if shelf.partial.exists() else 0
        if held and state.partial_version:
            headers |= {"Range": f"bytes={held}-", "If-Range": state.partial_version}
        elif shelf.path(name).exists():
            headers |= state.unless
        try:
            response = job.client.open(self.url, headers=headers)
        except Refused as error:
            if error.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                raise
            shelf.partial.unlink(missing_ok=True)
            raise Unavailable(str(error)) from None
        with response:
            if response.status_code != HTTPStatus.NOT_MODIFIED:
                self._receive(job, shelf, response, held)
                self._keep(job, shelf, response, name)

    def _receive(self, job: Job, shelf: Shelf[_State], response: Response, held: int) -> None:
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            held = 0
            shelf.partial.unlink(missing_ok=True)
            shelf.state.partial_version = _resumable_version(response)
            shelf.checkpoint()
        elif not response.headers.get("Content-Range", "").startswith(f"bytes {held}-"):
            shelf.partial.unlink(missing_ok=True)
            raise Unavailable(f"{shown(self.url)}: the server sent another range than was asked")
        write_through(shelf.partial, _tracked(job, response), held)
        whole = response.headers.get("Content-Range", "").rpartition("/")[2]
        if whole.isdecimal() and shelf.partial.stat().st_size < int(whole):
            raise Unavailable(f"{shown(self.url)}: the server sent only a part of the rest")

    def _keep(self, job: Job, shelf: Shelf[_State], response: Response, name: str) -> None:
        with shelf.partial.open("rb") as file:
            head = file.read(1024)
        if not head or (_ARCHIVE_NAME.search(name) and _WEB_PAGE.match(head)):
            shelf.partial.unlink()
            what = "a web page (a login form?) in place of the file" if head else "nothing"
            raise FlakymineError(f"{shown(self.url)}: the server sent {what}")
        if _WEB_PAGE.match(head):
            job.notes.append(
                "one web page was saved, and no link followed; for a whole tracker, "
                "start its URL with github: or jira:"
            )
        shelf.publish(name)
        shelf.state = _State()
        headers = response.headers
        if "Content-Length" not in headers and "Transfer-Encoding" not in headers:
            job.incomplete.append(
                f"{shown(self.url)}: no length was stated, so a cut would not show"
            )
            return
        for stated, asked in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if stated in headers:
                shelf.state.unless[asked] = headers[stated]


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
