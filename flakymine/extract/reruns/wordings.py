"""The words in which people tell of a re-run, and the rules over them.

Each verb of `VERBS` is judged apart. The tables leave a mark for each pattern that is found in
their part of the sentence, whose lower-case words and pauses are each followed by a space. The
patterns of those tables must suit RE2.
"""

from __future__ import annotations

from flakymine.extract.cues import Rule

_SYSTEM = (
    r"(?:ci|jenkins|hudson|travis|cirrus|appveyor|circle ?ci|buildkite|azure pipelines?|azp|gha"
    r"|github (?:actions?|checks?|workflows?)|teamcity|tc|buildbots?|trybots?|bors|homu|kokoro|prow"
    r"|zuul|yetus|pre-?(?:commit|submit|merge|checkin)s?|post-?commits?|(?:hadoop|hive)?_?qa"
    r"|test-patch"
    r"|ptests?|(?:merge|commit) queue|cq|(?:pr|pull request) (?:validation|builder|checks)|ci-\w+"
    r"|copr|packit|bamboo|concourse|luci|(?:drone|semaphore|gitlab|woodpecker)[- ]?ci|codebuild"
    r"|taskcluster)"
)
_UNIT = (
    r"(?:jobs?|builds?|checks?|tasks?|workflows?|pipelines?|runs?|legs?|stages?|shards?|actions?"
    r"|builders?|bots?|lanes?|matrix)"
)
_PLATFORM = (
    r"(?:win(?:dows|32|64)?|mac(?:os)?|osx|linux|ubuntu|arm(?:64)?|[atm]san|ubsan|msvc|gpu|azure"
    r"|lint(?:er)?|e2e|py\d+|jdk ?\d+)"
)
_AGAIN = r"(?:again|anew|once more|one more time|a (?:second|third) time)"
_ANOTHER = r"(?:an ?other|one more|new|fresh|second|third|2nd|3rd)"
_GO = r"(?:go|try|spin|round|shot|chance|attempt|kick|nudge|shove|poke)"
_ADVERBS = (
    r"(?:(?:just|also|already|now|manually|simply|then|still|therefore|finally|please|pls|plz"
    r"|kindly|maybe|perhaps|probably|only|ok|okay|anyway|yes|yeah|again|first|actually"
    r"|(?:went|gone|go) ahead and|[@#]\S+) )*"
)
_ANYONE = r"(?:you|u|we|some\w+|any\w+|whoever|one of \w+(?: \w+)?|an? \w+|@\S+)"
_RUN_ANEW = r"(?:re-?(?:trigger|run|start|test|try|kick)\w*|kick\w*|pok\w+|nudg\w+|wake|shake)"

COMMIT_SUBJECT = (
    r"(?:\w{1,10}(?:\(\w{1,20}\))?: |\[\w{1,10}\] ?)?"
    r"(?:(?:empty|no-?op|dummy|blank)(?:[- ]commit)?(?:,| to| for| -)? )?"
    r"(?:(?:re-?(?:trigger|run|start|test|try|kick)|trigger|kick|poke|nudge|wake up)(?:ing)? "
    rf"(?:the |a |another )?(?:{_SYSTEM}(?: {_UNIT})?|builds?|checks|tests|pipelines?)(?: again)?"
    r"|(?:empty|no-?op|dummy)[- ]commit|re-?trigger|retest"
    r"|(?<=ci: )(?:kick|poke|retry|re-?run))[.!]?"
)
"""A subject that goes on, as in "Retry the build on a timeout", tells of a change to CI."""

GATE = (
    r"\bre[- ]?(?:r?un|ran|trig|start|kick|submi|upload)"
    r"|\bre-?(?:test|tr[yi]|launch|(?:en)?queu|check|verif|spin|attach|post|push|buil[dt])",
    r"\b(?:re-?(?:schedul|execut|pla[yi]|peat|d[oi]|add|appl|approv|open)|resum|reset|trigger"
    r"|push|rebas|amend|toggl|touch|merg(?:ed|ing) |bump|clos)[^\n]*"
    rf"\b(?:{_SYSTEM}|{_UNIT}|queue)\b",
    r"\b(?:kick|pok|nudg|bounc|prod)(?:e|d?ed|d?ing|start\w*)?\b",
    r"\b(?:empty|no-?op|dummy|blank|whitespace|trivial)[- ](?:commit|change|push)",
    rf"\b(?:r[ua]n|start|queu|launch|tr[yi]|submit|sen[dt]|set|put|go|sp[iu]n|upload|attach|push"
    rf"|{_SYSTEM})[^.\n]*\b(?:{_AGAIN}|over)\b",
    rf"\b{_ANOTHER} (?:\S+ ){{0,2}}(?:{_UNIT}|{_GO}|one)\b|\ban? (?:shove|push)\b",
    r"\bsame (?:\S+ )?patch|\bclos\w*(?:/|-| and | & )(?:re-?)?open|\bback (?:in|on|to)\w* the",
    r"重[新跑]|再跑|再実行",
)
"""Free text without one of these, in lower case, tells of no re-run."""

VERBS = {
    "rerun": (
        r"re[- ]?(?:run(?:n?ing|ned)?|ran|trigg?er(?:r?ed|r?ing)?|kick(?:ed|ing)?)"
        r"|re-?(?:(?:en)?queu|spin)(?:e|ed|e?ing|ning)?|re-?tr(?:y|ied|ying)"
    ),
    "restart": (
        r"(?:re-?|kick-?)(?:start|launch)(?:ed|ing)?|restarts(?= of )|prod(?:ded|ding)"
        r"|bump(?:ed|ing)(?= (?:the )?ci\b(?! \w))|(?:kick|pok|nudg|bounc)(?:e|ed|ing)?"
        r"(?! (?:off?|in|out|at|around|back)\b| (?:it|this) (?:to the|down|along|out|off)\b)"
    ),
    # Much else is rebuilt, reset or repeated.
    "redo": (
        r"re-?(?:test|check|build|play|peat)(?:ed|ing)?|re-?built|reset(?:ting)?|re-?d(?:o|id|oing)"
        r"|(?:re-?schedul|re-?execut|resum)(?:e|ed|ing)"
    ),
    "resend": r"re[- ]?(?:submit|upload|attach|post)(?:t?ed|t?ing)?",
    "send": r"(?:submit|upload|attach|post)(?:t?ed|t?ing)?",
    "change": (
        r"(?:force[- ]?|re-?)?push(?:ed|ing)?|(?:rebas|clos|merg)(?:e|ed|ing)|did"
        r"|toggl(?:e|ed|ing)(?=(?: \S+){0,2} label)"
        r"|(?:re-?open|amend|bump|touch|re-?add)(?:ed|ing)?|(?:empty|no-?op|dummy) (?:commit|push)"
    ),
    "start": (
        r"run(?:ning)?|ran|(?:trigger|start|launch|request|ask)(?:ed|ing)?|tr(?:y|ied|ying)"
        r"|(?:kick|fir)(?:e|ed|ing)?(?: it| this)? (?:off?|out(?= an? ))|(?:queu|schedul|forc)(?:e"
        r"|ed|e?ing)(?: up)?"
        r"|giv(?:e|ing)|gave|se(?:t|nt|nding)|put|sp(?:in|un)"
    ),
}

OBJECT = (
    r"(?:again |button |off |up |for |of )?((?:(?!(?:via|through|myself|due|hoping|to|for|and|or"
    r"|but|so|as"
    r"|on|in|at"
    r"|with|without|by|after|before|since|because|if|when|which|until|from|using|against|again|anew"
    r"|now|here|there|please|pls|once|twice|just|too|instead|a (?:second|third) time|going|over|off"
    r"|\w+ times|then|anyway|manually|several|got|did|didn't|has|hasn't|fixed|worked|helped|made"
    r"|makes|seems|seemed|solved|cleared|that (?:failed|timed|appeared)|a (?:few|couple)|though"
    rf"|(?<= )(?:an? )?(?:{_ANOTHER} )?{_GO}|one more time)\b(?!-))[^\s,;:?()—–-]\S* ){{0,7}})"
)
"""What the verb acts on, at the start of the words after it."""

SUBJECT = (
    r"(?:.*\b(?:think|like|guess) )?(?!(?:i|we|you|some\w+) )(\S.*? )(?:(?:just|probably|only) )*"
    r"(?:needs? (?:to (?:be|get)|an?|another|one more)|needs|(?:should|can|could) be|could use an?"
    r"|ha(?:s|ve) (?:also )?been|is being|(?:is|are)(?: now)?) $"
    rf"|.*\b(?:give|gave|giving) ((?:\S+ ){{1,4}})an? $|(?:.* )?({_SYSTEM} |{_UNIT} )(?:to )?$"
)
"""What the verb acts on, in the words before it: "the job needs a restart", "CI restarted"."""

OF_VERB = {
    "past": r"(?:ed|ran|built|gave|did|spun|sent)\b|^(?:set|put)$| commit$|^dummy",
    "gerund": r"ing\b",
    "jargon": r"trig|kick|queu",
    "retrigger": r"^re.?(?:trig|kick|(?:en)?queu)",
    "repeats": r"^re|force|amend",
    "try": r"^tr(?:y|ied)",
    "give": r"^g[ia]v",
    "rebuild": r"^re-?buil",
    "resume": r"^re-?s[uc]",
    "close": r"^clos",
    "idle_verb": r"^(?:empty|no-?op|dummy)",
}

_ASKING = "|".join(
    (
        r"please|pls|plz|let'?s|let us|mind|time to|^need to|is it possible to|(?:ask you"
        r"|suggest) to",
        r"needs? some\w+ to|any\w+ (?:\w+ )?who can|(?:can|could|may) i (?:get|have)",
        rf"(?:can|could|would|will) {_ANYONE}(?: with(?: \S+){{1,4}})?(?: be able to)?",
        rf"{_ANYONE} (?:could|should|(?:may |might |probably |just )*(?:need|want|have)s? to)",
        rf"(?:is|are) {_ANYONE} able to|(?:any|a) chance (?:to|of|{_ANYONE} (?:can|could))"
        rf"|appreciate",
        rf"(?:tell|ask|get) (?:{_SYSTEM}|some\w+) to|needs?|worth|could use|^help",
    )
)
_PRESS = r"(?:hit|press|click|do|get|have|give(?: \S+){1,4}|trigger|force)(?:t?ing)?(?: on)?"
_ARTICLE = r"(?:(?:an?|the|another|one more|a few) (?:\w+ )?)?"

BEFORE = {
    "denied": (
        r"\b(?:not|never|cannot|unable|without|no|nobody|stop|avoid|instead of|rather than|forgot"
        r"|dont|cant) |n't "
    ),
    "as_a_rule": (
        r"\b(?:if|whenever|always|usually|often|mostly|sometimes|keeps?|tends? to|passes|works"
        r"|succeeds|goes (?:away|green)) "
    ),
    "promised": r"(?:^|\b(?:i|we|and) )(?:will|going to|gonna) |(?:'ll|'m going to|'m gonna) ",
    "offers": r"\blet me ",
    "in_order": r"^(?:(?:i )?\w+(?:ed|ing)|open|close) (?:\S+ ){1,6}to $",
    "after_other_act": r"\w and $",
    "not_allowed": r"\b(?:can't|cannot|unable to|(?:permissions?|rights|access) (?:to|for)) $",
    "opens": rf"(?:^|\band ){_ADVERBS}$",
    "author": (
        rf"(?:^have|\b(?:i|we)(?:'ve|'m|'re| have| had| am| are)?(?: been)?|\bi[vm]e?|\bthen) "
        rf"{_ADVERBS}(?:have )?(?:\S+ and )?$"
    ),
    # After these a base form is a participle, or the name of the button that was pressed.
    "done": (
        rf"(?:^have|^i|\b(?:i|we)(?:'ve| have| just| did)) {_ADVERBS}$"
        rf"|(?:^|\b(?:i|i've|and) ){_ADVERBS}(?:gave(?: \S+){{1,4}}|hit|clicked|pressed|did|doing"
        r"|tried|took|(?:request|ask|forc|trigger|start|kick|queu)(?:ed|ing)(?: for| off)?) "
        rf"(?:on )?{_ARTICLE}$"
        r"|\b(?:let me|lemme|(?:had|decided|managed|(?:i|just) (?:wanted|tried)|^trying|(?:told"
        r"|asked|got) \w+) to) "
        rf"{_ADVERBS}(?:try (?:to|and) )?(?:\S+ and )?$"
    ),
    "doing": rf"\b(?:tried|after|ended up) {_ADVERBS}(?:(?:\S+ ){{1,3}}and )?$",
    "passive": (
        rf"(?:\b(?:ha(?:s|ve) (?:also )?been|is being|is now|are)|{_SYSTEM}|{_UNIT}) {_ADVERBS}$"
    ),
    "asks": (
        rf"\b(?:{_ASKING}) {_ADVERBS}(?:(?:try|help)(?: me)? (?:to |and )?)?(?:\S+ and )?"
        rf"(?:{_PRESS} )?{_ARTICLE}$|^{_ADVERBS}(?:try|{_PRESS} {_ARTICLE}) ?$"
    ),
    "asks_passive": (
        rf"\b(?:needs? to|has to|(?:{_UNIT}|ci) should|(?:can|could)(?: \S+){{1,4}}) (?:be|get) "
        rf"{_ADVERBS}$"
    ),
    "asks_gerund": (
        rf"\b(?:mind|try|worth|needs?|suggest|(?:how|what) about|help \w+) {_ADVERBS}"
        rf"(?:{_PRESS} )?$"
    ),
    "noun": rf"^(?:an? |{_ANOTHER} |{_SYSTEM} |{_PLATFORM} )*$",
    "pressed": r"\b(?:hit|press|click|trigger|forc|kick|queu)\w* (?:off |on )?(?:an? |the )?$",
    "personal": r"\b(?:i|i've|i'm|please|you|some\w+|any\w+) ",
    "another_before": rf"\b{_ANOTHER} (?:{_SYSTEM} )?$",
    "own_machine": r"\b(?:locally|my (?:own )?(?:\w+ )?(?:machine|laptop|box|pc|computer))\b",
}

# The words of the verb's own clause, of which the object has at most seven.
_CLAUSE = r"^(?:[^\s,;:(]+ ){0,9}"
_TO = r"^(?:\S+ ){0,9}(?:to|for|so|since) (?:\S+ ){0,2}"

AFTER = {
    "again": rf"^(?:[^\s,;:]+ ){{0,5}}(?:{_AGAIN} |over (?:$|[,;:]))",
    "another": (
        rf"^(?:(?:it|this|you|{_SYSTEM}) |(?:the|that|those) (?:\S+ ){{1,3}})?(?:for )?(?:an? )?"
        rf"{_ANOTHER} (?:(?:{_SYSTEM}|{_PLATFORM}|full|test|round of) )*(?:{_SYSTEM}|{_UNIT}|{_GO}"
        rf"|one) "
    ),
    "nudge": r"^(?:\S+ ){1,4}an? (?:nudge|shove|push|bump|kick|poke) ",
    "ends": (
        r"^(?:it |this |that )?(?:again |once more |one more time )?(?:$|[,;:?(] |(?:and|to) see )"
    ),
    "now": rf"{_CLAUSE}now ",
    "later": (
        r"\b(?:later|tomorrow|tonight|soon|once (?:[^ma]|a[^g])\S*|when|after|next) "
        r"|^(?:(?:[^as]|a[^n]|s[^e])\S* ){0,6}if "
    ),
    # What follows a gerund that is the subject of a general claim, not of something that happened.
    "claim": (
        r"^(?:\w\S* ){0,6}(?:is|isn't|will|won't|would|wouldn't|should|shouldn't|may|might|could"
        r"|can|does|doesn't|helps|works|fixes|takes|costs|causes|results|gives|requires|usually"
        r"|tends) "
    ),
    "purpose_first": r"^(?:\w\S* ){0,5}(?:to|as|and|if|in|that|which|since|because|so) ",
    "asks_another": rf"\b(?:can|could|would) {_ANYONE} |\bmind\b",
    "under_way": (
        r"^(?:of (?:\S+ ){1,4})?(?:is |has been )?(?:now )?(?:under ?way|in progress|running"
        r"|started|queued|requested|triggered|kicked off|worked|passed|succeeded) (?:$|[,;:(—–-] )"
    ),
    "wished": r"^(?:, )?(?:(?:is )?(?:needed|required) $|(?:please|pls|plz|would be \w+) )",
    "own_machine": (
        r"^(?:[^\s,;:(]+ ){0,7}(?:local(?:ly)?|my (?:own )?(?:\w+ )?(?:machine|laptop|box|pc"
        r"|computer|end|side|node|system|build)|in a loop|\d{2,}\w* times|hundreds?|thousands?) "
    ),
    # "Retried with other flags" is an experiment of the author's own.
    "varied": (
        r"^(?:it |this |that )?(?:again )?(?:with|without|using|in|from|here|instead) "
        r"|^(?:\S+ ){1,3}(?:tests? with|from) |^a new job (?:[,;]|and|at) "
        r"|^(?:\S+ ){1,2}patch (?:with|plus) "
    ),
    "with_ci": (
        rf"^(?:\S+ ){{0,4}}(?:with|on|through) (?:an? )?(?:{_SYSTEM}|empty)\b|^in (?:(?:any )?case"
        rf"|the hope)"
    ),
    "for_new_run": (
        rf"{_TO}(?:{_RUN_ANEW}|another|a (?:new|fresh)|trigger\w* a (?:new|second)) (?:\S+ ){{0,4}}"
        rf"(?:{_SYSTEM}|{_UNIT}|tests|running|results?|verification) |{_TO}re-?trigger "
        rf"|{_TO}(?:\S+ )?(?:{_SYSTEM}|checks|pipeline|workflows?|actions|jobs) (?:\S+ ){{0,4}}"
        rf"(?:{_RUN_ANEW}|again|another) "
    ),
    "for_run": (
        rf"{_TO}(?:trigger\w*|start|force|get|run) (?:\S+ ){{0,3}}(?:{_SYSTEM}|{_UNIT}|tests?) "
        rf"|{_TO}(?:{_SYSTEM}|checks|build) (?:\S+ ){{0,2}}(?:runs?|picks?|triggered|kicked) "
        rf"|^for {_SYSTEM} (?:$|[,;:(])"
    ),
    "for_fix": r"\b(?:to pass|passing|fixed|working|works) ",
    "for_ci": rf"{_TO}(?:\S+ ){{0,5}}{_SYSTEM} |{_TO}(?:another|one more) (?:try|test|run)",
    "to_see": r"^(?:\S+ ){0,5}to (?:see|check|try|verify|make sure) ",
    "same": (
        r"^(?:with )?(?:the |an )?(?:same|identical|unchanged) (?:(?:\S+ )?\S*(?:patch|file) |$)"
    ),
    "idle": r"^(?:\S+ ){0,2}(?:empty|no-?op|dummy|blank|whitespace)[- ](?:commit|change|one) ",
    "reopens": r"^(?:and )?(?:re-?open\w*|open\w*) (?:$|[,;:(]|(?:again|to|for|it|this|the pr) )",
    "to_queue": (
        r"^(?:it |this )?(?:back )?(?:in|on|to|into) the (?:merge |commit )?queue (?:$|[,;:(])"
    ),
}

TARGET = {
    "ci": rf"\b{_SYSTEM} ",
    "machine": r"\b(?:server|master|agent|node|machine|service|cache|config|image)s? $",
    "unit": (
        rf"\b{_UNIT} (?:#?\d+ |__+ |of (?:\S+ )+)?$|\b(?:failed|failing|red) ones? $|\bfailures? $"
        rf"|^(?:the )?{_PLATFORM}\b\S* (?:\S+ )?$"
    ),
    # People build on their own machines, but seldom run jobs or checks there.
    "job": r"\b(?:jobs?|checks|pipelines?|workflows?) $",
    "singled_out": rf"\b(?:failed|failing|red|flaky|cancell?ed|stuck|{_PLATFORM})\b",
    "tests": r"\b(?:d?tests?|suites?|testing|uts?|instances?) $",
    "patch": r"patch(?:es)? (?:\S*\d )?$",
    "code": r"^(?:the )?__+ $",
    "indefinite": r"^an? ",
    "vague": (
        r"^(?:(?:it|this|that|them|those|these|both|all|everything|the|pr) ){0,2}"
        rf"(?:(?:an? )?(?:{_ANOTHER} )?(?:one|{_GO}) )?$"
    ),
}

NEARBY = {
    "names_ci": rf"\b{_SYSTEM}\b|/actions/runs/|//(?:ci|builds?)[.-]",
    "chance": (
        r"\b(?:flak(?:e[sd]?|e?y|iness)|spurious(?:ly)?|unrelated|outage|infra|runner|transient"
        r"|temporary (?:issue|failure)|hiccup|glitch|fluke|blip|one-off|green|red"
        r"|random (?:\w+ )?(?:time-?outs?|crash\w*|fail\w+|errors?))\b"
        r"|(?:not|n't) (?:\w+ ){0,3}(?:related|caused by)|nothing to do with"
        r"|unlikely to be related|(?:not|n't) (?:run|trigger|pick)"
        r"|(?:pass|work)\w* (?:for me )?(?:locally|on my local)"
    ),
    "outcome": (
        r"\b(?:fail\w*|timed? ?outs?|stuck|hung|died|cancell?ed|aborted|passe[ds]|errored|oom\w*)\b"
    ),
    "failed_test": r"\btests? (?:\w+ )?fail|\bfail\w* (?:\w+ )?tests?\b",
}
"""Looked for in the text around the verb as it was written, in lower case, with its links."""

MOOD_RULES = (
    Rule("request", "not_allowed asks_another"),
    Rule("unreal", "denied|as_a_rule"),
    Rule("unreal", "promised|offers later"),
    Rule("statement", "promised now -unreal"),
    Rule("intent", "promised rerun|restart|resend|jargon|again -unreal -statement"),
    Rule("request", "asks_passive -unreal"),
    Rule("request", "asks_gerund gerund -unreal"),
    Rule("request", "noun wished -past -unreal"),
    Rule("statement", "noun under_way -past -unreal"),
    Rule("statement", "past author|opens|passive -unreal -request"),
    Rule("general", "claim -purpose_first"),
    Rule("statement", "gerund author|doing|passive -unreal -request"),
    Rule("statement", "gerund opens -general -unreal"),
    Rule("statement", "in_order retrigger -unreal"),
    Rule("statement", "done -past -gerund -unreal -conditional"),
    Rule("request", "asks|opens -past -gerund -statement -unreal -conditional"),
)
"""A re-run counts when it is done, under way or asked for, and not when it is talked about."""

SURE, LIKELY, PLAUSIBLE = "sure", "likely", "plausible"
CONFIDENCE = {SURE: 0.92, LIKELY: 0.82, PLAUSIBLE: 0.7}

TARGET_RULES = (
    Rule("about_ci", "names_ci"),
    Rule("about_ci", "chance pull|outcome"),
    # On a pull request, a short remark or one about a failure is most likely about its checks.
    Rule("awaited", "pull brief|outcome"),
    Rule("on_ci", "about_ci|awaited"),
    Rule("elsewhere", "own_machine"),
    Rule("elsewhere", "varied -with_ci -ci -under_way -retrigger -chance"),
    Rule("elsewhere", "try after_other_act"),
    Rule("elsewhere", "intent -about_ci -jargon -chance"),
    # A plain start is a first run, unless it is said to be one more or answers bad luck.
    Rule("started_again", "start again|another|another_before"),
    Rule("started_again", "send another"),
    Rule("started_again", "start give nudge"),
    Rule("started_again", "start jargon chance"),
    Rule("anew", "rerun|restart|started_again -elsewhere"),
    Rule("sent_again", "resend"),
    Rule("sent_again", "send again|same"),
    Rule("pushed_again", "change repeats|again|idle|idle_verb|reopens"),
)
"""What the text tells of the verb's act, on which `VERDICTS` build."""

VERDICTS = (
    Rule(SURE, "anew|redo ci -machine -own_machine"),
    Rule(SURE, "change ci again"),
    Rule(SURE, "sent_again for_ci|for_run|for_new_run"),
    Rule(SURE, "change for_new_run"),
    Rule(SURE, "pushed_again for_run -for_fix"),
    Rule(LIKELY, "anew unit on_ci"),
    Rule(LIKELY, "anew unit pull singled_out|job"),
    Rule(LIKELY, "anew unit personal jargon|chance|pull"),
    Rule(LIKELY, "anew unit another jargon|outcome"),
    Rule(LIKELY, "redo unit job|singled_out|resume on_ci -elsewhere"),
    Rule(LIKELY, "sent_again same -varied"),
    Rule(LIKELY, "change idle|idle_verb pull"),
    Rule(LIKELY, "close reopens pull brief|about_ci"),
    Rule(LIKELY, "close reopens names_ci"),
    Rule(LIKELY, "to_queue pull"),
    Rule(PLAUSIBLE, "anew retrigger unit|tests|outcome|chance"),
    Rule(PLAUSIBLE, "anew restart statement failed_test -machine -varied"),
    Rule(PLAUSIBLE, "anew tests|vague chance rerun|restart|give|request"),
    Rule(PLAUSIBLE, "sent_again patch|vague to_see"),
    Rule(PLAUSIBLE, "resend job|tests statement"),
    Rule(PLAUSIBLE, "rerun tests request personal|brief -varied"),
    Rule(PLAUSIBLE, "sent_again patch|vague names_ci|chance|failed_test"),
    Rule(PLAUSIBLE, "anew tests about_ci|jargon -indefinite"),
    Rule(PLAUSIBLE, "anew tests pull restart|request -indefinite"),
    Rule(PLAUSIBLE, "anew patch|code about_ci"),
    Rule(PLAUSIBLE, "rerun patch|same brief"),
    Rule(PLAUSIBLE, "anew job personal outcome|chance"),
    Rule(PLAUSIBLE, "anew vague on_ci rerun|restart|another_before"),
    Rule(PLAUSIBLE, "anew vague jargon rerun|another brief|outcome"),
    # People try again to reproduce a bug, or a change on their own machine.
    Rule(PLAUSIBLE, "anew vague about_ci pull|statement"),
    Rule(PLAUSIBLE, "anew vague awaited ends|give"),
    Rule(PLAUSIBLE, "rebuild vague statement about_ci -elsewhere"),
    Rule(PLAUSIBLE, "redo vague pressed|wished on_ci"),
)
"""That what runs again is CI, and not a program or a test on someone's machine. Surest first."""

FOREIGN = (
    r"(?<![不要用需])(?:重新(?:跑|触发|运行)|重跑|再跑)(?:一下|一次|了)? ?(?:ci|流水线)"
    r"|ci ?を?再実行"
)
