"""The tests whose code a small change edits. Only the lines above each edit are read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, islice

from flakymine.readers.git.skips.changes import Revision
from flakymine.readers.git.skips.languages import Language
from flakymine.readers.git.skips.outline import Name

# A larger change is about none of its tests in particular.
_MOST_FILES = 3
_MOST_EDITS = 40
_MOST_TESTS = 6
_LONGEST_LINE = 1000
_NOT_CODE = ("#", "//", "/*", "*", ")", "{")


def edited_tests(revisions: Sequence[Revision]) -> tuple[str, ...]:
    """An edit of a helper or a fixture is one of its class or file. New tests are left out."""
    if len(revisions) > _MOST_FILES:
        return ()
    tests: dict[str, None] = {}
    for path, old, new in revisions:
        if not (old.text and new.text):
            continue
        before, after = set(old.paragraphs), set(new.paragraphs)
        removed, added = before - after, after - before
        found = chain(
            _edits(new.paragraphs, added, removed), _edits(old.paragraphs, removed, added)
        )
        edits = list(islice(found, _MOST_EDITS + 1))
        if len(edits) > _MOST_EDITS:
            return ()
        names = dict.fromkeys(_enclosing(new.language, *edit) for edit in edits)
        kept = [one for one in names if one and one[-1] in old.text and one[-1] in new.text]
        outer = {name[:depth] for name in kept for depth in range(len(name))}
        kept += [()] if () in names else []
        tests |= {"::".join((path, *name)): None for name in kept if name not in outer}
    return tuple(tests) if len(tests) <= _MOST_TESTS else ()


def _edits(
    paragraphs: list[str], own: set[str], others: set[str]
) -> Iterator[tuple[list[str], int, int]]:
    """Where each run of lines begins that only this version has, by paragraph and line."""
    replaced = set("\n".join(others).split("\n"))
    for index in compress(count(), map(own.__contains__, paragraphs)):
        was_new = False
        for number, line in enumerate(paragraphs[index].split("\n")):
            is_new = line not in replaced and _is_code(line.lstrip())
            if is_new and not was_new:
                yield paragraphs, index, number
            was_new = is_new


def _is_code(code: str) -> bool:
    return bool(code) and not code.startswith(_NOT_CODE)


def _enclosing(language: Language, paragraphs: list[str], index: int, number: int) -> Name:
    """The test around a line, else its class. An annotation belongs to what follows it."""
    lines = paragraphs[index].split("\n")
    if lines[number].lstrip().startswith("@"):
        defining = (at for at in range(number, len(lines)) if _names(language, lines[at]))
        number = next(defining, number)
    earlier = (reversed(paragraphs[at].split("\n")) for at in reversed(range(index)))
    around, margin = [], None
    for line in chain(lines[number::-1], chain.from_iterable(earlier)):
        if not (margin and line.startswith(margin)) and _is_code(code := line.lstrip()):
            around.append(_names(language, code))
            if not (margin := line[: len(line) - len(code)]):
                break
    name: Name = ()
    for parts in reversed(around):
        own = tuple(parts[group] for group in ("suite", "container", "name") if group in parts)
        if "name" in parts:
            is_test = language.test_name.search(own[-1]) and not language.set_up.fullmatch(own[-1])
            return (*name, *own) if is_test else name
        name += own
    return name


def _names(language: Language, line: str) -> dict[str, str]:
    found = language.definition_in(line[:_LONGEST_LINE].strip())
    return {group: text for group, text in found.groupdict().items() if text} if found else {}
