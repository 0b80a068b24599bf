"""Train the ranker that tells which of the tests in a message it is about."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer

from flakymine.core.bundled import bundled
from flakymine.core.records import Message
from flakymine.extract.candidates import Candidate
from flakymine.extract.subjects import RANKER, Ranker, Tree, shipped_ranker
from flakymine.extract.text import Text

WRITTEN = "written"

# A family weighs as if it had no more messages than this, and a message as if it had no more tests.
_FAMILY_SIZE = 150
_LIST_SIZE = 4
_WRITTEN_WEIGHT = 3.0
_TREES = 80
_RATE = 0.15


class Example(NamedTuple):
    """A message about flakiness, with the innermost names of the tests that it concerns."""

    candidates: list[Candidate]
    tests: frozenset[str]
    family: str
    is_of_thread: bool = False
    """The tests are those of the whole thread, which the message opens."""


def example_of(message: Message, tests: frozenset[str], family: str) -> Example:
    text = Text(message.body, opens_thread=message.action == "opened")
    return Example(text.candidates(message, message.title or ""), tests, family)


def written_examples() -> Iterator[Example]:
    """Invented messages, for the ecosystems and the traps that the real ones lack."""
    for line in (bundled("names") / "examples.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        fields = {name: row[name] for name in ("title", "body", "action", "thread_kind")}
        yield example_of(Message(**fields), frozenset(row["tests"]), WRITTEN)


def fit_ranker(examples: Sequence[Example]) -> Ranker:
    sizes = Counter(example.family for example in examples if example.candidates)
    rows, answers, weights = [], [], []
    for example in examples:
        for candidate, trust in _judged(example):
            rows.append(dict.fromkeys(candidate.features, 1))
            answers.append(candidate.test.name in example.tests)
            weights.append(trust * min(1, _FAMILY_SIZE / sizes[example.family]) ** 0.5)
    columns = DictVectorizer(sparse=False)
    model = GradientBoostingClassifier(
        init="zero",
        n_estimators=_TREES,
        learning_rate=_RATE,
        max_depth=4,
        min_samples_leaf=4,
        max_features=0.25,
        random_state=0,
    )
    model.fit(columns.fit_transform(rows), answers, sample_weight=weights)
    return Ranker([_nested(one.tree_, 0, columns.feature_names_) for [one] in model.estimators_])


def _nested(tree: Any, node: int, features: Sequence[str]) -> Tree:
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0:
        return round(_RATE * float(tree.value[node, 0, 0]), 3)
    return [features[tree.feature[node]], *(_nested(tree, child, features) for child in children)]


def write_ranker(ranker: Ranker) -> None:
    """Replace the shipped ranker, a tree to a line."""
    RANKER.write_text("[\n" + ",\n".join(map(json.dumps, ranker.trees)) + "\n]\n", encoding="utf-8")
    shipped_ranker.cache_clear()


def _judged(example: Example) -> Iterator[tuple[Candidate, float]]:
    """Each candidate that the labels decide, and how far to trust them on it."""
    candidates, tests, family, is_of_thread = example
    if family == WRITTEN:
        yield from ((candidate, _WRITTEN_WEIGHT) for candidate in candidates)
        return
    if is_of_thread and not tests <= {candidate.test.name for candidate in candidates}:
        return
    # Labels were made from clipped texts, so they may name a class whose log shows the method.
    failed = [one for one in candidates if "failed" in one.features and one.test.name not in tests]
    unseen = [(one, held) for one in failed for held in one.holders if held.test.name in tests]
    doubtful = {one for pair in unseen for one in pair}
    for one in candidates:
        if one not in doubtful:
            is_overlooked = not tests and "failed" in one.features
            yield one, 0.3 if is_overlooked else min(1, _LIST_SIZE / len(candidates)) ** 0.5


def cross_validate(examples: Sequence[Example]) -> dict[tuple[str, bool], tuple[int, int, int]]:
    """Right, wrong and missed names by family and `is_of_thread`, each family left out in turn."""
    counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for family in sorted({example.family for example in examples} - {WRITTEN}):
        ranker = fit_ranker([example for example in examples if example.family != family])
        for candidates, tests, _, is_of_thread in (one for one in examples if one.family == family):
            found = {one.test.name for one in ranker.choose(candidates)}
            counts[family, is_of_thread].update(
                right=len(found & tests), wrong=len(found - tests), missed=len(tests - found)
            )
    return {key: (each["right"], each["wrong"], each["missed"]) for key, each in counts.items()}
