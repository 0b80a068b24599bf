"""Tell what kind of remedy a fix is, so that workarounds can be compared with real fixes."""

from __future__ import annotations

import re

from flakymine.extract.patterns import PatternSet, compiled, loosened

REAL_FIX = "real fix"
REMEDIES = (REAL_FIX, "timeout", "tolerance", "seed", "retry", "skip")

# A description says what it does at its start.
_MAX_PROSE = 3000
_GAP = r"(?:[^\s.;]+(?:\.\w+)* ){0,5}?"
_MORE = (
    r"(?:increas|rais|bump|extend|doubl|tripl|lengthen|relax|loosen|widen|adjust|tun|scal)"
    r"(?:e|es|ed|s|ing)?"
)
_TIME = r"\S{0,40}(?:time[ -]?outs?|deadlines?|time limits?|wait(?:ing)? times?|sleeps?|delays?)\b"
_MARGIN = (
    r"\S{0,40}(?:toleranc|\b[ar]tol\b|\btol\b|threshold|epsilon|\beps\b|margin|\bdelta\b"
    r"|\bbounds?\b(?! check)|slack\b|leeway)"
)
_SKIP = r"(?:skip|disabl|ignor|mut|quarantin|sickbay|xfail)(?:e|s|es|ed|ing|ping|ped)?"
_FOR_NOW = r"(?:for now|until|temporarily|while we|to unblock)\b"
_PATTERNS = {
    "skip": (
        r"(?:^\W{0,4}|[:\].] |\b(?:temporarily|just|simply|so|we|i'm|let's|by|this|pr|patch|change)"
        rf" |for now,? ){_SKIP} "
        r"(?:(?:the|a|some|this|these|that) )?(?:(?:flak\w+|unstable|failing|whole) )*"
        r"(?:flak\w+|\S{0,200}(?:test|spec\b)\S{0,200})"
        r"(?=\W*$|[,.;:]| (?:on|in|for|until|while|as|since|because|due|to|that|which|when|under"
        r"|temporarily|again|so|and|tests?|cases?)\b| \()"
        rf"|\b{_SKIP} (?:it|them) (?:on \w+ )?{_FOR_NOW}|#\d+ by {_SKIP} it\b"
        rf"|\btests? (?:is|are) (?:temporarily {_SKIP}|(?:now )?{_SKIP} {_FOR_NOW})"
        r"|\badd(?:s|ed|ing)? (?:an? |the )?`?(?:@(?:ignore|disabled|skip)|#\[ignore|t\.skip)"
        rf"|\bmark\w* {_GAP}as (?:skipped|ignored|xfail)"
    ),
    "timeout": (
        rf"\b{_MORE} {_GAP}{_TIME}|\b(?:longer|larger|higher|bigger|more generous) {_GAP}{_TIME}"
        rf"|\b(?:wait|sleep)\w* (?:a (?:bit|little) )?longer|\b(?:give|allow)\w* {_GAP}more time\b"
        r"|\btime[ -]?out (?:bump|increase|(?:is|was) (?:increased|raised))"
        rf"|\b(?:chang|set|updat)\w* {_GAP}\S{{0,40}}time[ -]?outs? {_GAP}to \d"
        r"|\btime[ -]?outs? (?:is|was|are) (?:\w+ )?too (?:short|low|small|tight)"
    ),
    "tolerance": (
        rf"\b(?:{_MORE}|lower\w*|reduc\w+|larger|higher|wider|looser|add\w*) {_GAP}{_MARGIN}"
        rf"|\b(?:relax|loosen|weaken)\w* {_GAP}(?:assert|check|comparison|condition|expectation)"
        r"|\b(?:less strict|more (?:lenient|tolerant))\b"
        r"|\bus(?:e|es|ing) \S{0,30}(?:almost_?equal|allclose|approx)"
        rf"|\b(?:chang|set|updat)\w* {_GAP}(?:tolerance|[ar]tol) {_GAP}to \d"
        r"|\ballow\w* (?:for )?(?:an? |some )?(?:small |slight )?(?:difference|deviation|variance)"
    ),
    "seed": (
        r"\b(?:pin\w*|set(?:s|ting)?|fix(?:es|ing)?|hard-?cod\w+|freez\w+|add\w*) "
        r"(?:(?:the|a|an|random|rng|numpy|fixed) ){0,3}seeds?\b"
        r"|\b(?:fixed|constant|deterministic|static|specific) (?:random |rng )?seeds?\b"
        r"|\bseed(?:s|ing)? the (?:rng|random|generator)|\b(?:us|add|call)\w* `?[\w.]{0,40}seed\(\d"
    ),
    "retry": (
        rf"\b(?:add\w*|{_MORE}|us(?:e|es|ing)|enabl\w+|with|more) (?:\w+ ){{0,3}}?"
        r"[@`]*(?:retr(?:y|ies)|reruns)\b"
        r"|(?:^|[:\]] |\bby |\bto |\band )(?:retry(?:ing)?|retries) (?!logic|test\b)\w"
        rf"|\bmark\w* {_GAP}[@`]*flaky\b(?! test)|@(?:pytest\.mark\.)?flaky\b|@retry"
        r"|@repeatedif|\bflaky (?:decorator|marker)|\bin a retry\b"
        rf"|\bre-?run\w* {_GAP}(?:on|after|upon) (?:a )?failure"
    ),
}
_KINDS = tuple(_PATTERNS)
# One pass rules out most of the patterns, which Python is slow to search for.
_MAY_APPLY = PatternSet(*(f"(?m){loosened(pattern)}" for pattern in _PATTERNS.values()))
_REJECTED = re.compile(
    r"\b(?:not|no|never|without|instead of|rather than|remov\w+|drop\w*|revert\w*|get rid of|tried"
    r"|could|alternative\w*|previous\w*|avoid|replac\w+)\b[^.;,:\n]*$|n't\b[^.;,:\n]*$"
    r"|\brepro\w*[^.;\n]*$"
)
# A description that tells of such work does more than skip.
_MENDS = re.compile(
    r"(?:^\W{0,4}|[.,;:] |\b(?:and|also|now|this|pr|patch|we|by) )"
    r"(?:a?wait|poll|us|replac|clos(?=\w* the)|ensur|mak|mov|switch|sort|mock|reset|clean|lock"
    r"|synchroni[sz]|rewrit|re-?enabl|un-?skip|avoid|handl|remov|chang(?=\w* the)|initiali[sz])"
    r"(?:e|es|s|ed|ing)? |\b(?:also|additionally)\b|\bfix\w* (?:the |a )?(?:race|leak|deadlock)",
    re.MULTILINE,
)
_IN_VAIN = re.compile(
    r"[^.;\n]{0,60}(?:(?:n't|not) (?:help|work|fix|enough|solve)|only (?:hid|mask))"
)


def find_remedy(title: str, prose: str) -> str:
    """The kind of a change that is known to be a fix: one of `REMEDIES`.

    The title decides, then the first remedy that the description applies and does not reject. A
    description's skip counts only if it tells of nothing else. A change that names no workaround
    counts as a real fix.
    """
    title, prose = title[:_MAX_PROSE].lower(), prose[:_MAX_PROSE].lower()
    for text in (title, prose):
        applied = [
            (remedy == "skip" and text is prose, match.start(), remedy)
            for remedy in (_KINDS[at] for at in _MAY_APPLY.search(text))
            for match in compiled(f"(?m){_PATTERNS[remedy]}").finditer(text)
            if not _is_rejected(text, match)
        ]
        if applied:
            only_skips, _, remedy = min(applied)
            return REAL_FIX if only_skips and _MENDS.search(f"{title}\n{prose}") else remedy
    return REAL_FIX


def _is_rejected(text: str, match: re.Match[str]) -> bool:
    before = text[max(0, match.start() - 40) : match.start()]
    if match[0].startswith((":", "]", ".", "by ", "and ")):
        before = ""
    return bool(_REJECTED.search(before) or _IN_VAIN.match(text, match.end()))
