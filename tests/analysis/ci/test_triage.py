import sqlite3
from contextlib import closing

import pytest

from flakymine import FlakymineError
from flakymine.analysis.ci.triage import looks_alike
from flakymine.cli import main
from tests.analysis.ci.builds import issue, mined, write
from tests.analysis.invented import rows
from tests.readers.results.written import junit

GZIP = "tests/test_io.py::test_gzip"


@pytest.fixture(scope="module")
def study():
    go = "```\n--- FAIL: TestCool (0.01s)\nFAIL\nFAIL\tkiln/glaze\t1.2s\n```"
    return mined(
        issue(1, GZIP, "```\nE   TimeoutError: no reply on port 4711\n```", assignees=("bo",)),
        issue(2, "tests/test_io.py::test_seek", fixed=3),
        issue(3, "org.kiln.DoorTest"),
        issue(4, "org.kiln.DoorTest.testOpen", fixed=3),
        issue(5, "TestCool", go),
        issue(6, "tests/test_io.py::test_close"),
        issue(7, "tests/test_net.py::test_close", fixed=3),
        issue(8, "org.kiln.OvenTest.testWarm"),
        issue(9, "TestFire/slow", go.replace("TestCool", "TestFire/slow")),
        issue(10, "test_db.TestPool.test_get"),
        issue(11, "test_bare"),
        issue(12, "tests/test_db.py::TestLock"),
    )


@pytest.mark.parametrize(
    ("log", "verdict"),
    [
        (f"FAILED {GZIP}[fp16]", "known_flake"),
        (f"FAILED {GZIP}_level", "new"),
        ("FAILED tests/test_zip.py::test_gzip", "new"),
        ("FAILED tests/test_io.py::test_seek", "fixed_before"),
        ("ERROR tests/test_io.py - ImportError", "build_error"),
        (junit(failed="org.kiln.DoorTest.testOpen"), "known_flake"),
        (junit(failed="org.loom.DoorTest.testOpen"), "new"),
        (junit(failed="org.kiln.OvenTest.initializationError"), "new"),
        ("--- FAIL: TestCool (0s)\nFAIL\tkiln/glaze\t1s", "known_flake"),
        ("--- FAIL: TestCool (0s)\nFAIL\tkiln/oven\t1s", "new"),
        ("FAILED tests/test_io.py::test_close", "known_flake"),
        (junit(failed="test_close"), "fixed_before"),
        ("FAILED tests/test_io.py::TestRead::test_gzip", "new"),
        ("FAILED tests/slow/test_io.py::test_gzip", "new"),
        ("FAILED test_io.py::test_gzip", "known_flake"),
        ("FAILED tests/test_db.py::TestLock::test_wait", "known_flake"),
        ("FAILED tests/slow/test_db.py::TestLock::test_wait", "new"),
        (junit(failed="kiln.tests.test_io.test_gzip"), "known_flake"),
        ("FAILED tests/test_db.py::test_get", "new"),
        ("FAILED tests/test_db.py::TestPool::test_get", "known_flake"),
        ("--- FAIL: TestFire/slow/x (0s)\nFAIL\tkiln/glaze\t1s", "known_flake"),
        ("--- FAIL: TestFire/slower (0s)\nFAIL\tkiln/glaze\t1s", "new"),
        ("--- FAIL: TestCool/any (0s)\nFAIL\tkiln/glaze\t1s", "known_flake"),
        (junit("test_a.test_bare[1]", "test_a.test_bare[2]"), "known_flake"),
        (junit("test_b.test_bare", "test_a.test_bare"), "new"),
        ("Nothing that\nwe know", "build_error"),
        ("<html><title>502</title></html>", "build_error"),
        (" ", "build_error"),
    ],
)
def test_only_an_unresolved_incident_of_that_very_test_makes_a_known_flake(study, log, verdict):
    assert study.triage(f"{log}\n").verdict.tolist() == [verdict]


@pytest.mark.parametrize(
    ("error", "same"),
    [("TimeoutError: no reply on port 80", True), ("KeyError: 'port'", False), ("", None)],
)
def test_another_error_is_flagged(study, error, same):
    answer = study.triage(junit(failed="tests.test_io.test_gzip", error=error) + "\n")
    assert rows(answer, "verdict", "same_error", "owner") == [("known_flake", same, "bo")]
    assert answer.url[0].endswith("/issues/1")
    assert answer.reported_error[0] == "TimeoutError: no reply on port 4711"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("assert 3 == 4", "AssertionError: assert 5 == 6", True),
        ("java.io.IOException: cannot open /tmp/a/b1", "IOException: cannot open /var/c/d", True),
        ("AssertionError: expected:<1> but was:<2>", "AssertionFailedError: expected: <3>", True),
        ("java.util.concurrent.TimeoutException", "TimeoutException: waited 9 s", True),
        ("OSError: disk is full", "OSError: connection refused", False),
        ("KeyError: 'port'", "ValueError: 'port'", False),
        ("got 3, want 4", "panic: nil map", False),
    ],
)
def test_errors_are_compared_by_their_kind_and_words(one, other, expected):
    assert looks_alike(one, other) is looks_alike(other, one) is expected


def test_a_log_and_its_reports_give_each_failure_once_and_the_worst_first(study, tmp_path):
    report = junit("A.b", "tests.test_io.test_gzip tests.test_io.test_new", "tests.test_io.test_x")
    log = f"FAILED {GZIP} - OSError: no...\nFAILED tests/test_io.py::test_new\n= 2 failed in 1s =\n"
    write(tmp_path, {"reports/a.xml": report, "reports/b.xml": junit("A.c")[:-4], "ci.log": log})
    answer = study.triage(str(tmp_path / "ci.log"), tmp_path / "reports")
    assert rows(answer, "verdict", "test") == [
        ("build_error", None),
        ("new", "test_new"),
        ("known_flake", "test_gzip"),
    ]
    assert "b.xml: the test report is cut off" in answer.error[0]


def test_a_green_report_has_no_row(study):
    assert study.triage(junit("A.b") + "\n").empty


def test_filters_narrow_the_incidents(study):
    log = "FAILED tests/test_io.py::test_seek\n"
    assert study.triage(log, until="2024-03-02").verdict[0] == "known_flake"
    assert study.triage(log, since="2024-04").verdict[0] == "new"


def test_a_namesake_in_another_repository_is_not_taken_for_granted():
    study = mined(issue(1, GZIP), issue(1, GZIP, repo="acme/loom", fixed=3))
    assert study.triage(f"FAILED {GZIP}\n").verdict[0] == "fixed_before"
    assert study.triage(f"FAILED {GZIP}\n", repo="acme/kiln").verdict[0] == "known_flake"


def test_a_doubtful_incident_is_shown_and_excuses_nothing(tmp_path):
    study = mined(issue(1, GZIP), store=tmp_path / "study.db")
    with closing(sqlite3.connect(tmp_path / "study.db")) as db, db:
        db.execute("UPDATE incidents SET confidence = 0.4")
    log = f"FAILED {GZIP}\n"
    assert rows(study.triage(log), "verdict", "status", "confidence") == [("new", "open", 0.4)]
    assert main(["known", GZIP, str(tmp_path / "study.db")]) == 1
    assert study.triage(log, min_confidence=0.3).verdict[0] == "known_flake"
    assert main(["known", GZIP, str(tmp_path / "study.db"), "--min-confidence", "0.3"]) == 0


def test_in_actions_the_repository_is_the_one_that_is_built(monkeypatch):
    study = mined(issue(1, GZIP), issue(1, "test_other", repo="acme/loom"))
    for building, verdict in (("Acme/Loom", "new"), ("a/fork", "known_flake")):
        monkeypatch.setenv("GITHUB_REPOSITORY", building)
        assert study.triage(f"FAILED {GZIP}\n").verdict[0] == verdict


def test_a_renamed_test_is_known_by_both_names():
    config = {"test_aliases": {GZIP: "tests/test_io.py::test_deflate"}}
    study = mined(issue(1, GZIP), config=config)
    log = f"FAILED {GZIP}\nFAILED tests/test_io.py::test_deflate\n"
    assert study.triage(log).verdict.tolist() == ["known_flake"] * 2


@pytest.mark.parametrize(
    ("logs", "message"),
    [((), "at least one"), (("missing.xml",), "no such file"), ((3,), "not int"), (("",), "empty")],
)
def test_wrong_arguments(study, logs, message):
    with pytest.raises(FlakymineError, match=message):
        study.triage(*logs)
