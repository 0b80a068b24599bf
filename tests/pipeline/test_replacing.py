import gzip
import json
import zipfile

import pytest

import flakymine as fm
from tests.builders import CHORE, QUIET_FIX, REPORT, assert_same_tables, thread_json, write_threads


@pytest.fixture
def store(tmp_path):
    return tmp_path / "study.db"


def mail(number, text="Hello"):
    return (
        "From odile@example.org Mon Mar  1 09:00:00 2021\nFrom: odile@example.org\n"
        f"Subject: Note {number}\nMessage-ID: <{number}@example.org>\n\n{text}\n\n"
    )


def unnamed(title, day, **more):
    issue = {"number": 1, "title": title, "body": "", "author": {"login": "odile"}, "comments": []}
    return json.dumps([issue | {"createdAt": f"2021-03-0{day}T09:00:00Z", "state": "OPEN"} | more])


def test_a_window_that_moves_on_loses_no_thread_but_a_deleted_comment_goes(tmp_path, store):
    path = write_threads(tmp_path / "latest.jsonl", REPORT, QUIET_FIX, CHORE)
    fm.mine(path, store=store)
    tidied = thread_json(11, "Tidy the changelog", day=5, merged=6)
    study = fm.mine(write_threads(path, QUIET_FIX, tidied), store=store)
    assert set(study.threads.thread) == {"7", "9", "11"}
    assert "Thanks!" not in study.messages.body.tolist()


def test_a_damaged_month_is_not_lost_to_the_next_one_under_its_name(tmp_path, store):
    path = tmp_path / "list.gz"
    path.write_bytes(gzip.compress((mail(1) + mail(2)).encode())[:-4])
    assert len(fm.mine(path, store=store).problems) == 1
    path.write_bytes(gzip.compress(mail(3, "The kiln is mended.").encode()))
    assert set(fm.mine(path, store=store).messages.title) >= {"Note 1", "Note 3"}


def test_a_good_download_outlasts_a_damaged_one(tmp_path, store):
    path = write_threads(tmp_path / "threads.jsonl", REPORT, QUIET_FIX)
    before = fm.mine(path, store=store).messages.id.tolist()
    for content in (path.read_bytes()[:400], b""):
        path.write_bytes(content)
        study = fm.mine(path, store=store)
        assert (study.messages.id.tolist(), len(study.problems)) == (before, 1)


def test_one_name_for_the_exports_of_two_projects_keeps_both(tmp_path, store):
    path = tmp_path / "issues.json"
    for repo, day in (("acme/kiln", 1), ("acme/oven", 2)):
        path.write_text(unnamed("test_fire is flaky", day))
        study = fm.mine(path, store=store, repo=repo)
    assert study.incidents.repo.tolist() == ["acme/kiln", "acme/oven"]


def test_a_corrected_repo_reaches_what_the_file_held_before(tmp_path, store):
    path = tmp_path / "list.mbox"
    for number in (1, 2):
        path.write_text(mail(number))
        fm.mine(path, store=store, repo="acme/klin")
    assert fm.mine(path, store=store, repo="acme/kiln").messages.repo.tolist() == ["acme/kiln"] * 2


def test_a_newer_export_beside_an_older_one_reopens_an_issue(tmp_path):
    closed = {"state": "CLOSED", "closedAt": "2021-04-01T09:00:00Z"}
    (tmp_path / "april.json").write_text(unnamed("test_fire is flaky", 1, **closed))
    for updated, state in (("2021-03-20T09:00:00Z", "closed"), ("2021-05-01T09:00:00Z", "open")):
        (tmp_path / "other.json").write_text(unnamed("test_fire is flaky", 1, updatedAt=updated))
        study = fm.mine(tmp_path, repo="acme/kiln")
        assert (study.threads.state.tolist(), len(study.to_fix())) == ([state], state == "open")


def test_the_problem_of_an_empty_folder_goes_when_it_is_filled(tmp_path, store):
    (tmp_path / "mail").mkdir()
    first = write_threads(tmp_path / "first.jsonl", REPORT)
    assert len(fm.mine(first, tmp_path / "mail", store=store).problems) == 1
    (tmp_path / "mail" / "list.mbox").write_text(mail(1))
    assert fm.mine(first, tmp_path / "mail", store=store).problems.empty


@pytest.mark.parametrize("keep", ["all", "relevant"])
def test_two_issues_of_one_number_and_no_repository_stay_apart(tmp_path, store, keep):
    comment = {
        "body": "Seen again.",
        "author": {"login": "bo"},
        "createdAt": "2021-03-05T09:00:00Z",
    }
    (tmp_path / "oven.json").write_text(unnamed("test_glaze is flaky", 2, comments=[comment]))
    (tmp_path / "oven again.json").write_text(unnamed("test_glaze is flaky!", 2))
    assert fm.mine(tmp_path, store=store, keep=keep).threads.thread.tolist() == ["1"]
    (tmp_path / "kiln.json").write_text(unnamed("test_fire is flaky", 1))
    study = fm.mine(tmp_path, store=store)
    assert study.incidents[["test", "threads"]].to_numpy().tolist() == [
        ["test_fire", ["1~1"]],
        ["test_glaze", ["1~2"]],
    ]
    assert study.threads.messages.tolist() == [1, 2]
    assert study.problems.reason.str.contains("repo=").tolist() == [True] * 3
    assert_same_tables(study, fm.mine(tmp_path, keep=keep))
    for name in ("kiln", "oven", "oven again"):
        study = fm.mine(tmp_path / f"{name}.json", store=store, repo=f"acme/{name[:4]}")
    assert (study.threads.thread.tolist(), len(study.problems)) == (["1", "1"], 0)


def test_results_stay_when_their_archive_is_deleted_though_it_had_a_problem(tmp_path, store):
    with zipfile.ZipFile(tmp_path / "reports.zip", "w") as archive:
        case = '<testcase classname="kiln" name="test_fire"><failure message="hot"/></testcase>'
        archive.writestr("junit.xml", f'<testsuite name="kiln" tests="1">{case}</testsuite>')
        archive.writestr("cut.xml", '<testsuite name="oven" tests="1"><testcase')
    before = fm.mine(tmp_path / "reports.zip", store=store).results
    (tmp_path / "reports.zip").unlink()
    study = fm.mine(write_threads(tmp_path / "a.jsonl", CHORE), store=store)
    assert (len(before), len(study.results), len(study.problems)) == (1, 1, 1)
