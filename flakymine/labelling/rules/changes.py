"""What does this pull request or commit do to a flaky test, and has it landed?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timedelta

from flakymine.core.config import Config
from flakymine.core.records import Message
from flakymine.extract.facts import Facts, Note
from flakymine.extract.intents import MEANS_FLAKY
from flakymine.extract.prospects import TITLED_ACTIONS
from flakymine.labelling.findings import LANDED, Aim, Aims, Reason
from flakymine.labelling.rules import shared

# These close a pull request when its commits reach the main branch by another way.
_LANDING_BOTS = ("asfgit", "pytorchmergebot", "facebook-github-bot", "gopherbot")
_OPPOSITE: dict[Aim, Aim] = {"skip": "unskip", "unskip": "skip"}


def intended_aim(facts: Facts) -> Aim | None:
    """What a change does to a flaky test, given that it is about one."""
    title = facts.title
    if title.intent in ("debug", "remove") or title.is_tooling:
        return None
    if title.intent == "skip" or title.intent == "unskip":
        return _OPPOSITE[title.intent] if title.undoes else title.intent
    if title.undoes:
        return None
    title_is_silent = not (title.intent or title.steadying)
    if title_is_silent and "unskips_it" in facts.cues:
        return "unskip"
    seems_skip = facts.scores.get("skip", 0) > facts.scores.get("fix", 0)
    return "skip" if title_is_silent and ("skips_it" in facts.cues or seems_skip) else "fix"


def find_change_aims(described: Sequence[Facts], notes: Sequence[Note], config: Config) -> Aims:
    """The aims that a change's description, merge and commits show."""
    aims: Aims = {}
    for facts in described:
        aims = _by_words(facts, notes, config) | aims
    return _in_the_light_of_diffs(aims, described)


def _by_words(facts: Facts, notes: Sequence[Note], config: Config) -> Aims:
    if config.method == "model":
        return {aim: why for aim in LANDED if (why := shared.by_model(facts, aim))}
    if shared.is_about_product(facts):
        return {}
    aim = intended_aim(facts)
    if aim is None:
        cue = facts.cues.get("flaky")
        is_debugging = facts.title.intent == "debug"
        return {"report": shared.from_cue(cue, 0.7)} if cue and is_debugging else {}
    reason = next(_reasons(aim, facts, notes), None) or shared.by_model(facts, aim)
    if reason is None:
        return {}
    also_fixes = aim == "unskip" and (facts.title.also_fixes or "cures" in facts.cues)
    return {aim: reason, "fix": reason} if also_fixes else {aim: reason}


def _reasons(aim: Aim, facts: Facts, notes: Sequence[Note]) -> Iterator[Reason]:
    title, cues = facts.title, facts.cues
    # A new test "for the random crash" is named after the product's fault.
    if (
        title.intent != "add"
        or title.flaky_rule in ("flaky_word", "stabilises_test")
        or title.steadying
    ):
        yield from shared.by_title(title)
    if aim != "fix" and MEANS_FLAKY.search(title.intent_words.lower()) and "steady" not in cues:
        yield Reason("title.quarantine_word", title.intent_words, 0.75)
    points_to_test = bool(facts.tests or facts.run_urls)
    is_of_test = facts.speaks_of_tests or aim != "fix"
    if title.erratic and (points_to_test or (title.failure and is_of_test)):
        yield Reason("title.erratic_with_test", title.erratic, 0.85)
    yield from shared.by_tracker_label(notes)
    # Whoever adds a test speaks of flakiness to say that there will be none.
    if title.intent == "add":
        return
    is_to_the_point = title.about_tests or facts.prose_chars < shared.BRIEF_CHARS
    if "cures" in cues and (is_to_the_point or points_to_test):
        yield shared.from_cue(cues["cures"], 0.85)
    if "flaky" in cues and "aside" not in cues and is_to_the_point:
        yield shared.from_cue(cues["flaky"], 0.8)
    if aim == "unskip" and "no_longer" in cues:
        yield shared.from_cue(cues["no_longer"], 0.8)
    if "steady" in cues:
        return
    if aim != "fix" or _is_about_tests(facts):
        yield from _by_loose_wording(aim, facts)
    is_on_tests = title.about_tests or facts.tests or facts.speaks_of_tests or aim != "fix"
    if "chance" in cues and is_on_tests and facts.prose_chars < shared.TERSE_CHARS:
        yield shared.from_cue(cues["chance"], 0.65)


def _is_about_tests(facts: Facts) -> bool:
    if facts.title.about_tests or facts.prose_chars >= shared.BRIEF_CHARS:
        return facts.title.about_tests
    test_fails_at_times = facts.speaks_of_tests and facts.cues.keys() >= {"erratic", "failure"}
    return test_fails_at_times or (bool(facts.tests) and facts.title.intent != "fix")


def _by_loose_wording(aim: Aim, facts: Facts) -> Iterator[Reason]:
    """Wording that is also used of products."""
    title, cues = facts.title, facts.cues
    if "erratic" in cues:
        yield shared.from_cue(cues["erratic"], 0.7)
    if "may_flake" in cues and (facts.tests or facts.run_urls or title.intent):
        yield shared.from_cue(cues["may_flake"], 0.7)
    if facts.tests or title.steadying or aim != "fix" or (title.intent and "failure" in cues):
        acts_on_test = title.tests and (title.intent or title.steadying)
        yield from shared.by_words_of_chance(facts, trust_title=bool(title.failure or acts_on_test))
    if title.steadying and (facts.run_urls or "failure" in cues):
        yield Reason("title.steadying_change", title.steadying, 0.65)
    if title.intent == "fix" and facts.tests and facts.run_urls and "breakage" not in cues:
        yield Reason("fixes_ci_failure", facts.run_urls[0], 0.55)


def _in_the_light_of_diffs(aims: Aims, described: Sequence[Facts]) -> Aims:
    """Where the markers that a change adds and removes are known, they outrank its words."""
    skips = [skip for facts in described for skip in facts.skips]
    if not skips:
        return aims
    skipped = {skip.test.test.name for skip in skips if skip.change.disabled}
    named = {mention.test.name for facts in described for mention in facts.tests}
    only_disables = all(skip.change.disabled for skip in skips) and named <= skipped
    kept: Aims = {"fix": aims["fix"]} if "fix" in aims and not only_disables else {}
    for skip in skips:
        if skip.reason and not skip.change.deleted:
            kept.setdefault(skip.aim, skip.reason)
    return kept


def find_landings(notes: Sequence[Note]) -> list[Note]:
    """The messages that show a change to have landed, the most direct first."""
    direct = [note for note in notes if _is_landing(note.message)]
    comments = (note for note in notes if note.message.action not in TITLED_ACTIONS)
    said = [note for note in comments if "landed" in note.facts.cues]
    if direct:
        return direct + [note for note in said if not _is_long_before(note, direct[0])]
    is_marked = any("merged" in map(str.lower, note.message.tracker_labels) for note in notes)
    is_marked |= any(map(_is_merged_by_queue, notes, notes[1:]))
    closings = (note for note in notes if note.message.action == "closed")
    return said + [note for note in closings if is_marked or _closes_as_landed(note.message)][-1:]


def _is_landing(message: Message) -> bool:
    """A commit on a feature branch has not landed. A merge into a release branch has."""
    if message.action == "committed":
        return message.on_default_branch is not False
    return message.action == "merged"


def _is_merged_by_queue(notice: Note, following: Note) -> bool:
    is_notice = notice.facts.is_bot and "queue_passed" in notice.facts.cues
    return is_notice and following.message.action == "closed"


def _closes_as_landed(closing: Message) -> bool:
    return closing.commit is not None or closing.author in _LANDING_BOTS


def _is_long_before(one: Note, other: Note) -> bool:
    earlier, later = one.message.created_at, other.message.created_at
    return earlier is not None and later is not None and later - earlier > timedelta(days=1)
