import sqlite3
from contextlib import closing

import pytest

import flakymine as fm
from tests.builders import (
    CHORE,
    QUIET_FIX,
    REPORT,
    TABLES,
    assert_same_tables,
    thread_json,
    write_threads,
)

EVERY_TABLE = (*TABLES, "threads", "activity", "results", "runs")
OVEN = thread_json(3, "Flaky test: test_oven.test_door", repo="acme/oven")


def correcting(message, cause):
    return {"corrections": [{"message": message, "cause": cause}]}


@pytest.fixture
def kiln(tmp_path):
    return write_threads(tmp_path / "kiln.jsonl", REPORT, QUIET_FIX, CHORE)


@pytest.fixture
def oven(tmp_path):
    return write_threads(tmp_path / "oven.jsonl", OVEN)


@pytest.mark.parametrize("keep", ["all", "relevant"])
def test_joined_studies_need_no_files_and_keep_their_corrections(kiln, oven, tmp_path, keep):
    first, second = (
        correcting("acme/kiln#7/opened", "time"),
        correcting("acme/oven#3/opened", "I/O"),
    )
    both = {"corrections": first["corrections"] + second["corrections"]}
    expected = fm.mine(kiln, oven, config=both, keep=keep)
    study = fm.mine(oven, config=second)
    fm.mine(kiln, config=first, store=tmp_path / "kiln.db", keep=keep)
    before = (tmp_path / "kiln.db").read_bytes()
    kiln.unlink(), oven.unlink()
    joined = fm.mine(study, tmp_path / "kiln.db")
    assert sorted(joined.incidents.cause) == ["I/O", "time"]
    assert_same_tables(joined, expected, EVERY_TABLE)
    assert (tmp_path / "kiln.db").read_bytes() == before


def test_studies_that_overlap_count_nothing_twice():
    sample = fm.mine(fm.sample_archive())
    assert_same_tables(fm.mine(sample, sample, fm.sample_archive()), sample, EVERY_TABLE)


def test_a_fix_in_one_study_ends_the_incident_of_another(tmp_path):
    report, fix = (
        write_threads(tmp_path / f"{n}.jsonl", t) for n, t in enumerate([REPORT, QUIET_FIX])
    )
    joined = fm.mine(fm.mine(report), fm.mine(fix, keep="relevant"))
    assert joined.incidents.fixes.tolist() == [["9"]]


def test_a_store_that_is_joined_again_replaces_what_it_gave(kiln, oven, tmp_path):
    part, whole = tmp_path / "part.db", tmp_path / "whole.db"
    fm.mine(kiln, store=part, config=correcting("acme/kiln#7/opened", "time"))
    fm.mine(part, oven, store=whole)
    write_threads(kiln, thread_json(7, "Flaky test: test_kiln.test_fire"), QUIET_FIX, CHORE)
    fm.mine(kiln, store=part, config=correcting("acme/kiln#7/opened", "network"))
    study = fm.mine(part, whole, store=whole)
    assert_same_tables(study, fm.mine(part, oven), EVERY_TABLE)
    assert "network" in study.incidents.cause.tolist()


def test_corrections_that_disagree_are_refused_until_the_user_decides(kiln):
    studies = [fm.mine(kiln, config=correcting("acme/kiln#7/opened", c)) for c in ("time", "I/O")]
    with pytest.raises(fm.FlakymineError, match="disagree on corrections of acme/kiln#7/opened"):
        fm.mine(*studies)
    decided = fm.mine(*studies, config=correcting("acme/kiln#7/opened", "network"))
    assert decided.incidents.cause.tolist() == ["network"]


def test_rules_are_asked_for_by_a_refresh_a_join_and_a_bundle(kiln, tmp_path):
    def thanks(message):
        return "ci_retrigger" if "Thanks" in message.body else None

    store = tmp_path / "study.db"
    study = fm.mine(kiln, store=store, rules=thanks)
    study.bundle(tmp_path / "paper.zip")
    for sources, options in (
        ([kiln], {"store": store}),
        ([store], {}),
        ([tmp_path / "paper.zip"], {}),
    ):
        with pytest.raises(fm.FlakymineError, match=r"rules \(thanks\)"):
            fm.mine(*sources, **options)
    assert "thanks" in fm.load(store).events.rule.tolist()
    fm.mine(store=store, rules=[])
    assert "thanks" not in fm.mine(kiln, store=store).events.rule.tolist()


def test_a_bundle_is_joined_unless_its_bodies_are_left_out(kiln, oven, tmp_path):
    study = fm.mine(kiln)
    study.bundle(tmp_path / "paper.zip")
    study.bundle(tmp_path / "bare.zip", bodies=False)
    tables = ("events", "incidents", "tests", "threads")
    assert_same_tables(fm.mine(tmp_path / "paper.zip", oven), fm.mine(kiln, oven), tables)
    with pytest.raises(fm.FlakymineError, match="without its bodies"):
        fm.mine(tmp_path / "bare.zip")


def test_what_two_studies_dropped_of_one_thread_comes_back_whole(tmp_path):
    halves = [
        write_threads(tmp_path / f"{n}.jsonl", thread_json(11, "Tidy up", comments=comments))
        for n, comments in enumerate([["Thanks!"], ["Thanks!", "Merci."]])
    ]
    joined = fm.mine([fm.mine(half, keep="relevant") for half in halves])
    assert_same_tables(joined, fm.mine(halves), EVERY_TABLE)


def test_joining_a_store_again_and_again_does_not_pile_up_copies(tmp_path):
    path, part, whole = tmp_path / "latest.jsonl", tmp_path / "part.db", tmp_path / "whole.db"
    for thread in (REPORT, QUIET_FIX, CHORE):
        expected = fm.mine(write_threads(path, thread), store=part)
        joined = fm.mine(part, store=whole)
    assert_same_tables(joined, expected, EVERY_TABLE)
    with closing(sqlite3.connect(whole)) as db:
        assert db.execute("SELECT count(*) FROM _copies").fetchone() == (3,)


def test_a_newer_bundle_replaces_the_one_that_was_joined(kiln, tmp_path):
    bundle, store = tmp_path / "paper.zip", tmp_path / "study.db"
    for report in (REPORT, thread_json(7, "Flaky test: test_kiln.test_fire")):
        fm.mine(write_threads(kiln, report, QUIET_FIX)).bundle(bundle)
        study = fm.mine(bundle, store=store)
    assert_same_tables(study, fm.mine(bundle), EVERY_TABLE)
