"""The ways in which a title says what a change does to a test."""

from flakymine.extract.wordings.phrases import (
    CI,
    CODED_SKIP_MARKER,
    FIXES,
    FLAKY,
    GATE,
    JOBS,
    NOT_BLOCKING,
    SKIP_LIST,
    SKIP_MARKER,
    TESTS,
    TOOL,
    gap,
    words,
)

_FOR_FLAKES = (
    r"quarantin(?:e[sd]?|ing)|sickbay(?:s|ed|ing)?|mut(?:e[sd]?|ing)|awaitsfix|activeissue|badapple"
)
# A marker that is spelt as code, or a list of skips, can only be about a test.
_MARKER = (
    rf"(?:(?=[`@#\[:]|\w+\.\w|disabled_|xit\b|xfail){SKIP_MARKER}"
    rf"|{SKIP_MARKER} (?:marker|annotation|attribute|tag|prefix|decorator)s?)"
)

# These say so only if a test is what they act on: "disable the REST port" skips no test.
VERBS = {
    "unskip_verb": words(
        rf"(?:un|de)-?(?:skip\w*|ignor\w+|disabl\w+|exclud\w+|mark\w*|{_FOR_FLAKES})",
        r"re-? ?(?:enabl|activat)(?:e[sd]?|ing)|(?<!is )(?<!race )enabl(?:e[sd]?|ing)(?! ?=| race)"
        r"|restor(?:e[sd]?|ing)"
        r"|bring back|reinstat\w+|re-?add|resurrect|revive|un-?xit|un-?x?fail|un-?fixme|un-?pend"
        r"|uncomment",
        rf"(?:turn|switch|add|put|bring|let|mov|wak)\w*{gap(4)}back(?: on)?|resume running"
        rf"|stop (?:skipping|ignoring|excluding|muting)|return\w*{gap(3)}to {GATE}"
        r"|lift\w* (?:the )?quarantine",
        rf"(?:remov|drop|delet)\w+{gap(3)}(?:@?(?:skip|ignore|disabled|xfail|quarantine|awaitsfix"
        r"|activeissue|sickbay)\w*|flaky (?:designation|status|mark\w*|tag|annotation))",
        rf"giv\w+{gap(4)}(?:another|a second) (?:chance|go|try)"
        rf"|mak\w+{gap(4)}(?:blocking|required|voting) again",
        rf"out of quarantine|^run{gap(5)}again|let{gap(6)}run again"
        rf"|(?:remov|drop)\w+{gap(4)}from (?:the )?(?:flake?y|skip|exclu\w+|quarantine|deny|black)",
    ),
    "skip_verb": words(
        rf"skip(?:s|ped|ping)?|disabl(?:e[sd]?|ing)|@?ignor(?:e[sd]?|ing)|{_FOR_FLAKES}|fixme"
        r"|xfail\w*",
        rf"(?:keep|leave){gap(4)}out of {GATE}|no more{gap(2)}in {GATE}|restrict(?= \S+ \S+ to)"
        r"|(?:stop|don't|do not) (?:gat\w+|block\w* \w+) on|problem-?list|demote",
        r"exclud(?:e[sd]?|ing)|deactivat\w+|(?:black|deny|block)list\w*|comment(?:s|ed|ing)? out",
        r"xit|xdescribe|disabled_|omit|park|shelve|bench|sideline|silence|suppress|bypass|suspend"
        rf"|deselect|filter out|banish|relegate|mak\w+{gap(3)}a no-?op|tak\w+{gap(4)}offline"
        rf"|opt{gap(4)}out|stop{gap(3)}from (?:blocking|gating|running)|put{gap(4)}on (?:ice|hold)"
        rf"|(?:hid|gat|put|mov)\w+{gap(5)}behind|(?:only|just) run|(?:allow|let){gap(5)}"
        rf"(?:to )?fail(?! (?:fast|early|with))|mak\w+{gap(5)}{NOT_BLOCKING}|(?:remov|drop|tak"
        rf"|pull|mov)\w*{gap(4)}(?:from|out of) (?:the )?(?:ci|pr|pre-?\w+|(?:\w+ )?(?:gate"
        r"|matrix)|required|blocking)",
        r"temporarily (?:remov|drop)\w*|(?:remov|drop)\w*(?= (?:the )?flake?y (?:\S+ )?(?:job"
        r"|leg))",
        rf"mov\w+{gap(4)}to (?:the |a )?(?:{NOT_BLOCKING}|manual|nightly|post-?submit)",
        rf"(?:turn|switch|gat)\w*{gap(4)}off|(?:do not|don't|stop|no longer) run(?:ning)?",
    ),
    "stabilise_verb": words(r"stabili[sz](?:e[sd]?|ing|ation)"),
}
OF_A_TEST = (
    rf"{words(TESTS, FLAKY)}|blocking again|^(?:un-?(?:skip|ignor|quarantin)|xfail|xit|xdescribe"
    r"|sickbay"
    r"|(?:turn|switch|gat)\w* `.*off|awaitsfix|activeissue|stop (?:skipp|ignor)|.*quarantine$)"
)
OF_A_PART = (
    r"(?:turn|switch|stop|tak|put|mov|mak|keep|leav)\w* (?:\S+ ){1,4}"
    r"(?:off|back(?: on)?|from \w+ing|offline|on hold|behind \S+|optional|non-?\w+) "
    r"(?:in|for|during) "
)
# A verb in two parts holds its object between them: "make the upload optional".
OWN_OBJECT = rf"\w+ (?:the|an?) (?!.*(?:skip|ignor|disabl|xfail|quarantin|mark|{words(CI, JOBS)}))"
TEST_FOLLOWS = (
    r"[^\w\s]{0,4}\s(?:\S+\s)??"
    r"(?:(?!(?:in|for|during|from|when|while|to|inside|after|before|between)\b)\S+\s){0,3}?"
    rf"(?<!\bin )[^\w\s]{{0,4}}{words(TESTS, CI, JOBS, FLAKY, 'it|them')}"
)
NAME_FOLLOWS = (
    r" \w+ from (?:the )?(?:ci|nightly|suite)\b"
    r"| (?:`[^`]+`|\w+[_.:#]+\w\S*)(?:$|(?<=,) | (?:on|for now|until|due|again|under|temporarily"
    r"|(?:in|from|to) (?:the )?(?:\w+ )?(?:ci|suite|matrix))\b| \(#)"
)
NOTHING_FOLLOWS = r"\W*$|\W*\(?#\d| (?:on|for now|until|due|because|under|again)\b"

WORDS = {
    "removes_marker": words(
        rf"(?:remov|drop|delet|lift|strip|tak)\w*(?: \w+){{0,2}} {_MARKER}",
        r"(?:remov|drop)\w* (?:\w+ )?(?:awaitsfix|activeissue|badapple)",
        r"(?:remov|drop)\w* (?:the )?(?:skip|ignore) (?:from|on)|so (?:that )?it runs again",
        rf"(?:remov|drop|delet|tak|mov)\w*{gap(4)}(?:from|off|out of) (?:the )?{SKIP_LIST}",
    ),
    "adds_marker": words(
        rf"(?:add|put|appl|slap|us)\w*(?: an?| the)? {_MARKER}",
        r"enabled ?= ?false(?= (?:on|for) )",
        rf"(?:mark|tag|annotat|guard|wrap|decorat)\w*{gap(5)}(?:as|with|in) "
        rf"(?:{_MARKER}|skip_?(?:if|unless))",
        rf"(?:add|put|mov)\w*{gap(4)}(?:(?:in|on)?to|in|on) (?:the )?{SKIP_LIST}",
    ),
    "marks_flaky": words(
        rf"(?:mark|flag|tag|label|set|annotat)(?:e|s|ed|ing)?{gap(8)}as "
        r"[\[`@]?(?:flake?y|unstable|pending|manual|skipped)",
        rf"mark(?:s|ed|ing)?{gap(8)}(?:flake?y|pending$|{CODED_SKIP_MARKER}$)|set{gap(3)}to flake?y"
        rf"|(?:mov|add)(?:e|s|es|ed|ing)?{gap(8)}(?:in)?to "
        r"(?:the )?(?:flake?y(?: tests?)? (?:list|suite|group|category)|quarantine)",
    ),
    "fix_verb": words(FIXES),
    "debug_verb": rf"^(?:(?!{words(FIXES)}).)*?"
    + words(
        r"debug(?:ging)?|investigat\w+|diagnos\w+|repro(?:duc\w+)?|poke|measur\w+|troubleshoot\w*",
        rf"(?:add|more|extra|improve|better|print|dump|enable|increase)\w*{gap(2)}"
        r"(?:log(?:s|ging)?|output|diagnostics|verbosity)|(?:show|print) (?:a |the )?(?:back"
        r"|stack ?)trace",
        rf"(?:print|dump|log|capture|upload|collect|show)\w*{gap(5)}(?:when|if|on){gap(5)}"
        r"(?:fail\w*|times? out|hangs?|flakes)",
        r"do not merge|don't merge|dnm",
    ),
    "remove_verb": words(
        r"(?:remov|delet|drop)\w* (?:(?:a|the|some|one|two|obsolete|redundant|test) )*(?:flake?y"
        r"|x+test)"
    ),
    "add_verb": "^"
    r"(?:\[[^\]]{1,30}\] ?|[\w(), -]{1,30}: )*(?:add|introduce|implement|create)\w* .*"
    r"(?:tests?|coverage)\b",
    "stabilises_test": words(
        r"(?:more|less) (?:robust|reliable|stable|deterministic|resilient|random|racy|brittle"
        r"|fragile|sensitive to (?:timing|load|order)|(?:timing|order)[- ]\w+)",
        r"(?:independent of|(?:not|\w+n't|avoid|stop|from) (?:depend|rely)(?:ing)? on) (?:the )?"
        r"(?:[\w]+[ -])?(?:order\w*|timing|scheduling|clock|sleeps?|speed)",
        r"robustify|de-?race|(?:calm|settle) down|^(?:\S+ )?(?:harden|steady|tame)(?= \S*test"
        r"| \S+$| the \w+ (?:test|spec))",
        r"pass (?:more )?(?:consistently|reliably|every time)|take the luck out",
        rf"make{gap(7)}(?:deterministic|reliable|robust|stable)|(?:improve|increase)\w*{gap(4)}"
        r"(?:stability|reliability)",
    ),
    "fixes_race": words(
        rf"(?:fix|avoid|remove|prevent|resolve|eliminate)\w*(?: an? \w+ of)?{gap(2)}"
        r"(?:races?|non-?determinism|timing(?! out)|order dependenc\w+"
        r"|port (?:clash|collision|conflict)\w*)|interfer\w+ with each other"
    ),
    "until_steady": words(
        rf"(?:until|till){gap(4)}(?:reliable|stable|stabili[sz]ed|deterministic)"
    ),
    "longer_wait": words(
        rf"(?:increas|bump|rais|extend|relax|loosen|widen|longer|larger|higher)\w*{gap(4)}\w*"
        r"(?:time-?outs?|tolerances?|[ar]tol|deadline|thresholds?)",
        rf"(?:fix|avoid|prevent)\w*{gap(3)}(?:time-?outs?|hangs?)|a?wait\w*|poll\w*"
        r"|missing sync\w*",
    ),
    "less_chance": words(
        r"(?:fixed|pin|fix|set|pinned) (?:the |a )?(?:random )?seed|freeze (?:the )?(?:time|clock)"
        r"|(?:fake|mock|simulated|virtual|manual) (?:timers?|clock|time)"
        r"|(?:free|random|ephemeral|unique) ports?|port 0",
        r"seed (?:the )?(?:rng|random\w*)|(?:more|extra) time|serially|isolate"
        r"|instead of (?:a )?sleep\w*|(?:replac|remov|drop)\w+ (?:the )?sleeps?|sort\w*"
        r"|port (?:clash|collision|conflict)s?|headroom|slack|retry",
        rf"(?:reset|clear|clean up|restore)\w*{gap(4)}(?:between|after each|before each)",
    ),
    # "Re-enable after the fix" mends nothing itself.
    "mends": "^"
    r"(?:(?!\b(?:after|since|now|following)\b).)*?\b(?:fix(?:e[sd]|ing)?\b|de-?flak|repair)",
    "flake_project": "^"
    r"(?:\[[^\]]{1,30}\] ?|[\w() -]{1,30}: )*"
    r"(?:(?:how|what|(?<=rfc: )|(?<=proposal: )|(?<=docs: )|(?<=doc: )"
    r"|automatically)\b|(?:add|create|define|write|introduce|implement"
    r"|provide|build|publish|document|support|allow|automate|migrate|set ?up|generate|make it)\b"
    r"(?!.*\b(?:fix|avoid|reduc|prevent|address|wait|sleep|time-?out|retr|toleran|delay"
    rf"|sync)).*\b(?:{TOOL}|jobs?|post|page)\b).*\bflak",
    "list_of_flakes": "^"
    r"\W*(?:(?:list of|tracking(?: issue)?(?: for|:)) (?:\w+ )?flake?y tests"
    r"|flake?y tests? (?:list|tracker|tracking(?: issue)?))\W*$",
    "since_change": words(r"(?:after|since|due to|by|with) (?:#\d+|[a-z]{2,20}-\d+)|broken?"),
    # What these changes list of flakes is another project's, or another change's.
    "upgrade": (
        r"\b(?:bump|upgrade|update|vendor)\w* (?:\S+ ){1,4}(?:to|from) v?\d|\bvendor(?:ed)?\b"
        r"|\brollup\b|^merge (?:branch|remote)|^release v?\d"
    ),
    "docs": r"^(?:docs?\b|document)",
    "proposes": (
        r"^(?:[\w() -]{1,30}: )?(?:add a way|allow|support|evaluate|consider|track|provide"
        r"|implement)\b|(?<!xtest )\bshould\b"
    ),
    "asks_for": r"^(?:[\w() -]{1,30}: )?(?:add|create|introduce|make the|show|switch|split|keep)\b",
    "is_disabled": words(r"(?:is|are|been|was|were|currently) (?:disabled|skipped|muted|ignored)"),
    "umbrella": words(
        r"umbrella|tracking|tracker|meta|epic|list of|tally|(?:test )?reliability report"
    ),
    "scope": (r"\b(?:on|under) (?!the\b)[\w.-]+(?: and [\w.-]+)?"),
}
