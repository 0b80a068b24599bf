"""The words that every view uses for the same things, and archive text made fit to show."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from flakymine.analysis.backlog import occurrences
from flakymine.analysis.changes import Kind
from flakymine.analysis.history import History
from flakymine.analysis.scope import UNRESOLVED, grouped
from flakymine.core.incidents import Event, Incident
from flakymine.core.periods import days_between
from flakymine.core.plurals import counted
from flakymine.core.records import DatePrecision, Label
from flakymine.core.results import Outcome, Result

LABEL_WORDS: dict[Label, str] = {
    "flaky_report": "reported",
    "ci_retrigger": "CI re-run",
    "fix_proposed": "fix proposed",
    "fix_merged": "fix merged",
    "test_disabled": "skipped",
    "test_reenabled": "re-enabled",
}

RESULT_WORDS: dict[Outcome, str] = {"flaky": "flaked in CI", "failed": "failed in CI"}

CHANGE_WORDS: dict[Kind, str] = {
    "new": "new",
    "recurred": "came back",
    "fixed": "fixed",
    "skipped": "skipped",
    "reenabled": "re-enabled",
}

# What could move a cursor, turn text around, or make an XML file unreadable.
_UNPRINTABLE = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+"
)
_WEB_ADDRESS = re.compile(r"https?://[^/].*", re.IGNORECASE)
_COMMIT = re.compile(r"[0-9a-f]{40,64}")


def one_line(text: str | None, limit: int = 400) -> str:
    line = _UNPRINTABLE.sub(" ", text or "").strip()
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def path_end(path: str | None, limit: int) -> str:
    """The end of a path says most."""
    line = one_line(path)
    return line if len(line) <= limit else f"…{line[1 - limit :]}"


def web_address(url: str | None) -> str | None:
    """The URL if it may become a link."""
    return url if url and _WEB_ADDRESS.fullmatch(url) and not _UNPRINTABLE.search(url) else None


def duration(days: float) -> str:
    if days < 1:
        return counted(round(days * 24), "hour") if days * 24 >= 1 else "under an hour"
    return counted(round(days), "day") if days < 730 else f"{days / 365.25:.1f} years"


def dated(moment: datetime | None, precision: DatePrecision = "day") -> str:
    if moment is None:
        return "undated"
    if precision == "second":
        return f"{moment:%Y-%m-%d %H:%M}"
    return f"{'~' if precision == 'estimated' else ''}{moment:%Y-%m-%d}"


def reference(name: str) -> str:
    """A thread or a commit, as people write it."""
    if _COMMIT.fullmatch(name):
        return name[:8]
    return f"#{name}" if name.isdecimal() else "mail" if "@" in name else one_line(name, 40)


def references(names: Iterable[str], most: int = 6) -> str:
    listed = list(map(reference, names))
    return ", ".join(listed[:most]) + (f" +{len(listed) - most}" if len(listed) > most else "")


def told_apart(tests: Sequence[tuple[str, str]]) -> list[str]:
    """From names and ids to names, with as much of its id as each needs to differ from the rest."""
    alike = grouped({*tests}, lambda test: test[0])
    names = []
    for name, test_id in tests:
        others = [other for _, other in alike[name] if other != test_id]
        parts = test_id.split("::")
        endings = ("::".join(parts[-size:]) for size in range(2, len(parts)))
        telling = (end for end in endings if not any(o.endswith(f"::{end}") for o in others))
        names.append(next(telling, test_id) if others else name)
    return names


def projects_named(projects: Sequence[str | None]) -> str:
    if len(projects) > 3:
        return counted(len(projects), "project")
    return one_line(", ".join(filter(None, projects))) or "the archive"


def place_of(step: Event) -> str:
    return reference(step.thread or step.commit or "")


def act_of(step: Event) -> str:
    return f"{LABEL_WORDS[step.label]} {place_of(step)}".strip()


def remarks_on(step: Event) -> str:
    """What qualifies a step, in brackets after a space; or nothing."""
    notes = [*step.jobs] if step.label == "ci_retrigger" else [step.detail or ""]
    if hit := [thread for thread in step.hit_threads if thread != step.thread]:
        notes.append(f"hit {references(hit)}")
    if step.tied_by not in (None, "thread"):
        notes.append(f"tied: {step.tied_by}")
    note = one_line(", ".join(filter(None, notes)), 90)
    return f" ({note})" if note else ""


def run_of(result: Result) -> str:
    commit = result.commit and f"at {reference(result.commit)}"
    notes = [result.run and f"run {result.run}", result.job, commit]
    return one_line(", ".join(filter(None, notes)), 100)


def dated_result(result: Result) -> str:
    return f"{dated(result.time, 'second')} {RESULT_WORDS[result.outcome]} {run_of(result)}".strip()


def status_of(history: History) -> str:
    otherwise = "unreported" if history.results else "nothing in this period"
    return (history.status or otherwise).replace("_", " ")


def outcome_of(incident: Incident, now: datetime | None) -> str:
    """How an incident ended or stands, and after how long."""
    words = incident.status.replace("_", " ")
    if incident.status in UNRESOLVED:
        days = days_between(incident.opened_at, now)
        words = "open" if words == "open" else "disabled, and unfixed"
        return f"{words} for {duration(days)}" if days else words
    days = days_between(incident.opened_at, incident.ended_at)
    return f"{words} after {duration(days)}" if days and incident.reports else words


def notes_on(incident: Incident) -> list[str]:
    notes = [
        f"cause: {incident.cause}" if incident.cause != "unknown" else "",
        f"remedy: {incident.remedy}" if incident.remedy else "",
    ]
    return [one_line(note.replace("_", " "), 40) for note in notes if note]


def percent(share: float) -> str:
    """Never rounded up to certainty, nor down to none."""
    return f"{min(max(share, 0.01), 0.99):.0%}" if 0 < share < 1 else f"{share:.0%}"


def confidence_in(incident: Incident) -> str:
    basis = one_line(incident.basis)
    return f"confidence {percent(incident.confidence)}{f': {basis}' if basis else ''}"


def story_of(incident: Incident, now: datetime | None) -> str:
    facts = [
        "came back after an earlier incident" if incident.recurrence_of else "",
        outcome_of(incident, now),
        f"threads {references(incident.threads)}" if incident.threads else "",
        f"fixed by {references(incident.fixes)}" if incident.fixes else "",
        one_line(incident.end_reason) if incident.status in ("closed", "not_flaky") else "",
    ]
    return "; ".join([*filter(None, facts), *notes_on(incident)])


def facts_of(history: History) -> list[str]:
    reports = len(list(occurrences(history.steps)))
    reruns = sum(step.label == "ci_retrigger" for step in history.steps)
    facts = [
        history.project,
        history.test.container if history.test else "no test named",
        counted(len(history.incidents), "incident"),
        f"{counted(reports, 'failure')} reported" if reports else None,
        counted(reruns, "re-run") if reruns else None,
        f"{counted(len(history.results), 'failure')} in CI" if history.results else None,
    ]
    return [one_line(fact, 80) for fact in facts if fact]
