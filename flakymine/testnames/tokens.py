"""Find the words of a line that are spelled like tests."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import Basis, Mention, Origin, TestName
from flakymine.testnames.spelling import MAX_SPELLING, read_spelling

_SQUARE = r"\[(?:[^\[\]]{0,200}+(?:\[[^\[\]]{0,80}+\])?){1,4}+\]"
_ROUND = r"\([^()]{0,200}+\)(?:_\w++)?"
_CURLY = r" ?\{\w{1,40}+=[^{}]{1,200}+\}|(?<=\btest) \{[^{}]{1,200}+\}"
_CLASS_BEHIND = r" \((?:[\w<>]{1,80}+\. ?){1,12}+\w{1,200}+\)"
_TOKEN = re.compile(
    r"(?P<word>(?:[.~/]?/)?\w[\w$./\\:#·-]*+)"
    rf"(?:{_ROUND}|{_SQUARE}|{_CURLY}|{_CLASS_BEHIND}){{0,4}}+(?:(?<=\))\.\w{{1,40}}+=[\w.=-]++)?"
)
# Most words are plain ones, which name no test and are passed over in one step.
_PLAIN_WORDS = re.compile(r"(?:[ ,]*+[A-Za-z][a-z]*+[.,:;]?+(?= (?![({])|$))*+")
_HINT = re.compile(
    r"[Tt]est|Suite|[Ss]pec|IT|should|·|\.(?:cy|goml|rs|py|phpt|slt)\b|_SUITE|run-make/"
)
_ITEM = re.compile(
    r"(?:(?:[*#+-]+|\d+[.)])\s*(?:\[[ xX]\] )?(?:\d+x )?|\|.*?)?(?:\([/x]\)|[\[`*_|~ ✅✔❌-])*"
)

# `rpc-test` may be a target, but so is `sub-test` a word.
_HYPHENATED = re.compile(r"[a-z0-9]+-test")

_PICKS_TESTS = re.compile(r"(?i)(?:test|spec|case|class|method|filter|run|[-. ]name|\Wk)\w{0,5}=$")

_MAX_GAP = 6
_JOINER = re.compile(r"`?(?: ?[>/#] ?|\. | ?:: ?|:? | - | ?\| ?)`?")
_CLASS_FOLLOWS = re.compile(
    r"`?(?: [-–] | (?:test )?(?:in|of|from) | \()`?(?P<holder>[\w./]{1,300}+)(?![#:]\w)"
)
_AND = re.compile(r"`?(?:,? (?:and|&) |, ?)[`#]?")
_PACKAGE = re.compile(r"([a-z][\w./-]{1,200}): `?")
# A path is a package in a tag too, and after other words.
_PACKAGE_PATH = re.compile(r"(?:^\[| )([a-z][\w.-]{0,60}+(?:/[\w.-]{1,60}+){1,9}+)(?:\] |: `?$)")
_NOT_A_PACKAGE = frozenset({"fix", "bug", "chore", "flake", "flaking", "qa", "wip", "build"})


def find_tokens(line: str, origin: Origin) -> Iterator[Mention]:
    """The tests on a cleaned line, with a class joined to the method beside it."""
    if not _HINT.search(line):
        return
    held: Mention | None = None
    end = position = 0
    while token := _TOKEN.search(line, position if held else _past_plain_words(line, position)):
        start, position = token.span()
        if start < end:
            continue
        if held is None and token[0].isalpha() and token[0][1:].islower():
            continue
        spelling = _spelling(token)
        if len(spelling) > MAX_SPELLING:
            continue
        if (
            held
            and start - end <= _MAX_GAP
            and (joined := _with_method(held, line[end:start], spelling))
        ):
            held, end = joined, start + len(spelling)
            continue
        if held and spelling == "and":
            continue
        if held:
            yield held
        sibling = held and _AND.fullmatch(line, end, start) and _sibling(held, spelling, start)
        held = sibling or _read(line, start, spelling, origin)
        end = start + len(held.spelling if held else spelling)
    if held:
        yield held


def _past_plain_words(line: str, start: int) -> int:
    plain = _PLAIN_WORDS.match(line, start)
    return plain.end() if plain else start


def _spelling(token: re.Match[str]) -> str:
    word = token["word"].rstrip(".:/-#\\")
    if word.startswith("_") and word.endswith("_"):
        return word.strip("_")
    return token[0] if word == token["word"] else word


def _read(line: str, start: int, spelling: str, origin: Origin) -> Mention | None:
    end = start + len(spelling)
    if line.startswith(("=", " = ", "{"), end) or line.endswith(("--", "$", "@"), 0, start):
        return None
    if line.endswith("=", 0, start) and not _PICKS_TESTS.search(line, max(0, start - 40), start):
        return None  # The value of some other setting.
    if spelling.startswith("D") and line.endswith("-", 0, start):
        return None  # A property of the JVM, such as `-DskipTests`.
    test = read_spelling(spelling) if _HINT.search(spelling) else None
    if test is None and origin == "log":
        return None
    if (test is None or not test.scope) and (placed := _with_class(line, start, spelling, test)):
        return placed
    if test:
        basis = _basis(line, start, end, test, origin)
        return Mention(
            _in_package(test, line, start) if origin == "title" else test, spelling, start, basis
        )
    return None


def _basis(line: str, start: int, end: int, test: TestName, origin: Origin) -> Basis:
    """A test is an item when it follows a bullet, fills a cell or a line, or leads one in full."""
    if _HYPHENATED.fullmatch(line, start, end):
        return "guess"
    if origin == "title" or start > MAX_SPELLING or not _ITEM.fullmatch(line, 0, start):
        return "name"
    is_marked = line[0] == "|" or (origin == "prose" and line[0] in "*#+-0123456789")
    is_alone = len(line) - end <= 2 and not line.endswith(".")
    return (
        "item" if is_marked or is_alone or (origin == "prose" and len(test.scope) > 1) else "name"
    )


def _in_package(test: TestName, line: str, start: int) -> TestName:
    """Go's titles begin with the package, and two packages may have tests of one name."""
    package = _PACKAGE.fullmatch(line, 0, start) or _PACKAGE_PATH.search(line, 0, start)
    if package is None or test.scope or not words.begins_like_class(test.name):
        return test
    if package[1] in _NOT_A_PACKAGE or words.is_generic(package[1]):
        return test
    return replace(test, scope=tuple(filter(None, package[1].split("/"))))


def _sibling(first: Mention, spelling: str, start: int) -> Mention | None:
    """The second test of `PoolTest.drains and fillsAgain`, which lies beside the first."""
    word, beside = spelling.removesuffix("()"), first.test
    if beside.is_container or words.is_class(word) or words.is_generic(word):
        return None
    if words.is_function(beside.name) or words.is_script(beside.name):
        is_alike = words.is_function(word) or (
            words.is_script(word) and words.is_script(beside.name)
        )
    else:
        is_alike = words.is_identifier(word) and any(map(words.is_class, beside.scope[-1:]))
    return Mention(TestName(word, beside.scope), spelling, start, first.basis) if is_alike else None


def _with_class(line: str, start: int, spelling: str, test: TestName | None) -> Mention | None:
    """`drainsOnStop - a.PoolTest`, `test_gzip in test_io.py` and the like."""
    follows = _CLASS_FOLLOWS.match(line, start + len(spelling))
    if follows is None:
        return None
    method = spelling.removesuffix("()")
    is_method = words.is_identifier(method) and method[0].islower()
    if test is None and not (is_method and follows[0].startswith((" - ", "` - "))):
        return None
    written = follows["holder"].rstrip("./")
    is_go = written.endswith(("_test", "_test.go")) and words.begins_like_class(method)
    if test and not (words.is_function(test.name) or is_go):
        return None
    holder = read_spelling(written)
    if holder is None or not _may_hold(holder):
        return None
    inner = TestName(
        test.name if test else method, holder.path, variant=test.variant if test else ""
    )
    return Mention(inner, line[start : follows.start("holder") + len(written)], start)


def _may_hold(test: TestName) -> bool:
    return test.is_container or (words.begins_like_class(test.name) and not test.variant)


def _with_method(holder: Mention, gap: str, spelling: str) -> Mention | None:
    """`PoolTest > drains`, `PoolTest. testDrain`, `pool_test test_drain` and the like."""
    outer = holder.test
    if not _JOINER.fullmatch(gap):
        return None
    # CPython's titles read `test_module: test_case`.
    if not _may_hold(outer) and not (
        gap == ": " and words.is_module(outer.name) and not outer.scope
    ):
        return None
    member = re.split(r"[(\[{ :]", spelling, maxsplit=1)[0]
    if not member.isidentifier() or words.ends_like_class(member):
        return None
    holds_any = words.ends_like_class(outer.name) or words.is_target(outer.name)
    if words.begins_like_class(member) and not holds_any:
        return None
    is_method = (
        words.is_function(member)
        or words.begins_like_class(member)
        or gap.strip("` ") in (">", "#", "::")
        or (gap == " / " and "_" in member)
        or (member == "test" and "{" in spelling)
        or (words.is_class(outer.name) and member[0].islower() and words.is_identifier(member))
    )
    test = read_spelling(".".join((*outer.path, spelling)), known=True) if is_method else None
    written = f"{holder.spelling}{gap.replace('`', '')}{spelling}"
    return Mention(test, written, holder.start, holder.basis) if test else None
