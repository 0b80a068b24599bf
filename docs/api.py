"""Make api.md from the docstrings: `make docs`."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import flakymine as fm

HEAD = """# API

The public interface is these names, the tables' columns and the command line. Submodules are not
part of it. `**filters` are [`repo`, `since`, `until` and `min_confidence`](questions.md#filters).
"""


def api_page() -> str:
    public = {name: getattr(fm, name) for name in fm.__all__}
    parts = [HEAD, "## Functions\n"]
    for name, function in public.items():
        if not inspect.isclass(function):
            parts += f"### fm.{name}\n\n`{name}{_parameters(function)}`\n", _text(function)
    for name, kind in public.items():
        if inspect.isclass(kind):
            parts += f"## fm.{name}\n", _text(kind), "".join(_members(kind))
    return "\n".join(filter(None, parts))


def _members(kind: type) -> Iterator[str]:
    for base in filter(_is_ours, reversed(kind.__mro__)):
        for name, member in vars(base).items():
            is_shown = _is_ours(member) or isinstance(member, property | cached_property)
            if is_shown and member.__doc__ and not name.startswith("_"):
                words = " ".join(member.__doc__.split())
                yield f"- `{name}{_parameters(member)}`: {words}\n"


def _is_ours(thing: object) -> bool:
    return getattr(thing, "__module__", "").startswith("flakymine")


def _text(thing: object) -> str:
    """Sections such as "Args:" become lists."""
    text = (inspect.getdoc(thing) or "").replace("\n        ", " ")
    return re.sub(r"(?m)^    (\w+):", r"- `\1`:", text.replace("Args:\n", "")) + "\n"


def _parameters(function: Any) -> str:
    if not inspect.isfunction(function):
        return ""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare))


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(api_page(), encoding="utf-8")
