"""What a change does to its tests, where the first verb of its title does not tell it all."""

from __future__ import annotations

import re

from flakymine.extract.facts import Facts
from flakymine.extract.sentences import MAX_SENTENCE_CHARS
from flakymine.extract.titles import read_title
from flakymine.labelling.findings import Aim

_CLAUSE_END = re.compile(r"[,;] (?:and )?| (?:and|but|&|\+) ")


def deeds_by_test(title: str | None) -> dict[str, Aim]:
    """By test name, what a title such as "Fix A and disable B" does. Empty if it does one thing."""
    deeds: dict[str, Aim] = {}
    aim: Aim | None = None
    for clause in map(read_title, _CLAUSE_END.split((title or "")[:MAX_SENTENCE_CHARS])):
        if clause.intent == "fix" or clause.intent == "skip" or clause.intent == "unskip":
            aim = clause.intent
        elif clause.steadying:
            aim = "fix"
        if aim:
            for mention in clause.tests:
                deeds.setdefault(mention.test.name, aim)
    return deeds if len(set(deeds.values())) > 1 else {}


def real_aims(aim: Aim, heading: Facts, *, has_diff: bool) -> tuple[Aim, ...]:
    """A "fix" may be described as no more than a skip, and an un-skip may mend the test too."""
    title = heading.title
    if aim == "fix" and heading.remedy == "skip" and not (has_diff or title.also_fixes):
        return ("skip",)
    if aim == "unskip" and title.intent == "unskip" and (title.also_fixes or title.steadying):
        return ("unskip", "fix")
    return (aim,)
