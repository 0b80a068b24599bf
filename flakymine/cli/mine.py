"""Read archives, and rank the flaky tests in them."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import format_table, plain
from flakymine.core.plurals import counted

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--top", type=int, default=20, metavar="N", help="rows to print of each list; 0 for all"
    )


def run(args: argparse.Namespace) -> int:
    study = open_study(args, refresh=True)
    top = args.top if args.top > 0 else None
    totals = study._totals()
    print(
        f"Read {counted(totals.messages + totals.dropped, 'message')} "
        f"from {counted(totals.inputs, 'input')}."
        + (f" Kept the {totals.messages:,} that bear on flakiness." if totals.dropped else "")
    )
    if not study.problems.empty:
        print(f"\nCould not read ({counted(len(study.problems), 'problem')}):")
        for source, position, reason in study.problems[:top].fillna("").to_numpy():
            print(plain(f"  {source}{f' ({position})' if position else ''}: {reason}"))
        _print_rest(len(study.problems), top)
    unnamed = int(study.incidents.test_id.isna().sum())
    print(
        f"\nFound {counted(len(study.tests), 'flaky test')}, "
        f"{counted(len(study.incidents), 'incident')} ({unnamed:,} unnamed) "
        f"and {counted(totals.reruns, 'CI re-run')}."
    )
    if not study.tests.empty:
        print(f"\n{_ranking(study.tests, top)}")
        _print_rest(len(study.tests), top)
    return 0


def _ranking(tests: pd.DataFrame, top: int | None) -> str:
    from flakymine.views.wording import told_apart

    # Where there is no repository, an id starts with the Jira project or the list.
    projects = tests.test_id.str.partition("::")[0].replace("", "-")
    ranked = tests.sort_values(
        ["reports", "incidents", "retriggers", "last_seen"], ascending=False, kind="stable"
    )
    ranked = ranked[:top]
    shown = ranked.assign(
        test=told_apart(list(zip(ranked.test, ranked.test_id, strict=True))),
        repo=ranked.repo.fillna(projects),
        last_seen=ranked.last_seen.dt.strftime("%Y-%m-%d").fillna("-"),
    )[["test", "repo", "status", "incidents", "reports", "retriggers", "last_seen"]]
    headers = ["test", "repo", "status", "incidents", "reports", "re-runs", "last seen"]
    return format_table(shown.itertuples(index=False), headers)


def _print_rest(total: int, top: int | None) -> None:
    if top is not None and total > top:
        print(f"... and {total - top:,} more (--top 0 prints all)")
