"""Give a verdict on each failure of a build: exit status 0 only if all are known flakes."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine.cli.filters import add_filter_arguments, filters
from flakymine.cli.output import add_format_argument, format_table, plain
from flakymine.core.errors import FlakymineError

if TYPE_CHECKING:
    from flakymine.analysis.ci.triage import Triaged

_ERROR_WIDTH = 70
# GitHub drops a job summary of more than 1 MiB.
_MOST_SUMMARY_ROWS = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        metavar="PATH",
        help="logs, test reports, folders of them or - for standard input, and then the store",
    )
    add("--store", metavar="FILE", help="the store, if it is not among the paths")
    add("--same-error", action="store_true", help="fail if a known flake has another error")
    add_filter_arguments(parser)
    add_format_argument(parser)


def run(args: argparse.Namespace) -> int:
    import msgspec

    from flakymine.mining import load
    from flakymine.store.opening import is_study_file

    narrowed = filters(args)
    stores = [path for path in args.paths if is_study_file(Path(path).expanduser())]
    paths = [path for path in args.paths if path not in stores]
    stores += filter(None, [args.store])
    if len(stores) != 1:
        raise FlakymineError("name one store: `flakymine mine ARCHIVE --store FILE` makes it")
    logs = [standard_input() if path == "-" else Path(path) for path in paths]
    rows = load(stores[0])._triage(logs, narrowed)
    if args.format == "json":
        print(msgspec.json.format(msgspec.json.encode(rows)).decode())
    else:
        print(_markdown(rows) if args.format == "markdown" else _table(rows))
    is_flagged = args.same_error and any(row.same_error is False for row in rows)
    # With no failure to explain, whatever failed the build is not accounted for.
    return 0 if {row.verdict for row in rows} == {"known_flake"} and not is_flagged else 1


def standard_input() -> bytes:
    return sys.stdin.buffer.read() if sys.stdin else b""


def _headline(rows: list[Triaged]) -> str:
    if not rows:
        return "No failure was found: if the build failed, the cause is not in this input."
    known = [row for row in rows if row.verdict == "known_flake"]
    changed = sum(row.same_error is False for row in known)
    flagged = f" Failing with another error than was reported: {changed}." if changed else ""
    return f"Known flakes: {len(known)} of {len(rows)} failures.{flagged}"


def _verdict(row: Triaged) -> str:
    if row.verdict == "new" and row.incident_id:
        return "new (a doubtful incident)"
    return row.verdict + (" (another error)" if row.same_error is False else "")


def _table(rows: list[Triaged]) -> str:
    cells = [
        (_verdict(row), row.failure or "-", row.url or "-", _clipped(row) or "-") for row in rows
    ]
    table = format_table(cells, ["verdict", "failure", "link", "error"])
    return f"{table}\n\n{plain(_headline(rows))}" if rows else _headline(rows)


def _clipped(row: Triaged) -> str:
    is_long = row.test and len(row.error) > _ERROR_WIDTH
    return f"{row.error[: _ERROR_WIDTH - 3]}..." if is_long else row.error


def _markdown(rows: list[Triaged]) -> str:
    from flakymine.views.markdown import code, link, table

    cells = [
        (
            _verdict(row),
            code(row.failure),
            link(row.status or "", row.url),
            code(row.error, 300)
            + (f" (reported: {code(row.reported_error)})" if row.same_error is False else ""),
        )
        for row in rows[:_MOST_SUMMARY_ROWS]
    ]
    parts = [f"**{_headline(rows)}**"]
    parts += [table(["Verdict", "Failure", "Incident", "Error"], cells)] if rows else []
    parts += [f"And {len(rows) - len(cells):,} more."] if len(rows) > len(cells) else []
    return "\n\n".join(parts)
