"""Workers that share a packed file give together what one gives alone."""

import gzip
import json
from collections import Counter

import pytest

from flakymine.core.records import Message
from flakymine.readers import Part, json_records, read_part, registry
from tests.readers.files import issue, json_lines, mail, mbox, tarred, zipped

ISSUES = [issue(number) for number in range(1, 61)]
LINES = json_lines(*ISSUES)
MEMBERS = {f"{number}.json": json_lines(issue(number)) for number in range(1, 21)}
EVENTS = [{"event": "commented", "body": f"Run {n}", "actor": "bo"} for n in range(60)]
SHARED = {
    "lines": gzip.compress(LINES),
    "damaged lines": gzip.compress(LINES + b'{"a": 1}\n{"b\n' + LINES + b'{"a": 2}\n')[:-9],
    "array": gzip.compress(json.dumps(ISSUES, indent=1).encode()),
    "mbox": gzip.compress(mbox(range(60))),
    "zip": zipped(MEMBERS | {"note.txt": b"Hello"}),
    "cut tar": gzip.compress(tarred(MEMBERS)[: 15 * 1024 + 600]),
}
UNSHARED = {
    "mail": gzip.compress(mail(1)),
    "unknown first": gzip.compress(b'{"a": 1}\n' + LINES + b'{"a": 2}\n'),
    "timeline": gzip.compress(json_lines(*EVENTS, {**EVENTS[0], "url": ISSUES[0]["html_url"]})),
}


@pytest.mark.parametrize("name", [*SHARED, *UNSHARED])
def test_shares_add_up(tmp_path, monkeypatch, name):
    monkeypatch.setattr(registry, "SHARED_BLOCK_BYTES", 1000)
    monkeypatch.setattr(json_records, "_TRIED_BYTES", 500)
    size = (tmp_path / "input").write_bytes((SHARED | UNSHARED)[name])
    part = Part(str(tmp_path / "input"), 0, size)
    whole, shares = list(read_part(part)), [list(read_part(part, (k, 3))) for k in range(3)]
    messages = [[item for item in items if isinstance(item, Message)] for items in shares]
    together = Counter(message for own in messages for message in own)
    assert together == Counter(item for item in whole if isinstance(item, Message))
    assert {item for items in shares for item in items} == set(whole)
    assert list(map(bool, messages)) == [True, name in SHARED, name in SHARED]
