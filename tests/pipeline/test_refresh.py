import errno
import sqlite3
from contextlib import closing

import pytest

import flakymine as fm
from benchmarks.mailbox_generator import write_mbox
from flakymine.pipeline import batches, ingest, run
from flakymine.store.copies import unpack
from tests.builders import (
    CHORE,
    QUIET_FIX,
    REPORT,
    RERUN,
    assert_same_tables,
    at,
    message,
    thread_json,
    write_threads,
)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "study.db"


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
def parts_read(monkeypatch):
    parts, read_part = [], batches.read_part
    monkeypatch.setattr(
        batches, "read_part", lambda part, **how: parts.append(part) or read_part(part, **how)
    )
    return parts


def copies_in(store):
    with closing(sqlite3.connect(store)) as db:
        return sum(len(unpack(row[0])) for row in db.execute("SELECT messages FROM _copies"))


def test_only_new_files_are_read_and_a_late_fix_changes_the_old_incident(
    archive, store, parts_read
):
    write_threads(archive / "march.jsonl", REPORT, RERUN)
    assert fm.mine(archive, store=store).incidents.status.tolist() == ["open"]
    april = write_threads(archive / "april.jsonl", QUIET_FIX)
    parts_read.clear()
    study = fm.mine(archive, store=store)
    assert [part.path for part in parts_read] == [str(april)]
    assert study.incidents.status.tolist() == ["fixed"]
    assert_same_tables(study, fm.mine(archive))


def test_a_file_saved_again_with_the_same_bytes_is_not_read(archive, store, parts_read):
    for _ in range(2):
        write_threads(archive / "march.jsonl", REPORT)
        fm.mine(archive, store=store)
    assert len(parts_read) == 1


def test_only_the_end_of_a_grown_mbox_is_read(tmp_path, store, parts_read, monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", 100_000)
    mbox = tmp_path / "list.mbox"
    write_mbox(mbox, 400)
    fm.mine(mbox, store=store)
    old_size = mbox.stat().st_size
    write_mbox(mbox, 40, skip=400)
    parts_read.clear()
    study = fm.mine(mbox, store=store)
    assert min(part.start for part in parts_read) > old_size - 200_000
    assert copies_in(store) == 440
    assert_same_tables(study, fm.mine(mbox))


def test_messages_stay_when_their_file_is_gone_or_overwritten(archive, store):
    gone = write_threads(archive / "a.jsonl", REPORT)
    write_threads(archive / "b.jsonl", QUIET_FIX)
    fm.mine(archive, store=store)
    gone.unlink()
    write_threads(archive / "b.jsonl", CHORE)
    assert set(fm.mine(archive, store=store).messages.thread) == {"7", "9", "11"}
    assert set(fm.mine(store=store).messages.thread) == {"7", "9", "11"}


def test_a_changed_file_replaces_its_texts_and_its_problems(archive, store):
    path = write_threads(archive / "threads.jsonl", REPORT, CHORE)
    path.write_text(path.read_text() + '{"type": "iss')
    assert len(fm.mine(archive, store=store).problems) == 1
    with pytest.raises(fm.FlakymineError, match=r"threads\.jsonl"):
        fm.mine(archive, store=store, strict=True)
    write_threads(path, thread_json(7, "Docs", "Typo.", comments=["Ok"]), CHORE)
    study = fm.mine(archive, store=store)
    assert study.problems.empty
    assert study.incidents.empty
    assert_same_tables(study, fm.mine(archive))


def test_the_same_messages_again_do_not_grow_the_store(store):
    for _ in range(3):
        fm.mine([message("a"), message("b")], store=store)
    assert copies_in(store) == 2


def test_stored_messages_are_labelled_again_when_a_rule_changes(archive, store):
    def rule_for(word):
        return lambda each: "ci_retrigger" if word in each.body else None

    def reruns(**options):
        return fm.mine(store=store, **options).events.label.tolist().count("ci_retrigger")

    path = write_threads(archive / "threads.jsonl", CHORE)
    fm.mine(archive, store=store)
    path.unlink()
    assert [reruns(rules=[rule_for("Thanks")]), reruns(rules=[rule_for("Cheers")])] == [1, 0]


def test_an_unchanged_rule_causes_no_work(archive, store, monkeypatch):
    write_threads(archive / "threads.jsonl", CHORE)
    runs, label = [], run.label_changed
    monkeypatch.setattr(run, "label_changed", lambda *args: runs.append(label(*args)))
    for _ in range(2):
        fm.mine(archive, store=store, rules=[lambda each: None if each.body in {"a", "b"} else ()])
    assert len(runs) == 1


def test_aliases_apply_to_stored_messages_are_remembered_and_can_be_undone(archive, store):
    write_threads(archive / "old.jsonl", REPORT)
    write_threads(
        archive / "new.jsonl", thread_json(9, "Wait", "Fixes #7", merged=4, repo="acme/oven")
    )
    apart = fm.mine(archive)
    fm.mine(archive, store=store)
    config = {"repo_aliases": {"acme/kiln": "acme/oven"}}
    fm.mine(store=store, config=config)
    study = fm.mine(archive, store=store)
    assert study.incidents[["repo", "status"]].to_numpy().tolist() == [["acme/oven", "fixed"]]
    assert_same_tables(study, fm.mine(archive, config=config))
    assert_same_tables(fm.mine(store=store, config={}), apart)


def test_another_repo_argument_moves_a_files_messages(tmp_path, store):
    mail = tmp_path / "note.eml"
    mail.write_text("From: odile@example.org\nSubject: Hello\nMessage-ID: <m@example.org>\n\nHi\n")
    for repo, expected in (
        ("acme/kiln", "acme/kiln"),
        ("acme/oven", "acme/oven"),
        (None, "acme/oven"),
    ):
        assert fm.mine(mail, store=store, repo=repo).messages.repo.tolist() == [expected]


def test_keeping_only_relevant_threads_gives_the_same_incidents_and_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", 200_000)
    mbox, store = tmp_path / "list.mbox", tmp_path / "study.db"
    write_mbox(mbox, 900)
    fm.mine(mbox, store=store, keep="relevant")
    write_mbox(mbox, 300, skip=900)
    lean, whole = fm.mine(mbox, store=store), fm.mine(mbox)
    assert len(whole.incidents) > 3
    assert_same_tables(lean, whole, ("events", "incidents", "tests", "problems"))
    assert len(lean.messages) < len(whole.messages) / 2
    counts = ["repo", "month", "messages", "pulls"]
    assert lean.activity[counts].equals(whole.activity[counts])
    lean_size = store.stat().st_size
    assert_same_tables(fm.mine(store=store, keep="all"), whole)
    assert lean_size < store.stat().st_size * 0.6


def test_a_dropped_thread_that_comes_to_matter_is_read_again(archive, store):
    write_threads(archive / "early.jsonl", QUIET_FIX, CHORE)
    assert fm.mine(archive, store=store, keep="relevant").messages.empty
    late = write_threads(archive / "late.jsonl", REPORT)
    study = fm.mine(late, store=store)
    assert set(study.messages.thread) == {"7", "9"}
    assert study.incidents.fixes.tolist() == [["9"]]


def test_a_dropped_thread_whose_file_is_gone_is_a_problem_until_it_is_back(archive, store):
    early = write_threads(archive / "early.jsonl", QUIET_FIX, CHORE)
    fm.mine(archive, store=store, keep="relevant")
    early.unlink()
    write_threads(archive / "late.jsonl", REPORT)
    (problem,) = fm.mine(archive, store=store).problems.itertuples()
    assert problem.source == str(early)
    assert problem.reason.endswith("acme/kiln#9")
    write_threads(early, QUIET_FIX, CHORE)
    study = fm.mine(archive, store=store)
    assert study.problems.empty
    assert study.incidents.fixes.tolist() == [["9"]]


def test_a_new_rule_sees_dropped_threads_too(archive, store):
    write_threads(archive / "threads.jsonl", CHORE, QUIET_FIX)
    fm.mine(archive, store=store, keep="relevant")
    study = fm.mine(
        store=store, rules=lambda each: "ci_retrigger" if "Thanks" in each.body else None
    )
    assert study.events.thread.tolist() == ["11"]
    assert study.activity.messages.sum() == 5


def test_dropped_comments_still_date_undated_ones(store):
    dated = [
        message("Thanks", thread=str(n), comment_id=str(787800000 + 200 * n), time=at(hours=2 * n))
        for n in (0, 1)
    ]
    fm.mine(dated, store=store, keep="relevant")
    rerun = message("retest this please", thread_kind="pull", comment_id="787800100")
    assert fm.mine(rerun, store=store).events.occurred_at.tolist() == [at(hours=1)]


def test_a_correction_survives_a_run_and_is_a_problem_while_its_message_is_missing(archive, store):
    config = {"corrections": [{"message": "acme/kiln#11/comment-1100", "add": ["ci_retrigger"]}]}
    write_threads(archive / "early.jsonl", QUIET_FIX)
    assert fm.mine(archive, store=store, config=config).problems.position.tolist() == [
        "acme/kiln#11/comment-1100"
    ]
    write_threads(archive / "late.jsonl", CHORE)
    study = fm.mine(archive, store=store)
    assert study.problems.empty
    assert study.events[["thread", "rule"]].to_numpy().tolist() == [["11", "correction"]]


def test_a_read_that_failed_is_tried_again_though_the_file_is_the_same(archive, store, monkeypatch):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    write_threads(archive / "a.jsonl", REPORT)
    fm.mine(archive, store=store)
    write_threads(archive / "b.jsonl", QUIET_FIX)
    with monkeypatch.context() as patch:
        patch.setattr("flakymine.readers.parts.open_file", fail)
        assert len(fm.mine(archive, store=store).problems) == 1
    assert_same_tables(fm.mine(archive, store=store), fm.mine(archive))
