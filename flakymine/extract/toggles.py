"""The ways of saying that a test has been turned off, or on again."""

from __future__ import annotations

import re

from flakymine.extract import vocabulary as v
from flakymine.extract.grammar import (
    ADVERBS,
    BE,
    CLAUSE_ENDS,
    GATE,
    LANDED,
    MAINLINE,
    REFERENCE,
    THE_TEST,
    WE,
)
from flakymine.extract.sentences import Sentence

# Stems, which take the endings of each tense.
_OFF_STEM = (
    r"(?:disabl|skipp?|mut|ignor|quarantin|sickbay|exclud|deactivat|(?:black|deny|block)list"
    r"|bench|park|shelv|sidelin|silenc|suppress|bypass|xfail)"
)
_TURNED_OFF = (
    rf"(?:{_OFF_STEM}ed|(?:turned|switched|gated) off|comment(?:ed)? out"
    rf"|(?:xfail|xit|fixme)'?e?d|{v.CODED_SKIP_MARKER}'?e?d)"
)
_TURN_OFF = rf"(?:{_OFF_STEM}(?:e|es|s|ing)?|(?:turn|switch)(?:e?s|ing)? off)"
# What may follow the test or a bare participle. Any other word is the verb's real object.
_NO_OTHER_OBJECT = (
    r"(?=\W*$|[,;:)]| \(| [-—–]| (?:on|in|for|by|via|with|as|at|to|from|under|against|until|till"
    r"|since|now|again|due|because|temporarily|and|but|so|there|here|everywhere|entirely"
    r"|altogether|while|pending|last|this|yesterday|today|earlier|already|too|meanwhile|url"
    r"|these days"
    r"|(?:a|two|three) \w+ ago)\b)"
)
# "These disabled tests" tells of no act.
_NOT_ATTRIBUTE = r"(?<!the )(?<!these )(?<!those )(?<!some )(?<!all )(?<!of )(?<!any )(?<!no )"
_STARTS_CLAUSE = r"(?:^\W*|(?<=[,;:] )|(?<= so )|(?<= and )|(?<= - ))"
_A_MARKER = rf"(?:an? |the |with )?(?:temporary )?{v.SKIP_MARKER}(?:-\w+`?)?"
_A_SKIP = (
    rf"(?:{v.SKIP_MARKER}(?: (?:marker|annotation|attribute|tag|pr|commit|change|patch))?"
    rf"|{_OFF_STEM}(?:e|ing)? (?:pr|commit|change|patch)|^{_OFF_STEM}ing)"
)
_TOOK = r"(?:took|taken|pulled|moved|removed|dropped|yanked|cut|left|kept)"
_NOT_BLOCKING = (
    r"(?:non-?blocking|optional|informational|advisory|opt-in|allowed[- ]to[- ]fail|manual|nightly)"
)

_SKIPPED = v.words(
    # "Muted it", "turned the test off", "had to disable it", "mitigated by skipping it".
    rf"{_NOT_ATTRIBUTE}{_TURNED_OFF} {THE_TEST}{_NO_OTHER_OBJECT}",
    rf"(?:turned|switched|shut|by (?:turn|switch)ing|had to (?:turn|switch)) {THE_TEST} off"
    rf"|commented {THE_TEST} out|put {THE_TEST} on ice",
    rf"(?:had to|ended up|(?:mitigated|unblocked(?: \w+)?|around(?: it| this)?|handled) "
    rf"(?:for now )?by|{_STARTS_CLAUSE}we(?:'re| are)?) {ADVERBS}{_TURN_OFF} {THE_TEST}"
    rf"{_NO_OTHER_OBJECT}",
    rf"(?:skips|disables|ignores|excludes|mutes) {THE_TEST}(?: (?:on|in) \w+)? (?:now|as of|since)",
    # "Skipped for now", "the test is disabled".
    rf"{_STARTS_CLAUSE}(?:{WE} |test )?{ADVERBS}(?:{_TURNED_OFF}|muting){_NO_OTHER_OBJECT}",
    rf"(?:(?:{THE_TEST}|they|which) (?:{BE} |(?=temporarily|now))|(?:it|that|test)'s (?:been )?"
    rf"|they're ){ADVERBS}(?:being )?"
    rf"(?:{_TURNED_OFF}|off(?! by)|on ice|{v.CODED_SKIP_MARKER}){_NO_OTHER_OBJECT}",
    # "Marked it as ignored", "it has an @Ignore", "the skip landed".
    rf"(?:marked|tagged|flagged|annotated|set) (?:{THE_TEST} )?(?:as |with |to )?[`\"']?:?"
    rf"(?:(?:pass, ?)?flaky|ignored|skipped|disabled|quarantined|pending|manual|{v.SKIP_MARKER}"
    r"|(?:an? )?(?:expected|known)[ -]fail\w*|flakey)",
    rf"(?:it's|is|now|added|has|got|carries|behind)(?: now| as| an?)? {v.CODED_SKIP_MARKER}",
    rf"(?:there's|there is|has|got|carries) an? {v.SKIP_MARKER}"
    r"|(?:renamed to|prefixed with) `?disabled_",
    r"(?:added|put|pushed|landed|merged|committed|slapped|applied|stuck|threw|tagged it|behind) "
    rf"{_A_MARKER}",
    rf"{_A_SKIP}(?: \(?{REFERENCE}\)?)? "
    rf"(?:{LANDED}|(?:{BE} )?{ADVERBS}(?:added|in place|backported))",
    rf"(?:is|it's|now|added|put|moved|listed|lives|sits)(?: {THE_TEST})? (?:on|in|(?:in)?to) "
    r"(?:the |our )?"
    rf"(?:{v.SKIP_LIST}|quarantine|flake?y (?:tests? )?(?:suite|bucket|group|category|job))",
    # "Took it out of the gate", "made it non-blocking".
    rf"{_TOOK} {THE_TEST} (?:out of|from|off) {GATE}",
    rf"(?:{_STARTS_CLAUSE}|(?:{THE_TEST} {BE}|it's(?: been)?) ){ADVERBS}{_TOOK} "
    rf"(?:out of|from) {GATE}",
    rf"(?:moved|demoted|made|relegated)(?: {THE_TEST})?(?: (?:in)?to)?(?: the| an?)? "
    rf"(?:{_NOT_BLOCKING}|quarantine)",
    rf"(?:gated|put|moved|hid|hidden|tucked) {THE_TEST} behind|stopped running {THE_TEST}",
    # "Merged #12 to skip it", "the change that skips it has landed", "#12 skips it, merged today".
    rf"(?:merged|landed) (?:{REFERENCE}|an? \w+),? (?:to |which |that )?{_TURN_OFF}",
    rf"{_TURN_OFF} {THE_TEST}(?: (?:on|for|in) \w+)?(?:,| and)? {LANDED}",
    rf"{REFERENCE},? \(?(?:now )?(?:merged|landed)(?: \w+){{0,2}}[),]?(?: and)? {_TURN_OFF}",
)
_RUNS_NO_MORE = v.words(
    rf"(?:{THE_TEST}|it's|we|ci) (?:{BE} )?(?:no longer (?:being )?(?:runs?|gates|part of)"
    r"|(?:(?:do|does|is)n't|(?:does |do )?not) (?:being )?(?:run|running|gating)(?: \S+){0,5}? "
    r"(?:any ?more|any longer|for now|for the time being|at the moment|by default))"
)

_ON_AGAIN = r"(?:re-?enabled|re-?activated|reinstated|un-?(?:skipped|muted|quarantined|ignored))"
_UNSKIPPED = v.words(
    # "Re-enabled it", "turned the test back on".
    rf"{_ON_AGAIN}(?: {THE_TEST})?{_NO_OTHER_OBJECT}",
    rf"(?:turned|switched)(?: {THE_TEST})? (?:back on|on again)",
    rf"(?:enabled|restored) {THE_TEST}(?: again|(?= (?:on|in) (?:{MAINLINE}|{REFERENCE})))",
    rf"(?:{_STARTS_CLAUSE}|(?:{BE}|it's) {ADVERBS})enabled again",
    # "Removed the @Ignore", "the skip is gone".
    r"(?:removed|dropped|reverted|lifted|deleted|undid|took (?:off|out)) "
    rf"(?:the|its|my|our) {v.SKIP_MARKER}\w*|took the {v.SKIP_MARKER} (?:off|out)",
    rf"{v.SKIP_MARKER}(?: \w+){{0,3}} (?:removed|dropped|reverted|lifted|gone|c[ao]me (?:out|off))",
    rf"(?:out of|off|removed (?:it )?from) (?:the )?(?:quarantine|{v.SKIP_LIST})",
    # "It is running again", "back in the suite".
    rf"(?:^\W*|(?:is|it's|are) )no longer {_TURNED_OFF}",
    rf"(?:{THE_TEST} (?:is|are)|it's) {ADVERBS}(?:running|active|live|on) again"
    rf"|{THE_TEST} runs again",
    rf"(?:re-?enabl|un-?(?:skip|mut))\w* {THE_TEST}(?:,| and)? {LANDED}",
    rf"{_STARTS_CLAUSE}we(?:'re| are)? {ADVERBS}run(?:ning)? {THE_TEST}(?: \S+){{0,3}} again",
    rf"(?:^\W*|(?:is|are|it's) )back on(?:{CLAUSE_ENDS}|(?= (?:in|as|since|now|for|with|after)\b))",
    r"(?:is|are|it's) back in (?:the )?(?:suite|run|rotation|gate|matrix)",
    rf"(?:(?:brought|put|added|moved|let) {THE_TEST} back|re-?added {THE_TEST}) "
    rf"(?:in|into|to) {GATE}",
    rf"^back in {GATE} as of",
)
# Someone who turns a test off to see what happens has skipped nothing for the others.
_EXPERIMENT = v.words(r"locally|(?:in|on) my (?:\w+ )?(?:branch|fork|machine|checkout)")


def find_skip(sentence: Sentence) -> re.Match[str] | None:
    match = sentence.tells_as_done(_SKIPPED) or sentence.states(_RUNS_NO_MORE)
    return None if match is None or _is_experiment(sentence, match) else match


def find_unskip(sentence: Sentence) -> re.Match[str] | None:
    match = sentence.tells_as_done(_UNSKIPPED)
    return None if match is None or _is_experiment(sentence, match) else match


def _is_experiment(sentence: Sentence, match: re.Match[str]) -> bool:
    return _EXPERIMENT.search(sentence.lowered, match.start(), match.end() + 25) is not None
