"""Of all the tests that a message mentions, choose those that it is about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import Basis, Mention, TestName

_MAX_GAP = 30


def innermost(mentions: Iterable[Mention]) -> list[Mention]:
    """Drop each file or class when a test inside it is named too."""
    mentions = list(mentions)
    holders = {part for mention in mentions for part in mention.test.scope}
    return [m for m in mentions if m.test.name not in holders or _is_case(m.test)]


def subject_tests(
    title: Sequence[Mention],
    prose: Sequence[Mention],
    log: Sequence[Mention],
    told: Sequence[Mention] = (),
) -> list[Mention]:
    """The tests that a message is about, given what `find_tests` found in each of its parts.

    The title decides, and the body narrows a class or file in it to the tests that failed. Without
    a test in the title, `told` decides: the mentions in sentences that speak of flakiness, a fix or
    a skip. Without those, the strongest evidence of the body does.
    """
    body = [*prose, *log]
    confirmed = {part for mention in body if _is_sure(mention) for part in mention.test.path}
    named = _confirmed(title, confirmed) or _confirmed(told, confirmed)
    if named:
        chosen = _narrowed(named, prose, log)
        items = _with_basis(prose, "item")
        if _names(items) & _names(chosen) or (items and not title):
            chosen += items
    else:
        guesses = [*title, *told]
        shown = [m for m in body if m.failed and not m.test.is_container]
        evident = _narrowed(_strongest(prose, log), prose, log)
        chosen = guesses if guesses and not shown else evident or list(prose[:1])
    return _fullest(innermost(_without_parts_of_scripts(chosen)), body)


def _without_parts_of_scripts(chosen: list[Mention]) -> list[Mention]:
    """Where a script is the test, the functions that it calls in turn are not tests."""
    if not any(words.is_script(mention.test.name) for mention in chosen):
        return chosen
    return [m for m in chosen if m.test.scope or not m.test.name.startswith("test_")]


def may_be_class(test: TestName) -> bool:
    """Whether a name is a file's or a class's, or like `TestPool` may be a class's."""
    return test.is_container or words.begins_like_class(test.name)


def _is_case(test: TestName) -> bool:
    """Whether a test is surely a function, even if a file or class has the same name."""
    is_placed = test.name in test.scope or any(map(words.is_class, test.scope[-1:]))
    return is_placed and not test.is_container


def _is_sure(mention: Mention) -> bool:
    return mention.basis != "guess"


def _confirmed(mentions: Sequence[Mention], confirmed: set[str]) -> list[Mention]:
    return innermost(m for m in mentions if _is_sure(m) or m.test.name in confirmed)


def _with_basis(mentions: Iterable[Mention], basis: Basis) -> list[Mention]:
    return [mention for mention in mentions if mention.basis == basis]


def _names(mentions: Iterable[Mention]) -> set[str]:
    return {mention.test.name for mention in mentions}


def _strongest(prose: Sequence[Mention], log: Sequence[Mention]) -> list[Mention]:
    body = [*prose, *log]
    failures = _with_basis(body, "failure")
    if all(failure.test.is_container for failure in failures):
        failures += _with_basis(body, "frame")
    return (
        failures + _with_basis(prose, "item")
        or _with_basis(log, "item")
        or _first_run(_with_basis(prose, "name"))
        or [mention for mention in log if mention.test.scope and not mention.test.is_container][:1]
    )


def _first_run(mentions: Sequence[Mention]) -> list[Mention]:
    """The first tests that prose names together, as in "a, b and c". Later ones are asides."""
    run = list(mentions[:1])
    for mention in mentions[1:]:
        if mention.start - run[-1].start - len(run[-1].spelling) > _MAX_GAP:
            break
        run.append(mention)
    return run


def _narrowed(
    named: Sequence[Mention], prose: Sequence[Mention], log: Sequence[Mention]
) -> list[Mention]:
    """Put in place of each class or file the tests that the body names inside it."""
    prose_in, log_in = _by_holder(prose), _by_holder(log)
    chosen = []
    for outer in {mention.test: mention for mention in named}.values():
        name = outer.test.name
        inner = (
            [] if _is_case(outer.test) else _strongest(prose_in.pop(name, []), log_in.pop(name, []))
        )
        if not inner and len(named) == 1:
            inner = _adopted(outer.test, prose, log)
        chosen += inner or [outer]
    return chosen


def _by_holder(mentions: Sequence[Mention]) -> dict[str, list[Mention]]:
    held = defaultdict(list)
    for mention in mentions:
        for part in set(mention.test.scope):
            held[part].append(mention)
    return held


def _adopted(outer: TestName, prose: Sequence[Mention], log: Sequence[Mention]) -> list[Mention]:
    """The tests that the body names without saying that they lie in the one class of the title."""
    if _is_case(outer) or not may_be_class(outer):
        return []
    failed = [mention for mention in (*prose, *log) if mention.failed]
    if outer.name in _names(failed) and not outer.is_container:
        return []
    if words.is_target(outer.name) and (cases := _with_basis(failed, "failure")):
        return cases
    written = [m for m in prose if words.is_function(m.test.name) and not m.test.scope]
    for mentions in (failed, written):
        loose = [
            replace(mention, test=replace(mention.test, scope=_scope_in(outer, mention.test)))
            for mention in mentions
            if not mention.test.is_container
            and not any(map(words.is_class, mention.test.path))
            and (words.is_class(outer.name) or not mention.test.scope)
        ]
        if loose:
            return loose
    return []


def _scope_in(outer: TestName, inner: TestName) -> tuple[str, ...]:
    """A Python frame knows its file and not its class."""
    return (*inner.scope, outer.name) if inner.scope else outer.path


def _fullest(chosen: Sequence[Mention], body: Sequence[Mention]) -> list[Mention]:
    """Each chosen test once, a short name giving way to the body's only fuller spelling of it."""
    scopes: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    for mention in (*chosen, *body):
        path = mention.test.path
        for depth in range(1, len(path)):
            scopes[path[depth:]].add(mention.test.scope)
    result: dict[TestName, Mention] = {}
    for mention in chosen:
        fuller = scopes.get(mention.test.path, ())
        test = replace(mention.test, scope=min(fuller)) if len(fuller) == 1 else mention.test
        result.setdefault(test, replace(mention, test=test))
    return list(result.values())
