import pytest

from flakymine import FlakymineError
from tests.analysis.invented import event, incident, rows, study, thread


def test_now_is_the_end_of_each_repositorys_archive():
    answer = study(
        incident("test_a", 10),
        incident("test_b", 10, repo="acme/loom"),
        thread("9", 50, repo="acme/loom"),
        thread("9", 100),
        now=None,
    ).to_fix(since="2021")
    assert rows(answer, "test", "days_open") == [("test_a", 90), ("test_b", 40)]


def test_until_shows_things_as_they_stood_then():
    gzip = incident("test_gzip", 0, "fixed", 100, mitigated=40, fixes=("9",))
    history = study(
        gzip,
        event(gzip, 0),
        event(gzip, 35),
        event(gzip, 40, "test_disabled"),
        event(gzip, 70, "test_reenabled"),
        event(gzip, 100, "fix_merged"),
    )
    stood = [
        rows(history.timeline(gzip.id, until=month).incidents, "status", "reports", "fixes")
        for month in ("2021-01", "2021-02", "2021-03", "2021-04")
    ]
    assert stood == [
        [("open", 1, [])],
        [("disabled", 2, [])],
        [("open", 2, [])],
        [("fixed", 2, ["9"])],
    ]


@pytest.mark.parametrize(
    "repo", ["acme/loom", "ACME/Loom", "https://github.com/acme/loom", ["acme/loom"]]
)
def test_a_repository_is_taken_as_people_type_it(repo):
    both = study(incident("test_a", 1), incident("test_b", 1, repo="acme/loom"))
    assert rows(both.to_fix(repo=repo), "test") == [("test_b",)]


def test_an_unknown_repository_is_an_error_that_lists_the_known():
    with pytest.raises(FlakymineError, match="no repository acme/kilm; it has acme/kiln"):
        study(incident("test_a", 1)).trend(repo="acme/kilm")


def test_a_jira_project_without_a_repository_goes_by_its_key():
    kiln = incident("test_a", 1, repo=None, project="KILN", threads=("KILN-1",))
    loom = incident("test_b", 1, repo=None, project="LOOM", threads=("LOOM-1",))
    issues = (thread(key, repo=None, project=key[:4]) for key in ("KILN-1", "LOOM-1"))
    mixed = study(kiln, loom, incident("test_c", 1), event(kiln, 1), event(loom, 1), *issues)
    assert rows(mixed.to_fix(repo="kiln"), "test", "occurrences", "days_open") == [
        ("test_a", 1, 399)
    ]
    assert set(mixed.to_fix(repo=["LOOM", "acme/kiln"]).test) == {"test_b", "test_c"}
    with pytest.raises(FlakymineError, match="it has KILN, LOOM, acme/kiln"):
        mixed.to_fix(repo="LOM")


def test_a_forgotten_skip_belongs_to_every_period_that_it_lasts_through():
    skipped = incident("test_a", 1, "disabled")
    answer = study(skipped, event(skipped, 2, "test_disabled")).disabled_tests(since="2022")
    assert rows(answer, "test", "days_disabled", "forgotten") == [("test_a", 398, True)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"snice": "2021"}, "no option 'snice'"),
        ({"recent_days": "7"}, "number of days"),
        ({"min_confidence": 80}, "from 0 to 1"),
        ({"by": "year"}, "by must be one of"),
        ({"until": "7d"}, "a date is written"),
    ],
)
def test_a_mistyped_option_is_explained(options, message):
    with pytest.raises(FlakymineError, match=message):
        study().to_fix(**options)


def test_a_span_counts_back_from_each_projects_own_now():
    both = study(
        incident("test_old", 10),
        incident("test_new", 95),
        incident("test_loom", 45, repo="acme/loom"),
        thread("9", 50, repo="acme/loom"),
        thread("9", 100),
        now=None,
    )
    assert set(both.to_fix(since="7d").test) == {"test_new", "test_loom"}
    assert set(both.to_fix(since="1w", until="2021-01-15").test) == {"test_old"}


def test_min_confidence_drops_doubtful_incidents_but_not_their_reruns():
    sure, doubtful = incident("test_a", 1, confidence=0.8), incident("test_b", 1, confidence=0.6)
    rerun = event(doubtful, 2, "ci_retrigger", thread="5")
    both = study(sure, doubtful, event(doubtful, 1), rerun, thread("5", kind="pull"))
    assert rows(both.to_fix(min_confidence=0.8), "test", "confidence") == [("test_a", 0.8)]
    assert both.unreported_reruns().empty
    assert rows(both.unreported_reruns(min_confidence=0.8), "thread", "reruns") == [("5", 1)]
    with pytest.raises(FlakymineError, match="no flaky test is called"):
        both.timeline("test_b", min_confidence=0.8)


def test_the_owner_is_from_codeowners_else_the_assignee():
    owned = study(
        *(incident(f"test_{n}", n, threads=(str(n),)) for n in (1, 2, 3)),
        thread("1", assignees=("ann",)),
        thread("2", assignees=("bo", "cy")),
        thread("3", kind="pull", assignees=("di",)),
        details={"test_1": {"owners": ("@acme/io",)}},
    )
    assert rows(owned.to_fix(by="owner"), "owner", "test") == [
        ("@acme/io", "test_1"),
        ("bo cy", "test_2"),
        (None, "test_3"),
    ]
    assert owned.hotspots(by="owner").group.tolist() == ["@acme/io", "bo cy", "unknown"]


@pytest.mark.parametrize("question", ["outcomes", "hotspots", "causes", "trend", "time_to_fix"])
def test_what_a_period_leaves_out_for_want_of_a_date_is_a_column(question):
    dated = incident("a", 5)
    partly = study(dated, event(dated, 5), incident("b", None), incident("c", None))
    assert set(getattr(partly, question)(since=2021, until=2021).left_out) == {2}
