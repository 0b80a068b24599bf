"""Finding the words that a verb of running again acts on."""

from __future__ import annotations

import re

from flakymine.extract.reruns.mood import Phrase, is_authors_own
from flakymine.extract.reruns.setting import PLATFORM, SYSTEM, UNIT, Setting

_OBJECT = re.compile(
    r"(?:off |up )?((?:(?!(?:to|for|and|or|but|so|as|on|in|at|with|without|by|after|before|since|"
    r"because|if|when|which|until|from|using|again|now|here|there|please|pls|once|twice|just|too|"
    r"instead|a (?:second|third) time|going|over|a?round(?! of)|running again|off again|\w+ times|"
    r"then|anyway|manually|repeatedly|several|got|did|didn't|has|hasn't|fixed|worked|helped|made|"
    r"seems|seemed|solved|cleared|that (?:failed|timed)|a (?:few|couple)|one more time)\b(?!-))"
    r"[^\s,;:?()—–-]\S* ){0,7})"
)
NAMES_CI = re.compile(
    rf"\b{SYSTEM}\b(?!.*\b(?:server|master|agent|node|machine|instance|service|cache|config)s? $)"
)
_AGAIN = re.compile(
    r"(?:[^\s,;:]+ ){0,5}?"
    r"(?:again|one more time|once more|a (?:second|third) time|over(?= (?:$|[,;:]))) "
)
_ANOTHER = re.compile(
    rf"(?P<whom>(?:it|this|you|{SYSTEM}) |(?:the|that|those) (?:\S+ ){{1,3}}?)?(?:for )?(?:an? )?"
    r"(?:another|one more|new|fresh|second|third) "
    rf"(?P<what>(?:(?:{SYSTEM}|{PLATFORM}|{UNIT}|tests?|full|round of) ){{1,3}}|"
    r"(?:go|try|spin|round|shot|kick|one) )"
)


def target_of(phrase: Phrase, setting: Setting) -> str | None:
    """What is run again, or "" if that goes unsaid. None if the author runs nothing again."""
    return _target_of_start(phrase, setting) if phrase.kind == "start" else _target(phrase)


def _target(phrase: Phrase) -> str | None:
    """What the verb acts on: its object, or its subject as in "job restarted"."""
    clause = re.split(r"[,;:(—–] |- ", phrase.before)[-1]
    subject = re.match(r"(.*?)\b(?:needs? |should |(?:has|have) been |is being |is now )", clause)
    if subject and not re.search(r"\b(?:i|we|you|some\w+) (?:\w+ )?$", subject[1]):
        named = re.sub(
            r".*\b(?:think|like|guess|so|but) |\b(?:just|probably|only) ", "", subject[1]
        )
        if named and not re.search(r"\bneeds? (?:some\w+ )?to $", clause):
            return named
    if phrase.form == "past" and not is_authors_own(phrase):
        # With an object of its own the verb is someone else's act: "the agent restarted the job".
        passive = re.sub(r"\b(?:can|could|be|get|please) ", "", clause)
        is_terse = re.search(r"\b(?:been|be|get|being) ", clause) or not re.match(
            r"(?!by hand|manually|now|again)\w", phrase.after
        )
        return passive if is_terse and not _object(phrase.after) else None
    if given := re.search(r"\b(?:give|gave|giving) ((?:\S+ ){1,4})an? $", clause):
        return given[1]
    if noun := re.search(rf"\b(?:{SYSTEM}(?: to)?|{UNIT}) $", clause):
        return noun[0]
    is_noun = re.search(r"\b(?:hit|press|click|an?|another|the) $", clause)
    after = re.sub(r"^(?:button )?(?:(?:on|of|for) )?" if is_noun else "^again ", "", phrase.after)
    return _object(after)


def _target_of_start(phrase: Phrase, setting: Setting) -> str | None:
    """A plain start is a first run unless it is said to be one more, or answers bad luck."""
    if phrase.form == "past" and not is_authors_own(phrase):
        return None
    run_as_noun = _ANOTHER.search(f"{phrase.before}run ") if phrase.verb == "run" else None
    if run_as_noun and re.fullmatch(r"(?:, )?(?:please |pls )?(?:\? )?", phrase.after):
        return run_as_noun["what"]
    if another := _ANOTHER.match(phrase.after):
        names_run = re.match(r"go|try|spin|round $|shot|kick|one", another["what"]) is None
        if "new job" in another[0] and not setting.about_ci:
            return None
        told = re.search(rf"\b({SYSTEM} )to $", phrase.before)
        return another["what"] if names_run else another["whom"] or (told[1] if told else "")
    # "Running in CI again" tells of a test that is back.
    is_state = phrase.verb == "running" and phrase.after.startswith(("in ", "on "))
    if is_state or phrase.verb.startswith(("g", "doing", "hav", "request")):
        return None
    answers_luck = setting.blames_chance and phrase.verb.startswith(("trigger", "kick"))
    if answers_luck and NAMES_CI.search(_object(phrase.after)):
        return _object(phrase.after)
    return _target(phrase) if _AGAIN.match(phrase.after) else None


def _object(after: str) -> str:
    return match[1] if (match := _OBJECT.match(after)) else ""
