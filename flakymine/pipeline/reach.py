"""Which threads linking must see together: those on flakiness, and those tied to them."""

from __future__ import annotations

from flakymine.labelling.screening import FLAKINESS, RERUNS
from flakymine.pipeline.ties import COMMIT_TIE, FIRM, HIT, MENTION
from flakymine.pipeline.workspace import AMONG, Workspace, listed


def within_reach(space: Workspace) -> set[str]:
    """Reports, any thread that could be their fix, and what closes, repeats or reverts that."""
    flaky = _bearing(space, FLAKINESS)
    near = _joined(space, _cited(space, flaky, MENTION) | _citing(space, flaky, HIT)) - flaky
    beyond = _joined(space, _cited(space, near, FIRM) | _citing(space, near, FIRM))
    # A pull request that a flake merely hit matters only if it was re-run.
    rerun = _cited(space, flaky | near, HIT) & _bearing(space, RERUNS)
    return flaky | near | beyond | rerun


def _bearing(space: Workspace, bearing: int) -> set[str]:
    query = "SELECT thread_key FROM threads WHERE bearing > 0 AND bearing = ?"
    return set(space.column(query, bearing))


def _joined(space: Workspace, keys: set[str]) -> set[str]:
    """A commit only joins the threads that hold or cite it; it is not a step of its own."""
    return keys | _citing(space, {key for key in keys if key.startswith(COMMIT_TIE)}, FIRM)


def _cited(space: Workspace, keys: set[str], weakest: int) -> set[str]:
    query = f"SELECT target FROM _ties WHERE thread_key {AMONG} AND strength >= ?"
    return set(space.column(query, listed(keys), weakest))


def _citing(space: Workspace, keys: set[str], weakest: int) -> set[str]:
    query = f"SELECT thread_key FROM _ties WHERE target {AMONG} AND strength >= ?"
    return set(space.column(query, listed(keys), weakest))
