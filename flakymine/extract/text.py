"""A message's body, taken apart once for all the rules that read it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from flakymine.core.records import Message
from flakymine.extract.runs import URL, find_run_urls
from flakymine.extract.sentences import Sentence, split_sentences
from flakymine.extract.spans import SpanKind, split_spans
from flakymine.testnames import Mention, find_tests, innermost, subject_tests

MAX_PROSE_CHARS = 20_000
MAX_MENTIONS = 200
_SHORT_COMMENT_CHARS = 300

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
    def prose_mentions(self) -> list[Mention]:
        """The tests named in prose, or in unticked boxes, which claim nothing but may list them."""
        lines = self._joined("prose", "unticked")[:MAX_PROSE_CHARS]
        return find_tests(lines, "prose")[:MAX_MENTIONS] if lines else []

    @cached_property
    def log_mentions(self) -> list[Mention]:
        return find_tests(self.pasted, "log")[:MAX_MENTIONS] if self.pasted else []

    @cached_property
    def failure_in_log(self) -> str | None:
        """The failed test or the first words of a failure in what was pasted."""
        failed = next((mention.spelling for mention in self.log_mentions if mention.failed), None)
        match = None if failed else _FAILURE_IN_LOG.search(self.pasted)
        return match[0] if match else failed

    def mentions_in(self, sentence: Sentence) -> list[Mention]:
        return [mention for mention in self.prose_mentions if mention.spelling in sentence.text]

    def subjects(self, message: Message, own_title: str, telling: Sequence[Sentence]) -> Subjects:
        """The tests that the message of this body is about.

        `own_title` is empty for a comment, whose title is only context. `telling` are the sentences
        that speak of flakiness, or else of a failure.
        """
        told = [mention for sentence in telling for mention in self.mentions_in(sentence)]
        prose = self.prose_mentions
        is_comment = message.action not in ("opened", "merged", "committed")
        if is_comment and len(self.wording) > _SHORT_COMMENT_CHARS:
            prose = [one for one in prose if one in told or one.basis in ("item", "failure")]
        in_title = innermost(find_tests(own_title[:600], "title"))
        tests = tuple(subject_tests(in_title, prose, self.log_mentions, told))
        blamed = {mention.test.name for mention in told if mention.basis != "guess"}
        return Subjects(tests, all(one.failed or one.test.name in blamed for one in tests))
