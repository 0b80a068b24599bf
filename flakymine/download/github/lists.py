"""A repository's threads, from its repository-wide lists, from a search, or one alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.download.changes import LAG_SECONDS, Coverage, Page, walk_changes
from flakymine.download.client import Answer, DownloadError
from flakymine.download.github.api import Api, Location
from flakymine.download.github.threads import CommentList, Head, Threads, ThreadsState
from flakymine.download.job import Job
from flakymine.download.times import Time, iso

_OWN_QUALIFIERS = re.compile(r"\b(updated|sort|repo):")
_KIND_QUALIFIER = re.compile(r"\b(?:is|type):(?:issue|pr|pull-request)\b")


class _Comment(msgspec.Struct):
    id: int
    created_at: Time
    updated_at: Time
    html_url: Annotated[str, msgspec.Meta(pattern=r"\A[^#]*/[0-9]+(#|\Z)")]


@dataclass(frozen=True)
class GitHubRepository(Location):
    number: int | None = None
    """Of the only thread that is wanted."""
    search: str | None = None
    all_timelines: bool = False

    def download(self, job: Job) -> None:
        if self.search and (own := _OWN_QUALIFIERS.search(self.search)):
            raise FlakymineError(f"leave {own[0]} out of the search: the download sets it")
        api = Api(job, self)
        with job.open_folder(*api.folder_names, state=ThreadsState) as folder:
            threads = Threads(job, folder, api)
            if self.number is not None:
                record = threads.fetch_head(self.number)
                # A mention from elsewhere adds to the timeline and leaves the thread's time alone.
                record["fetched"].pop("timeline", None)
                threads.complete(self.number, record)
                return
            if self.search:
                _read_search(threads, self.search)
            else:
                _read_lists(threads)
            for number in threads.numbers() if self.all_timelines else ():
                threads.want_timeline(number, threads.load(number))
            threads.fetch_pending()


def _read_lists(threads: Threads) -> None:
    job = threads.job
    try:
        for page in _changes(threads, "issues", Head):
            for issue in page.items:
                threads.weigh(issue["number"], threads.add_head("issue", issue), [issue])
    except DownloadError as error:
        if error.status != HTTPStatus.GONE:
            raise
        job.notes.append("the repository has its issues turned off")
        _read_pulls_alone(threads)
    with job.attempt("the list of pull requests"):
        _read_pending_pulls(threads)
    with job.attempt("some comments"):
        _read_comments(threads, "issues/comments", "events")
    if threads.api.has_pulls:
        with job.attempt("some review comments"):
            _read_comments(threads, "pulls/comments", "comments")
            threads.inline_comments_since = job.period.start


def _read_search(threads: Threads, search: str) -> None:
    api, state = threads.api, threads.state
    # A thread that has left a search such as `is:open` must not stay open on disk.
    if state.first_search and ":" in _KIND_QUALIFIER.sub("", search):
        saved = set(threads.numbers())
        for page in _changes(threads, "issues", Head, "saved", state.first_search):
            for issue in page.items:
                if issue["number"] in saved:
                    threads.want_timeline(issue["number"], threads.add_head("issue", issue))
    terms = f"({search})" if re.search(r"\bOR\b", search) else search
    # With some kinds of token, GitHub refuses a search that covers both kinds of thread.
    for kind in [""] if _KIND_QUALIFIER.search(search) else ["is:issue ", "is:pr "]:
        for page in _hits(threads, f"repo:{api.repo} {kind}{terms}"):
            state.first_search = state.first_search or page.served_at - LAG_SECONDS
            if not page.whole:
                threads.job.incomplete.append("GitHub's search timed out and may have missed hits")
            for issue in filter(threads.is_own, page.items):
                threads.want_timeline(issue["number"], threads.add_head("issue", issue))


def _read_comments(threads: Threads, path: str, part: CommentList) -> None:
    for page in _changes(threads, path, _Comment):
        by_thread = defaultdict(list)
        for comment in page.items:
            by_thread[int(comment["html_url"].partition("#")[0].rpartition("/")[2])].append(comment)
        for number, comments in by_thread.items():
            threads.weigh(number, threads.add_comments(number, part, comments), comments)


def _read_pending_pulls(threads: Threads) -> None:
    """Take merge commits and branches a hundred at a time. What is not met stays pending.

    This list has no `since`. It is read newest first, so a change can only push entries onward,
    and a link saved from an earlier run still lies before everything older.
    """
    state, api = threads.state, threads.api
    if not state.pending_pulls:
        return
    answer = _newest_pulls(api)
    barren_pages = 0
    while pulls := answer.shaped(list[Head]):
        wanted = [pull for pull in answer.value if pull["number"] in state.pending_pulls]
        for pull in wanted:
            threads.add_head("pull", pull)
        barren_pages += not wanted
        reached, link = pulls[-1].updated_at.timestamp(), answer.next_url
        if link and (state.pulls_bookmark is None or reached < state.pulls_bookmark[0]):
            state.pulls_bookmark = (reached, link)
        threads.folder.checkpoint()
        older = [changed for changed in state.pending_pulls.values() if changed <= reached]
        if not link or len(older) <= barren_pages:  # Then asking for each is no dearer.
            return
        if state.pulls_bookmark and max(older) < state.pulls_bookmark[0] < reached:
            link = state.pulls_bookmark[1]
        try:
            answer = api.follow(link, api.root)
        except DownloadError as error:
            if error.status != HTTPStatus.UNPROCESSABLE_ENTITY:
                raise
            return


def _read_pulls_alone(threads: Threads) -> None:
    coverage, start = _coverage(threads, "pulls"), threads.job.period.start
    reach = coverage.reach(start)
    page = threads.api.linked(_newest_pulls(threads.api), Head)
    end = page.served_at - LAG_SECONDS
    while True:
        for pull, changed_at in zip(page.items, page.changed_at, strict=True):
            if changed_at >= reach:
                threads.weigh(pull["number"], threads.add_head("pull", pull), [pull])
        if not page.following or min(page.changed_at, default=reach) < reach:
            break
        page = page.following()
    coverage.add(start, end)


def _newest_pulls(api: Api) -> Answer:
    return api.first(f"{api.url}/pulls", {"state": "all", "sort": "updated", "direction": "desc"})


def _changes(
    threads: Threads, path: str, shape: type, name: str = "", start: float | None = None
) -> Iterator[Page]:
    api, etags, name = threads.api, threads.state.last_answers, name or path
    last_answer: tuple[str, str] | None = None

    def changed_since(instant: float) -> Page:
        nonlocal last_answer
        url, since = f"{api.url}/{path}", iso(instant)
        asked, etag = etags.get(name, ("", ""))
        params = {"sort": "updated", "direction": "asc"} | ({"since": since} if instant else {})
        params |= {"state": "all"} if path == "issues" else {}
        answer = api.first(url, params, etag if asked == since else None)
        page = api.linked(answer, shape)
        # An unchanged first page would say nothing of the pages after it, or of a new one.
        is_all = answer.value is not None and len(page.items) < api.size(url) and not page.following
        last_answer = (since, answer.etag) if answer.etag and is_all else None
        return page

    yield from _walk(threads, name, changed_since, start)
    if last_answer:
        etags[name] = last_answer


def _hits(threads: Threads, query: str) -> Iterator[Page]:
    """Asking by time also gets past the 1,000 hits that one search gives."""

    def changed_since(instant: float) -> Page:
        terms = f"{query} updated:>={iso(instant)}" if instant else query
        # The site's own pages speak the advanced syntax, with OR between qualifiers.
        params = {"q": terms, "sort": "updated", "order": "asc", "advanced_search": "true"}
        answer = threads.api.first(f"{threads.api.root}/search/issues", params)
        return threads.api.linked(answer, Head, member="items")

    return _walk(threads, query, changed_since)


def _walk(
    threads: Threads, name: str, changed_since: Callable[[float], Page], start: float | None = None
) -> Iterator[Page]:
    pages = walk_changes(changed_since, _coverage(threads, name), start or threads.job.period.start)
    for page in threads.job.track(pages, name, "page"):
        yield page
        threads.folder.checkpoint()


def _coverage(threads: Threads, name: str) -> Coverage:
    coverage = threads.state.lists.setdefault(name, Coverage())
    if coverage.aim_at(threads.job.period):
        threads.state.last_answers.pop(name, None)
    return coverage
