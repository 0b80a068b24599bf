import pytest

import flakymine as fm
from flakymine.core.config import Config
from flakymine.extract import SEARCH_WORDS, extract_thread, passes_gate, read_further
from flakymine.extract.cues import Cue, Rule, add_marks


@pytest.mark.parametrize("words", SEARCH_WORDS)
def test_each_search_word_passes_the_gate(words):
    assert passes_gate("Add paging", f"The test: {words}")


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("Add paging", "The tests sometimes connect too early", True),
        ("Add paging", "/retest", True),
        ("Assertion failed", "https://ci.example.org/job/wick/7/", True),
        ("Add paging", "Looks good to me.", False),
        ("Add paging", "```\ntest_gzip sometimes fails\n```", False),
        ("Add paging", "I sometimes use a mirror. " + "It is near. " * 30 + "Add tests.", False),
    ],
)
def test_the_gate_pairs_words_of_the_authors_own_and_near_each_other(title, body, expected):
    assert passes_gate(title, body) == expected


def were_read(title, is_tied, *replies):
    shared = {"thread": "WICK-7", "thread_kind": "pull", "title": title}
    messages = [fm.Message(action="opened", **shared)]
    messages += (fm.Message(author=author, body=body, **shared) for author, body in replies)
    readings = extract_thread(messages, Config())
    readings = read_further(readings, Config()) if is_tied else readings
    return [one.prose is not None for one in readings[1:]]


@pytest.mark.parametrize(
    ("title", "is_tied", "expected"),
    [
        ("Add paging", False, [False, False, True, False]),
        ("Add paging", True, [False, True, True, False]),
        ("TestTrim fails", False, [False, False, True, False]),
        ("TestTrim fails", True, [True, True, True, False]),
    ],
)
def test_no_more_is_read_than_is_needed_and_never_a_robots_routine(title, is_tied, expected):
    replies = [("ines", "Thanks"), ("ines", "Committed to trunk"), ("ines", "Unrelated failure")]
    routine = ("wickqa", "-1 overall. TestTrim failed again, at random")
    assert were_read(title, is_tied, *replies, routine) == expected


@pytest.mark.parametrize(
    ("present", "holds"), [("b d", True), ("a c e", False), ("a", False), ("c d", False)]
)
def test_a_rules_condition_has_and_or_and_not(present, holds):
    marks = {name: Cue(f"rule_{name}", f"words of {name}") for name in present.split()}
    add_marks(marks, [Rule("x", "a|b c|d -e", "text.{}"), Rule("y", "x")])
    assert marks.get("y") == (Cue("text.rule_b", "words of b") if holds else None)
