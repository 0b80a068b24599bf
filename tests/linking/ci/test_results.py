import shutil

import pytest

import flakymine as fm
from tests.analysis.ci.builds import issue, mined
from tests.analysis.invented import rows
from tests.readers.results.written import REPO, junit, run

COOL = "org.kiln.OvenTest.testCool"
RED, GREEN = junit("A.testWarm", COOL), junit(f"A.testWarm {COOL}")
LOG = f"{COOL}  Time elapsed: 1 s <<< ERROR!\nTests run: 2, Failures: 0, Errors: 1, Skipped: 0\n"
SHA = "c0ffee" * 6 + "c0de"


def at(commit, report):
    return report.replace(">", f'><property name="commit" value="{commit}"/>', 1)


@pytest.mark.parametrize(
    ("files", "outcomes"),
    [
        ({"a.xml": RED, "b.xml": GREEN}, "failed"),
        ({"a.xml": junit(retried=COOL)}, "flaky"),
        ({"run-7/attempt-1/a.xml": RED, "run-7/attempt-2/a.xml": GREEN}, "flaky"),
        ({"runs/7/attempts/1/a.xml": RED, "runs/7/attempts/2/a.xml": RED}, "failed failed"),
        ({"attempt-1/a.xml": RED, "attempt-2/a.xml": junit("A.testWarm")}, "failed"),
        ({"run-7/a.xml": RED, "run-8/a.xml": GREEN}, "failed"),
        ({f"{SHA}/a.xml": RED, f"{SHA}/b.xml": GREEN}, "flaky"),
        # Another job may be another platform.
        ({"run-7/windows/a.xml": RED, "run-7/linux/a.xml": GREEN}, "failed"),
        ({"run-7/windows.xml": RED, "run-7/linux.xml": GREEN}, "failed"),
        ({"a.xml": junit("test_a[1]", "test_a[2] test_a[3]")}, "failed"),
        ({"runs.json": [run(701), run(802)], "701/a.xml": RED, "802/a.xml": GREEN}, "flaky"),
        (
            {"runs.json": [run(701), run(802, commit=SHA)], "701/a.xml": RED, "802/a.xml": GREEN},
            "failed",
        ),
        (
            {
                "runs.json": [run(701, event="pull_request"), run(802)],
                "701/a.xml": RED,
                "802/a.xml": GREEN,
            },
            "failed",
        ),
        ({"x/run.json": run(701, 2, "success"), "x/attempt-1/build.log": LOG}, "flaky"),
        ({"x/run.json": run(701, 2, "success"), "x/unit/a.xml": RED}, "flaky"),
        ({"x/run.json": run(701, 2), "x/unit/a.xml": RED}, "failed"),
        # A run can succeed in spite of a test, as when triage lets it.
        ({"x/run.json": run(701, 1, "success"), "x/a.xml": RED}, "failed"),
        (
            {"run.json": run(701, 2, "success"), "attempt-1/a.xml": RED, "attempt-2/a.xml": RED},
            "failed failed",
        ),
        ({"a.xml": RED, "build.log": LOG}, "failed"),
        ({"a.xml": junit("a.b.c.d.Lid.testCool", "OvenTest.testCool"), "b.log": LOG}, "failed"),
        (
            {
                "runs.json": [run(701), run(802, 1, "success", day=2)],
                "701/unit/a.xml": junit(failed="OvenTest.testCool"),
                "701/unit/build.log": LOG,
            },
            "flaky",
        ),
        ({"run-7/unit/a.xml": RED, "run-7/logs/build.log": LOG}, "failed"),
        ({"1/out/a.xml": RED, "1/build.log": LOG}, "failed"),
        ({"1.log": LOG, "2.log": LOG, "2.xml": RED}, "failed failed"),
        ({"run-7/unit/attempt-1/a.xml": RED, "run-7/unit/attempt-2/a.xml": GREEN}, "flaky"),
        ({"run-7/py3/attempt-1/a.xml": RED, "run-7/py2/attempt-2/a.xml": GREEN}, "failed"),
        ({"run-7/unit-attempt-1/a.xml": RED, "run-7/unit-attempt-2/a.xml": GREEN}, "flaky"),
        ({"junit_attempt1.xml": RED, "junit_attempt2.xml": GREEN}, "flaky"),
        ({f"{SHA}/11/a.xml": RED, f"{SHA}/12/a.xml": GREEN}, "flaky"),
        ({f"{SHA}/jdk11/a.xml": RED, f"{SHA}/jdk17/a.xml": GREEN}, "failed"),
        ({f"{SHA}/junit-windows.xml": RED, f"{SHA}/junit-linux.xml": GREEN}, "failed"),
        ({"a.xml": at("unknown", RED), "b.xml": at("unknown", GREEN)}, "failed"),
        ({"a.xml": at(SHA, RED), "b.xml": at(SHA, GREEN)}, "flaky"),
    ],
)
def test_a_failure_is_flaky_if_the_same_code_also_passed(tmp_path, files, outcomes):
    study = mined(folder=tmp_path, files=files)
    assert study.results.outcome.tolist() == outcomes.split()
    assert study.problems.empty


def test_a_result_has_its_run_even_if_they_were_packed_apart(tmp_path):
    for part, files in (("runs", {"03/1/run.json": run(701)}), ("xml", {"03/1/unit/a.xml": RED})):
        mined(folder=tmp_path / "trees" / part, files=files)
        shutil.make_archive(tmp_path / "packed" / part, "gztar", tmp_path / "trees" / part)
    study = mined([tmp_path / "packed"])
    columns = "repo", "run", "attempt", "commit", "job", "signature", "url"
    url = f"https://github.com/{REPO}/actions/runs/701"
    assert rows(study.results, *columns) == [
        (REPO, "701", 1, "a" * 40, "unit", "OSError: no heat", url)
    ]
    assert rows(study.runs, "run", "reports", "passed", "failed") == [("701", 1, 1, 1)]


def test_a_copy_counts_once_but_two_undated_runs_may_look_alike(tmp_path):
    dated = junit(failed=COOL, day=2)
    copies = {"run-7/x.xml": dated, "latest/x.xml": dated, "x (1).xml": f"{dated}\r\n"}
    study = mined(folder=tmp_path, files=copies | {"c/y.xml": RED, "d/y.xml": RED})
    assert rows(study.results, "run") == [("7",), (None,), (None,)]


@pytest.mark.parametrize(
    ("discussed", "ran"),
    [
        ("OvenTest#testCool", COOL),
        ("tests/test_io.py::test_gzip", "tests.test_io.test_gzip[fp16]"),
        ("test_gzip", "tests.test_io.TestRead.test_gzip"),
    ],
)
def test_a_result_has_the_id_that_its_test_has_in_the_talk(tmp_path, discussed, ran):
    study = mined(issue(1, discussed), folder=tmp_path, files={"a.xml": junit(failed=ran)})
    assert rows(study.results, "test_id", "repo", "project") == [
        (study.tests.test_id[0], None, REPO)
    ]


def test_namesakes_that_ran_together_stay_apart(tmp_path):
    files = {"a.xml": junit(failed="test_io.test_gzip test_io.TestRead.test_gzip")}
    study = mined(issue(1, "test_io.py::test_gzip"), folder=tmp_path, files=files)
    ids = dict(rows(study.results, "spelling", "test_id"))
    assert ids["test_io.test_gzip"] == study.tests.test_id[0] != ids["test_io.TestRead.test_gzip"]


def test_a_namesake_in_another_repository_is_another_test(tmp_path):
    files = {"run.json": run(701, repo="acme/loom"), "a.xml": RED}
    study = mined(issue(1, COOL), folder=tmp_path, files=files)
    assert study.results.test_id[0].startswith("acme/loom::")


def test_a_refresh_equals_a_fresh_run(tmp_path):
    store, folder = tmp_path / "study.db", tmp_path / "ci"
    red = junit("A.testWarm", COOL, day=2)
    steps = (
        {"run-7/attempt-1/a.xml": red[:-30]},
        {"run-7/attempt-1/a.xml": red},
        {"run-7/attempt-2/a.xml": GREEN},
    )
    for files in steps:
        refreshed = mined(issue(1, COOL), folder=folder, files=files, store=store)
        fresh = mined(issue(1, COOL), folder=folder, files=files)
        for table in ("results", "runs", "problems"):
            assert getattr(refreshed, table).equals(getattr(fresh, table)), (table, files)
    assert refreshed.results.outcome.tolist() == ["flaky"]


def test_results_are_linked_again_only_when_they_or_the_talks_tests_change(tmp_path, monkeypatch):
    def refresh(*issues, **files):
        files = {"a.xml": RED} | files
        return mined(*issues, folder=tmp_path / "ci", files=files, store=tmp_path / "study.db")

    refresh(issue(1, COOL))
    with monkeypatch.context() as patch:
        patch.delattr("flakymine.pipeline.results.link_results")
        assert refresh(issue(2, COOL)).incidents.reports.sum() == 2
    assert refresh(issue(3, "A.testWarm")).failure_rates().test.tolist() == ["testCool", "testWarm"]
    assert len(refresh(b=RED).results) == 2


def test_a_file_that_each_build_overwrites_adds_up(tmp_path):
    for day in (2, 3, 3):
        files = {"junit.xml": junit(failed=COOL, day=day)}
        study = mined(folder=tmp_path / "ci", files=files, store=tmp_path / "study.db")
    assert study.results.time.dt.day.tolist() == [2, 3]
    assert mined([study]).results.equals(study.results)


@pytest.mark.parametrize(("other", "failed"), [(RED, [1, 1]), (GREEN, [1, 0])])
def test_runs_of_one_number_in_two_repositories_stay_apart(tmp_path, other, failed):
    studies = []
    for name, report in (("kiln", RED), ("oven", other)):
        (folder := tmp_path / name / "runs" / "1").mkdir(parents=True)
        (folder / "a.xml").write_text(report)
        studies.append(fm.mine(folder, repo=f"acme/{name}"))
    both = fm.mine(studies)
    runs = both.runs.sort_values("repo")
    assert (runs.repo.tolist(), runs.failed.tolist()) == (["acme/kiln", "acme/oven"], failed)
    assert set(both.results.outcome) == {"failed"}
