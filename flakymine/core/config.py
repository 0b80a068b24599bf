"""The user's word: aliases, bots, commands and corrections, read from a TOML file."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from flakymine.core.arguments import checked_path
from flakymine.core.decoding import to_text
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Label, Message, Status, canonical_repo

Rule = Callable[[Message], str | Iterable[str] | None]
"""A user's rule: it returns the label or labels that a message earns, or None to abstain."""
Method = Literal["both", "rules", "model"]
Cause = Literal[
    "async wait",
    "concurrency",
    "test order",
    "resource leak",
    "network",
    "time",
    "I/O",
    "randomness",
    "floating point",
    "unordered collections",
    "too narrow a range",
    "timeout",
    "environment",
    "unknown",
]

_REPO = re.compile(r"[\w.-]+/[\w.-]+")


class Command(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A re-run dialect. `pattern` must match a whole line, and may have a group named `jobs`."""

    name: str
    pattern: str
    acknowledgement: str | None = None


class Verdict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is true of one incident of a message: that of `test`, or the one with no test."""

    test: str | None = None
    flaky: bool | None = None
    status: Status | None = None
    cause: Cause | None = None


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is true of the message with this id or URL. `labels` replaces all that was found."""

    message: str
    labels: tuple[Label, ...] | None = None
    add: tuple[Label, ...] = ()
    remove: tuple[Label, ...] = ()
    tests: tuple[str, ...] | None = None
    status: Status | None = None
    cause: Cause | None = None
    incidents: tuple[Verdict, ...] = ()
    """`status` and `cause` hold for every incident of the message, and these for one each."""


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    repo_aliases: dict[str, str] = msgspec.field(default_factory=dict)
    test_aliases: dict[str, str] = msgspec.field(default_factory=dict)
    projects: dict[str, str] = msgspec.field(default_factory=dict)
    bots: tuple[str, ...] = ()
    commands: tuple[Command, ...] = ()
    corrections: tuple[Correction, ...] = ()
    model: str | None = None
    method: Method = "both"

    def present_name(self, repo: str) -> str:
        """The name that a repository has today."""
        repo = canonical_repo(repo)
        return self.repo_aliases.get(repo, repo)


ConfigSource = str | PathLike[str] | Mapping[str, Any] | None


def load_config(source: ConfigSource) -> Config:
    """Read and check a TOML file, or a mapping of the same shape."""
    if source is None:
        return Config()
    if isinstance(source, Mapping):
        return _checked(source, "the configuration", Path.cwd())
    path = checked_path(source, "config")
    return _checked(_read_toml(path), str(path), path.absolute().parent)


def joined_configs(configs: Sequence[Config], own: Config | None) -> Config:
    """The configurations of joined studies as one. Where they disagree, `own` must decide."""
    if not configs:
        return own or Config()
    entries: dict[tuple[str, str], object] = {}
    decided = _entries(own) if own else {}
    for config in configs:
        for place, value in _entries(config).items():
            if entries.setdefault(place, value) != value and place not in decided:
                raise FlakymineError(
                    f"the studies to join disagree on {' of '.join(filter(None, place))}: "
                    "give a config that decides it"
                )
    settings: dict[str, Any] = {}
    for (key, name), value in sorted((entries | decided).items()):
        if isinstance(getattr(Config(), key), dict):
            settings.setdefault(key, {})[name] = value
        else:
            settings[key] = [*settings.get(key, ()), value] if name else value
    return load_config(msgspec.to_builtins(settings))


def _entries(config: Config) -> dict[tuple[str, str], object]:
    """Each thing that a configuration sets, by its key and its name."""
    named: dict[str, Mapping[str, object]] = {
        "repo_aliases": config.repo_aliases,
        "test_aliases": config.test_aliases,
        "projects": config.projects,
        "bots": {bot: bot for bot in config.bots},
        "commands": {f"{one.name} {one.pattern}": one for one in config.commands},
        "corrections": {one.message: one for one in config.corrections},
        "model": {"": config.model} if config.model else {},
        "method": {"": config.method} if config.method != Config().method else {},
    }
    return {(key, name): value for key, values in named.items() for name, value in values.items()}


def checked_repo(name: str) -> str:
    """A repository as a user typed it, as `owner/name` or as a URL."""
    repo = canonical_repo(re.sub(r"^(?:https?://[^/]+/|git@[^:]+:)", "", str(name).strip()))
    if not _REPO.fullmatch(repo):
        raise FlakymineError(f"a repository is written owner/name, not {name!r}")
    return repo


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        text = to_text(path.read_bytes())
        return tomllib.loads(text)
    except OSError as error:
        raise FlakymineError(f"cannot read the configuration {path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        # A Windows path or a pattern is the usual cause.
        hint = "; a text with backslashes goes in 'single quotes'" if "\\" in line else ""
        shown = f" in {line[:80]!r}{hint}" if line else ""
        raise FlakymineError(f"{path} is not valid TOML: {error}{shown}") from None


def _checked(settings: Mapping[str, Any], origin: str, folder: Path) -> Config:
    if isinstance(settings.get("model"), PathLike):
        settings = {**settings, "model": fspath(settings["model"])}
    try:
        config = msgspec.convert(settings, Config)
        for command in config.commands:
            re.compile(command.pattern)
            re.compile(command.acknowledgement or "")
        renames = {checked_repo(old): checked_repo(new) for old, new in config.repo_aliases.items()}
        aliases = {old: _last_name(old, renames) for old in renames}
        projects = {name.lower(): checked_repo(repo) for name, repo in config.projects.items()}
        _check_corrections(config.corrections)
    except msgspec.ValidationError as error:
        raise FlakymineError(f"{origin}: {_explained(str(error))}") from None
    except FlakymineError as error:
        raise FlakymineError(f"{origin}: {error}") from None
    except re.error as error:
        raise FlakymineError(f"{origin}: bad pattern {error.pattern!r}: {error.msg}") from None
    return msgspec.structs.replace(
        config,
        repo_aliases=aliases,
        projects={name: aliases.get(repo, repo) for name, repo in projects.items()},
        model=config.model and str(folder / Path(config.model).expanduser()),
    )


def _explained(complaint: str) -> str:
    """msgspec says what is wrong and where, but not what would be right."""
    key = complaint.rstrip("`").partition(" - at `$")[2].rpartition(".")[2].partition("[")[0]
    if "unknown field" in complaint:
        kinds = {"commands": Command, "corrections": Correction, "incidents": Verdict}
        return f"{complaint}; the keys are {', '.join(kinds.get(key, Config).__struct_fields__)}"
    if "enum value" in complaint:
        choices = {"status": Status, "cause": Cause, "method": Method}.get(key, Label)
        return f"{complaint}; choose from {', '.join(get_args(choices))}"
    return complaint


def _check_corrections(corrections: Iterable[Correction]) -> None:
    seen = set()
    for correction in corrections:
        if correction.message in seen:
            raise FlakymineError(f"{correction.message} has two corrections: join them into one")
        seen.add(correction.message)


def _last_name(repo: str, renames: Mapping[str, str]) -> str:
    for _ in range(len(renames) + 1):
        if renames.get(repo, repo) == repo:
            return repo
        repo = renames[repo]
    raise FlakymineError(f"the aliases of {repo} go round in a circle")
