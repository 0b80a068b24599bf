"""Gerrit, GitLab and GitHub each number one repository's threads in their own way."""

import json
from itertools import permutations

import pytest

import flakymine as fm
from tests.builders import assert_same_tables
from tests.readers import test_gerrit, test_gitlab
from tests.readers.files import issue


def change(number, text="Tidy\n\nNo more.", **more):
    subject = text.partition("\n")[0]
    return test_gerrit.change(_number=number, subject=subject, **test_gerrit.revision(text), **more)


def on_gitlab(number, path="issues", **more):
    address = f"https://code.example.org/acme/widget/-/{path}/{number}"
    return test_gitlab.thread(iid=number, web_url=address, **more)


def saved(folder, **files):
    for name, records in files.items():
        (folder / f"{name}.json").write_text(json.dumps(records))
    return [folder / f"{name}.json" for name in files]


@pytest.mark.parametrize("keep", ["all", "relevant"])
def test_threads_of_one_number_stay_apart_in_any_order(tmp_path, keep):
    paths = saved(
        tmp_path,
        github=[issue(7), {**issue(8, "Please."), "title": "Add a dial"}],
        gerrit=[change(7), change(8), change(9)],
        gitlab=[on_gitlab(7, title="test_fill is flaky")],
    )
    whole = fm.mine(paths, keep=keep)
    assert dict(zip(whole.incidents.test, whole.incidents.threads, strict=True)) == {
        "test_drain": ["7"],
        "test_fill": ["7~gitlab"],
    }
    assert whole.activity.threads.sum() == 6
    if keep == "all":
        assert set(whole.threads.thread) == {"7", "7~gerrit", "7~gitlab", "8", "8~gerrit", "9"}
        assert set(fm.mine(whole.messages).messages.id) == set(whole.messages.id)
    for turn, order in enumerate(permutations(paths)):
        for path in order:
            study = fm.mine(path, store=tmp_path / f"{turn}.db", keep=keep)
        assert_same_tables(study, whole)


def test_a_change_fixes_the_issue_that_has_its_number(tmp_path):
    fix = change(7, "Wait for the drain\n\nFixes #7", status="MERGED")
    study = fm.mine(saved(tmp_path, github=[issue(7)], gerrit=[fix]))
    assert study.incidents[["status", "fixes"]].to_numpy().tolist() == [["fixed", ["7~gerrit"]]]


def test_a_merge_request_closes_gitlabs_issue_and_not_githubs(tmp_path):
    merged = {"state": "merged", "merged_at": test_gitlab.at(20), "target_branch": "main"}
    fix = on_gitlab(2, "merge_requests", title="Wait", description="Closes #7", **merged)
    paths = saved(
        tmp_path, github=[issue(7)], gitlab=[on_gitlab(7, title="test_fill is flaky"), fix]
    )
    incidents = fm.mine(paths).incidents
    assert dict(zip(incidents.test, incidents.status, strict=True)) == {
        "test_drain": "open",
        "test_fill": "fixed",
    }
