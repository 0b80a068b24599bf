"""Sentences of prose and their mood: what is stated, as against denied, asked or wished."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flakymine.extract.lookalikes import masked_lower
from flakymine.extract.sieve import absent_from
from flakymine.extract.vocabulary import words

MAX_SENTENCE_CHARS = 600

# A line that starts in lower case continues a wrapped sentence.
_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s|\n(?! {0,3}[a-z`(])")
_CLAUSE_START = re.compile(
    r".*(?:[,;:(]\s|\s-+\s|—|\b(?:but|because|since|though|although|and|so)\b)"
)
_NEGATION = re.compile(
    r"(?:\b(?:not(?! only| sure| just)|(?<!for )no|never|nor|neither|without(?! (?:it|this|that)\b)"
    r"|cannot|nothing|none"
    r"|hardly|zero"
    r"|rather than|nobody|(?:do|does|did|is|has|have|ca)nt)|n't)(?:\s\S+){0,4}\s?\W{0,2}$"
    r"|\bnon[- ]?$"
)
_CONDITION = words(
    r"if|unless|whether|in case|once|until|before|provided"
    r"|when(?:ever)? (?:it|this|that|we|you)"
)
_MODAL = words(
    r"would|could|might|may|can|should|will|shall|\w+'ll|\w+'d|won't"
    r"|going to(?! say| assume| guess)|gonna|let'?s|please",
    r"(?:want|need|have|plan|intend|propose|like|try|trying|about|ready|happy|ok|okay|fine|free"
    r"|better)s? to",
    r"wish|suggest|consider|todo|risks?|prone|potential(?:ly)?|tends? to|to be",
)
_HEDGE = words(
    r"may(?:be)?|might|could|should|possibl[ey]|perhaps|hop(?:e|ing|efully)|probably|likely|guess"
    r"|wonder\w*",
    r"presumably|suspect|not sure|unsure|speculativ\w+|doubt",
)
_ASKS = words(
    r"is|are|was|were|do|does|did|has|have|can|could|should|would|will|shall|any(?:one|body)?",
    r"wh(?:at|y|ich|o|en|ere|ether)|how|\w+n't|still",
)
_QUESTION_FOLLOWS = re.compile(
    r"(?:[,;:]| [-—–]+) (?:so |@\S+ )?(?:can|could|would|should|shall|mind|how|any(?:one|body)"
    r"|ok(?:ay)? to|please|retry|re-?run)\b"
)
# "Seems to be flaky" and "might be a flake" report a failure, where "might be flaky" foresees one.
_GUESS = re.compile(
    r"(?:seems?|appears?|looks?|known|continues?|out|likely) to be\b"
    r"|should be (?:unrelated|irrelevant)|(?:may|might|could) (?:\w+ )?be (?:just )?"
    r"(?:an? (?:known )?(?:flak|interm|spor|spur)|spurious|unrelated)"
)
# A pattern with a gap can span the word that takes its claim back: "the fix is not merged".
_NOT_DONE = re.compile(
    r"n't\b|\b(?:not|never|be|gets?|once|if|when|until|needs?)\b|being (?:fix|merg)"
)
_OPINES = words(r"seems?|looks?|appears?|think|guess|probably|maybe|might|must|eh")


class Sentence(NamedTuple):
    text: str
    lowered: str
    """Of the same length as `text`, with look-alikes masked."""
    absent: frozenset[str] = frozenset()
    """Patterns known not to match `lowered`."""

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return None if pattern.pattern in self.absent else pattern.search(self.lowered)

    def quote(self, match: re.Match[str]) -> str:
        """The author's own spelling of what matched in `lowered`."""
        return self.text[match.start() : match.end()]

    @property
    def is_question(self) -> bool:
        """A guess with a question mark, as in "looks spurious?", still makes its claim."""
        if not self.lowered.rstrip(" )*_!").endswith("?"):
            return False
        asks = _ASKS.search(self.lowered)
        return bool(asks and (asks.start() == 0 or not _OPINES.search(self.lowered)))

    def is_asked(self, match: re.Match[str]) -> bool:
        """Whether the match is in a question, as against a remark that leads up to one."""
        if not self.is_question:
            return False
        is_lead_in = _QUESTION_FOLLOWS.search(self.lowered, match.end())
        return not is_lead_in or _ASKS.match(self.lowered) is not None

    def is_negated(self, match: re.Match[str]) -> bool:
        return _NEGATION.search(self._clause_before(match)) is not None

    def is_unreal(self, match: re.Match[str]) -> bool:
        """Whether the match is in a condition, a wish, a plan or a possibility."""
        clause = self._clause_before(match)
        if _CONDITION.search(clause):
            return True
        return bool(_MODAL.search(clause)) and not _GUESS.search(clause + match[0])

    def is_hedged(self, match: re.Match[str]) -> bool:
        return _HEDGE.search(self.lowered, 0, match.start()) is not None

    def states(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The first match that the sentence asserts as a fact."""
        if pattern.pattern in self.absent:
            return None
        for match in pattern.finditer(self.lowered):
            if not (self.is_asked(match) or self.is_negated(match) or self.is_unreal(match)):
                return match
        return None

    def tells_as_done(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """As `states`, for a pattern that may span a denial or a condition."""
        match = self.states(pattern)
        return None if match is None or _NOT_DONE.search(match[0]) else match

    def with_tests_named(self, spellings: Sequence[str]) -> Sentence:
        """The sentence with each test's name made one word that ends in "test"."""
        lowered = self.lowered
        for spelling in spellings:
            start = self.text.find(spelling)
            end = start + len(spelling)
            if self.text[start - 1 : start] == self.text[end : end + 1] == "`":
                start, end = start - 1, end + 1
            if start >= 0 and end - start >= len("test"):
                lowered = f"{lowered[:start]}{'test':x>{end - start}}{lowered[end:]}"
        return Sentence(self.text, lowered, absent_from(lowered)) if spellings else self

    def _clause_before(self, match: re.Match[str]) -> str:
        before = self.lowered[max(0, match.start() - 80) : match.start()]
        start = _CLAUSE_START.match(before)
        return before[start.end() :] if start else before


def split_sentences(prose: str) -> Iterator[Sentence]:
    """The sentences and list items of an author's prose. A very long one is cut short."""
    lowered = masked_lower(prose)
    start = 0
    for end in [*(match.start() for match in _END.finditer(prose)), len(prose)]:
        start += end - start - len(prose[start:end].lstrip())
        if start < end:
            stop = min(end, start + MAX_SENTENCE_CHARS)
            line = lowered[start:stop].replace("\n", " ")
            yield Sentence(prose[start:stop], line, absent_from(line))
        start = end
