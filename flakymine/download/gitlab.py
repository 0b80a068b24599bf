"""GitLab: one JSON file an issue or merge request, with its notes and changes of state."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

import msgspec

from flakymine.download.changes import Page, walk_changes
from flakymine.download.client import DownloadError, Json, Params, if_missing
from flakymine.download.job import Job
from flakymine.download.pages import Pages
from flakymine.download.times import Time, iso
from flakymine.download.trackers import Tracker, TrackerState

DEFAULT_SERVER = "https://gitlab.com"
_KINDS = ("issues", "merge_requests")


class _Project(msgspec.Struct):
    default_branch: str | None = None
    issues_enabled: bool | None = None
    merge_requests_enabled: bool | None = None


class _Listed(msgspec.Struct):
    iid: int
    updated_at: Time


@dataclass(frozen=True)
class GitLabProject:
    server: str
    project: str
    server_is_named: bool = False
    kind: str | None = None
    """`issues` or `merge_requests`, if only those are wanted."""
    number: int | None = None
    search: str | None = None
    labels: str | None = None

    def download(self, job: Job) -> None:
        is_trusted = self.server_is_named or self.server == DEFAULT_SERVER
        job.client.log_in(self.server, "GITLAB_TOKEN", is_trusted=is_trusted)
        api = f"{self.server}/api/v4/projects/{quote(self.project, safe='')}"
        with if_missing(f"there is no project {self.project}, or GITLAB_TOKEN cannot see it"):
            project = job.client.get_json(api).shaped(_Project)
        names = self.project.lower().split("/")
        with job.open_folder(self.server, *names, state=TrackerState) as folder:
            gitlab = _GitLab(job, folder, api)
            gitlab.default_branch = project.default_branch
            for kind in [self.kind] if self.kind else _KINDS:
                if self.number is not None:
                    if not gitlab.take([gitlab.since(kind, {"iids[]": self.number}, 0)]):
                        raise DownloadError(f"{self.project} has no {kind}/{self.number} for you")
                elif getattr(project, f"{kind}_enabled") is False:
                    job.notes.append(f"the project's {kind} are turned off, or only for members")
                else:
                    with job.attempt(f"the list of {kind}"):
                        self._take(gitlab, kind)
            gitlab.finish()

    def _take(self, gitlab: _GitLab, kind: str) -> None:
        period = gitlab.job.period
        filters = {"search": self.search, "labels": self.labels}
        params = {name: value for name, value in filters.items() if value}
        if params:
            gitlab.follow_saved(partial(walk_changes, partial(gitlab.since, kind, {})), kind)
        coverage = gitlab.coverage(f"{kind} {params}")
        if period.end < math.inf:
            params["created_before"] = iso(period.end - 1).replace("Z", ".999Z")
        gitlab.take(walk_changes(partial(gitlab.since, kind, params), coverage, period.start))


class _GitLab(Tracker):
    default_branch: str | None = None

    def name(self, item: Json) -> str:
        return f"{_kind(item).removesuffix('s')}-{item['iid']}"

    def address(self, item: Json) -> str:
        return f"{self.api}/{_kind(item)}/{item['iid']}"

    def version(self, item: Json) -> object:
        # Within a minute of the last change, a new note leaves the time as it was.
        return item["updated_at"], item.get("user_notes_count")

    def complete(self, item: Json) -> None:
        item["default_branch"] = self.default_branch
        for part in ("notes", "resource_state_events"):
            item[part] = list(Pages(self.job.client).every(f"{self.address(item)}/{part}", Json))

    def since(self, kind: str, filters: Params, instant: float) -> Page:
        order = {"scope": "all", "order_by": "updated_at", "sort": "asc"}
        params = {**filters, **order, "updated_after": iso(instant)}
        pages = Pages(self.job.client)
        return pages.linked(pages.first(f"{self.api}/{kind}", params), _Listed)


def _kind(item: Json) -> str:
    return _KINDS["target_branch" in item]
