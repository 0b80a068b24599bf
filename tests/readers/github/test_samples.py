"""The real GitHub and Jira files, against counts taken from the files themselves."""

import gzip
import json
from collections import Counter
from itertools import islice

import msgspec
import pytest

from flakymine.readers import find_inputs, read_part, split
from flakymine.readers.github.lean import decode_line
from flakymine.readers.json_records import read_value
from tests.readers.github.records import only_messages


def read(path):
    (found,) = find_inputs([path])
    return only_messages(item for part in split(found, 1 << 30) for item in read_part(part))


def test_the_saved_text_of_a_merged_pull_request(shared):
    opened, merged = read(next((shared / "samples/pages").glob("002_*")))
    assert (opened.id, merged.id) == ("#10360/opened", "#10360/merged")
    assert "#10356" in opened.body
    assert (opened.created_at, merged.created_at) == (None, None)


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("2015-issue-dwyl-time-28", {"commented": 12}),
        ("2021-issue-botpress-5423", {"commented": 3, "closed": 1}),
        ("2025-issue-dom-gitcasso-56", {}),
        ("2025-issue-react-defuddle-56", {"commented": 6}),
        ("2025-pr-selfie-517", {"merged": 1}),
        ("2026-pr-defuddle-151", {"reviewed": 5, "commented": 1}),
    ],
)
def test_pages_of_every_markup(shared, name, rest):
    messages = read(shared / f"samples/github/html/{name}.html.gz")
    assert Counter(message.action for message in messages) == {"opened": 1, **rest}
    assert all(message.author and message.created_at and message.repo for message in messages)


def test_an_hour_of_gh_archive_loses_no_comment(shared):
    path = shared / "samples/github/gharchive/2015-01-01-15.json.gz"
    with gzip.open(path) as lines:
        payloads = [json.loads(line)["payload"] for line in lines if b"CommentEvent" in line]
    comments = [payload["comment"] for payload in payloads if "comment" in payload]
    urls = {message.url for message in read(path) if message.action in ("commented", "reviewed")}
    assert urls == {comment["html_url"] for comment in comments}


def test_relayed_comments_leave_their_jira_issues(shared):
    messages = read(shared / "samples/jira/asf-kafka-spark-hadoop-2025.tar.gz")
    assert sum(message.action == "opened" and not message.repo for message in messages) == 900
    assert not any(message.author == "githubbot" for message in messages)


@pytest.mark.parametrize(
    "name", ["corpora/bitcoin-2021.jsonl.gz", "corpora/gui-2025-2026.jsonl.gz"]
)
def test_the_fields_that_are_passed_over_change_no_message(shared, name):
    with gzip.open(shared / "samples" / name) as file:
        lines = list(islice(file, 300))
    lean, whole = (
        [decode(memoryview(line)) for line in lines]
        for decode in (decode_line, msgspec.json.decode)
    )
    assert lean != whole
    assert [read_value(value, name) for value in lean] == [
        read_value(value, name) for value in whole
    ]
