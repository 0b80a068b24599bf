import json
from dataclasses import replace

import pytest

import flakymine as fm
from tests.download.services.github import CLOSING_COMMIT, MERGE_COMMIT, GitHub, error, tell_story
from tests.download.services.server import NOW, Reply, path_ends

REPO = "/api/v3/repos/acme/widget"
SPENT = error(
    403,
    "API rate limit exceeded",
    X_RateLimit_Limit=60,
    X_RateLimit_Remaining=0,
    X_RateLimit_Reset=int(NOW) + 1800,
)


@pytest.fixture
def github():
    return GitHub()


@pytest.fixture
def server(serve, github):
    return serve(github)


@pytest.fixture
def fetch(server, folder):
    return lambda **options: fm.fetch("acme/widget", folder, server=server.url, **options)


@pytest.fixture
def saved(visible):
    return lambda: {int(name[:-5]): json.loads(text) for name, (text, _) in visible().items()}


@pytest.fixture
def story(github):
    tell_story(github)


def many(github, count, *, pull=False):
    """A thread a day from the first of January, each with a comment."""
    for day in range(1, count + 1):
        github.comment(github.open(f"2024-01-{day:02}", pull=pull), f"2024-01-{day:02}")


def kinds(record):
    return [event["event"] for event in record["events"]]


def test_lists_do_the_work_and_only_threads_about_tests_cost_a_request(server, fetch, saved, story):
    assert fetch().incomplete == ()
    lists = ["", "/issues", "/pulls", "/issues/comments", "/pulls/comments"]
    timelines = ["/issues/1/timeline", "/issues/2/timeline"]
    assert server.paths() == [REPO + path for path in lists + timelines]
    threads = saved()
    assert threads[1]["events"][-1]["commit_id"] == CLOSING_COMMIT
    assert kinds(threads[2]) == ["reviewed", "merged"]
    assert [comment["body"] for comment in threads[2]["comments"]] == ["Rename this."]
    assert kinds(threads[3]) == ["commented"]
    assert threads[4]["pull"]["merge_commit_sha"] == MERGE_COMMIT


@pytest.mark.parametrize(
    "text",
    ["Travis had a hiccup.", "@bors retry", "这个测试不稳定", "The test fails now and then."],
)
def test_whatever_could_be_labelled_gets_its_timeline(github, fetch, saved, story, text):
    github.comment(4, "2024-03-01", text)
    fetch()
    assert "merged" in kinds(saved()[4])


def test_all_timelines_adds_the_missing_ones(server, fetch, saved, story):
    fetch()
    server.paths()
    fetch(all_timelines=True)
    timelines = [path for path in server.paths() if path.endswith("timeline")]
    assert timelines == [f"{REPO}/issues/{number}/timeline" for number in (3, 4)]
    assert kinds(saved()[4]) == ["merged"]


def test_an_idle_repository_is_asked_with_etags_and_nothing_is_touched(
    server, fetch, visible, story
):
    fetch()
    before = visible()
    assert fetch().written == ()
    server.paths()
    download = fetch()
    assert (download.written, download.unchanged, download.requests) == ((), 4, 4)
    assert all("If-None-Match" in request.headers for request in server.requests[1:])
    assert visible() == before


def test_new_and_edited_comments_change_only_their_threads(github, fetch, saved, story):
    fetch(), fetch()
    github.comment(4, "2024-06-01", "Unrelated failure, please re-run.")
    github.comments[1].update(body="Thanks!", updated_at="2024-06-02T10:00:00Z")
    assert [path.stem for path in fetch().written] == ["3", "4"]
    assert [event["body"] for event in saved()[3]["events"]] == ["Thanks!"]
    assert kinds(saved()[4]) == ["commented", "merged"]


def test_a_change_that_the_lists_show_late_is_still_found(github, fetch, saved):
    for minute in (50, 51, 52):
        github.open(f"2024-06-15T11:{minute}:00Z")
    fetch()
    late = github.open("2024-06-15T11:30:00Z")
    fetch()
    assert late in saved()


def test_a_list_deeper_than_the_page_limit_is_read_whole(github, fetch, saved):
    github.page_size, github.deepest_page = 4, 2
    many(github, 20, pull=True)
    assert fetch().incomplete == ()
    assert [(record["type"], kinds(record)) for record in saved().values()] == [
        ("pull", ["commented"])
    ] * 20


def test_pages_that_shift_lose_nothing(github, server, fetch, saved):
    github.page_size = 5
    many(github, 12)

    def then_shift(reply):
        reply = replace(reply, body=json.dumps(reply.body).encode())
        github.touch(1, "2024-05-01")
        github.touch(2, "2024-05-02")
        return reply

    server.fail(then_shift, when=path_ends("/issues"))
    fetch()
    assert sorted(saved()) == list(range(1, 13))
    assert saved()[1]["issue"]["updated_at"].startswith("2024-05-01")


def test_many_changes_in_one_second_are_read_by_following_links(github, fetch, saved):
    github.page_size = 3
    for _ in range(10):
        github.open("2024-01-01")
    fetch()
    assert len(saved()) == 10


def test_a_page_that_stays_out_of_reach_is_reported(github, fetch):
    github.page_size, github.deepest_page = 3, 2
    number = github.open("2024-01-01")
    for _ in range(10):
        github.comment(number, "2024-01-02")
    assert "HTTP 422" in fetch().incomplete[0]


def test_widening_since_asks_only_for_the_older_part(github, server, fetch, saved):
    github.page_size = 6
    many(github, 30, pull=True)
    first = fetch(since="2024-01-05")
    assert sorted(saved()) == list(range(5, 31))
    second = fetch(since="2024-01")
    assert [path.stem for path in second.written] == ["1", "2", "3", "4"]
    assert second.requests < first.requests / 2
    assert all(record["type"] == "pull" for record in saved().values())


def test_until_picks_threads_by_opening_and_can_be_widened(github, fetch, saved, story):
    github.comment(1, "2024-05-01")
    fetch(until="2024-01"), fetch(until="2024-01")
    assert sorted(saved()) == [1, 2]
    assert kinds(saved()[1]).count("commented") == 2
    assert [path.stem for path in fetch().written] == ["3", "4"]
    assert kinds(saved()[3]) == ["commented"]


def test_an_old_thread_about_tests_comes_whole(github, fetch, saved, story):
    github.comment(2, "2024-05-01")
    fetch(since="2024-04")
    assert [len(record["comments"]) for record in saved().values()] == [1]


def test_a_thread_opened_during_the_download_is_not_left_half(github, server, fetch, saved, story):
    def then_open(reply):
        github.comment(github.open("2024-04-01", pull=True), "2024-04-01", inline=True)
        return reply

    server.fail(then_open, when=path_ends("/issues"))
    fetch()
    assert (saved()[5]["type"], len(saved()[5]["comments"])) == ("pull", 1)


@pytest.mark.parametrize("allowance", [4, 5, 9])
def test_runs_cut_short_by_the_limit_add_up_to_one_whole_run(
    github, server, fetch, saved, story, tmp_path, allowance
):
    github.page_size = 6
    many(github, 10, pull=True)
    whole = fm.fetch("acme/widget", tmp_path / "whole", server=server.url)
    for _ in range(20):
        server.faults.clear()
        # The lists' first pages are asked for on every run, and an unchanged one is free.
        server.fail(SPENT, after=allowance + 3, times=99)
        download = fetch(max_wait=0)
        if not download.incomplete:
            break
        assert "the limit is 60 requests" in download.incomplete[0]
    assert download.incomplete == ()
    assert saved() == {int(path.stem): json.loads(path.read_bytes()) for path in whole.written}


def test_a_rename_is_followed_and_leaves_one_project(github, fetch, story):
    first = fetch()
    github.former_name, github.name = "acme/widget", "acme/gadget"
    github.open("2024-05-01")
    for issue in github.issues.values():
        issue["html_url"] = issue["html_url"].replace("widget", "gadget")
    download = fetch()
    assert download.folder == first.folder
    assert {message.repo for message in fm.read(first.folder)} == {"acme/gadget"}
    assert "is now acme/gadget" in download.notes[0]


def test_a_deleted_thread_is_noted_and_not_asked_for_again(server, fetch, story):
    server.fail(error(410, "This issue was deleted"), when=path_ends("/1/timeline"))
    download = fetch()
    assert (download.incomplete, download.notes) == (
        (),
        ("#1 has been deleted or hidden (HTTP 410)",),
    )
    assert fetch().requests == 4


def test_pull_requests_come_when_issues_are_turned_off(github, fetch, saved, story):
    github.has_issues = False
    del github.issues[1], github.issues[3]
    github.comments.clear()
    assert "turned off" in fetch().notes[0]
    assert {number: kinds(record) for number, record in saved().items()} == {
        2: ["reviewed", "merged"],
        4: [],
    }
    github.comment(2, "2024-05-01")
    assert [path.stem for path in fetch().written] == ["2"]


def test_an_unknown_repository_is_one_clear_error(server, folder):
    with pytest.raises(fm.FlakymineError, match="no repository acme/wigdet, or it is private"):
        fm.fetch("acme/wigdet", folder, server=server.url)


@pytest.mark.parametrize("body", [{"message": "Hello"}, [{"number": "../../x"}], [None]])
def test_an_answer_of_another_shape_is_one_clear_error(server, fetch, body):
    server.fail(Reply(body), when=path_ends("/issues"))
    with pytest.raises(fm.FlakymineError, match="unexpected answer"):
        fetch()


def test_a_comment_that_names_no_thread_is_not_dropped_in_silence(github, fetch, story):
    github.inline_comments[0]["html_url"] = ""
    assert "unexpected answer" in fetch().incomplete[0]


@pytest.mark.parametrize("status", [403, 404, 451, 502])
def test_one_bad_thread_is_reported_and_tried_again(server, fetch, saved, story, status):
    server.fail(error(status, "No"), when=path_ends("/1/timeline"), times=99)
    for _ in range(2):
        (line,) = fetch().incomplete
        assert line.startswith("#1 could not be downloaded")
        assert kinds(saved()[2]) == ["reviewed", "merged"]
    server.faults.clear()
    assert [path.stem for path in fetch().written] == ["1"]


def test_many_bad_threads_cannot_use_up_every_run(github, server, fetch, saved):
    for _ in range(12):
        github.close(github.open("2024-01-01", "A flaky test"), "2024-01-02")
    is_bad = lambda request: "timeline" in request.path and "/12/" not in request.path  # noqa: E731
    server.fail(error(403, "No"), when=is_bad, times=99)
    assert "in a row" in fetch().incomplete[-1]
    fetch()
    assert kinds(saved()[12]) == ["closed"]


def test_a_list_that_fails_spares_the_others(server, fetch, saved, story):
    server.fail(error(403, "No"), when=path_ends("/pulls/comments"))
    assert "review comments" in fetch().incomplete[0]
    assert (kinds(saved()[2]), len(saved()[2]["comments"])) == (["reviewed", "merged"], 1)


def test_pages_that_are_too_heavy_are_made_smaller(github, server, fetch, saved):
    number = github.open("2024-01-01", "A flaky test")
    for _ in range(130):
        github.comment(number, "2024-01-02")

    def is_heavy(request):
        return request.query.get("per_page") == "100" and request.query.get("page") == "2"

    server.fail(error(502, "Server Error"), when=is_heavy, times=99)
    assert fetch().incomplete == ()
    assert [event["id"] for event in saved()[1]["events"]] == [c["id"] for c in github.comments]


def test_pull_requests_may_be_turned_off(github, fetch):
    github.has_pulls = False
    github.open("2024-01-01")
    assert fetch().incomplete == ()


def test_merge_commits_outlive_the_version_of_the_api(github, server, fetch, saved, story):
    server.fail(error(410, "Retired"), when=lambda r: "X-GitHub-Api-Version" in r.headers, times=99)
    pull = github.pull
    github.pull = lambda issue: {k: v for k, v in pull(issue).items() if k != "merge_commit_sha"}
    assert fetch().incomplete == ()
    assert saved()[4]["events"][-1]["commit_id"] == MERGE_COMMIT


class TestOneThread:
    def test_it_comes_whole_by_its_url(self, github, server, folder, saved, story):
        github.page_size = 1
        url = f"{server.url}/acme/widget/pull/2/files#diff-1"
        fm.fetch(url, folder)
        assert [(kinds(record), len(record["comments"])) for record in saved().values()] == [
            (["reviewed", "merged"], 1)
        ]
        again = fm.fetch(url, folder)
        assert again.written == ()

    def test_a_later_mention_comes_with_the_next_download(
        self, github, server, folder, saved, story
    ):
        fm.fetch("acme/widget#1", folder, server=server.url)
        github.cite(1, by=4)
        fm.fetch("acme/widget#1", folder, server=server.url)
        assert kinds(saved()[1])[-1] == "cross-referenced"

    def test_a_transfer_is_followed(self, server, folder, saved, story):
        for part in ("", "/timeline"):
            moved = Reply(status=301, headers={"Location": f"{REPO}/issues/1{part}"})
            server.fail(moved, when=path_ends(f"/issues/77{part}"))
        fm.fetch("acme/widget#77", folder, server=server.url)
        assert kinds(saved()[77]) == ["commented", "closed"]

    def test_a_deleted_one_is_an_error(self, server, folder):
        server.fail(error(410, "This issue was deleted"), when=path_ends("/issues/9"))
        with pytest.raises(fm.FlakymineError, match="HTTP 410 This issue was deleted"):
            fm.fetch(f"{server.url}/acme/widget/issues/9", folder)


class TestSearch:
    def test_only_the_hits_come_and_they_come_whole(self, fetch, saved, story):
        fetch(search="flaky")
        assert sorted(saved()) == [1, 2]
        assert (kinds(saved()[2]), len(saved()[2]["comments"])) == (["reviewed", "merged"], 1)
        again = fetch(search="flaky")
        assert (again.written, again.requests) == ((), 3)

    def test_a_pull_request_that_cites_a_hit_comes_too(self, github, fetch, saved, story):
        github.cite(1, by=4)
        fetch(search="flaky")
        assert kinds(saved()[4]) == ["merged"]

    def test_a_thread_that_leaves_it_is_kept_current(self, github, fetch, saved, story):
        number = github.open("2024-05-01", "A flaky gear")
        fetch(search="flaky is:open")
        github.close(number, "2024-06-16")
        github.touch(3, "2024-06-16")
        fetch(search="flaky is:open")
        assert {number: kinds(record) for number, record in saved().items()} == {5: ["closed"]}

    def test_alternatives_stay_inside_the_repository(self, server, fetch):
        fetch(search="label:flaky OR label:ci")
        query = server.requests[-1].query
        assert query["q"] == "repo:acme/widget is:pr (label:flaky OR label:ci)"
        assert query["advanced_search"] == "true"

    def test_a_full_download_builds_on_it(self, fetch, story):
        fetch(search="flaky")
        assert [path.stem for path in fetch().written] == ["3", "4"]

    def test_it_gets_past_the_limit_on_hits(self, github, fetch, saved):
        github.page_size, github.search_limit = 4, 8
        many(github, 15)
        fetch(search="gears is:issue")
        assert len(saved()) == 15

    def test_one_that_timed_out_is_reported_and_repeated(self, github, server, fetch, saved):
        many(github, 5)

        def timed_out(reply):
            return Reply({"incomplete_results": True, "items": reply.body["items"][2:]})

        server.fail(timed_out, when=path_ends("/search/issues"))
        assert "timed out" in fetch(search="gears").incomplete[0]
        assert fetch(search="gears").incomplete == ()
        assert len(saved()) == 5

    def test_hits_in_other_repositories_are_left(self, github, fetch, saved, story):
        github.issues[1]["repository_url"] += "-docs"
        fetch(search="flaky")
        assert sorted(saved()) == [2]

    def test_a_qualifier_that_would_break_the_paging_is_refused(self, fetch):
        with pytest.raises(fm.FlakymineError, match="leave updated: out"):
            fetch(search="flaky updated:>2020")


class TestToken:
    @pytest.mark.parametrize("variable", ["GITHUB_TOKEN", "GH_TOKEN"])
    def test_it_is_sent_and_never_saved(
        self, server, fetch, folder, story, monkeypatch, caplog, variable
    ):
        caplog.set_level("DEBUG")
        monkeypatch.setenv(variable, "s3cret\r\n")
        fetch()
        assert {request.headers["Authorization"] for request in server.requests} == {
            "Bearer s3cret"
        }
        assert not any(b"s3cret" in path.read_bytes() for path in folder.rglob("*.json"))
        assert "s3cret" not in caplog.text

    def test_without_one_the_limit_is_stated(self, fetch, caplog):
        fetch()
        assert "60 requests an hour" in caplog.text

    def test_a_pasted_url_does_not_get_it(self, server, folder, story, monkeypatch, caplog):
        monkeypatch.setenv("GITHUB_TOKEN", "s3cret")
        fm.fetch(f"{server.url}/acme/widget/issues/1", folder)
        assert not any("Authorization" in request.headers for request in server.requests)
        assert "unless you name it as the server" in caplog.text

    def test_a_link_to_another_host_is_not_followed(self, serve, server, fetch, story):
        other = serve(GitHub())
        away = {"Link": f'<{other.url}{REPO}/issues>; rel="next"'}
        server.fail(lambda reply: replace(reply, headers=away), when=path_ends("/timeline"))
        assert "another host" in fetch().incomplete[0]
        assert other.requests == []

    def test_a_bad_one_is_named_but_not_shown(self, server, fetch, monkeypatch):
        monkeypatch.setenv("GH_TOKEN", "s3c\nret")
        with pytest.raises(fm.FlakymineError, match=r"^GH_TOKEN holds characters"):
            fetch()
        monkeypatch.setenv("GH_TOKEN", "s3cret")
        server.fail(error(401, "Bad credentials"))
        with pytest.raises(fm.FlakymineError, match="Bad credentials: check GITHUB_TOKEN"):
            fetch()
