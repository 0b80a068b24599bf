"""Accuracy of test names in messages that are known to be about flakiness.

    python -m benchmarks.names REFERENCE

Each family of projects is scored by a ranker that learned nothing from it.
"""

from __future__ import annotations

import argparse

import pandas as pd

from flakymine.learning.names import cross_validate, named_examples, written_examples
from flakymine.learning.training.reference import Reference

_LEAST_NAMES = 10


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("reference", help="the folder with truth/ and samples/corpora/")
    known = Reference(parser.parse_args().reference).known_threads()
    rows = pd.DataFrame(
        [
            (one.kind, one.family, len(one.tests), len(found), len(found & one.tests))
            for one, found in cross_validate([*named_examples(known), *written_examples()])
        ],
        columns=["kind", "family", "expected", "found", "right"],
    )
    for keys in (["kind", "family"], ["kind"]):
        totals = rows.groupby(keys)[["expected", "found", "right"]].sum()
        totals["f1"] = 2 * totals.right / (totals.expected + totals.found)
        print(totals[totals.expected >= _LEAST_NAMES].round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
