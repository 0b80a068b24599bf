"""Recognising a source makes no request, so the real services' names can be used here."""

import pytest

from flakymine import FlakymineError
from flakymine.download.gerrit import GerritProject
from flakymine.download.github import ActionsRuns, GitHubRepository
from flakymine.download.github.api import api_root
from flakymine.download.gitlab import GitLabProject
from flakymine.download.jira import JiraQuery
from flakymine.download.mail_archive import MailArchiveList
from flakymine.download.plain import PlainFile
from flakymine.download.ponymail import PonyMailList, PonyMailThread
from flakymine.download.sources import narrowed, parse_source

LIST = "dev@widget.apache.org"
PONY = "https://lists.apache.org"
GITHUB = "https://github.com"
API = "https://api.github.com"
CORP = "https://code.example.org"
ARCHIVE = "https://www.mail-archive.com"
JIRA = "https://issues.apache.org/jira"
CLOUD = "https://acme.atlassian.net"
GITLAB = "https://gitlab.com"
REVIEW = "https://review.example.org"


def runs(server=GITHUB, **more):
    return ActionsRuns(server, "acme/widget", False, **more)


def repository(server=GITHUB, number=None, search=None):
    return GitHubRepository(server, "acme/widget", False, number, search)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f" <{LIST.upper()}>\n", PonyMailList(PONY, LIST)),
        (f"mailto:{LIST}", PonyMailList(PONY, LIST)),
        (f"lists.apache.org/list.html?{LIST}", PonyMailList(PONY, LIST)),
        (f"{PONY}/list?{LIST}:lte=1M:flaky%20test", PonyMailList(PONY, LIST, "flaky test")),
        (f"{CORP}/pony/api/plain?list={LIST}", PonyMailList(f"{CORP}/pony", LIST)),
        (f"{PONY}/thread/{'k7' * 16}", PonyMailThread(PONY, "k7" * 16)),
        (
            f"{PONY}/list?{LIST}:lte=1M:gear&header_from=ada&header_subject=R&D",
            PonyMailList(PONY, LIST, "gear", (("header_from", "ada"), ("header_subject", "R&D"))),
        ),
        ("actions:acme/widget", runs()),
        (f"actions:{CORP}/acme/widget", runs(CORP)),
        (f"{GITHUB}/acme/widget/actions", runs()),
        (f"github:{CORP}/acme/widget/actions", runs(CORP)),
        (f"{GITHUB}/acme/widget/actions/runs/7/job/8", runs(number=7)),
        (f"{GITHUB}/acme/widget/actions/workflows/ci.yml", runs(workflow="ci.yml")),
        ("gitlab:acme/tools/widget", GitLabProject(GITLAB, "acme/tools/widget")),
        ("git@gitlab.com:acme/widget.git", GitLabProject(GITLAB, "acme/widget")),
        (
            f"{GITLAB}/acme/widget/issues/3",
            GitLabProject(GITLAB, "acme/widget", False, "issues", 3),
        ),
        (
            f"{CORP}/a/b/c/-/merge_requests/3/diffs",
            GitLabProject(CORP, "a/b/c", False, "merge_requests", 3),
        ),
        (
            f"{GITLAB}/a/b/-/issues/?label_name[]=flaky&search=gear",
            GitLabProject(GITLAB, "a/b", False, "issues", None, "gear", "flaky"),
        ),
        (f"gerrit:{CORP}/acme/widget", GerritProject(CORP, "acme/widget")),
        (f"{REVIEW}/admin/repos/acme/widget,general", GerritProject(REVIEW, "acme/widget")),
        (f"{CORP}/r/c/acme/widget/+/41/2", GerritProject(f"{CORP}/r", "acme/widget", 41)),
        (f"{REVIEW}/#/c/widget/+/41/", GerritProject(REVIEW, "widget", 41)),
        (
            f"{REVIEW}/q/is:open+project:a/b+gear",
            GerritProject(REVIEW, "a/b", None, "is:open gear"),
        ),
        ("acme/widget", repository()),
        ("acme/widget#12", repository(number=12)),
        ("acme/widget/pull/12", repository(number=12)),
        (f"{GITHUB}/acme/widget/issues?q=flaky+sort%3Aupdated-desc", repository(search="flaky")),
        (f"{GITHUB}/acme/widget/labels/flaky%20test", repository(search='label:"flaky test"')),
        (f"{JIRA}/browse/WID-7?jql=project%3DGEAR", JiraQuery(JIRA, "WID-7")),
        ("github.com/acme/widget/", repository()),
        ("git@github.com:acme/widget.git", repository()),
        (f"{GITHUB}/acme/widget.git", repository()),
        (f"{GITHUB}/acme/widget/issues", repository()),
        (f"{GITHUB}/acme/widget/tree/main/src", repository()),
        (f"{GITHUB}/acme/widget/issues/12#issuecomment-3", repository(number=12)),
        (f"{API}/repos/acme/widget/pulls/12", repository(API, 12)),
        (f"{API}/repos/acme/widget", repository(API)),
        (f"{CORP}/acme/widget/pull/12", repository(CORP, 12)),
        (f"{CORP}/api/v3/repos/acme/widget", repository(CORP)),
        (f"github:{CORP}/acme/widget", repository(CORP)),
        (f"mail-archive:{LIST}", MailArchiveList(ARCHIVE, LIST)),
        (f"{ARCHIVE}/{LIST}", MailArchiveList(ARCHIVE, LIST)),
        (f"{ARCHIVE}/{LIST.replace('@', '%40')}/maillist.html", MailArchiveList(ARCHIVE, LIST)),
        (f"{ARCHIVE}/{LIST}/msg00012.html", MailArchiveList(ARCHIVE, LIST, number=12)),
        (f"{ARCHIVE}/search?l={LIST}&q=flaky+test", MailArchiveList(ARCHIVE, LIST, "flaky test")),
        ("WID", JiraQuery(JIRA, "WID")),
        ("jira:wid-7", JiraQuery(JIRA, "WID-7")),
        ("jira: created > -7d", JiraQuery(JIRA, "created > -7d")),
        ("jira:text ~ <gear>", JiraQuery(JIRA, "text ~ <gear>")),
        (f"{JIRA}/projects/WID/summary", JiraQuery(JIRA, "WID")),
        (f"{JIRA}/projects/WID/issues/WID-7", JiraQuery(JIRA, "WID-7")),
        (f"{JIRA}/issues/?jql=labels%3Dflaky", JiraQuery(JIRA, "labels=flaky")),
        (f"{CLOUD}/jira/software/c/projects/WID/boards/1", JiraQuery(CLOUD, "WID")),
    ],
)
def test_a_source_is_recognised_as_people_write_it(text, expected):
    assert parse_source(text, None) == expected


@pytest.mark.parametrize(
    "url",
    [
        f"{CORP}/archives/dev.mbox",
        f"{CORP}/{LIST}.mbox",
        f"{GITLAB}/acme/widget/-/raw/main/dev.mbox",
        f"{REVIEW}/dumps/changes.json.gz",
        f"{CORP}/projects/WID/dev.mbox.gz",
        f"{PONY}/api/mbox.lua?list={LIST}&d=2024-01",
        f"{GITHUB}/acme/widget/releases/download/v1/dev.mbox",
    ],
)
def test_any_other_url_is_a_file(url):
    assert parse_source(url, None) == PlainFile(url)


@pytest.mark.parametrize(
    ("text", "server", "message"),
    [
        ("", None, "cannot tell"),
        ("widget", None, "cannot tell"),
        ("acme/..", None, "cannot tell"),
        ("gerrit:widget", None, "server"),
        (f"gerrit:{REVIEW}/q/is:open", None, "not a gerrit URL"),
        ("jira:", None, "cannot tell"),
        ("mail-archive:acme/widget", None, "cannot tell"),
        ("ftp://example.org/dev.mbox", None, "well-formed"),
        ("https://example.org:port/", None, "well-formed"),
        (LIST, "", "well-formed"),
        (f"{CORP}/lists/2024/dev.mbox", JIRA, "names its own server"),
        (f"jira:{CORP}/dashboard", None, "not a jira URL"),
        (f"{ARCHIVE}/search?l=all&q=flaky", None, "within one list"),
        (f"{GITHUB}/acme/widget/discussions/3", None, "issues and pull requests"),
    ],
)
def test_a_bad_source_is_explained(text, server, message):
    with pytest.raises(FlakymineError, match=message):
        parse_source(text, server)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LIST, {"all_timelines": True}, "only GitHub"),
        ("acme/widget", {"artifacts": "*"}, "actions:"),
        ("actions:acme/widget", {"search": "x"}, "one workflow"),
        (LIST, {"search": " "}, "empty"),
        (f"{GITHUB}/acme/widget/labels/ci", {"search": "flaky"}, "a search already"),
        ("acme/widget#1", {"search": "flaky"}, "takes no"),
        (f"{CORP}/dev.mbox", {"dated": True}, "takes no"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(text, options, message):
    defaults = {"dated": False, "search": None, "all_timelines": False}
    with pytest.raises(FlakymineError, match=message):
        narrowed(parse_source(text, None), **defaults | options)


@pytest.mark.parametrize(
    ("server", "root"),
    [
        (GITHUB, "https://api.github.com"),
        ("http://www.github.com", "https://api.github.com"),
        ("https://api.github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://api.acme.ghe.com", "https://api.acme.ghe.com"),
        (CORP, f"{CORP}/api/v3"),
        (f"{CORP}/api/v3", f"{CORP}/api/v3"),
    ],
)
def test_the_api_is_found_from_the_server(server, root):
    assert api_root(server) == root


def test_a_url_may_lie_on_the_named_server():
    assert parse_source(f"{CORP}/list?{LIST}", CORP) == PonyMailList(CORP, LIST)


@pytest.mark.parametrize(
    ("text", "server", "kind"),
    [
        (f"{CORP}/browse/WID", CORP, JiraQuery),
        (f"{CORP}/acme/widget/-/issues", CORP, GitLabProject),
        ("acme/widget", "https://gitlab.example.org", GitLabProject),
        ("acme/widget", REVIEW, GerritProject),
        (f"{CORP}/acme/widget", CORP, GitHubRepository),
    ],
)
def test_a_named_server_of_another_service_is_not_taken_for_github(text, server, kind):
    assert type(parse_source(text, server)) is kind
