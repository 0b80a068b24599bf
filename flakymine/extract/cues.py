"""Cues: the things that one message's prose says, each with the words that say it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from flakymine.extract import vocabulary as v
from flakymine.extract.claims import REVIEW_SITE, find_claims, find_happy_ending
from flakymine.extract.excuses import find_excuse
from flakymine.extract.flakiness import find_wordings, sentence_speaks_of_tests
from flakymine.extract.intents import MEANS_FLAKY
from flakymine.extract.lookalikes import is_about_tooling
from flakymine.extract.sentences import Sentence
from flakymine.extract.sightings import find_plus_one, find_sighting
from flakymine.extract.text import Text

CueName = Literal[
    "flaky",  # a test or job is flaky
    "erratic",  # something fails now and then, which may or may not be a test
    "told",  # either is news, as against being taken as known
    "quiet",  # it has not been seen, or cannot be brought about
    "tried",  # it tells of runs that passed, or that were made to test a fix
    "varies",  # a loose hint that the outcome is not the same on every run
    "chance",  # a word of chance beside a failure or a test, in any mood
    "cures",  # flakiness is to be fixed or avoided
    "may_flake",  # flakiness as a possibility
    "idle",  # a question, or talk of flakiness at large
    "no_longer",  # it used to be flaky
    "aside",  # the flakiness is another change's business
    "another_flake",  # "a different flaky test"
    "unrelated",  # a failure is not this change's doing
    "unrelated_run",  # and the words show that failure to be CI's
    "failure",  # a test or job failed
    "again",  # one more sighting
    "plus_one",  # a sighting, or a vote for a patch
    "old_branch",
    "analysis",  # talk of the cause
    "steady",  # it fails every time, or is no flake
    "breakage",
    "fixed",
    "mended_failure",  # the unrelated failure is said to have been fixed
    "withdrawn",
    "landed",  # this change, or under a report the fix, has landed
    "queue_passed",  # bors-ng's notice, after which it pushes the change and closes it
    "patch",  # a change is under review outside GitHub
    "skipped",
    "unskipped",
    "skips_it",  # this change skips the test
    "unskips_it",  # this change turns it on again
    "fixed_flake",  # as "fixed", in a sentence that itself speaks of flakiness
    "skipped_flake",
]


class Cue(NamedTuple):
    rule: str
    words: str


_SKIPS_IT = v.words(
    r"(?:^\W*|so |let's |this (?:pr |patch |change )?|temporarily |i'm |am )"
    r"(?:just |temporarily )?(?:skip|disabl|ignor|mut|quarantin)\w* "
    r"(?:it|them|for now|until|(?:(?:this|these|the|a|two|three|some) )?(?:\w+ )?\w*(?:test|spec)s?"
    r"(?! (?:cache|data|server|setup|output)))"
    rf"|adds? (?:an?|the) {v.SKIP_MARKER}|off (?:by default )?(?:until|for now)"
    r"|(?:skipp|disabl|exclud|ignor|mut|quarantin)(?:ed|ing)(?: it| them)? "
    r"(?:until|for now|while we)"
)
_UNSKIPS_IT = v.words(
    r"(?:^\W*|this (?:pr |patch |change )?)(?:un-?(?:skip|mut)|re-?enabl)(?:s|es|p?ing)"
)
_WITHDRAWN = v.words(
    r"wrong (?:test|issue|pr|ticket|thread|bug)|spoke too soon|never ?mind|scratch that"
    r"|(?:ignore|disregard) (?:that|my)"
)
_OLD_BRANCH = v.words(
    r"(?:old|older|stale|release|stable|maintenance) branch\w*|before the fix|predates"
    r"|(?:not|\w+n't) (?:been |yet )?rebased",
    r"(?:without|(?:not|\w+n't) (?:have|include|contain)) the fix|needs? (?:a |to be )?backport\w*"
    r"|(?:on|in) (?:the )?(?:[a-z]+[-/])?v?\d+\.(?:x|\d+)(?:\.x)? branch",
)
_ANALYSIS = v.words(
    r"because|comes from|caused by|root cause|the (?:reason|cause|problem is|issue is)|due to"
    r"|i (?:think|suspect|believe)",
    r"what's happening|looks like (?:a|the|some\w*)|explains?|turns out|the fix|to fix|suggest\w*",
)
_ASIDE = v.words(
    r"unrelated|note that|still|separate(?:ly)?|follow-?up"
    r"|(?:not|\w+n't) (?:\w+ )?(?:fix|address)\w*"
    r"|known|pre-?existing|except|apart from"
)
_GENERALITY = v.words(
    r"^\W*flake?y tests (?!seem|again|in|on|here|are unrelated|:)\w+ \w+ \w+|in general|generally"
    r"|nobody likes|the worst|(?:avoid|hate|want) flake?y|tests should"
    r"|^thank\w*(?: \S+){0,2} for(?: \S+){1,5} flak\w+"
)
_SEED = v.words(r"seeds?|with this (?:patch|diff)|sleep|repro\w*")
# "Fails for everyone once in a while" and "another test fails on each run" are not steady.
_AT_TIMES = v.words(
    r"once in a while|now and then|at random|randomly"
    r"|(?:different|random) (?:\w+ )?(?:tests?|ones?|places?|points?)"
)
_OF_USERS = v.words(r"users?|customers?|production|in prod|in the wild")
# With no failure beside them, these tell how tests are written.
_HABITUAL = re.compile(r"often|frequently|rarely|periodically|seldom")
_PAST = v.words(r"formerly|previously|used to|no longer|no (?:evidence|signs?) (?:of|that)")
# "This flaky test" takes the flakiness as known, where "it is flaky" tells of it.
_DEFINITE = re.compile(r"\b(?:the|this|these|that|those|its|their|of|for|about) (?:(?!test)\w+ )?$")
_ANOTHER = re.compile(r"\b(?:another|different|other|unrelated) $")
_FAILURES = re.compile(
    r"\bfailures\b|(?:^|the |this |that )failure (?:is|was|looks|seems|has|does)"
)
_TRIED = v.words(
    r"green|solid|pass(?:e[sd]|ing)|clean(?:ly)?|succe(?:ss(?:ful)?|eded)"
    r"|no (?:\w+ )?(?:failures|flakes)",
    r"stress(?:[- ](?:test\w*|runs?)|ing)|repeated runs?|multiplex\w*"
    r"|with (?:the|this|my) (?:fix|patch)",
    r"^\W*ci(?: runs?| results?)?(?=:? url)|run all|(?:ci|test) results",
)
_QUIET = v.words(
    r"(?:not|\w+n't|never|no longer) "
    r"(?:\w+ ){0,2}(?:seen?|seeing|fail\w*|happen\w*|repro\w*|observed)"
    r"(?! every| always| all| consistently| reliably| locally)"
)

_OF_FLAKE: tuple[tuple[CueName, CueName], ...] = (
    ("fixed", "fixed_flake"),
    ("skipped", "skipped_flake"),
)
_MENTIONED: tuple[tuple[CueName, re.Pattern[str]], ...] = (
    ("analysis", _ANALYSIS),
    ("breakage", v.BREAKAGE),
    ("old_branch", _OLD_BRANCH),
    ("queue_passed", v.words(r"^(?:#+ )?build succeeded(?=:?$)")),
    ("skips_it", _SKIPS_IT),
    ("unskips_it", _UNSKIPS_IT),
    ("withdrawn", _WITHDRAWN),
)


def find_cues(text: Text) -> Iterator[tuple[CueName, Cue, Sentence]]:
    """Every cue of a message's prose, with the sentence that holds it."""
    shows_failure = bool(text.run_urls or text.failure_in_log)
    if plus_one := find_plus_one(text.sentences):
        yield "plus_one", Cue("again", plus_one.text), plus_one
    toggles = False
    for sentence in text.sentences:
        spellings = [mention.spelling for mention in text.mentions_in(sentence)]
        names_test, plain = bool(spellings), sentence.with_tests_named(spellings)
        found = dict(reversed(list(_flakiness(sentence, names_test))))
        is_of_flake = "flaky" in found or "cures" in found or "erratic" in found
        found.update(_failure(plain, names_test, shows_failure=shows_failure))
        if "idle" not in found and (chance := _chance(sentence, names_test)):
            found["chance"] = Cue("outcome_varies", sentence.quote(chance))
        for name, match in _progress(plain):
            found.setdefault(name, Cue(name, sentence.quote(match)))
        if "fixed" in found and "unrelated" in found:
            found["mended_failure"] = found["fixed"]
        for name, of_flake in _OF_FLAKE:
            if name in found and (is_of_flake or _quarantines(found[name], sentence, names_test)):
                found[of_flake] = found[name]
        toggles |= "skipped" in found or "unskipped" in found
        yield from ((name, cue, sentence) for name, cue in found.items())
    if not toggles and (ending := find_happy_ending(text.sentences)):
        yield "fixed", Cue("fixed", ending[0].quote(ending[1])), ending[0]
    if text.sentences and (review := REVIEW_SITE.search(text.prose)):
        yield "patch", Cue("patch", review[0]), text.sentences[0]


def _quarantines(claim: Cue, sentence: Sentence, names_test: bool) -> bool:
    """Only flaky tests are quarantined or muted, but so are files and microphones."""
    is_said = MEANS_FLAKY.search(claim.words.lower()) is not None
    return is_said and (names_test or sentence_speaks_of_tests(sentence))


def _flakiness(sentence: Sentence, names_test: bool) -> Iterator[tuple[CueName, Cue]]:
    lowered = sentence.lowered
    for rule, match, plain in find_wordings(sentence, names_test=names_test):
        cue = Cue(rule, sentence.quote(match))
        is_general = sentence.search(_GENERALITY) or (not names_test and is_about_tooling(lowered))
        if sentence.is_asked(match) or is_general:
            yield "idle", cue
            return
        if sentence.is_negated(match) or _PAST.search(lowered, 0, match.start()):
            yield "no_longer", cue
            if re.search(
                r"(?:not|n't) (?:really |actually )?(?:a )?$", lowered[: match.start()]
            ) and not sentence.is_unreal(match):
                yield (
                    "steady",
                    Cue("not_a_flake", sentence.text[max(0, match.start() - 12) : match.end()]),
                )
            return
        if v.FIXES.search(lowered, max(0, match.start() - 70), match.end()):
            yield ("cures" if plain else "may_flake"), cue
        elif sentence.is_unreal(match):
            yield "may_flake", cue
        else:
            yield ("flaky" if plain else "erratic"), cue
            if rule != "flaky_word" or not _DEFINITE.search(lowered, 0, match.start()):
                yield "told", cue
            if _ANOTHER.search(lowered, 0, match.start()):
                yield "another_flake", cue
            if sentence.search(_ASIDE):
                yield "aside", cue


def _chance(sentence: Sentence, names_test: bool) -> re.Match[str] | None:
    match = sentence.search(v.FAILS_AT_TIMES)
    if not match and sentence.search(v.FAILURE):
        patterns = (v.CHANCE, v.FREQUENCY, v.ORDER_DEPENDENT)
        match = next(filter(None, map(sentence.search, patterns)), None)
    elif not match and (chance := sentence.search(v.CHANCE)):
        is_of_tests = names_test or sentence_speaks_of_tests(sentence)
        match = chance if is_of_tests and not _HABITUAL.fullmatch(chance[0]) else None
    if match and sentence.search(_OF_USERS) and not sentence_speaks_of_tests(sentence):
        return None
    is_denied = match and sentence.is_negated(match) and "no more" not in sentence.lowered
    return None if is_denied else match


def _failure(
    sentence: Sentence, names_test: bool, *, shows_failure: bool
) -> Iterator[tuple[CueName, Cue]]:
    steady = sentence.states(v.STEADY)
    if steady and not (sentence.search(_SEED) or sentence.search(_AT_TIMES)):
        yield "steady", Cue("fails_every_time", sentence.quote(steady))
    failure = sentence.search(v.FAILURE)
    on_ci = names_test or sentence.search(v.TESTS_OR_CI) is not None
    if failure and on_ci and sentence.states(v.FAILURE):
        yield "failure", Cue("failure", sentence.quote(failure))
    if excuse := find_excuse(sentence, on_ci=on_ci, shows_failure=shows_failure):
        cue = Cue("unrelated_failure", sentence.quote(excuse))
        yield "unrelated", cue
        if names_test or sentence_speaks_of_tests(sentence) or _FAILURES.search(sentence.lowered):
            yield "unrelated_run", cue


def _progress(sentence: Sentence) -> Iterator[tuple[CueName, re.Match[str]]]:
    if match := sentence.states(v.VARIES):
        yield "varies", match
    if (match := sentence.states(_TRIED)) and not sentence.states(v.FAILURE):
        yield "tried", match
    if match := sentence.states(_QUIET):
        yield "quiet", match
    for name, pattern in _MENTIONED:
        if match := sentence.search(pattern):
            yield name, match
    if match := find_sighting(sentence):
        yield "again", match
    yield from find_claims(sentence)
