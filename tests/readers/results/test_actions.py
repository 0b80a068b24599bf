import json

from flakymine.core.results import Run
from tests.readers.results.written import REPO, problem, read, run


def test_a_run_alone_or_in_a_page():
    [alone] = read(json.dumps(run(701)))
    assert (alone.repo, alone.id, alone.attempt, alone.conclusion) == (REPO, "701", 1, "failure")
    assert read(json.dumps({"total_count": 1, "workflow_runs": [run(701)]})) == [alone]


def test_each_later_attempt_is_a_rerun_of_its_pull_request():
    pulled = {"event": "pull_request", "pull_requests": [{"number": 12}]}
    _, second, third = read(json.dumps(run(701, 3, triggering_actor={"login": "ann"}, **pulled)))
    assert {(m.action, m.thread) for m in (second, third)} == {("reran", "12")}
    assert (second.author, second.created_at) == (None, None)
    assert (third.author, third.created_at.hour) == ("ann", 11)
    assert read(json.dumps(run(701, 2, **pulled)))[1].id == second.id


def test_the_list_of_gh():
    listed = {"databaseId": 701, "headSha": "abc", "workflowName": "Tests", "attempt": 1}
    [found] = read(json.dumps([listed | {"url": f"https://github.com/{REPO}/actions/runs/701"}]))
    assert (found.repo, found.commit, found.workflow) == (REPO, "abc", "Tests")


def test_jobs_tell_which_failed_in_each_attempt():
    common = {"run_id": 701, "run_url": f"https://api.github.com/repos/{REPO}/actions/runs/701"}
    jobs = [
        common | {"name": name, "conclusion": conclusion, "run_attempt": attempt}
        for name, conclusion, attempt in (("a", "failure", 1), ("b", "success", 1), ("a", None, 2))
    ]
    found = read(json.dumps({"total_count": 3, "jobs": jobs}))
    assert all(isinstance(each, Run) and each.repo == REPO for each in found)
    assert [(each.attempt, each.failed_jobs) for each in found] == [(1, ("a",)), (2, ())]


def test_an_impossible_attempt_is_a_problem():
    assert "no possible attempt" in problem(json.dumps(run(701) | {"run_attempt": 10**9}))
