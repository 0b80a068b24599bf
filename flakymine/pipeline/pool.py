"""Where the work runs: here, in processes of our own, or on the user's executor."""

from __future__ import annotations

import gc
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import Any, Self, TypeVar

import cloudpickle
import loky

from flakymine.core.errors import FlakymineError
from flakymine.pipeline.job import Job

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_PER_WORKER = 3
_RARE_COLLECTIONS = (200_000, 50, 50)


class Pool:
    def __init__(self, workers: int | None, executor: Any) -> None:
        if workers is not None and (not isinstance(workers, int) or workers < 1):
            raise FlakymineError(f"workers must be a whole number from 1 up, not {workers!r}")
        self._is_demanded = executor is not None or (workers or 1) > 1
        self._size: int = workers or loky.cpu_count()
        if hasattr(executor, "get_executor"):
            self._size = workers or sum(executor.nthreads().values()) or self._size
            # Not pure, or Dask would hand back what it read from a file before that changed.
            executor = executor.get_executor(pure=False)
        elif executor is not None and not hasattr(executor, "submit"):
            raise FlakymineError("executor must be a concurrent.futures.Executor or a Dask client")
        self._executor: Executor | None = executor
        self._own: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._own is not None:
            self._own.shutdown(wait=True, kill_workers=True)

    def start_if(self, is_worth_it: bool, job: Job) -> bool:
        """Whether work goes to workers from now on. Starting them costs about a second."""
        if self._executor is None and self._size > 1 and (is_worth_it or self._is_demanded):
            try:
                _packed(job)
            except FlakymineError:
                if self._is_demanded:
                    raise
                return False
            # loky's workers do not import the caller's script, which so needs no main guard.
            self._executor = self._own = loky.ProcessPoolExecutor(
                self._size, initializer=gc.set_threshold, initargs=_RARE_COLLECTIONS
            )
        return self._executor is not None

    def map(
        self, function: Callable[[Job, Task], Result], job: Job, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """The results in order. Only a few tasks are under way at once, which bounds memory."""
        if self._executor is None:
            yield from (function(job, task) for task in tasks)
            return
        packed = _packed(job)
        running: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                running.append(self._executor.submit(_run, function, packed, task))
                if len(running) >= self._size * _TASKS_PER_WORKER:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            raise FlakymineError(
                "a worker process died, perhaps for lack of memory; try fewer workers"
            ) from error
        finally:
            for future in running:
                future.cancel()


@contextmanager
def rare_collections() -> Iterator[None]:
    """Records hold no cycles, and looking for some among a million of them takes a long time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*_RARE_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _packed(job: Job) -> bytes:
    # By value, so that a rule written in a notebook reaches any executor's workers.
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        raise FlakymineError(f"a rule cannot be sent to workers ({error}); use workers=1") from None


def _run(function: Callable[[Job, Task], Result], packed_job: bytes, task: Task) -> Result:
    return function(pickle.loads(packed_job), task)
