"""Lists that are paged by `Link` headers, as GitHub's and GitLab's are."""

from __future__ import annotations

from collections.abc import Iterator
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

from flakymine.download.changes import Page
from flakymine.download.client import Answer, Client, DownloadError, Params, T, origin, shown

# GitHub gives up on a page of heavy items that it serves in smaller ones.
_SMALLER = {100: 50, 50: 10}
_TOO_HEAVY = (HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)


class Pages:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._sizes: dict[str, int] = {}
        self._followed: set[str] = set()

    def size(self, url: str) -> int:
        return self._sizes.get(url, max(_SMALLER))

    def first(self, url: str, params: Params | None = None, etag: str | None = None) -> Answer:
        self._followed.clear()
        return self._get(url, {**(params or {}), "per_page": self.size(url)}, etag)

    def follow(self, link: str, home: str) -> Answer:
        if origin(link) != origin(home):
            raise DownloadError(f"the next page is on another host: {shown(link)}")
        if link in self._followed:
            raise DownloadError(f"{shown(link)}: the pages go round in a circle")
        self._followed.add(link)
        return self._get(link.partition("?")[0], dict(parse_qsl(urlsplit(link).query)))

    def every(self, url: str, shape: type[T], member: str | None = None) -> Iterator[T]:
        """The items of all pages. Each page is a list, or an object whose `member` is one."""
        answer = self.first(url)
        while True:
            yield from answer.shaped(list[shape], member)  # type: ignore[valid-type]
            if not answer.next_url:
                return
            answer = self.follow(answer.next_url, url)

    def linked(
        self, answer: Answer, shape: type, time: str = "updated_at", member: str | None = None
    ) -> Page:
        """The page of an answer, with the way to the next. `shape` checks each item's `time`."""
        if answer.value is None:
            return Page([], [], answer.served_at)
        items: list[object] = answer.shaped(list[shape], member)  # type: ignore[valid-type]
        times = [getattr(item, time).timestamp() for item in items]
        page = Page(answer.value[member] if member else answer.value, times, answer.served_at)
        page.whole = not (member and answer.value.get("incomplete_results"))
        if link := answer.next_url:
            page.following = lambda: self.linked(self.follow(link, answer.url), shape, time, member)
        return page

    def _get(self, url: str, params: Params, etag: str | None = None) -> Answer:
        try:
            return self._client.get_json(url, params, etag)
        except DownloadError as error:
            size, page = (str(params.get(name, 1)) for name in ("per_page", "page"))
            smaller = (size + page).isdecimal() and _SMALLER.get(int(size))
            if not smaller or error.status not in _TOO_HEAVY:
                raise
        self._sizes[url] = smaller
        place = {"per_page": smaller, "page": (int(page) - 1) * int(size) // smaller + 1}
        return self._get(url, {**params, **place})
