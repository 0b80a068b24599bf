"""The named rules for each question, strongest first.

They are the model's features and give an event its `rule` and `evidence`. With `method = "rules"`
they decide alone, and their confidence is only a rank.
"""

from __future__ import annotations

from typing import Literal, get_args

from flakymine.extract.cues import Rule

Question = Literal[
    "issue",  # Is this issue, or this conversation, the report of a flaky test?
    "change",  # Is this pull request or commit about one?
    "change.fix",  # And if so, what does it do to the test?
    "change.skip",
    "change.unskip",
    "reply.flaky_report",  # Does this message earn the label, if it stands under a report?
    "reply.fix_proposed",
    "reply.fix_merged",
    "reply.test_disabled",
    "reply.test_reenabled",
    "remark.flaky_report",  # And if it stands anywhere else?
    "remark.fix_merged",
    "remark.test_disabled",
    "rerun",
]

CONTEXT_RULES = (
    Rule("shown", "log|run"),
    Rule("points_to_test", "tests|run"),
    Rule("specific", "tests|run|log|rerun"),
    Rule("fixes_flake", "title.flaky_word title.fix pull"),
    # A title's "flaky" may be said of something that the text shows to be no test.
    Rule(
        "of_product",
        "title.flaky prose -title.about_tests -title.code -title.job_word -title.skip"
        " -title.unskip -specific -on_tests -links -fixes_flake",
    ),
    # A CI server's mail tells of one run, and Jenkins calls any run with a failure unstable.
    Rule("lookalike", "of_product|title.is_tooling|build_mail"),
    Rule("lookalike", "title.wish|title.proposes|title.docs -specific -title.fix"),
    Rule("lookalike", "title.asks_for|wish -pull -specific -title.flaky -title.test_name"),
    Rule("lookalike", "title.upgrade -title.flaky -title.test_name -cures"),
    Rule("lookalike", "title.upgrade -title.about_tests -terse"),
    # A backport or a mistaken merge lists the subjects of other changes.
    Rule("lookalike", "long_list pull -title.about_tests -title.flaky"),
    Rule("lookalike", "blank_form -specific"),
    Rule("lookalike", "title.unskip -pull -title.flaky -flaky"),
    Rule("lookalike", "users_project|title.users_project -title.test_name -run -title.flaky_word"),
    Rule("no_test", "description -title.about_tests -tests -run"),
    Rule("failed_test", "title.test_name"),
    Rule("failed_test", "title.failure_word title.about_tests|run"),
    Rule("failed_test", "tests failure|chance terse -title.intent"),
    Rule("failed_test", "title.varies|passes_on_retry terse -title.intent"),
    Rule(
        "doubted",
        "steady|breakage|known_cause|title.known_cause|title.platform|title.steady|title.breaks_after|thread.steady",
    ),
    Rule("toggles", "title.skip|title.unskip"),
    Rule("acts", "description -title.debug -title.remove -title.add -lookalike -undone"),
    Rule("on_a_test", "title.about_tests|toggles"),
    Rule("on_a_test", "erratic on_tests failure brief"),
    Rule("on_a_test", "tests brief -title.fix"),
    Rule("claim", "fixed|landed|patch|skipped|unskipped"),
    Rule("on_issue", "comment -in_review"),
    Rule("has_ended", "fixed|landed|unskipped"),
    Rule("essay", "analysis|long"),
    Rule("good_news", "tried|quiet -failure"),
    Rule("fresh", "comment -claim -steady -bot"),
    Rule("in_passing", "comment -claim -steady -bot -in_fix"),
    Rule(
        "in_passing", "comment flaky|erratic|unrelated -fixed_flake -skipped_flake -steady -in_fix"
    ),
    Rule("to_the_point", "terse|specific"),
    Rule("to_the_point", "in_review -long"),
)

_RULES = (
    Rule("issue", "title.flaky -lookalike", "title.{}", 0.95),
    Rule("issue", "title.disables -steady -breakage", "title.disabled_by_issue"),
    Rule("issue", "title.quarantine title.skip title.test_name", "title.quarantine_word", 0.75),
    Rule("issue", "title.erratic points_to_test -lookalike", "title.erratic_with_test", 0.85),
    Rule("issue", "flaky points_to_test|terse|failed_test -lookalike", "text.{}", 0.85),
    Rule("issue", "cures tests -lookalike", "text.{}", 0.75),
    Rule("issue", "tracker_label -lookalike", "tracker_label", 0.85),
    Rule("issue", "erratic failed_test -steady -lookalike", "text.{}", 0.75),
    Rule("issue", "title.can_fail|can_fail title.test_name -steady", "text.can_fail", 0.7),
    Rule("issue", "title.varies failed_test -steady -lookalike", "title.outcome_varies", 0.7),
    Rule("issue", "varies.stated failed_test brief -steady", "text.outcome_varies", 0.65),
    Rule("issue", "thread.flaky|thread.erratic failed_test -steady", "thread.{}", 0.7),
    Rule("issue", "run tests failed_test -long -doubted -lookalike", "ci_failure", 0.55),
    Rule("change", "title.flaky acts", "title.{}", 0.95),
    Rule("change", "title.quarantine toggles -steady", "title.quarantine_word", 0.75),
    Rule("change", "title.erratic points_to_test|toggles acts", "title.erratic_with_test", 0.85),
    Rule("change", "tracker_label acts", "tracker_label", 0.85),
    Rule("change", "cures title.about_tests|brief|points_to_test acts", "text.{}", 0.85),
    Rule("change", "flaky title.about_tests|brief acts -flaky_aside", "text.{}"),
    Rule("change", "no_longer title.unskip", "text.{}"),
    Rule("change", "erratic on_a_test acts -steady", "text.{}", 0.7),
    Rule(
        "change", "title.varies title.test_name|toggles acts -steady", "title.outcome_varies", 0.7
    ),
    Rule(
        "change",
        "varies.stated on_a_test tests|title.steadying|toggles brief acts -steady",
        "text.outcome_varies",
        0.65,
    ),
    Rule("change", "title.steadying run|failure acts -steady", "title.steadying_change", 0.65),
    Rule(
        "change", "chance on_a_test|tests|on_tests terse acts -steady", "text.outcome_varies", 0.65
    ),
    Rule("change.skip", "title.skip -title.undoes"),
    Rule("change.skip", "title.unskip title.undoes"),
    Rule("change.skip", "skips_it -title.intent -title.steadying -unskips_it -title.undoes"),
    Rule("change.unskip", "title.unskip -title.undoes"),
    Rule("change.unskip", "title.skip title.undoes"),
    Rule("change.unskip", "unskips_it -title.intent -title.steadying -title.undoes"),
    Rule("change.fix", "title.fix|title.add|title.steadying -toggles -title.undoes"),
    Rule("change.fix", "description -title.intent -skips_it -unskips_it -title.undoes"),
    Rule("change.fix", "title.also_fixes|cures title.unskip -title.undoes"),
    Rule("reply.flaky_report", "shown bot again", "bot_sighting"),
    Rule("reply.flaky_report", "shown bot names_titles_test|bare -notice -claim", "bot_sighting"),
    Rule("reply.flaky_report", "again comment shown log|short -steady -bot", "seen_again", 0.9),
    Rule("reply.flaky_report", "again comment -essay -has_ended -steady -bot", "seen_again", 0.75),
    Rule("reply.flaky_report", "again fresh few_words", "seen_again", 0.75),
    Rule("reply.flaky_report", "log fresh -essay", "failure_shown"),
    Rule("reply.flaky_report", "run fresh terse -essay -good_news", "failure_shown"),
    Rule("reply.flaky_report", "plus_one fresh -essay -follows_patch", "seen_again", 0.75),
    Rule("reply.flaky_report", "told|unrelated fresh -essay -quiet", "text.{}", 0.75),
    Rule("reply.flaky_report", "unrelated_run comment -steady -mended_failure", "text.{}", 0.75),
    Rule("reply.fix_proposed", "patch comment -landed -long", "says_patch"),
    Rule(
        "reply.fix_proposed",
        "before_check comment -has_ended -follows_patch -same_patch",
        "before_check",
        0.7,
    ),
    Rule(
        "reply.fix_proposed",
        "describes_change by_patch_author comment -landed -reviews -same_patch -after_landing",
        "says_patch",
        0.7,
    ),
    Rule("reply.fix_merged", "fixed comment short|links -before_check", "says_fixed"),
    Rule(
        "reply.fix_merged", "landed comment short|links -skipped -unskipped -toggles", "says_landed"
    ),
    Rule("reply.test_disabled", "skipped comment short|links", "says_skipped"),
    Rule("reply.test_disabled", "skipped brief -title.unskip", "says_skipped", 0.7),
    Rule("reply.test_disabled", "title.is_disabled description", "says_skipped", 0.7),
    Rule("reply.test_disabled", "landed comment title.skip", "says_landed"),
    Rule("reply.test_reenabled", "unskipped comment short|links", "says_unskipped"),
    Rule("reply.test_reenabled", "landed comment title.unskip", "says_landed"),
    # A failure that another change has already mended was a broken branch.
    Rule(
        "remark.flaky_report",
        "unrelated in_passing in_review|unrelated_run -mended_failure",
        "text.{}",
    ),
    Rule(
        "remark.flaky_report",
        "flaky in_passing to_the_point in_review|specific|on_tests|title.about_tests",
        "text.{}",
    ),
    Rule(
        "remark.flaky_report",
        "failure in_passing in_review passes_locally|tracked|infrastructure",
        "text.unrelated_failure",
        0.7,
    ),
    Rule(
        "remark.flaky_report", "failure in_passing rerun tests|log", "text.unrelated_failure", 0.7
    ),
    Rule(
        "remark.flaky_report",
        "erratic in_passing to_the_point pull specific|passes_on_retry|failure|few_words",
        "text.{}",
        0.7,
    ),
    # Where flakiness is the subject under discussion, only a fresh failure is a report.
    Rule("remark.flaky_report", "unrelated comment in_fix -steady", "text.{}"),
    Rule("remark.flaky_report", "again comment in_fix has_not_stopped -steady", "seen_again", 0.7),
    Rule("remark.fix_merged", "fixed_flake comment -in_fix", "says_fixed_flake", 0.7),
    Rule("remark.test_disabled", "skipped_flake comment -in_fix", "says_skipped_flake", 0.7),
    Rule("rerun", "rerun"),
)
QUESTIONS: tuple[Question, ...] = get_args(Question)
RULES = {question: [rule for rule in _RULES if rule.mark == question] for question in QUESTIONS}
