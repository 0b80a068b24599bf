"""Slips that would otherwise give a wrong study without a word."""

import pytest

import flakymine as fm
from tests.builders import REPORT, write_threads


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return fm.mine(write_threads(tmp_path_factory.mktemp("one") / "threads.jsonl", REPORT))


@pytest.mark.parametrize("key", ["id", "url"])
@pytest.mark.parametrize(("test", "problems"), [("test_glaze", 0), ("test_glase", 1)])
def test_a_correction_for_a_test_that_the_message_lacks_is_reported(study, key, test, problems):
    correction = {"message": study.messages[key][0], "incidents": [{"test": test, "flaky": False}]}
    assert len(fm.mine(study, config={"corrections": [correction]}).problems) == problems


@pytest.mark.parametrize("table", ["incidents", "threads"])
def test_other_tables_with_titles_are_not_taken_for_messages(study, table):
    with pytest.raises(fm.FlakymineError, match="mine the study"):
        fm.mine(getattr(study, table))


def test_an_incident_is_asked_for_by_its_id_not_its_row(study):
    with pytest.raises(fm.FlakymineError, match="Series"):
        study.incident(study.incidents.iloc[0])
