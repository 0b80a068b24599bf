import pytest

from flakymine.core.config import load_config
from flakymine.core.records import Message
from flakymine.extract.references import Link, find_links
from flakymine.extract.runs import find_run_urls, pull_request_of, run_of


def links(prose, **fields):
    message = Message(**{"repo": "lantern/lantern", "thread": "1", "thread_kind": "pull"} | fields)
    return list(
        find_links(message, prose, load_config({"repo_aliases": {"old/lamp": "lantern/lantern"}}))
    )


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("Fixes: #12, #13 and #14", [Link("closes", n) for n in ("12", "13", "14")]),
        ("closes https://github.com/old/lamp/issues/12", [Link("closes", "12")]),
        ("Resolves wick/oil#12", [Link("closes", "12", repo="wick/oil")]),
        ("This does not fix #12", [Link("mentions", "12")]),
        ("dupe #12", [Link("duplicates", "12")]),
        ("Resolved by pull request 90", [Link("fixed_by", "90")]),
        ("Should be fixed by GH-12", [Link("may_fix", "12")]),
        ("#12", [Link("may_fix", "12")]),
        ("Addressed by #12", [Link("fixed_by", "12")]),
        ("Takes care of #12", [Link("closes", "12")]),
        ("Folded into #12", [Link("duplicates", "12")]),
        ("#12 seems to work around it", [Link("may_fix", "12")]),
        ("Merged to trunk via 4be91c07d2", [Link("fixed_by", commit="4be91c07d2")]),
        (
            "master: https://github.com/lantern/lantern/commit/4be91c07d2",
            [Link("fixed_by", commit="4be91c07d2")],
        ),
        ("Fixed by [#12|https://github.com/lantern/lantern/pull/12]", [Link("fixed_by", "12")]),
        ("PR: #12", [Link("may_fix", "12")]),
        ("Was this fixed by #12?", [Link("may_fix", "12")]),
        ("Still failing after #12 was merged", [Link("mentions", "12")]),
        ("Is this a duplicate of #12?", [Link("may_duplicate", "12")]),
        ("Closing #12 as a duplicate of this one", [Link("duplicated_by", "12")]),
        ("Also seen on #12", [Link("hit", "12")]),
        ("This reverts commit 4be91c07d2.", [Link("reverts", commit="4be91c07d2")]),
        ("See https://issues.example.org/jira/browse/WICK-7", [Link("mentions", "WICK-7")]),
        ("Fixes #", []),
        ("Build #12 uses UTF-8, SHA-256 and KIP-500", []),
        ("See https://docs.example.org/page#12 and #1", []),
    ],
)
def test_references_and_their_senses(prose, expected):
    assert links(prose) == expected


def test_a_title_names_the_issue_that_it_works_on():
    assert links("", title="[BP-1.2][WICK-7] Await the drain (#30)", action="opened") == [
        Link("closes", "WICK-7"),
        Link("mentions", "30"),
    ]


def test_a_bare_number_in_jira_is_no_thread():
    assert links("Failed in #12", thread="WICK-7", thread_kind="issue") == []


@pytest.mark.parametrize(
    ("url", "pull"),
    [
        ("https://jenkins.example.org/blue/organizations/jenkins/x/detail/PR-56/1/pipeline", "56"),
        ("https://prow.example.org/view/gs/x/pr-logs/pull/lantern_lantern/56/unit/17", "56"),
        ("https://github.com/lantern/lantern/pull/56/checks?check_run_id=3", "56"),
        ("https://github.com/lantern/lantern/actions/runs/123/job/4", None),
        ("https://cirrus-ci.com/task/123", None),
        ("https://dev.azure.com/x/y/_build/results?buildId=5", None),
    ],
)
def test_links_to_runs(url, pull):
    assert find_run_urls(f"See [this run]({url}), or {url}.") == (url,)
    assert pull_request_of(url) == pull


@pytest.mark.parametrize(
    ("run", "page"),
    [
        ("https://ci.example.org/blue/organizations/jenkins/x/detail/main/3", "/pipeline/12"),
        ("https://dev.azure.com/x/y/_build/results?buildId=5", "&view=logs"),
        ("https://buildkite.com/x/y/builds/7", "#0192"),
        ("https://develocity.example.org/s/abc123", "/tests/overview"),
    ],
)
def test_the_pages_of_a_run_are_one_run(run, page):
    assert run_of(run + page) == run_of(run) != run_of(run + "0")


def test_other_links_are_no_runs():
    assert not find_run_urls(
        "https://github.com/lantern/lantern/pull/56 https://cirrus-ci.com/settings/4"
    )


BUG_URL = "https://bugs.launchpad.net/bugs/1234567"


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("recheck bug 1234567", [Link("blames", "bug 1234567")]),
        (f"I think you hit bug(s): {BUG_URL}", [Link("blames", "bug 1234567", url=BUG_URL)]),
        ("The smoke run #88 hit #12", [Link("blames", "12")]),
        ("Looks like another instance of #12", [Link("blames", "12")]),
        ("I have merged this into #12", [Link("duplicates", "12")]),
        ("#12 was fixed by #13", [Link("mentions", "12"), Link("fixed_by", "13")]),
        ("Fixed by !12", [Link("fixed_by", "!12")]),
        (
            "Closes https://git.example.org/wick/oil/can/-/issues/12",
            [Link("closes", "12", repo="wick/oil/can")],
        ),
    ],
)
def test_bugs_blames_and_gitlab(prose, expected):
    assert links(prose) == expected


def test_only_a_closing_trailer_closes_a_bug():
    body = "Wait.\n\nCloses-Bug: #1234567\nRelated-Bug: #7654321\n"
    assert links("", action="opened", body=body) == [
        Link("closes", "bug 1234567"),
        Link("mentions", "bug 7654321"),
    ]
