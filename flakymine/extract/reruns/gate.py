"""A quick test that spares most messages the search for a re-run."""

from __future__ import annotations

import re2

_CUES = (
    r"\bre[- ]?(?:r?un|ran|trig|test|tr[yi]|start|kick|launch|queu|check|verif|spin)",
    r"\bre-?(?:submi|upload|attach|post|push|schedul|execut|buil[dt]|open)|\bresum|\breset",
    r"\bre-?(?:enqueu|initiat|issu|pla[yi]|peat|fresh|d[oi]|add|appl|approv)[^.\n]{0,60}"
    r"(?:\b(?:ci|jenkins|travis|jobs?|checks?|builds?|pipelines?|workflows?|queue|label)\b|-run)",
    r"\bre-?enqueu|\bprod(?:ded|ding)?\b|\bbump(?:ed|ing)? (?:the )?ci\b",
    r"the dice|\bwake up|\bforc\w+ a re",
    r"back (?:in|on|to|into) the (?:\w+ )?queue|going again",
    r"\b(?:attempt|take|round) (?:[2-9]|two|three)\b",
    r"\b(?:ci|jenkins|travis|cirrus|appveyor|buildkite|jobs?|checks|pipeline|workflows?|legs?"
    r"|shards?|through|wheel|lever) (?:again|anew|afresh|to go again|a second|once more|one more"
    r"|another|an? (?:shove|push|bump|whirl|shake|jolt|boot))",
    r"the (?:\w+ )?button|cycl\w+ th\w+ pr\b",
    r"trigger|\b(?:kick|pok|nudg|bounc)(?:e|ed|ing)?\b|(?:empty|no-?op|dummy|blank)[- ]commit",
    r"\b(?:r[ua]n|start|queu|launch|tr[yi]|submit|schedul|sen[dt])[^.\n]*\b"
    r"(?:again|over\b|more time|once more|(?:second|third) time)",
    r"\b(?:another|one more|new|fresh|second|third|2nd|3rd) (?:\S+ ){0,2}"
    r"(?:run|build|job|go|try|spin|round|shot|attempt)\b",
    r"\b(?:push|rebas|amend|same patch|toggl|cycl|touch|merg(?:ed|ing) )[^\n]*"
    r"\b(?:to|for|so) [^\n]*"
    r"\b(?:ci|qa|jenkins|travis|cirrus|appveyor|checks|pre-?commit|build|actions)\b",
    r"(?m)^\s*(?:[/!]\w|run |bors\b|bump |@?jenkins|(?:\w+ )?ci:? +<?http)|test +this|buildkite",
    r"\[test\]|jenkins[,:]? run|重[新跑]|再跑|再実行",
    r"(?:clos\w*|open\w*)(?:/|-| and | & )(?:open|clos)|\bre-?do\b|\bit back\b"
    r"|another (?:swing|crack)|with feeling",
    r"\b(?:whitespace|trivial|dummy|no-?op) (?:change|push)|\bfresh ci\b|off again",
    r"(?:bot|machine|[-_]ci|jenkins|builder)(?:\[bot\])?[,:]? +(?:run|test|please|pls|plz|smoke"
    r"|clean)",
    r"crossbow|successfully started|build (?:#\d+ has |was )?started",
)
# A set answers in one pass and skips the cost of building a match.
_GATE = re2.Set.SearchSet()
_GATE.Add("|".join(f"(?:{cue})" for cue in _CUES))
_GATE.Compile()


def has_cue(lowered_text: str) -> bool:
    """Whether the text has a word without which no built-in rule finds a re-run."""
    return bool(_GATE.Match(lowered_text.encode(errors="replace")))
