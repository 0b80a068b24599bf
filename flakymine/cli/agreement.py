"""Give Cohen's kappa of two raters' sheets, and list their disagreements."""

from __future__ import annotations

import argparse
import json

from flakymine.cli.evaluate import print_frame
from flakymine.cli.output import json_rows, plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="SHEET", help="a filled sample")
    add("b", metavar="OTHER", help="another rater's copy of it")
    add("--merged", metavar="FILE", help="write a sheet in which only the disputes are blank")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from flakymine.learning.validation import agreement, disagreements

    kappas = agreement(args.a, args.b, merged=args.merged).drop(columns="disagreements")
    disputes = disagreements(args.a, args.b)
    if args.json:
        tables = {"agreement": json_rows(kappas), "disagreements": json_rows(disputes)}
        print(json.dumps(tables, indent=2))
        return 0
    for table in (kappas.round(2), disputes[["id", "answer", "a", "b", "url"]]):
        if len(table):
            print_frame(table)
    if args.merged:
        print(plain(f"Wrote {args.merged}. Settle the rows that have a note in `to_settle`."))
    return 0
