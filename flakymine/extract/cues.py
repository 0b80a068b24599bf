"""From wordings to cues: the one piece of code that applies the tables and their rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from flakymine.extract.patterns import PatternSet, PatternTable
from flakymine.extract.sentences import Sentence
from flakymine.extract.text import Text
from flakymine.extract.wordings import flakiness, progress

CueName = Literal[
    "flaky",  # a test or job is flaky
    "no_longer",  # it used to be
    "failure",  # a test or job failed
    "unrelated",  # a failure is not this change's doing
    "again",  # one more sighting
    "old_branch",
    "analysis",  # talk of the cause
    "steady",  # it fails every time, or is no flake
    "breakage",  # a weaker sign of that
    "patch",  # a change is under review outside GitHub
    "fixed",
    "withdrawn",
    "landed",  # this change, or under a report the fix, has landed
    "queue_passed",  # bors-ng's notice, after which it pushes the change and closes it
    "skipped",
    "unskipped",
    "fixed_flake",  # as "fixed", in a sentence that itself speaks of flakiness
    "skipped_flake",
]
"""The marks that outlast the text, for labelling and linking."""


class Cue(NamedTuple):
    rule: str
    words: str


Marks = dict[str, Cue]
"""By name, all that is known to hold of a text."""

_Groups = Mapping[str, Mapping[str, str]]


class Wordings:
    """Tables of wordings. Each that matches leaves its name as a mark, and `group.mood` too."""

    def __init__(self, words: Mapping[str, str], statements: _Groups, claims: _Groups) -> None:
        groups = {**statements, **claims}
        self._claims = frozenset(claims)
        self._group_of = {name: group for group, own in groups.items() for name in own}
        grouped = {name: pattern for own in groups.values() for name, pattern in own.items()}
        self.table = PatternTable({**words, **grouped})

    def find(self, sentence: Sentence) -> Marks:
        marks: Marks = {}
        for name, pattern in self.table.candidates(sentence.lowered):
            group = self._group_of.get(name)
            for match in pattern.finditer(sentence.lowered):
                cue = Cue(name, sentence.quote(match))
                marks.setdefault(name, cue)
                if group is None:
                    break
                mood = sentence.mood(
                    match, of_flakiness=group == "flakiness", of_claim=group in self._claims
                )
                marks.setdefault(f"{group}.{mood}", cue)
                if mood == "stated":
                    break
        return marks


class Rule:
    """Gives a mark where a condition on other marks holds.

    In the condition a space means "and", `|` "or", and `-` "not". The first term supplies the
    words, and the rule's name too unless `name` is given, in which `{}` stands for that name.
    """

    def __init__(
        self, mark: str, condition: str, name: str = "{}", confidence: float = 0.8
    ) -> None:
        self.mark, self.condition, self.name, self.confidence = mark, condition, name, confidence
        first, *terms = condition.split()
        self.first = first.split("|")
        self._needed = [frozenset(term.split("|")) for term in terms if term[0] != "-"]
        self._barred = frozenset(term[1:] for term in terms if term[0] == "-")

    def match(self, marks: Marks) -> Cue | None:
        for name in self.first:
            if name in marks:
                found = marks.keys()
                if any(map(found.isdisjoint, self._needed)) or not found.isdisjoint(self._barred):
                    return None
                return Cue(self.name.format(marks[name].rule), marks[name].words)
        return None


def add_marks(marks: Marks, rules: Iterable[Rule]) -> None:
    """Apply the rules in order, so that each may build on those before it."""
    lacks_all = marks.keys().isdisjoint
    for rule in rules:
        if not lacks_all(rule.first) and rule.mark not in marks and (cue := rule.match(marks)):
            marks[rule.mark] = cue


# `plain` wording is said of a test or a job. `loose` wording may as well be said of a product.
FLAKINESS_RULES = (
    Rule("on_tests", "test_name|test_word|ci_word"),
    Rule("plain", "flaky_word terse|on_tests|job_word|failure_word|flake_as_noun"),
    Rule("plain", "foreign_flaky on_tests|foreign_test", "flaky_word"),
    Rule("plain", "spurious_failure", "intermittent_failure"),
    Rule("loose", "flaky_word|foreign_flaky", "flaky_word"),
    Rule(
        "at_times",
        "intermittent failure_word|test_name|trouble|said_of_test|bare_verdict|title",
        "intermittent_failure",
    ),
    Rule("at_times", "fails_at_times|passes_at_times|failed_once|both_outcomes", "fails_at_times"),
    Rule("plain", "at_times on_tests"),
    Rule("plain", "unstable said_of_test -unreleased", "unstable_test"),
    Rule("plain", "unstable test_name title|failure_word|terse", "unstable_test"),
    Rule("passes_on_retry", "same_code failure_word passes", "passes_on_retry"),
    Rule("plain", "passes_on_retry|order_dependent on_tests failure_word|test_name"),
    Rule("plain", "failure_frequency on_tests failure_word"),
    Rule("loose", "at_times|passes_on_retry|order_dependent|failure_frequency"),
    Rule("loose", "unstable bare_verdict|job_word terse -unreleased", "unstable_test"),
)

_SENTENCE_RULES = (
    *FLAKINESS_RULES,
    Rule("idle", "plain|loose flakiness.asked|generality"),
    Rule("idle", "plain|loose tooling -test_name"),
    Rule("no_longer", "plain|loose flakiness.denied -flakiness.stated -idle"),
    Rule("no_longer", "plain|loose long_ago -idle"),
    Rule("cures", "plain flakiness.cured -idle"),
    Rule("may_flake", "plain|loose flakiness.cured|flakiness.unreal -idle -cures"),
    Rule("flaky", "plain flakiness.stated|same_code -idle -no_longer"),
    Rule("erratic", "loose flakiness.stated|same_code -plain -idle -no_longer"),
    Rule("told", "flaky|erratic -known_flaky"),
    Rule("flaky_aside", "flaky|erratic aside"),
    Rule(
        "chance",
        "chance_word|loose failure_word|on_tests -idle -of_users -chance.denied -no_longer",
    ),
    Rule("chance", "loose no_more"),
    Rule("failure", "failure.stated on_tests|job_word"),
    Rule("steady", "steady.stated -not_steady"),
    Rule("steady", "no_flake no_longer", "not_a_flake"),
    Rule(
        "excused", "excuse.stated -other_work -blames_instead -flakiness.cured -condition -no_flake"
    ),
    Rule("unrelated", "excused failed_run", "unrelated_failure"),
    Rule("unrelated", "excused failure_word on_tests|job_word", "unrelated_failure"),
    Rule("unrelated", "hiccup excused on_tests|job_word", "unrelated_failure"),
    Rule("unrelated", "excused terse shows_failure", "unrelated_failure"),
    Rule("unrelated", "verdict|moody_ci.stated -no_flake", "unrelated_failure"),
    Rule("unrelated_run", "unrelated on_tests|the_failures"),
    Rule("tried", "tried.stated -failure.stated"),
    Rule("quiet", "quiet.stated"),
    Rule("again", "again.stated -long_ago"),
    Rule("again", "happened.stated when"),
    Rule("again", "just_happened.stated terse"),
    Rule("patch", "patch.stated -reviews -same_patch"),
    Rule("unskipped", "unskipped.stated|unskipped.hedged -own_copy"),
    Rule("skipped", "skipped.stated|skipped.hedged|stopped.stated -own_copy -unskipped"),
    Rule("landed", "landed.stated -own_copy -debugging"),
    Rule("mended", "fixed.stated|fine_now"),
    # A skip that landed is no fix, however green the builds have been since.
    Rule(
        "mended", "change_landed.stated|since_change ends_well.stated -goes_on -skipped -unskipped"
    ),
    Rule("mended", "change_landed.stated only_landed|closing.stated -skipped -unskipped"),
    Rule("fixed", "mended -own_copy -debugging -own_patch"),
    Rule("fixed", "mended fix_landed -own_copy -debugging"),
    Rule("mended_failure", "fixed unrelated"),
    Rule("fixed_flake", "fixed flaky|cures|erratic"),
    Rule("skipped_flake", "skipped flaky|cures|erratic"),
    Rule("skipped_flake", "skipped quarantine on_tests"),
)
_TEXT_RULES = (
    Rule("patch", "review_link -blames"),
    Rule("plus_one", "vote -approval"),
    Rule(
        "fixed",
        "went_in.stated ends_well.stated|closing.stated one_line"
        " -own_copy -debugging -goes_on -no_cure -skipped -unskipped",
    ),
)

_WORDINGS = Wordings(
    flakiness.WORDS | progress.WORDS, flakiness.STATEMENTS | progress.STATEMENTS, progress.CLAIMS
)
_REVIEW_SITE = PatternSet(
    r"https?://(?:[\w.-]*(?:gerrit|review)[\w.-]*/\S*\d|go(?:lang)?\.\w+/cl/\d)"
)
# Past the first few, a sentence is read only if it has one of these.
_OF_INTEREST = PatternSet(
    r"fail|flak|test|\bci\b|fix|pass|commit|merg|patch|skip|abl(?:ed|ing)|ignor|mute|related|random"
    r"|times|time ?out|intermit|sporad|spurious|stable|occasion|rac[ey]|again|branch|\bhang|luck"
)
_FIRST_SENTENCES = 3
_TERSE_WORDS = 9
_ONE_LINE_CHARS = 160
_TELLING = frozenset(("plain", "loose", "failure", "steady", "excused", "varies.stated"))


class Prose(NamedTuple):
    """What an author's own lines say."""

    marks: Marks
    words: str
    """The first sentences, and those that tell of a failure, with no test's name in them."""


@lru_cache(maxsize=64)
def read_prose(text: Text, most_sentences: int | None = None) -> Prose:
    marks: Marks = {}
    kept: list[str] = []
    shows_failure = bool(text.run_urls or text.failure_in_log)
    for position, sentence in enumerate(text.sentences[:most_sentences]):
        is_first = position < _FIRST_SENTENCES
        if not (is_first or _OF_INTEREST.search(sentence.lowered)):
            continue
        spellings = [mention.spelling for mention in text.mentions_in(sentence)]
        named = sentence.with_tests_named(spellings)
        own = _WORDINGS.find(named)
        shape = {
            "test_name": spellings,
            "terse": named.lowered.count(" ") < _TERSE_WORDS,
            "shows_failure": shows_failure,
        }
        own |= {name: Cue(name, "") for name, holds in shape.items() if holds}
        add_marks(own, _SENTENCE_RULES)
        own.pop("terse", None)
        marks = own | marks
        if is_first or not _TELLING.isdisjoint(own):
            kept.append(named.lowered)
    if "://" in text.prose and _REVIEW_SITE.search(text.prose):
        marks["review_link"] = Cue("patch", "a link to a change under review")
    if len(text.wording) < _ONE_LINE_CHARS:
        marks["one_line"] = Cue("one_line", "")
    add_marks(marks, _TEXT_RULES)
    return Prose(marks, "\n".join(kept))
