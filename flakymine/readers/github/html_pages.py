"""A thread's page as HTML: the server's markup from 2015 on, and the React pages since 2025.

The scripts of a React page hold JSON, which is more exact than what the page shows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from urllib.parse import urljoin

import msgspec
from bs4 import BeautifulSoup, Tag
from msgspec.structs import replace

from flakymine.core.dates import parse_iso
from flakymine.core.records import Message, Problem
from flakymine.readers.github.objects import actor_of, items_of, thread_of
from flakymine.readers.github.page import HIDDEN, STATE, Page, branch_name, thread_in_tab_title
from flakymine.readers.github.thread_records import read_thread
from flakymine.readers.github.threads import Actor, GitHubThread, app_login
from flakymine.readers.github.timeline import only_reruns_ci
from flakymine.readers.github.urls import parse_anchor
from flakymine.readers.json_fields import Fields
from flakymine.readers.rendered import to_markdown

_MAX_DEPTH = 500
_GITHUB = "https://github.com"
_SIGNS = re.compile(r"js-comment-body|js-issue-title|issue-viewer|issue-title|react-app\.embedded")
_ADDRESSES = "link[rel=canonical], meta[property='og:url']"
_TITLE = ".js-issue-title, [data-testid=issue-title]"
_STATE = ".gh-header-meta :is(.State, .state), [data-testid=header-state], [class*=StateLabel]"
_LABELS = (
    ":is(.js-issue-labels, .labels) a, [data-testid=issue-labels] a, "
    ".sidebar-labels :is(.IssueLabel, .label)"
)
_ASSIGNEES = "a.assignee, [data-testid=issue-assignees]"
_BODY = ".js-comment-body, [data-testid=markdown-body]"
_EVENT = ".TimelineItem, .discussion-item, [data-testid^=timeline-row-border]"
_AUTHOR = (
    "a.author, [data-testid=issue-body-header-author], [data-testid=avatar-link], "
    "[data-testid=actor-link]"
)
_TIME = ":is(relative-time, time, time-ago)[datetime]"
_PERMALINK = "a:is([href^='/'], [href^='https://github.com/'])[href*='#issue']"
_LOAD_MORE = ".ajax-pagination-form, [data-testid*=load-more]"
_TIMELINE_ENDS = ("frontTimelineItems", "backTimelineItems")
_POST_ID = re.compile(
    r"^(?:issue-|discussion-|issuecomment-|discussion_r|r|pullrequestreview-"
    r"|discussioncomment-)\d+$"
)


class _ShallowSoup(BeautifulSoup):
    """Each search in a page takes time in proportion to its depth."""

    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > _MAX_DEPTH:
            raise RecursionError
        super().pushTag(tag)


def read_html(markup: str, source: str) -> list[Message | Problem] | None:
    if _SIGNS.search(markup) is None:
        return None
    soup = _ShallowSoup(markup, "lxml")
    payloads = list(_payloads(soup, source))
    issues = [issue for payload in payloads for issue in _embedded_issues(payload)]
    embedded = (thread_of(issue, GitHubThread(source)) for issue in issues)
    thread = (
        _identify(soup, source)
        or next((thread for thread in embedded if thread.number), None)
        or _in_heading(soup, source)
    )
    if thread is None:
        return None
    page = Page(thread)
    _read_heading(soup, page)
    _read_timeline(soup, page)
    for payload in payloads:
        _read_pull_heading(page, payload.child("pullRequestsLayoutRoute"))
    # After a move between threads without a reload, the script is the first thread's.
    own = (issue for issue in issues if issue.identifier("number") in (None, thread.number))
    return _read_embedded_issue(page, issue) if (issue := next(own, None)) else page.result()


def _payloads(soup: BeautifulSoup, source: str) -> Iterator[Fields]:
    """A damaged script is left out, which leaves what the page shows."""
    for script in soup.select("script[data-target='react-app.embeddedData']"):
        with suppress(msgspec.DecodeError):
            data = msgspec.json.decode(script.get_text(), type=dict[str, object])
            yield Fields(data, source).child("payload")


def _embedded_issues(payload: Fields) -> Iterator[Fields]:
    for query in payload.children("preloadedQueries"):
        issue = query.child("result").child("data").child("repository").child("issue")
        if issue.has("body"):
            yield issue


def _read_pull_heading(page: Page, layout: Fields) -> None:
    pull = layout.child("pullRequest")
    if pull.identifier("number") == page.thread.number:
        page.state = pull.text("state") or page.state
        page.branch = pull.text("baseBranch")
        page.default_branch = layout.child("repository").text("defaultBranch")
        page.merger = actor_of(pull, ("mergedBy",), ("mergedTime",))


def _read_embedded_issue(page: Page, issue: Fields) -> list[Message | Problem]:
    nodes = [node.values for end in _TIMELINE_ENDS for node in items_of(issue, end)]
    whole = Fields({**issue.values, "timelineItems": nodes}, issue.source, issue.problems)
    messages = read_thread(whole, page.thread)
    shown = page.result()
    # The reader may have clicked "Load more", which adds to the page but not to its script.
    known = {message.id for message in messages}
    loaded = [
        replace(item, sequence=None)
        for item in shown
        if isinstance(item, Message) and item.created_at and item.id not in known
    ]
    problems = [item for item in shown if isinstance(item, Problem)]
    missing = (issue.child(_TIMELINE_ENDS[0]).count("totalCount") or 0) - len(nodes)
    if missing > 0 and not loaded:
        problems = [page.thread.partial(f"the page leaves out {missing} items")]
    return [*messages, *loaded, *problems, *dict.fromkeys(issue.problems)]


def _identify(soup: BeautifulSoup, source: str) -> GitHubThread | None:
    addresses = (str(tag.get("href") or tag.get("content")) for tag in soup.select(_ADDRESSES))
    addressed = next(filter(None, (GitHubThread.at(url, source) for url in addresses)), None)
    titled = thread_in_tab_title(_words(soup.title), source)
    if titled and not (addressed and addressed.is_same(titled)):
        # Moving between threads without a reload renews the title but not always the address.
        thread: GitHubThread | None = titled.on_site((addressed and addressed.url) or _GITHUB)
    else:
        thread = addressed
    title = _words(soup.select_one(_TITLE)) or (titled and titled.title)
    return thread and replace(thread, title=title or None)


def _in_heading(soup: BeautifulSoup, source: str) -> GitHubThread | None:
    """A page that was saved without its head still has the number beside the title."""
    title = soup.select_one(_TITLE)
    number = re.fullmatch(r"#(\d{1,10})", _words(title.find_next_sibling())) if title else None
    if number is None:
        return None
    thread = GitHubThread(source, number=number[1], title=_words(title))
    links = (
        GitHubThread.at(urljoin(_GITHUB, str(a["href"])), source) for a in soup.select(_PERMALINK)
    )
    own = next((link for link in links if link and link.number == thread.number), thread)
    return replace(own, title=thread.title)


def _read_heading(soup: BeautifulSoup, page: Page) -> None:
    state = re.match(STATE, _words(soup.select_one(_STATE)))
    page.state = state[0] if state else ""
    page.labels = list(filter(None, map(_label, soup.select(_LABELS))))
    page.assignees = list(filter(None, map(_words, soup.select(_ASSIGNEES))))
    if summary := soup.select_one(".gh-header-meta"):
        page.branch = (
            branch_name(_words(summary.select_one(".commit-ref")).replace(" ", "")) or None
        )
        if page.thread.kind == "pull":
            page.merger = Actor(time=_time(summary))
        else:
            page.opener = _actor(summary)
    elif description := soup.select_one("[data-testid=issue-body]"):
        page.opener = _actor(description)
    for link in soup.select("form[action*=closing_references] a[href]"):
        other = GitHubThread.at(_address(link, page), page.thread.source)
        if other and page.thread.kind == "pull":
            page.references.append(page.thread.reference("closes", other))


def _label(link: Tag) -> str:
    return str(link.get("data-name") or next(link.stripped_strings, ""))


def _read_timeline(soup: BeautifulSoup, page: Page) -> None:
    posts: set[str] = set()
    for tag in soup.select(f"{_BODY}, {_EVENT}"):
        if tag.css.match(_BODY):
            box, anchor = _post_around(tag)
            if box and anchor not in posts:
                posts.add(anchor)
                _read_post(page, box, anchor, to_markdown(tag))
        elif tag.select_one(f"{_BODY}, {_EVENT}") is None:
            _read_event(page, tag)
    buttons = (tag for tag in soup("button") if HIDDEN.fullmatch(_words(tag)))
    if button := soup.select_one(_LOAD_MORE) or next(buttons, None):
        count = HIDDEN.search(_words(button.parent))
        page.hidden = count[0] if count and count[0][0].isdigit() else "its middle"
    elif soup.select_one("[data-hidden-comment-ids]:not([data-hidden-comment-ids=''])"):
        page.hidden = "resolved conversations"


def _post_around(body: Tag) -> tuple[Tag | None, str]:
    """The box that holds a body together with its author and date, and the post's anchor."""
    for box in body.parents:
        hook = str(box.get("data-testid", ""))
        if hook == "issue-body":
            return box, "issue-0"
        marked = box.find(id=_POST_ID) if hook.startswith("comment-viewer") else box
        if isinstance(marked, Tag) and _POST_ID.fullmatch(anchor := str(marked.get("id"))):
            return box, anchor
    return None, ""


def _read_post(page: Page, box: Tag, anchor: str, body: str) -> None:
    # A review's date stands in an outer box of the same id.
    actor = _actor(box.find_parent(id=anchor) or box)
    if comment := parse_anchor(anchor):
        page.add_comment(actor, body, *comment)
    else:
        page.add_opening(actor, body)


def _read_event(page: Page, item: Tag) -> None:
    links = item.select("a[href]")
    if item.select_one(_TIME):
        words = (text for text in item(string=True) if not text.find_parent("button"))
        sentence = " ".join(" ".join(words).split())
        page.add_event(_actor(item), sentence, [_address(link, page) for link in links])
        return
    subjects = (_words(link) for link in links if "/commits/" in str(link["href"]))
    if subject := next(filter(only_reruns_ci, subjects), None):
        page.add_comment(Actor(), subject, None, "comment")


def _actor(box: Tag) -> Actor:
    link = box.select_one(_AUTHOR)
    name = _words(link) or None
    _, is_app, app = str(link.get("href", "") if link else "").partition("/apps/")
    return Actor(app_login(app) if is_app else name, _time(box), bool(is_app))


def _time(box: Tag) -> datetime | None:
    # The time of an edit may come first, but only the time of the post is a link.
    stamp = box.select_one(f"a {_TIME}") or box.select_one(_TIME)
    return parse_iso(str(stamp["datetime"])) if stamp else None


def _address(link: Tag, page: Page) -> str:
    href = str(link["href"])
    return urljoin(page.thread.url or _GITHUB, "/") + href[1:] if href.startswith("/") else href


def _words(tag: Tag | None) -> str:
    return " ".join(tag.get_text().split()) if tag else ""
