"""Invented threads, in the layouts of real archivers."""

import pytest

from tests.readers.files import read_bytes

URL = "https://github.com/acme/kiln/issues/12"
FIELDS = f"""---
title: 'test_glaze: fails now and then'
source_url: {URL}
author: ann
assignees:
- bo
labels: [flaky, ci]
created_at: '2024-03-01T10:00:00+00:00'
status: closed
closed_at: '2024-03-03T10:00:00+00:00'
---
"""
TEXT = "It hangs.\n\n## v1.2 - 2024-02-01\n\n---\n\nSince then."
SECTIONS = f"""{FIELDS}
# Original Description
{TEXT}

# Discussion History
## bo | 2024-03-02T10:00:00+00:00
Seen again.

# Action History
- Created by: ann | 2024-03-01T10:00:00+00:00
- Closed at: 2024-03-03T10:00:00+00:00
"""
TIMELINE = f"""{FIELDS}# test_glaze: fails now and then

{TEXT}

## Timeline

- 2024-03-01T10:00:05Z @ann added the `flaky` label
### @bo - 2024-03-02T10:00:00Z

Seen again.

- 2024-03-03T09:00:00Z @bo referenced in commit `abc1234` - "Wait for the kiln

It was flaky."
- 2024-03-03T09:30:00Z @bo cross-referenced by PR #13
- 2024-03-03T10:00:00Z @cy closed this issue
"""
DOCUMENTS = f"""{FIELDS}
{TEXT}

---
document: comment
id: 77
author: bo
created_at: 2024-03-02T10:00:00Z
---

Seen again.

---
document: event
event: closed
actor: cy
created_at: 2024-03-03T10:00:00Z
---
"""
BYLINES = [
    "### `@bo` commented on 2024-03-02T10:00:00Z",
    "### Comment 1 by bo (2024-03-02 10:00:00 UTC)",
    "**@bo** commented on 2024-03-02T12:00:00+02:00:",
    f"#### [bo](https://github.com/bo) commented at [2024-03-02 10:00]({URL}#issuecomment-77):",
]
LAYOUTS = [SECTIONS, TIMELINE, DOCUMENTS] + [
    f"{FIELDS}{TEXT}\n\n## Comments\n\n{byline}\n\nSeen again.\n\n---\n" for byline in BYLINES
]


def read(folder, text):
    return read_bytes(folder, text.encode())


@pytest.mark.parametrize("text", [*LAYOUTS, "\ufeff" + SECTIONS.replace("\n", "\r\n")])
def test_every_layout_gives_the_same_thread(tmp_path, text):
    (opened, comment, closed), problems = read(tmp_path, text)
    assert (opened.id, opened.title) == ("acme/kiln#12/opened", "test_glaze: fails now and then")
    assert (opened.body, opened.author, opened.url) == (TEXT, "ann", URL)
    assert (opened.tracker_labels, opened.assignees) == (("flaky", "ci"), ("bo",))
    assert (comment.action, comment.author, comment.body) == ("commented", "bo", "Seen again.")
    assert comment.created_at.isoformat() == "2024-03-02T10:00:00+00:00"
    assert (closed.action, closed.created_at.day, problems) == ("closed", 3, [])


def test_events_name_the_closer_and_tie_commits_and_threads(tmp_path):
    (opened, _, closed), _ = read(tmp_path, TIMELINE)
    assert [(tie.commit, tie.thread) for tie in opened.references] == [
        ("abc1234", None),
        (None, "13"),
    ]
    assert closed.author == "cy"


def test_a_merged_pull_request_with_a_review(tmp_path):
    text = (
        "---\nnumber: 13\ntitle: Fix #12: wait\ntype: pull_request\nstate: closed\nauthor: bo\n"
        "createdAt: 2024-03-02\ntarget_branch: main\nclosedAt: null\n"
        "merge:\n  merged: true\n  merged_at: 2024-03-03T10:00:00Z\n  commit_sha: abc1234\n---\n"
        "Waits.\n\n## Reviews\n\n### `@cy` (APPROVED) reviewed on 2024-03-03T09:00:00Z\n\nGood.\n"
    )
    (opened, review, merged), problems = read(tmp_path, text)
    assert (opened.title, opened.thread_kind, opened.body) == ("Fix #12: wait", "pull", "Waits.")
    assert (opened.repo, opened.date_precision) == (None, "day")
    assert (review.action, review.author, review.body) == ("reviewed", "cy", "Good.")
    assert (merged.action, merged.commit, merged.branch) == ("merged", "abc1234", "main")
    assert problems == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FIELDS.replace("author", "commentsCount: 2\nauthor") + "It hangs.", "0 of its 2 comments"),
        (f"{FIELDS}It hangs.\n\n## Comments\n\nbo, last week: again.", "stay in the opening post"),
    ],
)
def test_comments_that_are_missing_or_cannot_be_told_apart_are_reported(tmp_path, text, cause):
    _, [problem] = read(tmp_path, text)
    assert cause in problem.reason


@pytest.mark.parametrize(
    "fields",
    [
        "title: Our flaky tests\nauthor: ann\ndate: 2024-03-01",
        f"title: A design\nauthor: ann\nstatus: draft\nlink: {URL}",
        "title: x\nlabels: [",
        "title: x\nlabels: " + "[" * 15_000,
    ],
    ids=["post", "design", "broken", "nested"],
)
def test_other_markdown_is_no_thread(tmp_path, fields):
    messages, [problem] = read(tmp_path, f"---\n{fields}\n---\nIt is flaky.\n")
    assert (messages, "front matter" in problem.reason) == ([], True)


def test_a_discussion_has_no_state(tmp_path):
    text = "---\nnumber: 3\ntitle: Why?\ncategory: Q&A\ncreatedAt: 2024-03-02T10:00:00Z\n---\nHm."
    [opened], problems = read(tmp_path, text)
    assert (opened.thread, opened.thread_kind, opened.body, problems) == (
        "3",
        "discussion",
        "Hm.",
        [],
    )
