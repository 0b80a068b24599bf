import json

import pytest

from flakymine.core.bundled import bundled
from flakymine.extract.patterns import PatternTable, compiled, loosened
from flakymine.extract.wordings import changes, flakiness, progress


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"(?<![\w@])(?:a|b(?! (?:c|\)|[)(])))(?!\w)", "(?:a|b)"),
        (r"a{0,3}?b{2,4}+c++d??[(?=]{3}", "a*b+c+d?[(?=]{3}"),
    ],
)
def test_a_loosened_pattern_has_only_what_re2_knows(pattern, expected):
    assert loosened(pattern) == expected


def test_a_pattern_that_is_ruled_out_never_matches():
    groups = [flakiness.WORDS, progress.WORDS, changes.WORDS, changes.VERBS]
    groups += (flakiness.STATEMENTS | progress.STATEMENTS | progress.CLAIMS).values()
    patterns = {name: pattern for group in groups for name, pattern in group.items()}
    table = PatternTable(patterns)
    rows = (bundled("labelled") / "messages.jsonl").read_text(encoding="utf-8").splitlines()
    lines = {f"{row['title']}: {row['body']} é".lower() for row in map(json.loads, rows[::5])}
    ruled_out = 0
    for line in (" ".join(line.split()) for line in lines):
        absent = patterns.keys() - dict(table.candidates(line))
        assert [name for name in absent if compiled(patterns[name]).search(line)] == []
        ruled_out += len(absent)
    assert ruled_out > 10_000
