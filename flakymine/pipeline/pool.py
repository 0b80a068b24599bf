"""Where the work runs: here, in processes of our own, or on the user's executor."""

from __future__ import annotations

import gc
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import islice
from typing import Any, Self, TypeVar

import cloudpickle
import loky

from flakymine.core.errors import FlakymineError
from flakymine.pipeline import batches
from flakymine.pipeline.checkpoints import Checkpoints, pack, unpack
from flakymine.pipeline.job import Job

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_PER_WORKER = 3
# Records hold no cycles, and looking for some among a million of them takes a long time.
_RARE_COLLECTIONS = (200_000, 50, 50)


class Pool:
    """Runs a job's tasks. With `checkpoints`, those that an earlier run finished are not run."""

    def __init__(
        self, job: Job, workers: int | None, executor: Any, checkpoints: Checkpoints | None
    ) -> None:
        self.job = job
        self.size: int = workers or loky.cpu_count()
        self._is_demanded = executor is not None or (workers or 1) > 1
        if hasattr(executor, "get_executor"):
            self.size = workers or sum(executor.nthreads().values()) or self.size
            # Not pure, or Dask would hand back what it read from a file before that changed.
            executor = executor.get_executor(pure=False)
        self.executor: Executor | None = executor
        self._own: Any = None
        self._checkpoints = checkpoints
        self._usual_collections = gc.get_threshold()

    def __enter__(self) -> Self:
        gc.set_threshold(*_RARE_COLLECTIONS)
        return self

    def __exit__(self, *_: object) -> None:
        gc.set_threshold(*self._usual_collections)
        if self._own is not None:
            self._own.shutdown(wait=True, kill_workers=True)

    def start_if(self, is_worth_it: bool) -> None:
        """Starting processes costs about a second."""
        if self.executor is None and self.size > 1 and (is_worth_it or self._is_demanded):
            try:
                _pickled(self.job)
            except FlakymineError:
                if self._is_demanded:
                    raise
                return
            # loky's workers do not import the caller's script, which so needs no main guard.
            self.executor = self._own = loky.ProcessPoolExecutor(
                self.size, initializer=gc.set_threshold, initargs=_RARE_COLLECTIONS
            )

    def map(
        self, function: Callable[[Job, Task], Result], tasks: Iterable[Task], kind: type[Result]
    ) -> Iterator[tuple[Task, Result]]:
        """Each task with its result. Only a few are under way at once, which bounds memory."""
        job = self.executor and _pickled(self.job)
        running: deque[tuple[Task, str, Future[bytes]]] = deque()

        def finished() -> tuple[Task, Result]:
            task, name, future = running.popleft()
            self._save(name, future.result())
            return task, unpack(future.result(), kind)

        try:
            for task in tasks:
                name = self._name(function, task)
                if saved := self._checkpoints and self._checkpoints.load(name, kind):
                    yield task, saved[0]
                elif self.executor is None:
                    result = function(self.job, task)
                    self._save(name, pack(result) if self._checkpoints else None)
                    yield task, result
                else:
                    running.append((task, name, self.executor.submit(_run, function, job, task)))
                    if len(running) >= self.size * _TASKS_PER_WORKER:
                        yield finished()
            while running:
                yield finished()
        except BrokenExecutor as error:
            raise FlakymineError(
                "a worker process died, perhaps for lack of memory; try fewer workers"
            ) from error
        finally:
            for *_, future in running:
                future.cancel()

    def stream(
        self, function: Callable[..., Iterable[Result]], task: object, kind: type[Result]
    ) -> Iterator[Result]:
        """A task that is too large for a worker, or that hands out work itself, runs here."""
        checkpoints, name = self._checkpoints, self._name(function, task)
        done = 0
        if checkpoints and (count := checkpoints.load(name, int)):
            while done < count[0] and (saved := checkpoints.load(f"{name}.{done}", kind)):
                yield saved[0]
                done += 1
            if done == count[0]:
                return
        results = function(self.job, task, self.executor.map if self.executor else map)
        for result in islice(results, done, None):
            self._save(f"{name}.{done}", pack(result) if checkpoints else None)
            done += 1
            yield result
        self._save(name, pack(done))

    def _name(self, function: Callable[..., object], task: object) -> str:
        if self._checkpoints is None:
            return ""
        # What was read stays good when a rule that failed has been mended.
        is_reading = function.__module__ == batches.__name__
        version = self.job.filing_version if is_reading else self.job.version
        return self._checkpoints.name(version, function.__name__, task)

    def _save(self, name: str, packed: bytes | None) -> None:
        if self._checkpoints and packed:
            self._checkpoints.save(name, packed)


def batched(
    items: Iterable[Task], size_of: Callable[[Task], int], size: int
) -> Iterator[list[Task]]:
    """Runs of items that are each about `size` large."""
    batch: list[Task] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size_of(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _pickled(job: Job) -> bytes:
    # By value, so that a rule written in a notebook reaches any executor's workers.
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        raise FlakymineError(f"a rule cannot be sent to workers ({error}); use workers=1") from None


def _run(function: Callable[[Job, Task], Result], job: Any, task: Task) -> bytes:
    return pack(function(pickle.loads(job), task))
