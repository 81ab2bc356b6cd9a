"""Spreading work. Jobs never depend on who runs them, so neither do results."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from propter import progress
from propter.errors import require_between

Workers = int | Executor | None
"""A number of local workers, an executor of the user's, or None for every core."""

Job = TypeVar("Job")
Done = TypeVar("Done")
_MOST_WORKERS = 1024
_JOBS_IN_FLIGHT = 256


def local_count(workers: int | None) -> int:
    if workers is not None:
        require_between("--workers", workers, 1, _MOST_WORKERS)
        return workers
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def jobs_in_flight(workers: Workers) -> int:
    """For large jobs: just enough to keep every worker busy."""
    return _JOBS_IN_FLIGHT // 4 if isinstance(workers, Executor) else local_count(workers) + 1


def _follow_parent(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does, however that is."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def local_processes(count: int) -> Executor:
    """Unlike the standard pool, loky's does not run the user's script again in each worker."""
    from loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    pool: Executor = ProcessPoolExecutor(
        count, initializer=_follow_parent, initargs=(os.getpid(),), env=one_thread
    )
    return pool


@contextmanager
def _executor(workers: Workers, local: Callable[[int], Executor]) -> Iterator[Executor | None]:
    if isinstance(workers, Executor):
        yield workers
    elif (count := local_count(workers)) == 1:
        yield None
    else:
        executor = local(count)
        try:
            yield executor
        finally:
            executor.shutdown(wait=False)


def _in_order(
    executor: Executor, function: Callable[[Job], Done], jobs: Iterable[Job], in_flight: int
) -> Iterator[Done]:
    # Unlike `Executor.map`, this draws jobs only as results are taken, so memory stays bounded.
    pending: deque[Future[Done]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(function, job))
            if len(pending) >= in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def run_jobs(
    function: Callable[[Job], Done],
    jobs: Iterable[Job],
    workers: Workers,
    description: str | None,
    total: int | None = None,
    local: Callable[[int], Executor] = ThreadPoolExecutor,
    in_flight: int = _JOBS_IN_FLIGHT,
) -> Generator[Done, None, None]:
    """Yield each job's result, in order. With no `description`, the caller shows the progress."""
    shown = (
        progress.task(description, total) if description else nullcontext(progress.Task("", total))
    )
    with _executor(workers, local) as executor, shown as task:
        results = (
            map(function, jobs)
            if executor is None
            else _in_order(executor, function, jobs, in_flight)
        )
        for result in results:
            task.done += 1
            yield result
