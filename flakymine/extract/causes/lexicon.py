"""The words in which people explain a flaky test, by cause and by how much they tell.

The causes are those of Luo et al., "An Empirical Analysis of Flaky Tests", as later studies have
extended them. Patterns are matched by RE2 against lower-case text, at word boundaries. How much
each kind counts is learnt.
"""

from __future__ import annotations

from typing import NamedTuple


class Wording(NamedTuple):
    states: str
    """Says what the cause is."""
    suggests: str
    """Seldom written about any other cause."""
    touches: str
    """Names the subject or a symptom, which never states a cause by itself."""
    mends: str = ""
    """A remedy that implies the cause."""
    logs: str = ""
    """An error that names the cause, in pasted output."""


_FEW = r"(?:[\w']+ ){0,3}"
_PLATFORM = (
    r"(?:windows|win32|win64|mac ?os(?: ?x)?|os ?x|macs?|darwin|linux|ubuntu|centos|debian|alpine"
    r"|aix|smartos|solaris|(?:free|open|net)bsd|android|ios|arm(?:64|v\d)?|aarch64|ppc\w*|s390x?"
    r"|raspberry pi|32.?bit|mips|safari|firefox|chrome|ie ?\d+|phantomjs|pypy|jdk ?\d+|java \d+"
    r"|python ?[23][.\d]*)"
)
_TIME_LIMIT = r"\w*(?:time[ -]?out\w*|time limits?|deadlines?|ttl)"

LEXICON = {
    "async wait": Wording(
        states=(
            r"(?:not|\w+n't|never|without|needs? to|should|must|ha(?:ve|s) to) "
            r"(?:\w+ )?(?:a?wait(?:ing|ed)?)|wait(?:s|ing)? (?:long enough|longer|until)"
            r"|missing (?:\w+ )?`?(?:a?wait|sync)\w*|async wait"
            r"|(?:fixed|hard.?coded|arbitrary) (?:sleep|delay|wait)s?"
            r"|(?:instead of|rather than|on) (?:an? )?[`\w.]*sleep\w*"
            rf"|before {_FEW}(?:is|are|was|were|has|have|had) (?:been |fully )?(?:ready|finished"
            r"|started|completed?|done|loaded|up|initiali[sz]ed|processed|rendered|propagated"
            r"|running|updated|replicated|received|registered|synced)"
        ),
        suggests=(
            r"wait(?:s|ed|ing)? (?:for|on|a bit)|sleep(?:s|ing)?|asynchronous(?:ly)?"
            r"|too (?:early|soon|quickly)|timing (?:issue|problem)s?|(?:immediately|right) after"
            r"|(?:not|\w+n't) (?:yet |be |been |fully )*(?:ready|finished|started|completed|loaded"
            r"|initiali[sz]ed|propagated)|not yet|eventual(?:ly)? consisten\w+|set_?timeout"
            r"|enough time|in the background|poll(?:ing)? (?:for|until)|to (?:catch up|settle)"
            r"|(?:takes?|needs?) (?:some|a while|a moment|a long|(?:a bit )?more) (?:time )?to"
            r"|still (?:loading|starting|pending|in progress)"
        ),
        touches=(
            r"a?wait(?:s|ed|ing)?|async|delay(?:s|ed)?|timing|callbacks?|promises?|poll(?:s|ing)?"
            r"|animations?|eventually|later|long enough|fast enough|a long time|finish(?:es|ed)?"
            r"|ready|start.?up|render(?:s|ed|ing)?|notif(?:y|ied|ications?)|immediately"
            r"|in time"
        ),
        mends=(
            r"(?:add|insert|us)(?:e|s|ed|ing)? (?:\S+ ){0,2}[`\w.#]*(?:sleep|wait|delay|sync_)\w*"
            r"|(?:by|to|and|just) a?wait(?:ing)? (?:for|until)|^(?:\S+: )?a?wait|awaitility"
            r"|wait_?(?:for|until)\w*|(?:require|assert)\.?_?eventually|replac\w+ \S*sleep"
        ),
    ),
    "concurrency": Wording(
        states=(
            r"race.conditions?|data.races?|rac(?:e?y|ing|iness)"
            r"|(?:a|the|this|another|some|fix|avoid) (?:\w+ )?race"
            r"|races? (?:between|with|in|when|on|where)|dead.?lock\w*|live.?lock\w*"
            r"|thread.?(?:un)?safe\w*|(?:not|un) ?(?:atomic|synchroni[sz]ed)"
            r"|(?:concurrency|threading|locking|synchroni[sz]ation) (?:issue|bug|problem)s?"
            r"|concurrentmodification\w*"
            r"|(?:without|not) (?:holding|taking) (?:the|a) (?:lock|mutex)"
            r"|lock order\w*|lost (?:wake.?up|update)s?"
        ),
        suggests=(
            r"races?|concurren(?:t|tly|cy)|mutex(?:es)?|interleav\w+"
            r"|(?:another|other|different|two|multiple|background|separate) (?:threads?"
            r"|goroutines?)|synchroni[sz]ation|multi.?thread\w*|atomic(?:ally)?|lock contention"
            r"|tsan|thread.?sanitizer|volatile|semaphores?|critical section|starv(?:ed|ation)"
            r"|context switch\w*|preempted"
        ),
        touches=(
            r"thread(?:s|ing)?|goroutines?|lock(?:s|ed|ing)?|parallel\w*|at the same time"
            r"|simultaneous(?:ly)?|event.?loop|interrupts?|queues?|hang(?:s|ing)?|synchroni[sz]\w+"
            r"|schedul(?:ed|ing)|block(?:s|ed|ing)|channels?|workers?|contention"
        ),
        mends=(
            r"(?:add|us|hold|tak)(?:e|s|ed|ing)? (?:an? |the )?(?:lock|mutex|synchroni[sz]ation)"
            r"|concurrenthashmap|(?:be|mark\w*(?: it)?(?: as)?) volatile"
        ),
        logs=r"data race|concurrentmodificationexception|deadlock|lock-order-inversion",
    ),
    "test order": Wording(
        states=(
            r"order.dependen\w+|tests? (?:execution |run )?order\w*"
            r"|order (?:of|in which) (?:the )?(?:tests?|specs?)|order (?:the )?(?:tests|specs)"
            r"|pollut\w+"
            r"|(?:shared?|global|static|persistent|leaked|leftover|leaking|leaks) (?:\w+ )?state"
            r"|state (?:leak\w*|from (?:a |the )?(?:previous|other|another))|test isolation"
            r"|inter.?dependen\w+|non.?idempotent|idflakies"
            r"|(?:left (?:over|behind)|leftovers?) (?:\w+ )?(?:by|from) (?:\w+ ){1,2}tests?"
            r"|(?:ran|runs?|running) (?:right |just )?(?:before|after) (?:it|this|another|other)"
            r"|(?:by|from|in) (?:one of )?(?:the |an? )?(?:other|another|previous|earlier) tests?"
            r"|order (?:of execution|in which (?:they|\w+) (?:are |is )?(?:run|executed))"
            r"|leak\w* (?:in)?to (?:\w+ ){1,2}(?:tests?|specs?)|cross.contamination"
            rf"|depend\w* on {_FEW}(?:other|another|previous) tests?"
        ),
        suggests=(
            r"(?:previous|earlier|preceding|prior|subsequent|next|later) (?:tests?|specs?)"
            r"|(?:between|across) (?:the )?(?:tests|specs|test cases|methods)|in isolation"
            r"|(?:run|ran|runs) (?:alone|individually|independently|by itself|on its own|first)"
            r"|(?:after|before) (?:another|other|each|every) tests?"
            r"|(?:static|global) (?:variable|field|cache|config\w*|registry)s?"
            r"|run (?:twice|together)"
            r"|(?:not|\w+n't) (?:being |properly )?(?:clean(?:ed|ing)? ?up|cleared)"
            r"|interfer\w+|execution order|(?:not|\w+n't) (?:being |properly )?(?:reset|restored)"
        ),
        touches=(
            r"(?:other|another) (?:tests?|specs?)|isolat\w+|reset(?:s|ting)?|clean(?:ed|ing|s)? ?up"
            r"|tear ?down|globals?|singleton|left ?overs?|shared|state|reus(?:e|ed|ing)"
            r"|cach(?:e|es|ed|ing)|fixtures?|monkey.?patch\w*|stale|side.effects?"
        ),
        mends=(
            r"(?:reset|restor|clear|clean|delet)\w* (?:\S+ ){0,6}(?:in (?:the )?`?tear.?down"
            r"|(?:after|before|between) (?:\w+ ){0,2}(?:tests?|specs?))"
            r"|(?:to|by|not) (?:reset|restor)\w*"
        ),
    ),
    "resource leak": Wording(
        states=(
            r"(?:memory|resource|thread|goroutine|connection|socket|fd|descriptor|handle) leak\w*"
            r"|leak(?:s|ed|ing)? (?:an? |the )?(?:memory|resources?|threads?|goroutines?"
            r"|connections?|sockets?|files?|process\w*|handles?)|too many open files"
            r"|(?:not|never|\w+n't) (?:being |properly |always )*(?:closed|released?|freed?"
            r"|disposed?|closing|releasing"
            r"|close (?:\w+ ){0,2}(?:files?|streams?|connections?|sockets?|clients?|handles?))"
        ),
        suggests=(
            r"leak(?:s|ed|ing|y|age)?|out of memory|oom\w*|unclosed|(?:left|still) (?:open|running)"
            r"|exhaust(?:s|ed|ion|ing)|lingering|dangling|outofmemory\w*|emfile|zombies?"
            r"|orphan(?:ed)? process\w*|(?:memory|heap) (?:usage|pressure|limit|space)|lsan"
        ),
        touches=(
            r"memory|garbage.collect\w+|gc|resources?|descriptors?|heap|ram|alloc\w+"
            r"|(?:buffer|stack) overflows?|seg(?:mentation )?faults?|use.after.free"
            r"|clos(?:e|ed|ing)|shut ?down"
        ),
        logs=r"outofmemoryerror|too many open files|leaksanitizer|leaked|cannot allocate memory",
    ),
    "network": Wording(
        states=(
            r"network(?:ing)? (?:issue|problem|error|failure|glitch|hiccup|flak|connect|latenc"
            r"|outage|access|condition|call|request)\w*"
            r"|(?:flaky|unreliable|unstable|slow|bad) (?:network|internet|connection)"
            r"|(?:address|port)s? (?:is |was |are )?(?:already )?(?:in use|taken|bound)"
            r"|port (?:conflict|collision|clash)\w*|free.port|bind ?exception"
            r"|fail\w* (?:when |while )?downloading"
            r"|(?:hard.?coded|fixed|same|free|ephemeral|random|unused) ports?|eaddrinuse"
            r"|downloads? (?:\S+ ){0,3}(?:times? out|timed out|fails?|failed)"
            r"|(?:external|remote|third.party) (?:service|server|site|host|api|resource|url)s?"
        ),
        suggests=(
            r"dns|internet|connectivity|rate.limit\w*"
            r"|connection (?:was )?(?:refused|reset|closed|lost|error|issue|problem|failure)s?"
            r"|econn\w+|packet loss|unreachable|(?:server|site|mirror) (?:is|was) down"
            r"|name resolution|unknownhost\w*|broken pipe|etimedout|firewall"
            r"|(?:fail\w*|unable) to (?:bind|connect|download|resolve host)|bad gateway"
        ),
        touches=(
            r"network\w*|ports?|sockets?|connect(?:s|ed|ing|ions?)?|download\w*|https?|tcp|udp"
            r"|ipv[46]|packets?|proxy|localhost|50[234]|disconnect\w*|tls|ssl|handshakes?|rtt"
            r"|latency|endpoints?|redirect\w*|servers?|requests?"
        ),
        logs=(
            r"bindexception|(?:address already|port) in use|eaddrinuse|unknownhostexception"
            r"|could not resolve host|failure in name resolution|failed to download"
        ),
    ),
    "time": Wording(
        states=(
            r"time.?zones?|daylight.saving\w*|midnight|leap (?:year|second|day)s?"
            r"|(?:system|wall).?(?:clock|time)|time of (?:the )?day"
            r"|(?:clock|timer|timestamp|time|\w*second) (?:skew|drift|resolution|granularity"
            r"|precision)|same (?:(?:milli|micro|nano)?second|timestamp)"
            r"|(?:second|minute|hour|day|month) boundary|current (?:time|date)"
            r"|time.(?:dependent|based|sensitive)"
        ),
        suggests=(
            r"clocks?|dst|utc|nano ?time|mock.?time"
            r"|(?:time|date|datetime)\.(?:now|time)|(?:previous|next|last) day"
            r"|day of (?:the )?(?:month|week)|freez\w+ (?:the )?time|monotonic"
            r"|end of (?:the )?month|currenttimemillis|mtime|new year|weekends?|gmt"
        ),
        touches=(
            r"dates?|timestamps?|(?:local)?date.?times?|expir\w+|(?:milli|micro|nano)seconds?"
            r"|timers?|elapsed|hours?|durations?|today|yesterday"
        ),
        mends=r"(?:stub|mock|freez|fak)\w* (?:the )?`?(?:time|clock|date)|time\.stub|travel_to",
    ),
    "I/O": Wording(
        states=(
            r"(?:disk|device) (?:is |was )?full|no space left|(?:out of|enough) (?:disk )?space"
            r"|(?:slow|disk|file) i/?o|slow disks?"
            r"|(?:not|\w+n't) (?:been |yet |fully )*(?:flushed|written to disk)"
            r"|file (?:is |was )?(?:still )?(?:locked|in use)"
            r"|same (?:temp\w* |tmp )?(?:file|directory|folder)"
        ),
        suggests=(
            r"file.?system|i/o|fsync|disk.space|(?:temp|tmp|temporary) (?:files?|dir\w*|folders?)"
            r"|file lock\w*"
        ),
        touches=r"disks?|flush\w*|permissions?",
        logs=r"no space left on device|not enough space|being used by another process",
    ),
    "randomness": Wording(
        states=(
            r"random(?:ly)?.(?:generat\w+|chosen|picked|selected|numbers?|inputs?|data|values?"
            r"|seeds?|strings?|init\w*|sampl\w+|matri\w+|weights)"
            r"|(?:unlucky|bad|certain|some|specific|particular) seeds?|unseeded|randomness"
            r"|probabilistic\w*|stochastic\w*"
        ),
        suggests=(
            r"seed(?:s|ed|ing)?|p?rng|rand|randomi[sz]\w+|unlucky|statistical\w*|faker"
            r"|(?:math|np|numpy)\.random|by (?:pure )?chance|monte carlo|property.based"
        ),
        touches=r"probability|collisions?|collide\w*|chance|shuffl\w+|sampling|entropy|uuids?",
        mends=r"(?:pin|fix|set)\w* (?:the |a )?(?:random |rng )?seed|seed the \w+",
    ),
    "floating point": Wording(
        states=(
            r"floating.?point|round(?:ing|.off) (?:error|issue|difference|problem)s?"
            r"|numeric(?:al|ally)? (?:\w*stab|error|precision|issue|diff|accura)\w*"
            r"|(?:float|double|single|half) (?:precision|comparison|equality)"
            r"|precision (?:loss|error|issue|problem)s?|los\w+ (?:of )?precision"
        ),
        suggests=(r"rounding|floats?|underflow\w*|nans?|ulps?|decimal places"),
        touches=(
            r"precision|float(?:16|32|64)|fp(?:16|32)|dtypes?|doubles|decimals?|numerical\w*"
            r"|rounded|epsilon"
        ),
    ),
    "unordered collections": Wording(
        states=(
            r"(?:iteration|key|dict\w*|map|set|hash|field|row|result|element)s? order\w*|unordered"
            r"|unsorted"
            rf"|order\w* {_FEW}(?:is |are )?(?:not |\w+n't |un|non.?)(?:be )?(?:guaranteed"
            rf"|determin\w+"
            r"|stable|defined|preserved|fixed)"
            r"|(?:non.?deterministic|undefined|unspecified|arbitrary|unpredictable) "
            r"(?:\w+ )?order\w*|nondex|(?:map|set|dict\w*) iteration"
            rf"|(?:guarantee|assum|rel[yi]|ignor)\w* {_FEW}order(?:ing)?"
            r"|order.(?:independent|(?:in)?sensitive|agnostic)"
            r"|order\w* (?:\w+ ){0,2}(?:random|arbitrary|var(?:y|ies)|differs?)"
        ),
        suggests=(
            r"hash.?(?:map|set)s?|non.?deterministic (?:query|result|record)s?"
            r"|(?:different|same|any|wrong|specific|random|expected|particular|certain) order"
            r"|getdeclared(?:fields|methods)|pythonhashseed|hash randomi[sz]ation|listdir|readdir"
            r"|insertion order|(?:not|\w+n't) sorted"
        ),
        touches=r"order(?:ed|ing)|(?:the|of) order|sort(?:s|ed|ing)?|dictionar(?:y|ies)",
        mends=(
            r"sort(?:ing)? (?:the|them|before|results?|output|by)|order by|linkedhash(?:map|set)"
            r"|tree(?:map|set)"
        ),
    ),
    "too narrow a range": Wording(
        states=(
            r"too (?:strict|tight|narrow|restrictive|precise|stringent)"
            r"|(?:tolerance|threshold|[ar]tol|bound|margin|range)s? (?:is|are|was|were) "
            r"(?:\w+ )?too|over(?:ly)?.?(?:strict|tight|specific|precise|specified)"
        ),
        suggests=(
            r"tolerances?|[ar]tol|leeway|lenient|margin of error"
            r"|(?:outside|out of) (?:of )?(?:the )?(?:expected |allowed )range"
        ),
        touches=(r"thresholds?|margins?|relax\w*|loosen\w*|slightly"),
        mends=(
            rf"(?:relax|loosen|widen|increas|rais|bump|lower)\w* {_FEW}(?:tolerances?|thresholds?"
            r"|[ar]tol|bounds?|margins?|range)"
        ),
    ),
    "timeout": Wording(
        states=(
            rf"{_TIME_LIMIT} (?:\S+ ){{0,5}}(?:too (?:short|low|small|tight|aggressive)"
            rf"|not (?:long )?enough)|exceed\w* {_FEW}{_TIME_LIMIT}"
            rf"|(?:short|low|tight|aggressive) {_TIME_LIMIT}"
        ),
        suggests=(
            r"(?:takes?|taking|took) (?:\w+ )?(?:too long|longer|more than)|too slow|time limit"
            r"|more time|longer than (?:expected|usual|the)|long.running|runs? out of time"
        ),
        touches=(r"time ?outs?|tim(?:ed|es|ing) out|slow(?:er|ly|ness)?"),
        mends=(
            rf"(?:increas|rais|bump|extend|doubl|prolong|enlarg)\w* (?:\S+ ){{0,3}}`?{_TIME_LIMIT}"
            rf"|(?:longer|higher|larger|bigger) {_TIME_LIMIT}"
            rf"|{_TIME_LIMIT} (?:longer|from \d\S* (?:\w+ )?to \d\S*)"
        ),
    ),
    "environment": Wording(
        states=(
            rf"only {_FEW}(?:on|in|with|under) {_PLATFORM}|{_PLATFORM}.(?:only|specific)"
            rf"|specific to {_PLATFORM}"
            r"|(?:platform|os|environment|machine|hardware|browser).(?:specific|dependen\w+)"
            r"|(?:infra\w*|environment\w*|hardware) (?:issue|problem|failure)s?"
            r"|(?:compiler|kernel|driver|jvm|jdk) bug|noisy neighbou?rs?"
        ),
        suggests=(
            r"locale|environment variables?|(?:heavy|high|under) (?:cpu |system )?load"
            r"|(?:some|certain|other|different) (?:platforms|machines|systems|environments)"
            r"|operating systems?|line endings?|crlf|path separators?|case.(?:in)?sensitive file\w*"
            r"|(?:big|little).endian|endianness|default (?:encoding|charset)|as root|root user"
            r"|(?:newer|older|different) (?:versions?|kernels?|compilers?)"
            r"|(?:number of|fewer) (?:cpus|cores)|enough resources"
            r"|(?:overloaded|slow|busy|underpowered) (?:ci|machines?|hosts?|runners?|workers?"
            r"|agents?|vms?)"
        ),
        touches=(
            rf"{_PLATFORM}|platforms?|environments?|infrastructure|hardware|kernel|browsers?|docker"
            r"|architectures?|versions?|(?:up|down)grad\w+|dependenc(?:y|ies)|compilers?|gcc|clang"
        ),
    ),
}
