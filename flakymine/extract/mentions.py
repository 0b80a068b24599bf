"""The tests that a title or prose mentions: by their shape, or by the words around them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from flakymine.testnames import Mention, TestName, clean, find_tests, innermost, parse_name, phrases
from flakymine.testnames import vocabulary as words
from flakymine.testnames.lines import LineFilter

MAX_TITLE_CHARS = 600
_CONTEXT = 40


class Guess(NamedTuple):
    """Words of no telling shape that may name a test."""

    mention: Mention
    shape: Literal["word", "file", "quoted", "bare"]
    is_presented: bool
    """The words around it call it a test. The ranker alone looks at the others."""


_TELLING = (
    r"(?i:test|spec\b|specs|flak|intermittent|sporadic|spurious|fail|unstable|time[sd] out"
    r"|hangs|hung|trips|skip|mute|quarantine|sickbay|fuzz|\bci\b)"
)
_CODE = r"(?:[a-z0-9][A-Z]|\w(?:\\?_|::|-\w+-|\.[a-zA-Z]\w)|test-\w|[`\"]|\B')"
_PROSE = LineFilter(
    rf"{_TELLING}[^ \n]*(?: +[^ \n]+){{0,3}} +[^ \n]*{_CODE}"
    rf"|{_CODE}[^ \n]*(?: +[^ \n]+){{0,4}} +{_TELLING}|[`\"']should "
    rf"|{_CODE}(?: test| spec)|^[*+-] \[.\] [^ \n]*{_CODE}",
    signs="“",
)
_HAS_CODE = re.compile(r"[a-z0-9][A-Z]|[_`\"'“]|\w(?:\.|::)\w|-\w+-|test-")
_OF_TESTS = re.compile(
    r"(?i)test|flak|intermittent|sporadic|spurious|fail|time[sd] out|\b(?:ci|qa)\b"
)
_CODE_WORD = re.compile(
    r"(?<![\w./:#@$=\\-])(?![A-Za-z][a-z]*+(?!\w|[./:#-]++\w))\w[\w./:#-]{2,300}+(?:\(\))?"
)
_SCRIPT = re.compile(r"(?P<path>[\w/-]+)\.(?:py|rs|sh|js|ts|html|pl|q|ll|mlir|sql|test|robot)")
_GUESSABLE = re.compile(
    rf"(?:[\w/]++(?:\.|::|#))*+(?:{words.IDENTIFIER.pattern})|\w+(?:::\w+)+"
    r"|[A-Z]\w+\.(?:[a-z]{4,}|[A-Z][a-z]\w+)|(?:[\w-]+/)?test-\w+|[a-z0-9]+(?:-[a-z0-9]+){2,}"
    rf"|{_SCRIPT.pattern}"
)
# .NET's `Read_WhenClosed_Throws`, and Go's functions that are tests without being called so.
_CONVENTIONAL = re.compile(
    r"(?=.*[a-z][A-Z])[A-Z][a-z][A-Za-z0-9]*(?:_[A-Z][a-z][A-Za-z0-9]*)+"
    r"|[A-Z][a-z]+(?:_[A-Z][a-z]+){2,}|(?:Fuzz|Example|Benchmark)[A-Z]\w+"
)
# Tests have longer names than options do.
_DESCRIPTIVE = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+){3,}|(?:[A-Z][a-z]+){4,}|[A-Z]\w+_[A-Z][a-z]\w+")
# "The webview.clearHistory test" says what is tested, and not what the test is called.
_API = re.compile(r"[a-z]\w*\.[a-z]+[A-Z]\w*")
_BRAND = re.compile(r"[A-Z][A-Za-z]{1,13}")

_LEAD = re.compile(
    r"(?i)\b(?:(?:flak\w+|unstable|intermittent|deflake|failing)(?: (?:\w+ ?)?tests?(?: case)?)?"
    r"|flak\w+ (?:in|of)|fuzz (?:target|test)|test (?:case|failure)|(?:un)?quarantine|sickbay"
    r"|un-?(?:skip|ignore|mute)|xfail|(?:intermittent|sporadic|spurious) \w+ (?:in|of))"
    r"[:\s-]+[`\"'“]?$"
)
_TRAIL = re.compile(
    r"(?i)[`\"'”]? (?:(?:[\w-]+ )?test (?:is |fail|flak)|(?:is|are|as) (?:\w+ )?(?:flak|unstable)"
    r"|flak[ey]|fail\w* (?:intermittent|random|sporadic|occasional)|fuzz (?:target|test)"
    r"|less flak|(?:\w+ ){0,2}(?:sometimes|occasionally|randomly|intermittently) (?:fail|hang|time)"
    r"\w*(?: out)? (?:in|on) ci|(?:hangs|times out) (?:\w+ly|sometimes) (?:in|on) ci)"
)
_TOGGLE = re.compile(
    r"(?i)(?:^|: |\] |add |put |remove )(?:temporarily )?"
    r"(?:skip|disable|ignore|mute|exclude|re-?enable|restore|stop running|turn off|gate"
    r"|(?P<marker>DISABLED_|#\[ignore\]|@\w+) (?:prefix )?(?:to|from|on)) `?$"
)
_TOGGLED = re.compile(r"`?(?:$|[,:(]| (?:on|off|for|until|in CI|again|due|because|to|from|\()\b)")
_PLACE = re.compile(r"(?i)\b(?:failures?|issues?|timeouts?|race|errors?|fails?) (?:in|on|of) `?$")
# A function of the product fails too, but not in a run that passes the next time.
_FAILS = re.compile(r"`? (?:would |still |just |has |\w+ly )?(?:fail|trip|hang|hung|time[sd] out)")
_IN_A_RUN = re.compile(r"\bCI\b|\bpass(?:ed|es)\b|\bre-?run")
_TEST_FOLLOWS = re.compile(r"`? (?:(?:doc)?test|flakiness)\b(?! (?:suite|helper|util|data|runner))")
_JOB_FOLLOWS = re.compile(r"`? (?i:job|workflow|pipeline|build|task)s?\b")
_NOUN_FOLLOWS = re.compile(r"[`\"'”]? (?!(?:is|as|on|in) |fail|flak|test\b)\w")
_TEST_BEFORE = re.compile(r"(?i)(?:(?:test|spec|case)s?(?: for)?:?|^[*+-] \[.\]|fix) [`\"“']?$")
_TEST_AFTER = re.compile(
    r"(?i)[`\"”']?(?: (?:\w+ly|still|also|sometimes|is|unit|integration|e2e)){0,2}"
    r" (?:test|spec|flak|intermittent)"
)

_QUOTED = re.compile(phrases.QUOTED)
_CALLED_A_TEST = re.compile(
    r"(?i)(?:flak\w+(?: (?:\w+ )?(?:test|spec))?(?:: \w+|:)? |\b(?:it|test)\()$"
)
_SAID_TO_FLAKE = re.compile(r"(?: test| spec)? (?:is (?:\w+ )?flak|flakes|fails \w+ly)")
_NAME_FIELD = re.compile(r"est (?:[Nn]ame|[Tt]itle)[:*\r]{0,4}\n\s{0,9}(?P<case>[^\n#]{1,300})")
_BARE = re.compile(r"[\w<#][^`]*(?: [^`]+){2}")


@lru_cache(maxsize=1024)
def read_title(title: str) -> tuple[list[Mention], list[Guess]]:
    """What is shaped like a test in a title, and what else may be one."""
    title = " ".join(title[:MAX_TITLE_CHARS].split())
    shaped = find_tests(title, "title")
    guesses = (
        list(_guesses(clean(title), 0, shaped, is_title=True)) if _HAS_CODE.search(title) else []
    )
    label = None if shaped else phrases.LABEL.match(title)
    if label and not any(guess.is_presented for guess in guesses):
        case = phrases.COMPLAINT.sub("", title[label.end() :]).strip(" .")
        if _BARE.fullmatch(case) and not phrases.ERROR.match(case):
            mention = Mention(TestName(case), case, label.end(), "guess")
            guesses.append(Guess(mention, "bare", case.startswith("should ")))
    return shaped, guesses


def tests_in_title(title: str) -> list[Mention]:
    """The tests that a title names, without a class or file when it names a test inside."""
    return innermost(presented(*read_title(title)))


def presented(shaped: Sequence[Mention], guesses: Sequence[Guess]) -> list[Mention]:
    """The mentions that leave little doubt that they name a test, in order."""
    found = (*shaped, *(guess.mention for guess in guesses if guess.is_presented))
    return sorted(found, key=lambda mention: mention.start)


def guess_in_prose(prose: str, shaped: Sequence[Mention]) -> list[Guess]:
    """What may name a test on the lines that speak of tests or failures."""
    guesses: list[Guess] = []
    starts = [mention.start for mention in shaped]
    for start, line in _PROSE.lines(prose):
        known = shaped[bisect_left(starts, start) : bisect_right(starts, start + len(line))]
        guesses += _guesses(clean(line), start, known, is_title=False)
    return guesses


def guess_in_form(body: str) -> list[Guess]:
    """The answer to a form's field for the name of the test, if that is a phrase."""
    answer = _NAME_FIELD.search(body)
    case = answer["case"].strip(" `*\r") if answer else ""
    if not (answer and _BARE.fullmatch(case)) or find_tests(case, "prose"):
        return []
    return [Guess(Mention(TestName(case), case, answer.start("case"), "guess"), "bare", False)]


def _guesses(line: str, offset: int, known: Sequence[Mention], is_title: bool) -> Iterator[Guess]:
    """The guesses on a cleaned line that starts at `offset`, beside the tests known to be on it."""
    taken = "\n".join(f"{mention.spelling} {mention.test.name}" for mention in known)
    for quoted in _QUOTED.finditer(line) if any(map(line.__contains__, "\"'`“")) else ():
        case, before, after = quoted["case"].strip(), *_around(line, *quoted.span())
        if " " not in case or case in taken or any(one.spelling in case for one in known):
            continue
        is_called = _CALLED_A_TEST.search(before) or _SAID_TO_FLAKE.match(after)
        is_presented = case.startswith("should ") or bool(is_called)
        if (
            is_presented or _is_near(before, after) or _FAILS.match(after)
        ) and not phrases.ERROR.match(case):
            taken += f"\n{case}"
            mention = Mention(TestName(case), case, offset + quoted.start("case"), "guess")
            yield Guess(mention, "quoted", is_presented)
    for token in _CODE_WORD.finditer(line):
        spelling = token[0].rstrip(".:/-#")
        word = spelling.removesuffix("()")
        if word in taken or not _GUESSABLE.fullmatch(word) or words.is_no_test(word):
            continue
        before, after = _around(line, token.start(), token.start() + len(spelling))
        if after.startswith(("=", " = ", "{")) or _JOB_FOLLOWS.match(after) or _API.fullmatch(word):
            continue
        is_presented = _is_presented(word, before, after, is_title)
        is_placed = not word.isalnum() and (_PLACE.search(before) or _FAILS.match(after))
        is_near = is_placed or (
            _is_near(before, after) and (is_title or not _BRAND.fullmatch(word))
        )
        if (is_presented or is_near) and (test := _test(word)):
            mention = Mention(test, spelling, offset + token.start(), "guess")
            yield Guess(mention, "file" if _SCRIPT.fullmatch(word) else "word", is_presented)


def _test(word: str) -> TestName | None:
    script = _SCRIPT.fullmatch(word)
    parts = [part for part in script["path"].split("/") if part] if script else []
    return TestName(parts[-1], tuple(parts[:-1])) if parts else parse_name(word)


def _is_near(before: str, after: str) -> bool:
    return bool(_TEST_AFTER.match(after) or _TEST_BEFORE.search(before))


def _around(line: str, start: int, end: int) -> tuple[str, str]:
    return line[max(0, start - _CONTEXT) : start], line[end : end + 3 * _CONTEXT]


def _is_presented(word: str, before: str, after: str, is_title: bool) -> bool:
    is_snake_case = words.is_identifier(word) and not word.isalnum()
    if beside := _LEAD.search(before) or _TRAIL.match(after):
        # An interface can be unstable too.
        if beside[0].lower().strip(" `").endswith("unstable"):
            return bool(re.search(r"(?i)test|fail|\bci\b", before + after)) and is_snake_case
        # "linux-gcc-debug is flaky" speaks of a job, and "flaky PySpark tests" of a product.
        if re.fullmatch(r"(?!test-)[\w-]*-[\w-]*", word):
            return _TEST_FOLLOWS.match(after) is not None
        is_product = _NOUN_FOLLOWS.match(after) or (not is_title and word[0].isupper())
        return not (word.isalnum() and is_product)
    is_placed = _PLACE.search(before) is not None and is_snake_case and word.islower()
    if is_snake_case and _FAILS.match(after) and _IN_A_RUN.search(before + after):
        return True
    if not is_title:
        return words.is_script(word) and bool(
            is_placed or _TEST_AFTER.match(after) or _FAILS.match(after)
        )
    is_about_tests = _OF_TESTS.search(f"{before} {after}") is not None
    if (toggle := _TOGGLE.search(before)) and _TOGGLED.match(after):
        is_evident = toggle["marker"] or _DESCRIPTIVE.fullmatch(word) or is_about_tests
        return words.is_identifier(word) and bool(is_evident)
    if _CONVENTIONAL.fullmatch(word):
        return "_" in word or is_about_tests
    if "_" in word and _TEST_FOLLOWS.match(after):
        return True
    return is_about_tests and (is_placed or words.is_script(word))
