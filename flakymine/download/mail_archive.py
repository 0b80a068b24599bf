"""mail-archive.com, which offers no mbox: one saved page a mail."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median
from urllib.parse import unquote, urlencode

import msgspec
from bs4 import BeautifulSoup
from protego import Protego

from flakymine.core.decoding import to_text
from flakymine.core.errors import FlakymineError
from flakymine.download.client import USER_AGENT, Client, DownloadError, if_missing, origin, shown
from flakymine.download.folder import Folder, State
from flakymine.download.job import Job
from flakymine.download.times import seconds

DEFAULT_SERVER = "https://www.mail-archive.com"
POLITE_SECONDS = 2.0

_FULL_SEARCH_PAGE = 100
# Mail is numbered as it arrives but dated by its sender, so no single date ends a walk.
_STRAYS = 20
_MAILS_PER_CHECKPOINT = 25


class _State(State):
    dates: dict[int, float | None] = msgspec.field(default_factory=dict)
    """Of each mail seen, saved or not. None if its page gives no date."""
    absent: set[int] = msgspec.field(default_factory=set)
    hits: dict[str, set[int]] = msgspec.field(default_factory=dict)
    """Of each search that was listed to its end."""


@dataclass(frozen=True)
class MailArchiveList:
    server: str
    address: str
    search: str | None = None
    number: int | None = None
    """Of the only mail that is wanted."""

    def download(self, job: Job) -> None:
        _obey_robots(job.client, self.server)
        with job.open_folder(self.server, self.address, state=_State) as folder:
            pages = _Pages(job, folder, self.server, self.address)
            if self.number is not None:
                pages.save([self.number])
                if self.number not in folder.state.dates and not job.failed:
                    raise FlakymineError(f"{self.address} has no mail number {self.number}")
            elif self.search:
                pages.save(pages.found_by(self.search))
            else:
                pages.save(range(pages.newest_number(), -1, -1))


def _obey_robots(client: Client, server: str) -> None:
    try:
        text = to_text(client.get(f"{origin(server)}/robots.txt"))
    except DownloadError as error:
        if not error.is_missing:
            raise
        text = ""
    robots = Protego.parse(text)
    name = USER_AGENT.partition("/")[0]
    client.permits = lambda url: robots.can_fetch(url, name)
    client.interval = max(POLITE_SECONDS, robots.crawl_delay(name) or 0)


@dataclass
class _Pages:
    job: Job
    folder: Folder[_State]
    server: str
    address: str

    def newest_number(self) -> int:
        url = f"{self.server}/{self.address}/maillist.html"
        with if_missing(f"the archive has no list {self.address}"):
            numbers = self._mail_numbers(self._links(url))
        if not numbers:
            raise DownloadError(f"{shown(url)}: the index links to no mail")
        return max(numbers)

    def found_by(self, search: str) -> list[int]:
        """The numbers of the mails that the site's search finds, newest first."""
        known = self.folder.state.hits.get(search, set())
        found: set[int] = set()
        start = 0
        while True:
            query = {"l": self.address, "q": search, "o": "newest", "start": start}
            links = self._links(f"{self.server}/search?{urlencode(query)}")
            hits = self._mail_numbers(links)
            later = [offset for offset in map(_search_offset, links) if offset > start]
            repeats = hits <= found
            found |= hits
            if (hits and hits <= known) or (not later and len(hits) < _FULL_SEARCH_PAGE):
                self.folder.state.hits[search] = found | known
                break
            if repeats:
                self.job.incomplete.append(f"the search stopped advancing after {len(found)} hits")
                break
            start = min(later, default=start + len(hits))
        if not found:
            # No mail leaves the archive, so a search that had hits and has none now has failed.
            lines = self.job.incomplete if known else self.job.notes
            lines.append(f"the search of {self.address} found nothing")
        return sorted(found | known, reverse=True)

    def save(self, newest_first: Sequence[int]) -> None:
        """Save those of these mails that lie in the period."""
        strays = 0
        numbers = newest_first[self._first_in_period(newest_first) :]
        for count, number in enumerate(self.job.track(numbers, self.address, "mail"), 1):
            date = self._visit(number)
            if date is not None:
                strays = strays + 1 if date < self.job.period.start else 0
            if strays == _STRAYS:
                return
            if count % _MAILS_PER_CHECKPOINT == 0 and self.folder.written:
                self.folder.checkpoint()

    def _first_in_period(self, newest_first: Sequence[int]) -> int:
        """Find by halving where the period ends, with room for mail that is out of order."""

        def is_before_end(index: int) -> bool:
            dates = (date for date in map(self._visit, newest_first[index:]) if date is not None)
            return median(list(islice(dates, 3)) or [0]) < self.job.period.end

        if is_before_end(0):
            return 0
        return max(0, bisect_left(range(len(newest_first)), True, key=is_before_end) - _STRAYS)

    def _visit(self, number: int) -> float | None:
        """Save the mail if it is wanted and not yet saved, and give its date if it has one."""
        state, name = self.folder.state, f"msg{number:05}.html"
        is_done = number in state.dates and (
            not self._is_wanted(state.dates[number]) or self.folder.path(name).exists()
        )
        if not (is_done or number in state.absent or name in self.job.failed):
            with self.job.attempt(name):
                self._download(number, name)
        return state.dates.get(number)

    def _download(self, number: int, name: str) -> None:
        state = self.folder.state
        url = f"{self.server}/{self.address}/{name}"
        try:
            markup = self.job.client.get(url)
        except DownloadError as error:
            if not error.is_missing:
                raise
            if any(later > number for later in state.dates):  # Else it may be yet to come.
                state.absent.add(number)
            return
        page = BeautifulSoup(markup, "lxml")
        if not page.select_one(".msgBody"):
            raise DownloadError(f"{shown(url)}: the page holds no mail (a block or a new layout?)")
        stated = page.select_one(".msgHead .date")
        date = seconds(stated.get_text().strip()) if stated else None
        if self._is_wanted(date):
            self.folder.save(markup, name)
        state.dates[number] = date

    def _is_wanted(self, date: float | None) -> bool:
        return date is None or date in self.job.period

    def _links(self, url: str) -> list[str]:
        page = BeautifulSoup(self.job.client.get(url), "lxml")
        return [str(anchor["href"]) for anchor in page.select("a[href]")]

    def _mail_numbers(self, links: list[str]) -> set[int]:
        mail = re.compile(rf"(?:^|/{re.escape(self.address)}/)msg(\d{{1,9}})\.html(?:#|$)")
        return {int(match[1]) for link in links if (match := mail.search(unquote(link)))}


def _search_offset(link: str) -> int:
    match = re.search(r"[?&]start=(\d{1,9})\b", link)
    return int(match[1]) if match and "q=" in link else 0
