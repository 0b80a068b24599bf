"""The one gate: a cheap test of which texts are worth reading."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from flakymine.extract.patterns import PatternSet

SEARCH_WORDS = (
    *("flaky", "flakey", "flake", "flakes", "flakiness", "deflake", "intermittent"),
    *("intermittently", "sporadic", "sporadically", "spurious", "unstable", "nondeterministic"),
    *("racy", "quarantine", "occasionally", "randomly", "sometimes fails", "fails sometimes"),
    *("random failure", "test failure", "unrelated failure"),
)
"""The gate's words as a tracker's own search takes them, the most telling first."""

_FLAKY_WORDS = (
    r"fla[c]?k[eyi]|falky|interm[ie]n?t|sporadi|spurious|heisenbug|[ui]nstab[il]|non-?determin"
    r"|not determin|unreliab|unpredictable|\brace?y\b|flapp|\bfluke|hiccup|quarantin|sickbay"
    r"|temperamental|wobbl|finicky|wonky|heisentest|gremlins|cosmic ray|(?:load|timing).sensitive"
)
_IDIOMS = (
    r"on.and.off|off.and.on|now and (?:then|again)|once in a (?:while|blue)|every so often"
    r"|coin.?(?:toss|flip)|unlucky|(?:by|of|to) luck|feels like it|run.to.run|comes and goes"
    r"|(?:at|seems|looks|happens) random|hit.(?:or|and).miss|(?:act|play)ing up|strikes again"
    r"|good days|lottery|roulette|% of (?:the )?(?:runs|builds)|cursed|haunted|its race"
    r"|same (?:commit|sha) (?:is|was|pass)"
    r"|not (?:very )?(?:stable|reliable)|keeps? (?:needing|having to)|flip.?flop|of its own"
    r"|up its mind|bad (?:day|luck)|being (?:ci\b|weird|silly)|misbehav"
    r"|test\w*.? again|(?:ci|travis|jenkins|network|infra) (?:glitch|blip|noise)"
    r"|(?:slow|busy|loaded) (?:ci|runners?|agents?)|depend(?:s|ing) on (?:the order|what ran)"
    r"|(?:most|some|half|\d%) of the time"
)
_OTHER_LANGUAGES = (
    r"不稳定|不穩定|不安定|偶发|偶现|随机失败|概率|偶尔|有时|间歇|たまに|間欠|간헐|естабильн"
    r"|ногда пада|時々|флак"
    r"|ustabil|inestable|instável|s ve[zc]es|a veces|de vez e|ab und zu|ерез раз|atoirement"
    r"|aleatoria|choue (?:parfois|al)|gt (?:manchmal|gelegentlich)"
)
_FAILURE = (
    r"fail|\bred\b|time[sd]?.?out|timing out|\bhang(?:s|ing)?\b|\bhung\b|crash|stuck|segfault"
    r"|\brac(?:e|ing)"
)
# These are too common to count with any but the plainest words of chance.
_MISHAP = (
    r"error|exception|\bbr(?:oke|eak)|\bdie[sd]\b|panic|deadlock|killed|(?:fell|falls?) over"
    r"|bl[eo]ws? up"
)
_TESTS = (
    r"test|[_.]spec\b|\bspecs?\b|suite|\bci\b|\bjobs?\b|\bbuild|travis|jenkins|hudson|appveyor"
    r"|cirrus"
    r"|nightly|\bbots?\b|\bqa\b|e2e|rspec|junit|cypress|playwright|jest|merge queue|pre-?commit"
)
_CHANCE = (
    r"sometimes|some times|oc+as+ional|random|half (?:of )?the time|(?:once|twice|times)."
    r"(?:a|per).(?:day|week)"
    r"|(?:second|third|next) (?:time|try|attempt|run|go\b)|n.t always|some of the time"
    r"|(?:tries|attempts) |time to time|transient|\brare|frequent|determinis|\boften|periodic"
)
_EXCUSE = (
    r"unrelat|related|relevant|unconnect|no connection|to do with|see how|\bknown|induced"
    r"|(?:not|n.t) (?:be )?(?:caused|from|due|introduced|touch|my|mine|you)|to be caused"
    r"|blip|glitch|bogus|coincidental|notorious|false alarm|orthogonal|noise|the usual"
)
_HINT = (
    r"\bonce\b|\bevery|again|depend|order|seed|\d (?:in|of|out) |\d%|\d/\d|pass|green|local"
    r"|retr[yi]"
    r"|re-?r[au]n|(?:ran|runs?) (?:before|after)| runs|times|half |most |under (?:load|stress)"
    r"|no reason|away|the odd|fraction|-in-|slow|timing|\bsome |weird|strange|differ|usual|repro"
)
_OUTCOME = (
    r"\bgreen\b|\bpassed\b|fell over|\bdies\b|went away|cleared|(?:second|third|next) (?:run|time"
    r"|try)"
    r"|\bthat (?:test|spec|job) (?:is|has)|noise|glitch|transient|notorious|bit us|had a moment"
    r"|those days|^\W*unrelated\W*$|temporary|iffy|bitten|not you|its thing|happens"
)
_TOGGLE = (
    r"skip|(?:dis|en)abl|ignor|mut(?:e|ing)|exclud|xfail|fixme|activeissue|awaitsfix|activat|\bturn"
    r"|\bmark|stop run|\bomit|\bxit|restor|reinstat|bypass|\bback\b|revert"
)
_KINDS = {
    "flakiness": f"{_FLAKY_WORDS}|{_IDIOMS}|{_OTHER_LANGUAGES}",
    "failure": _FAILURE,
    "mishap": _MISHAP,
    "tests": _TESTS,
    "chance": _CHANCE,
    "excuse": _EXCUSE,
    "hint": _HINT,
    "outcome": _OUTCOME,
}
_NAMES = tuple(_KINDS)
_IN_TEXT = PatternSet(*_KINDS.values())
_IN_TITLE = PatternSet(
    f"{_KINDS['flakiness']}|{_CHANCE}|{_FAILURE}|{_TESTS}|{_TOGGLE}|stabil|robust|reliab|determin"
    r"|\.py\b|[a-z]_[a-z]|[a-z]{4}it\b"
)
_ONE_LINE_CHARS = 150
_FEW_LINES_CHARS = 300


def _kinds(text: str) -> set[str]:
    return {_NAMES[at] for at in _IN_TEXT.search(text.lower())}


def may_tell(text: str, *, of_ci: bool) -> bool:
    """Whether a text may tell of a flake. It is `of_ci` if a failure there is likely a test's."""
    kinds = _kinds(text)
    if not kinds:
        return False
    if "flakiness" in kinds:
        return True
    on_tests = of_ci or "tests" in kinds
    has_failed = "failure" in kinds or "mishap" in kinds
    if of_ci and ("outcome" in kinds or ("failure" in kinds and len(text) <= _ONE_LINE_CHARS)):
        return True
    if "chance" in kinds and ("tests" in kinds or "outcome" in kinds or (has_failed and of_ci)):
        return True
    if "excuse" in kinds and ("failure" in kinds or "tests" in kinds or (has_failed and of_ci)):
        return True
    return "failure" in kinds and on_tests and "hint" in kinds


def tells(prose: str, sentences: Iterable[str], *, of_ci: bool) -> bool:
    """As `may_tell`, of an author's own lines. In many lines, the words must share a sentence."""
    if len(prose) <= _FEW_LINES_CHARS:
        return may_tell(prose, of_ci=of_ci)
    return any(may_tell(sentence, of_ci=False) for sentence in sentences)


@lru_cache(maxsize=1024)
def may_be_suggestive(title: str) -> bool:
    """Whether a title has any word that could make its thread one about a flaky test."""
    return bool(_IN_TITLE.search(title.lower()))
