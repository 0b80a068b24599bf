"""Is this issue, or this conversation, the report of a flaky test?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flakymine.core.config import Config
from flakymine.extract.facts import Facts, Note
from flakymine.extract.intents import MEANS_FLAKY
from flakymine.labelling.findings import Reason
from flakymine.labelling.rules import shared

LONE_CI_FAILURE = "ci_failure"
"""The weakest reason for a report: a failure in a CI run that nothing shows to be steady."""


def find_report(opening: Facts, notes: Sequence[Note], config: Config) -> Reason | None:
    if config.method == "model":
        return shared.by_model(opening, "report")
    if _is_lookalike(opening, notes[0].message.thread_kind == "mail"):
        return None
    return next(_reasons(opening, notes), None) or shared.by_model(opening, "report")


def _is_lookalike(opening: Facts, is_mail: bool) -> bool:
    title = opening.title
    # A CI server's mail tells of one run, and Jenkins calls any run with a failure unstable.
    is_build_notice = is_mail and opening.is_bot
    is_blank = opening.is_unfilled_form and not (
        opening.tests or opening.shows_ci or opening.failure_log
    )
    calls_one_flaky = opening.tests and (title.flaky or "flaky" in opening.cues)
    is_housekeeping = title.is_tooling or (title.intent == "unskip" and not calls_one_flaky)
    return is_build_notice or is_blank or is_housekeeping or shared.is_about_product(opening)


def _reasons(opening: Facts, notes: Sequence[Note]) -> Iterator[Reason]:
    title, cues = opening.title, opening.cues
    yield from shared.by_title(title)
    if title.disables and cues.keys().isdisjoint(("steady", "breakage")):
        yield Reason("title.disabled_by_issue", "DISABLED", 0.8)
    if title.intent == "skip" and title.tests and MEANS_FLAKY.search(title.intent_words.lower()):
        yield Reason("title.quarantine_word", title.intent_words, 0.75)
    points_to_test = bool(opening.tests) or opening.shows_ci
    tells_of_failed_test = opening.speaks_of_tests and ("failure" in cues or title.may_be_about_ci)
    if title.erratic and (points_to_test or tells_of_failed_test):
        yield Reason("title.erratic_with_test", title.erratic, 0.85)
    is_specific = points_to_test or (title.about_tests and title.is_suggestive)
    if "flaky" in cues and (is_specific or opening.prose_chars < shared.TERSE_CHARS):
        yield shared.from_cue(cues["flaky"], 0.85)
    if "cures" in cues and opening.tests:
        yield shared.from_cue(cues["cures"], 0.75)
    yield from shared.by_tracker_label(notes)
    if "steady" not in cues and _is_about_failed_test(opening):
        yield from _by_loose_wording(opening)
        yield from _by_discussion(opening, notes)


def _is_about_failed_test(opening: Facts) -> bool:
    title, cues = opening.title, opening.cues
    if title.tests or (title.failure and (title.about_tests or opening.shows_ci)):
        return True
    if title.intent or opening.prose_chars >= shared.TERSE_CHARS:
        return False
    passes_on_retry = "erratic" in cues and cues["erratic"].rule == "passes_on_retry"
    names_failed_test = opening.tests and not cues.keys().isdisjoint(("failure", "chance"))
    return bool((title.failure and passes_on_retry) or title.varies or names_failed_test)


def _by_loose_wording(opening: Facts) -> Iterator[Reason]:
    """Wording that is also used of products."""
    title, cues = opening.title, opening.cues
    if "erratic" in cues:
        yield shared.from_cue(cues["erratic"], 0.75)
    if "unrelated" in cues and (title.failure or opening.prose_chars < shared.TERSE_CHARS):
        yield shared.from_cue(cues["unrelated"], 0.75)
    yield from shared.by_words_of_chance(opening, trust_title=bool(title.failure or title.tests))


def _by_discussion(opening: Facts, notes: Sequence[Note]) -> Iterator[Reason]:
    """A failure that its report does not call flaky is judged by what follows."""
    replies = [note.facts for note in notes if note.facts is not opening]
    for reply in replies:
        if cue := reply.cues.get("flaky") or reply.cues.get("erratic"):
            yield Reason(f"thread.{cue.rule}", cue.words, 0.7)
    title = opening.title
    is_broken = title.is_steady or "breakage" in opening.cues
    if is_broken or any("steady" in reply.cues for reply in replies):
        return
    for reply in replies:
        if "again" in reply.cues and reply.run_urls:
            yield Reason("thread.seen_again", reply.cues["again"].words, 0.65)
    has_failed = title.failure or opening.failure_log or title.intent == "fix"
    is_bare = opening.prose_chars < 2 * shared.BRIEF_CHARS
    if opening.run_urls and opening.tests and has_failed and is_bare:
        yield Reason(LONE_CI_FAILURE, opening.run_urls[0], 0.55)
