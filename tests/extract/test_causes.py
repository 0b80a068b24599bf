import pytest

from flakymine.extract.causes import CAUSES, STATED, find_cause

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


def test_every_cause_is_covered():
    assert tuple(EXPLANATIONS) == CAUSES


@pytest.mark.parametrize(("cause", "text"), EXPLANATIONS.items())
def test_an_explanation_states_its_cause(cause, text):
    found, strength = find_cause(text)
    assert found == cause
    assert STATED <= strength < 1


def test_a_stated_cause_beats_the_one_that_a_remedy_implies():
    assert find_cause("Loosen the tolerance.")[0] == "too narrow a range"
    assert find_cause("Loosen the tolerance. It is a rounding error.")[0] == "floating point"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "test_race_on_close is flaky, see https://ci.example.org/network/deadlock/3",
        "This is not a race condition.",
        "I don't think it's a deadlock.",
        "Skip TestFire under race.",
        "It fails randomly from time to time.",
        "java.net.BindException: Address already in use",
    ],
)
def test_no_cause(text):
    assert find_cause(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "The job timed out again.",
        "Seen on Windows.",
        "The socket test connects to a server on a port, downloads over TCP and disconnects.",
        "Either a data race or a rounding error.",
    ],
)
def test_symptoms_subjects_and_rival_causes_are_only_guesses(text):
    assert find_cause(text)[1] < STATED
