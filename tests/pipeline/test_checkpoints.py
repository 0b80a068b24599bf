import gzip

import pytest

import flakymine as fm
from benchmarks.mailbox_generator import write_mbox
from flakymine.pipeline import batches, ingest, labelling, run
from tests.builders import REPORT, assert_same_tables, write_threads


@pytest.fixture
def mbox(tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", 100_000)
    monkeypatch.setattr(labelling, "TASK_BYTES", 10_000)
    (tmp_path / "archive").mkdir()
    write_mbox(tmp_path / "archive" / "list.mbox", 150)
    return tmp_path / "archive" / "list.mbox"


def spy(monkeypatch, module, name, *, interrupt_at=None):
    calls, function = [], getattr(module, name)

    def counted(*arguments, **options):
        calls.append(arguments)
        if len(calls) == interrupt_at:
            raise KeyboardInterrupt
        return function(*arguments, **options)

    monkeypatch.setattr(module, name, counted)
    return calls


def test_an_interrupted_run_goes_on_from_where_it_was(mbox, monkeypatch):
    store, report = mbox.with_name("study.db"), write_threads(mbox.with_name("a.jsonl"), REPORT)
    before, expected = fm.mine(report), fm.mine(mbox.parent, workers=1)
    fm.mine(report, store=store)
    labelled = spy(monkeypatch, labelling, "read_threads", interrupt_at=4)
    with pytest.raises(KeyboardInterrupt):
        fm.mine(mbox.parent, store=store, workers=1)
    assert_same_tables(fm.load(store), before)
    done = {id for threads, *_ in labelled[:3] for thread in threads for id in thread}
    read = spy(monkeypatch, batches, "read_part")
    spied = spy(monkeypatch, labelling, "links_of")
    study = fm.mine(mbox.parent, store=store, workers=1)
    again = {note.id for notes, _ in spied for note in notes}
    assert (read, done & again) == ([], set())
    assert done
    assert again
    assert_same_tables(study, expected)
    assert sorted(path.name for path in mbox.parent.iterdir()) == [
        "a.jsonl",
        "list.mbox",
        "study.db",
    ]


@pytest.mark.parametrize("meanwhile", ["nothing", "the file changes", "a checkpoint is cut"])
def test_checkpoints_serve_only_while_they_hold(mbox, tmp_path, monkeypatch, meanwhile):
    monkeypatch.setattr(ingest, "_LARGEST_WORKER_PART_BYTES", 1000)
    monkeypatch.setattr(batches, "_BATCH_BYTES", 20_000)
    packed, store = tmp_path / "list.gz", tmp_path / "study.db"
    packed.write_bytes(gzip.compress(mbox.read_bytes()))
    spy(monkeypatch, run, "update_results", interrupt_at=1)
    with pytest.raises(KeyboardInterrupt):
        fm.mine(packed, store=store, workers=1)
    if meanwhile == "the file changes":
        write_mbox(mbox, 20, skip=150)
        packed.write_bytes(gzip.compress(mbox.read_bytes()))
    elif meanwhile == "a checkpoint is cut":
        [second] = (tmp_path / ".study.db.unfinished").glob("*.1")
        second.write_bytes(second.read_bytes()[:-9])
    read = spy(monkeypatch, batches, "read_part")
    study = fm.mine(packed, store=store, workers=1)
    assert len(read) == (meanwhile != "nothing")
    assert_same_tables(study, fm.mine(packed, workers=1), ("messages", "events", "activity"))


def test_what_was_read_serves_a_run_with_a_mended_rule(mbox, tmp_path, monkeypatch):
    with pytest.raises(fm.FlakymineError, match="the rule <lambda> failed"):
        fm.mine(mbox, store=tmp_path / "study.db", workers=1, rules=lambda message: 1 / 0)
    read = spy(monkeypatch, batches, "read_part")
    study = fm.mine(mbox, store=tmp_path / "study.db", workers=1, rules=lambda message: None)
    assert (len(study.messages), read) == (150, [])
