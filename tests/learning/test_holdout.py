import pytest

from flakymine import FlakymineError
from flakymine.learning.holdout import in_part, split_key


def test_the_key_is_the_thread_else_the_id_else_the_urls_project():
    assert split_key({"thread": "12", "id": "a"}) == "12"
    assert split_key({"key": "TIDE-1"}) == "TIDE-1"
    assert split_key({"id": "a", "url": "https://example.org/Otter/Den/issues/1"}) == "a"
    assert split_key({"url": "https://example.org/Otter/Den/issues/1"}) == "otter/den"


def test_two_keys_in_five_are_held_out_and_the_rest_are_for_development():
    rows = [{"thread": str(number)} for number in range(1, 2001)]
    held_out = [in_part(row, "held-out") for row in rows]
    assert 0.37 < sum(held_out) / len(rows) < 0.43
    assert [not in_part(row, "development") for row in rows] == held_out
    assert all(in_part(row, "all") for row in rows)


def test_an_unknown_part_is_refused():
    with pytest.raises(FlakymineError, match="development"):
        in_part({"id": "a"}, "test")
