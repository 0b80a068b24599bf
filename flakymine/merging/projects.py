"""The repository of a Jira project or a mailing list, told by who cites it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from flakymine.core.records import Message, is_jira_key

_PROJECT = re.compile(
    r"\b([A-Z][A-Z0-9_]{1,30})-\d|\b((?:dev|commits|issues|users?)@[a-z0-9.-]{3,80}[a-z])"
)
# Many times faster, as it starts with a literal.
_NUMBERED = re.compile(r"-\d(?<=[A-Z0-9_]-\d)")
_SEARCHED_CHARACTERS = 2000


def loose_project(message: Message) -> str | None:
    """The message's project, if its repository is still to be inferred."""
    return message.project.lower() if message.project and message.repo is None else None


def cited_projects(message: Message) -> set[tuple[str, bool]]:
    """The projects that a commit or pull request cites, each with whether its title does."""
    is_change = message.action == "committed" or (
        message.thread_kind == "pull" and message.action in ("opened", "merged")
    )
    if not is_change or message.repo is None:
        return set()
    title = f"{message.title} {message.thread if is_jira_key(message.thread or '') else ''}"
    return {
        ((key or address).lower(), in_title)
        for text, in_title in ((title, True), (message.body[:_SEARCHED_CHARACTERS], False))
        if "@" in text or _NUMBERED.search(text)
        for key, address in _PROJECT.findall(text)
    }


def project_repos(citations: Iterable[tuple[str, str, bool]]) -> dict[str, str]:
    """The projects that only one repository cites.

    Titles count first, since a description often mentions another project's issue in passing.
    """
    citing: defaultdict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for project, repo, in_title in citations:
        citing[project][0 if in_title else 1].add(repo)
    repos = {project: by_title or by_text for project, (by_title, by_text) in citing.items()}
    return {project: min(found) for project, found in repos.items() if len(found) == 1}
