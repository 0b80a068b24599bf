"""Links to CI runs, and the pull requests that they were made for."""

from __future__ import annotations

import re

MAX_RUN_URLS = 100

URL = re.compile(r"https?://[^\s<>\"'`|\])]{1,1000}")
_RUN = re.compile(
    r"travis-ci\.\w+/.*(?:jobs?|builds?)/\d|cirrus-ci\.com/(?:v1/)?(?:task|build)/"
    r"|circleci\.com/.*\d"
    r"|appveyor\.com/.*(?:build|job)|/actions/runs/\d|github\.com/[^/]+/[^/]+/runs/\d|check_run_id="
    r"|buildkite\.com/.*/builds/\d|/_build/results|/job/.+/(?:\d+|last\w+)(?:[/#?]|$)"
    r"|/blue/organizations/"
    r"|/builders/.+/builds/\d|/-/(?:jobs|pipelines)/\d|prow\.[^/]+/view/|gubernator|/pr-logs/"
    r"|viewLog\.html|/buildConfiguration/|//(?:ge|scans|develocity|gradle-enterprise)\.[^/]+/s/"
    r"|[?&](?:job|build|buildId)=\w|/(?:builds?|jobs|invocations|pipelines)/[\da-f]+(?:[/#?-]|$)"
    r"|//(?:[\w-]+\.)?(?:ci|builds?|jenkins|buildbot|teamcity|concourse|drone"
    r"|treeherder)[.-][^/]+/.*\d"
)
_RUN_ROOT = re.compile(
    r".*?(?:(?:/job/[^/]+|/task|/actions/runs|/detail/[^/]+|/jobs|/builds)/\d+|[?&]buildId=\d+"
    r"|/s/\w+)(?=[/?#&]|$)"
)
# Addresses that a service gives to one run under two names.
_ALIASES = re.compile(r"^api\.(?=cirrus)|(?<=cirrus-ci\.com)/v1|(?<=travis-ci\.(?:org|com))/github")
_PULL_REQUEST = re.compile(
    r"/(?:PR-|pr-logs/pull/(?:[\w.-]+/)?|pull/(?=\d+/checks))(\d+)|[?&]pr=(\d+)"
)


def find_run_urls(text: str) -> tuple[str, ...]:
    """The first link to each CI run in a text."""
    urls = dict.fromkeys(url.rstrip(".,;:!?*_") for url in URL.findall(text)[: 10 * MAX_RUN_URLS])
    first: dict[str, str] = {}
    for url in filter(_RUN.search, urls):
        first.setdefault(run_of(url), url)
    return tuple(first.values())[:MAX_RUN_URLS]


def run_of(url: str) -> str:
    """What the addresses of one run's log, report and artefacts have in common."""
    match = _RUN_ROOT.match(url)
    # A fragment is a line of the log, unless it is the route of a single-page application.
    root = match[0] if match else re.split("#(?![/!])", url)[0]
    return _ALIASES.sub("", root.partition("://")[2].rstrip("/"))


def pull_request_of(run_url: str) -> str | None:
    """The number of the pull request that a run was for, where its address shows it."""
    match = _PULL_REQUEST.search(run_url)
    return (match[1] or match[2]) if match else None
