"""Telling from what the user typed which service is meant, and on which server."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from flakymine.core.errors import FlakymineError
from flakymine.core.records import is_jira_key
from flakymine.download import github, gitlab, jira, mail_archive, ponymail
from flakymine.download.client import origin
from flakymine.download.gerrit import GerritProject
from flakymine.download.github import ActionsRuns, GitHubRepository
from flakymine.download.gitlab import GitLabProject
from flakymine.download.jira import JiraQuery
from flakymine.download.mail_archive import MailArchiveList
from flakymine.download.plain import ARCHIVE_NAME, PlainFile
from flakymine.download.ponymail import PonyMailList, PonyMailThread

Source = (
    PonyMailList
    | PonyMailThread
    | MailArchiveList
    | JiraQuery
    | GerritProject
    | GitLabProject
    | GitHubRepository
    | ActionsRuns
    | PlainFile
)

_ADDRESS = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_PREFIX = re.compile(r"(github|actions|gitlab|gerrit|jira|mail-archive|mailto):\s*", re.IGNORECASE)
_BARE_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?/")
_GIT_REMOTE = re.compile(r"(?:ssh://)?git@([\w.-]+)[:/](?=.*/)")
_GITHUB_NAME = re.compile(
    rf"(?P<repo>{github.REPO})/?(?:(?:#|(?<=/)(?:issues|pull)/)(?P<number>\d+))?"
)
_GITHUB_PATH = re.compile(
    rf"(?P<api>/api/v3/repos|/repos(?=/[^/]+/[^/]+(?:/|$)))?/(?P<repo>{github.REPO})"
    r"(?:/(?:issues|pulls?)(?:/(?P<number>\d+)(?:/\w+)*)?|/labels/(?P<label>.+)|/tree/.*)?/?"
)
_ACTIONS_PATH = re.compile(
    rf"/(?P<repo>{github.REPO})/actions(?:/runs/(?P<number>\d+)(?:/.*)?|/workflows/(?P<workflow>[^/]+))?/?"
)
_PROJECT = r"\w[\w.+-]*(?:/\w[\w.+-]*)*?"
_GITLAB_PATH = re.compile(
    rf"/(?P<project>{_PROJECT})(?:(?P<sure>/-)?/(?P<kind>issues|work_items|merge_requests)"
    r"(?:/(?P<number>\d+)(?:/\w+)*)?)?/?"
)
_GERRIT_PATH = re.compile(
    rf"(?P<base>/r|/gerrit)?(?:/c/(?P<change_project>{_PROJECT})/\+/(?P<number>\d+)(?:/.*)?"
    rf'|/q/(?P<before>(?:.*\s)?)(?:project|repo):"?(?P<search_project>{_PROJECT})"?(?P<after>\s.*)?'
    rf"|(?:/admin/repos)?/(?!c/|q/)(?P<project>{_PROJECT})(?:,\w+)?/?)"
)
_GITHUB_DISCUSSION = re.compile(rf"/{github.REPO}/discussions\b.*")
_GITHUB_ORDER = re.compile(r"\bsort:\S+\s*")
_GITHUB_HOST = re.compile(r"(?:www\.|api\.)?github\.(?!io$).+|.+\.ghe\.com")
_PONY_PAGE = re.compile(r"(?P<base>.*?)/(?:list(?:\.html)?|api/plain(?:\.lua)?)")
_PONY_THREAD = re.compile(r"/thread(?:\.html)?/(?P<id>\w{20,}(?:@.*)?)")
_PONY_HEADER = re.compile(r"&(header_\w+)=((?:(?!&header_).)*)")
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
    server: str | None
    """As the user named it."""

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
        service = service or _service_of(remote[1]) or "github"
        text = f"https://{remote[1]}/{text[remote.end() :]}"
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
    service = service or _service_of(urlsplit(server or "").hostname or "")
    if service in (None, "github", "actions") and (match := _GITHUB_NAME.fullmatch(text)):
        kind = ActionsRuns if service == "actions" else GitHubRepository
        return kind(server or github.DEFAULT_SERVER, _repo(match), bool(server), _number(match))
    if service == "gitlab" and re.fullmatch(_PROJECT, text):
        return GitLabProject(server or gitlab.DEFAULT_SERVER, text, bool(server))
    if service == "gerrit" and re.fullmatch(_PROJECT, text):
        if server is None:
            raise FlakymineError("name Gerrit's server, or give the URL of the project")
        return GerritProject(server, text)
    if service == "jira" and re.fullmatch(r"[\w-]+", text):
        text = text.upper()
    is_key = jira.PROJECT_KEY.fullmatch(text) or is_jira_key(text)
    if (service == "jira" and text) or (service is None and is_key):
        return JiraQuery(server or jira.DEFAULT_SERVER, text, server_is_named=bool(server))
    raise FlakymineError(
        f"cannot tell what {text!r} is: give a list address, owner/repo, actions:owner/repo, "
        "jira:KEY, jira:JQL, gerrit:PROJECT, gitlab:PROJECT, mail-archive:ADDRESS or a URL"
    )


def _from_url(text: str, service: str | None, server: str | None) -> Source:
    url = _Url(_split(text), service, server)
    is_elsewhere = server is not None and origin(server) != origin(url.site)
    # GitHub comes last: any two names may be a repository, and would get its token.
    recognisers: dict[str, Callable[[_Url], Source | None]] = {
        "ponymail": _ponymail,
        "mail-archive": _mail_archive,
        "jira": _jira,
        "gitlab": _gitlab,
        "gerrit": _gerrit,
        "actions": _actions,
        "github": _github,
    }
    is_github = service == "github" or _GITHUB_HOST.fullmatch(url.parts.hostname or "")
    names = ["actions", "github"] if is_github and service in (None, "github") else recognisers
    found = (recognisers[name](url) for name in names if service in (None, "github", name))
    source = next(filter(None, found), None)
    if is_elsewhere and not isinstance(source, GitHubRepository | ActionsRuns):
        raise FlakymineError("a URL names its own server: leave the server option out")
    if source is None and service is not None:
        raise FlakymineError(f"that is not a {service} URL that can be downloaded")
    return source or PlainFile(url.parts.geturl())


def _service_of(host: str) -> str | None:
    if "gitlab" in host:
        return "gitlab"
    return "gerrit" if re.search(r"gerrit|\breview\.", host) else None


def _split(text: str) -> SplitResult:
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    # Not quoted, since it may hold a password.
    raise FlakymineError("a URL must be a well-formed http:// or https:// one")


def _is_github(url: _Url) -> bool:
    host = url.parts.hostname or ""
    return bool(
        url.service or (url.server and not _service_of(host)) or _GITHUB_HOST.fullmatch(host)
    )


def _github(url: _Url) -> Source | None:
    if _is_github(url) and _GITHUB_DISCUSSION.fullmatch(url.path):
        raise FlakymineError("only issues and pull requests can be downloaded from GitHub")
    match = _GITHUB_PATH.fullmatch(url.path)
    if not match or not (_is_github(url) or match["number"] or match["api"] == "/api/v3/repos"):
        return None
    # A filtered list of issues must not start a download of the whole repository.
    label = match["label"] or url.field("labels")
    search = _GITHUB_ORDER.sub("", f'label:"{label}"' if label else url.field("q")).strip()
    search = "" if match["number"] else search
    server = url.server or url.site
    return GitHubRepository(server, _repo(match), bool(url.server), _number(match), search or None)


def _actions(url: _Url) -> Source | None:
    path = f"{url.path.rstrip('/')}/actions" if url.service == "actions" else url.path
    match = _ACTIONS_PATH.fullmatch(url.path) or _ACTIONS_PATH.fullmatch(path)
    if not match or not (_is_github(url) or match["number"]):
        return None
    server = url.server or url.site
    return ActionsRuns(server, _repo(match), bool(url.server), _number(match), match["workflow"])


def _gitlab(url: _Url) -> Source | None:
    # A server may be installed under a folder, which only its being named can tell.
    server = url.server or url.site
    path = url.path.removeprefix(urlsplit(server).path).removesuffix(".git")
    match = _GITLAB_PATH.fullmatch(path)
    is_known = "gitlab" in (url.service, _service_of(url.parts.hostname or ""))
    if not match or not (is_known or match["sure"]) or _is_file(url):
        return None
    kind = match["kind"] and match["kind"].replace("work_items", "issues")
    labels = ",".join(parse_qs(url.parts.query).get("label_name[]", ()))
    filters = url.field("search") or None, labels or None
    return GitLabProject(server, match["project"], bool(url.server), kind, _number(match), *filters)


def _gerrit(url: _Url) -> Source | None:
    # The older pages keep their path in the fragment, and a search has + for a space.
    fragment = url.parts.fragment if url.parts.fragment.startswith("/") else ""
    path = url.parts.path.rstrip("/").removesuffix(".git") + fragment
    match = _GERRIT_PATH.fullmatch(unquote(path.replace("+", " ") if "/q/" in path else path))
    is_known = "gerrit" in (url.service, _service_of(url.parts.hostname or ""))
    if not match or not (is_known or match["number"]) or _is_file(url):
        return None
    project = match["change_project"] or match["search_project"] or match["project"]
    search = " ".join(f"{match['before'] or ''}{match['after'] or ''}".split())
    return GerritProject(url.site + (match["base"] or ""), project, _number(match), search or None)


def _is_file(url: _Url) -> bool:
    return url.service is None and ARCHIVE_NAME.search(url.path) is not None


def _repo(match: re.Match[str]) -> str:
    return match["repo"].removesuffix(".git")


def _number(match: re.Match[str]) -> int | None:
    return int(match["number"]) if match["number"] else None


def _ponymail(url: _Url) -> Source | None:
    if thread := _PONY_THREAD.fullmatch(url.path):
        return PonyMailThread(url.site, thread["id"])
    page = _PONY_PAGE.fullmatch(url.path)
    # The page's query is ADDRESS[:WHEN[:SEARCH]], and then the form's other fields.
    query = unquote(url.parts.query)
    address, _, rest = (url.field("list") or _PONY_HEADER.sub("", query)).partition(":")
    if not (page and re.fullmatch(_ADDRESS, address)):
        return None
    search, headers = rest.partition(":")[2] or None, tuple(_PONY_HEADER.findall(query))
    return PonyMailList(url.site + page["base"], address.lower(), search, headers)


def _mail_archive(url: _Url) -> Source | None:
    if url.path == "/search" and re.fullmatch(_ADDRESS, url.field("l")):
        return MailArchiveList(url.site, url.field("l").lower(), url.field("q") or None)
    match = _MAIL_ARCHIVE_PATH.fullmatch(url.path)
    on_site = url.service or (url.parts.hostname or "").endswith("mail-archive.com")
    # Elsewhere, /dev@example.org.mbox is a file.
    if match and (on_site or url.path.count("/") > 1):
        return MailArchiveList(url.site, match["address"].lower(), number=_number(match))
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
    server = url.site if is_cloud else url.site + match["base"]
    return JiraQuery(server, selection, server_is_named=bool(url.server))


def narrowed(
    source: Source,
    *,
    dated: bool,
    search: str | None,
    all_timelines: bool,
    artifacts: str | None = None,
) -> Source:
    """Apply the options, refusing those that would do nothing for this source."""
    if all_timelines:
        if not isinstance(source, GitHubRepository):
            raise FlakymineError("only GitHub has timelines")
        source = replace(source, all_timelines=True)
    if artifacts is not None:
        if not isinstance(source, ActionsRuns):
            raise FlakymineError("only the source actions:owner/repo has artifacts")
        source = replace(source, artifacts=artifacts)
    is_numbered = getattr(source, "number", None) is not None
    if is_numbered or isinstance(source, PlainFile | PonyMailThread):
        if dated or search is not None:
            raise FlakymineError(
                "a single file, mail, thread or run takes no since, until or search"
            )
        return source
    if search is None:
        return source
    if not search.strip():
        raise FlakymineError("the search is empty")
    if isinstance(source, ActionsRuns):
        raise FlakymineError("runs cannot be searched: give the URL of one workflow")
    if source.search:
        raise FlakymineError("the URL holds a search already: give only one of the two")
    return replace(source, search=search.strip())
