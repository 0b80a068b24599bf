"""GitHub and GitHub Enterprise: a repository's threads, and its runs of Actions."""

from flakymine.download.github.actions import ActionsRuns
from flakymine.download.github.api import DEFAULT_SERVER, REPO
from flakymine.download.github.lists import GitHubRepository

__all__ = ["DEFAULT_SERVER", "REPO", "ActionsRuns", "GitHubRepository"]
