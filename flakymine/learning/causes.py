"""Learn how much each sign of a cause counts, and score that on families that are left out."""

from __future__ import annotations

import json
import lzma
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from flakymine.core.bundled import bundled
from flakymine.core.config import Config
from flakymine.core.files import write_file
from flakymine.core.records import Message
from flakymine.extract import causes
from flakymine.extract.threads import extract_thread
from flakymine.learning.holdout import in_part
from flakymine.learning.label_files import cells
from flakymine.learning.training.reference import Reference, family_of, message_key, row_key

EXCERPTS = "barbosa"

_JIRA_SEARCH = "apache-jira-flaky-search"


class Example(NamedTuple):
    signs: tuple[causes.Sign, ...]
    cause: str
    family: str
    is_held_out: bool = False
    """No wording comes from it, and it is never learnt from."""


class Score(NamedTuple):
    macro_f1: float
    precision: float
    """Of the answers that name a cause."""
    share_unknown: float


def rebuild_causes(reference: Reference) -> None:
    """Replace the shipped weights, from the labelled rows that are not held out."""
    weights = fit(list(known_examples(reference)))
    write_file(causes.WEIGHTS, f"{json.dumps(weights, indent=1, sort_keys=True)}\n".encode())
    causes.shipped_weights.cache_clear()


def known_examples(reference: Reference) -> Iterator[Example]:
    """The threads that `data/causes` labels by their keys, and the published excerpts."""
    for path in sorted(bundled("causes").glob("*.jsonl")):
        labelled = {row_key(row)[:2]: row for row in _rows(path)}
        for thread in _threads(reference, path.stem):
            if row := labelled.get(message_key(thread[0])[:2]):
                name = {"commits": row["repo"], _JIRA_SEARCH: row.get("thread")}.get(path.stem)
                family = family_of(name or path.stem)
                yield Example(_signs(thread), row["cause"], family, row["part"] == "held-out")
    for row in _rows(reference.folder / "truth/barbosa-causes.jsonl"):
        signs, cause = causes.signs_of_excerpt(row["excerpt"]), cells.cause(row["cause"])
        yield Example(signs, cause or causes.UNKNOWN, EXCERPTS, in_part(row, "held-out"))


def _signs(thread: Sequence[Message]) -> tuple[causes.Sign, ...]:
    readings = extract_thread(thread, Config(), gated=False)
    return tuple(sign for reading in readings for sign in reading.facts.cause_signs)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """A logistic regression with one row for each cause of which an example has a sign."""
    pairs = [
        (features, cause == example.cause)
        for example in examples
        if not example.is_held_out
        for cause, features in causes.features_by_cause(example.signs).items()
    ]
    columns = DictVectorizer(sparse=False)
    matrix = columns.fit_transform([features for features, _ in pairs])
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit(matrix, [is_right for _, is_right in pairs])
    weights = zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {name: weight for name, weight in weights if weight}


def cross_validate(examples: Sequence[Example]) -> Score:
    """Score the held-out threads, each by weights that learnt nothing from its family."""
    scored = [one for one in examples if one.is_held_out and one.family != EXCERPTS]
    weights = {
        family: fit([example for example in examples if example.family != family])
        for family in {example.family for example in scored}
    }
    return score((one.cause, causes.judge_cause(one.signs, weights[one.family])) for one in scored)


def score(answers: Iterable[tuple[str, str]]) -> Score:
    """Of pairs of a true cause and a given one. F1 is averaged over the causes, less `unknown`."""
    truths, given = zip(*answers, strict=True)
    named = [one == true for true, one in zip(truths, given, strict=True) if one != causes.UNKNOWN]
    scored = sorted({*truths} - {causes.UNKNOWN})
    return Score(
        float(f1_score(truths, given, labels=scored, average="macro")),
        sum(named) / len(named) if named else 0.0,
        1 - len(named) / len(truths),
    )


def _threads(reference: Reference, name: str) -> Iterator[list[Message]]:
    if name != _JIRA_SEARCH:
        yield from (list(thread.values()) for thread in reference.threads(name))
        return
    # This set holds one flat row for each issue, which is no tracker's format.
    with lzma.open(reference.folder / f"samples/corpora/{name}.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            text = {"title": row["title"], "body": row["description"] or ""}
            yield [Message(thread=row["key"], thread_kind="issue", action="opened", **text)]


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
