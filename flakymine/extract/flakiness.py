"""Does this sentence speak of a test or a job that passes and fails on the same code?"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from flakymine.extract import vocabulary as v
from flakymine.extract.sentences import Sentence
from flakymine.extract.sieve import sieved

_PREDICATE = re.compile(
    r"(?:\b(?:is|are|was|were|be|been|seems?|looks?|became|becomes?|bit|being|too)|'s) "
    r"(?:\w+ ){0,2}$"
)
_BEFORE_TESTS = re.compile(
    rf"(?! (?:to|and|of|for|with)\b)(?![)\]]+ to)(?:(?<=y) in)?{v.gap(2)}(?:{v.TESTS.pattern}|ci\b)"
)
_AFTER_TESTS = re.compile(rf"(?:{v.TESTS.pattern}|\bci)\W{{1,3}}$")
# "Known flake" needs no subject, where a long sentence on something flaky would name a test.
_TERSE_WORDS = 9
# Said of CI only: "a spurious failure", and "an intermittent" as a noun.
_JARGON = sieved(
    r"\bspurious(?= (?:git |build |network |link )?(?:failures?|time-?outs?)\b)"
    r"|(?<=\ban )intermittent(?=\W*$|[,.)]| to me| again)|\bintermittents\b"
    r"|(?:^|(?<=, ))spurious(?=\W*$)|(?:(?<=usual )|(?<=known )|(?<=existing ))intermittent"
)
_FOREIGN_TEST = re.compile(r"测试|測試|テスト|테스트|тест|\btestes?\b|prueba")
_UNRELIABLE_JOB = v.words(
    r"(?:job|builder|workflow|check)s? (?:is|are) (?:\w+ )?(?:unreliable|unstable)"
)
_BARE_VERDICT = re.compile(r"(?:too |very )?(?:interm|sporadic)\w*(?:[,.;!]|$)")
# What is not yet released is called unstable too: "the test crate is unstable".
_UNRELEASED = v.words(r"stable|stabili[sz]\w+|crates?|features?|gated|apis?|compiler|channels?")
_SAID_OF_IT = re.compile(r"^(?:(?:it|this|they)(?:'s|'re| is| are| has been) )?(?:too|very|so) $")
_OUTCOME = v.words(r"only pass(?:es)?|(?:result|outcome)s? depends?")
_DOUBT_ONLY = v.words(r"brittle|fragile")


class Wording(NamedTuple):
    """Words that say "flaky". Those that are not `plain` are also said of products."""

    rule: str
    match: re.Match[str]
    plain: bool


def find_wordings(
    sentence: Sentence, *, names_test: bool, is_title: bool = False
) -> Iterator[Wording]:
    """Each way in which a sentence speaks of flakiness, strongest first, whatever its mood."""
    lowered = sentence.lowered
    on_tests = names_test or sentence_speaks_of_tests(sentence)
    fails = sentence.search(v.FAILURE) is not None
    for match in v.FLAKY.finditer(lowered) if sentence.search(v.FLAKY) else ():
        is_terse = len(lowered.split()) <= _TERSE_WORDS
        on_ci = on_tests or fails or sentence.search(v.TESTS_OR_CI) is not None
        is_noun = match[0] == "flake" and lowered.endswith(
            ("that ", "this ", "known "), 0, match.start()
        )
        yield Wording("flaky_word", match, is_title or is_terse or on_ci or is_noun)
    if foreign := sentence.search(v.FLAKY_IN_OTHER_LANGUAGES):
        yield Wording("flaky_word", foreign, on_tests or bool(_FOREIGN_TEST.search(lowered)))
    if jargon := sentence.search(_JARGON):
        yield Wording("intermittent_failure", jargon, True)
    elif (erratic := sentence.search(v.ERRATIC)) and (
        fails
        or names_test
        or (is_title and "spurious" not in erratic[0])
        or _BARE_VERDICT.match(lowered)
        or sentence.search(v.TROUBLE)
        or _qualifies_tests(erratic)
    ):
        yield Wording("intermittent_failure", erratic, on_tests)
    if at_times := sentence.search(v.FAILS_AT_TIMES):
        yield Wording("fails_at_times", at_times, on_tests)
    yield from _instability(sentence, on_tests=on_tests, names_test=names_test, is_title=is_title)
    has_both_outcomes = fails and sentence.search(v.PASSES)
    same_code = sentence.search(v.SAME_CODE) if has_both_outcomes else None
    if retry := sentence.search(v.PASSES_ON_RETRY) or same_code:
        yield Wording("passes_on_retry", retry, on_tests and (fails or names_test))
    if order := sentence.search(v.ORDER_DEPENDENT):
        is_of_outcome = fails or names_test or sentence.search(_OUTCOME) is not None
        yield Wording("order_dependent", order, on_tests and is_of_outcome)
    if frequency := sentence.search(v.FREQUENCY):
        yield Wording("failure_frequency", frequency, on_tests and fails)


def _instability(
    sentence: Sentence, *, on_tests: bool, names_test: bool, is_title: bool
) -> Iterator[Wording]:
    """Words such as "unstable", which count only where they are said of a test or a job."""
    unstable = sentence.search(v.UNSTABLE)
    if unstable is None:
        return
    is_unreleased = unstable[0] == "unstable" and sentence.search(_UNRELEASED)
    if is_unreleased and not (names_test or sentence.search(v.FAILURE)):
        return
    if on_tests:
        said_of_test = _qualifies_tests(unstable) or (
            names_test and (is_title or _is_predicate(unstable))
        )
        has_failed = (is_title or names_test) and sentence.search(v.FAILURE)
        if said_of_test and (has_failed or not _DOUBT_ONLY.match(unstable[0])):
            yield Wording("unstable_test", unstable, True)
    elif _stands_alone(unstable) or (is_title and sentence.search(_UNRELIABLE_JOB)):
        yield Wording("unstable_test", unstable, False)


def _stands_alone(match: re.Match[str]) -> bool:
    """Whether the word is a verdict on what the title names: "Unreliable", "It is too unstable"."""
    is_said_of_it = _SAID_OF_IT.search(match.string, 0, match.start())
    return len(match.string.split()) <= 2 or bool(is_said_of_it and not _DOUBT_ONLY.match(match[0]))


def sentence_speaks_of_tests(sentence: Sentence) -> bool:
    return v.TESTS_OR_CI.pattern not in sentence.absent and speaks_of_tests(sentence.lowered)


def speaks_of_tests(lowered: str) -> bool:
    """Whether a text has a word that can only mean a test or CI."""
    return any(not v.AMBIGUOUS_CI.match(word) for word in v.TESTS_OR_CI.findall(lowered))


def _qualifies_tests(match: re.Match[str]) -> bool:
    """Whether the word describes tests: "unstable tests", "test instability", "CI is unstable"."""
    before = match.string[: match.start()]
    if _BEFORE_TESTS.match(match.string, match.end()) or _AFTER_TESTS.search(before):
        return True
    on_ci = match.string.startswith((" on ci", " in ci"), match.end())
    return bool(_PREDICATE.search(before)) and (on_ci or speaks_of_tests(before[-60:]))


def _is_predicate(match: re.Match[str]) -> bool:
    """Whether the word is said of a subject, as against being part of a feature's name."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    ends_phrase = re.match(
        r"\W*$|[,;]| \(| (?:on|in|with|when|under|due|of|because|after)\b", after
    )
    is_attribute = re.match(r" (?:output|results?|behaviou?r) (?:in|of|from) ", after) or (
        before.endswith("the ") and re.match(r" `?\S*(?:test|itcase|spec)", after)
    )
    return bool(
        _PREDICATE.search(before) or ends_phrase or is_attribute or v.FIXES.search(before[-15:])
    )
