"""What every worker must know of a run, and how to tell that it has changed since the last."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

import msgspec

from flakymine.core.config import Config, Rule
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message, digest

_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Job:
    config: Config
    rules: tuple[Rule, ...] = ()

    def renamed(self, message: Message, default: str | None) -> Message:
        """The message under the names that the user gave. `default` is its file's `repo=`."""
        config = self.config
        if not (default or config.repo_aliases or config.projects):
            return message
        references = tuple(
            replace(reference, repo=config.present_name(reference.repo))
            if reference.repo
            else reference
            for reference in message.references
        )
        repo = config.projects.get((message.project or "").lower(), message.repo or default)
        repo = repo and config.present_name(repo)
        return msgspec.structs.replace(message, repo=repo, references=references)

    @cached_property
    def filing_version(self) -> str:
        """Changes when a message might be read otherwise, or belong to another thread."""
        names = (self.config.repo_aliases, self.config.projects)
        return digest(code_version(), msgspec.json.encode(names, order="sorted"))

    @cached_property
    def version(self) -> str:
        """Changes when the same messages might be filed, merged, labelled or linked otherwise."""
        return digest(
            code_version(),
            msgspec.json.encode(self.config, order="sorted"),
            self.config.model and _model_version(Path(self.config.model)),
            *(_describe(rule, set()) for rule in self.rules),
        )


@cache
def code_version(package: Path = _PACKAGE) -> str:
    """Changes with any file of the package, so that no rename can hide a change from a refresh."""
    content = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            content.update(path.read_bytes())
    return content.hexdigest()[:16]


def _model_version(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise FlakymineError(f"cannot read the model {path}: {error.strerror}") from None


def _describe(value: object, seen: set[int]) -> object:
    """A rule's code and the values that it uses, without addresses or line numbers.

    What cannot be described so shows its address. That only costs labelling everything again.
    """
    if isinstance(value, str | bytes | int | float | ModuleType | type | None):
        return repr(value)
    if id(value) in seen:
        return "..."
    describe = partial(_describe, seen=seen | {id(value)})
    if isinstance(value, set | frozenset):
        return sorted(repr(describe(item)) for item in value)
    if isinstance(value, dict):
        return [(describe(key), describe(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [describe(item) for item in value]
    parts = _parts_of(value)
    return repr(value) if parts is None else describe(parts)


def _parts_of(value: object) -> tuple[object, ...] | None:
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, FunctionType):
        used = {name: value.__globals__.get(name) for name in _names_in(value.__code__)}
        # Functions from other modules are taken on trust, or this would walk whole libraries.
        own = {
            name: item
            for name, item in used.items()
            if not isinstance(item, FunctionType) or item.__module__ == value.__module__
        }
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__name__, value.__code__, value.__defaults__, value.__kwdefaults__, own, cells
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, re.Pattern):
        return value.pattern, value.flags
    return None


def _names_in(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for nested in inner for name in _names_in(nested))]
