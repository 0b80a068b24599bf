"""Every real sample is read, or gives the reason that docs/formats.md states for its kind."""

import re
from itertools import islice

from flakymine.core.records import Message
from flakymine.readers import find_inputs, read_part, split

# The start of a sample's name, and the problems that it may give.
NOT_READ = {
    "pipermail_index": "index of a mail archive",
    "pipermail_apache_index": "index of a mail archive",
    "pygithub-replays": "text in an unknown format, starting 'http",
    "octokit-fixtures": "a recording of HTTP requests",
}
PARTLY_READ = {
    "perceval-github-jira": "no known shape|is read: GitHub|no conv|not name|error|partial|neither",
    "octocrab-events-timeline": "do not name their thread|no conversation",
    "devstats-event-samples": "no conversation",
    "tvm-graphql-prs": "neither a number nor a URL",
    "asf-full-fields": "partial",
}
ITEMS_OF_A_CORPUS = 200


def reason_for(name, table):
    return next((reason for start, reason in table.items() if name.startswith(start)), None)


def faults(found):
    name = found.path.rpartition("/")[2]
    [whole] = split(found, found.size)
    items = list(islice(read_part(whole), ITEMS_OF_A_CORPUS if "corpora" in found.path else None))
    reasons = {item.reason for item in items if not isinstance(item, Message)}
    not_read = reason_for(name, NOT_READ)
    if not items or any(isinstance(item, Message) for item in items) == bool(not_read):
        yield name, "gives messages" if items and not_read else "gives no message"
    expected = not_read or reason_for(name, PARTLY_READ)
    yield from ((name, text) for text in reasons if not (expected and re.search(expected, text)))


def test_every_sample_is_read_or_gives_its_stated_reason(shared):
    inputs = find_inputs([shared / "samples/*/*"])
    assert len(inputs) > 50
    assert [fault for found in inputs for fault in faults(found)] == []
