"""The model: one logistic regression for each question. Its file is plain JSON."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
import numpy.typing as npt

from flakymine.core.errors import FlakymineError
from flakymine.extract.patterns import PatternSet
from flakymine.labelling.rules import QUESTIONS, Question

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = "bias"

Array = npt.NDArray[np.float64]


class Model(msgspec.Struct, frozen=True, dict=True):
    format: Literal[2]
    stems: dict[str, str]
    """NLTK's stem of each known word, so that scoring needs no heavy import."""
    weights: dict[Question, dict[str, float]]
    jargon: tuple[str, ...] = ()
    """The words that a user's labels showed to tell of a flake. They open the gate."""

    @cached_property
    def gate_words(self) -> PatternSet | None:
        words = "|".join(map(re.escape, self.jargon))
        return PatternSet(rf"(?i)\b(?:{words})\b") if words else None

    @cached_property
    def _table(self) -> tuple[dict[str, int], Array]:
        names = sorted({BIAS, *(name for own in self.weights.values() for name in own)})
        rows = {name: row for row, name in enumerate(names)}
        matrix = np.zeros((len(rows), len(QUESTIONS)))
        for question, own in self.weights.items():
            matrix[[rows[name] for name in own], QUESTIONS.index(question)] = list(own.values())
        return rows, matrix

    def margins(self, batch: Sequence[Mapping[str, float]]) -> Array:
        """The log-odds of every question, in a row for each set of features."""
        rows, matrix = self._table
        starts: list[int] = []
        taken: list[int] = []
        values: list[float] = []
        for features in batch:
            known = [name for name in features if name in rows]
            starts.append(len(taken))
            taken += (rows[BIAS], *map(rows.__getitem__, known))
            values += (1.0, *map(features.__getitem__, known))
        if not starts:
            return matrix[:0]
        return np.add.reduceat(matrix[taken] * np.array(values)[:, None], starts)


def probabilities(margins: Array) -> Array:
    found: Array = (1 + np.tanh(margins / 2)) / 2
    return found


def load_model(path: str | None) -> Model:
    """The model in a file that `train` wrote, or the shipped one."""
    if path is None:
        return _decoded(SHIPPED_WEIGHTS, 0)
    try:
        return _decoded(Path(path), Path(path).stat().st_mtime_ns)
    except OSError as error:
        raise FlakymineError(f"cannot read the model {path}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise FlakymineError(
            f"{path} is not a model that this version of flakymine trained ({error}): "
            "train it again from its labels"
        ) from None


@lru_cache(maxsize=2)
def _decoded(path: Path, _modified: int) -> Model:
    return msgspec.json.decode(path.read_bytes(), type=Model)
