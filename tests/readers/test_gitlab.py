"""GitLab's issues, merge requests and notes."""

import pytest

from flakymine.core.records import Reference
from flakymine.readers.json_records import read_value

SITE = "https://code.example.org/acme/tools/widget"
SHA = "ab" * 20


def at(minute):
    return f"2021-03-04T05:{minute:02}:00.123Z"


def note(body, minute=1, **more):
    author = {"username": "bob"}
    return {"id": minute, "body": body, "author": author, "created_at": at(minute), **more}


def thread(path="-/issues", **more):
    return {
        "iid": 7,
        "web_url": f"{SITE}/{path}/7",
        "title": "test_drain is flaky",
        "description": "It fails\r\nat times.",
        "author": {"username": "ann"},
        "state": "opened",
        "created_at": at(0),
        "updated_at": at(30),
        **more,
    }


def read(record):
    return read_value(record, "gitlab.json")


@pytest.mark.parametrize("path", ["-/issues", "issues", "-/work_items"])
def test_an_issue_with_its_notes(path):
    record = thread(path, labels=["flaky"], assignees=[{"username": "cy"}], notes=[note("Again.")])
    opening, comment = read(record)
    assert (opening.id, opening.thread_kind) == ("acme/tools/widget#7/opened", "issue")
    assert (opening.body, opening.author) == ("It fails\nat times.", "ann")
    assert (opening.tracker_labels, opening.assignees) == (("flaky",), ("cy",))
    assert (comment.body, comment.url) == ("Again.", f"{SITE}/{path}/7#note_1")


def test_a_merge_request_is_apart_from_the_issue_with_its_number():
    record = thread(
        "-/merge_requests",
        state="merged",
        merged_at=at(9),
        merge_user={"username": "cy"},
        merge_commit_sha=SHA,
        target_branch="main",
        discussions=[{"notes": [note("Too short.", type="DiffNote")]}],
    )
    opening, review, merge = read(record)
    assert (opening.thread, opening.thread_kind, review.action) == ("!7", "pull", "reviewed")
    assert (merge.action, merge.commit, merge.author) == ("merged", SHA, "cy")
    assert (merge.created_at.minute, merge.on_default_branch) == (9, True)
    assert read({**record, "default_branch": "develop"})[-1].on_default_branch is False


@pytest.mark.parametrize(
    ("text", "action", "commit", "references"),
    [
        ("closed", "closed", None, []),
        ("Status changed to reopened", "reopened", None, []),
        ("closed via commit bc17db76", "closed", "bc17db76", []),
        ("closed via merge request !9", "closed", None, [Reference("closed_by", "!9")]),
        (
            "marked this issue as a duplicate of #3",
            "commented",
            None,
            [Reference("duplicates", "3")],
        ),
        (
            "marked other/lib#3 as a duplicate of this issue",
            "commented",
            None,
            [Reference("duplicated_by", "3", repo="other/lib")],
        ),
        (
            "moved to gadget#5",
            "commented",
            None,
            [Reference("duplicates", "5", repo="acme/tools/gadget")],
        ),
    ],
)
def test_system_notes_become_acts(text, action, commit, references):
    _, act = read(thread(notes=[note(text, system=True)]))
    assert (act.action, act.commit, list(act.references)) == (action, commit, references)
    assert act.body == ""


def test_other_system_notes_are_nobodys_words():
    notes = [note("changed title from **flaky** to **broken**", system=True), note("closed", 2)]
    assert [(m.action, m.body) for m in read(thread(notes=notes))[1:]] == [("commented", "closed")]


def test_each_change_of_state_is_one_message():
    events = [
        {"state": state, "created_at": at(minute), "user": {"username": "cy"}}
        for minute, state in enumerate(["closed", "opened", "closed"], 1)
    ]
    events[-1]["source_commit"] = SHA
    messages = read(thread(state="closed", closed_at=at(3), resource_state_events=events))
    assert [m.action for m in messages] == ["opened", "closed", "reopened", "closed"]
    assert messages[-1].commit == SHA


def test_an_undated_close_is_marked_as_estimated():
    close = read(thread(state="closed", closed_at=None, moved_to_id=88))[-1]
    assert (close.created_at.minute, close.date_precision) == (30, "estimated")
    assert close.close_reason == "duplicate"


def test_a_server_under_a_folder():
    assert read(thread(references={"full": "tools/widget#7"}))[0].repo == "tools/widget"


def test_perceval_and_tokens_users():
    data = thread(notes_data=[note("Failed.", author={"username": "project_12_bot_3f"})])
    assert [m.is_bot for m in read({"backend_name": "GitLab", "data": data})] == [False, True]


def test_notes_saved_apart_name_their_thread():
    loose = note("retry", noteable_type="MergeRequest", noteable_iid=7)
    assert [(m.thread, m.repo) for m in read(loose)] == [("!7", None)]
    assert read({"individual_note": True, "notes": [loose]}) == read(loose)
    assert "names no issue" in read(note("Hm.", noteable_type="Commit"))[0].reason


def test_a_milestone_is_no_thread():
    assert read(thread("-/milestones")) is None
