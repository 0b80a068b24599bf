"""List what is new, recurred, fixed, skipped or re-enabled, by default in the last 7 days."""

from __future__ import annotations

import argparse
import json

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import add_format_argument, format_table, json_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_filter_arguments(parser)
    add_format_argument(parser)


def run(args: argparse.Namespace) -> int:
    from flakymine.views.digest import changes_markdown

    narrowed = filters(args)
    answer = open_study(args).changes(**narrowed)
    if args.format == "json":
        print(json.dumps(json_rows(answer), indent=2))
    elif args.format == "markdown" or answer.empty:
        print(changes_markdown(answer))
    else:
        shown = answer.assign(
            test=answer["test"].fillna(answer["title"].str[:60]),
            date=answer["occurred_at"].dt.strftime("%Y-%m-%d"),
        )[["change", "test", "repo", "date", "owner", "url"]]
        print(format_table(shown.fillna("-").itertuples(index=False), list(shown.columns)))
    return 0
