"""From one message to `Facts`: the gate, the tables of wordings, and what has a syntax."""

from flakymine.extract.bots import is_from_bot
from flakymine.extract.cues import Cue, CueName
from flakymine.extract.facts import Facts, Reading, Skip, describes_change
from flakymine.extract.gate import SEARCH_WORDS
from flakymine.extract.references import Link
from flakymine.extract.threads import extract_thread, passes_gate, read_further
from flakymine.extract.titles import Intent, Title

__all__ = [
    "SEARCH_WORDS",
    "Cue",
    "CueName",
    "Facts",
    "Intent",
    "Link",
    "Reading",
    "Skip",
    "Title",
    "describes_change",
    "extract_thread",
    "is_from_bot",
    "passes_gate",
    "read_further",
]
