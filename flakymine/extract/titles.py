"""What a thread's title or a commit's subject says."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import msgspec

from flakymine.core.records import Message, digest
from flakymine.extract.cues import FLAKINESS_RULES, Cue, Marks, Rule, Wordings, add_marks
from flakymine.extract.mentions import tests_in_title
from flakymine.extract.patterns import compiled
from flakymine.extract.sentences import MAX_SENTENCE_CHARS, Sentence, masked_lower
from flakymine.extract.wordings import changes, flakiness
from flakymine.testnames import Mention

Intent = Literal["fix", "skip", "unskip", "debug", "add", "remove"]

TITLED_ACTIONS = ("opened", "merged", "committed")
"""A title is these messages' own. For any other it is context."""


class Title(msgspec.Struct, frozen=True, omit_defaults=True):
    """The reading of a title. Each string is the words that matched."""

    tests: tuple[Mention, ...] = ()
    flaky: str | None = None
    """Words that plainly say that a test or job is flaky."""
    failure: str | None = None
    steadying: str | None = None
    """A change of the kind that cures flakes, such as a longer timeout in a test."""
    intent: Intent | None = None
    intent_words: str = ""
    also_fixes: bool = False
    about_tests: bool = False
    may_be_about_ci: bool = False
    """It names code, a job or a build, which may as well be a product's."""
    is_suggestive: bool = False
    """The thread may turn out to be about a flaky test."""
    is_tooling: bool = False
    is_steady: bool = False
    is_umbrella: bool = False
    is_backport: bool = False
    scope: str | None = None
    """Where a skip applies, such as "on Windows"."""
    is_revert: bool = False
    undoes: bool = False
    """An odd number of reverts is wrapped round the title."""
    disables: bool = False
    """The issue itself keeps its test skipped for as long as it is open."""
    core: str = ""
    """The same for a change, its backports and its reverts."""


class TitleReading(NamedTuple):
    title: Title
    marks: Marks
    words: str


# How merge scripts begin a subject that goes on with the pull request's title.
_MERGE = re.compile(r"merge (?:[\w.-]+/[\w.-]+)?#\d+: ")
_REVERT = re.compile(
    r"(?:\[[^\]]{1,30}\] ?|[\w-]{1,30}: )*"
    r"(?:revert(?:s|ed|ing)?\b(?: of)?|(reapply|reland)\b):? ?[\"'“]?"
)
_BRANCH = (
    r"(?:v?\d+[.-](?:\d+|x)[\w.-]*|(?:release|branch|stable|bp)[-/ _]?v?\d[\w.-]*|beta|stable)"
)
_BACKPORT = re.compile(
    rf"\[{_BRANCH}\]|^{_BRANCH}:|\({_BRANCH}\)"
    r"|\[?\b(?:back-?port|cherry[- ]?pick)(?:s|ed)?\b(?: of)?(?:[^\]\n]{0,20}\])?"
)
_DECORATION = re.compile(r"\(#\d+\)|\[[^\]]*\]|[\W_]")
_CI_DIRECTIVE = re.compile(r"\[(?:skip[ -]\w+|\w+[ -]skip)\]")
_CODE = re.compile(r"\w[_./#:]\w|[a-z]{2}[A-Z]|`")
_DISABLES = re.compile(r"DISABLED (?:test|\S+ [(/])")
_FLAKE_TAG = re.compile(r"\[flak\w+\]")

_WORDINGS = Wordings(flakiness.WORDS | changes.WORDS | changes.VERBS, flakiness.STATEMENTS, {})
_RULES = (
    *FLAKINESS_RULES,
    Rule("about_tests", "on_tests|flake_tag"),
    Rule(
        "is_tooling",
        "tooling|flake_project -test_name -list_of_flakes -removes_marker -adds_marker",
    ),
    Rule("unskip", "removes_marker|unskips_test"),
    Rule("skip", "adds_marker|skips_test -unskip"),
    # pytest's `flaky` marker retries a test, where other runners stop counting its result.
    Rule("fix", "marks_flaky pytest_name as_flaky -skip -unskip"),
    Rule("skip", "marks_flaky -fix_verb -fix -unskip"),
    Rule("fix", "fix_verb -debug_verb"),
    Rule("debug", "debug_verb"),
    Rule("remove", "remove_verb"),
    Rule("add", "add_verb"),
    Rule(
        "stabilises", "stabilises_test|stabilise_object|fixes_race about_tests", "stabilises_test"
    ),
    Rule("fix", "stabilises -debug -remove -add"),
    Rule("stabilises", "until_steady skip about_tests", "stabilises_test"),
    Rule("breaks_after", "failure_word since_change"),
    Rule("denied", "flakiness.denied -flakiness.stated -fix -skip -unskip -remove"),
    Rule("flaky", "plain|stabilises -is_tooling -denied"),
    Rule("flaky", "unstable fix about_tests -unreleased -is_tooling", "unstable_test"),
    Rule("flaky", "loose skip code -is_tooling"),
    Rule("erratic", "plain|loose -is_tooling -denied"),
    Rule("varies", "varies.stated|varies.unreal|varies.denied about_tests"),
    Rule("steadying", "longer_wait|less_chance about_tests"),
    Rule("steady", "steady.stated"),
    Rule("steady", "breakage -flaky"),
    Rule("also_fixes", "stabilises|mends unskip -undoes"),
    Rule("suggestive", "flaky|erratic|skip|unskip|disables|fixes_race|stabilises_test"),
    Rule("suggestive", "failure_word|steadying|varies|shared_state|fix|remove|revert about_tests"),
)
_INTENTS: tuple[Intent, ...] = ("unskip", "skip", "fix", "debug", "remove", "add")
_ACTS_ON_TEST = {
    "skip_verb": "skips_test",
    "unskip_verb": "unskips_test",
    "stabilise_verb": "stabilise_object",
}


def own_title(message: Message) -> str:
    """The title. A commit with none, or with GitHub's own for a merge, has it as its first line."""
    title = message.title or ""
    is_stand_in = not title or title.startswith(("Merge pull request #", "Auto merge of #"))
    if message.action == "committed" and is_stand_in:
        return message.body.strip().partition("\n")[0]
    return title


def read_title(title: str | None) -> Title:
    return take_title_apart(title or "").title


def take_title_apart(title: str, body: str = "") -> TitleReading:
    """The body only tells a Nix flake from a flaky test."""
    title = " ".join(title[:MAX_SENTENCE_CHARS].split())
    return _read(title, masked_lower(title, body))


@lru_cache(maxsize=4096)
def _read(title: str, lowered: str) -> TitleReading:
    merge = _MERGE.match(lowered)
    title, lowered = (title[merge.end() :], lowered[merge.end() :]) if merge else (title, lowered)
    start, undoes = 0, False
    while revert := _REVERT.match(lowered, start):
        start, undoes = revert.end(), undoes ^ (revert[1] is None)
    lowered = _CI_DIRECTIVE.sub(lambda match: " " * len(match[0]), lowered)
    tests = tuple(tests_in_title(title[start:]))
    sentence = Sentence(title[start:], lowered[start:]).with_tests_named(
        [m.spelling for m in tests]
    )
    marks = _WORDINGS.find(sentence)
    shape = {
        "terse": True,
        "title": True,
        "test_name": tests,
        "pytest_name": any(mention.test.name.startswith("test_") for mention in tests),
        "as_flaky": "marks_flaky" in marks and marks["marks_flaky"].words.lower().endswith("y"),
        "code": _CODE.search(title),
        "flake_tag": _FLAKE_TAG.match(lowered),
        "revert": start,
        "undoes": undoes,
        "disables": _DISABLES.match(title),
        "backport": _BACKPORT.search(lowered),
    }
    marks |= {name: Cue(name, title) for name, holds in shape.items() if holds}
    for verb, mark in _ACTS_ON_TEST.items():
        if verb in marks and (match := _verb_on_test(verb, sentence, marks)):
            marks[mark] = Cue(verb, sentence.quote(match))
    add_marks(marks, _RULES)
    intent = next((intent for intent in _INTENTS if intent in marks), None)
    marks = {name: cue for name, cue in marks.items() if name == intent or name not in _INTENTS}
    said = {name: cue.words for name, cue in marks.items()}
    reading = Title(
        tests=tests,
        flaky=said.get("flaky"),
        failure=said.get("failure_word"),
        steadying=said.get("steadying"),
        intent=intent,
        intent_words=said[intent] if intent else "",
        also_fixes="also_fixes" in marks,
        about_tests="about_tests" in marks,
        may_be_about_ci=not marks.keys().isdisjoint(("code", "job_word", "on_tests")),
        is_suggestive="suggestive" in marks,
        is_tooling="is_tooling" in marks,
        is_steady="steady" in marks,
        is_umbrella="umbrella" in marks,
        is_backport="backport" in marks,
        scope=said.get("scope") if intent == "skip" else None,
        is_revert=start > 0,
        undoes=undoes,
        disables="disables" in marks,
        core=digest(_DECORATION.sub("", _BACKPORT.sub("", lowered[start:]))),
    )
    return TitleReading(reading, marks, sentence.lowered)


def _verb_on_test(verb: str, sentence: Sentence, marks: Marks) -> re.Match[str] | None:
    """The verb, if a test is what it acts on, as against a feature or something inside a test."""
    lowered = sentence.lowered
    for match in compiled(changes.VERBS[verb]).finditer(lowered):
        if lowered.endswith(".", 0, match.start()) or sentence.mood(match) == "denied":
            continue
        if compiled(changes.OF_A_TEST).search(match[0]):
            return match
        if compiled(changes.OF_A_PART).match(lowered, match.start()):
            continue
        if compiled(changes.OWN_OBJECT).match(match[0]):
            continue
        before = lowered[: match.start()]
        has_subject = "test_name" in marks or "flaky_word" in marks or "mark" in before
        follows = changes.TEST_FOLLOWS
        follows += "" if "test_name" in marks else f"|{changes.NAME_FOLLOWS}"
        follows += f"|{changes.NOTHING_FOLLOWS}" if has_subject or "mute" in match[0] else ""
        if compiled(follows).match(lowered, match.end()):
            return match
        if verb == "stabilise_verb" and "test" in before:
            return match
    return None
