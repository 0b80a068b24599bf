"""Floors, a little under the scores of docs/accuracy.md, on rows that nothing was trained on.

If one fails, mend the cause from other data: a rule written from these rows would make the score
meaningless. With under 30 positives there is no floor.
"""

import json
import lzma
from pathlib import Path

import flakymine as fm
from flakymine.learning.training.reference import SET_ASIDE, family_of


def f1_of(truth, *sources, part="held-out"):
    result = fm.evaluate(truth, *sources, part=part, methods="both", resamples=0, workers=1)
    assert set(result.left_out.reason) <= {"unsure"}
    return result.scores.set_index(["label", "method"]).f1.round(2)


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_reports_on_bitcoin(shared):
    truth = rows_of(shared / "truth/bitcoin-2021.messages.jsonl")
    labelled = {row["thread"] for row in truth}
    corpus = fm.read(shared / "samples/corpora/bitcoin-2021.jsonl.gz")
    f1 = f1_of(truth, [message for message in corpus if message.thread in labelled])
    assert f1["flaky_report", "both"] >= 0.88


def test_reports_and_test_names_on_jira(shared, tmp_path):
    # Hadoop's tickets are learnt from in its own corpora.
    truth = rows_of(shared / "truth/apache-jira.issues.jsonl")
    truth = [row for row in truth if family_of(row["key"]) not in {"hadoop", *SET_ASIDE}]
    keys = {row["key"] for row in truth}
    corpus = tmp_path / "issues.jsonl"
    with lzma.open(shared / "samples/corpora/apache-jira-flaky-search.jsonl.xz") as lines:
        corpus.write_bytes(b"".join(line for line in lines if json.loads(line)["key"] in keys))
    f1 = f1_of(truth, corpus)
    assert f1["flaky_report", "both"] >= 0.91
    assert f1["tests", "both"] >= 0.91


def test_causes(shared):
    f1 = f1_of(shared / "truth/barbosa-causes.jsonl")["macro average"]
    assert f1["flakymine"] >= 0.32 > f1["keywords"]


def test_cases_written_without_sight_of_the_rules():
    f1 = f1_of(Path(__file__).parent.parent / "data/unseen-cases.jsonl", part="all")
    floors = {
        "flaky_report": 0.90,
        "ci_retrigger": 0.92,
        "fix_merged": 0.91,
        "test_disabled": 0.92,
        "tests": 0.95,
    }
    assert {label for label, floor in floors.items() if f1[label, "both"] < floor} == set()
