import gc
import pickle
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import pytest

import flakymine as fm
from benchmarks.mailbox_generator import write_mbox
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.store import database, schema
from tests.builders import QUIET_FIX, REPORT, assert_same_tables, message, write_threads


@pytest.fixture
def report(tmp_path):
    return write_threads(tmp_path / "report.jsonl", REPORT)


@pytest.fixture
def store(tmp_path, report):
    path = tmp_path / "stud y#1?é.db"
    fm.mine(report, store=path)
    return path


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def value(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchone()[0]


def test_a_store_is_one_readable_file_in_wal_mode(store, report, tmp_path):
    study = fm.load(store)
    assert_same_tables(study, fm.mine(report))
    assert sorted(tmp_path.iterdir()) == [report, store]
    assert value(store, "PRAGMA journal_mode") == "wal"
    assert value(store, "SELECT json_extract(threads, '$[0]') FROM incidents") == "7"
    assert value(store, "SELECT date(min(created_at)) FROM messages") == "2021-03-01"
    assert_same_tables(fm.load(shutil.copy(store, tmp_path / "copy.db")), study)


@pytest.mark.parametrize(
    ("table", "record"), [("events", Event), ("incidents", Incident), ("tests", FlakyTest)]
)
def test_a_tables_columns_are_its_records_fields(store, table, record):
    assert list(getattr(fm.load(store), table).columns) == [field.name for field in fields(record)]


def test_a_reader_sees_the_last_good_state_and_a_second_writer_is_told_why_not(store, monkeypatch):
    monkeypatch.setattr(database, "WRITER_WAIT_SECONDS", 0.05)
    seen = []

    def meanwhile(each):
        if not seen:
            seen.append(len(fm.load(store).messages))
            with pytest.raises(fm.FlakymineError, match="another process is writing"):
                fm.mine(message("other"), store=store)

    study = fm.mine(message("new", thread="8"), store=store, rules=[meanwhile])
    assert (seen, len(study.messages)) == ([2], 3)


def test_an_open_study_never_mixes_two_states(store, tmp_path):
    study = fm.load(store)
    assert study.incidents.status.tolist() == ["open"]
    fm.mine(write_threads(tmp_path / "fix.jsonl", QUIET_FIX), store=store)
    assert "fix_merged" in study.events.label.tolist()
    assert study.incidents.status.tolist() == ["fixed"]


def run_damaged(store, tmp_path, damage):
    mbox = tmp_path / "list.mbox"
    write_mbox(mbox, 600)
    code = (
        "import os, resource, signal, sys\n"
        "from flakymine.cli import main\n"
        "from flakymine.pipeline import run\n"
        "from flakymine.store import database\n"
        "database._CACHE_KIB = 64\n"
        f"{damage}\n"
        "sys.exit(main(['mine', sys.argv[1], '--store', sys.argv[2]]))"
    )
    command = [sys.executable, "-B", "-c", code, mbox, store]
    return mbox, subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX facts")
@pytest.mark.parametrize("step", ["label_changed", "link_projects", "run_stages"])
def test_a_kill_leaves_the_last_good_state(store, report, tmp_path, step):
    damage = (
        f"step = run.{step}\n"
        f"run.{step} = lambda *a: (step(*a), os.kill(os.getpid(), signal.SIGKILL))"
    )
    mbox, result = run_damaged(store, tmp_path, damage)
    assert result.returncode == -signal.SIGKILL
    assert Path(f"{store}-wal").stat().st_size > 100_000
    assert_same_tables(fm.load(store), fm.mine(report))
    assert_same_tables(fm.mine(mbox, store=store), fm.mine(mbox, report))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX resource limits")
@pytest.mark.parametrize("room", [100_000, 700_000])
def test_a_full_disk_leaves_the_last_good_state(store, report, tmp_path, room):
    damage = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    _, result = run_damaged(store, tmp_path, damage)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1
    assert "disk full" in result.stderr
    assert value(store, "PRAGMA integrity_check") == "ok"
    assert_same_tables(fm.load(store), fm.mine(report))


@pytest.mark.parametrize("kind", ["newer", "foreign", "text", "one byte"])
def test_what_is_not_our_store_is_refused_untouched(store, kind):
    if kind == "newer":
        execute(store, f"PRAGMA user_version = {schema.FORMAT_VERSION + 1}")
    elif kind == "foreign":
        store.unlink()
        execute(store, "CREATE TABLE messages (id)")
    else:
        store.write_text("Some notes.\n" * 200 if kind == "text" else "\n")
    before = {path: path.read_bytes() for path in store.parent.iterdir()}
    complaint = "newer flakymine" if kind == "newer" else "not a flakymine store"
    for attempt in (lambda: fm.load(store), lambda: fm.mine(message("a"), store=store)):
        with pytest.raises(fm.FlakymineError, match=complaint):
            attempt()
    gc.collect()
    assert {path: path.read_bytes() for path in store.parent.iterdir()} == before


def test_loading_a_missing_store_does_not_create_it(tmp_path):
    with pytest.raises(fm.FlakymineError, match="no store at"):
        fm.load(tmp_path / "missing.db")
    assert not list(tmp_path.iterdir())


def test_a_store_whose_first_run_failed_does_not_load(tmp_path):
    (tmp_path / "notes.txt").write_text("Buy more clay.")
    with pytest.raises(fm.FlakymineError, match="no message"):
        fm.mine(tmp_path / "notes.txt", store=tmp_path / "new.db")
    with pytest.raises(fm.FlakymineError, match="no run into it has finished"):
        fm.load(tmp_path / "new.db")


def test_an_old_sqlite_is_named_before_anything_is_written(store, report, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    for attempt in (
        lambda: fm.load(store),
        lambda: fm.mine(report),
        lambda: fm.mine(report, store=tmp_path / "new.db"),
    ):
        with pytest.raises(fm.FlakymineError, match=r"needs SQLite 3\.35 .* has 3\.31\.1"):
            attempt()
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_pickled_study_needs_no_file(store, report, is_stored):
    study = fm.load(store) if is_stored else fm.mine(report)
    expected, tables = study.to_fix(), fm.mine(report)
    pickled = pickle.dumps(study)
    store.unlink()
    assert_same_tables(pickle.loads(pickled), tables)
    assert pickle.loads(pickled).to_fix().equals(expected)
