import pandas as pd
import pytest

import flakymine as fm
from tests.builders import QUIET_FIX, REPORT, thread_json, write_threads


def row_of(sheet, thread, which=""):
    rows = sheet.message_id.str.endswith(f"#{thread}/opened") & sheet.which.fillna("").str.contains(
        which
    )
    [index] = sheet.index[rows]
    return index


def total(result):
    return result.counts.query("repo == 'all' and answer == 'flaky'").iloc[0]


@pytest.fixture
def disputed(agreed):
    agreed.loc[row_of(agreed, 151), "flaky"] = "no"
    agreed.loc[agreed.which.first_valid_index(), "flaky"] = "no"
    agreed.loc[row_of(agreed, 390), ["status", "cause"]] = "closed", "I/O"
    agreed.loc[row_of(agreed, 238), "test"] = "tests/test_segments.py::test_merge"
    return agreed


def test_a_rater_who_agrees_leaves_every_figure_as_it_was(study, agreed):
    result = fm.validate(agreed, study)
    assert list(result.scores.answer) == ["flaky", "test", "status", "cause"]
    assert set(result.scores.precision) == {1}
    assert result.errors.empty
    assert list(result.counts.corrected) == pytest.approx(list(result.counts.found))
    assert total(result).found == sum(study.incidents.status != "not_flaky")


def test_differences_lower_the_precision_and_the_count(study, disputed):
    result, found = fm.validate(disputed, study), sum(study.incidents.status != "not_flaky")
    flaky = result.scores.iloc[0]
    assert (flaky.rated, flaky.correct) == (found, found - 2)
    assert flaky.precision_low < flaky.precision == pytest.approx((found - 2) / found)
    assert total(result).corrected == pytest.approx(found - 2)
    assert sorted(result.errors.answer) == ["cause", "flaky", "flaky", "status", "test"]
    assert fm.evaluate(disputed, study).scores.equals(result.scores)


def test_strata_are_weighted_to_stand_for_the_study(tmp_path):
    threads = [
        thread_json(n, f"Flaky test: test_kiln.test_{n}x", repo=repo)
        for repo, count in (("acme/kiln", 18), ("acme/loom", 2))
        for n in range(1, count + 1)
    ]
    study = fm.mine(write_threads(tmp_path / "threads.jsonl", *threads))
    sheet = fm.write_sample(study, tmp_path / "a.csv", unit="incident", size=4, stratify="repo")
    result = fm.validate(sheet.assign(flaky=sheet.repo == "acme/kiln"), study)
    assert result.scores[["rated", "correct", "precision"]].values.tolist() == [[4, 2, 0.9]]
    counts = result.counts.query("answer == 'flaky'")
    assert counts[["repo", "found", "corrected"]].values.tolist() == [
        ["all", 20, 18],
        ["acme/kiln", 18, 18],
        ["acme/loom", 2, 0],
    ]
    assert list(result.by_project.precision) == [1, 0]
    with pytest.raises(fm.FlakymineError, match=r"no row of stratum S\d is rated"):
        fm.validate(sheet.assign(flaky=sheet.repo.map({"acme/kiln": "yes"})), study)


def test_a_sheet_is_judged_as_of_its_own_filters(study, tmp_path):
    sheet = fm.write_sample(study, tmp_path / "a.csv", unit="incident", until="2022-02")
    [path] = study.export(tmp_path, tables="incidents", until="2022-02")
    then = pd.read_parquet(path).set_index("id").status
    assert then.ne(study.incidents.set_index("id").status[then.index]).any()
    result = fm.validate(sheet.assign(flaky="y", status=list(then[sheet.incident_id])), study)
    assert (set(result.scores.precision), total(result).found) == ({1}, len(then))


@pytest.mark.parametrize(
    "saving",
    [{"sep": ";", "encoding": "cp1252", "errors": "replace"}, {"sep": "\t", "encoding": "utf-16"}],
)
def test_a_sheet_reads_the_same_as_a_spreadsheet_saves_it(study, disputed, tmp_path, saving):
    saved = disputed.iloc[::-1, ::-1].copy()
    spellings = {
        "yes": ["Yes", "y", "TRUE", "1.0", " WAHR"],
        "no": ["No", "n", "FALSE", "0", "NO."],
    }
    saved["flaky"] = [spellings[answer][n % 5] for n, answer in enumerate(saved.flaky)]
    saved = saved.assign(incident_id="1.23E+45", status=saved.status.str.title() + ".")
    saved.rename(columns=str.title).to_csv(tmp_path / "saved.csv", **saving)
    result, expected = fm.validate(tmp_path / "saved.csv", study), fm.validate(disputed, study)
    pd.testing.assert_frame_equal(result.scores, expected.scores)
    pd.testing.assert_frame_equal(result.counts, expected.counts)
    assert result.config == expected.config


def test_rows_that_cannot_be_scored_are_counted(study, agreed):
    agreed.loc[0, ["flaky", "status"]] = None
    agreed.loc[1, "flaky"] = "?"
    agreed.loc[2, ["incident_id", "message_id"]] = "gone"
    assert "1 no such incident, 1 not rated, 1 unsure" in repr(fm.validate(agreed, study))
    with pytest.raises(fm.FlakymineError, match="rates the same incident as row 4"):
        fm.validate(pd.concat([agreed, agreed[3:4]]), study)


def test_an_empty_sheet_and_a_sheet_of_messages_are_refused(study, drawn):
    with pytest.raises(fm.FlakymineError, match="fill in `flaky`"):
        fm.validate(drawn, study)
    with pytest.raises(fm.FlakymineError, match="no sheet of incidents"):
        fm.validate([{"thread": "128", "labels": []}], study)


def test_applied_ratings_change_their_own_incidents_alone_and_not_the_scores(
    study, disputed, tmp_path
):
    result = fm.validate(disputed, study)
    corrected = fm.mine(study, config=result.write_config(tmp_path / "rated.toml"), workers=1)
    rated = disputed.assign(
        status=disputed.status.where(disputed.flaky == "yes", "not_flaky"),
        test=disputed.test.str.rpartition("::")[2],
    )
    columns = ["test", "status", "cause"]
    ours = corrected.incidents.fillna({"test": "none"})
    assert sorted(ours[columns].values.tolist()) == sorted(rated[columns].values.tolist())
    assert set(ours.query("status != 'not_flaky'").confidence) == {1}
    again = fm.validate(disputed, corrected)
    pd.testing.assert_frame_equal(again.scores[:3], result.scores[:3])
    assert again.config == result.config


def test_corrections_join_the_users_own_and_outlast_a_refresh(tmp_path):
    other = thread_json(8, "Flaky test: test_kiln.test_fire")
    archive, store = write_threads(tmp_path / "a.jsonl", REPORT, other), tmp_path / "study.db"
    own = {"message": "https://github.com/acme/kiln/issues/7", "cause": "time"}
    study = fm.mine(archive, store=store, config={"corrections": [own]})
    sheet = fm.write_sample(study, tmp_path / "sheet.csv", unit="incident")
    sheet = sheet.assign(flaky=sheet.title.str.contains("glaze"), status="open")
    fm.mine(store=store, config=fm.validate(sheet, study).config)
    study = fm.mine(write_threads(archive, REPORT, other, QUIET_FIX), store=store)
    incidents = study.incidents.set_index("test")
    assert incidents.status.to_dict() == {"test_glaze": "fixed", "test_fire": "not_flaky"}
    assert incidents.cause["test_glaze"] == "time"
    assert study.problems.empty


def test_a_bundle_does_for_its_study(study, drawn, agreed, tmp_path):
    bundle = study.bundle(tmp_path / "paper.zip")
    sheet = fm.write_sample(str(bundle), tmp_path / "a.csv", unit="incident", size=1000)
    assert sheet.equals(drawn)
    assert fm.validate(agreed, bundle).scores.equals(fm.validate(agreed, study).scores)
