"""A quick first look at a text, in one linear pass, so that most text is never really read."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import re2

from flakymine.extract.spans import MAX_TEXT_CHARS

MAX_REMARK_CHARS = 250
"""The most prose on which the shipped model is heard beside the rules."""

SEARCH_WORDS = (
    *("flaky", "flakey", "flake", "flakes", "flakiness", "deflake", "intermittent"),
    *("intermittently", "sporadic", "sporadically", "spurious", "unstable", "nondeterministic"),
    *("racy", "quarantine", "occasionally", "randomly", "sometimes fails", "fails sometimes"),
    *("random failure", "test failure", "unrelated failure"),
)
"""Plain words for a tracker's own search, the most telling first."""

_FAILS = r"fail|\bred\b|time[sd]?.?out|\bhangs?\b|\bhung\b|crash|stuck|segfault|\brace\b"
# These are too common to count with any but the plainest words of chance, on the same line.
_MISHAPS = (
    r"error|\bbr(?:oke|eak)|\bdie[sd]\b|panic|deadlock|killed|(?:fell|falls?) over|bl[eo]ws? up"
    r"|green|\btests?\b|\bci\b|passed|went through"
)
_PLAIN_CHANCE = (
    r"sometimes|occasional|random(?:ly| runs| builds)|half (?:of )?the time"
    r"|(?:once|twice|times).(?:a|per).(?:day|week)|(?:second|third|next) (?:time|try|attempt|go\b)"
    r"|n.t always"
    r"|some of the time|(?:tries|attempts) "
)
_TESTS = (
    r"test|[_.]spec\b|\bspec|suite|\bci\b|\bjobs?\b|\bbuild|travis|jenkins|appveyor|cirrus|nightly"
    r"|\bbots?\b"
    r"|e2e|rspec|junit|cypress|playwright|jest|merge queue"
)
_CHANCE = (
    r"related|relevant|to do with|sometimes|occasional|random|transient|rare|often|frequent"
    r"|\bonce\b"
    r"|now and|time to time|every|again|depend|order|seed|\d (?:in|of|out) |\d%|\d/\d|pass|green"
    r"|be (?:from|caused)|not (?:caused|from|due|my|your)|\brac[ei]|retr[yi]|re-?r[au]n"
    r"|(?:ran|runs?) (?:\w+ )?(?:before|after)|blip|glitch|fluke"
    r"|(?:in|of) \d+k? runs|\d times|times an? |half |most |under (?:load|stress)|no reason|away"
    r"|known|the odd|fraction|-in-|bogus|coincidental|notorious|false alarm|orthogonal"
    r"|usual (?:\S+ ){0,3}(?:fail|error|time|red|hang|crash|issue|one|suspect|\w*test)"
    r"|different (?:test|job|spec)|(?:not|n.t) (?:introduced|caused|touch)|n.t (?:mine|yours)"
)
_FLAKY_WORDS = (
    r"fla[c]?k[eyi]|falky|interm[ie]t|sporadi|spurious|heisenbug|[ui]nstab[il]|non-?determin"
    r"|not determin|unreliab|unpredictable|\brace?y\b|flapp|\bfluke|hiccup|quarantin|sickbay"
    r"|temperamental|wobbl|finicky|wonky|heisentest|gremlins|cosmic ray"
    r"|(?:load|timing).sensitive"
)
_IDIOMS = (
    r"on.and.off|off.and.on|now and (?:then|again)|once in a (?:while|blue)|every so often"
    r"|coin.?(?:toss|flip)|unlucky|(?:by|of|to) luck|feels like it|run.to.run|comes and goes"
    r"|(?:at|seems|looks|happens) random|hit.(?:or|and).miss|(?:act|play)ing up|strikes again"
    r"|good days|lottery|roulette|% of (?:the )?(?:runs|builds)|cursed|haunted|its race"
    r"|same (?:commit|sha) (?:is|was|pass)"
    r"|not (?:very )?(?:stable|reliable)|keeps? (?:needing|having to)|flip.?flop|of its own"
    r"|up its mind|bad (?:day|luck)|being (?:ci\b|weird|silly)|misbehav"
    r"|test\w*.? again\W*$|(?:ci|travis|jenkins|network|infra) (?:glitch|blip|noise)"
    r"|(?:slow|busy|loaded) (?:ci|runners?|agents?)|depend(?:s|ing) on (?:the order|what ran)"
    r"|pass\w* (?:\w+ ){0,2}(?:most|some|half|\d+%) of the time"
)
_OTHER_LANGUAGES = (
    r"不稳定|不穩定|不安定|偶发|偶现|随机失败|概率|偶尔|有时|间歇|たまに|間欠|간헐|естабильн"
    r"|ногда пада|時々|флак"
    r"|ustabil|inestable|instável|s ve[zc]es|a veces|de vez e|ab und zu|ерез раз|atoirement"
    r"|aleatoria|choue (?:parfois|al)"
    r"|gt (?:manchmal|gelegentlich)"
)
_EXCUSES = r"unrelated|(?:not|n't) related|nothing to do with|see how"
_OUTCOMES = (
    r"\bgreen\b|\bpassed\b|fell over|\bdies\b|went away|cleared"
    r"|(?:second|third|next) (?:run|time|try)"
    r"|\bthat (?:test|spec|job) (?:is|has)|noise|glitch|transient|notorious|bit us|had a moment"
    r"|those days"
)
_FLAKINESS = f"{_FLAKY_WORDS}|{_IDIOMS}|{_OTHER_LANGUAGES}"
_THREADS = (
    r"#\d|/(?:issues|pull|discussions|commit)/\w|(?:[A-Z][A-Z0-9_]|gh)-\d|(?:equest|PR|ssue) \d"
)
_HASH = r"\b[0-9a-f]{7}"
_CHANGES = (
    r"error|exception|npe|broke|break|died|dies|panic|abort|assert|deadlock|revert|stabil|robust"
    r"|reliab|determin|resilien|\brac[ei]|timing|toleran|seed|wait|poll|sync|sleep|skip"
    r"|abl(?:e|ing)"
    r"|ignor|mut(?:e|ing)|exclud|xfail|fixme|activeissue|activat|\bturn|\bmark|freeze|harden"
    r"|\bflak|stop run|\bomit|\bxit|erratic|restor|reinstat|\bice\b|bypass|\bback\b"
)
_CODE = r"fix.*(?:\.py|_)|(?:\.py|_).*fix|(?-i:[a-z]IT\b)"


class PatternSet:
    """Patterns that are all searched for in one linear pass, and compiled when first used."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns

    @cached_property
    def _compiled(self) -> Any:
        compiled = re2.Set.SearchSet()
        for pattern in self._patterns:
            compiled.Add(pattern)
        compiled.Compile()
        return compiled

    def search(self, text: str) -> Sequence[int]:
        """The places, among the patterns, of those that the text holds."""
        return self._compiled.Match(text[:MAX_TEXT_CHARS].encode(errors="replace")) or ()


# Words at a distance multiply the states of RE2's automaton until its cache overflows. So the first
# pass looks for plain words only, and the pairs are tried apart, where one half was found.
_IN_BODY = PatternSet(
    *(f"(?i){one}" for one in (_FLAKINESS, _FAILS, _CHANCE, f"{_PLAIN_CHANCE}|{_EXCUSES}")),
    _THREADS,
    _HASH,
    f"(?i){_OUTCOMES}",
)
_ON_ONE_LINE = PatternSet(
    rf"(?i)(?:{_MISHAPS}).*(?:{_PLAIN_CHANCE})|(?:{_PLAIN_CHANCE}).*(?:{_MISHAPS})"
    rf"|(?:\bci\b|error|\bbr[eo]a?k|\bdied).*(?:{_EXCUSES})|unrelated.*error"
    r"|^\W*unrelated\W*$|see how.*\bbr[eo]a?k"
)
_CITED_COMMIT = PatternSet(
    rf"(?i:fix|clos|solv|revert|port|pick|merg|land|address|done).{{0,60}}{_HASH}"
)
_IN_TITLE = PatternSet(f"(?i){_FLAKINESS}|{_FAILS}|{_PLAIN_CHANCE}|{_CHANGES}|{_TESTS}|{_CODE}")


class Glance(NamedTuple):
    flakiness: bool
    """It has a word of flakiness, or a failure and a word of chance."""
    links: bool
    failure: bool
    outcome: bool
    """It has a word for how a run went, which on a pull request is most likely CI's."""
    chance: bool
    """It has a loose word of chance, which may tell of a flake under a title about tests."""


_NOTHING = Glance(flakiness=False, links=False, failure=False, outcome=False, chance=False)


def glance(text: str) -> Glance:
    """What a text may hold. Only then is it worth reading."""
    found = _IN_BODY.search(text)
    if not found:
        return _NOTHING
    flaky, failure, chance, half_a_pair, thread, commit, outcome = map(found.__contains__, range(7))
    return Glance(
        flaky or (failure and chance) or (half_a_pair and bool(_ON_ONE_LINE.search(text))),
        thread or (commit and bool(_CITED_COMMIT.search(text))),
        failure,
        outcome,
        chance or half_a_pair,
    )


@lru_cache(maxsize=1024)
def may_be_suggestive(title: str) -> bool:
    """Whether a title has any word that could make its thread one about a flaky test."""
    return bool(_IN_TITLE.search(title))
