"""The arguments that narrow a study to some repositories and a period."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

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
    add("--since", metavar="DATE", help="from this year, month or day on")
    add("--until", metavar="DATE", help="as things stood at the end of this year, month or day")


def filters(args: argparse.Namespace) -> Filters:
    """Checked here, so that a slip is caught before a long read."""
    from flakymine.core.periods import Period

    Period.between(args.since, args.until)
    return {"repo": args.only, "since": args.since, "until": args.until}
