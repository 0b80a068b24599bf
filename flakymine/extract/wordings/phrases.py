"""Classes of words and short phrases, from which the wordings are built.

All are for lower-case text in which an address reads "url" and a test's name ends in "test".
"""


def words(*alternatives: str) -> str:
    """A pattern for any of the alternatives, as whole words."""
    return rf"(?<![\w@])(?:{'|'.join(alternatives)})(?!\w)"


def gap(most: int) -> str:
    """The space between two words, with up to so many other words in it."""
    return rf"[^\w\s]{{0,4}}\s(?:\S{{1,200}}\s){{0,{most}}}?[^\w\s]{{0,4}}"


FLAKY = (
    r"(?:super|de-?|un-?)?flak(?:e?ys?|ies|e?[iy]?ness|e?iest|ier|e[sd]?|ing|ily|ify)|flacky|falky"
)
FAILS = (
    r"fail(?:s|ed|ing|ures?)?|errors?|errored|erroring|time[sd]?[- ]?outs?|timing[- ]out"
    r"|hang(?:s|ing)?"
    r"|hung|crash(?:e[sd]|ing)?|seg ?faults?|segfault(?:ed|ing)|red|stuck|dies|died|deadlocks?"
    r"|break(?:s|ing|ages?)?|broke|abort(?:s|ed)?|asserts?|assertions?|panic(?:s|ked)?|throws"
    r"|[a-z]{3,40}(?:error|exception)|npe|collid\w+|refused|exceeds?|exceeded|trips?|ooms?|freezes"
    r"|fall(?:s|ing)? over|fell over|bl[eo]w(?:s|ing)? up|killed|stall(?:s|ed)|bomb(?:s|ed)"
    r"|chok(?:es|ed)|reds|(?:crap|conk|bail|wig)(?:s|ped|ed)? out|keel(?:s|ed) over|wedge[sd]"
    r"|explode[sd]|barf(?:s|ed)|croak(?:s|ed)|oom-?killed|bit(?:es|ing)? (?:me|us)"
)
NOW_AND_THEN = (
    r"some ?times|oc+as+ional+y|randomly|rarely|frequently|often|periodically|at random|at times"
    r"|(?:every )?now and (?:then|again)|(?:every )?once in a (?:while|blue moon)|from time to time"
    r"|every so often|on[- ]and[- ]off|off[- ]and[- ]on|on occasion|some of the time"
    r"|half (?:of )?the time"
    r"|inconsistently|arbitrarily|most times|unpredictably|erratically|infrequently|by (?:\w+ )?"
    r"(?:chance|luck)"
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
ERRATIC = r"interm[ie]n?t+[ae]?[nt]{2}(?:ly)?|sporadic(?:al)?(?:ly)?|spurious(?:ly)?|heisenbugs?"
COUNT = (
    r"(?:\d[\d,.]{0,8}k?|one|two|three|four|five|six|seven|eight|nine|ten|twenty|thirty|forty|fifty"
    r"|a few|several|a couple of|a dozen|a hundred|a thousand)"
)
UNSTABLE = (
    r"[ui]nstable|instabilit(?:y|ies)|unreliable|(?:non-?|in)determinis(?:tic|m)|race?y"
    r"|flapp(?:ing|y|ers?)"
    r"|flaps|flicker(?:s|ing|y)|order[- ]dependen(?:t|ce|cy)|inconsistent(?= results| outcomes)"
    r"|(?:timing|load|time|speed)[- ](?:dependent|sensitive)"
    r"|not (?:very )?(?:stable|reliable|deterministic)(?! yet)|(?:not |non-)hermetic"
    r"|blinking|wobbly|temperamental|finicky|erratic|unpredictable|moody|fickle|jittery|shaky|wonky"
    r"|dodgy|iffy|touchy|ropey|brittle|capricious|fluctuating"
)
FIXES = (
    r"(?:hot)?fix(?:e[sd]|ing)?|(?:re)?solv(?:e[sd]?|ing)|address(?:e[sd]|ing)?|avoid(?:s|ed|ing)?"
    r"|prevent(?:s|ed|ing)?|(?:reduc|eliminat|mitigat|alleviat)(?:e[sd]?|ing)|gets? rid of|less"
    r"|work(?:s|ing)? ?-?arounds?|repair(?:s|ed)?|preempts?|cures?|stops?|tames?|hardens?"
    r"|removes? (?:a|one|the) (?:source|cause)|no more|combat|deal with|(?:ends?|kills?) the"
    r"|(?:de|un)-?flak(?:e[sd]?|ing|y|ify)"
)

TESTS = (
    r"(?:unit|d|i|doc|py|c|g|sub|smoke|x+)?tests?|test-?cases?|test-?suites?|specs?|suites?|e2e|qa"
    r"|test_\w{1,100}"
)
CI = (
    r"ci|buildbots?|trybots?|nightl(?:y|ies)|(?:pre|post)-?(?:commit|submit|merge)s?|travis|jenkins"
    r"|hudson|appveyor|cirrus|circle ?ci|buildkite|teamcity|gha|github actions|bors|prow|[atm]san"
    r"|ubsan|valgrind|cypress|playwright|jest|rspec|junit|phpunit|selenium|merge queue|buildfarm"
    r"|on (?:\w+ )?prs|(?:go(?:es)?|went|turns?) (?:green|red)|(?:green|red) builds?"
    r"|(?:win(?:dows)?|mac(?:os)?|linux|arm(?:64)?|ios|android|gpu|lint|docs|coverage|integration"
    r"|shared|hosted) (?:job|leg|lane|runner|builder|shard)s?"
)
# These are also what products run, so alone they do not say that CI is meant.
JOBS = r"(?:job|(?:re)?build|builder|bot|pipeline|workflow|check|runner|leg|lane)s?|azure"

# What is written above a test, or in a list, to keep it from running.
_MARKER_NAME = (
    r"(?:skip(?:if|test|f|now)?|ignore|disabled?_?|xfail|fixme|xit|awaitsfix|activeissue|badapple"
    r"|quarantine|mute|exclusion|sickbay)(?:\(\))?[`\]]{0,2}"
)
SKIP_MARKER = rf"[`@#\[:]{{0,3}}(?:\w+\.){{0,2}}{_MARKER_NAME}"
CODED_SKIP_MARKER = rf"(?:[`@#\[:]{{1,3}}(?:\w+\.){{0,2}}|(?:\w+\.){{1,2}}){_MARKER_NAME}"
SKIP_LIST = (
    r"[\w-]{0,20}(?:skip|ignore|exclu(?:de|sion)|quarantine|deny|black|disabled|muted|flake?y"
    r"|known[ -]failures?|expected[ -]failures?|problem)(?:[ -]tests?)?[ _-]?(?:list|patterns|file)"
)
NOT_BLOCKING = (
    r"(?:non-?(?:blocking|voting|fatal)|optional|informational|advisory|opt-in"
    r"|allowed[- ]to[- ]fail)"
)

ADVERBS = (
    r"(?:(?:now|just|already|finally|temporarily|currently|recently|since|also|both|all|still"
    r"|fully|then|successfully|manually|completely) ){0,3}"
)
BE = r"(?:is|are|was|were|got|(?:has|have|had) (?:\w+ )?been|been|remains?|stays?)"
WE = r"(?:i|we)(?:'ve| have)?"
CLAUSE_ENDS = r"(?=\W*$|[,;:)]| \(| [-—–])"
HASH = r"`?[0-9a-f]{7,40}`?"
REFERENCE = (
    r"(?:(?:the )?(?:pr|pull request|commit|cl) )?"
    rf"(?:(?:[\w.-]{{1,40}}/[\w.-]{{1,40}})?#\d+(?: url)?|url|{HASH}|[a-z]{{2,20}}-\d{{2,6}})"
)
"""A pull request, a commit or a ticket."""
MAINLINE = r"(?:main|master|trunk|develop)"
LANDED = (
    rf"(?:(?:(?:{BE}|has|have) )?{ADVERBS}"
    r"(?:merged|landed|committed|shipped|went (?:in|out)|gone in|made it in(?:to)?)"
    rf"|(?:is|are) {ADVERBS}(?:in(?=\W*$|[,;)]| now| and| so)|(?:in|on) {MAINLINE}))"
)
"""What is said of a change that has reached the main branch."""
TEST_NOUN = r"(?:\w{0,200}tests?|specs?|suites?|(?:test)?cases?|class|jobs?|scenarios?)"
THE_TEST = (
    r"(?:(?:(?:this|the|that|these|those|both|all|an?|some|our|its) )?"
    r"(?:(?!(?:in|on|for|of|to|from|during|with|and|by|at|when|while|if|before|after)\b)"
    rf"[\w/-]{{1,40}} ){{0,3}}{TEST_NOUN}"
    r"|it|this(?: one)?|that(?: one|(?! is| was| are| has))|them|these|both)"
)
"""A test as the subject or the object of a verb. "The cache in the test" is none."""
GATE = (
    r"(?:(?:the|our) )?(?:[\w-]{1,20} ){0,2}?"
    r"(?:ci|suites?|runs?|gate|matrix|rotation|pre-?(?:submit|commit|merge)s?|nightly|prs|checks"
    r"|pipeline|builds?|merge queue|(?:blocking|required|default) \w+)"
)
"""The tests that are run as a matter of course."""
THE_CHANGE = (
    r"(?:(?:this|my|your|the|these|our) (?:\w+ )?"
    r"(?:prs?|patch(?:es|set)?|changes?|commits?|diff|pull request|cl|branch|code|work))"
)
"""The change under review."""

TOOL = (
    r"dashboards?|detect(?:or|ors|ion)|report(?:s|ing|er)?|track(?:er|ing)|finder|bots?|scripts?"
    r"|plugins?"
    r"|polic(?:y|ies)|templates?|labels?|tags?|annotations?|attributes?|decorators?|markers?"
    r"|categor(?:y|ies)"
    r"|designation|results|metrics|counts?|stat(?:s|istics)|analy[sz](?:is|er)|tool(?:s|ing)?"
    r"|lists?|handling"
    r"|infrastructure|management|automation|guide(?:lines)?|docs|documentation|process|mechanism"
    r"|support"
    r"|notifications?|alerts?|summary|rates?|score|threshold|option|flag|feature|forms?|package"
    r"|library"
)
"""What is built or written about flaky tests at large."""
