import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score

import flakymine as fm
from flakymine.core.records import LABELS

PLACES = ("today", "here", "on arm", "this morning", "on linux", "twice", "on main", "at noon")
ROWS = [
    {"body": f"{words} {place}", "title": "Add paging", "thread_kind": "pull", "labels": labels}
    for place in PLACES
    for words, labels in [
        ("The pixies got the build", ["flaky_report"]),
        ("I looked at the build", []),
        ("/retest\nThanks", ["ci_retrigger"]),
    ]
]
FRAME = pd.DataFrame(ROWS)
IS_REPORT = [int("flaky_report" in row["labels"]) for row in ROWS]
MATRIX = np.array([[label in row["labels"] for label in LABELS] for row in ROWS], dtype=int)


def test_unfitted_it_agrees_with_classify():
    rows = [
        {"body": "test_gzip is flaky.\n/retest", "thread_kind": "pull"},
        {"title": "Skip flaky test_gzip", "action": "merged"},
        {"title": "test_gzip fails on Windows", "body": "It always has.", "action": "opened"},
        {"body": "Fixed by #12", "title": "Flaky test_gzip", "thread_kind": "issue"},
        "Thanks",
    ]
    classifier = fm.Classifier()
    found = classifier.predict_proba(rows)
    assert list(classifier.classes_) == list(LABELS)
    for chances, given, result in zip(
        found, classifier.predict(rows), fm.classify(rows), strict=True
    ):
        assert list(classifier.classes_[given == 1]) == result.labels
        assert list(chances[given == 1]) == [one.confidence for one in result.evidence]
    assert 0 < found[2, 0] < 0.5


@pytest.mark.parametrize(
    ("labels", "scoring"),
    [
        (IS_REPORT, "f1"),
        (pd.Series(IS_REPORT).astype(bool), "roc_auc"),
        ([next(iter(row["labels"]), "none") for row in ROWS], "f1_macro"),
        (MATRIX, "f1_micro"),
        (pd.DataFrame(MATRIX, columns=LABELS)[["ci_retrigger", "flaky_report"]], None),
        (FRAME.labels, None),
        (None, None),
    ],
)
def test_it_learns_a_projects_jargon_from_labels_of_any_shape(labels, scoring):
    scores = cross_val_score(
        fm.Classifier(), FRAME, labels, cv=KFold(2), scoring=scoring, error_score="raise"
    )
    assert list(scores) == [1, 1]


def test_it_does_not_know_the_jargon_beforehand():
    assert fm.Classifier().score(ROWS) == pytest.approx(2 / 3)


def test_it_works_in_scikit_learns_other_tools():
    found = cross_val_predict(fm.Classifier(), ROWS, IS_REPORT, cv=2, method="predict_proba")
    assert found.sum(axis=1) == pytest.approx(1)
    search = GridSearchCV(fm.Classifier(), {"C": [1e-6, 1]}, cv=2).fit(ROWS, IS_REPORT)
    assert search.best_params_ == {"C": 1}
    assert not hasattr(clone(search.best_estimator_), "model_")


def test_labels_of_one_kind_leave_the_others_as_they_were():
    rows = [{"title": "Fix flaky test_gzip", "action": "merged"}, *ROWS]
    fitted = fm.Classifier().fit(rows, [0, *IS_REPORT])
    for question in ("rerun", "change", "change.fix"):
        assert fitted.model_.weights[question] == fm.Classifier()._model().weights[question]


def test_a_fitted_one_is_saved_as_data_and_pickled(tmp_path):
    fitted = fm.Classifier().fit(ROWS)
    path = fitted.save(tmp_path / "model.json")
    expected = fitted.predict_proba(ROWS)
    assert (fm.Classifier(model=path).predict_proba(ROWS) == expected).all()
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(ROWS) == expected).all()
    assert fm.classify(ROWS[0], config={"model": path}).labels == ["flaky_report"]


@pytest.mark.parametrize(
    ("rows", "labels", "words"),
    [
        (["a", "b"], [1], "2 rows, and labels for 1"),
        (["a"], [["flaky"]], "not 'flaky'"),
        (["a"], [[1, 0]], "a matrix of labels has the columns"),
        (["a", "b"], [2, 3], "all truth values"),
        (["a"], None, "a field `labels`"),
        ([{"text": "a"}], [1], "a row needs a body or a title"),
    ],
)
def test_bad_input_is_named(rows, labels, words):
    with pytest.raises(fm.FlakymineError, match=words):
        fm.Classifier().fit(rows, labels)
