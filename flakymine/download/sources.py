"""Telling from what the user typed which service is meant, and on which server."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import SplitResult, parse_qs, unquote, urlencode, urlsplit

from flakymine.core.errors import FlakymineError
from flakymine.core.records import is_jira_key
from flakymine.download import github, jira, mail_archive, ponymail
from flakymine.download.client import origin
from flakymine.download.github import GitHubRepository
from flakymine.download.jira import JiraQuery
from flakymine.download.mail_archive import MailArchiveList
from flakymine.download.plain import PlainFile
from flakymine.download.ponymail import PonyMailList

Source = PonyMailList | GitHubRepository | MailArchiveList | JiraQuery | PlainFile

_ADDRESS = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_PREFIX = re.compile(r"(github|jira|mail-archive|mailto):\s*", re.IGNORECASE)
_BARE_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?/")
_GIT_REMOTE = re.compile(r"(?:ssh://)?git@([\w.-]+)[:/](?=.*/)")
_GITHUB_NAME = re.compile(
    rf"(?P<repo>{github.REPO})/?(?:(?:#|(?<=/)(?:issues|pull)/)(?P<number>\d+))?"
)
_GITHUB_PATH = re.compile(
    rf"(?P<api>/api/v3/repos|/repos(?=/[^/]+/[^/]+(?:/|$)))?/(?P<repo>{github.REPO})"
    r"(?:/(?:issues|pulls?)(?:/(?P<number>\d+)(?:/\w+)*)?|/labels/(?P<label>.+)|/tree/.*)?/?"
)
_GITHUB_DISCUSSION = re.compile(rf"/{github.REPO}/discussions\b.*")
_GITHUB_ORDER = re.compile(r"\bsort:\S+\s*")
_GITHUB_HOST = re.compile(r"(?:www\.|api\.)?github\.(?!io$).+|.+\.ghe\.com")
_PONY_PAGE = re.compile(r"(?P<base>.*?)/(?:list(?:\.html)?|api/plain(?:\.lua)?)")
_PONY_THREAD = re.compile(r"/thread(?:\.html)?/(?P<id>\w{20,})(?:@.*)?")
_MAIL_ARCHIVE_PATH = re.compile(
    rf"/(?P<address>{_ADDRESS})(?:/(?:msg(?P<number>\d+)\.html|(?:index|maillist)\.html)?)?"
)
_JIRA_PATH = re.compile(
    r"(?P<base>.*?)(?:/issues/?|/rest/api/\w+/search(?:/jql)?"
    r"|/(?:browse|projects(?:/\w+/issues(?=/[A-Z]))?)/(?P<key>[A-Z][A-Z0-9_]+(?:-\d+)?)(?:/[^.]*)?)"
)


@dataclass(frozen=True)
class _Url:
    parts: SplitResult
    service: str | None
    """As the source's prefix names it."""

    @property
    def site(self) -> str:
        return f"{self.parts.scheme}://{self.parts.netloc}"

    @property
    def path(self) -> str:
        return unquote(self.parts.path)

    def field(self, name: str) -> str:
        return parse_qs(self.parts.query).get(name, [""])[0]


def parse_source(text: str, server: str | None) -> Source:
    text = re.sub(r"\A<(.*)>\Z", r"\1", text.strip())
    service = None
    if prefix := _PREFIX.match(text):
        service, text = prefix[1].lower(), text[prefix.end() :]
    if remote := _GIT_REMOTE.match(text):
        service, text = "github", f"https://{remote[1]}/{text[remote.end() :]}"
    if server is not None:
        server = _split(server.strip()).geturl().rstrip("/")
    if re.match(r"\w+://", text) or _BARE_HOST.match(text):
        return _from_url(text, service, server)
    return _from_name(text, service, server)


def _from_name(text: str, service: str | None, server: str | None) -> Source:
    if re.fullmatch(_ADDRESS, text):
        if service == "mail-archive":
            return MailArchiveList(server or mail_archive.DEFAULT_SERVER, text.lower())
        if service in (None, "mailto"):
            return PonyMailList(server or ponymail.DEFAULT_SERVER, text.lower())
    if service in (None, "github") and (match := _GITHUB_NAME.fullmatch(text)):
        return _repository(match, server or github.api.DEFAULT_SERVER, server is not None)
    if service == "jira" and re.fullmatch(r"[\w-]+", text):
        text = text.upper()
    is_key = jira.PROJECT_KEY.fullmatch(text) or is_jira_key(text)
    if (service == "jira" and text) or (service is None and is_key):
        return JiraQuery(server or jira.DEFAULT_SERVER, text)
    raise FlakymineError(
        f"cannot tell what {text!r} is: give a list address, owner/repo, jira:KEY, jira:JQL, "
        "mail-archive:ADDRESS or a URL"
    )


def _from_url(text: str, service: str | None, server: str | None) -> Source:
    url = _Url(_split(text), service)
    if repository := _github(url, server):
        return repository
    if server is not None and origin(server) != origin(url.site):
        raise FlakymineError("a URL names its own server: leave the server option out")
    recognisers: dict[str, Callable[[_Url], Source | None]] = {
        "ponymail": _ponymail,
        "mail-archive": _mail_archive,
        "jira": _jira,
    }
    for name, recognise in recognisers.items():
        if service in (None, name) and (source := recognise(url)):
            return source
    if service is not None:
        raise FlakymineError(f"that is not a {service} URL that can be downloaded")
    return PlainFile(url.parts.geturl())


def _split(text: str) -> SplitResult:
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    # Not quoted, since it may hold a password.
    raise FlakymineError("a URL must be a well-formed http:// or https:// one")


def _github(url: _Url, server: str | None) -> GitHubRepository | None:
    if url.service not in (None, "github"):
        return None
    is_github = url.service or server or _GITHUB_HOST.fullmatch(url.parts.hostname or "")
    if is_github and _GITHUB_DISCUSSION.fullmatch(url.path):
        raise FlakymineError("only issues and pull requests can be downloaded from GitHub")
    match = _GITHUB_PATH.fullmatch(url.path)
    if not match or not (is_github or match["number"] or match["api"] == "/api/v3/repos"):
        return None
    repository = _repository(match, server or url.site, server is not None)
    # A filtered list of issues must not start a download of the whole repository.
    search = f'label:"{match["label"]}"' if match["label"] else url.field("q")
    search = _GITHUB_ORDER.sub("", search).strip()
    return replace(repository, search=search) if search and not match["number"] else repository


def _repository(match: re.Match[str], server: str, is_named: bool) -> GitHubRepository:
    number = int(match["number"]) if match["number"] else None
    return GitHubRepository(server, match["repo"].removesuffix(".git"), is_named, number)


def _ponymail(url: _Url) -> Source | None:
    if thread := _PONY_THREAD.fullmatch(url.path):
        # The page itself is only a script; this view of it holds the mail.
        return PlainFile(f"{url.site}/api/plain?{urlencode({'thread': thread['id']})}")
    page = _PONY_PAGE.fullmatch(url.path)
    # The page's query is ADDRESS[:WHEN[:SEARCH]].
    address, _, rest = (url.field("list") or unquote(url.parts.query)).partition(":")
    if page and re.fullmatch(_ADDRESS, address):
        return PonyMailList(
            url.site + page["base"], address.lower(), rest.partition(":")[2] or None
        )
    return None


def _mail_archive(url: _Url) -> Source | None:
    if url.path == "/search" and re.fullmatch(_ADDRESS, url.field("l")):
        return MailArchiveList(url.site, url.field("l").lower(), url.field("q") or None)
    match = _MAIL_ARCHIVE_PATH.fullmatch(url.path)
    on_site = url.service or (url.parts.hostname or "").endswith("mail-archive.com")
    # Elsewhere, /dev@example.org.mbox is a file.
    if match and (on_site or url.path.count("/") > 1):
        number = int(match["number"]) if match["number"] else None
        return MailArchiveList(url.site, match["address"].lower(), number=number)
    if on_site:  # As a plain file it would get past robots.txt.
        raise FlakymineError("give the URL of a list, of one mail, or of a search within one list")
    return None


def _jira(url: _Url) -> Source | None:
    match = _JIRA_PATH.fullmatch(url.path)
    if match is None or not (selection := url.field("jql") or match["key"]):
        return None
    if is_jira_key(match["key"] or ""):  # Its `jql` is the search that led to it.
        selection = match["key"]
    is_cloud = (url.parts.hostname or "").endswith(".atlassian.net")
    return JiraQuery(url.site + ("" if is_cloud else match["base"]), selection)


def narrowed(source: Source, *, dated: bool, search: str | None, all_timelines: bool) -> Source:
    """Apply the options, refusing those that would do nothing for this source."""
    if all_timelines:
        if not isinstance(source, GitHubRepository):
            raise FlakymineError("only GitHub has timelines")
        source = replace(source, all_timelines=True)
    if isinstance(source, PlainFile) or getattr(source, "number", None) is not None:
        if dated or search is not None:
            raise FlakymineError("a single file, mail or thread takes no since, until or search")
        return source
    if search is None:
        return source
    if not search.strip():
        raise FlakymineError("the search is empty")
    if source.search:
        raise FlakymineError("the URL holds a search already: give only one of the two")
    return replace(source, search=search.strip())
