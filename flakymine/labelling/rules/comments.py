"""What does this comment say: under a report, in a fix, or in a thread about something else?"""

from __future__ import annotations

from collections.abc import Iterator

from flakymine.core.records import Label
from flakymine.extract.cues import CueName
from flakymine.extract.facts import Facts
from flakymine.labelling.findings import LANDED, Finding, Reason
from flakymine.labelling.rules.shared import BRIEF_CHARS, TERSE_CHARS, by_model, from_cue

_FEW_WORDS_CHARS = 80
# A longer comment is an analysis, whatever it mentions on the way.
_ANALYSIS_CHARS = 600

_CLAIMS: dict[CueName, Label] = {
    "skipped": "test_disabled",
    "unskipped": "test_reenabled",
    "fixed": "fix_merged",
    "landed": "fix_merged",
    "patch": "fix_proposed",
}
_CLAIMS_ELSEWHERE: dict[CueName, Label] = {
    "fixed_flake": "fix_merged",
    "skipped_flake": "test_disabled",
}
# "Muted, merged to main" tells of no fix, and "patch committed" of no proposal.
_OUTRANKED_BY: dict[CueName, tuple[CueName, ...]] = {
    "landed": ("skipped", "unskipped"),
    "patch": ("landed",),
}


def claims_under_report(comment: Facts) -> Iterator[Finding]:
    """What the comment says was done about the flake."""
    cues = comment.cues
    if comment.prose_chars > _ANALYSIS_CHARS and not comment.links:
        return
    for name, label in _CLAIMS.items():
        if name in cues and cues.keys().isdisjoint(_OUTRANKED_BY.get(name, ())):
            yield Finding(label, f"says_{name}", cues[name].words, 0.8)


def claim_by_model(comment: Facts) -> Iterator[Finding]:
    """The deed that the model is surest of, under a report."""
    scored = ((by_model(comment, aim), label) for aim, label in LANDED.items())
    claims = [reason.gives(label) for reason, label in scored if reason]
    yield from sorted(claims, key=lambda claim: claim.confidence)[-1:]


def claims_elsewhere(comment: Facts) -> Iterator[Finding]:
    """Outside a report, a fix or a skip counts only if its sentence implies a flaky test."""
    for name, label in _CLAIMS_ELSEWHERE.items():
        if name in comment.cues:
            yield Finding(label, f"says_{name}", comment.cues[name].words, 0.7)


def sighting(comment: Facts, *, has_claim: bool, follows_patch: bool) -> Reason | None:
    """One more occurrence, under a report. After a patch, "+1" is a vote for it."""
    cues, length = comment.cues, comment.prose_chars
    shown = comment.failure_log or next(iter(comment.run_urls), None)
    if comment.is_bot:
        is_sighting = "again" in cues or ("failure" in cues and _names_titles_test(comment))
        return Reason("bot_sighting", shown, 0.8) if shown and is_sighting else None
    has_ended = not cues.keys().isdisjoint(("fixed", "landed", "unskipped"))
    if has_claim and not ("again" in cues and (shown or not has_ended)):
        return None
    is_analysis = "analysis" in cues or length > _ANALYSIS_CHARS
    is_short = length < (_ANALYSIS_CHARS if shown else _FEW_WORDS_CHARS)
    if "again" in cues and (comment.failure_log or is_short or not is_analysis):
        return Reason("seen_again", cues["again"].words, 0.9 if shown else 0.75)
    if is_analysis:
        return None
    is_good_news = "failure" not in cues and not cues.keys().isdisjoint(("tried", "quiet"))
    if shown and (comment.failure_log or (length < TERSE_CHARS and not is_good_news)):
        return Reason("failure_shown", shown, 0.8)
    if "plus_one" in cues and not follows_patch:
        return Reason("seen_again", cues["plus_one"].words, 0.75)
    cue = None if "quiet" in cues else cues.get("told") or cues.get("unrelated")
    return from_cue(cue, 0.75) if cue else None


def news_in_fix(comment: Facts) -> Reason | None:
    """Where flakiness is the subject under discussion, only a fresh failure is a report."""
    cues = comment.cues
    if "unrelated" in cues:
        return from_cue(cues["unrelated"], 0.8)
    names_another = comment.title.tests and comment.tests and not _names_titles_test(comment)
    if "another_flake" in cues and "failure" in cues:
        return from_cue(cues["another_flake"], 0.7)
    if "flaky" in cues and names_another and "analysis" not in cues:
        return from_cue(cues["flaky"], 0.7)
    if "again" not in cues:
        return None
    shows_failure = "failure" in cues and (comment.run_urls or comment.failure_log)
    is_news = shows_failure or cues["again"].words.lower().startswith("still")
    return Reason("seen_again", cues["again"].words, 0.7) if is_news else None


def remark(comment: Facts, *, on_change: bool) -> Reason | None:
    """A report made in passing. On a pull request a failure is CI's; on an issue, a user's."""
    cues = comment.cues
    # A failure that another change has already mended was a broken branch, unless called a flake.
    is_excused = "unrelated" in cues and "mended_failure" not in cues
    if is_excused and (on_change or "unrelated_run" in cues):
        return from_cue(cues["unrelated"], 0.8)
    is_specific = comment.tests or comment.run_urls or comment.rerun
    room = _ANALYSIS_CHARS if on_change else TERSE_CHARS
    if comment.prose_chars > room and not (is_specific or comment.failure_log):
        return None
    is_on_tests = on_change or is_specific or comment.speaks_of_tests or comment.title.about_tests
    if "flaky" in cues and is_on_tests:
        return from_cue(cues["flaky"], 0.8)
    is_of_ci = (
        is_specific
        or ("erratic" in cues and cues["erratic"].rule == "passes_on_retry")
        or "failure" in cues
        or ("chance" in cues and comment.prose_chars < _FEW_WORDS_CHARS)
    )
    if "erratic" in cues and (comment.tests or (on_change and is_of_ci)):
        return from_cue(cues["erratic"], 0.7)
    return None


def skip_in_report(opening: Facts) -> Finding | None:
    """A short report may say that its test has been turned off already."""
    cue = opening.cues.get("skipped")
    if cue is None or opening.prose_chars > BRIEF_CHARS or opening.title.intent == "unskip":
        return None
    return Finding("test_disabled", "says_skipped", cue.words, 0.7)


def aside(description: Facts) -> Reason | None:
    """A flake that a pull request's description mentions and leaves alone."""
    cues = description.cues
    cue = cues.get("unrelated") or (cues.get("flaky") if "aside" in cues else None)
    return from_cue(cue, 0.6) if cue and not description.title.is_tooling else None


def _names_titles_test(comment: Facts) -> bool:
    in_title = {mention.test.name for mention in comment.title.tests}
    return any(not in_title.isdisjoint(mention.test.path) for mention in comment.tests)
