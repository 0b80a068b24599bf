import re

import pytest

import flakymine as fm
from tests.download.services.github import SITE, GitHub, time
from tests.download.services.server import Reply, path_ends
from tests.readers.files import zipped


def report(has_failed):
    failure = '<failure message="Timed out"/>' if has_failed else ""
    case = f'<testcase classname="gears.SpinTest" name="testSpin">{failure}</testcase>'
    return zipped(
        {"TEST-gears.SpinTest.xml": f'<testsuite name="gears.SpinTest">{case}</testsuite>'}
    )


class Actions(GitHub):
    MOST_RUNS = 6

    def __init__(self, store):
        super().__init__(page_size=3)
        self.store, self.runs, self.artifacts = store, {}, []

    def run(self, day, conclusion="success", id=None, **more):
        """A new run, or another attempt at the run `id`."""
        id = id or len(self.runs) + 1
        attempts = self.runs.setdefault(id, [])
        attempt = {
            "id": id,
            "name": "CI",
            "workflow_id": 5,
            "run_number": id,
            "run_attempt": len(attempts) + 1,
            "head_sha": f"{id:040x}",
            "event": "push",
            "status": "completed",
            "conclusion": conclusion,
            "created_at": attempts[0]["created_at"] if attempts else time(day),
            "run_started_at": time(day),
            "html_url": f"{SITE}/{self.name}/actions/runs/{id}",
            "repository": {"full_name": self.name},
        }
        attempts.append(attempt | more)
        return id

    def upload(self, id, name="junit", content=None, **more):
        attempt = self.runs[id][-1]
        content = content or report(attempt["conclusion"] == "failure")
        made = attempt["run_started_at"].replace(":00Z", ":30Z")
        artifact = {"id": len(self.artifacts), "name": name, "size_in_bytes": len(content)}
        self.artifacts.append(artifact | {"created_at": made, "run": id} | more)
        self.store.service.files[f"/{artifact['id']}"] = content

    def listing(self, request, member, items):
        reply = self.page(request, items)
        reply.body = {"total_count": len(items), member: reply.body}
        return reply

    def __call__(self, request):
        match request.path.partition("/actions/")[2].split("/"):
            case ["runs"]:
                first, last, *_ = [*re.findall(r"\d[\dT:-]+Z", request.query["created"]), "9"]
                runs = [
                    run[-1] for run in self.runs.values() if first <= run[0]["created_at"] <= last
                ]
                runs.sort(key=lambda run: run["created_at"], reverse=True)
                return self.listing(request, "workflow_runs", runs[: self.MOST_RUNS])
            case ["runs", id]:
                return Reply(self.runs[int(id)][-1])
            case ["runs", id, "attempts", number]:
                return Reply(self.runs[int(id)][int(number) - 1])
            case ["runs", id, "attempts", number, "jobs"]:
                url = f"{SITE}/api/v3/repos/{self.name}/actions/runs/{id}"
                job = {"run_id": int(id), "run_attempt": int(number), "run_url": url}
                return self.listing(request, "jobs", [job | {"name": f"job {n}"} for n in range(4)])
            case ["runs", id, "artifacts"]:
                own = [artifact for artifact in self.artifacts if artifact["run"] == int(id)]
                return self.listing(request, "artifacts", own)
            case ["artifacts", id, "zip"]:
                return Reply(status=302, headers={"Location": f"{self.store.url}/{id}?sig=x"})
        return super().__call__(request)


class Store:
    def __init__(self):
        self.files = {}

    def __call__(self, request):
        return Reply(self.files[request.path])


@pytest.fixture
def actions(serve, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "s3cret")
    actions = Actions(serve(Store()))
    actions.upload(actions.run("2024-06-01", "failure"))
    return actions


@pytest.fixture
def server(serve, actions):
    return serve(actions)


@pytest.fixture
def fetch(server, folder):
    return lambda **options: fm.fetch("actions:acme/widget", folder, server=server.url, **options)


def names(download):
    return [path.relative_to(download.folder).as_posix() for path in download.written]


def test_a_later_attempt_comes_with_its_own_report_and_is_mined(actions, fetch, folder):
    files = ["jobs.json", "junit.zip", "run.json"]
    assert names(fetch()) == [f"1/attempt-1/{name}" for name in files]
    again = fetch()
    assert (again.written, again.requests) == ((), 2)
    actions.upload(actions.run("2024-06-16", id=1))
    assert names(fetch()) == [f"1/attempt-2/{name}" for name in files]
    study = fm.mine(folder, workers=1)
    assert study.problems.empty
    assert list(study.results.outcome) == ["flaky"]
    assert list(study.messages.action) == ["reran"]


def test_earlier_attempts_are_fetched_by_number(actions, fetch, visible):
    actions.run("2024-06-02", id=1)
    download = fetch()
    assert "1/attempt-1/junit.zip" in names(download)
    assert b'"failure"' in (download.folder / "1/attempt-1/run.json").read_bytes()
    assert visible()["jobs.json"][0].count(b'"name"') == 4


def test_the_store_of_artifacts_does_not_get_the_token(actions, fetch):
    fetch()
    assert ["Authorization" in request.headers for request in actions.store.requests] == [False]


def test_runs_past_the_limit_of_one_list_come_and_old_ones_are_not_listed_again(actions, fetch):
    for day in range(1, 21):
        actions.run(f"2024-01-{day:02}")
    assert sum(name.endswith("run.json") for name in names(fetch(until="2024-01-15"))) == 15
    assert sum(name.endswith("run.json") for name in names(fetch())) == 6
    assert fetch().requests == 2


def test_a_run_that_is_still_going_comes_next_time(actions, fetch):
    id = actions.run("2024-06-14", None, status="in_progress")
    assert "still going" in fetch().notes[0]
    actions.runs[id][0].update(status="completed", conclusion="success")
    assert "2/attempt-1/run.json" in names(fetch())


def test_what_is_left_out_is_named_and_can_be_asked_for(actions, server, fetch):
    actions.upload(1, "wheel-ubuntu-latest")
    actions.upload(1, "old-tests", expired=True)
    actions.upload(1, "lapsed-tests")
    actions.upload(1, "huge-tests", size_in_bytes=1 << 40)
    server.fail(Reply(status=410), when=path_ends("/3/zip"))
    download = fetch()
    assert download.incomplete == ()
    assert [note.rpartition(": ")[2] for note in download.notes] == [
        "'wheel-ubuntu-latest'",
        "'lapsed-tests', 'old-tests'",
        "'huge-tests'",
    ]
    assert names(fetch(artifacts="wheel-*")) == ["1/attempt-1/wheel-ubuntu-latest.zip"]


@pytest.mark.parametrize("reply", [Reply(status=403), Reply(status=404), Reply(b"PK cut")])
def test_a_bad_artifact_spares_the_others_and_is_tried_again(actions, fetch, reply):
    id = actions.run("2024-01-01")
    actions.upload(id, "unit-tests"), actions.upload(id, "slow-tests")
    actions.store.fail(reply, when=path_ends("/1"), times=99)
    download = fetch()
    assert "'unit-tests'" in download.incomplete[0]
    assert "2/attempt-1/slow-tests.zip" in names(download)
    actions.store.faults.clear()
    assert names(fetch()) == ["2/attempt-1/unit-tests.zip"]


def test_artifacts_are_missing_until_there_is_a_token(actions, fetch, monkeypatch):
    actions.upload(actions.run("2024-01-01"))
    with monkeypatch.context() as patch:
        patch.delenv("GITHUB_TOKEN")
        for _ in range(2):
            assert "only with GITHUB_TOKEN" in fetch().incomplete[0]
    download = fetch()
    assert (len(download.written), download.incomplete) == (2, ())


def test_an_artifacts_name_cannot_be_a_path(actions, fetch, tmp_path):
    actions.upload(1, "../../../evil-tests")
    download = fetch()
    assert [path.parent for path in tmp_path.rglob("*evil*")] == [download.folder / "1/attempt-1"]


def test_one_run_comes_by_its_url_and_threads_keep_apart(actions, server, folder):
    actions.run("2024-06-02")
    url = f"{server.url}/acme/widget/actions/runs/2"
    assert names(fm.fetch(url, folder)) == ["2/attempt-1/jobs.json", "2/attempt-1/run.json"]
    assert fm.fetch("acme/widget", folder, server=server.url).unchanged == 0
