import msgspec
import pytest

from flakymine.testnames import Mention, find_tests, parse_name, spelled
from tests.testnames.reading import mentions


def names(text, origin):
    return [mention.test.name for mention in mentions(text, origin)]


FAILURES = {
    "FAILED tests/test_kiln.py::test_fire[a b] - assert 1 == 2": "test_fire",
    "[gw3] [ 12%] FAILED tests/test_kiln.py::test_fire": "test_fire",
    "________ TestKiln.test_fire[3] ________": "test_fire",
    "ERROR [0.2s]: test_fire (__main__.TestKiln)": "test_fire",
    "FAIL: test_kiln.test_fire": "test_fire",
    "cools_test (kiln_test.TestKiln) ... FAIL": "cools_test",
    "7/90 - net_backoff.py --legacy failed, Duration: 3 s": "net_backoff",
    "[ERROR] cools(org.pot.KilnTest)  Time elapsed: 2 s  <<< FAILURE!": "cools",
    "[ERROR] org.pot.KilnTest.cools -- Time elapsed: 2 s <<< ERROR!": "cools",
    "[ERROR]   KilnTest.cools:41->check:90 expected:<1>": "cools",
    "[junit] Testcase: cools(org.pot.KilnTest):\tFAILED": "cools",
    "KilnTest > cools(String) > [1] gas FAILED": "cools",
    "org.pot.KilnSpec > cools when idle FAILED": "cools when idle",
    "[info] - cools when idle *** FAILED *** (3 seconds)": "cools when idle",
    "    --- FAIL: TestFire/wet (0.10s)": "TestFire",
    "[FAIL] [sig-kiln] Kiln [It] should cool [Slow]": "Kiln should cool",
    "not ok 7 parallel/test-kiln-fire": "test-kiln-fire",
    "test kiln::cools ... FAILED": "cools",
    "test [ui] ui/kiln/cool-down.rs ... FAILED": "cool-down",
    "thread 'kiln::tests::cools' panicked at src/kiln.rs:3:1:": "cools",
    "rspec ./spec/kiln_spec.rb:12 # Kiln cools": "Kiln cools",
    "Pot::KilnTest#test_fire [test/kiln_test.rb:9]:": "test_fire",
    "  ● Kiln › cools when idle": "cools when idle",
    "  1) [webkit] › kiln.spec.ts:4:1 › Kiln › cools ──────": "cools",
    "    Pot.Kiln.Fire_Throws(wet: True) [FAIL]": "Fire_Throws",
    "  Failed Pot.Kiln.Fire_Throws [12 ms]": "Fire_Throws",
    "[  FAILED  ] Kiln.Cools (12 ms)": "Cools",
    " 14 - pot-kiln (Timeout)": "pot-kiln",
    "//test/pot:kiln_test      FLAKY, failed in 1 out of 3 in 9.1s": "kiln_test",
    'kiln_tests.cpp(8): error: in "kiln_tests/cools": check ok has failed': "cools",
    'Target "/b/test/fuzz -runs=1 /b/fuzz_corpus/parse_glaze" failed with code 1': "parse_glaze",
    "FAIL in (cools-slowly) (kiln_test.clj:8)": "cools-slowly",
    "── Failure (test-kiln.R:8:3): kilns cool ──": "kilns cool",
    r"1) Pot\KilnTest::testFire": "testFire",
}
DECORATIONS = [
    "{}",
    "[2024-05-06T07:08:09.123Z] {}",
    "2024-05-06T07:08:09.1234567Z May 06 07:08:09 {}\r",
    "\x1b[1;31m{}\x1b[0m",
]


@pytest.mark.parametrize("decoration", DECORATIONS)
@pytest.mark.parametrize(("line", "name"), FAILURES.items())
def test_failed_lines(line, name, decoration):
    for origin in ("log", "prose"):
        found = find_tests(decoration.format(line), origin)
        assert [(m.test.name, m.failed) for m in found] == [(name, True)]


@pytest.mark.parametrize(
    "log",
    [
        *FAILURES,
        "--- FAIL: TestFire/wet (0.1s)\nFAIL\tpot.example/kiln/glaze\t0.2s",
        "--- FAIL: TestFire (0.1s)\nFAIL\tkiln\t0.2s",
        "FAIL web/kiln.test.ts\n  ● Kiln heat › cools down",
    ],
)
def test_a_failure_can_be_spelled_in_full(log):
    mention = find_tests(log, "log")[-1]
    assert parse_name(spelled(mention.test, mention.spelling)) == mention.test


@pytest.mark.parametrize(
    "line",
    [
        "tests/test_kiln.py::test_fire PASSED [ 3%]",
        "tests/test_kiln.py::test_fire SKIPPED (no gas)",
        "test_fire (shop.KilnTests) ... ok",
        "test kiln::tests::cools ... ignored",
        "--- PASS: TestFire (0.00s)",
        "ok 7 parallel/test-kiln-fire",
        "[ RUN      ] KilnTest.Cools\n[       OK ] KilnTest.Cools (1 ms)",
        "Running org.pot.KilnTest\nTests run: 2, Failures: 0, Errors: 0, Skipped: 0",
        "8/90 - p2p_backoff.py passed, Duration: 3 s",
        "ERROR: test_dir is not writable",
    ],
)
def test_lines_that_name_no_failure(line):
    assert names(line, "log") == []


def test_the_test_that_started_last_and_never_ended_is_kept():
    log = "[ RUN      ] KilnTest.Heats\n[       OK ] KilnTest.Heats\n[ RUN      ] KilnTest.Cools"
    assert names(log, "log") == ["Cools"]


TRACES = {
    "test_fire": """Traceback (most recent call last):
  File "/env/lib/site-packages/nose/case.py", line 9, in runTest
  File "/w/tests/common.py", line 8, in test_wrapper
  File "/w/tests/test_kiln.py", line 7, in test_fire
  File "/w/tests/test_kiln.py", line 3, in test_heat
  File "/w/pot/test_utils.py", line 2, in assert_close""",
    "net_backoff": """Traceback (most recent call last):
  File "/w/test/functional/test_framework/test_framework.py", line 9, in main
  File "/w/test/functional/net_backoff.py", line 8, in run_test
  File "/w/test/functional/net_backoff.py", line 5, in test_second_try
  File "/w/test/functional/test_framework/test_node.py", line 2, in wait_until""",
    "coolsSlowly": """java.lang.AssertionError: too hot
\tat org.junit.Assert.fail(Assert.java:8)
\tat org.pot.TestUtils.waitFor(TestUtils.java:5)
\tat org.pot.KilnTest.checkHeat(KilnTest.java:70)
\tat app//org.pot.KilnTest.coolsSlowly(KilnTest.java:30)
\tat org.pot.AbstractOvenTest.runBare(AbstractOvenTest.java:3)
\tat junit.framework.TestCase.runTest(TestCase.java:1)""",
    "KilnSuite": """\tat org.pot.OvenTest.testOven(OvenTest.scala:8)
\tat org.pot.KilnSuite.testOven(KilnSuite.scala:3)
\tat org.pot.PotFunSuite.withFixture(PotFunSuite.scala:2)""",
    "KilnTest": "\tat org.pot.KilnTest.setUpOven(KilnTest.java:12)",
    "Fire_Throws": "   at Pot.KilnTests.Fire_Throws() in /w/KilnTests.cs:line 4",
}


@pytest.mark.parametrize(("name", "trace"), TRACES.items())
def test_a_trace_names_its_test_and_no_helper(name, trace):
    assert names(trace, "log") == [name]


def test_each_trace_names_its_own_test():
    log = "\n".join(TRACES[name] for name in ("test_fire", "net_backoff", "coolsSlowly"))
    assert names(log, "log") == ["test_fire", "net_backoff", "coolsSlowly"]


def test_a_jest_case_belongs_to_the_file_above_it():
    found = find_tests("FAIL web/kiln.test.ts (5 s)\n  ● Kiln › cools down", "log")
    assert [m.test.path for m in found] == [("web", "kiln"), ("web", "kiln", "Kiln", "cools down")]


@pytest.mark.parametrize(("prefix", "scope"), [("pot/kiln", ("pot", "kiln")), ("ci", ())])
def test_a_go_title_begins_with_the_package(prefix, scope):
    assert find_tests(f"{prefix}: TestFire failed", "title")[0].test.scope == scope


def test_a_scalatest_case_belongs_to_the_suite_above_it():
    (mention,) = find_tests("[info] KilnSuite:\n[info] - cools down *** FAILED ***", "log")
    assert mention.test.path == ("KilnSuite", "cools down")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("test: fix intermittent failure in net_backoff", ["net_backoff"]),
        ("p2p_backoff intermittent issue", ["p2p_backoff"]),
        ("Flaky test - coolsWhenIdle()", ["coolsWhenIdle"]),
        ("Fix flaky test coolsWhenIdle - org.pot.KilnTest", ["coolsWhenIdle"]),
        ("CoolsWhenIdle is flaky", ["CoolsWhenIdle"]),
        ("Stop Fire_WhenWet_Throws from racing", ["Fire_WhenWet_Throws"]),
        ("Timeout in fuzz target parse_glaze", ["parse_glaze"]),
        ("KilnSuite: cools when idle is flaky", ["cools when idle"]),
        ("KilnSuite is flaky on arm", ["KilnSuite"]),
        ("Build / JDK 21 / pot.KilnTest.testFire(String).quorum=zk", ["testFire"]),
        ("pot/kiln: TestFire failed", ["TestFire"]),
        ("test_fire and test_fire_2 fail\n now and then", ["test_fire", "test_fire_2"]),
        ("Flaky test Kiln\u200bTest#test\u200bFire", ["testFire"]),
        ("KilnTest.coolsSlowly and heatsQuickly are flaky", ["coolsSlowly", "heatsQuickly"]),
        ("p2p_backoff.py, wallet_glaze fail on arm", ["p2p_backoff", "wallet_glaze"]),
        ("test_kiln: test_fire() hangs", ["test_fire"]),
        ("test: deflake test-kiln", ["test-kiln"]),
        ("Flaky test 01234_cool_down", ["01234_cool_down"]),
        ("Quarantine CoolsWhenIdle", ["CoolsWhenIdle"]),
        ("pot/kiln: FuzzGlaze failures", ["FuzzGlaze"]),
        ("Flaky test: `should cool when idle`", ["should cool when idle"]),
        ("roachtest: kiln/fire/nodes=3 failed", ["kiln/fire/nodes=3"]),
        ("Failing test: UI Tests.test/apps/kiln·ts - kiln app cools", ["kiln app cools"]),
        ("CI test linux://pot:kiln_tests_slow is flaky", ["kiln_tests_slow"]),
        ("Pot.Tests.Kiln_Gas.Fire_Twice failed in CI", ["Fire_Twice"]),
        ("linux-gcc-debug is flaky", []),
        ('Flaky test: Kiln "cools when idle"', ["cools when idle"]),
        ("Some q-tests hang", []),
        ("Flaky PotteryServer tests", []),
        ("Flaky-test: test_class.test_method", []),
        ("DISABLED pull / linux-gcc / build", []),
        ("Add a retry to test_runner.py and TestUtils", []),
        ("The latest contest of re-test and unit-tests", []),
        ("Remove unused_option from the wallet", []),
    ],
)
def test_titles(title, expected):
    assert names(title, "title") == expected


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        (r"{{KilnTest.testFire\[2\]}} and *KilnTest.testCool* hang", ["testFire", "testCool"]),
        (r"**test\_fire** and _test_cool_ hang", ["test_fire", "test_cool"]),
        ("* -org.pot.KilnTest.cools-", ["cools"]),
        ("[the log|https://ci.example.org/job/test_pot/3/console]", []),
        ("Run it with -Dtest=KilnTest#testFire", ["testFire"]),
        ("Set test_size=3 and pass --test_filter to src/test/test_pot.", []),
        ("For example `tests/test_foo.py::test_bar`, or MyTest", []),
    ],
)
def test_prose(prose, expected):
    assert names(prose, "prose") == expected


def test_prose_gives_each_place_and_a_log_each_test():
    text = "Look:\n07:08:09 saw \x1b[31mtest_fire hang.\ntest_fire FAILED"
    assert [m.start for m in find_tests(text, "prose")] == [24, 40]
    assert [(m.start, m.failed) for m in find_tests(text, "log")] == [(24, True)]


def test_mentions_survive_json():
    found = find_tests("KilnTest.testFire[2] FAILED", "log")
    assert msgspec.json.decode(msgspec.json.encode(found), type=list[Mention]) == found != []


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Unskip cools_slowly", ["cools_slowly"]),
        ("Put #[ignore] on cools_slowly", ["cools_slowly"]),
        ("Stop running cools_slowly in CI", ["cools_slowly"]),
        ("Turn off Kiln_Cools on arm", ["Kiln_Cools"]),
        ("Fix a race in the cools_slowly test", ["cools_slowly"]),
        ("Make cools_slowly less flaky", ["cools_slowly"]),
        ("cools_slowly sometimes hangs in CI", ["cools_slowly"]),
        ('Test "cools when idle" fails randomly', ["cools when idle"]),
        ("Intermittent kiln/test_fire.html", ["test_fire"]),
        ("test_冷却 is flaky", ["test_冷却"]),
        ("Crash in kiln_tests::cools::test_method", ["cools"]),
        ("Raise testTimeout for kiln.test.js", ["kiln"]),
        ("Throw TestAbortedException in ITests", []),
        ("Disable keep_alive on arm", []),
    ],
)
def test_the_words_of_a_title_tell_a_test_from_an_option(title, expected):
    assert names(title, "title") == expected


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("`cools_slowly` failed, then passed", ["cools_slowly"]),
        ("`read_exact` failed with an error", []),
        ("`kiln::Oven` is unstable, so the test cannot use it", []),
        ("`kiln::set_heat` is unstable, so it should warn", []),
    ],
)
def test_what_fails_or_is_unstable_need_not_be_a_test(prose, expected):
    assert names(prose, "prose") == expected
