"""Print the tests that have open incidents, in the form in which a runner leaves them out."""

from __future__ import annotations

import argparse
import sys

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runner", choices=("pytest", "maven", "gradle", "go", "jest"))
    add_input_arguments(parser)
    add_filter_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from flakymine.analysis.ci.quarantine import quarantine
    from flakymine.analysis.scope import listed

    narrowed = filters(args)
    text, left_out = quarantine(open_study(args)._scope(narrowed), args.runner)
    if left_out:
        print(plain(f"Not tests that {args.runner} can name: {listed(left_out)}"), file=sys.stderr)
    print(text)
    return 0
