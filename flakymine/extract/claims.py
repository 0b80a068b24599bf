"""What a sentence says was done about a test: fixed, landed, patched, skipped or turned on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from flakymine.extract import vocabulary as v
from flakymine.extract.grammar import (
    ADVERBS,
    BE,
    CLAUSE_ENDS,
    HASH,
    LANDED,
    MAINLINE,
    REFERENCE,
    THE_TEST,
    WE,
)
from flakymine.extract.sentences import Sentence
from flakymine.extract.toggles import find_skip, find_unskip

Claim = Literal["fixed", "landed", "patch", "skipped", "unskipped"]

_MENDED = r"(?:fixed|(?:re)?solved|addressed|de-?flaked|patched|cured|repaired|stabili[sz]ed)"
# Said of much else too, so these count only beside the change that did it.
_SEEN_TO = (
    r"(?:closed|done|sorted(?: out)?|handled|dealt with|taken care of|nailed|squashed|killed"
    r"|corrected|mitigated|worked around|eliminated|cleared(?: up)?|stopped|ended|got rid of)"
)
_THE_FLAKE = (
    r"(?:this|it|that|these|them|(?:the|this|that|an?) (?:\w+ ){0,3}"
    r"(?:flak\w+|issue|problem|race|failures?|(?:root )?cause))"
)
_NO_TRIFLE = r"(?! (?:\w+ ){0,2}(?:typos?|nits?|links?|comments?|whitespace|checkstyle|title)\b)"
_THE_FIX = (
    r"(?:fix(?:es)?|patch|workaround|backport|(?:time-?out|tolerance) (?:bump|increase|change)"
    r"|(?:longer|bigger|higher|looser|wider|increased) (?:time-?out|tolerance|deadline)"
    r"|(?<=the )retry)"
)
_STEADIED = (
    r"(?:bumped|raised|increased|doubled|extended|loosened|relaxed|widened|pinned|added) "
    r"(?:\w+ ){0,3}(?:time-?outs?|tolerances?|deadline|threshold|seed|retr(?:y|ies)|wait|[ar]tol)"
)
_FIXED = v.words(
    # "Fixed by ...", "it is fixed", "fixed and re-enabled".
    rf"(?<!better )(?<!best )(?<!easily ){_MENDED}{_NO_TRIFLE}(?: \w+){{0,3}} "
    r"(?:by|in|with|via|through|on|upstream|now|already|since|as of|as part|here)",
    r"(?:is|was|been|now|got|already|are|were|it's|seems|looks)"
    r"(?! not| never| being| better| best| easily)(?: \w+)? "
    r"(?:fixed|(?:re)?solved|taken care of)",
    r"^\W*(?:fixed|resolved)(?:\W*$|,? (?:and |so )?(?:clos|thank|re-?enabl|un)\w+)",
    r"thanks? (?:you )?(?:\S+ )?for (?:the fix|fixing)[^.]{0,30}closing",
    r"clos\w+(?: this| it)? as (?:fixed|resolved)",
    rf"(?:{_SEEN_TO}|put to (?:bed|rest)) (?:by|via|in|with) {REFERENCE}",
    r"(?:upgrade|update|change|rewrite|bump) made (?:it|this) go away",
    # "Ines fixed the race", "#12 did the trick".
    rf"(?:{_MENDED}|takes care of|took care of) {_THE_FLAKE}(?! itself)",
    rf"{REFERENCE} (?:has |seems to have |appears to have )?(?:{_SEEN_TO} {_THE_FLAKE}"
    rf"|did (?:the trick|the job|it{CLAUSE_ENDS})|was the fix|(?:on|in) {MAINLINE} fixes"
    r"|made (?:it|this) go away|put an end|put (?:it|this) to (?:bed|rest))",
    # "The fix is in", "pushed a fix".
    rf"{_THE_FIX}(?: for (?:\S+ ){{0,2}}\S+)?(?: \S+){{0,3}} "
    rf"(?:{LANDED}|merge (?:in)?to|is in|{BE} (?:pushed|applied|released))"
    r"(?! review| progress| #| url)",
    rf"(?:merged|landed|committed|pushed|applied|shipped) (?:an?|the|your|my) {_THE_FIX}",
    rf"(?:went in (?:with|as|via)|fix shipped (?:in|with)) {REFERENCE}",
    rf"(?:merged|landed|pushed|committed) {REFERENCE}[^.]{{0,40}} (?:which|that|to) "
    r"(?:fix|clos|resolv|address|remov)\w*",
    rf"^(?:merged|landed) {REFERENCE},? which (?:makes|adds|waits|raises|bumps|increases)",
    # "Raised the timeout on main".
    rf"(?:{_STEADIED}|(?:time-?out|tolerance|deadline) "
    rf"(?:{BE} )?(?:bumped|raised|increased|doubled))"
    rf"(?: \S+){{0,5}}? (?:(?:on|in) (?:{MAINLINE}|{HASH})|merged|landed|closing)",
)
# A change that landed is the fix only if the sentence ends well, or says no more than that.
_CHANGE_LANDED = v.words(
    rf"(?:{REFERENCE}|(?:the |my |your )?(?:pr|pull request|change)) {LANDED}",
    rf"(?:merged|landed|merging|(?:merge|landing) of) (?:{REFERENCE}|(?:the|your) (?:pr|change))",
)
_SINCE_CHANGE = v.words(rf"(?:(?<=gone )with|(?<=away )with|since|after|by|in|as of) {REFERENCE}")
_ENDS_WELL = v.words(
    r"green|(?<!less )stable|solid|passing|gone|went away|disappeared|quiet|settled|stopped",
    r"no longer (?:flak|fail|happen|occur|repro)\w*",
    r"(?:looks?|be|been|is) (?:all )?(?:good|fine|ok|healthy|clean)",
    r"(?:no|not a|zero|without an?y?) "
    r"(?:more |new |further |single )?(?:failure|flake|hit|occurr?ence)s?",
    r"(?:not|\w+n't) (?:\w+ )?(?:failed|flaked|seen|happened|recurred|come back|shown up)"
    r"(?: \S+){0,3} (?:since|after)",
)
_CLOSES = v.words(r"clos(?:e|ed|ing)|resolv(?:e|ed|ing)|fix(?:es|ed)")
_SAYS_NO_MORE = re.compile(r"\W*(?:(?:\w+ ){0,2}(?:now|today|yesterday|morning)\W*)?(?:thank|$)")
_OPENS = re.compile(rf"\W*(?:(?:{WE}|ok|fyi|both|and|{REFERENCE}),? ){{0,3}}{ADVERBS}")
_GOES_ON = v.words(r"still|again|started|began|but|however|introduced|broke|worse")
_WENT_IN = v.words(LANDED, _STEADIED, r"(?:change|cl) (?:\w+ )?submitted")
_CLOSING = v.words(r"closing|resolving|/close|(?:can|let's) (?:be )?close")
_NO_CURE = v.words(r"dup(?:e|licate)?|favou?r|revert\w*|delet\w+|remov\w+ (?:the|this) test|stale")
_FEW_LINES_CHARS = 160
# The hedge is over whether the fix works, not over whether it landed.
_FINE_NOW = v.words(
    r"^(?:this |it )?should be (?:good|fine|ok|fixed|stable|resolved|gone|history|over|better) "
    r"(?:now,? )?"
    rf"(?:that|as|since|with) {REFERENCE} {LANDED}"
)

_BRANCH = (
    rf"(?:`?(?:\w+/)?(?:{MAINLINE}|dev|branch-\S+|release[-/]\S+|v?\d+\.[\dx]\S*)"
    r"|(?:all|both) (?:\w+ ){0,2}branches|branches)"
)
_LANDED = v.words(
    r"(?:merged|merging|commit?ted|pushed|landed|integrated|cherry-?picked"
    r"|backported)(?: \w+){0,3} "
    rf"(?:to|into|on|in) (?:the |both )?{_BRANCH}",
    r"(?:landed|merged|commit?ted)(?: (?:in|as|via|with|at))? (?:commit |revision )?"
    rf"(?:{HASH}|r\d+)|(?:landed|merged|commit?ted) as url",
    r"^(?:(?:thanks|lgtm|\+1)\W+(?:\S+ )?)?(?:merged|commit?ted|landed)"
    r"(?: (?:it|this|manually|now))?(?=\W*$|\W+thank)",
    r"(?:i|i've|i have|just) (?:just )?(?:commit?ted|merged|landed) (?:this|it)"
    r"|committed revision \d+",
    r"^(?:squashed|rebased|reviewed|approved) and (?:merged|landed|pushed|committed)"
    rf"|^(?:this is |it's )?(?:in|on) {MAINLINE} now",
    r"^(?:\S+ )?merged (?:the |your )?(?:pr|pull request)(?: #?\d+)?(?=\W*$|[:,])",
    r"^applied(?: to \S+)?(?=\W+thank)",
    r"(?:pull request|pr) (?:has been |was )?(?:successfully )?merged"
    rf"|pushing {HASH} to \w+",
    rf"^\W*(?:{MAINLINE}|\d+\.\d+)\W{{1,3}}(?:via )?{HASH}",
)
_THIS_CHANGE = re.compile(
    r"(?:.*(?:[,:;!.] |\band ))?\W*"
    r"(?:(?:i|we|i've|we've|i'm|this|it|it's|the|patch|pr|change|fix|pull|request"
    r"|has|have|been|was|is|now|just|manually|squashed|successful|thanks|lgtm|1|ok) )*"
)
_PATCH = v.words(
    r"(?:attach|upload|post|submitt?)(?:ed|ing)(?: \w+){0,3} (?:patch|fix)"
    r"|(?:attach|upload)(?:ed|ing) (?:\S{1,100}\.(?:patch|diff)|v\d+)"
    r"|(?:patch|fix)(?: \w+){0,2} (?:attached|uploaded|available)",
    r"here(?:'s| is) (?:a|the) (?:\w+ )?patch|(?:created|opened) a pull request",
    r"(?:fix|patch|change|cl)(?: is)? (?:up for|out for|under|in) review|fix proposed to branch",
    r"(?:patch|cl) (?:is )?(?:up(?! to)|ready for review|awaiting review)",
)
REVIEW_SITE = re.compile(
    r"https?://(?:[\w.-]*(?:gerrit|review)[\w.-]*/\S*\d|go(?:lang)?\.\w+/cl/\d)"
)
# Work on someone's own copy, and changes that only help to find the cause, mend nothing yet.
_NO_FIX = v.words(
    r"locally|(?:in|on) my (?:branch|fork|machine|pr)",
    r"debug(?:ging)?|diagnostics?|(?:more|extra|some|additional) (?:logg?\w*|details|output)",
)
_MENDS_TEST = v.words(rf"{_MENDED} {THE_TEST}(?= and (?:re-?enabl|un)\w+)")


def find_claims(sentence: Sentence) -> Iterator[tuple[Claim, re.Match[str]]]:
    """The claims that a sentence makes, in which each test's name has been made to read "test"."""
    if match := sentence.states(_PATCH):
        yield "patch", match
    unskip = find_unskip(sentence)
    skip = None if unskip else find_skip(sentence)
    if unskip:
        yield "unskipped", unskip
    if skip:
        yield "skipped", skip
    if sentence.search(_NO_FIX):
        return
    match = sentence.states(_LANDED)
    if match and _THIS_CHANGE.fullmatch(sentence.lowered, 0, match.start()):
        yield "landed", match
    # A skip that landed is no fix, however green the builds have been since.
    match = _fix(sentence) or (None if skip or unskip else _landed_fix(sentence))
    if match and not sentence.is_asked(match):
        yield "fixed", match


def find_happy_ending(sentences: Sequence[Sentence]) -> tuple[Sentence, re.Match[str]] | None:
    """A change of any kind went in, and the comment closes the report or tells of green builds."""
    if sum(len(sentence.text) for sentence in sentences) > _FEW_LINES_CHARS:
        return None
    if any(one.search(pattern) for one in sentences for pattern in (_NO_FIX, _GOES_ON, _NO_CURE)):
        return None
    if any(one.states(_ENDS_WELL) or one.states(_CLOSING) for one in sentences):
        for sentence in sentences:
            match = sentence.tells_as_done(_WENT_IN)
            if match and not sentence.is_hedged(match):
                return sentence, match
    return None


def _fix(sentence: Sentence) -> re.Match[str] | None:
    match = sentence.tells_as_done(_FIXED) or sentence.states(_MENDS_TEST)
    return sentence.search(_FINE_NOW) if match is None or sentence.is_hedged(match) else match


def _landed_fix(sentence: Sentence) -> re.Match[str] | None:
    landed = sentence.tells_as_done(_CHANGE_LANDED)
    change = landed or sentence.search(_SINCE_CHANGE)
    if change is None:
        return None
    ends_well = sentence.states(_ENDS_WELL)
    if ends_well and not (sentence.is_hedged(ends_well) or sentence.search(_GOES_ON)):
        return change
    if landed is None or sentence.is_hedged(landed):
        return None
    lowered = sentence.lowered
    stands_alone = _OPENS.fullmatch(lowered, 0, landed.start()) and _SAYS_NO_MORE.match(
        lowered, landed.end()
    )
    closes = sentence.search(_CLOSES)
    return landed if stands_alone or (closes and not sentence.is_hedged(closes)) else None
