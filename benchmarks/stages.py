"""Where one process spends its CPU time in `fm.mine`, by sampling its stack."""

import signal
import time
import traceback
from collections import Counter
from types import FrameType

import flakymine as fm

# The innermost of these on the stack is charged.
STAGES = {
    "flakymine.readers": "read",
    "flakymine.merging": "merge",
    "flakymine.extract": "extract",
    "flakymine.labelling": "predict and label",
    "flakymine.linking": "link",
    "flakymine.store": "store",
    "importlib._bootstrap": "import",
}


def report(*paths: str) -> None:
    seconds: Counter[str] = Counter()

    def sample(_: int, frame: FrameType | None) -> None:
        modules = (f.f_globals.get("__name__", "") for f, _ in traceback.walk_stack(frame))
        rooms = (".".join(module.split(".")[:2]) for module in modules)
        stage = next((STAGES[room] for room in rooms if room in STAGES), "other")
        seconds[stage] += time.process_time() - started - seconds.total()

    started = time.process_time()
    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.005, 0.005)
    fm.mine(*paths, workers=1, progress=False)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(", ".join(f"{name} {part / seconds.total():.0%}" for name, part in seconds.most_common()))
