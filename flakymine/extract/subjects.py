"""Rank the tests that a message mentions, and keep those that it is about."""

from __future__ import annotations

import json
from collections.abc import Sequence, Set
from functools import cache
from pathlib import Path
from typing import Any

from flakymine.extract.candidates import Candidate

Tree = Any
"""A leaf's share of the log odds, or `[feature, tree without it, tree with it]`."""

RANKER = Path(__file__).with_name("subjects.json")
"""Gradient-boosted trees, as `learning.names` writes them."""

# The log odds of a chance of 0.4: F1 is highest where the bar is about half of it.
_BAR = -0.4


@cache
def shipped_trees() -> list[Tree]:
    trees: list[Tree] = json.loads(RANKER.read_bytes())
    return trees


def choose(candidates: Sequence[Candidate], trees: Sequence[Tree]) -> list[Candidate]:
    """The likely candidates. A class or file gives way to a likely test in it."""
    likely = [one for one in candidates if log_odds(one.features, trees) > _BAR]
    holders = {holder for one in likely for holder in one.holders}
    return [one for one in likely if one not in holders]


def log_odds(features: Set[str], trees: Sequence[Tree]) -> float:
    total = 0.0
    for node in trees:
        while type(node) is list:
            node = node[2] if node[0] in features else node[1]
        total += node
    return total
