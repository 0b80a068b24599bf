"""A label together with the reason for it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from flakymine.core.records import Label

Aim = Literal["report", "fix", "skip", "unskip"]
"""What a thread is for, where it is about a flaky test."""

PROPOSED: dict[Aim, Label] = {
    "report": "flaky_report",
    "fix": "fix_proposed",
    "skip": "flaky_report",
}
LANDED: dict[Aim, Label] = {
    "fix": "fix_merged",
    "skip": "test_disabled",
    "unskip": "test_reenabled",
}


class Finding(NamedTuple):
    """A label, the rule that gave it, the words that the rule matched and its confidence."""

    label: Label
    rule: str
    evidence: str
    confidence: float


class Reason(NamedTuple):
    """Why something is believed, and how likely it is. Only the user's word has confidence 1."""

    rule: str
    evidence: str
    confidence: float

    def gives(self, label: Label) -> Finding:
        return Finding(label, *self)
