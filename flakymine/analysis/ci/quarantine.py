"""The tests that have open incidents, in the form in which a runner takes tests to leave out."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from itertools import takewhile
from typing import Literal, NamedTuple

from flakymine.analysis.scope import Scope
from flakymine.core.arguments import check_choice
from flakymine.core.incidents import FlakyTest
from flakymine.testnames import TestName, name_of, parse_name, spelled

Runner = Literal["pytest", "maven", "gradle", "go", "jest"]

_LANGUAGES = {"py": "python", "java": "java", "kt": "java", "scala": "java", "groovy": "java"}
_EXTENSION = re.compile(r"\w\.(py|java|kt|scala|groovy|go|[cm]?[jt]sx?|rb|rs|cc|cpp|cs)\b(?!\.\w)")
_JAVA_ROOTS = frozenset({"org", "com", "io", "net"})
_JAVA_PACKAGE = re.compile(r"[a-z_]\w+", re.ASCII)
_JAVA_CLASS = re.compile(r"[A-Z]\w*", re.ASCII)
_JAVA_METHOD = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_GO_TEST = re.compile(r"(?:Test|Example|Fuzz)(?![a-z])\w*")
_SCRIPT = re.compile(r"[\w./@-]+?\.[cm]?[jt]sx?\b")
_BEFORE_GROUPS = re.compile(rf"^(?:\[.*?\] › )?(?:{_SCRIPT.pattern}(?:::|[:\d]* › ))?")
_PATTERN_SIGNS = re.compile(r"[\\^$.*+?()[\]{}|]")
# -Dtest replaces the classes that Surefire runs by default, so they are given again. Beside a
# method's name, their nested classes must be given too.
_SUREFIRE_DEFAULTS = [
    "**/Test*",
    *(f"**/*{ending}{nested}" for ending in ("Test", "Tests", "TestCase") for nested in ("", "$*")),
]


class Quarantine(NamedTuple):
    text: str
    left_out: list[str]
    """The tests that the runner has no way to name."""


class _Test(NamedTuple):
    name: TestName
    spellings: tuple[str, ...]
    language: str | None
    """None if nothing shows it."""


class _Form(NamedTuple):
    item: Callable[[_Test], str | None]
    whole: Callable[[list[str]], str]


def quarantine(scope: Scope, runner: Runner) -> Quarantine:
    check_choice("runner", runner, Runner)
    ids = {incident.test_id for incident in scope.active_in_period() if incident.status == "open"}
    tests = sorted((test for test in scope.tests if test.test_id in ids), key=lambda t: t.test_id)
    form = _FORMS[runner]
    items = [form.item(_described(test)) for test in tests]
    left_out = [test.test for test, item in zip(tests, items, strict=True) if item is None]
    named = list(dict.fromkeys(filter(None, items)))
    return Quarantine(form.whole(named) if named else "", left_out)


def _described(test: FlakyTest) -> _Test:
    """An id does not tell a class from a function, and leaves out a package called `test`."""
    name = name_of(test.test_id)
    spelt = [each for each in map(parse_name, test.spellings) if each and each.name == name.name]
    is_container = name.is_container or (bool(spelt) and all(each.is_container for each in spelt))
    scope = tuple((test.container or "").split("/"))
    scope = scope if set(scope).issuperset(name.scope) and all(scope) else name.scope
    spellings = (*test.spellings, test.file or "")
    language: str | None
    if extension := _EXTENSION.search(" ".join(spellings)):
        language = _LANGUAGES.get(extension[1], extension[1])
    elif any(" › " in spelling for spelling in spellings):
        language = "js"
    elif any(part.startswith("test_") for part in scope):
        language = "python"
    else:
        is_in_class = any(map(_JAVA_CLASS.fullmatch, scope)) or is_container
        language = "java" if is_in_class and scope[:1] and scope[0] in _JAVA_ROOTS else None
    return _Test(TestName(name.name, scope, is_container), spellings, language)


def _pytest_item(test: _Test) -> str | None:
    may_be = test.language is None and test.name.name.lower().startswith("test")
    return f"--quarantine={spelled(test.name)}" if may_be or test.language == "python" else None


def _java_parts(test: _Test) -> tuple[str, str | None] | None:
    """The class, with the known end of its package and `$` before a nested one; the method."""
    path = test.name.path
    first = next((i for i, part in enumerate(path) if _JAVA_CLASS.fullmatch(part)), None)
    if first is None or test.language not in ("java", None):
        return None
    is_class = test.name.is_container or first == len(path) - 1
    classes, method = (path[first:], None) if is_class else (path[first:-1], path[-1])
    if not all(map(_JAVA_CLASS.fullmatch, classes)):
        return None
    package = list(takewhile(_JAVA_PACKAGE.fullmatch, path[:first][::-1]))[::-1]
    return ".".join([*package, "$".join(classes)]), method


def _maven_item(test: _Test) -> str | None:
    if (parts := _java_parts(test)) is None:
        return None
    holder, method = f"!**/{parts[0].replace('.', '/')}", parts[1]
    if method is None:
        return f"{holder},{holder}$*"
    return f"{holder}#{method}+{method}[*]" if _JAVA_METHOD.fullmatch(method) else None


def _gradle_item(test: _Test) -> str | None:
    """A star is a wildcard there, and cannot be escaped."""
    if (parts := _java_parts(test)) is None or "*" in test.name.name:
        return None
    holder, method = f"*.{parts[0]}" if parts[0][0].islower() else parts[0], parts[1]
    names = [f"{holder}.{method}", f"{holder}.{method}[*]"] if method else [holder, f"{holder}$*"]
    names += [name.removeprefix("*.") for name in names if name.startswith("*.")]
    quoted = (name.replace("\\", "\\\\").replace("'", "\\'") for name in names)
    return "\n".join(f"        filter.excludeTestsMatching('{name}')" for name in quoted)


def _go_item(test: _Test) -> str | None:
    is_go = _GO_TEST.fullmatch(test.name.name) and not test.name.is_container
    if not is_go or test.language not in ("go", None):
        return None
    # A method of a testify suite is a subtest of a function whose name is not known.
    return None if any(_JAVA_CLASS.fullmatch(p) for p in test.name.scope[-1:]) else test.name.name


def _jest_item(test: _Test) -> str | None:
    """Jest matches the groups and the case, joined by spaces. It cannot be told the file too."""
    files = [found[0] for found in map(_SCRIPT.match, test.spellings) if found]
    if test.name.is_container:
        return f"/{_escaped(max(files, key=len).lstrip('./'))}$" if files else None
    if not (files or (test.language in ("js", None) and " " in "".join(test.name.path))):
        return None
    if paths := [spelling for spelling in test.spellings if " › " in spelling]:
        steps = _BEFORE_GROUPS.sub("", max(paths, key=len)).split(" › ")
        return _escaped(" ".join([*steps[:-1], test.name.name]))
    # The groups around it are not known.
    return f"(?:.* )?{_escaped(test.name.name)}"


def _jest(items: list[str]) -> str:
    files = [item for item in items if item.startswith("/")]
    names = "|".join(item for item in items if not item.startswith("/"))
    arguments = [f"--testNamePattern=^(?!(?:{names})$)"] if names else []
    # The option replaces Jest's own list, which is node_modules.
    ignored = ["/node_modules/", *files] if files else []
    return shlex.join([*arguments, *(f"--testPathIgnorePatterns={each}" for each in ignored)])


def _escaped(text: str) -> str:
    return _PATTERN_SIGNS.sub(r"\\\g<0>", text)


_FORMS: dict[Runner, _Form] = {
    # pytest's own --deselect and -k match parts of names, so test_io would take test_io_2 with it.
    "pytest": _Form(
        _pytest_item, lambda items: shlex.join(["-p", "flakymine.pytest_plugin", *items])
    ),
    "maven": _Form(
        _maven_item,
        lambda items: shlex.join(
            [
                f"-Dtest={','.join([*_SUREFIRE_DEFAULTS, *items])}",
                "-Dsurefire.failIfNoSpecifiedTests=false",
            ]
        ),
    ),
    "gradle": _Form(
        _gradle_item,
        lambda items: "\n".join(
            ["allprojects {", "    tasks.withType(Test).configureEach {", *items, "    }", "}"]
        ),
    ),
    "go": _Form(_go_item, lambda items: shlex.join([f"-skip=^({'|'.join(items)})$"])),
    "jest": _Form(_jest_item, _jest),
}
