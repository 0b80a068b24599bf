"""Pony Mail, which serves lists.apache.org: one mbox file a month."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.download.client import (
    Answer,
    DownloadError,
    Params,
    RateLimited,
    Refused,
    Unavailable,
    chunks,
)
from flakymine.download.job import Job
from flakymine.download.shelf import Shelf, write_through
from flakymine.download.times import Span, iso

DEFAULT_SERVER = "https://lists.apache.org"

_DAY_SECONDS = 86_400
_LATE_MAIL_SECONDS = 3 * _DAY_SECONDS
_FAILED_MONTHS_IN_A_ROW = 3  # After this many, the fault is the server's and not a month's.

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
    settled: bool


class _State(msgspec.Struct):
    months: dict[str, _Held] = {}


@dataclass(frozen=True)
class PonyMailList:
    server: str
    address: str
    search: str | None = None

    def download(self, job: Job) -> None:
        answer = self._stats(job, self.search)
        months = _months(answer)
        if self.search and None in months.values():
            raise FlakymineError("this older Pony Mail cannot search: leave the search out")
        if not months and not (self.search and _months(self._stats(job, None))):
            raise self._unknown()
        wanted = sorted(month for month in months if job.period.overlaps(Span.of_month(month)))
        name = f"{self.address} {self.search}" if self.search else self.address
        with job.open_shelf(self.server, name, state=_State) as shelf:
            self._refresh(job, shelf, {month: months[month] for month in wanted}, answer.served_at)
            if not shelf.files() and not job.incomplete:
                # The older Pony Mail gives an unknown list the present year, and no mail in it.
                if months and len(wanted) == len(months):
                    raise self._unknown()
                job.notes.append(f"{self.address} has no such mail in that period")

    def _refresh(
        self, job: Job, shelf: Shelf[_State], months: dict[str, int | None], now: float
    ) -> None:
        failures = 0
        for month, listed in job.track(months.items(), self.address, "month"):
            try:
                _MonthFile(self, job, shelf, month, listed).refresh(now)
                failures = 0
            except DownloadError as error:
                failures += 1
                if isinstance(error, RateLimited) or failures == _FAILED_MONTHS_IN_A_ROW:
                    raise
                job.incomplete.append(f"{month} could not be downloaded: {error}")
            finally:
                shelf.partial.unlink(missing_ok=True)

    def _unknown(self) -> FlakymineError:
        return FlakymineError(
            f"the archive has no public list {self.address}: check the address, name its "
            f"server, or try mail-archive:{self.address}"
        )

    def selection(self, search: str | None) -> dict[str, str]:
        name, _, domain = self.address.partition("@")
        return {"list": name, "domain": domain} | ({"q": search} if search else {})

    def _stats(self, job: Job, search: str | None) -> Answer:
        # The months come for all time whatever `d` is; a short one keeps the answer small.
        # `quick` would make it smaller still, but with that the older Pony Mail omits the years.
        params = self.selection(search) | {"d": "lte=1d", "emailsOnly": "true"}
        try:
            return job.client.get_json(f"{self.server}/api/stats.lua", params)
        except Refused as error:
            raise error.doubting_server("Pony Mail", DEFAULT_SERVER) from None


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
    shelf: Shelf[_State]
    month: str
    listed: int | None

    def refresh(self, now: float) -> None:
        name = f"{self.month}.mbox"
        held = self.shelf.state.months.get(self.month)
        if held and held.mails and not self.shelf.path(name).exists():
            held = None
        if held and held.settled and held.listed == self.listed:
            return

        mails = self._download()
        if self._is_short(mails):  # The server drops mail under status 200 when it is slow.
            mails = self._download()
        if held and mails < held.mails and (self.listed is None or self._is_short(mails)):
            self.job.incomplete.append(
                f"{self.month}: {mails} mails came, so the file with {held.mails} is kept"
            )
            return
        if mails:
            self.shelf.publish(name)
        settled = self._is_settled(mails, held, now)
        self.shelf.state.months[self.month] = _Held(mails, self.listed, settled)
        self.shelf.checkpoint()

    def _is_short(self, mails: int) -> bool:
        return self.listed is not None and mails < self.listed

    def _is_settled(self, mails: int, held: _Held | None, now: float) -> bool:
        """Whether the month can rest until the server's count changes. Reports any shortfall."""
        if self.listed is None:
            return now > Span.of_month(self.month).end + _LATE_MAIL_SECONDS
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
            self._stream({"list": self.source.address, "date": self.month})
        else:
            try:
                # `date=` would leave out the month's first and last second.
                self._stream({"d": self.month})
            except RateLimited:
                raise
            except Unavailable:
                self._stream_day_by_day()
        with self.shelf.partial.open("rb") as file:
            if file.read(256).lstrip()[:5] not in (b"From ", b""):
                raise DownloadError("the answer is not an mbox file")
            file.seek(0)
            return sum(line.startswith(b"From ") for line in file)

    def _stream_day_by_day(self) -> None:
        """A month that is too much for the server mostly comes in smaller pieces."""
        month = Span.of_month(self.month)
        for midnight in range(int(month.start), int(month.end), _DAY_SECONDS):
            day = iso(midnight)[:10]
            keep = 0 if midnight == month.start else self.shelf.partial.stat().st_size
            self._stream({"d": f"dfr={day}|dto={day}"}, keep)

    def _stream(self, when: Params, keep_bytes: int = 0) -> None:
        client, source = self.job.client, self.source
        params = {**source.selection(source.search), **when}

        def attempt() -> None:
            with client.open(f"{source.server}/api/mbox.lua", params) as response:
                write_through(self.shelf.partial, chunks(response), keep_bytes)

        client.retry(attempt)
