"""Many projects in one store: `python -m benchmarks.foundation --help`."""

import argparse
import hashlib
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil

from benchmarks import mailbox_generator
from benchmarks.measure import Measure, run_python
from flakymine.store.queries import QUERIES

ALONE = "import sys, flakymine as fm; fm.mine(sys.argv[1], store=sys.argv[2], workers=1)"
CLUSTER = """
import resource, sys, time, flakymine as fm
from distributed import Client, LocalCluster
if __name__ == '__main__':
    options = dict(host='127.0.0.1', dashboard_address=None, threads_per_worker=1)
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        fm.mine(sys.argv[1], store=sys.argv[2], executor=client)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f'(the caller: CPU {time.process_time():.0f} s, peak {peak:.2f} GB)')"""


def write_projects(folder: Path, projects: int, mails: int) -> Path:
    """A generated list for each project."""
    folder.mkdir()
    for number in range(projects):
        with patch.object(mailbox_generator, "REPOS", (f"project{number}",)):
            mailbox_generator.write_mbox(folder / f"{number}.mbox", mails, seed=number)
    return folder


def fingerprint(store: Path) -> str:
    """Of every cell that users see."""
    content = hashlib.sha256()
    with closing(sqlite3.connect(store)) as db:
        for query in QUERIES.values():
            for row in db.execute(query):
                content.update(repr(row).encode())
    return content.hexdigest()[:12]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.foundation", description=__doc__)
    parser.add_argument("--projects", type=int, default=50)
    parser.add_argument("--mails", type=int, default=4000, help="for each project")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)

        def measure(what: str, code: str, archive: Path, store: str) -> Measure:
            run = run_python(code, archive, folder / store)
            cost = f"{run.seconds:.0f} s, CPU {run.cpu_seconds:.0f} s, "
            cost += f"peak {run.peak_bytes / 1e9:.2f} GB"
            print(f"| {what} | {cost} {run.output} | {fingerprint(folder / store)} |", flush=True)
            return run

        print("| Run | Cost | Tables |\n|---|---|---|")
        fewer = max(args.projects // 5, 1)
        few = write_projects(folder / "few", fewer, args.mails)
        measure(f"{fewer} projects, one process", ALONE, few, "few.db")
        archive = write_projects(folder / "all", args.projects, args.mails)
        whole = measure(f"{args.projects} projects, one process", ALONE, archive, "alone.db")
        measure("on a local cluster", CLUSTER, archive, "cluster.db")
        with subprocess.Popen([sys.executable, "-c", ALONE, archive, folder / "killed.db"]) as run:
            _wait_for_cpu(run.pid, 0.8 * whole.cpu_seconds)
            os.kill(run.pid, signal.SIGKILL)
        measure("after a kill at four fifths", ALONE, archive, "killed.db")


def _wait_for_cpu(pid: int, seconds: float) -> None:
    process = psutil.Process(pid)
    while sum(process.cpu_times()[:2]) < seconds:
        if process.status() == psutil.STATUS_ZOMBIE:
            raise SystemExit("the run ended before it could be killed")
        time.sleep(0.1)


if __name__ == "__main__":
    main()
