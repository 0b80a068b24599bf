"""The tests that a message may be about, each with all its mentions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from flakymine.extract.mentions import Guess
from flakymine.testnames import Mention, TestName, fullest_names, is_case, may_be_class
from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import Origin

_NAMESAKES = 4
_SPOKEN_OF = frozenset({"title", "prose", "failed", "log item"})


class Seen(NamedTuple):
    mention: Mention
    place: Origin
    guess: Guess | None = None


@dataclass(eq=False)
class Candidate:
    """One test, with all that a message says of it."""

    test: TestName
    seen: list[Seen]
    features: set[str] = field(default_factory=set)
    holders: list[Candidate] = field(default_factory=list)
    """The classes, files and targets among the candidates that it lies in."""

    @property
    def mention(self) -> Mention:
        """Its first sure spelling, with its fullest name and any row that it leads."""
        mentions = [one.mention for one in self.seen]
        first = next((one for one in mentions if one.basis != "guess"), mentions[0])
        row = next((one.row for one in mentions if one.row), "")
        return replace(first, test=replace(self.test, variant=first.test.variant), row=row)

    @property
    def is_blamed(self) -> bool:
        """It failed in a log, or is named in a sentence about a failure."""
        is_accused = not self.features.isdisjoint(("prose says flaky", "prose says failure"))
        return "failed" in self.features or (is_accused and "sure" in self.features)


def seen_in(place: Origin, shaped: Iterable[Mention], guesses: Iterable[Guess] = ()) -> list[Seen]:
    seen = [Seen(mention, place) for mention in shaped]
    seen += (Seen(guess.mention, place, guess) for guess in guesses)
    return sorted(seen, key=lambda one: one.mention.start)


def gather(seen: Sequence[Seen]) -> list[Candidate]:
    """One candidate for each test, in the order of their first mentions."""
    if any(words.is_script(one.mention.test.name) for one in seen):
        # Where a script is the test, the functions that it calls in turn are not tests.
        seen = [one for one in seen if not _is_step(one.mention.test)]
    fullest = fullest_names(one.mention.test for one in seen)
    grouped = defaultdict(list)
    for one in seen:
        grouped[fullest[one.mention.test]].append(one)
    return _with_their_frames([Candidate(test, same) for test, same in grouped.items()])


def _is_step(test: TestName) -> bool:
    return test.name.startswith("test_") and not (test.scope or test.is_container)


def _with_their_frames(candidates: list[Candidate]) -> list[Candidate]:
    """A frame shows where a test was written: in a base class, or in Python only in which file."""
    named = defaultdict(list)
    for one in candidates:
        if any(seen.mention.basis != "frame" for seen in one.seen):
            named[one.test.name].append(one)
    kept = []
    for one in candidates:
        owners = named.get(one.test.name, [])
        if len(owners) != 1 or owners[0] is one:
            kept.append(one)
            continue
        [owner] = owners
        owner.seen += one.seen
        knows_class = len(owner.test.scope) == 1 and words.is_class(owner.test.scope[0])
        if knows_class and not any(map(words.is_class, one.test.scope)):
            owner.test = replace(owner.test, scope=(*one.test.scope, *owner.test.scope))
    return kept


def place_inside(candidates: Sequence[Candidate]) -> None:
    """Note what lies in what.

    A test that comes without its class lies in the title's only one, and a phrase in the only file.
    """
    by_name = defaultdict(list)
    for candidate in candidates:
        if not is_case(candidate.test):
            by_name[candidate.test.name].append(candidate)
    for candidate in candidates:
        around = (by_name[part][:_NAMESAKES] for part in set(candidate.test.scope))
        candidate.holders = [one for same in around for one in same if one is not candidate]
    titled = [one for one in candidates if {"title", "sure"} <= one.features]
    outermost = [one for one in titled if one.test.is_container] or titled
    if len(outermost) == 1:
        for one in candidates:
            if one is not outermost[0] and outermost[0] not in one.holders:
                _adopt(outermost[0], one)
    containers = [one for one in candidates if one.test.is_container]
    for one in candidates if len(containers) == 1 else ():
        if " " in one.test.name and not one.test.scope:
            _adopt(containers[0], one)


def _adopt(holder: Candidate, one: Candidate) -> None:
    outer, test = holder.test, one.test
    is_class = may_be_class(outer) and not is_case(outer)
    if test.name.startswith(outer.name) and len(holder.seen) == 1 and test.name != outer.name:
        # The title cuts the name short, or gives what several names begin with.
        one.holders.append(holder)
    elif test.is_container or not is_class or one.features.isdisjoint(_SPOKEN_OF):
        return
    elif words.is_target(outer.name) and (one.features & {"log failure", "title"}):
        one.holders.append(holder)
    elif not any(map(words.is_class, test.path)) and (words.is_class(outer.name) or not test.scope):
        # A Python frame knows its file and not its class.
        one.test = replace(test, scope=(*test.scope, outer.name) if test.scope else outer.path)
        one.holders.append(holder)
        one.features.add("class left out")
