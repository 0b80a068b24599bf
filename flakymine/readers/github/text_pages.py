"""A thread's page as text, copied from a browser or saved by a text extractor.

A browser's copy heads each post with its author and date. Extractors often drop those headings,
and put the description last, under the page's footer.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from flakymine.core.records import CommentKind, Message, Problem
from flakymine.readers.github import text_furniture as furniture
from flakymine.readers.github.page import HIDDEN, Page, branch_name
from flakymine.readers.github.text_entries import Entry, find_entries
from flakymine.readers.github.text_heading import find_heading, find_state
from flakymine.readers.github.threads import Actor
from flakymine.readers.github.urls import parse_anchor

_POST_KINDS: dict[str, CommentKind] = {
    "opening": "comment",
    "comment": "comment",
    "review": "review",
    "inline": "inline",
}
_LONGEST_LINE_OF_FURNITURE = 1000
_LONGEST_LABEL = 50
_LONGEST_TOP = 200_000
_PAGE_SIGNS = ("to join this conversation on GitHub", "Sign up for a free GitHub account")
_MARKDOWN = re.compile(
    r"^#{1,6}(?: |$)|\*\*|(?:\[ ?)?!?\[([^\[\]]{0,300})\]\([^()]*\)(?: ?\]\([^()]*\))?"
)
_FRAGMENT = re.compile(r"#([\w-]+)\)")
_COMMITS = re.compile(r"(?:added|pushed) (?:(\d{1,9})|a|some) commit|from a commit")
_NOT_WORD = re.compile(r"\W+")
_COMPARED_CHARACTERS = 300
_LEAST_LIKENESS = 0.7


def read_text(text: str, source: str) -> list[Message | Problem] | None:
    """Read the text of an issue's or a pull request's page. None if it is something else."""
    top = _Lines(text[:_LONGEST_TOP])
    heading = find_heading(top.plain, top.linked, source)
    is_signed = any(sign in text for sign in _PAGE_SIGNS)
    if heading is None:
        if is_signed:
            reason = "a GitHub thread saved without its title and number; save it as HTML"
            return [Problem(source, None, reason)]
        return None
    thread, below = heading
    lines = _Lines(text)
    layout = _Layout(lines, below)
    page = Page(thread, state=find_state(lines.plain, below))
    if not (layout.entries or layout.footer or ((page.state or is_signed) and layout.section)):
        return None
    layout.read_into(page)
    return page.result()


class _Lines:
    """The lines that are not blank: `plain` for telling what they are, `linked` as they came."""

    def __init__(self, text: str) -> None:
        self._all = [line.rstrip() for line in text.split("\n")]
        heads = (line[:_LONGEST_LINE_OF_FURNITURE].strip() for line in self._all)
        plain = (" ".join(_MARKDOWN.sub(r"\1", head).split()) for head in heads)
        kept = [(place, line) for place, line in enumerate(plain) if line]
        self._places = [place for place, _ in kept]
        self.plain = [line for _, line in kept]
        self.linked = [self._all[place] for place in self._places]

    def text(self, span: range) -> str:
        if not span:
            return ""
        return "\n".join(self._all[self._places[span[0]] : self._places[span[-1]] + 1]).strip()


@dataclass(frozen=True, slots=True)
class _Post:
    body: str
    heading: Entry | None = None


class _Layout:
    """Cuts the lines under a page's title into posts and events."""

    def __init__(self, lines: _Lines, below: int) -> None:
        self._lines, self._plain, self._below = lines, lines.plain, below
        found = find_entries(self._plain, below)
        self._summaries = [entry for entry in found if entry.kind == "summary"]
        self.entries = [entry for entry in found if entry.kind != "summary"]
        self._late_heading = self._take_heading_under_footer()
        self._is_headed = any(entry.kind in ("comment", "opening") for entry in self.entries)
        last = self.entries[-1].end if self.entries else below
        ends = self._matching(furniture.END_OF_TALK, range(last, len(self._plain)))
        self.footer = range(next(ends, len(self._plain)), len(self._plain))
        self._top = range(below, self.entries[0].start if self.entries else self.footer.start)
        self.section = self._find_section()

    def read_into(self, page: Page) -> None:
        for summary in self._summaries[:1]:
            self._read_summary(page, summary)
        page.labels = [*self._labels(self._top), *self._labels(self.footer)]
        notes = self._matching(HIDDEN, range(self._below, self.footer.start))
        hidden = [self._plain[index] for index in notes]
        page.hidden = (hidden[0] if hidden[0][0].isdigit() else "its middle") if hidden else None
        items = [*self._leading_posts(), *self._timeline(page)]
        for item in self._without_opening(page, items):
            if isinstance(item, Entry):
                page.add_event(item.actor, item.sentence)
            else:
                self._add_comment(page, item)

    def _matching(self, pattern: re.Pattern[str], span: range) -> Iterator[int]:
        return (index for index in span if pattern.fullmatch(self._plain[index]))

    def _take_heading_under_footer(self) -> Entry | None:
        if not self.entries or self.entries[-1].kind != "comment":
            return None
        start = self.entries[-2].end if self.entries[1:] else self._below
        between = self._plain[start : self.entries[-1].start]
        return self.entries.pop() if any(map(furniture.SIGN_UP.fullmatch, between)) else None

    def _find_section(self) -> int | None:
        """Where the talk starts. A pull request's first "Conversation" may be just its tab."""
        for index in self._matching(furniture.SECTION, self._top):
            following = self._plain[index + 1 : index + 3]
            if not any(line.startswith("Commits") for line in following):
                return index + 1
        return None

    def _read_summary(self, page: Page, summary: Entry) -> None:
        page.branch = summary.branch and branch_name(summary.branch)
        if summary.sentence.startswith("merged"):
            page.state, page.merger = "Merged", summary.actor
        else:
            page.opener = summary.actor
        fixes = summary.sentence.partition("· Fixed by")[2]
        page.references += page.shown_threads("closed_by", fixes)

    def _labels(self, span: range) -> Iterator[str]:
        start = next((index + 1 for index in span if self._plain[index] == "Labels"), span.stop)
        for line in self._plain[start : span.stop]:
            if furniture.SIDEBAR.fullmatch(line) or furniture.SECTION.fullmatch(line):
                return
            # A label may be followed by its description, which is a sentence.
            is_name = len(line) <= _LONGEST_LABEL and line.count(" ") < 2
            if is_name and line not in furniture.NOT_LABELS:
                yield line

    def _leading_posts(self) -> Iterator[_Post]:
        if self.section is not None:
            following = self.entries[0].actor.login if self.entries else None
            span = range(self.section, self._top.stop)
            if self._plain[span.start : span.start + 1] == [furniture.REVIEW_START]:
                review = Entry("review", span.start, span.start, Actor(), "", None)
                yield from self._headed(review, span, following)
            else:
                yield from self._unheaded(span, following)

    def _timeline(self, page: Page) -> Iterator[_Post | Entry]:
        for entry, following in zip(self.entries, [*self.entries[1:], None], strict=False):
            span = range(entry.end, following.start if following else self.footer.start)
            next_login = following.actor.login if following else None
            span = range(span.start, next(self._matching(furniture.END_OF_TALK, span), span.stop))
            if page.thread.kind == "pull":
                span = furniture.before_commit_rows(self._plain, span)
            if entry.kind in _POST_KINDS:
                yield from self._headed(entry, span, next_login)
                continue
            yield entry
            start = span.start
            if self._is_headed or entry.kind == "pointer":
                # What follows is a commit's message or a thread's title, until a comment starts.
                start = next(self._matching(furniture.COMMENT_START, span), span.stop)
                if not self._is_headed:
                    yield from self._under_pointer(page, entry, range(span.start, start))
            yield from self._unheaded(range(start, span.stop), next_login)

    def _under_pointer(self, page: Page, pointer: Entry, span: range) -> Iterator[_Post]:
        """A comment that lost its heading can be told from a thread's title, not from a commit."""
        commits = _COMMITS.search(pointer.sentence)
        if commits is None:
            yield from self._unheaded(furniture.after_thread_rows(self._plain, span), None)
        elif len(furniture.trim(self._plain, span)) > int(commits[1] or 1):
            page.hidden = page.hidden or "the headings that tell comments from commits' messages"

    def _headed(self, entry: Entry, span: range, next_login: str | None) -> Iterator[_Post]:
        """The post under a heading, and those after it that have lost theirs."""
        if entry.sentence.startswith("reviewed") and not self._is_headed:
            # The lines of the diff come first.
            texts = (index for index in span if self._plain[index] == furniture.REVIEW_START)
            span = range(next(texts, span.start), span.stop)
        own = furniture.trim(self._plain, span, (entry.actor.login, next_login))
        edge = furniture.TABLE_EDGE if self._is_headed else furniture.COMMENT_START
        stop = next(self._matching(edge, own), own.stop)
        above = self._plain[span.start : own.start]
        if entry.kind == "review" and "|" in above and furniture.REVIEW_START not in above:
            stop = own.start  # an approval without words
        words = furniture.trim(self._plain, range(own.start, stop))
        # An approval may have no words, and React heads a comment twice.
        if words or entry.kind == "opening":
            yield _Post(self._lines.text(words), entry)
        yield from self._unheaded(range(stop, own.stop), next_login)

    def _unheaded(self, span: range, next_login: str | None) -> Iterator[_Post]:
        cuts = {span.start, *self._matching(furniture.COMMENT_START, span), span.stop}
        # A comment stands in a table, which is one line if the comment is.
        for index in self._matching(furniture.TABLE_CELL, span):
            cuts |= {index, index + 1}
        for start, stop in pairwise(sorted(cuts)):
            if own := furniture.trim(self._plain, range(start, stop), (None, next_login)):
                text = self._lines.text(own)
                yield _Post(cell[1] if (cell := furniture.TABLE_CELL.fullmatch(text)) else text)

    def _description_under_footer(self) -> str:
        """A browser's copy has the comment form or the sidebar there instead."""
        start = self._late_heading.end if self._late_heading else self.footer.start
        span = furniture.trim(self._plain, range(start, self.footer.stop))
        is_signed_out = self.footer and furniture.SIGN_UP.fullmatch(self._plain[self.footer.start])
        is_copy = any(self._matching(furniture.SIDEBAR, span[:3])) or any(
            self._matching(furniture.COPYRIGHT, span)
        )
        return self._lines.text(span) if is_signed_out and not is_copy else ""

    def _without_opening(self, page: Page, items: list[_Post | Entry]) -> list[_Post | Entry]:
        """Give the page its opening post, and return the other items."""
        first = items[0] if items and isinstance(items[0], _Post) else None
        description = self._description_under_footer()
        opener = self._late_heading.actor if self._late_heading else page.opener
        # A pull request's only commit usually repeats its description.
        if first and (not description or _is_repeated(first.body, description)):
            if first.heading is None:
                page.add_opening(opener, description or first.body)
                return items[1:]
            actor, kind = first.heading.actor, first.heading.kind
            may_be_opener = page.opener.login in (None, actor.login)
            if kind == "opening" or (kind == "comment" and may_be_opener):
                page.add_opening(actor, first.body)
                return items[1:]
        if description:
            page.add_opening(opener, description)
        return items

    def _add_comment(self, page: Page, post: _Post) -> None:
        heading = post.heading
        if heading is None:
            page.add_comment(Actor(), post.body, None, "comment")
            return
        fragment = _FRAGMENT.search(" ".join(self._lines.linked[heading.start : heading.end]))
        identity = parse_anchor(fragment[1]) if fragment else None
        page.add_comment(heading.actor, post.body, *(identity or (None, _POST_KINDS[heading.kind])))


def _is_repeated(text: str, description: str) -> bool:
    """Whether two texts start much alike, although one may have lost spaces around its code."""
    one, other = (_NOT_WORD.sub("", each[:_COMPARED_CHARACTERS]) for each in (text, description))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _LEAST_LIKENESS
