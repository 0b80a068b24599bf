"""The one HTTP client: time-outs, retries, rate limits, redirects and the token."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from time import monotonic, sleep, time
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import msgspec
import requests

from flakymine import __version__
from flakymine.core.decoding import decode
from flakymine.core.errors import FlakymineError
from flakymine.download.times import seconds

T = TypeVar("T")
Params = Mapping[str, str | int | list[str]]
Json = dict[str, Any]

USER_AGENT = f"flakymine/{__version__} (archive downloader for flaky-test research)"
TIMEOUT_SECONDS = 60.0
ATTEMPTS = 5
MAX_REDIRECTS = 10
MAX_ANSWER_BYTES = 256 << 20
"""For an answer that is held in memory. Archive files are streamed and have no limit."""

_CHUNK_BYTES = 1 << 16
_FIRST_BACKOFF_SECONDS = 2
_FIRST_LIMIT_BACKOFF_SECONDS = 60  # GitHub asks for this much when a limit names no time.
_ANNOUNCED_WAIT_SECONDS = 30

log = logging.getLogger("flakymine.download")


class DownloadError(FlakymineError):
    """A request that gave nothing usable."""

    def __init__(self, message: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.wait = wait
        """The seconds after which the server wants to be asked again."""

    @property
    def is_missing(self) -> bool:
        return self.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Unavailable(DownloadError):
    """A fault that may pass: no connection, a stall, a cut body, a server error."""


class Stopped(DownloadError):
    """A fault that asking for something else is no way round, such as a refused login."""


class RateLimited(Unavailable, Stopped):
    """The server wants fewer requests."""


@dataclass(frozen=True, slots=True)
class Answer:
    """A whole JSON answer. `value` is None when the server says that nothing has changed."""

    value: Any
    url: str
    next_url: str | None
    etag: str | None
    served_at: float

    def shaped(self, shape: type[T], member: str | None = None) -> T:
        """The parts that `shape` names of the value, or of one of its members, checked."""
        try:
            value = msgspec.convert(self.value, Json).get(member) if member else self.value
            return msgspec.convert(value, shape)
        except msgspec.ValidationError as error:
            raise DownloadError(f"{shown(self.url)}: unexpected answer ({error})") from None


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Leave redirects to `Client.open`, which counts, paces and authorises each hop."""


class Client:
    """Sends requests one at a time."""

    def __init__(self, max_wait: float) -> None:
        self.requests = 0
        self.interval = 0.0
        """The least time between two requests."""
        self.permits: Callable[[str], bool] = lambda url: True
        """Whether the site's robots.txt lets us ask for a URL."""
        self.has_login = False
        """Whether requests carry a token, or the login that ~/.netrc holds for their host."""
        self._max_wait = max_wait
        self._last_request_at = monotonic()
        self._token: str | None = None
        self._token_origin: str | None = None
        self._login_advice = "check the login in ~/.netrc"
        self._session = _Session()
        self.headers = self._session.headers
        self.headers["User-Agent"] = USER_AGENT

    def close(self) -> None:
        self._session.close()

    def log_in(self, server: str, *variables: str, is_trusted: bool = False) -> None:
        """Send the token in the first of `variables` to this scheme, host and port, and no other.

        A server is trusted if the user named it as such, and did not merely paste a URL on it.
        """
        self._login_advice = f"check {' or '.join([*variables, 'the login in ~/.netrc'])}"
        if name := next((name for name in variables if os.environ.get(name, "").strip()), None):
            token = os.environ[name].strip()
            if not (token.isascii() and token.isprintable()):
                raise FlakymineError(f"{name} holds characters that no token has")
            if is_trusted:
                self._token, self._token_origin = token, origin(server)
            else:
                log.warning(
                    "%s is not sent to %s unless you name it as the server.", name, origin(server)
                )
        self.has_login = bool(
            self._token or urlsplit(server).password or requests.utils.get_netrc_auth(server)
        )

    def get(self, url: str, params: Params | None = None) -> bytes:
        def attempt() -> bytes:
            with self.open(url, params) as response:
                return _whole_body(response)

        return self.retry(attempt)

    def get_json(
        self,
        url: str,
        params: Params | None = None,
        etag: str | None = None,
        parse: Callable[[bytes], Any] = json.loads,
    ) -> Answer:
        headers = {"Accept": "application/json"} | ({"If-None-Match": etag} if etag else {})

        def attempt() -> Answer:
            with self.open(url, params, headers) as response:
                unchanged = etag and response.status_code == HTTPStatus.NOT_MODIFIED
                try:
                    value = None if unchanged else parse(_whole_body(response))
                except ValueError:
                    # A body cut short under status 200 looks like this too.
                    raise Unavailable(f"{shown(url)}: the answer is not JSON") from None
                if value is None and not unchanged:
                    raise Unavailable(f"{shown(url)}: the answer is null")
                link = response.links.get("next", {}).get("url")
                return Answer(
                    value=value,
                    url=response.url,
                    next_url=link and _resolved(response, link),
                    etag=response.headers.get("ETag"),
                    served_at=_server_time(response),
                )

        return self.retry(attempt)

    def retry(self, attempt: Callable[[], T]) -> T:
        """Call `attempt` again, after a wait, while it raises `Unavailable`."""
        for failures in range(ATTEMPTS - 1):
            try:
                return attempt()
            except Unavailable as error:
                self._wait_out(error, failures)
        return attempt()

    def open(
        self, url: str, params: Params | None = None, headers: Mapping[str, str] | None = None
    ) -> requests.Response:
        """One attempt, through any redirects. Read the body with `chunks`, and close it."""
        for _ in range(MAX_REDIRECTS + 1):
            response = self._send(url, params, headers)
            if response.status_code >= HTTPStatus.BAD_REQUEST or _ignores_login(response):
                with response:
                    raise self._failure(response)
            if not response.is_redirect:
                return response
            response.close()
            url, params = _resolved(response, response.headers["Location"]), None
        raise DownloadError(f"{shown(url)}: more than {MAX_REDIRECTS} redirects")

    def _send(
        self, url: str, params: Params | None, headers: Mapping[str, str] | None
    ) -> requests.Response:
        try:
            url = requests.Request("GET", url, params=params).prepare().url or url
            if not self.permits(url):
                raise Stopped(f"{shown(url)}: the site's robots.txt forbids fetching it")
            if (pause := self._last_request_at + self.interval - monotonic()) > 0:
                sleep(pause)
            self._last_request_at = monotonic()
            self.requests += 1
            return self._session.get(
                url,
                headers=headers,
                auth=self._add_token if origin(url) == self._token_origin else None,
                stream=True,
                timeout=TIMEOUT_SECONDS,
            )
        # The library's own messages quote whole URLs, which may hold credentials.
        except requests.exceptions.SSLError:
            raise Stopped(
                f"{shown(url)}: no trusted TLS connection (REQUESTS_CA_BUNDLE names a private CA)"
            ) from None
        except requests.Timeout:
            raise Unavailable(f"{shown(url)}: no answer in {TIMEOUT_SECONDS:g} s") from None
        except requests.ConnectionError:
            raise Unavailable(f"{shown(url)}: the connection failed") from None
        except ValueError:
            raise DownloadError(f"{shown(url)}: unusable URL") from None

    def _add_token(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _failure(self, response: requests.Response) -> DownloadError:
        status, headers = response.status_code, response.headers
        reason = _stated_reason(response)
        if self._token:
            reason = reason.replace(self._token, "[token]")
        message = f"{shown(response.url)}: HTTP {status} {reason[:200]}".rstrip()
        if status == HTTPStatus.UNAUTHORIZED:
            return Stopped(f"{message}: {self._login_advice}", status)
        wait = _retry_after(response)
        limit_named = wait is not None or "rate limit" in reason.lower()
        if status == HTTPStatus.TOO_MANY_REQUESTS or (
            status == HTTPStatus.FORBIDDEN and limit_named
        ):
            if limit := headers.get("X-RateLimit-Limit"):
                message += f" (the limit is {limit} requests)"
            return RateLimited(message, status, wait)
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
            return Unavailable(message, status, wait)
        if _ignores_login(response):
            return Stopped(
                f"{shown(response.url)}: the login was not accepted: {self._login_advice}"
            )
        return DownloadError(message, status)

    def _wait_out(self, error: Unavailable, failures: int) -> None:
        limited = isinstance(error, RateLimited)
        backoff = _FIRST_LIMIT_BACKOFF_SECONDS if limited else _FIRST_BACKOFF_SECONDS
        wait = backoff * 2**failures if error.wait is None else error.wait
        if wait > self._max_wait:
            if limited or error.wait is not None:
                raise RateLimited(f"{error}; try again in {wait:.0f} s") from None
            wait = self._max_wait
        if wait >= _ANNOUNCED_WAIT_SECONDS:
            log.warning("%s; waiting %.0f s", error, wait)
        sleep(wait)


@contextmanager
def if_missing(message: str) -> Iterator[None]:
    """Around the request that tells whether a source is there at all."""
    try:
        yield
    except DownloadError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        raise Stopped(f"{message} ({error})") from None


def chunks(response: requests.Response) -> Iterator[bytes]:
    try:
        yield from response.iter_content(_CHUNK_BYTES)
    except requests.RequestException:
        raise Unavailable(f"{shown(response.url)}: the answer stalled or was cut short") from None


def origin(url: str) -> str:
    """The scheme, host and port, without any user name or password."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()


def shown(url: str) -> str:
    """A URL without the parts that can hold a credential."""
    return origin(url) + urlsplit(url).path


def _resolved(response: requests.Response, link: str) -> str:
    try:
        return urljoin(response.url, link)
    except ValueError:
        raise DownloadError(f"{shown(response.url)}: the answer names an unusable URL") from None


def _whole_body(response: requests.Response) -> bytes:
    body = bytearray()
    for chunk in chunks(response):
        body += chunk
        if len(body) > MAX_ANSWER_BYTES:
            raise DownloadError(
                f"{shown(response.url)}: the answer is over {MAX_ANSWER_BYTES >> 20} MiB"
            )
    return bytes(body)


def _ignores_login(response: requests.Response) -> bool:
    """Jira takes a bad token for none, and answers with what anybody may see."""
    return "Authorization" in response.request.headers and (
        "AUTHENTICAT" in response.headers.get("X-Seraph-LoginReason", "")
        or response.headers.get("X-AUSERNAME") == "anonymous"
    )


def _server_time(response: requests.Response) -> float:
    """Now by the server's clock, since its deadlines and records go by that."""
    return seconds(response.headers.get("Date", "")) or time()


def _retry_after(response: requests.Response) -> float | None:
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        # Jira Data Center says 0 while it waits for its interval to refill the bucket.
        interval = response.headers.get("X-RateLimit-Interval-Seconds", "")
        return float(asked) or max(float(interval) if interval.isdecimal() else 0, 2)
    until = seconds(asked)
    reset = response.headers.get("X-RateLimit-Reset", "")
    if until is None and response.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        until = float(reset)
    return None if until is None else max(0, until - _server_time(response)) + 1


class _Complaint(msgspec.Struct, rename="camel"):
    """An error body of GitHub, GitLab or Jira."""

    message: str = ""
    error_messages: list[str] = []
    errors: list[str | Json] | Json = []


def _stated_reason(response: requests.Response) -> str:
    """The server's own words, on one printable line."""
    body = next(chunks(response), b"")
    try:
        complaint = msgspec.json.decode(body, type=_Complaint)
        errors = complaint.errors
        listed = errors.values() if isinstance(errors, dict) else errors
        details = [
            str(item.get("message", "") if isinstance(item, dict) else item) for item in listed
        ]
        text = ": ".join(filter(None, [complaint.message, *complaint.error_messages, *details]))
    except ValueError:
        is_plain = response.headers.get("Content-Type", "").startswith("text/plain")
        text = decode(body) if is_plain else ""
    words = (text.strip() or response.reason or "").split()
    return "".join(filter(str.isprintable, " ".join(words)))
