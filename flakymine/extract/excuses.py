"""The ways of saying that a CI failure is not the doing of the change under review."""

from __future__ import annotations

import re

from flakymine.extract import vocabulary as v
from flakymine.extract.grammar import THE_CHANGE
from flakymine.extract.sentences import Sentence

_NOT = r"(?:not|\w+n't|cannot|dont|doesnt|isnt|arent)"
# English moves a denial up to the verb of thinking: "I don't think that it is related".
_DOUBT = (
    rf"(?:{_NOT} (?:\w+ )?(?:think|believe|seem|look|appear|see (?:how|why)|imagine)|doubt"
    r"|unlikely|hard to see how|neither|none)"
)
_CAUSED_BY = (
    r"(?:caused by|due to|from|because of|down to|specific to|connected (?:to|with)|introduced by"
    r"|(?:touched|affected|changed|modified) by|about)"
)
_LOOKS = r"(?:is|are|was|were|be|it's|that's|look(?:s|ed)?|seem(?:s|ed)?|appears?|as|just|probably)"
_MISHAP = r"(?:fail(?:ures?|s)?|errors?|time-?outs?|reds?|hangs?|crash(?:es)?)"
_BY_CHANCE = r"(?:spurious|transient|bogus|random|coincidental|temporary|environmental|ephemeral)"
_ACCIDENT = (
    r"(?:flukes?|hiccup(?:s|p?ed)?|hiccoughs?|glitch(?:es)?|blips?|wobble|gremlins|cosmic rays?"
    r"|bad luck|one-off|false (?:alarm|negative))"
)
_HARMLESS_FILES = r"(?:docs?|documentation|comments?|readme|changelog|markdown|typo|whitespace)"

_UNRELATED = v.words(
    # "Unrelated", "doesn't seem to be related", "I doubt that it is mine".
    r"unrelated|irrelevant|(?:is|are|seems?|looks?) orthogonal",
    rf"(?:independent of|no (?:connection|relation\w*|bearing) (?:to|with|on)) {THE_CHANGE}",
    rf"(?<=, ){_NOT} {THE_CHANGE}(?=\W*$)|(?:is|are|'s) not real|(?:isn't|aren't|can't be) real",
    rf"{_NOT} (?:(?:really|directly|actually|obviously|\w+ly|at all|even|be|to|seem|look|appear"
    r"|like|being) ){0,4}(?:related|relevant)",
    rf"{_DOUBT}{v.gap(8)}(?:related|anything to do with|{_CAUSED_BY} {THE_CHANGE}"
    r"|mine|yours|(?:my|your) (?:fault|doing))",
    rf"{_DOUBT} (?:it's|it is|that's) (?:{THE_CHANGE}|me|you)(?=\W*$)",
    rf"{_DOUBT} (?:{THE_CHANGE}|an? (?:\w+ )?change) (?:\w+ ){{0,2}}(?:caus|break|brok|affect)\w*",
    rf"(?:{THE_CHANGE}|an? (?:\w+ )?change) (?:can't|cannot|couldn't) "
    rf"(?:\w+ ){{0,2}}(?:caus|break|brok)\w*",
    r"unconnected|(?:not|\w+n't)(?: \w+){0,2} pertain|(?:miles|far|well) away from|nowhere near",
    rf"none of (?:\w+ ){{1,3}}(?:exercise|touch|cover|involve|use)s? {THE_CHANGE}",
    r"(?:nothing|little) to do with",
    rf"(?:nothing in|{_NOT} something) {THE_CHANGE} (?:\w+ ){{1,2}}(?:caus|break|brok|affect)\w*",
    rf"{_NOT} (?:be |have been )?{_CAUSED_BY} (?:{THE_CHANGE}|this|me|you)",
    rf"{_NOT} (?:(?:your|my|this pr's) (?:change|fault|doing|problem)|mine|yours"
    r"|(?:on )?(?:you|me)(?=\W*$|[,;]))",
    # "I only touched the docs", "in code that I don't touch".
    rf"only (?:touch|chang|edit|updat|modifi)\w+ (?:the |an? )?{_HARMLESS_FILES}",
    rf"(?:on|for) an? {_HARMLESS_FILES}(?:[ -]only)? (?:change|pr|fix|commit)",
    r"(?:(?<=which )|(?<=that )|(?<=test )|(?<=code )|(?<=, )|(?<=and )|(?<=but ))"
    rf"(?:i|{THE_CHANGE}) (?:\w+ )?(?:{_NOT}|never) (?:even )?(?:touch|touched|go near)",
    rf"{_NOT} in (?:the )?(?:area|code|module|files?) (?:that )?(?:i|you|{THE_CHANGE})",
)
# "An unrelated typo" excuses nothing, where "an unrelated timeout" does.
_OF_OTHER_WORK = re.compile(
    r"(?:unrelated|irrelevant) "
    r"(?!(?:to|but|and|or|so|as|since|because|though|here|from|with|in|on|at|for|of|too|i|it|this"
    r"|again|afaict|afaik|imo|then|now|anyway|url)\b)"
    rf"(?!(?:\S+ ){{0,3}}?(?:{v.FAILURE.pattern}|{v.TESTS_OR_CI.pattern}|{v.FLAKY.pattern}"
    r"|\w*test\b|prs?\b|pull|issues?\b|reasons?\b|ones?\b))\w"
)
# "It is not related to the cache, it's your import" only corrects a diagnosis.
_BLAMES_INSTEAD = re.compile(
    r"[,;] (?:it's|it is|but) (?:\w+ ){0,5}(?:your|you) (?!can|may|should)"
)
_ACCIDENTAL = v.words(
    # "It looks spurious", "a transient error", "a hiccup".
    rf"{_LOOKS}(?: \w+)? (?:{_BY_CHANCE}|noise)(?! (?!to |and |but |so |as |since |on |in )\w)",
    rf"(?:^\W*|(?:{_LOOKS}|like|all|another|hit) (?:an? |some )?)"
    r"(?:bogus|transient|coincidental|temporary|random) "
    rf"(?:\S+ ){{0,2}}(?:{_MISHAP}|issues?|problems?)",
    _ACCIDENT,
    rf"{_MISHAP}(?: \w+){{0,3}} (?:is|was|be|like) (?:just )?a (?:red herring|timing \w+)",
    # "The usual timeout", "a known failure".
    rf"(?:known|usual|infamous|notorious|old friend|dreaded) (?:(?!is |to )[\w.-]+ ){{0,3}}?"
    rf"(?:{_MISHAP}|issues?|ones?|suspects?|\w*test)(?! file| list| message| handling| codes?\b)",
    rf"{_MISHAP} (?:is|are) (?:all |both |already )?known|known to (?:happen|fail|time out|hang)",
    # "A different test fails on each run".
    r"(?:a )?different (?:\w+ )?(?:tests?|ones?|jobs?|specs?|failures?)(?: \w+){0,3} "
    r"(?:each|every)",
    r"(?:each|every) (?:run|time)(?: \S+){0,2} a different (?:test|one|job|spec|failure)",
    r"(?:each|every) (?:run|time|build) (?:it )?fails "
    r"(?:somewhere else|differently|in a different)",
)
# These name CI themselves, so they need no word of failure.
_CI = r"(?:ci|travis|jenkins|appveyor|cirrus|circle ?ci|buildkite|bors|infra|runners?|agents?)"
_MOODY_CI = v.words(
    rf"(?:{_CI}|network) {_ACCIDENT}|ci noise|(?:ci|travis|jenkins) being (?:ci|travis|jenkins)",
    r"^\W*(?:(?:it's|that's|ugh,?|sigh,?) )?\w+test again\W*$|\w*test (?:strikes|bit (?:us|me))",
    rf"{_CI} (?:is|are|was|seems) (?:just |really )?(?:being (?:weird|silly|dumb|funny|difficult)"
    r"|having (?:a bad day|a moment|one of)|misbehaving|moody|wonky|temperamental)",
    r"(?:job|test|suite|builder|bot) is (?:just )?(?:cursed|haunted|notorious)|(?:ci|test) lottery",
    rf"(?:{_CI}|tests?|jobs?) (?:\w+ )?(?:had|having) (?:a moment|a bad day|one of those days)",
)
_VERDICT = re.compile(
    r"(?:(?:that|this|it|just) ){0,2}(?:looks|seems|probably|likely|is|was|just)(?: \w+){0,2} "
    r"(?:spurious|transient|fluke|hiccup|noise)(?:\W*$|(?=,))"
)
_BARE_VERDICT = re.compile(r"\W*(?:(?:looks|seems|probably) )?(?:unrelated|not related)\W*$")
_OPENS_WITH_CI = re.compile(r"\W*(?:the )?ci\b")
_IN_PRODUCT = re.compile(r" (?:in|when|with) (?!(?:\w+ )?(?:ci|travis|jenkins|job|run|network)\b)")
_FAILED_RUN = v.words(r"fail(?:ures?|ed|ing|s)?|the time-?out|timed out")
# Further from the word of failure than this, an excuse is about something else.
_REACH_CHARS = 90


def may_excuse(sentence: Sentence) -> bool:
    """Whether the words of any excuse occur, in whatever mood."""
    return any(map(sentence.search, (_UNRELATED, _ACCIDENTAL, _MOODY_CI, _VERDICT)))


def find_excuse(sentence: Sentence, *, on_ci: bool, shows_failure: bool) -> re.Match[str] | None:
    """The words that excuse a failure.

    The sentence is `on_ci` if it names a test or a job, and the message `shows_failure` if it links
    a run or pastes a log.
    """
    lowered = sentence.lowered
    if verdict := _VERDICT.match(lowered) or sentence.states(_MOODY_CI):
        return verdict
    if shows_failure and (verdict := _BARE_VERDICT.match(lowered)):
        return verdict
    excuse = _unrelated(sentence) or sentence.states(_ACCIDENTAL)
    if excuse is None or lowered.startswith("if "):
        return None
    # "This fixes the known timeout" tells of a cure.
    if v.FIXES.search(lowered, max(0, excuse.start() - 20), excuse.start()):
        return None
    start, end = max(0, excuse.start() - _REACH_CHARS), excuse.end() + _REACH_CHARS
    has_failed = (v.FAILURE if on_ci else _FAILED_RUN).search(lowered, start, end)
    is_accident_of_ci = (
        on_ci
        and re.fullmatch(_ACCIDENT, excuse[0])
        and not _IN_PRODUCT.match(lowered, excuse.end())
    )
    return excuse if has_failed or is_accident_of_ci or _OPENS_WITH_CI.match(lowered) else None


def _unrelated(sentence: Sentence) -> re.Match[str] | None:
    match = sentence.states(_UNRELATED)
    if match and _BLAMES_INSTEAD.search(sentence.lowered, match.end()):
        return None
    return None if match and _OF_OTHER_WORK.match(sentence.lowered, match.start()) else match
