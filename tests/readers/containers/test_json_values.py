import json
import tracemalloc

import pytest

from flakymine.readers import limits
from flakymine.readers.containers import json_values
from flakymine.readers.containers.json_values import Damage, JsonScanner, Record
from flakymine.readers.containers.stream import Stream
from tests.readers.files import issue, json_lines, numbers, read_bytes

VALUES = [{"n": n, "text": 'é "}],\n{', "more": [{"a": None}, [1.5]]} for n in range(5)]


def dumps(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


LAYOUTS = {
    "lines": lambda values: "".join(dumps(value) + "\n" for value in values),
    "objects in a row": lambda values: "".join(map(dumps, values)),
    "pretty objects": lambda values: "\n".join(dumps(value, indent=2) for value in values),
    "joined with marks": lambda values: "\n\ufeff".join(map(dumps, values)),
    "array": dumps,
    "pretty array": lambda values: dumps(values, indent=4),
    "an item a line": lambda values: "[\n" + ",\n".join(map(dumps, values)) + "\n]",
    "arrays in a row": lambda values: dumps(values[:2]) + "[]" + dumps(values[2:]),
    "an array a line": lambda values: f"{dumps(values[:2])}\n{dumps(values[2:])}\n",
    "array of arrays": lambda values: dumps([values[:2], values[2:]], indent=1),
}


@pytest.fixture(params=[7, 1 << 18], autouse=True)
def chunk_bytes(request, monkeypatch):
    monkeypatch.setattr(json_values, "CHUNK_BYTES", request.param)


def scan(data):
    found = list(JsonScanner(Stream([data]), 0))
    return (
        [item.value for item in found if isinstance(item, Record)],
        [item for item in found if isinstance(item, Damage)],
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout(layout):
    assert scan(LAYOUTS[layout](VALUES).encode()) == (VALUES, [])


@pytest.mark.parametrize("layout", ["lines", "array", "pretty array", "an item a line"])
def test_a_cut_anywhere_gives_the_records_before_it_and_one_problem(layout):
    data = LAYOUTS[layout](VALUES).encode().rstrip()
    for size in range(1, len(data)):
        cut = data[:size]
        values, damage = scan(cut)
        whole = "".join(cut.decode(errors="ignore").split()).count("[1.5]]}")
        is_between_lines = layout == "lines" and cut.rstrip().endswith(b"]]}")
        assert values == VALUES[:whole]
        assert [d.reason for d in damage] == ["the JSON is cut short"] * (not is_between_lines)


@pytest.mark.parametrize("fault", ['"n": oops', '"n" 3', '"n": 3,,'])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_bad_record_never_costs_its_neighbours(layout, fault):
    values, [damage] = scan(LAYOUTS[layout](VALUES).replace('"n": 3', fault).encode())
    assert values == [*VALUES[:3], VALUES[4]]
    assert damage.reason == "not valid JSON"


@pytest.mark.parametrize("bad", ['{"n": "half', '{"n": [', '{"n":', "[{", "12 apples", "}"])
def test_a_bad_line_is_one_problem_at_its_place(bad):
    first = dumps(VALUES[0]).encode() + b"\n"
    values, [damage] = scan(first + bad.encode() + b"\n" + LAYOUTS["lines"](VALUES[1:]).encode())
    assert values == VALUES
    assert damage.offset - len(first) in (0, 1)


def test_half_an_emoji_is_replaced():
    assert scan(rb'{"a": "x\ud83d y\ud83d\ude00"}' + b"\n") == ([{"a": "x? y😀"}], [])


def test_deep_nesting_is_refused():
    values, [damage] = scan(b'{"a":' + b"[" * 50_000 + b"]" * 50_000 + b'}\n{"b": 1}\n')
    assert (values, damage.reason) == ([{"b": 1}], "the JSON is nested too deeply")


@pytest.mark.parametrize("layout", ["lines", "pretty array", "an item a line"])
def test_a_record_past_the_limit_is_passed_over(monkeypatch, layout):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 300_000)
    monkeypatch.setattr(json_values, "_LONGEST_QUICK_LINE", 1000)
    values, [damage] = scan(LAYOUTS[layout]([VALUES[0], {"a": "x" * 900_000}, VALUES[1]]).encode())
    assert values == VALUES[:2]
    assert "limit" in damage.reason


def test_a_huge_array_is_never_held_whole():
    item = dumps({"text": "x" * 50_000}).encode() + b","
    stream = Stream([b"[", *[item] * 400, b"{}]"])
    tracemalloc.start()
    count = sum(1 for _ in JsonScanner(stream, 0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 401
    assert peak < len(item) * 400 / 5


def test_a_cut_search_result_gives_its_whole_items(tmp_path):
    answer = {"total_count": 3, "incomplete_results": False, "items": [issue(n) for n in (1, 2, 3)]}
    messages, [problem] = read_bytes(tmp_path, dumps(answer).encode()[:-40])
    assert (numbers(messages), problem.reason) == ([1, 2], "the JSON is cut short")


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (lambda line: b"\0" * 70_000 + line, False),
        (lambda line: line.rstrip(), False),
        (lambda line: line.replace(b"now and", b"now\tand"), False),
        (lambda line: line[:60] + b"\0" * 500, True),
        (lambda line: line[:60], True),
        (lambda line: line[: line.index(b'"login"')], True),
        (lambda line: line[:60] + b"\0" * 50 + line[110:], True),
    ],
    ids=["zeros", "no newline", "raw tab", "cut by zeros", "cut in text", "cut in object", "hole"],
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_damage_in_a_line_costs_only_its_record(tmp_path, damage, lost, place):
    lines = [json_lines(issue(number)) for number in range(4)]
    lines[place] = damage(lines[place])
    messages, problems = read_bytes(tmp_path, b"".join(lines))
    assert numbers(messages) == [number for number in range(4) if not (lost and number == place)]
    assert len(problems) == lost
