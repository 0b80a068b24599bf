"""Precision, recall and F1, with intervals from resampling whole threads."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from flakymine.learning.evaluation.judgements import Case, Judgement

_Array = npt.NDArray[np.float64]
_PERCENTILES = (2.5, 97.5)


class Score(NamedTuple):
    """Counts are of the rows as labelled. Ratios weigh a stratified sample back to its study."""

    rows: int
    expected: int
    correct: int
    wrong: int
    missed: int
    precision: float
    precision_low: float
    precision_high: float
    recall: float
    recall_low: float
    recall_high: float
    f1: float
    f1_low: float
    f1_high: float


class Scorer:
    def __init__(self, cases: Iterable[Case], *, resamples: int, seed: int) -> None:
        self._drawn = Counter(case.stratum for case in set(cases))
        self._resamples = resamples
        self._seed = seed

    def score(self, judgements: Sequence[Judgement]) -> Score:
        """The score of one label. That of several is the mean of theirs: the macro average."""
        groups = _numbered(each.case.group for each in judgements)
        labels = _numbered(each.label for each in judgements)
        counts = np.array([_counts(each) for each in judgements])
        weights = np.array([self._weight(each.case) for each in judgements])
        cells = np.array([(groups[each.case.group], labels[each.label]) for each in judgements])
        by_group = np.zeros((len(groups), len(labels), 3))
        np.add.at(by_group, (cells[:, 0], cells[:, 1]), counts * weights[:, None])

        exact = _ratios(by_group.sum(axis=0, keepdims=True))[0]
        resampled = _ratios(self._resampled(by_group))
        figures = [
            figure
            for value, values in zip(exact, resampled.T, strict=True)
            for figure in (float(value), *_interval(values if len(groups) > 1 else values[:0]))
        ]
        correct, wrong, missed = map(int, counts.sum(axis=0))
        rows = len({each.case for each in judgements})
        return Score(rows, correct + missed, correct, wrong, missed, *figures)

    def scores_by(
        self, judgements: Iterable[Judgement], key: Callable[[Judgement], tuple[str, ...]]
    ) -> dict[tuple[str, ...], Score]:
        """A score for each key, but for those where nothing was expected and nothing found."""
        grouped = defaultdict(list)
        for judgement in judgements:
            grouped[key(judgement)].append(judgement)
        return {
            name: self.score(same)
            for name, same in grouped.items()
            if any(each.expected or each.found for each in same)
        }

    def _weight(self, case: Case) -> float:
        return case.stratum[1] / self._drawn[case.stratum] if case.stratum else 1.0

    def _resampled(self, by_group: _Array) -> _Array:
        """The totals of each resample. All methods see the same resamples of the same groups."""
        size = len(by_group)
        random = np.random.default_rng(self._seed)
        flat = by_group.reshape(size, -1)
        totals = [
            np.bincount(random.integers(size, size=size), minlength=size) @ flat
            for _ in range(self._resamples)
        ]
        return np.array(totals).reshape(self._resamples, *by_group.shape[1:])


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(names)))}


def _counts(judgement: Judgement) -> tuple[int, int, int]:
    correct = len(judgement.expected & judgement.found)
    return correct, len(judgement.found) - correct, len(judgement.expected) - correct


def _ratios(totals: _Array) -> _Array:
    """From counts by sample and label to each sample's precision, recall and F1. NaN for 0 / 0."""
    correct, wrong, missed = np.moveaxis(totals, -1, 0)
    with np.errstate(invalid="ignore"):
        ratios = np.stack(
            [
                correct / (correct + wrong),
                correct / (correct + missed),
                2 * correct / (2 * correct + wrong + missed),
            ],
            axis=-1,
        )
        if totals.shape[1] == 1:
            return ratios[:, 0]
        # A label that occurs and is never given has precision 0. One that does not is left out.
        occurs = (correct + missed > 0)[..., None]
        means: _Array = (np.nan_to_num(ratios) * occurs).sum(axis=1) / occurs.sum(axis=1)
        return means


def _interval(values: _Array) -> tuple[float, float]:
    defined = values[~np.isnan(values)]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.percentile(defined, _PERCENTILES)
    return float(low), float(high)
