"""GitHub's REST API: where it is, who is asking, and its paged lists."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.download.changes import Page
from flakymine.download.client import Answer, Client, DownloadError, Params, origin, shown

DEFAULT_SERVER = "https://github.com"
PAGE_SIZE = 100

Json = dict[str, Any]
_Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Head(msgspec.Struct):
    """What we rely on in an issue or a pull request."""

    number: int
    created_at: _Time
    updated_at: _Time


class Comment(msgspec.Struct):
    id: int
    created_at: _Time
    updated_at: _Time
    html_url: Annotated[str, msgspec.Meta(pattern=r"\A[^#]*/[0-9]+(#|\Z)")]


class _Hits(msgspec.Struct):
    items: list[Head]
    incomplete_results: bool = False


def api_root(server: str) -> str:
    """The API of github.com, of Enterprise Cloud or of an Enterprise Server."""
    parts = urlsplit(server)
    host = (parts.hostname or "").removeprefix("www.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host.removeprefix('api.')}"
    if parts.path or host.startswith("api."):
        return server
    return f"{server}/api/v3"


def thread_number(comment: Json) -> int:
    return int(comment["html_url"].partition("#")[0].rpartition("/")[2])


def token_from_environment() -> str | None:
    for variable in ("GITHUB_TOKEN", "GH_TOKEN"):
        if token := os.environ.get(variable, "").strip():
            if not (token.isascii() and token.isprintable()):
                raise FlakymineError(f"{variable} holds characters that no token has")
            return token
    return None


class Api:
    def __init__(self, client: Client, root: str) -> None:
        self.client = client
        self.root = root
        self._followed: set[str] = set()

    def first(self, url: str, params: Params | None = None, etag: str | None = None) -> Answer:
        self._followed.clear()
        return self.client.get_json(url, {**(params or {}), "per_page": PAGE_SIZE}, etag)

    def follow(self, link: str) -> Answer:
        if origin(link) != origin(self.root):
            raise DownloadError(f"the next page is on another host: {shown(link)}")
        if link in self._followed:
            raise DownloadError(f"{shown(link)}: the pages go round in a circle")
        self._followed.add(link)
        return self.client.get_json(link)

    def every(self, url: str) -> Iterator[Json]:
        answer = self.first(url)
        yield from answer.shaped(list[Json])
        while answer.next_url:
            answer = self.follow(answer.next_url)
            yield from answer.shaped(list[Json])

    def list_page(self, answer: Answer, shape: type[list[Head]] | type[list[Comment]]) -> Page:
        if answer.value is None:
            return Page([], [], answer.served_at, None)
        items = answer.shaped(shape)
        link = answer.next_url
        return Page(
            items=answer.value,
            changed_at=[item.updated_at.timestamp() for item in items],
            served_at=answer.served_at,
            following=(lambda: self.list_page(self.follow(link), shape)) if link else None,
        )

    def search_page(self, answer: Answer) -> Page:
        hits = answer.shaped(_Hits)
        link = answer.next_url
        return Page(
            items=answer.value["items"],
            changed_at=[hit.updated_at.timestamp() for hit in hits.items],
            served_at=answer.served_at,
            following=(lambda: self.search_page(self.follow(link))) if link else None,
            whole=not hits.incomplete_results,
        )
