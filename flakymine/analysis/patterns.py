"""Where flakiness clusters, what causes it and what is done about it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Literal

from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import UNKNOWN, Project, Scope
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import FlakyTest, Incident

if TYPE_CHECKING:
    import pandas as pd

Dimension = Literal["directory", "suite", "platform", "first_seen", "owner", "repo"]

_SUITE_ENDING = re.compile(
    r"(?:.[_.-](?:tests?|spec|cy)|.(?:Tests?|TestCase|Suite|Spec|IT|ITCase)\d*)$"
)
_SUITE = re.compile(rf"^test[_-].|^Test[A-Z]|{_SUITE_ENDING.pattern}")

_DEEPEST = 20
_PLATFORMS = {
    "windows": r"windows|win(?:32|64)?|msvc|mingw|appveyor",
    "macos": r"mac(?:os)?|os ?x|darwin",
    "linux": r"linux|ubuntu|centos|debian|alpine|fedora|rhel",
    "bsd": r"(?:free|open|net)bsd",
    "android": r"android",
    "ios": r"(?<![:/])ios(?![_:])",
    "arm": r"arm(?:64|v\d|hf)?|aarch64",
    "s390x": r"s390x?",
    "ppc": r"ppc(?:64(?:le)?)?",
    "gpu": r"gpu|cuda|rocm",
    "sanitizer": r"(?:a|t|m|ub)san|valgrind",
    "chromium": r"chrom(?:e|ium)",
    "firefox": r"firefox",
    "webkit": r"webkit|safari",
}
_PLATFORM = re.compile(
    r"(?<![a-z\d])(?:{})(?![a-z\d])".format(
        "|".join(f"(?P<{name}>{words})" for name, words in _PLATFORMS.items())
    )
)


@dataclass(frozen=True, slots=True)
class Hotspot:
    repo: Project
    group: str
    incidents: int
    reports: int
    share: float
    cumulative_share: float
    tests: tuple[str, ...]
    left_out: int


@dataclass(frozen=True, slots=True)
class Cause:
    cause: str
    remedy: str
    incidents: int
    share: float
    left_out: int


def hotspots(scope: Scope, by: Dimension) -> pd.DataFrame:
    check_choice("by", by, Dimension)
    tests: dict[str | None, FlakyTest] = {test.test_id: test for test in scope.tests}
    groups = defaultdict(list)
    folders = _folder_names(scope.tests) if by == "directory" else {}
    for incident in _flaky(scope):
        for group in _groups(scope, incident, tests.get(incident.test_id), by) or {UNKNOWN}:
            groups[incident.project, folders.get((incident.project, group), group)].append(incident)
    total = sum(map(len, groups.values()))
    rows, running, left_out = [], 0, _left_out(scope)
    for repo, group in sorted(groups, key=lambda k: (k[1] == UNKNOWN, -len(groups[k]), k[1])):
        incidents = groups[repo, group]
        running += len(incidents)
        count, reports = len(incidents), sum(incident.reports for incident in incidents)
        names = tuple(sorted({incident.test for incident in incidents if incident.test}))
        shares = count / total, running / total
        rows.append(Hotspot(repo, group, count, reports, *shares, names, left_out))
    return to_frame(Hotspot, rows)


def causes(scope: Scope) -> pd.DataFrame:
    pairs = Counter(
        (i.cause, i.remedy or (UNKNOWN if i.status == "fixed" else "none")) for i in _flaky(scope)
    )
    totals = Counter(cause for cause, _ in pairs.elements())
    left_out = _left_out(scope)
    rows = [Cause(*pair, count, count / pairs.total(), left_out) for pair, count in pairs.items()]
    rows.sort(key=lambda r: (r.cause == UNKNOWN, -totals[r.cause], r.cause, -r.incidents, r.remedy))
    return to_frame(Cause, rows)


def _flaky(scope: Scope) -> list[Incident]:
    return [incident for incident in scope.opened_in_period() if incident.status != "not_flaky"]


def _left_out(scope: Scope) -> int:
    return len(scope.undated()) + len(scope.opened_in_period()) - len(_flaky(scope))


def _groups(scope: Scope, incident: Incident, test: FlakyTest | None, by: Dimension) -> set[str]:
    if by in ("owner", "repo"):
        return {(scope.owner_of(incident) if by == "owner" else incident.project) or UNKNOWN}
    if by == "platform":
        # A re-run of several jobs does not say which of them failed.
        jobs = [event.jobs[0] for event in scope.events_of(incident) if len(event.jobs) == 1]
        # A test called test_windows_paths says nothing of where it fails.
        title = (incident.title or "").replace(incident.test or "", "")
        text = " ".join([title, *jobs, *(test.variants if test else ())]).lower()
        return {match.lastgroup for match in _PLATFORM.finditer(text) if match.lastgroup}
    if test is None:
        return set()
    if by == "first_seen":
        return {f"{test.first_seen:%Y-%m-%d}"} if test.first_seen else set()
    directory, suite = _place(test)
    return {directory if by == "directory" else suite} - {""}


def _folder_names(tests: list[FlakyTest]) -> dict[tuple[Project, str], str]:
    """The commonest spelling of each folder, which is also cut short, abbreviated or prefixed.

    An ending that several folders share, such as `util`, stays a group of its own.
    """
    counts = Counter((test.project, _place(test)[0]) for test in tests)
    completions: defaultdict[tuple[Project, str], set[str]] = defaultdict(set)
    spellings = defaultdict(list)
    for project, folder in sorted(counts, key=lambda key: (-len(key[1]), key[1])):
        meant = completions[project, folder]
        fullest = min(meant) if len(meant) == 1 else folder
        spellings[project, fullest].append((project, folder))
        for shorter in _shorter_spellings(folder):
            completions[project, shorter].add(fullest)
    commonest = ((same, max(same, key=counts.__getitem__)[1]) for same in spellings.values())
    return {key: name for same, name in commonest for key in same}


def _shorter_spellings(folder: str) -> set[str]:
    """Its endings, and what Java's logs make of a package: `o/a/h/hdfs`."""
    parts = folder.split("/")[-_DEEPEST:]
    initials = [part[:1] for part in parts]
    endings = {"/".join(parts[cut:]) for cut in range(1, len(parts))}
    short = {"/".join(initials[:cut] + parts[cut:]) for cut in range(2, len(parts) + 1)}
    return (endings | short) - {folder}


def _place(test: FlakyTest) -> tuple[str, str]:
    """The directory or package, and the file or class."""
    parts = test.container.split("/") if test.container else []
    if _SUITE_ENDING.search(test.test) and not (parts and _SUITE.search(parts[-1])):
        parts.append(test.test)
    suite = list(takewhile(_SUITE.search, reversed(parts)))[::-1]
    return "/".join(parts[: len(parts) - len(suite)]), ".".join(suite)
