"""Whether what is run again is CI, as against a program, a node or a test on someone's machine."""

from __future__ import annotations

import re

from flakymine.extract.reruns.mood import Mood, Phrase, is_authors_own
from flakymine.extract.reruns.objects import NAMES_CI, target_of
from flakymine.extract.reruns.setting import CI_WORD, PLATFORM, SYSTEM, UNIT, Setting

SURE, LIKELY, PLAUSIBLE = 0.92, 0.82, 0.7

_OWN_MACHINE = re.compile(
    r"\b(?:local(?:ly)?|my (?:own )?(?:\w+ )?(?:machine|laptop|box|pc|computer|end|side|node|"
    r"system|build)|in (?:a loop|the ide)|\d{2,}\w* times|(?:hundred|thousand)s?|(?:re-?)?t?ack)\b"
)

_NAMES_UNIT = re.compile(
    rf"\b{UNIT} (?:#?\d+ |__+ )?$|\b(?:failed|failing|red) ones? $|\bfailures? $"
)
_IS_CI = re.compile(rf"\b(?:{SYSTEM}(?: {UNIT})?|jobs?|pipelines?|(?:failed|failing) {UNIT}) $")
_NAMES_TESTS = re.compile(r"\b(?:tests?|suites?|testing|uts?) $")
_NAMES_PLATFORM = re.compile(rf"(?:the )?{PLATFORM}\b\S* (?:\S+ )?$")
_PRONOUN = re.compile(
    r"(?:(?:it|this|that|them|those|these|both|all|everything|one|off|(?:the|this) pr) ){0,2}$"
)
_SINGLED_OUT = re.compile(rf"\b(?:failed|failing|red|flaky|cancell?ed|stuck|timed|{PLATFORM})\b")
# "Retried with other flags" is an experiment of the author's own.
_VARIED = re.compile(r"(?:it |this |that )?(?:with|without|using|on|at|in|from) ")

# Whoever says these with no more ado is sending the same change through again.
_HOPEFUL = re.compile(
    r"(?:(?:^|, )(?:let's try|lets try|trying) "
    r"(?:it |this |that )?(?:again|once more|one more time)"
    r"|(?:queued|kicked(?: off)?|triggered|sent) (?:it|this) (?:\w+ )?again"
    r"|(?:gave|giving|give) (?:it|this) (?:another|one more) (?:spin|kick|round)) "
    r"(?:$|[,;:?(] |and see |to see )"
)

_RUN_ANEW = r"re-?(?:trigger|run|start|test|try|kick)\w*|kick\w*|pok\w+|nudg\w+|wake"
_PURPOSE = re.compile(
    r"(?:\S+ ){0,9}?(?:to|for|so) (?:\S+ ){0,2}?(?:"
    rf"(?:{_RUN_ANEW}|trigger\w*|start|force|get|run|another|a (?:new|fresh)) (?:\S+ ){{0,4}}?"
    rf"(?:{SYSTEM}|builds?|checks|tests|run|jobs?|pipelines?|workflows?|actions|results|queue) "
    r"(?!to (?:pass|work)|passing|green|working|fix)|"
    rf"(?:{SYSTEM}|checks|pipeline|workflows?|actions) (?:\S+ )?"
    rf"(?:{_RUN_ANEW}|runs?|go(?:es)? again) |re-?trigger )"
)
_FOR_CI = re.compile(rf"(?:\S+ ){{0,6}}?(?:to|for|hoping|since) (?:\S+ ){{0,4}}?{SYSTEM} ")
_SAME_PATCH = re.compile(r"(?:the |an )?(?:same|identical|unchanged) (?:\S+ )?patch ")
# A push that changes nothing of substance can only be for CI's sake.
_IDLE_PUSH = re.compile(r"(?:\S+ ){0,2}?(?:whitespace|trivial|dummy|no-?op) (?:change|commit) ")
_FOR_LUCK = re.compile(
    rf"(?:\S+ ){{0,6}}?(?:to (?:shake|wake|unstick|unwedge|jog) (?:up )?(?:the )?{SYSTEM}|"
    rf"(?:see if|hop\w+) (?:the |that )?{SYSTEM} (?:\S+ ){{1,4}}this time) "
)
_REPEATS = re.compile(
    r"\b(?:re-?(?:open|push|trig|run|start|test|kick|add|appl|approv)|force|rebas|amend|kick|"
    r"cycl|(?:again|another|same|identical|empty|fresh|new (?:ci|run|build))\b)"
)
_REOPENING = re.compile(r"(?:and )?(?:re-?open\w*|open\w*(?= again)) (?!(?:the|an?) (?!pr |pull ))")
_EMPTY_COMMIT = re.compile(r"(?:\S+ ){0,2}?(?:empty|no-?op|dummy|blank)[- ](?:commit|one) ")


def confidence_in_target(phrase: Phrase, mood: Mood, setting: Setting) -> float | None:
    """How sure it is that the phrase runs CI again. None if it does not."""
    if phrase.kind == "change":
        return _weigh_change(phrase, setting)
    if phrase.kind == "resend" and (_PURPOSE.match(phrase.after) or _FOR_CI.match(phrase.after)):
        return SURE
    if phrase.kind == "resend" and _SAME_PATCH.match(phrase.after):
        return LIKELY
    target = target_of(phrase, setting)
    if target is None:
        return None
    # Much else is repeated or refreshed, so these verbs must act on CI itself.
    if phrase.kind == "repeat":
        is_ci = _IS_CI.search(target) or (
            _NAMES_UNIT.search(target) and _SINGLED_OUT.search(target)
        )
        if not (setting.on_pull and is_ci):
            return None
    if NAMES_CI.search(target):
        return None if re.match(r"(?:\S+ ){0,4}local", phrase.after) else SURE
    own_clause = re.split(r"[,;] |\b(?:so|but) ", phrase.before)[-1]
    if _OWN_MACHINE.search(
        own_clause + re.split(r"\b(?:as|since|because) |[,;(] ", phrase.after)[0]
    ):
        return None
    if _NAMES_UNIT.search(target):
        return LIKELY if _unit_is_of_ci(phrase, target, mood, setting) else None
    return PLAUSIBLE if _vague_target_is_ci(phrase, target, mood, setting) else None


def _weigh_change(phrase: Phrase, setting: Setting) -> float | None:
    """An empty commit, a close and reopen, or a push whose stated purpose is a new run."""
    verb, after = phrase.verb, phrase.after
    if phrase.form == "past" and not is_authors_own(phrase):
        return None
    if verb.startswith(("add", "made", "did")) and not re.match(r"(?:\S+ ){1,3}commit ", after):
        return None
    is_of_label = re.match(r"(?:\S+ ){0,3}?(?:label|\S+-(?:run|ci)) ", after)
    if verb.startswith(("toggl", "re-add", "readd", "re-appl", "reappl")) and not is_of_label:
        return None
    repeats = _REPEATS.search(f"{verb} {after}") or _IDLE_PUSH.match(after)
    if (_PURPOSE.match(after) and repeats) or _FOR_LUCK.match(after):
        return SURE
    empty_commit = _EMPTY_COMMIT.match(after)
    reopening = verb.startswith("clos") and _REOPENING.match(after)
    bare = setting.is_brief or setting.about_ci
    return LIKELY if setting.on_pull and (empty_commit or (reopening and bare)) else None


def _is_ci_jargon(phrase: Phrase) -> bool:
    jargon = "kick" if phrase.kind == "start" else "trig|kick|queu"
    return re.search(jargon, phrase.verb) is not None


def _unit_is_of_ci(phrase: Phrase, target: str, mood: Mood, setting: Setting) -> bool:
    """Whether a job, a build or a task is CI's. Many products have jobs and tasks of their own."""
    if phrase.after.startswith(f"{target}from ") and not setting.names_ci:
        return False
    if setting.about_ci:
        return True
    if phrase.kind in ("redo", "resend"):
        return setting.awaits_checks and phrase.verb.startswith(("resum", "resched", "re-sched"))
    is_personal = bool(re.search(r"\b(?:i|i've|i'm|please|you|some\w+|any\w+) ", phrase.before))
    if not setting.on_pull:
        return is_personal and (_is_ci_jargon(phrase) or setting.blames_chance)
    # People build on their own machines, but seldom run jobs or checks there.
    is_ci_word = not target.endswith(("build ", "builds ", "run ")) or mood == "request"
    is_personal = is_personal or (not phrase.before and target.endswith(("job ", "jobs ")))
    return bool(
        setting.awaits_checks or _SINGLED_OUT.search(target) or (is_personal and is_ci_word)
    )


def _vague_target_is_ci(phrase: Phrase, target: str, mood: Mood, setting: Setting) -> bool:
    """Whether "the tests", a platform, "it" or nothing at all stands for CI."""
    if phrase.kind == "redo":
        is_for_ci = phrase.verb.startswith("rebuil" if mood == "statement" else "retest")
        is_triggered = re.search(r"\b(?:trigger|forc|kick|queu)\w* (?:off )?an? $", phrase.before)
        if is_triggered and not target and phrase.verb.startswith(("rebuild", "retest")):
            return setting.about_ci or setting.awaits_checks
        return is_for_ci and _bare(phrase, target, setting)
    # "Retry here" and "nit: retry" ask for a change to the code.
    if mood == "request" and re.search(
        r"^nit |VERB (?:here|instead) ", f"{phrase.before}VERB {phrase.after}"
    ):
        return False
    if _NAMES_TESTS.search(target):
        asks_for_button = setting.on_pull and mood == "request" and setting.awaits_checks
        restarts = setting.on_pull and phrase.kind == "restart"
        return setting.about_ci or _is_ci_jargon(phrase) or asks_for_button or restarts
    if _NAMES_PLATFORM.match(target):
        return setting.on_pull and (setting.about_ci or _is_ci_jargon(phrase))
    return _bare(phrase, target, setting)


def _bare(phrase: Phrase, target: str, setting: Setting) -> bool:
    if _EMPTY_COMMIT.match(phrase.after):
        return True
    is_experiment = _VARIED.match(phrase.after) and not CI_WORD.search(phrase.after)
    if is_experiment or not _PRONOUN.match(target):
        return False
    if phrase.kind in ("start", "redo"):
        # On an issue, people try again to reproduce it.
        is_attempt = phrase.verb.startswith(("try", "tried")) and not setting.on_pull
        is_hopeful = _HOPEFUL.search(f"{phrase.before}{phrase.verb} {phrase.after}")
        return (setting.about_ci and not is_attempt) or bool(is_hopeful and setting.awaits_checks)
    if phrase.kind == "resend":
        return setting.names_ci and setting.names_outcome
    is_only_of_ci = setting.is_brief and phrase.verb.startswith(
        ("retrig", "re-trig", "re-kick", "rekick")
    )
    return setting.about_ci or setting.awaits_checks or is_only_of_ci
