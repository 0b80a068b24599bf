"""The arguments that narrow a study to some projects, a period and a confidence."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from flakymine.core.arguments import check_probability

if TYPE_CHECKING:
    from flakymine.analysis.scope import Filters


def add_filter_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--only",
        action="append",
        metavar="REPO",
        help="only this owner/name or Jira key; repeatable",
    )
    add("--since", metavar="DATE", help="from this year, month or day on, or for the last 7d")
    add("--until", metavar="DATE", help="as things stood at the end of this year, month or day")
    add(
        "--min-confidence",
        type=float,
        metavar="P",
        help="only incidents at least this sure, 0 to 1",
    )


def filters(args: argparse.Namespace) -> Filters:
    """Checked here, so that a slip is caught before a long read."""
    from flakymine.core.periods import Period

    Period.between(args.since, args.until)
    if args.min_confidence is not None:
        check_probability("--min-confidence", args.min_confidence)
    return {
        "repo": args.only,
        "since": args.since,
        "until": args.until,
        "min_confidence": args.min_confidence,
    }
