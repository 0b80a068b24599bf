import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import flakymine as fm
from flakymine.store import migrations, schema
from tests.builders import QUIET_FIX, REPORT, message, write_threads


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript(Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8"))
        db.execute("PRAGMA journal_mode = WAL")
    return tmp_path / "old.db"


def layout(path):
    with closing(sqlite3.connect(path)) as db:
        query = """
            SELECT item.name, field.name, field.type FROM sqlite_master AS item
            LEFT JOIN pragma_table_xinfo(item.name) AS field"""
        return db.execute("PRAGMA user_version").fetchone(), set(db.execute(query))


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_format_1_opens_whole_and_stays_as_it_is(old, mode):
    old.chmod(mode)
    before = old.read_bytes()
    study = fm.load(old)
    assert [len(study.messages), len(study.problems), len(study.threads)] == [5, 1, 2]
    incident = study.incidents.iloc[0]
    assert (incident.test, incident.status, incident.project) == ("test_glaze", "open", "acme/kiln")
    assert incident.confidence == study.events.dropna(subset="incident_id").confidence.max()
    assert study.events.label.tolist().count("ci_retrigger") == 1
    assert study.activity[["messages", "threads", "pulls"]].to_numpy().tolist() == [[5, 2, 1]]
    assert study.to_fix().test.tolist() == ["test_glaze"]
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], before)


def test_format_1_takes_more_and_then_has_the_layout_of_a_new_store(old, tmp_path):
    opened_before = fm.load(old)
    study = fm.mine(write_threads(tmp_path / "fix.jsonl", QUIET_FIX), store=old)
    assert len(study.messages) == len(opened_before.messages) == 7
    assert study.incidents.fixes.tolist() == [["9"]]
    fm.mine(write_threads(tmp_path / "report.jsonl", REPORT), store=tmp_path / "new.db")
    assert layout(old) == layout(tmp_path / "new.db")


def test_a_migration_runs_whole_or_not_at_all(old, monkeypatch):
    before = layout(old)
    monkeypatch.setitem(migrations.MIGRATIONS, schema.FORMAT_VERSION, lambda db: db.execute("no"))
    monkeypatch.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION + 1)
    with pytest.raises(fm.FlakymineError):
        fm.mine(store=old)
    assert layout(old) == before


def test_format_1_keeps_its_corrections_in_a_refresh_and_in_a_join(old):
    config = '{"corrections": [{"message": "acme/kiln#7/opened", "cause": "network"}]}'
    with closing(sqlite3.connect(old)) as db, db:
        db.execute("UPDATE _settings SET value = ? WHERE name = 'config'", (config,))
    joined = fm.mine(old, message("Hello", repo="acme/oven"))
    assert layout(old)[0] == (1,)
    for study, messages in ((joined, 6), (fm.mine(store=old), 5)):
        assert (study.incidents.cause.tolist(), len(study.messages)) == (["network"], messages)


def test_format_1_that_was_mined_with_rules_asks_for_them(old):
    with closing(sqlite3.connect(old)) as db, db:
        db.execute("UPDATE events SET rule = 'amber', confidence = 1 WHERE label = 'ci_retrigger'")
    with pytest.raises(fm.FlakymineError, match=r"rules \(amber\)"):
        fm.mine(store=old)
