import pytest

from flakymine.extract.causes import CAUSES, find_signs, judge_cause

EXPLANATIONS = {
    "async wait": "The test doesn't wait for the kiln to report before it reads the gauge.",
    "concurrency": "There is a data race on the shelf counter.",
    "test order": "It fails because an earlier test changes the default glaze.",
    "resource leak": "The client is never closed, so we end with too many open files.",
    "network": "Both suites listen on the same port.",
    "time": "It breaks when the run crosses midnight.",
    "I/O": "The log has not been flushed when we read it.",
    "randomness": "A randomly generated batch is now and then empty.",
    "floating point": "The sums differ by a rounding error.",
    "unordered collections": "We rely on the iteration order of a HashMap.",
    "too narrow a range": "The bound on the shrinkage is too tight.",
    "timeout": "The timeout of 2 s is too short for a debug build.",
    "environment": "This only happens on FreeBSD.",
}


def signs(text, place="report", *, title="", pasted=""):
    return find_signs(title, text, pasted, place)


def test_every_cause_is_covered():
    assert tuple(EXPLANATIONS) == CAUSES


@pytest.mark.parametrize(("cause", "text"), EXPLANATIONS.items())
def test_an_explanation_states_its_cause(cause, text):
    assert judge_cause(signs(text)) == cause


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        ("Increase the dialTimeout of TestFire", "timeout"),
        ("Loosen the tolerance of test_shrinkage", "too narrow a range"),
        ("kiln: wait for the gauge before reading it", "async wait"),
        ("Sort the results in test_shelves", "unordered collections"),
        ("Reset the glaze registry between tests", "test order"),
    ],
)
def test_what_a_fix_does_tells_the_cause(title, cause):
    assert judge_cause(signs("", "fix", title=title)) == cause


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("java.net.BindException: Address already in use", "network"),
        ("WARNING: DATA RACE", "concurrency"),
        ("Expected 3 but was 2 in thread main on port 80", "unknown"),
    ],
)
def test_only_an_error_that_names_a_cause_counts_in_a_log(log, cause):
    assert judge_cause(signs("It failed again.", pasted=log)) == cause


def test_weak_signs_in_several_messages_add_up():
    report = signs("It fails when the gauge is not ready.")
    fix = signs("We now poll until the gauge is up.", "fix")
    assert judge_cause(report) == "unknown"
    assert judge_cause(report + fix) == judge_cause(fix + report) == "async wait"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "test_race_on_close is flaky, see logs/network/deadlock/3",
        "This is not a race condition.",
        "I don't think it's a deadlock.",
        "Skip TestFire under race.",
        "It fails randomly from time to time.",
        "The job timed out again.",
        "Seen on Windows.",
        "The socket test connects to a server on a port, downloads over TCP and disconnects.",
        "Either a data race or a rounding error.",
    ],
)
def test_denials_symptoms_subjects_and_rival_causes_leave_it_unknown(text):
    assert judge_cause(signs(text)) == "unknown"
