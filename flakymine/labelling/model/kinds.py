"""Kinds of word, so that what the model learns of "sporadic" holds for "now and then" too."""

from __future__ import annotations

import re

from flakymine.extract import vocabulary as v
from flakymine.extract.reruns.setting import SYSTEM, UNIT


def _any_of(*alternatives: str) -> re.Pattern[str]:
    """Kept out of the sieve, since nearly every sentence has some of these words."""
    return re.compile(rf"\b(?:{'|'.join(alternatives)})(?!\w)")


_SHARE = _any_of(
    r"some|few|most(?:ly)?|usual(?:ly)?|half|twice|once|rare\w*|random\w*|odd|differ\w+|depend\w*",
    r"\d+ ?%|(?:one|1) (?:\w+ )?in \w+|\w*luck\w*",
)
"""Words for a part of all runs."""

# Far looser than the rules' vocabulary: training decides what each kind, and each pair, is worth.
KINDS = {
    # What goes wrong, and how often.
    "flaky": v.FLAKY,
    "failure": v.FAILURE,
    "tests": _any_of("testname", v.TESTS_OR_CI.pattern),
    "ci": _any_of(SYSTEM, UNIT),
    "chance": v.CHANCE,
    "varies": v.VARIES,
    "shaky": _any_of(
        v.UNSTABLE.pattern,
        r"dodgy|iffy|touchy|ropey|sketchy|janky|fussy|cranky|cursed|haunt\w+|noisy|noise|habit",
        r"myster\w+|phantom|ghost|unexplained|weird|strange|notorious|usual|misbehav\w+|moment",
    ),
    "passes": _any_of(r"pass(?:e[sd]|ing)?|green|succe\w+|fine|clean|worked|through"),
    "vanished": _any_of(
        r"(?:went|goes|go) away|vanish\w*|disappear\w*|clear(?:s|ed)? up|cleared|by itself|its own"
    ),
    "unchanged": _any_of(
        r"(?:same|exact|identical) (?:commit|code|sha|tree|input)|no (?:\w+ )?changes?"
        r"|changed nothing",
        r"typo|readme|docstring|docs?[- ]only|whitespace|(?:other|unrelated|different) \w*prs?",
    ),
    "excuse": _any_of(
        r"unrelated|unconnected|irrelevant|related|to do with|touch\w*|ignor\w+|disregard|known",
        r"(?:your|my) (?:fault|problem)|don't (?:worry|mind)",
    ),
    "share": _SHARE,
    "repeat": _any_of(
        r"again|anew|afresh|once more|one more|another|second|third|fresh|attempts?|tries",
        r"re-?(?:run|ran|tr[yi]|start|test|trig|kick|queu|launch|buil[dt])\w*",
    ),
    "likewise": _any_of(r"same|too|also|as well|either|ditto|likewise|still"),
    "when": _any_of(
        r"today|yesterday|\w*night\w*|morning|week\w*|\w+day|ago|just now|runs|builds|prs"
    ),
    # Why.
    "timing": _any_of(
        r"a?wait\w*|sleep\w*|poll\w*|rac[ey]\w*|slow\w*|load\w*|clocks?|timers?|timing|deadline",
        r"before|in time|ready|readiness|eventually|enough|busy|too (?:soon|early|late)",
    ),
    "state": _any_of(
        r"seed\w*|rng|order\w*|shuffl\w+|ports?|leak\w*|left-?over|shared?|parallel|static|global",
        r"toleran\w+|threshold|noise|sort\w*|isolat\w+|reset",
    ),
    "steady": _any_of(
        r"always|never|every(?:one|body)?|all|consistent\w*|broken?|regress\w+|upgrad\w+|since",
        r"compil\w+|missing|renamed?|support\w*|requires?|real|legit\w*|forgot|lint\w*",
    ),
    "reason": _any_of(r"because|due to|cause[ds]?|culprit|guess|think|suspect|idea|why"),
    "product": _any_of(r"users?|customers?|production|prod|app|ui|feature|api|docs?|server|client"),
    "review": _any_of(r"review\w*|nits?|lgtm|ptal|ack|comments?|feedback|wording|look|address\w+"),
    "private": _any_of(r"local(?:ly)?|my (?:own )?(?:machine|laptop|box|end)|bench\w*|by hand"),
    # The mood.
    "done": re.compile(
        r"(?:^|[.,;!] |\b(?:i|we|i've|we've|have|just) )(?:\w+ed|ran|gave|put|sent|took|hit|set"
        r"|did)\b"
    ),
    "doing": re.compile(r"(?:^|[.,;!] |\bi'm )\w+ing\b"),
    "asks": _any_of(r"please|pls|plz|(?:can|could|would) (?:you|some\w+|any\w+)|mind|needs?"),
    "unreal": _any_of(
        r"if|once|would|could|should|will|might|may(?:be)?|please|let's|anyone|hop\w+|doubt",
        r"\w+'ll|i'd|going to|plan\w*|(?:need|want|ok|okay)s? to|we can",
    ),
    "future": _any_of(r"will|\w+'ll|going to|gonna|later|tomorrow|once(?! more| again)|every"),
    "refusal": _any_of(
        r"don't|do not|no (?:need|point)|won't|pointless|rather not|how|why|thank(?:s| you) for"
        r"|forgot"
    ),
    "question": re.compile(r"\?"),
    "denial": _any_of(r"not|no|\w+n't|never|nothing|cannot"),
    # What was done.
    "launch": _any_of(
        r"re-?(?:run|ran|tr[yi]|start|test|trig|queu|kick|launch|buil[dt]|submit)\w*",
        r"(?:trigger|kick|start|launch|queu|spin|pok|nudg|bounc)\w*|run|ran|running|button|go",
    ),
    "fixes": v.FIXES,
    "mended": _any_of(
        r"fixed|(?:re)?solved|sorted|took care|taken care|done|did|rid of|dealt|cured"
    ),
    "well": _any_of(r"gone|stable|quiet|green|better|behaved|went away|go away|solid|clean|works"),
    "closing": _any_of(r"clos(?:e|ed|ing)"),
    "pending": _any_of(
        r"opened|draft|approved|waiting|await\w*|proposed|review|(?:pr|sent \S+) to"
    ),
    "off": _any_of(
        r"skip\w*|disabl\w+|mut(?:e[sd]?|ing)|ignor\w+|quarantin\w+|exclu\w+|off(?:line)?|xfail\w*",
        r"xit\w*|pending|dormant|shelv\w+|bench\w*|park\w+|pull(?:ed|ing)|out of|(?:it|this) out"
        r"|remov\w+|dropp\w+",
        r"(?:block|deny|black)list\w*|opt-?in|advisory|optional|non-?blocking|stopped|any ?more",
        r"no longer|only runs?",
    ),
    "meanwhile": _any_of(
        r"until|for now|meantime|meanwhile|time being|temporar\w+|stopgap|unblock\w*"
    ),
    "on": _any_of(
        r"(?:re-?)?enabl\w+|un-?(?:skip|mut|ignor|quarantin|pend)\w+|restor\w+|back|lift\w*"
        r"|reviv\w+",
        r"resum\w+|reinstat\w+|reverted|(?:running|runs|gating|live|on)(?: \w+){0,2} again",
    ),
    "landed": _any_of(r"merged|landed|committed|pushed|shipped|went in|is in|main|master|trunk"),
    "cites": _any_of(r"threadnumber|url|[0-9a-f]{7,40}"),
}

FAINT_HINTS = ("share", "shaky", "vanished", "unchanged", "excuse")
"""The kinds that hint at chance too faintly for any rule."""


def kinds_in(lowered: str) -> list[str]:
    return [kind for kind, pattern in KINDS.items() if pattern.search(lowered)]
