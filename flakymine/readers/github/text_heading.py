"""The top of a thread's page as text: which thread it is, and in what state."""

from __future__ import annotations

import re

from msgspec.structs import replace

from flakymine.core.records import ThreadKind, canonical_repo
from flakymine.readers.github.page import STATE, thread_in_tab_title
from flakymine.readers.github.text_furniture import SECTION
from flakymine.readers.github.threads import GitHubThread

_MOST_LINES_ABOVE = 300
_MOST_LINES_TO_STATE = 8
_NUMBERED = re.compile(r"(?P<title>.*?) ?#(?P<number>\d{1,10})")
_STATE = re.compile(rf"({STATE})(?:$| \S+ (?:opened this|merged \d|wants to merge))")
_BREADCRUMB = re.compile(
    r"^([\w.-]{1,100})(?:\s?/\s?|\s(?=\S+\nType / to search))([\w.-]{1,100})"
    r"\s(?:Public|Private|Internal|Code$|Type / to search)",
    re.MULTILINE,
)
_ADDRESS = re.compile(r"https?://[^\s)>]+")
_PULL_SIGN = re.compile(
    r"^(?:Conversation|Merged|Draft)\b|\b(?:merged?|wants to merge)\s\d+\scommits?\sinto",
    re.MULTILINE,
)
_ISSUE_SIGN = re.compile(r"^(?:Comments|Description)$|opened this [Ii]ssue|^opened\b", re.MULTILINE)
_LINES_IN_HEADING = 40


def find_heading(lines: list[str], raw: list[str], source: str) -> tuple[GitHubThread, int] | None:
    """The thread, and the index of the line under its title. `raw` has the lines with links."""
    top = lines[:_MOST_LINES_ABOVE]
    tabs = ((thread_in_tab_title(line, source), index + 1) for index, line in enumerate(top))
    tab = next(((thread, index) for thread, index in tabs if thread), None)
    found = _title_and_number(lines, source) or tab
    if found is None:
        return None
    thread, below = found
    if tab and tab[0].number == thread.number:
        thread = replace(tab[0], title=thread.title)
    elif crumb := _BREADCRUMB.search("\n".join(lines[:below])):
        thread = replace(thread, repo=canonical_repo(f"{crumb[1]}/{crumb[2]}"))
    for url in _ADDRESS.findall("\n".join(raw[:below])):
        addressed = GitHubThread.at(url, source)
        if addressed and addressed.number == thread.number:
            return replace(addressed, title=thread.title), below
    return replace(thread, kind=thread.kind or _kind(lines, below)), below


def find_state(lines: list[str], below: int) -> str:
    near = lines[below : below + _MOST_LINES_TO_STATE]
    states = (match[1] for line in near if (match := _STATE.match(line)))
    return next(states, "")


def _title_and_number(lines: list[str], source: str) -> tuple[GitHubThread, int] | None:
    for index, line in enumerate(lines[:_MOST_LINES_ABOVE]):
        match = _NUMBERED.fullmatch(line) if "#" in line else None
        if match is None or not (title := match["title"] or (index and lines[index - 1])):
            continue
        near = lines[index + 1 : index + 1 + _MOST_LINES_TO_STATE]
        is_sectioned = any(map(SECTION.fullmatch, near)) or _ISSUE_SIGN.search("\n".join(near))
        if is_sectioned or find_state(lines, index + 1):
            return GitHubThread(source, number=match["number"], title=title), index + 1
    return None


def _kind(lines: list[str], below: int) -> ThreadKind | None:
    heading = "\n".join(lines[below : below + _LINES_IN_HEADING])
    pull, issue = _PULL_SIGN.search(heading), _ISSUE_SIGN.search(heading)
    if pull and not (issue and issue.start() < pull.start()):
        return "pull"
    return "issue" if issue else None
