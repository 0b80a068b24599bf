"""The arguments of every command that works on a study."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from flakymine.core.errors import FlakymineError
from flakymine.core.files import is_sqlite_file

if TYPE_CHECKING:
    from flakymine.study import Study

_SCHEDULER_TIMEOUT_SECONDS = 15


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files, folders, globs, git clones, or one store")
    add(
        "--store",
        metavar="FILE",
        help="keep the study in this SQLite file, adding to what is there",
    )
    add("--repo", metavar="OWNER/NAME", help="the repository of input that names none")
    add("--config", metavar="FILE", help="a TOML file of aliases, bots, commands and corrections")
    add("--keep", choices=("all", "relevant"), help="store all threads, or only those that matter")
    add(
        "--workers", type=int, metavar="N", help="processes to use (default: the cores, if it pays)"
    )
    add("--scheduler", metavar="ADDRESS", help="spread the work over this Dask cluster")
    add("--strict", action="store_true", help="stop at the first thing that cannot be read")
    add("--no-progress", action="store_true", help="show no progress bar")


def open_study(args: argparse.Namespace, *, refresh: bool = False) -> Study:
    """Mine the paths. A store given alone is only opened, unless it is to be refreshed."""
    from flakymine.pipeline.entry import load

    paths, store = args.paths, args.store
    if store is None and len(paths) == 1 and is_sqlite_file(Path(paths[0]).expanduser()):
        paths, store = [], paths[0]
    if not paths and store is None:
        raise FlakymineError("name an archive, a folder, a git clone or a store")
    if paths or refresh or args.config or args.keep:
        return _mine(paths, store, args)
    if args.repo:
        raise FlakymineError("--repo is for archives that name none; --only narrows a store")
    return load(store)


def _mine(paths: list[str], store: str | None, args: argparse.Namespace) -> Study:
    from functools import partial

    from flakymine.pipeline.entry import mine

    run = partial(
        mine,
        *paths,
        store=store,
        repo=args.repo,
        config=args.config,
        keep=args.keep,
        workers=args.workers,
        strict=args.strict,
        progress=False if args.no_progress else None,
    )
    if args.scheduler is None:
        return run()
    try:
        from distributed import Client
    except ImportError:
        raise FlakymineError("--scheduler needs flakymine's `dask` extra") from None
    try:
        client = Client(args.scheduler, timeout=_SCHEDULER_TIMEOUT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise FlakymineError(f"no Dask scheduler at {args.scheduler}: {error}") from None
    with client:
        return run(executor=client)
