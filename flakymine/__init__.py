"""Mine the places where a project talks for the history of its flaky tests."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message

if TYPE_CHECKING:
    from flakymine.core.bundled import sample_archive
    from flakymine.download import fetch
    from flakymine.labelling.classify import classify
    from flakymine.learning.evaluation import evaluate, write_sample
    from flakymine.learning.training import train
    from flakymine.learning.validation import Validation, agreement, disagreements, validate
    from flakymine.mining import load, mine
    from flakymine.pipeline.reading import read
    from flakymine.study import Study

__version__ = "0.1.0"
__all__ = [
    "FlakymineError",
    "Message",
    "Study",
    "Validation",
    "agreement",
    "classify",
    "disagreements",
    "evaluate",
    "fetch",
    "load",
    "mine",
    "read",
    "sample_archive",
    "train",
    "validate",
    "write_sample",
]

# Imported on first use, so that `import flakymine` loads no heavy library.
_HOMES = {
    "Study": "study",
    "Validation": "learning.validation",
    "agreement": "learning.validation",
    "disagreements": "learning.validation",
    "validate": "learning.validation",
    "classify": "labelling.classify",
    "evaluate": "learning.evaluation",
    "fetch": "download",
    "load": "mining",
    "mine": "mining",
    "read": "pipeline.reading",
    "sample_archive": "core.bundled",
    "train": "learning.training",
    "write_sample": "learning.evaluation",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'flakymine' has no attribute {name!r}")
        return getattr(import_module(f"flakymine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
