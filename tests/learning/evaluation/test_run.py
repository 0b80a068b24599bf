import pandas as pd
import pytest

import flakymine as fm
from flakymine.core.records import SkipChange

REPO = "example-foundation/tidepool"
CASES = [
    {"id": "a", "project": "prow", "body": "/retest", "labels": ["ci_retrigger"]},
    {"id": "b", "project": "prow", "body": "/test unit", "labels": []},
    {"id": "c", "project": "rust", "body": "@bors retry", "labels": ["ci_retrigger"]},
    {"id": "d", "project": "rust", "body": "Thanks <b>all</b>", "labels": ["ci_retrigger"]},
    {"id": "e", "project": "rust", "body": "/retest", "labels": [], "unsure": True},
]


def counts(table, *key):
    columns = list(table.columns[1 : len(key) + 1])
    return tuple(table.set_index(columns).loc[key, ["correct", "wrong", "missed"]])


@pytest.fixture(scope="module")
def result():
    return fm.evaluate(CASES, methods="rules")


def test_rows_with_their_own_text_are_scored_beside_keywords(result):
    assert counts(result.scores, "ci_retrigger", "rules") == (2, 1, 1)
    assert counts(result.scores, "ci_retrigger", "keywords") == (2, 0, 1)


def test_scores_by_project_and_by_rule(result):
    assert counts(result.by_project, "ci_retrigger", "rules", "prow") == (1, 1, 0)
    assert counts(result.by_project, "ci_retrigger", "rules", "rust") == (1, 0, 1)
    assert counts(result.by_rule, "ci_retrigger", "rules", "rerun.prow") == (1, 1, 2)


def test_errors_are_listed_with_their_evidence(result):
    wrong, missed = result.errors.query("method == 'rules'").itertuples()
    assert (wrong.error, wrong.row, wrong.rule, wrong.evidence) == (
        "wrong",
        "row 2",
        "rerun.prow",
        "/test unit",
    )
    assert (missed.error, missed.row, missed.text) == ("missed", "row 4", "Thanks <b>all</b>")


def test_the_result_prints_its_scores_and_what_was_left_out(result):
    for shown in (repr(result), result._repr_html_()):
        assert "0.67 (" in shown
        assert "Scored 4 rows. Left out: 1 unsure." in shown


def test_a_dataframe_is_as_good_as_its_records(result):
    assert fm.evaluate(pd.DataFrame(CASES), methods="rules").scores.equals(result.scores)


def test_the_parts_share_the_rows_between_them():
    rows = [
        {"id": f"case {number}", "body": "/retest", "labels": ["ci_retrigger"]}
        for number in range(20)
    ]
    sizes = [
        fm.evaluate(rows, part=part, methods="rules").scores.rows[0]
        for part in ("development", "held-out")
    ]
    assert sum(sizes) == 20
    assert min(sizes) > 0


def test_rows_are_matched_to_a_study_and_the_unmatched_are_reported(study):
    rows = [
        {"repo": REPO, "thread": "181", "action": "merged", "labels": ["fix_merged"]},
        {"key": "TIDE-31", "labels": ["flaky_report"], "tests": ["testDrain", "testFill"]},
        {"repo": REPO, "thread": "9999", "body": "/retest", "labels": ["ci_retrigger"]},
        {"repo": REPO, "thread": "9999", "status": "open"},
    ]
    result = fm.evaluate(rows, study)
    assert counts(result.scores, "fix_merged", "study") == (1, 0, 0)
    assert counts(result.scores, "fix_merged", "keywords") == (0, 0, 1)
    assert counts(result.scores, "tests", "study") == (1, 0, 1)
    assert result.left_out.to_numpy().tolist() == [
        ["row 3", "no such message"],
        ["row 4", "no such thread"],
    ]


def test_a_thread_is_scored_against_the_union_of_its_incidents(study):
    rows = [
        {
            "thread": "532",
            "tests": ["test_lock_file", "test_temp_cleanup"],
            "fixes": ["553"],
            "status": "open",
        },
        {"thread": "TIDE-31", "tests": ["testDrain"], "fixes": ["#170"], "status": "fixed"},
        {"thread": "103", "tests": ["test_footer"], "fixes": [], "status": "closed"},
    ]
    scores = fm.evaluate(rows, study).scores
    assert counts(scores, "tests", "study") == (3, 1, 1)
    assert counts(scores, "fixes", "study") == (2, 0, 0)
    assert counts(scores, "status", "study") == (2, 1, 1)
    assert counts(scores, "status", "always fixed") == (1, 2, 2)


def test_an_archive_is_read_once_and_labelled_by_each_method():
    message = fm.Message(
        repo="otter/den", thread="5", thread_kind="pull", comment_id="1", body="/gcbrun"
    )
    rows = [{"id": message.id, "labels": ["ci_retrigger"]}]
    scores = fm.evaluate(rows, iter([message])).scores
    assert list(scores.method) == ["both", "rules", "model", "keywords"]
    assert dict(zip(scores.method, scores.correct, strict=True)) == {
        "both": 1,
        "rules": 1,
        "model": 1,
        "keywords": 0,
    }
    assert set(scores.expected) == {1}


def test_skips_are_scored_by_commit():
    skip = SkipChange("tests/test_den.py::test_dig", True, '@skip("flaky")')
    commit = fm.Message(
        repo="otter/den", action="committed", commit="a" * 40, title="Skip", skip_changes=(skip,)
    )
    rows = [
        {"commit": "a" * 40, "event": "test_disabled", "test": "test_dig"},
        {"commit": "a" * 40, "event": "test_disabled", "test": "test_swim"},
        {"commit": "a" * 40, "event": "still_disabled", "test": "test_dig"},
        {"commit": "b" * 40, "event": "test_reenabled", "test": "test_dig"},
    ]
    result = fm.evaluate(rows, fm.mine([commit]))
    assert counts(result.scores, "test_disabled", "study") == (1, 0, 1)
    assert counts(result.scores, "still_disabled", "study") == (1, 0, 0)
    assert list(result.left_out.reason) == ["no such commit"]
    assert "Scored 3 rows" in repr(result)


def test_causes_take_the_published_names_and_get_a_macro_average():
    rows = [
        {"id": "a", "cause": "Concurrency", "excerpt": "a race condition between two threads"},
        {"id": "b", "cause": "Test Suite Timeout", "excerpt": "hm"},
    ]
    scores = fm.evaluate(rows).scores.set_index(["label", "method"]).f1
    assert scores["concurrency", "flakymine"] == 1
    assert scores["timeout", "flakymine"] == 0
    assert scores["macro average", "keywords"] == 0.5


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        ([], {}, "no labelled rows"),
        ([{"thread": "5", "labels": []}], {}, "row 1: needs the archive"),
        ([{"body": "hm", "labels": None}], {}, "not labelled"),
        ([{"excerpt": "hm", "cause": "gremlins"}], {}, "a cause is one of"),
        (CASES, {"methods": "guess"}, "methods are among"),
        (CASES, {"part": "test"}, "the part is one of"),
        (CASES, {"seed": -1}, "from 0 up"),
    ],
)
def test_what_cannot_be_scored_is_refused(rows, options, reason):
    with pytest.raises(fm.FlakymineError, match=reason):
        fm.evaluate(rows, **options)


def test_a_study_in_place_of_the_truth_is_refused(study):
    with pytest.raises(fm.FlakymineError, match="not Study"):
        fm.evaluate(study, "labels.csv")


def test_a_store_is_scored_by_its_path(tmp_path):
    store = tmp_path / "study.db"
    fm.mine(fm.sample_archive(), store=store)
    result = fm.evaluate([{"thread": "128", "labels": ["flaky_report"]}], store)
    assert counts(result.scores, "flaky_report", "study") == (1, 0, 0)


def test_a_thread_is_scored_on_whether_an_incident_holds_it():
    titles = {"1": "Flaky test_gzip", "2": "Flaky test_bzip", "3": "Add paging", "4": "Add a pager"}
    messages = [
        fm.Message(
            repo="otter/den", thread=number, thread_kind="issue", action="opened", title=title
        )
        for number, title in titles.items()
    ]
    rows = [{"thread": number, "flaky": number in "13", "status": None} for number in titles]
    scores = fm.evaluate(rows, fm.mine(messages)).scores
    assert counts(scores, "flaky", "study") == (1, 1, 1)
