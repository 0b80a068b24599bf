"""The features of a message's candidates: where and how each stands, and how its rivals do."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from flakymine.extract.candidates import Candidate, Seen, place_inside
from flakymine.testnames import Mention, TestName, may_be_class
from flakymine.testnames import vocabulary as words

Role = Literal["report", "change", "comment"]

_REACH = 160
_MENTIONS_READ = 4
_TOPIC_OF = {
    word: topic
    for topic, listed in {
        "flaky": "flaky flakey flake flakes flaking flakiness deflake intermittent intermittently "
        "sporadic sporadically spurious spuriously unstable unreliable randomly sometimes "
        "occasionally occasional rarely racy frequently often nondeterministic transient",
        "failure": "fail fails failed failing failure failures timeout timeouts timed hang hangs "
        "hung hanging crash crashes crashed segfault broken race exceeded refused denied",
        "change": "fix fixes fixed fixing skip skips skipped disable disabled disables mute unmute "
        "ignore exclude enable reenable stabilize stabilise quarantine",
        "unrelated": "unrelated related known tracked",
        "passing": "pass passes passed passing green verified tested ran succeeds",
        "aside": "like unlike similar similarly after before introduced added except aside other "
        "previous helper base instead since copied pollutes leaves",
        "denial": "not no never unaffected",
        "command": "mvn gradlew pytest rake rspec bazel cargo npm yarn make reproduce reproducible",
    }.items()
    for word in listed.split()
}
_WORD = re.compile(r"\w+")
# A line that starts in lower case continues a wrapped sentence.
_SENTENCE_END = re.compile(r"[.!?] |\n(?! {0,3}[a-z`(])")
_SECTION = re.compile(
    r"\n(?:(?:#{2,6}|h[1-6]\.) [^\n]{1,80}|# [A-Z][a-z ]{1,40}\??|\*{1,2}[^*\n]{1,60}\*{1,2}:?"
    r"|[A-Z][a-z]+(?: [A-Za-z]+){0,2}:)(?=[ \r]*\n)|\n\*{0,2}(?:Test(?:ed|ing| [Pp]lan))\*{0,2}:"
)
_SECTIONS = {
    "testing": re.compile(r"tested|testing|test plan|verif|validat|check ?list|^\W*tests?\W*$"),
    "naming": re.compile(
        r"which test|test (?:name|title|path|class)|(?:fail|flak)\w+ (?:test|spec)"
    ),
    "context": re.compile(r"related|additional|anything else|files|notes?\b|background|see also"),
}
_FILE = re.compile(r"[^\s:]*[/\\][\w.-]+\.\w{1,6}")
_PATH_ALONE = re.compile(r"\s*+(?:(?![Ff]ail|FAIL)[^\s/]++\s++){0,2}[\w.-]*+/[\w./-]++[\s|\d+-]*+")
_PLACE_OF_FAILURE = re.compile(r"(?i)(?:fail|flak|timeout|race)\w* (?:in|of|for) \S*$")
_THIRD_PERSON = re.compile(
    r"(?:\w+[#.]\w+ )?(?:should|can|does|[a-z]+[^sui ]s) (?!(?:in|on|when|with|at|of|are) )", re.I
)
# These hold of a test only if they hold of each of its mentions.
_DOUBTS = frozenset(
    {
        *("section testing", "section context", "path alone", "after an aside", "before tests"),
        *("prose says aside", "log says aside", "log name", "file in a log"),
    }
)
_IN_TITLE = frozenset({"title name", "title failure", "title presented"})
# What one candidate has, and the others are compared by.
_MERITS = frozenset(
    {
        *("title name", "title presented", "failed", "log failure", "prose item", "prose name"),
        *(
            "prose says flaky",
            "prose says failure",
            "prose says change",
            "sure",
            "title's case",
            "file in a log",
        ),
    }
)
_EVIDENCE = (
    *(("sure", "prose says flaky"), ("log failure",), ("failed",), ("prose item",)),
    *(("sure", "prose says failure"), ("log item",), ("prose name",), ("prose presented",)),
    *(("sure",), ()),
)


def describe(candidates: Sequence[Candidate], role: Role, title: str, body: str) -> None:
    """Give each candidate its features. The starts of its mentions count in `title` or `body`."""
    in_body = any(seen.place != "title" for one in candidates for seen in one.seen)
    headings = _SECTION.finditer(f"\n{body}") if in_body else ()
    sections = [(found.end(), found[0].lower()) for found in headings]
    for one in candidates:
        standings = [
            set(_standing(seen, title, body, sections)) for seen in one.seen[:_MENTIONS_READ]
        ]
        one.features |= {role, *_shape(one.test)}
        one.features |= set.union(*standings) - _DOUBTS | set.intersection(*standings)
        if role == "comment" and one.test.name in title:
            one.features.add("in thread's title")
        if {"title name", "case"} <= one.features:
            one.features.add("title's case")
    place_inside(candidates)
    _order(candidates)
    _compare(candidates)


def _shape(test: TestName) -> Iterator[str]:
    name = test.name
    yield "container" if test.is_container else "class or case" if may_be_class(test) else "case"
    shapes = {
        "phrase": " " in name,
        "qualified": bool(test.scope),
        "named like a test": words.is_function(name) or words.is_class(name),
        "script": words.is_script(name),
        "base class": words.is_base_class(name),
        "snake case": name.islower() and "_" in name,
        "long name": len(name) >= 20,
    }
    yield from (shape for shape, holds in shapes.items() if holds)


def _standing(
    seen: Seen, title: str, body: str, sections: Sequence[tuple[int, str]]
) -> Iterator[str]:
    """Where one mention stands, and what the words around it speak of."""
    mention, place, guess = seen
    if guess is None and mention.basis != "guess":
        yield from (f"{place} {mention.basis}", "sure")
    else:
        kind = "presented" if guess and guess.is_presented else guess.shape if guess else "word"
        yield from (f"{place} {kind}", f"guessed {guess.shape if guess else 'word'}")
    yield place
    if mention.failed:
        yield "failed"
    if guess and " " in mention.test.name:
        if _THIRD_PERSON.match(mention.test.name):
            yield "reads like a case"
        elif not _topics(mention.test.name).isdisjoint(("flaky", "failure")):
            yield "reads like a symptom"
    text = title if place == "title" else body
    start = text.find(mention.test.name, mention.start, mention.start + 3 * _REACH)
    start, end = (start, start + len(mention.test.name)) if start >= 0 else (mention.start,) * 2
    before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + _REACH], maxsplit=1)[0]
    topics = _topics(f"{before} {after}")
    yield from (f"{place} says {topic}" for topic in topics if place != "title" or guess)
    if place != "log":
        yield from _beside(before, after)
    if place == "log" and not mention.failed and _FILE.fullmatch(mention.spelling):
        yield "file in a log"
    if place != "title":
        yield from _in_body(mention, body, sections)
    elif guess and mention.test.name in body:
        yield "guess repeated"


def _beside(before: str, after: str) -> Iterator[str]:
    leading = _topics(" ".join(_WORD.findall(before.rpartition(" ")[0])[-3:]))
    trailing = _topics(" ".join(_WORD.findall(after)[:3]))
    if "aside" in leading:
        yield "after an aside"
    if not (leading | trailing).isdisjoint(("flaky", "failure")):
        yield "beside a complaint"
    if _PLACE_OF_FAILURE.search(before):
        yield "where it fails"
    if after.lstrip("`\"'”() ").startswith(("tests", "specs")):
        yield "before tests"


def _in_body(mention: Mention, body: str, sections: Sequence[tuple[int, str]]) -> Iterator[str]:
    if at := bisect_right(sections, (mention.start + 1, "~")):
        heading = sections[at - 1][1]
        yield from (f"section {kind}" for kind, its in _SECTIONS.items() if its.search(heading))
    *above, start = body[max(0, mention.start - 10 * _REACH) : mention.start].split("\n")
    line = start + body[mention.start : mention.start + 3 * _REACH].partition("\n")[0]
    if not mention.failed and _PATH_ALONE.fullmatch(line):
        yield "path alone"
    if mention.basis == "item" or not start.strip():
        # What a list or a pasted block is for is said in the line that leads up to it.
        lead = next((one for one in reversed(above) if one.rstrip().endswith(":")), "")
        yield from (f"led by {topic}" for topic in _topics(lead[-_REACH:]))


def _topics(text: str) -> set[str]:
    return set(filter(None, map(_TOPIC_OF.get, _WORD.findall(text.lower()))))


def _compare(candidates: Sequence[Candidate]) -> None:
    """Add which merits the holders, the parts and the rivals of each candidate have."""
    merits = {one: one.features & _MERITS for one in candidates}
    everyone = Counter(merit for each in merits.values() for merit in each)
    inside: dict[Candidate, list[str]] = defaultdict(list)
    for one in candidates:
        for holder in one.holders:
            inside[holder] += merits[one]
    for one in candidates:
        around = [merit for holder in one.holders for merit in merits[holder]]
        within = inside.get(one, [])
        own = [*merits[one], *around, *within]
        rivals = {merit: count - own.count(merit) for merit, count in everyone.items()}
        one.features.update(f"holder: {merit}" for merit in around)
        one.features.update(f"part: {merit}" for merit in within)
        one.features.update(
            f"{'shared' if merit in merits[one] else 'rival'}: {merit}"
            for merit, count in rivals.items()
            if count > 0
        )
        counts = {"rivals": rivals.get("sure", 0), "parts": within.count("sure")}
        for name, count in (*counts.items(), ("repeats", len(one.seen) - 1)):
            one.features.update(f"{name} >= {least}" for least in (1, 3, 8) if count >= least)


def _order(candidates: Sequence[Candidate]) -> None:
    """Add each candidate's best evidence, and whether another has better."""
    evidence = {
        one: next(rank for rank, needs in enumerate(_EVIDENCE) if one.features.issuperset(needs))
        for one in candidates
    }
    is_titled = {
        one: any(not _IN_TITLE.isdisjoint(each.features) for each in (one, *one.holders))
        for one in candidates
    }
    ranks = {one: (not is_titled[one], evidence[one]) for one in candidates}
    best = min(ranks.values())
    holders = {holder for one in candidates for holder in one.holders}
    first = next((one for one in candidates if one not in holders and "sure" in one.features), None)
    listed = {one for one in candidates if "prose item" in one.features}
    lists_title = any("title" in one.features for one in listed)
    for one, rank in ranks.items():
        one.features.add(f"at best {' and '.join(_EVIDENCE[evidence[one]]) or 'a guess'}")
        one.features.add("best" if rank == best else "worse" if rank[0] == best[0] else "off title")
        if len(candidates) == 1:
            one.features.add("alone")
        if one is first:
            one.features.add("first")
        if lists_title and one in listed:
            one.features.add("listed with the title's")
