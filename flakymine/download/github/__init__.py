"""GitHub and GitHub Enterprise: a repository, the threads that a search finds, or one thread."""

from __future__ import annotations

import re
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.core.records import canonical_repo
from flakymine.download.client import Refused, log, origin
from flakymine.download.github.api import DEFAULT_SERVER, Api, api_root, token_from_environment
from flakymine.download.github.lists import read_repository, read_search
from flakymine.download.github.threads import State, Threads
from flakymine.download.job import Job

REPO = r"[A-Za-z0-9][\w-]*/(?!\.\.?(?![\w.-]))[\w.-]+"

_OWN_QUALIFIERS = re.compile(r"\b(updated|sort|repo):")


class _Repository(msgspec.Struct):
    full_name: Annotated[str, msgspec.Meta(pattern=rf"\A{REPO}\Z")]


@dataclass(frozen=True)
class GitHubRepository:
    server: str
    repo: str
    server_is_named: bool
    """The user named the server as such, and did not merely paste a URL that lies on it."""
    number: int | None = None
    """Of the only thread that is wanted."""
    search: str | None = None
    all_timelines: bool = False

    def download(self, job: Job) -> None:
        if self.search and (own := _OWN_QUALIFIERS.search(self.search)):
            raise FlakymineError(f"leave {own[0]} out of the search: the download sets it")
        api = Api(job.client, api_root(self.server))
        has_token = self._authorise(job, api.root)
        repo = self._present_name(job, api, has_token)
        site = api.root.replace("://api.", "://", 1)
        with job.open_shelf(site, *self.repo.lower().split("/"), state=State) as shelf:
            threads = Threads(job, shelf, api, f"{api.root}/repos/{repo}")
            if self.number is not None:
                threads.complete(self.number, threads.fetch_head(self.number))
            elif self.search:
                read_search(threads, repo, self.search)
            else:
                read_repository(threads, all_timelines=self.all_timelines)

    def _authorise(self, job: Job, root: str) -> bool:
        token = token_from_environment()
        if token is None:
            log.warning(
                "Without GITHUB_TOKEN or GH_TOKEN, github.com allows 60 requests an hour "
                "(5,000 with a token)."
            )
        elif self.server_is_named or root == api_root(DEFAULT_SERVER):
            job.client.authorise(root, token)
            return True
        else:
            log.warning(
                "The token is not sent to %s unless you name it as the server.", origin(root)
            )
        return False

    def _present_name(self, job: Job, api: Api, has_token: bool) -> str:
        try:
            repo = (
                job.client.get_json(f"{api.root}/repos/{self.repo}").shaped(_Repository).full_name
            )
        except Refused as error:
            if error.status == HTTPStatus.NOT_FOUND:
                why = "the token cannot see it" if has_token else "it is private and needs a token"
                raise FlakymineError(f"there is no repository {self.repo}, or {why}") from None
            if error.status == HTTPStatus.UNAUTHORIZED:
                raise FlakymineError(f"{error}: check GITHUB_TOKEN or GH_TOKEN") from None
            raise
        if canonical_repo(repo) != canonical_repo(self.repo):
            job.notes.append(f"{self.repo} is now {repo}; configure the rename to mine both as one")
        return repo
