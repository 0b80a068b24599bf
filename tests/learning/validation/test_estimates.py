import random

import pytest
from scipy.stats import binomtest

from flakymine.learning.validation.estimates import weighted_share


@pytest.mark.parametrize(("hits", "size"), [(0, 5), (17, 20), (40, 40)])
def test_equal_weights_give_wilsons_interval(hits, size):
    share = weighted_share([(n < hits, 7.5) for n in range(size)])
    assert share == pytest.approx(
        (hits / size, *binomtest(hits, size).proportion_ci(method="wilson"))
    )


def test_a_count_of_what_was_all_rated_is_exact():
    assert weighted_share([(True, 1), (False, 1)], is_finite=True) == (0.5, 0.5, 0.5)


def test_the_interval_of_a_stratified_count_holds_the_truth_about_95_times_in_100():
    strata, chance = (
        [[n < hits for n in range(size)] for hits, size in ((720, 800), (60, 200))],
        random.Random(1),
    )
    shares = [
        weighted_share(
            [(hit, len(s) / 50) for s in strata for hit in chance.sample(s, 50)], is_finite=True
        )
        for _ in range(400)
    ]
    assert sum(share.value for share in shares) / 400 == pytest.approx(0.78, abs=0.01)
    assert sum(share.low <= 0.78 <= share.high for share in shares) >= 0.94 * 400
