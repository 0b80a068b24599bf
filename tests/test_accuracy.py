"""The scores of docs/accuracy.md, held as floors.

If one fails, mend the cause from other data: a rule written from these rows would make the score
meaningless. With under 30 positives there is no floor.
"""

import json
import lzma
from pathlib import Path

import flakymine as fm


def f1_of(truth, *sources):
    result = fm.evaluate(truth, *sources, part="held-out", methods="both", resamples=0)
    assert set(result.left_out.reason) <= {"unsure"}
    return result.scores.set_index(["label", "method"]).f1.round(2)


def test_reports_on_bitcoin(shared):
    corpus = shared / "samples/corpora/bitcoin-2021.jsonl.gz"
    f1 = f1_of(shared / "truth/bitcoin-2021.messages.jsonl", corpus)
    assert f1["flaky_report", "both"] >= 0.90


def test_reports_and_test_names_on_jira(shared, tmp_path):
    truth = shared / "truth/apache-jira.issues.jsonl"
    keys = {json.loads(line)["key"] for line in truth.read_text().splitlines()}
    corpus = tmp_path / "issues.jsonl"
    # The other 8,000 issues would take minutes to label.
    with lzma.open(shared / "samples/corpora/apache-jira-flaky-search.jsonl.xz") as lines:
        corpus.write_bytes(b"".join(line for line in lines if json.loads(line)["key"] in keys))
    f1 = f1_of(truth, corpus)
    assert f1["flaky_report", "both"] >= 0.93
    assert f1["tests", "both"] >= 0.88


def test_causes(shared):
    f1 = f1_of(shared / "truth/barbosa-causes.jsonl")["macro average"]
    assert f1["flakymine"] >= 0.32 > f1["keywords"]


def test_cases_written_without_sight_of_the_rules():
    cases = Path(__file__).parent.parent / "data/unseen-cases.jsonl"
    scores = fm.evaluate(cases, methods="both", resamples=0).scores
    f1 = scores[scores.method == "both"].set_index("label").f1.round(2)
    floors = {
        "flaky_report": 0.94,
        "ci_retrigger": 0.97,
        "fix_merged": 0.93,
        "test_disabled": 0.96,
        "tests": 0.97,
    }
    assert {label: f1[label] for label, floor in floors.items() if f1[label] < floor} == {}
