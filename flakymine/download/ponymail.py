"""Pony Mail, which serves lists.apache.org: one mbox file a month."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.download.client import (
    Answer,
    DownloadError,
    Json,
    Params,
    Stopped,
    Unavailable,
    chunks,
    if_missing,
)
from flakymine.download.folder import Folder, State, write_through
from flakymine.download.job import Job
from flakymine.download.plain import NO_DATA, PlainFile
from flakymine.download.times import Span, iso

DEFAULT_SERVER = "https://lists.apache.org"

_DAY_SECONDS = 86_400
_LATE_MAIL_SECONDS = 3 * _DAY_SECONDS

_Month = Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{4}-(0[1-9]|1[0-2])\Z")]
_Year = Annotated[int, msgspec.Meta(ge=0, lt=9999)]


class _Stats(msgspec.Struct):
    active_months: dict[_Month, int] | None = None
    """Mails a month. The older Pony Mail gives only the years."""
    first_year: _Year = msgspec.field(default=0, name="firstYear")
    last_year: _Year = msgspec.field(default=0, name="lastYear")


class _Held(msgspec.Struct):
    mails: int
    listed: int | None
    is_final: bool = msgspec.field(name="settled")


class _State(State):
    months: dict[str, _Held] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class PonyMailThread:
    server: str
    id: str

    def download(self, job: Job) -> None:
        """The thread's page is only a script. Its plain view holds the mail."""
        id = self.id
        # The plain view escapes an id before it looks it up, so it needs a newer one.
        if "@" in id:
            answer = job.client.get_json(f"{self.server}/api/email.lua", {"id": id}, parse=_parse)
            mail = answer.shaped(Json)
            names = map(str, [mail.get("mid", id), *mail.get("permalinks", ())])
            id = next((name for name in names if re.fullmatch(r"\w+", name)), id)
        url = f"{self.server}/api/plain?{urlencode({'thread': id})}"
        PlainFile(url, is_page=True).download(job)


@dataclass(frozen=True)
class PonyMailList:
    server: str
    address: str
    search: str | None = None
    headers: tuple[tuple[str, str], ...] = ()
    """The search form's other fields, such as `header_subject`."""

    @property
    def terms(self) -> dict[str, str]:
        return dict(self.headers) | ({"q": self.search} if self.search else {})

    def download(self, job: Job) -> None:
        answer = self._stats(job, self.terms)
        months = _months(answer)
        if self.terms and None in months.values():
            raise FlakymineError("this older Pony Mail cannot search: leave the search out")
        if not months and not (self.terms and _months(self._stats(job, {}))):
            raise self._unknown()
        wanted = sorted(month for month in months if job.period.overlaps(Span.of_month(month)))
        name = " ".join(filter(None, [self.address, self.search, urlencode(self.headers)]))
        with job.open_folder(self.server, name, state=_State) as folder:
            try:
                for month in job.track(job.in_turn(wanted), self.address, "month"):
                    file = _MonthFile(self, job, folder, month, months[month])
                    with job.attempt(month):
                        file.refresh(answer.served_at)
            finally:
                folder.partial.unlink(missing_ok=True)
            if not folder.files() and not job.incomplete:
                # The older Pony Mail gives an unknown list the present year, and no mail in it.
                if months and len(wanted) == len(months):
                    raise self._unknown()
                job.notes.append(f"{self.address} has no such mail in that period")

    def _unknown(self) -> FlakymineError:
        return FlakymineError(
            f"the archive has no public list {self.address}: check the address, name its "
            f"server, or try mail-archive:{self.address}"
        )

    def selection(self, terms: Params) -> Params:
        name, _, domain = self.address.partition("@")
        return {"list": name, "domain": domain, **terms}

    def _stats(self, job: Job, terms: Params) -> Answer:
        # The months come for all time whatever `d` is; a short one keeps the answer small.
        # `quick` would make it smaller still, but with that the older Pony Mail omits the years.
        params = self.selection({**terms, "d": "lte=1d", "emailsOnly": "true"})
        with if_missing(f"is Pony Mail there? A server is written as {DEFAULT_SERVER}"):
            return job.client.get_json(f"{self.server}/api/stats.lua", params, parse=_parse)


def _parse(body: bytes) -> object:
    return {} if body.strip() == NO_DATA else json.loads(body)


def _months(answer: Answer) -> dict[str, int | None]:
    """The months that may hold mail, with the number of mails where the server gives it."""
    stats = answer.shaped(_Stats)
    if stats.active_months is not None:
        return {
            month: count
            for month, count in stats.active_months.items()
            if count and "1970" <= month < "9999"  # A sender's clock can say anything.
        }
    years = range(max(stats.first_year, 1970), stats.last_year + 1)
    months = (f"{year}-{month:02}" for year in years for month in range(1, 13))
    return dict.fromkeys(month for month in months if month <= iso(answer.served_at))


@dataclass
class _MonthFile:
    source: PonyMailList
    job: Job
    folder: Folder[_State]
    month: str
    listed: int | None

    def refresh(self, now: float) -> None:
        name = f"{self.month}.mbox"
        held = self.folder.state.months.get(self.month)
        if held and held.mails and not self.folder.path(name).exists():
            held = None
        if held and held.is_final and held.listed == self.listed:
            return

        mails = self._download()
        if held and mails < held.mails and (self.listed is None or self._is_short(mails)):
            raise DownloadError(f"{mails} mails came, so the file with {held.mails} is kept")
        if mails:
            self.folder.publish(name)
        is_final = self._is_final(mails, held, now)
        self.folder.state.months[self.month] = _Held(mails, self.listed, is_final)
        self.folder.checkpoint()

    def _is_short(self, mails: int) -> bool:
        return self.listed is not None and mails < self.listed

    def _is_final(self, mails: int, held: _Held | None, now: float) -> bool:
        """Whether the month can rest until the server's count changes. Reports any shortfall."""
        if self.listed is None:
            return now > Span.of_month(self.month).end + _LATE_MAIL_SECONDS
        if any(name.startswith(self.month) for name in self.job.failed):
            return False
        if not self._is_short(mails):
            return True
        shortfall = f"{self.month}: the archive lists {self.listed} mails but sent {mails}"
        if mails and held and (held.mails, held.listed) == (mails, self.listed):
            self.job.notes.append(f"{shortfall}, as it did last time; the rest may be hidden")
            return True
        self.job.incomplete.append(shortfall)
        return False

    def _download(self) -> int:
        """Fill the partial file, and count its mails."""
        if self.listed is None:
            return self._stream({"list": self.source.address, "date": self.month})
        try:
            # The server drops mail under status 200 when it is slow, or past its limit on hits.
            for _ in range(2):
                # `date=` would leave out the month's first and last second.
                if not self._is_short(mails := self._stream({"d": self.month})):
                    return mails
        except Unavailable as error:
            if isinstance(error, Stopped):
                raise
            write_through(self.folder.partial, [])
        return self._add_days()

    def _stream(self, when: Params) -> int:
        partial = self.folder.partial

        def attempt() -> None:
            with self.job.client.open(*self._request(when)) as response:
                write_through(partial, chunks(response))

        self.job.client.retry(attempt)
        return sum(1 for _ in _mails_in(partial))

    def _request(self, when: Params) -> tuple[str, Params]:
        source = self.source
        return f"{source.server}/api/mbox.lua", source.selection({**source.terms, **when})

    def _add_days(self) -> int:
        """Add to the partial file what the saved one has, and what comes in smaller pieces."""
        month, partial = Span.of_month(self.month), self.folder.partial
        instants = range(int(month.start) - 1, int(month.end) + _DAY_SECONDS, _DAY_SECONDS)
        before, *days, after = (iso(instant)[:10] for instant in instants)
        own, others = set(map(_fingerprint, _mails_in(partial))), set[bytes]()

        def unseen(mails: Iterable[bytes]) -> Iterator[bytes]:
            for mail in mails:
                if (key := _fingerprint(mail)) not in own and key not in others:
                    own.add(key)
                    yield mail if mail.endswith(b"\n") else mail + b"\n"

        def add(mails: Iterable[bytes]) -> None:
            write_through(partial, unseen(mails), partial.stat().st_size if own else 0)

        add(_mails_in(self.folder.path(f"{self.month}.mbox")))
        for day in days:
            with self.job.attempt(day):
                add(self._mails_between(day, day))
        # A range leaves out its first and last second, so each midnight needs the days around it.
        for pair in pairwise([before, *days, after]):
            if self._is_short(len(own)) and self.job.failed.isdisjoint(pair):
                with self.job.attempt(f"{self.month}: the night before {pair[1]}"):
                    for day in {before, after}.intersection(pair):
                        others.update(map(_fingerprint, self._mails_between(day, day)))
                    add(self._mails_between(*pair))
        return len(own)

    def _mails_between(self, first: str, last: str) -> Iterator[bytes]:
        mbox = self.job.client.get(*self._request({"d": f"dfr={first}|dto={last}"}))
        return _mails(BytesIO(mbox))


def _fingerprint(mail: bytes) -> bytes:
    return sha256(mail.rstrip()).digest()


def _mails_in(path: Path) -> Iterator[bytes]:
    with suppress(FileNotFoundError), path.open("rb") as file:
        yield from _mails(file)


def _mails(lines: Iterable[bytes]) -> Iterator[bytes]:
    mail: list[bytes] = []
    for line in lines:
        if line.startswith(b"From "):
            if mail:
                yield b"".join(mail)
            mail = [line]
        elif mail:
            mail.append(line)
        elif line.strip() not in (b"", NO_DATA):
            raise DownloadError("the answer is not an mbox file")
    if mail:
        yield b"".join(mail)
