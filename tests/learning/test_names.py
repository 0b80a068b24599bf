import json

from flakymine.core.records import Message
from flakymine.extract.subjects import Ranker, shipped_ranker
from flakymine.learning.names import (
    cross_validate,
    named_examples,
    rebuild_ranker,
    written_examples,
)
from flakymine.learning.training.examples import KnownThread

REPORT = frozenset({"flaky_report"})


def thread(family, tests):
    message = Message(action="opened", title="test_heat is flaky", body="So is test_cool.")
    return KnownThread({"a": message}, {"a": REPORT}, family=family, tests={"a": frozenset(tests)})


def names(ranker, example):
    return {one.test.name for one in ranker.choose(example.candidates)}


def test_a_rebuilt_ranker_is_plain_json_and_follows_its_labels(tmp_path):
    for tests in ({"test_heat"}, {"test_cool"}):
        known = [thread("kiln", tests)] * 40
        rebuild_ranker(known, tmp_path / "ranker.json")
        ranker = Ranker(json.loads((tmp_path / "ranker.json").read_text()))
        assert names(ranker, next(named_examples(known))) == tests


def test_a_family_is_scored_by_what_the_others_taught():
    known = [thread("kiln", {"test_heat"}), thread("oven", {"test_cool"})] * 20
    found = {one.family: chosen for one, chosen in cross_validate(list(named_examples(known)))}
    assert found == {"kiln": {"test_cool"}, "oven": {"test_heat"}}


def test_a_threads_tests_stand_in_for_those_of_its_opening_post():
    known = thread("kiln", ())._replace(tests={}, flaky=True, thread_tests=frozenset({"test_heat"}))
    [example] = named_examples([known, known._replace(flaky=False), known._replace(is_unsure=True)])
    assert (example.kind, example.tests) == ("thread", {"test_heat"})


def test_the_shipped_ranker_has_not_drifted_from_the_features():
    examples = list(written_examples())
    right = sum(names(shipped_ranker(), one) == one.tests for one in examples)
    assert right >= 0.96 * len(examples)
