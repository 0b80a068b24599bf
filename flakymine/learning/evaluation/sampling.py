"""A seeded sample of a study's messages, for a person to label."""

from __future__ import annotations

from os import PathLike

import pandas as pd

from flakymine.core.arguments import check_count, checked_path
from flakymine.core.errors import FlakymineError
from flakymine.core.records import digest
from flakymine.learning.evaluation.baselines import keyword_answer
from flakymine.store.export import write_table
from flakymine.store.tables import Tables

MAX_BODY = 30_000
"""A spreadsheet's cell holds 32,767 characters."""

_CONTEXT = ["title", "body", "action", "thread_kind", "author", "url", "repo", "thread", "id"]


def write_sample(
    study: Tables, path: str | PathLike[str], *, size: int = 200, seed: int = 0
) -> pd.DataFrame:
    """Write messages to a `.csv` or `.jsonl` file, with empty answers for `evaluate` to read back.

    Labelled messages are rare, so three strata get equal shares: those with a label (A), others
    that a keyword search finds (B), and the rest (C). The study's own labels are not shown.
    """
    target = checked_path(path, "the sample's file")
    if target.suffix.lower() not in (".csv", ".jsonl"):
        raise FlakymineError(f"a sample is written to a .csv or .jsonl file, not {target.name}")
    if target.exists():
        raise FlakymineError(f"{target} exists and may hold your labels: choose another name")
    check_count("size", size, least=1)
    if not isinstance(study, Tables):
        raise FlakymineError("a sample is drawn from a study: open one with `mine` or `load`")
    sample = _draw(study.messages, size, seed)
    write_table(sample, target)
    return sample


def _draw(messages: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    # Ordering by a hash makes the draw independent of the table's order and of library versions.
    shuffled = messages.assign(lot=[digest(seed, id) for id in messages["id"]]).sort_values("lot")
    texts = shuffled[["title", "body", "action", "thread_kind"]].fillna("").itertuples(index=False)
    shuffled["stratum"] = [
        "A" if labels else "B" if keyword_answer(*text).labels else "C"
        for labels, text in zip(shuffled["labels"], texts, strict=True)
    ]
    strata = shuffled.groupby("stratum")
    shuffled["stratum_size"] = strata["id"].transform("size")
    shuffled["turn"] = strata.cumcount()
    drawn = shuffled.sort_values(["turn", "stratum"]).head(size)
    # Small strata reach later lots, so the order of the draw would give the strata away.
    drawn = drawn.sort_values("lot", key=lambda lots: lots.map(digest))
    answers = dict.fromkeys(("labels", "tests", "unsure"))
    drawn = drawn.assign(body=drawn["body"].str[:MAX_BODY], **answers)
    return drawn[[*answers, *_CONTEXT, "stratum", "stratum_size"]].reset_index(drop=True)
