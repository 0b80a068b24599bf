"""Score the labels against your own, or draw a sample of messages or incidents to rate."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.inputs import add_input_arguments, open_study
from flakymine.cli.output import format_table, plain
from flakymine.core.errors import FlakymineError
from flakymine.core.files import check_output
from flakymine.core.plurals import counted
from flakymine.learning.holdout import PARTS

if TYPE_CHECKING:
    import pandas as pd

    from flakymine.learning.evaluation import Evaluation
    from flakymine.learning.validation import Validation

_TABLES = ("scores", "by_project", "by_rule", "counts", "errors", "left_out")
_STRATA = ("repo", "year", "status", "cause", "confidence")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--truth", metavar="FILE", help="labelled rows, as JSON Lines or CSV")
    job.add_argument(
        "--sample", metavar="FILE", help="write a sample to rate to this .csv or .jsonl"
    )
    add = parser.add_argument
    add("--size", type=int, default=200, metavar="N", help="rows of the sample (default: 200)")
    add("--unit", choices=("message", "incident"), help="what to sample (default: message)")
    add("--stratify", choices=_STRATA, action="append", help="equally many incidents of each")
    add_filter_arguments(parser)
    add("--part", choices=PARTS, default="all", help="which of the labelled rows to score")
    add("--method", choices=("both", "rules", "model"), action="append", help="default: each")
    add("--by", choices=("project", "rule"), action="append", default=[], help="also score by this")
    add("--errors", type=int, default=10, metavar="N", help="how many errors to list (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="of the sample and of the intervals")
    add("-o", "--output", metavar="FOLDER", help="also write every table there, as CSV")


def run(args: argparse.Namespace) -> int:
    from flakymine.learning.validation import Validation

    if args.sample:
        return _write_sample(args)
    if args.unit or args.stratify or any(value is not None for value in filters(args).values()):
        raise FlakymineError("--unit, --stratify and the filters go with --sample")
    files = table_files(args, args.truth)
    result = _evaluate(args)
    write_tables(result, files)
    if isinstance(result, Validation):
        print_validation(result)
    else:
        _print_result(result, args.by, max(args.errors, 0))
    return 0


def table_files(args: argparse.Namespace, labels: str) -> dict[str, Path]:
    """Checked before the work, since the labels may well be called `errors.csv`."""
    folder = Path(args.output or "").expanduser()
    files = {name: folder / f"{name}.csv" for name in _TABLES if args.output}
    for path in files.values():
        check_output(path, [labels, *args.paths])
    return files


def write_tables(result: Evaluation | Validation, files: dict[str, Path]) -> None:
    from flakymine.store.export import write_table

    for name, path in files.items():
        if hasattr(result, name):
            write_table(getattr(result, name), path)


def print_validation(result: Validation) -> None:
    for table in result.summary():
        print_frame(table)
    print(*result.notes(), sep="\n")


def _write_sample(args: argparse.Namespace) -> int:
    from flakymine.extract.causes import CAUSES
    from flakymine.learning.evaluation.sampling import Unit, write_sample

    if args.method or args.by or args.output or args.part != "all":
        raise FlakymineError("--method, --by, --part and --output go with --truth")
    unit: Unit = args.unit or "message"
    narrowed = filters(args)
    sample = write_sample(
        open_study(args),
        args.sample,
        unit=unit,
        size=args.size,
        seed=args.seed,
        stratify=args.stratify or (),
        **narrowed,
    )
    print(plain(f"Wrote {counted(len(sample), unit)} to {args.sample}."))
    if unit == "incident":
        print("Fill in `flaky` with yes or no, and pass it to `flakymine validate` as --sheet.")
        print("Optional: `test`; `status` (open, fixed, disabled, closed); `cause`, one of")
        print(f"{', '.join(CAUSES)} or unknown.")
    else:
        print("Fill in `labels`, with `none` where no label applies, and pass it as --truth.")
    return 0


def _evaluate(args: argparse.Namespace) -> Evaluation | Validation:
    from flakymine.learning.evaluation.run import METHODS, evaluate
    from flakymine.store.opening import is_study_file

    is_store = len(args.paths) == 1 and is_study_file(args.paths[0])
    as_study = is_store or args.store or args.keep or args.scheduler or args.strict
    return evaluate(
        args.truth,
        *([open_study(args)] if as_study else args.paths),
        part=args.part,
        methods=args.method or METHODS,
        repo=args.repo,
        config=args.config,
        seed=args.seed,
        workers=args.workers,
        progress=False if args.no_progress else None,
    )


def _print_result(result: Evaluation, breakdowns: list[str], shown: int) -> None:
    from flakymine.learning.evaluation.baselines import BASELINES
    from flakymine.learning.evaluation.result import readable

    for table in ("scores", *(f"by_{name}" for name in breakdowns)):
        print_frame(readable(getattr(result, table)))
    has_both = "both" in set(result.scores["method"])
    beside = [*BASELINES, *(("rules", "model") if has_both else ())]
    errors = result.errors[~result.errors["method"].isin(beside)]
    if shown and len(errors):
        print(f"{counted(len(errors), 'error')}:")
        first = errors.head(shown)
        first = first.assign(text=first["text"].str[:60], row=_without_file(first["row"]))
        print_frame(first[["method", "error", "value", "rule", "row", "text"]])
    left_out = result.left_out
    unmatched = left_out[~left_out["reason"].isin(["unsure", "not labelled"])]
    if shown and len(unmatched):
        print(f"{counted(len(unmatched), 'row')} not matched:")
        print_frame(unmatched.assign(row=_without_file(unmatched["row"])).head(shown))
    print(*result.notes(), sep="\n")


def _without_file(places: pd.Series[str]) -> pd.Series[str]:
    return places.str.rpartition(", ")[2]


def print_frame(frame: pd.DataFrame) -> None:
    cells = frame.astype(object).where(frame.notna(), None)
    print(format_table(cells.itertuples(index=False), list(frame.columns)), end="\n\n")
