import csv

import pandas as pd
import pytest

import flakymine as fm


def test_the_draw_depends_on_the_seed_alone(study, tmp_path):
    first, again, other = (
        list(fm.write_sample(study, tmp_path / f"{name}.csv", size=30, seed=seed).id)
        for name, seed in (("first", 1), ("again", 1), ("other", 2))
    )
    assert first == again != other


def test_strata_get_equal_shares_and_state_their_size(study, tmp_path):
    sample = fm.write_sample(study, tmp_path / "sample.csv", size=12)
    assert sample.stratum.value_counts().to_dict() == {"A": 4, "B": 4, "C": 4}
    assert sample.groupby("stratum").stratum_size.first().sum() == len(study.messages)
    assert sample.labels.isna().all()


def test_a_large_sample_is_the_whole_study(study, tmp_path):
    assert set(fm.write_sample(study, tmp_path / "all.csv", size=10_000).id) == set(
        study.messages.id
    )


def test_text_that_looks_like_a_formula_stays_text(tmp_path):
    message = fm.Message(repo="otter/den", thread="1", title="=1+1", body="@bors retry")
    fm.write_sample(fm.mine([message]), tmp_path / "sample.csv")
    [row] = csv.DictReader((tmp_path / "sample.csv").read_text("utf-8-sig").splitlines())
    assert (row["title"], row["body"]) == ("'=1+1", "'@bors retry")


def test_a_sample_filled_in_with_the_studys_labels_scores_one(study, tmp_path):
    path = tmp_path / "sample.csv"
    fm.write_sample(study, path, size=60)
    sheet = pd.read_csv(path)
    labels = study.messages.set_index("id").labels
    sheet["labels"] = ["; ".join(labels[id]) or "none" for id in sheet.id[:-1]] + [""]
    sheet.to_csv(path, sep=";", index=False, encoding="utf-16")
    result = fm.evaluate(path, study)
    assert set(result.scores.query("method == 'study'").f1) == {1}
    assert set(result.scores.rows) == {59}
    assert list(result.left_out.reason) == ["not labelled"]


def test_a_json_lines_sample_is_read_back(study, tmp_path):
    path = tmp_path / "sample.jsonl"
    fm.write_sample(study, path, size=9)
    path.write_text(path.read_text().replace('"labels":null', '"labels":["flaky_report"]'))
    assert fm.evaluate(path, study).scores.expected[0] == 9


@pytest.mark.parametrize(
    ("name", "size", "reason"),
    [
        ("sample.xlsx", 5, r"\.csv or \.jsonl"),
        ("mine.csv", 5, "exists"),
        ("new.csv", 0, "from 1 up"),
    ],
)
def test_bad_requests_are_refused_and_labels_are_never_overwritten(
    study, tmp_path, name, size, reason
):
    (tmp_path / "mine.csv").write_text("an afternoon's work")
    with pytest.raises(fm.FlakymineError, match=reason):
        fm.write_sample(study, tmp_path / name, size=size)
    assert (tmp_path / "mine.csv").read_text() == "an afternoon's work"
