"""Measure flakymine beside its last release and Perceval: `make benchmark ARGS="--help"`."""

import argparse
import gzip
import io
import os
import platform
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.mailbox_generator import write_mbox
from benchmarks.measure import ROOT, Measure, best_of, run_python

CORPORA = ("bitcoin-2021.jsonl.gz", "rust-2015.tar.gz", "hdfs.jsonl.gz")
MINE = """
import sqlite3, sys, tempfile, flakymine as fm
with tempfile.TemporaryDirectory() as folder:
    fm.mine(sys.argv[1], store=folder + '/study.db'{})
    store = sqlite3.connect(folder + '/study.db')
    print(*store.execute('SELECT count(*) FROM messages').fetchone())"""
STAGES = "import sys, benchmarks.stages as s; s.report(sys.argv[1])"
STORE = "import sys, flakymine.cli as c; c.main(['mine', sys.argv[1], '--store', *sys.argv[2:]])"
PERCEVAL = """
import sys
from perceval.backends.core.mbox import MBox
print(sum(1 for _ in MBox.parse_mbox(sys.argv[1])))"""
PERCEVAL_FETCH = """
import logging, sys
logging.disable()
from perceval.backends.core.mbox import MBox
print(sum(1 for _ in MBox('list', sys.argv[1]).fetch()))"""
HOSTILE = """
import sys, time, flakymine as fm
unit, size = sys.argv[1], int(sys.argv[2])
def mine(body):
    fm.mine([fm.Message(repo='a/b', thread='1', thread_kind='issue', action='opened',
                        title='Flaky test_drain', body=body)])
mine('It fails now and then. ' + unit)
started = time.perf_counter()
mine('Flaky again, please retest: ' + unit * (size // len(unit)))
print(time.perf_counter() - started)"""
HOSTILE_TEXTS = {
    "log": ("[12:00:01] tests/test_queue.py::test_drain[3] FAILED [ 41%]\n", 10 * 2**20),
    "line of test-like words": ("test_a.TestB.testC flaky a.b.CTest#d ", 2**20),
    "line of one dotted name": ("test_a.", 2**20),
    "line of open brackets": ("test_a[(`", 2**20),
}

Row = tuple[str, str]
Program = Callable[[Path], Measure]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", default=["real", "mail"], help=f"any of {', '.join(SUITES)}, or all")
    add("--samples", type=Path, default=ROOT.parent / "shared/samples", help="the real samples")
    add("--corpus", type=Path, action="append", help="further real input, such as a clone")
    add("--release", default="aefed1f", metavar="COMMIT", help="the version to compare with")
    add("--mails", type=int, default=40_000, help="mails to generate for `mail` (default 40,000)")
    add("--store-mails", type=int, default=1_000_000, help="mails for `store` (default 1,000,000)")
    add("--repeat", type=int, default=3, help="how often to run each (default 3)")
    add("--perceval", metavar="PYTHON", help="the Python of an environment that has Perceval")
    args = parser.parse_args()
    if unknown := set(args.suites) - {*SUITES, "all"}:
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in SUITES if "all" in args.suites else args.suites:
        print(f"\n| {name} | |\n|---|---|")
        with TemporaryDirectory() as folder:
            for what, figure in SUITES[name](args, Path(folder)):
                print(f"| {what} | {figure} |", flush=True)


def real(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    programs = _versions(args.release, folder)
    for corpus in [args.samples / "corpora" / name for name in CORPORA] + (args.corpus or []):
        yield from _side_by_side(corpus, programs, args.repeat)
        yield f"{corpus.name}: CPU by stage", run_python(STAGES, corpus).output


def mail(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    programs = _versions(args.release, folder)
    if args.perceval:
        for name, code in (("parse_mbox", PERCEVAL), ("fetch", PERCEVAL_FETCH)):
            programs[f"Perceval's {name}"] = partial(run_python, code, python=args.perceval)
    for mbox in (_joined(args.samples / "mail", folder), _generated(folder, args.mails, "dense")):
        yield f"{mbox.name}: size", f"{mbox.stat().st_size / 1e6:,.0f} MB"
        yield from _side_by_side(mbox, programs, args.repeat)


def scaling(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    for shape, mails in (("list", 20_000), ("thread", 5_000), ("test", 10_000)):
        small, large = (
            best_of(args.repeat, MINE.format(", workers=1"), _generated(folder, size, shape))
            for size in (mails, 10 * mails)
        )
        less, more = small.cpu_seconds, large.cpu_seconds
        figure = f"CPU {less:.1f} s, {more:.1f} s: {more / less:.1f}x"
        yield f"{shape}: {mails:,} and {10 * mails:,} mails", figure


def store(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    mails = args.store_mails
    mbox = _generated(folder, mails)
    stores = {keep: folder / f"{keep}.db" for keep in ("all", "relevant")}
    full = {}
    for keep, path in stores.items():
        full[keep] = run = run_python(STORE, mbox, path, "--keep", keep)
        size = f"store of {path.stat().st_size / 1e9:.2f} GB"
        yield (
            f"{mails:,} mails, keep {keep}",
            f"{_time(run)}, peak {run.peak_bytes / 1e9:.2f} GB, {size}",
        )
    yield "nothing new", _time(run_python(STORE, mbox, stores["all"]))
    write_mbox(mbox, mails // 100, skip=mails)
    for keep, path in stores.items():
        run = run_python(STORE, mbox, path)
        yield f"1% appended, keep {keep}", f"{_time(run)}, {run.seconds / full[keep].seconds:.1%}"
    yield (
        "fm.load",
        _time(run_python("import sys, flakymine as f; f.load(sys.argv[1])", stores["all"])),
    )


def hostile(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    for name, (unit, size) in HOSTILE_TEXTS.items():
        tenth, whole = (float(run_python(HOSTILE, unit, n).output) for n in (size // 10, size))
        yield f"{size // 2**20} MB {name}", f"{whole:.2f} s; a tenth of it {tenth:.2f} s"


def startup(args: argparse.Namespace, folder: Path) -> Iterator[Row]:
    yield "import flakymine", _time(best_of(5, "import flakymine"))
    yield "flakymine --help", _time(best_of(5, "import flakymine.cli as c; c.main(['--help'])"))


SUITES = {suite.__name__: suite for suite in (real, mail, scaling, store, hostile, startup)}


def _versions(release: str, folder: Path) -> dict[str, Program]:
    packed = subprocess.check_output(["git", "-C", ROOT, "archive", "--format=zip", release])
    ZipFile(io.BytesIO(packed)).extractall(folder / release)
    return {
        f"{version}, {how}": partial(run_python, MINE.format(workers), package=package)
        for how, workers in (("all cores", ""), ("one process", ", workers=1"))
        for version, package in (("now", ROOT), (release, folder / release))
    }


def _side_by_side(source: Path, programs: dict[str, Program], repeat: int) -> Iterator[Row]:
    # In turns, so that a slow spell of the machine falls on all alike.
    rounds = [{name: run(source) for name, run in programs.items()} for _ in range(repeat)]
    for name in programs:
        times = sorted(runs[name].seconds for runs in rounds)
        figure = f"{median(times):.1f} s ({times[0]:.1f} to {times[-1]:.1f})"
        if "all cores" not in name:
            figure += f", CPU {median(runs[name].cpu_seconds for runs in rounds):.1f} s"
        yield f"{source.name}: {name}", f"{figure}; {rounds[0][name].output} messages"


def _joined(samples: Path, folder: Path) -> Path:
    """All real mboxes as one."""
    path = folder / "real.mbox"
    with path.open("wb") as joined:
        for mbox in sorted(samples.rglob("*.mbox*")):
            content = mbox.read_bytes()
            joined.write(gzip.decompress(content) if mbox.suffix == ".gz" else content)
            joined.write(b"\n")
    return path


def _generated(folder: Path, mails: int, shape: str = "list") -> Path:
    path = folder / f"{shape}-{mails}.mbox"
    write_mbox(path, mails, shape=shape)
    return path


def _time(run: Measure) -> str:
    return f"{run.seconds:.2f} s"


if __name__ == "__main__":
    main()
