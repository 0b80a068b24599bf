"""Progress bars for terminals and notebooks."""

from __future__ import annotations

import sys
import warnings
from typing import Any


def progress_bar(description: str, *, total: float | None, unit: str, show: bool | None) -> Any:
    """A tqdm bar. With `show=None` it appears only where someone is watching a long job."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    with warnings.catch_warnings():
        # Without ipywidgets tqdm warns, then draws a text bar, which is all that is needed.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=True,
        disable=not (watched if show is None else show),
        delay=0.5 if show is None else 0,
        leave=False,
    )
