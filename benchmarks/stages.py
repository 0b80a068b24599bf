"""Where one process spends its time in `fm.mine`. Run by the benchmark, in a process of its own."""

import time
from collections import Counter
from collections.abc import Callable
from functools import wraps
from types import ModuleType

import flakymine as fm
from flakymine.pipeline import digesting, run

STAGES: list[tuple[str, ModuleType, str]] = [
    ("read", run, "_drain"),
    ("store", run, "settle"),
    ("store", run, "note_missing"),
    ("merge", digesting, "_merged"),
    ("screen", digesting, "screen"),
    ("facts", digesting, "extract_facts"),
    ("link", run, "within_reach"),
    ("link", run, "relink"),
]


def report(*paths: str) -> None:
    seconds: Counter[str] = Counter()
    running: list[str] = []

    def timed(stage: str, function: Callable[..., object]) -> Callable[..., object]:
        @wraps(function)
        def call(*args: object, **kwargs: object) -> object:
            running.append(stage)
            started = time.perf_counter()
            result = function(*args, **kwargs)
            spent = time.perf_counter() - started
            seconds[running.pop()] += spent
            if running:
                seconds[running[-1]] -= spent
            return result

        return call

    for stage, module, name in STAGES:
        setattr(module, name, timed(stage, getattr(module, name)))
    fm.mine(*paths, workers=1, progress=False)
    for stage in dict.fromkeys(stage for stage, _, _ in STAGES):
        print(stage, seconds[stage])
