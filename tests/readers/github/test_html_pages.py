import json

import pytest

from flakymine.core.records import Reference
from flakymine.readers.github.html_pages import read_html
from tests.readers.github.records import (
    SHA,
    SITE,
    acts,
    at,
    graphql_comment,
    graphql_issue,
    only_messages,
    split,
    stamp,
)

ISSUE_TAB = "test_glaze is flaky · Issue #7 · Acme/kiln · GitHub"
PULL_TAB = "Seed the kiln by odile · Pull Request #8 · Acme/kiln"


def read(tab, *parts):
    return read_html(f"<html><head><title>{tab}</title></head>{''.join(parts)}", "page")


def time(day):
    return f'<a href="#x"><relative-time datetime="{stamp(day)}">Mar {day}</relative-time></a>'


def post(anchor, login, day, text):
    return (
        f'<div class="TimelineItem"><div id="{anchor}">'
        f'<a class="author" href="/{login}">{login}</a> commented {time(day)}'
        f'<div class="js-comment-body"><p>{text}</p></div></div></div>'
    )


def event(day, sentence, css="TimelineItem"):
    return (
        f'<div class="{css}"><a class="author" href="/cyra">cyra</a> {sentence} {time(day)}</div>'
    )


def react_comment(number, text):
    return (
        f"<div data-testid=comment-viewer-outer-box-IC_{number}><div id=issuecomment-{number}>"
        f"<a data-testid=avatar-link href=/bram>bram</a>{time(2)}</div>"
        f"<div data-testid=markdown-body>{text}</div></div>"
    )


def script(payload):
    data = json.dumps({"payload": payload})
    return f'<script type="application/json" data-target="react-app.embeddedData">{data}</script>'


def preloaded(total=1, **fields):
    edges = [{"node": graphql_comment(__typename="IssueComment")}]
    thread = graphql_issue(frontTimelineItems={"totalCount": total, "edges": edges}, **fields)
    return script({"preloadedQueries": [{"result": {"data": {"repository": {"issue": thread}}}}]})


@pytest.mark.parametrize("css", ["TimelineItem", "discussion-item"])
def test_an_issue_with_its_events_and_labels(css):
    opened, reply, first_close, reopened, close = only_messages(
        read(
            ISSUE_TAB,
            '<div class="js-issue-labels"><a href="/l">flaky test</a></div>',
            post("issue-1", "odile", 1, "It fails."),
            post("issuecomment-901", "apps/kiln-ci", 2, "Seen again."),
            event(3, f'closed this in <a href="/Acme/kiln/commit/{SHA}">5e1f5e1</a>', css),
            event(4, "reopened this", css),
            event(4, 'mentioned this issue <a href="/acme/oven/issues/3">Also #4</a>', css),
            event(5, 'closed this as <a>completed</a> in <a href="/Acme/kiln/pull/8">#8</a>', css),
        )
    )
    assert (opened.id, opened.title) == ("acme/kiln#7/opened", "test_glaze is flaky")
    assert (opened.body, opened.author, opened.created_at) == ("It fails.", "odile", at(1))
    assert opened.tracker_labels == ("flaky test",)
    assert opened.references == (Reference("mentions", "3", repo="acme/oven"),)
    assert (reply.comment_id, reply.author, reply.is_bot) == ("901", "kiln-ci[bot]", True)
    assert (first_close.commit, reopened.action) == (SHA, "reopened")
    assert (close.close_reason, close.references) == ("completed", (Reference("closed_by", "8"),))


def test_a_merged_pull_request_with_reviews():
    layout = {
        "pullRequest": {"number": 8, "baseBranch": "main"},
        "repository": {"defaultBranch": "main"},
    }
    commit = f'<a href="/Acme/kiln/commit/{SHA}">5e1f5e1</a>'
    messages = only_messages(
        read(
            PULL_TAB,
            script({"pullRequestsLayoutRoute": layout}),
            post("issue-1", "odile", 1, "<em>No description provided.</em>"),
            post("pullrequestreview-5", "bram", 2, "Fine."),
            post("discussion_r6", "bram", 2, "Why?"),
            event(3, f"<button>View details</button> merged commit {commit} into Acme:main"),
        )
    )
    opened, *_, merge = messages
    assert acts(messages) == ["#8/opened", "#8/review-5", "#8/inline-6", "#8/merged"]
    assert (opened.title, opened.body) == ("Seed the kiln", "")
    assert (merge.commit, merge.branch, merge.on_default_branch) == (SHA, "main", True)


def test_a_hidden_middle_is_partial_and_the_heading_still_tells_the_state():
    messages, reasons = split(
        read(
            PULL_TAB,
            '<div class="gh-header-meta"><span class="State">Merged</span></div>',
            post("issue-1", "odile", 1, "Seeds it."),
            '<form class="ajax-pagination-form"><button>41 hidden items</button></form>',
        )
    )
    assert [(m.action, m.created_at) for m in messages] == [("opened", at(1)), ("merged", None)]
    assert reasons == ["the thread is partial: the page leaves out 41 hidden items"]


def test_a_react_page_is_read_from_its_script_and_from_what_was_loaded_later():
    shown = react_comment(901, "Seen <b>again</b>.") + react_comment(902, "Late.")
    messages = only_messages(read(ISSUE_TAB, preloaded(total=2), shown))
    assert [m.body for m in messages] == ["It fails\nnow and then.", "Seen again.", "Late."]


def test_a_react_page_that_counts_more_items_than_it_holds_is_partial():
    messages, reasons = split(read(ISSUE_TAB, preloaded(total=60)))
    assert acts(messages) == ["#7/opened", "#7/comment-901"]
    assert reasons == ["the thread is partial: the page leaves out 59 items"]


def test_the_script_and_address_of_a_thread_visited_earlier_are_ignored():
    stale = f'<link rel="canonical" href="{SITE}/issues/2">' + preloaded(number=2)
    body = "<div data-testid=issue-body><div data-testid=markdown-body>Mine.</div></div>"
    (opened,) = only_messages(read(ISSUE_TAB, stale, body))
    assert (opened.url, opened.body) == (f"{SITE.lower()}/issues/7", "Mine.")


def test_other_pages_are_passed_on():
    assert read("Page not found · GitHub", "<p>404</p>") is None
    assert read("Issues · Acme/kiln", script({})) is None
