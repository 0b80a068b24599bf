"""Jira Server, Data Center and Cloud, by JQL: one JSON file an issue."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import quote

import msgspec

from flakymine.core.records import is_jira_key
from flakymine.download.changes import Coverage, Page, walk_changes
from flakymine.download.client import Answer, Params, Refused
from flakymine.download.job import Job
from flakymine.download.shelf import Shelf

DEFAULT_SERVER = "https://issues.apache.org/jira"
PROJECT_KEY = re.compile(r"[A-Z][A-Z0-9_]+")

_PAGE_SIZE = 100
_FIELDS = (
    "summary,description,environment,project,issuetype,status,resolution,resolutiondate,created,"
    "updated,reporter,creator,assignee,labels,components,fixVersions,issuelinks,comment,worklog"
)
# The search cuts these lists short. Some projects relay their pull requests to the work log.
_NESTED_LISTS = {"comment": "comments", "worklog": "worklogs"}
_QUOTED_OR_ORDERING = re.compile(
    r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|\border\s+by\b.*""", re.IGNORECASE | re.DOTALL
)


class _Fields(msgspec.Struct):
    updated: Annotated[datetime, msgspec.Meta(tz=True)]
    comment: dict[str, Any] | None = None
    worklog: dict[str, Any] | None = None


class _Issue(msgspec.Struct):
    key: str
    fields: _Fields


class _Results(msgspec.Struct, rename="camel"):
    issues: list[_Issue]
    start_at: int = 0
    total: int = 0
    next_page_token: str | None = None


class _NestedPage(msgspec.Struct):
    total: int
    comments: list[dict[str, Any]] = []
    worklogs: list[dict[str, Any]] = []


class _State(msgspec.Struct):
    coverage: Coverage = msgspec.field(default_factory=Coverage)
    cut_short: set[str] = set()
    """The issues that were saved without all of their comments or work log."""


@dataclass(frozen=True)
class JiraQuery:
    server: str
    selection: str
    """A project key, an issue key or JQL."""
    search: str | None = None

    def download(self, job: Job) -> None:
        name = f"{self.selection} {self.search}" if self.search else self.selection
        with job.open_shelf(self.server, name, state=_State) as shelf:
            shelf.state.coverage.aim_at(job.period)
            tracker = _Tracker(job, shelf, f"{self.server}/rest/api/2", self._conditions(job))
            tracker.retry_cut_short()
            pages = walk_changes(tracker.changed_since, shelf.state.coverage, job.period.start)
            for page in job.track(pages, "Jira issues", "page"):
                for issue in page.items:
                    tracker.save(issue)
                shelf.checkpoint()
            if not shelf.files() and not job.incomplete:
                job.notes.append("no issue that you may see matches")

    def _conditions(self, job: Job) -> list[str]:
        conditions = []
        if PROJECT_KEY.fullmatch(self.selection):
            conditions.append(f"project = {_quoted(self.selection)}")
        elif is_jira_key(self.selection):
            conditions.append(f"key = {_quoted(self.selection)}")
        elif jql := _QUOTED_OR_ORDERING.sub(r"\1", self.selection).strip():
            conditions.append(f"({jql})")
        if self.search:
            conditions.append(f"text ~ {_quoted(self.search)}")
        if job.period.end < math.inf:
            conditions.append(f"created < {_jql_time(job.period.end)}")
        return conditions


def _quoted(text: str) -> str:
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _jql_time(instant: float) -> int:
    """A bare number is milliseconds since the epoch; a quoted date would be in some local zone."""
    return int(instant * 1000)


@dataclass
class _Tracker:
    job: Job
    shelf: Shelf[_State]
    api: str
    conditions: list[str]
    endpoint: str = "search"

    def changed_since(self, instant: float) -> Page:
        jql = " AND ".join([*self.conditions, f"updated >= {_jql_time(instant)}"])
        return self._page(f"{jql} ORDER BY updated ASC, key ASC", {})

    def save(self, issue: dict[str, Any]) -> None:
        saved = self.shelf.load_json(f"{issue['key']}.json")
        if not saved or saved["fields"]["updated"] != issue["fields"]["updated"]:
            self._save_whole(issue)

    def retry_cut_short(self) -> None:
        for key in sorted(self.shelf.state.cut_short):
            if issue := self.shelf.load_json(f"{key}.json"):
                self._save_whole(issue)

    def _save_whole(self, issue: dict[str, Any]) -> None:
        key, cut_short = issue["key"], self.shelf.state.cut_short
        try:
            whole = [
                self._complete(issue, field, member) for field, member in _NESTED_LISTS.items()
            ]
        except Refused as error:
            if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                raise
            self.job.notes.append(f"{key} was deleted or hidden before all of it was read")
            whole = []
        if not all(whole):
            cut_short.add(key)
        self.shelf.save_json(f"{key}.json", issue)
        if all(whole):
            cut_short.discard(key)

    def _page(self, jql: str, position: Params) -> Page:
        answer = self._search({"jql": jql, **position})
        results = answer.shaped(_Results)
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
            return self.job.client.get_json(f"{self.api}/{self.endpoint}", params)
        except Refused as error:
            if error.status != HTTPStatus.GONE or self.endpoint != "search":
                raise error.doubting_server("Jira", DEFAULT_SERVER) from None
        self.endpoint = "search/jql"  # Jira Cloud's replacement, which pages by token.
        return self._search(query)

    def _complete(self, issue: dict[str, Any], field: str, member: str) -> bool:
        """Splice in the rest of one nested list. False if Jira keeps some back."""
        nested = issue["fields"].get(field) or {}
        total = nested.get("total", 0)
        if len(nested.get(member, ())) >= total:
            return True
        url = f"{self.api}/issue/{quote(issue['key'], safe='')}/{field}"
        # From the start, since the search may have sent the list's end.
        entries: dict[str, Any] = {}
        while (held := len(entries)) < total:
            page = self.job.client.get_json(url, {"startAt": held}).shaped(_NestedPage)
            entries |= {entry.get("id", ""): entry for entry in getattr(page, member)}
            total = page.total
            if len(entries) == held < total:
                self.job.incomplete.append(f"{issue['key']}: Jira sent {held} of {total} {member}")
                return False
        nested.update({member: list(entries.values())}, startAt=0, maxResults=total, total=total)
        return True
