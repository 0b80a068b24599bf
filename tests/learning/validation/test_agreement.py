import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import flakymine as fm


@pytest.fixture
def other(agreed):
    other = agreed.copy()
    flakes = other.index[other.flaky == "yes"]
    other.loc[flakes[:2], "flaky"] = "no"
    other.loc[flakes[2], "status"] = "closed" if other.status[flakes[2]] == "open" else "open"
    other.loc[flakes[3], "unsure"] = "x"
    other["test"] = ("tests/test_any.py::" + other.test).where(other.test != "none", "-")
    return other


def test_kappa_is_cohens_over_the_rows_that_both_answered(agreed, other):
    table = fm.agreement(agreed, other).set_index("answer")
    sure = other.unsure.isna()
    both = sure & (other.flaky == "yes")
    assert list(table.index) == ["flaky", "test", "status", "cause"]
    assert table.kappa["flaky"] == pytest.approx(
        cohen_kappa_score(agreed.flaky[sure], other.flaky[sure])
    )
    assert table.kappa["status"] == pytest.approx(
        cohen_kappa_score(agreed.status[both], other.status[both])
    )
    assert table.kappa["test"] == 1
    assert table.left_out["flaky"] == 1
    assert table.disagreements["flaky"] == list(agreed.incident_id[agreed.flaky != other.flaky])


def test_order_spelling_and_mangled_ids_do_not_matter(agreed, other, tmp_path):
    saved = other[::-1].assign(incident_id="1.2E+11", flaky=lambda rows: rows.flaky == "yes")
    saved.to_csv(tmp_path / "b.csv", sep=";", encoding="utf-8-sig")
    pd.testing.assert_frame_equal(
        fm.agreement(agreed, tmp_path / "b.csv"), fm.agreement(agreed, other)
    )


def test_a_merged_sheet_is_blank_where_they_differ_and_can_be_scored(
    study, agreed, other, tmp_path
):
    fm.agreement(agreed, other, merged=tmp_path / "merged.csv")
    merged, disputes = pd.read_csv(tmp_path / "merged.csv"), fm.disagreements(agreed, other)
    assert list(disputes.answer) == ["flaky", "flaky", "status"]
    assert set(merged.incident_id[:3]) == set(disputes.id)
    assert merged.to_settle.count() == 3
    assert list(merged.to_settle[merged.flaky.isna()]) == ["flaky: yes / no"] * 2
    assert list(fm.validate(tmp_path / "merged.csv", study).left_out.reason) == ["not rated"] * 2


def test_sheets_of_messages_give_a_kappa_for_each_label():
    a = [{"id": f"m{n}", "labels": ["flaky_report"] * (n < 2)} for n in range(4)]
    b = [{"id": f"m{n}", "labels": ["flaky_report"] * (n < 1)} for n in range(4)]
    kappa = fm.agreement(a, b).set_index("answer").kappa
    assert kappa["flaky_report"] == 0.5
    assert pd.isna(kappa["fix_merged"])


def test_sheets_that_cannot_be_compared_are_refused(agreed, drawn):
    for a, b, reason in (
        (agreed[:3], agreed[3:], "no row in common"),
        (agreed, drawn, "no row is answered in both"),
        (agreed, agreed[["flaky"]], "does not say what it rates"),
        (agreed, pd.concat([agreed, agreed[:1]]), "rates the same as row 1"),
    ):
        with pytest.raises(fm.FlakymineError, match=reason):
            fm.agreement(a, b)


@pytest.mark.parametrize(
    "saved",
    [
        lambda sheet: sheet.assign(labels="ci", thread=3, body="b", fixes="perhaps", action="ask"),
        lambda sheet: sheet.assign(id=range(len(sheet)), key="k", event="x"),
        lambda sheet: sheet.rename(columns={"flaky": "Flaky? (yes/no)", "test": "Test:"}),
        lambda sheet: sheet.rename(columns={"flaky": "is flaky", "incident_id": "Incident"}),
        lambda sheet: sheet.drop(columns="message_id").rename(columns={"incident_id": "id"}),
    ],
)
def test_columns_that_a_rater_adds_or_rewords_change_nothing(study, agreed, other, tmp_path, saved):
    saved(other).to_csv(path := tmp_path / "b.csv")
    pd.testing.assert_frame_equal(fm.agreement(agreed, path), fm.agreement(agreed, other))
    pd.testing.assert_frame_equal(fm.validate(path, study).scores, fm.validate(other, study).scores)


def test_answers_alone_are_refused_for_lack_of_ids(agreed, tmp_path):
    agreed[["flaky"]].to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(fm.FlakymineError, match="keep the sheet's ids"):
        fm.agreement(agreed, tmp_path / "b.csv")
