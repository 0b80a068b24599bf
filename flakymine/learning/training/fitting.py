"""Fit the classifiers with scikit-learn, on NLTK's tokens and stems."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from nltk.stem.snowball import EnglishStemmer
from nltk.tokenize import RegexpTokenizer
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from flakymine.labelling.model import TARGETS, Classifier, Model, Target
from flakymine.labelling.model.features import TOKEN_PATTERN, feature_scale, features
from flakymine.learning.training.examples import Example

_BACKGROUND_WEIGHT = 0.15
_INVERSE_PENALTY = 30.0
_MIN_THREADS = 3
_COMMON_THREADS = 25
# Weights below this change no answer, and are most of the file.
_NEGLIGIBLE = 0.12


def fit(
    examples: Sequence[Example], background: Sequence[Example], base: Model | None = None
) -> Model:
    """A model of the examples, and at a lower weight of the background.

    With a `base`, its margin is one more feature, so the result is the base plus what is new.
    """
    everything = [*examples, *background]
    stems = (base.stems if base else {}) | _stems([*examples, *filter(_brings_words, background)])
    named = [features(example.sample, stems) for example in everything]
    counts = Counter(name for names in named for name in names)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: feature_scale(len(names)) for name in names if counts[name] > 1} for names in named
    )
    weights = np.array([1.0] * len(examples) + [_BACKGROUND_WEIGHT] * len(background))
    classifiers: dict[Target, Classifier] = {}
    for target in TARGETS:
        known = [row for row, example in enumerate(everything) if target in example.answers]
        prior = base.classifiers[target] if base else Classifier(0.0, {})
        margins = csr_matrix([[prior.margin(named[row])] for row in known])
        regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=2000).fit(
            hstack([matrix[known], margins]).tocsr(),
            [everything[row].answers[target] for row in known],
            sample_weight=weights[known],
        )
        *coefficients, trust = map(float, regression.coef_[0])
        learnt = Classifier(
            float(regression.intercept_[0]),
            dict(zip(vectorizer.feature_names_, coefficients, strict=True)),
        )
        classifiers[target] = _combined(learnt, prior, trust)
    return Model(1, stems, classifiers)


def _combined(learnt: Classifier, prior: Classifier, trust: float) -> Classifier:
    weights = defaultdict(float, learnt.weights)
    for name, weight in prior.weights.items():
        weights[name] += trust * weight
    kept = {
        name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= _NEGLIGIBLE
    }
    return Classifier(round(learnt.bias + trust * prior.bias, 2), kept)


def _brings_words(example: Example) -> bool:
    """Comments whose authors are unknown greet people by names that no list could screen out."""
    return example.author is not None or example.sample.role in ("issue", "change")


def _stems(examples: Sequence[Example]) -> dict[str, str]:
    """The stem of each word that several threads use and that is nobody's name.

    A name is nearly always capitalised, or is an uncommon word with which an author's login begins.
    """
    tokenizer = RegexpTokenizer(TOKEN_PATTERN, flags=re.IGNORECASE)
    threads: dict[str, set[str]] = defaultdict(set)
    spellings: Counter[str] = Counter()
    for example in examples:
        for token in tokenizer.tokenize(example.sample.as_written):
            spellings[token] += 1
            threads[token.lower()].add(example.thread)
    logins = {(example.author or "").lower() for example in examples}
    beginnings = {login[:end] for login in logins for end in range(1, len(login))}
    stemmer = EnglishStemmer()
    return {
        word: stemmer.stem(word)
        for word, used_in in threads.items()
        if len(used_in) >= _MIN_THREADS and word not in logins
        if len(used_in) >= _COMMON_THREADS or word not in beginnings
        if spellings[word] + spellings[word.upper()] >= max(2, spellings[word.capitalize()] / 4)
    }
