"""Clauses that tell of a re-run or wish for one with no verb of running again."""

from __future__ import annotations

import re
from functools import cache

from flakymine.extract.reruns.mood import Mood
from flakymine.extract.reruns.setting import PLATFORM, SYSTEM, UNIT

_RERUN = r"(?:ci )?re-?(?:run|try|test|trigger)"
_RERUN_OR_RESTART = rf"(?:{_RERUN}|restart(?= of (?:\S+ ){{0,3}}(?:{SYSTEM}|{UNIT}) ))"
_FURTHER = r"(?:another|one more|second|third|2nd|3rd)"
_ROUND = rf"(?:(?:{SYSTEM} )?(?:run|build|round(?! of (?!{SYSTEM}))))"
_NUMBERED = r"(?:attempt|take|round) (?:[2-9]|two|three)"
_ATTEMPT = rf"(?:{_RERUN_OR_RESTART}|{_FURTHER} (?:{_ROUND}|attempt|try)|{_NUMBERED})"
_QUEUE = r"the (?:merge |commit )?queue"
_CLAUSE = r"(?:^|[,;:—–] |- |\b(?:so|and) )"
_ENDS = r"(?:now )?(?:$|[,;:(—–-] )"
_AGAIN = r"(?:again|anew|afresh|once more|one more time)"
_CI = (
    rf"(?:the )?(?:(?!(?:in|on|at|with|for|by) )\S+ )?(?:{SYSTEM}|jobs?|checks|pipeline|workflows?"
    r"|legs?|shards?)"
)

# Any verb that the author aims at CI "again" sets it going, but for those of looking and mending.
_OTHER_VERB = (
    r"(?:fix|br[eo]|check|look|watch|see|read|updat|edit|chang|debug|fail|disabl|enabl|add|remov"
    r"|skip|wait|pass|mak|made|hit|block|config|modif|rewr|review|investigat|touch|us[ei]|mov|ignor"
    r"|thank|mess|fight|tweak|work|get|got|dur|noth|someth)"
)
_DOES = (
    rf"(?:(?:i|i've|i'm|just) ){{0,2}}(?!{_OTHER_VERB})(?:\w+(?:ed|ing)|put|sent|spun|set|threw"
    r"|told|ran)"
)
_LETS = rf"(?:let's|lets|please) (?!{_OTHER_VERB})\w+"
_CI_AGAIN = (
    rf"(?:(?:it|this) through (?:{_CI} )?|{_CI} (?:off |up |to go )?"
    r"|the (?:wheel|dice|button|lever) )"
    rf"{_AGAIN} (?!\w+s )"
)
_CI_A_NUDGE = (
    rf"{_CI} (?:an?|another|one more) (?:\w+ )?(?:shove|push|bump|chance|whirl|shake|jolt|boot) "
)

_STATEMENTS = (
    rf"{_CLAUSE}(?:{_DOES}|took the liberty of \w+ing) {_CI_AGAIN}",
    rf"{_CLAUSE}(?:i |i've )?(?:gave|given|giving) {_CI_A_NUDGE}",
    rf"{_CLAUSE}(?:i )?(?:had|having|took|taking) {_FURTHER} (?:go|try|swing|shot|crack) at {_CI} ",
    # The re-run as a noun.
    rf"{_CLAUSE}(?:(?:an?|the) )?{_ATTEMPT} (?:of (?:\S+ ){{1,4}})?(?:is |has been )?(?:now )?"
    r"(?:under ?way|in progress|on its way|coming up|running|started|queued|requested|triggered"
    rf"|kicked off) {_ENDS}",
    rf"{_CLAUSE}(?:doing|(?:it )?took|after) (?:an?|one|two|three|a few|\d) "
    rf"(?:{_RERUN}s?|retries) ",
    rf"{_CLAUSE}(?:it )?took (?:an?|one|two|three|a few|\d) restarts? (?:\S+ ){{0,3}}{SYSTEM} ",
    rf"^(?:fingers crossed (?:for|on) (?:the )?{_ATTEMPT}|(?:{PLATFORM} )?{_RERUN} :"
    rf"|{SYSTEM} again :) $",
    rf"{_CLAUSE}let's see (?:if|whether|what|how) (?:an? |the )?{_ATTEMPT} ",
    rf"{_CLAUSE}(?:an? )?(?:new|fresh|another|one more) (?:{_ROUND}|ci) "
    r"(?:is (?:now )?(?:running|going|under ?way)|for luck|since|because|to be sure) ",
    rf"{_CLAUSE}(?:(?:the|failed) ){{0,2}}(?:{SYSTEM}|{UNIT}|tests) (?:is|are) (?:now )?"
    r"re-?(?:running|starting) ",
    # The merge queue.
    rf"{_CLAUSE}(?:i |i've )?(?:put|sent|thrown|threw|\w+ed|\w+ing) (?:it|this) "
    rf"back (?:in|on|to|into|at) (?:{_QUEUE}|{SYSTEM}) {_ENDS}",
    rf"^back (?:in|to|into) {_QUEUE} (?:it goes )?{_ENDS}",
    rf"{_CLAUSE}re-?add(?:ed|ing) (?:it |this )?to {_QUEUE} ",
    # A close and a reopening, or an idle push.
    r"^(?:close(?:/|-| and )(?:re-?)?open|open(?:/|-)close|(?:dummy|empty|no-?op) push"
    r"|(?:cycl|bounc)(?:ed|ing) (?:the|this) pr) (?:for|to) "
    rf"(?:\S+ ){{0,3}}?(?:{SYSTEM}|checks|re-?trigger) ",
    r"^(?:i )?(?:did|doing) (?:the|a) (?:\w+ )?close(?:/|-| and )(?:re-?)?open ",
    r"^(?:empty|no-?op) commit [,;(—–-] ",
    # Sayings.
    rf"{_CLAUSE}(?:let's roll|rolling|rolled) the dice (?:on \S+ )?{_AGAIN} ",
    rf"{_CLAUSE}(?:let's run|running) it back {_ENDS}|^once more (?:, )?with feeling ",
)
_WISHES = (
    rf"{_CLAUSE}{_LETS} {_CI_AGAIN}",
    rf"{_CLAUSE}an? {_RERUN} (?:of (?:\S+ ){{1,4}})?would be (?:\w+ )?"
    r"(?:appreciated|great|nice|welcome) ",
    rf"{_CLAUSE}time for {_FURTHER} {_ROUND} {_ENDS}",
    rf"^(?:{_RERUN}|{_FURTHER} (?:{_ROUND}|go|try)) (?:, )?(?:please|pls|plz) ",
    rf"(?<!no )(?<!if a ){_RERUN} (?:is )?(?:needed|required|in order) {_ENDS}|{_RERUN}[- ]worthy ",
    rf"\b(?:{SYSTEM}|{UNIT}|it|this) (?:just |probably )*needs {_FURTHER} "
    rf"(?:go|spin|try|run) {_ENDS}",
)
_QUESTIONS = (
    rf"\b(?:can|could|would) (?:\S+ ){{1,5}}give {_CI_A_NUDGE}",
    rf"\b(?:can|could|may) (?:i|we) (?:please )?(?:get|have) (?:an?|another) (?:\S+ )?{_RERUN} ",
    r"\b(?:can|could|would) (?:\S+ ){1,3}(?:press|hit|push) the (?:magic |retry )?button "
    r"(?:$|\?|again)",
)


@cache
def _idioms() -> tuple[tuple[Mood, re.Pattern[str]], ...]:
    """Compiled when first needed. Only the first may be in a question."""
    return (
        ("request", re.compile("|".join(_QUESTIONS))),
        ("statement", re.compile("|".join(_STATEMENTS))),
        ("request", re.compile("|".join(_WISHES))),
    )


def find_idiom(words: str) -> Mood | None:
    """The mood of an idiom among a sentence's lower-case words, each followed by a space."""
    idioms = _idioms()[:1] if words.endswith("? ") else _idioms()
    return next((mood for mood, pattern in idioms if pattern.search(words)), None)
