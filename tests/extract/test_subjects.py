import pytest

from flakymine.testnames import find_tests, innermost
from tests.testnames.reading import subjects


def about(**parts):
    return [".".join(mention.test.path) for mention in subjects(**parts)]


SCRIPT_TRACE = 'File "/w/test/functional/net_backoff.py", line 8, in run_test'


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"title": "test_fire is flaky", "prose": "It follows test_cool."}, ["test_fire"]),
        (
            {"title": "testFire is flaky", "log": "KilnTest > testFire FAILED"},
            ["KilnTest.testFire"],
        ),
        (
            {
                "title": "KilnTest is flaky",
                "log": "KilnTest > cools FAILED\nOvenTest > heats FAILED",
            },
            ["KilnTest.cools"],
        ),
        ({"title": "KilnTest is flaky", "log": "OvenTest > heats FAILED"}, ["KilnTest"]),
        ({"title": "TestKiln is flaky", "prose": "Mostly testFire."}, ["TestKiln.testFire"]),
        ({"title": "TestFire is flaky", "prose": "Unlike TestCool."}, ["TestFire"]),
        (
            {"title": "TestKiln is flaky", "log": "db/test_kiln.py:4: in test_fire"},
            ["db.test_kiln.TestKiln.test_fire"],
        ),
        ({"title": "pot-kiln-test hangs", "log": "[  FAILED  ] Kiln.Cools"}, ["Kiln.Cools"]),
        (
            {"title": "Intermittent failure in sign_payment", "log": SCRIPT_TRACE},
            ["test.functional.net_backoff"],
        ),
        (
            {"title": "Intermittent failure in net_backoff", "prose": "See KilnTest."},
            ["net_backoff"],
        ),
        (
            {"title": "Flaky: test_fire", "prose": "- test_fire\n- test_cool"},
            ["test_fire", "test_cool"],
        ),
        ({"title": "Flaky: test_fire", "prose": "Not hit:\n- test_cool"}, ["test_fire"]),
        (
            {"prose": "test_fire, test_cool hang, as they have done ever since test_heat."},
            ["test_fire", "test_cool"],
        ),
        (
            {"prose": "I added test_heat. test_fire is flaky."},
            ["test_fire"],
        ),
        (
            {"prose": "Since I added test_heat:", "log": "FAIL: test_kiln.test_fire"},
            ["test_kiln.test_fire"],
        ),
        ({"title": "CI is flaky", "prose": "See the screenshot."}, []),
    ],
)
def test_what_a_message_is_about(parts, expected):
    assert about(**parts) == expected


def test_a_file_gives_way_to_a_test_inside_it():
    found = find_tests("test_kiln.py, test_oven.py, test_kiln.py::test_fire", "prose")
    assert [m.test.name for m in innermost(found)] == ["test_oven", "test_fire"]


def test_a_function_named_after_its_file_is_kept():
    found = find_tests("test_kiln.py, test_kiln.py::test_kiln", "prose")
    assert [m.test.path for m in innermost(found)] == [("test_kiln", "test_kiln")]


GO_DUMP = """panic: test timed out after 10m0s
goroutine 1 [chan receive]:
testing.RunTests(0x1, 0x2)
goroutine 7 [chan receive, 9 minutes]:
testing.(*T).Parallel(0xc0)
pot/kiln.TestHeat(0xc0)
goroutine 8 [select]:
pot/kiln.TestGlaze.func1()
goroutine 9 [select]:
pot/kiln.TestDoor.func2()"""
JVM_DUMP = """testCool(org.pot.TestKiln)  Time elapsed: 60 s  <<< ERROR!
"pool-1" daemon prio=5 tid=9 timed_waiting
\tat org.pot.TestOven.testBake(TestOven.java:7)"""


@pytest.mark.parametrize(
    ("prose", "log", "expected"),
    [
        ("## How was this tested?\nWith KilnTest and `pytest test_door.py`.", "", []),
        ("### Testing\n- TestHeatUp\n- TestCoolDown", "", []),
        ("Test plan:\n* kiln.spec.ts\n* door.spec.ts", "", []),
        ("TestDoor is flaky.\n\n## Test plan\nRan TestHeatUp too.", "", ["TestDoor"]),
        ("", "error: would be overwritten:\n\ttests/test_kiln.py\n\ttests/test_door.py", []),
        ("", "\n".join(f"copying test/functional/rpc_glaze_{n}.py" for n in range(17)), []),
        ("", "\n".join(f" M src/test/java/org/pot/Kiln{n}Test.java" for n in range(5)), []),
        ("", GO_DUMP, []),
        ("", JVM_DUMP, ["org.pot.TestKiln.testCool"]),
        ("Run `POT_NAME=door_test pot` and wait.", "", []),
        ("The cause is in AbstractKilnTest.", "", []),
    ],
)
@pytest.mark.parametrize("kind", ["issue", "pull"])
def test_tests_that_are_only_listed_or_run_are_left_out(prose, log, expected, kind):
    assert (
        about(title="Fix an intermittent CI failure", prose=prose, log=log, kind=kind) == expected
    )


def test_every_test_of_a_long_checklist_is_kept_with_its_row():
    rows = [f"- [{' x'[n % 2]}] test_glaze_{n} (#{n + 10})" for n in range(30)]
    assert [one.row for one in subjects("Tracking flaky tests", "\n".join(rows))] == rows


def test_a_comment_does_not_take_the_test_of_its_title():
    assert about(title="test_fire is flaky", prose="Seen again.", action="commented") == []


@pytest.mark.parametrize(
    ("title", "log", "expected"),
    [
        (
            "GasKilnTest.testCool is flaky",
            "at pot.KilnTest.testCool(KilnTest.java:4)",
            "GasKilnTest",
        ),
        (
            "TestKiln.test_cool is flaky",
            "pot/test_kiln.py:4: in test_cool",
            "pot.test_kiln.TestKiln",
        ),
    ],
)
def test_a_frame_is_no_second_test(title, log, expected):
    [found] = about(title=title, log=log)
    assert found.rpartition(".")[0] == expected


def test_the_method_of_the_title_is_meant_though_others_failed_beside_it():
    log = "KilnTest > testHeat FAILED\nKilnTest > testCool FAILED\nDoorTest > testShut FAILED"
    assert about(title="KilnTest.testCool is flaky", log=log) == ["KilnTest.testCool"]


def test_a_name_that_the_title_cuts_short_gives_way_to_the_whole_one():
    found = about(title="KilnTest.testCool is flaky", log="KilnTest > testCoolsDown FAILED")
    assert found == ["KilnTest.testCoolsDown"]
