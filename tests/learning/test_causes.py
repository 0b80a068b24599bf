import json

import pytest

from flakymine.core.bundled import bundled
from flakymine.core.records import Message
from flakymine.extract.causes import CAUSES, Sign, judge_cause
from flakymine.learning.causes import Example, _signs, cross_validate, fit, score

RACE = (Sign("concurrency", "states", "report"),)
PORT = (Sign("network", "states", "report"),)
SOCKET = (Sign("network", "touches", "report"),)


def test_a_thread_is_read_as_mining_reads_it():
    title = "test_glaze is flaky"
    thread = [
        Message(title=title, action="opened", thread_kind="issue", body="A data race."),
        Message(title=title, thread_kind="issue", body="Or a rounding error."),
    ]
    stated = {sign for sign in _signs(thread) if sign.kind == "states"}
    assert stated == {*RACE, Sign("floating point", "states", "reply")}


def test_what_is_learnt_of_one_cause_holds_for_another():
    weights = fit([Example(RACE, "concurrency", "kiln"), Example(SOCKET, "unknown", "kiln")] * 9)
    assert judge_cause(PORT, weights) == "network"
    assert judge_cause(SOCKET, weights) == "unknown"


def test_held_out_threads_teach_nothing():
    examples = [Example(RACE, "concurrency", "kiln"), Example(SOCKET, "unknown", "kiln")]
    assert fit([*examples, Example(PORT, "unknown", "loom", is_held_out=True)]) == fit(examples)


def test_a_family_is_scored_by_what_the_others_teach():
    others = [Example(RACE, "unknown", "loom"), Example(SOCKET, "network", "loom")] * 9
    own = [Example(RACE, "concurrency", "kiln")] * 90
    scored = Example(RACE, "concurrency", "kiln", is_held_out=True)
    assert cross_validate([*others, *own, scored]).share_unknown == 1


def test_unknown_costs_recall_and_not_precision():
    answers = [("time", "time"), ("time", "unknown"), ("network", "time"), ("unknown", "unknown")]
    assert score(answers) == pytest.approx((0.25, 0.5, 0.5))


def test_the_labels_hold_keys_and_no_text():
    paths = bundled("causes").glob("*.jsonl")
    rows = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    assert {name for row in rows for name in row} == {"repo", "thread", "commit", "cause", "part"}
    assert {row["cause"] for row in rows} == {*CAUSES, "unknown"}
