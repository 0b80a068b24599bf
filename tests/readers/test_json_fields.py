"""Whatever stands in a tracker's field, the result is messages and problems."""

import copy
import random
from datetime import timedelta

import msgspec
import pytest

from flakymine.core.records import Message
from flakymine.readers.json_records import read_value
from tests.readers.github import records as gh
from tests.readers.jira import records as ji

TIMELINE = [
    {**gh.comment(), "event": "commented"},
    {"event": "committed", "sha": gh.SHA, "message": "Rerun CI", "author": {"name": "Odile"}},
    gh.event("cross-referenced", source={"issue": gh.issue()}),
    gh.event("referenced", commit_id=gh.SHA),
    gh.event("merged", commit_id=gh.SHA),
    gh.event("closed"),
]
NODES = [gh.graphql_comment(id="IC_a"), {"closer": {"number": 8}, "createdAt": gh.stamp(3)}]
DOCUMENT = {"type": "doc", "content": [{"type": "heading", "attrs": {"level": 2}}]}
RECORDS = [
    {"pull": gh.pull(state="closed", merged_at=gh.stamp(3)), "events": TIMELINE},
    TIMELINE,
    gh.comment(),
    gh.archived("IssueCommentEvent", action="created", issue=gh.issue(), comment=gh.comment()),
    {"backend_name": "GitHubQL", "data": {"eventType": "ClosedEvent", "issue": gh.issue()}},
    {"data": {"search": {"nodes": [gh.graphql_issue(timelineItems={"nodes": NODES})]}}},
    {"key": "KILN-7", "title": "Flaky", "status": "Done", "comments": [{"author": "bram"}, "Hi"]},
    {"startAt": 0, "comments": [ji.comment(self=f"{ji.API}/issue/KILN-7/comment/901")]},
    {
        **ji.issue(comment={"comments": [ji.comment(DOCUMENT)], "total": 1}),
        "changelog": {"histories": [ji.change(3, "Fixed")]},
    },
]
ODD_VALUES = [
    None,
    True,
    -1,
    1.5,
    "",
    "é_?",
    "²",
    "9999-12-31T23:59-23:00",
    [],
    [[3]],
    {},
    {"a": []},
]


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def read(value):
    return read_value(value, "7.json")


@pytest.mark.parametrize("record", RECORDS)
def test_odd_values_never_crash_or_reach_a_message(record):
    chance = random.Random(7)
    for _ in range(600):
        damaged = copy.deepcopy(record)
        for holder, key in chance.sample(list(places(damaged)), chance.randint(1, 3)):
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        for message in gh.split(read(damaged) or ())[0]:
            assert msgspec.json.decode(msgspec.json.encode(message), type=Message) == message
            assert message.created_at is None or message.created_at.utcoffset() == timedelta(0)


@pytest.mark.parametrize("field", ["title", "body", "user", "labels", "state", "created_at"])
def test_a_field_of_the_wrong_type_is_named(field):
    messages, (reason,) = gh.split(read(gh.issue(**{field: 1.5})))
    assert [message.id for message in messages] == ["acme/kiln#7/opened"]
    assert reason.startswith(f"the field {field} holds a number")
