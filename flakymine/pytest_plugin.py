"""`pytest -p flakymine.pytest_plugin --quarantine=TEST`, as `quarantine_list` writes it."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from flakymine.testnames import TestName, covers, parse_name

if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--quarantine",
        action="append",
        default=[],
        metavar="TEST",
        help="deselect this test, class or file, in any spelling; repeatable",
    )


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    listed = defaultdict(list)
    for name in filter(None, map(parse_name, config.getoption("quarantine"))):
        listed[name.name].append(name)
    tests = {item: parse_name(item.nodeid.partition("[")[0]) for item in items}
    meant = defaultdict(list)
    for item, test in tests.items():
        for name in (
            name for part in set(test.path if test else ()) for name in listed.get(part, ())
        ):
            if test and covers(name, test):
                meant[name].append((item, test))
    deselected = {item for name, fitting in meant.items() for item in _closest(name, fitting)}
    if deselected:
        config.hook.pytest_deselected(items=[item for item in items if item in deselected])
        items[:] = [item for item in items if item not in deselected]


def _closest(name: TestName, fitting: list[tuple[pytest.Item, TestName]]) -> list[pytest.Item]:
    """`test_io::test_read` means a method of that name only if there is no such function."""
    named = [] if name.is_container else [each for each in fitting if each[1].name == name.name]
    beside = [each for each in named if name.scope and each[1].scope[-1:] == name.scope[-1:]]
    return [item for item, _ in beside or named or fitting]
