"""What a plain keyword search would answer, to set beside the real scores."""

from __future__ import annotations

import re

from flakymine.learning.evaluation.judgements import Answer

KEYWORDS, ALWAYS_FIXED = BASELINES = ("keywords", "always fixed")

_FLAKY = re.compile(r"flak|intermittent")
_RERUN = re.compile(r"re-?(?:run|ran|trigger|test|start|try)")
_SKIP = re.compile(r"skip|disabl")
_UNSKIP = re.compile(r"re-?enabl|un-?skip")
_CAUSE_WORDS = {
    "test order": r"order.dependen|test order|pollut",
    "unordered collections": r"order|sort",
    "concurrency": r"\brac(?:e|y)|deadlock|concurren|thread",
    "async wait": r"wait|sleep|async",
    "timeout": r"time.?out|timed out",
    "resource leak": r"leak|memory",
    "network": r"network|connect|socket|\bport|dns",
    "floating point": r"float|precision|rounding",
    "too narrow a range": r"toleran|threshold|range",
    "randomness": r"random|seed",
    "time": r"clock|time.?zone|\bdate|timestamp",
    "I/O": r"\bdisk|\bfile",
    "environment": r"windows|linux|macos|platform|environment",
}


def keyword_answer(title: str | None, body: str, action: str, thread_kind: str | None) -> Answer:
    """The labels that keywords and the kind of act give. Keywords name no tests."""
    landed = action in ("merged", "committed")
    text = (f"{title or ''}\n{body}" if landed or action == "opened" else body).lower()
    flaky, skips, unskips = _FLAKY.search(text), _SKIP.search(text), _UNSKIP.search(text)
    proposes = action == "opened" and thread_kind == "pull"
    matches = {
        "flaky_report": not landed and not proposes and flaky,
        "ci_retrigger": not landed and _RERUN.search(text),
        "fix_proposed": proposes and not skips and flaky,
        "fix_merged": landed and not skips and not unskips and flaky,
        "test_disabled": landed and flaky and not unskips and skips,
        "test_reenabled": landed and unskips,
    }
    return Answer({label: (KEYWORDS, match[0]) for label, match in matches.items() if match}, None)


def keyword_cause(text: str) -> str | None:
    """The first cause whose keyword the text holds."""
    lowered = text.lower()
    return next((cause for cause, words in _CAUSE_WORDS.items() if re.search(words, lowered)), None)
