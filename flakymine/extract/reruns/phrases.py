"""Re-runs in free text: a verb of running again, aimed at CI, that is done or asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from flakymine.extract.cues import Cue, Marks, add_marks
from flakymine.extract.patterns import PatternSet
from flakymine.extract.reruns import wordings
from flakymine.extract.reruns.commands import Rerun
from flakymine.extract.spans import both_ends

MAX_PROSE = 3000
"""Longer prose is read this far from its start and from its end, where such remarks stand."""

_REACH = 200
"""How many characters on either side of a verb bear on it."""
_BRIEF_WORDS = 12
_HOLDS = Cue("", "")

_GATE = PatternSet(*wordings.GATE)
_VERBS = "|".join(f"(?P<{kind}>{verbs})" for kind, verbs in wordings.VERBS.items())
_VERB = re.compile(rf"\b(?<![/.=-])(?:{_VERBS})(?![\w=-]|\.\w|\(\))", re.IGNORECASE)
_OBJECT, _SUBJECT = re.compile(wordings.OBJECT), re.compile(wordings.SUBJECT)
_FOREIGN = re.compile(wordings.FOREIGN, re.IGNORECASE)

_NOT_WORDS = re.compile(
    r"`[^`\n]*`|\{\{[^{}\n]*\}\}|\[~[\w.@-]+\]|https?://[^\s)\]]*[^\s)\].,]|\"[^\"\n]*\"|“[^“”\n]*”"
)
_PRESSES = re.compile(r"\b(?:hit|click\w*|press\w*)(?: on)?(?: the)? $", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^.!?\n]+|[.!?](?=\w))+[.!?]?")
_LIST_ITEM = re.compile(r" {0,8}(?:[-*+]|\d+[.)]) ")
_WORD = re.compile(r"[\w#@](?:[\w'#@/+.-]*\w)?|[,;:?()—–]|(?<= )-+(?= )")
# In "it did not pass and I restarted it" the denial ends where the new subject begins.
_UP_TO_CLAUSE = re.compile(
    r".*(?:(?:^| )(?:[,;:()—–]|-+|but|so|because|since|though|although|hence) "
    r"|\b(?:and|which) (?=(?:i|we)\b)| (?=(?:can|could|would) you please))"
)
_POLITE_IF = re.compile(
    r"\bif you (?:don't|do not) mind |\bwhy not |\b(?:if|when) you (?:get|have) (?:a|the|some) \w+ "
    r"|\bif (?=(?:you|some\w+|any\w+|an? \w+) (?:could|can|would)\b)"
)
_CONDITION = re.compile(
    r"(?:\S+ )?(?:if|when|whenever|once|unless|in case|in order to) |to \w|i(?: will|'ll) "
)


class _Table:
    """Named patterns, whose names become marks."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._names, self._patterns = list(patterns), PatternSet(*patterns.values())

    def marks(self, text: str) -> Marks:
        return {self._names[at]: _HOLDS for at in self._patterns.search(text)}


_OF_VERB, _BEFORE, _AFTER, _TARGET, _NEARBY = map(
    _Table, (wordings.OF_VERB, wordings.BEFORE, wordings.AFTER, wordings.TARGET, wordings.NEARBY)
)


def find_phrase(prose: str, *, on_pull: bool) -> Rerun | None:
    """The surest statement of a re-run or request for one."""
    prose = both_ends(prose, 2 * MAX_PROSE)
    if not _GATE.search(prose.lower()):
        return None
    # Blanking keeps the offsets, so that evidence can be cut from the text as written.
    masked = _NOT_WORDS.sub(_blank, prose).replace("’", "'")
    is_brief = len(masked.split(maxsplit=_BRIEF_WORDS)) <= _BRIEF_WORDS
    if is_brief and on_pull and (foreign := _FOREIGN.search(masked)):
        return Rerun("rerun.request", foreign[0], wordings.CONFIDENCE[wordings.PLAUSIBLE])
    setting = _holding(pull=on_pull, brief=is_brief)
    found = (
        rerun
        for sentence in _SENTENCE.finditer(masked)
        if _GATE.search(sentence[0].lower())
        for verb in _VERB.finditer(masked, *sentence.span())
        for rerun in _judge(verb, sentence, prose, setting)
    )
    return max(found, key=lambda rerun: rerun.confidence, default=None)


def _blank(match: re.Match[str]) -> str:
    """A link or a Jira mention vanishes, and code or a quotation becomes one meaningless word.

    The quoted name of a button stays.
    """
    if _PRESSES.search(match.string, max(0, match.start() - 20), match.start()):
        return match[0]
    return (" " if match[0].startswith(("http", "[~")) else "_") * len(match[0])


def _judge(
    verb: re.Match[str], sentence: re.Match[str], prose: str, setting: Marks
) -> Iterator[Rerun]:
    masked = verb.string
    near_start, near_end = max(0, verb.start() - _REACH), verb.end() + _REACH
    start, end = max(sentence.start(), near_start), min(sentence.end(), near_end)
    before = _POLITE_IF.sub("", _words(masked[start : verb.start()]))
    clause, after = _UP_TO_CLAUSE.sub("", before, 1), _words(masked[verb.end() : end])
    marks = setting | _OF_VERB.marks(verb[0].lower()) | _BEFORE.marks(clause) | _AFTER.marks(after)
    # An order in a list is a step of instructions or a line of a change log.
    line = masked.rfind("\n", near_start, verb.start()) + 1
    is_step = "personal" not in marks and _LIST_ITEM.match(masked, line)
    marks |= _holding(
        **{str(verb.lastgroup): True}, conditional=is_step or _CONDITION.match(before)
    )
    add_marks(marks, wordings.MOOD_RULES)
    if marks.keys().isdisjoint(("statement", "request", "intent")):
        return
    target = _target(clause, after, marks)
    if target is None:
        return
    marks |= _TARGET.marks(target) | _NEARBY.marks(prose[near_start:near_end].lower())
    add_marks(marks, wordings.TARGET_RULES)
    if verdict := next((rule.mark for rule in wordings.VERDICTS if rule.match(marks)), None):
        started = "statement" in marks
        yield Rerun(
            "rerun.statement" if started else "rerun.request",
            prose[start:end].strip(),
            wordings.CONFIDENCE[verdict],
            started=started,
        )


def _target(clause: str, after: str, marks: Marks) -> str | None:
    """What the verb acts on, or "" if that goes unsaid. None if the act is someone else's."""
    match = _OBJECT.match(after)
    acted_on = match[1] if match else ""
    if "past" in marks and "passive" in marks:
        # "The agent restarted the job", "the job restarted twice".
        is_terse = "been " in clause or not re.match(r"(?!by hand|manually|now|again)\w", after)
        if acted_on or not is_terse:
            return None
    if subject := _SUBJECT.match(clause):
        return subject[subject.lastindex or 0]
    return "" if "under_way" in marks or "wished" in marks else acted_on


def _holding(**holds: object) -> Marks:
    return {name: _HOLDS for name, it in holds.items() if it}


def _words(text: str) -> str:
    return " ".join((*_WORD.findall(text.lower()), ""))
