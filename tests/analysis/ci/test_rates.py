import pytest

from flakymine import FlakymineError
from tests.analysis.ci.builds import issue, mined
from tests.analysis.invented import rows
from tests.readers.results.written import junit, run

COOL, DOOR, LID = "org.kiln.OvenTest.testCool", "org.kiln.DoorTest.testOpen", "LidTest.testShut"
LOG = "FAILED test_io.py::test_gzip - OSError\n= 1 failed in 1s =\n"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """`testCool` fails on days 2 to 5 and 14, and is fixed on days 10 and 16."""
    files = {"build.log": LOG, "undated.xml": junit(COOL)}
    for day in range(1, 21):
        cool = {"failed" if day in (2, 3, 4, 5, 14) else "passed": COOL}
        files[f"{day}/oven.xml"] = junit(**cool, day=day)
        files[f"{day}/rest.xml"] = junit("A.testCalm", retried=f"{DOOR} {LID}" * (day < 4), day=day)
    talk = (
        issue(1, COOL, fixed=10),
        issue(2, COOL, day=14, fixed=16),
        issue(3, "org.kiln.DoorTest", day=20),
    )
    return mined(*talk, folder=tmp_path_factory.mktemp("ci"), files=files)


def test_a_rate_counts_the_runs_of_that_test_and_has_wilsons_interval(study):
    cool = study.failure_rates().set_index("test").loc["testCool"]
    assert (cool.runs, cool.failures, cool.flaky, cool.undated) == (21, 5, 0, 1)
    assert (cool.rate, cool.low, cool.high) == pytest.approx((5 / 21, 0.1063, 0.4509), abs=1e-4)


def test_a_class_has_the_results_of_its_tests_and_a_log_gives_no_rate(study):
    rates = {row[0]: row[1:] for row in rows(study.failure_rates(), "test", "runs", "failures")}
    assert rates["DoorTest"] == rates["testOpen"] == (3, 3)
    assert "testCalm" not in rates
    logged = study.failure_rates().query("test == 'test_gzip'")
    assert rows(logged, "runs", "rate", "only_in_logs") == [(0, None, 1)]


def test_each_fix_is_compared_with_the_time_since_the_one_before(study):
    columns = "runs_before", "rate_before", "runs_after", "rate_after"
    each = rows(study.failure_rates(each_fix=True), *columns)
    assert each == [(9, 4 / 9, 6, 1 / 6), (6, 1 / 6, 5, 0)]
    assert rows(study.failure_rates().query("test == 'testCool'"), *columns) == each[1:]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"since": "2024-03-05"}, (16, 2, 5)),
        ({"until": "2024-03-12"}, (12, 4, 3)),
        ({"since": "7d"}, (8, 1, 5)),
    ],
)
def test_a_period_narrows_the_runs_and_the_fixes(study, filters, expected):
    cool = study.failure_rates(**filters).query("test == 'testCool'")
    assert rows(cool, "runs", "failures", "runs_after") == [expected]


def test_a_flake_is_unreported_unless_it_or_its_class_has_an_open_incident(study):
    assert rows(study.unreported_flakes(), "test", "flaky", "runs") == [("testShut", 3, 3)]
    assert set(study.unreported_flakes(until="2024-03-09").test) == {"testShut", "testOpen"}
    assert study.unreported_flakes(since="2024-03-09").empty


def test_a_flake_whose_incident_was_fixed_is_unreported_again(tmp_path):
    files = {f"{day}.xml": junit(retried=COOL, day=day) for day in (2, 9)}
    study = mined(issue(1, COOL, fixed=3), folder=tmp_path, files=files)
    assert rows(study.unreported_flakes(), "last_incident", "flaky", "flaky_since") == [
        ("fixed", 2, 1)
    ]


def test_a_repository_may_be_known_from_its_runs_alone(tmp_path):
    files = {"run.json": run(701, repo="acme/loom"), "a.xml": junit(retried=COOL)}
    study = mined(issue(1, COOL), folder=tmp_path, files=files)
    for question in (study.failure_rates, study.unreported_flakes):
        assert question(repo="acme/loom", since="7d").repo.tolist() == ["acme/loom"]
        assert question(by="repo").repo.tolist() == ["acme/loom"]
        assert question(repo="acme/kiln").empty


def test_without_results_the_answers_are_empty_and_keep_their_types(study):
    talk = mined(issue(1, COOL))
    for name in ("failure_rates", "unreported_flakes"):
        assert getattr(talk, name)().empty
        assert getattr(talk, name)().dtypes.equals(getattr(study, name)().dtypes)
    with pytest.raises(FlakymineError, match="has no option"):
        talk.failure_rates(per="month")


def test_green_runs_count_as_passes_where_only_red_ones_keep_reports(tmp_path):
    conclusions = ["success", "failure", "success", "success", "success", "failure", "success"]
    runs = [run(700 + n, 1, end, day=n, commit=str(n)) for n, end in enumerate(conclusions, 1)]
    files = {"runs.json": runs, "702/unit/a.xml": junit(failed=COOL)}
    study = mined(folder=tmp_path, files=files)
    assert rows(study.failure_rates(), "runs", "failures", "presumed") == [(4, 1, 3)]
    assert study.runs.reports.sum() == 1
    study = mined(folder=tmp_path, files={"703/unit/a.xml": junit(COOL)})
    assert rows(study.failure_rates(), "runs", "failures", "presumed") == [(2, 1, 0)]
