"""The ways of saying what became of a flake: seen again, patched, fixed, skipped or turned on."""

from flakymine.extract.wordings.phrases import (
    ADVERBS,
    BE,
    CLAUSE_ENDS,
    CODED_SKIP_MARKER,
    COUNT,
    FAILS,
    GATE,
    HASH,
    LANDED,
    MAINLINE,
    NOT_BLOCKING,
    REFERENCE,
    SKIP_LIST,
    SKIP_MARKER,
    THE_TEST,
    WE,
    words,
)

# What a person does with a failure, and what the failure does.
_MET = (
    r"(?:seen|saw|seeing|hit|hitting|observed|observing|encountered|encountering|experienc\w+"
    r"|spotted|caught|noticed|got|getting|(?:ran|run|running|bumped) into|(?:came|ran) across"
    r"|(?:tripped|stumbled) (?:over|on|upon)|(?:bitten|hit|affected|blocked) by)"
)
_HAPPENED = (
    r"(?:happen(?:s|ed|ing)|(?:re-?o?c?|oc)curr?(?:s|ed|ing)?|fail(?:s|ed|ing)|flak(?:es|ed|ing)"
    r"|(?:pop|show|turn|crop)\w* up|going on|tim(?:es|ed|ing) out|hang(?:s|ing)|biting)"
)
_THE_FAILURE = (
    r"(?:this|it|that|these|one|another|the same|(?:an? |the )?(?:very )?(?:similar|identical))"
)
# "I saw that you replied" and "I have seen this pattern" tell of no failure.
_NO_OTHER_NOUN = (
    r"(?=\W*$|[,;:.)]| [-—–(\d]| (?:on|in|at|with|for|while|when|during|after|about|a|quite|very"
    r"|again|too|as|here|now|url|once|twice|multiple|several|many|two|three|today|yesterday|last"
    r"|this|just|myself|before|earlier|pretty|more|all|every|since|but|and|one|same|exact|\w+ly"
    rf"|\w+ing|happen|occur|issue|problem|bug|flak\w+|\w*test|race|exception|{words(FAILS)})\b)"
)
_OCCURRENCE = r"(?:one|case|instance|occurr?ence|failure|example|hit|sighting|time|victim|repro)"
_LATELY = (
    r"(?:today|yesterday|tonight|overnight|just now|lately|recently"
    r"|(?:last|this) (?:night|morning|afternoon|week(?:end)?))"
)
_PLACE = (
    rf"(?:{REFERENCE}|{MAINLINE}|(?:the |a |my |our )?(?:nightly|merge queue|pr|release branch)"
    r"|win(?:dows)?|mac(?:os)?|linux|arm(?:64)?|aarch64|s390x|ppc\w*|\w+bsd|jdk ?\d+|v?\d+\.[\dx]+)"
)
# With a subject of its own, "happened" tells of a step in the test: "a restart happened here".
_IT = (
    r"(?:^\W*|(?:this|it|it's|that|one|same|failure|error|issue|\w*test) "
    r"(?:(?!never|not|only)\w+ ){0,2})"
)
_WENT_WRONG = words(
    r"failed|flaked|hung|crashed|timed out|died|tripped|fired|happened|went red|fell over|blew up"
    r"|did (?:it|this)(?= yesterday| today| again| last)"
)

_MENDED = r"(?:fixed|(?:re)?solved|addressed|de-?flaked|patched|cured|repaired|stabili[sz]ed)"
# Said of much else too, so these count only beside the change that did it.
_SEEN_TO = (
    r"(?:closed|done|sorted(?: out)?|handled|dealt with|taken care of|nailed|squashed|killed"
    r"|corrected|mitigated|worked around|eliminated|cleared(?: up)?|stopped|ended|got rid of)"
)
_THE_FLAKE = (
    r"(?:this|it|that|these|them|(?:the|this|that|an?) (?:\w+ ){0,3}"
    r"(?:flak\w+|issue|problem|race|failures?|(?:root )?cause))"
)
_NO_TRIFLE = r"(?! (?:\w+ ){0,2}(?:typos?|nits?|links?|comments?|whitespace|checkstyle|title)\b)"
_THE_FIX = (
    r"(?:fix(?:es)?|patch|workaround|backport|(?:time-?out|tolerance) (?:bump|increase|change)"
    r"|(?:longer|bigger|higher|looser|wider|increased) (?:time-?out|tolerance|deadline)"
    r"|(?<=the )retry)"
)
_STEADIED = (
    r"(?:bumped|raised|increased|doubled|extended|loosened|relaxed|widened|pinned|added) "
    r"(?:\w+ ){0,3}(?:time-?outs?|tolerances?|deadline|threshold|seed|retr(?:y|ies)|wait|[ar]tol)"
)
_BRANCH = (
    rf"(?:`?(?:\w+/)?(?:{MAINLINE}|dev|branch(?:-\S+|(?=[,.]))|release[-/]\S+|v?\d+\.[\dx]\S*)"
    r"|(?:all|both) (?:\w+ ){0,2}branches|branches)"
)
_THIS_CHANGE = (
    r"(?:^|(?<=[,:;!.] )|(?<=and ))\W{0,3}"
    r"(?:(?:i|we|i've|we've|i'm|this|it|it's|the|patch|pr|change|fix|pull|request"
    r"|has|have|having|been|was|is|now|just|manually|squashed|successful|thanks|lgtm|1|ok) ){0,6}"
)
_LANDING = words(
    r"(?:merged|merging|commit?ted|pushed|landed|integrated|cherry-?picked"
    rf"|backported)(?: \w+){{0,3}} (?:to|into|on|in|through) (?:the |both )?{_BRANCH}",
    r"(?:landed|merged|commit?ted)(?: (?:in|as|via|with|at))? (?:commit |revision )?"
    rf"(?:{HASH}|r\d+)|(?:landed|merged|commit?ted) as url",
    r"^(?:(?:thanks|lgtm|\+1)\W+(?:\S+ )?)?(?:merged|commit?ted|landed)"
    r"(?: (?:it|this|manually|now))?(?=\W*$|\W+thank)",
    r"(?:i|i've|i have|just) (?:just )?(?:commit?ted|merged|landed) (?:this|it)(?! (?:in)?to #)"
    r"|committed revision \d+",
    r"^(?:squashed|rebased|reviewed|approved) and (?:merged|landed|pushed|committed)"
    rf"|^(?:this is |it's )?(?:in|on) {MAINLINE} now",
    r"^(?:\S+ )?merged (?:the |your )?(?:pr|pull request)(?: #?\d+)?(?=\W*$|[:,])",
    r"^applied(?: to \S+)?(?=\W+thank)",
    rf"(?:pull request|pr) (?:has been |was )?(?:successfully )?merged|pushing {HASH} to \w+",
    rf"^\W*(?:{MAINLINE}|\d+\.\d+)\W{{1,3}}(?:via )?{HASH}",
)

# Stems, which take the endings of each tense.
_OFF_STEM = (
    r"(?:disabl|skipp?|mut|ignor|quarantin|sickbay|exclud|deactivat|(?:black|deny|block)list"
    r"|bench|park|shelv|sidelin|silenc|suppress|bypass|xfail)"
)
_TURNED_OFF = (
    rf"(?:{_OFF_STEM}ed|(?:turned|switched|gated) off|comment(?:ed)? out"
    rf"|(?:xfail|xit|fixme)'?e?d|{CODED_SKIP_MARKER}'?e?d)"
)
_TURN_OFF = rf"(?:{_OFF_STEM}(?:e|es|s|ing)?|(?:turn|switch)(?:e?s|ing)? off)"
# What may follow the test or a bare participle. Any other word is the verb's real object.
_NO_OTHER_OBJECT = (
    r"(?=\W*$|[,;:)]| \(| [-—–]| (?:on|in|for|by|via|with|as|at|to|from|under|against|until|till"
    r"|since|now|again|back|due|because|temporarily|and|but|so|there|here|everywhere|entirely"
    r"|altogether|while|pending|last|this|yesterday|today|earlier|already|too|meanwhile|url"
    r"|these days|(?:a|two|three) \w+ ago)\b)"
)
# "These disabled tests" tells of no act.
_NOT_ATTRIBUTE = r"(?<!the )(?<!these )(?<!those )(?<!some )(?<!all )(?<!of )(?<!any )(?<!no )"
_STARTS_CLAUSE = r"(?:^\W*|(?<=[,;:] )|(?<= so )|(?<= and )|(?<= - ))"
_A_MARKER = rf"(?:an? |the |with )?(?:temporary )?{SKIP_MARKER}(?:-\w+`?)?"
_A_SKIP = (
    rf"(?:{SKIP_MARKER}(?: (?:marker|annotation|attribute|tag|pr|commit|change|patch))?"
    rf"|{_OFF_STEM}(?:e|ing)? (?:pr|commit|change|patch)|^{_OFF_STEM}ing)"
)
_TOOK = r"(?:took|taken|pulled|moved|removed|dropped|yanked|cut|left|kept)"
_ON_AGAIN = r"(?:re-?enabled|re-?activated|reinstated|un-?(?:skipped|muted|quarantined|ignored))"

WORDS = {
    "when": words(
        _LATELY,
        r"(?:on|since) (?:mon|tues|wednes|thurs|fri|satur|sun)day|over the weekend"
        r"|(?:hours?|minutes|days?) ago",
        r"(?:in|on) (?:build |run |job |pr )#?\d+|(?:in|on) #\d+|nightly|merge queue"
        r"|the same (?:way|spot|place|line)",
    ),
    "vote": r"^\W*(?:\+1|👍)\W*$",
    # On Jira and on mailing lists "+1" is also a reviewer's vote for the patch.
    "approval": words(
        r"lgtm|looks good|patch|commit\w*|merg\w+|pushed|review\w*|fix|binding|pending|thanks?"
        r"|nits?"
    ),
    "analysis": words(
        r"because|comes from|caused by|root cause|the (?:reason|cause|problem is|issue is)|due to"
        r"|i (?:think|suspect|believe)",
        r"what's happening|looks like (?:a|the|some\w*)|explains?|turns out|the fix|to fix"
        r"|suggest\w*",
    ),
    "old_branch": words(
        r"(?:old|older|stale|release|stable|maintenance) branch\w*|before the fix|predates",
        r"(?:without|(?:not|\w+n't) (?:have|include|contain)) the fix"
        r"|needs? (?:a |to be )?backport\w*|(?:on|in) (?:the )?(?:[a-z]+[-/])?v?\d+\.(?:x|\d+)"
        r"(?:\.x)? branch",
    ),
    "withdrawn": words(
        r"wrong (?:test|issue|pr|ticket|thread|bug)|spoke too soon|never ?mind|scratch that"
        r"|(?:ignore|disregard) (?:that|my)"
    ),
    "queue_passed": words(r"^(?:#+ )?build succeeded(?=:?$)"),
    # Work on someone's own copy, and changes that only help to find the cause, mend nothing yet.
    "own_copy": words(r"locally|(?:in|on) my (?:\w+ )?(?:branch|fork|machine|checkout|pr)"),
    "debugging": words(
        r"debug(?:ging)?|diagnostics?|(?:more|extra|some|additional) (?:logg?\w*|details|output)"
    ),
    "since_change": words(
        rf"(?:(?<=gone )with|(?<=away )with|since|after|by|in|as of) {REFERENCE}"
    ),
    "blames": words(
        r"(?:since|after|caused by|introduced (?:by|in)|due to|bisect\w* to|suspect) url"
    ),
    "own_patch": words(r"(?:the|this|my|your|attached) (?:\w+ )?patch|for me|\S+\.patch"),
    "long_ago": words(r"a while since|last (?:saw|seen)|(?:years|months) ago"),
    "reviews": words(r"(?:look(?:ed|ing)?|comments?) (?:at|on|into) (?:the|your)|looks good"),
    # Whoever attaches a patch often says only what it does.
    "describes_change": words(
        r"(?:^\W*|i(?:'ve| have)? )(?:add(?:ed|s)|chang(?:ed|es|ing)|fix(?:ed|es)?"
        r"|updat(?:e|ed|ing)"
        r"|improved|ensure|increas(?:e|ed|ing)|shortened|removed|moved|made|modified|replaced)",
        r"(?:this|the|latest|new|v\d) patch|here(?:'s| is) an attempt",
    ),
    "same_patch": words(r"same patch|patch (?:\w+ )?(?:fails|applied|applies)"),
    "goes_on": words(r"still|again|started|began|but|however|introduced|broke|worse"),
    "no_cure": words(
        r"dup(?:e|licate)?|favou?r|revert\w*|delet\w+|remov\w+ (?:the|this) test|stale"
    ),
    # The hedge is over whether the fix works, not over whether it landed.
    "fine_now": words(
        r"^(?:this |it )?should be (?:good|fine|ok|fixed|stable|resolved|gone|history|over|better) "
        rf"(?:now,? )?(?:that|as|since|with) {REFERENCE} {LANDED}"
    ),
    "only_landed": rf"^\W*(?:(?:{WE}|ok|fyi|both|and|{REFERENCE}),? ){{0,3}}{ADVERBS}"
    rf"(?:(?:the \w+ )?{LANDED}|(?:merged|landed) (?:{REFERENCE}|the pr))"
    r"\W*(?:(?:\w+ ){0,2}(?:now|today|yesterday|morning)\W*)?(?:thank|$)",
    "skips_it": words(
        r"(?:^\W*|so |let's |this (?:pr |patch |change )?|temporarily |i'm |am )"
        r"(?:just |temporarily )?(?:skip|disabl|ignor|mut|quarantin)\w* "
        r"(?:it|them|for now|until|(?:(?:this|these|the|a|two|three|some) )?(?:\w+ )?\w*(?:test"
        r"|spec)s?(?! (?:cache|data|server|setup|output)))"
        rf"|adds? (?:an?|the) {SKIP_MARKER}|off (?:by default )?(?:until|for now)"
        r"|(?:skipp|disabl|exclud|ignor|mut|quarantin)(?:ed|ing)(?: it| them)? "
        r"(?:until|for now|while we)"
    ),
    "unskips_it": words(
        r"(?:^\W*|this (?:pr |patch |change )?)(?:un-?(?:skip|mut)|re-?enabl)(?:s|es|p?ing)"
    ),
}

STATEMENTS = {
    "again": {
        "once_more": words(
            r"^\W*(?:and |yet |once )?again(?!,? (?:i|we|you|the|this|it|thanks?|sorry)\b)"
            r"|(?:happen|occur|fail|flak|see|saw|hit|str[iu]|time[sd] out|red\b|back\b|here\b"
            r"|got\b)\w*(?: \S+){0,4} again|^\W*\w*test again",
            rf"{COUNT} more (?:on|in|here|today|this|failures?|hits|sightings|occurr?ences)"
            r"|one more(?! thing| question| (?:no|po|id))",
            rf"another {_OCCURRENCE}|once more|another of (?:my|our)|fresh one|{COUNT} hits"
            rf"|^\W*{COUNT} (?:failures|timeouts|flakes) (?:since|this|in the|today|so far)",
            r"(?:second|third|fourth|fifth|\d+(?:nd|rd|th)) (?:time|one|failure|hit) (?:today|this"
            r"|in|now|since)",
            r"(?:fresh|new|more|further|recent|latest) (?:\w+ )?(?:failures|flakes|hits|sightings?"
            r"|occurr?ences?)|new (?:\w+ )?test flakes|recurrence|new (?:failure|occurr?ence"
            r"|instance)",
            r"(?:it'?s|is|came|comes) ba+ck(?! up| (?:in|into) (?:the )?(?:run|suite|gate))"
            r"|(?<=it's )at it again|reared its|resurfaced|re(?:oc)?curred|reappeared|struck"
            r"|strikes",
        ),
        "has_not_stopped": words(
            rf"(?:keeps?|kept|continues?) (?:to |on )?(?:{_MET}|{_HAPPENED}|happen|occur|fail"
            r"|flake)",
            r"(?:also|just|still|recently|now) (?:(?!not|no)\w+ )?"
            rf"(?:(?!noticed|got (?:it|to|back|around)){_MET}(?! that)|{_HAPPENED}(?! to )|happen"
            r"|occur|fail|encounter|affect(?:s|ing)|appear(?:s|ing)(?! to)|an issue|there|present)",
            r"(?:also|still|now) (?:\w+ )?see",
            r"still (?:\w+ )?(?:flak\w+|around|red|alive|with us|going strong|a (?:thing|problem)"
            r"|reproduc\w+)",
            r"(?:getting|got|become|^much|^far) (?:\w+ )?(?:worse|more (?:frequent|common))",
            rf"^\W*{COUNT} (?:times )?in a row|survived the fix|so much for th\w+ fix",
            r"(?:can|could|able to|managed to) (?:make|get) it (?:to )?(?:fail|hang|crash|time out"
            r"|happen)",
            r"(?:not|\w+n't) (?:been )?(?:fully |completely )?(?:fixed|gone)(?=, (?!the pr"
            r"|the fix))",
            rf"(?:fix|patch|{REFERENCE}) (?:\w+ )?(?:\w+n't|not) (?:enough|sufficient|hold|stick"
            r"|(?:seem to )?(?:help|fix|cure)\w*)",
        ),
        "same_elsewhere": words(
            r"(?:the )?same (?:one|here|issue|error|failure|problem|for|on|in|is|has|bug|with"
            rf"|test(?= fail| again| on| in))|^same(?:{_NO_OTHER_NOUN}|(?= thing| story| deal"
            r"| again| symptom| stack| trace))|^ditto|(?<!to )me (?:too|three)",
            r"(?:my|our) (?:\w+ )?(?:prs?|branch|builds?|runs?|ci|machine|laptop|change|patch|cl"
            r"|fork) (?:again|too|as well)",
            r"(?:^\W*(?:and |now )?(?:on|in) (?:\S+ ){1,4}|^\W*\S+ )(?:too|as well)(?=\W*$|[,:]"
            r"| url)|^\W*#?\d+ this time",
            rf"^\W*(?:and|also|now|one) (?:(?:on|in|from) )?{_PLACE}{CLAUSE_ENDS}"
            rf"|^\W*add {REFERENCE} to the (?:list|pile|tally)",
        ),
        "met_someone": words(
            rf"{_MET} (?:(?:a lot|lots|plenty|more|a few"
            rf"|several) of )?{_THE_FAILURE}{_NO_OTHER_NOUN}"
            r"(?<!got it)|got it (?:locally|too|on|in|again|after)|got bit(?:ten)?",
            r"(?:^\W*|only |been )(?:seen|observed|spotted|encountered|hit|caught) "
            r"(?:here|on|in|at|by|with|once|twice)|(?:we|i) (?:see|get|hit) (?:it|this)(?! as| is"
            r"| was)",
            rf"{_IT}(?!fails ){_HAPPENED} (?:here|on|in|at|a lot|{_LATELY})"
            r"|(?:popped|showed|turned|cropped) up",
            rf"(?:failed|hit|flaked|twice|once)(?: \S+){{0,4}} ?{_LATELY}",
            r"reproduced|(?:can|could|able to|managed to) (?:also |still )?(?:repro\w*|trigger|hit)"
            r"(?! (?:it|this) (?:consistently|reliably|every|by))",
            r"(?:bit|biting|bites|took (?:out|down)|knocked (?:out|over)|blocked|blocking|bounced"
            rf"|ate) (?:me|us|the|my|our|a|two|{REFERENCE})",
        ),
    },
    "happened": {"went_wrong": _WENT_WRONG},
    "just_happened": {
        "it_went_wrong": words(
            rf"(?:^\W*|(?<=: )|(?:it|this|x+test) (?:has |just |also )?){_WENT_WRONG}"
            rf"(?! because| due| before| as expected| \w*test){_NO_OTHER_NOUN}"
        )
    },
    "tried": {
        "runs_passed": words(
            r"green|solid|pass(?:e[sd]|ing)|clean(?:ly)?|succe(?:ss(?:ful)?|eded)|no (?:\w+ )?"
            r"(?:failures|flakes)",
            r"stress(?:[- ](?:test\w*|runs?)|ing)|repeated runs?|multiplex\w*|with (?:the|this"
            r"|my) (?:fix|patch)",
            r"run all|(?:ci|test) results",
        )
    },
    "quiet": {
        "not_seen": words(
            r"(?:not|\w+n't|never|no longer) "
            r"(?:\w+ ){0,2}(?:seen?|seeing|fail\w*|happen\w*|repro\w*|observed)"
            r"(?! every| always| all| consistently| reliably| locally)"
        )
    },
    "patch": {
        "patch_offered": words(
            r"(?:attach|upload|post|submitt?)(?:ed|ing)(?: \w+){0,3} (?:patch|fix)"
            r"|(?:attach|upload)(?:ed|ing) (?:\S{1,100}\.(?:patch|diff)|v\d+)|(?:patch|fix)"
            r"(?: \w+){0,2} (?:attached|uploaded|available)",
            r"here(?:'s| is) (?:a|the) (?:\w+ )?patch",
            r"(?:fix|patch|change|cl)(?: is)? (?:up for|out for|under|in) review"
            r"|fix proposed to branch",
            r"(?:patch|cl) (?:is )?(?:up(?! to)|ready for review|awaiting review)",
        ),
        "patch_described": words(
            r"^(?:an? |the |this |new |simple |trivial |initial |first |quick ){0,2}patch (?:\w+ )?"
            r"(?:to|that|which|for|adds?|fix\w*|changes|makes|uses|increases|removes|waits|resets)",
            r"(?:attach|upload|updat|post)(?:ed|ing)? (?:is )?(?:an? |the )?(?:\S+ ){0,2}"
            r"(?:patch|proposal|fix)|here(?:'s| is) (?:a|the) (?:\w+ )?fix",
            r"(?:try|in|review) (?:this|the) (?:\w+ )?patch|^\S{1,60}\.patch|take (?:two|2)",
        ),
    },
    "stopped": {
        "runs_no_more": words(
            rf"(?:{THE_TEST}|it's|we|ci) (?:{BE} )?(?:no longer (?:being )?(?:runs?|gates|part of)"
            r"|(?:(?:do|does|is)n't|(?:does |do )?not) (?:being )?(?:run|running|gating)"
            r"(?: \S+){0,5}? "
            r"(?:any ?more|any longer|for now|for the time being|at the moment|by default))"
        )
    },
}

CLAIMS = {
    "fixed": {
        "is_fixed": words(
            rf"(?<!better )(?<!best )(?<!easily ){_MENDED}{_NO_TRIFLE}(?: \w+){{0,3}} "
            r"(?:by|in|with|via|through|on|upstream|now|already|since|as of|as part|here)",
            r"(?:is|was|been|now|got|already|are|were|it's|seems|looks)"
            r"(?! not| never| being| better| best| easily)(?: \w+)? "
            r"(?:fixed|(?:re)?solved|taken care of)",
            r"^\W*(?:fixed|resolved)(?:\W*$|,? (?:and |so )?(?:clos|thank|re-?enabl|un)\w+)",
            r"thanks? (?:you )?(?:\S+ )?for (?:the fix|fixing)[^.]{0,30}closing",
            r"clos\w+(?: this| it)? as (?:fixed|resolved)",
            rf"(?:{_SEEN_TO}|put to (?:bed|rest)) (?:by|via|in|with) {REFERENCE}",
            r"(?:upgrade|update|change|rewrite|bump) made (?:it|this) go away",
        ),
        "fixed_it": words(
            rf"(?:{_MENDED}|takes care of|took care of) {_THE_FLAKE}(?! itself)",
            rf"{REFERENCE} (?:has |seems to have |appears to have )?(?:{_SEEN_TO} {_THE_FLAKE}"
            rf"|did (?:the trick|the job|it{CLAUSE_ENDS})|was the fix|(?:on|in) {MAINLINE} fixes"
            r"|made (?:it|this) go away|put an end|put (?:it|this) to (?:bed|rest))",
        ),
        "fix_landed": words(
            rf"{_THE_FIX}(?: for (?:\S+ ){{0,2}}\S+)?(?: \S+){{0,3}} (?:{LANDED}|merge (?:in)?to"
            rf"|is in|{BE} (?:pushed|applied|released))(?! review| progress| #| url)",
            rf"(?:merged|landed|committed|pushed|applied|shipped) (?:an?|the|your|my) {_THE_FIX}",
            rf"(?:went in (?:with|as|via)|fix shipped (?:in|with)) {REFERENCE}",
            rf"(?:merged|landed|pushed|committed) {REFERENCE}[^.]{{0,40}} (?:which|that|to) (?:fix"
            r"|clos|resolv|address|remov)\w*",
            rf"(?:{_STEADIED}|(?:time-?out|tolerance|deadline) (?:{BE} )?(?:bumped|raised"
            rf"|increased|doubled))(?: \S+){{0,5}}? (?:(?:on|in) (?:{MAINLINE}|{HASH})|merged"
            r"|landed|closing)",
        ),
    },
    "landed": {"this_landed": _THIS_CHANGE + _LANDING},
    "change_landed": {
        "other_landed": words(
            rf"(?:{REFERENCE}|(?:the |my |your )?(?:pr|pull request|change)) {LANDED}",
            rf"(?:merged|landed|merging|(?:merge|landing) of) (?:{REFERENCE}|(?:the|your) "
            r"(?:pr|change))",
        )
    },
    "went_in": {"anything_landed": words(LANDED, _STEADIED, r"(?:change|cl) (?:\w+ )?submitted")},
    "ends_well": {
        "is_stable": words(
            r"green|(?<!less )stable|solid|passing|gone|went away|disappeared|quiet|settled"
            r"|stopped",
            r"no longer (?:flak|fail|happen|occur|repro)\w*",
            r"(?:looks?|be|been|is) (?:all )?(?:good|fine|ok|healthy|clean)",
            r"(?:no|not a|zero|without an?y?) "
            r"(?:more |new |further |single )?(?:failure|flake|hit|occurr?ence)s?",
            r"(?:not|\w+n't) (?:\w+ )?(?:failed|flaked|seen|happened|recurred|come back|shown up)"
            r"(?: \S+){0,3} (?:since|after)",
        )
    },
    "closing": {"closes": words(r"clos(?:e|ed|ing)|resolv(?:e|ed|ing)|fix(?:es|ed)")},
    "skipped": {
        "turned_off": words(
            rf"{_NOT_ATTRIBUTE}{_TURNED_OFF} {THE_TEST}{_NO_OTHER_OBJECT}",
            rf"(?:turned|switched|shut|by (?:turn|switch)ing|had to (?:turn|switch)) {THE_TEST} off"
            rf"|commented {THE_TEST} out|put {THE_TEST} on ice",
            rf"(?:had to|ended up|(?:mitigated|unblocked(?: \w+)?|around(?: it| this)?|handled) "
            rf"(?:for now )?by|{_STARTS_CLAUSE}we(?:'re| are)?) {ADVERBS}{_TURN_OFF} {THE_TEST}"
            rf"{_NO_OTHER_OBJECT}",
            rf"(?:skips|disables|ignores|excludes|mutes) {THE_TEST}(?: (?:on|in) \w+)? (?:now"
            r"|as of|since)",
        ),
        "is_off": words(
            rf"{_STARTS_CLAUSE}(?:{WE} |test )?{ADVERBS}(?:{_TURNED_OFF}|muting){_NO_OTHER_OBJECT}",
            rf"(?:(?:{THE_TEST}|they|which) (?:{BE} |(?=temporarily|now))|(?:it|that|test)'s "
            rf"(?:been )?|they're ){ADVERBS}(?:being )?"
            rf"(?:{_TURNED_OFF}|off(?! by)|on ice|{CODED_SKIP_MARKER}){_NO_OTHER_OBJECT}",
        ),
        "marked_skipped": words(
            rf"(?:marked|tagged|flagged|annotated|set) (?:{THE_TEST} )?(?:as |with |to )?[`\"']?:?"
            r"(?:(?:pass, ?)?flaky|ignored|skipped|disabled|quarantined|pending|manual"
            rf"|{SKIP_MARKER}|(?:an? )?(?:expected|known)[ -]fail\w*|flakey)",
            rf"(?:it's|is|now|added|has|got|carries|behind)(?: now| as| an?)? {CODED_SKIP_MARKER}",
            rf"(?:there's|there is|has|got|carries) an? {SKIP_MARKER}"
            r"|(?:renamed to|prefixed with) `?disabled_",
            r"(?:added|put|pushed|landed|merged|committed|slapped|applied|stuck|threw|tagged it"
            rf"|behind) {_A_MARKER}",
            rf"{_A_SKIP}(?: \(?{REFERENCE}\)?)? "
            rf"(?:{LANDED}|(?:{BE} )?{ADVERBS}(?:added|in place|backported))",
            rf"(?:is|it's|now|added|put|moved|listed|lives|sits)(?: {THE_TEST})? (?:on|in"
            r"|(?:in)?to) (?:the |our )?"
            rf"(?:{SKIP_LIST}|quarantine|flake?y (?:tests? )?(?:suite|bucket|group|category|job))",
        ),
        "out_of_ci": words(
            rf"{_TOOK} {THE_TEST} (?:out of|from|off) {GATE}",
            rf"(?:{_STARTS_CLAUSE}|(?:{THE_TEST} {BE}|it's(?: been)?) ){ADVERBS}{_TOOK} "
            rf"(?:out of|from) {GATE}",
            rf"(?:moved|demoted|made|relegated)(?: {THE_TEST})?(?: (?:in)?to)?(?: the| an?)? "
            rf"(?:{NOT_BLOCKING}|manual|nightly|quarantine)",
            rf"(?:gated|put|moved|hid|hidden|tucked) {THE_TEST} behind|stopped running {THE_TEST}",
        ),
        "skip_landed": words(
            rf"(?:merged|landed) (?:{REFERENCE}|an? \w+),? (?:to |which |that )?{_TURN_OFF}",
            rf"{_TURN_OFF} {THE_TEST}(?: (?:on|for|in) \w+)?(?:,| and)? {LANDED}",
            rf"{REFERENCE},? \(?(?:now )?(?:merged|landed)(?: \w+){{0,2}}[),]?"
            rf"(?: and)? {_TURN_OFF}",
        ),
    },
    "unskipped": {
        "turned_on": words(
            rf"{_ON_AGAIN}(?: {THE_TEST})?{_NO_OTHER_OBJECT}",
            rf"(?:turned|switched)(?: {THE_TEST})? (?:back on|on again)",
            rf"(?:enabled|restored) {THE_TEST}(?: again|(?= (?:on|in) (?:{MAINLINE}|{REFERENCE})))",
            rf"(?:{_STARTS_CLAUSE}|(?:{BE}|it's) {ADVERBS})enabled again",
        ),
        "marker_removed": words(
            r"(?:removed|dropped|reverted|lifted|deleted|undid|took (?:off|out)) "
            rf"(?:the|its|my|our) {SKIP_MARKER}\w*|took the {SKIP_MARKER} (?:off|out)",
            rf"{SKIP_MARKER}(?: \w+){{0,3}} (?:removed|dropped|reverted|lifted|gone|c[ao]me (?:out"
            r"|off))",
            rf"(?:out of|off|removed (?:it )?from) (?:the )?(?:quarantine|{SKIP_LIST})",
        ),
        "runs_again": words(
            rf"(?:^\W*|(?:is|it's|are) )no longer {_TURNED_OFF}",
            rf"(?:{THE_TEST} (?:is|are)|it's) {ADVERBS}(?:running|active|live|on) again"
            rf"|{THE_TEST} runs again",
            rf"(?:re-?enabl|un-?(?:skip|mut))\w* {THE_TEST}(?:,| and)? {LANDED}",
            rf"{_STARTS_CLAUSE}we(?:'re| are)? {ADVERBS}run(?:ning)? {THE_TEST}"
            r"(?: \S+){0,3} again",
            rf"(?:^\W*|(?:is|are|it's) )back on(?:{CLAUSE_ENDS}|(?= (?:in|as|since|now|for|with"
            r"|after)\b))",
            r"(?:is|are|it's) back in (?:the )?(?:suite|run|rotation|gate|matrix)",
            rf"(?:(?:brought|put|added|moved|let) {THE_TEST} back|re-?added {THE_TEST}) "
            rf"(?:in|into|to) {GATE}",
            rf"^back in {GATE} as of",
        ),
    },
}
