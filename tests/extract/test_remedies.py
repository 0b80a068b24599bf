import pytest

from flakymine.extract.remedies import REMEDIES, find_remedy

CASES = [
    ("Bump the RPC timeout of test_fire", "", "timeout"),
    ("Fix flaky test_fire", "Slow runners need it, so give the kiln more time.", "timeout"),
    ("Deflake test_fire", "Increased `startup_timeout` to 60 s.", "timeout"),
    ("Relax rtol in test_fire", "", "tolerance"),
    ("Fix test_fire", "Makes the check less strict.", "tolerance"),
    ("Pin the seed of test_fire", "", "seed"),
    ("Add retries to test_fire", "", "retry"),
    ("Mark test_fire as flaky", "", "retry"),
    ("kiln: skip flaky test_fire", "", "skip"),
    ("Pin the seed", "Also raise the timeout.", "seed"),
    ("Fix test_fire", "Change the timeout from 5s to 30s.", "timeout"),
    ("Fix test_fire", "Changes atol from 1e-5 to 1e-3.", "tolerance"),
    ("Fix test_fire", "Call np.random.seed(0) first.", "seed"),
    ("Mark test_fire flaky", "", "retry"),
    ("Fix test_fire", "Wrap the check in a retry loop.", "retry"),
    ("Fix test_fire", "Adds bounds checking to the gauge.", "real fix"),
    ("Fix timeout in test_fire", "Wait for the gauge.", "real fix"),
    ("Remove the fixed seed from test_fire", "", "real fix"),
    ("Fix flaky test_fire: disable the fan", "", "real fix"),
    ("Fix flaky retry test", "", "real fix"),
    ("Fix test_fire", "Instead of increasing the timeout, wait for the event.", "real fix"),
    ("Fix test_fire", "Raising the timeout did not help. Take the lock.", "real fix"),
    ("Fix test_fire", "To reproduce it, set the seed to 7. The loop was off by one.", "real fix"),
]


@pytest.mark.parametrize(("title", "prose", "remedy"), CASES)
def test_remedy(title, prose, remedy):
    assert find_remedy(title, prose) == remedy


def test_every_remedy_is_covered():
    assert {remedy for *_, remedy in CASES} == set(REMEDIES)
