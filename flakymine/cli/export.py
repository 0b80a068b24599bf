"""Write a study's tables as Parquet, CSV or JSON Lines."""

from __future__ import annotations

import argparse

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FOLDER", help="where to write, a file a table")
    add("--format", choices=("parquet", "csv", "jsonl"), default="parquet")
    add("--table", action="append", metavar="NAME", help="only this table; may be repeated")
    add_filter_arguments(parser)
    add_pseudonym_arguments(parser)


def add_pseudonym_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pseudonyms", action="store_true", help="put pseudonyms in place of people")
    add("--secret", metavar="TEXT", help="derive them from this, to get the same ones each time")


def run(args: argparse.Namespace) -> int:
    narrowed = filters(args)
    written = open_study(args).export(
        args.output,
        format=args.format,
        tables=args.table,
        pseudonyms=args.pseudonyms,
        secret=args.secret,
        **narrowed,
    )
    for path in written:
        print(plain(f"Wrote {path}"))
    return 0
