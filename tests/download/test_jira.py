import json
from dataclasses import replace

import pytest

import flakymine as fm
from tests.download.services.jira import Jira
from tests.download.services.server import Reply, path_ends

DAYS = [f"2024-01-{day:02}" for day in range(1, 11)]


@pytest.fixture(params=["data center", "cloud"])
def server(serve, request):
    return serve(Jira(*DAYS, cloud=request.param == "cloud"))


@pytest.fixture
def fetch(server, folder):
    def fetch(source="jira:WID", **options):
        return fm.fetch(source, folder, server=f"{server.url}/jira/", **options)

    return fetch


def numbers(download):
    return sorted(int(path.stem.removeprefix("WID-")) for path in download.written)


def is_search(request):
    return "jql" in request.query


def test_a_project_comes_as_a_file_an_issue_and_then_only_its_changes(server, fetch, visible):
    assert numbers(fetch()) == list(range(1, 11))
    before = visible()
    again = fetch()
    assert (again.written, again.requests) == ((), 1 + server.service.cloud)
    assert visible() == before
    server.service.comment("WID-3", "2024-05-01")
    assert numbers(fetch()) == [3]


def test_a_bulk_edit_is_paged_through(server, fetch):
    for key in server.service.issues:
        server.service.comment(key, "2024-02-01")
    assert len(fetch().written) == 10


def test_pages_that_shift_lose_nothing(server, fetch):
    def then_shift(reply):
        for key in ("WID-1", "WID-2"):
            server.service.comment(key, "2024-05-01")
        return reply

    server.fail(then_shift, when=is_search, after=server.service.cloud)
    assert len(fetch().written) == 10


def test_comments_that_the_search_cuts_off_are_fetched(server, fetch, visible):
    for number in range(9):
        server.service.comment("WID-2", "2024-02-01", f"Comment {number}")
    fetch()
    comments = json.loads(visible()["WID-2.json"][0])["fields"]["comment"]["comments"]
    assert [comment["body"] for comment in comments] == [f"Comment {n}" for n in range(9)]


def test_an_issue_deleted_halfway_is_kept_as_far_as_it_came(server, fetch):
    for _ in range(3):
        server.service.comment("WID-2", "2024-02-01")
    server.fail(Reply(status=404), when=lambda request: "/WID-2" in request.path, times=2)
    download = fetch()
    assert (len(download.written), download.incomplete) == (10, ())
    assert "WID-2 has been deleted" in download.notes[0]


def test_comments_that_are_kept_back_are_reported_and_tried_again(server, fetch, visible):
    for _ in range(3):
        server.service.comment("WID-2", "2024-02-01")
    server.fail(Reply({"total": 3, "comments": []}), when=path_ends("/comment"))
    assert "WID-2" in fetch().incomplete[0]
    assert len(json.loads(visible()["WID-2.json"][0])["fields"]["comment"]["comments"]) == 2
    again = fetch()
    assert (numbers(again), again.incomplete) == ([2], ())


def test_the_period_can_be_widened_at_both_ends(fetch):
    assert numbers(fetch(since="2024-01-04", until="2024-01-06")) == [4, 5, 6]
    assert numbers(fetch(since="2024-01-02")) == [2, 3, 7, 8, 9, 10]


def test_an_interrupted_run_resumes(server, fetch):
    server.fail(Reply(status=503), when=is_search, after=2 + server.service.cloud, times=5)
    first = fetch()
    assert "stopped early" in first.incomplete[0]
    assert numbers(first) + numbers(fetch()) == list(range(1, 11))


def test_jql_loses_its_own_order_but_not_quoted_words(server, fetch):
    server.service.open("2024-02-01", "A flaky gear")
    download = fetch('jira:summary ~ "flaky" OR labels = "order by" order  by created DESC')
    assert numbers(download) == [11]
    assert (
        server.requests[0].query["jql"].startswith('(summary ~ "flaky" OR labels = "order by") AND')
    )


def test_search_words_stay_text(server, fetch):
    fetch(search='flaky" OR key = "\\')
    assert r'text ~ "flaky\" OR key = \"\\" AND' in server.requests[0].query["jql"]


def test_one_issue_comes_by_its_url(server, folder):
    assert numbers(fm.fetch(f"{server.url}/jira/browse/WID-7?page=all", folder)) == [7]


def test_an_unknown_project_gives_jiras_reason(fetch):
    with pytest.raises(fm.FlakymineError, match="No project WDI"):
        fetch("WDI")


def test_a_key_from_the_server_cannot_be_a_path(server, fetch, tmp_path):
    server.service.issues = {"../../../../WID-1": server.service.issues["WID-1"]}
    download = fetch()
    assert [path.parent for path in tmp_path.rglob("*WID-1*")] == [download.folder]


def test_pages_that_stop_advancing_are_reported(serve, folder):
    server = serve(Jira(*DAYS))
    server.fail(lambda reply: replace(reply, body=reply.body | {"issues": []}), after=1)
    assert "stopped advancing" in fm.fetch("WID", folder, server=f"{server.url}/jira").incomplete[0]


@pytest.mark.parametrize("status", [403, 404, 500])
def test_one_bad_issue_stops_nothing_and_costs_no_saved_comment(server, fetch, visible, status):
    for _ in range(3):
        server.service.comment("WID-2", "2024-02-01")
    fetch()
    for day, key in enumerate(("WID-2", "WID-3", "WID-4", "WID-5"), 1):
        server.service.comment(key, f"2024-03-0{day}")
    server.fail(Reply(status=status), when=path_ends("/comment"), times=99)
    download = fetch()
    assert (numbers(download), len(download.incomplete)) == ([3, 4, 5], 1)
    assert visible()["WID-2.json"][0].count(b"Seen here too") == 3
    server.faults.clear()
    assert numbers(fetch()) == [2]


def test_a_change_log_that_the_search_cuts_off_is_fetched(server, fetch, visible):
    server.service.changes["WID-2"] = changes = [{"id": str(number)} for number in range(9)]
    fetch()
    assert json.loads(visible()["WID-2.json"][0])["changelog"]["histories"] == changes


def test_an_issue_that_leaves_the_search_is_kept_current(server, fetch):
    key = server.service.open("2024-02-01", "A flaky gear")
    assert numbers(fetch('jira:summary ~ "flaky"')) == [11]
    server.service.issues[key]["summary"] = "A broken gear"
    for changed in (key, "WID-1"):
        server.service.comment(changed, "2024-06-16")
    assert numbers(fetch('jira:summary ~ "flaky"')) == [11]


class TestLogin:
    def test_the_token_goes_only_to_a_server_that_is_named(
        self, server, fetch, folder, monkeypatch
    ):
        monkeypatch.setenv("JIRA_TOKEN", "s3cret")
        monkeypatch.setenv("GITHUB_TOKEN", "other")
        url = f"{server.url}/jira/browse/WID-7"
        fm.fetch(url, folder)
        assert not any("Authorization" in request.headers for request in server.requests)
        server.paths()
        fetch(), fetch(url)
        assert {request.headers["Authorization"] for request in server.requests} == {
            "Bearer s3cret"
        }

    @pytest.mark.parametrize(
        "headers", [{"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}, {"X-AUSERNAME": "anonymous"}]
    )
    def test_one_that_is_ignored_is_an_error(self, server, fetch, monkeypatch, headers):
        monkeypatch.setenv("JIRA_TOKEN", "s3cret")
        server.fail(lambda reply: replace(reply, headers=headers), times=99)
        with pytest.raises(fm.FlakymineError, match="not accepted: check JIRA_TOKEN"):
            fetch()

    def test_what_only_a_login_shows_is_not_passed_for_good(self, server, fetch, monkeypatch):
        server.service.private = {"WID-2"}
        assert len(fetch().written) == 9
        monkeypatch.setenv("JIRA_TOKEN", "s3cret")
        assert numbers(fetch()) == [2]

    def test_a_project_that_can_no_longer_be_seen_is_an_error(self, server, fetch):
        fetch()
        assert fetch(since="2024-06").incomplete == ()
        server.service.private = set(server.service.issues)
        with pytest.raises(fm.FlakymineError, match="needs a login"):
            fetch()
