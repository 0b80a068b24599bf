"""Fit the model with scikit-learn, on NLTK's stems."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from nltk.stem.snowball import EnglishStemmer
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, diags, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from flakymine.labelling.features import features, tokens
from flakymine.labelling.model import BIAS, Array, Model, probabilities
from flakymine.labelling.rules import Question
from flakymine.learning.training.examples import WRITTEN, Example

# The questions of a group differ only in where a message stands, and share most of each weight.
_GROUPS: tuple[tuple[Question, ...], ...] = (
    ("issue", "change"),
    ("change.fix",),
    ("change.skip",),
    ("change.unskip",),
    ("reply.flaky_report", "remark.flaky_report"),
    ("reply.fix_proposed",),
    ("reply.fix_merged",),
    ("reply.test_disabled",),
    ("reply.test_reenabled",),
    ("rerun",),
)
_OWN_SHARE = 0.7
_INVERSE_PENALTY = 0.25
_WEAK_WEIGHT = 0.3
_WRITTEN_WEIGHT = 0.5
_WITHOUT_RULES_WEIGHT = 0.3
_MIN_EXAMPLES = 3
_NEGLIGIBLE = 0.02

USERS_INVERSE_PENALTY = 1.0
# A user's labels say most about their own words. The shipped weights of other features move less.
_NEW_WORD_SCALE = 2.0
_KNOWN_FEATURE_SCALE = 0.4
_JARGON_WEIGHT = 1.0

_WORD = re.compile(r"[A-Za-z']+")


def fit(examples: Sequence[Example]) -> Model:
    """A model of the examples alone.

    Each is also shown without the rules' answers, so that words are learnt where a rule would have
    been enough, and the model can be asked alone.
    """
    stems = _stems(examples, _MIN_EXAMPLES)
    matrix, names = _matrix(examples, stems)
    weights: dict[Question, dict[str, float]] = {}
    for group in _GROUPS:
        weights |= _fit_group(group, examples, matrix, names)
    return Model(2, stems, weights)


def _fit_group(
    group: Sequence[Question], examples: Sequence[Example], matrix: Any, names: Sequence[str]
) -> dict[Question, dict[str, float]]:
    rows, asked, answers, weights = _cells(group, examples)
    used = np.flatnonzero(matrix[rows[: len(rows) // 2]].getnnz(axis=0) >= _MIN_EXAMPLES)
    used = np.append(used, names.index("no_rules"))
    shared = matrix[rows][:, used]
    apart = [diags((asked == one) * _OWN_SHARE) @ shared for one in group if len(group) > 1]
    regression = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.01, max_iter=1000, random_state=0
    ).fit(hstack([shared, *apart]).tocsr(), answers, sample_weight=weights)
    common, *own = regression.coef_.reshape(1 + len(apart), -1)
    bias = {BIAS: round(float(regression.intercept_[0]), 2)}
    return {
        question: _named((names[column] for column in used.tolist()), common + _OWN_SHARE * extra)
        | bias
        for question, extra in zip(group, own or [0], strict=True)
    }


def adapt(
    base: Model, examples: Sequence[Example], inverse_penalty: float = USERS_INVERSE_PENALTY
) -> Model:
    """The base model, with each weight moved no further than the examples ask."""
    new_stems = _stems(examples, 2)
    stems = new_stems | base.stems
    matrix, names = _matrix(examples, stems)
    new = set(stems.values()) - set(base.stems.values())
    is_new = np.array([not new.isdisjoint(name.split()[1:]) for name in names])
    scales = np.where(is_new, _NEW_WORD_SCALE, _KNOWN_FEATURE_SCALE)
    weights = dict(base.weights)
    for question, old in base.weights.items():
        rows, _, answers, importance = _cells([question], examples)
        if len(rows):
            prior = np.array([old.get(name, 0.0) for name in names])
            margins = matrix[rows] @ prior + old[BIAS]
            scaled = matrix[rows] @ diags(scales)
            change = _best_change(scaled, margins, answers, importance * inverse_penalty)
            weights[question] = old | _named(names, prior + change * scales)
    jargon = {
        word
        for word, stem in new_stems.items()
        for own in weights.values()
        if stem in new
        and own.get(f"text {stem}", 0) + own.get(f"title {stem}", 0) >= _JARGON_WEIGHT
    }
    return Model(2, stems, weights, tuple(sorted(jargon.union(base.jargon))))


def _best_change(matrix: Any, margins: Array, answers: Array, weights: Array) -> Array:
    """A logistic regression with an offset, which scikit-learn's does not take."""

    def loss(change: Array) -> tuple[float, Array]:
        moved = margins + matrix @ change
        errors = weights * (probabilities(moved) - answers)
        total = weights @ (np.logaddexp(0, moved) - answers * moved) + change @ change / 2
        return float(total), matrix.T @ errors + change

    found: Array = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    return found


def _cells(group: Sequence[Question], examples: Sequence[Example]) -> tuple[Any, Any, Array, Array]:
    """The row, question, value and weight of each answer: with the rules, and then without."""
    cells = [
        (row + offset, question, example.answers[question], share * _weight(example))
        for offset, share in ((0, 1.0), (len(examples), _WITHOUT_RULES_WEIGHT))
        for row, example in enumerate(examples)
        for question in group
        if question in example.answers
    ]
    rows, asked, answers, weights = (np.array([cell[at] for cell in cells]) for at in range(4))
    return rows, asked, answers.astype(float), weights


def _weight(example: Example) -> float:
    return _WEAK_WEIGHT if example.is_weak else _WRITTEN_WEIGHT if example.family == WRITTEN else 1


def _matrix(examples: Sequence[Example], stems: Mapping[str, str]) -> tuple[Any, list[str]]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        features(example.sample, stems, with_rules=with_rules)
        for with_rules in (True, False)
        for example in examples
    )
    # liblinear takes only 32-bit indexes.
    parts = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return csr_matrix(parts, shape=matrix.shape), vectorizer.feature_names_


def _named(names: Iterable[str], weights: Array) -> dict[str, float]:
    pairs = zip(names, weights.tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in pairs if abs(weight) >= _NEGLIGIBLE}


def _stems(examples: Sequence[Example], least_threads: int) -> dict[str, str]:
    """The stem of each word that several threads use and that is nobody's name.

    A name is nearly always capitalised, or is a login.
    """
    threads: dict[str, set[str]] = defaultdict(set)
    spellings: Counter[str] = Counter()
    for example in examples:
        message, sample = example.message, example.sample
        # The first word of a text is capitalised whatever it is.
        for text in (message.title or "", message.body[:1500]):
            spellings.update(_WORD.findall(text[:1].lower() + text[1:]))
        for token in tokens(f"{sample.title}\n{sample.prose}"):
            threads[token].add(message.thread_key)
    logins = {(example.message.author or "").lower() for example in examples}
    stemmer = EnglishStemmer()
    return {
        word: stemmer.stem(word)
        for word, used_in in threads.items()
        if len(used_in) >= least_threads and word not in logins
        if spellings[word] + spellings[word.upper()] >= spellings[word.capitalize()] / 9
    }
