"""Train the model on your own labels, or retrain the shipped one."""

from __future__ import annotations

import argparse

from flakymine.cli.output import plain
from flakymine.core.errors import FlakymineError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--labels", metavar="FILE", help="your labelled messages, as CSV or JSON Lines"
    )
    source.add_argument(
        "--reference",
        metavar="FOLDER",
        help="train from nothing on a reference folder; without -o, replace what ships",
    )
    parser.add_argument(
        "archives", nargs="*", metavar="PATH", help="the archives that the labels point into"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="where to write the model")


def run(args: argparse.Namespace) -> int:
    from flakymine.learning.training import retrain, train

    if args.labels and not args.output:
        raise FlakymineError("--labels needs -o: where to write the model")
    if args.labels:
        path = train(args.labels, *args.archives, output=args.output)
    elif args.archives:
        raise FlakymineError("--reference takes no archives: it reads the corpora in its folder")
    else:
        path = retrain(args.reference, args.output)
    use = " To use it, give its path as `model` in the configuration." if args.output else ""
    print(plain(f"Wrote {path}.{use}"))
    return 0
