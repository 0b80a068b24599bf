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
    add("paths", nargs="*", metavar="PATH", help="files, folders, globs, git clones, stores")
    add(
        "--store",
        metavar="FILE",
        help="keep the study in this SQLite file, adding to what is there",
    )
    add("--repo", metavar="OWNER/NAME", help="the repository of input that names none")
    add("--config", metavar="FILE", help="a TOML file of aliases, bots, commands and corrections")
    add("--drop-rules", action="store_true", help="go on without the rules= of a store's last run")
    add("--keep", choices=("all", "relevant"), help="store all threads, or only those that matter")
    add(
        "--workers", type=int, metavar="N", help="processes to use (default: the cores, if it pays)"
    )
    add("--scheduler", metavar="ADDRESS", help="spread the work over this Dask cluster")
    add("--strict", action="store_true", help="stop at the first thing that cannot be read")
    add("--no-progress", action="store_true", help="show no progress bar")


def open_study(args: argparse.Namespace, *, refresh: bool = False) -> Study:
    """Mine the paths. A store given alone is changed only if it is to be refreshed."""
    from flakymine.mining import load
    from flakymine.store.opening import is_study_file

    paths, store = args.paths, args.store
    if not paths and store is None:
        raise FlakymineError("name an archive, a folder, a git clone or a store")
    is_alone = not paths or (store is None and len(paths) == 1 and is_study_file(paths[0]))
    if not is_alone:
        return _mine(paths, store, args)
    [path] = paths or [store]
    if args.repo:
        raise FlakymineError("--repo is for archives that name none; --only narrows a store")
    if refresh and (store or is_sqlite_file(Path(path).expanduser())):
        return _mine([], path, args)
    # Other settings are tried on a copy.
    return _mine([path], None, args) if args.config or args.keep or args.drop_rules else load(path)


def _mine(paths: list[str], store: str | None, args: argparse.Namespace) -> Study:
    from functools import partial

    from flakymine.mining import mine

    run = partial(
        mine,
        *paths,
        store=store,
        repo=args.repo,
        config=args.config,
        rules=() if args.drop_rules else None,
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
