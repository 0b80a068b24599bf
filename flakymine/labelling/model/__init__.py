"""A linear model for what the rules miss. Its weights are plain JSON, and scoring is a sum."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal, get_args

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.labelling.model.features import Sample, feature_scale, features

Target = Literal["report", "fix", "skip", "unskip", "rerun"]
TARGETS: tuple[Target, ...] = get_args(Target)

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


class Classifier(msgspec.Struct, frozen=True):
    """One logistic regression."""

    bias: float
    weights: dict[str, float]

    def margin(self, names: list[str]) -> float:
        total = math.fsum(self.weights.get(name, 0.0) for name in names)
        return self.bias + total * feature_scale(len(names))


class Model(msgspec.Struct, frozen=True):
    """`stems` holds NLTK's stem of each known word, so that scoring needs no heavy import."""

    format: Literal[1]
    stems: dict[str, str]
    classifiers: dict[Target, Classifier]

    def predict(self, samples: Iterable[Sample]) -> list[dict[Target, float]]:
        """For each sample, the probability of each target."""
        batch = [features(sample, self.stems) for sample in samples]
        return [
            {target: _probability(one.margin(names)) for target, one in self.classifiers.items()}
            for names in batch
        ]


def _probability(margin: float) -> float:
    return round((1 + math.tanh(margin / 2)) / 2, 3)


def load_model(path: str | None) -> Model:
    """The model in a file that `train` wrote, or the shipped one."""
    if path is None:
        return _decoded(SHIPPED_WEIGHTS, 0)
    try:
        return _decoded(Path(path), Path(path).stat().st_mtime_ns)
    except OSError as error:
        raise FlakymineError(f"cannot read the model {path}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise FlakymineError(f"{path} is not a model that flakymine trained: {error}") from None


@lru_cache(maxsize=2)
def _decoded(path: Path, _modified: int) -> Model:
    return msgspec.json.decode(path.read_bytes(), type=Model)
