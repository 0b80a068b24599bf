"""GitHub's REST API: where it is, who is asking, and what a repository is called now."""

from __future__ import annotations

from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from flakymine.core.records import canonical_repo
from flakymine.download.client import DownloadError, if_missing, log
from flakymine.download.job import Job
from flakymine.download.pages import Pages

DEFAULT_SERVER = "https://github.com"
REPO = r"[A-Za-z0-9][\w-]*/(?!\.\.?(?![\w.-]))[\w.-]+"

_VERSION_HEADER = "X-GitHub-Api-Version"
_VERSION = "2022-11-28"  # Later ones do not list a pull request's merge commit.


class _Repository(msgspec.Struct):
    full_name: Annotated[str, msgspec.Meta(pattern=rf"\A{REPO}\Z")]
    has_pull_requests: bool = True


def api_root(server: str) -> str:
    """The API of github.com, of Enterprise Cloud or of an Enterprise Server."""
    parts = urlsplit(server)
    host = (parts.hostname or "").removeprefix("www.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host.removeprefix('api.')}"
    if parts.path or host.startswith("api."):
        return server
    return f"{server}/api/v3"


@dataclass(frozen=True)
class Location:
    """A repository as the user gave it."""

    server: str
    repo: str
    server_is_named: bool


class Api(Pages):
    """The API of one repository, which is known to be there."""

    def __init__(self, job: Job, location: Location) -> None:
        super().__init__(job.client)
        self.root = api_root(location.server)
        is_public = self.root == api_root(DEFAULT_SERVER)
        job.client.log_in(
            self.root, "GITHUB_TOKEN", "GH_TOKEN", is_trusted=location.server_is_named or is_public
        )
        if not job.client.has_login:
            log.warning(
                "Without GITHUB_TOKEN or GH_TOKEN, github.com allows 60 requests an hour "
                "(5,000 with a token)."
            )
        job.client.headers[_VERSION_HEADER] = _VERSION
        repository = self._repository(location.repo)
        self.repo, self.has_pulls = repository.full_name, repository.has_pull_requests
        self.url = f"{self.root}/repos/{self.repo}"
        self.folder_names = (
            self.root.replace("://api.", "://", 1),
            *location.repo.lower().split("/"),
        )
        if canonical_repo(self.repo) != canonical_repo(location.repo):
            job.notes.append(
                f"{location.repo} is now {self.repo}; other archives may need an alias"
            )

    def _repository(self, name: str) -> _Repository:
        has_login = self._client.has_login
        why = "the token cannot see it" if has_login else "it is private and needs a token"
        try:
            with if_missing(f"there is no repository {name}, or {why}"):
                return self._client.get_json(f"{self.root}/repos/{name}").shaped(_Repository)
        except DownloadError as error:
            is_retired = error.status in (HTTPStatus.GONE, HTTPStatus.BAD_REQUEST)
            if not (is_retired and _VERSION_HEADER in self._client.headers):
                raise
        del self._client.headers[_VERSION_HEADER]
        return self._repository(name)
