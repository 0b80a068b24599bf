"""Re-runs in free text: a verb of running again, aimed at CI, that is done or asked for."""

from __future__ import annotations

import re

from flakymine.extract.reruns.gate import has_cue
from flakymine.extract.reruns.idioms import find_idiom
from flakymine.extract.reruns.mood import Phrase, mood_of
from flakymine.extract.reruns.rerun import Rerun
from flakymine.extract.reruns.setting import read_setting
from flakymine.extract.reruns.targets import PLAUSIBLE, confidence_in_target

MAX_PROSE = 3000
"""Longer prose is read this far from its start and from its end, where such remarks stand."""

_VERB = re.compile(
    r"""
    (?<![\w/.=-]) (?:
      (?P<rerun> re[-\ ]?(?:run(?:n?ing|ned)?|ran|trigg?er(?:r?ed|r?ing)?|kick(?:ed|ing)?)
               | re-?(?:(?:en)?queu|spin)(?:e|ed|e?ing|ning)? | re-?tr(?:y|ied|ying) )
    | (?P<restart> re-?(?:start|launch)(?:ed|ing)?
               | (?:kick|pok|nudg|bounc)(?:e|ed|ing)?
                 (?!\ (?:off?|in|out|at|around)\b|\ (?:it|this)\ (?:to\ the|down|along|out)\b) )
    | (?P<repeat> re-?(?:play|peat|fresh)(?:ed|ing)? | re-?(?:initiat|issu)(?:e|ed|ing)
               | re-?d(?:o|id|oing) | prod(?:ded|ding)? | bump(?:ed|ing)(?=\ (?:the\ )?ci\b) )
    | (?P<redo> re-?(?:test|check|build)(?:ed|ing)? | re-?built | reset(?:ting)?
               | (?:re-?schedul|re-?execut|resum)(?:e|ed|ing) )
    | (?P<resend> re-?(?:submit|upload|attach|post)(?:t?ed|t?ing)? )
    | (?P<start> run(?:ning)? | ran | (?:trigger|start|launch|submit)(?:t?ed|t?ing)?
               | kick(?:ed|ing)?\ (?:off?|out) | (?:queu|schedul)(?:e|ed|e?ing) | tr(?:y|ied|ying)
               | fir(?:e|ed|ing)\ (?:off|up) | sp(?:in|un|inning)\ up | going\ for
               | ask(?:ed|ing)(?=(?:\ \w+)?\ for\ (?:another|a\ second|one\ more)\ )
               | set(?:ting)?(?=(?:\ \w+){1,4}\ (?:going|off|running)\ again)
               | sen(?:d|t|ding)(?=(?:\ \w+){1,3}\ a?round\ )
               | giv(?:e|ing) | gave | ha(?:ve|ving)(?=\ another\ )
               | request(?:ed|ing) | doing | forc(?:e|ed|ing)(?![-\ ]push) )
    | (?P<change> (?:force[-\ ]?|re-?)?push(?:ed|ing)? | (?:rebas|clos|merg)(?:e|ed|ing)
               | made | did | (?:toggl|cycl)(?:e|ed|ing) | touch(?:ed|ing)
               | re-?(?:add|appli|apply|approv)(?:ed|ing)
               | (?:re-?open|amend|add|bump|upload|attach)(?:ed|ing)?
               | (?:empty|no-?op|dummy)\ commit )
    ) (?![\w=-]|\.\w|\(\))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_WORDS = re.compile(
    r"`[^`\n]*`|\{\{[^{}\n]*\}\}|\[~[\w.@-]+\]|https?://[^\s)\]]*|\"[^\"\n]*\"|“[^“”\n]*”"
)
_IN_CHINESE_OR_JAPANESE = re.compile(
    r"(?<![不要用需])(?:重新(?:跑|触发|运行)|重跑|再跑)(?:一下|一次|了)? ?(?:ci|流水线)"
    r"|ci ?を?再実行",
    re.IGNORECASE,
)
_PRESSES = re.compile(r"\b(?:hit|click\w*|press\w*)(?: on)?(?: the)? $", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\w))+[.!?]?")
_LIST_ITEM = re.compile(r"^ {0,8}(?:[-*+]|\d+[.)]) .*", re.MULTILINE)
_WORD = re.compile(r"[\w#@](?:[\w'#@/+.-]*\w)?|[,;:?()—–]|(?<= )-+(?= )")
_REACH = 200
"""How many characters on either side of a verb bear on it."""
_BRIEF_WORDS = 12


def find_phrase(prose: str, *, on_pull: bool) -> Rerun | None:
    """The surest statement of a re-run or request for one."""
    if len(prose) > 2 * MAX_PROSE:
        prose = f"{prose[:MAX_PROSE]}\n{prose[-MAX_PROSE:]}"
    # Blanking keeps the offsets, so that evidence can be cut from the text as written.
    masked = _NOT_WORDS.sub(_blank, prose).replace("’", "'")
    is_brief = len(masked.split(maxsplit=_BRIEF_WORDS)) <= _BRIEF_WORDS
    found: list[Rerun | None] = []
    if is_brief and on_pull and (foreign := _IN_CHINESE_OR_JAPANESE.search(masked)):
        found.append(Rerun("rerun.request", foreign[0], PLAUSIBLE))
    for sentence in _SENTENCE.finditer(masked):
        if has_cue(sentence[0].lower()):
            found += (
                _read_verb(verb, sentence, prose, on_pull=on_pull, is_brief=is_brief)
                for verb in _VERB.finditer(masked, *sentence.span())
            )
            found.append(_read_idiom(sentence, prose, on_pull=on_pull, is_brief=is_brief))
    return max(filter(None, found), key=lambda rerun: rerun.confidence, default=None)


def _blank(match: re.Match[str]) -> str:
    """A link or a Jira mention vanishes, and code or a quotation becomes one meaningless word.

    The quoted name of a button stays.
    """
    if _PRESSES.search(match.string, max(0, match.start() - 20), match.start()):
        return match[0]
    return (" " if match[0].startswith(("http", "[~")) else "_") * len(match[0])


def _read_verb(
    verb: re.Match[str], sentence: re.Match[str], prose: str, *, on_pull: bool, is_brief: bool
) -> Rerun | None:
    masked = verb.string
    near_start, near_end = max(0, verb.start() - _REACH), verb.end() + _REACH
    start, end = max(sentence.start(), near_start), min(sentence.end(), near_end)
    phrase = Phrase(
        before=_words(masked[start : verb.start()]),
        verb=verb[0].lower(),
        after=_words(masked[verb.end() : end]),
        kind=str(verb.lastgroup),
    )
    mood = mood_of(phrase)
    if mood is None:
        return None
    # An order in a list is a step of instructions or a line of a change log.
    line_start = masked.rfind("\n", 0, verb.start()) + 1
    if mood == "request" and _LIST_ITEM.match(masked, line_start, verb.end()):
        return None
    setting = read_setting(prose[near_start:near_end], on_pull=on_pull, is_brief=is_brief)
    confidence = confidence_in_target(phrase, mood, setting)
    if confidence is None:
        return None
    return Rerun(f"rerun.{mood}", prose[start:end].strip(), confidence, started=mood == "statement")


def _read_idiom(
    sentence: re.Match[str], prose: str, *, on_pull: bool, is_brief: bool
) -> Rerun | None:
    start, end = sentence.span()
    mood = find_idiom(_words(sentence[0])) if end - start <= _REACH else None
    if mood is None:
        return None
    nearby = prose[max(0, start - _REACH) : end + _REACH]
    setting = read_setting(nearby, on_pull=on_pull, is_brief=is_brief)
    if not (setting.about_ci or setting.awaits_checks):
        return None
    return Rerun(f"rerun.{mood}", prose[start:end].strip(), PLAUSIBLE, started=mood == "statement")


def _words(text: str) -> str:
    return "".join(f"{word} " for word in _WORD.findall(text.lower()))
