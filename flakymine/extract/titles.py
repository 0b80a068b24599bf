"""What a thread's title or a commit's subject says."""

from __future__ import annotations

import re
from functools import lru_cache

import msgspec

from flakymine.core.records import digest
from flakymine.extract import vocabulary as v
from flakymine.extract.flakiness import find_wordings, speaks_of_tests
from flakymine.extract.intents import UNTIL_STEADY, Intent, acts_on_test, find_intent
from flakymine.extract.lookalikes import (
    is_about_tooling,
    is_project_on_flakiness,
    masked_lower,
    without_nix_flakes,
)
from flakymine.extract.sentences import MAX_SENTENCE_CHARS, Sentence
from flakymine.extract.sieve import absent_from
from flakymine.testnames import Mention, find_tests, innermost


class Title(msgspec.Struct, frozen=True, omit_defaults=True):
    """The reading of a title. Each string is the words that matched."""

    tests: tuple[Mention, ...] = ()
    flaky: str | None = None
    """Words that plainly say that a test or job is flaky."""
    flaky_rule: str = "flaky_word"
    erratic: str | None = None
    """Words that say so if it is a test that fails, which the title leaves open."""
    varies: str | None = None
    failure: str | None = None
    steadying: str | None = None
    """A change of the kind that cures flakes, such as a longer timeout in a test."""
    intent: Intent | None = None
    intent_words: str = ""
    also_fixes: bool = False
    about_tests: bool = False
    may_be_about_ci: bool = False
    """It names code, a job or a build, which may as well be a product's."""
    is_tooling: bool = False
    is_steady: bool = False
    is_umbrella: bool = False
    is_backport: bool = False
    scope: str | None = None
    """Where a skip applies, such as "on Windows"."""
    is_revert: bool = False
    undoes: bool = False
    """An odd number of reverts is wrapped round the title."""
    disables: bool = False
    """The issue itself keeps its test skipped for as long as it is open."""
    core: str = ""
    """The same for a change, its backports and its reverts."""

    @property
    def is_suggestive(self) -> bool:
        """Whether the thread may turn out to be about a flaky test."""
        acts = self.intent in ("fix", "skip", "unskip", "remove") or self.is_revert
        troubled = self.failure or self.steadying or self.varies or acts
        toggles = self.intent in ("skip", "unskip")
        return bool(self.flaky or self.erratic or toggles or (self.about_tests and troubled))


# How merge scripts begin a subject that goes on with the pull request's title.
_MERGE = re.compile(r"merge (?:[\w.-]+/[\w.-]+)?#\d+: ")
_REVERT = re.compile(
    r"(?:\[[^\]]{1,30}\] ?|[\w-]{1,30}: )*"
    r"(?:revert(?:s|ed|ing)?\b(?: of)?|(reapply|reland)\b):? ?[\"'“]?"
)
_BRANCH = (
    r"(?:v?\d+[.-](?:\d+|x)[\w.-]*|(?:release|branch|stable|bp)[-/ _]?v?\d[\w.-]*|beta|stable)"
)
_BACKPORT = re.compile(
    rf"\[{_BRANCH}\]|^{_BRANCH}:|\({_BRANCH}\)"
    r"|\[?\b(?:back-?port|cherry[- ]?pick)(?:s|ed)?\b(?: of)?(?:[^\]\n]{0,20}\])?"
)
_DECORATION = re.compile(r"\(#\d+\)|\[[^\]]*\]|[\W_]")
_CI_DIRECTIVE = re.compile(r"\[(?:skip[ -]\w+|\w+[ -]skip)\]")

_STABILISE = v.words(
    r"stabili[sz](?:e[sd]?|ing|ation)|(?:more|less) (?:robust|reliable|stable|deterministic"
    r"|resilient|racy|brittle|fragile|sensitive to (?:timing|load|order)|(?:timing|order)[- ]\w+)",
    r"(?:independent of|(?:not|\w+n't|avoid|stop|from) (?:depend|rely)(?:ing)? on) "
    r"(?:the )?(?:[\w]+[ -])?"
    r"(?:order\w*|timing|scheduling|clock|sleeps?|speed)",
    r"robustify|de-?race|(?:calm|settle) down"
    r"|^(?:\S+ )?(?:harden|steady|tame)(?= \S*test| \S+$| the \w+ (?:test|spec))",
    r"pass (?:more )?(?:consistently|reliably|every time)|take the luck out",
    rf"harden\w*{v.gap(3)}against (?:slow|timing|rac\w+|load)",
    rf"make{v.gap(5)}(?:deterministic|reliable|robust|stable)"
    rf"|(?:improve|increase)\w*{v.gap(4)}(?:stability|reliability)",
    rf"(?:fix|avoid|remove|prevent|resolve|eliminate)\w*(?: an? \w+ of)?{v.gap(2)}"
    r"(?:races?|non-?determinism|timing(?! out)|order dependenc\w+"
    r"|port (?:clash|collision|conflict)\w*)|interfer\w+ with each other",
)
# "Re-enable after the fix" mends nothing itself.
_MENDS = re.compile(
    r"(?:(?!\b(?:after|since|now|following)\b).)*?\b(?:fix(?:e[sd]|ing)?\b|de-?flak|repair)"
)
_STEADYING = v.words(
    rf"(?:increas|bump|rais|extend|relax|loosen|widen|longer|larger|higher)\w*{v.gap(4)}\w*"
    r"(?:time-?outs?|tolerances?|[ar]tol|deadline|thresholds?)",
    rf"(?:fix|avoid|prevent)\w*{v.gap(3)}(?:time-?outs?|hangs?)|a?wait\w*|poll\w*|missing sync\w*",
    r"(?:fixed|pin|fix|set|pinned) (?:the |a )?(?:random )?seed|freeze (?:the )?(?:time|clock)"
    r"|(?:fake|mock|simulated|virtual|manual) (?:timers?|clock|time)"
    r"|(?:free|random|ephemeral|unique) ports?|port 0",
    r"seed (?:the )?(?:rng|random\w*)|(?:more|extra) time|serially|isolate"
    r"|instead of (?:a )?sleep\w*|(?:replac|remov|drop)\w+ (?:the )?sleeps?|sort\w*"
    r"|port (?:clash|collision|conflict)s?|headroom|slack|retry",
    rf"(?:reset|clear|clean up|restore)\w*{v.gap(4)}(?:between|after each|before each)",
)
_SCOPE = re.compile(r"\b(?:on|under) (?!the\b)[\w.-]+(?: and [\w.-]+)?")
_CODE = re.compile(r"\w[_./#:]\w|[a-z]{2}[A-Z]|`")
_UMBRELLA = v.words(
    r"umbrella|tracking|tracker|meta|epic|list of|tally|(?:test )?reliability report"
)
_LIST_OF_FLAKES = re.compile(
    r"\W*(?:(?:list of|tracking(?: issue)?(?: for|:)) (?:\w+ )?flake?y tests"
    r"|flake?y tests? (?:list|tracker|tracking(?: issue)?))\W*$"
)
_FLAKE_TAG = re.compile(r"\[flak\w+\]")
_DISABLES = re.compile(r"DISABLED (?:test|\S+ [(/])")


def read_title(title: str | None, body: str = "") -> Title:
    """Read a title. The body only tells a Nix flake from a flaky test."""
    title = " ".join((title or "")[:MAX_SENTENCE_CHARS].split())
    return _read(title, without_nix_flakes(masked_lower(title), body))


@lru_cache(maxsize=4096)
def _read(title: str, lowered: str) -> Title:
    merge = _MERGE.match(lowered)
    title, lowered = (title[merge.end() :], lowered[merge.end() :]) if merge else (title, lowered)
    start, undoes = 0, False
    while revert := _REVERT.match(lowered, start):
        start, undoes = revert.end(), undoes ^ (revert[1] is None)
    lowered = _CI_DIRECTIVE.sub(lambda match: " " * len(match[0]), lowered)
    sentence = Sentence(title[start:], lowered[start:], absent_from(lowered[start:]))
    tests = tuple(innermost(find_tests(sentence.text, "title")))
    about_tests = bool(tests or _FLAKE_TAG.match(lowered)) or speaks_of_tests(lowered)
    is_tooling = not (tests or _LIST_OF_FLAKES.match(lowered)) and (
        is_about_tooling(lowered) or is_project_on_flakiness(lowered)
    )
    intent, intent_words = find_intent(sentence, tests)
    names_test = bool(tests) or (intent == "skip" and _CODE.search(title) is not None)
    wordings = [
        wording
        for wording in find_wordings(sentence, names_test=names_test, is_title=True)
        if not is_tooling and (intent or not sentence.is_negated(wording.match))
    ]
    plain = next((wording for wording in wordings if wording.plain), None)
    stabilises = _stabilises(sentence, tests) if about_tests else None
    if stabilises and intent is None:
        intent, intent_words = "fix", stabilises
    stabilises = stabilises or (_found(UNTIL_STEADY, sentence) if intent == "skip" else None)
    return Title(
        tests=tests,
        flaky=sentence.quote(plain.match) if plain else stabilises,
        flaky_rule=plain.rule if plain else "stabilises_test",
        erratic=sentence.quote(wordings[0].match) if wordings else None,
        varies=_found(v.VARIES, sentence) if about_tests else None,
        failure=_found(v.FAILURE, sentence),
        steadying=_found(_STEADYING, sentence) if about_tests else None,
        intent=intent,
        intent_words=intent_words,
        also_fixes=intent == "unskip" and not undoes and bool(stabilises or _MENDS.match(lowered)),
        about_tests=about_tests,
        may_be_about_ci=bool(_CODE.search(title) or sentence.search(v.TESTS_OR_CI)),
        is_tooling=is_tooling,
        is_steady=bool(sentence.states(v.STEADY) or (not plain and v.BREAKAGE.search(lowered))),
        is_umbrella=_UMBRELLA.search(lowered) is not None,
        is_backport=_BACKPORT.search(lowered) is not None,
        scope=_found(_SCOPE, sentence) if intent == "skip" else None,
        is_revert=start > 0,
        undoes=undoes,
        disables=_DISABLES.match(title) is not None,
        core=digest(_DECORATION.sub("", _BACKPORT.sub("", sentence.lowered))),
    )


def _found(pattern: re.Pattern[str], sentence: Sentence) -> str | None:
    match = sentence.search(pattern)
    return sentence.quote(match) if match else None


def _stabilises(sentence: Sentence, tests: tuple[Mention, ...]) -> str | None:
    """Words for making a test steady. A feature can be stabilised too, tests and all."""
    match = _STABILISE.search(sentence.lowered)
    if match is None:
        return None
    is_feature = match[0].startswith("stabili") and not (
        acts_on_test(match, tests) or "test" in match.string[: match.start()]
    )
    return None if is_feature else sentence.quote(match)
