import pytest

from tests.linking.stories import commit, incidents, issue, linked

FILE = "src/test/java/LampTest.java"


def fix(title, *tests, files=1, **fields):
    return commit(
        "a1b2c3d",
        title,
        5,
        changed_tests=tuple(f"{FILE}::LampTest::{test}" for test in tests),
        changed_files=(FILE, *(f"src/Part{n}.java" for n in range(1, files))),
        **fields,
    )


@pytest.mark.parametrize(
    ("title", "edited", "files", "expected"),
    [
        ("Fix a flaky test", ["testWick"], 1, ["testWick"]),
        ("Fix flaky LampTest", ["testWick"], 1, ["testWick"]),
        ("Fix flaky LampTest#testOil", ["testWick"], 1, ["testOil"]),
        ("Fix the flaky wick test", ["testWick", "testOil", "testGlass"], 1, ["testWick"]),
        ("Fix flaky LampTest", ["testWick", "testOil", "testGlass"], 1, ["LampTest"]),
        ("Fix a flaky test", ["testWick"], 30, []),
    ],
)
def test_a_fix_takes_the_test_that_it_edits(title, edited, files, expected):
    result = linked(fix(title, *edited, files=files))
    assert [incident.test for incident in result.incidents] == expected
    assert [name for names in result.test_names.values() for name in names] == expected


@pytest.mark.parametrize(
    ("title", "test"),
    [
        ("A test is flaky on CI", "testWick"),
        ("LampTest is flaky", "testWick"),
        ("LampTest#testOil is flaky", "testOil"),
    ],
)
def test_the_report_takes_it_too_unless_it_names_its_own(title, test):
    change = fix("Wait for the flame", "testWick", body="Fixes #10", number=11)
    assert incidents(issue(10, title, 0), change) == [(test, "fixed", "10 11", "11")]


def test_a_commit_that_turns_off_a_feature_skips_no_test():
    title = "Turn off the dimmer until it is stable"
    change = commit("a1b2c3d", title, 0, number=5, changed_files=("src/Dimmer.java",))
    assert incidents(change) == []
