"""Accuracy on projects that the model did not learn from, end to end.

    python -m benchmarks.accuracy REFERENCE                  leave one family out at a time
    python -m benchmarks.accuracy REFERENCE --set-aside      the shipped model, on those set aside
    python -m benchmarks.accuracy REFERENCE --stores FOLDER  score SET.db, whichever release made it

Each set is mined whole. Rows marked unsure are left out. The ranker of test names is the shipped
one, which learnt from all families but those set aside.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import flakymine as fm
from flakymine.core.records import LABELS
from flakymine.learning.training import write_model
from flakymine.learning.training.examples import examples_of
from flakymine.learning.training.fitting import fit
from flakymine.learning.training.reference import (
    SET_ASIDE,
    Reference,
    family_of,
    message_key,
    row_key,
)

_BINS = np.linspace(0, 1, 11)
_LEAST_POSITIVES = 10


class Outcome(NamedTuple):
    """One answer beside the expected one. `weight` is how many threads its row stands for."""

    project: str
    task: str
    key: tuple[Any, ...]
    expected: bool
    found: bool
    confidence: float | None = None
    weight: float = 1


def judge(reference: Reference, name: str, study: fm.Study) -> Iterator[Outcome]:
    yield from _judge_messages(reference, name, study)
    yield from _judge_threads(reference, name, study)


def _judge_messages(reference: Reference, name: str, study: fm.Study) -> Iterator[Outcome]:
    rows = {row_key(row): row for row in reference.message_rows(name) if not row["unsure"]}
    confidence = {(one.message_id, one.label): one.confidence for one in _records(study.events)}
    messages = study.messages
    wanted = {key[1] for key in rows}
    for message in _records(messages[messages.thread.isin(wanted) | messages.commit.isin(wanted)]):
        key = message_key(message)
        if row := rows.pop(key, None):
            for label in LABELS:
                said = confidence.get((message.id, label))
                yield Outcome(
                    name, label, key, label in row["labels"], label in message.labels, said
                )
            for test in {*row["tests"], *message.tests} if "tests" in row else ():
                yield Outcome(name, "test names", key, test in row["tests"], test in message.tests)


def _judge_threads(reference: Reference, name: str, study: fm.Study) -> Iterator[Outcome]:
    """The reference's threads are a sample. With the project's, they cover all that is found."""
    rows = {row_key(row)[:2]: row for row in reference.thread_rows(name) if not row["unsure"]}
    held = set()
    for incident in _records(study.incidents):
        keys = [row_key({"repo": incident.repo, "thread": one})[:2] for one in incident.threads]
        held.update(keys)
        if known := [rows[key]["flaky"] for key in keys if key in rows]:
            yield Outcome(name, "incidents", keys[0], any(known), True, incident.confidence)
    for key, row in rows.items():
        found = key in held
        if "stratum" not in row:
            yield Outcome(name, "incident threads", key, row["flaky"], found)
        weight = 1 if found else row.get("weight", 1)
        yield Outcome(name, "all labelled threads", key, row["flaky"], found, None, weight)


def _records(frame: pd.DataFrame) -> Iterator[Any]:
    return frame.astype(object).where(frame.notna(), None).itertuples(index=False)


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The mean gap between confidence and the share that is right, over ten bins of confidence."""
    given = [(one.confidence, one.expected) for one in outcomes if one.found and one.confidence]
    if not given:
        return np.nan
    confidence, right = np.array(given, dtype=float).T
    bins = np.digitize(confidence, _BINS[1:-1])
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(given))


def _figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    right = sum(one.weight for one in outcomes if one.expected and one.found)
    found = sum(one.weight for one in outcomes if one.found)
    expected = sum(one.weight for one in outcomes if one.expected)
    return {
        "positives": round(expected),
        "precision": right / found if found else np.nan,
        "recall": right / expected if expected else np.nan,
        "f1": 2 * right / (found + expected) if expected else np.nan,
        "calibration": calibration_error(outcomes),
    }


def table(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """Pooled figures, and the worst of the projects that have ten positives or more."""
    tasks: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        tasks[outcome.task][outcome.project].append(outcome)
    rows: dict[str, dict[str, Any]] = {}
    for task, projects in tasks.items():
        rows[task] = _figures([one for own in projects.values() for one in own])
        figures = {project: _figures(own) for project, own in projects.items()}
        enough = [
            (own["f1"], name)
            for name, own in figures.items()
            if own["positives"] >= _LEAST_POSITIVES
        ]
        rows[task]["worst"] = "{:.2f} {}".format(*min(enough)) if enough else ""
    if "incidents" in rows:
        # Only those that were found can be judged.
        rows["incidents"] |= {"recall": np.nan, "f1": np.nan, "worst": ""}
    return pd.DataFrame.from_dict(rows, orient="index").round(3)


def mine_set(reference: Reference, name: str, **options: Any) -> fm.Study:
    threads = () if reference.corpus(name) else reference.threads(name)
    source = reference.corpus(name) or [one for thread in threads for one in thread.values()]
    return fm.mine(source, workers=1, progress=False, **options)


def leave_families_out(reference: Reference, sets: Sequence[str], method: str) -> Iterator[Outcome]:
    examples = examples_of(reference.known_threads())
    families: dict[frozenset[str], list[str]] = defaultdict(list)
    for name in sets:
        families[reference.families(name)].append(name)
    with TemporaryDirectory() as folder:
        for number, (left_out, names) in enumerate(families.items()):
            model = fit([example for example in examples if example.family not in left_out])
            config = {"model": write_model(model, Path(folder, f"{number}.json")), "method": method}
            for name in names:
                yield from judge(reference, name, mine_set(reference, name, config=config))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("reference", help="the folder with truth/ and samples/corpora/")
    parser.add_argument("sets", nargs="*", help="only these")
    parser.add_argument("--set-aside", action="store_true")
    parser.add_argument("--stores", type=Path)
    parser.add_argument("--method", default="both", choices=("both", "rules", "model"))
    args = parser.parse_args()
    reference = Reference(args.reference)
    # The first rules were written from Bitcoin 2021.
    sets = args.sets or [
        name
        for name in reference.sets
        if (family_of(name) in SET_ASIDE) == args.set_aside and name != "bitcoin-2021"
    ]
    if args.stores or args.set_aside:
        outcomes = []
        for name in sets:
            if args.stores:
                study = fm.load(args.stores / f"{name}.db")
            else:
                study = mine_set(reference, name, config={"method": args.method})
            outcomes += judge(reference, name, study)
    else:
        outcomes = list(leave_families_out(reference, sets, args.method))
    for title, has_corpus in (("Whole corpora", True), ("Sets of labelled rows only", False)):
        if own := [one for one in outcomes if bool(reference.corpus(one.project)) == has_corpus]:
            print(f"{title}\n{table(own).to_string()}\n")


if __name__ == "__main__":
    main()
