import re

import pytest

import flakymine as fm
from tests.download.services.github import GitHub, time
from tests.download.services.server import Reply, path_ends

PROJECT = "/api/v4/projects/acme/tools/widget"


class GitLab:
    """Pages as GitHub does."""

    page, page_size, deepest_page = GitHub.page, 3, 10

    def __init__(self):
        self.threads = {"issues": [], "merge_requests": []}
        self.notes = {}
        self.project = {"path_with_namespace": "acme/tools/widget", "default_branch": "develop"}

    def open(self, kind, day, title="Oil the gears", **more):
        number = len(self.threads[kind]) + 1
        self.threads[kind].append(
            {
                "iid": number,
                "web_url": f"https://code.example.org/acme/tools/widget/-/{kind}/{number}",
                "title": title,
                "author": {"username": "ada"},
                "state": "opened",
                "created_at": time(day),
                "updated_at": time(day),
                **({"target_branch": "develop"} if kind == "merge_requests" else {}),
                **more,
            }
        )

    def note(self, number, body):
        """Leaves the issue's time as it was."""
        notes, issue = (
            self.notes.setdefault(f"issues/{number}", []),
            self.threads["issues"][number - 1],
        )
        notes.append({"id": len(notes) + 1, "body": body, "created_at": issue["updated_at"]})
        issue["user_notes_count"] = len(notes)

    def __call__(self, request):
        match = re.fullmatch(rf"{PROJECT}(?:/(\w+))?(/\d+)?(?:/(\w+))?", request.path)
        if not match:
            return Reply({"message": "404 Project Not Found"}, 404)
        kind, number, part = match.groups()
        if number:
            return self.page(request, self.notes.get(kind + number, []) if part == "notes" else [])
        if not kind:
            return Reply(self.project)
        query = request.query
        found = [
            thread
            for thread in self.threads[kind]
            if thread["updated_at"] >= query["updated_after"]
            and thread["created_at"] <= query.get("created_before", "9")
            and query.get("search", "") in thread["title"]
            and query.get("iids[]") in (None, str(thread["iid"]))
        ]
        return self.page(request, sorted(found, key=lambda thread: thread["updated_at"]))


@pytest.fixture
def gitlab():
    gitlab = GitLab()
    gitlab.open("issues", "2024-01-01", "test_spin is flaky")
    for day in range(2, 8):
        gitlab.open("issues", f"2024-01-0{day}")
    merged = {"state": "merged", "merged_at": time("2024-02-01"), "description": "Closes #1"}
    gitlab.open("merge_requests", "2024-02-01", "Fix flaky test_spin", **merged)
    return gitlab


@pytest.fixture
def server(serve, gitlab):
    return serve(gitlab)


@pytest.fixture
def fetch(server, folder):
    return lambda **more: fm.fetch("gitlab:acme/tools/widget", folder, server=server.url, **more)


def names(download):
    return [path.stem for path in download.written]


def test_what_is_fetched_is_mined(gitlab, fetch, folder):
    for number in range(5):
        gitlab.note(1, f"Note {number}")
    assert len(fetch().written) == 8
    study = fm.mine(folder, workers=1)
    assert study.problems.empty
    assert (study.messages.action == "commented").sum() == 5
    assert study.incidents[["test", "status"]].values.tolist() == [["test_spin", "fixed"]]


def test_only_what_has_changed_comes_again(gitlab, fetch):
    fetch()
    again = fetch()
    assert (again.written, again.requests) == ((), 3)
    gitlab.note(7, "One more thing.")
    assert names(fetch()) == ["issue-7"]


def test_a_search_and_a_period_can_be_widened(fetch):
    assert names(fetch(search="flaky", until="2024-01")) == ["issue-1"]
    assert names(fetch(search="flaky")) == ["merge_request-1"]
    assert len(fetch().written) == 6


def test_notes_that_need_a_login_stop_the_run_and_come_with_one(server, fetch, monkeypatch):
    def is_anonymous(request):
        return path_ends("/notes")(request) and "Authorization" not in request.headers

    server.service.note(1, "Again.")
    server.fail(Reply({"message": "401 Unauthorized"}, 401), when=is_anonymous, times=99)
    assert "check GITLAB_TOKEN" in fetch().incomplete[0]
    monkeypatch.setenv("GITLAB_TOKEN", "s3cret")
    download = fetch()
    assert (len(download.written), download.incomplete) == (8, ())


def test_a_pasted_url_gets_its_thread_and_no_token(server, folder, monkeypatch):
    monkeypatch.setenv("GITLAB_TOKEN", "s3cret")
    download = fm.fetch(f"{server.url}/acme/tools/widget/-/merge_requests/1", folder)
    assert names(download) == ["merge_request-1"]
    assert not any("Authorization" in request.headers for request in server.requests)


def test_a_list_that_is_turned_off_or_fails_spares_the_other(gitlab, server, fetch):
    server.fail(Reply(status=403), when=path_ends("/issues"), times=99)
    download = fetch()
    assert (names(download), len(download.incomplete)) == (["merge_request-1"], 1)
    gitlab.project["issues_enabled"] = False
    assert fetch().incomplete == ()


def test_an_unknown_project_is_an_error(server, folder):
    with pytest.raises(fm.FlakymineError, match="no project acme/wigdet"):
        fm.fetch("gitlab:acme/wigdet", folder, server=server.url)
