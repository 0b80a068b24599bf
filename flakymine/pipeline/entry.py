"""`mine` and `load` have moved to `flakymine.mining`."""

from flakymine.mining import load, mine

__all__ = ["load", "mine"]
