"""Tell from the words around it that an identifier of no telling shape is a test."""

from __future__ import annotations

import re

from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import Origin
from flakymine.testnames.spelling import MAX_SPELLING

_CONTEXT = 40

_IDENTIFIER = re.compile(r"\w*?(?:[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z])\w*")
_GUESSABLE = re.compile(
    rf"(?:[\w/]++(?:\.|::|#))*+(?:{_IDENTIFIER.pattern})|[A-Z]\w+\.[a-z]{{4,}}|\w+(?:::\w+)+"
    r"|[\w/-]+\.(?:py|rs|sh|js|ts|html|pl|q|ll|mlir|sql)|(?:[\w-]+/)?test-\w+|[a-z0-9]+(?:-[a-z0-9]+){2,}"
)
_SUITE_AND_CASE = re.compile(r"[A-Z]\w+\.[A-Z][a-z]\w+")
_NOT_A_TEST = re.compile(
    r"(?:Exception|Error|Warning)$|^(?:assert|wait_|x86_)|^[A-Z0-9_]+$|_$|^[a-z_:]+::[A-Z][^:]*$"
)
# .NET's `Read_WhenClosed_Throws`, and Go's functions that are tests without being called so.
_CONVENTIONAL = re.compile(
    r"(?=.*[a-z][A-Z])[A-Z][a-z][A-Za-z0-9]*(?:_[A-Z][a-z][A-Za-z0-9]*)+"
    r"|[A-Z][a-z]+(?:_[A-Z][a-z]+){2,}"
    r"|(?:Fuzz|Example|Benchmark)[A-Z]\w+"
)

_LEAD = re.compile(
    r"(?i)\b(?:(?:flak\w+|unstable|intermittent|deflake|failing)(?: (?:\w+ ?)?tests?(?: case)?)?"
    r"|flak\w+ (?:in|of)|fuzz (?:target|test)|test (?:case|failure)|(?:un)?quarantine|sickbay"
    r"|un-?(?:skip|ignore|mute)|xfail|(?:intermittent|sporadic|spurious) \w+ (?:in|of))"
    r"[:\s-]+[`\"'“]?$"
)
_TRAIL = re.compile(
    r"[`\"'”]? (?:(?:[\w-]+ )?test (?:is |fail|flak)|(?:is|are|as) (?:\w+ )?(?:flak|unstable)"
    r"|flak[ey]|fail\w* (?:intermittent|random|sporadic|occasional)|fuzz (?:target|test)"
    r"|less flak|(?:\w+ ){0,2}(?:sometimes|occasionally|randomly|intermittently) (?:fail|hang|time)"
    r"\w*(?: out)? (?:in|on) ci|(?:hangs|times out) (?:\w+ly|sometimes) (?:in|on) ci)",
    re.IGNORECASE,
)
# A title turns tests on and off, and options too.
_TOGGLE = re.compile(
    r"(?i)(?:^|: |\] |add |put |remove )(?:temporarily )?"
    r"(?:skip|disable|ignore|mute|exclude|re-?enable|restore"
    r"|stop running|turn off|gate"
    r"|(?:DISABLED_|#\[ignore\]|@\w+) (?:prefix )?(?:to|from|on)) `?$"
)
_TOGGLED = re.compile(r"`?(?:$|[,:(]| (?:on|off|for|until|in CI|again|due|because|to|from|\()\b)")
_MARKER = re.compile(r"[#@]\S+ \w+ `?$|DISABLED_")
# Tests have longer names than options do.
_DESCRIPTIVE = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+){3,}|(?:[A-Z][a-z]+){4,}|[A-Z]\w+_[A-Z][a-z]\w+")
# A function of the product fails too, but not in a run that passes the next time.
_FAILS = re.compile(r"`? (?:would |still |just |has |\w+ly )?(?:fail|trip|hang|hung|time[sd] out)")
_IN_A_RUN = re.compile(r"\bCI\b|\bpass(?:ed|es)\b|\bre-?run")
_NOUN_TEST = re.compile(r"`? (?:test|flakiness)(?:$|[,.]| (?:on|in|by|for|to|that)\b)")
_JOB_FOLLOWS = re.compile(r"`? (?i:job|workflow|pipeline|build|task)s?\b")
_PLACE_LEAD = re.compile(
    r"(?i)\b(?:failures?|issues?|timeouts?|race|errors?|fails?) (?:in|on|of)(?: the)?\s+`?$"
)
_SCRIPT_TRAIL = re.compile(r"`? (?:fail|test|intermittent)")
_NOUN_FOLLOWS = re.compile(r"[`\"'”]? (?!(?:is|as|on|in) |fail|flak|test (?:is|fail|flak))\w")
_ABOUT_TESTS = re.compile(
    r"(?i)test|flak|intermittent|sporadic|spurious|fail|time[sd] out|\b(?:ci|qa|fuzz)\b"
)


def is_identifier(word: str) -> bool:
    """Whether a word is in camel or snake case, and so is no word of English."""
    return _IDENTIFIER.fullmatch(word) is not None and not _NOT_A_TEST.search(word)


def is_introduced(line: str, start: int) -> bool:
    """Whether words such as "flaky test" lead up to this place."""
    return _LEAD.search(line, max(0, start - _CONTEXT), start) is not None


def is_presented(line: str, start: int, spelling: str, origin: Origin) -> bool:
    """Whether a line presents the spelling at `start` as a test."""
    word = spelling.removesuffix("()")
    if _JOB_FOLLOWS.match(line, start + len(spelling)):
        return False
    if _SUITE_AND_CASE.fullmatch(word) and line.startswith(" test is flak", start + len(spelling)):
        return True
    if not _GUESSABLE.fullmatch(word) or _NOT_A_TEST.search(word) or words.is_scaffolding(word):
        return False
    end = start + len(spelling)
    before = max(0, start - _CONTEXT)
    around = before, end + 3 * _CONTEXT
    if words_beside := _LEAD.search(line, before, start) or _TRAIL.match(line, end):
        # An interface can be unstable too.
        is_unstable = words_beside[0].lower().strip(" `").endswith("unstable")
        if is_unstable and not _ABOUT_TESTS.search(line, *around):
            return False
        return not _is_job_or_product(line, end, spelling, origin)
    place = _PLACE_LEAD.search(line, before, start)
    is_placed = place is not None and word.islower() and "_" in word
    is_snake_case = is_identifier(word) and not word.isalnum()
    if is_snake_case and _FAILS.match(line, end) and _IN_A_RUN.search(line, *around):
        return True
    if origin != "title":
        return words.is_script(word) and (is_placed or _SCRIPT_TRAIL.match(line, end) is not None)
    if _CONVENTIONAL.fullmatch(word) and "_" in word:
        return True
    if is_snake_case and _NOUN_TEST.match(line, end):
        return True
    if _TOGGLE.search(line, before, start) and _TOGGLED.match(line, end):
        is_evident = _DESCRIPTIVE.fullmatch(word) or _ABOUT_TESTS.search(line, 0, MAX_SPELLING)
        is_marked = _MARKER.search(line, before, start)
        return is_identifier(word) and bool(is_evident or is_marked)
    is_likely = is_placed or words.is_script(word) or _CONVENTIONAL.fullmatch(word) is not None
    return is_likely and _ABOUT_TESTS.search(line, 0, MAX_SPELLING) is not None


def _is_job_or_product(line: str, end: int, spelling: str, origin: Origin) -> bool:
    """As in "linux-gcc-debug is flaky" and "flaky PySpark tests"."""
    if re.fullmatch(r"(?!test-)[\w-]*-[\w-]*", spelling):
        return not line.startswith((" test ", "` test "), end)
    if not spelling.isalnum():
        return False
    return _NOUN_FOLLOWS.match(line, end) is not None or (
        origin != "title" and spelling[0].isupper()
    )
