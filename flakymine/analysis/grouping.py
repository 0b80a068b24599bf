"""`by=`: any question's answer for each project or owner, in one table."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flakymine.analysis.scope import Grouping, Scope

if TYPE_CHECKING:
    import pandas as pd


def answer_by(
    question: Callable[[Scope], pd.DataFrame], scope: Scope, by: Grouping | None
) -> pd.DataFrame:
    """The groups follow each other by name, under a first column that is called as `by` is."""
    import pandas as pd

    if by is None:
        return question(scope)
    # With no group at all, the answer still has its columns.
    groups = scope.split(by) or {None: scope}
    answers = [question(own).assign(**{by: name}) for name, own in groups.items()]
    whole = pd.concat([one for one in answers if len(one)] or answers, ignore_index=True)
    whole.insert(0, by, whole.pop(by).astype(pd.StringDtype(na_value=float("nan"))))
    return whole
