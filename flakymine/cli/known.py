"""Say whether a failure is a known flaky one: exit status 0 if so, 1 if not, 2 on an error."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import format_table, plain

if TYPE_CHECKING:
    import pandas as pd

_LOG_SUFFIXES = (".log", ".txt", ".out", ".xml", ".gz", ".zip")
_LONGEST_NAME = 255


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("failure", metavar="FAILURE", help="a test's name, a log file, or - for standard input")
    add_input_arguments(parser)
    add_filter_arguments(parser)
    add("--log", action="store_true", help="FAILURE is a log file, whatever its name ends in")
    add("--unresolved", action="store_true", help="count only open incidents and skipped tests")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from flakymine.analysis.scope import UNRESOLVED

    narrowed, failure = filters(args), _failure(args)
    answer = open_study(args).known(failure, **narrowed)
    matches = answer[answer["status"].isin(UNRESOLVED)] if args.unresolved else answer
    resolved = answer["failure"][~answer["failure"].isin(matches["failure"])]
    unknown = [*answer.attrs["unknown"], *resolved.unique()]
    # One new failure among known ones must still stop a build.
    known = not matches.empty and not unknown
    if args.json:
        rows = json.loads(matches.to_json(orient="records", date_format="iso", date_unit="s"))
        print(json.dumps({"known": known, "matches": rows, "unknown": unknown}, indent=2))
    else:
        _print_text(matches, unknown, answer)
    return 0 if known else 1


def _failure(args: argparse.Namespace) -> str:
    from flakymine.analysis.failures import decode_log, read_log

    failure: str = args.failure
    if failure == "-":
        return decode_log(sys.stdin.buffer.read() if sys.stdin else b"", "standard input")
    return read_log(failure) if args.log or _names_a_log(failure) else failure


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


def _print_text(matches: pd.DataFrame, unknown: list[str], answer: pd.DataFrame) -> None:
    if not matches.empty:
        shown = matches.assign(last_seen=matches["last_seen"].dt.strftime("%Y-%m-%d"))
        rows = shown[["failure", "status", "reports", "last_seen", "url"]].fillna("-")
        headers = ["known failure", "status", "reports", "last seen", "link"]
        print(format_table(rows.itertuples(index=False), headers))
    elif not unknown:
        print("Not known: the text names no failing test and no reported CI run.")
    for name in unknown:
        ended = answer[answer["failure"] == name][["status", "url"]].fillna("-").to_numpy()
        past = " (its last incident is {}: {})".format(*ended[0]) if len(ended) else ""
        print(plain(f"Not known: {name}{past}"))
