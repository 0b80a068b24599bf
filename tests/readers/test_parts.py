import gzip
import json
import pickle

import pytest

from flakymine.readers import find_inputs, part_digest, split
from tests.readers.files import issue, json_lines, mbox, numbers, read


def parts_of(file, part_bytes):
    [found] = find_inputs([file])
    return split(found, part_bytes)


def long_issues(first, last):
    return json_lines(*(issue(number, "word " * 4000) for number in range(first, last)))


@pytest.mark.parametrize("part_bytes", [1, 300, 2000])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_the_parts_of_an_mbox_give_what_the_whole_gives(tmp_path, part_bytes, line_end):
    file = tmp_path / "dev.mbox"
    file.write_bytes(mbox(range(30)).replace(b"\n", line_end)[:-9])
    assert len(parts_of(file, part_bytes)) > 3
    assert read(file, part_bytes=part_bytes) == read(file)


@pytest.mark.parametrize("part_bytes", [1, 100_000])
def test_the_parts_of_json_lines_give_what_the_whole_gives(tmp_path, part_bytes):
    odd = [b'{"a": {}\n', b"noise\n", b'{"b": 1}\n', b'[{"c": 2}\n', b'{"d": [{"e": "cut\n']
    file = tmp_path / "issues.jsonl"
    file.write_bytes(b"".join(long_issues(n * 6 + 1, n * 6 + 7) + odd[n % 5] for n in range(10)))
    assert len(parts_of(file, part_bytes)) > 9
    messages, problems = read(file)
    part_messages, part_problems = read(file, part_bytes=part_bytes)
    assert numbers(messages) == list(range(1, 61))
    assert (part_messages, set(part_problems)) == (messages, set(problems))
    assert len(problems) == 9


def test_a_cut_is_found_beyond_a_long_mail(tmp_path):
    long = mbox([1]) + b"log line\n" * 100_000 + b"\n"
    (tmp_path / "dev.mbox").write_bytes(long + mbox([2]))
    assert [part.start for part in parts_of(tmp_path / "dev.mbox", 100)] == [0, len(long)]


def test_appending_leaves_earlier_parts_as_they_were(tmp_path):
    file = tmp_path / "dev.mbox"
    file.write_bytes(mbox(range(30)))
    before = {part: part_digest(part) for part in parts_of(file, 1000)}
    file.write_bytes(mbox(range(50)))
    after = {part: part_digest(part) for part in parts_of(file, 1000)}
    assert list(before.items())[:-1] == list(after.items())[: len(before) - 1]
    assert len(set(after.values())) == len(after)
    assert pickle.loads(pickle.dumps(after)) == after


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(mbox(range(30)), 0),
        mbox(range(30)).decode().encode("utf-16"),
        json.dumps([issue(number, "word " * 9000) for number in range(1, 31)], indent=0).encode(),
    ],
    ids=["gzip", "utf-16", "array"],
)
def test_anything_else_is_one_part(tmp_path, data):
    (tmp_path / "input").write_bytes(data)
    assert len(parts_of(tmp_path / "input", 100)) == 1
    assert len(read(tmp_path / "input", part_bytes=100)[0]) == 30
