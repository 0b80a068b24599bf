"""Train the ranker that tells which of the tests in a message it is about."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer

from flakymine.core.bundled import bundled
from flakymine.core.config import Config
from flakymine.core.files import write_file
from flakymine.core.records import LABELS, Message
from flakymine.extract import is_from_bot
from flakymine.extract.candidates import Candidate
from flakymine.extract.subjects import RANKER, Ranker, Tree, shipped_ranker
from flakymine.extract.text import Text
from flakymine.extract.titles import own_title
from flakymine.learning.training.examples import WRITTEN, KnownThread

Kind = Literal["message", "bot's comment", "thread"]

_NAMING_LABELS = frozenset(LABELS) - {"ci_retrigger"}
# A larger family, or a longer list of tests, counts for less than its size.
_FAMILY_SIZE = 150
_LIST_SIZE = 4
_WRITTEN_WEIGHT = 4.0
_TREES = 140
_RATE = 0.15


class NamedExample(NamedTuple):
    """A message about flakiness, with the innermost names of the tests that it concerns."""

    candidates: list[Candidate]
    tests: frozenset[str]
    family: str
    kind: Kind = "message"
    """A thread's tests stand in for those of its opening post."""


def rebuild_ranker(known: Iterable[KnownThread], output: Path = RANKER) -> None:
    """Train on labelled threads and the written examples, and write a tree to a line."""
    trees = fit_ranker([*named_examples(known), *written_examples()]).trees
    write_file(output, ("[\n" + ",\n".join(map(json.dumps, trees)) + "\n]\n").encode())
    shipped_ranker.cache_clear()


def named_examples(known: Iterable[KnownThread]) -> Iterator[NamedExample]:
    config = Config()
    for thread in known:
        tests = thread.thread_tests if thread.flaky and not thread.is_unsure else None
        for key, message in thread.messages.items():
            if key in thread.tests and thread.labels[key] & _NAMING_LABELS:
                is_echo = message.action == "commented" and is_from_bot(message, config)
                kind: Kind = "bot's comment" if is_echo else "message"
                yield NamedExample(_candidates(message), thread.tests[key], thread.family, kind)
            elif message.action == "opened" and tests is not None:
                yield NamedExample(_candidates(message), tests, thread.family, "thread")


def written_examples() -> Iterator[NamedExample]:
    """Invented messages, for the ecosystems and the traps that the real ones lack."""
    for row in map(json.loads, (bundled("names") / "examples.jsonl").read_bytes().splitlines()):
        fields = {name: row[name] for name in ("title", "body", "action", "thread_kind")}
        yield NamedExample(_candidates(Message(**fields)), frozenset(row["tests"]), WRITTEN)


def _candidates(message: Message) -> list[Candidate]:
    text = Text(message.body, opens_thread=message.action == "opened")
    return text.candidates(message, own_title(message))


def fit_ranker(examples: Sequence[NamedExample]) -> Ranker:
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


def _judged(example: NamedExample) -> Iterator[tuple[Candidate, float]]:
    """Each candidate that the labels decide, and how far to trust them on it."""
    candidates, tests, family, kind = example
    if family == WRITTEN:
        yield from ((candidate, _WRITTEN_WEIGHT) for candidate in candidates)
        return
    # The labels give a bot's echo of a commit its tests in one thread, and none in the next.
    is_named_later = kind == "thread" and not tests <= {one.test.name for one in candidates}
    if kind == "bot's comment" or is_named_later:
        return
    # Labels were made from clipped texts, so they may name a class whose log shows the method.
    failed = [one for one in candidates if "failed" in one.features and one.test.name not in tests]
    unseen = [(one, held) for one in failed for held in one.holders if held.test.name in tests]
    doubtful = {one for pair in unseen for one in pair}
    for one in candidates:
        if one not in doubtful:
            is_overlooked = not tests and "failed" in one.features
            yield one, 0.3 if is_overlooked else min(1, _LIST_SIZE / len(candidates)) ** 0.5


def cross_validate(examples: Sequence[NamedExample]) -> Iterator[tuple[NamedExample, set[str]]]:
    """Each real example with the names chosen by a ranker that saw nothing of its family."""
    for family in sorted({example.family for example in examples} - {WRITTEN}):
        ranker = fit_ranker([example for example in examples if example.family != family])
        for example in examples:
            if example.family == family:
                yield example, {one.test.name for one in ranker.choose(example.candidates)}
