"""Give precision and corrected counts from a filled sheet of incidents."""

from __future__ import annotations

import argparse

from flakymine.cli.evaluate import print_validation, table_files, write_tables
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--sheet", required=True, metavar="FILE", help="what `evaluate --unit incident` drew")
    add("-o", "--output", metavar="FOLDER", help="also write every table there, as CSV")
    add("--write-config", metavar="FILE", help="write the ratings as corrections, for --config")


def run(args: argparse.Namespace) -> int:
    from flakymine.learning.validation import validate

    files = table_files(args, args.sheet)
    result = validate(args.sheet, open_study(args))
    write_tables(result, files)
    print_validation(result)
    if args.write_config:
        print(plain(f"Wrote {result.write_config(args.write_config)}: mine with it as --config."))
    return 0
