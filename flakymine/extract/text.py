"""A message's body, taken apart once for all the rules that read it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from flakymine.core.records import Message
from flakymine.extract.candidates import Candidate, gather, seen_in
from flakymine.extract.mentions import Guess, guess_in_form, guess_in_prose, presented, read_title
from flakymine.extract.runs import URL, find_run_urls
from flakymine.extract.sentences import Sentence, split_sentences
from flakymine.extract.spans import SpanKind, split_spans
from flakymine.extract.standing import Role, describe
from flakymine.extract.subjects import shipped_ranker
from flakymine.testnames import Mention, find_tests

MAX_PROSE_CHARS = 20_000
MAX_MENTIONS = 200
_NAMING: tuple[SpanKind, ...] = ("prose", "unticked")

_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{0,300})\]\((https?://[^\s)]{1,1000})\)")
_WIKI_LINK = re.compile(r"\[([^\[\]|\n]{1,300})\|https?://[^\s\]]{1,1000} ?\]")
_WIKI_CODE = re.compile(r"\{\{([^{}\n]{1,300})\}\}")
_EMPHASIS = re.compile(
    r"(?<![\w*`])(\*{1,3}|_)(?=[a-zA-Z(])([^*\n]{1,200}?)(?<=[^\s_])\1(?![\w*`])"
)
_FAILURE_IN_LOG = re.compile(
    r"Traceback \(most|Assertion(?:Error| ?[Ff]ail)|FAIL|\bfailed\b|panic|Sanitizer:"
    r"|Segmentation fault"
    r"|Exception\b|[Tt]imed out|\bError:|\berror:|_test\.go:\d+: |Failure/Error"
)
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,1000}~~")


class Subjects(NamedTuple):
    """The tests that a message is about."""

    tests: tuple[Mention, ...]
    are_blamed: bool
    """Each of them failed in a log, or is named in a sentence about a failure."""


class Text:
    """The parts of a body. Each is worked out when first asked for."""

    def __init__(self, body: str, *, opens_thread: bool = False) -> None:
        self._spans = list(split_spans(body))
        # An opening post has nobody to quote, so what it marks as a quote is pasted output.
        self._pasted: tuple[SpanKind, ...] = ("code", "log", "table", "folded")
        if opens_thread:
            self._pasted += ("quote",)

    def _joined(self, *kinds: SpanKind) -> str:
        return "\n".join(span.text for span in self._spans if span.kind in kinds)

    @cached_property
    def prose(self) -> str:
        """The author's own lines."""
        return _STRUCK_OUT.sub("", self._joined("prose")[:MAX_PROSE_CHARS]).strip()

    @cached_property
    def citing(self) -> str:
        """The prose, and a checklist of tests, whose unticked rows may cite their threads."""
        unticked = self._joined("unticked")[:MAX_PROSE_CHARS]
        return f"{self.prose}\n{unticked}" if unticked and self.lists_tests else self.prose

    @cached_property
    def pasted(self) -> str:
        """Logs, code, tables and folded blocks."""
        return self._joined(*self._pasted)

    @cached_property
    def lists_tests(self) -> bool:
        """Whether the text is a checklist or a long tally of tests."""
        listed = {mention.test.name for mention in self.prose_mentions if mention.basis == "item"}
        return len(listed) >= (2 if self._joined("unticked") else 5)

    @cached_property
    def has_unfilled_field(self) -> bool:
        return "_No response_" in self._joined("template")

    @cached_property
    def wording(self) -> str:
        """The prose without its markup, and without addresses, whose words are not the author's."""
        linked = _WIKI_LINK.sub(r"\1 URL", _MARKDOWN_LINK.sub(r"\1 URL", self.prose))
        return _EMPHASIS.sub(r"\2", _WIKI_CODE.sub(r"`\1`", URL.sub("URL", linked)))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(split_sentences(self.wording))

    @cached_property
    def run_urls(self) -> tuple[str, ...]:
        return find_run_urls(self._joined("prose", "table", "folded", "unticked"))

    @cached_property
    def _in_prose(self) -> tuple[list[Mention], list[Guess]]:
        """Unticked boxes count too: they claim nothing, but may list tests."""
        prose = self._joined(*_NAMING)[:MAX_PROSE_CHARS]
        shaped = find_tests(prose, "prose")[:MAX_MENTIONS]
        guesses = guess_in_prose(prose, shaped)[:MAX_MENTIONS]
        moved = self._moved([guess.mention for guess in guesses], _NAMING)
        pairs = zip(guesses, moved, strict=True)
        return self._moved(shaped, _NAMING), [one._replace(mention=at) for one, at in pairs]

    @cached_property
    def prose_mentions(self) -> list[Mention]:
        """The tests that the author's own lines name."""
        return presented(*self._in_prose)

    @cached_property
    def log_mentions(self) -> list[Mention]:
        found = find_tests(self.pasted, "log")[:MAX_MENTIONS] if self.pasted else []
        return self._moved(found, self._pasted)

    def _moved(self, mentions: list[Mention], kinds: Sequence[SpanKind]) -> list[Mention]:
        """Mentions in the joined spans of some kinds, with their starts in all the spans."""
        if not mentions:
            return mentions
        starts, shifts = [], []
        joined = whole = 0
        for span in self._spans:
            if span.kind in kinds:
                starts.append(joined)
                shifts.append(whole - joined)
                joined += len(span.text) + 1
            whole += len(span.text)
        return [
            replace(one, start=one.start + shifts[bisect_right(starts, one.start) - 1])
            for one in mentions
        ]

    @cached_property
    def failure_in_log(self) -> str | None:
        """The failed test or the first words of a failure in what was pasted."""
        failed = next((mention.spelling for mention in self.log_mentions if mention.failed), None)
        match = None if failed else _FAILURE_IN_LOG.search(self.pasted)
        return match[0] if match else failed

    def mentions_in(self, sentence: Sentence) -> list[Mention]:
        return [mention for mention in self.prose_mentions if mention.spelling in sentence.text]

    def candidates(self, message: Message, title: str) -> list[Candidate]:
        """The tests that the message of this body may be about. A comment's title is context."""
        role: Role = "change"
        if message.action not in ("opened", "merged", "committed"):
            role = "comment"
        elif message.action == "opened" and message.thread_kind != "pull":
            role = "report"
        whole = "".join(span.text for span in self._spans)
        shaped, guesses = self._in_prose
        seen = [] if role == "comment" else seen_in("title", *read_title(title))
        seen += seen_in(
            "prose", shaped, guesses + (guess_in_form(whole) if role == "report" else [])
        )
        seen += seen_in("log", self.log_mentions)
        candidates = gather(seen) if seen else []
        if candidates:
            describe(candidates, role, title, whole)
        return candidates

    def subjects(self, message: Message, own_title: str) -> Subjects:
        """The tests that the message of this body is about. A comment has no `own_title`."""
        candidates = self.candidates(message, own_title or message.title or "")
        chosen = shipped_ranker().choose(candidates)
        return Subjects(tuple(one.mention for one in chosen), all(one.is_blamed for one in chosen))
