"""The model as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score

from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.core.records import LABELS
from flakymine.extract import extract_thread
from flakymine.labelling import LabelledThread, Note, predict
from flakymine.labelling.classify import as_messages
from flakymine.labelling.model import Array, Model, load_model
from flakymine.labelling.scores import LIKELY
from flakymine.learning.training import write_model
from flakymine.learning.training.examples import KnownThread, examples_of
from flakymine.learning.training.fitting import USERS_INVERSE_PENALTY, adapt

_REPORT = LABELS[0]
_NO_LABEL = ("", "none")


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Labels single messages. Unfitted it has the shipped weights, which `fit` adapts.

    Rows are texts, `Message`s, or the mappings or DataFrame rows that `classify` takes. The answers
    come in the shape of the labels that `fit` was given:

    - a list of labels for each row, or a matrix of 0 and 1 whose columns are the six labels or are
      named after some: one column for each of `classes_`. So it is too when unfitted.
    - one truth value for each row: whether it has `label`.
    - one label's name for each row, or "none": the likeliest of those that occur.

    Args:
        label: What a truth value stands for.
        C: The higher, the further `fit` moves from the starting weights.
        model: A file of weights to start from, in place of the shipped ones.
    """

    def __init__(
        self,
        label: str = _REPORT,
        C: float = USERS_INVERSE_PENALTY,
        model: str | PathLike[str] | None = None,
    ) -> None:
        self.label = label
        self.C = C
        self.model = model

    def fit(self, X: Any, y: Any = None) -> Self:
        """Adapt the weights. Without `y`, the rows have a field `labels`."""
        messages, answers = as_messages(X), _labels_in(X) if y is None else y
        if len(answers) != len(messages):
            raise FlakymineError(f"there are {len(messages)} rows, and labels for {len(answers)}")
        self._classes, self._columns, labels = _read_answers(answers, self.label)
        asked = frozenset(self._columns).intersection(LABELS)
        known = (
            KnownThread({"": message}, {"": own}, asked=asked)
            for message, own in zip(messages, labels, strict=True)
        )
        examples, base = examples_of(known, gated=False), self._starting_model()
        self.model_ = adapt(base, examples, self.C) if examples else base
        return self

    @property
    def classes_(self) -> Any:
        classes = getattr(self, "_classes", None)
        return np.array(getattr(self, "_columns", LABELS)) if classes is None else classes

    def predict_proba(self, X: Any) -> Array:
        """For each row, the probability of each of `classes_`."""
        model, config = self._model(), Config()
        readings = [extract_thread([one], config, model.gate_words) for one in as_messages(X)]
        columns, rows = getattr(self, "_columns", LABELS), []
        for [reading], [scores] in zip(readings, predict(readings, model, least=0), strict=True):
            note = Note("", reading.message, reading.facts, scores)
            chances = LabelledThread([note], config).chances(note)
            likeliest = max((chances.get(one, 0) for one in columns), default=0)
            rows.append(
                [chances.get(one, 0) if one in LABELS else 1 - likeliest for one in columns]
            )
        found = np.array(rows, dtype=float).reshape(len(rows), len(columns))
        if getattr(self, "_classes", None) is None:
            return found
        found += np.finfo(float).eps
        return found / found.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

    def predict(self, X: Any) -> Any:
        """A matrix of 0 and 1, or one value for each row if `fit` was given such labels."""
        found = self.predict_proba(X)
        if getattr(self, "_classes", None) is None:
            return (found >= LIKELY).astype(int)
        return self.classes_[found.argmax(axis=1)]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of rows whose labels are all right."""
        _, columns, labels = _read_answers(_labels_in(X) if y is None else y, self.label)
        own = getattr(self, "_columns", LABELS)
        found = self.predict_proba(X)
        is_single = getattr(self, "_classes", None) is not None
        given = found == found.max(axis=1, keepdims=True) if is_single else found >= LIKELY
        scored = [one for one in own if one in LABELS and (is_single or one in columns)]
        expected = [[one in row for one in scored] for row in labels]
        given = given[:, [own.index(one) for one in scored]]
        return float(accuracy_score(expected, given, sample_weight=sample_weight))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the weights as JSON, for `model` here or in the configuration."""
        return write_model(self._model(), path)

    def _model(self) -> Model:
        return getattr(self, "model_", None) or self._starting_model()

    def _starting_model(self) -> Model:
        return load_model(fspath(self.model) if self.model else None)

    def __sklearn_is_fitted__(self) -> bool:
        return True


def _labels_in(rows: Any) -> list[Any]:
    try:
        return list(rows["labels"]) if hasattr(rows, "columns") else [row["labels"] for row in rows]
    except (KeyError, TypeError):
        raise FlakymineError("give the labels, or rows that have a field `labels`") from None


def _read_answers(y: Any, label: str) -> tuple[Any, tuple[str, ...], list[frozenset[str]]]:
    """The classes if a row has just one, the label of each column, and each row's labels."""
    columns = tuple(map(str, getattr(y, "columns", LABELS)))
    rows = list(y.to_numpy() if hasattr(y, "to_numpy") else y)
    classes = None
    if all(isinstance(row, str) for row in rows):
        classes = np.unique(np.array(rows, dtype=object))
        columns = tuple(classes)
        labels = [frozenset([row]).difference(_NO_LABEL) for row in rows]
    elif not any(isinstance(row, Iterable) for row in rows) and set(rows) <= {0, 1}:
        classes, columns = np.array([0, 1]).astype(np.array(rows).dtype), ("none", label)
        labels = [frozenset([label] if row else ()) for row in rows]
    elif all(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        labels = [_labels_of_row(list(row), columns) for row in rows]
    else:
        raise FlakymineError("labels are all lists, all names, or all truth values")
    for name in {*columns, *(one for own in labels for one in own)} - {*LABELS, *_NO_LABEL}:
        raise FlakymineError(f"a label is one of {', '.join(LABELS)}, not {name!r}")
    return classes, columns, labels


def _labels_of_row(row: list[Any], columns: tuple[str, ...]) -> frozenset[str]:
    if all(isinstance(cell, str) for cell in row):
        return frozenset(row)
    if len(row) != len(columns):
        raise FlakymineError(f"a matrix of labels has the columns {', '.join(columns)}")
    return frozenset(name for name, cell in zip(columns, row, strict=True) if cell)
