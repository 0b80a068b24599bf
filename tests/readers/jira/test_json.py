import pytest

from flakymine.core.records import Message, Reference
from flakymine.readers.json_records import read_value
from tests.readers.github.records import at, only_messages, split
from tests.readers.jira.records import API, change, comment, issue, stamp

DONE = {"name": "Resolved", "statusCategory": {"key": "done"}}


def read(value, source="export.json"):
    return only_messages(read_value(value, source))


def test_an_issue_and_its_comment():
    opened, reply = read(issue(comment={"comments": [comment(updated=stamp(4))], "total": 1}))
    assert opened == Message(
        body="It fails:\n{code}too hot{code}",
        thread="KILN-7",
        thread_kind="issue",
        project="KILN",
        title="GlazeTest is flaky",
        action="opened",
        author="odile",
        created_at=at(1),
        date_precision="second",
        url="https://jira.acme.test/browse/KILN-7",
        sources=("export.json",),
        tracker_labels=("flaky-test",),
    )
    assert (reply.id, reply.created_at, reply.edited_at) == ("KILN-7/comment-901", at(2), at(4))


@pytest.mark.parametrize(
    "record",
    [
        {"startAt": 0, "total": 50, "issues": [issue()]},
        {"issues": [issue()], "isLast": True},
        {"backend_name": "Jira", "data": issue()},
    ],
)
def test_search_answers_and_perceval(record):
    assert read(record) == read(issue())


def test_a_resolution_is_a_close_and_a_bare_status_is_an_undated_one():
    _, close = read(issue(resolution={"name": "Cannot Reproduce"}, resolutiondate=stamp(3)))
    _, undated = read(issue(status=DONE))
    assert (close.close_reason, close.created_at) == ("cannot reproduce", at(3))
    assert (undated.action, undated.created_at) == ("closed", None)


def test_a_stale_resolution_does_not_close_an_issue_in_progress():
    status = {"name": "Reopened", "statusCategory": {"key": "new"}}
    assert len(read(issue(resolution={"name": "Fixed"}, status=status))) == 1


def test_the_changelog_gives_every_round():
    histories = [change(6, "Duplicate"), change(5, "Fixed"), change(4, None), change(3, "Fixed")]
    record = {**issue(status=DONE), "changelog": {"histories": histories}}
    assert [(m.action, m.created_at, m.close_reason) for m in read(record)[1:]] == [
        ("closed", at(3), "fixed"),
        ("reopened", at(4), None),
        ("closed", at(5), "duplicate"),
    ]


def test_links_keep_their_direction():
    duplicate = {"inward": "is duplicated by", "outward": "duplicates"}
    links = [
        {"type": duplicate, "outwardIssue": {"key": "KILN-1"}},
        {"type": duplicate, "inwardIssue": {"key": "KILN-2"}},
        {"type": {"outward": "relates to"}, "outwardIssue": {"key": "OVEN-3"}},
    ]
    assert read(issue(issuelinks=links))[0].references == (
        Reference("duplicates", "KILN-1"),
        Reference("duplicated_by", "KILN-2"),
        Reference("mentions", "OVEN-3"),
    )


def test_relayed_comments_belong_to_their_pull_request():
    url = "https://github.com/acme/kiln/pull/8"
    said = f"bram commented on PR #8:\nURL: {url}#issuecomment-55\n\n   retest this please\n"
    merged = {"comment": f"cyra merged PR #8:\nURL: {url}\n", "created": stamp(3)}
    record = issue(
        comment={"comments": [comment(said, "githubbot")]},
        worklog={"worklogs": [merged, {"timeSpent": "10m"}]},
    )
    _, reply, merge = read(record)
    assert (reply.id, reply.author) == ("acme/kiln#8/comment-55", "bram")
    assert (reply.body, reply.created_at, reply.is_bot) == ("retest this please", at(2), False)
    assert (merge.id, merge.references) == ("acme/kiln#8/merged", (Reference("closes", "KILN-7"),))


def test_a_cut_list_of_comments_is_partial():
    record = issue(comment={"comments": [comment()], "total": 30})
    messages, reasons = split(read_value(record, "export.json"))
    assert len(messages) == 2
    assert reasons == ["the issue is partial: it holds 1 of its 30 comment entries"]


def test_a_page_of_comments_needs_its_key_from_the_file_name():
    page = {"startAt": 0, "comments": [comment(self=f"{API}/issue/1007/comment/901")]}
    assert read(page, "OVEN-1/KILN-7-comments.json")[0].id == "KILN-7/comment-901"
    assert "does not name its issue" in split(read_value(page, "comments.json"))[1][0]


@pytest.mark.parametrize(
    ("talk", "author"),
    [("Again", None), (["Again"], None), ([{"author": "bram", "body": "Again"}], "bram")],
)
def test_an_issue_that_a_scraper_flattened(talk, author):
    flat = {"key": "KILN-7", "title": "Flaky", "description": "Fails", "resolution": "Fixed"}
    opened, reply, close = read({**flat, "status": "Resolved", "comments": talk})
    assert (opened.id, opened.title, opened.body) == ("KILN-7/opened", "Flaky", "Fails")
    assert (reply.body, reply.author, close.close_reason) == ("Again", author, "fixed")


def test_joined_comments_that_start_with_a_relay_stay_with_their_issue():
    talk = "cyra merged PR #8:\nURL: https://github.com/acme/kiln/pull/8\n\nIt still fails."
    _, reply = read({"key": "KILN-7", "title": "Flaky", "comments": talk})
    assert (reply.thread, reply.body) == ("KILN-7", talk)


def test_cloud_documents_become_markdown():
    def node(kind, *content, **attrs):
        return {"type": kind, "content": list(content), "attrs": attrs}

    def text(words, *marks):
        return {"type": "text", "text": words, "marks": list(marks)}

    document = node(
        "doc",
        node("paragraph", node("mention", text="@bram"), text(" see "), text("it", node("code"))),
        node("blockquote", node("paragraph", text("run", node("link", href="https://ci.test")))),
        node("codeBlock", text("too\nhot"), language="java"),
        node("bulletList", node("listItem", node("paragraph", node("inlineCard", url="u")))),
    )
    assert read(issue(description=document))[0].body == (
        "@bram see `it`\n\n> [run](https://ci.test)\n\n```java\ntoo\nhot\n```\n\n- u"
    )


def test_an_error_body_names_its_cause_and_strangers_are_passed_on():
    error = {"errorMessages": ["Issue Does Not Exist"], "errors": {}}
    reasons = ["Jira answered with an error: 'Issue Does Not Exist'"]
    assert split(read_value(error, "KILN-9.json")) == ([], reasons)
    assert read_value({"key": "colour", "fields": {}}, "other.json") is None
