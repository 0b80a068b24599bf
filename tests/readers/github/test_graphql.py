import base64

import msgspec

from flakymine.core.records import Reference
from flakymine.readers.json_records import read_value
from tests.readers.github.records import (
    SHA,
    SITE,
    acts,
    archived,
    comment,
    graphql_comment,
    graphql_issue,
    issue,
    read,
    split,
    stamp,
)


def answer(thread):
    return {"data": {"repository": {"issue": thread}}}


def test_an_act_has_one_id_in_every_format():
    rest = issue(state="closed", closed_at=stamp(3))
    state = {"state": "CLOSED", "closedAt": stamp(3)}
    by_url = graphql_comment(databaseId=None, id="IC_x", url=f"{SITE}/issues/7#issuecomment-901")
    exports = [
        {"issue": rest, "comments": [comment()]},
        graphql_issue(comments=[by_url], **state),
        answer(graphql_issue(comments={"edges": [{"node": graphql_comment()}]}, **state)),
        archived("IssueCommentEvent", action="created", issue=rest, comment=comment()),
    ]
    first, *others = [sorted((m.id, m.body, m.url) for m in read(export)) for export in exports]
    assert len(first) == 3
    assert others == [first] * 3


def test_a_review_from_gh_has_the_number_that_rest_gives_it():
    packed = base64.urlsafe_b64encode(msgspec.msgpack.encode([0, 123456, 4_000_000_001]))
    old = base64.b64encode(b"017:PullRequestReview77").decode()
    reviews = [{"id": "PRR_" + packed.decode().rstrip("="), "body": "a"}, {"id": old, "body": "b"}]
    messages = read(graphql_issue(url=f"{SITE}/pull/7", reviews=reviews))
    assert acts(messages)[1:] == ["#7/review-4000000001", "#7/review-77"]


def test_an_app_has_one_name():
    authors = [{"login": "app/kiln-ci", "is_bot": True}, {"login": "kiln-ci", "__typename": "Bot"}]
    for author in authors:
        (opened,) = read(graphql_issue(author=author))
        assert (opened.author, opened.is_bot) == ("kiln-ci[bot]", True)


def test_gh_without_a_url_takes_the_repository_from_a_comment_or_leaves_it_unknown():
    bare = {"number": 7, "title": "Flaky", "body": "", "state": "OPEN"}
    reply = graphql_comment(url=f"{SITE}/issues/7#issuecomment-901")
    assert read(bare)[0].repo is None
    assert acts(read({**bare, "comments": [reply]})) == ["#7/opened", "#7/comment-901"]
    assert acts(read({"comments": [reply]})) == ["#7/comment-901"]


def test_a_thread_without_a_number_takes_it_from_the_file_name_or_says_so():
    bare = {"title": "Flaky", "state": "OPEN", "author": {"login": "odile"}}
    assert acts(read(bare, "saved/pr8-before.json")) == ["#8/opened"]
    assert split(read_value(bare, "issues-2024.json")) == (
        [],
        ["a GitHub thread has neither a number nor a URL; export it with both"],
    )


def test_a_merged_pull_request_from_gh():
    record = graphql_issue(
        url=f"{SITE}/pull/8",
        state="MERGED",
        mergeCommit={"oid": SHA},
        baseRefName="main",
        closingIssuesReferences=[{"url": f"{SITE}/issues/7"}],
    )
    opened, merge = read(record)
    assert opened.references == (Reference("closes", "7"),)
    assert (merge.commit, merge.branch, merge.on_default_branch) == (SHA, "main", None)


def test_the_timeline_gives_closers_and_duplicates():
    other = {"number": 3, "repository": {"nameWithOwner": "acme/oven"}}
    nodes = [
        {"__typename": "MarkedAsDuplicateEvent", "canonical": {"number": 2}},
        {"__typename": "UnmarkedAsDuplicateEvent", "canonical": {"number": 2}},
        {"__typename": "MarkedAsDuplicateEvent", "canonical": {"number": 7}, "duplicate": other},
        {"willCloseTarget": True, "source": {"number": 9, "state": "OPEN"}},
        {"closer": {"number": 8, "mergeCommit": {"oid": SHA}}, "stateReason": "COMPLETED"},
        None,
    ]
    opened, close = read(answer(graphql_issue(timelineItems={"nodes": nodes})))
    assert opened.references == (
        Reference("duplicated_by", "3", repo="acme/oven"),
        Reference("mentions", "9"),
    )
    assert (close.references, close.commit) == ((Reference("closed_by", "8"),), SHA)


def test_a_discussion_has_replies():
    top = graphql_comment(replies={"nodes": [graphql_comment(databaseId=902)]})
    thread = graphql_issue(url=f"{SITE}/discussions/7", comments={"nodes": [top]})
    assert acts(read(answer(thread)))[1:] == ["#7/discussion-901", "#7/discussion-902"]


def test_errors_and_unfinished_pages_are_reported_beside_the_data():
    more = {"hasNextPage": True}
    thread = {"number": 7, "title": "Flaky", "comments": {"nodes": [], "pageInfo": more}}
    repository = {"nameWithOwner": "acme/kiln", "issues": {"nodes": [thread], "pageInfo": more}}
    value = {"data": {"repository": repository}, "errors": [{"message": "Timed out"}]}
    messages, reasons = split(read_value(value, "answer.json"))
    assert [(m.id, m.thread_kind) for m in messages] == [("acme/kiln#7/opened", "issue")]
    assert reasons == [
        "the thread is partial: its comments go on in another page",
        "the answer is partial: its issues go on in another page",
        "GitHub's GraphQL API answered with an error: 'Timed out'",
    ]
