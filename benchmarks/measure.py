"""Time a whole process, and watch the memory of it and all its workers."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

ROOT = Path(__file__).parent.parent
POLL_SECONDS = 0.2
# An installed package has its bytecode, so compiling is no part of what is measured.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def run_python(
    code: str, *arguments: object, python: str = sys.executable, package: Path = ROOT
) -> Measure:
    """`package` is the folder from which flakymine is imported."""
    environment = ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, (package, ROOT)))}
    with TemporaryFile("w+") as output:
        started, used = time.perf_counter(), _children_cpu()
        command = [python, "-P", "-c", code, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, env=environment)
        peak = 0
        # Waited for in a thread, so that polling does not blur short times.
        with ThreadPoolExecutor(1) as waiter:
            ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
            while not wait([ended], POLL_SECONDS).done:
                peak = max(peak, _memory(process.pid))
        status, stopped = ended.result()
        if status:
            raise SystemExit(f"this failed with status {status}:\n{code}")
        output.seek(0)
        return Measure(stopped - started, _children_cpu() - used, peak, output.read().strip())


def best_of(times: int, code: str, *arguments: object, python: str = sys.executable) -> Measure:
    runs = [run_python(code, *arguments, python=python) for _ in range(times)]
    return min(runs, key=lambda run: run.seconds)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _memory(pid: int) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            total += process.memory_info().rss
    return total
