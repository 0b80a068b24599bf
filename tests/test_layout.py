"""What import-linter cannot see."""

import inspect
import re
from pathlib import Path

import flakymine as fm

PACKAGE = Path(fm.__file__).parent


def files_with(pattern):
    paths = (path for path in PACKAGE.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {path.relative_to(PACKAGE).parts[0] for path in paths}


def test_only_the_store_runs_sql():
    assert files_with(r"\.execute(?:many|script)?\(") == {"store"}


def test_linking_reads_no_body():
    assert "linking" not in files_with(r"\.body\b")


def test_the_types_that_public_functions_return_are_exported():
    public = [getattr(fm, name) for name in fm.__all__]
    functions = [*public, *(it for name, it in vars(fm.Study).items() if name[0] != "_")]
    returned = " ".join(
        str(f.__annotations__["return"]) for f in filter(inspect.isfunction, functions)
    )
    assert set(re.findall(r"\b[A-Z]\w+", returned)) - {*fm.__all__} == {"DataFrame", "Path"}
