"""Whether a verb reports an act or asks for one, as against denying, promising or explaining it."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from flakymine.extract.reruns.setting import SYSTEM

Mood = Literal["statement", "request"]


class Phrase(NamedTuple):
    """A verb amid its sentence, whose lower-case words and pauses are each followed by a space."""

    before: str
    verb: str
    after: str
    kind: str
    """The family of the verb, as `phrases` names it."""

    @property
    def form(self) -> Literal["base", "past", "gerund"]:
        verb = re.sub(" (?:off?|out|up|for)$", "", self.verb)
        if (
            verb.endswith(("ed", "ran", "built", "gave", "made", "did", "spun", "sent", "commit"))
            or verb == "set"
        ):
            return "past"
        return "gerund" if verb.endswith("ing") else "base"


_ADVERBS = (
    r"(?:(?:just|also|already|now|manually|simply|then|still|therefore|thus|finally|quickly|"
    r"please|pls|plz|kindly|maybe|perhaps|probably|only|even|ok|okay|anyway|yes|yeah|again|first|"
    r"actually|anyways|definitely|went ahead and|gone ahead and|go ahead and|[@#]\S+) ){0,6}"
)
_PAUSE = re.compile(r"(?:^| )(?:[,;:()—–]|-+|but|so|because|since|though|although|hence)(?= )")
_DENIAL = re.compile(
    r"\b(?:not|never|cannot|unable|without|no(?![-\w])|nobody|stop|avoid|instead of|rather than|"
    r"forgot|dont|cant)\b|n't\b"
)
_NOT_NOW = re.compile(
    r"\b(?:how|why|way to|whether|if|unless|whenever|until|before|always|usually|often|normally|"
    r"sometimes|constantly|every|each time|keeps?|automatically|who(?! can)|thanks? (?:you )?for|"
    r"(?:should|shall|do) (?:i|we))\b"
)
_POLITE_IF = re.compile(
    r"\bif you (?:don't|do not) mind|\bbe so kind as to "
    r"|\bif (?=(?:you|some\w+|any\w+|an? \w+) (?:could|can|would)\b)|\bwhy not\b|"
    r"\b(?:if|when) you (?:get|have) (?:a|the|some) \w+"
)
_CONDITION = re.compile(rf"{_ADVERBS}(?:if|when|whenever|once|unless|in case|to \w+|in order to)\b")
_PROMISE = re.compile(r"\b(?:will(?! you| some)|going to|gonna|plan(?:ning)? to|about to)\b|'ll\b")
_LATER = re.compile(r"\b(?:later|tomorrow|tonight|once(?! more| again)|when|as soon as|after)\b")
_HABIT = re.compile(r"\b(?:every|each|all the time|automatically|by default|daily|whenever)\b")

_AUTHOR_DID = re.compile(
    rf"(?:^(?:have )?|\b(?:(?:i|we)(?:'ve| have| had)?|ive|and|then) ){_ADVERBS}(?:have )?$"
)
# Before these words a base form is a participle, or the name of the button that was pressed.
_ALREADY_DONE = re.compile(
    rf"(?:^have|^i|\b(?:i|we)(?:'ve| have| just| did)) {_ADVERBS}$|"
    rf"(?:^|\b(?:i|i've|and) ){_ADVERBS}(?:gave(?: \S+){{1,4}}|hit|clicked|pressed|smashed|did|"
    r"requested|requesting|ask(?:ed|ing) for|forcing|triggering|"
    r"triggered|forced|started|kicked off|queued) (?:on )?(?:an? |the |another )?(?:ci |full )?$"
)
_IS_CUSTOM = re.compile(r"\b(?:when|whenever|if) .* i $")
_SUBJECT_WAS = re.compile(
    rf"(?:(?!(?:was|were|got|gets|is|are|be|when|once) )\S+ ){{1,4}}?"
    rf"(?:(?:has|have) been |is being |is now )?{_ADVERBS}$"
)
_AUTHOR_IS = re.compile(
    rf"\b(?:i'm|im|am|we're|we are|tried|after|ended up|liberty of) {_ADVERBS}(?:\S+ and )?$"
)
_OPENS_CLAUSE = re.compile(rf"(?:^|\band ){_ADVERBS}$")
_ASKS_FOR_DOING = re.compile(
    rf"\b(?:mind|try|worth|needs?|suggest|(?:how|what) about|help (?:with|in)) {_ADVERBS}$"
)
# What follows a gerund that is the subject of a general claim, not of something that happened.
_CLAIM = re.compile(
    r"(?:(?!(?:to|as|and|if|in|that|which|since|because) )\w\S* ){0,6}?"
    r"(?:is|isn't|will|won't|would|wouldn't|should|shouldn't|may|might|could|can|does|doesn't|"
    r"helps|works|fixes|makes|takes|costs|causes|results|gives|requires|usually|"
    r"seems(?! to have))\b"
)
_AUTHOR_DOES = re.compile(
    r"\b(?:let me|lemme|had to|decided to|managed to|(?:told|asked|telling|asking|got) \w+ to"
    r"|^trying to) "
    rf"{_ADVERBS}(?:try (?:to|and) )?(?:\S+ and )?$"
)
_ANYONE = r"(?:you|u|we|some\w+|any\w+|one of \w+(?: \w+)?|an? \w+|@\S+)"
_ASKING = "|".join(
    (
        r"please|pls|plz|let's|lets|let us|mind(?: to)?|time to|^need to|is it possible to",
        r"needs? some\w+ to|any\w+ (?:\w+ )?who can|(?:can|could) i(?= get| have)"
        r"|^(?:another|one more)(?: \w+)?",
        rf"(?:can|could|would|will) {_ANYONE}(?: with(?: \S+){{1,4}}?)?(?: be able to)?",
        rf"{_ANYONE} (?:could|should|(?:may |might |probably |just )*(?:need|want)s? to)",
        rf"(?:is|are) {_ANYONE} able to|{_ANYONE} with(?: \S+){{1,3}} (?:wants?|able) to",
        r"appreciate an?(?: \w+)?|(?:you|we) (?:may|might|probably|just) have to|feel free to",
        rf"any chance (?:of an?(?: \w+)?|{_ANYONE} (?:can|could))|(?:ping|cc) \S+ for an?(?: \w+)?",
        rf"(?:tell|ask|get) (?:{SYSTEM}|some\w+) to",
        r"needs? (?:an?|another|one more)(?: \w+)?|needs|worth an?",
    )
)
_BUTTON = (
    r"(?:(?:hit|press|click|do|get|have|give(?: \S+){1,3}|make|trigger|force) "
    r"(?:on )?(?:\w+ ){0,2})?"
)
_ASKS = re.compile(
    rf"(?:^|\b(?:{_ASKING}) ){_ADVERBS}(?:(?:try|help)(?: me)? (?:to |and )?)?"
    rf"(?:\S+ and )?{_BUTTON}$"
)
_NOT_ALLOWED = re.compile(
    r"\b(?:can't|cannot|unable to|(?:permissions?|rights|access) (?:to|for)) $"
)
_ASKS_ANOTHER = re.compile(rf"\b(?:can|could|would) {_ANYONE} |\bmind\b")
_NEEDS_DOING = re.compile(
    r"\b(?:needs? to|has to|(?<=job )should|(?<=build )should|(?<=ci )should"
    rf"|(?:can|could)(?: \S+){{1,4}}) (?:be|get) {_ADVERBS}$"
)


def mood_of(phrase: Phrase) -> Mood | None:
    """None if the act is neither done nor asked for."""
    clause = _clause(phrase)
    rest_of_clause = _PAUSE.split(phrase.after)[0]
    if _NOT_ALLOWED.search(clause) and _ASKS_ANOTHER.search(phrase.after):
        return "request"
    is_habit = phrase.form != "past" and _HABIT.search(rest_of_clause)
    if is_habit or _DENIAL.search(clause) or _NOT_NOW.search(clause):
        return None
    if _PROMISE.search(clause):
        return "statement" if re.search(r"\bnow\b", clause + rest_of_clause) else None
    if _NEEDS_DOING.search(clause):
        return "request"
    if phrase.form == "past":
        return "statement" if _AUTHOR_DID.search(clause) or _SUBJECT_WAS.match(clause) else None
    if phrase.form == "gerund":
        return _mood_of_gerund(clause, phrase.after)
    if _ALREADY_DONE.search(clause) and not _IS_CUSTOM.search(phrase.before):
        return "statement"
    if _AUTHOR_DOES.search(clause):
        return None if "let" in clause and _LATER.search(rest_of_clause) else "statement"
    is_advice = _CONDITION.match(_POLITE_IF.sub("", phrase.before))
    return "request" if _ASKS.search(clause) and not is_advice else None


def is_authors_own(phrase: Phrase) -> bool:
    """Whether a past verb's subject is the author, not the words before it."""
    return _AUTHOR_DID.search(_clause(phrase)) is not None


def _clause(phrase: Phrase) -> str:
    """The words of the verb's own clause that come before it."""
    clause = _PAUSE.split(_POLITE_IF.sub("", phrase.before))[-1].lstrip()
    # In "it did not pass and I restarted it" the denial ends where the new subject begins.
    return re.sub(r".*\b(?:and|which) (?=(?:i|we)\b)", "", clause)


def _mood_of_gerund(clause: str, after: str) -> Mood | None:
    if _ASKS_FOR_DOING.search(clause):
        return "request"
    is_under_way = _OPENS_CLAUSE.search(clause) and not _CLAIM.match(after)
    return "statement" if is_under_way or _AUTHOR_IS.search(clause) else None
