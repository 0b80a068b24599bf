"""Write a study as one zip file to publish, which any command then takes as its PATH."""

from __future__ import annotations

import argparse

from flakymine.cli.export import add_pseudonym_arguments
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help="the .zip file to write")
    add("--no-bodies", action="store_true", help="leave out the text of the messages")
    add_pseudonym_arguments(parser)


def run(args: argparse.Namespace) -> int:
    path = open_study(args).bundle(
        args.output, bodies=not args.no_bodies, pseudonyms=args.pseudonyms, secret=args.secret
    )
    print(plain(f"Wrote {path}"))
    return 0
