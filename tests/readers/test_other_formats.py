"""What is not read is refused by its name, and is never half read."""

import gzip
import json

import pytest

import flakymine as fm
from flakymine.readers import find_inputs
from tests.readers.files import issue, json_lines, read_bytes, zipped

POST = {"number": 7, "title": "test_glaze is flaky"}


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ({"bugs": [{"id": 7, "summary": "Flaky"}]}, "Bugzilla"),
        ({"issue": {"number": 7, "subject": "Flaky", "tracker": {}}}, "no known shape"),
        (
            {"id": 7, "title": "Flaky", "state": "new", "author": {}, "links": {}, "content": {}},
            "Bitbucket",
        ),
        ({**POST, "identifier": "ENG-7", "state": "Todo", "description": "It hangs."}, "Linear"),
        ({**POST, "body": "It hangs.", "state": "open", "is_locked": False}, "Gitea"),
        (
            {
                "id": 5,
                "html_url": "https://code.example.org/acme/kiln/issues/7#issuecomment-5",
                "issue_url": "https://code.example.org/acme/kiln/issues/7",
                "user": {"login": "ann"},
                "original_author": "",
                "body": "Again.",
                "created_at": "2021-03-04T10:00:00Z",
            },
            "Gitea",
        ),
        ({"number": 7, "state": "failed", "web_url": "", "jobs": []}, "Buildkite"),
        ({"backend_name": "Redmine", "data": {}}, "Perceval's output for 'Redmine'"),
        ({"login": "ann", "gravatar_id": ""}, "holds no conversation"),
        ({**POST, "state": "open", "description": "It hangs."}, "no known shape"),
        ({**POST, "aired": "2021-03-04"}, "no known shape"),
        (
            {
                "number": 7,
                "comments": [],
                "season": 2,
                "cast": [],
                "plot": "",
                "rating": 3,
                "year": 1,
            },
            "no known shape",
        ),
        ({"event": "push", "actor": "ann", "node_id": "x"}, "no known shape"),
        ({"type": "WatchEvent", "payload": {}}, "no conversation"),
        ('<?xml version="1.0"?>\n<bugzilla version="5"><bug/></bugzilla>', "Bugzilla"),
        ("Summary,Issue key,Status\nFlaky,WID-7,Open\n", "Jira's CSV"),
    ],
)
def test_the_refusal_names_the_format(tmp_path, value, name):
    text = value if isinstance(value, str) else json.dumps(value)
    messages, [problem] = read_bytes(tmp_path, text.encode())
    assert (messages, name in problem.reason) == ([], True), problem.reason


@pytest.mark.parametrize("more", [{"notes": [{"body": "Again."}]}, {"description": "It hangs."}])
def test_talk_under_another_name_in_a_github_thread_is_reported(tmp_path, more):
    record = {**POST, "html_url": "https://github.com/acme/kiln/issues/7", **more}
    [_], [problem] = read_bytes(tmp_path, json_lines(record))
    assert f"`{next(iter(more))}` of a GitHub thread is not read" in problem.reason


def test_our_own_outputs_in_a_folder_are_not_input(tmp_path):
    (tmp_path / "threads.jsonl").write_bytes(json_lines(issue(1)))
    study = fm.mine(tmp_path, store=tmp_path / "study.db", workers=1)
    for kind in ("parquet", "csv", "jsonl"):
        study.export(tmp_path / "tables", kind)
    fm.write_sample(study, tmp_path / "sheet.csv")
    study.report(tmp_path / "report.html")
    resaved = (tmp_path / "sheet.csv").read_text("utf-8-sig").replace(",", "\t")
    (tmp_path / "resaved.csv").write_text(resaved, "utf-16")
    (tmp_path / "paper.zip").write_bytes(zipped({"flakymine.json": b"{}"}))
    assert [found.path for found in find_inputs([tmp_path])] == [str(tmp_path / "threads.jsonl")]

    for name in ("tables/messages.jsonl", "sheet.csv", "report.html", "paper.zip"):
        messages, [problem] = read_bytes(tmp_path, gzip.compress((tmp_path / name).read_bytes()))
        assert (messages, "that flakymine wrote" in problem.reason) == ([], True)


def test_a_comment_beside_its_threads_title_is_no_opening_post(tmp_path):
    row = {**POST, "url": "https://github.com/acme/kiln/issues/7#issuecomment-5", "body": "Again."}
    [message], problems = read_bytes(tmp_path, json_lines(row))
    assert (message.id, problems) == ("acme/kiln#7/comment-5", [])


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ('<a href="2024-March.txt.gz">Gzip</a>', "monthly files"),
        ("Archive\tView by:\tDownloadable version\nMarch 2024:", "monthly files"),
        ('<li><a href="msg00012.html">Gears</a></li>', "threads or mails"),
        ('<table id="msglist"></table>', "threads or mails"),
        ("You are viewing a plain text version of this content.\n2024-03", "threads or mails"),
        ('<script src="js/ponymail.js?r=1"></script>', "application page"),
        ("No data\n", "does not have"),
    ],
)
def test_pages_without_mail_say_what_they_are(tmp_path, page, cause):
    _, [problem] = read_bytes(tmp_path, page.encode())
    assert cause in problem.reason


@pytest.mark.parametrize("name", ["jobs", "workflow_runs", "items"])
def test_an_empty_answer_is_no_problem(tmp_path, name):
    assert read_bytes(tmp_path, json_lines({"total_count": 0, name: []})) == ([], [])
