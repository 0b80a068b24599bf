"""How likely an incident is to be a real flake, and on what evidence."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from flakymine.labelling import Aim, Reason
from flakymine.labelling.scores import SUREST
from flakymine.linking.episodes import Episode
from flakymine.linking.threads import Thread

# A second thread mostly repeats the first one's belief, so it counts for only so much.
_WEIGHT_OF_SECOND = 0.25
# A remark may be right that some failure is a flake, and yet not mean the test that it names.
REMARK_MEANS_TEST = 0.85
# Whoever re-runs a build may cite any bug, or a steady breakage.
_ONE_BLAME = 0.7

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

    A thread on the flake knows better than a remark. A fix, a backport or a duplicate that is one
    only through a link adds nothing.
    """
    own, remarks = dict(_of_threads(episode)), dict(sorted(_of_remarks(episode), key=itemgetter(1)))
    found = sorted((remarks | own).values(), reverse=True)
    if not found:
        labels = (step.finding for step in episode.steps if step.finding and not step.is_rerun)
        surest = max((finding.confidence for finding in labels), default=_ONE_BLAME)
        return Evidence(min(surest, SUREST), "a link to a flaky test's thread")
    if found[0].confidence == 1:
        return Evidence(1.0, "your own label")
    first = max(own.values(), default=found[0])
    found.remove(first)
    doubt = (1 - first.confidence) * (1 - _WEIGHT_OF_SECOND * found[0].confidence if found else 1)
    return Evidence(round(min(1 - doubt, SUREST), 3), first.basis)


def _of_threads(episode: Episode) -> Iterator[tuple[Thread, Evidence]]:
    for thread in dict.fromkeys(step.thread for step in episode.steps if step.tied_by == "thread"):
        # A backport copies its original's words.
        is_copy = thread.is_backport and thread is not episode.steps[0].thread
        if thread.evidence and not is_copy:
            aim, reason = max(thread.evidence.items(), key=lambda item: item[1].confidence)
            yield thread, Evidence(reason.confidence, _basis(thread, aim, reason))


def _of_remarks(episode: Episode) -> Iterator[tuple[Thread, Evidence]]:
    for step in episode.steps:
        if step.tied_by == "thread" or (finding := step.finding) is None:
            continue
        if finding.label == "flaky_report" and finding.confidence == 1:
            yield step.thread, Evidence(1.0, "")
        elif step.is_blame:
            yield step.thread, Evidence(_ONE_BLAME, "CI failures that were put down to it")
        elif finding.label == "flaky_report" and finding.rule != "cites_report":
            chance = finding.confidence * REMARK_MEANS_TEST
            yield step.thread, Evidence(chance, "a remark in passing")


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
