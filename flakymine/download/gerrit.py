"""Gerrit: one JSON file a change, with its messages and its comments."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

import msgspec

from flakymine.download.changes import Page, walk_back
from flakymine.download.client import DownloadError, Json, Params, if_missing, shown
from flakymine.download.job import Job
from flakymine.download.times import Span, iso, seconds
from flakymine.download.trackers import Tracker, TrackerState

_PAGE_SIZE = 100
_OPTIONS = ["MESSAGES", "DETAILED_ACCOUNTS", "CURRENT_REVISION", "CURRENT_COMMIT", "CURRENT_FILES"]
_COUNTS_COMMENTS = re.compile(r"\(\d+ (?:inline )?comments?\)")


class _Change(msgspec.Struct):
    number: int = msgspec.field(name="_number")
    project: str
    created: str
    updated: str
    messages: list[Json] = []
    has_more: bool = msgspec.field(default=False, name="_more_changes")


@dataclass(frozen=True)
class GerritProject:
    server: str
    project: str
    number: int | None = None
    """Of the only change that is wanted."""
    search: str | None = None

    def download(self, job: Job) -> None:
        job.client.log_in(self.server)
        # Gerrit looks at a login only under /a/.
        api = f"{self.server}/a" if job.client.has_login else self.server
        # A search in a project that is unknown or hidden merely finds nothing.
        with if_missing(f"there is no project {self.project}, or it needs a login in ~/.netrc"):
            job.client.get_json(f"{api}/projects/{quote(self.project, safe='')}", parse=_parse)
        with job.open_folder(self.server, *self.project.split("/"), state=TrackerState) as folder:
            gerrit = _Gerrit(job, folder, api)
            project = f'project:"{self.project}"'
            if self.number is not None:
                if not gerrit.take([gerrit.listed(f"{project} change:{self.number}", Span())]):
                    raise DownloadError(f"{self.project} has no change {self.number} for you")
            else:
                if self.search:
                    listed = partial(gerrit.listed, project)
                    gerrit.follow_saved(
                        lambda marks, start: walk_back(listed, marks, Span(start)), ""
                    )
                query = f"{project} ({self.search})" if self.search else project
                changed = Span(job.period.start)
                pages = walk_back(partial(gerrit.listed, query), gerrit.coverage(query), changed)
                gerrit.take(pages, lambda change: _time(change["created"]) < job.period.end)
            gerrit.finish()


def _parse(body: bytes) -> object:
    return json.loads(body.removeprefix(b")]}'"))


def _time(text: str) -> float:
    if (instant := seconds(text)) is None:
        raise DownloadError(f"unexpected answer ({text[:40]!r} is no time)")
    return instant


class _Gerrit(Tracker):
    def name(self, item: Json) -> str:
        return str(item["_number"])

    def address(self, item: Json) -> str:
        return f"{self.api}/changes/{item['_number']}"

    def version(self, item: Json) -> object:
        return item["updated"]

    def complete(self, item: Json) -> None:
        item.pop("_more_changes", None)
        # The answer does not name its server, which is all that the reader needs for links.
        site = shown(self.api).removesuffix("/a")
        item["url"] = f"{site}/c/{quote(item['project'])}/+/{item['_number']}"
        texts = (str(message.get("message")) for message in item.get("messages", ()))
        if item.get("total_comment_count") or any(map(_COUNTS_COMMENTS.search, texts)):
            answer = self.job.client.get_json(f"{self.address(item)}/comments", parse=_parse)
            item["comments"] = answer.shaped(dict[str, list[Json]])

    def listed(self, query: str, changed: Span, skip: int = 0) -> Page:
        """The changes that were last touched within a span, newest first."""
        bounds = {"after": changed.start, "before": changed.end}
        terms = (
            f'{name}:"{iso(instant)[:-1].replace("T", " ")} +0000"'
            for name, instant in bounds.items()
            if 0 < instant < math.inf
        )
        params: Params = {"q": " ".join([query, *terms]), "n": _PAGE_SIZE, "S": skip, "o": _OPTIONS}
        answer = self.job.client.get_json(f"{self.api}/changes/", params, parse=_parse)
        changes = answer.shaped(list[_Change])
        page = Page(answer.value, [_time(change.updated) for change in changes], answer.served_at)
        if changes and changes[-1].has_more:
            page.following = partial(self._onward, query, changed, skip, page)
        return page

    def _onward(self, query: str, changed: Span, skip: int, earlier: Page) -> Page:
        page = self.listed(query, changed, skip + len(earlier.items))
        if page.items == earlier.items:
            raise DownloadError("Gerrit has more changes, but its pages stopped advancing")
        return page
