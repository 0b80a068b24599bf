import pytest

from flakymine.extract.text import Text
from flakymine.extract.titles import read_title
from flakymine.labelling.model.bars import bars_beside_rules


def bars(role, body, cues=(), title="Flush in test_gzip", on_tests=True):
    return bars_beside_rules(role, read_title(title), cues, Text(body), on_tests=on_tests)


def test_a_fainter_hint_sets_a_higher_bar():
    hinted = bars("change", "It lost at times.", ["chance"])
    assert hinted["fix"] < bars("change", "It lost on some days.")["fix"]


@pytest.mark.parametrize(
    ("role", "body", "expected"),
    [
        ("reply", "It is dormant for now.", {"report", "skip"}),
        ("reply", "Could it be dormant for now?", {"report"}),
        ("reply", "Revived it.", {"report", "unskip"}),
        ("remark", "Off for another spin.", {"rerun"}),
        ("remark", "I will go for another spin.", set()),
        ("remark", "A weird failure.", {"report"}),
    ],
)
def test_the_model_is_heard_only_on_what_the_words_hint_at(role, body, expected):
    assert bars(role, body, on_tests=False).keys() == expected


@pytest.mark.parametrize(
    "arguments",
    [
        {"role": "change", "body": "It was wrong."},
        {"role": "change", "body": "Some were stale.", "title": "Tidy the tests"},
        {"role": "change", "body": "At times. " * 30, "cues": ["chance"]},
        {"role": "issue", "body": "At times.", "cues": ["chance"], "on_tests": False},
        {"role": "reply", "body": "Still flaky?", "cues": ["idle"]},
        {"role": "remark", "body": "I sometimes quote.", "cues": ["varies"], "on_tests": False},
        {"role": "remark", "body": "The tests fail."},
        {"role": "aside", "body": "Some tests fail."},
    ],
)
def test_where_the_shipped_model_has_no_say(arguments):
    assert bars(**arguments) == {}
