"""Which repository a clone is of, and which branch is its default one."""

from __future__ import annotations

import re
from dataclasses import dataclass

from flakymine.core.records import canonical_repo, digest
from flakymine.readers.git.sandbox import GitError, Sandbox, open_sandbox

USUAL_BRANCHES = ("main", "master", "trunk", "develop")

# Where `origin` is a fork, pull requests are numbered in `upstream`.
_USUAL_REMOTES = ("upstream", "origin")
_REMOTE_URL = re.compile(
    r"(?:(?:https?|ssh|git|git\+ssh)://(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+)?/"
    r"|(?:[^/@]+@)?(?P<scp_host>[\w.-]{2,}):(?!//))(?P<path>[\w./~-]+)"
)


@dataclass(frozen=True, slots=True)
class Clone:
    repo: str | None
    host: str | None
    branch: str | None
    tip: str
    shallow: frozenset[str]
    """The commits whose parents were left out on purpose."""

    @property
    def is_on_gitlab(self) -> bool:
        return "gitlab" in (self.host or "")

    def url_of(self, commit: str) -> str | None:
        if self.is_on_gitlab:
            return f"https://{self.host}/{self.repo}/-/commit/{commit}"
        is_known = self.host == "github.com"
        return f"https://{self.host}/{self.repo}/commit/{commit}" if is_known else None


def stamp(path: str) -> str:
    try:
        with open_sandbox(path) as sandbox:
            clone = describe(sandbox)
            packs = sorted(pack.name for pack in sandbox.clone.glob("objects/pack/*.promisor"))
    except (GitError, OSError) as error:
        return digest(error)
    return digest(clone.repo, clone.host, clone.branch, clone.tip, sorted(clone.shallow), packs)


def describe(sandbox: Sandbox) -> Clone:
    settings = sandbox.settings()
    urls = {
        key.removeprefix("remote.").removesuffix(".url"): url
        for key, url in settings.items()
        if key.startswith("remote.") and key.endswith(".url")
    }
    remotes = [name for name in dict.fromkeys([*_USUAL_REMOTES, *urls]) if name in urls]
    repo, host = next(filter(None, (parse_remote(urls[name]) for name in remotes)), (None, None))
    is_bare = settings.get("core.bare") != "false"
    branch, tip = _default_branch(sandbox, remotes or ["origin"], is_bare)
    shallow = sandbox.home / "shallow"
    boundary = shallow.read_text(errors="replace").split() if shallow.exists() else ()
    return Clone(repo, host, branch, tip, frozenset(boundary))


def parse_remote(url: str) -> tuple[str, str] | None:
    """The repository's name and its host. None for a local path."""
    if not (match := _REMOTE_URL.fullmatch(url.strip())):
        return None
    host = (match["host"] or match["scp_host"]).lower()
    names = match["path"].strip("/").removesuffix(".git").split("/")
    if host.endswith(".apache.org"):
        host, names = "github.com", ["apache", names[-1]]
    if len(names) < 2:
        return None
    # Only GitLab nests its groups.
    repo = canonical_repo("/".join(names if "gitlab" in host else names[-2:]))
    return repo, "github.com" if host.endswith(".github.com") else host


def _default_branch(sandbox: Sandbox, remotes: list[str], is_bare: bool) -> tuple[str | None, str]:
    """What the remote calls its default, else a usual name, else whatever is checked out."""
    checked_out = _target(sandbox, "HEAD", "refs/heads/")
    names = [_target(sandbox, f"refs/remotes/{r}/HEAD", f"refs/remotes/{r}/") for r in remotes]
    # In a bare clone nobody switches branches, so HEAD is still the remote's.
    if is_bare or checked_out in USUAL_BRANCHES[:-1]:
        names.append(checked_out)
    for name in dict.fromkeys(filter(None, [*names, *USUAL_BRANCHES, checked_out])):
        refs = [*(f"refs/remotes/{remote}/{name}" for remote in remotes), f"refs/heads/{name}"]
        if tips := [tip for ref in refs if (tip := _resolve(sandbox, ref))]:
            return name, _furthest(sandbox, tips)
    if tip := _resolve(sandbox, "HEAD"):
        return None, tip
    raise GitError("the clone has no commits on a default branch")


def _target(sandbox: Sandbox, ref: str, prefix: str) -> str | None:
    target = sandbox.run("symbolic-ref", "--quiet", ref)
    return target.removeprefix(prefix) if target else None


def _resolve(sandbox: Sandbox, ref: str) -> str | None:
    return sandbox.run("rev-parse", "--quiet", "--verify", ref)


def _furthest(sandbox: Sandbox, tips: list[str]) -> str:
    """The first of the tips, unless another has all its history and more."""
    best = tips[0]
    for tip in tips[1:]:
        if tip != best and sandbox.run("merge-base", "--is-ancestor", best, tip) is not None:
            best = tip
    return best
