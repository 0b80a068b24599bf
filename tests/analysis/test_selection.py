import pandas as pd
import pytest

import flakymine as fm
from tests.builders import QUIET_FIX, REPORT, RERUN, thread_json, write_threads

AGAIN = thread_json(20, "Flaky test: test_kiln.test_glaze", "It is back.", day=400)
ELSEWHERE = thread_json(7, "Flaky test: test_loom.test_warp", day=1, repo="acme/loom")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "threads.jsonl"
    return fm.mine(write_threads(path, REPORT, QUIET_FIX, RERUN, AGAIN, ELSEWHERE))


def exported(study, folder, **filters):
    return {path.stem: pd.read_parquet(path) for path in study.export(folder, **filters)}


def test_a_filter_that_leaves_out_nothing_changes_nothing(study, tmp_path):
    whole = exported(study, tmp_path)
    for name, table in exported(study, tmp_path, since=2000, until=2100, min_confidence=0).items():
        pd.testing.assert_frame_equal(table, whole[name], obj=name)


def test_every_table_holds_only_the_chosen_project(study, tmp_path):
    tables = exported(study, tmp_path, repo="acme/loom")
    for name in ("messages", "events", "incidents", "tests", "threads", "activity"):
        assert set(tables[name].project) == {"acme/loom"}, name


def test_until_gives_the_rows_as_they_stood_then(study, tmp_path):
    tables = exported(study, tmp_path, repo="acme/kiln", until="2021-03-04")
    assert tables["incidents"][["status", "reports"]].values.tolist() == [["open", 2]]
    assert tables["tests"][["status", "incidents"]].values.tolist() == [["open", 1]]
    assert tables["threads"][["thread", "state"]].values.tolist() == [["7", "open"], ["9", "open"]]
    assert set(tables["messages"].action) == {"opened", "commented"}
    assert "fix_merged" not in set(tables["events"].label)


def test_since_counts_incidents_as_a_comparison_does(study, tmp_path):
    tables = exported(study, tmp_path, since=2022)
    assert len(tables["incidents"]) == study.compare(since=2022).incidents.sum() == 1
    assert tables["tests"].incidents.tolist() == [1]
    assert set(tables["messages"].thread) == set(tables["threads"].thread) == {"20"}


def test_a_doubtful_incident_goes_with_its_events_and_its_test(study, tmp_path):
    tables = exported(study, tmp_path, min_confidence=1)
    assert tables["incidents"].empty
    assert tables["tests"].empty
    assert tables["events"].incident_id.isna().all()
    assert len(tables["messages"]) == len(study.messages)
