"""The ways of saying that a test fails now and then, that it fails always, or that a failure is
not the doing of the change under review.
"""

from flakymine.extract.wordings.phrases import (
    CI,
    COUNT,
    ERRATIC,
    FAILS,
    FLAKY,
    JOBS,
    NOW_AND_THEN,
    TESTS,
    THE_CHANGE,
    TOOL,
    UNSTABLE,
    gap,
    words,
)

_OCCASIONAL = (
    r"random|oc+as+ional|rare|frequent|periodic|transient|infrequent|erratic|ephemeral|unlucky"
    r"|the odd|low[- ](?:frequency|probability|rate)|(?:non-?|un|ir)reproducible|false(?= fail)"
    r"|one-(?:off|time)|phantom|run-to-run"
    r"|(?:order|timing|load|seed)[- ](?:dependent|related|sensitive)|(?:1|one)-in-\w+"
)
_RUNS = (
    r"(?:runs?|times?|tr(?:y|ies)|attempts?|builds?|iterations?|executions?|nights?|nightly|days"
    r"|seeds?|failures?|prs?)"
)
_PASSES = (
    r"pass(?:e[sd]|ing)?|green|succeed(?:s|ed)|work(?:s|ed)|fine|went away|goes away|cleared"
    r"|fixed it|success(?:ful)?|(?:went|goes|got|gets|sailed) through|made it|happy"
)
_AGAIN = (
    r"re-?(?:run|ran|runs|running|try|tried|tries|trying|start|started|starting|trigger\w*|test"
    r"|kick\w*|queued?)"
    r"|(?:second|2nd|next|third|3rd|fourth|another) (?:attempt|try|run|time|go|spin|round)"
    r"|(?:same|very|identical) (?:commit|code|sha|revision)"
)
_NOT = r"(?:not|\w+n't|cannot|dont|doesnt|isnt|arent)"
# English moves a denial up to the verb of thinking: "I don't think that it is related".
_DOUBT = (
    rf"(?:{_NOT} (?:\w+ )?(?:think|believe|seem|look|appear|see (?:how|why)|imagine)|doubt"
    r"|unlikely|hard to see how|neither|none)"
)
_CAUSED_BY = (
    r"(?:(?:caused|induced) by|due to|from|because of|down to|specific to|connected (?:to|with)"
    r"|introduced by|(?:touched|affected|changed|modified) by|about)"
)
_LOOKS = r"(?:is|are|was|were|be|it's|that's|look(?:s|ed)?|seem(?:s|ed)?|appears?|as|just|probably)"
_MISHAP = r"(?:fail(?:ures?|s)?|errors?|time-?outs?|reds?|hangs?|crash(?:es)?)"
_BY_CHANCE = r"(?:spurious|transient|bogus|random|coincidental|temporary|environmental|ephemeral)"
_ACCIDENT = (
    r"(?:flukes?|hiccup(?:s|p?ed)?|hiccoughs?|glitch(?:es)?|blips?|wobble|gremlins|cosmic rays?"
    r"|bad luck|one-off|false (?:alarm|negative))"
)
_HARMLESS_FILES = r"(?:docs?|documentation|comments?|readme|changelog|markdown|typo|whitespace)"
# These name CI themselves, so they need no word of failure.
_CI = r"(?:ci|travis|jenkins|appveyor|cirrus|circle ?ci|buildkite|bors|infra|runners?|agents?)"
_FLAKY_THINGS = (
    r"(?:(?:test )?(?:flake?y|flak(?:e|es|iness))(?:[- ]?tests?)?"
    r"|unstable (?:unit )?tests?(?: cases?)?)"
)
_SHAKY = rf"(?:{UNSTABLE}|{ERRATIC})"

WORDS = {
    "test_word": words(TESTS),
    "ci_word": words(CI),
    "job_word": words(JOBS),
    "foreign_test": (r"测试|測試|テスト|테스트|тест|\btestes?\b|prueba"),
    "trouble": words(
        r"issues?|problems?|races?|bugs?|exceptions?|results?|behaviou?r|only pass(?:es)?"
    ),
    "passes": words(r"pass(?:e[sd])?|green|succe(?:ss|ed(?:s|ed)?)"),
    "passes_locally": words(
        rf"(?:{_PASSES}|ok|(?:not|n't) (?:\w+ )?(?:fail|repro)\w*){gap(4)}"
        r"(?:local(?:ly)?|for me|on my|in my)",
        rf"local(?:ly)?{gap(4)}(?:{_PASSES})",
    ),
    # With a pass and a failure in one sentence, these say that the code was the same for both.
    "same_code": words(
        r"(?:same|identical|unchanged) (?:commit|code|sha|revision|checkout|binary|runs?|jobs?"
        r"|tree)",
        r"(?:second|2nd|third|next) (?:time|try|attempt|run)|attempt \d"
        r"|(?:trigger|run|ran|tri)\w*(?: it)? again",
        r"(?:without|no|nothing) (?:\w+ ){0,2}(?:chang(?:es?|ed|ing)|pushed|touching)|alternat\w+"
        r"|(?:on )?one commit",
    ),
    "said_of_test": words(
        rf"{_SHAKY}(?! (?:to|and|of|for|with)\b)(?:(?<=y) in)?{gap(2)}(?:{TESTS}|ci)",
        rf"(?:{TESTS}|ci)\W{{1,3}}{_SHAKY}",
        rf"(?:{TESTS}|{CI})\b.{{0,50}}(?:\b(?:is|are|was|were|be|been|seems?|looks?|became"
        rf"|becomes?|bit|being|too)|'s) (?:\w+ ){{0,2}}{_SHAKY}",
    ),
    "bare_verdict": (
        rf"^(?:(?:it|this|they)(?:'s|'re| is| are| has been) )?(?:too |very |so )?{_SHAKY}"
        r"(?:[,.;!]|$)"
    ),
    "flake_as_noun": words(r"(?:that|this|known) flake"),
    # "This flaky test" takes the flakiness as known, where "it is flaky" tells of it.
    "known_flaky": words(
        r"(?:the|this|these|that|those|its|their|of|for|about) (?:(?!test)\w+ )?flak\w+"
    ),
    "other_flake": words(r"(?:another|different|other|unrelated) (?:flak|intermit|spurious)\w*"),
    # What is not yet released is called unstable too: "the test crate is unstable".
    "unreleased": words(r"stable|stabili[sz]\w+|crates?|features?|gated|apis?|compiler|channels?"),
    "condition": "^if ",
    "no_more": words("no more"),
    "wish": words(
        r"would (?:be (?:nice|good|great|useful|helpful)|help|like)|feature request|proposal|rfc"
        r"|question|how (?:do|can) (?:i|we)|ideas|brainstorm\w*|no way to|(?:ability|option) to"
    ),
    # A user of a build tool or a test framework tells of their own builds and tests.
    "users_project": words(
        r"(?:my|our) (?:own )?(?:\w+ )?(?:project|app|application|crate|library|service|company)"
        r"|(?:my|our own) (?:tests?|specs?|builds?)|reproducer|steps to reproduce|describe the bug"
    ),
    "of_users": words(r"users?|customers?|production|in prod|in the wild"),
    "aside": words(
        r"unrelated|note that|still|separate(?:ly)?|follow-?up"
        r"|(?:not|\w+n't) (?:\w+ )?(?:fix|address)\w*|known|pre-?existing|except|apart from"
    ),
    "generality": words(
        r"(?:when(?:ever)?|if) an? (?:single )?flake?y|(?:leads?|prone) to flak\w+",
        r"in general|generally|nobody likes|the worst|(?:avoid|hate|want) flake?y|tests should"
        r"|^thank\w*(?: \S+){0,2} for(?: \S+){1,5} flak\w+",
    ),
    "tooling": words(
        rf"{_FLAKY_THINGS}['\"`]?[- ](?:issue |re-?run |retry |quarantine )?(?:{TOOL})"
        r"(?![- ](?:\w+ )?(?:tests?|specs?|suites?)\b)",
        r"(?:detect|find|identify|track|report|document|publish|post|collect|surface|list|measur"
        r"|check for|testing for|count|classify"
        r"|label|tag|show|display|export|expos|graph|plot|triage|monitor|support|handl"
        r"|allow(?!.* to fail)|auto-?\w+)(?:e|s|es|ing)?[- ]"
        rf"(?:(?:of|for|a|the|all|new|known|on|top|most|potential\w*) ){{0,2}}{_FLAKY_THINGS}",
        rf"as flake?y (?:in|on) (?:\w+ ){{0,2}}(?:{TOOL}|output)",
        rf"(?:{TOOL}|article|talk|paper|blog|how to|way to|ability to|framework"
        rf"|solution)(?: \w+){{0,3}} "
        rf"(?:for(?: \w+ing)?|on|about|of|with|to \w+|reproduce|debug) {_FLAKY_THINGS}",
    ),
    # "Fails for everyone once in a while" and "fails every time with this seed" are not steady.
    "not_steady": words(
        r"once in a while|now and then|at random|randomly"
        r"|(?:different|random) (?:\w+ )?(?:tests?|ones?|places?|points?)",
        r"seeds?|with this (?:patch|diff)|sleep|repro\w*",
    ),
    "no_flake": words(
        r"(?<!if it's )(?<!if it is )(?:not|\w+n't) (?:really |actually )?(?:a )?(?:flak|intermit"
        r"|spurious)\w*"
    ),
    # Only flaky tests are quarantined or muted, but so are files and microphones.
    "quarantine": words(
        r"(?:un|de)?-?(?:quarantin|sickbay|mut(?=e|ing)|awaitsfix|activeissue|badapple)\w*"
        r"|un-?skip\w*"
    ),
    "infrastructure": words(
        r"(?:out of|insufficient) (?:memory|resources|disk|space)|(?:busy|slow|bad) (?:node|slave"
        r"|host)|connectivity|network (?:error|issue|problem|failure)s?|environment(?:al)? (?:issue"
        r"|problem)s?"
    ),
    "tracked": words(
        r"(?:filed|tracked|reported|created|opened|instance of)(?: \w+){0,2} \[?(?:#|[a-z]+-)\d+"
    ),
    "breakage": words(
        r"(?:is|are|been|started|keeps?|now|currently) (?:\w+ )?(?:failing|fails?|broken)|broke"
        r"|broken|it breaks|breaks? because",
        r"first fail\w+|fail\w* since|regression|bisect\w*|to reproduce|reproducible (?:by|with)",
        r"fails? (?:for me )?locally|make check|fresh clone|compil\w+ (?:error|fail\w+)",
    ),
    "can_fail": words(rf"(?:can|may|might|could) (?:\w+ )?(?:{FAILS}|time out)"),
    "known_cause": words(
        r"renamed|no longer (?:exists?|builds?|compiles?)|(?:not|\w+n't|fails? to) compile|expired"
        r"|deprecated|(?:is|are) missing|not (?:supported|installed|implemented)|unsupported|forgot"
        r"|typo|each time|(?:on|in) (?:each|every) (?:\w+ )?(?:run|build)"
    ),
    "platform": words(
        r"windows|cygwin|mac ?os|os ?x|solaris|\w+bsd|aix|ppc\w*|s390x?|arm(?:64)?|aarch64"
        r"|(?:32|64)[- ]bit|big[- ]endian|(?:jdk|java|python|gcc|clang|go|node|ruby) ?\d[\d.]*|ibm"
    ),
    "timing": words(
        r"rac(?:e[sd]?|ing)|timing(?! out)|late|gc|sleep\w*|a?wait\w*|poll\w*|not (?:yet )?ready"
        r"|too (?:short|soon|early|late|fast|quickly|tight|small)|in time|slow\w*|asynchronous\w*"
        r"|async"
    ),
    "shared_state": words(
        r"(?:already )?in use|bindexception|(?:ephemeral|free|fixed|hard-?coded|random|same) ports?"
        r"|port (?:clash|collision|conflict)\w*|(?:previous|other|earlier|subsequent|next|later"
        r"|whichever) tests?|pollut\w+"
        r"|left ?overs?|in parallel|(?:any|different|random|specific|particular) order|interfer\w+"
    ),
    # "An unrelated typo" excuses nothing, where "an unrelated timeout" does.
    "other_work": (
        r"(?:unrelated|irrelevant) "
        r"(?!(?:to|but|and|or|so|as|since|because|though|here|from|with|in|on|at|for|of|too|i|it"
        r"|this|again|afaict|afaik|imo|then|now|anyway|url)\b)"
        rf"(?!(?:\S+ ){{0,3}}?(?:{words(FAILS)}|{words(TESTS, CI, JOBS)}|{FLAKY}"
        r"|\w*test\b|prs?\b|pull|issues?\b|reasons?\b|ones?\b))\w"
    ),
    # "It is not related to the cache, it's your import" only corrects a diagnosis.
    "blames_instead": (r"[,;] (?:it's|it is|but) (?:\w+ ){0,5}(?:your|you) (?!can|may|should)"),
    "failed_run": words(
        r"fail(?:ures?|ed|ing|s)?|the time-?out|timed out|^\W*(?:the )?ci|(?:test|ci) (?:issue"
        r"|problem)s?"
    ),
    "the_failures": (r"\bfailures\b|(?:^|the |this |that )failure (?:is|was|looks|seems|has|does)"),
    "verdict": "^"
    r"(?:(?:that|this|it|just) ){0,2}(?:looks|seems|probably|likely|is|was|just)(?: \w+){0,2} "
    r"(?:spurious|transient|fluke|hiccup|noise)(?:\W*$|(?=,))",
}

STATEMENTS = {
    "flakiness": {
        "flaky_word": words(FLAKY, "heisentests?"),
        "foreign_flaky": (
            r"不稳定|不穩定|不安定|偶发|偶现|随机失败|(?:概率性?|偶尔|有时|间歇性?)会?失败"
            r"|たまに(?:落ち|失敗)|間欠|간헐적"
            r"|時々(?:落ち|失敗)|(?:иногда|периодически) пада|нестабильн|флак|ustabil|instabil\b"
            r"|instabile"
            r"|instável|inestable|intermitente|sporadisch"
            r"|fal[hl]a\w* (?:às|as|a) ve[zc]es|aleatoriamente|échoue parfois"
            r"|schlägt (?:manchmal|gelegentlich)|ab und zu|de vez en cuando|de vez em quando"
            r"|через раз"
            r"|aléatoirement"
        ),
        # Said of CI only: "a spurious failure", and "an intermittent" as a noun.
        "spurious_failure": (
            r"\bspurious(?= (?:git |build |network |link )?(?:failures?|time-?outs?)\b)"
            r"|(?<=\ban )intermittent(?=\W*$|[,.)]| to me| again)|\bintermittents\b"
            r"|(?:^|(?<=, ))spurious(?=\W*$)|(?:(?<=usual )|(?<=known )|(?<=existing ))intermittent"
        ),
        "intermittent": words(ERRATIC),
        "fails_at_times": words(
            rf"(?:{NOW_AND_THEN}){gap(3)}(?:{FAILS})",
            rf"(?:{FAILS}){gap(5)}(?:{NOW_AND_THEN})",
            rf"(?:{_OCCASIONAL}){gap(3)}(?:fail(?:s|ures?|ing)?|time-?outs?|hangs?|crash(?:es)?"
            r"|segfaults?|reds?|deadlocks?|ooms?)",
            rf"non-?determinis\w+{gap(3)}(?:{FAILS})",
            rf"(?:{FAILS}){gap(4)}non-?determinis\w+",
            r"(?:does ?n[o']t|not) (?:(?:always|reliably|consistently) pass\w*"
            r"|pass (?:reliably|consistently|every time))|good days and bad",
        ),
        "passes_at_times": words(
            rf"(?:pass(?:es)?|green|succeeds){gap(2)}(?:(?:half|most|some) (?:of )?the time"
            r"|sometimes|by (?:\w+ )?luck)",
            r"(?:fail\w*|red) on (?:\w+ )?unrelated (?:prs|changes|commits)|(?:cleared(?: up)?"
            r"|fixed itself|disappeared|vanished) (?:on its own|by itself|without me)",
            r"known (?:time-?out|hang)|(?:passed|green)(?: \w+){0,3} with no changes?",
            r"(?:usually|mostly|sometimes) (?:pass(?:es)?|green)|(?:seems|looks|happens|occurs) "
            r"(?:\w+ )?random(?:ly)?(?! \w+ (?:is|are))|(?:var|differ)\w* (?:from )?(?:run to run"
            r"|between runs)|(?:matter of|down to) (?:luck|chance)",
            r"(?:keeps?|kept|constantly|always|often) (?:needing|having to|have to|needs) re-?"
            r"(?:run|start|tr[yi]|trigger)\w*",
            rf"needs? (?:{COUNT}|multiple) (?:tries|attempts|re-?runs|retries|restarts)",
        ),
        "failed_once": words(
            r"(?:fails?|failed|failing|red|hung|crashed|blew up|timed out) "
            r"(?:only |just )?once(?! the| we| it| you)"
        ),
        "both_outcomes": words(
            r"(?:passes|pass|succeeds?) (?:or|and) fails? (?:\w+ ){0,2}(?:depend\w*|on the same"
            r"|at random|based)",
            rf"(?:red|fail\w*){gap(3)}then (?:green|pass\w*)",
            r"(?<=a )(?:coin[- ]?(?:toss|flip)|toss-up|dice roll|roll of the dice|lottery)"
            r"|coin toss|(?:act|play)(?:s|ed|ing) up|hit[- ](?:or|and)[- ]miss|comes and goes"
            r"|flip-?flop(?:s|ping|ped)|mind of its own|make up its mind",
            r"(?:between|going|goes) (?:(?:pass\w*|green) and (?:fail\w*|red)|(?:fail\w*|red) and "
            r"(?:pass\w*|green))",
            r"it (?:passes and fails|fails and passes)|(?:ci|test) roulette",
            r"(?:red|fail\w*), (?:green|pass\w*), (?:red|fail\w*|green|pass\w*)|(?:green or red"
            r"|red or green) dep\w+",
            r"(?:fail\w*|red|pass\w*|green) (?:on )?one (?:day|run|time|minute),? (?:and |then )?"
            r"(?:fail\w*|red|pass\w*|green) (?:on )?the next",
            rf"(?:fail(?:s|ed)|red){gap(3)}first{gap(3)}(?:passe[sd]|green){gap(2)}second",
        ),
        "unstable": words(UNSTABLE),
        "passes_on_retry": words(
            rf"(?:{_PASSES}) (?:\w+ ){{0,2}}(?:on|after|when|upon|with|at) (?:\w+ ){{0,2}}"
            rf"(?:{_AGAIN})",
            rf"(?:{_AGAIN}|(?:ran|run|running){gap(3)}again){gap(3)}"
            r"(?:pass(?:e[sd])|green|succeeded|went away|fixed it|was fine|clear(?:s|ed) it"
            r"|gets? past)",
            rf"(?:needs?|needed|takes|took) (?:\S+ or |\d-)?{COUNT} "
            rf"(?:tries|attempts|re-?runs|retries){gap(5)}(?:pass|green)",
            rf"re-?(?:run|start|try|trigger) (?:\w+ ){{1,2}}(?:\w+ or )?(?:{COUNT}|multiple) times"
            rf"{gap(4)}(?:pass\w*|green)",
            rf"(?:same|identical) (?:commit|sha|revision){gap(1)}(?:green|pass\w*)",
            rf"(?:went|goes) away{gap(4)}(?:again|re-?run|re-?start|retry)",
            r"(?:passed|worked|green) the (?:second|third|2nd|3rd) time"
            r"|changed nothing and (?:\S+ ){1,3}green",
            rf"pass(?:e[sd]) (?:when|after|once){gap(3)}re-?(?:started|run|tried|triggered)",
            r"passed on the (?:previous|earlier|last) (?:push|run|attempt)",
            r"(?:comment|docs?|documentation|readme)[- ]only (?:change|pr|cl|commit|patch)",
        ),
        "order_dependent": words(
            r"(?:depend(?:s|ing|ent)|relies|relying) on (?:the |which )?(?:\w+ )?"
            r"(?:order|ordering|seed|timing|time of day|scheduling|wall[- ]clock)",
            r"sensitive to (?:the )?(?:\w+ )?(?:order|ordering|seed|timing|load|scheduling)",
            r"depend(?:s|ing) on (?:what|which)\b[^.]{0,40} (?:ran|runs?)",
            rf"(?:only|when|if|whenever){gap(4)}(?:runs?|ran|executed|scheduled)"
            r"(?: right| just| directly)? (?:before|after|first|last|earlier)",
            r"(?:only )?(?:some|certain|particular|a few|unlucky) (?:\S+ )?(?:seeds|orders"
            r"|orderings)|(?:unlucky|bad) seed|when the (?:random )?seed is",
            r"(?:passe[sd]|fine|green|works) (?:(?:when|if) (?:\w+ ){1,3})?"
            r"(?:alone|in isolation|on its own|by itself|individually|standalone|serially)",
            r"los(?:t|es|e|ing) (?:this|the|a|that|its) race",
        ),
        "failure_frequency": words(
            rf"(?:{COUNT}|once|twice)(?: (?:ci )?{_RUNS})? (?:in|out of|every|per|of(?= the last))"
            rf"(?: every| the last| about| roughly)? ~?{COUNT}",
            rf"(?<!/)\d{{1,4}} ?(?:/|of) ?\d{{1,6}} {_RUNS}",
            r"(?:half|a third|a quarter|a fifth|a tenth) of (?:the |all |our |identical )?(?:runs"
            r"|builds|prs)",
            rf"\d{{1,2}}(?:\.\d+)? ?% of (?:the |all )?{_RUNS}",
            r"fail\w* (?:about |~)?\d{1,3} ?/ ?\d{2,6}|\d{1,2}(?:\.\d+)? ?% (?:failure|fail"
            r"|flake) rate|(?:failure|pass) rate (?:\w+ ){0,2}(?:of|is) (?:\w+ |~)?\d{1,2}"
            r"(?:\.\d+)? ?%",
            r"every (?:\w+ or )?(?:few|other|second|third|fourth|fifth|tenth|\d+(?:th)?"
            rf"|couple of) {_RUNS}",
        ),
    },
    "chance": {
        "chance_word": words(
            NOW_AND_THEN,
            ERRATIC,
            r"non-?determinis\w+|unlucky|occasional"
            r"|(?:not|\w+n't) always (?:\w+ )?(?:enough|ready|done|finish\w*)",
        )
    },
    # Too loose to trust alone, but telling in a short text about one test.
    "varies": {
        "outcome_varies": words(
            NOW_AND_THEN,
            ERRATIC,
            r"occasional|rare|transient|(?<!enable )rac(?:e[sd]?|ing)(?! (?:test|detect|check"
            r"|is en|enable|mode))|timing(?! out)|by luck|unlucky|midnight|nondex"
            r"|pollut\w+|luck|no (?:\w+ )?pattern|run-to-run",
            r"(?:iteration|test|execution) order|(?:with|for|on) (?:this )?seed \d+",
            r"(?:can|may|might) (?:\w+ )?fail (?:if|when)|just (?:the |this )?once"
            r"|(?:first|last) day of|leap (?:day|year)|daylight",
        ),
        "rate": words(
            rf"(?:once|twice|{COUNT} {_RUNS}) (?:a|per|each|every) (?:day|week|month|night)|daily"
            r"|weekly",
            r"(?:half|a third|a quarter|a fifth|a tenth|most|some) of (?:the |all )?(?:runs|builds"
            r"|time)",
            r"(?:not|\w+n't) (?:\w+ )?(?:always|(?:on )?every (?:run|time|build))"
            r"|(?:second|third|2nd|3rd) (?:try|attempt)|attempt 2",
            r"(?:the rest|most|other runs|otherwise)(?: \w+){0,4} (?:fine|green|pass\w*)",
            r"every few \w+|most (?:days|nights|mornings)|seed[ =]\d+|other seeds"
            rf"|(?:on|in) {COUNT} (?:different |other )?prs",
            rf"{COUNT} hits|hit count|noisy|(?:seems|looks) random|a few runs"
            r"|keeps (?:popping|showing|coming) up|depends on (?:what|how|which|whether)",
        ),
        "under_load": words(
            r"(?:slow(?:er)?|loaded|busy|overloaded) (?:ci )?"
            r"(?:machines?|runners?|agents?|builders?|hosts?|runs?|ci|vms?|env\w*)",
            r"under (?:\w+ )?(?:load|stress|contention)|dst|between runs|(?:seen|failed|hit) "
            r"(?:it )?twice|(?:from )?run to run|same (?:commit|code)",
            r"every (?:other|second|third) \w+|(?:machine|host|runner|agent|ci) is (?:busy|slow"
            r"|loaded)",
            r"when(?:ever)? (?:\w+ ){1,3}(?:is|are|gets) (?:too )?(?:slow|busy|loaded|overloaded)",
        ),
        "needs_rerun": words(
            r"(?:needs?|needed|without) (?:an? |to be |\w+ )?(?:re-?(?:run|start|tr[yi])\w*"
            r"|attempts)|pass(?:es|ed) (?:locally|for me)",
            r"on (?:\w+ )?unrelated (?:prs?|changes?|commits?)",
            r"(?:ha(?:s|ve) to|must) (?:be )?re-?(?:run|start|tr[yi]|trigger)\w*|clean runs"
            r"|runs clean",
        ),
    },
    "failure": {"failure_word": words(FAILS)},
    "steady": {
        "fails_every_time": words(
            rf"(?:always|consistently|deterministically|constantly|permanently|reliably){gap(1)}"
            r"(?:fail\w*|broken|red|crash\w*)",
            rf"(?:fail\w*|broken|red){gap(3)}(?:consistently|deterministically|constantly"
            r"|permanently|reliably|(?:every|each) (?:single )?(?:time|run|build)|all the time"
            r"|100 ?%)",
            r"(?:consistent|deterministic|permanent|real|genuine|legit|legitimate|stable) "
            r"(?:test )?(?:failures?|breakage)",
            r"(?:every|all)(?: other)? (?:prs?|builds?|pull requests?) (?:is|are) (?:red|failing"
            r"|broken)|fail\w* (?:for everyone|on (?:all|every) prs?)",
            r"(?:every|each) (?:single )?(?:run|build|pr) (?:fails|is failing)|broken for every\w+"
            r"|100 ?% reproducible",
            r"silent merge conflict",
            r"(?:master|main|trunk|head) (?:branch )?(?:is|was|has been) (?:\w+ )?(?:broken|red)"
            r"|broken (?:on |in )?(?:master|main|trunk)",
            r"really (?:does|did) break",
        )
    },
    "excuse": {
        "not_related": words(
            r"unrelated|irrelevant|(?:is|are|seems?|looks?) orthogonal",
            r"(?:independent of|no (?:connection|relation\w*|bearing) (?:to|with"
            rf"|on)) {THE_CHANGE}",
            rf"(?<=, ){_NOT} {THE_CHANGE}(?=\W*$)|(?:is|are|'s) not real|(?:isn't|aren't"
            r"|can't be) real",
            rf"{_NOT} (?:(?:really|directly|actually|obviously|\w+ly|at all|even|be|to|seem|look"
            r"|appear|like|being) ){0,4}(?:related|relevant)",
            rf"{_DOUBT}{gap(8)}(?:related|anything to do with|{_CAUSED_BY} {THE_CHANGE}"
            r"|mine|yours|(?:my|your) (?:fault|doing))",
            rf"{_DOUBT} (?:it's|it is|that's) (?:{THE_CHANGE}|me|you)(?=\W*$)",
            rf"{_DOUBT} (?:{THE_CHANGE}|an? (?:\w+ )?change) (?:\w+ ){{0,2}}(?:caus|break|brok"
            r"|affect)\w*",
        ),
        "not_this_change": words(
            rf"(?:{THE_CHANGE}|an? (?:\w+ )?change) (?:can't|cannot|couldn't) (?:\w+ ){{0,2}}"
            r"(?:caus|break|brok)\w*",
            r"unconnected|(?:miles|far|well) away from|nowhere near",
            rf"none of (?:\w+ ){{1,3}}(?:exercise|touch|cover|involve|use)s? {THE_CHANGE}",
            r"(?:nothing|little) to do with",
            rf"(?:nothing in|{_NOT} something) {THE_CHANGE} (?:\w+ ){{1,2}}(?:caus|break|brok"
            r"|affect)\w*",
            rf"{_NOT} (?:be |have been )?{_CAUSED_BY} (?:{THE_CHANGE}|this|me|you)",
            rf"{_NOT} (?:(?:your|my|this pr's) (?:change|fault|doing|problem)|mine|yours|(?:on )?"
            r"(?:you|me)(?=\W*$|[,;]))",
        ),
        "untouched": words(
            rf"only (?:touch|chang|edit|updat|modifi)\w+ (?:the |an? )?{_HARMLESS_FILES}",
            rf"(?:on|for) an? {_HARMLESS_FILES}(?:[ -]only)? (?:change|pr|fix|commit)",
            r"(?:(?<=which )|(?<=that )|(?<=test )|(?<=code )|(?<=, )|(?<=and )|(?<=but ))"
            rf"(?:i|{THE_CHANGE}) (?:\w+ )?(?:{_NOT}|never) (?:even )?(?:touch|touched|go near)",
        ),
        "by_accident": words(
            rf"{_LOOKS}(?: \w+)? (?:{_BY_CHANCE}|noise)(?! (?!to |and |but |so |as |since |on "
            r"|in )\w)",
            rf"(?:^\W*|(?:{_LOOKS}|like|all|another|hit) (?:an? |some )?)"
            r"(?:bogus|transient|coincidental|temporary|random) "
            rf"(?:\S+ ){{0,2}}(?:{_MISHAP}|issues?|problems?)",
            rf"{_MISHAP}(?: \w+){{0,3}} (?:is|was|be|like) (?:just )?a (?:red herring|timing \w+)",
        ),
        "hiccup": words(_ACCIDENT),
        "known_failure": words(
            r"(?:known|usual|infamous|notorious|old friend|dreaded) (?:(?!is |to )[\w.-]+ ){0,3}?"
            rf"(?:{_MISHAP}|issues?|ones?|suspects?|\w*test)(?! file| list| message| handling"
            r"| codes?\b)",
            rf"{_MISHAP} (?:is|are) (?:all |both |already )?known|known to (?:happen|fail|time out"
            r"|hang)",
            r"(?:a )?different (?:\w+ )?(?:tests?|ones?|jobs?|specs?|failures?)(?: \w+){0,3} "
            r"(?:each|every)",
            r"(?:each|every) (?:run|time)(?: \S+){0,2} a different (?:test|one|job|spec|failure)",
            r"(?:each|every) (?:run|time|build) (?:it )?fails "
            r"(?:somewhere else|differently|in a different)",
        ),
    },
    # These name CI themselves, so they need no word of failure.
    "moody_ci": {
        "ci_misbehaves": words(
            rf"(?:{_CI}|network) {_ACCIDENT}|ci noise|(?:ci|travis|jenkins) being (?:ci|travis"
            r"|jenkins)",
            r"^\W*(?:(?:it's|that's|ugh,?|sigh,?) )?\w+test again\W*$|\w*test (?:strikes"
            r"|bit (?:us|me))",
            rf"{_CI} (?:is|are|was|seems) (?:just |really )?(?:being (?:weird|silly|dumb|funny"
            r"|difficult)"
            r"|having (?:a bad day|a moment|one of)|misbehaving|moody|wonky|temperamental)",
            r"(?:job|test|suite|builder|bot) is (?:just )?(?:cursed|haunted|notorious)"
            r"|(?:ci|test) lottery",
            rf"(?:{_CI}|tests?|jobs?) (?:\w+ )?(?:had|having) (?:a moment|a bad day"
            r"|one of those days)",
        )
    },
}
