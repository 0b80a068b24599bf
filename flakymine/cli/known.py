"""Say whether a failure is a known flaky one: exit status 0 if so, 1 if not, 2 on an error."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import format_table, plain
from flakymine.cli.triage import standard_input

if TYPE_CHECKING:
    from flakymine.analysis.lookup import Match

_LOG_SUFFIXES = (".log", ".txt", ".out", ".xml", ".gz", ".zip", ".json", ".jsonl")
_LONGEST_NAME = 255


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("failure", metavar="FAILURE", help="a test's name, a log file, or - for standard input")
    add_input_arguments(parser)
    add_filter_arguments(parser)
    add("--log", action="store_true", help="FAILURE is a log file, whatever its name ends in")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--unresolved", action="store_true", help="count open and skipped tests (the default)")
    which("--any-status", action="store_true", help="count fixed and closed incidents too")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    import msgspec

    from flakymine.analysis.lookup import look_up
    from flakymine.analysis.scope import UNRESOLVED

    narrowed, failure = filters(args), _failure(args)
    answer = look_up(open_study(args)._scope(narrowed), failure)
    unknown = answer.unknown if args.any_status else answer.unaccounted
    matches = [
        match
        for match in answer.matches
        if args.any_status or (match.status in UNRESOLVED and match.failure not in unknown)
    ]
    # One new failure among known ones must still stop a build.
    known = bool(matches) and not unknown
    if args.json:
        said = {"known": known, "matches": matches, "unknown": unknown}
        print(msgspec.json.format(msgspec.json.encode(said)).decode())
    else:
        _print_text(matches, unknown, answer.matches)
    return 0 if known else 1


def _failure(args: argparse.Namespace) -> str | Path | bytes:
    failure: str = args.failure
    if failure == "-":
        return standard_input()
    return Path(failure) if args.log or _names_a_log(failure) else failure


def _names_a_log(text: str) -> bool:
    """That a file exists is not enough: in a checkout, a test's name is often a file's too."""
    from flakymine.testnames import find_tests

    path = Path(text)
    if "\n" in text or "://" in text or len(text.encode(errors="replace")) > _LONGEST_NAME:
        return False
    suffix = path.suffix.lower()
    if suffix in _LOG_SUFFIXES:
        # As a parameter of a test, or in a log's line, a file's name is only text.
        return path.exists() or ("::" not in text and " " not in text)
    is_file = path.exists() and not path.is_dir()  # Or a pipe.
    return is_file and not suffix and not find_tests(text, "title")


def _print_text(matches: list[Match], unknown: list[str], related: list[Match]) -> None:
    from flakymine.analysis.scope import UNRESOLVED

    if matches:
        rows = (
            (
                m.failure,
                m.status,
                m.reports,
                m.last_seen.date() if m.last_seen else "-",
                m.url or "-",
            )
            for m in matches
        )
        print(format_table(rows, ["known failure", "status", "reports", "last seen", "link"]))
    elif not unknown:
        print("Not known: the text names no failing test and no reported CI run.")
    nearest = {match.failure: match for match in reversed(related)}
    for name in unknown:
        past = ""
        if match := nearest.get(name):
            whose = "a doubtful or another test's" if match.status in UNRESOLVED else "its last"
            past = f" ({whose} incident is {match.status}: {match.url or '-'})"
        print(plain(f"Not known: {name}{past}"))
