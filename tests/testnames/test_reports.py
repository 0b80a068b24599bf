"""Whole reports in the styles of many projects, each with the tests that it is about."""

import pytest

from flakymine.testnames import parse_name
from tests.testnames.reading import subjects

JENKINS = "https://ci.lantern.example/job/main/7/testReport/junit/org.pot/KilnTest"
FRAME = "at org.pot.KilnTest.{}(KilnTest.java:9)\n"
REFLECTION = "at java.lang.reflect.Method.invoke(Method.java:498)\n"
JUNIT = "at org.junit.internal.runners.statements.{}.evaluate(Statement.java:24)\n"


def about(title="", prose="", log=""):
    return " | ".join(mention.test.name for mention in subjects(title, prose, log))


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("Test failure: org.pot.KilnTest.testFire-_jdk17", "testFire"),
        ("Flaky GlazeUtilsTest", "GlazeUtilsTest"),
        ("TestGlazeUtils is flaky", "TestGlazeUtils"),
        ("GlazeTestUtils makes tests flaky", ""),
        ("TestKiln#testFire/testCool are flaky", "testFire | testCool"),
        ("Flaky TestKiln.{testFire,testCool}", "testFire | testCool"),
        ("Unstable test TestFire in pkg/pot/kiln_test.go", "TestFire"),
        ("flaky: parallel.test-kiln-fire", "test-kiln-fire"),
        ("tests/run-make/kiln-fire is flaky", "kiln-fire"),
        ("Fix 02345_kiln_fire flakiness", "02345_kiln_fire"),
        ("Flaky test: should cool when idle", "should cool when idle"),
        ("Flaky kiln_SUITE:cools_slowly", "cools_slowly"),
        ("Flaky test: kiln_join.q", "kiln_join"),
        ("ext/kiln/tests/fire.phpt is flaky", "fire"),
        ("Kiln.Fire test is flaky", "Fire"),
        ("Fix KilnSuite # cools when idle", "cools when idle"),
        ('Fix "KilnSuite.retries failed on a cold day"', "retries failed on a cold day"),
        ("Flaky KilnSuite: Failed to light the burner", "KilnSuite"),
        ("Flaky PostCommit_Kiln_Nightly job", ""),
        ("wallet_kiln.py fails at times in test_dust_glaze", "wallet_kiln"),
    ],
)
def test_titles(title, names):
    assert about(title=title) == names


@pytest.mark.parametrize(
    ("prose", "names"),
    [
        (f"{JENKINS}/Build___JDK_17___testFire_String__quorum_kraft/", "testFire"),
        (f"{JENKINS}/coolsSlowly__/", "coolsSlowly"),
        (f"{JENKINS}/testFire_0_/", "testFire"),
        (f"{JENKINS}/history/", "KilnTest"),
        (f"{JENKINS}/org_pot_KilnTest/", "KilnTest"),
        ("Build with mvn -DskipTests first", ""),
        ("org.pot.AllSuite: org.pot.KilnTest.testFire (fail rate 5%)", "testFire"),
    ],
)
def test_prose(prose, names):
    assert about(prose=prose) == names


@pytest.mark.parametrize(
    ("log", "names"),
    [
        ("panic: test timed out after 10m0s\nrunning tests:\n\tTestFire (10m0s)", "TestFire"),
        ("    Error: Not equal\n    Test: TestFire/wet", "TestFire"),
        ("example.org/pot/kiln.TestFire.func1(0xc0)", "TestFire"),
        ("[FAILED] in [It] - /src/e2e/kiln.go:17 @ 01/02/24 10:00:00", ""),
        ("TRY 1 FAIL [   0.31s] pot::kiln cools_slowly", "cools_slowly"),
        ("failures:\n    kiln::cools\n", "cools"),
        ("test src/lib.rs - kiln::fire (line 8) ... FAILED", "fire"),
        ("test _1 ... FAILED", ""),
        ("  1) Kiln\n       cools when idle:\n     AssertionError: too hot", "cools when idle"),
        ("  ✕ cools when idle (5 ms)\n  ✓ heats", "cools when idle"),
        ("Firefox 99.0 (Linux x86_64) Kiln cools FAILED", "Kiln cools"),
        ("  1) Kiln cools\n     Failure/Error: expect(heat)", "Kiln cools"),
        ("Test Case '-[Pot.KilnTests testFire]' failed (0.1 seconds).", "testFire"),
        ("FAIL: Pot :: Passes/Kiln/fire.ll (12 of 400)", "fire"),
        ("*** [err]: Cools when idle in tests/unit/kiln.tcl", "Cools when idle"),
        ("00:12 +3 -1: test/kiln_test.dart: cools when idle [E]", "cools when idle"),
        ("test_id:    pot.tests.kiln_test.KilnTest.test_fire.wet=True\nstatus:  FAIL", "test_fire"),
        ("  Failed FiresEvenly [12 ms]", "FiresEvenly"),
        ("ant test -Dtestcase=KilnTest -Dtests.method=testFire -Dtests.seed=AB", "testFire"),
        ("self = <pot.kiln_test.KilnTest testMethod=test_fire>", "test_fire"),
        ("KilnTest > [2] coolsSlowly(wet:true) FAILED", "coolsSlowly"),
        ("|KilnTest.testFire|3|\n|KilnTest.testCool|2|", "testFire | testCool"),
        (FRAME.format("lightBurner") + REFLECTION + JUNIT.format("RunBefores"), "KilnTest"),
        (FRAME.format("checkHeat"), "KilnTest"),
        (FRAME.format("lightBurner") + FRAME.format("setUp"), "KilnTest"),
        (FRAME.format("setUp") + FRAME.format("cools"), "cools"),
        ("compile-kiln-test:", ""),
        (FRAME.format("checkHeat") + REFLECTION, "checkHeat"),
        (FRAME.format("cools") + JUNIT.format("InvokeMethod") + JUNIT.format("RunAfters"), "cools"),
    ],
)
def test_logs(log, names):
    assert about(log=log) == names


def test_the_job_before_a_dotted_name_is_no_part_of_it():
    name = "kiln_tests.kiln_test.TestKiln.test_fire"
    assert parse_name(f"dtest-large.{name}") == parse_name(name)
