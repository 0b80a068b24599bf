"""Whether a merge landed on the default branch, where its source does not name that."""

from __future__ import annotations

import re

_USUAL = ("master", "main", "trunk")
_SIDE_BRANCH = re.compile(r"/|\d|stable|release|proposed")


def looks_default(branch: str | None) -> bool | None:
    """None for a name that could be either, such as `production`."""
    if branch in _USUAL:
        return True
    return False if _SIDE_BRANCH.search(branch or "") else None
