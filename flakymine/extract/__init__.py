"""From one message to `Facts`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flakymine.extract.bots import is_from_bot
    from flakymine.extract.cues import Cue, CueName
    from flakymine.extract.facts import Facts, Skip, describes_change
    from flakymine.extract.gate import SEARCH_WORDS
    from flakymine.extract.intents import Intent
    from flakymine.extract.references import Link
    from flakymine.extract.titles import Title

__all__ = [
    "SEARCH_WORDS",
    "Cue",
    "CueName",
    "Facts",
    "Intent",
    "Link",
    "Skip",
    "Title",
    "describes_change",
    "is_from_bot",
]
_HOMES = {
    name: home
    for home, names in {
        "extract.bots": "is_from_bot",
        "extract.cues": "Cue CueName",
        "extract.facts": "Facts Skip describes_change",
        "extract.gate": "SEARCH_WORDS",
        "extract.intents": "Intent",
        "extract.references": "Link",
        "extract.titles": "Title",
    }.items()
    for name in names.split()
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"flakymine.{_HOMES[name]}"), name)
