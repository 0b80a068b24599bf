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
