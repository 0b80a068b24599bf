"""From `Facts` to `Scores` to labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flakymine.extract.facts import Note
    from flakymine.labelling.findings import LANDED, PROPOSED, Aim, Finding, Reason
    from flakymine.labelling.notes import Bearing, read_threads
    from flakymine.labelling.overrides import corrections_of
    from flakymine.labelling.threads import LabelledThread

__all__ = [
    "LANDED",
    "PROPOSED",
    "Aim",
    "Bearing",
    "Finding",
    "LabelledThread",
    "Note",
    "Reason",
    "corrections_of",
    "read_threads",
]
_HOMES = {
    name: home
    for home, names in {
        "extract.facts": "Note",
        "labelling.findings": "LANDED PROPOSED Aim Finding Reason",
        "labelling.notes": "Bearing read_threads",
        "labelling.overrides": "corrections_of",
        "labelling.threads": "LabelledThread",
    }.items()
    for name in names.split()
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"flakymine.{_HOMES[name]}"), name)
