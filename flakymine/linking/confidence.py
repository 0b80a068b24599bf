"""How likely an incident is to be a real flake, and on what evidence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from flakymine.labelling import Aim, Finding, Reason
from flakymine.linking.episodes import Episode
from flakymine.linking.threads import Thread

# A second thread mostly repeats the first one's belief, so it counts for only so much.
_WEIGHT_OF_SECOND = 0.5
# Whoever re-runs a build may cite any bug, or a steady breakage.
_ONE_BLAME = 0.7
# Only the user's word is certain.
_SUREST = 0.99

_OF_CHANGE: dict[Aim, str] = {
    "report": "a change that investigates a flaky test",
    "fix": "a change that fixes a flaky test",
    "skip": "a change that skips a flaky test",
    "unskip": "a change that turns a flaky test back on",
}


class Evidence(NamedTuple):
    confidence: float
    basis: str


def weigh(episode: Episode) -> Evidence:
    """The strongest evidence, a little surer if another thread has some of its own.

    A fix, a backport or a duplicate that is one only through a link adds nothing.
    """
    best: dict[Thread, Evidence] = {}
    for thread, evidence in _own_evidence(episode):
        best[thread] = max(evidence, best.get(thread, evidence))
    if not best:
        found = (step.finding for step in episode.steps if step.finding and not step.is_rerun)
        surest = max((finding.confidence for finding in found), default=_ONE_BLAME)
        return Evidence(min(surest, _SUREST), "a link to a flaky test's thread")
    first, *others = sorted(best.values(), reverse=True)
    if not others or first.confidence == 1:
        return first
    doubt = (1 - first.confidence) * (1 - _WEIGHT_OF_SECOND * others[0].confidence)
    return Evidence(round(min(1 - doubt, max(_SUREST, first.confidence)), 3), first.basis)


def _own_evidence(episode: Episode) -> Iterator[tuple[Thread, Evidence]]:
    for thread in dict.fromkeys(step.thread for step in episode.steps if step.tied_by == "thread"):
        # A backport copies its original's words.
        for aim, reason in thread.evidence.items():
            is_copy = thread.is_backport and thread is not episode.steps[0].thread
            if not is_copy:
                yield thread, _evidence(reason, _basis(thread, aim, reason))
    for step in episode.steps:
        if step.tied_by == "thread" or step.finding is None:
            continue
        if step.is_blame:
            yield step.thread, Evidence(_ONE_BLAME, "CI failures that were put down to it")
        elif step.finding.label == "flaky_report" and step.finding.rule != "cites_report":
            yield step.thread, _evidence(step.finding, "a remark in passing")


def _evidence(reason: Reason | Finding, basis: str) -> Evidence:
    return Evidence(reason.confidence, "your own label" if reason.confidence == 1 else basis)


def _basis(thread: Thread, aim: Aim, reason: Reason) -> str:
    if reason.rule == "diff.skip_marker":
        return "a skip marker that was put down to flakiness"
    if reason.rule == "tracker_label":
        return "the maintainers' label"
    if thread.is_change:
        return _OF_CHANGE[aim]
    if thread.title.flaky:
        return "a report whose title calls it flaky"
    return "a report of a failure that comes and goes"
