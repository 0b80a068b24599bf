"""From `Facts` to `Scores` to labels."""

from flakymine.core.findings import LANDED, PROPOSED, Aim, Finding, Reason
from flakymine.labelling.notes import Bearing, read_threads
from flakymine.labelling.overrides import corrections_of
from flakymine.labelling.scores import Scores, predict
from flakymine.labelling.threads import LabelledThread, Note

__all__ = [
    "LANDED",
    "PROPOSED",
    "Aim",
    "Bearing",
    "Finding",
    "LabelledThread",
    "Note",
    "Reason",
    "Scores",
    "corrections_of",
    "predict",
    "read_threads",
]
