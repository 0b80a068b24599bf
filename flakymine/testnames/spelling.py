"""Read one spelling, such as `tests/test_io.py::TestRead::test_gzip[3]`, into a `TestName`."""

from __future__ import annotations

import re
from functools import lru_cache

from msgspec.structs import replace

from flakymine.testnames import vocabulary as words
from flakymine.testnames.records import TestName

MAX_SPELLING = 500

_FILE = re.compile(
    r"(?P<path>[^:#]*?|[A-Za-z]:[^:#]*?)(?P<marker>[.·](?:test|spec|cy|e2e))?"
    r"[.·](?P<extension>py|[cm]?[jt]sx?|rb|rs|go|goml|java|scala|kt|groovy|cs|cc|cpp|cxx|c|cu|php"
    r"|exs|swift|dart|clj|jl|sh|cmd|R|pl|t|lua|feature|x?html|q|ll|mlir|phpt|slt|tcl|sql)"
    r"(?P<rest>[:#].*|[./]test.*)?"
)
_SEPARATOR = re.compile(r"[:#./$]+")
_LINE_NUMBER = re.compile(r"(?:[:#]+L?\d+(?:-L?\d+)?)+$")
_PARAMETERS = re.compile(r"[\[({]")
# Lua cuts the start off a long path.
_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/|\.\.\.")
_SOURCE_ROOTS = frozenset({"java", "scala", "kotlin", "groovy"})
_CHECKOUT_ROOTS = frozenset({"site-packages", "dist-packages"})
_NODE_SUITES = frozenset({"parallel", "sequential", "pummel", "internet", "es-module"})
_SCRIPT_EXTENSIONS = re.compile(r"py|m?js|rs|goml|sh|cmd|t|feature|q|ll|mlir|phpt|slt|tcl|sql")
_HELPER_FOLDERS = re.compile(
    r"(?:test_)?(?:framework|utils?|helpers?|support|common|lib)|auxiliary|fixtures|_internal"
    r"|node_modules|site-packages|dist-packages|tools"
)
_HELPER_FILES = frozenset({"conftest", "__init__", "__main__", "mod", "index", "combine_logs"})
# All of Elasticsearch's YAML tests are one method, so there the parameter is the name.
_GENERATED_CASE = re.compile(r"\{(?:yaml=|p0=)?([^{}]+)\}$")
_BAZEL_LABEL = re.compile(r"(?:(?P<platform>\w+):)?//(?P<package>[\w/.-]*):(?P<target>[\w.-]+)")
_IN_GO_PACKAGE = re.compile(
    r"(?P<package>[\w.-]+/[\w./-]*?[a-z0-9])(?:::|\.)"
    r"(?P<test>(?P<function>(?:Test|Fuzz|Example|Benchmark)\w*)(?:/.*)?)"
)
_NODE_TEST = re.compile(r"test-[\w.]+(?:-[\w.]+)+")


@lru_cache(maxsize=4096)
def read_spelling(spelling: str, known: bool = False) -> TestName | None:
    """The test that a spelling names, or None.

    With `known`, the words around it have already said that it is a test, so any shape will do.
    """
    if len(spelling) > MAX_SPELLING:
        return None
    if known and (go := _IN_GO_PACKAGE.fullmatch(spelling)) and not _FILE.fullmatch(go["package"]):
        test = read_spelling(go["test"], known=True) if go["test"].startswith("Test") else None
        test = test or TestName(go["function"], variant=go["test"].partition("/")[2])
        return replace(test, scope=(*filter(None, go["package"].split("/")), *test.scope))
    bare, variant = _split_parameters(spelling)
    bare = _LINE_NUMBER.sub("", bare.replace("\\", "/"))
    file = _FILE.fullmatch(bare)
    test = _read_file(file, known) if file else _read_parts(bare, known)
    if test is None or (not known and all(map(words.is_scaffolding, test.path[-2:]))):
        return None
    if test.scope[-1:] == ("testing",) and not known:
        return None  # Go's runner.
    if test.name == "test" and (case := _GENERATED_CASE.search(spelling)):
        return TestName(case[1], test.scope)
    return replace(
        test,
        name=test.name.removeprefix("DISABLED_") or test.name,
        scope=tuple(part.removeprefix("DISABLED_") for part in test.scope if part != "__main__"),
        variant=" ".join(filter(None, (test.variant, variant))),
    )


def case_in(holder: str, case: str, variant: str = "") -> TestName:
    """A case with a free-form name, inside the suite or file spelled `holder`."""
    outer = read_spelling(holder, known=True) if holder else None
    return TestName(" ".join(case.split()), outer.path if outer else (), variant=variant)


def _split_parameters(spelling: str) -> tuple[str, str]:
    opening = _PARAMETERS.search(spelling)
    if opening is None:
        return spelling, ""
    bare, rest = spelling[: opening.start()].rstrip(), spelling[opening.start() :]
    if rest[0] == "(":
        inside, _, after = rest[1:].partition(")")
        if after.startswith(("_", " (")):
            # Generated names hold their arguments: `test_wrap(cpu=True)_fp16 (a.TestWrap)`.
            arguments, _, holder = rest.removesuffix(")").partition(" (")
            return f"{holder}.{bare}", arguments
        holder = inside.removesuffix(f".{bare}").replace(". ", ".").replace("<locals>.", "")
        if _is_holder(holder):
            return f"{holder}.{bare}", after.strip("[]. ")
        # A Java signature is the same for every run; .NET writes the arguments there.
        has_values = re.search(r": |[=\"]|^\d", inside) is not None
        return bare, after.strip("[]. ") or (inside if has_values else "")
    parameters, bracket, holder = rest.removesuffix(")").rpartition("(")
    if bracket and rest.endswith(")") and _is_holder(holder):
        return f"{holder}.{bare}", parameters.strip()[1:-1]
    # RSpec's `[1:2:1]` is a position in the file, which drifts as a line number does.
    return bare, "" if bare.endswith(".rb") else rest[1:-1]


def _is_holder(text: str) -> bool:
    """Whether what stands in parentheses after a method is its class, not its signature."""
    if not re.fullmatch(r"[\w.$]+", text):
        return False
    last = text.rpartition(".")[2].partition("$")[0]
    return text.startswith("__main__.") or (
        (words.is_class(last) and not words.is_generic(last))
        or (text.count(".") > 0 and last[:1].isupper() and not text.startswith("java."))
    )


def _read_file(file: re.Match[str], known: bool) -> TestName | None:
    *folders, base = _inside_checkout(file["path"]) or [""]
    if "." in base and file["extension"] in ("java", "scala", "kt", "py"):
        *package, base = base.split(".")
        folders += package
    if not base:
        return None
    members = [part for part in _SEPARATOR.split(file["rest"] or "") if part and not part.isdigit()]
    if members and (known or "::" in file["rest"] or _is_member(members[-1])):
        return _member((*folders, base, *members[:-1]), members[-1])
    # `tests/test_config.py` holds tests, and `test_framework/test_node.py` does not.
    is_placed = words.is_module(base) and bool(folders) and not _among_helpers(folders)
    is_helper = not file["marker"] and (words.is_scaffolding if is_placed else words.is_generic)(
        base
    )
    if (base in _HELPER_FILES and not file["marker"]) or (is_helper and not known):
        return None
    if _is_script(folders, base, file["extension"]) and not file["marker"]:
        return TestName(base, tuple(folders))
    holds_tests = words.is_module(base) or words.is_class(base) or words.is_target(base)
    if known and file["extension"] in ("q", "ll", "mlir", "sql"):
        return TestName(base, tuple(folders))
    if known or file["marker"] or holds_tests or base.startswith("test-"):
        return TestName(base, tuple(folders), is_container=True)
    return None


def _among_helpers(folders: list[str]) -> bool:
    return any(map(_HELPER_FOLDERS.fullmatch, folders[-2:]))


def _is_member(word: str) -> bool:
    return words.is_function(word) or words.is_class(word)


def _is_script(folders: list[str], base: str, extension: str) -> bool:
    """Whether the file is a test of its own, as against one that holds tests or helps them."""
    if (
        not _SCRIPT_EXTENSIONS.fullmatch(extension)
        or words.is_module(base)
        or words.is_target(base)
    ):
        return False
    if "ci" in folders or _among_helpers(folders):
        return False
    return (
        extension in ("goml", "phpt", "slt")
        or (extension == "py" and words.is_script(base))
        or (extension.endswith("js") and base.startswith("test-"))
        or any(words.is_test_folder(folder) for folder in folders)
        or (extension in ("sh", "cmd") and folders[-1:] == [base])
        or (extension == "rs" and bool(folders) and folders[0] in ("ui", "run-pass", "run-make"))
    )


def _inside_checkout(path: str) -> list[str]:
    """The parts of a path that are the same on every machine."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == ".." and parts:
            parts.pop()
        elif part in _CHECKOUT_ROOTS or (part in _SOURCE_ROOTS and parts[-2:-1] == ["src"]):
            parts, path = [], "" if part in _SOURCE_ROOTS else path
        elif part.strip("."):
            parts.append(part)
    if not _ABSOLUTE.match(path):
        return parts
    first = 2 if parts[:1] in (["home"], ["Users"]) else 0
    tests = (i for i in range(first, len(parts) - 1) if words.is_test_folder(parts[i]))
    return parts[next(tests, -1) :]


def _read_parts(bare: str, known: bool) -> TestName | None:
    """Read a spelling that names no file. Slashes part folders, subtests and instantiations."""
    if label := _BAZEL_LABEL.fullmatch(bare):
        package = tuple(filter(None, label["package"].split("/")))
        target = TestName(label["target"], package, True, label["platform"] or "")
        return target if known or "test" in target.name else None
    parts = [
        part
        for part in bare.replace("parallel.test-", "parallel/test-").split("/")
        if part.strip(".")
    ]
    if not parts:
        return None
    if _NODE_TEST.fullmatch(parts[-1]) or (
        parts[-1].startswith("test-") and _NODE_SUITES.intersection(parts[-2:-1])
    ):
        return None if words.is_generic(parts[-1]) else TestName(parts[-1], tuple(parts[-2:-1]))
    if parts[-2:-1] == ["run-make"]:
        return TestName(parts[-1], ("run-make",))
    if _ABSOLUTE.match(bare) and not known:
        return None
    for index, part in enumerate(parts):
        is_last = index == len(parts) - 1
        if test := _read_slashed(parts[:index], part, parts[index + 1 :], known and is_last):
            return test
    return None


def _read_slashed(before: list[str], part: str, after: list[str], known: bool) -> TestName | None:
    if part == "Test" and after and after[0][0].isupper():
        return TestName(after[0], tuple(before), variant="/".join(after[1:]))
    is_instantiated = bool(before and before[-1][0].isupper()) and re.fullmatch(
        r"[A-Z]\w+\.[A-Z]\w+", part
    )
    test = _read_dotted(part, known or bool(is_instantiated and after))
    if test is None:
        return None
    if is_instantiated:
        return replace(test, variant="/".join((*before, *after)))
    if not known and not test.scope and before[-1:] == ["test"] and words.is_function(test.name):
        return None  # A test binary, such as `src/test/test_app`.
    packages = (name for folder in before for name in folder.split(".") if name)
    test = replace(test, scope=(*(packages if len(before) == 1 else before), *test.scope))
    return _read_tail(test, after, is_qualified=len(test.scope) > len(before)) if after else test


def _read_tail(test: TestName, after: list[str], is_qualified: bool) -> TestName | None:
    """What follows a test after a slash: its case, a subtest, a parameter, or only more folders."""
    if typed := re.fullmatch(r"(\d+)\.(\w+)", after[0]):
        return TestName(typed[2], (test.name,), variant=typed[1])
    if "." in after[0] and _read_dotted(after[0], known=False):
        return None
    if words.begins_like_class(test.name) and not words.ends_like_class(test.name):
        if not words.begins_like_class(after[0]):
            return replace(test, is_container=False, variant="/".join(after))
    elif not test.is_container:
        return replace(test, variant="/".join(after)) if is_qualified else None
    elif not (words.is_class(test.name) or test.name.endswith("_tests")) or "." in after[0]:
        return None
    return replace(_member(test.path, after[0]), variant="/".join(after[1:]))


def _read_dotted(text: str, known: bool) -> TestName | None:
    parts = [part for part in _SEPARATOR.split(text) if part and not part.isdigit()]
    if not parts:
        return None
    # Boost.Test makes a struct of each case, with this one method.
    if len(parts) > 2 and parts[-1] == "test_method" and "::" in text:
        return TestName(parts[-2], tuple(parts[:-2]))
    # No package has a hyphen, so such a prefix is the name of the CI job.
    *outer, last = parts[1:] if len(parts) > 3 and "-" in parts[0] and ":" not in text else parts
    # Cargo writes a crate with hyphens, and the compiler with underscores.
    if len(outer) > 1 and "::" in text and not words.is_target(outer[0]):
        outer[0] = outer[0].replace("-", "_")
    scope = tuple(outer)
    if last == "TestBody" and outer and (body := re.fullmatch(r"([^_]+)_(\w+)_Test", outer[-1])):
        return TestName(body[2], (body[1],))
    if len(parts) > 2 and "::" in text and words.is_class(last) and words.is_function(parts[0]):
        return TestName(parts[0], tuple(parts[1:]))
    # Helix's wrapper round a run that crashed, or a class inside the test's own.
    if last == "WorkItemExecution" or (last[0].isupper() and text.endswith(f"${last}")):
        return _read_dotted(".".join(outer), known=False)
    if outer and _holds(outer, last, text):
        return _member(scope, last)
    is_ordinary = words.is_scaffolding(last) if len(outer) > 1 else words.is_generic(last)
    is_ordinary = is_ordinary or (
        last.endswith("Exception") and (words.is_generic(last) or "exceptions" in outer[-1:])
    )
    if not known and (is_ordinary or outer[:1] in (["self"], ["this"])):
        return None
    if words.is_function(last):
        return TestName(last, scope)
    if words.begins_like_class(last) and not words.ends_like_class(last):
        return TestName(last, scope, is_container=len(outer) > 1)
    if words.is_class(last) or words.is_module(last) or words.is_target(last):
        return TestName(last, scope, is_container=True)
    return _member(scope, last) if known else None


def _holds(outer: list[str], last: str, text: str) -> bool:
    """Whether the parts before the last make a test of it, whatever it is called."""
    holder = outer[-1]
    if holder in ("tests", "test") and "::" in text:
        return len(outer) > 1 or holder == "tests"
    if last in ("txt", "xml", "log", "html", "json", "out", "exe", "h", "hpp", "zip", "gz", "png"):
        return False
    if "Tests" in outer[1:-1] and last[0].isupper() and not words.is_class(last):
        return True  # In .NET the assembly is called `Tests`, and the class need not be.
    if holder.endswith("Suite") and words.begins_like_class(last):
        return True  # Go's suites need not be exported.
    if holder.endswith("_SUITE"):
        return last != "erl"
    if words.is_module(holder) and holder != "tests":
        return words.is_function(last) and not words.is_scaffolding(holder)
    if words.is_function(last) or len(outer) > 2:
        return words.is_class(holder) and not words.is_scaffolding(holder)
    return words.is_class(holder) and not words.is_generic(holder)


def _member(scope: tuple[str, ...], name: str) -> TestName:
    if scope and words.is_hook(name):
        return TestName(scope[-1], scope[:-1], is_container=True)
    in_class = bool(scope) and words.is_class(scope[-1])
    # No method has a hyphen either: what follows is the configuration that it ran in.
    name, _, variant = name.partition("-") if in_class and name[0] != "-" else (name, "", "")
    return TestName(name, scope, words.is_class(name) and not in_class, variant.strip("_"))
