"""A seeded sample of a study's messages or incidents, for a person to rate."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import Literal, Unpack

import pandas as pd

from flakymine.analysis.scope import Filters
from flakymine.core.arguments import check_choice, check_count
from flakymine.core.errors import FlakymineError
from flakymine.learning.evaluation.baselines import keyword_answer
from flakymine.learning.validation.sheets import (
    Stratum,
    as_study,
    draw,
    incident_sheet,
    new_sheet_path,
)
from flakymine.store.export import write_table
from flakymine.study import Study

Unit = Literal["message", "incident"]

MAX_BODY = 30_000
"""A spreadsheet's cell holds 32,767 characters."""

_CONTEXT = ["title", "body", "action", "thread_kind", "author", "url", "repo", "thread", "id"]


def write_sample(
    study: Study | str | PathLike[str],
    path: str | PathLike[str],
    *,
    unit: Unit = "message",
    size: int = 200,
    seed: int = 0,
    stratify: Stratum | Iterable[Stratum] = (),
    **filters: Unpack[Filters],
) -> pd.DataFrame:
    """Write a sheet with empty answers to a new `.csv` or `.jsonl` file. It does not show ours.

    Args:
        unit: Incidents are for `validate` to read back, and messages for `evaluate`. Labelled
            messages are rare, so three strata get equal shares: those with a label (A), others
            that a keyword search finds (B), and the rest (C).
        stratify: Draw equally many incidents of each `repo`, `year`, `status`, `cause` or
            `confidence` (under 0.8 or not), or of each combination of several.
    """
    target = new_sheet_path(path)
    check_choice("unit", unit, Unit)
    check_count("size", size, least=1)
    study = as_study(study)
    if unit == "incident":
        sample = incident_sheet(study, size, seed, stratify, filters)
    elif stratify:
        raise FlakymineError("messages have strata of their own: stratify is for unit='incident'")
    else:
        sample = _message_sheet(
            study._selection(filters).narrow("messages", study.messages), size, seed
        )
    write_table(sample, target)
    return sample


def _message_sheet(messages: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    texts = messages[["title", "body", "action", "thread_kind"]].fillna("").itertuples(index=False)
    strata = [
        "A" if labels else "B" if keyword_answer(*text).labels else "C"
        for labels, text in zip(messages["labels"], texts, strict=True)
    ]
    drawn = draw(messages.assign(stratum=strata), size, seed, "messages")
    answers = dict.fromkeys(("labels", "tests", "unsure"))
    drawn = drawn.assign(body=drawn["body"].str[:MAX_BODY], **answers)
    return drawn[[*answers, *_CONTEXT, "stratum", "stratum_size"]]
