"""What a title sets out to do: fix, skip, turn back on, debug, add or remove."""

from __future__ import annotations

import re
from typing import Literal

from flakymine.extract import vocabulary as v
from flakymine.extract.grammar import GATE
from flakymine.extract.sentences import Sentence
from flakymine.testnames import Mention

Intent = Literal["fix", "skip", "unskip", "debug", "add", "remove"]

_FOR_FLAKES = (
    r"quarantin(?:e[sd]?|ing)|sickbay(?:s|ed|ing)?|mut(?:e[sd]?|ing)|awaitsfix|activeissue|badapple"
)
_NOT_BLOCKING = r"(?:non-?(?:blocking|voting|fatal)|optional|opt-in|allowed[- ]to[- ]fail)"
_UNSKIP = v.words(
    rf"(?:un|de)-?(?:skip\w*|ignor\w+|disabl\w+|exclud\w+|mark\w*|{_FOR_FLAKES})",
    r"re-? ?(?:enabl|activat)(?:e[sd]?|ing)|enabl(?:e[sd]?|ing)(?! ?=)|restor(?:e[sd]?|ing)"
    r"|bring back|reinstat\w+|re-?add|resurrect|revive|un-?xit|un-?x?fail|un-?fixme|un-?pend"
    r"|uncomment",
    rf"(?:turn|switch|add|put|bring|let|mov|wak)\w*{v.gap(4)}back(?: on)?|resume running"
    rf"|stop (?:skipping|ignoring|excluding|muting)|return\w*{v.gap(3)}to {GATE}"
    r"|lift\w* (?:the )?quarantine",
    rf"(?:remov|drop|delet)\w+{v.gap(3)}(?:@?(?:skip|ignore|disabled|xfail|quarantine|awaitsfix"
    r"|activeissue|sickbay)\w*|flaky (?:designation|status|mark\w*|tag))",
    rf"giv\w+{v.gap(4)}(?:another|a second) (?:chance|go|try)"
    rf"|mak\w+{v.gap(4)}(?:blocking|required|voting) again",
    rf"out of quarantine|^run{v.gap(5)}again|let{v.gap(6)}run again"
    rf"|(?:remov|drop)\w+{v.gap(4)}from (?:the )?(?:flake?y|skip|exclu\w+|quarantine|deny|black)",
)
_SKIP = v.words(
    rf"skip(?:s|ped|ping)?|disabl(?:e[sd]?|ing)|@?ignor(?:e[sd]?|ing)|{_FOR_FLAKES}|fixme|xfail\w*",
    rf"(?:keep|leave){v.gap(4)}out of {GATE}|no more{v.gap(2)}in {GATE}|restrict(?= \S+ \S+ to)"
    r"|(?:stop|don't|do not) (?:gat\w+|block\w* \w+) on|problem-?list|demote|pause(?= the| test)",
    r"exclud(?:e[sd]?|ing)|deactivat\w+|(?:black|deny|block)list\w*|comment(?:s|ed|ing)? out",
    r"xit|xdescribe|disabled_|omit|park|shelve|bench|sideline|silence|suppress|bypass|suspend"
    r"|deselect|filter out|banish|relegate"
    rf"|mak\w+{v.gap(3)}a no-?op|(?:don't|do not) let{v.gap(4)}(?:fail|block|break) {GATE}"
    rf"|tak\w+{v.gap(4)}offline|opt{v.gap(4)}out|stop{v.gap(3)}from (?:blocking|gating|running)"
    rf"|put{v.gap(4)}on (?:ice|hold)|(?:hid|gat|put|mov)\w+{v.gap(5)}behind|(?:only|just) run"
    rf"|(?:allow|let){v.gap(5)}(?:to )?fail(?! (?:fast|early|with))|mak\w+{v.gap(5)}{_NOT_BLOCKING}"
    rf"|(?:remov|drop|tak|pull|mov)\w*{v.gap(4)}(?:from|out of) (?:the )?"
    r"(?:ci|pr|pre-?\w+|(?:\w+ )?(?:gate|matrix)|required|blocking)",
    r"temporarily (?:remov|drop)\w*|(?:remov|drop)\w*(?= (?:the )?flake?y (?:\S+ )?(?:job|leg))",
    rf"mov\w+{v.gap(4)}to (?:the |a )?(?:{_NOT_BLOCKING}|manual|nightly|post-?submit)",
    rf"(?:turn|switch|gat)\w*{v.gap(4)}off|(?:do not|don't|stop|no longer) run(?:ning)?",
)
# A marker that is spelt as code, or a list of skips, can only be about a test.
_MARKER = (
    rf"(?:(?=[`@#\[:]|\w+\.\w|disabled_|xit\b|xfail){v.SKIP_MARKER}"
    rf"|{v.SKIP_MARKER} (?:marker|annotation|attribute|tag|prefix|decorator)s?)"
)
_REMOVES_MARKER = v.words(
    rf"(?:remov|drop|delet|lift|strip|tak)\w*(?: \w+){{0,2}} {_MARKER}",
    r"(?:remov|drop)\w* (?:\w+ )?(?:awaitsfix|activeissue|badapple)",
    r"(?:remov|drop)\w* (?:the )?(?:skip|ignore) (?:from|on)|so (?:that )?it runs again",
    rf"(?:remov|drop|delet|tak|mov)\w*{v.gap(4)}(?:from|off|out of) (?:the )?{v.SKIP_LIST}",
)
_ADDS_MARKER = v.words(
    rf"(?:add|put|appl|slap|us)\w*(?: an?| the)? {_MARKER}",
    r"enabled ?= ?false(?= (?:on|for) )",
    rf"(?:mark|tag|annotat|guard|wrap|decorat)\w*{v.gap(5)}(?:as|with|in) "
    rf"(?:{_MARKER}|skip_?(?:if|unless))",
    rf"(?:add|put|mov)\w*{v.gap(4)}(?:(?:in|on)?to|in|on) (?:the )?{v.SKIP_LIST}",
)
_MARK_FLAKY = v.words(
    rf"(?:mark|flag|tag|label|set|annotat)(?:e|s|ed|ing)?{v.gap(8)}as "
    r"[\[`@]?(?:flake?y|unstable|pending|manual|skipped)",
    rf"mark(?:s|ed|ing)?{v.gap(8)}(?:flake?y|pending$|{v.CODED_SKIP_MARKER}$)"
    rf"|set{v.gap(3)}to flake?y"
    rf"|(?:mov|add)(?:e|s|es|ed|ing)?{v.gap(8)}(?:in)?to "
    r"(?:the )?(?:flake?y(?: tests?)? (?:list|suite|group|category)|quarantine)",
)
MEANS_FLAKY = re.compile(rf"{_FOR_FLAKES}|un-?skip")
UNTIL_STEADY = v.words(rf"(?:until|till){v.gap(4)}(?:reliable|stable|stabili[sz]ed|deterministic)")
"""A skip that waits for the test to be steady is for flakiness."""
_DEBUG = v.words(
    r"debug(?:ging)?|investigat\w+|diagnos\w+|repro(?:duc\w+)?|poke|measur\w+|troubleshoot\w*",
    rf"(?:add|more|extra|improve|better|print|dump|enable|increase)\w*{v.gap(2)}"
    r"(?:log(?:s|ging)?|output|diagnostics|verbosity)",
    rf"(?:print|dump|log|capture|upload|collect)\w*{v.gap(5)}(?:when|if|on){v.gap(5)}(?:fail\w*"
    r"|times? out|hangs?|flakes)",
    r"do not merge|don't merge|dnm",
)
_ADD = re.compile(
    r"(?:\[[^\]]{1,30}\] ?|[\w(), -]{1,30}: )*(?:add|introduce|implement|create)\w* .*"
    r"(?:tests?|coverage)\b"
)
_REMOVE_VERB = v.words(r"(?:remov|delet|drop)\w*(?: the)?(?: obsolete| redundant)?(?: test)?")
_REMOVE = v.words(r"(?:remov|delet|drop)\w* (?:(?:a|the|some|one|two) )?flake?y")
# What a skip acts on follows it closely; "disable the REST port" skips no test.
_SKIPPED_THING = re.compile(rf"{v.gap(4)}(?:{v.TESTS_OR_CI.pattern}|{v.FLAKY.pattern}|it\b|them\b)")
_ONLY_OF_TESTS = re.compile(
    r"un-?(?:skip|ignor|quarantin)|xfail|xit|xdescribe|(?:turn|switch|gat)\w* `.*off|sickbay"
    r"|awaitsfix|(?:add )?activeissue"
    r"|stop (?:skipp|ignor)|lift\w* (?:the )?quarantine"
)
_SWITCHES_A_PART = re.compile(
    r"(?:turn|switch|stop|tak|put|mov|mak|keep|leav)\w* (?:\S+ ){1,4}"
    r"(?:off|back(?: on)?|from \w+ing|offline|on hold|behind \S+|optional|non-?\w+) "
    r"(?:in|for|during) "
)
# A verb in two parts holds its object between them: "make the upload optional".
_HAS_OWN_OBJECT = re.compile(r"\w+ (?:the|an?) (?!.*(?:skip|ignor|disabl|xfail|quarantin|mark))")
_IDENTIFIER = re.compile(
    r" \w+ from (?:the )?(?:ci|nightly|suite)\b"
    r"| (?:`[^`]+`|\w+[_.:#]+\w\S*)(?:$|(?<=,) | (?:on|for now|until|due|again|under|temporarily"
    r"|(?:in|from|to) (?:the )?(?:\w+ )?(?:ci|suite|matrix))\b| \(#)"
)
_TOGGLES: tuple[tuple[Intent, re.Pattern[str], re.Pattern[str]], ...] = (
    ("unskip", _REMOVES_MARKER, _UNSKIP),
    ("skip", _ADDS_MARKER, _SKIP),
)
_PREPOSITION = v.words(r"in|for|during|from|when|while|to|inside|after|before|between")


def find_intent(sentence: Sentence, tests: tuple[Mention, ...]) -> tuple[Intent | None, str]:
    lowered = sentence.lowered
    fix = v.FIXES.search(lowered)
    for intent, of_marker, verbs in _TOGGLES:
        if marker := sentence.search(of_marker):
            return intent, sentence.quote(marker)
        for match in verbs.finditer(lowered) if sentence.search(verbs) else ():
            if acts_on_test(match, tests) and not sentence.is_negated(match):
                return intent, sentence.quote(match)
    if (mark := _MARK_FLAKY.search(lowered)) and not fix:
        # pytest's `flaky` marker retries a test, where other runners stop counting its result.
        is_pytest = any(mention.test.name.startswith("test_") for mention in tests)
        retries = is_pytest and mark[0].endswith(("flaky", "flakey"))
        return "fix" if retries else "skip", sentence.quote(mark)
    if fix and not ((debug := _DEBUG.search(lowered)) and debug.start() < fix.start()):
        return "fix", sentence.quote(fix)
    others: tuple[tuple[Intent, re.Match[str] | None], ...] = (
        ("debug", _DEBUG.search(lowered)),
        ("remove", _REMOVE.search(lowered) or _removes_named_test(lowered, tests)),
        ("add", _ADD.match(lowered)),
    )
    return next(((intent, sentence.quote(match)) for intent, match in others if match), (None, ""))


def _removes_named_test(lowered: str, tests: tuple[Mention, ...]) -> re.Match[str] | None:
    verb = _REMOVE_VERB.search(lowered)
    return verb if verb and any(0 < one.start - verb.end() <= 2 for one in tests) else None


def acts_on_test(verb: re.Match[str], tests: tuple[Mention, ...]) -> bool:
    """Whether a test is what is skipped or turned on, as against something inside a test."""
    lowered = verb.string
    if any(
        mention.start <= verb.start() < mention.start + len(mention.spelling) for mention in tests
    ):
        return False
    if (
        verb[0].endswith("blocking again")
        or v.TESTS.search(verb[0])
        or v.FLAKY.search(verb[0])
        or (tests and "quarantine" in verb[0])
    ):
        return True
    if any(verb.start() < mention.start < verb.end() for mention in tests):
        return True
    if _ONLY_OF_TESTS.match(verb[0]):
        return True
    if _SWITCHES_A_PART.match(lowered, verb.start()):
        return False
    if _HAS_OWN_OBJECT.match(verb[0]) and not v.TESTS_OR_CI.search(verb[0]):
        return False
    thing = _SKIPPED_THING.match(lowered, verb.end())
    starts = [mention.start for mention in tests if 0 <= mention.start - verb.end() <= 40]
    if thing:
        starts.append(thing.end())
    if _IDENTIFIER.match(lowered, verb.end()) and not tests:
        return True
    if starts:
        return not _PREPOSITION.search(lowered[verb.end() : min(starts)].strip(), 1)
    stands_last = re.match(
        r"\W*$|\W*\(#| (?:on|for now|until|due|because|under|again)\b", lowered[verb.end() :]
    )
    return bool(
        stands_last and (tests or v.FLAKY.search(lowered) or " as " in lowered[: verb.start()])
    )
