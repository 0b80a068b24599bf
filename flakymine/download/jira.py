"""Jira Server, Data Center and Cloud, by JQL: one JSON file an issue."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

import msgspec

from flakymine.core.records import is_jira_key
from flakymine.download.changes import Page, walk_changes
from flakymine.download.client import Answer, DownloadError, Json, Params, if_missing, origin
from flakymine.download.job import Job
from flakymine.download.times import Time
from flakymine.download.trackers import Tracker, TrackerState

DEFAULT_SERVER = "https://issues.apache.org/jira"
PROJECT_KEY = re.compile(r"[A-Z][A-Z0-9_]+")

_PAGE_SIZE = 100
_FIELDS = (
    "summary,description,environment,project,issuetype,status,resolution,resolutiondate,created,"
    "updated,reporter,creator,assignee,labels,components,fixVersions,issuelinks,comment,worklog"
)
# The search cuts these lists short. Some projects relay their pull requests to the work log.
_NESTED_LISTS = {"comment": "comments", "worklog": "worklogs", "changelog": "histories"}
_QUOTED_OR_ORDERING = re.compile(
    r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|\border\s+by\b.*""", re.IGNORECASE | re.DOTALL
)


class _Fields(msgspec.Struct):
    updated: Time
    comment: Json | None = None
    worklog: Json | None = None


class _Issue(msgspec.Struct):
    key: str
    fields: _Fields
    changelog: Json | None = None


class _Results(msgspec.Struct, rename="camel"):
    issues: list[_Issue]
    start_at: int = 0
    total: int = 0
    next_page_token: str | None = None
    warning_messages: list[str] = []


@dataclass(frozen=True)
class JiraQuery:
    server: str
    selection: str
    """A project key, an issue key or JQL."""
    search: str | None = None
    server_is_named: bool = False

    def download(self, job: Job) -> None:
        # Not even the default server is trusted: the token is most likely that of another Jira.
        # Jira Cloud takes no Bearer token.
        variables = [] if origin(self.server).endswith(".atlassian.net") else ["JIRA_TOKEN"]
        job.client.log_in(self.server, *variables, is_trusted=self.server_is_named)
        name = f"{self.selection} {self.search}" if self.search else self.selection
        is_key = PROJECT_KEY.fullmatch(self.selection) or is_jira_key(self.selection)
        with job.open_folder(self.server, name, state=TrackerState) as folder:
            jira = _Jira(job, folder, f"{self.server}/rest/api/2")
            if projects := {path.stem.rpartition("-")[0] for path in folder.files() if not is_key}:
                within = [f"project in ({', '.join(map(_quoted, sorted(projects)))})"]
                with job.attempt("the changes of saved issues"):
                    jira.follow_saved(partial(walk_changes, partial(jira.since, within)), "")
            conditions = [*self._selected(), *self._narrowed(job)]
            pages = walk_changes(
                partial(jira.since, conditions), jira.coverage(""), job.period.start
            )
            if not jira.take(pages):
                # Jira Cloud answers the same for "nothing new" and "not for you".
                if is_key and not jira.since(self._selected(), 0).items:
                    raise DownloadError(f"{self.selection} is unknown, empty, or needs a login")
                if not folder.files():
                    job.notes.append("no issue that you may see matches")
            jira.finish()

    def _selected(self) -> list[str]:
        if PROJECT_KEY.fullmatch(self.selection):
            return [f"project = {_quoted(self.selection)}"]
        if is_jira_key(self.selection):
            return [f"key = {_quoted(self.selection)}"]
        jql = _QUOTED_OR_ORDERING.sub(r"\1", self.selection).strip()
        return [f"({jql})"] if jql else []

    def _narrowed(self, job: Job) -> Iterator[str]:
        if self.search:
            yield f"text ~ {_quoted(self.search)}"
        if job.period.end < math.inf:
            yield f"created < {_jql_time(job.period.end)}"


def _quoted(text: str) -> str:
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _jql_time(instant: float) -> int:
    """A bare number is milliseconds since the epoch; a quoted date would be in some local zone."""
    return int(instant * 1000)


class _Jira(Tracker):
    _endpoint = "search"

    def name(self, item: Json) -> str:
        return str(item["key"])

    def address(self, item: Json) -> str:
        return f"{self.api}/issue/{quote(item['key'], safe='')}"

    def version(self, item: Json) -> object:
        return item["fields"]["updated"]

    def is_saved(self, item: Json) -> bool:
        saved = self.folder.load_json(f"{item['key']}.json")
        return super().is_saved(item) and not any(_cut_lists(saved))

    def complete(self, item: Json) -> None:
        for field, member, nested in _cut_lists(item):
            # From the start, since the search may have sent the list's end.
            entries: dict[str, Json] = {}
            total = nested["total"]
            while (held := len(entries)) < total:
                answer = self.job.client.get_json(
                    f"{self.address(item)}/{field}", {"startAt": held}
                )
                total = answer.shaped(int, "total")
                listed = answer.shaped(list[Json], "values" if field == "changelog" else member)
                entries |= {entry.get("id", ""): entry for entry in listed}
                if len(entries) == held < total:
                    raise DownloadError(f"Jira sent {held} of {total} {member}")
            nested.update({member: [*entries.values()]}, startAt=0, maxResults=total, total=total)

    def since(self, conditions: list[str], instant: float) -> Page:
        jql = " AND ".join([*conditions, f"updated >= {_jql_time(instant)}"])
        return self._page(f"{jql} ORDER BY updated ASC, key ASC", {})

    def _page(self, jql: str, position: Params) -> Page:
        answer = self._search({"jql": jql, **position})
        results = answer.shaped(_Results)
        self.job.notes += (f"Jira warns: {text!r}" for text in results.warning_messages)
        seen = results.start_at + len(results.issues)
        onward: Params | None = None
        if results.next_page_token:
            onward = {"nextPageToken": results.next_page_token}
        elif seen < results.total:
            onward = {"startAt": seen}
        if onward and (onward == position or not (results.issues or results.next_page_token)):
            self.job.incomplete.append("Jira has more issues, but its pages stopped advancing")
            onward = None
        return Page(
            items=answer.value["issues"],
            changed_at=[issue.fields.updated.timestamp() for issue in results.issues],
            served_at=answer.served_at,
            following=partial(self._page, jql, onward) if onward else None,
        )

    def _search(self, query: Params) -> Answer:
        params = {**query, "maxResults": _PAGE_SIZE, "fields": _FIELDS, "expand": "changelog"}
        try:
            with if_missing(f"is Jira there? A server is written as {DEFAULT_SERVER}"):
                return self.job.client.get_json(f"{self.api}/{self._endpoint}", params)
        except DownloadError as error:
            if error.status != HTTPStatus.GONE or self._endpoint != "search":
                raise
        self._endpoint = "search/jql"  # Jira Cloud's replacement, which pages by token.
        return self._search(query)


def _cut_lists(issue: Json) -> Iterator[tuple[str, str, Json]]:
    for field, member in _NESTED_LISTS.items():
        nested = issue["fields"].get(field) or issue.get(field) or {}
        if len(nested.get(member, ())) < nested.get("total", 0):
            yield field, member, nested
