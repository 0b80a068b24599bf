"""Compare projects: incidents, share fixed, days to a fix, recurrence and re-runs."""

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
    parser.add_argument("--per", choices=("month", "quarter", "year"), help="a row for each")


def run(args: argparse.Namespace) -> int:
    from flakymine.views import markdown
    from flakymine.views.comparison import comparison_table

    narrowed = filters(args)
    answer = open_study(args).compare(per=args.per, **narrowed)
    if args.format == "json":
        print(json.dumps(json_rows(answer), indent=2))
        return 0
    headers, rows = comparison_table(answer)
    if args.format == "markdown":
        print(markdown.table(headers, ([markdown.code(name), *rest] for name, *rest in rows)))
    else:
        print(format_table(rows, headers))
    return 0
