"""A share of a study, from a weighted sample of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Share(NamedTuple):
    value: float
    low: float
    high: float


def weighted_share(sample: Sequence[tuple[bool, float]], *, is_finite: bool = False) -> Share:
    """With Wilson's 95% interval at Kish's effective size, which for equal weights is the size.

    `is_finite` is for a count of these very incidents, of which those rated leave no doubt.
    """
    total = math.fsum(weight for _, weight in sample)
    if not total:
        return Share(math.nan, math.nan, math.nan)
    share = math.fsum(weight for is_hit, weight in sample if is_hit) / total
    # The square of z over the effective size.
    doubt = _Z**2 * math.fsum(weight * (weight - is_finite) for _, weight in sample) / total**2
    middle = (share + doubt / 2) / (1 + doubt)
    reach = math.sqrt(doubt * share * (1 - share) + doubt**2 / 4) / (1 + doubt)
    return Share(share, min(max(middle - reach, 0), share), max(min(middle + reach, 1), share))
