"""Group the steps of tied threads by test, cut them into episodes, and keep the status of each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from flakymine.core.records import Status, is_jira_key
from flakymine.labelling import Finding
from flakymine.linking.closings import is_closed_next, is_dismissal, why_closed
from flakymine.linking.steps import Act, Step
from flakymine.linking.threads import Place, Thread, later_than
from flakymine.linking.ties import Tie

# Builds begun before a fix still report the flake for a while.
GRACE = timedelta(days=2)
# A further fix within this time of the last is a part of it, not a recurrence.
_FOLLOW_UP = timedelta(days=30)
# A tracker's word that something fixed the flake: it adds nothing to a known fix or skip.
_BY_TRACKER = {
    "resolved_as_fixed": "the tracker resolved it as fixed",
    "closed_by_change": "a change closed it",
    "closed_after_offer": "it was closed after a fix was offered",
}
_ROW_ENDINGS: dict[Status, str] = {
    "fixed": "a checklist calls it fixed",
    "disabled": "a checklist calls it skipped",
    "closed": "it was ticked off in a checklist",
}


@dataclass(eq=False)
class Episode:
    """An incident in the making."""

    test_id: str | None
    steps: list[Step] = field(default_factory=list)
    status: Status = "open"
    end_reason: str | None = None
    ended_by: Step | None = None
    mitigated_by: Step | None = None
    fixes: dict[Place, Step] = field(default_factory=dict)
    reverted: set[Step] = field(default_factory=set)
    absent: dict[Place, None] = field(default_factory=dict)
    """Its threads that are not in the input."""
    previous: Episode | None = None
    _threads: set[Thread] = field(default_factory=set)
    _open_reports: set[Thread] = field(default_factory=set)
    _open_changes: set[Thread] = field(default_factory=set)
    _standing: dict[Place | None, list[Step]] = field(default_factory=dict)
    """The steps of each fix that has not been reverted."""
    skip: Step | None = None
    """What skipped the test, for as long as it stays skipped."""

    @property
    def is_incident(self) -> bool:
        """A flake with no name is an incident only if it has a thread."""
        has_thread = self.absent or any(step.thread.has_thread for step in self.steps)
        return bool(self.test_id or has_thread) and any(step.finding for step in self.steps)

    @property
    def is_tracked(self) -> bool:
        """Whether a thread of it is open in a tracker, whose close would tell of its end."""
        is_held = any(one.is_open_after[-1] for one in (*self._open_reports, *self._open_changes))
        return is_held or bool(self.absent and not self.steps[0].is_blame)

    @property
    def _is_fixed(self) -> bool:
        return bool(self._standing)

    @property
    def last_news(self) -> Step:
        """The latest step that bears on whether the test is still flaky."""
        news = (step for step in reversed(self.steps) if step.act not in ("echo", "close"))
        return next(news, self.steps[-1])

    def is_over_by(self, time: datetime) -> bool:
        """Whether it ended so long before that a failure at this time is a new one."""
        return self.ended_by is not None and later_than(time, self.ended_by.time, GRACE)

    def is_recurrence(self, step: Step) -> bool:
        """Whether the step shows the flake to be back after this episode's end."""
        if self.ended_by is None:
            return False
        is_new_thread = step.thread not in self._threads
        if step.act == "reopen":
            return not step.thread.is_change and (self._is_fixed or self.is_over_by(step.time))
        if step.act == "skip":
            return step.detail != "backport" and step.note is not self.ended_by.note
        if step.act in ("propose", "fix"):
            is_late = later_than(step.time, self.ended_by.time, _FOLLOW_UP)
            is_new_fix = is_new_thread and step.thread.is_change and not step.thread.is_backport
            return is_new_fix and is_late and self._is_fixed
        if step.act != "report" or step.thread.is_backport:
            return False
        if step.thread.is_on_old_branch(step.position):
            return False
        if step.thread.is_duplicate:
            return later_than(step.time, self.ended_by.time, _FOLLOW_UP)
        if is_new_thread:
            return not step.thread.was_fixed_before
        return (
            self._is_back(step) and self.status != "not_flaky" and not self._was_too_hopeful(step)
        )

    def _is_back(self, sighting: Step) -> bool:
        """Whoever closes a report late often sums up the flake, and has not seen it."""
        if "persists" in sighting.note.facts.outcome.says:
            return True
        return self.is_over_by(sighting.time) and not is_closed_next(
            sighting.thread, sighting.position
        )

    def _was_too_hopeful(self, step: Step) -> bool:
        """Whether only a recent comment ended it, which named no change and closed nothing."""
        end = self.ended_by
        if end is None or end.act != "fix" or end.fix or end.thread is not step.thread:
            return False
        is_open = end.thread.is_open_after[end.position] and end.thread.is_open_after[step.position]
        return is_open and not later_than(step.time, end.time, _FOLLOW_UP)

    def is_about_to_be_undone(self, time: datetime, reverts: dict[Place, datetime]) -> bool:
        """Whether its fix is being reverted, so that the flake never went away."""
        reverted_at = reverts.get(next(reversed(self.fixes))) if self.fixes else None
        return reverted_at is not None and not later_than(reverted_at, time, _FOLLOW_UP)

    def take(self, step: Step) -> None:
        if step.finding and step.finding.rule in _BY_TRACKER and self._knows_better(step):
            return
        if step.thread not in self._threads:
            self._threads.add(step.thread)
            if step.thread.is_change:
                self._open_changes.add(step.thread)
            elif not step.thread.closed_at or step.thread.closed_at >= step.time:
                self._open_reports.add(step.thread)
        self.steps.append(step)
        if step.act in _EFFECTS:
            _EFFECTS[step.act](self, step)

    def follow_rows(self) -> None:
        """Where nothing else has ended it, believe its row in a list. Such an edit has no date."""
        for step in self.steps:
            if not (step.row and step.row.status != "open" and self.status == "open"):
                continue
            if step.row.status == "disabled" or self._open_reports <= {step.thread}:
                self.end(step.row.status, None, _ROW_ENDINGS[step.row.status])
                if step.row.status == "fixed" and step.fix and not is_jira_key(step.fix.name):
                    self.fixes[step.fix] = step

    def _knows_better(self, step: Step) -> bool:
        is_skipped = self.skip is not None and not step.thread.title.disables
        return is_skipped or (self._is_fixed and (step.fix is None or bool(self.fixes)))

    def end(self, status: Status, step: Step | None, reason: str | None) -> None:
        if status != self.status:
            self.status, self.ended_by, self.end_reason = status, step, reason

    def _on_report(self, step: Step) -> None:
        if self._was_too_hopeful(step) and self._is_back(step):
            if not step.thread.is_on_old_branch(step.position):
                self._take_back_fix()
        elif self.status == "not_flaky":
            self.end("open", None, None)

    def _take_back_fix(self) -> None:
        """Forget the comment that ended it."""
        if self.status == "fixed" and not self.fixes:
            self._standing.clear()
            self.mitigated_by = None if self.mitigated_by is self.ended_by else self.mitigated_by
            self.end("open", None, None)

    def _on_fix(self, step: Step) -> None:
        if step.detail == "backport" and self._is_fixed:
            return
        if self.ended_by and _is_bare_claim(self.ended_by) and _is_landing(step):
            # "That fixed it" mostly tells of a patch that is yet to land.
            self._take_back_fix()
        self._standing.setdefault(step.fix, []).append(step)
        self.mitigated_by = self.mitigated_by or step
        if step.fix and is_jira_key(step.fix.name):
            self.absent[step.fix] = None
        # A commit that a comment gives after a fix has landed is that fix, or its backport.
        elif step.fix and not (self.fixes and _is_told_commit(step)):
            if len(self.fixes) == 1 and _stands_in(next(iter(self.fixes.values())), step):
                self.fixes.clear()
            self.fixes.setdefault(step.fix, step)
        # A history that shows the marker going in would show it coming out.
        sees_markers = step.note.message.action == "committed"
        if not (self._is_denied() or (self.skip and self.skip.thread.marked and sees_markers)):
            self.skip = None
            self.end("fixed", step, _how_fixed(step))

    def _is_denied(self) -> bool:
        """Whether it was said outright to be no flake, which mending it does not change."""
        cues = self.ended_by.note.facts.cues if self.ended_by else {}
        return self.status == "not_flaky" and "no_longer" in cues

    def _on_skip(self, step: Step) -> None:
        if step.detail == "backport" and self.ended_by:
            return
        if self.skip is None or step.thread.marked:
            self.skip = step
        self.mitigated_by = self.mitigated_by or step
        self.end("disabled", None, "the test was skipped")

    def _on_unskip(self, step: Step) -> None:
        self.skip = None
        if self._is_fixed:
            self.end("fixed", step, "a fix landed")
        elif step.act == "delete":
            self.end("closed", step, "the test was deleted")
        else:
            self.end("closed", step, "the test was turned back on with no known fix")

    def _on_revert(self, step: Step) -> None:
        """A revert that names no fix undoes the last one."""
        fix = step.fix or next(reversed(self.fixes), None)
        if fix not in self._standing:
            return
        self.reverted.update(self._standing.pop(fix))
        if fix:
            self.fixes.pop(fix, None)
        if not self.fixes:
            self.reverted.update(one for steps in self._standing.values() for one in steps)
            self._standing.clear()
            self.end("open", None, None)
            if self.skip:
                self.end("disabled", None, "the test was skipped")

    def _on_close(self, step: Step) -> None:
        self._open_reports.discard(step.thread)
        self._open_changes.discard(step.thread)
        is_waiting = step.thread.is_change and (self._open_changes or self.absent)
        claim = self.ended_by
        if claim and _is_bare_claim(claim) and not claim.fix and is_dismissal(step.note):
            self._take_back_fix()
        if self.status == "open" and not self._open_reports and not is_waiting:
            self.end("closed", step, why_closed(step.thread, step.position))

    def _on_reopen(self, step: Step) -> None:
        (self._open_changes if step.thread.is_change else self._open_reports).add(step.thread)
        if self.status == "closed":
            self.end("open", None, None)

    def _on_retract(self, step: Step) -> None:
        if self.status in ("open", "closed"):
            self.end("not_flaky", step, "it was said to fail every time")


_EFFECTS: dict[Act, Callable[[Episode, Step], None]] = {
    "report": Episode._on_report,
    "fix": Episode._on_fix,
    "skip": Episode._on_skip,
    "unskip": Episode._on_unskip,
    "delete": Episode._on_unskip,
    "revert": Episode._on_revert,
    "close": Episode._on_close,
    "reopen": Episode._on_reopen,
    "retract": Episode._on_retract,
}


def _how_fixed(step: Step) -> str:
    if _is_landing(step):
        return "a fix landed"
    return _BY_TRACKER.get(step.finding.rule if step.finding else "", "it was said to be fixed")


def _is_landing(fix: Step) -> bool:
    return fix.thread.is_change or "landed" in fix.note.facts.cues


def _is_bare_claim(step: Step) -> bool:
    """A comment says that the flake is fixed, and names at most another ticket for it."""
    is_comment = step.act == "fix" and step.note.message.action == "commented"
    return is_comment and (step.fix is None or is_jira_key(step.fix.name)) and not _is_landing(step)


def _is_told_commit(fix: Step) -> bool:
    return fix.fix is not None and not (fix.fix.is_numbered or fix.thread.is_change)


def _stands_in(earlier: Step, fix: Step) -> bool:
    """A backport that landed first, or word of a commit, stands only until the change is seen."""
    is_same_day = _is_told_commit(earlier) and not later_than(fix.time, earlier.time, GRACE)
    return earlier.detail == "backport" or is_same_day


def _cut_episodes(
    test_id: str | None,
    steps: Iterable[Step],
    absent: dict[tuple[Thread, str | None], list[Place]],
) -> list[Episode]:
    """The episodes that the steps of one group of tied threads make, oldest first."""
    episodes = [Episode(test_id)]
    homes: dict[Thread, Episode] = {}
    steps = sorted(steps, key=lambda step: step.order)
    reverts = {step.fix: step.time for step in steps if step.act == "revert" and step.fix}
    for step in steps:
        # A change acts on the latest episode. A report stays with its own until a comeback.
        episode = episodes[-1] if step.thread.is_change else homes.get(step.thread, episodes[-1])
        if episode.is_recurrence(step) and not episode.is_about_to_be_undone(step.time, reverts):
            if episodes[-1].is_recurrence(step):
                episodes.append(Episode(test_id, previous=episodes[-1]))
            episode = episodes[-1]
            if step.act == "reopen" and not step.thread.is_original:
                step = replace(step, finding=Finding("flaky_report", "reopened", "reopened", 0.7))
        if homes.get(step.thread) is not episode:
            homes[step.thread] = episode
            episode.absent.update(dict.fromkeys(absent.get((step.thread, test_id), ())))
        episode.take(step)
    episodes[0].follow_rows()
    return [episode for episode in episodes if episode.is_incident]


Node = tuple[Thread | Place, str | None]


class _Groups:
    """Disjoint sets."""

    def __init__(self) -> None:
        self._parent: dict[Node, Node] = {}

    def root(self, node: Node) -> Node:
        path = []
        while node in self._parent:
            path.append(node)
            node = self._parent[node]
        self._parent.update(dict.fromkeys(path, node))
        return node

    def join(self, one: Node, other: Node) -> None:
        one, other = self.root(one), self.root(other)
        if one != other:
            self._parent[one] = other


def group_episodes(steps: Iterable[Step], ties: Sequence[Tie]) -> list[Episode]:
    groups = _Groups()
    absent: dict[tuple[Thread, str | None], list[Place]] = defaultdict(list)
    for tie in ties:
        for test_id in _shared_tests(tie):
            if isinstance(tie.target, Place):
                absent[tie.source, test_id].append(tie.target)
            groups.join((tie.source, test_id), (tie.target, test_id))
    steps = list(steps)
    for step in steps:
        if step.act == "fix" and step.fix and step.fix != step.thread.place:
            groups.join((step.thread, step.test_id), (step.fix, step.test_id))
    grouped: dict[Node, list[Step]] = defaultdict(list)
    for step in steps:
        grouped[groups.root((step.thread, step.test_id))].append(step)
    episodes = [
        episode
        for (_, test_id), members in grouped.items()
        for episode in _cut_episodes(test_id, members, absent)
    ]
    _end_with_originals(episodes)
    return episodes


def _end_with_originals(episodes: Sequence[Episode]) -> None:
    """A duplicate that names another test than its original is fixed when that is."""
    first_fixed: dict[Thread | Place | None, Episode] = {
        step.thread: episode
        for episode in reversed(episodes)
        if episode.status == "fixed" and episode.ended_by
        for step in episode.steps
        if not step.thread.is_umbrella
    }
    for episode in episodes:
        close = episode.ended_by if episode.status == "closed" else None
        original = first_fixed.get(close.thread.original) if close else None
        if original and original.ended_by and original.ended_by.time >= episode.steps[0].time:
            episode.fixes, episode.mitigated_by = original.fixes, original.mitigated_by
            episode.end("fixed", original.ended_by, "the report that it duplicates was fixed")


def _shared_tests(tie: Tie) -> Iterator[str | None]:
    source, target = tie.source, tie.target
    if tie.test_id:
        yield tie.test_id
    elif isinstance(target, Place):
        yield from source.subjects_for(target) if source.subjects else [None]
    elif source.subjects or target.subjects:
        fewer, more = sorted((source.subjects, target.subjects), key=len)
        yield from (key for key in fewer if key in more)
    # Two unnamed reports may be about anything, so a mere mention does not join them.
    elif tie.kind not in ("cites", "mentions") or source.is_change != target.is_change:
        yield None
