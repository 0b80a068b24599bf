import gzip
import json

from flakymine.core.records import Reference
from flakymine.readers.json_records import read_value
from tests.readers.mail.writing import PULL, SENT, gitbox


def test_a_relayed_notification_that_was_scraped_from_jira():
    body = gitbox("bo merged PR #12:", PULL)
    record = {"issue": "WID-3", "created": "2024-03-05T11:11:12.000+0100", "body": body}
    (merge,) = read_value(record, "comments.jsonl")
    assert (merge.id, merge.created_at) == ("apache/widget#12/merged", SENT)
    assert merge.references == (Reference("closes", "WID-3"),)


def test_every_real_relay_is_read(shared):
    paths = shared.glob("samples/mail/gitbox-bodies-from-jira/*.jsonl.gz")
    records = [
        json.loads(line) for p in paths for line in gzip.decompress(p.read_bytes()).splitlines()
    ]
    assert len(records) == 195
    for record in records:
        messages = read_value(record, "comments.jsonl")
        assert messages[0].url in record["body"]
        for message in messages:
            assert message.date_precision == "second"
            assert "##########" not in message.body
            assert "Apache Git Service" not in message.body
