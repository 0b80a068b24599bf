import math

import pytest
from sklearn.metrics import precision_recall_fscore_support

from flakymine.learning.evaluation.judgements import Case, Judgement, only
from flakymine.learning.evaluation.scores import Scorer


def judged(number, expected, found, *, group=None, stratum=None, label="x"):
    case = Case(
        f"row {number}", "otter", str(number if group is None else group), None, "", stratum
    )
    return Judgement(case, "messages", label, "both", frozenset(expected), frozenset(found))


def score(judgements, seed=0):
    return Scorer((each.case for each in judgements), resamples=400, seed=seed).score(judgements)


def mixed(group=lambda number: number):
    answers = [("x", "x")] * 30 + [("", "x")] * 10 + [("x", "")] * 20 + [("", "")] * 40
    return [judged(number, *answer, group=group(number)) for number, answer in enumerate(answers)]


def test_counts_and_ratios():
    found = score(mixed())
    assert found[:5] == (100, 50, 30, 10, 20)
    assert (found.precision, found.recall, found.f1) == pytest.approx((0.75, 0.6, 2 / 3))


def test_the_interval_is_near_the_normal_one():
    found, margin = score(mixed()), 1.96 * math.sqrt(0.6 * 0.4 / 50)
    assert (found.recall_low, found.recall_high) == pytest.approx(
        (0.6 - margin, 0.6 + margin), abs=0.03
    )


def test_errors_that_cluster_in_threads_widen_the_interval():
    apart, together = score(mixed()), score(mixed(lambda number: number // 10))
    assert together.f1_high - together.f1_low > 2 * (apart.f1_high - apart.f1_low)


def test_intervals_depend_on_the_seed_and_not_on_the_order():
    assert score(mixed()) == score(mixed()[::-1]) != score(mixed(), seed=1)


def test_nothing_found_has_no_precision_and_one_thread_no_interval():
    found = score([judged(1, "x", "")])
    assert found.recall == 0
    assert math.isnan(found.precision)
    assert math.isnan(found.recall_low)


def test_a_stratified_sample_is_weighed_back_to_its_study():
    labelled = [judged(number, "x", "x", stratum=("A", 10)) for number in range(2)]
    rest = [judged(2, "x", "", stratum=("C", 60)), judged(3, "", "", stratum=("C", 60))]
    found = score(labelled + rest)
    assert (found.correct, found.missed, found.recall) == (2, 1, pytest.approx(10 / 40))


def test_the_macro_average_is_scikit_learns():
    truth, answers = list("aaabbcccc"), list("abbb?cca?")
    judgements = [
        judged(number, only(label, [expected]), only(label, [answer]), label=label)
        for number, (expected, answer) in enumerate(zip(truth, answers, strict=True))
        for label in "abc"
    ]
    found = score(judgements)
    reference = precision_recall_fscore_support(truth, answers, labels=list("abc"), average="macro")
    assert (found.precision, found.recall, found.f1) == pytest.approx(reference[:3])
