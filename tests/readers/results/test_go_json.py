import json

import pytest

from flakymine.core.results import Failure
from tests.readers.results.test_logs import DRESSES, PYTEST
from tests.readers.results.written import failures, problem, report


def events(*steps, package="kiln/oven"):
    """Each step is an action, a test and any output."""
    lines = []
    for step in ("start", *steps):
        action, test, output = (*step.split(" ", 2), "", "")[:3]
        event = {"Time": "2024-03-01T10:00:00.5+01:00", "Action": action, "Package": package}
        more = {"Test": test, "Output": output and f"    {output}\n"}
        lines.append(json.dumps(event | {key: value for key, value in more.items() if value}))
    return "\n".join(lines) + "\n"


COOL = "run TestCool", "output TestCool o_test.go:3: start", "output TestCool o_test.go:9: too hot"
RED = events(*COOL, "fail TestCool", "run TestWarm", "pass TestWarm", "fail")


def test_a_failure_has_its_package_and_its_last_error():
    found = report(f"go: downloading example.com/clay v1.0.0\n{RED}")
    assert found.failures == (Failure("kiln/oven::TestCool", "too hot"),)
    assert (found.passed, found.time.hour) == (("kiln/oven::TestWarm",), 9)


def test_a_subtest_stands_for_its_parent():
    log = events("run TestA", "run TestA/b", "fail TestA/b", "fail TestA", "fail")
    assert failures(log) == [("kiln/oven::TestA/b", "")]


def test_only_a_pass_in_a_later_run_of_the_package_forgives():
    counted = report(events(*COOL, "fail TestCool", "run TestCool", "pass TestCool", "fail"))
    retried = report(RED + events("run TestCool", "pass TestCool", "pass"))
    flags = [(f.passed_too, f.is_forgiven) for f in (*counted.failures, *retried.failures)]
    assert flags == [(True, False), (True, True)]


def test_a_test_that_never_ends_has_failed():
    log = events("run TestHang", "output TestHang panic: test timed out after 2s", "fail")
    assert failures(log) == [("kiln/oven::TestHang", "panic: test timed out after 2s")]


def test_a_package_that_fails_without_a_test_is_a_build_error():
    for rest in ("FAIL\tkiln/door [build failed]\n", events("fail", package="kiln/door")):
        test, error = failures(RED + rest)[1]
        assert test is None
        assert "kiln/door" in error


@pytest.mark.parametrize("dress", DRESSES)
def test_events_are_read_in_any_log_and_beside_another_runner(dress):
    def dressed(log):
        return "".join(map(DRESSES[dress].format, log.splitlines()))

    assert report(dressed(f"{RED}make: *** [test] Error 1")) == report(RED)
    for log in (dressed(PYTEST + RED), RED + dressed(PYTEST)):
        assert failures(log) == failures(RED) + failures(PYTEST)


def test_a_test_that_waits_for_its_turn_has_not_hung():
    log = events("run TestA", "pause TestA", "run TestB", "pause TestB", "cont TestB", "fail")
    assert failures(log) == [("kiln/oven::TestB", "")]


def test_cut_or_empty_events_are_a_problem():
    assert "cut or damaged" in problem(RED[:-9])
    assert "before the end of kiln/oven" in problem(events(*COOL, "fail TestCool"))
    assert "holds no test" in problem(events("skip"))
