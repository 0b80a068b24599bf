import pytest

from flakymine.core.records import Message, Reference
from flakymine.readers.json_records import read_value
from tests.readers.github.records import (
    API,
    SHA,
    SITE,
    acts,
    at,
    comment,
    event,
    issue,
    pull,
    read,
    split,
    stamp,
)


def test_an_issue_is_its_opening_post():
    assert read(issue()) == [
        Message(
            body="It fails\nnow and then.",
            repo="acme/kiln",
            thread="7",
            thread_kind="issue",
            title="test_glaze is flaky",
            action="opened",
            author="odile",
            created_at=at(1),
            date_precision="second",
            url=f"{SITE}/issues/7",
            sources=("export.json",),
            tracker_labels=("flaky",),
            open_at=at(1),
        )
    ]


def test_a_thread_needs_only_a_number_a_title_and_a_url():
    (opened,) = read({"number": 7, "title": "Flaky", "url": f"{API}/issues/7"})
    assert (opened.id, opened.url) == ("acme/kiln#7/opened", f"{SITE}/issues/7")
    assert (opened.created_at, opened.date_precision, opened.truncated) == (None, "unknown", True)


def test_a_closed_issue_keeps_its_reason_and_closer():
    closed = issue(state="closed", closed_at=stamp(3), state_reason="not_planned")
    _, close = read({**closed, "closed_by": {"login": "cyra"}})
    assert (close.close_reason, close.author, close.created_at) == ("not planned", "cyra", at(3))


@pytest.mark.parametrize(("branch", "is_default"), [("main", True), ("v2", False)])
def test_a_merge_says_where_it_landed(branch, is_default):
    base = {"ref": branch, "repo": {"default_branch": "main"}}
    opened, merge = read(pull(state="closed", merged_at=stamp(3), base=base))
    assert (merge.action, merge.commit, merge.body) == ("merged", SHA, "")
    assert (opened.branch, merge.branch, merge.on_default_branch) == (branch, branch, is_default)


def test_the_trial_merge_commit_of_a_rejected_pull_request_is_no_merge():
    _, close = read(pull(state="closed", closed_at=stamp(3)))
    assert (close.action, close.commit) == ("closed", None)


def test_a_pull_request_in_the_issues_list_is_a_pull_request():
    listed = issue(state="closed", pull_request={"merged_at": stamp(3)})
    assert [(m.action, m.thread_kind) for m in read(listed)] == [
        ("opened", "pull"),
        ("merged", "pull"),
    ]
    assert read(issue(pull_request={"html_url": None}))[0].thread_kind == "issue"


def test_comments_of_three_kinds_may_share_a_number():
    inline = comment(html_url=f"{SITE}/pull/7#discussion_r901")
    review = {"id": 901, "pull_request_url": f"{API}/pulls/7", "submitted_at": stamp(2)}
    messages = read(comment()) + read(inline) + read({**review, "body": "Fine."})
    assert acts(messages) == ["#7/comment-901", "#7/inline-901", "#7/review-901"]
    assert [message.action for message in messages] == ["commented", "reviewed", "reviewed"]
    assert read({**review, "body": ""}) == read({**review, "body": "x", "state": "PENDING"}) == []


def test_bots_deleted_accounts_and_edits():
    (bot,) = read(comment(user={"login": "ci[bot]", "type": "Bot"}, updated_at=stamp(5)))
    (nobody,) = read(comment(user=None))
    assert (bot.author, bot.is_bot, bot.edited_at) == ("ci[bot]", True, at(5))
    assert (nobody.author, nobody.is_bot, nobody.edited_at) == (None, False, None)


def test_a_backup_keeps_every_close_and_the_ties_of_its_timeline():
    events = [
        {**comment(), "event": "commented"},
        event("closed", 3),
        event("reopened", 4),
        event("cross-referenced", source={"issue": pull()}),
        event("referenced", commit_id="a" * 40, commit_url=f"{API}/commits/a"),
        event("referenced", commit_id="b" * 40, commit_url="https://github.com/fork/kiln/commit/b"),
        event("newly_invented_kind"),
        event("closed", 5, commit_id=SHA),
    ]
    head = issue(state="closed", closed_at=stamp(5, 1), state_reason="completed")
    opened, *rest = read({"type": "issue", "issue": head, "events": events})
    assert [(message.action, message.created_at) for message in rest] == [
        ("commented", at(2)),
        ("closed", at(3)),
        ("reopened", at(4)),
        ("closed", at(5, 1)),
    ]
    assert (rest[-1].commit, rest[-1].close_reason, rest[-1].author) == (SHA, "completed", "cyra")
    assert opened.references == (Reference("mentions", "8"), Reference("mentions", commit="a" * 40))


def test_a_merge_hides_the_close_that_goes_with_it_and_pushes_are_not_talk():
    pushed = {"event": "committed", "author": {"name": "Odile"}, "committer": {"date": stamp(2)}}
    events = [
        {**pushed, "message": "Trigger the alarm"},
        {**pushed, "message": "Retrigger CI\n\nSigned-off-by: Odile"},
        event("merged", commit_id="c" * 40),
        event("closed"),
    ]
    _, rerun, merge = read({"pull": pull(state="closed", merged_at=stamp(3)), "events": events})
    assert (rerun.action, rerun.body, rerun.created_at) == ("commented", "Retrigger CI", at(2))
    assert (merge.commit, merge.author, merge.on_default_branch) == ("c" * 40, "cyra", True)


@pytest.mark.parametrize(
    "record",
    [
        issue(comment_data=[comment()]),
        issue(comments=[comment()]),
        {"backend_name": "GitHub", "data": issue(comments_data=[comment()])},
        {"issue": issue(), "comments": [comment()]},
        {
            "action": "created",
            "issue": issue(),
            "comment": comment(),
            "sender": {},
            "repository": {},
        },
    ],
)
def test_tools_keep_comments_in_fields_of_their_own(record):
    assert acts(read(record)) == ["#7/opened", "#7/comment-901"]


def test_a_search_answer_and_one_that_timed_out():
    answer = {"total_count": 2, "incomplete_results": True, "items": [issue(), pull()]}
    messages, reasons = split(read_value(answer, "search.json"))
    assert acts(messages) == ["#7/opened", "#8/opened"]
    assert reasons == ["the answer is partial: GitHub's search timed out"]


def test_bare_events_find_their_thread_by_a_sibling_their_issue_or_the_file_name():
    close = f"#7/closed-{int(at(3).timestamp())}"
    assert acts(read([event("closed"), {**comment(), "event": "commented"}]))[0] == close
    assert acts(read(event("closed", issue=issue()))) == [close]
    for name in ("kiln/007-timeline.json", "a.zip!issues/7/events.json.gz", "issue_7.json"):
        assert acts(read([event("closed")], name)) == [close]


@pytest.mark.parametrize("name", ["timeline.json", "events-2024.json"])
def test_bare_events_without_a_clue_are_a_problem(name):
    messages, (reason,) = split(read_value([event("closed")], name))
    assert messages == []
    assert "do not name their thread" in reason


@pytest.mark.parametrize("cause", ["Not Found", "API rate limit exceeded for 192.0.2.1."])
def test_an_error_body_names_its_cause(cause):
    body = {"message": cause, "documentation_url": "https://docs.github.com/rest"}
    assert split(read_value(body, "7.json")) == (
        [],
        [f"GitHub answered with an error: {cause!r}"],
    )


def test_records_without_talk_are_empty_and_strangers_are_passed_on():
    milestone = {"number": 1, "title": "v2", "open_issues": 3}
    assert read([event("labeled")]) == []
    assert read_value(milestone, "milestones.json") is None
    for stranger in ({"title": "A recipe"}, {"issues": [{"key": "A-1"}]}, {}, [], 3, "text", None):
        assert read_value(stranger, "other.json") is None


def test_a_record_that_went_through_pandas_reads_the_same():
    milliseconds = int(at(1).timestamp()) * 1000
    rewritten = issue(number=7.0, comments="1", created_at=milliseconds, html_url=None)
    (opened,) = read({**rewritten, "title": "test_glaze\xa0is flaky ", "repository_url": API})
    assert (opened.id, opened.created_at) == ("acme/kiln#7/opened", at(1))
    assert opened.title == "test_glaze is flaky"


def test_a_faulty_field_costs_only_itself():
    record = issue(created_at="last spring", comments=[comment(user=5), "?", comment(id=2)])
    messages, reasons = split(read_value(record, "export.json"))
    assert [message.body for message in messages] == [
        "It fails\nnow and then.",
        *["Seen again."] * 2,
    ]
    assert sorted(reasons) == [
        "the field comments[0].user holds a whole number, not an object",
        "the field comments[1] holds text, not an object",
        "the field created_at is not a date: 'last spring'",
    ]
