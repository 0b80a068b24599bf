"""Rank the tests that a message mentions, and keep those that it is about."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from flakymine.extract.candidates import Candidate

Tree = Any
"""A leaf's share of the log odds, or `[feature, tree without it, tree with it]`."""

RANKER = Path(__file__).with_name("subjects.json")
"""Gradient-boosted trees, as `learning.names` writes them."""

# F1 is highest where the bar is about half of it.
_BAR = 0.4


class Ranker:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = trees
        # Most candidates stand as some earlier one did.
        self.chance = lru_cache(maxsize=4096)(self._chance)

    def choose(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """The likely candidates. A class or file gives way to a likely test in it."""
        chances = {one: self.chance(frozenset(one.features)) for one in candidates}
        likely = {one for one, chance in chances.items() if chance > _BAR}
        holders = {holder for one in likely for holder in one.holders}
        # Doubt between the title's class and a test in it is no doubt that one of them is meant.
        for holder in (
            {one for one in candidates if "title name" in one.features} - holders - likely
        ):
            if parts := [one for one in candidates if holder in one.holders]:
                likely.add(max((holder, *parts), key=chances.__getitem__))
        return [one for one in candidates if one in likely and one not in holders]

    def _chance(self, features: frozenset[str]) -> float:
        log_odds = 0.0
        for tree in self.trees:
            node = tree
            while type(node) is list:
                node = node[2] if node[0] in features else node[1]
            log_odds += node
        return 1 / (1 + math.exp(-log_odds))


@cache
def shipped_ranker() -> Ranker:
    return Ranker(json.loads(RANKER.read_bytes()))
