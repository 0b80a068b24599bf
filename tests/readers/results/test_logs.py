import pytest

from flakymine.testnames import parse_name
from tests.readers.results.written import failures, problem, report

PYTEST = """\
============================= test session starts ==============================
tests/test_io.py F.F                                                     [100%]
=================================== FAILURES ===================================
__________________________________ test_gzip ___________________________________
E       OSError: no heat
tests/test_io.py:3: OSError
----------------------------- Captured stdout call -----------------------------
FAILED to connect in test_other
______________________________ TestRead.test_gzip ______________________________
E       assert 1 == 2
tests/test_io.py:9: AssertionError
=========================== short test summary info ============================
FAILED tests/test_io.py::test_gzip - OSErr...
FAILED tests/test_io.py::TestRead::test_gzip - assert 1 == 2
==================== 2 failed, 1 passed, 1 warning in 0.07s ====================
"""
UNITTEST = f"""\
{"=" * 70}
ERROR: test_gzip (test_io.TestRead.test_gzip)
Traceback (most recent call last):
  File "/src/test_io.py", line 9, in test_gzip
OSError: no heat

Ran 3 tests in 0.001s

FAILED (errors=1)
"""
MAVEN = """\
[INFO] Scanning for projects...
[ERROR] Tests run: 2, Failures: 0, Errors: 1, Skipped: 0, Time elapsed: 1 s <<< FAILURE! - in k.OvenTest
[ERROR] OvenTest.testCool  Time elapsed: 0.1 s  <<< ERROR!
java.io.IOException: no heat
\tat k.OvenTest.testCool(OvenTest.java:9)
[ERROR] Tests run: 2, Failures: 0, Errors: 1, Skipped: 0
[INFO] BUILD FAILURE
[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.0:test: There are test failures.
"""  # noqa: E501
GRADLE = """\
> Task :compileJava
> Task :test FAILED
OvenTest > testCool() FAILED
    java.io.IOException at OvenTest.java:9

3 tests completed, 1 failed
Execution failed for task ':test'.
> There were failing tests. See the report at: file:///kiln/index.html
BUILD FAILED in 3s
"""
GO = """\
=== RUN   TestCool
=== RUN   TestCool/slow
    oven_test.go:9: no heat
=== RUN   TestWarm
    oven_test.go:20: fine
--- FAIL: TestCool (0.00s)
    --- FAIL: TestCool/slow (0.00s)
--- PASS: TestWarm (0.00s)
FAIL
FAIL\tkiln/oven\t0.004s
ok  \tkiln/door\t(cached)
"""
CARGO = """\
running 2 tests
test oven::cools ... FAILED

---- oven::cools stdout ----
thread 'oven::cools' panicked at src/oven.rs:9:5:
no heat

test result: FAILED. 1 passed; 1 failed; 0 ignored; finished in 0.00s
"""
NEXTEST = """\
    Starting 2 tests across 1 binary
        FAIL [   0.004s] kiln oven::cools
thread 'oven::cools' panicked at src/oven.rs:9:5:
no heat
     Summary [   0.005s] 2 tests run: 1 passed, 1 failed, 0 skipped
        FAIL [   0.004s] kiln oven::cools
"""
JEST = """\
FAIL src/oven.test.js
  ● Oven › cools when idle

    TypeError: no heat

Test Suites: 1 failed, 1 total
Tests:       1 failed, 2 passed, 3 total
"""
MOCHA = """\
  2 passing (5ms)
  1 failing

  1) Oven
       cools when idle:
     TypeError: no heat

"""
RSPEC = """\
Failures:

  1) Oven cools when idle
     Failure/Error: oven.cool
       no heat

3 examples, 1 failure

Failed examples:

rspec ./spec/oven_spec.rb:3 # Oven cools when idle
"""
CTEST = """\
Test project /kiln/build
1/2 Test #1: oven_cool ........................***Failed    0.00 sec
2/2 Test #2: oven_warm ........................   Passed    0.00 sec

50% tests passed, 1 tests failed out of 2

The following tests FAILED:
\t  1 - oven_cool (Failed)
"""
GOOGLETEST = """\
[==========] Running 2 tests from 1 test suite.
[ RUN      ] Oven.Cools
oven.cc:9: Failure
no heat
[  FAILED  ] Oven.Cools (0 ms)
[  PASSED  ] 1 test.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Oven.Cools
"""
DOTNET = """\
Starting test execution, please wait...
  Failed Kiln.Tests.OvenTests.Cools [3 ms]
  Error Message:
   no heat
Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 9 ms
"""
BAZEL = """\
FAIL: //kiln:oven_test (see /out/test.log)
//kiln:door_test                                                PASSED in 0.1s
//kiln:oven_test                                                FAILED in 0.2s
Executed 2 out of 2 tests: 1 test passes and 1 fails locally.
"""
LOGS = {
    "unittest": (UNITTEST, "test_io TestRead test_gzip", "OSError: no heat", "errors=1"),
    "maven": (MAVEN, "k OvenTest testCool", "java.io.IOException: no heat", "Errors: 1"),
    "gradle": (GRADLE, "OvenTest testCool", "java.io.IOException", "1 failed"),
    "go": (GO, "kiln oven TestCool", "no heat", None),
    "cargo": (CARGO, "oven cools", "no heat", "1 failed"),
    "nextest": (NEXTEST, "oven cools", "no heat", "1 failed"),
    "jest": (JEST, "src oven Oven cools when idle", "TypeError: no heat", "1 failed, 2"),
    "mocha": (MOCHA, "Oven cools when idle", "TypeError: no heat", "1 failing"),
    "rspec": (RSPEC, "spec oven_spec Oven cools when idle", "no heat", "1 failure"),
    "ctest": (CTEST, "oven_cool", "Failed", "1 tests failed"),
    "googletest": (GOOGLETEST, "Oven Cools", "no heat", "1 test, listed"),
    "dotnet": (DOTNET, "Kiln Tests OvenTests Cools", "no heat", "Failed:     1"),
    "bazel": (BAZEL, "kiln oven_test", "FAILED", "1 fails"),
}
DRESSES = {
    "plain": "{}\n",
    "windows": "{}\r\n",
    "padded": "{}  \n",
    "colours": "\x1b[31m{}\x1b[0m\n",
    "actions": "2024-03-01T10:00:00.1234567Z {}\n",
    "gh": "linux\tRun tests\t2024-03-01T10:00:00.1234567Z {}\n",
    "gitlab": "2024-03-01T10:00:00.123456Z 01O {}\n",
    "jenkins": "[2024-03-01T10:00:00.123Z] {}\n",
    "teamcity": "[10:00:00]i:\t [Step 1/2] {}\n",
    "buildkite": "\x1b_bk;t=1709287200000\x07{}\n",
    "compose": "2024-03-01T10:00:00.1234567Z tests-1  | {}\n",
    "buildkit": "#12 3.456 {}\n",
    "turborepo": "@kiln/web:test: {}\n",
}


def named(log):
    return [(test and " ".join(parse_name(test).path), error) for test, error in failures(log)]


@pytest.mark.parametrize("dress", DRESSES)
@pytest.mark.parametrize("runner", LOGS)
def test_each_runners_failure_is_read_once_with_its_error(runner, dress):
    log, test, error, _ = LOGS[runner]
    assert named("".join(map(DRESSES[dress].format, log.splitlines()))) == [(test, error)]


@pytest.mark.parametrize("runner", [runner for runner in LOGS if runner != "go"])
def test_a_failure_that_is_counted_and_not_named_is_a_build_error(runner):
    log, _, _, count = LOGS[runner]
    test, error = failures(log.replace(count, count.replace("1", "2")))[0]
    assert test is None
    assert error.endswith("counts 2 failed, and the log names 1")


@pytest.mark.parametrize("summary", [True, False])
def test_pytests_namesakes_stay_apart_and_what_a_test_prints_is_no_failure(summary):
    lines = (line for line in PYTEST.splitlines(True) if summary or "FAILED tests/" not in line)
    assert named("".join(lines)) == [
        ("tests test_io test_gzip", "OSError: no heat"),
        ("tests test_io TestRead test_gzip", "assert 1 == 2"),
    ]


def test_each_run_in_a_log_is_counted_by_itself():
    assert failures(PYTEST + PYTEST) == failures(PYTEST)
    assert failures(f"{PYTEST}= 1 failed in 0.1s =\n")[-1][0] is None


@pytest.mark.parametrize(
    "rest",
    [
        "FAIL\tkiln/lid [build failed]",
        "FAIL\tkiln/lid\t0.3s",
        "--- FAIL: TestCool/slow (0s)\npanic: closed channel\nFAIL\tkiln/oven\t0.3s",
        "  process didn't exit successfully: `oven` (signal: 11, SIGSEGV)",
        "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Time elapsed: 1 s <<< FAILURE!",
        "Tests: 3, Assertions: 3, Failures: 1.",
        "[info] Tests: succeeded 3, failed 1, canceled 0",
        "# fail 1",
        "=== 1 failed, 2 passed ===",
        "*** Test killed: ran too long (10m0s).",
        "src/lid.c:3:1: error: expected ';'",
        "src/lid.ts(3,1): error TS2304: Cannot find name 'hinge'.",
        "error[E0425]: cannot find value `hinge` in this scope",
        "ERROR tests/test_net.py - ImportError",
        "!!!!!!! stopping after 1 failures !!!!!!!",
        "FAIL src/lid.test.js\n  ● Test suite failed to run\nTests:       0 total",
        "FAIL Required test coverage of 90% not reached.",
        "[ERROR] Failed to execute goal a:maven-compiler-plugin:3:compile: Compilation failure",
        "[ERROR] ExecutionException The forked VM terminated without properly saying goodbye.",
        "Execution failed for task ':lint'.\n> Lint found errors",
        "run.sh: line 3:   412 Segmentation fault      ./oven",
        "##[error]Process completed with exit code 137.",
        "##[error]The operation was canceled.",
        "##[error]Process completed with exit code 1.\nlint\n" * 2,
        "make: *** [test] Error 1\nlint\nmake: *** [lint] Error 1",
        "py3: exit 1 (3.0 seconds) /src> go test\nlint: exit 1 (1.0 seconds) /src> lint",
        "--- FAIL: TestCool/slow (0s)\nno database\nexit status 1\nFAIL\tkiln/oven\t0.3s",
        "--- FAIL: TestCool/slow (0s)\n=== RUN   TestExits\nFAIL\tkiln/oven\t0.3s",
        "--- FAIL: TestCool/slow (0s)\nsignal: killed\nFAIL\tkiln/oven\t0.3s",
        "> Process 'Gradle Test Executor 3' finished with non-zero exit value 137",
        "lid.go:3:2: Error return value is not checked (errcheck)",
        "./lid.py:1:1: E302 expected 2 blank lines",
        "1 file would be reformatted.",
        "=== no tests ran in 0.01s ===",
        'Traceback (most recent call last):\n  File "docs.py", line 1\nKeyError: 3',
        "run.sh: line 4: mypy: command not found",
        "fatal: the remote end hung up",
        "ERROR: an unheard-of tool is unhappy",
        '<?xml version="1.0"?><testsuite><testcase name="a"><failure/></testcase></testsuite>',
    ],
)
def test_what_else_broke_the_build_is_not_hidden_by_a_failed_test(rest):
    assert {test for test, _ in failures(f"{GO}{rest}\n")} == {"kiln/oven::TestCool/slow", None}


def step(output, error=""):
    return f"##[group]Run it\nshell: /bin/bash\n##[endgroup]\n{output}\n{error}\n"


LINT = "src/lid.c:3:1: error: expected ';'"


@pytest.mark.parametrize(
    "log",
    [
        PYTEST.replace("FAILED to connect in test_other", f"{LINT}\nKilled"),
        step(LINT) + step(PYTEST, "##[error]Process completed with exit code 1.") + step("", ""),
        f"fatal: No names found, cannot describe anything.\n{PYTEST}",
        f"{PYTEST}error: test failed, to rerun pass `--lib`\nERROR: script returned exit code 1\n",
        f"{PYTEST}Traceback (most recent call last):\n  run()\nsubprocess.CalledProcessError: 1\n",
    ],
)
def test_an_error_that_cannot_have_broken_the_build_is_none(log):
    assert failures(log) == failures(PYTEST)


def test_a_group_that_a_script_opens_is_no_step():
    log = step(f"{LINT}\n##[group]Run tests\n{PYTEST}", "##[error]Process completed")
    assert (None, LINT) in failures(log)


def test_jest_counts_its_files_too():
    log = JEST.replace("Test Suites: 1", "FAIL src/lid.test.js\nTest Suites: 2")
    assert failures(log)[-1] == (None, "Jest counts 2 failed files, and names 1")


def test_surefires_text_report_is_a_log():
    assert report("----\nTest set: k.OvenTest\n----\n").is_log


def test_a_runner_without_a_count_is_not_hidden_by_one_that_has():
    assert "oven_cool" in dict(failures(f"not ok 1 oven_cool\n{PYTEST}"))


def test_the_end_of_a_step_whose_tests_failed_adds_nothing():
    rest = "make: *** [test] Error 1\n##[error]Process completed with exit code 2.\n"
    assert failures(GO + rest) == failures(GO)


@pytest.mark.parametrize("log", [PYTEST, MAVEN, GRADLE, GO, CARGO, NEXTEST, CTEST, DOTNET, BAZEL])
def test_a_log_that_stops_early_is_a_problem(log):
    assert "cut off" in problem("".join(log.splitlines(True)[:3]))


def test_the_tests_inside_a_program_that_ctest_ran():
    log = CTEST.replace("0.00 sec\n", f"0.00 sec\n{GOOGLETEST}", 1)
    assert named(log) == [("oven_cool Oven Cools", "no heat")]
    crashed = CTEST.replace("0.00 sec\n", f"0.00 sec\n{GOOGLETEST.splitlines()[0]}\n", 1)
    assert named(crashed) == [("oven_cool", "Failed")]


@pytest.mark.parametrize(
    "log",
    [
        "test_io.py::test_gzip RERUN\ntest_io.py::test_gzip PASSED\n= 1 passed, 1 rerun in 1s =",
        "   TRY 1 FAIL [ 0.1s] kiln cools\n   TRY 2 PASS [ 0.1s] kiln cools\n"
        "     Summary [ 0.2s] 1 test run: 1 passed (1 flaky)",
        "[ERROR] k.OvenTest.testCool -- Time elapsed: 0.1 s <<< FAILURE!\n[WARNING] Flakes: \n"
        "[WARNING] k.OvenTest.testCool\n[ERROR]   Run 1: no heat\n[INFO]   Run 2: PASS\n"
        "[WARNING] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1",
        "//kiln:oven_test   FLAKY, failed in 1 out of 2 in 0.2s\nExecuted 1 out of 1 test:",
    ],
)
def test_a_retry_that_passed_is_flaky_and_did_not_fail_the_build(log):
    [failure] = report(log).failures
    assert failure.test
    assert failure.passed_too
    assert failure.is_forgiven


def test_a_page_that_quotes_a_log_is_no_log():
    assert "unknown format" in problem(f"It failed:\n```\n{PYTEST}```\n")


def test_a_log_is_dated_by_its_first_stamp():
    assert report(f"2024-03-01T10:00:00.1Z {CARGO}").time.isoformat() == "2024-03-01T10:00:00+00:00"


@pytest.mark.parametrize(
    "log",
    [
        UNITTEST.partition("Ran ")[0] + UNITTEST.replace("errors=1", "errors=2"),
        RSPEC.replace("1 failure", "2 failures") + RSPEC.splitlines(True)[-1],
    ],
)
def test_a_test_that_is_counted_for_each_of_its_cases_leaves_no_shortfall(log):
    [(test, _)] = failures(log)
    assert test
