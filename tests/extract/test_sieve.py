import json
import re

import pytest

import flakymine.extract.facts  # noqa: F401 - it brings every sieved pattern
from flakymine.core.bundled import bundled
from flakymine.extract.sieve import absent_from, loosened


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
    ruled_out = 0
    for path in bundled("labelled").glob("*.jsonl"):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            for line in f"{row.get('title')}\n{row['body']}".lower().splitlines():
                absent = absent_from(line)
                assert [pattern for pattern in absent if re.search(pattern, line)] == []
                ruled_out += len(absent)
    assert ruled_out > 10_000
