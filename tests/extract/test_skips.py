import pytest

from flakymine.core.records import SkipChange
from flakymine.extract.skips import skip_is_for_flakiness

SQUASHED = "Upgrade the build (#3)\n\n* Fix the flaky download\n\n* Bump the version"


def judge(marker, commit_text, test="tests/test_queue.py::test_drain", **fields):
    return skip_is_for_flakiness(SkipChange(test, True, marker, **fields), commit_text)


@pytest.mark.parametrize(
    ("marker", "commit_text", "words"),
    [
        ('@skip("Flaky, see #7")', "Tidy up", "Flaky"),
        ("#[ignore] // fails from time to time", "Tidy up", "fails from time to time"),
        ('@Disabled("randomly times out")', "Tidy up", "randomly times out"),
        ("testenv.SkipFlaky(t, 7)", "Tidy up", "Flaky"),
        ("@Ignore", "Disable an unstable test", "unstable"),
        ('@skip("see #7")', "Disable test_drain\n\nIt fails intermittently.", "intermittently"),
        ("@skip", f"{SQUASHED}\n\n* test_drain fails sporadically", "sporadically"),
        ('@skip("too slow")', "Disable flaky tests", None),
        ('@skip("not flaky, just broken")', "Tidy up", None),
        ('@skip("numerically unstable")', "Tidy up", None),
        ('@skip("fails on random input")', "Tidy up", None),
        ("@skip", "Disable test_drain to please flake8", None),
        ("@skip", "Add a queue\n\nThe old one was unreliable.", None),
        ("@skip", SQUASHED, None),
        ("@skip", "Mark test_fill as flaky and skip the GPU tests", None),
        ("@skip", "Skip the flaky test_queue", "flaky"),
    ],
)
def test_the_reason(marker, commit_text, words):
    assert judge(marker, commit_text) == words


def test_a_condition_is_for_flakiness_only_if_the_commit_is_about_the_skip():
    assert judge("@skipIf(MAC)", "Skip flaky tests on a Mac", conditional=True) == "flaky"
    assert judge("@skipIf(MAC)", "Fix the flaky download", conditional=True) is None


def test_the_name_of_the_test_is_no_reason():
    assert judge("xit('retries flaky links')", "Skip", test="a.js::retries flaky links") is None
