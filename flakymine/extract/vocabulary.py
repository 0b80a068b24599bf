"""The words in which projects speak of flaky tests. All patterns are for lower-case text."""

from __future__ import annotations

import re

from flakymine.extract.sieve import sieved


def words(*alternatives: str) -> re.Pattern[str]:
    """A pattern for any of the alternatives, as whole words."""
    return sieved(rf"(?<![\w@])(?:{'|'.join(alternatives)})(?!\w)")


def gap(most: int) -> str:
    """The space between two words, with up to so many other words in it."""
    return rf"[^\w\s]{{0,4}}\s(?:\S{{1,200}}\s){{0,{most}}}?[^\w\s]{{0,4}}"


_FLAKY = (
    r"(?:super)?flake?ys?|flakies|flake?[iy]?ness|flake?iest|flakier|flak(?:e[sd]?|ing|ily)|flacky"
    r"|falky|heisentests?"
)
_DEFLAKE = r"(?:de|un)-?flak(?:e[sd]?|ing|y|ify)"
FLAKY = words(_FLAKY, _DEFLAKE)
FLAKY_IN_OTHER_LANGUAGES = sieved(
    r"不稳定|不穩定|不安定|偶发|偶现|随机失败|(?:概率性?|偶尔|有时|间歇性?)会?失败"
    r"|たまに(?:落ち|失敗)|間欠|간헐적"
    r"|時々(?:落ち|失敗)|(?:иногда|периодически) пада|нестабильн|флак|ustabil|instabil\b|instabile"
    r"|instável|inestable|intermitente|sporadisch"
    r"|fal[hl]a\w* (?:às|as|a) ve[zc]es|aleatoriamente|échoue parfois"
    r"|schlägt (?:manchmal|gelegentlich)|ab und zu|de vez en cuando|de vez em quando|через раз"
    r"|aléatoirement"
)

_FAILS = (
    r"fail(?:s|ed|ing|ures?)?|errors?|errored|erroring|time[sd]?[- ]?outs?|timing[- ]out"
    r"|hang(?:s|ing)?"
    r"|hung|crash(?:e[sd]|ing)?|seg ?faults?|segfault(?:ed|ing)|red|stuck|dies|died|deadlocks?"
    r"|break(?:s|ing|ages?)?|broke|abort(?:s|ed)?|asserts?|assertions?|panic(?:s|ked)?|throws"
    r"|[a-z]{3,40}(?:error|exception)|npe|collid\w+|refused|exceeds?|exceeded|trips?|ooms?|freezes"
    r"|fall(?:s|ing)? over|fell over|bl[eo]w(?:s|ing)? up|killed|stall(?:s|ed)|bomb(?:s|ed)"
    r"|chok(?:es|ed)|reds|(?:crap|conk|bail|wig)(?:s|ped|ed)? out|keel(?:s|ed) over|wedge[sd]"
    r"|explode[sd]|barf(?:s|ed)|croak(?:s|ed)|oom-?killed|bit(?:es|ing)? (?:me|us)"
)
FAILURE = words(_FAILS)
TROUBLE = words(_FAILS, r"issues?|problems?|races?|bugs?|exceptions?|results?|behaviou?r")

_TESTS = (
    r"(?:unit|d|i|doc|py|c|g|sub|smoke)?tests?|test-?cases?|test-?suites?|specs?|suites?|e2e|qa"
    r"|test_\w{1,100}"
)
_CI = (
    r"ci|jobs?|(?:re)?builds?|builders?|buildbots?|trybots?|bots?|pipelines?|workflows?"
    r"|nightl(?:y|ies)"
    r"|(?:pre|post)-?(?:commit|submit|merge)s?|travis|jenkins|appveyor|cirrus|circle ?ci|buildkite"
    r"|azure|teamcity|gha|github actions|bors|prow|checks?|runners?|[atm]san|ubsan|valgrind"
    r"|cypress|playwright|jest|rspec|junit|phpunit|selenium|merge queue|(?:shared|hosted) runners?"
    r"|on (?:\w+ )?prs|(?:go(?:es)?|went|turns?) (?:green|red)|buildfarm|legs?|lanes?"
    r"|(?:win(?:dows)?|mac(?:os)?|linux|arm(?:64)?|ios|android|gpu|lint|docs|coverage|integration) "
    r"(?:job|leg|lane|runner|builder|shard)s?|(?:green|red) builds?"
)
TESTS = words(_TESTS)
TESTS_OR_CI = words(_TESTS, _CI)
# "Job" and "build" are also what products run, so alone they do not say that CI is meant.
AMBIGUOUS_CI = words(
    r"jobs?|(?:re)?builds?|builders?|bots?|pipelines?|workflows?|checks?|runners?|azure|legs?"
    r"|lanes?"
)

COUNT = (
    r"(?:\d[\d,.]{0,8}k?|one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|forty|fifty"
    r"|a few|several|a couple of|a dozen|a hundred|a thousand)"
)
_NOW_AND_THEN = (
    r"sometimes|occasionall?y|randomly|rarely|frequently|often|periodically|at random|at times"
    r"|(?:every )?now and (?:then|again)|(?:every )?once in a (?:while|blue moon)|from time to time"
    r"|every so often|on[- ]and[- ]off|off[- ]and[- ]on|on occasion|some of the time"
    r"|half (?:of )?the time"
    r"|inconsistently|unpredictably|erratically|infrequently|by (?:\w+ )?(?:chance|luck)"
    r"|(?:some|random|the odd) (?:runs|builds?|prs|nights)|when(?:ever)? it (?:feels like|wants)"
    r"|for no (?:apparent|obvious|good|clear) reason|for no reason(?! i| that)"
    r"|on a (?:good|bad) day|here and there|more often than not"
    r"|(?:once|twice|once or twice|a (?:few|couple of) times)[- ](?:a|per)[- ](?:day|week|month)"
    r"|(?:if|when)(?: \S+){0,2} unlucky"
    r"|a (?:\w+ )?(?:fraction|handful|minority|share) of (?:the )?(?:runs|builds|times?)"
    r"|every (?:few|other|couple of) (?:days?|weeks|nights?)|(?:some|certain) (?:days|mornings)"
    r"|with (?:an? |some )?(?:\w+ )?probability|probabilistically"
    r"|seldom|irregularly|unreliably|on a whim|with no (?:\w+ )?pattern|semi-?regularly"
    r"|(?:but|though|and) not (?:always|every time|consistently|reliably)"
)
_OCCASIONAL = (
    r"random|occasional|rare|frequent|periodic|transient|infrequent|erratic|ephemeral|unlucky"
    r"|the odd|low[- ](?:frequency|probability|rate)|(?:non-?|un|ir)reproducible|false(?= fail)"
    r"|one-(?:off|time)|phantom|run-to-run"
    r"|(?:order|timing|load|seed)[- ](?:dependent|related|sensitive)"
    r"|(?:1|one)-in-\w+"
)
_ERRATIC = r"interm[ie]tt?[ae]nt(?:ly)?|sporadic(?:al)?(?:ly)?|spurious(?:ly)?|heisenbugs?"
ERRATIC = words(_ERRATIC)
FAILS_AT_TIMES = words(
    rf"(?:{_NOW_AND_THEN}){gap(3)}(?:{_FAILS})",
    rf"(?:{_FAILS}){gap(5)}(?:{_NOW_AND_THEN})",
    rf"(?:{_OCCASIONAL}){gap(3)}(?:fail(?:s|ures?|ing)?|time-?outs?|hangs?|crash(?:es)?"
    r"|segfaults?|reds?|deadlocks?|ooms?)",
    rf"(?:pass(?:es)?|green|succeeds){gap(2)}"
    r"(?:(?:half|most|some) (?:of )?the time|sometimes|by (?:\w+ )?luck)",
    r"pass\w* by accident|(?:fail\w*|red) on (?:\w+ )?unrelated (?:prs|changes|commits)"
    r"|(?:failure|error|timeout) (?:went|goes) away (?:on its own|by itself)"
    r"|(?:cleared(?: up)?|fixed itself|disappeared|vanished) (?:on its own|by itself|without me)",
    r"known (?:time-?out|hang)|(?:passed|green)(?: \w+){0,3} with no changes?",
    r"(?:usually|mostly|sometimes) (?:pass(?:es)?|green)"
    r"|(?:seems|looks|happens|occurs) (?:\w+ )?random(?:ly)?(?! \w+ (?:is|are))|(?:var|differ)\w* "
    r"(?:from )?(?:run to run|between runs)|(?:matter of|down to) (?:luck|chance)",
    rf"non-?determinis\w+{gap(3)}(?:{_FAILS})",
    rf"(?:{_FAILS}){gap(4)}non-?determinis\w+",
    r"(?:does ?n[o']t|not) (?:(?:always|reliably|consistently) pass\w*"
    r"|pass (?:reliably|consistently|every time))|good days and bad",
    # It takes re-runs.
    r"(?:keeps?|kept|constantly|always|often) (?:needing|having to|have to|needs) "
    r"re-?(?:run|start|tr[yi]|trigger)\w*",
    rf"needs? (?:{COUNT}|multiple) (?:tries|attempts|re-?runs|retries|restarts)",
    r"(?:fails?|failed|failing|red|hung|crashed|blew up|timed out) "
    r"(?:only |just )?once(?! the| we| it| you)",
    r"(?:passes|pass|succeeds?) (?:or|and) fails? (?:\w+ ){0,2}"
    r"(?:depend\w*|on the same|at random|based)",
    rf"(?:red|fail\w*){gap(3)}then (?:green|pass\w*)"
    rf"|(?:green|pass\w*){gap(3)}then (?:red|fail\w*){gap(3)}(?:no|same)",
    r"(?<=a )(?:coin[- ]?(?:toss|flip)|toss-up|dice roll|roll of the dice|lottery)|coin toss"
    r"|(?:act|play)(?:s|ed|ing) up|hit[- ](?:or|and)[- ]miss|comes and goes"
    r"|flip-?flop(?:s|ping|ped)|mind of its own|make up its mind",
    # Both outcomes, by turns.
    r"(?:between|going|goes) (?:(?:pass\w*|green) and (?:fail\w*|red)"
    r"|(?:fail\w*|red) and (?:pass\w*|green))",
    r"it (?:passes and fails|fails and passes)|(?:ci|test) roulette",
    r"(?:red|fail\w*), (?:green|pass\w*), (?:red|fail\w*|green|pass\w*)"
    r"|(?:green|pass\w*), (?:red|fail\w*), (?:green|pass\w*)|(?:green or red|red or green) dep\w+",
    r"(?:fail\w*|red|pass\w*|green) (?:on )?one (?:day|run|time|minute),? (?:and |then )?"
    r"(?:fail\w*|red|pass\w*|green) (?:on )?the next",
    rf"(?:fail(?:s|ed)|red){gap(3)}first{gap(3)}(?:passe[sd]|green){gap(2)}second",
)
UNSTABLE = words(
    r"[ui]nstable|instabilit(?:y|ies)|unreliable|non-?determinis(?:tic|m)|rac[ey]y|racy"
    r"|flapp(?:ing|y|ers?)",
    r"flaps|flicker(?:s|ing|y)|order[- ]dependen(?:t|ce|cy)|timing[- ](?:dependent|sensitive)",
    r"inconsistent(?= results| outcomes)|non[ -]déterministe",
    r"not (?:very )?(?:stable|reliable|deterministic)(?! yet)|(?:not |non-)hermetic",
    r"(?:load|time|speed)[- ](?:dependent|sensitive)",
    r"blinking|wobbly|temperamental|finicky|erratic|unpredictable|moody|fickle|jittery|shaky|wonky"
    r"|dodgy|iffy|touchy|ropey|capricious|fluctuating|brittle|fragile",
)
_RUNS = (
    r"(?:runs?|times?|tr(?:y|ies)|attempts?|builds?|iterations?|executions?|nights?|nightly|days"
    r"|seeds?|failures?|prs?)"
)
FREQUENCY = words(
    rf"(?:{COUNT}|once|twice)(?: (?:ci )?{_RUNS})? (?:in|out of|every|per|of(?= the last))"
    rf"(?: every| the last| about| roughly)? ~?{COUNT}",
    rf"(?<!/)\d{{1,4}} ?(?:/|of) ?\d{{1,6}} {_RUNS}",
    r"(?:half|a third|a quarter|a fifth|a tenth) of (?:the |all |our |identical )?"
    r"(?:runs|builds|prs)",
    rf"\d{{1,2}}(?:\.\d+)? ?% of (?:the |all )?{_RUNS}",
    r"fail\w* (?:about |~)?\d{1,3} ?/ ?\d{2,6}|\d{1,2}(?:\.\d+)? ?% (?:failure|fail|flake) rate"
    r"|(?:failure|pass) rate (?:\w+ ){0,2}(?:of|is) (?:\w+ |~)?\d{1,2}(?:\.\d+)? ?%",
    rf"{COUNT} (?:hits|failures|flakes) (?:in|over|across) (?:the last )?{COUNT} {_RUNS}",
    rf"failed {COUNT} times in the last \d+ {_RUNS}",
    r"every (?:\w+ or )?(?:few|other|second|third|fourth|fifth|tenth|\d+(?:th)?"
    rf"|couple of) {_RUNS}",
)
# Too loose to trust alone, but telling in a short text about one test.
VARIES = words(
    _NOW_AND_THEN,
    _ERRATIC,
    r"occasional|rare|transient|rac(?:e[sd]?|ing)|timing(?! out)|by luck|unlucky|midnight|nondex"
    r"|pollut\w+|luck|no (?:\w+ )?pattern|run-to-run",
    rf"(?:once|twice|{COUNT} {_RUNS}) (?:a|per|each|every) (?:day|week|month|night)|daily|weekly",
    r"(?:half|a third|a quarter|a fifth|a tenth|most|some) of (?:the |all )?(?:runs|builds|time)",
    r"(?:not|\w+n't) (?:\w+ )?(?:always|(?:on )?every (?:run|time|build))"
    r"|(?:second|third|2nd|3rd) (?:try|attempt)|attempt 2",
    r"(?:slow(?:er)?|loaded|busy|overloaded) (?:ci )?"
    r"(?:machines?|runners?|agents?|builders?|hosts?|runs?|ci|vms?|env\w*)",
    r"under (?:\w+ )?(?:load|stress|contention)|dst|between runs|(?:seen|failed|hit) (?:it )?twice"
    r"|(?:from )?run to run|same (?:commit|code)",
    r"every (?:other|second|third) \w+|(?:machine|host|runner|agent|ci) is (?:busy|slow|loaded)",
    r"(?:iteration|test|execution) order|(?:with|for|on) (?:this )?seed \d+",
    r"(?:needs?|needed|without) (?:an? |to be |\w+ )?(?:re-?(?:run|start|tr[yi])\w*|attempts)"
    r"|pass(?:es|ed) (?:locally|for me)",
    r"(?:can|may|might) (?:\w+ )?fail (?:if|when)|just (?:the |this )?once|(?:first|last) day of"
    r"|leap (?:day|year)|daylight",
    r"on (?:\w+ )?unrelated (?:prs?|changes?|commits?)"
    r"|(?:can't|cannot|couldn't) reproduce it again",
    r"(?:the rest|most|other runs|otherwise)(?: \w+){0,4} (?:fine|green|pass\w*)",
    r"when(?:ever)? (?:\w+ ){1,3}(?:is|are|gets) (?:too )?(?:slow|busy|loaded|overloaded)",
    r"(?:ha(?:s|ve) to|must) (?:be )?re-?(?:run|start|tr[yi]|trigger)\w*|clean runs|runs clean",
    r"every few \w+|most (?:days|nights|mornings)|seed[ =]\d+|other seeds"
    rf"|(?:on|in) {COUNT} (?:different |other )?prs",
    rf"{COUNT} hits|hit count|noisy|(?:seems|looks) random|a few runs"
    r"|keeps (?:popping|showing|coming) up|depends on (?:what|how|which|whether)",
)
ORDER_DEPENDENT = words(
    r"(?:depend(?:s|ing|ent)|relies|relying) on (?:the |which )?(?:\w+ )?"
    r"(?:order|ordering|seed|timing|time of day|scheduling|wall[- ]clock)",
    r"sensitive to (?:the )?(?:\w+ )?(?:order|ordering|seed|timing|load|scheduling)",
    r"depend(?:s|ing) on (?:what|which)\b[^.]{0,40} (?:ran|runs?)",
    rf"(?:only|when|if|whenever){gap(4)}(?:runs?|ran|executed|scheduled)"
    r"(?: right| just| directly)? (?:before|after|first|last|earlier)",
    r"(?:only )?(?:some|certain|particular|a few|unlucky) (?:\S+ )?(?:seeds|orders|orderings)"
    r"|(?:unlucky|bad) seed",
    r"(?:passe[sd]|fine|green|works) (?:(?:when|if) (?:\w+ ){1,3})?"
    r"(?:alone|in isolation|on its own|by itself|individually|standalone|serially)",
    r"los(?:t|es|e|ing) (?:this|the|a|that|its) race",
)
_PASSES = (
    r"pass(?:e[sd]|ing)?|green|succeed(?:s|ed)|work(?:s|ed)|fine|went away|goes away|cleared"
    r"|fixed it|success(?:ful)?|(?:went|goes|got|gets|sailed) through|made it|happy"
)
PASSES = words(r"pass(?:e[sd])?|green|succe(?:ss|ed(?:s|ed)?)")
# With a pass and a failure in one sentence, these say that the code was the same for both.
SAME_CODE = words(
    r"(?:same|identical|unchanged) (?:commit|code|sha|revision|checkout|binary|runs?|jobs?|tree)",
    r"(?:second|2nd|third|next) (?:time|try|attempt|run)|attempt \d"
    r"|(?:trigger|run|ran|tri)\w*(?: it)? again",
    r"(?:without|no|nothing) (?:\w+ ){0,2}(?:chang(?:es?|ed|ing)|pushed|touching)|alternat\w+"
    r"|(?:on )?one commit",
)
_AGAIN = (
    r"re-?(?:run|ran|runs|running|try|tried|tries|trying|start|started|starting|trigger\w*|test"
    r"|kick\w*|queued?)"
    r"|(?:second|2nd|next|third|3rd|fourth|another) (?:attempt|try|run|time|go|spin|round)"
    r"|(?:same|very|identical) (?:commit|code|sha|revision)"
)
PASSES_ON_RETRY = words(
    rf"(?:{_PASSES}) (?:\w+ ){{0,2}}(?:on|after|when|upon|with|at) (?:\w+ ){{0,2}}(?:{_AGAIN})",
    rf"(?:{_AGAIN}|(?:ran|run|running){gap(3)}again){gap(3)}"
    r"(?:pass(?:e[sd])|green|succeeded|went away|fixed it|was fine|clear(?:s|ed) it|gets? past)",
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
)
STEADY = words(
    rf"(?:always|consistently|deterministically|constantly|permanently|reliably){gap(1)}"
    r"(?:fail\w*|broken|red|crash\w*)",
    rf"(?:fail\w*|broken|red){gap(3)}"
    r"(?:consistently|deterministically|constantly|permanently|reliably"
    r"|(?:every|each) (?:single )?(?:time|run|build)|all the time|100 ?%)",
    r"(?:consistent|deterministic|permanent|real|genuine|legit|legitimate|stable) (?:test )?"
    r"(?:failures?|breakage)",
    r"(?:every|all)(?: other)? (?:prs?|builds?|pull requests?) (?:is|are) (?:red|failing|broken)"
    r"|fail\w* (?:for everyone|on (?:all|every) prs?)",
    r"(?:every|each) (?:single )?(?:run|build|pr) (?:fails|is failing)|broken for every\w+"
    r"|100 ?% reproducible",
    r"perma-?(?:red|fail\w*)|silent merge conflict",
    r"(?:master|main|trunk|head) (?:branch )?(?:is|was|has been) (?:\w+ )?(?:broken|red)"
    r"|broken (?:on |in )?(?:master|main|trunk)",
    r"(?:was|is) (?:caused by )?my (?:own )?(?:pr|patch|change)|really (?:does|did) break",
)
# Weaker than STEADY: these only stop a plain failure from being taken for a flake.
BREAKAGE = words(
    r"(?:is|are|been|started|keeps?|now|currently) (?:\w+ )?(?:failing|fails?|broken)|broke|broken"
    r"|it breaks|breaks? because",
    r"first fail\w+|fail\w* since|regression|bisect\w*|to reproduce|reproducible (?:by|with)",
    r"fails? (?:for me )?locally|make check|fresh clone|compil\w+ (?:error|fail\w+)",
)
# In a change's own description these tell of a flake in any mood: "would fail now and then".
CHANCE = words(
    _NOW_AND_THEN,
    _ERRATIC,
    r"non-?determinis\w+|unlucky|occasional"
    r"|(?:not|\w+n't) always (?:\w+ )?(?:enough|ready|done|finish\w*)",
)

# What is written above a test, or in a list, to keep it from running.
_MARKER_NAME = (
    r"(?:skip(?:if|test|f|now)?|ignore|disabled?_?|xfail|fixme|xit|awaitsfix|activeissue|badapple"
    r"|quarantine|mute|exclusion|sickbay)(?:\(\))?[`\]]{0,2}"
)
SKIP_MARKER = rf"[`@#\[:]{{0,3}}(?:\w+\.){{0,2}}{_MARKER_NAME}"
CODED_SKIP_MARKER = rf"(?:[`@#\[:]{{1,3}}(?:\w+\.){{0,2}}|(?:\w+\.){{1,2}}){_MARKER_NAME}"
SKIP_LIST = (
    r"[\w-]{0,20}(?:skip|ignore|exclu(?:de|sion)|quarantine|deny|black|disabled|muted|flake?y"
    r"|known[ -]failures?|expected[ -]failures?|problem)"
    r"(?:[ -]tests?)?[ _-]?(?:list|patterns|file)"
)
FIXES = words(
    r"(?:hot)?fix(?:e[sd]|ing)?|(?:re)?solv(?:e[sd]?|ing)|address(?:e[sd]|ing)?|avoid(?:s|ed|ing)?"
    r"|prevent(?:s|ed|ing)?",
    r"reduc(?:e[sd]?|ing)|eliminat(?:e[sd]?|ing)|mitigat(?:e[sd]?|ing)|alleviat(?:e[sd]?|ing)"
    r"|get rid of|less",
    r"work(?:s|ing)? ?-?arounds?|repair(?:s|ed)?|preempts?|cures?|stops?|tames?|hardens?"
    r"|removes? (?:a|one|the) (?:source|cause)|no more|combat|deal with",
    r"(?:end|ends|kills?|gets? rid of|puts? an end to) the",
    _DEFLAKE,
)
