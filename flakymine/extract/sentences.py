"""Sentences of prose and their mood: what is stated, as against denied, asked or wished."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from flakymine.extract.wordings.phrases import FIXES, words

MAX_SENTENCE_CHARS = 600

Mood = Literal["stated", "asked", "denied", "cured", "unreal", "hedged"]
"""Only flakiness is `cured` ("fixes the flake"), and only a claim `hedged` ("maybe fixed")."""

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
_CONDITION = re.compile(
    words(
        r"if|unless|whether|in case|once|until|before|provided"
        r"|when(?:ever)? (?:it|this|that|we|you)"
    )
)
_MODAL = re.compile(
    words(
        r"would|could|might|may|can|should|will|shall|\w+'ll|\w+'d|won't"
        r"|going to(?! say| assume| guess)|gonna|let'?s|please",
        r"(?:want|need|have|plan|intend|propose|like|try|trying|about|ready|happy|ok|okay|fine|free"
        r"|better)s? to",
        r"wish|suggest|consider|todo|risks?|prone|potential(?:ly)?|tends? to|to be",
    )
)
_HEDGE = re.compile(
    words(
        r"may(?:be)?|might|could|should|possibl[ey]|perhaps|hop(?:e|ing|efully)|probably|likely|guess"
        r"|wonder\w*",
        r"presumably|suspect|not sure|unsure|speculativ\w+|doubt",
    )
)
_ASKS = re.compile(
    words(
        r"is|are|was|were|do|does|did|has|have|can|could|should|would|will|shall|any(?:one|body)?",
        r"wh(?:at|y|ich|o|en|ere|ether)|how|\w+n't|still",
    )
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
_OPINES = re.compile(words(r"seems?|looks?|appears?|think|guess|probably|maybe|might|must|eh"))
_PAST = re.compile(
    words(r"formerly|previously|used to|no longer|no (?:evidence|signs?) (?:of|that)")
)
_FIXES = re.compile(words(FIXES))

_NIX = re.compile(
    r"\bnix|flake\.(?:lock|nix)|flake-(?:utils|parts|compat)|\bdev ?shell"
    r"|flake (?:inputs?|outputs?)"
)
_NIX_FLAKE = re.compile(r"\bflakes?\b")
_PRODUCT = (
    r"wi-?fi|networks?|networking|connections?|connectivity|internet|hardware|disks?|drives?|links?"
    r"|peers?|dns|usb|bluetooth|sensors?|cables?|memory|ram|routers?|vpn|modems?|nodes?|servers?"
    r"|mirrors?"
)
_LOOKALIKE = re.compile(
    r"\bflake[- ]?8|\b(?:snow|corn)[- ]flakes?|\bflake[- ]ids?\b|@flaky\b|\bmark\.flaky"
    r"|\\\[flaky\\?\]|--[\w-]{0,30}flak[\w-]{0,30}|/flak[\w.-]{0,60}/"
    r"|\bflaky(?=[- ]tests?[- ](?:suite[- ])?runner)|(?<=\w-)flaky-(?=tests?|check)"
    r"|\bflaky(?=-tests?-\w)|(?:(?<=\w-test-)|(?<=-integration-)|(?<= integration-))flak\w+"
    r"|^ ?/(?:remove-)?(?:kind|label|area|triage) .{0,200}"
    r"|@[\w-]{0,39}bot (?:add|remove|update) ?\[.{0,200}"
    r"|@rustbot (?:modify )?labels?\b.{0,200}"
    rf"|\bflake?y (?:{_PRODUCT})\b(?![^.]{{0,40}}(?:test|spec|\bci\b|job))"
    rf"|\b(?:{_PRODUCT}) (?:is|was|are|being|can be|gets) (?:\w+ ){{0,2}}flake?y\b"
    r"|\b(?:pin|update|bump|lock|add|provide|export|expose) (?:the |a )?flake\b(?! test)"
    r"|(?<![\d.])\b0 flak\w+|\bflak\w+: 0\b|(?:(?<=` as )|(?<=marked as ))unstable"
    r"|\bunstable (?:\w+ )?(?:attributes?|features?|apis?)"
    rf"|\bintermittent (?:{_PRODUCT})(?=\W*$)"
    r"|\bspurious(?:ly)? (?:wake-?ups?|w[ao]ke\w*|warnings?|whitespace|newlines?|changes?|logs?"
    r"|log entr\w+)",
    re.MULTILINE,
)
_MASKED_WORDS = ("flak", "spurious", "unstable", "intermittent")
_ODD_SPACE = re.compile(r"[^\S \n]")


class Sentence(NamedTuple):
    text: str
    lowered: str
    """Of the same length as `text`, with look-alikes masked."""

    def quote(self, match: re.Match[str]) -> str:
        """The author's own spelling of what matched in `lowered`."""
        return self.text[match.start() : match.end()].strip()

    def with_tests_named(self, spellings: Sequence[str]) -> Sentence:
        """The sentence with each test's name made one word that ends in "xtest"."""
        lowered = self.lowered
        for spelling in spellings:
            start = self.text.find(spelling)
            end = start + len(spelling)
            if self.text[start - 1 : start] == self.text[end : end + 1] == "`":
                start, end = start - 1, end + 1
            if start >= 0 and end - start > len("test"):
                lowered = f"{lowered[:start]}{'test':x>{end - start}}{lowered[end:]}"
        return Sentence(self.text, lowered)

    def mood(
        self, match: re.Match[str], *, of_flakiness: bool = False, of_claim: bool = False
    ) -> Mood:
        lowered, start = self.lowered, match.start()
        if self._is_asked(match):
            return "asked"
        clause = lowered[max(0, start - 80) : start]
        if begun := _CLAUSE_START.match(clause):
            clause = clause[begun.end() :]
        if _NEGATION.search(clause) or (of_flakiness and _PAST.search(lowered, 0, start)):
            return "denied"
        if of_flakiness and _FIXES.search(lowered, max(0, start - 70), match.end()):
            return "cured"
        is_foreseen = _MODAL.search(clause) and not _GUESS.search(clause + match[0])
        if is_foreseen or _CONDITION.search(clause) or (of_claim and _NOT_DONE.search(match[0])):
            return "unreal"
        return "hedged" if of_claim and _HEDGE.search(lowered, 0, start) else "stated"

    def _is_asked(self, match: re.Match[str]) -> bool:
        """A guess ("looks spurious?") makes its claim, and so does the lead-in to a question."""
        lowered = self.lowered
        asks = _ASKS.search(lowered) if lowered.rstrip(" )*_!").endswith("?") else None
        if asks is None or asks.start() == 0:
            return asks is not None
        return not (_OPINES.search(lowered) or _QUESTION_FOLLOWS.search(lowered, match.end()))


def split_sentences(prose: str) -> Iterator[Sentence]:
    """The sentences and list items of an author's prose. A very long one is cut short."""
    lowered = masked_lower(prose)
    start = 0
    for end in [*(match.start() for match in _END.finditer(prose)), len(prose)]:
        start += end - start - len(prose[start:end].lstrip())
        if start < end:
            stop = min(end, start + MAX_SENTENCE_CHARS)
            yield Sentence(prose[start:stop], lowered[start:stop].replace("\n", " "))
        start = end


def masked_lower(text: str, context: str = "") -> str:
    """The text in lower case, of the same length, with each look-alike of flakiness blanked out.

    Only the word is hidden, since a Nix or Snowflake job can itself fail now and then. The
    `context` may show that a Nix flake is meant.
    """
    lowered = text.replace("İ", "I").replace("’", "'").lower()
    if not lowered.isprintable():
        lowered = _ODD_SPACE.sub(" ", lowered)
    if not any(word in lowered for word in _MASKED_WORDS):
        return lowered
    if "flake" in lowered and _NIX.search(f"{lowered} {context.lower()}"):
        lowered = _NIX_FLAKE.sub(_blank, lowered)
    return _LOOKALIKE.sub(_blank, lowered)


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])
